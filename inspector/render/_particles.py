"""Sparks, smoke and blood."""

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import as_number
from navai.inspector.render._arrays import Singles, as_rows, fill, remembered
from navai.inspector.render._renderer import Renderer
from navai.inspector.render._submissions import particle_rows

_MOST = 50_000
# What `Particles` keeps after the twelve floats of `particle_rows`.
_VELOCITY, _AGE, _LIFE, _GRAVITY, _DRAG, _GROWTH, _TRAIL = slice(12, 15), 15, 16, 17, 18, 19, 20
_OTHERS = "life", "gravity", "drag", "growth", "trail"


@remembered
def _new_rows(count: int, size: ArrayLike, colour: ArrayLike, glow: ArrayLike, *others: ArrayLike) -> Singles:
    rows = particle_rows(count, size, colour, glow, 0, _TRAIL + 1)
    for column, (name, value) in enumerate(zip(_OTHERS, others, strict=True), _LIFE):
        fill(rows[:, column], name, value)
    if (rows[:, _LIFE] <= 0).any() or (rows[:, _DRAG] < 0).any():
        raise navai.ArgumentError("life must be more than 0 seconds, and drag at least 0")
    return rows


class Particles:
    """Particles that fly, slow, swell and fade by themselves. Past 50,000, the oldest go."""

    def __init__(self) -> None:
        self._rows: Singles = np.zeros((0, _TRAIL + 1), np.float32)

    def __len__(self) -> int:
        return len(self._rows)

    def emit(
        self,
        position: ArrayLike,
        velocities: ArrayLike,
        *,
        life: ArrayLike = 1.0,
        size: ArrayLike = 0.1,
        colour: ArrayLike = (1, 1, 1),
        glow: ArrayLike = 0.0,
        gravity: ArrayLike = 0.0,
        drag: ArrayLike = 0.0,
        growth: ArrayLike = 0.0,
        trail: ArrayLike = 0.0,
    ) -> None:
        """Start a particle for each velocity. Every other argument is one for all, or one for each.

        Args:
            position: Metres.
            velocities: Metres a second, shape (n, 3).
            life: Seconds until it has faded.
            size: Metres across, at first.
            colour: As for `Renderer.add_particles`, and so is `glow`.
            gravity: Metres a second squared, downwards.
            drag: How quickly it slows: its speed falls by a factor of e in 1 / `drag` seconds.
            growth: Metres a second added to its size.
            trail: It is drawn as a streak of where it has been for this many seconds.
        """
        speeds = as_rows("velocities", velocities, 3)
        rows = _new_rows(len(speeds), size, colour, glow, life, gravity, drag, growth, trail)
        fill(rows[:, 0:3], "position", as_rows("position", position, 3))
        rows[:, _VELOCITY] = speeds
        self._rows = np.concatenate([self._rows, rows])[-_MOST:]

    def update(self, dt: float) -> None:
        """Advance by `dt` seconds."""
        dt = as_number("dt", dt, least=0)
        self._rows[:, _AGE] += dt
        rows = self._rows = self._rows[self._rows[:, _AGE] < self._rows[:, _LIFE]]
        velocities = rows[:, _VELOCITY]
        velocities[:, 1] -= rows[:, _GRAVITY] * dt
        velocities *= np.exp(-rows[:, _DRAG, None] * dt)
        rows[:, 0:3] += velocities * dt
        rows[:, 3] += rows[:, _GROWTH] * dt

    def submit(self, renderer: "Renderer") -> None:
        """Add them to this frame."""
        if len(rows := self._rows):
            colours = rows[:, 4:8].copy()
            colours[:, 3] *= 1 - (rows[:, _AGE] / rows[:, _LIFE]) ** 2
            stretch = rows[:, _VELOCITY] * -np.minimum(rows[:, _TRAIL], rows[:, _AGE])[:, None]
            renderer.add_particles(rows[:, 0:3], rows[:, 3], colours, glow=rows[:, 11], stretch=stretch)
