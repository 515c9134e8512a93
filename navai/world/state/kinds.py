"""The small sets of values that columns hold, and the proportions of a body."""

from enum import IntEnum

import numpy as np


class Stance(IntEnum):
    """How an agent is moving, which sets how easily it is seen."""

    CROUCH = 0
    WALK = 1
    RUN = 2


class MoveStatus(IntEnum):
    """How an agent's order is going."""

    IDLE = 0
    """It has no order."""
    MOVING = 1
    ARRIVED = 2
    """It is at its goal, or as near as the others there allow."""
    UNREACHABLE = 3
    """No route leads to its goal. It goes as near as it can, and carries on if a way opens."""
    STUCK = 4
    """It has made no progress for some time, even after planning again. It keeps trying."""


class Status(IntEnum):
    """How a task is going, and what a tree's node answers when it is ticked."""

    SUCCESS = 1
    FAILURE = 2
    RUNNING = 3


# These two are plain numbers, since numpy and the core take several times as long over an enum's member.
class Order:
    """What the core is doing with an agent."""

    NONE, MOVE, FOLLOW, STEER = range(4)


class Look:
    """What an agent turns to face."""

    AHEAD, DIRECTION, POINT, AGENT, DIRECTION_UNTIL_ORDERED = range(5)


UNREACHABLE, STUCK = MoveStatus.UNREACHABLE.value, MoveStatus.STUCK.value

HEIGHT_SHARE = 1.75 / 1.8  # An agent stands a little under the headroom that its navmesh was baked for.
# Heights as shares of a standing agent's: of each stance, and then of the eye, chest and waist within a stance.
STANCE_HEIGHTS = np.array([0.6, 1.0, 1.0])
SIGHT_POINTS = {"head": 1.65 / 1.75, "chest": 0.74, "waist": 0.55}
ANATOMY = np.array([*STANCE_HEIGHTS, *SIGHT_POINTS.values()], np.float32).data  # The core's `Anatomy` structure.
