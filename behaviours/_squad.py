"""What gunfighters who share an enemy do about one that hides."""

import numpy as np
from numpy.typing import NDArray

from navai import Agents

Mask = NDArray[np.bool_]

_COVER_DEPTH = 3.0  # Metres. A shot that lands this near before an enemy has hit that one's cover.
_HEAD_HEIGHT = 0.9  # Of a standing body.


def covering(agents: Agents, enemies: Agents, bound: int) -> Mask:
    """Every other one of those who share an enemy. They swap with the rest from one bound to the next."""
    order = np.lexsort((agents.id, enemies.id))
    _, firsts, rows, sizes = np.unique(enemies.id[order], return_index=True, return_inverse=True, return_counts=True)
    chosen = np.empty(len(agents), np.bool_)
    chosen[order] = ((np.arange(len(agents)) - firsts[rows] + bound) % 2 == 0) & (sizes[rows] > 1)
    return chosen


def peeking_places(enemies: Agents) -> NDArray[np.float64]:
    """Where each one's head would be if it stood up."""
    return enemies.position + np.outer(enemies.height, (0, _HEAD_HEIGHT, 0))


def can_pin(agents: Agents, enemies: Agents, within: float) -> Mask:
    """Whether each one's shots would pass over its enemy, or strike its cover."""
    if not len(agents):
        return np.zeros(0, np.bool_)
    lines = peeking_places(enemies) - agents.eye_position + 1e-6
    lengths = np.linalg.norm(lines, axis=1)
    hits = agents.world.raycasts(agents.eye_position, lines, lengths, agents=False)
    return (lengths <= within) & (hits.distances > np.maximum(lengths - _COVER_DEPTH, lengths / 2))
