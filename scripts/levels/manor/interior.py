"""The manor's furniture and lamps. Each room keeps a clear way round, for running from a crowd."""

from scripts.levels.workshop import furniture, lamps, outdoors, paintings
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.defences import wall_gun
from scripts.levels.workshop.lamps import COLD, FIRE, WARM
from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, WEST, crates, furnish
from scripts.levels.workshop.nodes import Light
from scripts.levels.workshop.rooms import Room
from scripts.levels.workshop.shapes import box

CEILING = 3.3
ROOM_LIGHT = Light(WARM, 20, 7.5)
GREEN_PLUSH = stock.VELVET.dyed("green velvet", "#35573f")
_FALLEN_CHAIR = furniture.chair().moved((0, 0.24, 0.5), pitch=-90)
# Signs of a struggle: the room, x and z.
STAINS = (
    ("hall", 2.4, 4),
    ("hall", -2.8, -7.6),
    ("kitchen", -8, -3),
    ("dining room", -12, 2.4),
    ("library", 11.6, -5),
    ("parlour", 7, 6),
    ("gallery", -3.8, 6.8),
    ("bedroom", -9.5, 4),
)
PAPERS = (
    ("hall", -2.6, 3.4),
    ("library", 8.4, -3),
    ("library", 11, -7),
    ("nursery", -7.6, -6.4),
    ("lumber room", 8, 5),
)
FALLEN_CHAIRS = (("dining room", -6, 8), ("kitchen", -6.2, -4), ("gallery", 4.1, -8.1))


def furnish_rooms(rooms: dict[str, Room]) -> None:
    for dress in (_hall, _gallery, _kitchen, _dining_room, _library, _parlour, _nursery, _bedroom, _lumber_room):
        dress(rooms[dress.__name__[1:].replace("_", " ")])
    for name, x, z in STAINS:
        rooms[name].node.decorate("Stain", furniture.stain(), (x, rooms[name].y, z), 90 * x + 50 * z, 0.8 + abs(z) / 12)
    for name, x, z in PAPERS:
        rooms[name].node.decorate("Papers", furniture.papers(), (x, rooms[name].y, z), 70 * x)
    for name, x, z in FALLEN_CHAIRS:
        rooms[name].node.decorate("Fallen chair", _FALLEN_CHAIR, (x, rooms[name].y, z), 50 * x)


def _portrait(room: Room, side: float, along: float, seed: int, up: float = 2.05) -> None:
    room.node.decorate("Portrait", paintings.painting(paintings.portrait, seed, 0.8, 1.1), *room.wall(side, along, up))


def _view(room: Room, side: float, along: float, seed: int, up: float = 2.1) -> None:
    style = paintings.seascape if seed == 2 else paintings.landscape
    room.node.decorate("Painting", paintings.painting(style, seed, 1.5, 1), *room.wall(side, along, up))


def _sideboard(room: Room, side: float, along: float) -> None:
    sideboard = furnish(room.node, "Sideboard", furniture.cabinet(stock.WALNUT, 1.8, 0.9), *room.wall(side, along))
    sideboard.decorate("Vase", furniture.vase(stock.CHINA), (-0.5, 0.9, 0.3), scale=0.8)
    for x in (0.3, 0.6):
        sideboard.decorate("Candle", furniture.candlestick(), (x, 0.9, 0.3))


def _hearth(room: Room, side: float, along: float) -> None:
    fire = furnish(room.node, "Fireplace", furniture.fireplace(), *room.wall(side, along))
    fire.shine(Light(FIRE, 9, 5.5), (0, 0.6, 0.9), flicker=0.5)
    for x in (-0.9, 0.9):
        fire.decorate("Candle", furniture.candlestick(), (x, 1.42, 0.35))
    _view(room, side, along, 2, 2.3)


