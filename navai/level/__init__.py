"""Level files become world-space triangles, with the nodes, materials, markup and looks that they came with."""

from navai.level._appearance import Appearance, Light, Material, Primitive, Texture
from navai.level._level import Level
from navai.level._loading import load_level
from navai.level._markup import HazardMark, Route, SpawnPoint, StationMark
from navai.level._model import Model, Pose, load_model
from navai.level._node import Node
from navai.level._rays import RayHit, RayHits
from navai.level._rigging import RiggedPrimitive
from navai.level._volumes import Volume

__all__ = [
    "Appearance",
    "HazardMark",
    "Level",
    "Light",
    "Material",
    "Model",
    "Node",
    "Pose",
    "Primitive",
    "RayHit",
    "RayHits",
    "RiggedPrimitive",
    "Route",
    "SpawnPoint",
    "StationMark",
    "Texture",
    "Volume",
    "load_level",
    "load_model",
]
