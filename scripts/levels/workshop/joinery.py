"""Frames, doors, windows, stairs, railings, columns and roofs."""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import clip
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.nodes import Node
from scripts.levels.workshop.rooms import WALL
from scripts.levels.workshop.shapes import Shape, Vector, ball, border, box, faces, join, lathe, rod, slab, spread

# Frames reach this far into their openings, to hide the cut ends of walls and mouldings.
_LIP = 0.02


@cache
def door_frame(material: Material, width: float, height: float) -> Shape:
    jambs = box(material, (0.16, height - _LIP, WALL + 0.12), (width / 2 + 0.08 - _LIP, 0, 0)).paired()
    head = box(material, (width + 0.28, 0.2, WALL + 0.12), (0, height - _LIP, 0))
    return jambs + head + box(material, (width + 0.44, 0.06, WALL + 0.22), (0, height + 0.18, 0))


@cache
def window_frame(material: Material, width: float, height: float) -> Shape:
    frame = border(material, width - 2 * _LIP, height - 2 * _LIP, 0.12, WALL + 0.12, (0, _LIP, 0))
    return frame + box(material, (width + 0.36, 0.06, WALL + 0.24), (0, -0.13, 0))


@cache
def glazing(bars: Material, width: float, height: float, pane: Material = stock.GLASS, gap: float = 0.7) -> Shape:
    """Glass with bars about `gap` apart."""
    uprights = [(a + b) / 2 for a, b in pairwise(spread(-width / 2, width / 2, gap))]
    rails = [(a + b) / 2 for a, b in pairwise(spread(0, height, gap))]
    grid = join(box(bars, (0.05, height, 0.06), (x, 0, 0)) for x in uprights)
    return grid + join(box(bars, (width, 0.04, 0.05), (0, y, 0)) for y in rails) + box(pane, (width, height, 0.01))


@cache
def door_leaf(material: Material, width: float, height: float, glazed: bool = False) -> Shape:
    """It runs along +X from its hinge."""
    leaf = border(material, width - 0.24, height - 0.24, 0.12, 0.08, (0, 0.12, 0))
    leaf += box(stock.GLASS if glazed else material, (width - 0.24, height - 0.24, 0.02), (0, 0.12, 0))
    leaf += box(material, (width - 0.24, 0.16, 0.08), (0, 0.9, 0))
    if not glazed:
        leaf += join(
            box(material, (width - 0.44, b - a, 0.05), (0, a, 0)) for a, b in ((0.22, 0.8), (1.16, height - 0.22))
        )
    leaf += join(ball(stock.BRASS, 0.04, (width / 2 - 0.08, 1, z), 6) for z in (-0.08, 0.08))
    return leaf.moved((width / 2, 0, 0))


@cache
def stairs(body: Material, tread: Material, width: float, rise: float, run: float) -> Shape:
    """A solid flight that climbs along +Z from the origin."""
    count = round(rise / 0.19)
    going, steps = run / count, []
    for index in range(count):
        top, middle = rise * (index + 1) / count, going * (index + 0.5)
        steps.append(box(body, (width, top - 0.04, going), (0, 0, middle)))
        steps.append(box(tread, (width + 0.04, 0.04, going + 0.02), (0, top - 0.04, middle - 0.01)))
    return join(steps)


@cache
def _railing(material: Material, length: float, rise: float) -> Shape:
    slope, height, bar = rise / length, 1.0, 0.022
    rails = join(
        rod(material, (0, y, 0), (0, y + rise, length), size) for y, size in ((height, 2.2 * bar), (0.12, bar))
    )
    bars = (rod(material, (0, z * slope + 0.12, z), (0, z * slope + height, z), bar) for z in spread(0, length, 0.26))
    return rails + join(bars)


@cache
def _newel(material: Material) -> Shape:
    return lathe(material, [(0.1, -0.2), (0.1, 1.08), (0.13, 1.1), (0, 1.2)], 4)


def railing(parent: Node, material: Material, *points: Vector) -> None:
    """Bars along a line, with a post at each point. They stop bodies but not sight, and nobody can perch on them."""
    node = parent.add("Railing [see_through unwalkable]")
    for start, end in pairwise(points):
        x, rise, z = np.subtract(end, start).round(3)
        length = math.hypot(x, z)
        bars = node.add("Bars", _railing(material, length, rise), start, math.degrees(math.atan2(x, z)))
        clip(bars, (0.12, abs(rise) + 2.6, length + 0.12), (0, min(rise, 0), length / 2))
    for point in dict.fromkeys(points):
        node.add("Post", _newel(material), point)


@cache
def column(material: Material, radius: float, height: float) -> Shape:
    foot = [(radius, 0.15), (radius, 0.24), (0.82 * radius, 0.32)]
    head = [(0.7 * radius, height - 0.36), (0.8 * radius, height - 0.32), (radius, height - 0.15)]
    blocks = join(box(material, (2 * radius, 0.15, 2 * radius), (0, y, 0)) for y in (0, height - 0.15))
    return (lathe(material, foot + head, 12) + blocks).shaded(0, 1, 0.7)


@cache
def hipped_roof(material: Material, width: float, depth: float, rise: float) -> Shape:
    """Its ridge runs along the longer side."""
    if depth > width:
        return hipped_roof(material, depth, width, rise).moved(yaw=90)
    x, z, ridge = width / 2, depth / 2, (width - depth) / 2
    side = faces(material, [[(-x, 0, z), (x, 0, z), (ridge, rise, 0), (-ridge, rise, 0)]])
    half = side + faces(material, [[(x, 0, z), (x, 0, -z), (ridge, rise, 0)]])
    caps = join(rod(material, (x, 0, end), (ridge, rise, 0), 0.14) for end in (-z, z))
    caps += rod(material, (0, rise, 0), (ridge + 0.05, rise, 0), 0.16)
    return (half + caps).ring(2)


@cache
def chimney(material: Material, height: float) -> Shape:
    pots = lathe(stock.TERRACOTTA, [(0.17, 0), (0.13, 0.5), (0, 0.3)], 6, (0.3, height + 0.15, 0)).paired()
    return box(material, (1.3, height, 0.8)) + box(stock.STONE, (1.5, 0.15, 1), (0, height, 0)) + pots


@cache
def pediment(material: Material, width: float, rise: float, depth: float) -> Shape:
    half = width / 2
    rake = slab(material, [(0, rise), (half + 0.2, 0), (half + 0.2, 0.2), (0, rise + 0.2)], depth + 0.3)
    return slab(material, [(-half, 0), (half, 0), (0, rise)], depth) + rake.paired()
