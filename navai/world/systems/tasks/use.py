"""Using a station: waiting for a place, walking to it, and staying for a turn."""

import math
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.columns import Columns, field, rows_by_number
from navai.world.state.kinds import STUCK, UNREACHABLE, Order
from navai.world.state.saved import require
from navai.world.state.table import Table
from navai.world.systems.cues import Cues
from navai.world.systems.movement import Movement
from navai.world.systems.stations import StationIndex, Stations
from navai.world.systems.tasks.runner import WHEN_IT_ARRIVES, Task, Tasks

WAITING, WALKING, USING = range(3)
_GLANCE = 0.25  # Seconds between looks at the queues. All look together, so that nobody is overtaken.
_CANDIDATES = 6  # Of the stations with a name, how many of the nearest are weighed.
_FEW = 256  # Up to so many at once choose by walking distance, and more by the straight line to what they can reach.
_SPACING = 2.75  # In radii, between those who queue.


class _User(Columns, store="use"):
    ticket = field("f8")  # The lowest is served first.
    station = field("i4")  # Its id.
    use_stage = field("i4", WAITING, USING)
    use_place = field("i4", -1)  # Its place's number in the station or, while it waits, its own in the queue.
    use_own_time = field("i4", 0, 1)  # Whether its sizes hold its turn's length, in place of the station's.


def _squared_gaps(points: Floats, others: Floats) -> Any:
    """Shape (points, others). Axis by axis is several times as quick."""
    return sum(np.square(np.subtract.outer(own, theirs)) for own, theirs in zip(points.T, others.T.copy(), strict=True))


def _least(values: Floats, count: int) -> Any:
    """The columns of each row's least values, in order. Of equals it takes the first, as `argpartition` may not."""
    limits = np.partition(values, count - 1, axis=1)[:, count - 1, None]
    taken = values <= limits
    if np.count_nonzero(taken) > count * len(values):
        tied = values == limits
        spare = taken.sum(axis=1, keepdims=True) - count
        taken &= ~tied | (tied[:, ::-1].cumsum(axis=1)[:, ::-1] > spare)
    return (np.flatnonzero(taken) % values.shape[1]).reshape(-1, count)


