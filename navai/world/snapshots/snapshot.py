"""Saving and restoring all of a world."""

import hashlib
import json
import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from navai._archive import Format, reading
from navai._arguments import FilePath, Integers, as_integer, as_name
from navai._errors import ArgumentError, FileError, needing_memory
from navai._files import as_path, read_file, write_file
from navai.navmesh._contents import Contents
from navai.world.snapshots.edits import Edits, declarations, fill_gained_columns
from navai.world.snapshots.footing import Footing
from navai.world.snapshots.furnishing import has_other_links, marks_of
from navai.world.snapshots.heirs import find_heirs
from navai.world.snapshots.level_hash import level_hash
from navai.world.snapshots.migrations import migrated
from navai.world.snapshots.notes import Notes
from navai.world.snapshots.recoding import Heir, Recoding
from navai.world.snapshots.renames import Renames
from navai.world.snapshots.replacing import replacements_since
from navai.world.snapshots.sharing import keep_others_areas
from navai.world.state.behaviour import Behaviour
from navai.world.state.lineage import Ids, Lineage
from navai.world.state.profiles import Profile
from navai.world.state.saved import Saved
from navai.world.step import Simulation

SNAPSHOT = Format("snapshot", b"NAVAIsnp", 2)
_ADVICE = "pass adapt=True to load what still fits, and `renamed` for what has a new name"


@dataclass(frozen=True)
class Identities:
    """Which objects of this process a snapshot is of. No file can say that, so the world that saves one keeps it."""

    behaviours: tuple[Behaviour, ...]
    lineages: tuple[Lineage, ...]
    replacements: int  # How many there had been in its world.


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A world at one moment, from `world.snapshot()`. It never changes, and can be restored any number of times."""

    _content: bytes
    _identities: Identities | None = None
    _file: Path | None = None
    _inputs: tuple[Path, ...] = ()
    _saves: dict[Path | None, tuple[str, Identities]] = field(default_factory=dict)  # Its world's. None: as bytes.

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved snapshot. No code is run from the file."""
        content = read_file(path)
        with reading(path):
            SNAPSHOT.unpack(content)
        return cls(content, _file=as_path(path).resolve())

    @classmethod
    def from_bytes(cls, content: bytes | bytearray | memoryview) -> Self:
        """The reverse of `to_bytes`. They get every check that a file gets, and no code is run from them.

        Raises:
            FileError: They are not a snapshot, or are damaged.
        """
        if not isinstance(content, bytes | bytearray | memoryview):
            raise ArgumentError(
                f"content must be the bytes from to_bytes(), not {reprlib.repr(content)}; Snapshot.load opens a file"
            )
        copy = bytes(content)
        with reading("the snapshot"):
            SNAPSHOT.unpack(copy)
        return cls(copy)

    def to_bytes(self) -> bytes:
        """What `save` would write, to keep in a game's own save file."""
        if self._identities:
            self._saves[None] = digest(self), self._identities
        return self._content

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
def take(simulation: Simulation, observers: Mapping[str, str] | None = None) -> Snapshot:
    """Copy everything that the next step depends on, with the observers' states as JSON."""
    simulation.read_settings()
    saved, behaviours = gather(simulation), tuple(simulation.profiles.behaviours)
    fields, arrays = saved.fields, saved.arrays
    # No step changes these, and a recording has its own navmesh, so they are no part of a recorded state.
    fields["level"] = level_hash(simulation.mesh._live)
    fields.update(
        origin=[each + 0.0 for each in simulation.mesh._live.grid.origin], marks=marks_of(simulation.mesh._live)
    )
    if observers:
        fields["observers"] = dict(observers)
    firsts: dict[int, int] = {}
    for index, (stored, behaviour) in enumerate(zip(fields["behaviours"], behaviours, strict=True)):
        stored |= declarations(behaviour) | {"settings_of": firsts.setdefault(id(behaviour.settings), index)}
    identities = Identities(behaviours, tuple(ids.lineage for ids in _ids_of(simulation)), simulation.replacements)
    return Snapshot(SNAPSHOT.pack(fields, arrays), identities, _inputs=simulation.mesh.files, _saves=simulation.saves)


def _ids_of(simulation: Simulation) -> tuple[Ids, ...]:
    return simulation.table.ids, simulation.clues.ids, simulation.visibility.occluders.ids, simulation.stations.ids


def gather(simulation: Simulation) -> Saved:
    """A world's state, not copied."""
    saved = Saved()
    for part in simulation.parts:
        part.save(saved)
    return saved


def digest(snapshot: Snapshot) -> str:
    """A hash of all that is in it."""
    return hashlib.sha256(snapshot._content[:64]).hexdigest()[:32]  # These bytes hold the checksum of the rest.


