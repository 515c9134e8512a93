"""The courtyard's ornament. None of it is solid, so it keeps close to what is, or lies flat."""

import math
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from scripts.levels.workshop import furniture, joinery, lamps, outdoors
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.nodes import Node
from scripts.levels.workshop.rooms import ground
from scripts.levels.workshop.shapes import Shape, ball, box, card, faces, join, lathe, rod, slab, spread

HEIGHT, THICKNESS, BALCONY, ARCH = 4.5, 0.5, 3.0, 2.6

FLAGS = replace(stock.PAVING, name="flagstones", colour="#f4e4c6", size=4.0)
SANDSTONE = stock.ASHLAR.dyed("sandstone", "#f6e4c0")
STUCCO = stock.PLASTER.dyed("stucco", "#ffe6b8")
CLAY = replace(stock.PAVING, name="clay tiles", colour="#e8a074", size=2.0)
SHADE = stock.HEDGE.dyed("shaded leaves", "#4b7434")
BLOSSOM = stock.LEAVES.dyed("blossom", "#ffb3cd")
FLOWERS = (BLOSSOM, stock.LEAVES.dyed("lavender", "#a88cf0"), stock.LEAVES.dyed("marigolds", "#ffcf48"))
RED, BLUE = Material("red cloth", "#b8322c"), Material("blue cloth", "#2f6296")


@cache
def footing(length: float) -> Shape:
    return box(SANDSTONE, (length + 0.04, 0.9, THICKNESS + 0.1)).shaded(0, 0.9, 0.7)


@cache
def arch() -> Shape:
    """Stones that round off the top of a square opening."""
    angles = np.linspace(0, math.pi, 12)
    inner, outer = ([(r * math.cos(a), 1.85 + h * math.sin(a)) for a in angles] for r, h in ((1.27, 0.73), (1.8, 1.3)))
    wedges = [[a, c, d, b] for (a, b), (c, d) in zip(pairwise(inner), pairwise(outer), strict=True)]
    ring = join(slab((SANDSTONE, CLAY)[index % 2], wedge, THICKNESS + 0.16) for index, wedge in enumerate(wedges))
    return ring + box(SANDSTONE, (0.55, 1.85, THICKNESS + 0.2), (1.535, 0, 0)).paired()


def roof() -> Shape:
    stacks = join(joinery.chimney(STUCCO, 2.4).moved((x, 0.8, z)) for x, z in ((-2.5, -8), (2.8, 9)))
    belfry = box(STUCCO, (2.6, 1.6, 2.6), (0, 1.8, 0)) + box(SANDSTONE, (0.45, 1.3, 0.45), (1.05, 3.4, 1.05)).ring(4)
    belfry += lathe(stock.BRASS, [(0.45, 3.7), (0.3, 4), (0.25, 4.4), (0, 4.6)]) + box(
        SANDSTONE, (2.9, 0.2, 2.9), (0, 4.7, 0)
    )
    belfry += joinery.hipped_roof(stock.ROOF_TILES, 3.3, 3.3, 1.2).moved((0, 4.9, 0))
    return joinery.hipped_roof(stock.ROOF_TILES, 15, 31, 2.6) + stacks + belfry


@cache
def books() -> Shape:
    return join(card(stock.BOOKS, 1.8, 2.1, (x, 1.2, 0.36)) for x in (-0.95, 0.95)).moved(yaw=90).ring(2)


def dress_floors(node: Node) -> None:
    """In the house's own frame."""
    for material, north, south in ((stock.BOARDS, 0, 8), (stock.CHEQUER, 8, 22), (CLAY, 22, 30)):
        node.add("Floor", ground(material, (0, north, 14, south), 0.005, dimmest=0.6))
    node.add("Rug", furniture.rug(4, 8.5), (7, 0, 15), 90)
    for x in (5, 7, 9):
        node.add("Candle", furniture.candlestick(), (x, 0.8, 15))


def fountain_top() -> Shape:
    collars = join(lathe(stock.MARBLE, [(0.9, y), (0.9, y + 0.15), (0.7, y + 0.3)], 14) for y in (0.7, 1.5))
    return collars + outdoors.fountain(fall=2.3).moved((0, 0.95, 0))


