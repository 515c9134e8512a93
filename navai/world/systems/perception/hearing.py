"""Noises, alerts and pain. They arrive at once; footsteps are heard in the core, on each listener's turn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from navai._arguments import Floats, Integers
from navai._native import core
from navai.navmesh._live import LiveMesh
from navai.world.settings.groups import HearingSettings
from navai.world.state.clock import Clock
from navai.world.state.kinds import ANATOMY
from navai.world.state.profiles import Profiles
from navai.world.state.table import Table
from navai.world.state.traces import Traces
from navai.world.systems.perception.memory import Memories
from navai.world.systems.visibility.lines import Visibility


@dataclass(frozen=True)
class _Audience:
    """Those of one behaviour that sounds reach, with a row for each sound and listener."""

    kind: type
    settings: HearingSettings
    sounds: Integers
    slots: Integers
    distances: Floats


class Hearing:
    """Carries sounds to the agents whose behaviours sense."""

    def __init__(
        self,
        table: Table,
        clock: Clock,
        traces: Traces,
        profiles: Profiles,
        visibility: Visibility,
        memories: Memories,
        live: LiveMesh,
        threads: int,
    ) -> None:
        self._table, self._clock, self._traces, self._profiles = table, clock, traces, profiles
        self._visibility, self._memories, self._live, self._threads = visibility, memories, live, threads
        self._acoustics: tuple[int, core.Acoustics] | None = None

    def acoustics(self) -> core.Acoustics:
        """The navmesh as sound finds it now."""
        live = self._live
        if self._acoustics is None or self._acoustics[0] != live.revision:
            with live._lock:
                self._acoustics = live.revision, core.Acoustics(live.network, live.contents.shut_doors)
        return self._acoustics[1]

    def make_noise(self, point: Floats, radius: float, source: int | None) -> Integers:
        """Raise the suspicion of all in earshot but the source's own team, and return their slots."""
        body, listening = self._table.body, self._near(point[None], radius)
        self._traces.noises.add(point[None], radius)
        target = 0, core.UNKNOWN_SOURCE
        if source is not None:
            listening = listening[body.team[listening] != body.team[source]]
            target = (source, body.id[source]) if body.alive[source] else target
        audiences = list(self._audiences(listening, point[None], radius))
        nearest = self._nearest_of_each_kind(audiences)
        for audience in audiences:
            count = len(audience.slots)
            teams = body.team[audience.slots].tolist()
            chosen = [nearest.get((audience.kind, team), -1) for team in teams]
            core.take_reports(
                self._table.memories,
                self._memories.extra,
                audience.slots,
                np.tile(point, (count, 1)),
                np.tile(np.array(target, np.int32), (count, 1)),
                np.zeros(count),
                (audience.slots != chosen) & np.not_equal(chosen, -1),
                audience.settings.noise_suspicion,
                audience.settings.most_suspicion,
                self._clock.time,
                False,
            )
        return np.sort(np.concatenate([np.zeros(0, np.int32), *(audience.slots for audience in audiences)]))

    def alert(self, callers: Integers, radius: float) -> None:
        """Pass each caller's fullest meter to its team in earshot."""
        body, memory = self._table.body, self._table.memory
        callers = callers[body.alive[callers] & (memory.focus_awareness[callers] > 0)]
        self._traces.noises.add(body.position[callers], radius)
        for team in np.unique(body.team[callers]).tolist():
            own = callers[body.team[callers] == team]
            news = memory.focus[own]
            targets = np.stack([news["target"], news["target_id"]], axis=1)
            targets[~self._memories.has_target(own)] = 0, core.UNKNOWN_SOURCE
            # One that has detected an enemy itself has nothing to gain, and in a battle that is nearly everyone.
            near = self._near(body.position[own], radius)
            listening = near[(body.team[near] == team) & (memory.focus_awareness[near] < 1)]
            for audience in self._audiences(listening, body.position[own], radius):
                others = audience.slots != own[audience.sounds]
                slots, sounds = audience.slots[others], audience.sounds[others]
                core.take_reports(
                    self._table.memories,
                    self._memories.extra,
                    slots,
                    news["last_known"][sounds],
                    targets[sounds],
                    news["awareness"][sounds].astype(np.float64),
                    np.zeros(len(slots), np.bool_),
                    0,
                    audience.settings.most_suspicion,
                    self._clock.time,
                    False,
                )

    def feel(self, slots: Integers, sources: Integers, source_ids: Integers) -> None:
        """Raise the meters of the hurt, deaf or not: for the enemy that did it, or else for where they stand."""
        body = self._table.body
        blamed = (body.id[sources] == source_ids) & body.alive[sources] & (body.team[sources] != body.team[slots])
        places = body.position[np.where(blamed, sources, slots)]
        targets = np.where(blamed[:, None], np.stack([sources, source_ids], axis=1), (0, core.UNKNOWN_SOURCE))
        for profile, rows in self._profiles.split(slots):
            if profile.senses:
                count = len(slots[rows])
                core.take_reports(
                    self._table.memories,
                    self._memories.extra,
                    slots[rows],
                    places[rows],
                    targets[rows].astype(np.int32),
                    np.zeros(count),
                    np.zeros(count, np.bool_),
                    1,
                    profile.settings.hearing.most_suspicion,
                    self._clock.time,
                    True,
                )

    def _near(self, points: Floats, radius: float) -> Integers:
        """The living that might be in earshot."""
        return core.agents_near(self._table.bodies, points, radius * self._profiles.keenest_hearing())

    def _audiences(self, listening: Integers, points: Floats, radius: float) -> Iterator[_Audience]:
        for profile, rows in self._profiles.split(listening):
            settings: HearingSettings = profile.settings.hearing
            if not profile.senses or not settings.sensitivity:
                continue
            pairs, distances = self.acoustics().earshot(
                self._visibility.scene(),
                self._table.bodies,
                listening[rows],
                points,
                np.full(len(points), radius * settings.sensitivity),
                ANATOMY,
                settings.through_door,
                self._threads,
            )
            if len(pairs):
                yield _Audience(type(profile.behaviour), settings, pairs[:, 0], pairs[:, 1].copy(), distances)

    def _nearest_of_each_kind(self, audiences: list[_Audience]) -> dict[tuple[type, int], int]:
        """By behaviour class and team, the slot of the nearest listener that is free to go to the noise."""
        body, memory = self._table.body, self._table.memory
        best: dict[tuple[type, int], tuple[float, int]] = {}
        for audience in audiences:
            teams = body.team[audience.slots]
            walking = ~body.external[audience.slots] & (memory.focus_awareness[audience.slots] < 1)
            for team in np.unique(teams[walking]).tolist():
                row = np.where(walking & (teams == team), audience.distances, np.inf).argmin()
                entry = float(audience.distances[row]), int(audience.slots[row])
                best[audience.kind, team] = min(entry, best.get((audience.kind, team), entry))
        return {key: slot for key, (_, slot) in best.items()}
