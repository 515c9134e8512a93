"""What a level's tags mean: how each triangle is treated, and where doors, links, spawn points and routes are."""

import re
import warnings
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, read_only, suggest
from navai._errors import LevelError, NavaiWarning
from navai._native import core
from navai.level._tags import read_tags
from navai.level._volumes import Volume

if TYPE_CHECKING:
    from navai.level._level import Level

DEFAULT_AREA = "ground"
_INHERITED = ("ignore", "unwalkable", "see_through", "clip", "area")


@dataclass(frozen=True, eq=False)
class SpawnPoint:
    """A place marked for something to start at.

    Attributes:
        name: The node's name, without its tags.
        group: The tag's value, such as "guards"; empty if it has none.
        position: Shape (3,).
        facing: The node's +Z, made level and of unit length; shape (3,).
    """

    name: str
    group: str
    position: Floats
    facing: Floats


@dataclass(frozen=True, eq=False)
class Route:
    """A patrol route marked in a level.

    Attributes:
        points: Its points in order, shape (n, 3).
        stops: Whether to pause at each, shape (n,).
    """

    points: Floats
    stops: Booleans


@dataclass(frozen=True)
class Marked:
    """A node that stands for a door, a volume or a link."""

    name: str
    tags: dict[str, Any]
    volume: Volume | None = None
    ends: tuple[Floats, Floats] | None = None


class Markup:
    """A level's tags, interpreted."""

    def __init__(self, level: "Level") -> None:
        self._level = level
        self._names: list[str] = []
        self._tags: list[dict[str, Any]] = []
        self._children: dict[int, list[int]] = defaultdict(list)
        self.area_costs = {DEFAULT_AREA: 1.0}
        self.doors: list[Marked] = []
        self.volumes: list[Marked] = []
        self.links: list[Marked] = []
        self.spawn_points: list[SpawnPoint] = []
        self.routes: dict[str, Route] = {}

        for index, node in enumerate(level.nodes):
            name, tags = read_tags(node.name, node.extras)
            self._names.append(name)
            self._tags.append(tags)
            self._children[node.parent].append(index)
            if "area" in tags:
                self._note_area(name, tags)
            inherited = self._tags[node.parent] if node.parent >= 0 else {}
            tags.update({key: inherited[key] for key in _INHERITED if key in inherited and key not in tags})
        self._kinds = np.array([_kinds_of(tags) for tags in self._tags], np.uint8)
        for index, tags in enumerate(self._tags):
            if tags:
                self._place(index, tags)

    @property
    def blocks(self) -> NDArray[np.uint8]:
        """What each triangle stops, as the core's flags."""
        return self._kinds[self._level.triangle_nodes]

    @property
    def areas(self) -> NDArray[np.uint8]:
        """Each triangle's index in `area_costs`, or the core's code for unwalkable."""
        numbers = {name: index for index, name in enumerate(self.area_costs)}
        codes = [
            core.UNWALKABLE_AREA if tags.get("unwalkable") else numbers[tags.get("area", DEFAULT_AREA)]
            for tags in self._tags
        ]
        return np.array(codes, np.uint8)[self._level.triangle_nodes]

    @property
    def drawn(self) -> Booleans:
        """Which nodes are scenery, and not just markup. A link that is solid, such as a ladder, is scenery."""
        flags: list[bool] = []
        for node, tags in zip(self._level.nodes, self._tags, strict=True):
            marker = tags.get("spawn") is not None or tags.get("route") or (tags.get("link") and tags.get("ignore"))
            volume = tags.get("volume") and not tags.get("door")
            flags.append(not (marker or volume or tags.get("clip")) and (node.parent < 0 or flags[node.parent]))
        return np.array(flags, np.bool_)

    def _note_area(self, name: str, tags: dict[str, Any]) -> None:
        self.area_costs.setdefault(tags["area"], 1.0)
        if "cost" in tags and not tags.get("link"):
            if not 0.01 <= tags["cost"] <= 1e4:
                raise LevelError(f"node {name!r}: an area's cost must be from 0.01 to 10,000, not {tags['cost']:g}")
            self.area_costs[tags["area"]] = tags["cost"]
        if len(self.area_costs) > core.AREA_LIMIT:
            raise LevelError(f"node {name!r}: a level can have at most {core.AREA_LIMIT} areas")

    def _place(self, index: int, tags: dict[str, Any]) -> None:
        name, node = self._names[index], self._level.nodes[index]
        if tags.get("door") and (volume := self._take_volume(index, core.BLOCKS_RAYS)):
            self.doors.append(Marked(name, tags, volume))
        elif tags.get("volume") and (volume := self._take_volume(index, 0)):
            if not tags.get("unwalkable") and "area" not in tags:
                raise LevelError(f"node {name!r} is a volume, so it also needs the tag area=NAME or unwalkable")
            self.volumes.append(Marked(name, tags, volume))
        if tags.get("link"):
            self.links.append(
                Marked(name, tags, ends=(node.position, self._level.nodes[self._link_end(index)].position))
            )
        if tags.get("spawn") is not None:
            ahead = node.matrix[:3, 2] * (1, 0, 1)
            facing = ahead / np.linalg.norm(ahead) if ahead.any() else np.array([0.0, 0.0, 1.0])
            self.spawn_points.append(SpawnPoint(name, tags["spawn"], node.position, read_only(facing)))
        if tags.get("route"):
            self._add_route(index)

    def _take_volume(self, index: int, kinds: int) -> Volume | None:
        """The hull of a node and all under it, whose triangles then stop only `kinds`. None if it has no triangles."""
        family = [index]
        for member in family:
            family += self._children[member]
        self._kinds[family] = kinds
        triangles = self._level.triangles[np.isin(self._level.triangle_nodes, family)]
        if len(triangles):
            return Volume.convex(self._level.vertices[triangles.ravel()])
        doubt = "is tagged as a door or a volume, but has no triangles and is left out; give it a mesh, such as a cube"
        warnings.warn(f"node {self._names[index]!r} {doubt}", NavaiWarning, 2)
        return None

    def _link_end(self, index: int) -> int:
        name, wanted = self._names[index], self._tags[index].get("to")
        if wanted is None:
            if len(self._children[index]) != 1:
                raise LevelError(f"link {name!r} needs an end: give it exactly one child, or the tag to=NODE")
            return self._children[index][0]
        if wanted not in self._names:
            raise LevelError(f"link {name!r} leads to {wanted!r}, which is no node; {suggest(wanted, self._names)}")
        return self._names.index(wanted)

    def _add_route(self, index: int) -> None:
        name = self._names[index]
        members = sorted(self._children[index], key=lambda child: _natural_order(self._names[child]))
        if not members:
            raise LevelError(f"route {name!r} has no points: they are its children, in the order of their names")
        if name in self.routes:
            raise LevelError(f"two routes are named {name!r}; rename one")
        points = np.array([self._level.nodes[child].position for child in members])
        stops = np.array([self._tags[child].get("stop", False) for child in members])
        self.routes[name] = Route(read_only(points), read_only(stops))


def _kinds_of(tags: dict[str, Any]) -> int:
    if tags.get("ignore"):
        return 0
    if tags.get("clip"):
        return core.BLOCKS_BODIES
    return core.BLOCKS_BODIES | core.BLOCKS_RAYS | (0 if tags.get("see_through") else core.BLOCKS_SIGHT)


def _natural_order(name: str) -> list[str]:
    """Sorts "Stop 2" before "Stop 10"."""
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name))]
