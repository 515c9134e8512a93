"""The records of geometry that has been added to a navmesh, or taken from it."""

import base64
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from navai._archive import Format
from navai._arguments import Floats, as_integer, as_name, as_number, as_point
from navai._errors import ArgumentError
from navai.level import Level
from navai.level._joined import Pose, nodes_under
from navai.level._stored import level_from, stored_level

_MODEL = Format("piece of geometry", b"NAVAIgeo", 1)
_CORNERS = np.array([*product((0, 1), repeat=3)])


def checked_pose(at: Any, yaw: object) -> Pose:
    """One made from a caller's or a file's values."""
    x, y, z = (as_point("at", at) + 0.0).tolist()
    return Pose((x, y, z), as_number("yaw", yaw) + 0.0)


def _bounds_of(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])


class Model:
    """A level that is placed as a piece, and its stored form."""

    def __init__(self, level: Level, content: bytes | None = None) -> None:
        self.level, self._content = level, content or _MODEL.pack(*stored_level(level))
        self.digest = self._content[12:28].hex()  # From the checksum.

    @cached_property
    def text(self) -> str:
        """Its stored form."""
        return base64.b64encode(self._content).decode()

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Checks a stored form."""
        content = base64.b64decode(text, validate=True)
        return cls(level_from(*_MODEL.unpack(content)), content)


@dataclass(frozen=True)
class Piece:
    """A level that has been added."""

    name: str
    digest: str
    pose: Pose
    model: Model = field(compare=False)
    bounds: Floats = field(compare=False)  # In world space.
    removed: frozenset[str] = frozenset()  # Its nodes that have been taken out since, by name.
    marks: tuple[int, ...] = ()  # The ids of the shapes and links that its markup placed.

    @classmethod
    def of(cls, name: object, model: Model, pose: Pose, **more: Any) -> Self:
        """Checks that it is something."""
        if not len(model.level.triangles):
            raise ArgumentError("the level to add has no triangles; check what `include` and `exclude` leave of it")
        corners = pose.points(model.level.bounds[_CORNERS, (0, 1, 2)])
        return cls(as_name("name", name), model.digest, pose, model, _bounds_of(corners), **more)


@dataclass(frozen=True)
class GeometryEdits:
    """How a navmesh's geometry differs from the level that it was baked from. It is replaced, never changed."""

    pieces: Mapping[int, Piece] = field(default_factory=dict)
    removed: frozenset[str] = frozenset()  # The level's nodes, by name.

    def __bool__(self) -> bool:
        return bool(self.pieces or self.removed)

    def boxes_changed_since(self, earlier: "GeometryEdits", first: Level) -> Floats:
        """The low and high corners round all that has come or gone, shape (n, 2, 3)."""
        boxes = [
            each.bounds
            for own, other in ((self, earlier), (earlier, self))
            for number, each in own.pieces.items()
            if (twin := other.pieces.get(number)) is not each and twin != each
        ]
        if names := self.removed ^ earlier.removed:
            corners = first.triangles[nodes_under(first, names)[first.triangle_nodes]].ravel()
            boxes += [_bounds_of(first.vertices[corners])] if len(corners) else []
        return np.array(boxes).reshape(-1, 2, 3)

    def record(self) -> dict[str, Any]:
        """Its stored form."""
        return {
            "models": {each.digest: each.model.text for each in self.pieces.values()},
            "pieces": [
                [number, each.name, each.digest, [*each.pose.at], each.pose.yaw, sorted(each.removed), [*each.marks]]
                for number, each in self.pieces.items()
            ],
            "removed": sorted(self.removed),
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], last_id: int, areas: Container[str], like: "GeometryEdits") -> Self:
        """Checks a stored form. Models that `like` already has are reused."""
        known = {each.digest: each.model for each in like.pieces.values()}
        models = {digest: known.get(digest) or Model.from_text(text) for digest, text in record["models"].items()}
        if not all(area in areas for model in models.values() for area in model.level._markup.area_costs):
            raise ArgumentError("a piece of geometry names an area that is not listed")
        pieces = {
            as_integer("an id", number, 1, last_id): Piece.of(
                name,
                models[digest],
                checked_pose(at, yaw),
                removed=frozenset(map(str, removed)),
                marks=tuple(as_integer("an id", mark, 1, last_id) for mark in marks),
            )
            for number, name, digest, at, yaw, removed, marks in record["pieces"]
        }
        return cls(pieces, frozenset(map(str, record["removed"])))


def pieces_baked_in(level: Level, edits: GeometryEdits) -> list[int]:
    """The ids of the pieces whose triangles a level has as its own, as one that was once a `mesh.level` does."""
    if not edits.pieces:
        return []
    wanted = {key: each.pose.points(_standing(each.model.level, each.removed)) for key, each in edits.pieces.items()}
    own = _standing(level, edits.removed)
    likely = np.isin(own[:, 0, 0], np.concatenate([corners[:, 0, 0] for corners in wanted.values()]))
    spare, found = Counter(map(bytes, own[likely] + 0.0)), []
    for number, corners in wanted.items():
        needed = Counter(map(bytes, corners + 0.0))
        if needed and all(spare[triangle] >= count for triangle, count in needed.items()):
            spare.subtract(needed)
            found.append(number)
    return found


def _standing(level: Level, removed: frozenset[str]) -> Floats:
    """The corners of the triangles that are left, shape (n, 3, 3)."""
    return level.vertices[level.triangles[~nodes_under(level, removed)[level.triangle_nodes]]]
