"""The game that `navai simulate` plays."""

import warnings

import numpy as np

import navai
from navai.behaviours import Guard, Zombie
from navai.cli._placing import Arena, Floats

# For an agent of the usual height.
_USUAL_HEIGHT = 1.8
_ZOMBIE_SPEED = 1.4
_PLAYER_SPEEDS = {navai.Stance.WALK: 2.5, navai.Stance.RUN: 5.0}
_ALARMING_DISTANCE = 8.0

_DECISION_INTERVAL = 0.5
_CHOICES = 16
_LENGTH_UNITS = ("m", "m/s", "m/s2")


class Scenario:
    """A player roams, zombies chase and guards patrol.

    A player who is caught starts again somewhere quiet and the guards go back to their posts, so a run never settles.
    """

    def __init__(self, world: navai.World, zombies: int, guards: int) -> None:
        self.world, self.times_caught = world, 0
        self._arena = Arena(world)
        if zombies + guards > (room := self._arena.capacity()):
            warnings.warn(
                f"the player's part of the navmesh has room for about {room:,} agents, not {zombies + guards:,}; "
                "use fewer, or a smaller agent_radius",
                navai.NavaiWarning,
                stacklevel=2,
            )
        self._scale = world.mesh.settings.agent_height / _USUAL_HEIGHT
        self._guard, zombie = Guard(), Zombie(agent={"speed": _ZOMBIE_SPEED})
        for behaviour in (self._guard, zombie):
            _scale_lengths(behaviour.settings, self._scale)

        self.player = world.spawn(self._arena.start, team="player")
        self.player.acceleration *= self._scale
        self._full_health = self.player.health
        self.zombies = world.spawn_many(self._arena.horde(zombies), zombie)
        self.posts = self._arena.posts(guards)
        self.guards = self._post_guards()
        self._decide_at = 0.0

    def step(self, dt: float) -> navai.Events:
        """Play the player's part, and advance the world by `dt` seconds."""
        if not self.player.alive:
            self._start_again()
        if self.world.time >= self._decide_at:
            self._decide_at = self.world.time + _DECISION_INTERVAL
            self._roam()
        return self.world.step(dt)

    def _post_guards(self) -> navai.Agents:
        positions = np.reshape([post.position for post in self.posts], (-1, 3))
        facings = np.reshape([post.facing for post in self.posts], (-1, 3))
        guards = self.world.spawn_many(positions, self._guard, facing=facings)
        for guard, post in zip(guards, self.posts, strict=True):
            if post.route:
                guard.patrol(post.route, pause=(1, 3))
        return guards

    def _roam(self) -> None:
        player, enemy = self.player, self.player.nearest_enemy
        alarmed = enemy is not None and player.distance_to(enemy) < _ALARMING_DISTANCE * self._scale
        player.stance = navai.Stance.RUN if alarmed else navai.Stance.WALK
        player.max_speed = min(_PLAYER_SPEEDS[player.stance] * self._scale, 1000)
        if player.finished_moving or player.move_status == navai.MoveStatus.STUCK:
            player.move_to(self._quiet_place())

    def _start_again(self) -> None:
        self.times_caught += 1
        self.guards.despawn()
        self.guards = self._post_guards()
        self.player.health = self._full_health
        self.player.teleport(self._quiet_place())
        self.player.move_to(self._quiet_place())

    def _quiet_place(self) -> Floats:
        """Of a few random places, the furthest from anybody, the player included."""
        places, others = self._arena.scatter(_CHOICES), self.world.agents.position
        place: Floats = max(places, key=lambda place: np.linalg.norm(others - place, axis=1).min())
        return place


def _scale_lengths(settings: navai.Settings, scale: float) -> None:
    """Multiply every length, speed and acceleration, as far as its range allows."""
    declared = settings.model_json_schema()["properties"]
    for name, value in settings:
        if isinstance(value, navai.Settings):
            _scale_lengths(value, scale)
        elif declared[name].get("unit") in _LENGTH_UNITS:
            setattr(settings, name, min(max(value * scale, declared[name]["minimum"]), declared[name]["maximum"]))
