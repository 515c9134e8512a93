"""`NavMesh.export`: choose a writer, and pass on what its format could not hold."""

import re
import warnings
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from navai._arguments import FilePath, suggest
from navai._errors import ArgumentError, FileError, NavaiWarning
from navai._files import as_path, check_writable, file_errors, read_file, write_file
from navai.navmesh._exchange._export_context import ExportContext, listed
from navai.navmesh._exchange._model_export import write_glb, write_obj
from navai.navmesh._exchange._mset_export import write_mset
from navai.navmesh._exchange._mset_table import is_table, table_beside
from navai.navmesh._live import LiveMesh

_SUFFIXES = (".bin", ".glb", ".obj")
_HEADING_SIZE = 2**20  # Bytes.
_OUR_MODEL = re.compile(rb'\A# A navmesh from navai|"generator": ?"navai"')


def export(live: LiveMesh, path: FilePath, inputs: Collection[Path]) -> None:
    """Warnings come before the write, so that a caller who makes them errors is left with no lossy file."""
    file = as_path(path)
    suffix = file.suffix.lower()
    if suffix not in _SUFFIXES:
        remedy = "use `save` for a .nav file" if suffix == ".nav" else suggest(suffix, _SUFFIXES)
        raise ArgumentError(f"cannot export {file}: no format has the suffix {suffix!r}; {remedy}")
    check_writable(file, inputs=inputs)
    _spare_levels(file, live.level.source)
    context = ExportContext.of(live)
    try:
        if not context.surface.polygon_count:
            raise FileError("obstacles cover all of the navmesh; remove one")
        if suffix == ".bin":
            content, table, losses = write_mset(context)
        else:
            content, table, losses = (write_glb if suffix == ".glb" else write_obj)(context), None, []
    except FileError as error:
        raise FileError(f"cannot export {file}: {error}") from None
    if loose := [link for index, link in enumerate(context.links) if not context.is_attached(index)]:
        losses.append(f"other programs will not get {listed(loose)}, which did not attach; `report()` says why")
    for loss in losses:
        warnings.warn(f"exporting {file}: {loss}", NavaiWarning, stacklevel=3)
    if table is None:
        write_file(file, content, inputs=inputs)
    else:
        _write_with_table(file, content, table, inputs)


def _spare_levels(file: Path, source: str | None) -> None:
    """A navmesh from a .nav file knows its level only by name, so an earlier export is told from it by content."""
    if not file.exists():
        return
    with file_errors("read", file), file.open("rb") as stream:
        start = stream.read(_HEADING_SIZE)
    if file.suffix.lower() == ".bin":
        if start and not start.startswith(b"TESM"):
            raise FileError(
                f"cannot write {file}: it is not a Detour navmesh, and may be a glTF level's buffer; "
                "choose another name"
            )
    elif start and file.name == PureWindowsPath(source or "").name and not _OUR_MODEL.search(start):
        raise FileError(f"cannot write {file}: the navmesh was baked from a level of that name; choose another name")


def _write_with_table(file: Path, content: bytes, table: bytes, inputs: Collection[Path]) -> None:
    """Both files, or neither. After a power cut between the two, the table's checksum shows that they are no pair."""
    beside = table_beside(file)
    check_writable(beside, inputs=inputs)
    old = read_file(beside) if beside.exists() else None
    if old and not is_table(old):
        raise FileError(f"cannot export {file}: {beside} is in the way of its table; move that, or choose another name")
    write_file(beside, table)
    try:
        write_file(file, content, inputs=inputs)
    except BaseException:
        if old is None:
            with file_errors("remove", beside):
                beside.unlink()
        else:
            write_file(beside, old)
        raise
