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
from navai.world import _soundness
from navai.world._combat import PROJECTILE
from navai.world._events import EVENT
from navai.world._layouts import converted, layout_of
from navai.world._minds import SHIFTS
from navai.world._protocol import Thinker
from navai.world._search import PLACE
from navai.world._simulation import Simulation
from navai.world._table import MOST_AGENTS
from navai.world._traces import Traces

SNAPSHOT = Format("snapshot", b"NAVAIsnp", 1)
_LATEST = 1e12  # Seconds.


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A world at one moment, from `world.snapshot()`. It never changes, and can be restored any number of times."""

    _content: bytes
    _behaviours: tuple[Thinker, ...] = field(default=())
    _from_file: bool = False  # One that never left this process needs no checks, which keeps rewinding quick.

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved snapshot. No code is run from the file."""
        content = read_file(path)
        with reading(path):
            SNAPSHOT.unpack(content)
        return cls(content, _from_file=True)

    def save(self, path: FilePath) -> None:
        """Write it to a file, atomically. The navmesh is not in it, but its doors, links and obstacles are."""
        write_file(path, self._content)

    @property
    def size(self) -> int:
        """The bytes that it takes, in memory and in a file."""
        return len(self._content)

    def __repr__(self) -> str:
        return f"<Snapshot: {self.size:,} bytes>"


def take(simulation: Simulation) -> Snapshot:
    """Copy everything that the next step depends on."""
    simulation.minds.read_settings()
    return Snapshot(SNAPSHOT.pack(*gather(simulation)), tuple(cohort.behaviour for cohort in simulation.minds.cohorts))


def gather(simulation: Simulation) -> tuple[dict[str, Any], Arrays]:
    """A snapshot's fields and arrays, not copied. It must change nothing, since a recording calls it at every turn."""
    table, errands, live = simulation.table, simulation.errands, simulation.mesh._live
    lengths, gates, searches, next_slot = simulation.bodies.crowd_as_it_was.save(table.used)
    fields = {
        "mesh": live.fingerprint,
        "contents": simulation.bodies.contents_seen.record(),
        "edited_contents": live.contents.record() if simulation.bodies.edits_pending else None,
        "layouts": {"store " + name: layout_of(table.types[name]) for name in sorted(table.types)}
        | {"projectiles": layout_of(PROJECTILE), "places": layout_of(PLACE), "events": layout_of(EVENT)},
        "time": simulation.time,
        "random": simulation.random.bit_generator.state,
        "settings": simulation.settings.model_dump(mode="json"),
        "used": table.used,
        "last_id": table.last_id,
        "next_slot": next_slot,
        "teams": simulation.bodies.teams,
        "filters": [[areas.costs, areas.forbid] for areas in simulation.bodies.filters if areas],
        "clues": simulation.clues.record(),
        "occluders": simulation.occluders.record(),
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
        "places": simulation.searches.places.view(np.uint8),
        "projectiles": simulation.combat.projectiles.view(np.uint8),
        "events": simulation.log.rows().view(np.uint8),
    }
    return fields, arrays


def digest(snapshot: Snapshot) -> str:
    """A hash of all that is in it."""
    return hashlib.sha256(snapshot._content[:64]).hexdigest()[:32]  # These bytes hold the checksum of the rest.


def restore(simulation: Simulation, snapshot: Snapshot, given: Iterable[Thinker]) -> None:
    """Put a world into a snapshot's state. If that fails, the world is left as it was."""
    with reading("the snapshot"):
        fields, arrays = SNAPSHOT.unpack(snapshot._content)
        mesh, names = fields["mesh"], [as_name("a class", each["class"]) for each in fields["behaviours"]]
    if mesh != simulation.mesh._live.fingerprint:
        raise ArgumentError("the snapshot was taken on another navmesh; restore it into a world on that one")
    own = [cohort.behaviour for cohort in simulation.minds.cohorts]
    # Another world's behaviours are not taken over, since restoring sets their settings.
    behaviours = _match_behaviours(
        names,
        [*given, *(each for each in snapshot._behaviours if id(each) in simulation.minds.known), *own],
        snapshot._behaviours,
    )
    fallback = take(simulation)
    settings = [each.settings.model_copy(deep=True) for each in behaviours]
    try:
        with reading("the snapshot"):
            _load(simulation, fields, arrays, behaviours, check=snapshot._from_file)
        simulation.traces = Traces(simulation)
    except BaseException:
        for behaviour, before in zip(behaviours, settings, strict=True):
            behaviour.settings._assign(before)
        _load(simulation, *SNAPSHOT.unpack(fallback._content), own, check=False)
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


