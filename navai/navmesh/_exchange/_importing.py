"""`NavMesh.load` of another program's file: choose a reader."""

from pathlib import Path

from navai.level import Level, load_level
from navai.navmesh._exchange._modelled import MODEL_SUFFIXES, from_model
from navai.navmesh._exchange._mset_import import from_mset
from navai.navmesh._exchange._mset_parsing import is_mset
from navai.navmesh._live import LiveMesh


def import_file(content: bytes, file: Path, scenery: Level | None, threads: int) -> LiveMesh | None:
    """The navmesh in an MSET file or a model; None if the file is neither."""
    if is_mset(content):
        return from_mset(content, file, scenery, threads)
    if file.suffix.lower() in MODEL_SUFFIXES:
        return from_model(load_level(file), None, scenery, threads)
    return None
