"""A game's values as what JSON can hold, and back."""

import math
from typing import Any

import numpy as np

import navai


def to_plain(value: Any) -> Any:
    """A vector, a set, an infinity or a handle becomes a dictionary that says which it was. Others are unchanged."""
    if isinstance(value, np.ndarray):
        return {"<array>": value.tolist(), "shape": list(value.shape), "type": value.dtype.name}
    if isinstance(value, float) and math.isinf(value):
        return {"<number>": str(value)}
    if isinstance(value, set | frozenset):
        return {"<set>": sorted(value)}
    if isinstance(value, navai.Agent):
        return {"<agent>": value.id} if value.exists else None
    if isinstance(value, navai.Agents):
        return {"<agents>": value[value.exists].id.tolist()}
    if isinstance(value, navai.Clue):
        return {"<clue>": value.id} if value.exists else None
    return value


def from_plain(value: Any, world: navai.World) -> Any:
    """The reverse. An agent or a clue that has gone is None, and a group holds those that are left."""
    if not isinstance(value, dict):
        return value
    match next(iter(value.items()), None):
        case "<array>", items:
            return np.array(items, value["type"]).reshape(value["shape"])
        case "<number>", text:
            return float(text)
        case "<set>", items:
            return frozenset(items)
        case "<agent>", number:
            return world.agent(number) if number in world else None
        case "<agents>", numbers:
            return world.agents[np.isin(world.agents.id, numbers)]
        case "<clue>", number:
            return next((clue for clue in world.clues if clue.id == number), None)
    return value


def plain_attributes(thing: object) -> dict[str, Any]:
    """An object's own numbers, flags, text, arrays and Nones, by name."""
    simple = bool | int | float | str | np.generic | np.ndarray | None
    found = {name: value for name, value in sorted(vars(thing).items()) if isinstance(value, simple)}
    return {name: to_plain(value.item() if isinstance(value, np.generic) else value) for name, value in found.items()}


def set_attributes(thing: object, attributes: dict[str, Any], world: navai.World) -> None:
    """The reverse of `plain_attributes`. What it has set since goes back to its class's value."""
    for name in plain_attributes(thing).keys() - attributes.keys():
        if hasattr(type(thing), name):
            delattr(thing, name)
    vars(thing).update({name: from_plain(value, world) for name, value in attributes.items()})
