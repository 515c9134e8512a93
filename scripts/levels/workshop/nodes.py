"""The scene graph, as an editor's outliner would show it."""

from collections import Counter
from dataclasses import dataclass, field

from scripts.levels.workshop.shapes import ORIGIN, Shape, Vector

Extra = str | float | bool


@dataclass(frozen=True)
class Light:
    """A lamp of some candela that reaches some metres. With a `cone`, in degrees from its axis, it shines along -Z."""

    colour: str
    intensity: float
    reach: float
    cone: float | None = None


@dataclass(eq=False)
class Node:
    """A named place, relative to its parent, which may hold a shape or a light."""

    name: str
    shape: Shape | None = None
    at: Vector = ORIGIN
    yaw: float = 0
    pitch: float = 0
    scale: Vector = (1, 1, 1)
    light: Light | None = None
    extras: dict[str, Extra] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add(
        self, name: str, shape: Shape | None = None, at: Vector = ORIGIN, yaw: float = 0, scale: Vector | float = 1
    ) -> "Node":
        """Adds a child, and returns it. A # in its name becomes a number that is new to the whole level."""
        if "#" in name:
            self.counts[name] += 1
            name = name.replace("#", str(self.counts[name]))
        stretch = scale if isinstance(scale, tuple) else (scale, scale, scale)
        self.children.append(Node(name, shape, at, yaw, scale=stretch, counts=self.counts))
        return self.children[-1]

    def mark(self, **extras: Extra) -> "Node":
        """Sets custom properties. Those that start with `nav_` are navai's tags, and the rest are for a game."""
        self.extras.update(extras)
        return self

    def decorate(self, name: str, shape: Shape, at: Vector = ORIGIN, yaw: float = 0, scale: float = 1) -> "Node":
        """Adds something that is drawn, but stops neither feet nor sight."""
        return self.add(f"{name} [ignore]", shape, at, yaw, scale)

    def shine(self, light: Light, at: Vector = ORIGIN, down: float = 90, flicker: float = 0) -> "Node":
        """Adds a light. A spot light points `down` degrees below this node's +Z."""
        node = self.add("Light #", at=at, yaw=180)
        node.light, node.pitch = light, -down
        return node.mark(flicker=flicker) if flicker else node
