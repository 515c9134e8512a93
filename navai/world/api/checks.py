"""The base of `Agent` and `Agents`: whether they exist, and arguments that are one for all or one for each."""

import reprlib
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import MAX_COORDINATE, Floats, Integers, as_choice, as_floats, as_number
from navai._errors import ArgumentError, StaleHandleError
from navai._native import core
from navai.world.state.columns import NOBODY, Where, as_slots
from navai.world.state.selection import Selection
from navai.world.systems.tasks.runner import MOST
from navai.world.systems.tasks.seats import SHAPES

_PLAIN_NUMBERS = (float, int)
_WIDEST_FORMATION = 10_000
_PAUSE = "seconds, or the shortest and longest, such as (4, 8)"


class Checked(Selection):
    """Each check passes the usual value straight through, and only otherwise converts it or puts a refusal in words."""

    __slots__ = ()

    def _checked(self) -> Where:
        """Its slot or slots. Raises if any agent has gone."""
        epoch = self._table.epoch
        if self._epoch is not epoch:
            if missing := np.size(self._where) - int(np.count_nonzero(self._present())):
                raise StaleHandleError(
                    f"agent {self._ids} has been despawned, or undone by a restore; check `agent.exists` first"
                    if type(self._where) is int
                    else f"{missing:,} of these {len(self._where):,} agents are missing or despawned; "
                    "use `agents[agents.exists]`"
                )
            object.__setattr__(self, "_epoch", epoch)
        return self._where

    @property
    def _slots(self) -> Integers:
        """`_checked`, as an array."""
        return as_slots(self._checked())

    def _movers(self) -> Where:
        where, external = self._checked(), self._table.body.external
        if external.item(where) if type(where) is int else where is not NOBODY and np.count_nonzero(external[where]):
            raise ArgumentError("an external agent takes no movement orders; the host moves it by setting its position")
        return where

    def _fitted(self, name: str, values: NDArray[Any], shape: tuple[int, ...] = ()) -> Any:
        """Values that can be assigned to `column[where]`, from one for all or one for each."""
        one = type(self._where) is int
        count = 1 if one else len(self._where)
        if values.shape not in (shape, (count, *shape)):
            wanted = f"shape {shape}" if shape else "one value"
            raise ArgumentError(
                f"{name} must be {wanted}, or one for each of {count:,} agents, not of shape {values.shape}"
            )
        return values[0] if one and values.shape != shape else values

    def _points(self, name: str, value: Any) -> Any:
        """One point for all, or one for each."""
        where = self._where
        if core.are_plain_points(value, 2**63 if type(where) is int else len(where), MAX_COORDINATE):
            return value
        return self._fitted(name, as_floats(name, value, "a point, or one for each agent"), (3,))

    def _rows(self, values: Any, *shape: int) -> NDArray[Any]:
        """A row for each agent, from what one of these checks has returned."""
        return np.full((np.size(self._where), *shape), values, np.float64 if shape else None)

    def _directions(self, name: str, value: Any) -> Floats:
        """Unit vectors in the ground plane."""
        given = self._points(name, value)
        return given if self._where is NOBODY else level_directions(name, given)

    def _numbers(self, name: str, value: Any, least: float, most: float) -> Any:
        if isinstance(value, _PLAIN_NUMBERS) and least <= value <= most:
            return value if isinstance(value, float) else int(value)
        wanted = f"a number from {least:g} to {most:g}"
        values = as_floats(name, value, wanted)
        if values.size and not least <= values.min() <= values.max() <= most:
            raise ArgumentError(f"{name} must be {wanted}, not {values[(values < least) | (values > most)].flat[0]:g}")
        return self._fitted(name, values)

    def _flags(self, name: str, value: Any) -> Any:
        if type(value) is bool:
            return value
        with suppress(TypeError, ValueError):
            if (values := np.asarray(value)).dtype == np.bool_ or not values.size:
                return self._fitted(name, values.astype(np.bool_))
        raise ArgumentError(f"{name} must be True or False, or one of them for each agent, not {reprlib.repr(value)}")

    def _objects(self, name: str, value: Any) -> list[Any]:
        """A list with one value for all, or one for each."""
        given = value.tolist() if isinstance(value, np.ndarray) else value
        values = list(given) if isinstance(given, list | tuple) else [given]
        if len(values) != 1 and len(values) != (count := np.size(self._where)):
            raise ArgumentError(f"{name} must be one value, or one for each of {count:,} agents, not {len(values):,}")
        return values

    def _others(self, name: str, others: Any, *, may_be_missing: bool = False) -> Where:
        """The slot of one other agent for all, or those of one for each."""
        table = self._table
        if not isinstance(others, Checked) or others._table is not table:
            if self._where is NOBODY and isinstance(others, Checked):  # `Agents.of([])` is of no world in particular.
                return NOBODY
            raise ArgumentError(f"{name} must be an agent of the same world, not {reprlib.repr(others)}")
        where = others._where if others._epoch is table.epoch or may_be_missing else others._checked()
        if type(where) is int or where is self._where:
            return where
        fitted = self._fitted(name, where)
        return fitted if fitted.ndim else int(fitted)


def level_directions(name: str, points: ArrayLike) -> Floats:
    """Unit vectors in the ground plane, from checked points."""
    flat = np.multiply(points, (1.0, 0.0, 1.0))
    lengths = np.sqrt((flat * flat).sum(axis=-1, keepdims=True))
    if not lengths.all():
        raise ArgumentError(f"{name} must point some way along the ground, not straight up or nowhere")
    directions: Floats = flat / lengths
    return directions


def as_span(name: str, value: Any, wanted: str = _PAUSE) -> tuple[float, float]:
    """A number twice, or the least and the most."""
    low, high = value if type(value) is tuple and len(value) == 2 else (value, value)
    if not (isinstance(low, _PLAIN_NUMBERS) and isinstance(high, _PLAIN_NUMBERS)):
        numbers = as_floats(name, value, wanted)
        low, high = numbers.flat[[0, -1]] if numbers.shape in ((), (2,)) else (-1, -1)
    if not 0 <= low <= high <= MOST:
        raise ArgumentError(f"{name} must be {wanted}, not {value!r}")
    return float(low), float(high)


def as_amount(name: str, value: Any, most: float) -> float:
    """A number from 0 to `most`."""
    if (type(value) is float or type(value) is int) and 0 <= value <= most:
        return float(value)
    return as_number(name, value, least=0, most=most)


def as_formation(shape: Any, count: int) -> str | Floats:
    """A shape's name, or a seat for each of so many agents."""
    if isinstance(shape, str):
        return as_choice("shape", shape, SHAPES)
    wanted = f"one of {', '.join(map(repr, SHAPES))}, or an offset for each of {count:,} agents, as (x, z) or (x, y, z)"
    offsets = as_floats("shape", shape, wanted)
    if offsets.shape not in ((count, 2), (count, 3)) or np.abs(offsets).max(initial=0) > _WIDEST_FORMATION:
        raise ArgumentError(f"shape must be {wanted}, within {_WIDEST_FORMATION} m; this has shape {offsets.shape}")
    return offsets[:, [0, -1]]
