"""Loose things."""

import math
import weakref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_vector
from navai.integrations.rapier._engine import Engine, Handle, Motion, Recipe, to_vector
from navai.integrations.rapier._vectors import LARGEST, Triple


class Body:
    """A thing that falls, tumbles and can be pushed. `Physics.add_box` and `add_ball` make one."""

    def __init__(self, engine: Engine, entry: "_Entry") -> None:
        self._engine, self._entry = engine, entry

    @property
    def id(self) -> int:
        """A number that a snapshot keeps, for `Physics.body`."""
        return self._entry.id

    @property
    def exists(self) -> bool:
        """False once it has been removed, or the world has gone back to before it was added."""
        return self._entry.handle is not None and self._entry.handle in self._engine.bodies

    @property
    def position(self) -> Floats:
        """Where its centre is, shape (3,). It can be set."""
        return np.array(self._motion.position)

    @position.setter
    def position(self, value: ArrayLike) -> None:
        place = to_vector(as_vector("position", value, longest=LARGEST))
        self._engine.lift(self._checked())
        self._engine.set_motion(self._checked(), self._motion.woken(position=place))

    @property
    def velocity(self) -> Floats:
        """In metres a second, shape (3,). It can be set."""
        return np.array(self._motion.velocity)

    @velocity.setter
    def velocity(self, value: ArrayLike) -> None:
        self._entry.before = to_vector(as_vector("velocity", value, longest=LARGEST))
        self._engine.set_motion(self._checked(), self._motion.woken(velocity=self._entry.before))

    @property
    def matrix(self) -> Floats:
        """Its turn and place, with no scale, for drawing it; shape (4, 4)."""
        return np.array(self._engine.bodies[self._checked()].position.to_matrix(), np.float64).reshape(4, 4)

    @property
    def impact(self) -> float:
        """How much its velocity changed in the last step, in metres a second. Past about 1, it has hit something."""
        return math.dist(self._motion.velocity, self._entry.before)

    @property
    def resting(self) -> bool:
        """Whether it has all but stopped."""
        motion = self._motion
        return math.hypot(*motion.velocity) < 0.05 and math.hypot(*motion.spin) < 1 and self.impact < 0.05

    def push(self, impulse: ArrayLike) -> None:
        """Give it a blow through its centre, in newton-seconds."""
        self.velocity = self.velocity + as_vector("impulse", impulse, longest=LARGEST) / self._entry.recipe.mass

    def remove(self) -> None:
        """Take it out of the world."""
        self._engine.remove(self._checked())
        self._entry.handle = None

    @property
    def _motion(self) -> Motion:
        return self._engine.motion(self._checked())

    def _checked(self) -> Handle:
        if self._entry.handle is None or not self.exists:
            raise navai.StaleHandleError("this body has been removed; check `body.exists` first")
        return self._entry.handle

    def __repr__(self) -> str:
        return "<Body at ({:.2f}, {:.2f}, {:.2f})>".format(*self.position) if self.exists else "<Body (removed)>"


class _Entry:
    """A loose thing, whether or not it is in the world at present. `before` is its velocity before the last step."""

    def __init__(self, engine: Engine, number: int, recipe: Recipe) -> None:
        self.id, self.recipe, self.body = number, recipe, Body(engine, self)
        self.handle: Handle | None = None
        self.before: Triple = (0.0, 0.0, 0.0)


class Bodies:
    """Numbers the loose things, and saves and loads them."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._last_id = engine, 0
        self._entries: list[_Entry] = []
        self._handed_out: weakref.WeakValueDictionary[int, _Entry] = weakref.WeakValueDictionary()

    @property
    def all(self) -> tuple[Body, ...]:
        """Those that exist, oldest first."""
        return tuple(each.body for each in self._entries if each.body.exists)

    def add(self, recipe: Recipe, motion: Motion) -> Body:
        """A new one."""
        self._last_id += 1
        self._handed_out.pop(self._last_id, None)  # A handle from before a rewind must not become this one's.
        return self._put(self._last_id, recipe, motion, motion.velocity)

    def note_velocities(self) -> None:
        """Call it before a step, for `Body.impact`."""
        present = self._present()
        self._entries = [each for each, _ in present]
        for each, motion in present:
            each.before = motion.velocity

    def save(self) -> list[Any]:
        """As what JSON can hold."""
        return [self._last_id, [[each.id, each.recipe, motion, each.before] for each, motion in self._present()]]

    def load(self, state: list[Any]) -> None:
        """The reverse of `save`."""
        self._last_id, rows = state
        recipes = {number: Recipe(tuple(size), *rest) for number, (size, *rest), _, _ in rows}
        for each, _ in self._present():
            if recipes.get(each.id) != each.recipe:
                each.body.remove()
        self._entries = []
        for number, _, (position, turn, velocity, spin, calm), before in rows:
            motion = Motion(tuple(position), tuple(turn), tuple(velocity), tuple(spin), calm)
            self._put(number, recipes[number], motion, tuple(before))

    def _present(self) -> list[tuple[_Entry, Motion]]:
        motion = self._engine.motion
        return [(each, motion(each.handle)) for each in self._entries if each.handle is not None and each.body.exists]

    def _put(self, number: int, recipe: Recipe, motion: Motion, before: Triple) -> Body:
        """A handle that was given out for that very thing works again."""
        if (entry := self._handed_out.get(number)) is None or entry.recipe != recipe:
            entry = self._handed_out[number] = _Entry(self._engine, number, recipe)
        if entry.handle is not None and entry.body.exists:
            self._engine.set_motion(entry.handle, motion)
        else:
            entry.handle = self._engine.add_loose(recipe, motion)
        entry.before = before
        self._entries.append(entry)
        return entry.body
