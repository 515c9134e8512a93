"""The one place that joins the systems, and that calls a behaviour: the phases of a step, births and deaths."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers, suggest
from navai._errors import ArgumentError, BehaviourError
from navai._native import core
from navai.navmesh import NavMesh
from navai.world.settings.groups import CrowdSettings
from navai.world.state.behaviour import Behaviour
from navai.world.state.clock import Clock
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kinds import Order
from navai.world.state.profiles import Profile, Profiles
from navai.world.state.saved import Part
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.state.traces import Traces
from navai.world.systems.combat import QUIET, Aftermath, Combat
from navai.world.systems.movement import Movement
from navai.world.systems.perception.clues import Clues
from navai.world.systems.perception.enemies import Enemies
from navai.world.systems.perception.hearing import Hearing
from navai.world.systems.perception.memory import Memories
from navai.world.systems.perception.sight import Sight
from navai.world.systems.reservations import Reservations
from navai.world.systems.scheduler import Scheduler
from navai.world.systems.tasks.runner import Tasks
from navai.world.systems.visibility.lines import Visibility

PHASES = ("commands", "sense", "think", "plan", "move", "projectiles")


def _graph(mesh: NavMesh, movement: Movement, number: int) -> core.FilteredGraph:
    return mesh._live.graph(movement.filters[number])


class Simulation:
    """All of a world's state and systems. `World` is its public face.

    Args:
        world: That face, which this only holds for its agents.
        group: Makes the `Agents` that a behaviour is given, from this and some slots.
    """

    def __init__(
        self,
        world: Any,
        group: Callable[["Simulation", Integers], Any],
        mesh: NavMesh,
        settings: CrowdSettings,
        *,
        seed: int,
        threads: int,
    ) -> None:
        self.world, self.group, self.mesh, self.settings, self.threads = world, group, mesh, settings, threads
        self.table = table = Table()
        self.clock = clock = Clock(seed)
        self.teams, self.log, self.traces = Teams(table), EventLog(table), Traces(clock)
        self.profiles = profiles = Profiles(table)

        self.visibility = visibility = Visibility(table, clock, mesh._live, threads)
        self.movement = Movement(table, self.log, mesh, settings, threads)
        self.memories, self.clues = Memories(table, clock), Clues(self.teams, self.log)
        self.hearing = Hearing(table, clock, self.traces, profiles, visibility, self.memories, mesh._live, threads)
        self.sight = Sight(
            table, clock, self.log, profiles, visibility, self.memories, self.hearing, self.clues, threads
        )
        graph = partial(_graph, mesh, self.movement)
        self.enemies = Enemies(table, clock, profiles, visibility, self.memories, graph, threads)
        self.combat = Combat(table, clock, self.teams, self.log, self.traces, profiles, visibility)
        self.reservations = Reservations(table)
        self.scheduler = Scheduler(table, clock, profiles)
        self.tasks = Tasks(table, clock, profiles, self.movement)
        self.tasks.make_all(**vars(self))
        # In the order that they load.
        self.parts: tuple[Part, ...] = (
            *(clock, table, self.teams, profiles, self.scheduler, self.log, self.movement),
            *(visibility.occluders, self.memories, self.clues, self.combat, self.reservations, self.tasks),
        )

        self.timings = dict.fromkeys(PHASES, 0.0)  # For people to read; nothing here depends on them.
        self.in_hook = False  # One that a call between steps has set off.
        self.recorder: Any = None
        self.saves: dict[Any, Any] = {}  # By file, what is known of the last snapshot that was saved to it.
        self.replacements = 0  # How often a behaviour has been replaced.
        self.replaced: dict[int, list[Any]] = {}  # By the old one's id, what took its place.
        self._turns: list[tuple[Profile, Any, float]] = []

    def advance(self, dt: float) -> None:
        """Run one short step. If a behaviour raises, the step is finished before that is passed on."""
        self.clock.time += dt
        phases = (
            ("commands", self._take_in),
            ("sense", self._sense),
            ("commands", self._run_tasks),  # They act on what has just been sensed, and behaviours on how they went.
            ("think", self._think),
            ("plan", self.movement.plan),
            ("move", self.movement.move),
            ("projectiles", self._hit),
        )
        timings, started = self.timings, perf_counter()
        for name, phase in phases:
            phase(dt)
            finished = perf_counter()
            timings[name] += finished - started
            started = finished
        if failure := self.clock.failure:
            self.clock.failure = None
            raise failure

    def _take_in(self, _: float) -> None:
        self.movement.catch_up()
        self.read_settings()

    def _sense(self, _: float) -> None:
        turns = self.scheduler.turns_due()
        self._turns = [(turn.profile, self.group(self, turn.slots), turn.elapsed) for turn in turns]
        for turn in turns:
            if turn.profile.senses:
                self.sight.sense(turn.profile, turn.slots)

    def _run_tasks(self, _: float) -> None:
        self.settle_each(self.tasks.advance())

    def _think(self, _: float) -> None:
        for profile, agents, elapsed in self._turns:
            if not self.scheduler.is_listed(profile):
                agents = agents[agents.exists]
                agents = agents[agents.alive]
            try:
                self.enemies.keeping = True
                profile.behaviour._think(agents, elapsed)
            except BehaviourError as error:
                self.clock.defer(error)
            except BaseException as error:  # Such as `sys.exit()`, or a second Ctrl-C. The world may yet be saved.
                self.clock.failure = error
                return
            finally:
                self.enemies.keeping = False

    def _hit(self, dt: float) -> None:
        self.settle(self.combat.land_blows())
        self.settle(self.combat.fly_projectiles(dt))

    def read_settings(self) -> None:
        """Pass on any changes to behaviours' settings."""
        for agents, column, value in self.profiles.changes():
            self.movement.tune(agents, column, value)

    def spawn(self, points: Floats, given: object, team: str, facings: Floats, external: bool) -> Any:
        """Add agents. If any cannot be placed, or a hook raises, none is added."""
        table, behaviour = self.table, None if given is None else self.profiles.check(given)
        profile = self.profiles.find(behaviour) or Profile(behaviour, -1)
        self.movement.prepare_to_spawn(points, external)
        used = table.used
        slots = table.take_slots(len(points))
        try:
            self.movement.spawn(slots, points, facings, external, profile.read())
            table.set_teams(slots, self.teams.numbers([team]))
        except BaseException:
            table.give_back(slots, used)
            raise
        self.combat.set_health(slots, profile.settings.agent.health)
        if behaviour is not None:
            self._enrol(slots, profile)
        self.scheduler.spawn(slots)
        self.memories.forget(slots)
        self.log.add(EventKind.SPAWNED, slots)
        agents = self.group(self, slots)
        if behaviour is not None and len(slots):
            try:
                with self.calling_hooks():
                    behaviour._start(agents)
            except BaseException:
                self.despawn(slots[agents.exists])
                self.log.drop(agents.id)
                raise
        return agents

    def _enrol(self, slots: Integers, profile: Profile) -> None:
        self.read_settings()
        if profile.number < 0:
            self.scheduler.let_go(self.profiles.drop_empty())
            self.profiles.add(profile)
            self.scheduler.take_on(profile)
        self.profiles.enrol(slots, profile)

    def despawn(self, slots: Integers) -> None:
        """Remove agents. The slots must be distinct."""
        ids = self.table.body.id[slots]
        self._interrupt(slots, died=False)
        slots = slots[self.table.body.id[slots] == ids]
        self.log.add(EventKind.DESPAWNED, slots)
        self.tasks.order(slots, Order.NONE)
        self.scheduler.relist(slots)
        self.memories.extra.forget(slots)
        self.table.free_slots(slots)

    def settle(self, aftermath: Aftermath) -> None:
        """Pass on what combat has done, now that it has finished: noises, pain, deaths and revivals, then hooks."""
        if aftermath is QUIET:
            return
        for slot in aftermath.noisy.tolist():
            self.hearing.make_noise(self.table.body.position[slot].copy(), aftermath.noise, slot)
        if aftermath.pain:
            self.hearing.feel(*aftermath.pain)
            self.enemies.note_pain(*aftermath.pain)
        died, changed = aftermath.died, np.concatenate([aftermath.died, aftermath.revived])
        if len(changed):
            self.table.set_alive(died, False)
            self.table.set_alive(aftermath.revived, True)
            self.reservations.release(died)
            self.tasks.order(died, Order.NONE)
            self.memories.forget(changed)
            self.scheduler.relist(changed)
            self.log.add(EventKind.DIED, died, **aftermath.blame)
            self._interrupt(died, died=True)

    def settle_each(self, aftermaths: Iterable[Aftermath]) -> None:
        """`settle` each before the next is made."""
        for aftermath in aftermaths:
            self.settle(aftermath)

    def force_state(self, slots: Integers, name: str) -> None:
        """Move agents to a state, if every one of them has it. The slots must be distinct."""
        groups = self._by_behaviour(slots)
        if sum(len(agents) for _, agents in groups) < len(slots):
            raise ArgumentError("an agent that has no behaviour has no states to force")
        for behaviour, _ in groups:
            if name not in behaviour._state_names:
                advice = suggest(str(name), behaviour._state_names)
                raise ArgumentError(f"{type(behaviour).__name__} has no state {name!r}; {advice}")
        with self.calling_hooks():
            for behaviour, agents in groups:
                behaviour._force(agents, name)

    @contextmanager
    def calling_hooks(self) -> Iterator[None]:
        """Their caller holds slots, so meanwhile the world must not be restored."""
        before, self.in_hook = self.in_hook, True
        try:
            yield
        finally:
            self.in_hook = before

    def _interrupt(self, slots: Integers, *, died: bool) -> None:
        """Let behaviours tidy up after agents that have died or are going. Their hooks may despawn any agent."""
        interruption = None
        for behaviour, agents in self._by_behaviour(slots):
            try:
                with self.calling_hooks():
                    behaviour._interrupt(agents)
                    if died:
                        behaviour._handle_death(agents[agents.exists])
            except BehaviourError as error:  # Raised here, it would leave a step or a despawning half done.
                self.clock.defer(error)
            except KeyboardInterrupt as error:  # The other behaviours' dead must not be left with actions running.
                interruption = error
        if interruption:
            raise interruption

    def _by_behaviour(self, slots: Integers) -> list[tuple[Behaviour, Any]]:
        parts = self.profiles.split(slots)
        return [(profile.behaviour, self.group(self, slots[rows])) for profile, rows in parts if profile.number]