@cache
def parterre() -> Shape:
    """A quarter of the garden: its lawn, the leaves on its hedges, and a lamp."""
    arc = [(3.9 * math.sin(a), 0.008, 3.9 * math.cos(a)) for a in np.linspace(0.4, math.pi / 2 - 0.4, 7)]
    outline = [(8.4, 0.008, 1.5), *arc[::-1], (1.5, 0.008, 8.4)]
    lawn = faces(stock.GRASS, [[(8.4, 0.008, 8.4), a, b] for a, b in pairwise(outline)])
    clumps = [(x, 7) for x in spread(2.6, 7.6, 1.25)] + [(7, z) for z in spread(2.6, 6.4, 1.25)]
    clump = outdoors.leaves(stock.LEAVES, (0, 1.35, 0), (0.55, 0.7, 0.55), 12, 0.9)
    cap = box(stock.HEDGE, (0.86, 2.04, 0.86), (7, 0, 7))
    return lawn + cap + join(clump.moved((x, 0, z), 90 * x) for x, z in clumps) + lamps.post().moved((2.5, 0, 7))


def foliage(blossom: bool) -> Shape:
    material = BLOSSOM if blossom else stock.LEAVES
    bed = lathe(SANDSTONE, [(1.5, 0), (1.5, 0.06), (1.3, 0.06)], 16) + lathe(stock.GRASS, [(1.3, 0.05), (0, 0.05)], 16)
    roots = lathe(stock.BARK, [(0.6, 0), (0.42, 0.5), (0.41, 2.3), (0.9, 3)], 10)
    return bed + roots + outdoors.leaves(material, (0, 4.2, 0), (2.6, 1.9, 2.6), 170, 1.8)


@cache
def _flowers(kind: int) -> Shape:
    return outdoors.leaves(FLOWERS[kind], (0, 0.2, 0), (0.28, 0.16, 0.28), 7, 0.6)


def dress_garden(node: Node) -> None:
    """In the garden's own frame."""
    node.add("Tiled circle", lathe(CLAY, [(3.6, 0.006), (0, 0.006)], 24))
    node.add("Tiled paths", ground(CLAY, (-1.1, 3.3, 1.1, 10.5), 0.004).ring(4))
    node.add(
        "Bed",
        ground(SANDSTONE, (-6.15, -1.85, 6.15, 1.85), 0.01) + ground(stock.GRASS, (-5.95, -1.65, 5.95, 1.65), 0.02),
        (0, 0, 12.9),
    )
    for row, z in enumerate((11.8, 12.9, 14)):
        for x in spread(-5.8, 5.8, 0.8):
            node.add("Flowers", _flowers(row), (x, 0, z), 170 * x)


@cache
def terrace_half() -> Shape:
    """The southern half of the balcony's trim, in the balcony's own frame."""
    trim = box(SANDSTONE, (0.46, 0.1, 4.9), (-2.6, BALCONY + 0.9, 3.6)) + ground(
        CLAY, (-2.4, 0, 2.75, 5.7), BALCONY + 0.005
    )
    trim += box(SANDSTONE, (0.12, 0.2, 6), (-2.8, BALCONY - 0.15, 3))
    trim += join(_flowers(0).moved((-2.6, BALCONY + 0.95, z)) for z in (2.6, 3.3, 4, 4.7))
    trim += join(outdoors.pot_plant().moved((-2.6, BALCONY + 1, z), scale=0.7) for z in (1.4, 5.8))
    trim += rod(stock.OAK, (-3.3, 0, 0.35), (-2.75, BALCONY + 0.6, 0.35), 0.05)
    trim += join(
        rod(stock.OAK, (-3.3 + 0.153 * y, y, 0), (-3.3 + 0.153 * y, y, 0.35), 0.03) for y in spread(0, 3.2, 0.32)
    )
    return trim + _banner(BLUE).moved((-2.78, -1.2, 3.6), -90)


@cache
def _banner(cloth: Material) -> Shape:
    drape = slab(cloth, [(0, 1.7), (0.55, 2.1), (0.55, 3.9), (-0.55, 3.9), (-0.55, 2.1)], 0.02, (0, 0, 0.08))
    badge = slab(Material("gold cloth", "#f0c050"), [(0, 2.5), (0.3, 2.95), (0, 3.4), (-0.3, 2.95)], 0.04, (0, 0, 0.08))
    return drape + badge + rod(stock.BRASS, (-0.7, 3.9, 0.09), (0.7, 3.9, 0.09), 0.04)


