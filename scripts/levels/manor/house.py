"""The manor's walls, doors, windows, stairs and balcony."""

from dataclasses import replace

from scripts.levels.workshop import defences, furniture, joinery, lamps, outdoors
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, WEST, clip, door, link
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.rooms import Building, Finish, Room, ground
from scripts.levels.workshop.shapes import Vector, box

UPSTAIRS, EAVES = 3.6, 7.2
DOWN, UP = (0.0, 3.3), (UPSTAIRS, 6.9)
DOOR_WIDTH, DOOR_HEIGHT = 2.0, 2.5

# Name, place, the way it swings, price and the zone that it unlocks.
DOORS = (
    ("Dining room", (-5, 0, 5.5), WEST, 750, "west"),
    ("Kitchen", (-5, 0, -6), WEST, 750, "west"),
    ("Parlour", (5, 0, 5.5), EAST, 1000, "east"),
    ("Library", (5, 0, -6), EAST, 1000, "east"),
    ("Front door", (0, 0, 9), SOUTH, 1250, "yard"),
    ("Balcony", (0, UPSTAIRS, 9), SOUTH, 1000, "yard"),
    ("Bedroom", (-5, UPSTAIRS, 6.5), WEST, 500, ""),
    ("Nursery", (-5, UPSTAIRS, -6), WEST, 500, ""),
    ("Lumber room", (5, UPSTAIRS, 6.5), EAST, 750, ""),
    ("Box room", (5, UPSTAIRS, -6), EAST, 750, ""),
)
ARCHES = ((-9.5, 0, 0), (9.5, 0, 0), (-9.5, UPSTAIRS, 0))
# Place, the way in, and zone.
BARRICADES = (
    ((-2.8, 0, -9), SOUTH, "hall"),
    ((2.8, 0, -9), SOUTH, "hall"),
    ((-9.5, 0, -9), SOUTH, "west"),
    ((-14, 0, -3), EAST, "west"),
    ((-14, 0, 2.5), EAST, "west"),
    ((9.5, 0, -9), SOUTH, "east"),
    ((14, 0, -4.5), WEST, "east"),
    ((14, 0, 2.2), WEST, "east"),
)
# Place, and the way in.
WINDOWS = (
    *(((x, UPSTAIRS, 9), NORTH) for x in (-11.5, -7.5, -3, 3, 7.5, 11.5)),
    *(((x, 0, 9), NORTH) for x in (-11.5, -7.5, -3, 3, 7.5)),
    *(((x, UPSTAIRS, -9), SOUTH) for x in (-9.5, -2.8, 2.8, 9.5)),
    *(((x, UPSTAIRS, z), WEST if x > 0 else EAST) for x in (-14, 14) for z in (-4.5, 2.2)),
)


def build(node: Node) -> dict[str, Room]:
    building = Building(node)
    _cut_openings(building)
    rooms = _line_rooms(building)
    shell = building.shell((-14, -9, 14, 9), EAVES, Finish(stock.BRICK, stock.STONE, stock.ASHLAR, 0.7))
    for x in (-1.65, 1.65):
        shell.node.decorate("Lantern", lamps.wall_lantern(), *shell.wall(SOUTH, x, 2.2))
        shell.node.decorate("Lantern", lamps.wall_lantern(), *shell.wall(SOUTH, x, UPSTAIRS + 2.2))
    for y in (2.3, UPSTAIRS + 2.3):
        shell.node.shine(Light(lamps.WARM, 12, 6.5), (0, y, 10.6))
    roof = node.add("Roof [unwalkable]", box(stock.STONE, (29.2, 0.2, 19.2)), (0, EAVES, 0))
    roof.add("Slates", joinery.hipped_roof(stock.SLATE, 29.4, 19.4, 5), (0, 0.2, 0))
    roof.add("Gable", joinery.pediment(stock.STONE, 10, 2.4, 5), (0, 0.2, 7.2))
    for x in (-10, 10):
        roof.add("Chimney", joinery.chimney(stock.BRICK, 4.5), (x, 1, 3))
    _staircase(node.add("Staircase"))
    _balcony(node.add("Porch"))
    return rooms


def _cut_openings(building: Building) -> None:
    node, leaf = building.node.add("Openings"), joinery.door_leaf(stock.OAK, DOOR_WIDTH / 2, DOOR_HEIGHT)
    at: Vector
    for name, at, yaw, price, zone in DOORS:
        building.cut(at, DOOR_WIDTH, DOOR_HEIGHT)
        node.add("Door frame", joinery.door_frame(stock.WALNUT, DOOR_WIDTH, DOOR_HEIGHT), at, yaw)
        door(node, name, leaf, at, yaw, double=True, price=price, unlocks=zone)
    for at in ARCHES:
        building.cut(at, 3, 2.6)
        node.add("Arch", joinery.door_frame(stock.WALNUT, 3, 2.6), at)
    for at, inwards, zone in BARRICADES:
        _window(building, node, at, inwards)
        defences.barricade(node, at, inwards, zone)
    for at, inwards in WINDOWS:
        frame = _window(building, node, at, inwards)
        frame.add("Glass [see_through]", joinery.glazing(stock.PAINT, defences.WIDTH, defences.HEIGHT, gap=0.5))
        frame.decorate("Curtains", furniture.curtains(defences.WIDTH, 2.75), (0, -defences.SILL, 0.15))


