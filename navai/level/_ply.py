"""PLY, binary and text.

trimesh is not used: it drops the missing faces of a text file that was cut short, and refuses a binary
file that mixes triangles with quads.
"""

import re
import reprlib
import struct
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._errors import LevelError
from navai.level._companions import named_files
from navai.level._polygons import triangulate
from navai.level._scene import Request, Scene, check_finite, untransformed_scene
from navai.level._text import decode_text, parse_numbers

_END_OF_HEADER = re.compile(rb"(?<=[\r\n])[ \t]*end_header[ \t]*(\r\n|\n|\r|$)")
_TEXTURE = re.compile(r"\s*comment\s+TextureFile\s(.+)", re.IGNORECASE)
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {
    **dict(zip(("char", "uchar", "short", "ushort", "int", "uint", "float", "double"), "bBhHiIfd", strict=True)),
    **dict(zip(("int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"), "bBhHiIfd", strict=True)),
}


@dataclass(frozen=True)
class _Property:
    name: str
    code: str  # As `struct` and numpy spell the type.
    length_code: str | None = None  # Lists only.


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)


@dataclass(frozen=True)
class _Column:
    """One property of every record: the values end to end, and how many each record has."""

    values: NDArray[Any]
    lengths: NDArray[Any]


def read_ply(content: bytes, request: Request) -> Scene:
    """One node, named after the file. A point cloud has no triangles."""
    if not (end := _END_OF_HEADER.search(content)):  # Then it can only be text, in wide letters.
        content = decode_text(content).encode()
        end = _END_OF_HEADER.search(content)
    header = decode_text(content[: end.start()]).strip().split("\n") if end else []
    if end is None or header[0].strip().lower() != "ply":
        raise LevelError("it has no header from `ply` to `end_header`, so it was cut short or is not a PLY file")
    order, elements = _read_header(header)
    body = _Body(content[end.end() :], order)
    tables = {element.name: body.read(element) for element in elements}
    body.check_finished()

    if "tristrips" in tables:
        raise LevelError("element tristrips cannot be read; export the mesh as faces")
    axes = [tables.get("vertex", {}).get(axis) for axis in "xyz"]
    columns = [axis.values for axis in axes if axis is not None and (axis.lengths == 1).all()]
    if len(columns) != 3:
        raise LevelError("element vertex must have the properties x, y and z")
    vertices = np.stack(columns, axis=1, dtype=np.float64)
    check_finite(vertices, lambda row: f"vertex {row}")

    faces = _face_corners(tables.get("face"), len(vertices))
    triangles = triangulate(vertices, faces.values, faces.lengths, lambda face: f"face {face}", request.concave_faces)
    textures = named_files(request.path.parent, (found[1] for found in map(_TEXTURE.match, header) if found))
    return replace(untransformed_scene(vertices, triangles, [request.path.stem]), files=textures)


def _read_header(lines: list[str]) -> tuple[str, list[_Element]]:
    order = None
    elements: list[_Element] = []
    for number, line in enumerate(lines[1:], 2):
        match line.split():
            case [] | ["comment" | "obj_info", *_]:
                pass
            case ["format", name, _] if name in _BYTE_ORDERS:
                order = _BYTE_ORDERS[name]
            case ["element", name, count] if re.fullmatch(r"[0-9]{1,18}", count):
                elements.append(_Element(name, int(count)))
            case ["property", "list", length, kind, name] if elements and length in _TYPES and kind in _TYPES:
                elements[-1].properties.append(_Property(name, _TYPES[kind], _TYPES[length]))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1].properties.append(_Property(name, _TYPES[kind]))
            case _:
                raise LevelError(f"line {number}: {reprlib.repr(line)} is not part of a PLY header")
    if order is None:
        raise LevelError("its header has no `format` line")
    return order, elements


