"""What each agent remembers of what it has sensed."""

from typing import Any

import numpy as np

from navai._arguments import Integers
from navai._native import core
from navai.world.state.clock import Clock
from navai.world.state.columns import LARGEST, TRACK, Memory, Where
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table


class Memories(Part):
    """Reads and empties the tracks that the core keeps. The focus is the track that matters most.

    Attributes:
        extra: The tracks that the column `tracks` has no room for.
    """

    def __init__(self, table: Table, clock: Clock, threads: int) -> None:
        self._table, self._clock, self._threads = table, clock, threads
        self._own, self.columns = table.declare(Memory)
        self.extra = core.ExtraTracks()

    def forget(self, where: Where) -> None:
        """Empty some agents' memories."""
        own = self._own
        own.tracks[where] = own.focus[where] = 0
        own.focus_last_known[where], own.focus_unseen_for[where] = np.nan, np.inf
        own.sensed_at[where] = own.sensed_before[where] = self._clock.time
        self.extra.forget(where)
        self.stand(where)

    def resume(self, slots: Integers) -> None:
        """Count the time to agents' next turn from now."""
        self._own.sensed_at[slots] = self._own.sensed_before[slots] = self._clock.time

    def pardon(self, team: int, other: int) -> None:
        """Have one team's members drop what they held against single members of another."""
        self.extra.unmark(self._table.bodies, self._table.memories, team, other)

    def stand(self, where: Where) -> None:
        """Note that agents got to where they are without a footstep."""
        self._own.stood_at[where] = self._table.body.position[where]

    def has_target(self, where: Where) -> Any:
        """Whether the agent that each has in mind is still there, and alive."""
        return core.have_targets(self._table.bodies, self._table.memories, where, False, self._threads)

    def sees_target(self, where: Where) -> Any:
        """Whether each saw its target when it last looked."""
        return core.have_targets(self._table.bodies, self._table.memories, where, True, self._threads)

    def just_sensed(self, where: Where) -> Any:
        """Whether each saw its focus on its last turn, or has heard of it since the turn before."""
        return core.just_sensed(self._table.bodies, self._table.memories, where, self._threads)

    def time_unsensed(self, unseen_for: Any, heard: Any, heard_at: Any) -> Any:
        """Seconds since some tracks' targets were seen, heard or told of."""
        return np.minimum(unseen_for, np.where(heard, self._clock.time - heard_at, np.inf))

    def tracks_of(self, slots: Integers, targets: Integers) -> tuple[Any, Any]:
        """Whether each has its target in mind, and its track for that one or an empty one."""
        tracks = np.zeros(len(slots), TRACK)
        tracks["last_known"], tracks["unseen_for"] = np.nan, np.inf
        ids = np.broadcast_to(self._table.body.id[targets], len(slots))
        self.extra.find(self._table.memories, slots, ids, tracks.view(np.uint8))
        return tracks["target_id"] != 0, tracks

    def save(self, saved: Saved) -> None:
        owners, tracks = self.extra.save()
        if len(owners):
            saved.arrays["track_owners"] = owners
            saved.put_rows("extra_tracks", tracks, TRACK)

    def load(self, saved: Saved) -> None:
        self.extra = core.ExtraTracks()
        if "extra_tracks" in saved.fields["layouts"]:
            tracks = saved.rows("extra_tracks", TRACK)
            self.extra.load(saved.arrays["track_owners"].copy(), tracks.view(np.uint8), self._table.used)

    def validate(self) -> None:
        owners, stored = self.extra.save()
        focus, tracks, extra = self.columns.focus, self.columns.tracks, stored.view(TRACK)
        require(self._table.body.id[owners] != 0, "track's observer")
        for rows in (tracks, extra):  # A focus may have no place.
            require_within(rows["last_known"], -LARGEST, LARGEST, "track's place")
        for rows in (focus, tracks, extra):
            require_within(rows["target"], 0, self._table.last_slot, "track's target")
            require_within(rows["awareness"], 0, 1, "awareness")
            require_within(rows["unseen_for"], -LARGEST, np.inf, "unseen_for")
            for name in ("heard_at", "distance"):
                require_within(rows[name], -LARGEST, LARGEST, name)
        places = focus["last_known"]
        require_within(places[~np.isnan(places).all(axis=1)], -LARGEST, LARGEST, "last known position")
