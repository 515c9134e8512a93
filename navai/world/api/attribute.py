"""Attributes that are one value on an `Agent`, and a read-only array on `Agents`."""

import reprlib
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from navai._errors import ArgumentError, BadAttributeError
from navai._native import core
from navai.world.state.columns import NOBODY, Column, Where
from navai.world.step import Simulation

_OneT = TypeVar("_OneT")
_ManyT = TypeVar("_ManyT")
_MANY = 512  # Agents, whose values are worth reading on several threads.
_PLAIN: dict[type, type] = {np.bool_: bool, np.float64: float, np.float32: float, np.int32: int, np.uint8: int}


class One:
    """Tells a type checker that attributes give one value."""

    __slots__ = ()


class Many:
    """Tells a type checker that attributes give arrays."""

    __slots__ = ()


def _in_place(name: str) -> Any:
    changing, copying = getattr(np.ndarray, f"__i{name}__"), getattr(np.ndarray, f"__{name}__")
    return lambda self, other: (changing if self.flags.writeable else copying)(self, other)


class Gathered(np.ndarray[Any, Any]):
    """A read-only copy of a column. `agents.health -= 5` makes a new array and assigns it, so that works too."""

    __iadd__, __isub__, __imul__, __itruediv__ = map(_in_place, ("add", "sub", "mul", "truediv"))
    __ifloordiv__, __imod__, __iand__, __ior__, __ixor__ = map(_in_place, ("floordiv", "mod", "and", "or", "xor"))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def shown(values: Any) -> Any:
    """What a system has worked out, as users get it: plain values, and locked arrays whose floats are float64."""
    kind = type(values)
    if kind is np.ndarray or kind is Gathered:
        array = (values.astype(np.float64) if values.dtype.char == "f" else values).view(Gathered)
        array.setflags(False)
        return array
    if plain := _PLAIN.get(kind):  # Much quicker than `item`.
        return plain(values)
    return values.item() if isinstance(values, np.generic) else values


NO_FLAGS, NO_NUMBERS, NO_COUNTS = (shown(np.zeros(0, kind)) for kind in (np.bool_, np.float64, np.int32))


def read(column: Column, where: Where, threads: int) -> Any:
    """Some agents' values in a column."""
    if type(where) is int:
        return column.item(where) if column.ndim == 1 else shown(column[where].copy())
    if column.ndim == 2 and column.shape[1] == 3 and column.dtype.char in "fd":
        return shown(core.gather_points(column, where))
    if len(where) > _MANY and column.ndim == 1 and column.dtype.char in "fd":
        return shown(core.gather_numbers(column, where, threads))
    return shown(column[where])


def storable(name: str, column: Column, value: Any) -> NDArray[Any]:
    """A value in the type of a behaviour's column. Raises unless that holds it."""
    try:
        if (values := np.asarray(value)).dtype.kind in "biuf":
            with np.errstate(invalid="ignore", over="ignore"):
                stored = values.astype(column.dtype)
            if (np.isinf(stored) == np.isinf(values) if column.dtype.kind == "f" else stored == values).all():
                return stored
    except (TypeError, ValueError, OverflowError):
        pass
    raise ArgumentError(f"{name} is a column of {column.dtype}, which cannot hold {reprlib.repr(value)}")


def set_directly(agents: Any, name: str, value: Any) -> None:
    """Write a column that its system has declared `settable`, within the range that it has declared."""
    table, where = agents._table, agents._where
    column, declared = table.settable[name], table.fields[name]
    if (kind := column.dtype.kind) == "b":
        values = agents._flags(name, value)
    else:
        values = agents._numbers(name, value, declared.least, declared.most)
        if kind != "f" and type(values) is not int and np.any(values % 1):
            raise ArgumentError(f"{name} must be a whole number, not {value!r}")
    if where is not NOBODY:
        agents._simulation.read_settings()  # Or a change that was made before this would act after it.
        column[where] = values


class Attribute(Generic[_OneT, _ManyT]):
    """A descriptor.

    Args:
        source: A column's name, or a function of the simulation and the slot or slots.
        write: A function of the handle, the attribute's name and the value. Without one, it is read-only.
        one: What turns a single agent's value into its type.
    """

    def __init__(
        self,
        doc: str,
        source: str | Callable[[Simulation, Where], Any],
        write: Callable[[Any, str, Any], None] | None = None,
        one: Callable[[Any], Any] | None = None,
    ) -> None:
        self.__doc__, self._source, self._write, self._one = doc, source, write, one
        self._for_nobody: Any = None

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, handle: One, owner: type) -> _OneT: ...
    @overload
    def __get__(self, handle: Many, owner: type) -> _ManyT: ...
    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: object, owner: type) -> Any: ...
    def __get__(self, handle: Any, owner: type) -> Any:
        if handle is None:
            return self
        # A plain loop over agents spends most of its time here.
        table, source = handle._table, self._source
        where = handle._where if handle._epoch is table.epoch else handle._checked()
        if where is NOBODY and self._for_nobody is not None:
            return self._for_nobody
        if isinstance(source, str):
            values = read(table.columns[source], where, handle._simulation.threads)
        else:
            values = shown(source(handle._simulation, where))
        if where is NOBODY:
            self._for_nobody = values
        return self._one(values) if self._one and type(where) is int else values

    def __set__(self, handle: Any, value: Any) -> None:
        if self._write is None:
            raise BadAttributeError(f"an agent's {self._name} cannot be set")
        if handle._epoch is not handle._table.epoch:
            handle._checked()
        self._write(handle, self._name, value)
