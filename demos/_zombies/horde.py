"""The load test: thousands of zombies in an open town."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

import navai
from navai.behaviours import Zombie
from navai.demos._zombies.game import Survival
from navai.demos.kit import Rifle, Scene, Wielder, kept
from navai.demos.kit.vectors import UP, Vector

HOLD_SECONDS = 60
_HEAD_START = 22.0  # Metres.
_TOP_UP_SECONDS = 0.5
_PIERCES = 5


class PiercingRifle(Rifle):
    """Fires a fan of rounds, and each goes through a file of zombies."""

    damage, interval, pellets, spread, recoil, noise = 100, 0.08, 3, 9.0, 0.3, 0
    magazine, pocket, reload_seconds, range = 100, math.inf, 1.0, 30

    def fire(self, wielder: Wielder, aim: Vector) -> None:
        eye, fan = wielder.player.eye, self.scatter(wielder, aim) * (1, 0, 1) + aim * UP
        hits = wielder.world.raycasts(eye, fan, max_distance=self.range, ignore=wielder.agent, all_hits=True)
        bodies, pierced = hits.agents.exists, []
        for ray, direction in enumerate(fan):
            end = eye + self.range * direction
            for row in np.flatnonzero(hits.rays == ray)[:_PIERCES].tolist():
                end = hits.points[row]
                if not bodies[row]:
                    wielder.cue("impact", end, hits.normals[row])
                    break
                pierced.append(row)
            wielder.cue("tracer", eye, end, value=1 / self.pellets)
        rows = np.array(pierced, np.intp)
        self.wound(wielder, hits.agents[rows], hits.points[rows])


class Horde(Survival):
    """Last a minute. Each zombie that is killed is replaced, so the load stays the same.

    Attributes:
        step_seconds: How long the world's recent steps took, by the wall clock. The rules never read it.
    """

    corpse_seconds = 3.0
    count, holding, _top_up_at = kept(0), kept(True), kept(_TOP_UP_SECONDS)

    def __init__(self, scene: Scene, count: int) -> None:
        super().__init__(scene, [PiercingRifle()])
        if count > (room := self.placer.capacity() // 2):
            raise navai.ArgumentError(
                f"this level has room for a horde of about {room:,}, not {count:,}; ask for fewer"
            )
        self.interaction.things, self.racks = [*self.tolls], []
        self.count, self.step_seconds = count, 0.0
        self._zombie = scene.cast("Zombie", Zombie(agent={"damage": 5}))
        self._raise(count)
        self.add_rules(self._top_up, self._keep_time)

    def on_death(self) -> None:
        self.finish("lost", f"A horde of {self.count:,} took you.")

    def figures(self) -> Mapping[str, Any]:
        return {"horde": self.count, **super().figures(), "step_ms": round(1000 * self.step_seconds, 2)}

    def _raise(self, count: int) -> None:
        seed = int(self.random.integers(2**32))
        points = self.mesh.random_points(4 * count, seed=seed, reachable_from=self.placer.start)
        room = np.minimum(np.linalg.norm(points - self.player.feet, axis=1), _HEAD_START)
        zombies = self.world.spawn_many(points[np.argsort(-room, kind="stable")[:count]], self._zombie, team="zombies")
        zombies.max_speed, zombies.height = self.random.uniform(1.1, 2.3, count), self.random.uniform(1.6, 1.95, count)

    def _top_up(self, dt: float) -> None:
        if self.time >= self._top_up_at:
            self._top_up_at = self.time + _TOP_UP_SECONDS
            if (missing := self.count - len(self.zombies)) > 0:
                self._raise(missing)

    def _keep_time(self, dt: float) -> None:
        self.step_seconds += (sum(self.world.timings.values()) - self.step_seconds) * max(0.03, dt / self.time)
        if self.holding and self.time >= HOLD_SECONDS and self.outcome == "running":
            self.finish("won", f"You held off {self.count:,} zombies for {HOLD_SECONDS} seconds.")
            self.holding, self.may_carry_on = False, True
