"""A world together with the scenario that it came from."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

import navai
from navai.scenario._capture import Cast, Transcript
from navai.scenario._casting import place_group, spawn_group, spawn_player
from navai.scenario._classes import make_behaviours, scale_lengths
from navai.scenario._entries import BAKED_SUFFIXES, BakeOptions, Group, OccluderEntry, Player, chosen_in
from navai.scenario._fixtures import entries_of
from navai.scenario._furnishing import RunWatcher, edits_of, ledger_of
from navai.scenario._placing import Placer
from navai.scenario._rebaking import describes, options_of, without_usual_sizes
from navai.scenario._scenario import Scenario, edits_in, source_of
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
        self._players: dict[navai.Agent, Cast] = {}
        ledger_of(world.mesh)  # From now on, it can tell what has been taken away.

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
            if id(behaviour) not in known and not (isinstance(behaviour, StandIn) and self._is_players(behaviour)):
                stem = type(behaviour).__name__
                names = (stem if number == 1 else f"{stem}{number}" for number in range(1, len(named) + 2))
                named[next(name for name in names if name not in named)] = behaviour
        return dict(named)

    def _is_players(self, stand_in: StandIn) -> bool:
        everybody, player = self.world.agents, self.player
        return all(agent == player for agent in everybody[everybody.has_behaviour(stand_in)])

    @property
    def player(self) -> navai.Agent | None:
        """The stand-in; failing that, the first external agent, one with no behaviour for choice; or None."""
        everybody = self.world.agents
        external = everybody.external
        for kind in (everybody.has_behaviour(StandIn), external & everybody.has_behaviour(None), external):
            if kind.any():
                return everybody[int(kind.argmax())]
        return None

    @property
    def bake_options(self) -> BakeOptions:
        """The scenario's; or, where it does not say, those that can be told from the navmesh."""
        bake, mesh = self.scenario.bake, self.world.mesh
        if bake and describes(bake, mesh) and not self._is_baked:
            return bake.model_copy(deep=True)
        if ledger_of(mesh).source == source_of(self.scenario) and not self._is_baked:
            return BakeOptions(max_climb=mesh.settings.max_climb)
        told = without_usual_sizes(options_of(mesh))
        return BakeOptions(**dict(told) | chosen_in(bake)) if bake and self._is_baked else told

    @property
    def _is_baked(self) -> bool:
        return self.scenario.level is not None and self.scenario.level.suffix.lower() in BAKED_SUFFIXES

    def add(self, entry: Group | Player) -> navai.Agents:
        """Spawn a group or a stand-in player now. A behaviour that is new here is scaled to the bake's height."""
        if isinstance(entry, Player):
            agents = spawn_player(self.world, entry, self.placer, self.routes)
            self._players[agents[0]] = Cast.of(entry, agents, agents[0].behaviour)
            return agents
        if not isinstance(entry, Group):
            raise navai.ArgumentError(f"entry must be a Group or a Player, not {entry!r:.60}")
        name, behaviour = entry.behaviour, None
        if name is not None and (behaviour := self.behaviours.get(name)) is None:
            behaviour = make_behaviours({}, [entry], {})[name]
            scale_lengths(behaviour.settings, self.world.mesh.settings.agent_height)
        layout = len(self._casts) if entry.layout is None else entry.layout
        # Each group has random numbers of its own, so that a change to one moves no other.
        places = place_group(self.world, entry, self.placer.branch(layout), self.routes)
        agents = spawn_group(self.world, entry, behaviour, places, self.routes)
        if name is not None and behaviour is not None:
            self._behaviours[name] = behaviour
        self._casts.append(Cast.of(entry, agents, behaviour, layout, places))
        return agents

    def play(self, seconds: float) -> Iterator[navai.Events]:
        """Step the world at 60 steps a second, giving each step's events: `for events in stage.play(30): ...`"""
        if not (isinstance(seconds, int | float) and 0 <= seconds <= _LONGEST_PLAY):
            raise navai.ArgumentError(f"seconds must be from 0 to {_LONGEST_PLAY:,}, not {seconds!r}")
        return (self.world.step(_STEP) for _ in range(round(seconds / _STEP)))

    def capture(self) -> Scenario:
        """The set-up as it is now, with each agent where it was spawned. What has not changed is kept as written."""
        old, mesh, player = self.scenario, self.world.mesh, self.player
        if player and player.behaviour is not None and not isinstance(player.behaviour, StandIn):
            player = None  # A stand-in could not take its place.
        edits = edits_of(mesh, edits_in(old))
        transcript = Transcript(self.world, old, self.behaviours, self.routes, edits)
        players_entry = transcript.player(player, self._players)
        parts: dict[str, Any] = {
            "bake": old.bake if self._bakes_as_written() else options_of(mesh),
            "crowd": self.world.settings,
            "player": players_entry,
            "agents": transcript.groups(self._casts, player, players_entry.at if players_entry else None),
            "behaviours": transcript.behaviours(),
            "routes": transcript.routes(),  # After the agents, who may add to them.
            "occluders": entries_of(OccluderEntry, self.world.occluders, old.occluders),
        }
        return old.model_copy(update=parts | dict(edits)).model_copy(deep=True)

    def _bakes_as_written(self) -> bool:
        scenario, mesh = self.scenario, self.world.mesh
        if scenario.level is None or ledger_of(mesh).source == source_of(scenario):
            return True
        return scenario.bake is None if self._is_baked else bool(scenario.bake and describes(scenario.bake, mesh))

    def __repr__(self) -> str:
        return f"<Stage of {self.world!r}>"


