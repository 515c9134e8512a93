"""What a game starts from: a world that holds whatever a designer has placed and tuned."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

import navai
from navai.scenario import Placer, Scenario, Stage

BehaviourT = TypeVar("BehaviourT", bound=navai.AgentBehaviour)

Tuning = Mapping[str, Mapping[str, Any]]
"""Settings' values by the name of a behaviour, with the crowd's under the empty name."""


class Scene:
    """A new world, with a scenario's agents, routes and fittings if there is one, but with no player.

    Attributes:
        placer: Chooses places. Its `start` and `facing` are the player's.
        placed: The agents that the scenario has put there. A game adds none of its own of a kind that is among them.
        behaviours: Instances by the names that tuning and the inspector use.
    """

    def __init__(
        self, mesh: navai.NavMesh, seed: int = 0, scenario: Scenario | None = None, tuning: Tuning | None = None
    ) -> None:
        self.seed, self._tuning = seed, tuning or {}
        player = scenario and scenario.player
        self.stage = scenario.changed({"player": None}).build(mesh) if scenario else Stage(navai.World(mesh, seed=seed))
        self.world, self.behaviours = self.stage.world, self.stage.behaviours
        self.placer = Placer(mesh, seed=seed, start=player.at if player else None)
        if player and player.facing:
            self.placer.facing = np.array(player.facing, float)
        self.placed = self.world.agents

    def cast(self, name: str, behaviour: BehaviourT) -> BehaviourT:
        """Name a behaviour and tune it, before any agent has it. Returns the scenario's instead, if it has that one."""
        if isinstance(known := self.behaviours.get(name), type(behaviour)):
            return known
        behaviour.settings.assign(self._tuning.get(name, {}))
        self.behaviours[name] = behaviour
        return behaviour
