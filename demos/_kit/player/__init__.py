"""The first-person controller."""

from navai.demos._kit.player._controls import Button, Controls

__all__ = ["Button", "Controls"]
