"""`load_model`: a glTF file as a thing that moves, such as a character or a prop."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import MAX_COORDINATE, Floats, as_choice, as_flag, as_floats, as_number
from navai._errors import ArgumentError, LevelError, needing_memory
from navai._files import as_path
from navai.level._appearance import Appearance, LockedArrays
from navai.level._appearance_building import build_appearance, move_light, warn_of
from navai.level._gltf import GLB_MAGIC, Rig, open_gltf
from navai.level._limits import MAX_POSED_MATRICES
from navai.level._node import Node
from navai.level._placing import place_nodes
from navai.level._rigging import RiggedPrimitive, deform
from navai.level._scene import Copies, Looks, Request
from navai.level._selection import as_patterns, select_nodes
from navai.level._sources import is_trimesh, read_content, reading


@dataclass(frozen=True, eq=False)
class Pose(LockedArrays):
    """A model at t times. Matrices lead to the model's own space.

    Attributes:
        nodes: Where each of `model.nodes` is, shape (t, nodes, 4, 4): for putting something in a hand.
        joints: The matrices that a `RiggedPrimitive`'s `joints` refer to, shape (t, joints, 4, 4).
        weights: The weights that its `morphs` refer to, shape (t, weights).
    """

    nodes: Floats
    joints: Floats
    weights: Floats


class Model:
    """A glTF scene with its skins, morph targets and animation clips. `load_model` makes one."""

    def __init__(self, path: Path, nodes: Iterable[Node], rig: Rig) -> None:
        self._path, self._nodes, self._rig = path, tuple(nodes), rig

    @property
    def source(self) -> str:
        """The name of its file."""
        return self._path.name

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Its parts and bones at rest, parents before their children."""
        return self._nodes

    @property
    def primitives(self) -> tuple[RiggedPrimitive, ...]:
        """Its meshes before posing, for a renderer that skins them itself."""
        return self._rig.primitives

    @property
    def joint_nodes(self) -> tuple[int, ...]:
        """For each of a pose's `joints`, the index in `nodes` of what moves it; -1 for a node outside the scene."""
        return self._rig.joint_nodes

    @property
    def clips(self) -> Mapping[str, float]:
        """Each clip's length in seconds, by name. One that has no name is `clip_<index>`."""
        return dict(self._rig.durations)

    def pose(self, clip: str | None = None, times: ArrayLike = 0.0) -> Pose:
        """A clip, or else the rest pose, at one time or a list of them, in seconds. A clip holds at its ends."""
        if clip is not None:
            as_choice("clip", clip, self._rig.durations)
        sample_times = np.atleast_1d(as_floats("times", times, "a time in seconds, or a list of them"))
        most = max(MAX_POSED_MATRICES // self._rig.size, 1)
        if sample_times.ndim > 1 or len(sample_times) > most:
            raise ArgumentError(
                f"times must be a list of at most {most:,} for this model, not of shape {sample_times.shape}"
            )
        with reading(self._path):
            arrays = self._rig.pose(clip, sample_times)
            if not all((np.abs(array) <= MAX_COORDINATE).all() for array in arrays):
                what = "its rest pose" if clip is None else f"its clip {clip!r}"
                raise LevelError(f"{what} does not stay within {MAX_COORDINATE:g} m of the origin")
        return Pose(*arrays)

    def appearance(self, clip: str | None = None, time: float = 0.0) -> Appearance:
        """How it looks at one time in a clip, or else at rest."""
        pose = self.pose(clip, as_number("time", time))
        with reading(self._path):
            copies = [
                Copies(deform(rig, pose.joints[0], pose.weights[0]), [rig.triangle_nodes[0]], np.eye(4)[None])
                for rig in self.primitives
            ]
            lights = [move_light(light, pose.nodes[0, light.node]) for light in self._rig.lights]
            return build_appearance(Looks(copies, lights), [node.name for node in self._nodes], np.eye(4))

    def __repr__(self) -> str:
        triangles = sum(len(primitive.triangles) for primitive in self.primitives)
        return f"<Model {self.source!r}: {triangles:,} triangles, {len(self._nodes):,} nodes, {len(self.clips)} clips>"


@needing_memory("load this model", "export it with fewer triangles or smaller textures")
def load_model(
    source: Any,
    *,
    include: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] | None = None,
    allow_outside: bool = False,
) -> Model:
    """Read the default scene of a .gltf or .glb file, with its textures, in the file's own units.

    Args:
        source: The file; or a trimesh `Trimesh` or `Scene`, which is read as trimesh would export it.
        include: Keep only the meshes of nodes whose name, or an ancestor's, matches one of these glob patterns.
        exclude: Leave out those that match, such as spare weapons. This wins over `include`.
        allow_outside: Whether it may use buffers and images outside its own folder. Nothing is ever downloaded.

    Raises:
        LevelError: The file is missing, damaged, past a limit or without triangles.
        ArgumentError: An option cannot be used.
    """
    patterns = as_patterns("include", include), as_patterns("exclude", exclude)
    file = Path("trimesh") if is_trimesh(source) else as_path(source)
    request = Request(file, None, as_flag("allow_outside", allow_outside), concave_faces=True, up="y")
    content = _exported(source) if is_trimesh(source) else read_content(file)
    with reading(file):
        if not content.startswith(GLB_MAGIC) and file.suffix.lower() not in (".gltf", ".glb"):
            raise LevelError("a model must be a .gltf or .glb file; export it as glTF 2.0")
        reader = open_gltf(content, request)
        scene = reader.scene()
        nodes, rig = place_nodes(scene, np.eye(4)), Rig(reader, select_nodes(scene, *patterns))
        if not rig.primitives:
            raise LevelError("it has no triangles to draw; export its meshes too, and do not exclude them all")
    warn_of(rig.doubts, f"{file.name} will look plain")
    return Model(file, nodes, rig)


def _exported(source: Any) -> bytes:
    if source.is_empty:
        raise LevelError(f"cannot load the {type(source).__name__}: it has no triangles to draw")
    return bytes(source.export(file_type="glb"))
