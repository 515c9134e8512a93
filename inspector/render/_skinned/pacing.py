"""At what speeds a character changes gait, and how fast its clips must play for its feet to grip."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from navai._arguments import Floats
from navai.inspector.render._skinned.baked_clips import BakedClip

# Speeds are in heights a second. For someone 1.8 m tall, these are 1.4 and 4.5 m/s, and 1.9 to 2.8 m/s.
_USUAL_WALK, _USUAL_RUN = 0.78, 2.5
_CHANGES_BETWEEN = 1.05, 1.55
_CHANGE_WIDTH = 0.15
# Times a clip's own rate. A slower walk takes shorter steps; a slower run would float, and anything faster would blur.
_SLOWEST_WALK, _SLOWEST_RUN, _FASTEST = 0.5, 0.85, 2.5


class Pacing(NamedTuple):
    """Speeds are in heights a second."""

    walks_at: float  # From standing to this, idling fades into walking
    walks_to: float
    runs_at: float  # From `walks_to` to this, walking fades into running
    speeds: Floats
    cadences: Floats  # Cycles a second at each of `speeds`


def pace(baked: Mapping[str, BakedClip]) -> Pacing:
    """The pacing that suits some baked clips."""
    idle, walk, run = baked["idle"], baked["walk"], baked["run"]
    strides = walk.stride or _USUAL_WALK * walk.seconds, run.stride or _USUAL_RUN * run.seconds
    walking, running = strides[0] / walk.seconds, strides[1] / run.seconds
    change = float(np.clip(np.sqrt(walking * running), *_CHANGES_BETWEEN))
    fade = change * (1 - _CHANGE_WIDTH), change * (1 + _CHANGE_WIDTH)
    walks_at = min(_SLOWEST_WALK * walking, _USUAL_WALK / 2)
    speeds = np.sort([*np.geomspace(walks_at, max(_FASTEST * running, fade[1]), 48), *fade])
    fastest = _FASTEST / np.interp(speeds, fade, (walk.seconds, run.seconds))
    slowest = np.interp(speeds, fade, (0, _SLOWEST_RUN / run.seconds))
    cadences = np.clip(speeds / np.interp(speeds, fade, strides), slowest, fastest)
    return Pacing(walks_at, *fade, np.append([0], speeds), np.append([1 / idle.seconds], cadences))
