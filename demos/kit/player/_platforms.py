"""Riding on things that move."""

import numpy as np

from navai.demos.kit.player._motor import LEVEL, UP, Motor, Move


class Platforms(Move):
    """Carries the player with whatever is underfoot, and hands on its motion to a jump."""

    def __init__(self, motor: Motor) -> None:
        super().__init__(motor)
        self._carried = np.zeros(3)

    @property
    def riding(self) -> bool:
        """Whether the player stands on something that is moving."""
        return self.motor.body.grounded and bool(self._carried.any())

    def begin(self, dt: float) -> None:
        body = self.motor.body
        # The player's own velocity stays relative to the platform until landing, so hopping on one gains nothing.
        if body.grounded:
            self._carried = body.ground_velocity
        if self._carried.any():
            body.shift(self._carried * dt)

    def left_ground(self) -> None:
        self.motor.velocity += UP * max(self._carried[1], 0)
        self._carried *= LEVEL

    def reset(self) -> None:
        self._carried = np.zeros(3)
