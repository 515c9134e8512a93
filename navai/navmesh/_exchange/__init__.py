"""Navmeshes to and from other programs' files. docs/formats.md describes what each format keeps."""

from navai.navmesh._exchange._assembly import AgentSize
from navai.navmesh._exchange._exporting import export
from navai.navmesh._exchange._modelled import MODEL_SUFFIXES, from_model
from navai.navmesh._exchange._mset_import import from_mset
from navai.navmesh._exchange._mset_parsing import is_mset

__all__ = ["MODEL_SUFFIXES", "AgentSize", "export", "from_model", "from_mset", "is_mset"]
