"""The text of a map: entities that hold keys and brushes, and brushes that hold faces."""

import math
import re
import reprlib
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np

from navai._arguments import Floats, Integers
from navai._errors import LevelError
from navai.level._limits import MAX_BRUSH_FACES, MAX_MAP_COORDINATE, MAX_MAP_ENTITIES, MAX_MAP_FACES, check_limit
from navai.level._text import parse_numbers

# A backslash escapes a quote, unless it ends a Windows path, as in "wad" "C:\wads\".
_QUOTED = r'"((?:[^"\n]++|(?<=\\)"(?![ \t]*+(?:$|["}]|//)))*+)"'
_COMMENT = re.compile(rf"(?=[\"/;])(?:({_QUOTED}?)|//.*|^;.*)", re.MULTILINE)
_POINT = r"\(([^()]*+)\)\s*+"
_ITEM = re.compile(
    rf'\s*+(?:(?P<face>{_POINT * 3}("[^"\n]*+"|[^\s\[]++)([^(){{}}"]*+))|(?P<brace>[{{}}])'
    rf"|(?P<pair>{_QUOTED}\s*+{_QUOTED})|(?P<stray>\S.*)|\Z)",
    re.MULTILINE,
)
_VALVE_AXES = re.compile(r"\s*+\[([^\[\]]*+)\]\s*+\[([^\[\]]*+)\]([^\[\]]*+)")
_LATER_FORMS = ("brushDef", "patchDef", "terrainDef", "curve", "mesh", "Version", "iwmap")
# What may follow a face's scales: nothing, Hexen 2's light, Quake 2's three flags, or those and Daikatana's colour.
_FLAG_COUNTS = (0, 1, 3, 6)
_ROW = 22  # Nine for the points, eight for the axes and offsets, the rotation, two scales, and two flags.


@dataclass(eq=False)
class Entity:
    """Keys and values, and the indices of any brushes."""

    line: int
    keys: dict[str, str] = field(default_factory=dict)
    brushes: list[int] = field(default_factory=list)

    @property
    def classname(self) -> str:
        """In lower case."""
        return self.keys.get("classname", "").strip().lower()

    def numbers(self, key: str, count: int) -> Floats | None:
        """A value that is `count` numbers; None if it is missing or anything else."""
        try:
            values = [float(word) for word in self.keys.get(key, "").split()]
        except ValueError:
            return None
        usable = len(values) == count and all(abs(value) < 2**32 for value in values)
        return np.array(values) if usable else None

    def number(self, key: str, default: float = 0.0) -> float:
        """A value that is one number. Quake too passes over one that is not."""
        values = self.numbers(key, 1)
        return default if values is None else float(values[0])

    def has_flags(self, bits: int) -> bool:
        """Whether all of these spawnflags are set."""
        return math.floor(self.number("spawnflags")) & bits == bits


@dataclass(frozen=True)
class Faces:
    """Every face in the file, brush after brush, with a row for each."""

    points: Floats  # (n, 3, 3), clockwise when seen from outside
    axes: Floats  # (n, 2, 3): Valve's u and v, or zeros in the Standard form
    offsets: Floats  # (n, 2), in pixels
    rotations: Floats  # In degrees
    scales: Floats  # (n, 2)
    flags: Integers  # (n, 2): Quake 2's contents and surface flags
    textures: Integers  # Indices into `texture_names`
    texture_names: list[str]
    lines: list[int]
    brush_sizes: Integers
    brush_lines: list[int]


