"""Choosing the arc on which a projectile that falls comes down on a point."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from navai import portable
from navai._arguments import Booleans, Floats
from navai.world.settings.groups import WeaponSettings

_THROWS = np.array([0.5, 0.28, 0.67, 0.13, 0.8])  # Shares of the way from straight at it to straight up, best first.
_ALONG = np.linspace(0, 0.94, 9)  # Where an arc is tried against the level. It may end on a floor.
_LONGEST_FLIGHT = 3600.0  # Seconds.


class Arcs(NamedTuple):
    """For each shot: its first velocity, its time in the air, and whether it gets there with nothing in the way."""

    velocities: Floats
    times: Floats
    sound: Booleans


def choose_arcs(
    starts: Floats, aims: Floats, weapon: WeaponSettings, clear_lines: Callable[[Floats, Floats], Booleans]
) -> Arcs:
    """What has a fuse is thrown only as hard as it need be. Anything else leaves at full speed, low if it can."""
    gravity, top, offsets = weapon.gravity, weapon.projectile_speed, aims - starts
    run, rise = portable.hypot(offsets[:, :1], offsets[:, 2:]).clip(1e-3), offsets[:, 1:2]
    if weapon.fuse:
        straight = portable.arctan2(rise, run)
        angles = straight + (math.pi / 2 - straight) * _THROWS
        speeds = run / portable.cos(angles) * np.sqrt(gravity / (2 * (run * portable.tan(angles) - rise)).clip(1e-12))
        possible, speeds = speeds <= top, np.minimum(speeds, top)
    else:
        square = top * top
        lift = gravity * run * run + 2 * rise * square
        spare = square * square - gravity * lift
        high = square + np.sqrt(spare.clip(0))
        # The low angle is found from the product of the two roots. Their difference is lost if gravity is slight.
        angles = portable.arctan2(np.hstack([lift, high]), np.hstack([run * high, gravity * run]))
        angles = np.where(spare >= 0, angles, math.pi / 4)
        possible, speeds = np.broadcast_to(spare >= 0, angles.shape), np.full(angles.shape, top)
    level = speeds * portable.cos(angles)
    velocities = offsets[:, None] * (level / run)[..., None]
    velocities[..., 1] = speeds * portable.sin(angles)
    times = run / np.maximum(level, run / _LONGEST_FLIGHT)
    possible = possible & (level > run / _LONGEST_FLIGHT)

    moments = (times[..., None] * _ALONG)[..., None]
    drops = np.array([0, gravity / 2, 0]) * np.square(moments)
    points = starts[:, None, None] + velocities[:, :, None] * moments - drops
    sound = possible & clear_lines(points[:, :, :-1].copy(), points[:, :, 1:].copy()).all(axis=2)
    best = (4 * sound + 2 * possible + (times <= (weapon.fuse or math.inf))).argmax(axis=1)
    rows = np.arange(len(best))
    return Arcs(velocities[rows, best], times[rows, best], sound[rows, best])
