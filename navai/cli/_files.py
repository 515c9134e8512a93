"""A command's input and outputs."""

import tempfile
from collections.abc import Collection
from pathlib import Path

import navai
from navai.cli._options import Shared, flag, given
from navai.cli._output import progress

_BAKED_SUFFIXES = (".nav", ".bin")
_MSET_MAGIC = b"TESM"


def open_mesh(shared: Shared) -> navai.NavMesh:
    """Load or bake the navmesh, having made sure that the picture, if one is wanted, can be written."""
    if shared.picture:
        check_output("--picture", shared.picture, (".png",), shared.level)
    loading, baking = given(shared.loading), given(shared.baking)
    if shared.level.suffix.lower() in _BAKED_SUFFIXES:
        if useless := ", ".join(map(flag, loading | baking)):
            raise navai.ArgumentError(
                f"{shared.level} is baked already, so {useless} cannot apply; bake its level again"
            )
        return navai.NavMesh.load(shared.level, threads=shared.threads)
    level = navai.load_level(shared.level, **loading)
    with progress("Baking") as report:
        return navai.bake(level, **baking, threads=shared.threads, progress=report)


def check_output(option: str, file: Path, suffixes: Collection[str], source: Path) -> None:
    """Refuse a file that could not, or should not, be written, before any time is spent on its content."""
    if file.suffix.lower() not in suffixes:
        raise navai.ArgumentError(f"{option} must end in {' or '.join(suffixes)}, not {str(file)!r}")
    try:
        if file.exists():
            _check_replaceable(file, source)
        folder = file.resolve().parent
        if not folder.is_dir():
            raise OSError(f"the folder {file.parent} does not exist")
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError) as cause:  # Before Python 3.13, a loop of links is a RuntimeError.
        raise navai.FileError(f"cannot write {file}: {getattr(cause, 'strerror', None) or cause}") from None


def _check_replaceable(file: Path, source: Path) -> None:
    if not file.is_file():
        raise OSError(f"it is {'a folder' if file.is_dir() else 'not a regular file'}")
    if source.exists() and file.samefile(source):
        raise OSError("it is the input; choose another name")
    if file.suffix.lower() == ".bin":
        with file.open("rb") as stream:
            if stream.read(len(_MSET_MAGIC)) not in (_MSET_MAGIC, b""):
                raise OSError("it is not a Detour navmesh, and may be a glTF level's buffer; choose another name")
