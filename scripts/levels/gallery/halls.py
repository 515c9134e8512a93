"""The gallery's exhibits, furniture and lamps. Light lies in pools, with dark ways between them along the walls."""

from scripts.levels.gallery.building import CEILING
from scripts.levels.workshop import exhibits, furniture, joinery, lamps, outdoors, paintings
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.lamps import COLD, WARM
from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, WEST, crates
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.paintings import circles, landscape, lilies, portrait, seascape, swirls
from scripts.levels.workshop.rooms import Room
from scripts.levels.workshop.shapes import Shape, Vector, box, card

PICTURE_LIGHT = Light("#ffe0b8", 60, 7, 44)
POOL = Light("#ffe0b8", 60, 7.5, 40)
RED_WALL = stock.PLASTER.dyed("red plaster", "#8f3838")
BLUE_WALL = stock.PLASTER.dyed("blue plaster", "#3d6188")
_LABEL = card(stock.CHINA, 0.2, 0.13, (0, 0, 0.01))
_NOTICES = box(stock.DEAL, (1.8, 1.1, 0.03), (0, -0.55, 0.015)) + furniture.papers().moved(
    (0, 0, 0.015), pitch=90, scale=(0.75, 1, 0.4)
)


def furnish_rooms(rooms: dict[str, Room]) -> None:
    for dress in (_red_hall, _sculpture_court, _blue_hall, _white_hall, _lobby, _store, _corridor, _security_room):
        dress(rooms[dress.__name__[1:].replace("_", " ")])


def _solid(room: Room, name: str, shape: Shape, at: Vector, yaw: float = 0) -> Node:
    return room.node.add(f"{name} [unwalkable]", shape, at, yaw)


def _hang(room: Room, side: float, along: float, picture: Shape, lit: bool = False) -> None:
    room.node.decorate("Painting", picture, *room.wall(side, along, 2.1))
    room.node.decorate("Label", _LABEL, *room.wall(side, along + picture.bounds[1][0] + 0.3, 1.4))
    if lit:
        lamps.spotlight(room.node, room.wall(side, along, CEILING, 2.2)[0], PICTURE_LIGHT, side, 55)


def prize(room: Room, side: float, along: float, picture: Shape, title: str, value: int) -> Node:
    """A painting to steal. It leaves a pale patch on the wall."""
    at, yaw = room.wall(side, along, 1.8)
    node = room.node.add("Prize #", picture, at, yaw).mark(role="loot", nav_ignore=True, title=title, value=value)
    width, height, _ = 2 * picture.bounds[1] - 0.05
    room.node.decorate("Patch", card(stock.LINEN, width, height, (0, 0, 0.01)), at, yaw)
    return node


def _showpiece(room: Room, side: float, along: float, picture: Shape, title: str, value: int) -> Node:
    """A prize that is lit and roped off."""
    room.node.decorate("Ropes", exhibits.stanchions(), *room.wall(side, along))
    lamps.spotlight(room.node, room.wall(side, along, CEILING, 2.2)[0], PICTURE_LIGHT, side, 56)
    return prize(room, side, along, picture, title, value)


def _viewpoint(room: Room, side: float, along: float, out: float = 2) -> None:
    """Where a visitor stands to look at a wall. Turns differ in length, so that the public does not move as one."""
    point = room.node.add("Viewpoint #", at=room.wall(side, along, 0, out)[0], yaw=side)
    point.mark(nav_station="painting", nav_activity="look", nav_duration=10 + round(abs(along + side)) % 8)


def _seat(room: Room, at: Vector, yaw: float = 0) -> None:
    """A bench, with a place just in front of it."""
    place = _solid(room, "Seat", exhibits.ottoman(), at, yaw).add("Sitter #", at=(0, 0, 0.8))
    place.mark(nav_station="bench", nav_activity="sit", nav_duration=22)


