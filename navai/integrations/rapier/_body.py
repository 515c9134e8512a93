"""Loose things."""

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_vector
from navai.integrations.rapier._engine import Engine, Handle, Rigid, to_array
from navai.integrations.rapier._vectors import LARGEST, length


class Body:
    """A thing that falls, tumbles and can be pushed. `Physics.add_box` and `add_ball` make one."""

    def __init__(self, engine: Engine, handle: Handle, before: dict[Handle, Floats]) -> None:
        self._engine, self._handle, self._before = engine, handle, before

    @property
    def exists(self) -> bool:
        """False once it has been removed."""
        return self._handle in self._engine.bodies

    @property
    def position(self) -> Floats:
        """Where its centre is, shape (3,). It can be set."""
        return to_array(self._rigid.translation)

    @position.setter
    def position(self, value: ArrayLike) -> None:
        self._engine.place(self._rigid, position=as_vector("position", value, longest=LARGEST))

    @property
    def velocity(self) -> Floats:
        """In metres a second, shape (3,). It can be set."""
        return to_array(self._rigid.linvel)

    @velocity.setter
    def velocity(self, value: ArrayLike) -> None:
        self._engine.place(self._rigid, velocity=as_vector("velocity", value, longest=LARGEST))
        self._before[self._handle] = self.velocity

    @property
    def matrix(self) -> Floats:
        """Its turn and place, with no scale, for drawing it; shape (4, 4)."""
        return np.array(self._rigid.position.to_matrix(), np.float64).reshape(4, 4)

    @property
    def impact(self) -> float:
        """How much its velocity changed in the last step, in metres a second. Past about 1, it has hit something."""
        return length(self.velocity - self._before[self._handle])

    @property
    def resting(self) -> bool:
        """Whether it has all but stopped."""
        rigid = self._rigid
        return rigid.is_sleeping or (rigid.linvel.norm() < 0.05 and rigid.angvel.norm() < 1 and self.impact < 0.05)

    def push(self, impulse: ArrayLike) -> None:
        """Give it a blow through its centre, in newton-seconds."""
        self.velocity = self.velocity + as_vector("impulse", impulse, longest=LARGEST) / self._rigid.mass

    def remove(self) -> None:
        """Take it out of the world."""
        self._check()
        self._engine.world.remove_body(self._handle)
        del self._before[self._handle]

    @property
    def _rigid(self) -> Rigid:
        self._check()
        return self._engine.bodies[self._handle]

    def _check(self) -> None:
        if not self.exists:
            raise navai.StaleHandleError("this body has been removed; check `body.exists` first")

    def __repr__(self) -> str:
        return "<Body at ({:.2f}, {:.2f}, {:.2f})>".format(*self.position) if self.exists else "<Body (removed)>"
