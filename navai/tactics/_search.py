"""Searching for someone who has gone out of sight."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, as_instance, as_number, read_only
from navai._errors import ArgumentError
from navai.tactics._arguments import as_agents
from navai.world import Agent, Agents, World, extension


def search(
    agents: Agent | Agents,
    around: ArrayLike | None = None,
    *,
    radius: float = 10.0,
    speed: float = 3.0,
    seconds: float | None = None,
) -> None:
    """Give the task of searching. It succeeds when every place has been seen, and fails if its time runs out.

    It spreads along the navmesh, and a place is cleared when a searcher would see someone crouching there. Agents of
    one team that search the same place share one search, and go different ways. Ordering it again while it lasts
    changes nothing. Order it on entering a state, and leave that on `task_done`.

    Args:
        around: Where it starts: one point, or one for each. By default, each one's `last_known_position`; or, if it
            has sensed nothing, where it stands.
        radius: How far it spreads, in metres of walking.
        speed: How quickly it spreads, in metres a second.
        seconds: The longest that it lasts. By default there is no limit.
    """
    extension.check_movers(as_agents("agents", agents))
    reach, pace = as_number("radius", radius, least=0.01, most=1000), as_number("speed", speed, least=0.01)
    time = math.inf if seconds is None else as_number("seconds", seconds, least=0, most=1e6)
    if extension.is_empty(agents):
        return
    if around is None:
        around = np.where(np.isnan(known := agents.last_known_position), agents.ground_position, known)
    if isinstance(around, Agent | Agents):
        raise ArgumentError(f"around must be a point, or one for each agent, not {around!r}")
    extension.begin_search(agents, extension.points_for(agents, "around", around), reach, pace, time)


def is_searching(agents: Agent | Agents) -> Any:
    """Whether each is on a search that still has places to clear."""
    return extension.NO_FLAGS if extension.is_empty(as_agents("agents", agents)) else extension.is_searching(agents)


def unsearched_points(agent: Agent) -> Floats:
    """The places that an agent's search has spread to and not yet cleared, shape (n, 3)."""
    (slot,) = extension.slots_of(as_instance("agent", agent, Agent)).tolist()
    return read_only(extension.Places(agent.world).left_to_search(slot))


def search_places(world: World) -> tuple[Floats, Booleans]:
    """The places that all a world's searches have spread to, shape (n, 3), and whether each has been cleared."""
    points, cleared = extension.Places(as_instance("world", world, World)).searched()
    return read_only(points), read_only(cleared)
