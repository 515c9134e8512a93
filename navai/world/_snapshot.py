"""Saving and restoring all of a world."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from navai._archive import Arrays, Format, reading
from navai._arguments import FilePath, as_integer, as_name, as_number
from navai._errors import ArgumentError, FileError
from navai._files import read_file, write_file
from navai.navmesh import AreaFilter
from navai.navmesh._contents import Contents
from navai.world._combat import PROJECTILE
from navai.world._events import EVENT, EventKind
from navai.world._groups import CrowdSettings
from navai.world._minds import SHIFTS
from navai.world._protocol import Thinker
from navai.world._simulation import Simulation
from navai.world._table import MOST_AGENTS

SNAPSHOT = Format("snapshot", b"NAVAIsnp", 1)


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A world at one moment, from `world.snapshot()`. It never changes, and can be restored any number of times."""

    _content: bytes
    _behaviours: tuple[Thinker, ...] = field(default=())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved snapshot. No code is run from the file."""
        content = read_file(path)
        with reading(path):
            SNAPSHOT.unpack(content)
        return cls(content)

    def save(self, path: FilePath) -> None:
        """Write it to a file, atomically. The navmesh is not in it, but its doors, links and obstacles are."""
        write_file(path, self._content)

    def __repr__(self) -> str:
        return f"<Snapshot: {len(self._content):,} bytes>"


def take(simulation: Simulation) -> Snapshot:
    """Copy everything that the next step depends on."""
    table, errands, live = simulation.table, simulation.errands, simulation.mesh._live
    lengths, gates, searches, next_slot = simulation.bodies.crowd.save(table.used)
    simulation.minds.read_settings()
    fields = {
        "mesh": live.fingerprint,
        "contents": live.contents.record(),
        "time": simulation.time,
        "random": simulation.random.bit_generator.state,
        "settings": simulation.settings.model_dump(mode="json"),
        "used": table.used,
        "last_id": table.last_id,
        "next_slot": next_slot,
        "teams": simulation.bodies.teams,
        "filters": [[areas.costs, areas.forbid] for areas in simulation.bodies.filters if areas],
        "states": simulation.minds.state_names.tolist(),
        "behaviours": [
            {
                "class": type(cohort.behaviour).__qualname__,
                "settings": cohort.behaviour.settings.model_dump(mode="json"),
                "last_turns": cohort.last_turns,
            }
            for cohort in simulation.minds.cohorts
        ],
    }
    arrays: Arrays = {"store " + name: rows for name, rows in table.export().items()}
    arrays |= {"route_lengths": lengths, "gates": gates, "searches": searches}
    arrays |= {"patrol_points": errands.points, "patrol_stops": errands.stops, "patrol_following": errands.following}
    arrays |= {
        "projectiles": simulation.combat.projectiles.view(np.uint8),
        "events": simulation.log.rows().view(np.uint8),
    }
    return Snapshot(SNAPSHOT.pack(fields, arrays), tuple(cohort.behaviour for cohort in simulation.minds.cohorts))


def digest(snapshot: Snapshot) -> str:
    """A hash of all that is in it."""
    return hashlib.sha256(snapshot._content[:64]).hexdigest()[:32]  # These bytes hold the checksum of the rest.


def restore(simulation: Simulation, snapshot: Snapshot, given: Iterable[Thinker]) -> None:
    """Put a world into a snapshot's state. If that fails, the world is left as it was."""
    with reading("the snapshot"):
        fields, arrays = SNAPSHOT.unpack(snapshot._content)
        mesh, names = fields["mesh"], [each["class"] for each in fields["behaviours"]]
    if mesh != simulation.mesh._live.fingerprint:
        raise ArgumentError("the snapshot was taken on another navmesh; restore it into a world on that one")
    own = [cohort.behaviour for cohort in simulation.minds.cohorts]
    # Another world's behaviours are not taken over, since restoring sets their settings.
    behaviours = _match_behaviours(
        names,
        [*given, *(each for each in snapshot._behaviours if any(each is mine for mine in own)), *own],
        snapshot._behaviours,
    )
    fallback = take(simulation)
    try:
        with reading("the snapshot"):
            _load(simulation, fields, arrays, behaviours)
    except FileError:
        _load(simulation, *SNAPSHOT.unpack(fallback._content), own)
        raise