def _heading(room: Room, side: float, along: float, text: str, up: float = 4.2, scale: float = 1) -> None:
    words = card(stock.sign(text, "#ecd9a8", "#26221e", 0.35, 6), 2.1, 0.35, (0, 0, 0.02))
    room.node.decorate("Sign", words, *room.wall(side, along, up), scale)


def _exit_sign(room: Room, side: float, along: float) -> None:
    words = card(stock.sign("EXIT", "#eafff0", "#12a050", 1.6, 2), 0.5, 0.25, (0, 0.125, 0.085))
    room.node.decorate(
        "Exit sign", box(stock.PAINT, (0.54, 0.25, 0.08), (0, 0, 0.04)) + words, *room.wall(side, along, 2.65)
    )


def _sculpture(room: Room, work: Shape, at: Vector, yaw: float = 0, width: float = 0.7) -> None:
    _solid(room, "Plinth", exhibits.plinth(width), at, yaw).add("Sculpture", work, (0, 1.2, 0))


def _planter(room: Room, at: Vector, yaw: float = 0) -> None:
    _solid(room, "Planter", exhibits.planter(2.6), at, yaw).decorate("Leaves", exhibits.planter_leaves(2.6))


def _screen(room: Room, material: stock.Material, at: Vector, yaw: float, front: Shape, back: Shape) -> None:
    """A tall wall to walk round, with a painting on each side."""
    wall = _solid(room, "Screen", exhibits.partition(material, 4, 3), at, yaw)
    wall.decorate("Painting", front, (0, 1.75, 0.2))
    wall.decorate("Painting", back, (0, 1.75, -0.2), NORTH)


def _red_hall(room: Room) -> None:
    sitters = [paintings.painting(portrait, seed, 1.1, 1.5) for seed in range(4)]
    views = [paintings.painting(landscape, seed, 2.4, 1.5) for seed in range(3)]
    _showpiece(room, WEST, -6, paintings.painting(portrait, 5, 0.9, 1.2), "The Merchant in Gold", 400_000)
    for side, along, picture in (
        (WEST, -11, sitters[0]),
        (WEST, -1, sitters[2]),
        (NORTH, -19.5, sitters[3]),
        (NORTH, -10.5, sitters[1]),
        (SOUTH, -12.5, views[1]),
    ):
        _hang(room, side, along, picture)
    _heading(room, NORTH, -15, "VAULT", 3)
    lamps.spotlight(room.node, (-15, CEILING, -12), Light("#ffe0b8", 30, 7, 30), NORTH, 62)
    _hang(room, EAST, -6, views[2], lit=True)
    _screen(room, RED_WALL, (-15, 0, -6), EAST, views[1], sitters[2])
    _solid(room, "Seat", exhibits.ottoman(), (-12, 0, -6), EAST)
    _solid(room, "Partition", exhibits.partition(RED_WALL, 3.4), (-19.9, 0, -0.9))
    _solid(room, "Partition", exhibits.partition(RED_WALL, 3), (-20.1, 0, -11.4))
    _solid(room, "Showcase", exhibits.showcase(), (-13, 0, 0.4))
    _sculpture(room, exhibits.bust(stock.CHINA), (-9, 0, -13.2), -45)
    _exit_sign(room, SOUTH, -18)
    lamps.spotlight(room.node, (-12, CEILING, -1.8), POOL)


def _sculpture_court(room: Room) -> None:
    garden = paintings.painting(lilies, 4, 1.6, 1.1)
    _showpiece(room, NORTH, 0, garden, "The Water Garden", 450_000).mark(optional=True)
    _viewpoint(room, NORTH, 0)
    _seat(room, (0, 0, -8.2), NORTH)
    _sculpture(room, exhibits.figure(stock.CHINA).moved(scale=1.25), (0, 0, -6), 0, 1.8)
    lamps.spotlight(room.node, (0, CEILING, -1.8), Light("#ffe9cf", 70, 9, 30), NORTH, 32)
    for side, wall in ((-1, WEST), (1, EAST)):
        for z in (-8.3, -3.7):
            room.node.add("Column", joinery.column(stock.MARBLE, 0.38, CEILING), (5.6 * side, 0, z))
        _planter(room, (2.3 * side, 0, -6), EAST)
        _planter(room, (5 * side, 0, -12.2))
        _sculpture(room, exhibits.figure(stock.BRONZE), (7.2 * side, 0, -6), -90 * side, 1)
        _sculpture(room, exhibits.bust(stock.CHINA), (3.2 * side, 0, 1.3), NORTH)
        _hang(room, NORTH, 4.8 * side, paintings.painting(landscape, 1 + side, 2.4, 1.5))
        for z in (-10.5, -1.5):
            _heading(room, wall, z, "THE SEA" if side > 0 else "CLOSED")
    lamps.spotlight(room.node, (0, CEILING, 0), POOL)