def build(
    scenario: Scenario, mesh: navai.NavMesh | None, given: Mapping[str, navai.AgentBehaviour], threads: int | None
) -> Stage:
    """`Scenario.build`."""
    made = make_behaviours(scenario.behaviours, scenario.agents, given)  # First, so that a slip costs no bake.
    ground = scenario.open_mesh(threads=threads) if mesh is None else mesh
    if not isinstance(ground, navai.NavMesh):
        raise navai.ArgumentError(f"mesh must be a navai.NavMesh, not {type(ground).__name__}")
    ledger, source = ledger_of(ground), source_of(scenario)
    if ledger.source and ledger.source[0] == source[0] and ledger.source != source:
        raise navai.ArgumentError(
            "this navmesh was opened with another `loading` or `bake`, so the scenario's cannot apply; "
            "leave `mesh` out, or give its own `open_mesh()`"
        )
    ledger.furnish(ground, edits_in(scenario))
    world = navai.World(ground, seed=scenario.seed, threads=threads, settings=scenario.crowd.model_copy())
    world.add_observer(RunWatcher(ground))
    for occluder in scenario.occluders:
        world.add_occluder(occluder.volume(), name=occluder.name, solid=occluder.solid)
    stage = Stage(world, scenario, made)
    for words in (*_idle_settings(scenario), *_twin_teams(scenario)):
        warnings.warn(words, navai.NavaiWarning, stacklevel=3)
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


def _idle_settings(scenario: Scenario) -> Iterator[str]:
    """Settings that reach nobody. A scene that is being edited may hold them, so they cannot be refused here."""
    used = {group.behaviour for group in scenario.agents}
    for name, table in scenario.behaviours.items():
        if name not in used and table.keys() - {"class"}:
            yield f"no group has the behaviour {name!r}, so its settings reach nobody; name it in a group, or delete it"
    for index, group in enumerate(scenario.agents):
        if group.patrol is None and group.pause != Group().pause:
            yield f"agents.{index} has no patrol, so its pause does nothing; give it one, or delete the pause"
    if scenario.player and scenario.player.route is None and scenario.player.pause != Player().pause:
        yield "the player has no route, so its pause does nothing; give it one, or delete the pause"


def _twin_teams(scenario: Scenario) -> Iterator[str]:
    entries: list[Any] = [scenario.player, *scenario.agents]
    seen: dict[str, str] = {}
    for team in dict.fromkeys(entry.team for entry in entries if entry):
        if (first := seen.setdefault(normalize("NFKC", team).casefold().strip(" ."), team)) != team:
            yield f"{first!a} and {team!a} are different teams, and so enemies; spell them alike if they are one"


def _warn_if_crowded(count: int, room: int) -> None:
    if count > room:
        warnings.warn(
            f"the player's part of the navmesh has room for about {room:,} agents, not {count:,}; "
            "use fewer, or a smaller agent_radius",
            navai.NavaiWarning,
            stacklevel=4,
        )
