"""The start room in the west, the hub, a cold room to its north and a foundry to its south."""

from collections.abc import Mapping, Sequence
from itertools import product

from scripts.levels.arena.brushes import Texture, box, drum, point
from scripts.levels.arena.fittings import DOORWAY, FIRE, ICE, Opening, Place, Site
from scripts.levels.arena.textures import BRICK, CONCRETE, FLAGS, HAZARD, METAL, SKY, SLAG, STRIP, TREAD

NORTH, WEST, SOUTH, EAST = 0, 90, 180, 270  # Each wall, by the yaw that faces away from it.
HEIGHT = 7.0
_POSTS = {
    "hub": [(9, -8), (10, 1), (8, 8), (2, -8), (3, 8), (11, -4)],
    "north": [(-8, -35), (1, -36), (9, -33)],
    "south": [(-9, 34), (0, 35), (8, 35)],
}


def build(site: Site) -> None:
    _start_room(site)
    _hub(site)
    _north_room(site)
    _south_room(site)
    _hallway(site, (-17.5, 0, 0), 90, "Start door", "West door")
    _hallway(site, (0, 0, -16.5), 0, "Cistern door", "North door")
    _hallway(site, (0, 0, 16.5), 0, "South door", "Foundry door")
    for room, posts in _POSTS.items():
        for number, (x, z) in enumerate(posts, 1):
            site.entities.append(point("info_null", (x, 0, z), targetname=f"{room} {number}", nav_spawn="shooters"))


