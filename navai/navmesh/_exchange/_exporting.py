"""`NavMesh.export`: choose a writer, and pass on what its format could not hold."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from navai._arguments import FilePath, suggest
from navai._errors import ArgumentError, FileError, NavaiWarning
from navai._files import as_path, write_file
from navai.navmesh._exchange._model_export import write_glb, write_obj
from navai.navmesh._exchange._moment import Moment, listed
from navai.navmesh._exchange._mset_export import write_mset
from navai.navmesh._live import LiveMesh

_WRITERS = {".bin": write_mset, ".glb": write_glb, ".obj": write_obj}


def export(live: LiveMesh, path: FilePath, inputs: Iterable[Path]) -> None:
    """Warnings come before the write, so that a caller who makes them errors is left with no lossy file."""
    file = as_path(path)
    suffix = file.suffix.lower()
    if suffix not in _WRITERS:
        remedy = "use `save` for a .nav file" if suffix == ".nav" else suggest(suffix, _WRITERS)
        raise ArgumentError(f"cannot export {file}: no format has the suffix {suffix!r}; {remedy}")
    moment = Moment.of(live)
    try:
        if not moment.surface.polygon_count:
            raise FileError("obstacles cover all of the navmesh; remove one")
        content, losses = _WRITERS[suffix](moment)
    except FileError as error:
        raise FileError(f"cannot export {file}: {error}") from None
    if loose := [link for index, link in enumerate(moment.links) if not moment.is_attached(index)]:
        losses.append(f"it leaves out {listed(loose)}, which did not attach; `report()` says why")
    for loss in losses:
        warnings.warn(f"exporting {file}: {loss}", NavaiWarning, stacklevel=3)
    write_file(file, content, inputs=inputs)
