"""Choosing the reader for a file or an object."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from navai._errors import ArgumentError, LevelError
from navai._files import as_path, read_file
from navai.level._gltf import GLB_MAGIC, read_gltf, read_pygltflib
from navai.level._obj import read_obj
from navai.level._ply import read_ply
from navai.level._quake import METRES_IN_A_UNIT, read_map
from navai.level._scene import Request, Scene
from navai.level._stl import read_stl

READERS: dict[str, Callable[[bytes, Request], Scene]] = {
    ".gltf": read_gltf,
    ".glb": read_gltf,
    ".obj": read_obj,
    ".ply": read_ply,
    ".stl": read_stl,
    ".map": read_map,
}

_LFS_POINTER = b"version https://git-lfs"


def usual_space(source: object) -> tuple[float, str]:
    """The metres in a unit and the up axis that a source's format has, unless the user says otherwise."""
    is_map = isinstance(source, str | os.PathLike) and as_path(source).suffix.lower() == ".map"
    return (METRES_IN_A_UNIT, "z") if is_map else (1.0, "y")


def open_source(
    source: Any, scene: int | str | None, allow_outside: bool, concave_faces: bool, up: str
) -> tuple[Path | None, Callable[[], Scene]]:
    """The source's path, if it has one, and a call that reads it."""
    if _is_instance(source, "pygltflib", "GLTF2"):
        return None, partial(read_pygltflib, source, scene, allow_outside)
    if is_trimesh(source):
        from navai.level._trimesh import read_trimesh

        _refuse_scene(scene)
        return None, partial(read_trimesh, source)
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(
            f"source must be a file name, a pygltflib.GLTF2, or a trimesh Trimesh or Scene, not {type(source).__name__}"
        )

    path = as_path(source)
    content = read_content(path)
    reader = read_gltf if content.startswith(GLB_MAGIC) else READERS.get(path.suffix.lower())
    if reader is None:
        advice = "open a navmesh with NavMesh.load" if path.suffix.lower() == ".nav" else "export it as one of them"
        raise LevelError(f"cannot load {path}: its suffix is not one of {', '.join(READERS)}; {advice}")
    if reader is not read_gltf:
        _refuse_scene(scene)
    return path, partial(reader, content, Request(path, scene, allow_outside, concave_faces, up))


def read_content(path: Path) -> bytes:
    """The bytes of a level's or a model's file."""
    content = read_file(path, LevelError)
    if not content:
        raise LevelError(f"cannot load {path}: it is empty")
    if content.startswith(_LFS_POINTER):
        raise LevelError(f"cannot load {path}: it is only a Git LFS pointer; run `git lfs pull` to get the file")
    return content


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Names the source in whatever is wrong with its content."""
    try:
        # Damaged numbers may overflow on the way. The results are checked, which gives an error in words instead.
        with np.errstate(all="ignore"):
            yield
    except LevelError as error:
        raise LevelError(f"cannot load {source}: {error}") from None


def is_trimesh(source: object) -> bool:
    """Whether it is a trimesh `Trimesh` or `Scene`."""
    return _is_instance(source, "trimesh", "Trimesh") or _is_instance(source, "trimesh", "Scene")


def _is_instance(value: object, module: str, name: str) -> bool:
    """An `isinstance` that imports nothing: whoever made such an object has loaded its module already."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _refuse_scene(scene: int | str | None) -> None:
    if scene is not None:
        raise ArgumentError(f"scene={scene!r} cannot be used, as only glTF has scenes to choose from; leave it out")
