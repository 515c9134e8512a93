"""The kit's drawing, sound and devices."""

import navai.inspector.render  # noqa: F401  (It must load before ImGui, and says which extra is missing.)
from navai.demos.kit.view.gun_models import gun_model
from navai.demos.kit.view.hud import Hud
from navai.demos.kit.view.modelling import Sculpt, finish
from navai.demos.kit.view.readouts import bearing_to
from navai.demos.kit.view.screen import Screen
from navai.demos.kit.view.studio import Studio

__all__ = ["Hud", "Screen", "Sculpt", "Studio", "bearing_to", "finish", "gun_model"]
