"""The text of a map: entities that hold keys and brushes, and brushes that hold faces."""

import math
import re
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._limits import MAX_BRUSH_FACES, MAX_MAP_COORDINATE, MAX_MAP_ENTITIES, MAX_MAP_FACES, check_limit
from navai.level._quake._faces import BrushFaces, join_faces, texture_mapping
from navai.level._quake._patches import patch_faces
from navai.level._text import parse_numbers

_TEXTS = (
    r'(?:[^"\\\n]++|\\.)*+(?="[ \t]*+(?:$|//))',  # To the end of its line, with any quotes escaped.
    # A backslash does not escape the quote that ends a Windows path, as in "wad" "C:\wads\".
    r'(?:[^"\n]++|(?<=\\)"(?![ \t]*+(?:$|}|//)|[ \t]++"))*+(?=")',
    r'[^"]{1,4096}+(?="[ \t]*+$)',  # Over several lines.
)
_QUOTED = rf'"((?>{"|".join(_TEXTS)}))"'
# What has a group is kept: text in quotes, and a comment with no end, which the parser then refuses. Taking the
# first character before looking back at it lets the search skip all others at little cost.
_COMMENT = re.compile(
    r'["/;#](?:(?<=/)(?<![A-Za-z_]/)/.*|(?<=^[;#]).*|(?<=/)(?<!\S/)\*(?:(?s:.*?)\*/|(?P<endless>(?s:.*)))'
    rf'|(?<=")(?P<quoted>{_QUOTED[1:]}|.*))',
    re.MULTILINE,
)
_POINT = r"\(([^()]*+)\)\s*+"
# A bracket is part of a texture's name, unless it opens an axis in Valve's form.
_TEXTURE = r'("[^"\n]*+"|(?:[^\s\[]++|\[(?!\s*+[-+.\d][^\s\[\]]*+\s))++)'
_ITEM = re.compile(
    rf'\s*+(?:(?P<face>{_POINT * 3}(?:\(\s*+{_POINT * 2}\)\s*+)?{_TEXTURE}([^(){{}}"]*+))|(?P<brace>[{{}}])'
    rf"|(?P<pair>{_QUOTED}\s*+{_QUOTED})|(?P<primitive>brushDef\s*+{{)"
    rf'|(?P<patch>patchDef2\s*+{{\s*+{_TEXTURE}([^{{}}"]*+))|(?P<stray>\S.*)|\Z)',
    re.MULTILINE,
)
_VALVE_AXES = re.compile(r"\s*+\[([^\[\]]*+)\]\s*+\[([^\[\]]*+)\]([^\[\]]*+)")
_LATER_FORMS = (
    "brushDef2",
    "brushDef3",
    "patchDef3",
    "patchDef5",
    "patchTerrainDef",
    "terrainDef",
    "curve",
    "mesh",
    "Version",
    "iwmap",
)
# What may follow a face's scales: nothing, Hexen 2's light, Quake 2's three flags, or those and Daikatana's colour.
_FLAG_COUNTS = (0, 1, 3, 6)
_ROW = 22  # Nine for the points, eight for the axes and offsets, the rotation, two scales, and two flags.
_MOST_CONTROLS = 99  # Along a side of a patch.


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

    @property
    def origin(self) -> Floats:
        """Where a point entity is. Raises `LevelError` if that is written wrongly."""
        origin = self.numbers("origin", 3)
        if origin is None and self.keys.get("origin", "").strip():
            raise LevelError(f"line {self.line}: the origin must be three numbers, not {self.keys['origin'][:80]!r}")
        return np.zeros(3) if origin is None else origin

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
        values = self.numbers(key, 1) if key in self.keys else None
        return default if values is None else float(values[0])

    def has_flags(self, bits: int) -> bool:
        """Whether all of these spawnflags are set."""
        return math.floor(self.number("spawnflags")) & bits == bits


def by_targetname(entities: Iterable[Entity]) -> dict[str, Entity]:
    """What a `target` leads to. Of several with one name, a game finds the first."""
    return {name: entity for entity in reversed(list(entities)) if (name := entity.keys.get("targetname"))}


