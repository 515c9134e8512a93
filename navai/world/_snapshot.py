"""Saving and restoring all of a world."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from navai._archive import Arrays, Format, reading
from navai._arguments import FilePath, as_integer, as_name, as_number
from navai._errors import ArgumentError, FileError, needing_memory
from navai._files import as_path, read_file, write_file
from navai.navmesh import AreaFilter
from navai.navmesh._contents import Contents
from navai.world import _soundness
from navai.world._combat import PROJECTILE
from navai.world._edited import Edits, declarations
from navai.world._events import EVENT
from navai.world._layouts import converted, flat_type, layout_of
from navai.world._level_hash import level_hash
from navai.world._lineage import Ids, Lineage
from navai.world._matching import match
from navai.world._minds import SHIFTS
from navai.world._protocol import Thinker
from navai.world._search import PLACE
from navai.world._sharing import keep_others_areas
from navai.world._simulation import Simulation
from navai.world._table import MOST_AGENTS
from navai.world._traces import Traces

SNAPSHOT = Format("snapshot", b"NAVAIsnp", 2)
_LATEST = 1e12  # Seconds.
_MOST_LETTERS = 2**24  # In the states' names, when each is padded to the longest.


@dataclass(frozen=True)
class Identities:
    """Which objects of this process a snapshot is of. No file can say that, so the world that saves one keeps it."""

    behaviours: tuple[Thinker, ...]
    lineages: tuple[Lineage, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A world at one moment, from `world.snapshot()`. It never changes, and can be restored any number of times."""

    _content: bytes
    _identities: Identities | None = None
    _file: Path | None = None  # One that never left this process needs no checks, which keeps rewinding quick.
    _inputs: tuple[Path, ...] = ()
    _saves: dict[Path, tuple[str, Identities]] = field(default_factory=dict)  # Its world's.

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved snapshot. No code is run from the file."""
        content = read_file(path)
        with reading(path):
            SNAPSHOT.unpack(content)
        return cls(content, _file=as_path(path).resolve())

    def save(self, path: FilePath) -> None:
        """Write it to a file, atomically. The navmesh is not in it, but its doors, links and obstacles are.

        Raises:
            FileError: The file cannot be written, is one of the navmesh's `files`, or is being recorded to.
        """
        write_file(path, self._content, inputs=self._inputs)
        if self._identities:
            self._saves[as_path(path).resolve()] = digest(self), self._identities

    @property
    def size(self) -> int:
        """The bytes that it takes, in memory and in a file."""
        return len(self._content)

    def __repr__(self) -> str:
        return f"<Snapshot: {self.size:,} bytes>"


@needing_memory("take a snapshot", "keep fewer of them")
def take(simulation: Simulation) -> Snapshot:
    """Copy everything that the next step depends on."""
    simulation.minds.read_settings()
    fields, arrays = gather(simulation)
    behaviours = tuple(cohort.behaviour for cohort in simulation.minds.cohorts)
    # No step changes these, and a recording has its own navmesh, so they are no part of a recorded state.
    fields["level"] = level_hash(simulation.mesh._live)
    firsts: dict[int, int] = {}
    for index, (stored, behaviour) in enumerate(zip(fields["behaviours"], behaviours, strict=True)):
        stored |= declarations(behaviour) | {"settings_of": firsts.setdefault(id(behaviour.settings), index)}
    identities = Identities(behaviours, tuple(ids.lineage for ids in _ids_of(simulation)))
    return Snapshot(SNAPSHOT.pack(fields, arrays), identities, _inputs=simulation.mesh.files, _saves=simulation.saves)


def _ids_of(simulation: Simulation) -> tuple[Ids, ...]:
    return simulation.table.ids, simulation.clues.ids, simulation.occluders.ids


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
        "settings": simulation.settings._stored(),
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
                "settings": cohort.behaviour.settings._stored(),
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


def restore(simulation: Simulation, snapshot: Snapshot, given: Sequence[Thinker]) -> list[str]:
    """Put a world into a snapshot's state, and say what edits to behaviours have lost. A failure changes nothing."""
    live = simulation.mesh._live
    with reading("the snapshot"):
        fields, arrays = SNAPSHOT.unpack(snapshot._content)
        mesh, level = fields["mesh"], fields.get("level")
        stored = [
            {
                "class": as_name("a class", each["class"]),
                "settings": dict(each["settings"]),
                "settings_of": as_integer("a behaviour's number", each.get("settings_of", index), 0, index),
            }
            for index, each in enumerate(fields["behaviours"])
        ]
    if mesh != live.fingerprint:
        raise ArgumentError("the snapshot was taken on another navmesh; restore it into a world on that one")
    if level not in (None, level_hash(live)):
        raise ArgumentError(
            "the snapshot was taken on another navmesh, whose ground has the same shape but whose level lies elsewhere "
            "or has other walls; restore it into a world on that one"
        )
    own = [cohort.behaviour for cohort in simulation.minds.cohorts]
    # Two runs can lead to the same bytes, so the file that it came from counts first.
    saves = sorted(simulation.saves.items(), key=lambda item: item[0] != snapshot._file)
    identities = snapshot._identities or next((each for _, (saved, each) in saves if saved == digest(snapshot)), None)
    originals = identities.behaviours if identities else ()
    known = dict(simulation.minds.known)
    if snapshot._file:  # A file holds no code, so it does not bring back a class that has been replaced.
        serving = {type(each).__qualname__: type(each) for each in own}
        known = {
            key: each for key, each in known.items() if serving.get(type(each).__qualname__, type(each)) is type(each)
        }
    behaviours = match(stored, given, originals, own, known)
    losses = load(simulation, fields, arrays, behaviours, originals, check=snapshot._file is not None)
    ours = snapshot._identities is None or snapshot._saves is simulation.saves
    for index, ids in enumerate(_ids_of(simulation)):
        ids.rewind(identities.lineages[index] if identities and ours else None)
    simulation.table.new_epoch()
    return losses


