"""Looking: the meters on each agent's turn, and single checks at any time."""

from typing import Any

import numpy as np

from navai._arguments import Floats, Integers
from navai._native import core
from navai.world.state.clock import Clock
from navai.world.state.columns import Where, any_of, as_pairs
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kinds import ANATOMY, SIGHT_POINTS
from navai.world.state.profiles import Profile, Profiles
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.systems.perception.clues import Clues
from navai.world.systems.perception.hearing import Hearing
from navai.world.systems.perception.memory import Memories
from navai.world.systems.perception.stimuli import HEARD, SEEN, Stimuli
from navai.world.systems.visibility.lines import Visibility

# The core's `SightCheck`s. The lowest three bits are the rays to the head, chest and waist.
RAYS, IN_RANGE, IN_FRUSTUM, IN_RADIUS, LINE_OF_SIGHT, VISIBLE = 7, 8, 16, 32, 64, 128
_TOPPED, _SEEN, _HEARD = range(3)  # The kinds of the core's `News`.


class Sight:
    """Footsteps are heard in the same pass as things are seen, so it needs the acoustics too."""

    def __init__(
        self,
        table: Table,
        clock: Clock,
        teams: Teams,
        log: EventLog,
        stimuli: Stimuli,
        profiles: Profiles,
        visibility: Visibility,
        memories: Memories,
        hearing: Hearing,
        clues: Clues,
        threads: int,
    ) -> None:
        self._table, self._clock, self._log, self._profiles = table, clock, log, profiles
        self._visibility, self._hearing, self._clues, self._threads = visibility, hearing, clues, threads
        self._teams, self._stimuli, self._memories = teams, stimuli, memories

    def sense(self, profile: Profile, slots: Integers) -> None:
        """Bring some agents' meters and memories up to date."""
        host, clear = self._visibility.host, None
        if host.function is not None:
            names, (ends, _) = core.sight_lines(*self._senses(profile, slots))
            clear = names[host.narrow(np.ones(len(names), np.bool_), ends[:, 0], ends[:, 1], core.BLOCKS_SIGHT)]
        news = core.sense(*self._senses(profile, slots), clear)
        if not len(news):
            return
        self._note(news)
        if len(topped := news[news[:, 3] == _TOPPED]):
            detected, found = topped[topped[:, 2] > 0], topped[topped[:, 2] < 0]
            self._log.add(EventKind.DETECTED, detected[:, 0], other=detected[:, 1], other_id=detected[:, 2])
            if len(found):
                self._clues.mark_found(found[:, 0], core.UNKNOWN_SOURCE - found[:, 2])

    def check(self, where: Where, targets: Where, wanted: int) -> Any:
        """Those of the `wanted` bits that hold right now, for each observer and its target."""
        visibility, allowed = self._visibility, RAYS
        if visibility.host.function is not None:
            slots, others = as_pairs(where, targets)
            eyes, marks = self._table.body_point(slots, "head"), self._table.sight_points(others)
            allowed = visibility.narrowed(self._check(where, targets, RAYS, RAYS), eyes, marks, core.BLOCKS_SIGHT)
        return self._check(where, targets, wanted, allowed)

    def check_places(self, slots: Integers, places: Floats, height: float, wanted: int) -> Any:
        """The same for somebody of a height who would stand at a place, with a row for each observer."""
        visibility, allowed = self._visibility, RAYS
        if visibility.host.function is not None:
            marks = places[:, None] + np.outer(list(SIGHT_POINTS.values()), (0, height, 0))
            rays = self._check_places(slots, places, height, RAYS, RAYS)
            allowed = visibility.narrowed(rays, self._table.body_point(slots, "head"), marks, core.BLOCKS_SIGHT)
        return self._check_places(slots, places, height, wanted, allowed)

    def gaze(self, slot: int) -> tuple[float, float]:
        """The lowest and highest angles that an agent is looking along, in radians up."""
        return core.gaze(self._visibility.scene(), self._table.bodies, self._table.memories, slot, ANATOMY)

    def nearest_enemies(self, where: Where) -> Any:
        """The slot of each one's nearest living enemy, sensed or not; or -1."""
        table = self._table
        scene, relations = self._visibility.scene(), self._teams.relations
        return core.nearest_enemies(scene, relations, table.proximity, table.bodies, where, self._threads)

    def _note(self, news: Any) -> None:
        slots, sources, ids, kinds = news.T
        for kind, stimulus, reason in ((_SEEN, SEEN, "in plain view"), (_HEARD, HEARD, "footsteps")):
            if any_of(rows := (kinds == kind) & (ids > 0)):
                places = self._table.body.position[sources[rows]]
                self._stimuli.add(stimulus, slots[rows], sources[rows], ids[rows], places, reason)
        if any_of(rows := (kinds == _SEEN) & (ids < 0)):
            clues = self._clues.rows
            places = clues["position"][np.searchsorted(clues["id"], core.UNKNOWN_SOURCE - ids[rows])]
            self._stimuli.add(SEEN, slots[rows], 0, 0, places, "a clue")

    def _check_places(self, slots: Integers, places: Floats, height: float, wanted: int, allowed: Any) -> Any:
        shared, bits = (
            (self._visibility.scene(), self._table.bodies, self._table.memories),
            np.zeros(len(slots), np.uint8),
        )
        for profile, rows in self._profiles.split(slots):
            rays = allowed if type(allowed) is int else allowed[rows]
            bits[rows] = core.place_checks(
                *shared, slots[rows], places[rows], height, ANATOMY, profile.vision, wanted, rays, self._threads
            )
        return bits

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
    ) -> tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, int]:
        return (
            self._visibility.scene(),
            self._teams.relations,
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
            self._table.roster,
            self._threads,
        )
