"""Sculpture, and the fittings of a gallery."""

import math
from functools import cache

import numpy as np

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop import pictures
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.outdoors import leaves
from scripts.levels.workshop.shapes import Shape, ball, box, card, drum, join, lathe, rod, spread, wire

SCREEN = Material("screen", "#7fc4e8", pictures.surveillance, glow=1.2)


@cache
def plinth(width: float, height: float = 1.2) -> Shape:
    ends = join(box(stock.MARBLE, (width, 0.12, width), (0, y, 0)) for y in (0, height - 0.12))
    return (box(stock.MARBLE, (width - 0.12, height - 0.1, width - 0.12)) + ends).shaded(0, height, 0.7)


@cache
def bust(material: Material) -> Shape:
    chest = lathe(material, [(0.14, 0), (0.07, 0.1), (0.24, 0.22), (0.28, 0.38), (0.07, 0.48), (0.06, 0.58)], 8)
    head = ball(material, 0.115).moved((0, 0.66, 0.015), scale=(0.9, 1.2, 1)) + ball(
        material, 0.07, (0, 0.72, -0.11), 6
    )
    return chest.moved(scale=(1, 1, 0.6)) + head + rod(material, (0, 0.63, 0.125), (0, 0.71, 0.11), 0.025, 0.005)


@cache
def figure(material: Material) -> Shape:
    """A robed figure, 2 m high, who holds up a bowl."""
    robe = [(0.36, 0), (0.28, 0.4), (0.26, 0.9), (0.17, 1.15), (0.25, 1.42), (0.23, 1.54), (0.06, 1.62), (0.055, 1.72)]
    folds = join(
        rod(material, (0.33, 0, 0), (0.13, 1.1, 0.1), 0.07, 0.03, 5).moved(yaw=yaw) for yaw in range(0, 360, 45)
    )
    body = (lathe(material, robe) + folds).moved(roll=2, scale=(1, 1, 0.72))
    arms = wire(material, [(0.14, 1.5, 0), (0.42, 1.68, 0.08), (0.4, 2.02, 0.12)], 0.052, 6)
    arms += wire(material, [(-0.25, 1.52, 0), (-0.37, 1.2, 0), (-0.16, 1.04, 0.17)], 0.052, 6)
    head = ball(material, 0.11).moved((-0.06, 1.8, 0.01), scale=(0.9, 1.2, 1)) + ball(
        material, 0.07, (-0.06, 1.86, -0.11), 6
    )
    return body + arms + head + lathe(material, [(0, 0), (0.2, 0.1), (0, 0.07)], 8, (0.4, 2.02, 0.12))


@cache
def knot(material: Material) -> Shape:
    """A trefoil, about 1.3 m high."""
    turns = np.linspace(0, math.tau, 37)
    points = np.stack(
        [np.sin(turns) + 2 * np.sin(2 * turns), np.cos(turns) - 2 * np.cos(2 * turns), -np.sin(3 * turns)], 1
    )
    return wire(material, points * 0.21 + (0, 0.72, 0), 0.075, 6) + drum(material, 0.1, 0.1, sides=6)


@cache
def partition(material: Material, length: float, height: float = 1.2) -> Shape:
    """A free-standing wall along X. At 1.2 m it hides someone who crouches."""
    body = box(material, (length, height - 0.05, 0.4)).shaded(0, height, 0.7)
    return body + join(
        box(stock.WALNUT, (length + 0.06, tall, 0.46), (0, y, 0)) for y, tall in ((0, 0.12), (height - 0.05, 0.05))
    )


@cache
def planter(length: float) -> Shape:
    """As good cover as a partition."""
    trough = box(stock.STONE, (length, 0.8, 0.9)).shaded(0, 0.8, 0.6)
    return trough + box(stock.HEDGE, (length - 0.2, 0.4, 0.7), (0, 0.8, 0))


@cache
def planter_leaves(length: float) -> Shape:
    return join(
        leaves(stock.LEAVES, (x, 1, 0), (0.4, 0.25, 0.35), 9, 0.6) for x in spread(-length / 2, length / 2, 0.8)
    )


@cache
def ottoman() -> Shape:
    legs = join(box(stock.BRASS, (0.05, 0.3, 0.05), (0.9, 0, z)) for z in (-0.28, 0.28)).paired()
    return legs + join(box(stock.VELVET, (0.65, 0.18, 0.7), (x, 0.3, 0)) for x in (-0.66, 0, 0.66))


@cache
def showcase() -> Shape:
    lid = box(stock.GLASS, (1.5, 0.45, 0.7), (0, 1.15, 0))
    pots = join(
        lathe(stock.BRASS, [(0.05, 0), (0.02, 0.1), (r, 0.2), (r, 0.28), (0, 0.2)], 6, (x, 1.15, 0))
        for x, r in ((-0.45, 0.08), (0, 0.14), (0.45, 0.08))
    )
    return box(stock.PANELLING, (1.6, 1.1, 0.8)) + box(stock.VELVET, (1.52, 0.05, 0.72), (0, 1.1, 0)) + pots + lid


@cache
def stanchions() -> Shape:
    """A rope between two posts, either side of the way to a painting."""
    post = lathe(stock.BRASS, [(0.15, 0), (0.02, 0.05), (0.02, 0.85), (0.045, 0.9), (0, 0.95)], 6)
    rope = wire(stock.VELVET, [(0, 0.68 + 0.15 * t * t, 0.7 + 0.5 * t) for t in np.linspace(-1, 1, 5)], 0.022)
    return (post.moved((0, 0, 0.2)) + post.moved((0, 0, 1.2)) + rope).moved((1.5, 0, 0)).paired()


@cache
def monitors() -> Shape:
    """Six screens, on a wall."""
    places = [(x, y) for x in (-0.75, 0, 0.75) for y in (1.3, 1.8)]
    cases = join(box(stock.SOOT, (0.72, 0.47, 0.1), (x, y - 0.235, 0.05)) for x, y in places)
    return cases + join(card(SCREEN, 0.64, 0.39, (x, y, 0.105)) for x, y in places)


@cache
def console() -> Shape:
    desk = box(stock.STEEL, (1.2, 0.95, 0.55), (0, 0, 0.275)) + box(stock.IRON, (1.2, 0.9, 0.15), (0, 0.95, 0.075))
    keys = join(box(stock.RED_LAMP, (0.06, 0.03, 0.06), (x, 0.95, 0.4)) for x in spread(-0.4, 0.4, 0.2))
    return desk + keys + card(stock.sign("CAMERAS", "#8cffb0", "#0c2018", 1.5, 3), 1.05, 0.35, (0, 1.45, 0.155))


@cache
def camera_bracket() -> Shape:
    """Its end is 0.4 m from the wall."""
    return box(stock.PAINT, (0.16, 0.2, 0.03), (0, 0.1, 0.015)) + wire(
        stock.PAINT, [(0, 0.2, 0), (0, 0.2, 0.4), (0, 0, 0.4)], 0.025
    )


@cache
def air_conditioner() -> Shape:
    fans = join(drum(stock.SOOT, 0.4, 0.03, (x, 1.25, 0)) for x in (-0.5, 0.5))
    slats = join(box(stock.IRON, (1.8, 0.04, 1.24), (0, y, 0)) for y in spread(0.3, 1.1, 0.16))
    return box(stock.STEEL, (2.1, 1.25, 1.2)).shaded(0, 1.25) + fans + slats
