"""Panda3D's scene graph, which Ursina's is too."""

try:
    import panda3d  # noqa: F401
except ImportError as error:
    raise ImportError(f'this adapter needs Panda3D ({error}): pip install "navai[panda3d]"') from error

from navai.integrations._scene_graph._adapter import LONGEST_STEP, Adapter
from navai.integrations._scene_graph._reading import Reader, is_markup, read_level

__all__ = ["LONGEST_STEP", "Adapter", "Reader", "is_markup", "read_level"]
