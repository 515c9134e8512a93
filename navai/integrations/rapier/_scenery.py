"""The level, and the doors, obstacles and solid occluders that come and go in it."""

from typing import Any, NamedTuple

import numpy as np

import navai
from navai._arguments import Floats
from navai.integrations.rapier import _engine
from navai.integrations.rapier._engine import Engine, Handle, Layer
from navai.integrations.rapier._vectors import FASTEST

# Rapier sweeps in float32: against a triangle 200 m long its normals are far out, and at 2 km so are its distances.
_LONGEST_EDGE = 24.0
_MOST_PIECES = 200_000
_THINNEST = 0.02

_Fixture = navai.Door | navai.Obstacle | navai.Occluder


class _Placed(NamedTuple):
    handle: Handle
    volume: navai.Volume | None  # Where it was last sent, if that is known.
    corners: Floats


class Scenery:
    """Keeps a body for everything solid but agents."""

    def __init__(self, engine: Engine, world: navai.World, *, level: bool) -> None:
        self._engine, self._world = engine, world
        self._revision = -1
        self._on_mesh: list[_Fixture] = []
        self._solids: list[navai.Occluder] = []
        self._behind = False  # Whether an obstacle may have moved, and be waiting for a step.
        self._placed: dict[_Fixture, _Placed] = {}
        self._has_level, self._level = level, world.mesh.level
        self._ground: _engine.Fixed | None = None
        self._lay_level()

    def _lay_level(self) -> None:
        if self._ground is not None:
            self._engine.remove_fixed(self._ground)
        level, self._ground = self._level, None
        if self._has_level and len(corners := _pieces(level.vertices[level.triangles[level.solid]])):
            self._ground = self._engine.add_fixed(_engine.triangles(corners))

    def follow(self, dt: float | None = None) -> None:
        """Take in what has been opened, shut, added or removed and, given a step's `dt`, what has moved.

        A move waits for the step, in which it has a speed, and so pushes and carries things.
        """
        mesh, solids = self._world.mesh, [occluder for occluder in self._world.occluders if occluder.solid]
        if self._revision == mesh.revision and solids == self._solids and (dt is None or not (solids or self._behind)):
            return
        self._solids, self._behind = solids, dt is None
        if self._revision != mesh.revision:
            self._revision = mesh.revision
            if self._level is not mesh.level:
                self._level = mesh.level
                self._lay_level()
            # A baked obstacle is a volume marked unwalkable, such as a lawn: a rule for agents, and not a thing.
            self._on_mesh = [door for door in mesh.doors if not door.is_open]
            self._on_mesh += [obstacle for obstacle in mesh.obstacles if not obstacle.baked]
        fixtures = self._on_mesh + solids
        wanted = set(fixtures)
        for gone in [fixture for fixture in self._placed if fixture not in wanted]:
            self._engine.remove(self._placed.pop(gone).handle)
        for fixture in fixtures:
            if dt is not None or fixture not in self._placed:
                self._place(fixture, dt or 0.0)

    def save(self) -> list[Any]:
        """The place and velocity of each fixture, which may lag behind its volume until the next step."""
        self.follow()
        return [self._engine.travel(self._placed[each].handle) for each in self._on_mesh + self._solids]

    def load(self, state: list[Any]) -> None:
        """The reverse of `save`, once the navai world has gone back."""
        self._revision = -1
        self.follow(0)
        fixtures, self._behind = self._on_mesh + self._solids, True
        if len(fixtures) == len(state):  # A snapshot that was fitted to another level may have had others.
            for fixture, (place, velocity) in zip(fixtures, state, strict=True):
                handle, _, corners = self._placed[fixture]
                self._placed[fixture] = _Placed(handle, None, corners)
                self._engine.put(handle, tuple(place), tuple(velocity))

    def add_barrier(self, volume: navai.Volume) -> None:
        """Fix a solid that the navai world knows nothing of."""
        self._engine.add_fixed(_engine.hull(_corners(volume)))

    def _place(self, fixture: _Fixture, dt: float) -> None:
        volume, old = fixture.volume, self._placed.get(fixture)
        if old and old.volume is volume:
            return
        centre = volume.centre
        corners = (_corners(volume) - centre).round(6) + 0.0  # So that the shape is the same wherever it was made.
        if old and old.corners.shape == corners.shape and np.abs(old.corners - corners).max() < 1e-6:
            handle = old.handle
            self._engine.drive(handle, centre.tolist(), FASTEST * dt)
        else:
            if old:
                self._engine.remove(old.handle)
            handle = self._engine.add_driven(_engine.hull(corners), centre, Layer.MOVERS)
        self._placed[fixture] = _Placed(handle, volume, corners)


def _corners(volume: navai.Volume) -> Floats:
    bottom = min(volume.bottom, volume.top - _THINNEST)
    return np.array([(x, y, z) for x, z in volume.outline.tolist() for y in (bottom, volume.top)])


def _pieces(corners: Floats) -> Floats:
    """The same surface, shape (m, 3, 3), with long triangles halved and those of no area left out."""
    sides = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    corners = corners[np.linalg.norm(sides, axis=1) > 1e-10]
    done: list[Floats] = []
    added = 0
    while True:
        lengths = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
        long = lengths.max(axis=1, initial=0) > _LONGEST_EDGE
        added += int(long.sum())
        if not long.any() or added > _MOST_PIECES:
            return np.concatenate([*done, corners])
        done.append(corners[~long])
        order = (lengths[long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        first, second, apex = np.take_along_axis(corners[long], order[:, :, None], axis=1).transpose(1, 0, 2)
        middle = (first + second) / 2
        corners = np.concatenate([np.stack([first, middle, apex], axis=1), np.stack([middle, second, apex], axis=1)])
