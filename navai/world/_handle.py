"""What `Agent` and `Agents` share: checked slots, and attributes that read and write columns."""

import reprlib
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Integers, as_floats, suggest
from navai._errors import ArgumentError, BadAttributeError, StaleHandleError
from navai._native import core
from navai.world._lineage import Epoch, parting

if TYPE_CHECKING:
    from navai.world._agents import Agent, Agents
    from navai.world._simulation import Simulation

_OneT = TypeVar("_OneT")
_ManyT = TypeVar("_ManyT")


class Gathered(np.ndarray[Any, Any]):
    """A read-only copy of a column. `agents.health -= 5` makes a new array and assigns it, so that works too."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _in_place(name: str) -> Callable[[Any, Any], Any]:
    changing, copying = getattr(np.ndarray, f"__i{name}__"), getattr(np.ndarray, f"__{name}__")
    return lambda self, other: (changing if self.flags.writeable else copying)(self, other)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor"):
    setattr(Gathered, f"__i{_name}__", _in_place(_name))


def gathered(values: NDArray[Any]) -> NDArray[Any]:
    """Lock a copy. Floats come out as float64 whatever the core keeps them as."""
    array = (values.astype(np.float64) if values.dtype == np.float32 else values).view(Gathered)
    array.setflags(write=False)
    return array


def rows_of(column: NDArray[Any], where: Any) -> Any:
    """`column[where]`, by a quicker way for a group's points, which come out as float64."""
    if column.ndim == 2 and column.shape[1] == 3 and column.dtype.kind == "f" and type(where) is np.ndarray:
        return core.gather_points(column, where) if where.ndim == 1 else column[where]
    return column[where]


