"""STL, binary and text. trimesh is not used: it reads a text file that was cut short as an empty one."""

import reprlib

import numpy as np

from navai._errors import LevelError
from navai.level._limits import MAX_TRIANGLES, check_limit
from navai.level._scene import Request, Scene, check_finite, untransformed_scene
from navai.level._text import decode_text, parse_numbers

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def read_stl(content: bytes, request: Request) -> Scene:
    """Each `solid` of a text file becomes a node. The order of the corners gives the front; normals are ignored."""
    count = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    needed = _HEADER_BYTES + count * _FACET.itemsize
    # Many binary files start with "solid" too, so the length decides.
    if 0 <= len(content) - needed < _FACET.itemsize:
        return _read_binary(content, count, request.path.stem)
    text = decode_text(content)
    if "\0" not in text and text.lstrip()[:5].lower() == "solid":
        return _read_text(text, request.path.stem)
    raise LevelError(
        f"its header promises {count:,} triangles in {needed:,} bytes, but it has {len(content):,}; "
        "it was cut short or is not an STL file"
    )


def _read_binary(content: bytes, count: int, name: str) -> Scene:
    check_limit("the header", count, MAX_TRIANGLES, "triangles")
    vertices = np.frombuffer(content, _FACET, count, _HEADER_BYTES)["corners"].astype(np.float64).reshape(-1, 3)
    check_finite(vertices, lambda row: f"a corner of triangle {row // 3}")
    return untransformed_scene(vertices, np.arange(3 * count).reshape(-1, 3), [name])


def _read_text(text: str, default_name: str) -> Scene:
    names: list[str] = []
    coordinates: list[str] = []
    lines: list[int] = []
    owners: list[int] = []
    keyword = ""
    for number, line in enumerate(text.split("\n"), 1):
        if not (words := line.split()):
            continue
        keyword = words[0].lower()
        if keyword.startswith("solid"):
            names.append(line.strip()[5:].strip() or default_name)
        elif keyword == "vertex" and len(words) == 4:
            coordinates += words[1:]
            lines.append(number)
        elif keyword == "endloop":
            owners.append(len(names) - 1)
            if len(lines) != 3 * len(owners):
                raise LevelError(f"line {number}: a facet must have 3 vertices")
        elif keyword not in ("facet", "outer", "endfacet", "endsolid", "color"):
            raise LevelError(f"line {number}: {reprlib.repr(line.strip())} is not an STL statement")
    if keyword != "endsolid" or len(lines) != 3 * len(owners):
        raise LevelError("its last facet is not closed by `endloop` and `endsolid`, so it was cut short")
    vertices = parse_numbers(coordinates, lambda word: f"line {lines[word // 3]}", decimal_commas=True).reshape(-1, 3)
    check_finite(vertices, lambda row: f"the vertex on line {lines[row]}")
    triangles = np.arange(len(vertices)).reshape(-1, 3)
    return untransformed_scene(vertices, triangles, names, triangle_nodes=np.array(owners, np.int32))
