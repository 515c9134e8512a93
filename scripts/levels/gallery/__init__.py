"""The stealth game's level: an art gallery at night.

    -28  -22         -8          8          22
            +-------+
            | vault |                              Visitors keep east of x = -8.
-14  +----+-+-- ----+-+----------+-----------+
     |    |    red      sculpture     blue   |     Stairs in the alley lead to the roof, where
     |    |    hall       court       hall   |     an open skylight drops into the blue hall.
  2  |    +-- --+-----+---    ---+----- -----+
     |alley store  +- +   lobby       white  |
     |    |     |security        |    hall   |
 14  +    +-----+-----+---- -----+-----------+
      van              street
"""

from scripts.levels.gallery import building, halls, security, street, vault
from scripts.levels.workshop.nodes import Node


def build() -> Node:
    root = Node("Gallery")
    rooms = building.build(root.add("Building"))
    halls.furnish_rooms(rooms)
    vault.furnish(rooms["vault"])
    street.build(root.add("Street"))
    security.build(root.add("Security"), rooms)
    root.add("Start [spawn=player]", at=(-26.5, 0, 16.2), yaw=125)
    return root
