"""Draco-compressed primitives."""

import io
from collections.abc import Iterator

import numpy as np

from navai._errors import LevelError
from navai.level._gltf._accessors import Array
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._fields import Fields

_MESH_HEADER = b"DRACO\x02\x02\x01"  # Version 2.2, the one that glTF specifies, holding a triangle mesh.
_EDGEBREAKER = 1
_HAS_METADATA = 0x8000
_BYTES_PER_TRIANGLE = 64  # Roughly what the decoder's tables take.


def decode_draco(extension: Fields, buffers: Buffers, most_triangles: int) -> tuple[Array, dict[int, Array]]:
    """A primitive's triangles, shape (m, 3), and its attributes by Draco's id, each of shape (n, width).

    `most_triangles` is what the primitive's accessors declare, which is what the limits were checked against.
    """
    import DracoPy

    content = bytes(buffers.view(extension)[0])
    triangles, vertices = _declared_counts(content, extension.place)
    if triangles > most_triangles or vertices > 3 * most_triangles:
        raise LevelError(
            f"{extension.place} holds {triangles:,} triangles over {vertices:,} vertices, "
            f"but its accessors declare only {most_triangles:,} triangles"
        )
    buffers.reserve(extension.place, triangles * _BYTES_PER_TRIANGLE)
    try:
        mesh = DracoPy.decode(content)
        faces = np.asarray(mesh.faces, np.uint32).reshape(-1, 3)
        return faces, {
            entry["unique_id"]: entry["data"].reshape(-1, entry["num_components"]) for entry in mesh.attributes
        }
    except Exception as error:  # DracoPy's own exceptions share no narrower base.
        raise LevelError(f"{extension.place} cannot be decompressed: {error}") from None


def _declared_counts(content: bytes, place: str) -> tuple[int, int]:
    """The triangles and vertices that the stream's header declares. The decoder allocates for them on trust."""
    if not content.startswith(_MESH_HEADER):
        raise LevelError(f"{place} does not hold a Draco 2.2 mesh")
    stream = io.BytesIO(content[len(_MESH_HEADER) :])
    try:
        method = stream.read(1)[0]
        if int.from_bytes(stream.read(2), "little") & _HAS_METADATA:
            for _ in range(_read_integer(stream)):
                _read_integer(stream)
                _skip_metadata(stream)
            _skip_metadata(stream)
        if method != _EDGEBREAKER:
            return _read_integer(stream), _read_integer(stream)
        stream.read(1)
        vertices = _read_integer(stream)
        return _read_integer(stream), vertices
    except (IndexError, RecursionError):
        raise LevelError(f"{place} has a damaged Draco header") from None


def _skip_metadata(stream: io.BytesIO) -> None:
    for _ in _named_entries(stream):
        stream.read(_read_integer(stream))
    for _ in _named_entries(stream):
        _skip_metadata(stream)


def _named_entries(stream: io.BytesIO) -> Iterator[bytes]:
    for _ in range(_read_integer(stream)):
        yield stream.read(stream.read(1)[0])


def _read_integer(stream: io.BytesIO) -> int:
    """Up to five bytes of seven bits each, lowest first."""
    value = 0
    for shift in range(0, 35, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
