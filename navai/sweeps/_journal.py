"""The record from which a sweep resumes: a heading, then a line of JSON for each run. docs/sweeps.md describes it."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from navai._archive import reading
from navai._arguments import as_integer, as_name, as_number
from navai._errors import FileError
from navai._files import check_writable, read_file, write_file
from navai.navmesh import NavMesh
from navai.sweeps._grid import Varied, as_varied
from navai.sweeps._playing import Run

JOURNAL, NAVMESH = "journal.jsonl", "navmesh.nav"
_VERSION_KEY, _VERSION = "navai_sweep", 1


@dataclass(frozen=True)
class Heading:
    """What is being swept."""

    vary: Varied
    seconds: float
    fingerprints: dict[str, str]

    def differences(self, other: "Heading") -> list[str]:
        """What is not the same in another, in words."""
        if list(self.vary.items()) != list(other.vary.items()):
            return ["grid of settings"]
        changed = [name for name, value in self.fingerprints.items() if other.fingerprints.get(name) != value]
        return changed + ["length of run"] * (self.seconds != other.seconds)


def read_journal(folder: Path) -> tuple[Heading, dict[tuple[int, int], Run]]:
    """Its heading, and its runs by case and seed. A last line that was cut short is left out."""
    content = read_file(folder / JOURNAL)
    with reading(folder / JOURNAL):
        first, *lines = content.split(b"\n")
        fields = json.loads(first)
        version = as_integer(_VERSION_KEY, fields[_VERSION_KEY], 1, 2**31)
        if version > _VERSION:
            raise FileError(f"its version is {version}, and this navai reads version {_VERSION}; upgrade navai")
        seconds = as_number("seconds", fields["seconds"], above=0)
        marks = {name: as_name("a fingerprint", mark) for name, mark in fields["fingerprints"].items()}
        heading = Heading(as_varied(fields["vary"]), seconds, marks)
        cases = math.prod(map(len, heading.vary.values()))
        runs = [_checked(json.loads(line), cases) for line in lines[:-1]]
    return heading, {(run.case, run.seed): run for run in runs}


def _checked(fields: dict[str, Any], cases: int) -> Run:
    run = Run(**fields)
    as_integer("case", run.case, 0, cases - 1)
    for name in ("seed", "times_caught", "times_detected"):
        as_integer(name, fields[name], 0, 2**63 - 1)
    for number in (run.first_caught or 0, run.first_detected or 0, run.seconds_seen, run.damage):
        as_number("a measure", number)
    if not all(math.isfinite(x + y + z + seconds) and seconds > 0 for x, y, z, seconds in run.seen_at):
        raise FileError("a place where the player was seen is not finite")
    return run


def open_journal(folder: Path, heading: Heading, mesh: NavMesh) -> dict[tuple[int, int], Run]:
    """Start a sweep's folder, or make sure that it holds this same sweep. Returns the runs that are done."""
    file = folder / JOURNAL
    if not file.exists():
        with _naming(folder):
            folder.mkdir(parents=True, exist_ok=True)
        write_file(file, _line({_VERSION_KEY: _VERSION, **asdict(heading)}))
    old, runs = read_journal(folder)
    if differences := heading.differences(old):
        raise FileError(
            f"{folder} holds a sweep with a different {' and '.join(differences)}, whose results cannot be mixed "
            "with this one's; choose another folder, or delete that one"
        )
    check_writable(file)
    if not (content := read_file(file)).endswith(b"\n"):
        write_file(file, (content.rpartition(b"\n")[0] or content) + b"\n")
    if not (folder / NAVMESH).exists():  # One that is there is this sweep's own, as the fingerprints show.
        mesh.save(folder / NAVMESH)
    return runs


def own_files(folder: Path) -> list[Path]:
    """Those that it resumes from."""
    return [(folder / name).absolute() for name in (JOURNAL, NAVMESH)]


def check_folder(folder: Path) -> None:
    """Refuse one in which other people's files might be written over."""
    with _naming(folder):
        is_new = folder.exists() and not (folder / JOURNAL).exists()
        if is_new and any(not file.name.startswith(".") for file in folder.iterdir()):
            raise OSError("it holds other files, and no sweep; choose a new or an empty folder")


def append_run(folder: Path, run: Run) -> None:
    """Add a run, so that it outlasts a crash."""
    with _naming(folder), (folder / JOURNAL).open("ab") as stream:
        stream.write(_line(asdict(run)))
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _naming(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as cause:
        raise FileError(f"cannot keep a sweep in {folder}: {getattr(cause, 'strerror', None) or cause}") from None


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"