def parse(text: str) -> tuple[list[Entity], Faces]:
    """Raises `LevelError`, with the line, for anything that is not a map's syntax."""
    check_limit("the file", text.count("(") // 3, MAX_MAP_FACES, "faces")
    parser = _Parser()
    parser.read(_COMMENT.sub(lambda match: match[1] or "", text))
    return parser.entities, parser.faces()


class _Parser:
    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self._line, self._depth = 1, 0
        self._words: list[str] = []
        self._texture_numbers: dict[str, int] = {}
        self._textures: list[int] = []
        self._face_lines: list[int] = []
        self._brush_sizes: list[int] = []
        self._brush_lines: list[int] = []

    def read(self, text: str) -> None:
        counted = 0
        for item in _ITEM.finditer(text):
            if (kind := item.lastgroup) is None:
                break
            start = item.start(kind)
            self._line += text.count("\n", counted, start)
            counted = start
            if kind == "face" and self._depth == 2:
                self._face(*item.group(2, 3, 4, 5, 6))
            elif kind == "pair" and self._depth == 1:
                self.entities[-1].keys[item[9]] = item[10].replace('\\"', '"')
            elif item[kind] == "{" and self._depth < 2:
                self._open()
            elif item[kind] == "}" and self._depth:
                self._depth -= 1
            else:
                self._refuse(item[kind])
        if self._depth:
            what, line = ("entity", self.entities[-1].line) if self._depth == 1 else ("brush", self._brush_lines[-1])
            raise LevelError(f"line {line}: the {what} that starts here has no closing brace; is the file cut short?")
        if not self.entities:
            raise LevelError("it holds no entities")

    def faces(self) -> Faces:
        rows = parse_numbers(self._words, lambda index: f"line {self._face_lines[index // _ROW]}").reshape(-1, _ROW)
        limits = np.where(np.arange(_ROW) < 9, MAX_MAP_COORDINATE, 2**32)
        for face, column in np.argwhere(~(np.abs(rows) <= limits))[:1]:
            raise LevelError(
                f"line {self._face_lines[face]}: {rows[face, column]:g} is not within {limits[column]:,} of zero"
            )
        mapping = rows[:, 9:17].reshape(-1, 2, 4)
        return Faces(
            rows[:, :9].reshape(-1, 3, 3),
            mapping[:, :, :3],
            mapping[:, :, 3],
            rows[:, 17],
            rows[:, 18:20],
            rows[:, 20:].astype(np.int64).astype(np.int32),
            np.array(self._textures, np.int32),
            list(self._texture_numbers),
            self._face_lines,
            np.array(self._brush_sizes, np.int32),
            self._brush_lines,
        )

    def _open(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self.entities.append(Entity(self._line))
            check_limit(f"line {self._line}", len(self.entities), MAX_MAP_ENTITIES, "entities")
        else:
            self.entities[-1].brushes.append(len(self._brush_sizes))
            self._brush_sizes.append(0)
            self._brush_lines.append(self._line)
            check_limit(f"line {self._line}", len(self._brush_sizes), MAX_MAP_FACES // 4, "brushes")

    def _face(self, first: str, second: str, third: str, texture: str, rest: str) -> None:
        a, b, c = first.split(), second.split(), third.split()
        if not len(a) == len(b) == len(c) == 3:
            raise LevelError(f"line {self._line}: each of a face's three points must be ( x y z )")
        if valve := _VALVE_AXES.fullmatch(rest):
            u, v, tail = valve[1].split(), valve[2].split(), valve[3].split()
        else:
            tail = rest.split()
            u, v, tail = ["0", "0", "0", *tail[:1]], ["0", "0", "0", *tail[1:2]], tail[2:]
        if len(u) != 4 or len(v) != 4 or len(tail) - 3 not in _FLAG_COUNTS:
            raise LevelError(
                f"line {self._line}: a face must end with a texture, then two offsets or two [ x y z offset ], then "
                f"a rotation and two scales, not {reprlib.repr(' '.join([texture, *rest.split()]))}"
            )
        self._words += (*a, *b, *c, *u, *v, *(tail[:5] if len(tail) > 4 else (*tail[:3], "0", "0")))
        self._textures.append(self._texture_numbers.setdefault(texture.strip('"'), len(self._texture_numbers)))
        self._face_lines.append(self._line)
        self._brush_sizes[-1] += 1
        if self._brush_sizes[-1] > MAX_BRUSH_FACES:
            raise LevelError(f"line {self._brush_lines[-1]}: a brush may have at most {MAX_BRUSH_FACES} faces")

    def _refuse(self, found: str) -> NoReturn:
        if found.startswith(_LATER_FORMS):
            raise LevelError(
                f"line {self._line}: {reprlib.repr(found.split()[0])} belongs to Quake 3 or a later game; save the map "
                "as Standard, Valve 220 or Quake 2, without patches, or export it as OBJ"
            )
        wanted = ("an entity's '{'", '"key" "value", a brush or \'}\'', "a face of three ( x y z ) points, or '}'")
        raise LevelError(f"line {self._line}: expected {wanted[self._depth]}, not {reprlib.repr(found)}")
