"""Directions and angles. A yaw of 0 looks along -Z and a positive one turns left, as the renderer's cameras do."""

import math

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

UP: Vector = np.array([0.0, 1.0, 0.0])


def direction_of(yaw: float, pitch: float = 0.0) -> Vector:
    """The unit vector for angles in degrees."""
    across, rise = math.radians(yaw), math.radians(pitch)
    return np.array([-math.sin(across) * math.cos(rise), math.sin(rise), -math.cos(across) * math.cos(rise)])


def angles_of(direction: Vector) -> tuple[float, float]:
    """A vector's yaw and pitch, in degrees."""
    x, y, z = direction.tolist()
    return math.degrees(math.atan2(-x, -z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def wrapped(degrees: float) -> float:
    """The same angle, from -180 to 180."""
    return (degrees + 180) % 360 - 180


def length(vector: Vector) -> float:
    """Of one vector; quicker than numpy's."""
    return math.hypot(*vector.tolist())


def flat(vector: Vector) -> Vector:
    """Without its height."""
    return np.array([vector[0], 0.0, vector[2]])


def unit(vector: Vector) -> Vector:
    """Of length 1, or zero if it was."""
    return vector / max(length(vector), 1e-9)


def clamp(value: float, least: float = 0.0, most: float = 1.0) -> float:
    """The nearest number in a range."""
    return min(max(value, least), most)


def eased(fraction: float) -> float:
    """From 0 to 1, starting and stopping gently."""
    fraction = clamp(fraction)
    return fraction * fraction * (3 - 2 * fraction)


def approach(value: float, goal: float, most: float) -> float:
    """`value`, moved towards `goal` by at most `most`."""
    return value + clamp(goal - value, -most, most)
