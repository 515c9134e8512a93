"""The nodes that a map's entities become."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from navai._arguments import Floats
from navai.level._quake._syntax import Entity
from navai.level._tags import read_tags

UNITS_IN_A_METRE = 32
_VERTICAL = {-1.0: 1.0, -2.0: -1.0}  # The angles that mean up and down.


class Tree:
    """Nodes with unique names, parents first, in a map's units with Z up."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.parents: list[int] = []
        self.extras: list[dict[str, Any]] = []
        self.matrices: list[Floats] = []
        self._taken: set[str] = set()
        self._copies: Counter[str] = Counter()

    def add(self, name: str, parent: int, extras: Mapping[str, Any], position: Floats, yaw: float = 0.0) -> int:
        """A node whose +Y is up and whose +Z is `yaw` degrees from the map's +X. Its axes are a metre long."""
        unique = name
        while unique in self._taken:
            self._copies[name] += 1
            unique = f"{name}.{self._copies[name] + 1}"
        self._taken.add(unique)
        x, y = (UNITS_IN_A_METRE * round(part(math.radians(yaw)), 15) for part in (math.cos, math.sin))
        rows = [[-y, 0, x, position[0]], [x, 0, y, position[1]], [0, UNITS_IN_A_METRE, 0, position[2]], [0, 0, 0, 1]]
        self.names.append(unique)
        self.parents.append(parent)
        self.extras.append(dict(extras))
        self.matrices.append(np.array(rows, np.float64))
        return len(self.names) - 1

    def add_under(self, parent: int, suffix: str, position: Floats | None = None, **tags: Any) -> int:
        """A tagged child that is named after its parent, and by default stands where that does."""
        at = self.position(parent) if position is None else position
        node = self.add(f"{self.plain_name(parent)}.{suffix}", parent, {}, at)
        self.tag(node, **tags)
        return node

    def add_link(self, parent: int, area: str, start: Floats, end: Floats, **tags: Any) -> None:
        """A link that is named after its parent and its area."""
        self.add_under(self.add_under(parent, area, start, link=True, area=area, **tags), "end", end)

    def position(self, node: int) -> Floats:
        """A view of a node's origin, which moves the node if it is written to."""
        return self.matrices[node][:3, 3]

    def plain_name(self, node: int) -> str:
        """A node's name without its tags."""
        return read_tags(self.names[node], {})[0]

    def tags(self, node: int) -> dict[str, Any]:
        """A node's own tags."""
        return read_tags(self.names[node], self.extras[node])[1]

    def tag(self, node: int, **tags: Any) -> None:
        """Gives a node tags, except where the map has set them itself."""
        written = self.tags(node)
        self.extras[node] |= {f"nav_{key}": value for key, value in tags.items() if key not in written}


def name_of(entity: Entity) -> str:
    """What the mapper calls an entity, or else its class."""
    names = (entity.keys.get(key, "").strip() for key in ("_tb_name", "targetname", "classname"))
    return next(filter(None, names), "entity")


def yaw_of(entity: Entity) -> float:
    """Degrees anticlockwise from +X. An angle of -1 or -2 means up or down, and has no yaw."""
    for key in ("angles", "mangle"):
        if (angles := entity.numbers(key, 3)) is not None:
            yaw = float(angles[0 if key == "mangle" and entity.classname.startswith("light") else 1])
            break
    else:
        yaw = entity.number("angle")
    return 0.0 if yaw in _VERTICAL else yaw


def direction_of(entity: Entity) -> Floats:
    """The way that a door or a push goes. A positive pitch is down."""
    angles = entity.numbers("angles", 3)
    pitch, yaw = angles[:2].tolist() if angles is not None and angles.any() else (0.0, entity.number("angle"))
    if not pitch and yaw in _VERTICAL:
        return np.array([0.0, 0.0, _VERTICAL[yaw]])
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return np.round([math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), -math.sin(pitch)], 12)