def parse(text: str) -> tuple[list[Entity], BrushFaces]:
    """Raises `LevelError`, with the line, for anything that is not a map's syntax."""
    check_limit("the file", text.count("(") // (6 if "brushDef" in text else 3), MAX_MAP_FACES, "faces")
    parser = _Parser()
    parser.read(_COMMENT.sub(lambda match: match[0] if match.lastgroup else "\n" * match[0].count("\n"), text))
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
        self._flagged: list[bool] = []
        self._primitives: list[int] = []
        self._patches: dict[int, BrushFaces] = {}
        self._triangle_count = 0
        self._endings: dict[tuple[str | None, str, str], tuple[tuple[str, ...], bool]] = {}

    def read(self, text: str) -> None:
        counted = 0
        for item in _ITEM.finditer(text):
            if (kind := item.lastgroup) is None:
                break
            start = item.start(kind)
            self._line += text.count("\n", counted, start)
            counted = start
            if kind == "face" and self._depth >= 2:
                self._face(*item.group(2, 3, 4, 5, 6, 7, 8))
            elif kind == "pair" and self._depth == 1:
                self.entities[-1].keys[item[11]] = item[12].replace('\\"', '"')
            elif kind == "pair" and self._depth == 3:
                continue  # Radiant's own notes on a brush or a patch.
            elif kind in ("primitive", "patch") and self._depth == 2 and not self._brush_sizes[-1]:
                self._depth = 3
                if kind == "patch":
                    self._patch(*item.group(15, 16))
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

    def faces(self) -> BrushFaces:
        rows = parse_numbers(self._words, lambda index: f"line {self._face_lines[index // _ROW]}").reshape(-1, _ROW)
        limits = np.where(np.arange(_ROW) < 9, MAX_MAP_COORDINATE, 2**32)
        for face, column in np.argwhere(~(np.abs(rows) <= limits))[:1]:
            raise LevelError(
                f"line {self._face_lines[face]}: {rows[face, column]:g} is not within {limits[column]:,} of zero"
            )
        points, primitive = rows[:, :9].reshape(-1, 3, 3), np.zeros(len(rows), np.bool_)
        primitive[self._primitives] = True
        faces = BrushFaces(
            points,
            texture_mapping(points, rows[:, 9:17].reshape(-1, 2, 4), rows[:, 17], rows[:, 18:20], primitive),
            ~primitive,
            rows[:, 20:].astype(np.int64).astype(np.int32),
            np.array(self._flagged, np.bool_),
            np.array(self._face_lines, np.int32),
            np.array(self._textures, np.int32),
            list(self._texture_numbers),
            np.array(self._brush_sizes, np.int32),
            np.array(self._brush_lines, np.int32),
            np.zeros(len(self._brush_sizes), np.bool_),
        )
        if not self._patches:
            return faces
        order = np.arange(len(self._brush_sizes))
        order[list(self._patches)] = len(order) + np.arange(len(self._patches))
        return join_faces([faces, *self._patches.values()]).of_brushes(order)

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

    def _face(self, first: str, second: str, third: str, s: str | None, t: str, texture: str, rest: str) -> None:
        a, b, c = first.split(), second.split(), third.split()
        if not len(a) == len(b) == len(c) == 3:
            raise LevelError(f"line {self._line}: each of a face's three points must be ( x y z )")
        if s is not None:
            self._primitives.append(len(self._textures))
        if (s, t, rest) not in self._endings:  # Most faces end as some earlier one does.
            self._endings[s, t, rest] = self._ending(s, t, texture, rest)
        words, flagged = self._endings[s, t, rest]
        self._words += (*a, *b, *c, *words)
        self._textures.append(self._texture_numbers.setdefault(texture.strip('"'), len(self._texture_numbers)))
        self._flagged.append(flagged)
        self._face_lines.append(self._line)
        self._brush_sizes[-1] += 1
        if self._brush_sizes[-1] > MAX_BRUSH_FACES:
            raise LevelError(f"line {self._brush_lines[-1]}: a brush may have at most {MAX_BRUSH_FACES} faces")

    def _ending(self, s: str | None, t: str, texture: str, rest: str) -> tuple[tuple[str, ...], bool]:
        """The words of a row after its points, and whether flags were written. `s` and `t` are a primitive's matrix."""
        if s is not None:
            u, v, tail = s.split(), t.split(), ["0", "1", "1", *rest.split()]
            u, v = [*u[:2], "0", *u[2:]], [*v[:2], "0", *v[2:]]
        elif valve := _VALVE_AXES.fullmatch(rest):
            u, v, tail = valve[1].split(), valve[2].split(), valve[3].split()
        else:
            tail = rest.split()
            u, v, tail = ["0", "0", "0", *tail[:1]], ["0", "0", "0", *tail[1:2]], tail[2:]
        if len(u) != 4 or len(v) != 4 or len(tail) - 3 not in _FLAG_COUNTS:
            raise LevelError(
                f"line {self._line}: a face must end with a texture, then two offsets or two [ x y z offset ], then "
                f"a rotation and two scales, not {reprlib.repr(' '.join([texture, *rest.split()]))}"
            )
        return (*u, *v, *(tail[:5] if len(tail) > 4 else (*tail[:3], "0", "0"))), len(tail) > 4

    def _patch(self, texture: str, text: str) -> None:
        place = f"line {self._line}"
        numbers = parse_numbers(text.replace("(", " ").replace(")", " ").split(), lambda _: place)
        sides, controls = numbers[:2], numbers[5:]
        odd = len(sides) == 2 and all(side in range(3, _MOST_CONTROLS + 1, 2) for side in sides.tolist())
        if not odd or len(controls) != 5 * sides.prod():
            raise LevelError(
                f"{place}: a patch must have an odd width and height from 3 to {_MOST_CONTROLS}, and that many "
                "( x y z u v ) points"
            )
        if not (np.abs(controls) <= MAX_MAP_COORDINATE).all():
            raise LevelError(f"{place}: a patch's numbers must be within {MAX_MAP_COORDINATE:,} of zero")
        patch = patch_faces(controls.reshape(*sides.astype(int), 5), texture.strip('"'), self._line)
        self._patches[len(self._brush_sizes) - 1] = patch
        self._triangle_count += len(patch.lines)
        check_limit(place, self._triangle_count + len(self._textures), MAX_MAP_FACES, "faces")

    def _refuse(self, found: str) -> NoReturn:
        if found.startswith(_LATER_FORMS):
            raise LevelError(
                f"line {self._line}: {reprlib.repr(found.split()[0])} belongs to Doom 3 or another later game; "
                "export the map as OBJ"
            )
        wanted = ("an entity's '{'", '"key" "value", a brush or \'}\'', "a face of three ( x y z ) points, or '}'")
        raise LevelError(f"line {self._line}: expected {wanted[min(self._depth, 2)]}, not {reprlib.repr(found)}")
