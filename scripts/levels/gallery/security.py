"""Guards, their rounds, cameras, and places to wait unseen."""

from scripts.levels.gallery.building import OUTLINE, ROOF
from scripts.levels.workshop import exhibits
from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, WEST, route
from scripts.levels.workshop.nodes import Node
from scripts.levels.workshop.rooms import Room
from scripts.levels.workshop.shapes import Outline

# (x, z) points, and which of them are stops. Every round leaves each prize out of sight for a good while.
ROUNDS: dict[str, tuple[Outline, tuple[int, ...]]] = {
    "Red round": ([(-4, -1.5), (-11, -1.5), (-17.3, -2.4), (-17.3, -9.8), (-11, -10.5), (-4, -10.3)], (0, 3, 5)),
    "Blue round": ([(17.8, -9.8), (17.8, -2.4), (11, -1.5), (4, -1.5), (4, -10.3), (11, -10.5)], (0, 3, 4)),
    "Lobby round": (
        [(0, 11.5), (-1.5, 5.5), (5.5, 8), (11, 8), (15, 5), (17.8, 8), (15, 10.2), (11, 8), (5.5, 8)],
        (0, 1, 5),
    ),
    "Street round": ([(20, 17), (-2, 17)], (0, 1)),
}
# The room, the wall, the place along it, and degrees between facing straight out and the middle of the sweep.
CAMERAS = (
    ("lobby", WEST, 12.8, 35),
    ("sculpture court", NORTH, 2.6, 0),
    ("blue hall", NORTH, 19.5, -15),
    ("white hall", EAST, 4.5, 15),
)
# A name, its rectangle, its floor and its height.
PRIVATE = (
    ("Staff only", (-22, 2, -8, 14), 0, 4),
    ("Closed wing", (-22, -19, -8, 2), 0, 4),
    ("Roof", OUTLINE, ROOF, 4),
)
HIDING_PLACES = (
    (-20.8, 5.2), (-13, 6.1), (-20.9, 0.6), (-20.9, -12.8), (-6, -13.25), (6, -13.25), (20.9, -12.8), (20.9, 0.8),
    (9.3, -6), (9.3, 12.9), (20.8, 12.9), (-6.3, 11.6),
)  # fmt: skip


def build(node: Node, rooms: dict[str, Room]) -> None:
    for name, (points, stops) in ROUNDS.items():
        route(node, name, points, stops)
        node.add("Guard #", at=(points[0][0], 0, points[0][1]), yaw=EAST).mark(
            role="guard", nav_spawn="guards", route=name, keycard=name == "Lobby round"
        )
    node.add("Guard #", at=(-11, 0, 12.2), yaw=SOUTH).mark(role="guard", nav_spawn="guards")
    for x, z in ((27, 16.5), (-25.5, -10.5), (-32, 27)):
        node.add("Police # [spawn=reinforcements]", at=(x, 0, z), yaw=WEST)
    for label, (west, north, east, south), y, height in PRIVATE:
        room = node.add("Private #", at=((west + east) / 2, y, (north + south) / 2))
        room.mark(role="private", label=label, width=east - west, depth=south - north, height=height)
    for name, side, along, turn in CAMERAS:
        bracket = node.decorate("Camera bracket", exhibits.camera_bracket(), *rooms[name].wall(side, along, 3.6))
        camera = bracket.add("Camera #", at=(0, -0.08, 0.4), yaw=turn)
        camera.mark(role="camera", pitch=28, sweep=50, period=14, range=11)
    for x, z in HIDING_PLACES:
        node.add("Hiding place #", at=(x, 0, z)).mark(role="hide")
