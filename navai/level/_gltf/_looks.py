"""How a glTF scene looks while no animation plays."""

import numpy as np

from navai._arguments import Booleans
from navai.level._appearance import Primitive
from navai.level._appearance_building import move_light
from navai.level._gltf._fields import Fields
from navai.level._gltf._lights import read_lights
from navai.level._gltf._materials import Materials
from navai.level._gltf._reader import MeshVariant, Reader
from navai.level._gltf._shading import Binding, read_rigged
from navai.level._rigging import deform, wound_for
from navai.level._scene import Copies, Looks


def read_looks(reader: Reader, wanted: Booleans) -> Looks:
    """The meshes and lights of the wanted nodes."""
    materials = Materials(reader.document, reader.accessors.buffers)
    copies, wanted = [], wanted & reader.visible()
    for shape, users in reader.plan(wanted).items():
        nodes, matrices = reader.placements(shape, users)
        copies += [
            Copies(_at_rest(reader, fields, shape, materials), nodes, matrices) for fields in reader.solids(shape.mesh)
        ]
    lights = [move_light(light, reader.matrices[light.node]) for light in read_lights(reader, wanted, materials.doubts)]
    return Looks(copies, lights, materials.doubts)


def _at_rest(reader: Reader, fields: Fields, shape: MeshVariant, materials: Materials) -> Primitive:
    joints = np.eye(4)[None] if shape.skinned_node is None else reader.skin_matrices(shape.skinned_node)
    weights = np.array(shape.weights if any(shape.weights) else ())
    binding = Binding(0, np.arange(len(joints), dtype=np.int32), np.arange(len(weights), dtype=np.int32))
    rig = read_rigged(reader.primitive(fields), materials, binding)
    if shape.skinned_node is None and not len(weights):
        return rig
    return deform(wound_for(rig, joints), joints, weights)
