"""What moves and glows in the level: flames, the doors' lamps and the orb. Each is a function of the time alone."""

import math
from typing import NamedTuple

import numpy as np

from navai.demos._arena.game import Arena
from navai.demos.kit import STEP, with_role
from navai.demos.kit.vectors import UP, Vector, unit
from navai.inspector.render import Camera, Prop, Renderer, transforms

ORB_COLOUR = (0.35, 0.8, 1.0)
_SHUT, _OPEN = np.array([1.0, 0.86, 0.7]), np.array([0.78, 1.0, 0.86])
_SHUT_LENS, _OPEN_LENS = np.array([1.0, 0.2, 0.1]), np.array([0.2, 1.0, 0.4])
_FLAME_FROM, _FLAME_TO = np.array([1.0, 0.66, 0.2, 0.9]), np.array([0.9, 0.16, 0.02, 0.0])
_VIOLET = np.array([0.75, 0.45, 1, 1])
_HALOES = [(0.28, 3, 0.9, 0.97, 1, 1), (0.6, 0.8, *ORB_COLOUR, 0.7), (1.9, 0.8, *ORB_COLOUR, 0.14)]  # Size, glow, RGBA.
_TONGUES, _EMBERS, _SPARKS = 16, 3, 220
_FIRES, _FIRE_FRAMES = 5, 108
_DRAWN_WITHIN = 36.0


class Flames:
    """A fire under each node whose role is "torch"."""

    def __init__(self, game: Arena) -> None:
        self._bowls = np.reshape([node.position for _, node in with_role(game.mesh.level, "torch")], (-1, 3)) - 0.3 * UP
        count, random = _TONGUES + _EMBERS, np.random.default_rng(1)
        phases = random.random((_FIRES, 1)) + np.r_[np.arange(_TONGUES) / _TONGUES, random.random(_EMBERS)]
        scatter, ember = random.normal(0, 0.06, (_FIRES, count, 3)) * (1 - UP), np.arange(count) >= _TONGUES
        # A few fires go round in a loop, which is worked out once: shape (frames, fires, particles).
        turns = np.arange(_FIRE_FRAMES)[:, None, None] / _FIRE_FRAMES
        age = (turns * np.where(ember, 1, 3) + phases) % 1
        places = scatter * (1 + np.where(ember, 4, -0.8) * age)[..., None]
        places[..., 1] += np.where(ember, 1.6, 0.6) * age
        places[..., 0] += 0.06 * age * np.sin(2 * math.tau * turns + 3 * age + 9 * phases[:, :1])
        sizes = (np.where(ember, 0.03, 0.34) * (1 - 0.65 * age))[..., None]
        colours = _FLAME_FROM + (_FLAME_TO - _FLAME_FROM) * age[..., None]
        self._loop = np.concatenate([places, sizes, colours, sizes * 0.5 * UP], axis=3, dtype=np.float32)
        self._fires, self._places = np.arange(len(self._bowls)) % _FIRES, self._bowls.tolist()

    def submit(self, renderer: Renderer, time: float, eye: Vector) -> None:
        """Add those that are near."""
        here = eye.tolist()
        if near := [number for number, at in enumerate(self._places) if math.dist(at, here) < _DRAWN_WITHIN]:
            rows = self._loop[round(time / STEP) % _FIRE_FRAMES].take(self._fires.take(near), axis=0)
            rows[..., :3] += self._bowls.take(near, axis=0)[:, None]
            rows = rows.reshape(-1, 11)
            renderer.add_particles(rows[:, :3], rows[:, 3], rows[:, 4:8], glow=1.2, stretch=rows[:, 8:])


class _Lamps(NamedTuple):
    lenses: Vector
    lens_colours: tuple[tuple[float, ...], ...]
    places: Vector
    colours: tuple[tuple[float, ...], ...]
    directions: Vector


