"""Jumping out of a slide, and landing in another."""

import navai
from navai import setting
from navai.demos.kit.player._controls import Button
from navai.demos.kit.player._motor import LEVEL, Motor, Move
from navai.demos.kit.player._slide import Slide


class HopSettings(navai.Settings):
    """How slides and jumps chain."""

    boost: float = setting(1.3, 1, 2, doc="What the first jump out of a slide multiplies the speed by.")
    window: float = setting(0.15, 0, 1, unit="s", doc="How long after landing speed is kept as in the air.")
    chained: int = setting(2, 0, 10, doc="How many more slides may follow the first.")
    falloff: float = setting(0.15, 0, 1, doc="How much slower each is than the one before.")


class Hops(Move):
    """Slides and jumps in turn. Each slide has a set speed and only the first jump adds any, so it cannot run away."""

    settings: HopSettings

    def __init__(self, motor: Motor) -> None:
        super().__init__(motor)
        self.settings = HopSettings()
        self._chaining = False
        self.slides = 0  # How many have followed the first in this chain.
        self._just_landed = motor.timer()

    def begin(self, dt: float) -> None:
        motor, own, slide = self.motor, self.settings, self.motor.find(Slide)
        if slide is None or not self._chaining or slide.active:
            return
        # Or the chain's limit could be dodged by starting a fresh one on landing.
        slide.resting.start(slide.settings.cooldown)
        if not motor.body.grounded:
            return
        if not self._just_landed:
            self.reset()
        elif Button.CROUCH in motor.held and motor.fast and self.slides < own.chained:
            self.slides += 1
            self._just_landed.stop()
            slide.start(motor.velocity * LEVEL / motor.speed, slide.settings.speed * (1 - own.falloff) ** self.slides)

    def steer(self, dt: float) -> bool:
        if coasting := self._chaining and bool(self._just_landed):
            self.motor.glide(dt)
        return coasting

    def jumped(self) -> None:
        slide = self.motor.find(Slide)
        if slide and slide.active and not self._chaining:
            self._chaining = True
            self.motor.velocity[::2] *= self.settings.boost

    def landed(self) -> None:
        self._just_landed.start(self.settings.window)

    def reset(self) -> None:
        self._chaining, self.slides = False, 0