class Use(Task):
    """It succeeds when the turn is over. It fails if the station goes, or it cannot get there."""

    number, name = 8, "use"

    def __init__(
        self, tasks: Tasks, table: Table, clock: Clock, movement: Movement, stations: Stations, cues: Cues
    ) -> None:
        self._tasks, self._shared, self._table, self._clock = tasks, tasks.shared, table, clock
        self._movement, self._stations, self._cues = movement, stations, cues
        self._own, self.columns = table.declare(_User)

    def begin(self, slots: Integers, rows: Integers, duration: tuple[float, float] | None) -> None:
        """Send agents to one of some stations, by row. Those who are bound for one of them already carry on."""
        index, own, body = self._stations.index, self._own, self._table.body
        slots = np.unique(slots[body.alive[slots]])
        if not len(slots := slots[~(self._tasks.has(self, slots) & np.isin(own.station[slots], index.ids[rows]))]):
            return
        self._tasks.begin(self, slots)
        own.station[slots] = 0
        chosen, walks = self._choose(slots, rows, index)
        own.station[slots], own.use_stage[slots], own.use_place[slots] = index.ids[chosen], WAITING, -1
        own.ticket[slots] = self._clock.time + 1e-6 * np.minimum(walks, 1000)
        own.use_own_time[slots], self._shared.task_sizes[slots, :2] = duration is not None, duration or 0
        self._tasks.finish(slots[np.isinf(walks)], False)
        self._serve(index, index.ids[chosen])

    def advance(self, slots: Integers) -> None:
        index, own, body = self._stations.index, self._own, self._table.body
        stages, statuses = own.use_stage[slots], body.status[slots]
        self._tasks.finish(slots[stages == USING], True)
        failed = (stages == WALKING) & ((statuses == STUCK) | (statuses == UNREACHABLE))
        self._tasks.finish(slots[failed], False)
        self._take_places(slots[(stages == WALKING) & ~failed], index)
        if (stages == WAITING).any():
            self._serve(index, own.station[slots[stages == WAITING]])

    def at(self, station: int, waiting: bool) -> Integers:
        """Those who have a place at a station, or those in its queue from first to last."""
        own, slots = self._own, self._tasks.all_on(self)
        slots = slots[(own.station[slots] == station) & ((own.use_stage[slots] == WAITING) == waiting)]
        in_turn: Integers = slots[np.argsort(own.ticket[slots], kind="stable")]
        return in_turn

    def turn_away(self, station: int) -> None:
        """Fail all who are bound for a station that is about to go."""
        slots = self._tasks.all_on(self)
        self._tasks.finish(slots[self._own.station[slots] == station], False)

    def validate(self) -> None:
        index, own, slots = self._stations.index, self._own, self._tasks.all_on(self)
        rows, placed = index.rows_of(own.station[slots]), own.use_stage[slots] != WAITING
        require(rows >= 0, "agent's station")
        places = own.use_place[slots[placed]]
        require((places >= 0) & (places < index.sizes[rows[placed]]), "agent's place at a station")
        require(self._shared.task_sizes[slots, 0] <= self._shared.task_sizes[slots, 1], "length of a turn")

    def _choose(self, slots: Integers, rows: Integers, index: StationIndex) -> tuple[Any, Floats]:
        """For each, the station at which it would soonest have a place, and the walk there."""
        body, centres = self._table.body, index.places[index.firsts[rows]]
        starts, count = self._table.ground_points(slots), min(len(rows), _CANDIDATES)
        near = np.concatenate(
            [
                _least(_squared_gaps(part, centres), count)
                for part in np.array_split(starts, 1 + len(starts) * len(rows) // 100_000)
            ]
        )
        walks = self._movement.ground.walks(slots, centres[near], measured=len(slots) <= _FEW)
        choices = rows[near]
        if count == 1:
            return choices[:, 0], walks[:, 0]
        bound = index.rows_of(np.sort(self._own.station[self._tasks.all_on(self)]))
        excess = (np.bincount(bound[bound >= 0], minlength=len(index.ids)) + 1 - index.sizes).astype(np.float64)
        turns, picks = index.durations.mean(axis=1) / index.sizes, np.zeros(len(slots), np.intp)
        times = walks / np.maximum(body.max_speed[slots, None], 0.1)
        for row in np.argsort(walks.min(axis=1), kind="stable").tolist():
            own = choices[row]
            pick = picks[row] = (times[row] + np.maximum(excess[own], 0) * turns[own]).argmin()
            excess[own[pick]] += 1
        every = np.arange(len(slots))
        return choices[every, picks], walks[every, picks]

    def _serve(self, index: StationIndex, stations: Integers) -> None:
        """Give some stations' free places to those who have waited longest, and have the rest move up."""
        own, slots = self._own, self._tasks.all_on(self)
        slots = slots[np.isin(own.station[slots], stations)]
        rows, waiting = index.rows_of(own.station[slots]), own.use_stage[slots] == WAITING
        free = np.ones(len(index.places), np.bool_)
        free[index.firsts[rows[~waiting]] + own.use_place[slots[~waiting]]] = False
        order = np.lexsort((own.ticket[slots[waiting]], rows[waiting]))
        slots, rows = slots[waiting][order], rows[waiting][order]
        if not len(slots):
            return
        ranks = np.arange(len(slots)) - np.searchsorted(rows, rows) - np.add.reduceat(free, index.firsts)[rows]
        served = ranks < 0
        for slot, row in zip(slots[served].tolist(), rows[served].tolist(), strict=True):
            span = slice(index.firsts[row], index.firsts[row] + index.sizes[row])
            gaps = np.square(index.places[span] - self._table.ground_points(slot)).sum(axis=1)
            place = own.use_place[slot] = np.where(free[span], gaps, np.inf).argmin()
            free[span][place] = False
        going = slots[served]
        own.use_stage[going], self._tasks.due.task_due[going] = WALKING, WHEN_IT_ARRIVES
        self._movement.order(going, Order.MOVE, index.places[index.firsts[rows[served]] + own.use_place[going]])
        self._movement.look_ahead(going)
        self._queue(slots[~served], rows[~served], ranks[~served], index)

    def _queue(self, slots: Integers, rows: Any, ranks: Any, index: StationIndex) -> None:
        own, body = self._own, self._table.body
        self._tasks.due.task_due[slots] = (math.floor(self._clock.time / _GLANCE + 1e-6) + 1) * _GLANCE - ROUNDING
        if len(standing := slots[body.settled[slots] & ~self._shared.task_looks[slots]]):
            self._movement.look_at_points(standing, index.places[index.firsts[index.rows_of(own.station[standing])]])
            self._shared.task_looks[standing] = True
        moved = own.use_place[slots] != ranks
        slots, rows, ranks = slots[moved], rows[moved], ranks[moved]
        own.use_place[slots], marked = ranks, np.minimum(ranks, index.queue_sizes[rows] - 1)
        beyond = index.onwards[rows] * ((ranks - marked) * _SPACING * body.radius[slots])[:, None]
        spots = self._movement.ground.slide(slots, index.queues[index.queue_firsts[rows] + marked], beyond[:, None])
        self._movement.order(slots, Order.MOVE, spots[:, 0])

    def _take_places(self, slots: Integers, index: StationIndex) -> None:
        own, rows = self._own, index.rows_of(self._own.station[slots])
        spans = np.where(own.use_own_time[slots, None], self._shared.task_sizes[slots, :2], index.durations[rows])
        seconds = spans[:, 0] + (spans[:, 1] - spans[:, 0]) * self._clock.random.random(len(spans))
        own.use_stage[slots], self._tasks.due.task_due[slots] = USING, self._clock.time + seconds - ROUNDING
        facings = index.facings[index.firsts[rows] + own.use_place[slots]]
        turning = facings.any(axis=1)
        self._movement.look_along(slots[turning], facings[turning])
        self._shared.task_looks[slots[turning]] = True
        self._movement.anchor(slots)
        for row, alike in rows_by_number(rows):
            self._cues.announce(slots[alike], index.records[row].activity, seconds[alike])
