"""What is placed on a navmesh, as a scenario's entries: from handles to entries, and which are the same."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, TypeAlias, TypeVar

import numpy as np

import navai
from navai import portable
from navai.scenario._entries import (
    AreaEntry,
    DoorEntry,
    DoorRules,
    HazardEntry,
    LinkEntry,
    ObstacleEntry,
    OccluderEntry,
    Shape,
    StationEntry,
    rounded,
)

Placed: TypeAlias = navai.Obstacle | navai.AreaVolume | navai.Door | navai.Occluder | navai.Link
Entry: TypeAlias = ObstacleEntry | AreaEntry | DoorEntry | OccluderEntry | LinkEntry | HazardEntry
_PlacedT = TypeVar("_PlacedT", bound=Placed | navai.Hazard)
_NamedT = TypeVar("_NamedT", bound=Placed | HazardEntry | StationEntry)
_EntryT = TypeVar("_EntryT", bound=Entry)

_TOLERANCE = 0.005  # Metres. Stored points are rounded.
_CELL = 0.05
_SWITCHES = ("is_open", "enabled")


def by_name(things: Iterable[_NamedT]) -> dict[str, _NamedT]:
    """Each by its name, or by "Name #2" and so on where several share one."""
    seen: Counter[str] = Counter()
    named: dict[str, _NamedT] = {}
    for thing in things:
        key = thing.name
        while key in named:
            seen[thing.name] += 1
            key = f"{thing.name} #{seen[thing.name] + 1}"
        named[key] = thing
    return named


def matches(entries: Sequence[Entry], things: Sequence[_PlacedT]) -> list[_PlacedT | None]:
    """For each entry, a thing of its own that it describes, whichever way that is switched; or None."""
    if not (entries and things):
        return [None] * len(entries)
    traits = [name for name in _traits(type(entries[0])) if name not in _SWITCHES]

    def key(each: Any) -> tuple[Any, ...]:
        return tuple(tuple(rounded(getattr(each, n))) if n in ("start", "end") else getattr(each, n) for n in traits)

    free = defaultdict(list)
    for thing in things:
        volume = None if isinstance(thing, navai.Link) else thing.volume
        free[key(thing), _cells(volume, 0)[0]].append((thing, volume))

    def take(entry: Entry) -> _PlacedT | None:
        volume = None if isinstance(entry, LinkEntry) else entry.volume()
        for cell in _cells(volume, _TOLERANCE):
            for index, (_, other) in enumerate(near := free[key(entry), cell]):
                if volume is None or other is None or _alike(volume, other):
                    return near.pop(index)[0]
        return None

    return [take(entry) for entry in entries]


def entries_of(kind: type[_EntryT], things: Sequence[Placed], declared: Sequence[_EntryT] = ()) -> list[_EntryT]:
    """One for each thing: as it was declared, if it has not changed."""
    written = dict(zip(matches(declared, things), declared, strict=True))
    entries: list[Any] = []
    for thing in things:
        traits = {name: getattr(thing, name) for name in _traits(kind)}
        if thing in written:
            entries.append(written[thing].model_copy(update={n: traits[n] for n in _SWITCHES if n in traits}))
        elif isinstance(thing, navai.Link):
            entries.append(kind(**traits | {"start": rounded(thing.start), "end": rounded(thing.end)}))
        else:
            entries.append(kind(**traits, **shape_of(thing.volume)))
    return entries


def _traits(kind: type[navai.Settings]) -> list[str]:
    """The fields that are a handle's attributes too, as they are written."""
    others = {*Shape.model_fields, *DoorRules.model_fields, "seconds"}
    return [name for name in kind.model_fields if name not in others]


def _cells(volume: navai.Volume | None, margin: float) -> list[tuple[int, ...]]:
    if volume is None:
        return [()]
    return list(product(*({(value - margin) // _CELL, (value + margin) // _CELL} for value in volume.centre.tolist())))


def shape_of(volume: navai.Volume) -> dict[str, Any]:
    """The fields of a `Shape`."""
    corners, height = volume.outline, volume.top - volume.bottom
    across, along = sorted(np.diff(corners[:3], axis=0), key=lambda side: -abs(side[0]) / portable.length(side))
    size = np.maximum(rounded([portable.length(across), height, portable.length(along)]), 0.001).tolist()
    yaw = (math.degrees(portable.arctan2(-across[1], across[0])) + 90) % 180 - 90
    box = {"centre": rounded(volume.centre), "size": size, "yaw": rounded(yaw)}
    points = np.insert(corners, 1, volume.bottom, axis=1)
    for shape in (box, {"points": rounded(points), "height": rounded(height)}):
        if _alike(Shape(**shape).volume(), volume):
            return shape
    return {"points": points.tolist(), "height": height}  # Rounding would lose a corner that is nearly straight.


def _alike(one: navai.Volume, other: navai.Volume) -> bool:
    if max(abs(one.bottom - other.bottom), abs(one.top - other.top)) > _TOLERANCE:
        return False
    gaps = np.linalg.norm(one.outline[:, None] - other.outline, axis=2)
    return bool(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= _TOLERANCE)