class DoorLamps:
    """A spotlight over each side of each door, whose lens turns from red to green as it opens."""

    def __init__(self, game: Arena) -> None:
        self._doors, self._lens = game.gates.doors, Prop.box()
        places, outwards = [], []
        for door in self._doors:
            volume = door.volume
            x, z = max(np.roll(volume.outline, 1, axis=0) - volume.outline, key=np.linalg.norm)
            for outward in (unit(np.array([z, 0, -x])), unit(np.array([-z, 0, x]))):
                outwards.append(outward)
                places.append(door.centre * (1 - UP) + (volume.top + 0.12) * UP + 0.75 * outward)
        self._places, self._outwards = np.reshape(places, (-1, 3)), np.reshape(outwards, (-1, 3))
        yaws = np.degrees(np.arctan2(self._outwards[:, 0], self._outwards[:, 2]))
        self._lenses = transforms(self._places, yaw=yaws, scale=(0.7, 0.12, 0.14))
        self._lamps: tuple[object, _Lamps | None] = None, None

    def submit(self, renderer: Renderer, eye: Vector) -> None:
        """Light those that are near, and on the camera's side of their door or beyond an open one."""
        state = [door.openness for door in self._doors], [round(2 * along) for along in eye.tolist()]
        if state != self._lamps[0]:
            self._lamps = state, self._choose(np.repeat(state[0], 2).reshape(-1, 1), eye)
        if (lamps := self._lamps[1]) is not None:
            renderer.add_props(self._lens, lamps.lenses, colour=lamps.lens_colours, emission=2)
            shine = {"intensity": 45, "range": 9, "cone": 115, "shadows": True}
            renderer.add_lights(lamps.places, colour=lamps.colours, direction=lamps.directions, **shine)

    def _choose(self, openness: Vector, eye: Vector) -> _Lamps | None:
        offsets = eye - self._places
        facing = ((offsets * self._outwards).sum(axis=1) > -1.5) | (openness[:, 0] > 0)
        near = np.flatnonzero(facing & (np.square(offsets).sum(axis=1) < _DRAWN_WITHIN**2))
        if not len(near):
            return None
        openness, outwards = openness[near], self._outwards[near]
        lens_colours, colours = (
            tuple(map(tuple, (shut + (opened - shut) * openness).tolist()))
            for shut, opened in ((_SHUT_LENS, _OPEN_LENS), (_SHUT, _OPEN))
        )
        places = self._places[near] + 0.55 * outwards - 0.25 * UP
        return _Lamps(self._lenses[near], lens_colours, places, colours, 0.15 * outwards - UP)


class Orb:
    """Sparks that swirl on tilted rings round a bright core."""

    def __init__(self, centre: Vector) -> None:
        self._centre, random = centre, np.random.default_rng(2)
        self._radii = 0.22 + 0.42 * random.random((_SPARKS, 1)) ** 0.6
        self._speeds, self._phases = 1.1 / self._radii**1.2, random.uniform(0, math.tau, (_SPARKS, 1))
        axes = (
            random.normal(0, 0.12, (_SPARKS, 3))
            + np.array([(0, 1, 0.3), (0.9, 0.5, -0.3), (-0.7, 0.5, -0.7)])[np.arange(_SPARKS) % 3]
        )
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        first = np.cross(axes, (0.3, 0.1, 1))
        first *= self._radii / np.linalg.norm(first, axis=1, keepdims=True)
        first[: len(_HALOES)] = 0
        second = np.cross(axes, first)
        # A place and a trail, where a spark's angle is 0 and where it is a quarter of a turn.
        self._first, self._second = np.hstack([first, -0.28 * second]), np.hstack([second, 0.28 * first])
        blue = np.array([*ORB_COLOUR, 1])
        looks = np.column_stack(
            [np.tile((0.022, 1), (_SPARKS, 1)), blue + (_VIOLET - blue) * random.random((_SPARKS, 1)) ** 2]
        )
        looks[: len(_HALOES)] = _HALOES
        self._sizes, self._glows, self._colours = looks[:, 0], looks[:, 1], looks[:, 2:]

    def submit(self, renderer: Renderer, time: float, camera: Camera) -> None:
        """Add it if it is near, and its sparks if it is ahead."""
        if math.dist(camera.position, self._centre) > _DRAWN_WITHIN:
            return
        centre, pulse = self._centre + 0.06 * math.sin(1.3 * time) * UP, 1 + 0.12 * math.sin(2.9 * time)
        renderer.add_lights(centre, colour=ORB_COLOUR, intensity=round(14 * pulse, 1), range=11)
        if (centre - camera.position) @ camera.forward > -1:
            angles, cosine, sine = time * self._speeds + self._phases, math.cos(0.5 * time), math.sin(0.5 * time)
            turn = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
            rows = (np.cos(angles) * self._first + np.sin(angles) * self._second).reshape(-1, 3) @ turn
            sizes = pulse * self._sizes
            renderer.add_particles(centre + rows[::2], sizes, self._colours, glow=self._glows, stretch=rows[1::2])
