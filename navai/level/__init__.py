"""Level files become world-space triangles, with the nodes, materials and markup that they came with."""

from navai.level._level import Level, Node
from navai.level._loading import load_level
from navai.level._markup import Route, SpawnPoint
from navai.level._rays import RayHit, RayHits
from navai.level._volumes import Volume

__all__ = ["Level", "Node", "RayHit", "RayHits", "Route", "SpawnPoint", "Volume", "load_level"]
