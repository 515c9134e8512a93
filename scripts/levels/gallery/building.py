"""The gallery's walls, doors, front and roof."""

import math
from dataclasses import replace

import numpy as np

from scripts.levels.workshop import exhibits, joinery, lamps
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, door, link
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.rooms import WALL, Building, Finish, Rectangle, Room, ground
from scripts.levels.workshop.shapes import Shape, border, box, card, join, rod, slab, spread, wire

CEILING, ROOF = 5.0, 5.3
OUTLINE: Rectangle = (-22, -14, 22, 14)
VAULT: Rectangle = (-19, -18.6, -11, -14.02)  # Its south wall stands just clear of the outer one.
HATCH: Rectangle = (10, -7, 12, -5)
SKYLIGHTS: dict[str, list[Rectangle]] = {
    "red hall": [(-17, -9, -13, -3)],
    "sculpture court": [(-4, -9.5, 4, -2.5)],
    "blue hall": [(14, -9, 18, -3), HATCH],
    "white hall": [(13, 6, 17, 10)],
}
DOORS = (
    ("Service door", (-22, 0, 10), EAST),
    ("Store door", (-18, 0, 2), SOUTH),
    ("Security door", (-11, 0, 7), SOUTH),
)
# Place, yaw, width and height.
ARCHES = (
    *(((x, 0, z), EAST, 2.6, 3.4) for x in (-8, 8) for z in (-10.5, -1.5)),
    ((0, 0, 2), SOUTH, 4, 3.8),
    ((15, 0, 2), SOUTH, 2.6, 3.4),
    ((8, 0, 8), EAST, 2.6, 3.4),
    ((-8, 0, 4.5), EAST, 1.6, 2.4),
    ((-14, 0, 4.5), EAST, 1.6, 2.4),
)
STEEL_DOOR = stock.Material("steel door", "#4d6470", roughness=0.5)


def build(node: Node) -> dict[str, Room]:
    building = Building(node)
    _cut_openings(building)
    rooms = _line_rooms(building)
    for name in (*SKYLIGHTS, "lobby"):
        _coffer(rooms[name])
    shell = building.shell(OUTLINE, ROOF, Finish(stock.ASHLAR, stock.STONE))
    _front(shell)
    node.add("Vault roof [unwalkable]", box(stock.STONE, (8.6, 0.4, 4.7)), (-15, 3.22, -16.55))
    for x, z, width, depth in ((-19.1, -16.5, 0.3, 4.6), (-10.9, -16.5, 0.3, 4.6), (-15, -18.7, 8.5, 0.3)):
        node.add("Vault wall [unwalkable]", box(stock.STONE, (width, 3.22, depth)), (x, 0, z))
    _roof(node.add("Roof", at=(0, ROOF, 0)))
    return rooms


def _cut_openings(building: Building) -> None:
    node = building.node.add("Openings")
    for name, at, yaw in DOORS:
        building.cut(at, 1.4, 2.3)
        node.add("Door frame", joinery.door_frame(stock.PAINT, 1.4, 2.3), at, yaw)
        door(node, name, joinery.door_leaf(STEEL_DOOR, 1.4, 2.3), at, yaw, nav_opens_for="npc+police")
    building.cut((-15, 0, -14), 1.6, 2.4)
    node.add("Door frame", joinery.door_frame(stock.STEEL, 1.6, 2.4), (-15, 0, -14))
    door(node, "Vault door", _vault_leaf(1.6, 2.4), (-15, 0, -14), SOUTH, nav_key="vault")
    building.cut((0, 0, 14), 2.4, 3)
    node.add("Door frame", joinery.door_frame(stock.MARBLE, 2.4, 3), (0, 0, 14))
    glazed = joinery.door_leaf(stock.BRASS, 1.2, 3, glazed=True)
    door(
        node,
        "Front door",
        glazed,
        (0, 0, 14),
        NORTH,
        double=True,
        nav_see_through=True,
        nav_open=True,
        nav_opens_for="npc+police+visitors",
    )
    for foot, yaw, width, height in ARCHES:
        building.cut(foot, width, height)
        node.add("Arch", joinery.door_frame(stock.MARBLE, width, height), foot, yaw)
    for x in (-4.8, 4.8):
        building.cut((x, 1.2, 14), 2.6, 2.6)
        frame = node.add("Window frame [unwalkable]", joinery.window_frame(stock.MARBLE, 2.6, 2.6), (x, 1.2, 14))
        frame.add("Glass [see_through]", joinery.glazing(stock.IRON, 2.6, 2.6))