def restore(
    simulation: Simulation,
    snapshot: Snapshot,
    given: Sequence[Behaviour],
    renames: Renames,
    notes: Notes,
    *,
    adapt: bool,
    keep_settings: bool,
) -> tuple[Integers, list[str], dict[str, Any]]:
    """Put a world into a snapshot's state. A failure changes nothing.

    Returns the agents' ids by slot, from before any hook; in words, what was lost without the caller's leave; and the
    observers' states.
    """
    with reading("the snapshot"):
        saved = migrated(Saved(*SNAPSHOT.unpack(snapshot._content)))
        states = {key: json.loads(text) for key, text in dict(saved.fields.pop("observers", {})).items()}
        stored = [
            {
                "class": as_name("a class", each["class"]),
                "settings": dict(each["settings"]),
                "settings_of": as_integer("a behaviour's number", each.get("settings_of", index), 0, index),
            }
            for index, each in enumerate(saved.fields["behaviours"])
        ]
    elsewhere = _is_of_another_level(simulation, saved, adapt=adapt)
    own, outside = simulation.profiles.behaviours, snapshot._identities is None
    # Two runs can lead to the same bytes, so the file that it came from counts first.
    saves = sorted(simulation.saves.items(), key=lambda item: item[0] != snapshot._file)
    identities = snapshot._identities or next((each for _, (key, each) in saves if key == digest(snapshot)), None)
    originals = identities.behaviours if identities else ()
    ours = identities if outside or snapshot._saves is simulation.saves else None
    chains = [replacements_since(simulation, each, ours.replacements) for each in originals] if ours else []
    known = dict(simulation.profiles.known)
    if outside:  # A file holds no code, so it does not bring back a class that has been replaced.
        serving = {type(each).__qualname__: type(each) for each in own}
        known = {
            key: each for key, each in known.items() if serving.get(type(each).__qualname__, type(each)) is type(each)
        }
    heirs = find_heirs(stored, given, originals, chains, own, known, renames, adapt=adapt)
    replaced = any(each.replacements for each in heirs)

    def recoded() -> Recoding:
        with reading("the snapshot"):
            return Recoding(simulation, saved, heirs, renames, notes, adapt=adapt, keep_settings=keep_settings)

    recoding, losses = None, notes if adapt else Notes()
    if adapt or keep_settings or renames or replaced:
        recoding = recoded()
        renames.check("the snapshot")
        for note in recoding.unasked.all():
            if note.kind != "column":
                raise FileError(f"cannot load the snapshot: {note.text.partition(', so ')[0]}; {_ADVICE}")
            losses.add(note.kind, note.text, note.slots)
    behaviours = recoding.behaviours if recoding else _behaviours_of(heirs)
    try:
        # One that never left this process needs no checks, which keeps rewinding quick.
        ids = load(
            simulation,
            saved,
            behaviours,
            originals,
            check=outside,
            notes=losses,
            recoding=recoding,
            elsewhere=elsewhere,
        )
    except FileError as error:
        adaptable = False
        with suppress(FileError):
            adaptable = not recoding and any(note.kind != "column" for note in recoded().unasked.all())
        if adaptable:
            raise FileError(f"{error}; {_ADVICE}") from None
        raise
    for index, each in enumerate(_ids_of(simulation)):
        each.rewind(ours.lineages[index] if ours else None)
    simulation.table.new_epoch()
    unasked = [] if adapt else losses.all()
    for note in unasked:
        notes.add(note.kind, note.text, note.slots)
    return ids, [note.text for note in unasked], states


def _behaviours_of(heirs: list[Heir]) -> list[Behaviour]:
    return [each.behaviour for each in heirs if each.behaviour is not None]


def _is_of_another_level(simulation: Simulation, saved: Saved, *, adapt: bool) -> bool:
    """Raises if it is, unless it may be adapted."""
    live = simulation.mesh._live
    with reading("the snapshot"):
        same_tiles, level = saved.fields["mesh"] == live.fingerprint, saved.fields.get("level")
        if adapt:
            return not same_tiles or level != level_hash(live) or has_other_links(live, saved.fields)
    advice = "restore it into a world on that one, or pass adapt=True to fit it to this one"
    if not same_tiles:
        raise ArgumentError(f"the snapshot was taken on another navmesh; {advice}")
    if level not in (None, level_hash(live)):
        raise ArgumentError(
            "the snapshot was taken on another navmesh, whose ground has the same shape but whose level lies elsewhere "
            f"or has other walls; {advice}"
        )
    return False


def load(
    simulation: Simulation,
    saved: Saved,
    behaviours: list[Behaviour],
    originals: Sequence[Behaviour] = (),
    *,
    check: bool,
    notes: Notes | None = None,
    recoding: Recoding | None = None,
    elsewhere: bool = False,
) -> Integers:
    """`restore`, once the behaviours have been chosen. Returns the agents' ids by slot, from before any hook."""
    fallback, own, notes = take(simulation), simulation.profiles.behaviours, notes or Notes()
    tunings = [(each, each.settings, each.settings.model_copy(deep=True)) for each in behaviours]
    reached_mesh = False
    try:
        with reading("the snapshot"):
            saved = migrated(saved)
            _load_parts(simulation, recoding.saved if recoding else saved, behaviours, check=check)
            if recoding:
                recoding.pass_on_settings()
                served = [(each.behaviour, each.slots) for each in recoding.heirs]
            else:
                members = simulation.profiles.members(simulation.profiles.all[1:])
                served = [(profile.behaviour, slots) for profile, slots in members.items()]
            edits = Edits(simulation, saved, served, originals, notes, recoded=recoding is not None)
            # The navmesh comes last, since other worlds on it would notice even an edit that was taken back.
            if elsewhere:
                footing, reached_mesh = Footing(simulation, saved, notes), True
                footing.stand()
            else:
                contents, reached_mesh = _contents(simulation, saved), True
                _load_routes(simulation, saved, *contents, check=check)
        ids: Integers = simulation.table.body.id.copy()
        stateless = recoding.stateless() if recoding else []
        with simulation.calling_hooks():
            edits.exit_actions()
            for behaviour, agents in stateless:
                behaviour._enter_initial(agents[agents.exists])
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
    return ids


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
        simulation.table.check_ranges([simulation.movement.starting_sizes(size) for size in simulation.mesh.sizes])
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
