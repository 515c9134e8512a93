"""Searching for someone who has gone out of sight."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, as_instance, as_number, read_only
from navai._errors import ArgumentError
from navai.tactics._arguments import as_agents
from navai.world import Agent, Agents, World
from navai.world._errands import Errand


def search(
    agents: Agent | Agents, around: ArrayLike | None = None, *, radius: float = 10.0, speed: float = 3.0
) -> None:
    """Order a search, which lasts until every place has been seen or another movement order replaces it.

    It spreads along the navmesh, and a place is cleared when a searcher would see someone crouching there. Agents of
    one team that search the same place share one search, and go different ways. Ordering it again while it lasts
    changes nothing. Order it on entering a state, and leave that when `is_searching` is false.

    Args:
        around: Where it starts: one point, or one for each. By default, each one's `last_known_position`.
        radius: How far it spreads, in metres of walking.
        speed: How quickly it spreads, in metres a second.
    """
    slots = as_agents("agents", agents)._movers()
    if around is None and np.isnan(around := agents.last_known_position).any():
        raise ArgumentError("an agent that has sensed nobody has no last_known_position; say where, with `around`")
    reach, pace = as_number("radius", radius, least=0.01, most=1000), as_number("speed", speed, least=0.01)
    agents._simulation.searches.begin(slots, agents._points("around", around), reach, pace)


def is_searching(agents: Agent | Agents) -> Any:
    """Whether each is on a search that still has places to clear."""
    slots = as_agents("agents", agents)._slots
    return agents._per_agent(agents._simulation.table.columns["errand"][slots] == Errand.SEARCH.value)


def unsearched_points(agent: Agent) -> Floats:
    """The places that an agent's search has spread to and not yet cleared, shape (n, 3)."""
    simulation = as_instance("agent", agent, Agent)._simulation
    number = int(simulation.table.columns["search"][agent._checked()]) if is_searching(agent) else 0
    places = simulation.searches.places_of(number)
    points: Floats = places["point"][(places["cleared"] == 0) & (places["due"] <= simulation.time)]
    return read_only(points)


def search_places(world: World) -> tuple[Floats, Booleans]:
    """The places that all a world's searches have spread to, shape (n, 3), and whether each has been cleared."""
    places = as_instance("world", world, World)._simulation.searches.reached()
    return read_only(places["point"]), read_only(places["cleared"] != 0)
