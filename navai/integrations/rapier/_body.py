"""Loose things."""

import math

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_vector
from navai.integrations.rapier._engine import Engine, Handle, Motion, Recipe, to_vector
from navai.integrations.rapier._vectors import LARGEST, Triple


class Body:
    """A thing that falls, tumbles and can be pushed. `Physics.add_box` and `add_ball` make one."""

    def __init__(self, engine: Engine, number: int, recipe: Recipe) -> None:
        self._engine, self._id, self._recipe = engine, number, recipe
        self._handle: Handle | None = None
        self._before: Triple = (0.0, 0.0, 0.0)  # Its velocity before the last step.

    @property
    def id(self) -> int:
        """A number that a snapshot keeps, for `Physics.body`."""
        return self._id

    @property
    def exists(self) -> bool:
        """False once it has been removed, or the world has gone back to before it was added."""
        return self._handle is not None and self._handle in self._engine.bodies

    @property
    def position(self) -> Floats:
        """Where its centre is, shape (3,). It can be set."""
        return np.array(self._motion.position)

    @position.setter
    def position(self, value: ArrayLike) -> None:
        place = to_vector(as_vector("position", value, longest=LARGEST))
        self._engine.lift(self._checked())
        self._put(self._motion._replace(position=place, calm=0.0))

    @property
    def velocity(self) -> Floats:
        """In metres a second, shape (3,). It can be set."""
        return np.array(self._motion.velocity)

    @velocity.setter
    def velocity(self, value: ArrayLike) -> None:
        self._before = to_vector(as_vector("velocity", value, longest=LARGEST))
        self._put(self._motion._replace(velocity=self._before, calm=0.0))

    @property
    def matrix(self) -> Floats:
        """Its turn and place, with no scale, for drawing it; shape (4, 4)."""
        return np.array(self._engine.bodies[self._checked()].position.to_matrix(), np.float64).reshape(4, 4)

    @property
    def impact(self) -> float:
        """How much its velocity changed in the last step, in metres a second. Past about 1, it has hit something."""
        return math.dist(self._motion.velocity, self._before)

    @property
    def resting(self) -> bool:
        """Whether it has all but stopped."""
        motion = self._motion
        return math.hypot(*motion.velocity) < 0.05 and math.hypot(*motion.spin) < 1 and self.impact < 0.05

    def push(self, impulse: ArrayLike) -> None:
        """Give it a blow through its centre, in newton-seconds."""
        self.velocity = self.velocity + as_vector("impulse", impulse, longest=LARGEST) / self._recipe.mass

    def remove(self) -> None:
        """Take it out of the world."""
        self._engine.remove(self._checked())
        self._handle = None

    @property
    def _motion(self) -> Motion:
        return self._engine.motion(self._checked())

    def _put(self, motion: Motion) -> None:
        """Add it, unless it is there."""
        if self.exists:
            self._engine.set_motion(self._checked(), motion)
        else:
            self._handle = self._engine.add_loose(self._recipe, motion)

    def _checked(self) -> Handle:
        if self._handle is None or not self.exists:
            raise navai.StaleHandleError("this body has been removed; check `body.exists` first")
        return self._handle

    def __repr__(self) -> str:
        return "<Body at ({:.2f}, {:.2f}, {:.2f})>".format(*self.position) if self.exists else "<Body (removed)>"
