"""A glTF scene as something to pose: primitives bound to one list of joints and one of morph weights."""

from collections.abc import Iterator

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai.level._gltf._clips import Channel, clip_duration, name_clips, read_channels
from navai.level._gltf._hierarchy import instance_matrices
from navai.level._gltf._lights import read_lights
from navai.level._gltf._materials import Materials
from navai.level._gltf._reader import MeshVariant, Reader
from navai.level._gltf._shading import Binding, read_rigged
from navai.level._limits import MAX_MODEL_PRIMITIVES, check_limit
from navai.level._rigging import wound_for

_BATCH = 100_000  # Node matrices that are worked on at once, which bounds the memory that posing takes.


class Rig:
    """A joint is a node and a matrix from a mesh's space to that node's. Meshes that share a skin share its joints.

    Attributes:
        primitives: One for each node, GPU instance and glTF primitive.
        joint_nodes: Each joint's number among the scene's nodes, or -1.
        lights: In their nodes' own spaces.
        durations: Each clip's length in seconds, by name.
        doubts: What could not be read, in words.
    """

    def __init__(self, reader: Reader, wanted: Booleans) -> None:
        self._reader, wanted = reader, wanted & reader.visible()
        self._joints: dict[tuple[int, bytes], int] = {}
        self._weights: list[float] = []
        self._morphs: dict[int, Integers] = {}
        materials = Materials(reader.document, reader.accessors.buffers)
        rigs = [
            read_rigged(reader.primitive(fields), materials, binding)
            for shape, binding in self._bind_all(wanted)
            for fields in reader.solids(shape.mesh)
        ]
        self._joint_nodes = [node for node, _ in self._joints]
        self._binds = np.frombuffer(b"".join(bind for _, bind in self._joints)).reshape(-1, 4, 4)
        at_rest = reader.hierarchy.matrices[self._joint_nodes] @ self._binds
        numbers = {index: number for number, index in enumerate(reader.order)}
        self.joint_nodes = tuple(numbers.get(node, -1) for node in self._joint_nodes)
        self.primitives = tuple(wound_for(rig, at_rest) for rig in rigs)
        self.lights = read_lights(reader, wanted, materials.doubts)
        self.doubts = materials.doubts
        self._clips = name_clips(reader.document)
        self._channels: dict[str | None, list[Channel]] = {None: []}
        self.durations = {name: clip_duration(clip, reader.accessors) for name, clip in self._clips.items()}

    @property
    def size(self) -> int:
        """How many matrices and weights one pose holds."""
        return len(self._reader.order) + len(self._joints) + len(self._weights)

    def pose(self, clip: str | None, times: Floats) -> tuple[Floats, Floats, Floats]:
        """The matrices of the scene's nodes and of the joints, and the morph weights, each with a row for each time."""
        hierarchy = self._reader.hierarchy
        if clip is not None and clip not in self._channels:
            self._channels[clip] = read_channels(self._clips[clip], self._reader.accessors, len(hierarchy.nodes))
        batches = np.array_split(times, 1 + min(len(times) * len(hierarchy.nodes) // _BATCH, len(times)))
        poses = [self._pose(self._channels[clip], batch) for batch in batches]
        nodes, joints, weights = (np.concatenate(arrays) for arrays in zip(*poses, strict=True))
        return nodes, joints, weights

    def _pose(self, channels: list[Channel], times: Floats) -> tuple[Floats, Floats, Floats]:
        weights = np.tile(np.array(self._weights), (len(times), 1))
        moves = {}
        for channel in channels:
            if channel.path != "weights":
                moves[channel.node, channel.path] = channel.sample(times)
            elif channel.node in self._morphs:
                columns = self._morphs[channel.node][: channel.values.shape[2]]
                weights[:, columns] = channel.sample(times)[:, : len(columns)]
        matrices = self._reader.hierarchy.moved(moves, len(times))
        return matrices[:, self._reader.order], matrices[:, self._joint_nodes] @ self._binds, weights

    def _bind_all(self, wanted: Booleans) -> Iterator[tuple[MeshVariant, Binding]]:
        reader, count = self._reader, 0
        for shape, users in reader.plan(wanted).items():
            for number in users:
                morphs = self._bind_morphs(shape, number)
                for nodes, binds in self._copies(shape, number):
                    count += len(reader.solids(shape.mesh))
                    check_limit(reader.nodes[number].place, count, MAX_MODEL_PRIMITIVES, "primitives in a model")
                    keys = [(node, bind.tobytes()) for node, bind in zip(nodes, binds, strict=True)]
                    joints = [self._joints.setdefault(key, len(self._joints)) for key in keys]
                    yield shape, Binding(number, np.array(joints, np.int32), morphs)

    def _copies(self, shape: MeshVariant, number: int) -> Iterator[tuple[list[int], Floats]]:
        """The joints' nodes and matrices for each copy of a node's mesh."""
        reader = self._reader
        if shape.skinned_node is not None:
            yield reader.skin(number)
            return
        instances = instance_matrices(reader.nodes[number], reader.accessors)
        for matrix in np.eye(4)[None] if instances is None else instances:
            yield [reader.order[number]], matrix[None]

    def _bind_morphs(self, shape: MeshVariant, number: int) -> Integers:
        count = max(fields.count("targets") for fields in self._reader.solids(shape.mesh))
        columns = np.arange(len(self._weights), len(self._weights) + count, dtype=np.int32)
        self._weights += (*shape.weights, *[0.0] * count)[:count]
        self._morphs[self._reader.order[number]] = columns
        return columns