class Handle:
    """Some agents of one world. `_where` is a slot or an array of them, and indexes any column."""

    __slots__ = ("_epoch", "_ids", "_simulation", "_where")
    _simulation: "Simulation"
    _where: Any
    _ids: Any
    _epoch: Epoch

    def __init__(self, simulation: "Simulation", where: Any, ids: Any = None, epoch: Epoch | None = None) -> None:
        # With no ids given, the slots are known to be in use now.
        table, put = simulation.table, object.__setattr__
        put(self, "_simulation", simulation)
        put(self, "_where", where)
        put(self, "_ids", table.columns["id"][where] if ids is None else ids)
        put(self, "_epoch", table.epoch if ids is None else epoch or table.unchecked)

    def _present(self) -> Any:
        table = self._simulation.table
        ids = table.columns["id"]
        present = ids[np.minimum(self._where, len(ids) - 1)] == self._ids
        if self._epoch.lineage is table.ids.lineage:
            return present
        return present & (self._ids < parting(self._epoch.lineage, table.ids.lineage))

    def _shares_lineage(self, agent: "Agent") -> bool:
        """Whether an agent's id means the same here."""
        return self._simulation is agent._simulation and agent._ids < parting(self._epoch.lineage, agent._epoch.lineage)

    def _checked(self) -> Any:
        epoch = self._simulation.table.epoch
        if self._epoch != epoch:
            if missing := np.size(self._where) - int(np.count_nonzero(self._present())):
                raise StaleHandleError(self._stale_message(missing))
            object.__setattr__(self, "_epoch", epoch)
        return self._where

    def _stale_message(self, missing: int) -> str:
        raise NotImplementedError

    def _wrap(self, values: Any) -> Any:
        raise NotImplementedError

    @property
    def _slots(self) -> Integers:
        return np.array(self._checked(), np.int32, copy=None, ndmin=1)

    def _spread(self, name: str, values: NDArray[Any], shape: tuple[int, ...] = ()) -> NDArray[Any]:
        """Values with a row for each agent, from one for all or one for each."""
        count = np.size(self._where)
        if values.shape not in (shape, (count, *shape)):
            wanted = f"shape {shape}" if shape else "one value"
            raise ArgumentError(
                f"{name} must be {wanted}, or one for each of {count:,} agents, not of shape {values.shape}"
            )
        return np.full((count, *shape), values) if values.shape == shape else values

    def _points(self, name: str, value: Any) -> NDArray[np.float64]:
        return np.ascontiguousarray(self._spread(name, as_floats(name, value, "a point, or one for each agent"), (3,)))

    def _numbers(self, name: str, value: Any, least: float, most: float) -> NDArray[np.float64]:
        wanted = f"a number from {least:g} to {most:g}"
        values = as_floats(name, value, wanted)
        if values.size and not least <= values.min() <= values.max() <= most:
            raise ArgumentError(f"{name} must be {wanted}, not {values[(values < least) | (values > most)].flat[0]:g}")
        return self._spread(name, values)

    def _flags(self, name: str, value: Any) -> NDArray[np.bool_]:
        with suppress(TypeError, ValueError):
            if (values := np.asarray(value)).dtype == np.bool_ or not values.size:
                return self._spread(name, values.astype(np.bool_))
        raise ArgumentError(f"{name} must be True or False, or one of them for each agent, not {reprlib.repr(value)}")

    def _objects(self, name: str, value: Any) -> list[Any]:
        """A list with one value for all, or one for each."""
        given = value.tolist() if isinstance(value, np.ndarray) else value
        values = list(given) if isinstance(given, list | tuple) else [given]
        if len(values) not in (1, count := np.size(self._where)):
            raise ArgumentError(f"{name} must be one value, or one for each of {count:,} agents, not {len(values):,}")
        return values

    def _others(self, name: str, others: Any) -> Integers:
        """The slots of one other agent for all, or of one for each."""
        if not isinstance(others, Handle) or others._simulation is not self._simulation:
            raise ArgumentError(f"{name} must be an agent of the same world, not {reprlib.repr(others)}")
        return np.ascontiguousarray(self._spread(name, np.asarray(others._checked(), np.int32)))

    def _unused_column(self, name: str) -> np.dtype[Any]:
        """The type of a column that no behaviour in this world has, but an imported one does."""
        kind = None if name.startswith("_") else self._simulation.minds.declared_type(name)
        if kind is None:
            columns = () if name.startswith("_") else self._simulation.table.columns
            known = [*dir(type(self)), *(key[4:] for key in columns if key.startswith("own "))]
            advice = suggest(name, [key for key in known if not key.startswith("_")]).partition(" The choices")[0]
            raise BadAttributeError(f"agents have no {name!r}; {advice}")
        return kind

    def __getattr__(self, name: str) -> Any:
        column = None if name.startswith("_") else self._simulation.table.columns.get("own " + name)
        if column is None:  # It reads as it will once that behaviour has agents: zero, for those of any other.
            kind = self._unused_column(name)
            return self._wrap(np.zeros(np.shape(self._checked()), kind)[()])
        where = self._checked()
        return column.item(where) if type(where) is int and column.ndim == 1 else self._wrap(column[where])

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(type(self), name):
            object.__setattr__(self, name, value)
            return
        column = None if name.startswith("_") else self._simulation.table.columns.get("own " + name)
        if column is None:
            self._unused_column(name)
            if np.size(self._where):
                raise BadAttributeError(f"{name!r} is a column of a behaviour that no agent in this world has")
            return
        if (type(value) is float and column.dtype == np.float64) or (
            isinstance(value, np.ndarray)
            and (value.dtype, value.shape) == (column.dtype, np.shape(self._where) + column.shape[1:])
        ):
            column[self._checked()] = value  # The usual cases need no conversion, which costs more than the write.
            return
        try:
            if fits := (values := np.asarray(value)).dtype.kind in "biuf":
                with np.errstate(invalid="ignore", over="ignore"):
                    stored = values.astype(column.dtype)
                kept = np.isinf(stored) == np.isinf(values) if column.dtype.kind == "f" else stored == values
                fits = bool(kept.all())
        except (TypeError, ValueError, OverflowError):
            fits = False
        if not fits:
            raise ArgumentError(f"{name} is a column of {column.dtype}, which cannot hold {reprlib.repr(value)}")
        column[self._slots] = stored if stored.ndim == 0 else self._spread(name, stored, column.shape[1:])


class Attribute(Generic[_OneT, _ManyT]):
    """An attribute that is one value on an `Agent` and an array on `Agents`.

    Args:
        read: A column's name, or a function of the simulation and the slots.
        write: A function of the handle, the attribute's name and the value. Without one, it is read-only.
        one: What turns a single agent's value in a column into its type.
    """

    def __init__(
        self,
        doc: str,
        read: str | Callable[["Simulation", Any], Any],
        write: Callable[[Handle, str, Any], None] | None = None,
        one: Callable[[Any], Any] | None = None,
    ) -> None:
        self.__doc__, self._read, self._write, self._one = doc, read, write, one

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, handle: "Agent", owner: type) -> _OneT: ...
    @overload
    def __get__(self, handle: "Agents", owner: type) -> _ManyT: ...
    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: Handle, owner: type) -> Any: ...
    def __get__(self, handle: Handle | None, owner: type) -> Any:
        if handle is None:
            return self
        # A plain loop over agents spends most of its time here, so the usual case makes no further calls.
        table, read = handle._simulation.table, self._read
        where = handle._where if handle._epoch == table.epoch else handle._checked()
        if isinstance(read, str):
            column = table.columns[read]
            if type(where) is int and column.ndim == 1:
                return self._one(column.item(where)) if self._one else column.item(where)
            return handle._wrap(rows_of(column, where))
        return handle._wrap(read(handle._simulation, where))

    def __set__(self, handle: Handle, value: Any) -> None:
        if self._write is None:
            raise BadAttributeError(f"an agent's {self._name} cannot be set")
        handle._checked()
        self._write(handle, self._name, value)
