"""Noises, alerts, pain and news. They arrive at once; footsteps are heard in the core, on each listener's turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers
from navai._native import core
from navai.navmesh._live import LiveMesh
from navai.world.settings.groups import HearingSettings
from navai.world.state.clock import Clock
from navai.world.state.columns import points_of, rows_by_number
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kinds import ANATOMY
from navai.world.state.profiles import Profiles
from navai.world.state.table import Table
from navai.world.state.teams import FRIENDLY, Teams
from navai.world.state.texts import Texts
from navai.world.state.traces import Traces
from navai.world.systems.perception.memory import Memories
from navai.world.systems.perception.stimuli import HEARD, HURT, TOLD, Stimuli
from navai.world.systems.visibility.lines import Visibility

_FEW_NOISES = 4
_EARSHOT_SLACK = np.array([1, 1e6, 1])  # Metres.
_UNKNOWN = 0, core.UNKNOWN_SOURCE, 0
_MOST_FOR_A_PLACE = 0.99  # Only an agent can be detected.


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
        teams: Teams,
        texts: Texts,
        log: EventLog,
        traces: Traces,
        stimuli: Stimuli,
        profiles: Profiles,
        visibility: Visibility,
        memories: Memories,
        live: LiveMesh,
        threads: int,
    ) -> None:
        self._table, self._clock, self._traces, self._profiles = table, clock, traces, profiles
        self._visibility, self._memories, self._live, self._threads = visibility, memories, live, threads
        self._teams, self._texts, self._log, self._stimuli = teams, texts, log, stimuli
        self._acoustics: tuple[int, core.Acoustics] | None = None

    def acoustics(self) -> core.Acoustics:
        """The navmesh as sound finds it now."""
        live = self._live
        if self._acoustics is None or self._acoustics[0] != live.revision:
            with live._lock:
                self._acoustics = live.revision, core.Acoustics(live.network, live.contents.shut_doors)
        return self._acoustics[1]

    def make_noise(self, point: Floats, radius: float, source: int | None, reason: str) -> Integers:
        """Raise the suspicion of all in earshot, or of those who take the source for an enemy. Returns their slots."""
        self._traces.noises.add(point[None], radius)
        return self._hear(point, radius, source, reason)

    def make_noises(self, noises: Sequence[tuple[Floats, float, int | None, str]]) -> None:
        """`make_noise` for each. One pass over the agents first finds those that nobody could heed."""
        points, radii = np.array([each[0] for each in noises]), np.array([each[1] for each in noises])[:, None]
        self._traces.noises.add(points, radii)
        heeded, body = np.ones(len(noises), np.bool_), self._table.body
        sides: dict[tuple[int, int], list[int]] = {}
        for row, (_, _, source, _) in enumerate(noises):
            if source is not None:
                sides.setdefault((body.team.item(source), int(self._teams.apparent(source))), []).append(row)
        for rows in (rows for rows in sides.values() if len(rows) > _FEW_NOISES):
            everyone, reach = self._table.taken(), radii[rows] * self._profiles.keenest_hearing() + _EARSHOT_SLACK
            enemies = everyone[self._teams.takes_for_enemy(everyone, int(noises[rows[0]][2] or 0))]
            if len(enemies) * len(rows) <= len(everyone) * _FEW_NOISES:
                pairs = core.bodies_in_boxes(self._table.bodies, enemies, points[rows] - reach, points[rows] + reach)
                heeded[rows] = np.bincount(pairs[:, 0], minlength=len(rows)) > 0
        for row in np.flatnonzero(heeded).tolist():
            self._hear(*noises[row])

    def _hear(self, point: Floats, radius: float, source: int | None, reason: str) -> Integers:
        table, body, relations = self._table, self._table.body, self._teams.relations
        reach, maker = radius * self._profiles.keenest_hearing(), -1 if source is None else source
        listening = core.listeners_near(
            relations, table.roster, table.bodies, point.tolist(), reach, maker, self._threads
        )
        target = (source, body.id.item(source), 0) if source is not None and body.alive[source] else _UNKNOWN
        audiences = list(self._audiences(listening, point[None], radius))
        nearest = self._nearest_of_each_kind(audiences)
        for audience in audiences:
            slots, settings = audience.slots, audience.settings
            chosen = [nearest.get((audience.kind, team), -1) for team in body.team[slots].tolist()]
            deferring = (slots != chosen) & np.not_equal(chosen, -1)
            self._report(slots, point, target, settings.most_suspicion, rise=settings.noise_suspicion, defers=deferring)
            self._stimuli.add(HEARD, slots, target[0], target[1], point, reason)
        return np.sort(np.concatenate([np.zeros(0, np.int32), *(audience.slots for audience in audiences)]))

    def alert(self, callers: Integers, radius: float) -> None:
        """Pass each caller's fullest meter to its friends in earshot."""
        table, body, relations = self._table, self._table.body, self._teams.relations
        callers = callers[body.alive[callers] & (table.memory.focus_awareness[callers] > 0)]
        points, reach = points_of(body.position, callers), radius * self._profiles.keenest_hearing()
        self._traces.noises.add(points, radius)
        for team, rows in rows_by_number(body.team[callers]):
            own, minds = callers[rows], (table.bodies, table.memories)
            listening = core.unaware_friends_near(
                relations, table.roster, *minds, points[rows], reach, team, self._threads
            )
            news = core.news_of(*minds, own)
            for audience in self._audiences(listening, points[rows], radius):
                most, extra, now = audience.settings.most_suspicion, self._memories.extra, self._clock.time
                slots, sounds, targets, ids, places = core.take_shouts(
                    relations,
                    table.bodies,
                    table.memories,
                    extra,
                    own,
                    news,
                    audience.sounds,
                    audience.slots,
                    most,
                    now,
                )
                shouting = body.id[own][sounds].tolist()
                reasons = {each: self._texts.number(f"a shout from agent {each}") for each in sorted(set(shouting))}
                self._stimuli.add(TOLD, slots, targets, ids, places, [reasons[each] for each in shouting])

    def feel(self, slots: Integers, sources: Integers, source_ids: Integers, cause: str) -> None:
        """Raise the meters of the hurt, deaf or not: for the enemy that did it, however disguised, or the place."""
        places, targets = core.blame_for_pain(self._teams.relations, self._table.bodies, slots, sources, source_ids)
        self._stimuli.add(HURT, slots, sources, source_ids, places, cause)
        for profile, rows in self._profiles.split(slots):
            if profile.senses:
                most = profile.settings.hearing.most_suspicion
                self._report(slots[rows], places[rows], targets[rows], most, rise=1, felt=True)

    def notice(self, slots: Integers, others: Integers | None, places: Floats, levels: Floats, reason: str) -> None:
        """Tell the living of an agent each, which they then take for an enemy unless it is a friend; or of a place."""
        body, targets = self._table.body, np.tile(_UNKNOWN, (len(slots), 1))
        if others is not None:
            suspect = body.alive[others] & (self._teams.regard(slots, others) != FRIENDLY)
            targets[suspect] = np.stack([others, body.id[others], body.team[others] + 1], axis=1)[suspect]
        living, named = body.alive[slots], (0, 0) if others is None else (others, body.id[others])
        sources, ids = (np.broadcast_to(each, len(slots))[living] for each in named)
        self._stimuli.add(TOLD, slots[living], sources, ids, places[living], reason)
        heeding = living & self._profiles.flags(slots, lambda profile: profile.senses)
        slots, places, targets, levels = (each[heeding] for each in (slots, places, targets, levels))
        levels = np.where(targets[:, 1] > 0, levels, np.minimum(levels, _MOST_FOR_A_PLACE))
        full = levels >= 1
        full[full] = self._memories.tracks_of(slots[full], targets[full, 0])[1]["awareness"] < 1
        self._report(slots, places, targets, 1, least=levels, felt=True)
        self._log.add(EventKind.DETECTED, slots[full], other=targets[full, 0], other_id=targets[full, 1])

    def _report(
        self,
        slots: Integers,
        places: Any,
        targets: Any,
        most: float,
        *,
        rise: float = 0,
        least: Any = 0,
        defers: Any = False,
        felt: bool = False,
    ) -> None:
        """Give the core a `Report` for each. A target is a slot, an id and a mark."""
        count, memories = len(slots), self._memories
        rows = np.full((count, 3), places, np.float64), np.full((count, 3), targets, np.int32)
        flags = np.full(count, least, np.float64), np.full(count, defers)
        core.take_reports(
            self._table.memories, memories.extra, slots, *rows, *flags, rise, most, self._clock.time, felt
        )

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
