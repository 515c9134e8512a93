"""The movement course: north from the start room up one lane, and back down the other."""

from scripts.levels.arena.brushes import Entity, box, point, slab
from scripts.levels.arena.fittings import FIRE, Place, Site
from scripts.levels.arena.rooms import EAST, NORTH, SOUTH, WEST
from scripts.levels.arena.textures import BRICK, CONCRETE, FLAGS, HAZARD, METAL, SKY, SLAG, STRIP, TREAD

OUT, BACK = -25.0, -31.0  # The middle of each lane, in x.
_HALF, _NEAR, _FAR, _HEIGHT = 2.5, -7.0, -78.0, 9.0
_DECK = 3.75
_PIT = 1.25


def build(site: Site) -> None:
    _shell(site)
    _way_out(site)
    _way_back(site)


def _shell(site: Site) -> None:
    west, east = BACK - _HALF, OUT + _HALF
    site.add([box((x, -2, _FAR), (x + 1, _HEIGHT, _NEAR), BRICK) for x in (west - 1, east)])
    site.add([box((BACK + _HALF, -2, _FAR + 6), (OUT - _HALF, _HEIGHT, _NEAR), BRICK)])
    site.add([box((west - 1, -2, _FAR - 1), (east + 1, _HEIGHT, _FAR), BRICK)])
    site.add([box((west - 1, 7, _NEAR), (east + 1, _HEIGHT, _NEAR + 1), BRICK)])
    site.add([box((west - 1, _HEIGHT, _FAR - 1), (east + 1, _HEIGHT + 1, _NEAR + 1), SKY)])
    site.add([box((west, -1, _FAR), (east, 0, _FAR + 6), FLAGS), box((west, -1, _NEAR), (east, 0, _NEAR + 1), TREAD)])
    for z in range(-14, -72, -11):
        for x, side in ((west, 1), (BACK + _HALF, -1), (OUT - _HALF, 1), (east, -1)):
            site.add([box((x, -2, z - 0.375), (x + 0.125 * side, _HEIGHT, z + 0.375), CONCRETE)])
        site.add([box((west, _HEIGHT - 1, z - 0.25), (east, _HEIGHT - 0.5, z + 0.25), METAL)])


def _way_out(site: Site) -> None:
    for near, far in ((-7, -30), (-36.5, -48), (-53.5, -57.5), (-60.5, -63.5), (-66, -72)):
        _ground(site, OUT, near, far, 0, edged=(near < -7, far > -72))
    for near, far in ((-30, -36.5), (-48, -53.5), (-57.5, -60.5), (-63.5, -66)):
        _pit(site, OUT, near, far, 0)
    site.add(
        [box((-_HALF, 1.25, -3), (_HALF, 1.625, 0), HAZARD), box((-_HALF, 1.625, -3), (_HALF, 3.25, 0), METAL)],
        (OUT, 0, -16),
    )
    site.sign((OUT, 2, -16), NORTH, "SLIDE")
    for text, z in (("SLIDE JUMP", -30), ("HOP CHAIN", -48)):
        _gantry(site, OUT, z, 3.75, NORTH, text)
    for along in (-11, -22.5, -42, -55, -65):
        site.strip_light((OUT + _HALF, 3, along), EAST, 300)
    site.torch((-28, 0, _FAR), NORTH, _HEIGHT)
    _zone(site, "slide", (OUT, 0, -7.5), SOUTH, 12)
    _zone(site, "slide_jump", (OUT, 0, -20), SOUTH, 17.5, drop=0.7)
    _zone(site, "hops", (OUT, 0, -38), SOUTH, 33, drop=0.7)


