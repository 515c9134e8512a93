"""The manor's fenced yard, and the graveyard round it."""

import math

import numpy as np

from scripts.levels.workshop import defences, furniture, lamps, outdoors, vehicles
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import EAST, NORTH, WEST, clip, crates, furnish
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.rooms import Rectangle, ground
from scripts.levels.workshop.shapes import box, drum, spread

HOUSE: Rectangle = (-14, -9, 14, 9)
PORCH: Rectangle = (-14, 9, 17, 14.5)
DRIVE: Rectangle = (-2, 14.5, 2, 29)
GRAVEYARD: Rectangle = (-26, -21, 29, 41)
LAWN = stock.GRASS.dyed("lawn", "#5f7a55")


def build(node: Node) -> None:
    node.add("Lawn", ground(LAWN, GRAVEYARD, holes=[HOUSE, PORCH, DRIVE]))
    node.add("Terrace", ground(stock.PAVING, PORCH))
    node.add("Drive", ground(stock.COBBLES, DRIVE))
    node.decorate("Fields", ground(LAWN, (-90, -90, 90, 100), holes=[GRAVEYARD]))
    _fence(node.add("Fence"))
    _yard(node.add("Yard"))
    _graveyard(node.add("Graveyard"))


def _fence(node: Node) -> None:
    """Each side runs along its own X, with +Z into the yard, and may have a barricaded gap in its middle."""
    sides = (
        ((-14, 19), EAST, 20, True),
        ((1.5, 29), NORTH, 31, True),
        ((17, 19), WEST, 20, True),
        ((15.5, 9), 0, 3, False),
    )
    for (x, z), yaw, length, breached in sides:
        side = node.add("Side [unwalkable]", at=(x, 0, z), yaw=yaw)
        gap = defences.WIDTH / 2 + 0.3
        for start, end in ((-length / 2, -gap), (gap, length / 2)) if breached else ((-length / 2, length / 2),):
            middles = spread(start, end, 4.6)
            span = (end - start) / len(middles)
            for middle in middles:
                side.add("Railings [see_through]", outdoors.railings(round(span, 3)), (middle, 0, 0))
                side.add("Pier", outdoors.pier(), (middle - span / 2, 0, 0))
        clip(side, (length + 0.6, 9, 0.64), (0, 0, 0))
        if breached:
            side.add("Pier", outdoors.pier(), (-gap, 0, 0))
            side.add("Low wall", box(stock.BRICK, (defences.WIDTH, defences.SILL, 0.36)))
            defences.barricade(node, (x, 0, z), yaw, "yard")
    node.add("Pier [unwalkable]", outdoors.pier(), (17, 0, 9))


def _yard(node: Node) -> None:
    node.decorate("Cobbles", drum(stock.COBBLES, 4, 0.015, sides=20), (0, 0, 21))
    furnish(node, "Well", outdoors.well(), (0, 0, 21), height=9)
    car = furnish(node, "Car", vehicles.car("#3f6f78", lit=True), (9.5, 0, 22.5), -125, height=9)
    car.shine(Light("#fff0d0", 90, 18, 32), (0, 0.7, 2.3), down=4)
    for at in ((-5.5, 0, 17), (4.5, 0, 26.5), (14.5, 0, 15.5)):
        lamps.lamp_post(node, at, Light(lamps.WARM, 34, 11), flicker=0.5 * (at[0] == 4.5))
    for x, z, size in ((-9, 24.5, 1.15), (14.2, 26.2, 0.9)):
        node.add("Tree [unwalkable]", outdoors.trunk(), (x, 0, z), 40 * x, size).decorate(
            "Crown", outdoors.crown(), (0, 3, 0)
        )
    brazier = furnish(node, "Brazier", furniture.barrel(), (-11.5, 0, 13), height=9)
    brazier.decorate("Fire", lamps.flames(), (0, 0.9, 0), scale=1.2)
    brazier.shine(Light(lamps.FIRE, 16, 7), (0, 1.7, 0), flicker=0.6)
    furnish(node, "Bench", outdoors.bench(), (-5.3, 0, 9.55))
    furnish(node, "Bench", outdoors.bench(), (-5, 0, 28.3), NORTH)
    for x, z in ((-12.8, 27.8), (-12.9, 15.8), (8.5, 28), (16, 23)):
        furnish(node, "Bush [see_through]", outdoors.bush(), (x, 0, z), height=9)
    defences.wall_gun(node, ((-9.5, 0, 9.15), 0), "rifle", 1200, "yard")
    crates(node, (-8.5, 0, 15.5), (-7.6, 0, 16), (6, 0, 17))
    for x, z in ((0.4, 16), (-12.4, 19.3), (7.6, 24.6)):
        node.decorate("Stain", furniture.stain(), (x, 0, z), 70 * x, 1.3)


def _graveyard(node: Node) -> None:
    random = np.random.default_rng(7)
    rows = [(x, z, 0) for z in (-13.5, -16) for x in spread(-24, 27, 3.4)]
    rows += [(x, z, NORTH) for z in (33, 35.5) for x in spread(-24, 27, 3.4)]
    rows += [(x, z, yaw) for x, yaw in ((-18, EAST), (-20.5, EAST), (21, WEST)) for z in spread(-10, 30, 3.4)]
    for x, z, yaw in rows:
        if random.random() < 0.6:
            stone = outdoors.gravestone(int(random.integers(3)))
            node.add("Grave [unwalkable]", stone, (x + random.uniform(-0.4, 0.4), 0, z), yaw + random.uniform(-12, 12))
    for x, z in ((-6.5, -14.8), (6, -18), (17, -13), (-22.5, -8), (-22, 11), (24.5, 9), (24, 28), (-19, 32), (9, 37.5)):
        node.add("Dead tree [unwalkable]", outdoors.dead_tree(), (x, 0, z), 50 * x, random.uniform(0.9, 1.3))
    for x, z in ((0, -14.7), (-19.2, 0), (19, -1)):
        lamps.lamp_post(node, (x, 0, z), Light("#9fe0c0", 22, 7.5), flicker=0.3)
    wood = node.add("Wood [ignore]")
    for angle in np.linspace(0, math.tau, 64, endpoint=False):
        x, z = math.sin(angle), math.cos(angle)
        reach = random.uniform(1.08, 1.35) / (x**6 + z**6) ** (1 / 6)
        wood.add("Fir", outdoors.conifer(), (1.5 + 28 * x * reach, 0, 10 + 31 * z * reach), 0, random.uniform(1, 1.6))