def _blue_hall(room: Room) -> None:
    seas = [paintings.painting(seascape, seed, 2.4, 1.5) for seed in range(3)]
    pond = paintings.painting(lilies, 2, 3.4, 1.6)
    _hang(room, EAST, -6, paintings.painting(seascape, 4, 2.4, 1.5), lit=True)
    for side, along in ((EAST, -6), (NORTH, 10.8), (SOUTH, 10.8)):
        _viewpoint(room, side, along)
    for side, along, picture in (
        (EAST, -11, seas[1]),
        (EAST, -1, seas[2]),
        (SOUTH, 10.8, seas[0]),
        (SOUTH, 19.2, seas[1]),
        (WEST, -6, seas[2]),
        (NORTH, 10.8, seas[2]),
    ):
        _hang(room, side, along, picture)
    _hang(room, NORTH, 15, pond, lit=True)
    lamps.spotlight(room.node, (15, CEILING, -0.6), POOL)
    _screen(room, BLUE_WALL, (15.5, 0, -6), EAST, seas[0], seas[1])
    _solid(room, "Partition", exhibits.partition(BLUE_WALL, 3), (20.1, 0, -11.4))
    _solid(room, "Partition", exhibits.partition(BLUE_WALL, 3), (20.1, 0, -0.6))
    _solid(room, "Showcase", exhibits.showcase(), (10.6, 0, -8))
    _solid(room, "Showcase", exhibits.showcase(), (10.6, 0, -4))
    _seat(room, (15, 0, -11.2), NORTH)
    _sculpture(room, furniture.vase(stock.CHINA).moved(scale=1.4), (9, 0, -13.2))
    _heading(room, SOUTH, 15, "COLOUR")


def _white_hall(room: Room) -> None:
    works = [paintings.painting(style, seed, 2, 2, stock.SOOT) for seed in (1, 2) for style in (circles, swirls)]
    suns = paintings.painting(circles, 3, 1.2, 1.2, stock.SOOT)
    _showpiece(room, SOUTH, 15, suns, "Nine Suns", 300_000).mark(optional=True)
    for side, along in ((SOUTH, 15), (NORTH, 10.8), (NORTH, 19.2)):
        _viewpoint(room, side, along)
    for side, along, picture in (
        (NORTH, 10.8, works[0]),
        (NORTH, 19.2, works[3]),
        (SOUTH, 10.8, works[3]),
        (SOUTH, 19.2, works[2]),
    ):
        _hang(room, side, along, picture)
    _hang(room, EAST, 8, works[1], lit=True)
    _sculpture(room, exhibits.knot(stock.Material("red enamel", "#d43a22", roughness=0.25)), (15, 0, 8), EAST, 1.4)
    lamps.spotlight(room.node, (12, CEILING, 8), Light("#ffffff", 45, 8, 32), EAST, 50)
    _solid(room, "Partition", exhibits.partition(stock.PLASTER, 3), (10, 0, 11.6))
    _solid(room, "Partition", exhibits.partition(stock.PLASTER, 3), (20, 0, 11.6))
    _seat(room, (19.6, 0, 8), EAST)
    _sculpture(room, exhibits.knot(stock.STEEL).moved(scale=0.6), (21, 0, 3), -45)


