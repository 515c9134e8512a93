"""The zombies game's level: a house of two storeys and its yard, in a graveyard at night.

   -14       -5      5        14
-9  +---------+------+---------+
    | kitchen |      | library |     Above: a nursery and a bedroom, a gallery round
    +---------+ hall +---------+     the stairs, and a lumber room.
    | dining  |      | parlour |
 9  +------+--+------+--+------+
    |      | balcony    |stairs|
    |           yard           |
29  +--------------------------+
"""

from scripts.levels.manor import grounds, house, interior
from scripts.levels.workshop.markup import NORTH
from scripts.levels.workshop.nodes import Node


def build() -> Node:
    root = Node("Manor")
    interior.furnish_rooms(house.build(root.add("House")))
    grounds.build(root.add("Grounds"))
    root.add("Start [spawn=player]", at=(0, 0, 7), yaw=NORTH)
    return root
