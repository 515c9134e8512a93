"""A player for when there is nobody at the keys."""

from typing import Literal

import numpy as np

import navai
from navai import Agent, Agents, Stance
from navai.scenario._placing import Placer

_WAYS = ("still", "roaming", "route")
PRIORITY = 100


class StandIn(navai.AgentBehaviour):
    """Stands still, roams between quiet places, or walks the route that it was given with `patrol`.

    All that it knows is in the world, so it is saved, rewound and replayed like any other agent.
    """

    class Settings(navai.Settings):
        agent: navai.AgentSettings = navai.AgentSettings(speed=2.5)
        moves: Literal["still", "roaming", "route"] = navai.setting("still", doc="How it gets about.")
        stance: Literal["auto", "crouch", "walk", "run"] = navai.setting(
            "auto", doc="With auto it walks, but runs while it is on the move with an enemy near."
        )
        crouch_speed: float = navai.setting(1.2, 0, 1000, unit="m/s", doc="Its speed when crouching.")
        run_speed: float = navai.setting(5.0, 0, 1000, unit="m/s", doc="Its speed when running.")
        alarm_distance: float = navai.setting(8.0, 0, 1000, unit="m", doc="How near an enemy must be to make it run.")
        respawns: bool = navai.setting(True, doc="Whether it starts again when killed, and those who saw it forget.")

    senses = False

    home = navai.column("float64", (0, 0, 0))  # Where it starts again, unless it is roaming.
    times_caught = navai.column("int32")
    way_of_moving = navai.column("int8", -1)  # The index in _WAYS of the one that it last acted on.
    pace = navai.column("float32", -1)  # The `max_speed` that it last gave itself. Any other was set by hand.
    walking_pace = navai.column("float32", -1)  # The setting `agent.speed` when it last looked.

    def start(self, agents: Agents) -> None:
        agents.home, agents.priority = agents.ground_position, PRIORITY
        for agent in agents:
            self._set_pace(agent)

    def update(self, agents: Agents, dt: float) -> None:
        moves = self.settings.moves
        for agent in agents:
            self._set_pace(agent)
            if agent.way_of_moving != _WAYS.index(moves):
                agent.way_of_moving = _WAYS.index(moves)
                agent.stop()
                if moves == "route":
                    agent.resume_patrol()
            if moves == "roaming" and (agent.finished_moving or agent.move_status == navai.MoveStatus.STUCK):
                agent.move_to(_quiet_place(agent))

    def on_death(self, agents: Agents) -> None:
        agents.times_caught += 1
        if not self.settings.respawns:
            return
        agents.health, agents.way_of_moving = self.settings.agent.health, -1
        _call_off_the_hunt(agents.world)
        for agent in agents:
            agent.teleport(
                _quiet_place(agent) if self.settings.moves == "roaming" else agent.world.mesh.nearest(agent.home).point
            )

    def _set_pace(self, agent: Agent) -> None:
        own = self.settings
        if own.stance == "auto":
            enemy = None if own.moves == "still" else agent.nearest_enemy
            stance = Stance.RUN if enemy is not None and agent.distance_to(enemy) < own.alarm_distance else Stance.WALK
        else:
            stance = Stance[own.stance.upper()]
        speeds = {Stance.CROUCH: own.crouch_speed, Stance.WALK: own.agent.speed, Stance.RUN: own.run_speed}
        if not has_own_speed(agent, own.agent.speed):
            agent.max_speed = agent.pace = speeds[stance]
        agent.stance, agent.walking_pace = stance, own.agent.speed


def has_own_speed(agent: Agent, walking: float) -> bool:
    """Whether a stand-in's `max_speed` was set by hand. As for any agent, a new `agent.speed` setting replaces it."""
    speed, setting = np.float32(agent.max_speed), np.float32(walking)
    retuned = agent.walking_pace < 0 or (speed == setting != np.float32(agent.walking_pace))
    return bool(speed != np.float32(agent.pace) and not retuned)


def _quiet_place(agent: Agent) -> np.ndarray:
    world = agent.world
    placer = Placer(world.mesh, seed=int(world.random.integers(2**63)), start=agent.ground_position)
    return placer.quiet_place(world.agents.position)


def _call_off_the_hunt(world: navai.World) -> None:
    """Put everybody who can sense back as they began, so that each of the player's lives is a fair trial."""
    for behaviour in world.behaviours:
        agents = world.agents
        if not (behaviour.senses and len(agents := agents[agents.alive & agents.has_behaviour(behaviour)])):
            continue
        agents.forget()
        agents.look_ahead()
        walkers = agents[~agents.external]
        walkers.stop()
        walkers.teleport(world.mesh.nearest_points(walkers.origin).points)
        walkers.facing = walkers.origin_facing
        walkers.resume_patrol()
        diagram = behaviour.diagram()
        if diagram.initial is not None:
            agents.force_state(diagram.nodes[diagram.initial].label)
