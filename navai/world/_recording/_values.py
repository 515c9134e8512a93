"""Calls' arguments as JSON. Only the kinds of value that are listed here are ever made from a file."""

from typing import Any

import numpy as np

from navai._archive import Arrays
from navai._arguments import as_integer
from navai._errors import FileError
from navai.level import Route
from navai.navmesh import AreaFilter
from navai.world._agents import Agent, Agents
from navai.world._protocol import Thinker
from navai.world._recording._cast import Cast, Roles
from navai.world._recording._changes import attach
from navai.world._simulation import Simulation
from navai.world._table import MOST_AGENTS
from navai.world.settings.groups import WeaponSettings


class UnstorableError(Exception):
    """An argument has no stored form, so the call's effect is stored in its place."""


def encoded(value: Any, simulation: Simulation, roles: Roles, attached: Arrays) -> Any:
    """A value's stored form: itself if JSON has it, and otherwise an object whose one key is its kind."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.itemsize <= 8:
        return {"array": attach(attached, value)}
    if isinstance(value, list | tuple):
        items = [encoded(item, simulation, roles, attached) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, Agent) and value._simulation is simulation:
        return {"agent": [int(value._where), int(value._ids)]}
    if isinstance(value, Agents) and value._simulation is simulation:
        # As differences, so that a run of neighbours compresses to almost nothing.
        return {"agents": attach(attached, np.diff([value._where, value._ids], prepend=0).astype(np.int32))}
    if isinstance(value, Thinker):
        return {"behaviour": [roles.of(value), value.settings._stored()]}
    if type(value) is WeaponSettings:
        return {"weapon": value._stored()}
    if isinstance(value, AreaFilter):
        return {"filter": [value.costs, value.forbid]}
    if isinstance(value, Route):
        return {"route": [attach(attached, value.points), attach(attached, value.stops)]}
    raise UnstorableError


def decoded(stored: Any, simulation: Simulation, cast: Cast, attached: Arrays) -> Any:
    """The reverse of `encoded`."""
    if isinstance(stored, list):
        return [decoded(item, simulation, cast, attached) for item in stored]
    match stored:
        case {"array": key}:
            return attached[key].copy()
        case {"tuple": list(items)}:
            return tuple(decoded(items, simulation, cast, attached))
        case {"agent": [slot, number]}:
            return Agent(simulation, as_integer("a slot", slot, 0, MOST_AGENTS), as_integer("an id", number, 1, 2**31))
        case {"agents": key}:
            slots, numbers = np.cumsum(attached[key], axis=1, dtype=np.int32)
            if slots.ndim != 1 or (slots < 0).any() or (numbers == 0).any():
                raise FileError("a call names agents that cannot exist")
            return Agents(simulation, slots, numbers)
        case {"behaviour": [role, settings]}:
            behaviour = cast.player(role)
            behaviour.settings._load(settings)
            return behaviour
        case {"weapon": settings}:
            weapon = WeaponSettings()
            weapon._load(settings)
            return weapon
        case {"filter": [costs, forbid]}:
            return AreaFilter(dict(costs), forbid)
        case {"route": [points, stops]}:
            return Route(attached[points], attached[stops])
        case dict():
            raise FileError(f"a call has an argument of the unknown kind {sorted(stored)}")
    return stored
