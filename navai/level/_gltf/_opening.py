"""The ways into a glTF document: a file's bytes, or a pygltflib object."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from navai._errors import LevelError
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._container import open_container
from navai.level._gltf._instances import split_marked_instances
from navai.level._gltf._looks import read_looks
from navai.level._gltf._reader import Reader
from navai.level._scene import Request, Scene


def open_gltf(content: bytes, request: Request) -> Reader:
    """A .gltf or .glb file; the content tells which."""
    document, binary = open_container(content)
    return Reader(document, Buffers(document, binary, request.path.parent, request.allow_outside), request.scene)


def read_gltf(content: bytes, request: Request) -> Scene:
    """The scene of a .gltf or .glb file."""
    return _with_looks(open_gltf(content, request))


def read_pygltflib(gltf: Any, scene: int | str | None, allow_outside: bool) -> Scene:
    """A `pygltflib.GLTF2`. Its buffer files are sought where it was loaded from, or else in the current folder."""
    import pygltflib

    try:
        # Its own `to_json` would drop every empty string and list from the extras.
        text = json.dumps(pygltflib.gltf_asdict(gltf), default=_numpy_to_json)
        blob = gltf.binary_blob()
        binary = None if blob is None else memoryview(bytes(blob))
    except (TypeError, ValueError, RecursionError) as error:
        raise LevelError(f"it cannot be written as glTF: {error}") from None
    document, _ = open_container(text.encode())
    folder, name = Path(getattr(gltf, "_path", None) or "."), getattr(gltf, "_name", None)
    read = _with_looks(Reader(document, Buffers(document, binary, folder, allow_outside), scene))
    return replace(read, files=[folder / name, *read.files]) if name else read


def _numpy_to_json(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def _with_looks(reader: Reader) -> Scene:
    scene = replace(reader.scene(), looks=partial(read_looks, reader), files=reader.accessors.buffers.named_files())
    return split_marked_instances(reader, scene)
