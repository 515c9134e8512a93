"""What each agent remembers of what it has sensed."""

from typing import Any

import numpy as np

from navai._arguments import Integers
from navai.world.state.clock import Clock
from navai.world.state.columns import LARGEST, TRACK, Memory, Where, values_at
from navai.world.state.saved import Part, require_within
from navai.world.state.table import Table


class Memories(Part):
    """Reads and empties the tracks that the core keeps. The focus is the track that matters most."""

    def __init__(self, table: Table, clock: Clock) -> None:
        self._table, self._clock = table, clock
        self._own, self.columns = table.declare(Memory)

    def forget(self, where: Where) -> None:
        """Empty some agents' memories."""
        own = self._own
        own.tracks[where] = own.focus[where] = 0
        own.focus_last_known[where], own.focus_unseen_for[where] = np.nan, np.inf
        own.sensed_at[where] = own.sensed_before[where] = self._clock.time
        own.stood_at[where] = self._table.body.position[where]

    def has_target(self, where: Where) -> Any:
        """Whether the agent that each has in mind is still there, and alive."""
        body, columns = self._table.body, self.columns
        if type(where) is int:  # numpy's own scalars take five times as long.
            slot, number = columns.focus_target.item(where), columns.focus_target_id.item(where)
            return number != 0 and body.id.item(slot) == number and body.alive.item(slot)
        slots, ids = columns.focus_target[where], columns.focus_target_id[where]
        return (ids != 0) & (body.id[slots] == ids) & body.alive[slots]

    def sees_target(self, where: Where) -> Any:
        """Whether each saw its target when it last looked."""
        if type(where) is int:
            return self.columns.focus_visible.item(where) != 0 and self.has_target(where)
        return (self.columns.focus_visible[where] != 0) & self.has_target(where)

    def just_sensed(self, where: Where) -> Any:
        """Whether each saw its focus on its last turn, or has heard of it since the turn before."""
        own = self.columns
        columns = own.focus_visible, own.focus_heard, own.focus_heard_at, own.sensed_before, own.focus_target_id
        visible, heard, heard_at, turn_before, number = values_at(where, *columns)
        return (visible != 0) | ((heard != 0) & (heard_at >= turn_before) & (number != 0))

    def time_unsensed(self, unseen_for: Any, heard: Any, heard_at: Any) -> Any:
        """Seconds since some tracks' targets were seen, heard or told of."""
        return np.minimum(unseen_for, np.where(heard, self._clock.time - heard_at, np.inf))

    def tracks_of(self, slots: Integers, targets: Integers) -> tuple[Any, Any]:
        """Whether each has its target in mind, and its track for that one or an empty one."""
        matches = self.columns.tracks["target_id"][slots] == self._table.body.id[targets, None]
        known, tracks = matches.any(axis=1), np.zeros(len(slots), TRACK)
        tracks["last_known"], tracks["unseen_for"] = np.nan, np.inf
        tracks[known] = self.columns.tracks[slots[known], matches[known].argmax(axis=1)]
        return known, tracks

    def validate(self) -> None:
        focus, tracks = self.columns.focus, self.columns.tracks
        require_within(tracks["last_known"], -LARGEST, LARGEST, "track's place")  # A focus may have none.
        for rows in (focus, tracks):
            require_within(rows["target"], 0, self._table.last_slot, "track's target")
            require_within(rows["awareness"], 0, 1, "awareness")
            require_within(rows["unseen_for"], -LARGEST, np.inf, "unseen_for")
            for name in ("heard_at", "distance"):
                require_within(rows[name], -LARGEST, LARGEST, name)
        places = focus["last_known"]
        require_within(places[~np.isnan(places).all(axis=1)], -LARGEST, LARGEST, "last known position")
