"""`load_level`: choose a reader, then select, place and clip what it returns."""

import os
import reprlib
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import MAX_COORDINATE, FilePath, Floats, as_choice, as_flag, as_floats, as_integer, as_number
from navai._errors import ArgumentError, LevelError
from navai._files import as_path, read_file
from navai.level._clipping import clip_to_box
from navai.level._gltf import GLB_MAGIC, read_gltf, read_pygltflib
from navai.level._level import Level
from navai.level._obj import read_obj
from navai.level._placing import Geometry, place_nodes, place_triangles
from navai.level._ply import read_ply
from navai.level._scene import Request, Scene
from navai.level._selection import as_patterns, select_nodes
from navai.level._stl import read_stl

if TYPE_CHECKING:
    import pygltflib
    import trimesh

READERS: dict[str, Callable[[bytes, Request], Scene]] = {
    ".gltf": read_gltf,
    ".glb": read_gltf,
    ".obj": read_obj,
    ".ply": read_ply,
    ".stl": read_stl,
}

_TO_Y_UP = {"y": ((1, 0, 0), (0, 1, 0), (0, 0, 1)), "z": ((1, 0, 0), (0, 0, 1), (0, -1, 0))}
_LFS_POINTER = b"version https://git-lfs"


def load_level(
    source: "FilePath | pygltflib.GLTF2 | trimesh.Trimesh | trimesh.Scene",
    *,
    scale: float = 1.0,
    up: Literal["y", "z"] = "y",
    flip: bool = False,
    include: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] | None = None,
    bounds: ArrayLike | None = None,
    scene: int | str | None = None,
    allow_outside: bool = False,
    concave_faces: bool = False,
) -> Level:
    """Read a level as world-space triangles, in metres with Y up.

    `include`, `exclude` and `bounds` remove triangles only: `level.nodes` always holds the whole scene.

    Args:
        source: A .gltf, .glb, .obj, .ply or .stl file, a `pygltflib.GLTF2`, or a trimesh `Trimesh` or `Scene`.
        scale: Metres in one of the file's units: 0.01 for centimetres.
        up: The file's up axis. With "z", its point (x, y, z) becomes (x, z, -y).
        flip: Whether to turn every face round, for a file whose triangles are wound clockwise.
        include: Keep only nodes whose name, or an ancestor's, matches one of these glob patterns.
        exclude: Leave out nodes whose name, or an ancestor's, matches. This wins over `include`.
        bounds: The lowest and highest corner of a box to cut the level to, shape (2, 3), after `scale` and `up`.
        scene: A glTF scene's index or name. By default, the file's own default, or else its first.
        allow_outside: Whether a glTF file may use buffers outside its own folder. Nothing is ever downloaded.
        concave_faces: Whether to follow the outline of concave OBJ and PLY faces. By default every face becomes
            a fan, as in RecastDemo and three.js, which can cover a notch such as a doorway.

    Raises:
        LevelError: The file is missing, damaged or past a limit.
        ArgumentError: An option cannot be used, or selects nothing.
    """
    to_world = np.eye(4)
    to_world[:3, :3] = _TO_Y_UP[as_choice("up", up, _TO_Y_UP)]
    to_world[:3, :3] *= as_number("scale", scale, above=0, most=MAX_COORDINATE)
    included, excluded = as_patterns("include", include), as_patterns("exclude", exclude)
    box = None if bounds is None else _as_box(bounds)
    if scene is not None and not isinstance(scene, str):
        scene = as_integer("scene", scene, 0, 2**31 - 1)
    for name, flag in (("allow_outside", allow_outside), ("concave_faces", concave_faces), ("flip", flip)):
        as_flag(name, flag)

    path, read = _open(source, scene, allow_outside, concave_faces)
    try:
        # Damaged numbers may overflow on the way. The results are checked, which gives an error in words instead.
        with np.errstate(all="ignore"):
            loaded = read()
            nodes = place_nodes(loaded, to_world)
            geometry = place_triangles(loaded, select_nodes(loaded, included, excluded), to_world)
    except LevelError as error:
        raise LevelError(f"cannot load {path or f'the {type(source).__name__}'}: {error}") from None
    if box is not None and len(geometry.triangles):
        geometry = _clip(geometry, box)
    return Level(
        geometry.vertices,
        geometry.triangles[:, ::-1] if flip else geometry.triangles,
        nodes=nodes,
        triangle_nodes=geometry.nodes,
        materials=loaded.materials,
        triangle_materials=geometry.materials,
        source=path.name if path else None,
    )


def _open(
    source: Any, scene: int | str | None, allow_outside: bool, concave_faces: bool
) -> tuple[Path | None, Callable[[], Scene]]:
    """The source's path, if it has one, and a call that reads it."""
    if _is_instance(source, "pygltflib", "GLTF2"):
        return None, partial(read_pygltflib, source, scene, allow_outside)
    if _is_instance(source, "trimesh", "Trimesh") or _is_instance(source, "trimesh", "Scene"):
        from navai.level._trimesh import read_trimesh

        _refuse_scene(scene)
        return None, partial(read_trimesh, source)
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(
            f"source must be a file name, a pygltflib.GLTF2, or a trimesh Trimesh or Scene, not {type(source).__name__}"
        )

    path = as_path(source)
    content = read_file(path, LevelError)
    if not content:
        raise LevelError(f"cannot load {path}: it is empty")
    if content.startswith(_LFS_POINTER):
        raise LevelError(f"cannot load {path}: it is only a Git LFS pointer; run `git lfs pull` to get the file")
    reader = read_gltf if content.startswith(GLB_MAGIC) else READERS.get(path.suffix.lower())
    if reader is None:
        raise LevelError(f"cannot load {path}: its suffix is not one of {', '.join(READERS)}; export it as one of them")
    if reader is not read_gltf:
        _refuse_scene(scene)
    return path, partial(reader, content, Request(path, scene, allow_outside, concave_faces))


def _is_instance(value: object, module: str, name: str) -> bool:
    """An `isinstance` that imports nothing: whoever made such an object has loaded its module already."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _refuse_scene(scene: int | str | None) -> None:
    if scene is not None:
        raise ArgumentError(f"scene={scene!r} cannot be used, as only glTF has scenes to choose from; leave it out")


def _as_box(bounds: ArrayLike) -> Floats:
    wanted = "two corners ((x, y, z), (x, y, z)), the first lower than the second on every axis"
    box = as_floats("bounds", bounds, wanted)
    if box.shape != (2, 3) or not (box[0] < box[1]).all():
        raise ArgumentError(f"bounds must be {wanted}, not {reprlib.repr(box.tolist())}")
    return box


def _clip(geometry: Geometry, box: Floats) -> Geometry:
    clipped = clip_to_box(geometry, box)
    if not len(clipped.triangles):
        low, high = (corner.round(3).tolist() for corner in (geometry.vertices.min(0), geometry.vertices.max(0)))
        raise ArgumentError(
            f"bounds={box.tolist()} holds no triangles; in metres with Y up, the level reaches from {low} to {high}"
        )
    return clipped
