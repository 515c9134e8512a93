"""Pulling up on to a ledge."""

from collections.abc import Iterator

import numpy as np

import navai
from navai import setting
from navai.demos.kit.player._controls import Button
from navai.demos.kit.player._motor import UP, Floats, Motor, Move, PlayerEvent
from navai.demos.kit.player._slide import Slide

_CLEARANCE = 0.05  # Metres by which the feet pass over the lip.
_GRIP = 0.12  # How far past the lip the top is felt for.
_LEAST_UP = 0.8  # The y of the normal of the steepest top.
_MOST_LAYERS = 4
_TOLERANCE = 0.005
_TREAD, _RISER = 0.1, 0.5


class MantleSettings(navai.Settings):
    """What can be climbed, and how quickly."""

    lowest: float = setting(0.8, 0.1, 5, unit="m", doc="The lowest ledge, above the feet.")
    highest: float = setting(2.6, 0.1, 5, unit="m", doc="The highest.")
    reach: float = setting(0.6, 0.1, 2, unit="m", doc="How far in front of the body it may be.")
    duration: float = setting(0.25, 0.05, 2, unit="s", doc="The time that any climb takes,")
    pace: float = setting(0.14, 0, 2, unit="s/m", doc="and the time added for each metre of it.")
    slide_speed: float = setting(6.5, 0, 30, unit="m/s", doc="The speed of the slide that follows if crouch is held.")
    slide_time: float = setting(0.35, 0, 2, unit="s", doc="How long that slide lasts.")
    roll: float = setting(3.0, 0, 30, unit="degrees", doc="How far the view tips.")


class Mantle(Move):
    """Jump at a ledge, pushing forwards, to climb it."""

    settings: MantleSettings

    def __init__(self, motor: Motor) -> None:
        super().__init__(motor)
        self.settings = MantleSettings()
        self._climb: Floats | None = None  # Its start, its end and its direction, shape (3, 3).
        self._progress = 0.0

    def begin(self, dt: float) -> None:
        motor = self.motor
        reaching = motor.jump_wanted or (Button.JUMP in motor.held and not motor.body.grounded)
        if self._climb is not None or not reaching or motor.wish @ motor.ahead < 0.3:
            return
        if plan := next(filter(None, map(self._plan, self._ledges())), None):
            (self._climb, self.crouches), self._progress, self.roll = plan, 0.0, self.settings.roll
            motor.velocity = np.zeros(3)
            motor.jump_wanted.stop()
            motor.events.append(PlayerEvent.MANTLE)

    def travel(self, dt: float) -> bool:
        if self._climb is None:
            return False
        motor, own = self.motor, self.settings
        start, end, direction = self._climb
        rise = end[1] - start[1]
        self._progress = min(self._progress + dt / (own.duration + own.pace * rise), 1)
        # Mostly up and then mostly across, overlapping so that the path is one curve.
        place = start + (end - start) * _smooth((self._progress - 0.4) / 0.6)
        place[1] = start[1] + rise * _smooth(self._progress / 0.75)
        motor.body.move((place - motor.body.feet) / dt, dt)
        motor.footing.stop()
        if self._progress == 1:
            self.reset()
            motor.body.move(-UP * 2 * _CLEARANCE / dt, dt)
            motor.velocity = direction * motor.settings.crouch_speed * motor.burden
            if Button.CROUCH in motor.held and (slide := motor.find(Slide)):
                slide.start(direction, own.slide_speed, own.slide_time)
        return True

    def reset(self) -> None:
        self._climb, self.crouches, self.roll = None, False, 0.0

    def _ledges(self) -> Iterator[Floats]:
        """Places on level tops within reach, highest first."""
        motor, own = self.motor, self.settings
        feet, reach = motor.body.feet, motor.body.radius + own.reach
        # A slab with nothing under it has no wall for the forward ray to meet, so feel down at arm's length.
        wall = motor.physics.raycast(feet + UP * (own.lowest - 0.1), motor.ahead, reach)
        origin = feet + motor.ahead * (wall.distance + _GRIP if wall else reach) + UP * (own.highest + _TOLERANCE)
        for _ in range(_MOST_LAYERS):
            depth = origin[1] - feet[1] - own.lowest + _TOLERANCE
            top = motor.physics.raycast(origin, -UP, depth) if depth > 0 else None
            if top is None:
                return
            # A place with another step just before it is part of a flight, which is for walking up.
            before = top.point - motor.ahead * (_GRIP + _TREAD) + UP * _CLEARANCE
            if top.normal[1] >= _LEAST_UP and not (wall and motor.physics.raycast(before, -UP, _RISER)):
                yield top.point
            origin = top.point - UP * 0.01

    def _plan(self, ledge: Floats) -> tuple[Floats, bool] | None:
        """The climb to a ledge, if the capsule can go up and then across to it, and whether it must crouch."""
        motor, body = self.motor, self.motor.body
        start, over = body.feet, ledge + UP * _CLEARANCE
        corner = np.array([start[0], over[1], start[2]])
        for height in (motor.settings.height, motor.settings.crouch_height):
            if not body.sweep(start, corner, height=height) and not body.sweep(corner, over, height=height):
                return np.array([start, over, motor.ahead]), (height < motor.settings.height)
        return None


def _smooth(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
