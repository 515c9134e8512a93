"""Stations, the level's and a scenario's: adding them to a world, and reading them back."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats
from navai.scenario._entries import StationEntry, rounded
from navai.scenario._fixtures import by_name
from navai.scenario._spawning import grounded
from navai.scenario._warnings import without_removed

_TOLERANCE = 0.005  # Metres. Stored points are rounded.


def add_stations(world: navai.World, entries: Sequence[StationEntry], removed: Sequence[str]) -> None:
    """The level's, bar those removed, and then the entries'."""
    for entry in (*without_removed("stations", _marked(world.mesh.level), removed), *entries):
        who = f"the station {entry.name!r}"
        places, queue = grounded(world.mesh, entry.places, who), None
        if entry.queue:
            queue = grounded(world.mesh, entry.queue, f"the queue of {who}")
        world.add_station(entry.name, places, entry.duration, facing=entry.facing, queue=queue, activity=entry.activity)


def stations_of(world: navai.World, old: Sequence[StationEntry]) -> tuple[list[StationEntry], list[str]]:
    """Entries for those that the level does not mark, as written if unchanged; and the marks that have gone."""
    spare = defaultdict(list)
    for station in world.stations:
        spare[station.name].append(station)

    def take(entry: StationEntry) -> bool:
        found = next((each for each in spare[entry.name] if _describes(world.mesh, entry, each)), None)
        if found is not None:
            spare[entry.name].remove(found)
        return found is not None

    kept = [entry for entry in old if take(entry)]
    gone = [name for name, entry in _marked(world.mesh.level).items() if not take(entry)]
    return kept + [_entry(world.mesh, each) for each in world.stations if each in spare[each.name]], gone


def _marked(level: navai.Level) -> dict[str, StationEntry]:
    entries = []
    for mark in level.stations:
        given: dict[str, Any] = {name: value for name, value in vars(mark).items() if value is not None}
        entries.append(StationEntry(**given))
    return by_name(entries)


def _describes(mesh: navai.NavMesh, entry: StationEntry, station: navai.Station) -> bool:
    facing = np.array(entry.facing or [(0, 0, 0)]) * (1, 0, 1)
    facing = facing / np.maximum(np.linalg.norm(facing, axis=1, keepdims=True), 1e-9)
    return (
        (entry.duration, entry.activity or entry.name) == (station.duration, station.activity)
        and _stand_for(mesh, entry.places, station.places)
        and (entry.queue is None or _stand_for(mesh, entry.queue, station.queue))
        and np.allclose(facing, station.facing, rtol=0, atol=_TOLERANCE)
    )


def _stand_for(mesh: navai.NavMesh, written: ArrayLike, points: Floats) -> bool:
    """Whether points are where written ones were put down. The ground there may have been built over since."""
    if np.shape(written) != points.shape:
        return False
    above = np.abs(np.asarray(written) - points) <= (_TOLERANCE, mesh.settings.agent_height, _TOLERANCE)
    return bool(above.all()) or np.allclose(mesh.nearest_points(written).points, points, rtol=0, atol=_TOLERANCE)


def _entry(mesh: navai.NavMesh, station: navai.Station) -> StationEntry:
    facings = rounded(station.facing)
    return StationEntry(
        name=station.name,
        places=rounded(station.places),
        duration=station.duration,
        facing=None if not station.facing.any() else facings if np.ptp(facings, axis=0).any() else facings[:1],
        queue=None if _chose_its_queue(mesh, station) else rounded(station.queue),
        activity=None if station.activity == station.name else station.activity,
    )


def _chose_its_queue(mesh: navai.NavMesh, station: navai.Station) -> bool:
    """A station does not say, so one like it is left to choose."""
    if len(station.queue) == 1:
        with suppress(navai.ArgumentError):  # Its places have been built over.
            facing = station.facing if station.facing.any() else None
            twin = navai.World(mesh, threads=1).add_station(station.name, station.places, facing=facing)
            return np.allclose(twin.queue, station.queue, rtol=0, atol=_TOLERANCE)
    return False