def _way_back(site: Site) -> None:
    _ground(site, BACK, -68, -72, 0)
    for near, far, top in ((-63, -68, 1.5), (-56, -63, _DECK), (-39, -43, _DECK), (-16.5, -27, _DECK)):
        _ground(site, BACK, near, far, top, edged=(near < -20 and top == _DECK, True))
    for near, far in ((-43, -56), (-27, -39)):
        _pit(site, BACK, near, far, _DECK)
    _platform(site, "Ferry", (BACK, _DECK, -54.25), (BACK, _DECK, -44.75), 1.5, 3)
    _platform(site, "Shuttle", (BACK - 1.25, _DECK, -35), (BACK + 1.25, _DECK, -35), 1.125, 2)
    _platform(site, "Lift", (BACK, _DECK - 0.375, -30.5), (BACK, _DECK + 0.625, -30.5), 1.125, 1.5)
    site.add([slab(FLAGS, -_HALF, _HALF, [(-16.5, -1), (-8.5, -1), (-8.5, 0), (-16.5, _DECK)])], (BACK, 0, 0))
    _ground(site, BACK, -7, -8.5, 0)
    site.add([box((-_HALF, 1.25, -0.0625), (_HALF, 1.625, 0), HAZARD)], (BACK, 0, _NEAR))
    site.sign((BACK, 2.25, -63), SOUTH, "MANTLE")
    site.sign((BACK, 2.25, _NEAR), SOUTH, "FINISH", "#8dff9a")
    _gantry(site, BACK, -52, _DECK + 3, SOUTH, "PLATFORMS")
    for y, z in ((4, -66.5), (6.5, -60), (6.5, -49.5), (6.5, -40), (6.5, -29), (6.5, -19), (4.5, -10)):
        site.strip_light((BACK - _HALF, y, z), WEST, 300)
    _zone(site, "mantle", (BACK, 0, -76), NORTH, 14)
    _zone(site, "platforms", (BACK, _DECK, -60), NORTH, 34, drop=0.9)
    _zone(site, "downhill", (BACK, _DECK, -25.5), NORTH, 18.5)
    _zone(site, "finish", (BACK, 0, -6.5), NORTH, 2)


def _ground(
    site: Site, x: float, near: float, far: float, top: float, edged: tuple[bool, bool] = (False, False)
) -> None:
    """Floor between two values of z, with a warning stripe at either end."""
    start, end = near - 0.375 * edged[0], far + 0.375 * edged[1]
    parts = [box((-_HALF, -2, end), (_HALF, top, start), CONCRETE, FLAGS)]
    for first, second in ((start, near), (far, end)):
        if first != second:
            parts.append(box((-_HALF, -2, first), (_HALF, top - 0.25, second), CONCRETE))
            parts.append(box((-_HALF, top - 0.25, first), (_HALF, top, second), HAZARD))
    site.add(parts, (x, 0, 0))


def _pit(site: Site, x: float, near: float, far: float, rim: float) -> None:
    site.add([box((x - _HALF, -2, far), (x + _HALF, rim - _PIT, near), SLAG)])
    site.light((x, rim, (near + far) / 2), FIRE, 140 + 12 * (near - far), flicker=0.2)


def _gantry(site: Site, x: float, z: float, height: float, yaw: float, text: str) -> None:
    site.add([box((-_HALF, 0.25, -0.25), (_HALF, 0.5, 0), METAL)], (x, height, z), yaw)
    site.sign((x, height, z), yaw, text)


def _platform(site: Site, name: str, start: Place, end: Place, half: float, seconds: float) -> None:
    """The game moves it to and fro, and makes it solid wherever it is, so to the navmesh it is only scenery."""
    deck = box((-half, -0.25, -half), (half, 0, half), HAZARD, TREAD).placed(start)
    glow = box((-half - 0.03125, -0.09375, -half - 0.03125), (half + 0.03125, -0.03125, half + 0.03125), STRIP)
    keys = {"classname": "func_illusionary", "targetname": name, "target": f"{name} end"}
    site.entities.append(Entity({**keys, "role": "platform", "seconds": seconds}, [deck, glow.placed(start)]))
    site.entities.append(point("info_null", (end[0], end[1] - 0.125, end[2]), targetname=f"{name} end"))


def _zone(site: Site, lesson: str, at: Place, yaw: float, length: float, **keys: object) -> None:
    sizes = {"length": length, "width": 2 * _HALF}
    site.entities.append(
        point("info_null", at, yaw, targetname=f"Zone {lesson}", role="zone", lesson=lesson, **sizes, **keys)
    )
