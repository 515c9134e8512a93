"""The examples' level: a hall, a library and a store beside a garden, with stairs to a balcony.

Its solids are plain boxes and drums under nested transforms, and tags in the nodes' names mark a door, a link, an
area, spawn points and patrol routes. All that `dressing` adds is tagged `ignore`.
"""

from functools import cache

from scripts.levels.courtyard import dressing
from scripts.levels.courtyard.dressing import ARCH, BALCONY, HEIGHT, SANDSTONE, STUCCO, THICKNESS
from scripts.levels.workshop import furniture, joinery, outdoors
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import cube, route
from scripts.levels.workshop.nodes import Node
from scripts.levels.workshop.shapes import Vector, box, drum

_box, _drum = cache(box), cache(drum)


def build() -> Node:
    root = Node("Courtyard")
    root.add("Ground", box(dressing.FLAGS, (48.5, 0.5, 30.5)), (0, -0.5, 0))
    for x, z, length, yaw in ((-24, -15, 48, 0), (24, -15, 30, -90), (24, 15, 48, 180), (-24, 15, 30, 90)):
        _wall(root, "Outer wall", (x, 0, z), length, yaw)
    for add in (_house, _garden, _balcony, _markers):
        add(root)
    dressing.dress_walls(root.add("Dressing [ignore]"))
    return root


def _wall(parent: Node, name: str, at: Vector, length: float, yaw: float, *arches: float) -> Node:
    """A wall along its own +X, with an arch at each of some distances along it."""
    wall = parent.add(name, at=at, yaw=yaw)
    ends = [-THICKNESS / 2, *(arch + side * ARCH / 2 for arch in arches for side in (-1, 1)), length + THICKNESS / 2]
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        wall.add("Wall", _box(STUCCO, (end - start, HEIGHT, THICKNESS), ((start + end) / 2, 0, 0)))
        wall.decorate("Footing", dressing.footing(end - start), ((start + end) / 2, 0, 0))
    for arch in arches:
        wall.add("Lintel", _box(STUCCO, (ARCH, HEIGHT - ARCH, THICKNESS), (arch, ARCH, 0)))
        wall.decorate("Arch", dressing.arch(), (arch, 0, 0))
    return wall


def _house(root: Node) -> None:
    house = root.add("House", at=(-24, 0, -15))
    roof = house.add("Roof [unwalkable]", box(SANDSTONE, (15, 0.3, 31)), (7, HEIGHT, 15))
    roof.decorate("Tiles", dressing.roof(), (0, 0.3, 0))
    front = _wall(house, "Front", (14, 0, 0), 30, -90, 4, 15, 26)
    front.add("Store door [door]", box(stock.PANELLING, (ARCH, ARCH, 0.2)), (26, 0, 0))
    _wall(house, "Library wall", (0, 0, 8), 14, 0, 3)
    _wall(house, "Store wall", (0, 0, 22), 14, 0, 3)

    hall = house.add("Hall", at=(7, 0, 15))
    hall.add("Table", box(stock.OAK, (5.5, 0.8, 1)))
    for side in (1, -1):
        aisle = hall.add("Aisle", scale=(1, 1, side))
        for x in (-3.6, 0, 3.6):
            column = aisle.add("Column", _drum(stock.MARBLE, 0.45, HEIGHT, sides=20), (x, 0, 3.8))
            column.decorate("Base and capital", joinery.column(stock.MARBLE, 0.55, HEIGHT))
    library = house.add("Library", at=(7, 0, 0))
    for x in (-3.5, 0, 3.5):
        bookcase = library.add("Bookcase", _box(stock.WALNUT, (0.7, 2.4, 3.9)), (x, 0, 2.25))
        bookcase.decorate("Books", dressing.books())
    store = house.add("Store", at=(7, 0, 27))
    for x, z, yaw in ((-5.6, 1.7, 0), (-4.1, 1.8, 12), (0.5, -1.2, 30), (1.8, -0.4, 5)):
        crate = store.add("Crate", _box(stock.BOARDS, (1.3, 1.5, 1.3)), (x, 0, z), yaw)
        crate.add("Battens [ignore]", furniture.crate(), scale=(1.36, 1.49, 1.36))
    dressing.dress_floors(house.add("Floors [ignore]"))