def _vault_leaf(width: float, height: float) -> Shape:
    """A slab with bolts and a wheel on each face, along +X from its hinge."""
    hub = (width / 2, 1.65, 0.1)
    rim = [(hub[0] + 0.3 * math.cos(a), hub[1] + 0.3 * math.sin(a), 0.16) for a in np.linspace(0, math.tau, 13)]
    wheel = wire(stock.BRASS, rim, 0.025) + join(rod(stock.BRASS, hub, point, 0.018) for point in rim[:-1:2])
    bolts = join(box(stock.IRON, (width - 0.16, 0.1, 0.04), (width / 2, y, 0.08)) for y in (0.3, 0.75, height - 0.3))
    face = wheel + bolts
    return box(STEEL_DOOR, (width, height, 0.14), (width / 2, 0, 0)) + face + face.moved((width, 0, 0), yaw=180)


def _line_rooms(building: Building) -> dict[str, Room]:
    def hung(name: str, colour: str) -> Finish:
        return Finish(stock.WALLPAPER.dyed(f"{name} silk", colour), stock.PAINT, stock.PLASTER, 0.9)

    plain = Finish(stock.PLASTER, stock.STEEL, stock.PLASTER.dyed("green paint", "#7c948c"), 1.3)
    pale_boards = replace(stock.BOARDS, name="pale boards", colour="#cdb48e")
    plans = {
        "red hall": ((-22, -14, -8, 2), CEILING, hung("red", "#a83c3c"), stock.BOARDS),
        "sculpture court": ((-8, -14, 8, 2), CEILING, Finish(stock.ASHLAR, stock.MARBLE), stock.MARBLE),
        "blue hall": ((8, -14, 22, 2), CEILING, hung("blue", "#44709f"), stock.BOARDS),
        "white hall": ((8, 2, 22, 14), CEILING, Finish(stock.PLASTER, stock.PAINT), pale_boards),
        "lobby": ((-8, 2, 8, 14), CEILING, Finish(stock.PLASTER, stock.WALNUT, stock.PANELLING), stock.CHEQUER),
        "store": ((-22, 2, -14, 14), 3.6, Finish(stock.BRICK, stock.STONE), stock.STONE),
        "corridor": ((-14, 2, -8, 7), 3.0, plain, stock.PAVING),
        "security room": ((-14, 7, -8, 14), 3.0, plain, stock.PAVING),
        "vault": (VAULT, 3.2, Finish(stock.PLASTER.dyed("vault paint", "#9aa4ab"), stock.STEEL), stock.MARBLE),
    }
    return {
        name: building.room(name.capitalize(), area, (0, height), finish, floor, SKYLIGHTS.get(name, ()))
        for name, (area, height, finish, floor) in plans.items()
    }


def _coffer(room: Room) -> None:
    """Beams across a ceiling, clear of its skylights."""
    west, north, east, south = room.area
    x, z = (west + east) / 2, (north + south) / 2
    beams = join(
        box(stock.PAINT, (east - west - WALL, 0.3, 0.4), (0, -0.305, along)) for along in (north + 3 - z, south - 3 - z)
    )
    beams += box(stock.PAINT, (0.4, 0.28, south - north - WALL), (east - 1.4 - x, -0.285, 0)).paired()
    room.node.decorate("Beams", beams, (x, CEILING, z))


