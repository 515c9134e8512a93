"""Calls' arguments as JSON. Only the kinds of value that are listed here are ever made from a file."""

from collections.abc import Callable
from typing import Any

import numpy as np

from navai._archive import Arrays
from navai._arguments import as_integer
from navai._errors import FileError
from navai.level import Route
from navai.navmesh import AreaFilter
from navai.world.recording.changes import attach
from navai.world.recording.roles import RolePlayers, Roles
from navai.world.settings.groups import MeleeSettings, WeaponSettings
from navai.world.state.behaviour import Behaviour
from navai.world.state.selection import Selection
from navai.world.state.table import MOST_AGENTS
from navai.world.step import Simulation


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
    if isinstance(value, Selection) and value._table is simulation.table and type(value._where) is int:
        return {"agent": [int(value._where), int(value._ids)]}
    if isinstance(value, Selection) and value._table is simulation.table:
        # As differences, so that a run of neighbours compresses to almost nothing.
        return {"agents": attach(attached, np.diff([value._where, value._ids], prepend=0).astype(np.int32))}
    if isinstance(value, Behaviour):
        return {"behaviour": [roles.of(value), value.settings._stored()]}
    if type(value) is WeaponSettings:
        return {"weapon": value._stored()}
    if type(value) is MeleeSettings:
        return {"melee": value._stored()}
    if isinstance(value, AreaFilter):
        return {"filter": [value.costs, value.forbid]}
    if isinstance(value, Route):
        return {"route": [attach(attached, value.points), attach(attached, value.stops)]}
    raise UnstorableError


def decoded(stored: Any, handle: Callable[[Any, Any], Any], players: RolePlayers, attached: Arrays) -> Any:
    """The reverse of `encoded`. `handle` makes an `Agent` from a slot and an id, and `Agents` from arrays of them."""
    if isinstance(stored, list):
        return [decoded(item, handle, players, attached) for item in stored]
    match stored:
        case {"array": key}:
            return attached[key].copy()
        case {"tuple": list(items)}:
            return tuple(decoded(items, handle, players, attached))
        case {"agent": [slot, number]}:
            return handle(as_integer("a slot", slot, 0, MOST_AGENTS), as_integer("an id", number, 1, 2**31))
        case {"agents": key}:
            slots, numbers = np.cumsum(attached[key], axis=1, dtype=np.int32)
            if slots.ndim != 1 or (slots < 0).any() or (numbers == 0).any():
                raise FileError("a call names agents that cannot exist")
            return handle(slots, numbers)
        case {"behaviour": [role, settings]}:
            behaviour = players.player(role)
            behaviour.settings._load(settings)
            return behaviour
        case {"weapon": settings} | {"melee": settings}:
            weapon = WeaponSettings() if "weapon" in stored else MeleeSettings()
            weapon._load(settings)
            return weapon
        case {"filter": [costs, forbid]}:
            return AreaFilter(dict(costs), forbid)
        case {"route": [points, stops]}:
            return Route(attached[points], attached[stops])
        case dict():
            raise FileError(f"a call has an argument of the unknown kind {sorted(stored)}")
    return stored
