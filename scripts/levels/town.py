"""The load test's level: a town 176 m square, with wide streets round a market square."""

import numpy as np

from scripts.levels.workshop import defences, houses, lamps, outdoors, vehicles
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, WEST, clip, crates, enclose, furnish
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.rooms import Rectangle, ground
from scripts.levels.workshop.shapes import border, box, join, spread

EDGE = 88
# Blocks are 20 m square and this far apart, which leaves streets 16 m wide.
PITCH = 36
PARKS = ((-1, 1), (2, -1), (-2, -2))
PAINTS = ("#8a2f2f", "#2c4f6c", "#b8b29c")


def build() -> Node:
    root = Node("Town")
    random = np.random.default_rng(1)
    cells = [(column, row) for column in range(-2, 3) for row in range(-2, 3)]
    pavements: list[Rectangle] = [(x * PITCH - 13, z * PITCH - 13, x * PITCH + 13, z * PITCH + 13) for x, z in cells]
    root.add(
        "Roads", ground(stock.ASPHALT.dyed("worn asphalt", "#7a7a80"), (-EDGE, -EDGE, EDGE, EDGE), holes=pavements)
    )
    middles = [column * PITCH + along for column in range(-2, 3) for along in (-7, 0, 7)]
    crossings = join(
        ground(stock.PAINT, (x - 1.5, z - 0.3, x + 1.5, z + 0.3), 0.02)
        for x in (-11, 11)
        for z in spread(13.5, 22.5, 1.3)
    )
    dashes = join(ground(stock.PAINT, (x - 1.2, z - 0.1, x + 1.2, z + 0.1), 0.02) for x in middles for z in (18, 54))
    root.decorate("Road markings", (dashes + crossings).ring(4))
    kerb = border(stock.STONE, 25.6, 25.6, 0.3, 0.06, (0, -12.8, 0)).moved(pitch=90)
    paving = ground(stock.PAVING, (-13, -13, 13, 13))
    for column, row in cells:
        place = (column * PITCH, 0, row * PITCH)
        root.decorate("Kerb", kerb, place)
        if (column, row) == (0, 0):
            _square(root.add("Square", ground(stock.COBBLES.dyed("setts", "#b0a698"), (-13, -13, 13, 13))))
        elif (column, row) in PARKS:
            _park(root.add("Park", ground(stock.GRASS, (-13, -13, 13, 13)), place))
        else:
            _block(root.add("Block", paving, place, 90 * int(random.integers(4))), random)
    _outskirts(root.add("Outskirts"))
    root.add("Start [spawn=player]", at=(0, 0, 9), yaw=NORTH)
    return root


def _block(node: Node, random: np.random.Generator) -> None:
    for x in (-5, 5):
        for z, yaw in ((-5, NORTH), (5, SOUTH)):
            node.add("House [unwalkable]", houses.house(int(random.integers(houses.KINDS))), (x, 0, z), yaw)
    lamps.lamp_post(node, (12.4, 0, 12.4), None)
    if random.random() < 0.4:
        furnish(
            node,
            "Car",
            vehicles.car(PAINTS[random.integers(3)]),
            (14.2, 0, random.uniform(-7, 7)),
            random.uniform(-8, 8),
        )


def _tree(node: Node, x: float, z: float) -> None:
    node.add("Tree [unwalkable]", outdoors.trunk(), (x, 0, z), 30 * x, 1.2).decorate(
        "Crown", outdoors.crown(), (0, 3, 0)
    )


def _park(node: Node) -> None:
    for x, z in ((-7, -6), (8, -3), (-1, 7)):
        _tree(node, x, z)
    furnish(node, "Bench", outdoors.bench(), (0, 0, 0), 30)


def _square(node: Node) -> None:
    node.add("Basin [unwalkable]", outdoors.basin()).decorate("Fountain", outdoors.fountain())
    for yaw in (0, 45, 90, 135):
        clip(node.add("Rim", yaw=yaw), (5.3, 4, 2.2), (0, 0, 0))
    for yaw, gun, price in ((0, "rifle", 1200), (EAST, None, 0), (NORTH, "shotgun", 750), (WEST, None, 0)):
        quarter = node.add("Quarter", yaw=yaw)
        lamps.lamp_post(quarter, (6, 0, 6), Light(lamps.WARM, 30, 10))
        _tree(quarter, 11, 11)
        if gun:
            furnish(quarter, "Notice board", box(stock.ASHLAR, (2.2, 2.3, 0.5)), (-6, 0, -11))
            defences.wall_gun(quarter, ((-6, 0, -10.75), SOUTH), gun, price, "town")
        else:
            furnish(quarter, "Stall", outdoors.stall(stock.CANVAS.dyed("stall cloth", "#d85a48")), (-6, 0, -11))
            furnish(quarter, "Bench", outdoors.bench(), (5, 0, -11))
    crates(node, (8, 0, 1), (8.3, 0, 2), (-8, 0, -3))


def _outskirts(node: Node) -> None:
    """A wall, with woods beyond. Zombies come from the ends of the streets."""
    enclose(node, -EDGE, -EDGE, EDGE, EDGE)
    node.decorate("Fields", ground(stock.GRASS, (-130, -130, 130, 130), holes=[(-EDGE, -EDGE, EDGE, EDGE)]))
    wall = box(stock.ASHLAR, (2 * EDGE + 1, 4, 1), (0.5, 0, 0))
    for yaw in (NORTH, EAST, SOUTH, WEST):
        side = node.add("Side", yaw=yaw)
        side.add("Town wall [unwalkable]", wall, (0, 0, EDGE + 0.5))
        for x in (-54, -18, 18, 54):
            defences.zombie_spawn(side, (x, 0, EDGE - 4), NORTH, "town")
            for aside, size in ((-5, 1.5), (0, 1.9), (5.5, 1.3)):
                side.decorate("Fir", outdoors.conifer(), (x + aside, 0, EDGE + 4 * size), scale=size)
