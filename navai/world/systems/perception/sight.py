"""Looking: the meters on each agent's turn, and single checks at any time."""

from typing import Any

import numpy as np

from navai._arguments import Integers
from navai._native import core
from navai.world.state.clock import Clock
from navai.world.state.columns import Where, as_slots
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kinds import ANATOMY
from navai.world.state.profiles import Profile, Profiles
from navai.world.state.table import Table
from navai.world.systems.perception.clues import Clues
from navai.world.systems.perception.hearing import Hearing
from navai.world.systems.perception.memory import Memories
from navai.world.systems.visibility.lines import Visibility

# The core's `SightCheck`s. The lowest three bits are the rays to the head, chest and waist.
RAYS, IN_RANGE, IN_FRUSTUM, IN_RADIUS, LINE_OF_SIGHT, VISIBLE = 7, 8, 16, 32, 64, 128


class Sight:
    """Footsteps are heard in the same pass as things are seen, so it needs the acoustics too."""

    def __init__(
        self,
        table: Table,
        clock: Clock,
        log: EventLog,
        profiles: Profiles,
        visibility: Visibility,
        memories: Memories,
        hearing: Hearing,
        clues: Clues,
        threads: int,
    ) -> None:
        self._table, self._clock, self._log, self._profiles = table, clock, log, profiles
        self._visibility, self._hearing, self._clues, self._threads = visibility, hearing, clues, threads
        self._memories = memories

    def sense(self, profile: Profile, slots: Integers) -> None:
        """Bring some agents' meters and memories up to date."""
        host, clear = self._visibility.host, None
        if host.function is not None:
            names, (ends, _) = core.sight_lines(*self._senses(profile, slots))
            clear = names[host.narrow(np.ones(len(names), np.bool_), ends[:, 0], ends[:, 1], core.BLOCKS_SIGHT)]
        topped = core.sense(*self._senses(profile, slots), clear)
        if len(topped):
            detected, found = topped[topped[:, 2] > 0], topped[topped[:, 2] < 0]
            self._log.add(EventKind.DETECTED, detected[:, 0], other=detected[:, 1], other_id=detected[:, 2])
            if len(found):
                self._clues.mark_found(found[:, 0], core.UNKNOWN_SOURCE - found[:, 2])

    def check(self, where: Where, targets: Where, wanted: int) -> Any:
        """Those of the `wanted` bits that hold right now, for each observer and its target."""
        visibility, allowed = self._visibility, RAYS
        if visibility.host.function is not None:
            slots, others = np.broadcast_arrays(as_slots(where), as_slots(targets))
            eyes, marks = self._table.body_point(slots, "head"), self._table.sight_points(others)
            allowed = visibility.narrowed(self._check(where, targets, RAYS, RAYS), eyes, marks, core.BLOCKS_SIGHT)
        return self._check(where, targets, wanted, allowed)

    def gaze(self, slot: int) -> tuple[float, float]:
        """The lowest and highest angles that an agent is looking along, in radians up."""
        return core.gaze(self._visibility.scene(), self._table.bodies, self._table.memories, slot, ANATOMY)

    def nearest_enemies(self, where: Where) -> Any:
        """The slot of each one's nearest living enemy, sensed or not; or -1."""
        table = self._table
        return core.nearest_enemies(self._visibility.scene(), table.proximity, table.bodies, where, self._threads)

    def _check(self, where: Where, targets: Where, wanted: int, allowed: Any) -> Any:
        scene, bodies, memories = self._visibility.scene(), self._table.bodies, self._table.memories
        if type(where) is int:
            vision = self._profiles.of(where).vision
            return core.sight_checks(scene, bodies, memories, where, targets, ANATOMY, vision, wanted, allowed, 1)
        bits = np.zeros(len(where), np.uint8)
        for profile, rows in self._profiles.split(where):
            others, rays = (each if type(each) is int else each[rows] for each in (targets, allowed))
            bits[rows] = core.sight_checks(
                scene, bodies, memories, where[rows], others, ANATOMY, profile.vision, wanted, rays, self._threads
            )
        return bits

    def _senses(
        self, profile: Profile, slots: Integers
    ) -> tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, int]:
        return (
            self._visibility.scene(),
            self._hearing.acoustics(),
            self._table.bodies,
            self._table.memories,
            self._memories.extra,
            self._clues.rows.view(np.uint8),
            slots,
            ANATOMY,
            profile.vision,
            profile.hearing,
            self._clock.time,
            self._threads,
        )