def _match_behaviours(names: list[str], candidates: list[Thinker], originals: tuple[Thinker, ...]) -> list[Thinker]:
    """For each class name, the first candidate of that class not yet used; failing that, a new one."""
    chosen: list[Thinker] = []
    for index, name in enumerate(names):
        unused = (
            each
            for each in candidates
            if type(each).__qualname__ == name and not any(each is other for other in chosen)
        )
        behaviour = next(unused, None)
        if behaviour is None and originals:
            behaviour = originals[index]._copy()
        if behaviour is None:
            kinds = {kind for kind in Thinker._kinds() if kind.__qualname__ == name}
            try:
                (kind,) = kinds
                behaviour = kind()
            except (TypeError, ValueError):
                raise ArgumentError(
                    f"the snapshot needs a {name}; pass one, as in restore(snapshot, behaviours=[{name}()])"
                ) from None
        chosen.append(behaviour)
    return chosen


def _load(simulation: Simulation, fields: dict[str, Any], arrays: Arrays, behaviours: list[Thinker]) -> None:
    live, table, minds, errands = simulation.mesh._live, simulation.table, simulation.minds, simulation.errands
    contents = Contents.from_record(fields["contents"], live.contents)
    if contents.record() != live.contents.record():
        live.replace_contents(contents)
    simulation.time = as_number("time", fields["time"], least=0)
    simulation.random.bit_generator.state = fields["random"]
    simulation.settings._assign(CrowdSettings(**fields["settings"]))

    table.clear()
    minds.cohorts = []
    for behaviour, stored in zip(behaviours, fields["behaviours"], strict=True):
        behaviour._load_settings(stored["settings"])
        minds.cohort_for(behaviour).last_turns = [
            as_number("a turn's time", stored["last_turns"][shift]) for shift in range(SHIFTS)
        ]
    minds.state_names = np.array([str(name) for name in fields["states"]])
    if missing := {name for behaviour in behaviours for name in behaviour._state_names} - set(fields["states"]):
        raise FileError(f"its behaviours did not have the states {sorted(missing)}")
    table.resize(as_integer("the number of slots", fields["used"], 0, MOST_AGENTS))
    for name, rows in table.export().items():
        if len(arrays.get("store " + name, ())) != len(rows):
            raise FileError(
                f"its column {name.removeprefix('own ')!r} is missing, or is not of the declared type"
            )
        rows[:] = arrays.get("store " + name, 0)
    table.last_id = as_integer("the last id", fields["last_id"], 0, 2**31 - 1)
    table.count = int(np.count_nonzero(table.columns["id"]))

    errands.points = arrays["patrol_points"].astype(np.float64).reshape(-1, 3)
    errands.stops, errands.following = (
        arrays["patrol_stops"].astype(np.bool_),
        arrays["patrol_following"].astype(np.int32),
    )
    simulation.combat.projectiles = arrays["projectiles"].view(PROJECTILE).copy()
    simulation.log.batches = [arrays["events"].view(EVENT).copy()]
    simulation.bodies.teams = [as_name("a team", name) for name in fields["teams"]]
    simulation.bodies.filters = [None, *(AreaFilter(dict(costs), forbid) for costs, forbid in fields["filters"])]
    _check_indices(simulation)
    simulation.bodies.restart()
    simulation.bodies.crowd.restore(
        table.bodies, arrays["route_lengths"], arrays["gates"], arrays["searches"].copy(), fields["next_slot"]
    )


def _check_indices(simulation: Simulation) -> None:
    """The core checks its own."""
    columns, errands, slots = simulation.table.columns, simulation.errands, max(simulation.table.used, 1)
    legs = min(len(errands.points), len(errands.stops), len(errands.following))
    for values, limit in (
        (columns["team"], len(simulation.bodies.teams)),
        (columns["cohort"], len(simulation.minds.cohorts) + 1),
        (columns["state"], len(simulation.minds.state_names)),
        (columns["threat"], slots),
        (columns["focus"]["target"], slots),
        (columns["patrol"], legs),
        (errands.following, legs),
        (simulation.log.rows()["kind"], len(EventKind)),
    ):
        if ((values < 0) | (values >= limit)).any():
            raise FileError("an index in it is out of range")