def _garden(root: Node) -> None:
    garden = root.add("Garden", at=(4, 0, 0))
    basin = garden.add("Basin [unwalkable]", drum(stock.WATER, 2.5, 0.7, sides=20))
    basin.decorate("Rim", outdoors.basin(), (0, 0.08, 0))
    fountain = garden.add("Fountain", drum(stock.MARBLE, 0.7, 2.4, sides=20))
    fountain.decorate("Bowls", dressing.fountain_top())
    for yaw in (0, 90, 180, 270):
        quarter = garden.add("Quarter", yaw=yaw)
        quarter.add("Hedge", _box(stock.HEDGE, (4.8, 2, 0.8), (5, 0, 7)))
        quarter.add("Hedge", _box(stock.HEDGE, (0.8, 2, 4.8), (7, 0, 5)))
        seat = quarter.add("Bench", _box(SANDSTONE, (2, 0.5, 0.6)), (4.4, 0, 4.4), 45)
        seat.decorate("Slats", outdoors.bench(), (0, 0.06, -0.03), 180, 1.05)
        quarter.decorate("Parterre", dressing.parterre())
    garden.add("Flower bed [volume area=flowers cost=4]", cube(), (0, -0.2, 12.9), scale=(12, 1, 3.4))
    for x in (-10, 10):
        tree = garden.add("Tree", at=(x, 0, -11.5))
        tree.add("Trunk", _drum(stock.BARK, 0.4, 3, sides=20))
        tree.add("Crown [unwalkable]", _drum(dressing.SHADE, 1.7, 2, sides=20), (0, 3, 0))
        tree.decorate("Foliage", dressing.foliage(blossom=x > 0))
    dressing.dress_garden(garden.add("Planting [ignore]"))


def _balcony(root: Node) -> None:
    balcony = root.add("Balcony", at=(21, 0, 0))
    balcony.add("Terrace", box(SANDSTONE, (5.5, BALCONY, 12)))
    for mirror in (1, -1):
        side = balcony.add("Side", scale=(1, 1, mirror))
        side.add("Parapet [see_through]", _box(STUCCO, (0.3, 0.9, 4.8)), (-2.6, BALCONY, 3.6))
        stairs = side.add("Stairs", at=(1, 0, 6))
        for step in range(11):
            height, z = BALCONY - (step + 1) / 4, 0.25 + step / 2
            stairs.add("Step", _box(SANDSTONE, (3.5, height, 0.5), (0, 0, z)))
        side.decorate("Terrace trim", dressing.terrace_half())
    ladder = balcony.add("Ladder [link single_file duration=1.5]", at=(-3.7, 0, 0))
    ladder.add("Ladder top", at=(1.9, BALCONY, 0))


def _markers(root: Node) -> None:
    markers = root.add("Markers")
    markers.add("Start [spawn=player]", at=(-21.5, 0, 0), yaw=90)
    markers.add("Lookout [spawn=guards]", at=(19.6, BALCONY, 3.5), yaw=-90)
    for at in ((4, 0, -12), (15, 0, 12), (15, 0, -7)):
        markers.add("Lair [spawn=zombies]", at=at)
    route(markers, "Garden round", ((13.5, 9.5), (13.5, -9.5), (-5.5, -9.5), (-5.5, 9.5)), stops=(1, 3))
    house_round = ((-12, -9.5), (-21, -9.5), (-22.5, -2), (-12, -2), (-8, -2), (-8, -11))
    route(markers, "House round", house_round, stops=(1, 3, 5))
