"""Level set-up: the navmesh, the guards, the start and the goal."""

import copy
import os
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

import navai
from navai._arguments import Floats, as_point
from navai.integrations._sneaking import yard
from navai.integrations._sneaking.settings import SneakSettings
from navai.scenario import Placer, Player, Scenario, Stage, load_scenario

Source: TypeAlias = str | os.PathLike[str] | navai.Level | navai.NavMesh | Scenario | None

_USUAL_HEIGHT = 1.8
_GOALS_TRIED = 12
_HEAD_START = 10.0  # Metres.


class LevelSetup:
    """Level set-up for each episode. It has a navmesh of its own, which each episode finds as the first did.

    Attributes:
        scale: The height that the navmesh was baked for, as a multiple of the usual one.
    """

    def __init__(self, source: Source, settings: SneakSettings) -> None:
        self._scenario, self.mesh = _opened(source, settings)
        self._settings, self.scale = settings, self.mesh.settings.agent_height / _USUAL_HEIGHT
        assert self._scenario.player
        self.player: Player = self._scenario.player
        placer = Placer(self.mesh, start=settings.start or self.player.at)
        self._start = placer.start if settings.start is None else _on_mesh(self.mesh, "start", settings.start)
        marks = [mark.position for mark in placer.marked("goal")]
        self._goals = [settings.goal] if settings.goal else [yard.GOAL] if source is None else marks
        self._scenario.build(self.mesh, threads=1)  # This places the scenario's obstacles, which may bar a goal.
        self.set_up(np.random.default_rng(0), {})  # Any slip is found now.
        self._as_it_began = navai.World(self.mesh, threads=1).snapshot()
        self._untouched: navai.NavMesh | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_untouched": None}

    def check(self, random: np.random.Generator, options: Mapping[str, Any]) -> None:
        """Raise if `set_up` would refuse its start or goal, leaving the navmesh and the generator as they are."""
        if not options and len(self._goals) <= 1:  # These were tried at the outset.
            return
        if self._untouched is None:
            self._untouched = copy.deepcopy(self.mesh)
            navai.World(self._untouched, threads=1).restore(self._as_it_began)
        self._choose(self._untouched, copy.deepcopy(random), options)

    def restore(self) -> None:
        """Undo whatever an episode did to the doors, links and obstacles."""
        navai.World(self.mesh, threads=1).restore(self._as_it_began)

    def set_up(self, random: np.random.Generator, options: Mapping[str, Any]) -> tuple[Stage, Floats, Floats]:
        """A world with no player in it, the start, and the goal."""
        seed, start, goal = self._choose(self.mesh, random, options)
        self._scenario.seed, self.player.at = seed, tuple(start.tolist())
        stage = self._scenario.build(self.mesh, threads=1)
        assert stage.player
        stage.player.despawn()
        self._stagger(stage.world, start)
        if goal is None:
            places = stage.placer.scatter(_GOALS_TRIED)
            goal = places[self.mesh.distances(start, places, threads=1).argmax()]
            _check_way(self.mesh, start, goal)
        return stage, start, goal

    def _choose(
        self, mesh: navai.NavMesh, random: np.random.Generator, options: Mapping[str, Any]
    ) -> tuple[int, Floats, Floats | None]:
        """An episode's seed and start, and its goal unless that is left to chance."""
        start = _on_mesh(mesh, "start", options["start"]) if "start" in options else self._start
        seed = int(random.integers(2**63))
        if "goal" not in options and not self._goals:
            return seed, start, None
        wanted = options["goal"] if "goal" in options else self._goals[random.integers(len(self._goals))]
        goal = _on_mesh(mesh, "goal", wanted)
        _check_way(mesh, start, goal)
        return seed, start, goal

    def _stagger(self, world: navai.World, start: Floats) -> None:
        """Begin each patrol at a random point of its route, so that one timing cannot be learnt by heart."""
        for agent in world.agents[world.agents.has_patrol]:
            route = agent.patrol_route
            assert route
            points = self.mesh.nearest_points(route.points).points
            if len(far := points[np.linalg.norm(points - start, axis=1) > _HEAD_START * self.scale]):
                agent.teleport(world.random.choice(far))
                agent.patrol(route, pause=agent.patrol_pause)


def _on_mesh(mesh: navai.NavMesh, name: str, point: Any) -> Floats:
    nearest = mesh.nearest(as_point(name, point))
    if not nearest.distance <= mesh.settings.agent_height:
        raise navai.ArgumentError(f"{name} is {nearest.distance:.1f} m from the navmesh; give a point on the floor")
    return nearest.point


def _check_way(mesh: navai.NavMesh, start: Floats, goal: Floats) -> None:
    if not mesh.is_reachable(start, goal):
        raise navai.ArgumentError(f"the goal cannot be reached from the start. {mesh.explain_path(start, goal)}")


def _opened(source: Source, settings: SneakSettings) -> tuple[Scenario, navai.NavMesh]:
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml":
        source = load_scenario(source)
    if source is None or isinstance(source, Scenario):
        if "guards" in settings.model_fields_set:
            raise navai.ArgumentError("guards is for a level or a navmesh, and a scenario has its own; leave it out")
        scenario, mesh = yard.yard() if source is None else (source, source.open_mesh())
        return scenario.populated(mesh, guards=0), mesh
    if isinstance(source, navai.NavMesh):
        mesh = copy.deepcopy(source)
    elif isinstance(source, navai.Level):
        mesh = navai.bake(source)
    elif isinstance(source, str | os.PathLike):
        mesh = Scenario(level=Path(source)).open_mesh()
    else:
        raise navai.ArgumentError(f"level must be a file, a Level, a NavMesh or a Scenario, not {reprlib.repr(source)}")
    return Scenario().populated(mesh, guards=settings.guards), mesh
