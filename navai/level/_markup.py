"""What a level's tags mean: how each triangle is treated, and where doors, links, spawn points and routes are."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai import portable
from navai._arguments import Booleans, Floats, read_only, suggest
from navai._errors import LevelError, NavaiWarning
from navai._native import core
from navai.level._names import distinct_names, link_ends
from navai.level._node import Node
from navai.level._placing import Geometry
from navai.level._tag_syntax import DOOR_RULES, split_name
from navai.level._tags import INHERITED, read_tags
from navai.level._version_1 import version_1_tags
from navai.level._volumes import Volume

DEFAULT_AREA = "ground"
_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))
# Tags that do nothing unless the node also has one of some others.
_COMPANIONS = {
    **dict.fromkeys(("open", *DOOR_RULES), ("door",)),
    **dict.fromkeys(("to", "one_way", "single_file"), ("link",)),
    "cost": ("area", "link"),
    "duration": ("link", "station"),
    "activity": ("station",),
    "hazard": ("volume",),
    "damage": ("hazard",),
}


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


@dataclass(frozen=True, eq=False)
class StationMark:
    """A station marked in a level, as the arguments of `World.add_station`. Those that are not marked are None."""

    name: str
    places: Floats
    facing: Floats
    queue: Floats | None
    duration: float | None
    activity: str | None


@dataclass(frozen=True, eq=False)
class HazardMark:
    """A hazard marked in a level, as the arguments of `World.add_hazard`."""

    name: str
    volume: Volume
    damage: float


@dataclass(frozen=True)
class Marked:
    """A node that stands for a door, a volume or a link."""

    name: str
    tags: dict[str, Any]
    volume: Volume | None = None
    ends: tuple[Floats, Floats] | None = None


class Markup:
    """A level's tags, interpreted."""

    def __init__(self, nodes: Sequence[Node], geometry: Geometry, materials: Sequence[str], version: int) -> None:
        self._nodes, self._geometry, self._is_version_1 = nodes, geometry, version == 1
        self._plain_names: list[str] = []
        self._priced: set[str] = set()
        self._tags: list[dict[str, Any]] = []
        self._children: dict[int, list[int]] = defaultdict(list)
        self.area_costs = {DEFAULT_AREA: 1.0}
        self.doors: list[Marked] = []
        self.volumes: list[Marked] = []
        self.links: list[Marked] = []
        self.spawn_points: list[SpawnPoint] = []
        self.routes: dict[str, Route] = {}
        self.stations: list[StationMark] = []
        self.hazards: list[HazardMark] = []

        for index, node in enumerate(self._nodes):
            name, tags = (version_1_tags if self._is_version_1 else read_tags)(node.name, node.extras)
            self._plain_names.append(name)
            self._tags.append(tags)
            self._children[node.parent].append(index)
            if tags and not self._is_version_1:
                _warn_of_idle_tags(name, tags)
                if _is_marker(tags) and not (tags.get("clip") or tags.get("door")):
                    tags.setdefault("ignore", True)
            if "area" in tags:
                self._note_area(name, tags)
            if node.parent >= 0 and (inherited := self._tags[node.parent]):
                tags.update({key: inherited[key] for key in INHERITED if key in inherited and key not in tags})
        self._names = self._plain_names if self._is_version_1 else distinct_names(self._plain_names, self._tags)
        self._ends = link_ends(self._nodes, self._plain_names, self._tags)
        self._kinds = np.array([_kinds_of(tags) for tags in self._tags], np.uint8)
        for index, tags in enumerate(self._tags):
            if tags:
                self._place(index, tags)
        if not self._is_version_1:
            _warn_of_tagged_materials(materials)

    @property
    def blocks(self) -> NDArray[np.uint8]:
        """What each triangle stops, as the core's flags."""
        return self._kinds[self._geometry.nodes]

    @property
    def areas(self) -> NDArray[np.uint8]:
        """Each triangle's index in `area_costs`, or the core's code for unwalkable."""
        numbers = {name: index for index, name in enumerate(self.area_costs)}
        codes = [
            core.UNWALKABLE_AREA if tags.get("unwalkable") else numbers[tags.get("area", DEFAULT_AREA)]
            for tags in self._tags
        ]
        return np.array(codes, np.uint8)[self._geometry.nodes]

    @property
    def drawn(self) -> Booleans:
        """Which nodes are scenery, and not just markup. A link that is solid, such as a ladder, is scenery."""
        flags: list[bool] = []
        for node, tags in zip(self._nodes, self._tags, strict=True):
            solid = tags.get("ignore") is False and not self._is_version_1
            marker = (_is_marker(tags) and not solid) or (tags.get("link") and tags.get("ignore"))
            volume = tags.get("volume") and not tags.get("door")
            flags.append(not (marker or volume or tags.get("clip")) and (node.parent < 0 or flags[node.parent]))
        return np.array(flags, np.bool_)

    def _note_area(self, name: str, tags: dict[str, Any]) -> None:
        self.area_costs.setdefault(tags["area"], 1.0)
        if "cost" in tags and not tags.get("link"):
            if not 0.01 <= tags["cost"] <= 1e4:
                raise LevelError(f"node {name!r}: an area's cost must be from 0.01 to 10,000, not {tags['cost']:g}")
            area, earlier = tags["area"], self.area_costs[tags["area"]]
            if area in self._priced and earlier != tags["cost"] and not self._is_version_1:
                _warn(name, f"changes the cost of all the area {area!r} from {earlier:g}; give each cost its own area")
            self._priced.add(area)
            self.area_costs[area] = tags["cost"]
        if len(self.area_costs) > core.AREA_LIMIT:
            raise LevelError(f"node {name!r}: a level can have at most {core.AREA_LIMIT} areas")

    def _place(self, index: int, tags: dict[str, Any]) -> None:
        name, node = self._names[index], self._nodes[index]
        if tags.get("door") and (volume := self._take_volume(index, core.BLOCKS_RAYS)):
            self.doors.append(Marked(name, tags, volume))
        elif tags.get("volume") and (volume := self._take_volume(index, 0)):
            if tags.get("hazard"):
                self.hazards.append(HazardMark(name, volume, tags.get("damage", 0.0)))
            if tags.get("unwalkable") or "area" in tags:
                self.volumes.append(Marked(name, tags, volume))
            elif not tags.get("hazard"):
                raise LevelError(
                    f"node {name!r} is a volume, so it also needs the tag area=NAME or unwalkable, or hazard"
                )
        if tags.get("link"):
            self.links.append(Marked(name, tags, ends=(node.position, self._nodes[self._link_end(index)].position)))
        if tags.get("spawn") is not None:
            self.spawn_points.append(SpawnPoint(name, tags["spawn"], node.position, read_only(_facing(node))))
        if tags.get("route"):
            self._add_route(index)
        if "station" in tags:
            self._add_station(index, tags)
        if tags.get("queue") and (node.parent < 0 or "station" not in self._tags[node.parent]):
            _warn(name, "has the tag queue, which does nothing unless its parent is a station")

    def _take_volume(self, index: int, kinds: int) -> Volume | None:
        """The hull of a node and all under it, whose triangles then stop only `kinds`. None if it has no triangles."""
        family = [index]
        for member in family:
            family += self._children[member]
        self._kinds[family] = kinds
        order, starts = self._triangles_by_node
        triangles = self._geometry.triangles[
            np.sort(np.concatenate([order[starts[n] : starts[n + 1]] for n in family]))
        ]
        if len(triangles):
            return Volume.convex(self._geometry.vertices[triangles.ravel()])
        node = self._nodes[index]
        if self._tags[index].get("hazard") and str(node.extras.get("classname")).startswith("trigger_"):
            # A map's trigger is a box.
            return Volume.convex(portable.dot(_CUBE[:, None], node.matrix[:3, :3]) + node.position)
        doubt = "is tagged as a door or a volume, but has no triangles and is left out; give it a mesh, such as a cube"
        _warn(self._names[index], doubt)
        return None

    @cached_property
    def _triangles_by_node(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The triangles in the order of their nodes, and where each node's start."""
        owners = self._geometry.nodes
        order = np.argsort(owners, kind="stable")
        return order, np.searchsorted(owners[order], np.arange(len(self._nodes) + 1))

    def _link_end(self, index: int) -> int:
        name, wanted = self._names[index], self._tags[index].get("to")
        if self._is_version_1 and wanted in self._names:
            return self._names.index(wanted)
        if (end := self._ends[index]) is not None:
            return end
        if wanted is None:
            raise LevelError(f"link {name!r} needs an end: give it exactly one child, or the tag to=NODE")
        raise LevelError(f"link {name!r} leads to {wanted!r}, which is no node; {suggest(wanted, self._names)}")

    def _children_by_name(self, index: int) -> list[int]:
        return sorted(self._children[index], key=lambda child: _natural_order(self._names[child]))

    def _add_station(self, index: int, tags: dict[str, Any]) -> None:
        members = self._children_by_name(index)
        queue = [self._nodes[child].position for child in members if self._tags[child].get("queue")]
        places = [self._nodes[child] for child in members if not self._tags[child].get("queue")] or [self._nodes[index]]
        self.stations.append(
            StationMark(
                tags["station"],
                read_only(np.array([node.position for node in places])),
                read_only(np.array([_facing(node) for node in places])),
                read_only(np.array(queue)) if queue else None,
                tags.get("duration"),
                tags.get("activity"),
            )
        )

    def _add_route(self, index: int) -> None:
        name = self._names[index]
        members = self._children_by_name(index)
        if not members:
            raise LevelError(f"route {name!r} has no points: they are its children, in the order of their names")
        points = np.array([self._nodes[child].position for child in members])
        stops = np.array([self._tags[child].get("stop", False) for child in members])
        self.routes[name] = Route(read_only(points), read_only(stops))


def _is_marker(tags: dict[str, Any]) -> bool:
    """Whether any mesh that it has only shows the designer where it is."""
    return tags.get("spawn") is not None or bool(tags.get("route")) or "station" in tags


def _facing(node: Node) -> Floats:
    ahead: Floats = node.matrix[:3, 2] * (1, 0, 1)
    return ahead / portable.length(ahead) if ahead.any() else np.array([0.0, 0.0, 1.0])


def _warn(name: str, doubt: str) -> None:
    warnings.warn(f"node {name!r} {doubt}", NavaiWarning, 3)


def _warn_of_idle_tags(name: str, tags: dict[str, Any]) -> None:
    for key, others in _COMPANIONS.items():
        if tags.get(key, False) is not False and tags.keys().isdisjoint(others):
            _warn(name, f"has the tag {key}, which does nothing without {' or '.join(others)} beside it")


def _warn_of_tagged_materials(materials: Iterable[str]) -> None:
    for name in materials:
        if split_name(name).written:
            doubt = "has tags, which count only on nodes; put them in the names of the objects that use it"
            warnings.warn(f"material {name!r} {doubt}", NavaiWarning, 3)


def _kinds_of(tags: dict[str, Any]) -> int:
    if tags.get("ignore"):
        return 0
    if tags.get("clip"):
        return core.BLOCKS_BODIES
    return core.BLOCKS_BODIES | core.BLOCKS_RAYS | (0 if tags.get("see_through") else core.BLOCKS_SIGHT)


def _natural_order(name: str) -> list[str]:
    """Sorts "Stop 2" before "Stop 10"."""
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name))]
