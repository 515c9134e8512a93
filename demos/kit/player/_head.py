"""What the camera adds to the capsule's motion: bob, dip, smoothed stairs, roll and a widening view."""

import math
from typing import NamedTuple

import numpy as np

from navai.demos.kit.player._motor import UP, Floats, Motor, PlayerEvent

_STAIR_RATE = 14.0  # Each rate is how many times a second a difference shrinks by e.
_EASE_RATE = 9.0
_DIP_RATE = 11.0
_MOST_LAG = 0.45
_DEEPEST_DIP = 0.3


class CameraPose(NamedTuple):
    """Where to put the camera. The angles are in degrees."""

    position: Floats
    yaw: float
    pitch: float
    roll: float
    fov: float


class Head:
    """Follows a motor, and times its footsteps."""

    def __init__(self, motor: Motor) -> None:
        self._motor = motor
        self.stride = 0.5  # Footsteps taken. A foot falls, and the head is lowest, at each whole number.
        self.roll, self.fov = 0.0, motor.settings.fov
        self._swing = self._lag = self._dip = self._dip_speed = 0.0
        self._now = self._before = self._pose()

    @property
    def eye(self) -> Floats:
        """The steady eye, shape (3,)."""
        body = self._motor.body
        return body.feet + UP * (body.height - self._motor.settings.brow)

    def step(self, dt: float) -> None:
        """Follow the motor's last step, adding any footstep to its events."""
        motor, own = self._motor, self._motor.settings
        ease = 1 - math.exp(-_EASE_RATE * dt)
        pace = motor.speed / own.walk_speed
        self._walk(pace if motor.running else 0.0, ease, dt)
        self._lag = min(max(self._lag - motor.stepped, -_MOST_LAG), _MOST_LAG) * math.exp(-_STAIR_RATE * dt)
        self._absorb_landing(dt)
        haste = (motor.speed - own.walk_speed) / max(own.sprint_speed - own.walk_speed, 0.1)
        self.fov += (own.fov + own.sprint_fov * min(max(haste, 0), 1.5) - self.fov) * ease
        self.roll += (sum(move.roll for move in motor.moves) - self.roll) * ease
        self._before, self._now = self._now, self._pose()

    def view(self, blend: float, yaw: float, pitch: float) -> CameraPose:
        """The view `blend` of the way from the step before last to the last."""
        pose = self._before + (self._now - self._before) * blend
        return CameraPose(pose[:3], yaw, pitch, float(pose[3]), float(pose[4]))

    def _walk(self, pace: float, ease: float, dt: float) -> None:
        own = self._motor.settings
        self._swing += (min(pace, 1.4) - self._swing) * ease
        # Strides lengthen with speed, so the footsteps quicken by less than the pace does.
        stride = self.stride + math.sqrt(pace) * own.walk_speed / own.stride * dt if pace > 0.05 else self.stride
        if int(stride) > int(self.stride):
            self._motor.events.append(PlayerEvent.FOOTSTEP)
        self.stride = stride

    def _absorb_landing(self, dt: float) -> None:
        """A critically damped spring, solved exactly, whose deepest point is in proportion to the landing."""
        motor = self._motor
        if PlayerEvent.LAND in motor.events:
            self._dip_speed = -min(motor.landing_speed * motor.settings.landing_dip, _DEEPEST_DIP) * _DIP_RATE * math.e
        drift, decay = (self._dip_speed + _DIP_RATE * self._dip) * dt, math.exp(-_DIP_RATE * dt)
        self._dip, self._dip_speed = (self._dip + drift) * decay, (self._dip_speed - _DIP_RATE * drift) * decay

    def _pose(self) -> Floats:
        bob, phase = self._motor.settings.bob * self._swing, math.pi * self.stride
        rise = self._lag + self._dip - bob * math.cos(phase) ** 2
        (x, y, z), (right_x, _, right_z) = self.eye.tolist(), self._motor.right.tolist()
        sway = bob * math.cos(phase) / 2
        return np.array([x + right_x * sway, y + rise, z + right_z * sway, self.roll, self.fov])
