"""The kit's drawing, sound and devices."""

import navai.inspector.render  # noqa: F401  (It must load before ImGui, and says which extra is missing.)
from navai.demos.kit.view.hud import Hud
from navai.demos.kit.view.screen import Screen
from navai.demos.kit.view.studio import Studio

__all__ = [
    "Hud",
    "Screen",
    "Studio",
]
