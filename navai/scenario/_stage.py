"""A world together with the scenario that it came from."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import navai
from navai.scenario._capture import Cast, Transcript
from navai.scenario._casting import spawn_group, spawn_player
from navai.scenario._classes import make_behaviours, scale_lengths
from navai.scenario._entries import BakeOptions, Group, Player
from navai.scenario._fixtures import furnish, link_entries, named_doors, obstacle_entries
from navai.scenario._placing import Placer
from navai.scenario._scenario import BAKED_SUFFIXES, Scenario
from navai.scenario._stand_in import StandIn

_STEP = 1 / 60
_LONGEST_PLAY = 86_400


class Stage:
    """A world, with names for its behaviours and routes. `Scenario.build` makes one, and `Stage(world)` wraps any.

    It keeps nothing that the run depends on, so its world may be stepped, rewound and recorded like any other.

    Args:
        scenario: What the world cannot tell about itself: its level's file, its options and its seed.
        behaviours: Names for instances. Any others are called after their classes.

    Attributes:
        routes: Patrol routes by name: the level's, and the scenario's own. Add to it to have a route saved.
        file: Where a tool should offer to save it, if that is known.
    """

    def __init__(
        self,
        world: navai.World,
        scenario: Scenario | None = None,
        behaviours: Mapping[str, navai.AgentBehaviour] | None = None,
    ) -> None:
        if not (isinstance(world, navai.World) and isinstance(scenario, Scenario | None)):
            raise navai.ArgumentError(f"a stage takes a World and a Scenario, not {world!r:.60} and {scenario!r:.60}")
        self.world, self.scenario = world, Scenario() if scenario is None else scenario.model_copy(deep=True)
        self.routes = {**world.mesh.level.routes, **{name: each.route() for name, each in self.scenario.routes.items()}}
        self.file: Path | None = None
        self._behaviours = dict(behaviours or {})
        self._casts: list[Cast] = []
        self._players: dict[navai.Agent, Player] = {}

    @cached_property
    def placer(self) -> Placer:
        """What chooses the places that its entries leave open."""
        player = self.scenario.player
        return Placer(self.world.mesh, seed=self.scenario.seed, start=player.at if player else None)

    @property
    def behaviours(self) -> dict[str, navai.AgentBehaviour]:
        """Behaviours by name, bar the player's."""
        named = self._behaviours
        known = {id(each) for each in named.values()}
        for behaviour in self.world.behaviours:
            if id(behaviour) not in known and not isinstance(behaviour, StandIn):
                stem = type(behaviour).__name__
                names = (stem if number == 1 else f"{stem}{number}" for number in range(1, len(named) + 2))
                named[next(name for name in names if name not in named)] = behaviour
        return dict(named)

    @property
    def player(self) -> navai.Agent | None:
        """The stand-in; failing that, the first external agent; or None."""
        everybody = self.world.agents
        stand_ins = everybody[everybody.has_behaviour(StandIn)]
        return next(iter(stand_ins if len(stand_ins) else everybody[everybody.external]), None)

    @property
    def bake_options(self) -> BakeOptions:
        """The scenario's; or, if it has none, those that can be told from the navmesh."""
        if self.scenario.bake:
            return self.scenario.bake.model_copy(deep=True)
        told: tuple[str, ...] = ("agent_radius", "agent_height", "max_climb", "max_slope", "keep_enclosed")
        told += ("max_drop", "max_jump", "reachable_from")
        return BakeOptions(**{name: getattr(self.world.mesh.settings, name) for name in told})

    def add(self, entry: Group | Player) -> navai.Agents:
        """Spawn a group or a stand-in player now. A behaviour that is new here is scaled to the bake's height."""
        if isinstance(entry, Player):
            agents = spawn_player(self.world, entry, self.placer, self.routes)
            self._players[agents[0]] = entry.model_copy(deep=True)
            return agents
        if not isinstance(entry, Group):
            raise navai.ArgumentError(f"entry must be a Group or a Player, not {entry!r:.60}")
        name, known = entry.behaviour, self.behaviours
        if name is not None and name not in known:
            known[name] = self._behaviours[name] = make_behaviours({}, [entry], {})[name]
            scale_lengths(known[name].settings, self.world.mesh.settings.agent_height)
        agents = spawn_group(self.world, entry, None if name is None else known[name], self.placer, self.routes)
        self._casts.append(Cast.of(entry.model_copy(deep=True), agents))
        return agents

    def play(self, seconds: float) -> Iterator[navai.Events]:
        """Step the world at 60 steps a second, giving each step's events: `for events in stage.play(30): ...`"""
        if not (isinstance(seconds, int | float) and 0 <= seconds <= _LONGEST_PLAY):
            raise navai.ArgumentError(f"seconds must be from 0 to {_LONGEST_PLAY:,}, not {seconds!r}")
        return (self.world.step(_STEP) for _ in range(round(seconds / _STEP)))

    def capture(self) -> Scenario:
        """The set-up as it is now, with each agent where it was spawned. What has not changed is kept as written."""
        old, mesh = self.scenario, self.world.mesh
        transcript = Transcript(self.world, old, self.behaviours, self.routes)
        to_bake = old.level is not None and old.level.suffix.lower() not in BAKED_SUFFIXES
        doors = {name: door for name, door in named_doors(mesh).items() if door.baked or name in old.doors}
        parts: dict[str, Any] = {
            "bake": self.bake_options if to_bake and self.bake_options != BakeOptions() else old.bake,
            "crowd": self.world.settings,
            "player": transcript.player(self.player, self._players),
            "agents": transcript.groups(self._casts, self.player),
            "behaviours": transcript.behaviours(),
            "routes": transcript.routes(),  # After the agents, who may add to them.
            "obstacles": obstacle_entries(mesh, old.obstacles),
            "links": link_entries(mesh, old.links),
            "doors": {name: "open" if door.is_open else "shut" for name, door in doors.items()},
        }
        return Scenario(**dict(old) | parts).model_copy(deep=True)

    def __repr__(self) -> str:
        return f"<Stage of {self.world!r}>"


def build(
    scenario: Scenario, mesh: navai.NavMesh | None, given: Mapping[str, navai.AgentBehaviour], threads: int | None
) -> Stage:
    """`Scenario.build`."""
    made = make_behaviours(scenario.behaviours, scenario.agents, given)  # First, so that a slip costs no bake.
    ground = scenario.open_mesh(threads=threads) if mesh is None else mesh
    world = navai.World(ground, seed=scenario.seed, threads=threads, settings=scenario.crowd.model_copy())
    furnish(ground, scenario.obstacles, scenario.links, scenario.doors)
    stage = Stage(world, scenario, made)
    if (unplaced := sum(group.size for group in scenario.agents if not group.at)) > 1:
        _warn_if_crowded(unplaced, stage.placer.capacity())
    entries = {"player": scenario.player, **{f"agents.{index}": each for index, each in enumerate(scenario.agents)}}
    for place, entry in entries.items():
        try:
            if entry is not None:
                stage.add(entry)
        except navai.ArgumentError as error:
            raise navai.ArgumentError(f"in {place}, {error}") from None
    return stage


def _warn_if_crowded(count: int, room: int) -> None:
    if count > room:
        warnings.warn(
            f"the player's part of the navmesh has room for about {room:,} agents, not {count:,}; "
            "use fewer, or a smaller agent_radius",
            navai.NavaiWarning,
            stacklevel=4,
        )
