"""Quake maps, as TrenchBroom saves them: Standard, Valve 220 and Quake 2."""

from navai.level._quake._reader import METRES_IN_A_UNIT, read_map

__all__ = ["METRES_IN_A_UNIT", "read_map"]
