"""Crouching through low places."""

import numpy as np

from navai._arguments import Booleans, Integers
from navai.navmesh._filter import size_of
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import CROUCH_AREA
from navai.world.state.columns import Columns, field, rows_by_number
from navai.world.state.kinds import STANCE_HEIGHTS, Stance
from navai.world.state.table import Table
from navai.world.systems.movement import Movement

_CROUCH = Stance.CROUCH.value


class _Croucher(Columns, store="crouching"):
    stance_after = field("i4", 0, max(Stance))  # What it stands up into; CROUCH if no ceiling holds it down.
    height_after = field("f4", 0, 1e4)  # Its own, if a crouch was not enough to fit it in; otherwise 0.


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
        areas = [*self._movement.contents_seen.area_costs, CROUCH_AREA]  # A file may lack the area.
        low = self._movement.areas_underfoot() == areas.index(CROUCH_AREA)
        upright = body.stance[:used] != _CROUCH
        ducking = np.flatnonzero(low & upright & body.alive[:used]).astype(np.int32)
        rising = np.flatnonzero(~low & (after[:used] != _CROUCH) & (body.link[:used] == 0)).astype(np.int32)
        after[ducking] = body.stance[ducking]
        self._movement.tune(ducking, "stance", _CROUCH)
        self._movement.tune(held := rising[~upright[rising]], "stance", after[held])
        after[rising] = _CROUCH
        self._fit(np.flatnonzero(low).astype(np.int32), ~low & (body.link[:used] == 0))

    def _fit(self, slots: Integers, free: Booleans) -> None:
        """Keep bodies within the headroom, so that they are neither seen nor shot through the ceiling."""
        body, after = self._table.body, self._own.height_after
        growing = np.flatnonzero(free & (after[: len(free)] != 0)).astype(np.int32)
        self._movement.tune(growing, "height", after[growing])
        after[growing] = 0
        for number, rows in rows_by_number(body.filter[slots]):
            if room := self._live.sizes[size_of(self._movement.filters[number])].grid.settings.crouch_height:
                tallest = np.float32(room / STANCE_HEIGHTS[_CROUCH])
                tall = slots[rows][body.height[slots[rows]] > tallest]
                after[tall] = body.height[tall]
                self._movement.tune(tall, "height", tallest)
