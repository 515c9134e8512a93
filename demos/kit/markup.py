"""Reading the game's own marks on a level: plain glTF extras, which Blender calls custom properties."""

import contextlib
import math

import navai
from navai.demos.kit.vectors import Vector, flat, unit


def with_role(level: navai.Level, role: str, parent: int | None = None) -> list[tuple[int, navai.Node]]:
    """The index and the node of each whose extras have this `role`; all of them, or one node's children."""
    marked = [(index, node) for index, node in enumerate(level.nodes) if node.extras.get("role") == role]
    return [(index, node) for index, node in marked if parent in (None, node.parent)]


def facing_of(node: navai.Node) -> Vector:
    """Its +Z, made level."""
    return unit(flat(node.matrix[:3, 2]))


def number_of(node: navai.Node, key: str, default: float) -> float:
    """One of its extras, which must be a number if it is there. A map writes its numbers as text."""
    value = node.extras.get(key, default)
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(number := float(value)):
            return number
    raise navai.LevelError(f"node {node.name!r}: its property {key} must be a number, not {value!r}")
