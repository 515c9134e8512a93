"""Sprint, then crouch."""

import math

import numpy as np

import navai
from navai import setting
from navai.demos.kit.player._controls import Button
from navai.demos.kit.player._motor import LEVEL, UP, Floats, Motor, Move, PlayerEvent


class SlideSettings(navai.Settings):
    """How a slide runs."""

    speed: float = setting(10.5, 1, 30, unit="m/s", doc="The speed that it starts at.")
    top_speed: float = setting(14.0, 1, 50, unit="m/s", doc="The most that a hill can bring it to.")
    friction: float = setting(6.0, 0, 100, unit="m/s²", doc="How quickly it slows on the level.")
    duration: float = setting(0.9, 0.1, 10, unit="s", doc="The longest that it lasts.")
    cooldown: float = setting(0.6, 0, 10, unit="s", doc="From the end of one to the start of the next.")
    memory: float = setting(0.15, 0, 1, unit="s", doc="How long a press of crouch, or a sprint, is remembered.")
    release: float = setting(0.1, 0, 1, unit="s", doc="How long it outlasts crouch, so that a late jump still counts.")
    ground_memory: float = setting(0.25, 0, 1, unit="s", doc="How long the last slope counts once off the ground.")
    roll: float = setting(5.0, 0, 30, unit="degrees", doc="How far the view tips.")


class Slide(Move):
    """A fast, low run in a fixed direction, which hills speed and slow."""

    settings: SlideSettings

    def __init__(self, motor: Motor) -> None:
        super().__init__(motor)
        self.settings = SlideSettings()
        self.active = False
        self.resting, self.wanted = motor.timer(), motor.timer()
        self._time, self._sprinted, self._touched = motor.timer(), motor.timer(), motor.timer()
        self._ducked = motor.timer()
        self._direction, self._normal = np.zeros(3), UP
        self._needs_crouch, self._jumped = True, False

    def start(self, direction: Floats, speed: float, duration: float | None = None) -> None:
        """Slide along a level unit vector. Given a duration, it lasts that long even if crouch is let go."""
        self.active = self.crouches = True
        self._direction, self._needs_crouch = direction, duration is None
        self.motor.velocity = direction * speed * self.motor.burden
        self._time.start(self.settings.duration if duration is None else duration)
        self._touched.start(self.settings.ground_memory)
        self.wanted.stop()
        self.motor.events.append(PlayerEvent.SLIDE)

    def begin(self, dt: float) -> None:
        motor, own = self.motor, self.settings
        if motor.body.grounded:
            self._normal = motor.body.ground_normal
            self._touched.start(own.ground_memory)
        if motor.sprinting and motor.fast and Button.CROUCH not in motor.held:
            self._sprinted.start(own.memory)
        if Button.CROUCH in motor.pressed:
            self.wanted.start(own.memory)
        if Button.CROUCH in motor.held:
            self._ducked.start(own.release)
        if self.active:
            let_go = self._needs_crouch and not self._ducked
            spent = motor.velocity @ self._direction < motor.settings.crouch_speed * motor.burden
            if let_go or spent or not self._time or not self._touched or self._jumped:
                self.reset()
                self.resting.start(own.cooldown)
        elif self.wanted and self._sprinted and not self.resting and motor.body.grounded and motor.speed > 0:
            self.start(motor.velocity * LEVEL / motor.speed, own.speed)

    def steer(self, dt: float) -> bool:
        if not self.active:
            return False
        motor, own = self.motor, self.settings
        downhill = motor.settings.gravity * float(self._normal @ self._direction)
        speed = float(motor.velocity @ self._direction) + (downhill - own.friction) * dt
        motor.velocity = self._direction * min(max(speed, 0), own.top_speed) + motor.velocity * UP
        # Dead ahead counts as the right, or the view would rock with each twitch of the mouse.
        self.roll = math.copysign(own.roll, -float(self._direction @ motor.right) - 0.1)
        return True

    def jumped(self) -> None:
        # It ends in the next step, so that other moves can still tell that this jump came out of it.
        self._jumped = self.active

    def reset(self) -> None:
        self.active = self.crouches = self._jumped = False
        self.roll = 0.0