def load(
    simulation: Simulation,
    fields: dict[str, Any],
    arrays: Arrays,
    behaviours: list[Thinker],
    originals: Sequence[Thinker] = (),
    *,
    check: bool,
) -> list[str]:
    """`restore`, once the behaviours have been chosen."""
    fallback, own = take(simulation), [cohort.behaviour for cohort in simulation.minds.cohorts]
    tunings = [(each, each.settings, each.settings.model_copy(deep=True)) for each in behaviours]
    reached_mesh = False
    try:
        with reading("the snapshot"):
            _load_rows(simulation, fields, arrays, behaviours, check=check)
            edits, contents = Edits(simulation, fields, arrays, originals), _contents(simulation, fields)
            # The navmesh comes last, since other worlds on it would notice even an edit that was taken back.
            reached_mesh = True
            _load_routes(simulation, fields, arrays, *contents, check=check)
        with simulation.minds.calling_hooks():
            edits.exit_actions()
    except BaseException:
        for behaviour, settings, before in tunings:
            settings._assign(before)
            behaviour.settings = settings  # type: ignore[misc]
        fields, arrays = SNAPSHOT.unpack(fallback._content)
        _load_rows(simulation, fields, arrays, own, check=False)
        if reached_mesh:
            _load_routes(simulation, fields, arrays, *_contents(simulation, fields), check=False)
        raise
    simulation.traces = Traces(simulation)
    return edits.losses


def _load_rows(
    simulation: Simulation, fields: dict[str, Any], arrays: Arrays, behaviours: list[Thinker], *, check: bool
) -> None:
    errands = simulation.errands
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


def _contents(simulation: Simulation, fields: dict[str, Any]) -> tuple[Contents, Contents | None]:
    """What was on the navmesh as the crowd knew it, and after any edits that it had yet to take in."""
    contents = Contents.from_record(fields["contents"], simulation.mesh._live.contents)
    edited = Contents.from_record(record, contents) if (record := fields.get("edited_contents")) else None
    for each in filter(None, (contents, edited)):
        keep_others_areas(simulation, each)
    return contents, edited


def _load_routes(
    simulation: Simulation,
    fields: dict[str, Any],
    arrays: Arrays,
    contents: Contents,
    edited: Contents | None,
    *,
    check: bool,
) -> None:
    live, table = simulation.mesh._live, simulation.table
    if contents.record() != live.contents.record():
        live.replace_contents(contents)
    simulation.bodies.restart()
    simulation.bodies.crowd.restore(
        table.bodies, arrays["route_lengths"], arrays["gates"], arrays["searches"].copy(), fields["next_slot"]
    )
    if check and "level" not in fields:
        _soundness.check_ground(simulation)
    if edited:
        live.replace_contents(edited)


def _load_behaviours(simulation: Simulation, fields: dict[str, Any], behaviours: list[Thinker]) -> None:
    minds = simulation.minds
    simulation.table.clear()
    minds.cohorts = []
    states = [str(name) for name in fields["states"]]
    if states[0] or len(set(states)) < len(states) or len(states) * max(map(len, states)) > _MOST_LETTERS:
        raise FileError("its states' names are repeated, or too long")
    minds.state_names = np.array(states)
    pairs = list(zip(behaviours, fields["behaviours"], strict=True))
    loaded = []
    for behaviour, stored in pairs:
        behaviour.settings._load(stored["settings"])
        loaded.append(behaviour.settings._stored())
    for (behaviour, stored), values in zip(pairs, loaded, strict=True):
        if behaviour.settings._stored() != values:  # It shares settings with a later one, and did not when saved.
            behaviour.settings = behaviour.settings.model_copy(deep=True)  # type: ignore[misc]
            behaviour.settings._load(values)
        minds.add_cohort(behaviour).last_turns = [
            as_number("a turn's time", stored["last_turns"][shift], least=-_LATEST, most=simulation.time)
            for shift in range(SHIFTS)
        ]


def _load_agents(simulation: Simulation, fields: dict[str, Any], arrays: Arrays) -> None:
    table, layouts = simulation.table, fields["layouts"]
    used = as_integer("the number of slots", fields["used"], 0, MOST_AGENTS)
    stores = {}
    for name, kind in table.types.items():
        if (key := "store " + name) in arrays or not name.startswith("own "):
            shown = repr(name.removeprefix("own "))
            if arrays[key].nbytes != used * as_integer("a row's size", layouts[key]["size"], 1, 2**31):
                raise FileError(f"its column {shown} has the wrong length")
            stores[name] = converted(arrays[key], layouts[key], kind, shown)
    table.resize(used)
    for name, rows in stores.items():
        table.bytes_of(name)[:] = rows
    for cohort, stored in zip(simulation.minds.cohorts, fields["behaviours"], strict=True):
        for name, (kind, default) in cohort.behaviour._columns.items():
            gained = "own " + name not in stores or name not in stored.get("columns", (name,))
            if gained or (shape := flat_type(layouts["store own " + name])["value"].shape) != kind.shape:
                column, slots = table.columns["own " + name], table.columns["cohort"] == cohort.number
                values = np.full(column[slots].shape, default, column.dtype)
                if not gained:  # It has grown, and only its new items take the default.
                    kept = (slice(None), *map(slice, shape))
                    values[kept] = column[slots][kept]
                column[slots] = values
    table.last_id = as_integer("the last id", fields["last_id"], 0, 2**31 - 1)
    table.count = used
    table.free_slots(np.flatnonzero(table.columns["id"][:used] == 0).astype(np.int32))