def _load(
    simulation: Simulation, fields: dict[str, Any], arrays: Arrays, behaviours: list[Thinker], *, check: bool
) -> None:
    live, table, errands = simulation.mesh._live, simulation.table, simulation.errands
    contents = Contents.from_record(fields["contents"], live.contents)
    if contents.record() != live.contents.record():
        live.replace_contents(contents)
    simulation.time = as_number("time", fields["time"], least=0, most=_LATEST)
    simulation.random.bit_generator.state = fields["random"]
    simulation.settings._load(fields["settings"])

    _load_behaviours(simulation, fields, behaviours)
    _load_agents(simulation, fields, arrays)

    errands.points = arrays["patrol_points"].astype(np.float64).reshape(-1, 3)
    errands.stops, errands.following = (
        arrays["patrol_stops"].astype(np.bool_),
        arrays["patrol_following"].astype(np.int32),
    )
    layouts = fields["layouts"]
    simulation.combat.projectiles = converted(arrays["projectiles"], layouts["projectiles"], PROJECTILE).view(
        PROJECTILE
    )
    places = converted(arrays["places"], layouts["places"], PLACE) if "places" in arrays else np.zeros(0, np.uint8)
    simulation.searches.places = places.view(PLACE)
    simulation.log.batches = [converted(arrays["events"], layouts["events"], EVENT).view(EVENT)]
    simulation.bodies.teams = [as_name("a team", name) for name in fields["teams"]]
    simulation.bodies.filters = [None, *(AreaFilter(dict(costs), forbid) for costs, forbid in fields["filters"])]
    simulation.clues.load(fields.get("clues"))
    simulation.occluders.load(fields.get("occluders"))
    if check:
        _soundness.check_numbers(simulation)
    _soundness.check_states(simulation)
    simulation.bodies.restart()
    simulation.bodies.crowd.restore(
        table.bodies, arrays["route_lengths"], arrays["gates"], arrays["searches"].copy(), fields["next_slot"]
    )
    if edited := fields.get("edited_contents"):
        live.replace_contents(Contents.from_record(edited, live.contents))


def _load_behaviours(simulation: Simulation, fields: dict[str, Any], behaviours: list[Thinker]) -> None:
    minds = simulation.minds
    simulation.table.clear()
    minds.cohorts = []
    minds.state_names = np.array([str(name) for name in fields["states"]])
    for behaviour, stored in zip(behaviours, fields["behaviours"], strict=True):
        behaviour.settings._load(stored["settings"])
        minds.add_cohort(behaviour).last_turns = [
            as_number("a turn's time", stored["last_turns"][shift], least=-_LATEST, most=simulation.time)
            for shift in range(SHIFTS)
        ]


def _load_agents(simulation: Simulation, fields: dict[str, Any], arrays: Arrays) -> None:
    table, layouts = simulation.table, fields["layouts"]
    used = as_integer("the number of slots", fields["used"], 0, MOST_AGENTS)
    if arrays["store body"].nbytes != used * as_integer("a body's size", layouts["store body"]["size"], 1, 2**20):
        raise FileError("its number of agents is wrong")
    table.resize(used)
    for name, rows in table.export().items():
        if (key := "store " + name) in arrays or not name.startswith("own "):
            stored = converted(arrays[key], layouts[key], table.types[name])
            if len(stored) != len(rows):
                raise FileError(f"its column {name.removeprefix('own ')!r} has the wrong length")
            rows[:] = stored
    for cohort in simulation.minds.cohorts:
        for name, (_, default) in cohort.behaviour._columns.items():
            if f"store own {name}" not in arrays:  # The behaviour has gained it since.
                table.columns["own " + name][table.columns["cohort"] == cohort.number] = default
    table.last_id = as_integer("the last id", fields["last_id"], 0, 2**31 - 1)
    table.count = used
    table.free_slots(np.flatnonzero(table.columns["id"][:used] == 0).astype(np.int32))
