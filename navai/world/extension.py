"""All that `mind` and `tactics` may use of a world's inside. Everything else there can change without them."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.world.api.agents import Agent, Agents, Handle
from navai.world.api.attribute import NO_FLAGS
from navai.world.api.rays import Scenery, blocks_of
from navai.world.api.world import World
from navai.world.settings.changes import note_change
from navai.world.state.behaviour import AGENT_COLUMN, OBJECT_COLUMN, Behaviour, Exit
from navai.world.state.clock import ROUNDING
from navai.world.state.columns import NOBODY, Column
from navai.world.state.json_values import Unowned, as_json_value
from navai.world.state.kinds import SIGHT_POINTS, STANCE_HEIGHTS, Status
from navai.world.systems.combat.health import MOST_HEALTH
from navai.world.systems.tasks.search import Search

__all__ = [
    "AGENT_COLUMN",
    "MOST_HEALTH",
    "NO_FLAGS",
    "OBJECT_COLUMN",
    "ROUNDING",
    "SIGHT_POINTS",
    "STANCE_HEIGHTS",
    "Behaviour",
    "Exit",
    "Scenery",
    "Status",
    "blocks_of",
    "note_change",
]

# Groups and their arguments.


def slots_of(agents: Handle) -> Integers:
    """Their rows in every column."""
    return agents._slots


def is_empty(agents: Handle) -> bool:
    """Whether it is a group with nobody in it."""
    return agents._where is NOBODY


def per_agent(agents: Handle, rows: Any) -> Any:
    """An answer from an array with a row for each: one value for an `Agent`."""
    return agents._per_agent(rows)


def check_target(agents: Handle, name: str, target: Any) -> None:
    """Raise unless it is an agent or a point, for all or for each."""
    agents._others(name, target) if isinstance(target, Handle) else agents._points(name, target)


def check_movers(agents: Handle) -> None:
    """Raise if any takes no movement orders."""
    agents._movers()


def points_for(agents: Handle, name: str, target: Any, part: str | None = None) -> Floats:
    """A row for each agent: a target's ground, or one of its `SIGHT_POINTS`.

    Someone who is known only by a point is taken to stand as tall as the agent.
    """
    table = agents._table
    if isinstance(target, Handle):
        others = agents._rows(agents._others(name, target))
        points: Floats = table.body_point(others, part) if part else table.ground_points(others)
        return points
    points = agents._rows(agents._points(name, target), 3)
    points[:, 1] += table.body.height[agents._slots] * SIGHT_POINTS[part] if part else 0
    return points


# For state machines and trees.


def own_columns(agents: Handle) -> dict[str, Column]:
    """Every behaviour's columns in their world, to write. The arrays are replaced as the world grows."""
    return agents._table.own


def slots_in_use(agents: Handle) -> int:
    """No slot of their world is as high as this."""
    return agents._table.used


def group_of(world: World, slots: Any, ids: Integers) -> Agents:
    """Agents that are known to exist."""
    simulation = world._simulation
    return Agents(simulation, slots, ids, simulation.table.epoch)


def living(agents: Agents) -> Agents:
    """Those that no hook has killed or despawned."""
    table = agents._table
    if agents._epoch is not table.epoch:
        agents = agents[agents.exists]
    alive = table.body.alive[agents._checked()]
    return agents if np.count_nonzero(alive) == len(alive) else agents[alive]


def by_state(agents: Agents) -> list[tuple[str, Agents]]:
    """A group for each state that any of the living among them is in."""
    simulation, table = agents._simulation, agents._table
    if agents._epoch is not table.epoch:
        agents = agents[agents.exists]
    scheduler = simulation.scheduler
    slots, ids, groups = core.living_by_number(
        simulation.health.memory, scheduler.columns.state, agents._where, agents._ids
    )
    return [
        (scheduler.state_names[number], Agents(simulation, slots[first:last], ids[first:last], table.epoch))
        for number, first, last in groups
    ]


def turnover(agents: Agents) -> int:
    """A number that rises whenever any agent of their world dies, goes or changes its state."""
    return agents._table.losses + agents._simulation.scheduler.entries


def in_state(agents: Handle, name: str) -> Booleans:
    """Which are in a state, with a row for each."""
    scheduler = agents._simulation.scheduler
    flags: Booleans = scheduler.columns.state[agents._slots] == scheduler.state_numbers.get(name, -1)
    return flags


