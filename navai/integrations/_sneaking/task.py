"""Episodes of the task, for any number of thieves."""

import math
import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai._arguments import Floats, as_choice, as_integer
from navai.debug import Picture
from navai.integrations._sneaking.level_setup import LevelSetup, Source
from navai.integrations._sneaking.sensing import Sensors
from navai.integrations._sneaking.settings import SneakSettings
from navai.integrations._sneaking.thief import Thief, as_action

try:
    from gymnasium.spaces import Box
except ImportError as error:
    raise ImportError(f'the environments need Gymnasium ({error}): pip install "navai[learning]"') from error

_MOST_THIEVES = 64
_CHECK_INTERVAL = 1 / 30  # Seconds between looks at whether an episode has ended.
_ALARMS = frozenset({navai.EventKind.DETECTED, navai.EventKind.DIED})
_OPTIONS = ("start", "goal")


class StepResult(NamedTuple):
    """One thief's part of a step, in Gymnasium's order."""

    observation: NDArray[np.float32]
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Task:
    """Each thief plays until it arrives, is detected or runs out of time. It then leaves the world.

    Attributes:
        playing: The thieves who have not finished, by name.
    """

    def __init__(self, source: Source, thieves: int, render_mode: str | None, settings: Mapping[str, Any]) -> None:
        thieves = as_integer("thieves", thieves, 1, _MOST_THIEVES)
        if render_mode is not None:
            as_choice("render_mode", render_mode, ["rgb_array"])
        self.settings, self.names = SneakSettings(**settings), [f"thief_{index}" for index in range(thieves)]
        self._setup = LevelSetup(source, self.settings)
        self.sensors = Sensors(self.settings, len(self.names), self._setup.mesh, self._setup.scale)
        self.playing: dict[str, Thief] = {}
        self._leaving: list[Thief] = []
        self._world: navai.World | None = None
        self._picture: Picture | None = None
        self._frame_bounds: tuple[Floats, Floats] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """For `pickle` and `copy.deepcopy`. A world goes as a snapshot, and a thief's agent as its id."""
        state = vars(self) | {"_picture": None}
        if (world := self._world) is not None:
            state["_world"] = world.snapshot(), world.behaviours, world.line_of_sight
            state["playing"] = {name: thief.saved() for name, thief in self.playing.items()}
            state["_leaving"] = [thief.saved() for thief in self._leaving if thief.agent.exists]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["_world"] is not None:
            self._world = world = navai.World(self._setup.mesh, threads=1)
            snapshot, behaviours, world.line_of_sight = state["_world"]
            world.restore(snapshot, behaviours=behaviours)
            self.playing = {name: Thief.restored(world, saved) for name, saved in state["playing"].items()}
            self._leaving = [Thief.restored(world, saved) for saved in state["_leaving"]]

    @property
    def world(self) -> navai.World:
        """This episode's."""
        if self._world is None:
            raise navai.ArgumentError("there is no episode yet; call reset() first")
        return self._world

    def spaces(self) -> "tuple[Box[Any], Box[Any]]":  # Quoted, since Box is generic only from Gymnasium 1.4.
        """A new observation space and action space."""
        return Box(-1, 1, (self.sensors.size,), np.float32), Box(-1, 1, (3,), np.float32)

    def checked(self, random: np.random.Generator, options: Mapping[str, Any] | None) -> dict[str, Any]:
        """The options for a `reset` with this generator. It changes nothing, so an episode outlives a refusal."""
        if not isinstance(options, Mapping | None):
            raise navai.ArgumentError(f"options must be a dict or None, not {reprlib.repr(options)}")
        for name in options or {}:
            as_choice("an option", name, _OPTIONS)
        given = {name: value for name, value in (options or {}).items() if value is not None}
        self._setup.check(random, given)
        return given

    def reset(self, random: np.random.Generator, given: Mapping[str, Any]) -> dict[str, StepResult]:
        """Begin an episode, with options that have been `checked`."""
        setup = self._setup
        self._world, self.playing, self._leaving = None, {}, []
        setup.restore()
        stage, start, self._goal = setup.set_up(random, given)
        self._world = stage.world
        starts = [start, *stage.placer.gather(len(self.names) - 1, start)]
        agents = stage.world.spawn_many(starts, team=setup.player.team)
        self.playing = {name: Thief(agents[row], self._goal, setup.player) for row, name in enumerate(self.names)}
        return self._outcomes({name: thief.distance for name, thief in self.playing.items()}, 0)

    def step(self, actions: Mapping[str, ArrayLike]) -> dict[str, StepResult]:
        """Give every thief who is playing an action."""
        world = self.world
        if not self.playing:
            raise navai.ArgumentError("the episode is over; call reset()")
        if not isinstance(actions, Mapping) or self.playing.keys() - actions.keys():
            raise navai.ArgumentError(f"actions must be a dict with an entry for each of {', '.join(self.playing)}")
        checked = {name: as_action(f"the action of {name}", actions[name]) for name in self.playing}
        while self._leaving:  # They stayed so as to be in their last frame.
            self._leaving.pop().agent.despawn()
        before = {name: thief.distance for name, thief in self.playing.items()}
        for name, thief in self.playing.items():
            thief.act(checked[name])
        outcomes = self._advance(world, before)
        self._leaving = [self.playing.pop(name) for name, each in outcomes.items() if each.terminated or each.truncated]
        return outcomes

    def _advance(self, world: navai.World, before: Mapping[str, float]) -> dict[str, StepResult]:
        """Play one action in the world's own short steps. A thief's outcome is that of the moment when it finishes."""
        began, left, outcomes = world.time, dict(before), dict[str, StepResult]()
        seconds = min(self.settings.step_time, max(self.settings.time_limit - began, 0))
        count = max(math.ceil(seconds / _CHECK_INTERVAL - 1e-6), 1)
        for number in range(1, count + 1):
            events = world.step(seconds / count)
            if not (due := left if number == count else self._finishing(left, events)):
                continue
            for name in due:
                self.playing[name].look_ahead()
            outcomes |= self._outcomes(due, world.time - began)
            left = {name: distance for name, distance in left.items() if name not in due}
            if not left:
                break
            for name in due:
                self.playing[name].halt()
        return {name: outcomes[name] for name in before}

    def _finishing(self, before: Mapping[str, float], events: navai.Events) -> dict[str, float]:
        """The entries of those who have arrived or are detected."""
        radius, finishing = self.settings.goal_radius * self._setup.scale, {}
        alarmed = len(events) and not _ALARMS.isdisjoint(events.kinds.tolist())
        for name, distance in before.items():
            thief = self.playing[name]
            if (alarmed and thief.is_detected(self._guards().recall(thief.agent).awareness)) or thief.is_within(radius):
                finishing[name] = distance
        return finishing

    def _guards(self) -> navai.Agents:
        everybody = self.world.agents
        guards: navai.Agents = everybody[(everybody.team != self._setup.player.team) & everybody.alive]
        return guards

    def _outcomes(self, before: Mapping[str, float], seconds: float) -> dict[str, StepResult]:
        """For the thieves in `before`, who were that far from the goal so many seconds ago."""
        settings, world, guards, outcomes = self.settings, self.world, self._guards(), {}
        positions = np.array([thief.agent.position for thief in self.playing.values()])
        late = world.time >= settings.time_limit - 1e-9
        for row, (name, thief) in enumerate(self.playing.items()):
            if name not in before:
                continue
            meters = guards.recall(thief.agent)
            detected = thief.is_detected(meters.awareness)
            arrived = not detected and thief.distance <= settings.goal_radius * self._setup.scale
            progress = (before[name] - thief.distance) / max(thief.first_distance, 1e-6)
            reward = (
                settings.progress_reward * (progress if math.isfinite(progress) else 0.0)
                + settings.time_reward * seconds / settings.time_limit
                + settings.goal_reward * arrived
                + settings.detection_reward * detected
            )
            allies = np.delete(positions, row, axis=0)
            observation = self.sensors.observe(thief.agent, thief.distance, thief.direction, guards, meters, allies)
            info = {"is_success": arrived, "detected": detected, "distance": thief.distance}
            outcomes[name] = StepResult(
                observation, reward, arrived or detected, late and not (arrived or detected), info
            )
        return outcomes

    def render(self) -> NDArray[np.uint8]:
        """A frame from above, of shape (height, width, 3)."""
        world, mesh = self.world, self._setup.mesh
        if self._frame_bounds is None:  # Once, since the frames of a video must all be of one size.
            ground = mesh.vertices[mesh.are_reachable(self._goal, mesh.vertices)]
            margin = mesh.settings.agent_height
            self._frame_bounds = ground.min(axis=0) - margin, ground.max(axis=0) + margin
        if self._picture is None:
            self._picture = Picture(mesh, size=self.settings.frame_size, bounds=self._frame_bounds)
        self._picture.clear()
        self._picture.add_points(self._goal, label="goal")
        self._picture.add_agents(world.agents)
        return np.array(self._picture.render(legend=False))
