"""What the vault holds."""

from scripts.levels.gallery.halls import prize
from scripts.levels.workshop import furniture, lamps, paintings
from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import EAST, NORTH, WEST
from scripts.levels.workshop.nodes import Light
from scripts.levels.workshop.rooms import Room
from scripts.levels.workshop.shapes import box, join


def furnish(room: Room) -> None:
    prize(room, NORTH, -17, paintings.painting(paintings.lilies, 1, 1.6, 1.1), "Lilies at Noon", 650_000)
    prize(room, NORTH, -13, paintings.painting(paintings.seascape, 3, 1.5, 1.05), "The Last Sail Home", 550_000)
    lamps.strip_light(room.node, (-15, 3.2, -17.2), Light(lamps.COLD, 9, 3.6))
    boxes = box(stock.IRON, (2.6, 2.3, 0.3), (0, 0, 0.15)) + join(
        box(stock.BRASS, (0.36, 0.3, 0.02), (0.42 * column - 1.05, 0.1 + 0.36 * row, 0.31))
        for column in range(6)
        for row in range(6)
    )
    for side in (WEST, EAST):
        room.node.add("Deposit boxes [unwalkable]", boxes, *room.wall(side, -15.9))
    room.node.add("Crate [unwalkable]", furniture.crate(), (-15, 0, -17.9), 8, 0.8)
