"""Noises and alerts. Both reach their listeners at once; footsteps are heard in the core, on each listener's turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navai._arguments import Floats, Integers
from navai._native import core
from navai.world._attributes import has_target
from navai.world.settings.groups import HearingSettings

if TYPE_CHECKING:
    from navai.world._simulation import Simulation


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

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table, self._live = simulation, simulation.table, simulation.mesh._live
        self._acoustics: tuple[int, core.Acoustics] | None = None

    @property
    def acoustics(self) -> core.Acoustics:
        """The navmesh as sound finds it now."""
        live = self._live
        if self._acoustics is None or self._acoustics[0] != live.revision:
            with live._lock:
                self._acoustics = live.revision, core.Acoustics(live.network, live.contents.shut_doors)
        return self._acoustics[1]

    def make_noise(self, point: Floats, radius: float, source: int | None) -> Integers:
        """Raise the suspicion of all in earshot but the source's own team, and return their slots."""
        columns, listening = self._table.columns, self._near(point[None], radius)
        self._simulation.traces.noises.add(point[None], radius)
        target = 0, core.UNKNOWN_SOURCE
        if source is not None:
            listening = listening[columns["team"][listening] != columns["team"][source]]
            target = (source, columns["id"][source]) if columns["alive"][source] else target
        audiences = list(self._audiences(listening, point[None], radius))
        nearest = self._nearest_of_each_kind(audiences)
        for audience in audiences:
            count = len(audience.slots)
            teams = columns["team"][audience.slots].tolist()
            chosen = [nearest.get((audience.kind, team), -1) for team in teams]
            core.take_reports(
                self._table.bytes_of("memory"),
                audience.slots,
                np.tile(point, (count, 1)),
                np.tile(np.array(target, np.int32), (count, 1)),
                np.zeros(count),
                (audience.slots != chosen) & np.not_equal(chosen, -1),
                audience.settings.noise_suspicion,
                audience.settings.most_suspicion,
                self._simulation.time,
            )
        return np.sort(np.concatenate([np.zeros(0, np.int32), *(audience.slots for audience in audiences)]))

    def alert(self, callers: Integers, radius: float) -> None:
        """Pass each caller's fullest meter to its team in earshot."""
        columns = self._table.columns
        callers = callers[columns["alive"][callers] & (columns["focus.awareness"][callers] > 0)]
        self._simulation.traces.noises.add(columns["position"][callers], radius)
        for team in np.unique(columns["team"][callers]).tolist():
            own = callers[columns["team"][callers] == team]
            news = columns["focus"][own]
            targets = np.stack([news["target"], news["target_id"]], axis=1)
            targets[~has_target(self._simulation, own)] = 0, core.UNKNOWN_SOURCE
            # One that has detected an enemy itself has nothing to gain, and in a battle that is nearly everyone.
            near = self._near(columns["position"][own], radius)
            listening = near[(columns["team"][near] == team) & (columns["focus.awareness"][near] < 1)]
            for audience in self._audiences(listening, columns["position"][own], radius):
                others = audience.slots != own[audience.sounds]
                slots, sounds = audience.slots[others], audience.sounds[others]
                core.take_reports(
                    self._table.bytes_of("memory"),
                    slots,
                    news["last_known"][sounds],
                    targets[sounds],
                    news["awareness"][sounds].astype(np.float64),
                    np.zeros(len(slots), np.bool_),
                    0,
                    audience.settings.most_suspicion,
                    self._simulation.time,
                )

    def _near(self, points: Floats, radius: float) -> Integers:
        """The living that might be in earshot."""
        cohorts = self._simulation.minds.cohorts
        keenest = max((cohort.behaviour.settings.hearing.sensitivity for cohort in cohorts), default=0)
        return core.agents_near(self._table.bodies, points, radius * keenest)

    def _audiences(self, listening: Integers, points: Floats, radius: float) -> Iterator[_Audience]:
        simulation, table = self._simulation, self._table
        for cohort in simulation.minds.cohorts:
            settings: HearingSettings = cohort.behaviour.settings.hearing
            if not cohort.behaviour.senses or not settings.sensitivity:
                continue
            pairs, distances = self.acoustics.earshot(
                simulation.scene,
                table.bodies,
                listening[table.columns["cohort"][listening] == cohort.number],
                points,
                np.full(len(points), radius * settings.sensitivity),
                settings.through_door,
                simulation.threads,
            )
            if len(pairs):
                yield _Audience(type(cohort.behaviour), settings, pairs[:, 0], pairs[:, 1].copy(), distances)

    def _nearest_of_each_kind(self, audiences: list[_Audience]) -> dict[tuple[type, int], int]:
        """By behaviour class and team, the slot of the nearest listener that is free to go to the noise."""
        columns = self._table.columns
        best: dict[tuple[type, int], tuple[float, int]] = {}
        for audience in audiences:
            teams = columns["team"][audience.slots]
            walking = ~columns["external"][audience.slots] & (columns["focus.awareness"][audience.slots] < 1)
            for team in np.unique(teams[walking]).tolist():
                row = np.where(walking & (teams == team), audience.distances, np.inf).argmin()
                entry = float(audience.distances[row]), int(audience.slots[row])
                best[audience.kind, team] = min(entry, best.get((audience.kind, team), entry))
        return {key: slot for key, (_, slot) in best.items()}
