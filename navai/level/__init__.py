"""Level files become world-space triangles, with the nodes and materials that they came from."""

from navai.level._level import Level, Node

__all__ = ["Level", "Node"]