def _room(
    site: Site,
    middle: tuple[float, float],
    half: tuple[float, float],
    textures: tuple[Texture, Texture],
    openings: Mapping[int, Sequence[Opening]],
    skylight: float,
) -> None:
    """A floor and walls of two textures, under a beamed roof that is open for `skylight` metres round its middle."""
    (x, z), (across, along), (floor, walls) = middle, half, textures
    sides = {NORTH: (x, 0, z - along), SOUTH: (x, 0, z + along), WEST: (x - across, 0, z), EAST: (x + across, 0, z)}
    for yaw, at in sides.items():
        site.wall(at, yaw, along if yaw % 180 else across, HEIGHT, walls, openings.get(yaw, ()))
    parts = [box((-across, -1, -along), (across, 0, along), floor)]
    parts.append(box((-skylight, HEIGHT + 0.75, -skylight), (skylight, HEIGHT + 1, skylight), SKY))
    for side in (-1, 1):
        parts.append(box((side * skylight, HEIGHT, -along - 1), (side * (across + 1), HEIGHT + 1, along + 1), CONCRETE))
        parts.append(box((-skylight, HEIGHT, side * skylight), (skylight, HEIGHT + 1, side * (along + 1)), CONCRETE))
    beams = range(2 - int(across) // 4 * 4, int(across), 4)
    parts += [box((beam - 0.1875, HEIGHT - 0.5, -along), (beam + 0.1875, HEIGHT, along), METAL) for beam in beams]
    site.add(parts, (x, 0, z))


def _start_room(site: Site) -> None:
    ways: dict[int, list[Opening]] = {EAST: [DOORWAY], NORTH: [(-5.5, -0.5, 1.25), (1, 5, 3.25)]}
    _room(site, (-28, 0), (6, 6), (FLAGS, BRICK), ways, 2)
    site.entities.append(point("info_player_start", (-32, 0.75, 1.5), 105))
    for at, yaw in (((-22, 0, -4), EAST), ((-22, 0, 4), EAST), ((-28, 0, 6), SOUTH), ((-34, 0, 0), WEST)):
        site.torch(at, yaw, HEIGHT)
    site.sign((-22, 4, 0), EAST, "ARENA", "#ffb04a")
    site.sign((-25, 3.75, -6), NORTH, "COURSE")
    site.crates(-24.5, 5)


def _hub(site: Site) -> None:
    _room(site, (0, 0), (13, 12), (FLAGS, BRICK), {WEST: [DOORWAY], NORTH: [DOORWAY], SOUTH: [DOORWAY]}, 4.5)
    for side, along in product((-1, 1), (-7, 7)):
        site.torch((13 * side, 0, along * 6 / 7), EAST if side > 0 else WEST, HEIGHT)
        site.torch((along, 0, 12 * side), SOUTH if side > 0 else NORTH, HEIGHT)
        site.column(6 * side, along * 5.5 / 7, HEIGHT, BRICK)
    # A dark ground for the orb, as it is first seen.
    site.add(
        [box((-2.5, 0, 0), (2.5, 5, 0.25), METAL), box((-2.5, 5, 0), (2.5, 5.375, 0.375), HAZARD)], (13, 0, 0), EAST
    )
    for x in (-7.5, 7.5):
        site.pendant((x, HEIGHT, 0))
    site.sign((0, 4, -12), NORTH, "CISTERN")
    site.sign((0, 4, 12), SOUTH, "FOUNDRY", "#ffb04a")
    steps = [drum(CONCRETE, 0, 0.1875, 2.5), drum(TREAD, 0.1875, 0.375, 1.875)]
    pedestal = [
        drum(METAL, 0.375, 0.75, 0.75, 0.4375),
        drum(METAL, 0.75, 1.25, 0.4375),
        drum(METAL, 1.25, 1.5, 0.4375, 0.6875),
    ]
    site.add([*steps, *pedestal, drum(STRIP, 0.9375, 1, 0.46875), drum(STRIP, 1.5, 1.53125, 0.5)])
    site.entities.append(point("info_null", (0, 2.375, 0), targetname="Orb", role="orb"))
    for x, z, yaw in ((7.5, 0, 90), (-7.5, 2, 90), (1.5, -6.5, 0), (-1.5, 6.5, 0)):
        site.barrier(x, z, yaw)
    site.crates(-10.5, -9.5)
    site.crates(10.5, 9.5, 180)


def _north_room(site: Site) -> None:
    _room(site, (0, -30), (12, 9), (FLAGS, CONCRETE), {SOUTH: [DOORWAY]}, 2)
    for x, z in product((-6, 6), (-33.5, -26.5)):
        site.column(x, z, HEIGHT, CONCRETE)
    site.column(-2, -30, HEIGHT, CONCRETE)
    for z in (-34, -26):
        site.strip_light((-12, 3, z), WEST, 330)
        site.strip_light((12, 3, z), EAST, 330)
    site.strip_light((0, 3, -39), NORTH, 330)
    site.pendant((3, HEIGHT, -28))
    for x in (-6, 6):
        site.torch((x, 0, -39), NORTH, HEIGHT)
    site.barrier(2.5, -32, 0)
    site.crates(9.5, -23)


def _south_room(site: Site) -> None:
    _room(site, (0, 30), (12, 9), (TREAD, METAL), {NORTH: [DOORWAY]}, 2)
    for x in (-6, 6):
        site.column(x, 30, HEIGHT, BRICK)
        site.torch((x, 0, 21), NORTH, HEIGHT)
        site.torch((2 * x, 0, 30), EAST if x > 0 else WEST, HEIGHT)
    for x in (-7, 0, 7):
        furnace = [box((-2, 0, 0), (2, 0.75, 1), HAZARD, TREAD), box((-1.5, 0.75, 0), (1.5, 2.5, 0.5), SLAG)]
        furnace += [box((-2, 2.5, 0), (2, 3.5, 1), BRICK), box((-1, 3.5, 0), (1, HEIGHT, 0.75), BRICK)]
        furnace += [box((edge, 0.75, 0), (edge + 0.5, 2.5, 1), BRICK) for edge in (-2, 1.5)]
        furnace += [box((bar / 2 - 0.0625, 0.75, 0.75), (bar / 2 + 0.0625, 2.5, 0.875), METAL) for bar in range(-2, 3)]
        site.add(furnace, (x, 0, 39), SOUTH)
        site.light((x, 1.75, 37), FIRE, 330, flicker=0.35)
    for place in ((0, HEIGHT, 25.5), (-3.5, HEIGHT, 31), (3.5, HEIGHT, 31)):
        site.pendant(place)
    site.crates(0, 29.5)
    site.crates(-9.5, 24.5, 90)
    site.barrier(-4, 33.5, 0)
    site.barrier(4, 33.5, 0)


def _hallway(site: Site, at: Place, yaw: float, first: str, second: str) -> None:
    """Seven metres long, with a door in the wall of the room at each end."""
    parts = [box((-3, -1, -3.5), (3, 0, 3.5), TREAD), box((-3.5, 4, -3.5), (3.5, 5, 3.5), CONCRETE)]
    for side in (-1, 1):
        parts.append(box((2.5 * side, 0, -3.5), (3.5 * side, 4, 3.5), CONCRETE))
        parts += [box((2.3125 * side, 0, z - 0.125), (2.5 * side, 4, z + 0.125), METAL) for z in (-1.25, 1.25)]
    parts += [box((-2.5, 3.75, z - 0.125), (2.5, 4, z + 0.125), METAL) for z in (-1.25, 1.25)]
    site.add([*parts, box((-0.125, 3.9375, -0.875), (0.125, 4, 0.875), STRIP)], at, yaw)
    site.light((at[0], 3, at[2]), ICE, 170)
    for name, along in ((first, -4), (second, 4)):
        site.door(name, (at[0] + along, 0, at[2]) if yaw else (at[0], 0, at[2] + along), yaw)
