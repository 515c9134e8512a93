"""A small renderer with a window, input and Dear ImGui. It draws levels, crowds and overlays from arrays."""

from navai.inspector.render._animator import Action, Animator
from navai.inspector.render._batches import Batch
from navai.inspector.render._camera import Camera
from navai.inspector.render._characters import Gesture, Look
from navai.inspector.render._controllers import FlyCamera, FollowCamera, OrbitCamera, TopDownCamera
from navai.inspector.render._input import Input
from navai.inspector.render._libraries import DisplayError
from navai.inspector.render._particles import Particles
from navai.inspector.render._picking import Pick
from navai.inspector.render._props import Prop, transforms
from navai.inspector.render._quality import Quality
from navai.inspector.render._renderer import Renderer, Stats
from navai.inspector.render._skinned import Character
from navai.inspector.render._sky import Sky
from navai.inspector.render._window import Window

__all__ = [
    "Action",
    "Animator",
    "Batch",
    "Camera",
    "Character",
    "DisplayError",
    "FlyCamera",
    "FollowCamera",
    "Gesture",
    "Input",
    "Look",
    "OrbitCamera",
    "Particles",
    "Pick",
    "Prop",
    "Quality",
    "Renderer",
    "Sky",
    "Stats",
    "TopDownCamera",
    "Window",
    "transforms",
]