def _face_corners(table: dict[str, _Column] | None, vertex_count: int) -> _Column:
    if table is None:
        return _Column(np.zeros(0, np.int32), np.zeros(0, np.int64))
    column = table.get("vertex_indices") or table.get("vertex_index")
    if column is None:
        raise LevelError("element face must have the property vertex_indices")
    valid = (column.values >= 0) & (column.values < vertex_count) & (column.values == np.floor(column.values))
    if not valid.all():
        corner = int(valid.argmin())
        face = np.searchsorted(np.cumsum(column.lengths), corner, side="right")
        raise LevelError(f"face {face} uses vertex {column.values[corner]:g}, but there are {vertex_count:,} vertices")
    return _Column(column.values.astype(np.int32), column.lengths)


class _Body:
    """The records after the header. Text is turned into doubles first, so that one reader serves both forms."""

    def __init__(self, content: bytes, order: str) -> None:
        self._is_text = order == _BYTE_ORDERS["ascii"]
        if self._is_text:
            words = decode_text(content).split()
            content = parse_numbers(
                words, lambda word: f"value {word + 1} after the header", decimal_commas=True
            ).tobytes()
        self._content, self._order, self._offset = content, order, 0

    def read(self, element: _Element) -> dict[str, _Column]:
        """The next element's columns, by name."""
        if not element.properties:
            return {}
        columns = self._read_uniform(element) or self._read_ragged(element)
        return {entry.name: column for entry, column in zip(element.properties, columns, strict=True)}

    def check_finished(self) -> None:
        rest = self._content[self._offset :]
        if rest if self._is_text else rest.strip():
            raise LevelError("it holds more data than the counts in its header declare")

    def _type(self, code: str) -> str:
        return "d" if self._is_text else code

    def _read_uniform(self, element: _Element) -> list[_Column] | None:
        """Every record at once, if their lists are as long as the first record's."""
        if not element.count:
            return None
        start = self._offset
        lengths = [len(self._read_property(element, 0, entry)) for entry in element.properties]
        size, self._offset = self._offset - start, start
        if size * element.count > len(self._content) - start:
            return None
        records = np.frombuffer(self._content, np.uint8, size * element.count, start).reshape(-1, size)

        def take(code: str, count: int) -> NDArray[Any]:
            nonlocal records
            kind = np.dtype(self._order + self._type(code))
            taken, records = np.hsplit(records, [kind.itemsize * count])
            return np.frombuffer(taken.tobytes(), kind)

        columns = []
        for entry, length in zip(element.properties, lengths, strict=True):
            if entry.length_code and (take(entry.length_code, 1) != length).any():
                return None
            columns.append(_Column(take(entry.code, length), np.broadcast_to(length, element.count)))
        self._offset += size * element.count
        return columns

    def _read_ragged(self, element: _Element) -> list[_Column]:
        gathered: list[tuple[list[float], list[int]]] = [([], []) for _ in element.properties]
        for record in range(element.count):
            for entry, (values, lengths) in zip(element.properties, gathered, strict=True):
                row = self._read_property(element, record, entry)
                values += row
                lengths.append(len(row))
        return [_Column(np.array(values, np.float64), np.array(lengths, np.int64)) for values, lengths in gathered]

    def _read_property(self, element: _Element, record: int, entry: _Property) -> tuple[float, ...]:
        try:
            length = self._unpack(entry.length_code, 1)[0] if entry.length_code else 1
            if 0 <= length <= len(self._content) and length == int(length):
                return self._unpack(entry.code, int(length))
        except struct.error:
            raise LevelError(f"it was cut short in {element.name} {record} of {element.count:,}") from None
        raise LevelError(f"{element.name} {record} has a list of impossible length {length:g}")

    def _unpack(self, code: str, count: int) -> tuple[float, ...]:
        layout = f"{self._order}{count}{self._type(code)}"
        values = struct.unpack_from(layout, self._content, self._offset)
        self._offset += struct.calcsize(layout)
        return values
