"""The tags that navai reads, and the custom properties that the games read, each under a `role`."""

from collections.abc import Sequence
from functools import cache

from scripts.levels.workshop.materials import SOOT
from scripts.levels.workshop.nodes import Extra, Node
from scripts.levels.workshop.shapes import Shape, Vector, box

NORTH, EAST, SOUTH, WEST = 180, 90, 0, -90


@cache
def cube() -> Shape:
    return box(SOOT, (1, 1, 1))


def clip(parent: Node, size: Vector, at: Vector) -> None:
    """An unseen box that neither agents nor the player may enter, with the middle of its base at `at`."""
    parent.add("Clip #", cube(), at, scale=size).mark(role="clip", nav_volume=True, nav_unwalkable=True)


def enclose(parent: Node, west: float, north: float, east: float, south: float) -> None:
    """Clips round the outside of a rectangle."""
    for x in (west - 0.5, east + 0.5):
        clip(parent, (1, 12, south - north + 2), (x, 0, (north + south) / 2))
    for z in (north - 0.5, south + 0.5):
        clip(parent, (east - west, 12, 1), ((west + east) / 2, 0, z))


def furnish(parent: Node, name: str, shape: Shape, at: Vector, yaw: float = 0, height: float = 3) -> Node:
    """Adds a solid prop inside a clip of some height, so that the player cannot get out of reach on top of it."""
    node = parent.add(f"{name} [unwalkable]", shape, at, yaw)
    low, high = shape.bounds
    size, middle = high - low, (low + high) / 2
    clip(node, (size[0], height, size[2]), (middle[0], 0, middle[2]))
    return node


def link(parent: Node, name: str, start: Vector, end: Vector, area: str, duration: float) -> Node:
    """A one-way link."""
    node = parent.add(name, at=start).mark(nav_link=True, nav_one_way=True, nav_area=area, nav_duration=duration)
    node.add(f"{node.name} end", at=(end[0] - start[0], end[1] - start[1], end[2] - start[2]))
    return node


def door(parent: Node, name: str, leaf: Shape, at: Vector, yaw: float, double: bool = False, **extras: Extra) -> Node:
    """A shut door, whose leaves swing towards its +Z. `leaf` runs along +X from its hinge."""
    node = parent.add(name, at=at, yaw=yaw).mark(role="door", nav_door=True, label=name, **extras)
    half = leaf.bounds[1][0] * (1 if double else 0.5)
    node.add(f"{name} leaf 1", leaf, (-half, 0, 0)).mark(role="leaf", swing=-92)
    if double:
        node.add(f"{name} leaf 2", leaf, (half, 0, 0), 180).mark(role="leaf", swing=92)
    return node


def route(parent: Node, name: str, points: Sequence[tuple[float, float]], stops: Sequence[int], y: float = 0) -> None:
    """A patrol through (x, z) points, pausing at those whose indices are in `stops`."""
    node = parent.add(f"{name} [route]")
    for index, (x, z) in enumerate(points):
        node.add(f"Point {index + 1}{' [stop]' if index in stops else ''}", at=(x, y, z))


def crates(parent: Node, *places: Vector) -> None:
    """Where a game puts loose boxes."""
    for index, at in enumerate(places):
        parent.add("Crate #", at=at, yaw=37 * index).mark(role="crate", size=0.7)
