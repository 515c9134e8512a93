"""A world together with the scenario that it came from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import navai
from navai.scenario._capture import Cast, Transcript
from navai.scenario._casting import spawn_all
from navai.scenario._classes import make_behaviours
from navai.scenario._entries import BakeOptions
from navai.scenario._fixtures import furnish, link_entries, named_doors, obstacle_entries
from navai.scenario._scenario import BAKED_SUFFIXES, Scenario
from navai.scenario._stand_in import StandIn

_STEP = 1 / 60
_LONGEST_PLAY = 86_400


class Stage:
    """A world, with names for its behaviours and routes. `Scenario.build` makes one, and `Stage(world)` wraps any.

    It keeps nothing that the run depends on, so its world may be stepped, rewound and recorded like any other.

    Args:
        scenario: What the world cannot tell about itself: its level's file, its options and its seed.

    Attributes:
        routes: Patrol routes by name: the level's, and the scenario's own. Add to it to have a route saved.
    """

    def __init__(self, world: navai.World, scenario: Scenario | None = None) -> None:
        if not isinstance(world, navai.World):
            raise navai.ArgumentError(f"world must be a navai.World, not {type(world).__name__}")
        self.world, self.scenario = world, Scenario() if scenario is None else scenario
        self.routes = {**world.mesh.level.routes, **{name: each.route() for name, each in self.scenario.routes.items()}}
        self._behaviours: dict[str, navai.AgentBehaviour] = {}
        self._casts: Sequence[Cast] = ()

    @property
    def behaviours(self) -> dict[str, navai.AgentBehaviour]:
        """Behaviours by name, bar the player's. One that the scenario does not name is called after its class."""
        named = self._behaviours
        for behaviour in self.world.behaviours:
            if not isinstance(behaviour, StandIn) and all(behaviour is not each for each in named.values()):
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
        told = ("agent_radius", "agent_height", "max_climb", "max_slope", "keep_enclosed")
        return BakeOptions(**{name: getattr(self.world.mesh.settings, name) for name in told})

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
            "player": transcript.player(self.player),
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


class _BuiltStage(Stage):
    """One that knows which of its scenario's groups each agent came from."""

    def __init__(self, world: navai.World, scenario: Scenario, behaviours: Mapping[str, navai.AgentBehaviour]) -> None:
        super().__init__(world, scenario.model_copy(deep=True))
        self._behaviours = dict(behaviours)
        spawned = spawn_all(world, self.scenario, behaviours, self.routes)
        self._casts = [Cast.of(*pair) for pair in zip(self.scenario.agents, spawned, strict=True)]


def build(
    scenario: Scenario, mesh: navai.NavMesh | None, given: Mapping[str, navai.AgentBehaviour], threads: int | None
) -> Stage:
    """`Scenario.build`."""
    made = make_behaviours(scenario.behaviours, scenario.agents, given)  # First, so that a slip costs no bake.
    ground = scenario.open_mesh(threads=threads) if mesh is None else mesh
    world = navai.World(ground, seed=scenario.seed, threads=threads, settings=scenario.crowd.model_copy())
    furnish(ground, scenario.obstacles, scenario.links, scenario.doors)
    return _BuiltStage(world, scenario, made)
