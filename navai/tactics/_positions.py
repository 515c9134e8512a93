"""Ready-made choices of where to stand. Scores are in metres, so that they trade against walking."""

from typing import Any

import numpy as np

from navai import portable
from navai._arguments import Floats, as_number
from navai.tactics._arguments import as_agents
from navai.tactics._spots import Spots, Target, scattered, walkable
from navai.world import Agent, Agents
from navai.world.extension import NO_FLAGS, check_target, is_empty, points_for

_ELBOW_ROOM = 3.0  # Metres.
_SPOTS_ACROSS = 10  # From the middle of a sample to its rim; more in a wide one, to keep them about a metre apart.
_LEAST_FLANK, _BEST_FLANK = 60.0, 100.0  # Degrees from the way that the target faces.


def _spacing(radius: float) -> float:
    return max(min(radius / _SPOTS_ACROSS, 1.0), radius / 50, 0.4)


def _is_nobody(agents: Agent | Agents, name: str, target: Target, radius: float) -> bool:
    """Check what all three take, and say whether there is nobody to choose for."""
    check_target(as_agents("agents", agents), name, target)
    as_number("radius", radius, least=0.01, most=10_000)
    return is_empty(agents)


def _claim_apart(spots: Spots, scores: Floats) -> Any:
    """Agents that shoot from side by side are easy marks, and get in each other's way."""
    return spots.claim_best(scores - 2 * np.maximum(_ELBOW_ROOM - spots.distance_to_claims(), 0))


def find_cover(agents: Agent | Agents, threat: Target, *, radius: float = 10.0, keep_away: float = 3.0) -> Any:
    """Claim a nearby spot where a crouching agent is wholly out of a threat's line of fire.

    It prefers a short walk, a spot close behind its shelter, and one that is no nearer to the threat.
    Returns whether each agent found one, which is then its `claimed_point`.

    Args:
        radius: How far from the agent to look, in metres.
        keep_away: The nearest that the spot may be to the threat.
    """
    gap = as_number("keep_away", keep_away, least=0)
    if _is_nobody(agents, "threat", threat, radius):
        return NO_FLAGS
    spots = scattered(agents, None, radius, _spacing(radius))
    spots = spots[spots.distance_to(threat) >= gap]
    spots = walkable(spots[spots.exposure(threat) == 0])
    approach = np.atleast_1d(agents.distance_to(threat))[spots.owners] - spots.distance_to(threat)
    from_wall = agents.world.mesh.nearest_walls(spots.points).distances
    return spots.claim_best(-spots.walking_distances - np.maximum(approach, 0) - 3 * np.fmin(from_wall, radius))


def find_firing_position(
    agents: Agent | Agents, target: Target, *, distance: float | None = None, radius: float = 10.0
) -> Any:
    """Claim a nearby spot with a clear shot at all of a target.

    Returns whether each agent found one, which is then its `claimed_point`.

    Args:
        distance: The range that it prefers, in metres. With none, it takes the shortest walk.
        radius: How far from the agent to look.
    """
    wanted = None if distance is None else as_number("distance", distance, least=0)
    if _is_nobody(agents, "target", target, radius):
        return NO_FLAGS
    spots = scattered(agents, None, radius, _spacing(radius))
    spots = walkable(spots[spots.can_shoot(target)])
    error = 0 if wanted is None else np.abs(spots.distance_to(target) - wanted)
    return _claim_apart(spots, -spots.walking_distances - 2 * error)


def find_flank(agents: Agent | Agents, target: Target, *, distance: float = 8.0) -> Any:
    """Claim a spot with a clear shot at a target's side or back, at least 60 degrees from the way that it faces.

    A target that is a point is taken to face the agent. Returns whether each agent found a spot, which is then its
    `claimed_point`.

    Args:
        distance: The range that it prefers, in metres.
    """
    radius = 1.25 * as_number("distance", distance, least=0.1, most=1000)
    if _is_nobody(agents, "target", target, radius):
        return NO_FLAGS
    spots = scattered(agents, target, radius, _spacing(radius))
    spots = spots[_angles(agents, target, spots) >= _LEAST_FLANK]
    spots = walkable(spots[spots.can_shoot(target)])
    scores = -spots.walking_distances / 2 - 2 * np.abs(spots.distance_to(target) - distance)
    return _claim_apart(spots, scores - np.abs(_angles(agents, target, spots) - _BEST_FLANK) / 10)


def _angles(agents: Agent | Agents, target: Target, spots: Spots) -> Floats:
    """Degrees from the way that the target faces to each spot."""
    feet = points_for(agents, "target", target)
    facings = target.facing if isinstance(target, Agent | Agents) else agents.position - feet
    x, _, z = np.broadcast_to(facings, feet.shape)[spots.owners].T
    across, _, along = (spots.points - feet[spots.owners]).T
    angles: Floats = np.degrees(np.abs(portable.arctan2(across * z - along * x, across * x + along * z)))
    return angles
