"""Wavefront OBJ. trimesh is not used: it misplaces negative indices, and drops lines with tabs or a byte order mark."""

import re
import reprlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._companions import material_files
from navai.level._polygons import triangulate
from navai.level._scene import Indices, Request, Scene, check_finite, untransformed_scene
from navai.level._tag_syntax import split_name
from navai.level._text import decode_text, parse_numbers

# Exporters add statements of their own, which are skipped. A damaged `v` or `f` must not pass for one of them.
_OTHER_STATEMENT = re.compile(r"#.*|(?![vf]\d)[a-z_]\w*")
_AFTER_SLASH = re.compile(r"(?<=\d)/\S*")


def read_obj(content: bytes, request: Request) -> Scene:
    """Each `o` becomes a node, and each `g` a node under the current object."""
    reader = _Reader(request.path.stem)
    for line, keyword, rest in _statements(decode_text(content)):
        reader.read(line, keyword, rest)
    return replace(reader.scene(request.concave_faces), files=material_files(reader.libraries, request))


def _statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Each statement's line number, keyword and arguments, with continued lines joined."""
    held: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.strip()
        # Many a Japanese or Chinese letter ends in the byte of a backslash, which shows if the encoding is misjudged.
        if line.endswith("\\") and line[-2:].isascii() and not line.startswith("#"):
            held.append(line[:-1])
            continue
        if held:
            number, line, held = number - len(held), " ".join([*held, line]), []
        if words := line.split(None, 1):
            yield number, words[0].lower(), words[1] if len(words) > 1 else ""


class _Reader:
    """Collects words line by line; they become numbers in one pass at the end."""

    def __init__(self, default_name: str) -> None:
        self._default_name = default_name
        self._coordinates: list[str] = []
        self._vertex_lines: list[int] = []
        self._corners: list[str] = []
        self._faces: list[tuple[int, int, int, int, int]] = []  # line, corners, vertices so far, node, material
        self._nodes: list[tuple[str, int]] = []  # name, parent
        self._groups: dict[tuple[str, int], int] = {}  # by name and parent
        self._vertices_at: dict[int, int] = {}  # how many there were at each node's last face
        self._opened = ""  # the current group, until its first face
        self.libraries: list[str] = []
        self._materials: dict[str, int] = {}
        self._object = self._node = self._material = -1

    def read(self, line: int, keyword: str, rest: str) -> None:
        if keyword == "v":
            words = rest.partition("#")[0].split()
            if len(words) < 3:
                raise LevelError(f"line {line}: a vertex needs 3 coordinates, not {reprlib.repr(rest)}")
            self._coordinates += words[:3]
            self._vertex_lines.append(line)
        elif keyword == "f":
            words = rest.partition("#")[0].split()
            if self._opened:  # Its vertices may have come since its `g`.
                self._node, self._opened = self._group(self._opened), ""
            elif self._node < 0:
                self._node = self._group(self._default_name)
            self._corners += words
            self._faces.append((line, len(words), len(self._vertex_lines), self._node, self._material))
            self._vertices_at[self._node] = len(self._vertex_lines)
        elif keyword == "o":
            self._object = self._node = self._add_node(rest or f"node_{len(self._nodes)}", -1)
            self._opened = ""
        elif keyword == "g":
            self._node, self._opened = self._group(rest) if rest else self._object, rest
        elif keyword == "mtllib":
            self.libraries.append(rest)
        elif keyword == "usemtl":
            self._material = self._materials.setdefault(rest, len(self._materials)) if rest else -1
        elif keyword == "surf":
            raise LevelError(f"line {line}: free-form surfaces cannot be read; export them as polygons")
        elif not _OTHER_STATEMENT.fullmatch(keyword):
            raise LevelError(f"line {line}: {reprlib.repr(keyword)} is not an OBJ statement")

    def scene(self, concave_faces: bool) -> Scene:
        vertices = self._vertices()
        lines, sizes, earlier, nodes, materials = np.array(self._faces, np.int64).reshape(-1, 5).T
        corners = self._indices(np.repeat(lines, sizes), np.repeat(earlier, sizes))
        return untransformed_scene(
            vertices,
            triangulate(vertices, corners, sizes, lambda face: f"line {lines[face]}", concave_faces),
            [name for name, _ in self._nodes],
            parents=[parent for _, parent in self._nodes],
            triangle_nodes=np.repeat(nodes, sizes - 2),
            materials=list(self._materials),
            triangle_materials=np.repeat(materials, sizes - 2),
        )

    def _add_node(self, name: str, parent: int) -> int:
        self._nodes.append((name, parent))
        return len(self._nodes) - 1

    def _group(self, name: str) -> int:
        """A group may be taken up again. But a tagged one that comes with new vertices is a second door or the like."""
        key, count = (name, self._object), len(self._vertex_lines)
        tags, outer = split_name(name).written, self._nodes[self._object][0] if self._object >= 0 else ""
        # 3ds Max and Blender repeat an object's name, with its tags, in the names of its groups.
        if tags and name.startswith(outer) and tags == split_name(outer).written:
            return self._object
        if key not in self._groups or (tags and self._vertices_at.get(self._groups[key], count) < count):
            self._groups[key] = self._add_node(*key)
        return self._groups[key]

    def _vertices(self) -> Floats:
        lines = self._vertex_lines
        if not lines:
            raise LevelError("it has no `v` lines, so it is not an OBJ mesh")
        vertices = parse_numbers(self._coordinates, lambda word: f"line {lines[word // 3]}", decimal_commas=True)
        vertices = vertices.reshape(-1, 3)
        check_finite(vertices, lambda row: f"the vertex on line {lines[row]}")
        return vertices

    def _indices(self, lines: Indices, earlier: Indices) -> Indices:
        """Corners from zero. OBJ counts from one, or backwards from the `earlier` vertices that precede the face."""
        words = _AFTER_SLASH.sub("", " ".join(self._corners)).split()
        numbers = parse_numbers(words, lambda word: f"line {lines[word]}")
        indices = np.where(numbers < 0, earlier + numbers, numbers - 1)
        count = len(self._vertex_lines)
        valid = (indices >= 0) & (indices < count) & (indices == np.floor(indices))
        if not valid.all():
            word = int(valid.argmin())
            raise LevelError(
                f"line {lines[word]}: there is no vertex {words[word][:20]}; they are numbered from 1 to {count:,}"
            )
        return indices.astype(np.int32)
