"""Faces as they are drawn, with the texture coordinates that the editor shows."""

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai.level._appearance import Primitive
from navai.level._quake._brushes import BrushPolygons
from navai.level._quake._faces import BrushFaces
from navai.level._quake._textures import Textures
from navai.level._scene import Copies, used_vertices

_USUAL_SIDE = 64  # Pixels, for a texture that is not there.


def face_primitives(
    polygons: BrushPolygons,
    faces: BrushFaces,
    normals: Floats,
    nodes: Integers,
    translucent: Booleans,
    textures: Textures,
) -> list[Copies]:
    """A mesh for each material of each node. `normals`, `nodes` and `translucent` have a row for each face."""
    sources, triangles = polygons.faces.repeat(polygons.sizes), polygons.triangles()
    mapping = faces.mapping[sources]
    uvs = np.einsum("nij,nj->ni", mapping[:, :, :3], polygons.corners) + mapping[:, :, 3]

    keys = (nodes.astype(np.int64) * len(faces.texture_names) + faces.textures) * 2 + translucent
    keys = keys[sources[triangles[:, 0]]]
    order = np.argsort(keys, kind="stable")
    copies = []
    for rows in np.split(order, np.unique(keys[order], return_index=True)[1])[1:]:
        used, renumbered = used_vertices(len(sources), triangles[rows])
        face = sources[used[0]]
        material = textures.material(faces.texture_names[faces.textures[face]], bool(translucent[face]))
        size = material.colour_texture.pixels.shape[1::-1] if material.colour_texture else _USUAL_SIDE
        primitive = Primitive(
            polygons.corners[used],
            normals[sources[used]].astype(np.float32),
            np.ones((len(used), 4), np.float32),
            (uvs[used] / np.where(faces.in_pixels[sources[used], None], size, 1)).astype(np.float32)[:, None],
            renumbered.astype(np.int32),
            np.zeros(len(rows), np.int32),
            material,
        )
        copies.append(Copies(primitive, [int(nodes[face])], np.eye(4)[None]))
    return copies