def _hall(room: Room) -> None:
    node = room.node
    node.decorate("Rug", furniture.rug(3.4, 4.4), (0, 0, 6))
    node.decorate("Rug", furniture.rug(3.4, 4.4), (0, 0, -6), EAST)
    lamps.pendant(node, (0, CEILING, -6.2), Light(WARM, 17, 7), flicker=0.25)
    furnish(node, "Clock", furniture.clock(), *room.wall(NORTH, 0))
    _sideboard(room, EAST, 0)
    _view(room, EAST, 0, 0)
    wall_gun(node, room.wall(WEST, 0), "pistol", 250, "hall")
    for side in (EAST, WEST):
        for z in (-1.6, 1.6):
            node.decorate("Sconce", lamps.sconce(), *room.wall(side, z, 2.1))
        node.shine(Light(WARM, 5, 4), room.wall(side, 0, 2.2, 1)[0])
        _portrait(room, side, -3.3, int(side > 0))
        _portrait(room, side, 3.1, 2 + (side > 0))
        furnish(node, "Plant", outdoors.pot_plant(), room.wall(side, 8.2, 0, 0.5)[0])
    crates(node, (-4.2, 0, -8.1), (3.9, 0, -3.9))


def _gallery(room: Room) -> None:
    node = room.node
    lamps.chandelier(node, (0, room.y + CEILING, 3.4), 1.9, Light(WARM, 55, 11))
    lamps.pendant(node, (0, room.y + CEILING, -6), Light(WARM, 12, 6))
    node.decorate("Rug", furniture.rug(3.4, 4.4), (0, room.y, -6), EAST)
    _sideboard(room, NORTH, 0)
    _portrait(room, NORTH, 0, 0)
    for side in (EAST, WEST):
        _view(room, side, 0.3, int(side > 0))
        for index, z in enumerate((-2.6, 3.2)):
            _portrait(room, side, z, index + 2 * (side < 0))


def _kitchen(room: Room) -> None:
    node, counter = room.node, furniture.cabinet(stock.PAINT, 2.4, 0.9, stock.OAK)
    lamps.pendant(node, (-9.5, CEILING, -4.5), Light(COLD, 16, 7.5), flicker=0.7)
    furnish(node, "Stove", furniture.stove(), *room.wall(WEST, -6.4))
    for place in (room.wall(NORTH, -12.4), room.wall(NORTH, -6.6), room.wall(EAST, -1.8)):
        top = furnish(node, "Counter", counter, *place)
        top.decorate("Jar", furniture.vase(stock.TERRACOTTA), (0.7, 0.9, 0.3), scale=0.7)
        top.decorate("Plate", furniture.plate(), (-0.3, 0.9, 0.35))
    table = furnish(node, "Table", furniture.table(stock.DEAL, 2.4, 1.1), (-9.5, 0, -4.5))
    table.decorate("Jug", furniture.vase(stock.CHINA), (0.5, 0.78, 0), scale=0.6)
    for at in ((-13.3, 0, -0.7), (-12.45, 0, -0.65)):
        furnish(node, "Barrel", furniture.barrel(), at)


def _dining_room(room: Room) -> None:
    node = room.node
    lamps.chandelier(node, (-9.5, CEILING, 4.8), 0.7, ROOM_LIGHT)
    node.decorate("Rug", furniture.rug(3.4, 4.4), (-9.5, 0, 4.8), EAST)
    setting = furniture.table(stock.WALNUT, 3.2, 1.1)
    for x in (-1, 0, 1):
        place = furniture.chair().moved((x, 0, -0.55)) + furniture.plate().moved((x, 0.78, -0.33))
        setting += place.ring(2) + furniture.candlestick().moved((x, 0.78, 0))
    furnish(node, "Dining table", setting, (-9.5, 0, 4.8))
    _hearth(room, WEST, 6.2)
    _sideboard(room, NORTH, -12.6)
    _portrait(room, NORTH, -12.6, 1)
    _portrait(room, NORTH, -6.5, 3)
    wall_gun(node, room.wall(EAST, 2.2), "shotgun", 750, "west")


def _library(room: Room) -> None:
    node = room.node
    lamps.chandelier(node, (9.5, CEILING, -4.5), 0.7, ROOM_LIGHT)
    node.decorate("Rug", furniture.rug(3.4, 4.4), (9.5, 0, -4.5))
    for side, along in ((NORTH, 7), (NORTH, 12), (EAST, -7.2), (EAST, -1.8), (SOUTH, 6.5), (SOUTH, 12.3)):
        furnish(node, "Bookcase", furniture.bookcase(), *room.wall(side, along))
    desk = furniture.table(stock.WALNUT, 2, 1) + furniture.chair().moved((0, 0, -0.6), 15)
    desk += furniture.candlestick().moved((0.6, 0.78, 0)) + box(stock.LINEN, (0.45, 0.04, 0.3), (-0.1, 0.78, 0))
    furnish(node, "Desk", desk, (9.6, 0, -4.5), WEST)
    wall_gun(node, room.wall(WEST, -2.6), "rifle", 1200, "east")


