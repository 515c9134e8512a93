"""Declaring per-agent columns, and the two sets that the core reads in place."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import MAX_COORDINATE
from navai._native import core

Column: TypeAlias = NDArray[Any]
Where: TypeAlias = Any  # One agent's slot as an int, or an array of slots. Either indexes a column.

LARGEST = 1e13  # Room for what is worked out from arguments, which go up to 1e12.
MOST_VISIBILITY = 10
NOBODY = np.zeros(0, np.int32)  # The slots of every empty group, so that `is` tells one.
NOBODY.setflags(write=False)


@dataclass(frozen=True)
class Field:
    """What `field` makes."""

    kind: str
    least: float
    most: float
    start: Any
    settable: bool
    holds_slot: bool


def field(
    kind: str = "",
    least: float = -LARGEST,
    most: float = LARGEST,
    *,
    start: Any = 0,
    settable: bool = False,
    holds_slot: bool = False,
) -> Column:
    """Declare a column in a `Columns` class. It is then saved, hashed, recorded and validated.

    Args:
        kind: numpy's name for its type and shape, such as "3f8". One in a structure of the core's needs none.
        least, most: Its range, which both a file and a value that a user sets must keep to.
        start: Its value on spawning, and for an agent from a file that lacks it.
        settable: Whether its system need not be told when a user sets it.
    """
    declared: Any = Field(kind, least, most, start, settable, holds_slot)
    return declared  # type: ignore[no-any-return]


class Columns:
    """Columns that are stored side by side, in a row for each agent. `Table.declare` gives the arrays."""

    store: ClassVar[str]
    row: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Field]]
    memory: memoryview  # The used rows, for the core.

    def __init_subclass__(cls, store: str, row: np.dtype[Any] | None = None) -> None:
        cls.store, cls.fields = store, {name: each for name, each in vars(cls).items() if isinstance(each, Field)}
        for name in cls.fields:
            delattr(cls, name)  # An instance's own attributes are quicker to read with nothing behind them.
        listed = [(name, each.kind) for name, each in cls.fields.items()]
        cls.row = np.dtype(listed, align=True) if row is None else row


def _structure(fields: list[tuple[str, str, int]], size: int) -> np.dtype[Any]:
    names, formats, offsets = (list(part) for part in zip(*fields, strict=True))
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


BODY = _structure(core.BODY_FIELDS, core.BODY_SIZE)
TRACK = _structure(core.TRACK_FIELDS, core.TRACK_SIZE)
MEMORY = np.dtype(
    [
        ("focus", TRACK),
        ("tracks", TRACK, core.TRACKS_IN_MEMORY),
        ("sensed_at", "f8"),
        ("sensed_before", "f8"),
        ("stood_at", "3f8"),
        ("moved_at", "f8"),
        ("dimness", "f4"),
        ("pitch", "f4"),
    ]
)


class Body(Columns, store="body", row=BODY):
    """The core's `Body`. The table writes `id`, `alive`, `team` and `disguise`, and movement the rest."""

    position = field("", -MAX_COORDINATE, MAX_COORDINATE)
    facing = field("", -1.01, 1.01, settable=True)
    radius = field("", 1e-3, 1e4, settable=True)
    height = field("", 1e-3, 1e4, settable=True)
    max_speed = field("", 0, 1000, settable=True)
    acceleration = field("", 1e-3, 1e6, settable=True)
    turn_rate = field("", 0, 1e6, settable=True)
    stopping_distance = field("", 0, 1e6, settable=True)
    time_gap = field("", 0, 10, settable=True)
    priority = field("", -100, 100, settable=True)
    stance = field("", 0, 2, start=1, settable=True)
    squeezes = field(start=True, settable=True)
    animates_links = field(settable=True)
    holds_position = field(settable=True)
    leaves_hazards = field(settable=True)
    hover_height = field("", 0, 1000, settable=True)
    altitude, wanted_altitude = field("", 0), field("", 0)
    swoops = field("", 0, 1)
    pace = field("", 0, 1000)
    replan_interval = field("", 0, 60)
    order = field("", 0, 3)
    status = field("", 0, 4)
    look = field("", 0, 4)
    planning = field("", 0, 5)
    event_flags = field("", 0, 31)
    polygon = field(start=-1)
    walls = field(start=-1)
    search_range = field(most=math.inf)
    link_elapsed = field(most=math.inf)  # It is infinite after `finish_link`.

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Column: ...


class Memory(Columns, store="memory", row=MEMORY):
    """The core's `Memory`, which perception writes. `focus_NAME` is a field of the track that matters most."""

    dimness = field("", 1 - MOST_VISIBILITY, 1, settable=True)
    pitch = field("", -90, 90, settable=True)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Column: ...


def any_of(flags: Any) -> bool:
    """Whether one agent's flag, or any of a group's, is set."""
    return bool(np.count_nonzero(flags) if type(flags) is np.ndarray else flags)


def values_at(where: Where, *columns: Column) -> list[Any]:
    """Each column's values: plain ones for one agent, since numpy's own scalars are several times slower."""
    return [column.item(where) for column in columns] if type(where) is int else [column[where] for column in columns]


def as_slots(where: Where) -> NDArray[Any]:
    """An array, even for one agent."""
    return where if type(where) is np.ndarray and where.ndim else np.array(where, np.int32, ndmin=1)


def as_index(slots: NDArray[Any]) -> NDArray[Any]:
    """Slots that will index several columns. numpy takes six times as long to set out with a narrower index."""
    return slots.astype(np.intp, copy=False)


def as_pairs(where: Where, others: Where) -> tuple[NDArray[Any], NDArray[Any]]:
    """Two arrays of one length, from agents and one other for all or one for each."""
    slots, theirs = as_slots(where), as_slots(others)
    return slots, theirs if len(theirs) == len(slots) else theirs.repeat(len(slots))


def rows_by_number(numbers: Column) -> list[tuple[int, Any]]:
    """Each number that occurs, in rising order, with an index for its rows."""
    if not len(numbers):
        return []
    if len(numbers) == 1 or not np.count_nonzero(numbers != numbers[0]):
        return [(numbers.item(0), slice(None))]
    order = np.argsort(numbers, kind="stable")
    ranked = numbers[order]
    edges = [0, *(np.flatnonzero(ranked[1:] != ranked[:-1]) + 1).tolist(), len(order)]
    return [(ranked.item(first), order[first:last]) for first, last in pairwise(edges)]


def points_of(column: Column, where: Where) -> Any:
    """A copy of `column[where]` as float64, for a column of points."""
    return column[where].astype(np.float64) if type(where) is int else core.gather_points(column, where)