def _window(building: Building, parent: Node, at: Vector, inwards: float) -> Node:
    sill = (at[0], at[1] + defences.SILL, at[2])
    building.cut(sill, defences.WIDTH, defences.HEIGHT)
    shape = joinery.window_frame(stock.PAINT, defences.WIDTH, defences.HEIGHT)
    frame = parent.add("Window frame [unwalkable]", shape, sill, inwards)
    clip(frame, (defences.WIDTH + 0.4, 2.6, 0.56), (0, -defences.SILL, 0))
    return frame


def _line_rooms(building: Building) -> dict[str, Room]:
    def papered(name: str, colour: str) -> Finish:
        return Finish(stock.WALLPAPER.dyed(f"{name} wallpaper", colour), stock.WALNUT, stock.PANELLING)

    green, red, blue = papered("green", "#6f8f78"), papered("red", "#a3504a"), papered("blue", "#66809f")
    tiled = Finish(stock.PLASTER, stock.PAINT, replace(stock.PAVING, name="tiles", colour="#a9c2b8", size=0.7), 1.5)
    plans = {
        "hall": ((-5, -9, 5, 9), DOWN, green, stock.CHEQUER),
        "kitchen": ((-14, -9, -5, 0), DOWN, tiled, stock.PAVING),
        "dining room": ((-14, 0, -5, 9), DOWN, red, stock.BOARDS),
        "library": ((5, -9, 14, 0), DOWN, green, stock.BOARDS),
        "parlour": ((5, 0, 14, 9), DOWN, papered("gold", "#bd9c5e"), stock.BOARDS),
        "gallery": ((-5, -9, 5, 9), UP, green, None),
        "nursery": ((-14, -9, -5, 0), UP, blue, stock.BOARDS),
        "bedroom": ((-14, 0, -5, 9), UP, red, stock.BOARDS),
        "lumber room": ((5, -9, 14, 9), UP, Finish(stock.BRICK, stock.WALNUT), stock.BOARDS),
    }
    void = {"hall": [(-2.8, -3, 2.8, 5.2)]}
    return {name: building.room(name.capitalize(), *plan, void.get(name, ())) for name, plan in plans.items()}


def _staircase(node: Node) -> None:
    """It rises northwards through a void, with a gallery all round."""
    top = UPSTAIRS
    node.add("Gallery floor", ground(stock.BOARDS, (-5, -9, 5, 9), top, [(-2.8, -3, 2.8, 5.2)], 0.5))
    node.add("Stairs", joinery.stairs(stock.PANELLING, stock.VELVET, 2.6, top, 6), (0, 0, 3), NORTH)
    for z in (-3, 5.2):
        node.decorate("Beam", box(stock.WALNUT, (5.9, 0.42, 0.3)), (0, top - 0.41, z + (0.14 if z > 0 else -0.14)))
    for side in (-1, 1):
        node.decorate("Beam", box(stock.WALNUT, (0.3, 0.4, 8.2)), (2.94 * side, top - 0.395, 1.1))
        x, edge = 1.24 * side, 2.9 * side
        rail = ((x, 0.2, 2.85), (x, top, -3.1), (edge, top, -3.1), (edge, top, 5.3), (side, top, 5.3))
        joinery.railing(node, stock.WALNUT, *rail)
        for z in (-3.15, 5.35):
            node.add("Column", joinery.column(stock.MARBLE, 0.22, top - 0.4), (2.95 * side, 0, z))
    link(node, "Gallery drop", (0, top, 5.9), (0, 0, 4.2), "drop", 0.8)


def _balcony(node: Node) -> None:
    top = UPSTAIRS
    node.add("Balcony floor", box(stock.PAVING, (16, 0.3, 3.85)), (0, top - 0.3, 11.075))
    node.decorate("Cornice", box(stock.STONE, (16.2, 0.34, 0.5)), (0, top - 0.4, 12.82))
    for x in (-7.7, -4.9, -1.9, 1.9, 4.9, 7.7):
        node.add("Column", joinery.column(stock.STONE, 0.26, top - 0.4), (x, 0, 12.75))
    node.add("Outside stairs", joinery.stairs(stock.ASHLAR, stock.STONE, 2.4, top, 6), (14, 0, 11.8), WEST)
    clip(node, (6, 7, 1.4), (11, 0, 9.9))
    node.add("Buttress [unwalkable]", box(stock.ASHLAR, (6, 1.2, 1.45)), (11, 0, 9.875))
    for x in (9.2, 11, 12.8):
        node.decorate("Bush", outdoors.bush(), (x, 1, 9.9), 60 * x, 0.8)
    joinery.railing(node, stock.IRON, (-7.9, top, 9.3), (-7.9, top, 12.9), (-5.4, top, 12.9))
    joinery.railing(node, stock.IRON, (-3.4, top, 12.9), (3.4, top, 12.9))
    joinery.railing(node, stock.IRON, (5.4, top, 12.9), (7.9, top, 12.9), (13.85, 0.2, 12.9))
    joinery.railing(node, stock.IRON, (7.9, top, 9.3), (7.9, top, 10.7), (13.85, 0.2, 10.7))
    for x in (-4.4, 4.4):
        link(node, "Balcony drop #", (x, top, 12.2), (x, 0, 14.2), "drop", 0.8)
