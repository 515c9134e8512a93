"""How the attributes that are more than a plain column are read and written."""

from typing import Any

import numpy as np

from navai._arguments import as_name
from navai.world.state.columns import MOST_VISIBILITY, NOBODY, Where
from navai.world.state.kinds import Order
from navai.world.step import Simulation
from navai.world.systems.combat import MOST_HEALTH


def goal(simulation: Simulation, where: Where) -> Any:
    body = simulation.table.body
    order = body.order[where]
    return np.where(((order == Order.MOVE) | (order == Order.FOLLOW))[..., None], body.goal[where], np.nan)


def area_filter(simulation: Simulation, where: Where) -> Any:
    filters, numbers = simulation.movement.filters, simulation.table.body.filter[where]
    if type(where) is int:
        return filters[numbers]
    if len(numbers) < len(filters):
        return np.array([filters[number] for number in numbers.tolist()], np.object_)
    return np.array(filters, np.object_)[numbers]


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


def set_team(agents: Any, name: str, value: Any) -> None:
    teams = [as_name(name, each) for each in agents._objects(name, value)]
    if agents._where is not NOBODY:
        agents._table.set_teams(agents._where, agents._simulation.teams.numbers(teams))


def set_health(agents: Any, name: str, value: Any) -> None:
    health, simulation = agents._numbers(name, value, -MOST_HEALTH, MOST_HEALTH), agents._simulation
    if agents._where is not NOBODY:
        simulation.settle(simulation.combat.set_health(agents._slots, health))


def set_area_filter(agents: Any, name: str, value: Any) -> None:
    agents._simulation.movement.set_filters(agents._slots, agents._objects(name, value))


def set_visibility(agents: Any, name: str, value: Any) -> None:
    agents._table.settable["dimness"][agents._where] = 1 - agents._numbers(name, value, 0, MOST_VISIBILITY)