def _parlour(room: Room) -> None:
    node = room.node
    lamps.standard_lamp(node, (9.2, 0, 4), Light(WARM, 14, 7))
    node.decorate("Rug", furniture.rug(3.4, 4.4), (11, 0, 5.6))
    _hearth(room, EAST, 5.8)
    furnish(node, "Sofa", furniture.sofa(GREEN_PLUSH, 2.4), (9.3, 0, 5.4), EAST)
    furnish(node, "Armchair", furniture.sofa(GREEN_PLUSH, 1.1), (12, 0, 8.2), NORTH)
    furnish(node, "Piano", furniture.piano(), *room.wall(WEST, 2))
    _view(room, WEST, 2, 1, 2.2)
    _view(room, SOUTH, 11.5, 0)
    _sideboard(room, NORTH, 12.6)
    _portrait(room, NORTH, 12.6, 2)
    _portrait(room, NORTH, 6.5, 0)


def _nursery(room: Room) -> None:
    node = room.node
    lamps.pendant(node, (-9.5, room.y + CEILING, -4.5), Light(WARM, 15, 7), flicker=0.5)
    node.decorate("Rug", furniture.rug(3.4, 4.4), (-9.5, room.y, -4.5), 20)
    furnish(node, "Bed", furniture.bed(), *room.wall(WEST, -1.1))
    furnish(node, "Wardrobe", furniture.cabinet(stock.PAINT, 1.8, 2.2), *room.wall(EAST, -2))
    furnish(node, "Bookcase", furniture.bookcase(), *room.wall(NORTH, -6.8))
    furnish(node, "Chair", furniture.chair(), (-9.6, room.y, -4.6), 140)
    _view(room, WEST, -1.3, 2, 2.3)


def _bedroom(room: Room) -> None:
    node = room.node
    lamps.chandelier(node, (-9.5, room.y + CEILING, 4.5), 0.7, ROOM_LIGHT)
    node.decorate("Rug", furniture.rug(3.4, 4.4), (-10.6, room.y, 5.6), EAST)
    furnish(node, "Bed", furniture.bed(), *room.wall(WEST, 5.6))
    _view(room, WEST, 5.6, 1, 2.3)
    furnish(node, "Wardrobe", furniture.cabinet(stock.WALNUT, 1.8, 2.2), *room.wall(NORTH, -12.6))
    _sideboard(room, NORTH, -6.5)
    _portrait(room, NORTH, -6.5, 0)
    wall_gun(node, room.wall(EAST, 2.8), "shotgun", 750, "hall")


def _lumber_room(room: Room) -> None:
    node, y = room.node, room.y
    for z in (-4.5, 4.5):
        lamps.pendant(node, (9.5, y + CEILING, z), Light(WARM, 13, 7), flicker=0.4 * (z > 0))
    for z in (-6, -3, 0, 3, 6):
        node.decorate("Beam", box(stock.WALNUT, (8.7, 0.3, 0.25)), (9.5, y + CEILING - 0.31, z))
    stack = furniture.crate() + furniture.crate().moved((0.1, 0, 1.1), 8) + furniture.crate().moved((0, 1, 0.5), 25)
    for x, z, yaw in ((9.5, -1.6, 0), (13.1, 7.1, 0), (12, -8.2, EAST)):
        furnish(node, "Crates", stack, (x, y, z), yaw)
    furnish(node, "Covered sofa", furniture.sofa(stock.LINEN, 2.4), (9.5, y, 1.5), WEST)
    furnish(node, "Shelves", furniture.shelving(), *room.wall(EAST, -1.2))
    furnish(node, "Barrel", furniture.barrel(), (5.7, y, -8.3))
    wall_gun(node, room.wall(WEST, 0), "rifle", 1200, "hall")
    crates(node, (6.2, y, 3), (12.6, y, -6.2))
