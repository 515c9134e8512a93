"""Level files become world-space triangles, with the nodes and materials that they came from."""

from navai.level._level import Level, Node
from navai.level._loading import load_level

__all__ = ["Level", "Node", "load_level"]