def of_class(agents: Handle, kind: type) -> Booleans:
    """Which have a behaviour of exactly that class, with a row for each."""
    flags: Booleans = agents._simulation.profiles.flags(agents._slots, lambda each: type(each.behaviour) is kind)
    return flags


def has_served(world: World, behaviour: Behaviour) -> bool:
    """Whether it has agents there, or has had."""
    return id(behaviour) in world._simulation.profiles.known


def enter_state(agents: Agents, name: str, change: tuple[str, str, str] | None = None) -> None:
    """Put them in a state, with an event if the change is given: from, to and why. It runs no hook."""
    simulation, slots = agents._simulation, agents._slots
    simulation.scheduler.enter_state(slots, name)
    if change:
        simulation.announce(slots, change)


def team_numbers(agents: Agents) -> Integers:
    """A number for each one's team."""
    numbers: Integers = agents._table.body.team[agents._slots]
    return numbers


def as_stored(value: object) -> str:
    """The JSON of an object column's starting value."""
    return json.dumps(as_json_value(value, Unowned("an object column")))


# For choosing places.


@dataclass(frozen=True)
class Places:
    """One world's ground, lines and claims. An agent is named by its slot."""

    world: World

    def clear_lines(self, starts: Floats, ends: Floats, blocks: int) -> Booleans:
        """Whether nothing of the kinds in `blocks` lies on each line. Both sides have one shape, (..., 3)."""
        return self.world._simulation.visibility.clear_lines(starts, ends, blocks)

    def spread(self, slot: int, centre: Floats, radius: float, spacing: float) -> Floats:
        """One point that an agent may use for each square of `spacing` metres, on every storey, within `radius`."""
        return self._graph(slot).spread(centre.tolist(), radius, spacing)

    def walks(self, slot: int, points: Floats, longest: float) -> Floats:
        """Metres of walking from an agent to each point; infinite beyond the longest."""
        simulation = self.world._simulation
        start = simulation.table.ground_points(slot).tolist()
        return self._graph(slot).distances(start, points, longest, -1, simulation.threads)

    def unclaimed(self, slot: int, points: Floats) -> Booleans:
        """Which points an agent could claim."""
        return self.world._simulation.reservations.unclaimed(slot, points)

    def claims_of_others(self, slot: int) -> Floats:
        """Shape (n, 3)."""
        reservations = self.world._simulation.reservations
        claims: Floats = reservations.columns.claim[reservations.holders_besides(slot)]
        return claims

    def claim_first(self, slot: int, points: Floats, scores: Floats) -> bool:
        """Have an agent claim the first of some points that is free, and keep the scores for drawing."""
        agent = Agent(self.world._simulation, slot)
        self.world._simulation.traces.note_scores(slot, agent.id, points, scores)
        free = points[self.unclaimed(slot, points)]
        return bool(len(free) and agent.claim(free[0]))

    def last_choices(self) -> list[tuple[Agent, Floats, Floats, float]]:
        """What `claim_first` has kept: an agent that may have gone since, its points, their scores and the time."""
        simulation = self.world._simulation
        return [(Agent(simulation, slot, key), *rest) for key, (slot, *rest) in simulation.traces.scores.items()]  # type: ignore[misc]

    def searched(self) -> tuple[Floats, Booleans]:
        """The places that searches have spread to, and whether each is cleared."""
        places = self.world._simulation.tasks[Search].reached()
        return places["point"], places["cleared"] != 0

    def left_to_search(self, slot: int) -> Floats:
        """The places that an agent's search has spread to and not yet cleared."""
        return self.world._simulation.tasks[Search].left_for(slot)

    def _graph(self, slot: int) -> core.FilteredGraph:
        simulation = self.world._simulation
        return simulation.mesh._live.graph(simulation.movement.filter_of(slot))


def begin_search(agents: Handle, centres: Floats, radius: float, speed: float, seconds: float) -> None:
    """Give the task `Search`, with a centre for each agent."""
    agents._simulation.tasks[Search].begin(agents._slots, centres, radius, speed, seconds)


def is_searching(agents: Handle) -> Any:
    """Whether each has that task."""
    return agents._per_agent(agents._simulation.tasks.has(Search, agents._slots))
