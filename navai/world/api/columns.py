"""How the attributes that are more than a plain column are read and written."""

from collections.abc import Callable
from typing import Any

import numpy as np

from navai._arguments import as_name
from navai._interrupts import Uninterrupted
from navai.navmesh._contents import as_names
from navai.navmesh._filter import own_filter, size_of
from navai.world.api.references import object_array
from navai.world.api.stations import Station
from navai.world.state.columns import MOST_VISIBILITY, NOBODY, Where, as_slots
from navai.world.state.kinds import Order
from navai.world.step import Simulation
from navai.world.systems.combat.health import MOST_HEALTH
from navai.world.systems.tasks.use import Use


def goal(simulation: Simulation, where: Where) -> Any:
    body = simulation.table.body
    order = body.order[where]
    return np.where(((order == Order.MOVE) | (order == Order.FOLLOW))[..., None], body.goal[where], np.nan)


def area_filter(simulation: Simulation, where: Where) -> Any:
    filters, numbers = simulation.movement.filters, simulation.table.body.filter[where]
    if type(where) is int:
        return own_filter(filters[numbers])
    if len(numbers) < len(filters):
        return np.array([own_filter(filters[number]) for number in numbers.tolist()], np.object_)
    return np.array(list(map(own_filter, filters)), np.object_)[numbers]


def size_name(simulation: Simulation, where: Where) -> Any:
    filters, numbers = simulation.movement.filters, simulation.table.body.filter[where]
    if type(where) is int:
        return size_of(filters[numbers])
    distinct, rows = np.unique(numbers, return_inverse=True)
    return np.array([size_of(filters[number]) for number in distinct.tolist()], np.str_)[rows]


def name(simulation: Simulation, where: Where) -> Any:
    return _each(simulation.names.of, where)


def keys(simulation: Simulation, where: Where) -> Any:
    return _each(simulation.doors.keys_of, where)


def behaviour(simulation: Simulation, where: Where) -> Any:
    profiles = simulation.profiles
    return _each(lambda slot: profiles.all[profiles.columns.cohort.item(slot)].behaviour, where)


def overrides(simulation: Simulation, where: Where) -> Any:
    return _each(simulation.profiles.overrides_of, where)


def station(simulation: Simulation, where: Where) -> Any:
    use = simulation.tasks[Use]
    return _each(
        lambda slot: Station(simulation, use.columns.station.item(slot)) if simulation.tasks.has(use, slot) else None,
        where,
    )


def in_hazard(simulation: Simulation, where: Where) -> Any:
    inside = simulation.hazards.cover(as_slots(where))
    return inside[0] if type(where) is int else inside


def _each(read: Callable[[int], Any], where: Where) -> Any:
    return read(where) if type(where) is int else object_array(list(map(read, where.tolist())))


def has_senses(simulation: Simulation, where: Where) -> Any:
    return simulation.profiles.flags(where, lambda profile: profile.senses)


def visibility(simulation: Simulation, where: Where) -> Any:
    # Rounding gives back what was set, which the core keeps in single precision.
    return np.round(1 - simulation.table.memory.dimness[where].astype(np.float64), 6)


def time_unsensed(simulation: Simulation, where: Where) -> Any:
    memory = simulation.table.memory
    return simulation.memories.time_unsensed(
        memory.focus_unseen_for[where], memory.focus_heard[where], memory.focus_heard_at[where]
    )


def set_position(agents: Any, name: str, value: Any) -> None:
    points = agents._points(name, value)
    if agents._where is not NOBODY:
        agents._simulation.movement.move_by_hand(agents._where, points)


def set_facing(agents: Any, name: str, value: Any) -> None:
    agents._table.settable[name][agents._where] = agents._directions(name, value)


def set_origin(agents: Any, name: str, value: Any) -> None:
    agents._table.settable["home"][agents._where] = agents._points(name, value)


def set_origin_facing(agents: Any, name: str, value: Any) -> None:
    agents._table.settable["home_facing"][agents._where] = agents._directions(name, value)


def set_team(agents: Any, name: str, value: Any) -> None:
    teams = [as_name(name, each) for each in agents._objects(name, value)]
    if agents._where is not NOBODY:
        agents._table.set_teams(agents._where, agents._simulation.teams.numbers(teams))
        agents._simulation.doors.reconsider(agents._where)


def set_apparent_team(agents: Any, name: str, value: Any) -> None:
    given = [None if each is None else as_name(name, each) for each in agents._objects(name, value)]
    if agents._where is not NOBODY:
        teams = agents._simulation.teams
        teams.numbers(list(filter(None, given)))
        agents._table.set_disguises(agents._where, [-1 if each is None else teams.find(each) for each in given])


def set_name(agents: Any, name: str, value: Any) -> None:
    names, slots = (
        [None if each is None else as_name(name, each) for each in agents._objects(name, value)],
        agents._slots,
    )
    agents._simulation.names.give(slots.tolist(), names * len(slots) if len(names) == 1 else names)


def set_keys(agents: Any, name: str, value: Any) -> None:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    each = isinstance(value, list | tuple) and any(not isinstance(item, str) for item in value)
    rings = [frozenset(as_names(name, ring)) for ring in (agents._objects(name, value) if each else [value])]
    if agents._where is not NOBODY:
        agents._simulation.doors.give_keys(agents._slots, rings)


def set_behaviour(agents: Any, name: str, value: Any) -> None:
    if value is not None:
        agents._simulation.profiles.check(value)
    if agents._where is not NOBODY:
        with Uninterrupted():
            agents._simulation.change_behaviour(np.unique(agents._slots), value)


def set_health(agents: Any, name: str, value: Any) -> None:
    health, simulation = agents._numbers(name, value, -MOST_HEALTH, MOST_HEALTH), agents._simulation
    if agents._where is not NOBODY:
        simulation.settle(simulation.health.set(agents._slots, health))


def set_area_filter(agents: Any, name: str, value: Any) -> None:
    agents._simulation.movement.set_filters(agents._slots, agents._objects(name, value))


def set_visibility(agents: Any, name: str, value: Any) -> None:
    agents._table.settable["dimness"][agents._where] = 1 - agents._numbers(name, value, 0, MOST_VISIBILITY)
