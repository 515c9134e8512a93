"""Levels from a Panda3D scene graph, and nodes that keep in step with agents. It needs the extra `navai[panda3d]`."""

from navai.integrations._scene_graph import Adapter, read_level

__all__ = ["Adapter", "read_level"]
