"""Tracers, sparks, blood, dust, bullet holes and brief lights."""

from collections import deque

import numpy as np

from navai.demos.kit.vectors import UP, Vector, length, unit
from navai.demos.kit.view.hud import Colour
from navai.inspector.render import Particles, Renderer

_TRACER_SPEED = 110.0
_HOLE_CORNERS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.radians([0, 120, 240, 60, 180, 300])])
WARM: Colour = (1.0, 0.72, 0.35)


class Effects:
    """Short-lived things to see. They have their own randomness, so drawing never changes a game.

    Attributes:
        particles: For effects of your own.
        blood: The colour that a hit throws off.
    """

    def __init__(self) -> None:
        self.particles, self.random = Particles(), np.random.default_rng(0)
        self.blood: Colour = (0.55, 0.03, 0.03)
        self._holes: deque[Vector] = deque(maxlen=96)
        self._lights = np.zeros((0, 11))  # Position, velocity, colour, intensity and seconds left.

    def spray(self, count: int, direction: Vector, speed: float, scatter: float = 0.6) -> Vector:
        """Velocities round a direction, shape (count, 3)."""
        return (
            (direction + self.random.normal(0, scatter, (count, 3))) * self.random.uniform(0.3, 1, (count, 1)) * speed
        )

    def light(
        self, at: Vector, colour: Colour, intensity: float, seconds: float, velocity: Vector | None = None
    ) -> None:
        """A point light that goes out by itself."""
        row = [*at, *(np.zeros(3) if velocity is None else velocity), *colour[:3], intensity, seconds]
        self._lights = np.vstack([self._lights[-7:], row])

    def tracer(self, start: Vector, end: Vector, colour: Colour = WARM, glow: float = 0.0) -> None:
        """A streak that flies between two points. With a `glow`, in candelas, it lights what it passes."""
        distance = length(end - start)
        speed = min(_TRACER_SPEED, max(distance, 0.1) / 0.06)  # Even a short one is seen for a few frames.
        velocity, life = unit(end - start) * speed, max(distance / speed, 0.02)
        self.particles.emit(start, velocity, life=life, size=0.022, colour=colour, glow=5, trail=0.035)
        if glow:
            self.light(start, colour, glow, life, velocity)

    def impact(self, at: Vector, normal: Vector, *, hole: bool = True) -> None:
        """Sparks, dust and a hole, where a shot met the level."""
        emit, start = self.particles.emit, at + 0.03 * normal
        emit(start, self.spray(7, normal, 5), life=0.3, size=0.014, colour=WARM, glow=5, gravity=9, trail=0.025)
        emit(start, self.spray(3, normal, 1.2), life=0.7, size=0.1, colour=(0.7, 0.66, 0.6, 0.4), drag=3, growth=0.5)
        if hole:
            side = unit(np.cross(normal, UP if abs(normal[1]) < 0.9 else (1, 0, 0)))
            self._holes.append(at + 0.006 * normal + 0.024 * _HOLE_CORNERS @ np.array([side, np.cross(normal, side)]))

    def wound(self, at: Vector, direction: Vector, amount: float = 1.0) -> None:
        """Drops and mist, where a shot met a body."""
        emit, back = self.particles.emit, 0.4 * UP - 0.3 * unit(direction)
        drops = self.spray(round(9 * amount), back, 3.2)
        emit(at, drops, life=0.55, size=0.035, colour=self.blood, gravity=10, trail=0.02)
        emit(at, self.spray(2, back, 0.8), life=0.3, size=0.16 * amount, colour=(*self.blood, 0.6), growth=0.8)

    def update(self, dt: float) -> None:
        """Let time pass."""
        if len(self.particles):
            self.particles.update(dt)
        if len(self._lights):
            self._lights[:, :3] += dt * self._lights[:, 3:6]
            self._lights[:, 10] -= dt
            self._lights = self._lights[self._lights[:, 10] > 0]

    def submit(self, renderer: Renderer) -> None:
        """Add them all to this frame."""
        self.particles.submit(renderer)
        if self._holes:
            renderer.add_triangles(np.reshape(self._holes, (-1, 3, 3)), (0.02, 0.02, 0.02, 0.7))
        if len(lights := self._lights):
            renderer.add_lights(lights[:, :3], colour=lights[:, 6:9], intensity=lights[:, 9], range=7)
