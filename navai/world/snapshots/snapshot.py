"""Saving and restoring all of a world."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from navai._archive import Format, reading
from navai._arguments import FilePath, as_integer, as_name
from navai._errors import ArgumentError, needing_memory
from navai._files import as_path, read_file, write_file
from navai.navmesh._contents import Contents
from navai.world.snapshots.edits import Edits, declarations, fill_gained_columns
from navai.world.snapshots.level_hash import level_hash
from navai.world.snapshots.matching import match
from navai.world.snapshots.migrations import migrated
from navai.world.snapshots.sharing import keep_others_areas
from navai.world.state.behaviour import Behaviour
from navai.world.state.lineage import Ids, Lineage
from navai.world.state.profiles import Profile
from navai.world.state.saved import Saved
from navai.world.step import Simulation

SNAPSHOT = Format("snapshot", b"NAVAIsnp", 2)


@dataclass(frozen=True)
class Identities:
    """Which objects of this process a snapshot is of. No file can say that, so the world that saves one keeps it."""

    behaviours: tuple[Behaviour, ...]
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
    simulation.read_settings()
    saved, behaviours = gather(simulation), tuple(simulation.profiles.behaviours)
    fields, arrays = saved.fields, saved.arrays
    # No step changes these, and a recording has its own navmesh, so they are no part of a recorded state.
    fields["level"] = level_hash(simulation.mesh._live)
    firsts: dict[int, int] = {}
    for index, (stored, behaviour) in enumerate(zip(fields["behaviours"], behaviours, strict=True)):
        stored |= declarations(behaviour) | {"settings_of": firsts.setdefault(id(behaviour.settings), index)}
    identities = Identities(behaviours, tuple(ids.lineage for ids in _ids_of(simulation)))
    return Snapshot(SNAPSHOT.pack(fields, arrays), identities, _inputs=simulation.mesh.files, _saves=simulation.saves)


def _ids_of(simulation: Simulation) -> tuple[Ids, ...]:
    return simulation.table.ids, simulation.clues.ids, simulation.visibility.occluders.ids


def gather(simulation: Simulation) -> Saved:
    """A world's state, not copied."""
    saved = Saved()
    for part in simulation.parts:
        part.save(saved)
    return saved


def digest(snapshot: Snapshot) -> str:
    """A hash of all that is in it."""
    return hashlib.sha256(snapshot._content[:64]).hexdigest()[:32]  # These bytes hold the checksum of the rest.


def restore(simulation: Simulation, snapshot: Snapshot, given: Sequence[Behaviour]) -> list[str]:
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
    own = simulation.profiles.behaviours
    # Two runs can lead to the same bytes, so the file that it came from counts first.
    saves = sorted(simulation.saves.items(), key=lambda item: item[0] != snapshot._file)
    identities = snapshot._identities or next((each for _, (saved, each) in saves if saved == digest(snapshot)), None)
    originals = identities.behaviours if identities else ()
    known = dict(simulation.profiles.known)
    if snapshot._file:  # A file holds no code, so it does not bring back a class that has been replaced.
        serving = {type(each).__qualname__: type(each) for each in own}
        known = {
            key: each for key, each in known.items() if serving.get(type(each).__qualname__, type(each)) is type(each)
        }
    behaviours = match(stored, given, originals, own, known)
    losses = load(simulation, Saved(fields, arrays), behaviours, originals, check=snapshot._file is not None)
    ours = snapshot._identities is None or snapshot._saves is simulation.saves
    for index, ids in enumerate(_ids_of(simulation)):
        ids.rewind(identities.lineages[index] if identities and ours else None)
    simulation.table.new_epoch()
    return losses


def load(
    simulation: Simulation,
    saved: Saved,
    behaviours: list[Behaviour],
    originals: Sequence[Behaviour] = (),
    *,
    check: bool,
) -> list[str]:
    """`restore`, once the behaviours have been chosen."""
    fallback, own = take(simulation), simulation.profiles.behaviours
    tunings = [(each, each.settings, each.settings.model_copy(deep=True)) for each in behaviours]
    reached_mesh = False
    try:
        with reading("the snapshot"):
            saved = migrated(saved)
            _load_parts(simulation, saved, behaviours, check=check)
            edits, contents = Edits(simulation, saved, originals), _contents(simulation, saved)
            # The navmesh comes last, since other worlds on it would notice even an edit that was taken back.
            reached_mesh = True
            _load_routes(simulation, saved, *contents, check=check)
        with simulation.calling_hooks():
            edits.exit_actions()
    except BaseException:
        for behaviour, settings, before in tunings:
            settings._assign(before)
            behaviour.settings = settings
        saved = Saved(*SNAPSHOT.unpack(fallback._content))
        _load_parts(simulation, saved, own, check=False)
        if reached_mesh:
            _load_routes(simulation, saved, *_contents(simulation, saved), check=False)
        raise
    simulation.traces.clear()
    return edits.losses


def _load_parts(simulation: Simulation, saved: Saved, behaviours: list[Behaviour], *, check: bool) -> None:
    simulation.table.clear()
    simulation.profiles.clear()
    _load_settings(behaviours, [stored["settings"] for stored in saved.fields["behaviours"]])
    for behaviour in behaviours:
        simulation.profiles.add(Profile(behaviour, -1))
    for part in simulation.parts:
        part.load(saved)
    fill_gained_columns(simulation, saved)
    if check:
        simulation.table.check_ranges(simulation.movement.starting_sizes)
        for part in simulation.parts:
            part.validate()
    simulation.scheduler.check_states()


def _load_settings(behaviours: list[Behaviour], stored: list[dict[str, Any]]) -> None:
    loaded = []
    for behaviour, values in zip(behaviours, stored, strict=True):
        behaviour.settings._load(values)
        loaded.append(behaviour.settings._stored())
    for behaviour, values in zip(behaviours, loaded, strict=True):
        if behaviour.settings._stored() != values:  # It shares settings with a later one, and did not when saved.
            behaviour.settings = behaviour.settings.model_copy(deep=True)
            behaviour.settings._load(values)


def _contents(simulation: Simulation, saved: Saved) -> tuple[Contents, Contents | None]:
    """What was on the navmesh as the crowd knew it, and after any edits that it had yet to take in."""
    contents = Contents.from_record(saved.fields["contents"], simulation.mesh._live.contents)
    edited = Contents.from_record(record, contents) if (record := saved.fields.get("edited_contents")) else None
    for each in filter(None, (contents, edited)):
        keep_others_areas(simulation, each)
    return contents, edited


def _load_routes(
    simulation: Simulation, saved: Saved, contents: Contents, edited: Contents | None, *, check: bool
) -> None:
    simulation.movement.load_routes(saved, contents)
    if check and "level" not in saved.fields:
        simulation.movement.validate_ground()
    if edited:
        simulation.mesh._live.replace_contents(edited)
