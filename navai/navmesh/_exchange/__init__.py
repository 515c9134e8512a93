"""Navmeshes to and from other programs' files. docs/exchange.md describes what each format keeps."""

from navai.navmesh._exchange._assembly import AgentSize
from navai.navmesh._exchange._exporting import export
from navai.navmesh._exchange._importing import import_file
from navai.navmesh._exchange._modelled import from_model

__all__ = ["AgentSize", "export", "from_model", "import_file"]
