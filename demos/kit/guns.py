"""Guns. A new one sets other numbers, and may override `fire`."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

import navai
from navai.demos.kit.cues import GiveCue
from navai.demos.kit.player import Player
from navai.demos.kit.vectors import UP, Vector, direction_of

_HEAD_HEIGHT, _HEAD_RADIUS = 0.9, 0.22  # Of an agent's height, and in metres.
_HEADSHOT = 2.0


@dataclass(frozen=True)
class Wielder:
    """Who holds a gun, as a body and as an agent, and the parts of the game that a shot touches."""

    player: Player
    agent: navai.Agent
    world: navai.World
    cue: GiveCue

    @property
    def random(self) -> np.random.Generator:
        """The world's."""
        return self.world.random


class Gun:
    """One gun and its ammunition. The numbers and flags that it holds are saved with the arsenal that carries it.

    Attributes:
        name: Also that of its sound and its model.
        damage: Of each pellet. A hit on the head does double.
        interval: Seconds between shots.
        spread: The full angle of the cone that pellets fall in, in degrees.
        recoil: Degrees that a shot kicks the aim up by.
        noise: How far agents hear it, in metres.
        loaded: Rounds in the magazine.
        spare: Rounds in the pocket, up to `pocket`, which may be infinite.
    """

    name: ClassVar[str]
    damage: float = 25
    interval: float = 0.2
    automatic: bool = False
    pellets: int = 1
    spread: float = 1.0
    magazine: int = 12
    pocket: float = math.inf
    reload_seconds: float = 1.2
    recoil: float = 1.0
    range: float = 120
    noise: float = 30

    def __init__(self) -> None:
        self.loaded, self.spare = self.magazine, self.pocket

    def fire(self, wielder: Wielder, aim: Vector) -> None:
        """Let off one round: a ray for each pellet, which stops at the nearer of the level and an agent."""
        eye, directions = wielder.player.eye, self.scatter(wielder, aim)
        hits = wielder.world.raycasts(eye, directions, max_distance=self.range, ignore=wielder.agent)
        for direction, hit in zip(directions, hits, strict=True):
            wielder.cue("tracer", eye, hit.point if hit else eye + self.range * direction, value=1 / self.pellets)
            if hit and hit.agent is None:
                wielder.cue("impact", hit.point, hit.normal)
        bodies = hits.agents.exists
        self.wound(wielder, hits.agents[bodies], hits.points[bodies])

    def scatter(self, wielder: Wielder, aim: Vector) -> Vector:
        """A direction for each pellet, shape (pellets, 3)."""
        side = direction_of(wielder.player.yaw - 90)
        above = np.cross(side, aim)
        off = math.tan(math.radians(self.spread / 2)) * np.sqrt(wielder.random.random((self.pellets, 1)))
        angles = math.tau * wielder.random.random((self.pellets, 1))
        return aim + off * (np.cos(angles) * side + np.sin(angles) * above)

    def wound(self, wielder: Wielder, victims: navai.Agents, points: Vector) -> None:
        """Deal a pellet's damage to each, at points of shape (n, 3).

        One that is hit by several pellets gets one cue, whose value is 1 if any hit its head.
        """
        if not len(victims):
            return
        directions = points - wielder.player.eye
        directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-9)
        to_heads = victims.position + _HEAD_HEIGHT * victims.height[:, None] * UP - points
        in_head = (to_heads**2).sum(axis=1) - (to_heads * directions).sum(axis=1) ** 2 < _HEAD_RADIUS**2
        ids = victims.id.tolist()
        victims.take_damage(self.damage * np.where(in_head, _HEADSHOT, 1), source=wielder.agent)
        survivors = set((left := victims[victims.exists])[left.alive].id.tolist())
        for number, row in {ids[row]: row for row in np.argsort(in_head).tolist()}.items():
            wielder.cue(
                "hit" if number in survivors else "kill", points[row], directions[row], value=float(in_head[row])
            )


class Pistol(Gun):
    """Accurate, and never runs out."""

    name = "pistol"
    damage, interval, spread, recoil = 34, 0.16, 0.6, 1.6


class Rifle(Gun):
    """Fires for as long as the trigger is held."""

    name = "rifle"
    damage, interval, automatic, spread, recoil = 25, 0.1, True, 1.4, 0.8
    magazine, pocket, reload_seconds = 30, 300.0, 1.7


class Shotgun(Gun):
    """Fells a huddle at arm's length."""

    name = "shotgun"
    damage, interval, pellets, spread, recoil = 24, 0.7, 9, 9.0, 4.5
    magazine, pocket, reload_seconds = 8, 64, 2.0


GUNS: dict[str, type[Gun]] = {gun.name: gun for gun in (Pistol, Rifle, Shotgun)}
