"""Making a station, and the handle to one."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai import portable
from navai._arguments import FixedAttributes, Floats, as_name, as_points, format_point, read_only, suggest
from navai._errors import ArgumentError, StaleHandleError
from navai.world.api.checks import as_span, level_directions
from navai.world.state.lineage import parting
from navai.world.step import Simulation
from navai.world.systems.stations import StationRecord
from navai.world.systems.tasks.use import Use

_ANGLES = np.linspace(0, math.tau, 16, endpoint=False)
_COMPASS = np.column_stack([portable.sin(_ANGLES), np.zeros(len(_ANGLES)), -portable.cos(_ANGLES)])
_ROOM, _GAP = 15, 3.5  # In radii: how far to look for room to queue, and the gap before the first who waits.


class Station(FixedAttributes):
    """Something that agents take turns at, such as a bench or a counter. `world.add_station` makes one."""

    __slots__ = ("_id", "_lineage", "_simulation")

    def __init__(self, simulation: Simulation, number: int) -> None:
        self._simulation, self._id, self._lineage = simulation, number, simulation.stations.ids.lineage

    @property
    def exists(self) -> bool:
        """False once it has been removed."""
        stations = self._simulation.stations
        return self._id in stations.records and self._id < parting(self._lineage, stations.ids.lineage)

    @property
    def name(self) -> str:
        """What `use` asks for. Several stations may share one."""
        return self._record.name

    @property
    def places(self) -> Floats:
        """Where its users stand, shape (n, 3)."""
        return read_only(self._record.places.copy())

    @property
    def facing(self) -> Floats:
        """The way that the user of each place faces, or zeros for any way; shape (n, 3)."""
        return read_only(self._record.facings.copy())

    @property
    def queue(self) -> Floats:
        """Where the first who wait stand, shape (n, 3). The line goes straight on from the last."""
        return read_only(self._record.queue.copy())

    @property
    def duration(self) -> tuple[float, float]:
        """The shortest and longest turn, in seconds."""
        return self._record.duration

    @property
    def activity(self) -> str:
        """Its users' `activity`."""
        return self._record.activity

    @property
    def users(self) -> Any:
        """The `Agents` that have a place, or are walking to one."""
        return self._agents(waiting=False)

    @property
    def waiting(self) -> Any:
        """The `Agents` in its queue, first to last."""
        return self._agents(waiting=True)

    def remove(self) -> None:
        """Take it out of the world. The tasks of those who were using it, or waiting to, fail."""
        if self._record:
            self._simulation.tasks[Use].turn_away(self._id)
            self._simulation.stations.remove(self._id)

    def _agents(self, *, waiting: bool) -> Any:
        simulation = self._simulation
        return self._record and simulation.group(simulation, simulation.tasks[Use].at(self._id, waiting))

    @property
    def _record(self) -> StationRecord:
        if not self.exists:
            raise StaleHandleError("this station has been removed; check `station.exists` first")
        return self._simulation.stations.records[self._id]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Station)
            and (self._simulation, self._id) == (other._simulation, other._id)
            and self._id < parting(self._lineage, other._lineage)
        )

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<Station {self.name!r} at {format_point(self.places[0])}>" if self.exists else "<Station (removed)>"


def add_station(
    simulation: Simulation,
    name: str,
    places: ArrayLike,
    *,
    duration: ArrayLike,
    facing: ArrayLike | None,
    queue: ArrayLike | None,
    activity: str | None,
) -> Station:
    """See `World.add_station`."""
    called, span = as_name("name", name), as_span("duration", duration, "seconds, or the shortest and longest")
    word, points = (
        called if activity is None else as_name("activity", activity),
        _grounded(simulation, "places", places),
    )
    facings = np.zeros_like(points)
    if facing is not None:
        directions = level_directions("facing", as_points("facing", facing))
        if len(directions) not in (1, len(points)):
            raise ArgumentError(f"facing must be one direction, or one for each of {len(points):,} places")
        facings[:] = directions
    if queue is None:
        spots, onward = _room_to_queue(simulation, points, facings)
    else:
        spots = _grounded(simulation, "queue", queue)
        onward = (spots[-1] - (spots[-2] if len(spots) > 1 else points.mean(axis=0))) * (1, 0, 1)
        onward /= max(float(portable.length(onward)), 1e-9)
    return Station(
        simulation, simulation.stations.add(StationRecord(called, points, facings, span, word, spots, onward))
    )


def station_rows(simulation: Simulation, station: object) -> Any:
    """The rows in the stations' index of all with a name, or of one."""
    index = simulation.stations.index
    if isinstance(station, Station) and station._simulation is simulation and station._record:
        return index.rows_of(np.array([station._id], np.int32))
    if not isinstance(station, str):
        raise ArgumentError(f"station must be a name, or a Station of the same world, not {station!r:.60}")
    if station not in index.named:
        raise ArgumentError(
            f"there is no station {station!r}; {suggest(station, index.named)}. `world.add_station` adds one"
        )
    return index.named[station]


def _grounded(simulation: Simulation, name: str, given: ArrayLike) -> Floats:
    points, mesh = as_points(name, given), simulation.mesh
    if not len(points):
        raise ArgumentError(f"{name} is empty; give at least one point")
    graph = mesh._live.open_graph()
    if len(lost := np.flatnonzero(graph.locate(points, -1, 1)[0] < 0)):
        nearest = graph.nearest(points[lost[:1]], np.inf, None, 1)[0][0]
        raise ArgumentError(
            f"{name} has {format_point(points[lost[0]])}, which is off the navmesh; "
            f"the nearest ground is at {format_point(nearest)}"
        )
    return graph.nearest(points, np.inf, None, 1)[0].copy()


def _room_to_queue(simulation: Simulation, places: Floats, facings: Floats) -> tuple[Floats, Floats]:
    """A straight line where there is most room, and for choice behind its users' backs."""
    graph, radius = simulation.mesh._live.open_graph(), simulation.mesh.settings.agent_radius
    starts = places[(places[:, None] * _COMPASS).sum(axis=2).argmax(axis=0)]
    ends = graph.walk(starts, starts + _COMPASS * _ROOM * radius, np.inf, 1)[1]
    rooms = np.round(np.linalg.norm(ends - starts, axis=1) / (_ROOM * radius), 2)
    best = int((rooms - 0.3 * (_COMPASS * facings.mean(axis=0)).sum(axis=1)).argmax())
    first = starts[best : best + 1]
    return graph.slide(first, first + _COMPASS[best] * _GAP * radius, np.inf, 1).copy(), _COMPASS[best].copy()
