"""The street in front of the gallery, and the alley beside it."""

from scripts.levels.gallery.building import ROOF
from scripts.levels.workshop import exhibits, furniture, houses, joinery, lamps, outdoors, vehicles
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import EAST, NORTH, WEST, clip, crates, enclose
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.rooms import ground
from scripts.levels.workshop.shapes import box, join, spread

ROAD = -0.12
WEST_END, EAST_END = -34, 30


def build(node: Node) -> None:
    for name, west, east in (
        ("Road", WEST_END, EAST_END),
        ("Road [ignore]", -58, WEST_END),
        ("Road [ignore]", EAST_END, 52),
    ):
        pavements = ground(stock.PAVING, (west, 14, east, 18)) + ground(stock.PAVING, (west, 26, east, 28))
        kerbs = join(box(stock.STONE, (east - west, 0.2, 0.2), ((west + east) / 2, -0.2, z)) for z in (18.1, 25.9))
        node.add(name, ground(stock.ASPHALT, (west, 18, east, 26), ROAD) + pavements + kerbs)
    node.decorate(
        "Road markings", join(ground(stock.PAINT, (x, 21.92, x + 2, 22.08), ROAD + 0.01) for x in spread(-56, 50, 5))
    )
    enclose(node, WEST_END, -19, EAST_END, 28.2)
    # Behind the building, to either side of the vault and over it.
    for left, right, y in ((WEST_END, -19.3, 0), (-19.3, -10.7, 3.7), (-10.7, EAST_END, 0)):
        clip(node, (right - left, 12 - y, 4.7), ((left + right) / 2, y, -16.65))
    clip(node, (7.8, 12, 28.3), (26.15, 0, -0.15))
    _neighbours(node.add("Neighbours [unwalkable]"))
    _alley(node.add("Alley"))
    _furniture(node)


def _neighbours(node: Node) -> None:
    places: list[tuple[float, float, float]] = [(x, 33, NORTH) for x in range(-53, 50, 10)]
    places += [(-33, z, EAST) for z in (9, -1, -11)] + [(x, 9, 0) for x in (-43, -53, 27.3, 37.3, 47.3)]
    places += [(x, z, EAST if x < 0 else WEST) for x in (-63, 57) for z in (17, 27)]
    places += [(x, -25, 0) for x in range(-23, 30, 10)] + [(33, z, WEST) for z in (-3, -13)]
    for index, (x, z, yaw) in enumerate(places):
        near = WEST_END - 5 < x < EAST_END + 5 and z > -20
        kind = (0, 4, 3)[index % 3] if x == -33 else index % houses.KINDS
        node.add("House" if near else "House [ignore]", houses.house(kind), (x, 0, z), yaw)
    node.decorate("Back yards", ground(stock.ASPHALT, (-60, -30, 55, 14), -0.2))
    for x, z, yaw in ((WEST_END, 21, EAST), (EAST_END, 21, EAST)):
        for along in (-4.6, 0, 4.6):
            node.add("Railings [see_through]", outdoors.railings(4.6), (x, ROAD, z + along), yaw)


def _alley(node: Node) -> None:
    node.add("Cobbles", ground(stock.COBBLES, (-28, -14, -22, 14)))
    node.add("End wall [unwalkable]", box(stock.BRICK, (6, 4, 0.4)), (-25, 0, -14))
    node.add("Roof stairs", joinery.stairs(stock.BRICK, stock.STONE, 1.8, ROOF, 8.4), (-23.05, 0, 3.6), NORTH)
    node.add(
        "Landing",
        box(stock.BRICK, (1.8, ROOF - 0.04, 2.4)) + box(stock.STONE, (1.8, 0.04, 2.4), (0, ROOF - 0.04, 0)),
        (-23.05, 0, -6),
    )
    joinery.railing(
        node, stock.IRON, (-23.9, 0.2, 3.45), (-23.9, ROOF, -4.8), (-23.9, ROOF, -7.15), (-22.3, ROOF, -7.15)
    )
    node.add("Bin [unwalkable]", outdoors.skip(), (-27.3, 0, 6.5), EAST)
    node.add("Bin [unwalkable]", outdoors.skip(), (-25.5, 0, -13), 8)
    for z in (4.7, 3.8):
        node.add("Barrel [unwalkable]", furniture.barrel(), (-27.45, 0, z))
    crates(node, (-27.3, 0, 12.8), (-22.8, 0, 6.5))


def _furniture(node: Node) -> None:
    x: float
    z: float
    van = node.add("Van [unwalkable]", vehicles.van(), (-29, ROAD, 19.6), WEST)
    van.shine(Light(lamps.COLD, 4, 4.5), (0, 1.9, -2.2))
    van.add("Drop zone", at=(0, 0, -4)).mark(role="drop_zone", radius=2.2)
    for x, z, colour, yaw in ((-13, 19.3, "#6d2430", WEST), (14, 19.3, "#2c3f5c", WEST), (2, 24.8, "#b8b29c", EAST)):
        node.add("Car [unwalkable]", vehicles.car(colour), (x, ROAD, z), yaw)
    for x, z in ((-17, 17.7), (10.5, 17.7), (-4, 26.4), (24, 26.4)):
        # Bulbs shine through walls, so those near the gallery must not reach far.
        lamps.lamp_post(node, (x, 0, z), Light(lamps.WARM, 36, 6.2 if z < 20 else 10))
    for x in (-14.5, 14.5, 19):
        planter = node.add("Planter [unwalkable]", exhibits.planter(2.6), (x, 0, 14.85))
        planter.decorate("Leaves", exhibits.planter_leaves(2.6))
    node.add("Bench [unwalkable]", outdoors.bench(), (-18.5, 0, 14.65))
    for x in (-20, 12):
        node.add("Tree [unwalkable]", outdoors.trunk(), (x, 0, 26.6), 0, 0.8).decorate(
            "Crown", outdoors.crown(), (0, 3, 0)
        )
