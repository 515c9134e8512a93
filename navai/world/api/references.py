"""Reading and writing the columns that hold agents and objects."""

from typing import Any

import numpy as np

from navai.world.api.attribute import shown
from navai.world.state.behaviour import AGENT_COLUMN, OBJECT_COLUMN
from navai.world.state.columns import NOBODY


def read_reference(agents: Any, name: str, kind: str, single: type) -> Any:
    """`single` is the class of one agent. The column need not be in this world yet."""
    simulation, where, table = agents._simulation, agents._checked(), agents._table
    if kind == OBJECT_COLUMN:
        if type(where) is int:
            return simulation.objects.get(name, where)
        return shown(object_array([simulation.objects.get(name, slot) for slot in where.tolist()]))
    column = table.own.get(AGENT_COLUMN + name)
    slots, ids = (np.zeros((*np.shape(where), 2), np.int32) if column is None else column[where]).T
    slots = slots.clip(0, table.last_slot)
    found = (ids > 0) & (table.body.id[slots] == ids)
    if type(where) is int:
        return single(simulation, int(slots)) if found else None
    return agents if where is NOBODY else agents._found(np.where(found, slots, -1).astype(np.int32))


def write_reference(agents: Any, name: str, kind: str, value: Any) -> None:
    """Raise, and change nothing, unless the column can hold the value."""
    slots, table = agents._slots, agents._table
    if kind == OBJECT_COLUMN:
        each = isinstance(value, np.ndarray) and value.ndim and type(agents._where) is not int
        agents._simulation.objects.set(
            name, slots.tolist(), list(agents._fitted(name, value, value.shape[1:])) if each else [value] * len(slots)
        )
        return
    if isinstance(value, list | tuple):
        rows = np.array([_row(agents, name, each) for each in agents._objects(name, value)]).reshape(-1, 2)
    else:
        rows = _row(agents, name, value)
    if len(slots):
        table.own[AGENT_COLUMN + name][slots] = rows


def object_array(values: list[Any]) -> Any:
    """One item for each, even if they are lists."""
    return np.fromiter(values, np.object_, len(values))


def _row(agents: Any, name: str, other: Any) -> Any:
    if other is None:
        return 0, 0
    slots = agents._others(name, other, may_be_missing=True)
    ids, exists = (np.reshape(each, np.shape(slots)) for each in (other.id, other.exists))  # It may be a group of one.
    return np.stack([slots, ids], axis=-1) * exists[..., None]
