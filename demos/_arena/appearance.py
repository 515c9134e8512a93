"""What moves and glows in the level: flames, the doors' lamps and the orb. Each is a function of the time alone."""

import math

import numpy as np

from navai.demos._arena.game import Arena
from navai.demos.kit import with_role
from navai.demos.kit.vectors import UP, Vector, unit
from navai.inspector.render import Prop, Renderer, transforms

ORB_COLOUR = (0.35, 0.8, 1.0)
_SHUT, _OPEN = np.array([1.0, 0.86, 0.7]), np.array([0.78, 1.0, 0.86])
_SHUT_LENS, _OPEN_LENS = np.array([1.0, 0.2, 0.1]), np.array([0.2, 1.0, 0.4])
_FLAME_FROM, _FLAME_TO = np.array([1.0, 0.66, 0.2, 0.9]), np.array([0.9, 0.16, 0.02, 0.0])
_VIOLET = np.array([0.75, 0.45, 1, 1])
_HALOES = [(0.28, 3, 0.9, 0.97, 1, 1), (0.6, 0.8, *ORB_COLOUR, 0.7), (1.9, 0.8, *ORB_COLOUR, 0.14)]  # Size, glow, RGBA.
_TONGUES, _EMBERS, _SPARKS = 16, 3, 220
_DRAWN_WITHIN = 36.0


class Flames:
    """A fire under each node whose role is "torch"."""

    def __init__(self, game: Arena) -> None:
        self._bowls = np.reshape([node.position for _, node in with_role(game.mesh.level, "torch")], (-1, 3)) - 0.3 * UP
        count, random = _TONGUES + _EMBERS, np.random.default_rng(1)
        self._phases = (
            random.random((len(self._bowls), 1)) + np.r_[np.arange(_TONGUES) / _TONGUES, random.random(_EMBERS)]
        )
        self._scatter = random.normal(0, 0.06, (len(self._bowls), count, 3)) * (1 - UP)
        ember = np.arange(count) >= _TONGUES
        self._rate, self._rise = np.where(ember, 0.55, 1.7), np.where(ember, 1.6, 0.6)
        self._size, self._spread = np.where(ember, 0.03, 0.34), np.where(ember, 4, -0.8)

    def submit(self, renderer: Renderer, time: float, eye: Vector) -> None:
        """Add those that are near."""
        near = np.flatnonzero(np.square(self._bowls - eye).sum(axis=1) < _DRAWN_WITHIN**2)
        if not len(near):
            return
        phases = self._phases[near]
        age = (time * self._rate + phases) % 1
        places = self._bowls[near, None] + self._scatter[near] * (1 + self._spread * age)[..., None]
        places[..., 1] += self._rise * age
        places[..., 0] += 0.06 * age * np.sin(7 * time + 3 * age + 9 * phases[:, :1])
        colours = _FLAME_FROM + (_FLAME_TO - _FLAME_FROM) * age.reshape(-1, 1)
        sizes = (self._size * (1 - 0.65 * age)).ravel()
        renderer.add_particles(places.reshape(-1, 3), sizes, colours, glow=1.2, stretch=np.outer(sizes, 0.5 * UP))


class DoorLamps:
    """A spotlight over each side of each door, whose lens turns from red to green as it opens."""

    def __init__(self, game: Arena) -> None:
        self._doors, self._lens = game.gates.doors, Prop.box()
        places, outwards = [], []
        for door in self._doors:
            volume = door.door.volume
            x, z = max(np.roll(volume.outline, 1, axis=0) - volume.outline, key=np.linalg.norm)
            for outward in (unit(np.array([z, 0, -x])), unit(np.array([-z, 0, x]))):
                outwards.append(outward)
                places.append(door.centre * (1 - UP) + (volume.top + 0.12) * UP + 0.75 * outward)
        self._places, self._outwards = np.reshape(places, (-1, 3)), np.reshape(outwards, (-1, 3))
        yaws = np.degrees(np.arctan2(self._outwards[:, 0], self._outwards[:, 2]))
        self._lenses = transforms(self._places, yaw=yaws, scale=(0.7, 0.12, 0.14))

    def submit(self, renderer: Renderer, eye: Vector) -> None:
        """Light those that are near, and on the camera's side of their door or beyond an open one."""
        openness = np.repeat([door.openness for door in self._doors], 2).reshape(-1, 1)
        offsets = eye - self._places
        facing = ((offsets * self._outwards).sum(axis=1) > -1) | (openness[:, 0] > 0)
        near = np.flatnonzero(facing & (np.square(offsets).sum(axis=1) < _DRAWN_WITHIN**2))
        if not len(near):
            return
        openness, outwards = openness[near], self._outwards[near]
        renderer.add_props(
            self._lens, self._lenses[near], colour=_SHUT_LENS + (_OPEN_LENS - _SHUT_LENS) * openness, emission=2
        )
        renderer.add_lights(
            self._places[near] + 0.55 * outwards - 0.25 * UP,
            colour=_SHUT + (_OPEN - _SHUT) * openness,
            intensity=45,
            range=9,
            direction=0.15 * outwards - UP,
            cone=115,
            shadows=True,
        )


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
        self._first = np.cross(axes, (0.3, 0.1, 1))
        self._first /= np.linalg.norm(self._first, axis=1, keepdims=True)
        self._second = np.cross(axes, self._first)
        blue = np.array([*ORB_COLOUR, 1])
        looks = np.column_stack(
            [np.tile((0.022, 1), (_SPARKS, 1)), blue + (_VIOLET - blue) * random.random((_SPARKS, 1)) ** 2]
        )
        looks[: len(_HALOES)] = _HALOES
        self._sizes, self._glows, self._colours = looks[:, 0], looks[:, 1], looks[:, 2:]

    def submit(self, renderer: Renderer, time: float, eye: Vector) -> None:
        """Add it, if it is near."""
        if math.dist(eye, self._centre) > _DRAWN_WITHIN:
            return
        centre, pulse = self._centre + 0.06 * math.sin(1.3 * time) * UP, 1 + 0.12 * math.sin(2.9 * time)
        angles, (cosine, sine) = time * self._speeds + self._phases, (math.cos(0.5 * time), math.sin(0.5 * time))
        turn = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
        x, y = self._radii * np.cos(angles), self._radii * np.sin(angles)
        places, trails = (x * self._first + y * self._second) @ turn, (y * self._first - x * self._second) @ turn
        places[: len(_HALOES)] = trails[: len(_HALOES)] = 0
        renderer.add_particles(
            centre + places, pulse * self._sizes, self._colours, glow=self._glows, stretch=0.28 * trails
        )
        renderer.add_lights(centre, colour=ORB_COLOUR, intensity=14 * pulse, range=11)