def _front(shell: Room) -> None:
    node = shell.node
    portico = node.add("Portico [unwalkable]", box(stock.STONE, (16, 0.9, 1.7), (0, 4.6, 0)), (0, 0, 15))
    portico.add("Pediment", joinery.pediment(stock.STONE, 16, 2.2, 1.7), (0, 5.5, 0))
    portico.decorate(
        "Name", card(stock.sign("GALLERY OF ART", "#ffe2a6", "#3a3630", 0.9, 8), 5.6, 0.7), (0, 5.05, 0.87)
    )
    for x in (-7.3, -2.4, 2.4, 7.3):
        portico.add("Column", joinery.column(stock.MARBLE, 0.42, 4.6), (x, 0, 0.35))
    portico.shine(Light(lamps.WARM, 26, 7), (0, 3.6, 1.6))
    for x, text, colour in (
        (-17, "OLD MASTERS", "#7d2626"),
        (-12, "SCULPTURE", "#2f5a4a"),
        (12, "THE SEA", "#27507c"),
        (17, "COLOUR", "#a8741c"),
    ):
        banner = card(stock.sign(text, "#f2e6c4", colour, 0.12, 3), 3.3, 1.1).moved(roll=90)
        node.decorate("Banner", banner, *shell.wall(SOUTH, x, 2.9, 0.06))
    for x in (-21.6, -14.5, -9.5, 9.5, 14.5, 21.6):
        node.decorate("Pilaster", box(stock.STONE, (0.7, ROOF - 0.2, 0.16)), *shell.wall(SOUTH, x, 0, 0.06))
    node.decorate("Lantern", lamps.wall_lantern(), (-22.15, 2.9, 11.6), -90).shine(
        Light(lamps.WARM, 6, 4), (0, 0, 0.9), flicker=0.4
    )


def _roof(node: Node) -> None:
    holes = [hole for group in SKYLIGHTS.values() for hole in group]
    node.add("Felt", ground(stock.ASPHALT, (-22.15, -14.15, 22.15, 14.15), holes=holes))
    for hole in holes:
        west, north, east, south = hole
        width, depth, middle = east - west, south - north, ((west + east) / 2, 0, (north + south) / 2)
        height = 0.1 if hole is HATCH else 0.55
        kerb = border(stock.PAINT, width - 0.04, depth - 0.04, 0.2, height + 0.4, (0, 0.02 - depth / 2, 0))
        skylight = node.add("Skylight [unwalkable]", kerb.moved((0, height / 2 - 0.2, 0), pitch=90), middle)
        if hole is HATCH:
            lid = joinery.glazing(stock.PAINT, 2.1, 2.1) + border(stock.PAINT, 2.1, 2.1, 0.08, 0.08)
            skylight.add("Lid [see_through]", lid.moved(pitch=-12), (0, 0.1, -1.1))
            skylight.decorate("Rope", rod(stock.DEAL, (0, 0.1, -0.95), (0, 0.5 - ROOF, -0.9), 0.025, sides=5))
        else:
            skylight.add("Glass [see_through]", _lantern_roof(width + 0.2, depth + 0.2), (0, height, 0))
    link(node, "Skylight drop", (11, 0, -4.1), (11, -ROOF, -6), "drop", 1.2)
    _roof_furniture(node)


def _roof_furniture(node: Node) -> None:
    x: float
    # The gap in the west parapet is where the stairs arrive.
    for x, z, width, depth in (
        (0, -14, 44.4, 0.4),
        (0, 14, 44.4, 0.4),
        (22, 0, 0.4, 27.6),
        (-22, 4.5, 0.4, 18.6),
        (-22, -10.5, 0.4, 6.6),
    ):
        node.add("Parapet [unwalkable]", box(stock.STONE, (width, 0.9, depth)), (x, 0, z))
    for x, z, yaw in ((-12, 6, 0), (-9, 6, 0), (3, 7, EAST), (6.5, -11, 0), (-18, -12, 0)):
        node.add("Air conditioner [unwalkable]", exhibits.air_conditioner(), (x, 0, z), yaw)
    node.add("Chimney [unwalkable]", joinery.chimney(stock.BRICK, 2.2), (-7, 0, -12))
    node.decorate("Lantern", lamps.lantern(), (12.7, 0, -4.6)).shine(Light(lamps.WARM, 3, 3.5), (0, 0.7, 0))


def _lantern_roof(width: float, depth: float) -> Shape:
    """Glass on iron rafters, with its ridge along Z."""
    half, rise = width / 2, width / 5
    rafters = join(
        rod(stock.IRON, (half, 0, z), (0, rise, z), 0.045) for z in spread(-depth / 2 - 0.45, depth / 2 + 0.45, 1)
    )
    ridge = rod(stock.IRON, (0, rise, -depth / 2), (0, rise, depth / 2), 0.06)
    return slab(stock.GLASS, [(-half, 0), (half, 0), (0, rise)], depth) + rafters.paired() + ridge
