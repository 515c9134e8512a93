"""Maps for Quake, Quake 2, Quake 3 and Half-Life, as TrenchBroom, Radiant and J.A.C.K. save them."""

from navai.level._quake._reader import METRES_IN_A_UNIT, read_map

__all__ = ["METRES_IN_A_UNIT", "read_map"]
