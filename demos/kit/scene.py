"""What a game starts from: a world that holds whatever a designer has placed and tuned."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

import navai
from navai.demos.kit.tuning import Values
from navai.files import merged
from navai.scenario import Placer, Scenario, Stage

BehaviourT = TypeVar("BehaviourT", bound=navai.AgentBehaviour)


class Scene:
    """A new world, with a scenario's agents, routes and fittings if there is one.

    Args:
        tuning: Settings' values by the name of their behaviour, with the crowd's under the empty name.

    Attributes:
        stage: The world with its names, as the inspector edits and saves it.
        placer: Chooses places. Its `start` and `facing` are the player's.
        cast_names: Those of the behaviours that are the game's own, and so are there on any level.
    """

    def __init__(
        self,
        mesh: navai.NavMesh,
        seed: int = 0,
        scenario: Scenario | None = None,
        tuning: Mapping[str, Values] | None = None,
    ) -> None:
        self.seed, self._tuning = seed, tuning or {}
        self.stage = self._tuned(scenario).build(mesh) if scenario else Stage(navai.World(mesh, seed=seed))
        if scenario and len(scenario.files) > bool(scenario.level):
            self.stage.file = scenario.files[0]
        self.world, self.placer = self.stage.world, Placer(mesh, seed=seed)
        self.world.settings.assign(self._tuning.get("", {}))
        self.cast_names: set[str] = set()
        self._team: str = "player"
        self._keys: frozenset[str] = frozenset()
        self._disguise: str | None = None
        self._placed, self._occluders = self.world.agents, list(self.world.occluders)
        if scenario and scenario.player and (stand_in := self.stage.player):
            self.take_place_of(stand_in)

    @property
    def placed(self) -> navai.Agents:
        """The agents that the scenario has put there. A game adds none of its own of a kind that is among them."""
        return self._placed[self._placed.exists]

    @property
    def behaviours(self) -> dict[str, navai.AgentBehaviour]:
        """Instances by the names that tuning and the inspector use."""
        return self.stage.behaviours

    @property
    def settings(self) -> dict[str, navai.Settings]:
        """Each behaviour's by its name, and the crowd's under the empty name."""
        return {name: behaviour.settings for name, behaviour in self.behaviours.items()} | {"": self.world.settings}

    def cast(self, name: str, behaviour: BehaviourT) -> BehaviourT:
        """Name a behaviour and tune it, before any agent has it. Returns the scenario's instead, if it has that one.

        The scenario's external agents with it are removed, since only the game can mount and move those.
        """
        if isinstance(behaviour, type):
            raise navai.ArgumentError(f"cast takes an instance, not a class; write {behaviour.__name__}()")
        self.cast_names.add(name)
        known = self.behaviours.get(name)
        if isinstance(known, type(behaviour)):
            placed = self.placed
            placed[placed.has_behaviour(known) & placed.external].despawn()
            return known
        if known is not None:
            raise navai.ArgumentError(
                f"this game's {name!r} is a {type(behaviour).__name__}, but the scenario's is a "
                f"{type(known).__name__}; give the scenario's another name"
            )
        behaviour.settings.assign(self._tuning.get(name, {}))
        self.stage.add_behaviour(name, behaviour)
        return behaviour

    def take_place_of(self, agent: navai.Agent) -> None:
        """Remove an agent, and have the player start where it stood, with its team, keys and disguise."""
        self.placer = Placer(self.world.mesh, seed=self.seed, start=agent.position)
        self.placer.facing = np.array(agent.facing)
        self._team, self._keys, self._disguise = agent.team, frozenset(agent.keys), agent.apparent_team
        agent.despawn()

    def spawn_player(self) -> navai.Agent:
        """Add the external agent that stands for the player. `Game` calls it."""
        agent = self.world.spawn(self.placer.start, team=self._team, facing=self.placer.facing, external=True)
        agent.keys, agent.apparent_team = self._keys, self._disguise
        return agent

    def begin(self) -> None:
        """`Match` calls it once the game is made. A scene saved from a game has copies of what the game adds itself."""
        added = {each.name for each in self.world.occluders if each not in self._occluders}
        for occluder in self._occluders:
            if occluder.name in added | {door.name for door in self.world.mesh.doors}:
                occluder.remove()
        self.stage.mark_start()

    def _tuned(self, scenario: Scenario) -> Scenario:
        """Its own agents must be tuned before they are spawned, to start with the right health."""
        names = {*scenario.behaviours, *(group.behaviour for group in scenario.agents)}
        tuned = merged(scenario.behaviours, {name: values for name, values in self._tuning.items() if name in names})
        return scenario.changed({"seed": scenario.seed + self.seed, "behaviours": tuned})
