"""Crouching through low places."""

import numpy as np

from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import CROUCH_AREA
from navai.world.state.columns import Columns, field
from navai.world.state.kinds import Stance
from navai.world.state.table import Table
from navai.world.systems.movement import Movement

_CROUCH = Stance.CROUCH.value


class _Croucher(Columns, store="crouching"):
    stance_after = field("u1", 0, max(Stance))  # What it stands up into; CROUCH if no ceiling holds it down.


class Crouching:
    """An agent on ground of the crouching area crouches, and afterwards takes the stance that it was last given."""

    def __init__(self, table: Table, movement: Movement, live: LiveMesh) -> None:
        self._table, self._movement, self._live = table, movement, live
        self._own, _ = table.declare(_Croucher)
        self._baked = any(each.grid.settings.crouch_height for each in live.sizes.values())

    def advance(self) -> None:
        """It follows a move."""
        if not self._baked:
            return
        used, body, after = self._table.used, self._table.body, self._own.stance_after
        low = self._movement.areas_underfoot() == list(self._movement.contents_seen.area_costs).index(CROUCH_AREA)
        upright = body.stance[:used] != _CROUCH
        ducking = np.flatnonzero(low & upright & body.alive[:used]).astype(np.int32)
        rising = np.flatnonzero(~low & (after[:used] != _CROUCH) & (body.link[:used] == 0)).astype(np.int32)
        after[ducking] = body.stance[ducking]
        self._movement.tune(ducking, "stance", _CROUCH)
        self._movement.tune(held := rising[~upright[rising]], "stance", after[held])
        after[rising] = _CROUCH