@cache
def _window() -> Shape:
    frame = joinery.window_frame(SANDSTONE, 1.1, 1.5).moved(scale=(1, 1, 0.4))
    glass = joinery.glazing(stock.PAINT, 1.1, 1.5, stock.DARK_GLASS, 0.5).moved((0, 0, 0.02))
    shutters = box(stock.BOARDS.dyed("shutters", "#5f9c96"), (0.55, 1.5, 0.06), (0.95, 0, 0.03)).paired()
    trough = box(stock.TERRACOTTA, (1.2, 0.22, 0.26), (0, -0.36, 0.15))
    blooms = join(_flowers(0).moved((x, -0.25, 0.18), scale=0.7) for x in (-0.35, 0, 0.35))
    return (frame + glass + shutters + trough + blooms).moved((0, 1.9, 0))


@cache
def _ivy() -> Shape:
    return outdoors.leaves(stock.LEAVES, (0, 1.7, 0), (1.7, 2.2, 0.9), 70, 1.1).moved(scale=(1, 1, 0.22))


@cache
def _pier() -> Shape:
    cap = box(SANDSTONE, (1, 0.14, 1), (0, HEIGHT + 0.4, 0)) + ball(SANDSTONE, 0.27, (0, HEIGHT + 0.78, 0))
    return box(SANDSTONE, (0.8, HEIGHT + 0.4, 0.8)).shaded(0, 2, 0.75) + cap


def dress_walls(node: Node) -> None:
    for x, z, length, yaw in ((7.25, -15, 33.5, 0), (7.25, 15, 33.5, 0), (24, 0, 30, 90)):
        eaves = slab(stock.ROOF_TILES, [(-0.45, 0), (0.45, 0), (0, 0.28)], length).moved(yaw=90)
        node.add("Coping", eaves, (x, HEIGHT, z), yaw)
    for x, z in [(x, z) for x in (-3.2, 3.6, 10.4, 17.2, 24) for z in (-15, 15)] + [(24, -7), (24, 7)]:
        node.add("Pier", _pier(), (x, 0, z))
    quoin = box(SANDSTONE, (0.8, HEIGHT - 0.01, 0.8))
    for x, z in [(x, z) for x in (-24, -10) for z in (-15, -7, 7, 15)]:
        node.add("Pilaster", quoin, (x, 0, z))
    for side, yaw in ((-1, 0), (1, 180)):
        for x, shape in ((0.2, _banner(RED)), (7, _ivy()), (13.8, _banner(RED)), (20.6, _ivy()), (-6.6, _ivy())):
            node.add("Hanging", shape, (x, 0, 14.75 * side), yaw)
            node.add("Hanging", _ivy() if x == 7 else _banner(BLUE), (x, 0, 15.25 * side), yaw + 180)
        for x in (3.6, 10.4, 17.2):
            node.add("Lantern", lamps.wall_lantern(), (x, 3, 14.6 * side), yaw)
        for x in (-20.5, -13.5):
            node.add("Window", _window(), (x, 0, 15.25 * side), yaw + 180)
        node.add("Window", _window(), (-9.75, 0, 4.4 * side), 90)
        node.add("Lantern", lamps.wall_lantern(), (-9.6, 3, 7 * side), 90)
        for x in (-9.1, 23.1):
            node.add("Cypress", outdoors.cypress(), (x, 0, 14.1 * side))
        node.add("Banner", _banner(RED), (24.25, 0, 11 * side), 90)
    for along in (-11, -3.5, 3.5, 11):
        node.add("Window", _window(), (-24.25, 0, along), -90)
    node.add("Awning", _awning(), (23.75, BALCONY, 0), -90)


def _awning() -> Shape:
    """It shades the back of the terrace."""
    strips = [(x, (RED, stock.CHINA)[index % 2]) for index, x in enumerate(spread(-4.2, 4.2, 0.65))]
    profile = [(0, 3), (0, 2.96), (2.36, 2.36), (2.36, 2.1), (2.4, 2.1), (2.4, 2.4)]
    cloth = join(slab(material, profile, 8.4 / len(strips)).moved((x, 0, 0), -90) for x, material in strips)
    return (
        cloth
        + (
            rod(stock.OAK, (4.1, 0, 0.1), (4.1, 3, 0.1), 0.09) + rod(stock.OAK, (4.1, 1.3, 0.1), (4.1, 2.35, 2.3), 0.06)
        ).paired()
    )