def _lobby(room: Room) -> None:
    lamps.chandelier(room.node, (0, CEILING, 9), 1.2, Light(WARM, 30, 8))
    room.node.decorate("Rug", furniture.rug(3.2, 7), (0, 0, 9))
    desk = _solid(room, "Desk", exhibits.partition(stock.PANELLING, 3.6), (-4.6, 0, 9.5), EAST)
    desk.decorate("Vase", furniture.vase(stock.BRONZE), (1.3, 1.2, 0), scale=0.7)
    desk.decorate("Tickets", card(stock.sign("TICKETS", "#ecd9a8", "#26221e", 0.35), 1.2, 0.3), (0, 0.85, 0.21))
    room.node.decorate("Chair", furniture.chair(), (-5.6, 0, 9), 70)
    _solid(room, "Bookcase", furniture.bookcase(), *room.wall(WEST, 9.5))
    _solid(room, "Sofa", furniture.sofa(stock.VELVET, 2.4), *room.wall(EAST, 11.5, 0, 0.55))
    for side in (-1, 1):
        _planter(room, (4.8 * side, 0, 2.75))
        _solid(room, "Plant [see_through]", outdoors.pot_plant(), (2.3 * side, 0, 13.2))
        _hang(room, NORTH, 4.8 * side, paintings.painting(seascape if side > 0 else landscape, 0, 2.4, 1.5))
        _viewpoint(room, NORTH, 4.8 * side, 2.45)
    _heading(room, NORTH, 0, "SCULPTURE", 4.4)
    _heading(room, EAST, 8, "COLOUR")
    _heading(room, WEST, 4.5, "STAFF ONLY", 3)


def _store(room: Room) -> None:
    lamps.strip_light(room.node, (-17.5, 3.6, 9), Light(COLD, 7, 5), flicker=0.6)
    for side, along in ((EAST, 8), (EAST, 10.2), (EAST, 12.4), (SOUTH, -17.5)):
        _solid(room, "Shelves", furniture.shelving(), *room.wall(side, along))
    for x, z, yaw in ((-21.2, 6.6, 0), (-20.1, 6.5, 12), (-21.1, 13.1, 5)):
        _solid(room, "Crate", furniture.crate(), (x, 0, z), yaw).scale = (1, 1.25, 1)
    stacked = paintings.painting(landscape, 2, 2.4, 1.5).moved((0, 0.87, 0.25), pitch=-14)
    room.node.decorate("Stored painting", stacked, *room.wall(WEST, 4))
    _exit_sign(room, WEST, 10)
    crates(room.node, (-19.6, 0, 13.1))


def _corridor(room: Room) -> None:
    _heading(room, SOUTH, -12.7, "SECURITY", 1.9, 0.5)
    lamps.strip_light(room.node, (-11, 3, 4.5), Light(COLD, 2.5, 3.4))
    _solid(room, "Lockers", furniture.cabinet(stock.STEEL, 2.4, 2), *room.wall(NORTH, -11))


def _security_room(room: Room) -> None:
    room.node.decorate("Monitors", exhibits.monitors(), *room.wall(SOUTH, -11)).shine(
        Light("#8fd0ff", 5, 4), (0, 1.6, 1.2)
    )
    table = _solid(room, "Desk", furniture.table(stock.STEEL, 3, 0.9), (-11, 0, 13.35))
    table.decorate("Papers", furniture.papers().moved(scale=(1, 1, 0.35)), (0, 0.765, 0))
    room.node.decorate("Notices", _NOTICES, *room.wall(WEST, 11.6, 1.8))
    _solid(room, "Lockers", furniture.cabinet(stock.STEEL, 1.8, 2), *room.wall(EAST, 9.5))
    room.node.decorate("Chair", furniture.chair(), (-9.9, 0, 12.6), -30)
    desk = _solid(room, "Camera desk", exhibits.console(), *room.wall(WEST, 9))
    desk.add("Console", at=(0, 1, 0.5)).mark(role="console")
