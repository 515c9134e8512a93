"""The one place that joins the systems, and that calls a behaviour: the phases of a step, births and deaths."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers, suggest
from navai._errors import ArgumentError, BehaviourError
from navai.navmesh import NavMesh
from navai.world.settings.groups import CrowdSettings
from navai.world.state.behaviour import Behaviour, is_private
from navai.world.state.blackboard import Blackboard
from navai.world.state.clock import Clock
from navai.world.state.columns import rows_by_number
from navai.world.state.events import NO_EVENTS, TRANSITION_JOINER, EventKind, EventLog
from navai.world.state.kinds import Order
from navai.world.state.names import Names
from navai.world.state.objects import Objects
from navai.world.state.profiles import Profile, Profiles
from navai.world.state.saved import Part
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.state.texts import Texts
from navai.world.state.traces import Traces
from navai.world.systems.combat.aftermath import QUIET, Aftermath, Wounds
from navai.world.systems.combat.blasts import Blasts
from navai.world.systems.combat.blows import Blows
from navai.world.systems.combat.guns import Guns
from navai.world.systems.combat.health import Health
from navai.world.systems.combat.projectiles import Projectiles
from navai.world.systems.crouching import Crouching
from navai.world.systems.cues import Cues
from navai.world.systems.doors import Doors
from navai.world.systems.hazards import Hazards
from navai.world.systems.movement import Movement
from navai.world.systems.perception.clues import Clues
from navai.world.systems.perception.enemies import Enemies
from navai.world.systems.perception.hearing import Hearing
from navai.world.systems.perception.memory import Memories
from navai.world.systems.perception.sight import Sight
from navai.world.systems.perception.stimuli import Stimuli
from navai.world.systems.reservations import Reservations
from navai.world.systems.scheduler import Scheduler, Turn
from navai.world.systems.stations import Stations
from navai.world.systems.tasks.runner import Tasks
from navai.world.systems.visibility.lines import Visibility

PHASES = ("commands", "sense", "think", "plan", "move", "projectiles")
_LONGEST_CHAIN = 100


class Simulation:
    """All of a world's state and systems. `World` is its public face.

    Args:
        world: That face, which this only holds for its agents.
        group: Makes the `Agents` that a behaviour is given, from this and some slots, and perhaps their ids and epoch.
    """

    def __init__(
        self,
        world: Any,
        group: Callable[..., Any],
        mesh: NavMesh,
        settings: CrowdSettings,
        *,
        seed: int,
        threads: int,
    ) -> None:
        np.unique(np.zeros(0))  # Its first call imports numpy.ma, which would cost some step 13 ms.
        self.world, self.group, self.mesh, self.settings, self.threads = world, group, mesh, settings, threads
        self.table = table = Table()
        self.clock = clock = Clock(seed)
        self.teams, self.texts, self.traces = teams, texts, traces = Teams(table), Texts(), Traces(clock)
        self.log, self.profiles = log, profiles = EventLog(table, texts), Profiles(table)
        self.names, self.objects, self.blackboard = Names(table), Objects(table, profiles), Blackboard()

        live = mesh._live
        self.visibility = visibility = Visibility(table, clock, live, threads)
        self.movement = movement = Movement(table, log, mesh, settings, threads)
        self.memories, self.stimuli = memories, stimuli = Memories(table, clock, threads), Stimuli(table, clock, texts)
        self.clues = Clues(teams, log)
        self.hearing = hearing = Hearing(
            table, clock, teams, texts, log, traces, stimuli, profiles, visibility, memories, live, threads
        )
        self.sight = Sight(
            table, clock, teams, log, stimuli, profiles, visibility, memories, hearing, self.clues, threads
        )
        self.enemies = Enemies(table, clock, teams, profiles, visibility, memories, movement.graph, threads)
        self.health, self.blows = Health(table, log), Blows(table, clock, teams, log, visibility)
        self.blasts = Blasts(table, teams, log, visibility, threads)
        self.projectiles = Projectiles(table, teams, log, traces, visibility, self.blasts)
        self.guns = Guns(table, clock, profiles, visibility, self.projectiles)
        self.hazards, self.cues = Hazards(table, clock, live), Cues(table, clock, texts, log)
        self.doors = Doors(table, clock, teams, texts, log, self.cues, movement, live)
        self.crouching = Crouching(table, movement, live)
        self.stations, self.reservations = Stations(), Reservations(table)
        self.scheduler = Scheduler(table, clock, profiles)
        self.tasks = Tasks(table, clock, profiles, movement, threads)
        self.tasks.make_all(**vars(self))
        # In the order that they load.
        self.parts: tuple[Part, ...] = (
            *(clock, table, teams, texts, profiles, self.scheduler, log, self.names, self.objects, self.blackboard),
            *(movement, visibility.occluders, memories, stimuli, self.clues, self.health, self.projectiles, self.guns),
            *(self.blows, self.hazards, self.cues, self.doors, self.stations, self.reservations, self.tasks),
        )

        self.systems: list[Callable[[Any, float], object]] = []  # The game's own.
        self.shown_events = NO_EVENTS  # To those, while they run.
        self.stand_in: Callable[[], None] | None = None  # For them, in a replay.
        self.timings = dict.fromkeys(PHASES, 0.0)  # For people to read; nothing here depends on them.
        self.in_hook = False
        self.recorder: Any = None
        self.saves: dict[Any, Any] = {}  # By file, what is known of the last snapshot that was saved to it.
        self.replacements = 0  # How often a behaviour has been replaced.
        self.replaced: dict[int, list[Any]] = {}  # By the old one's id, what took its place.
        self._turns: list[tuple[Profile, Any, float]] = []
        self._changes: list[tuple[Any, Behaviour | None]] = []  # Of behaviour, which wait for hooks to return.

    def advance(self, dt: float) -> None:
        """Run one short step. If a behaviour raises, the step is finished before that is passed on."""
        self.clock.time += dt
        phases = (
            ("commands", self._take_in),
            ("sense", self._sense),
            ("commands", self._run_tasks),  # They act on what has just been sensed, and behaviours on how they went.
            ("think", self._think),
            ("plan", self.movement.plan),
            ("move", self._move),
            ("projectiles", self._hit),
            ("think", self._run_systems),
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
        self.doors.catch_up()
        self.read_settings()
        self.stimuli.sweep()
        self.texts.sweep((self.log, self.stimuli, self.cues))

    def _sense(self, _: float) -> None:
        turns = self.scheduler.turns_due()
        if self.profiles.any_overrides:
            turns = [
                Turn(each, slots[rows], ids[rows], elapsed)
                for _, slots, ids, elapsed in turns
                for each, rows in self.profiles.split(slots)
            ]
        epoch = self.table.epoch
        self._turns = [(profile, self.group(self, slots, ids, epoch), dt) for profile, slots, ids, dt in turns]
        for turn in turns:
            if turn.profile.senses:
                self.sight.sense(turn.profile, turn.slots)

    def _run_tasks(self, _: float) -> None:
        self.settle_each(self.tasks.advance())

    def _think(self, _: float) -> None:
        for profile, agents, elapsed in self._turns:
            if not self.scheduler.is_listed(profile.base):
                agents = agents[agents.exists]
                agents = agents[agents.alive & agents.has_behaviour(profile.behaviour)]
            try:
                self.enemies.keeping = self.in_hook = True
                profile.run(profile.behaviour._think, agents, elapsed)
            except BehaviourError as error:
                self.clock.defer(error)
            except BaseException as error:  # Such as `sys.exit()`, or a second Ctrl-C. The world may yet be saved.
                self.clock.failure = error
                return
            finally:
                self.enemies.keeping = self.in_hook = False
                if self._changes:
                    self._change_behaviours()

    def _move(self, dt: float) -> None:
        self.movement.move(dt)
        self.crouching.advance()
        self.doors.advance(dt)

    def _hit(self, dt: float) -> None:
        self.settle(self.blows.land())
        self.settle(self.projectiles.fly(dt))
        self.settle(self.hazards.advance(dt))

    def _run_systems(self, dt: float) -> None:
        self.shown_events = self.log.show(wanted=bool(self.systems))
        try:
            if self.stand_in:
                self.stand_in()
            elif self.recorder is not None:
                self.recorder._take_systems(partial(self._call_systems, dt) if self.systems else None)
            elif self.systems:
                self._call_systems(dt)
        finally:
            self.shown_events = NO_EVENTS

    def _call_systems(self, dt: float) -> None:
        for system in tuple(self.systems):
            try:
                system(self.world, dt)
            except BehaviourError as error:
                self.clock.defer(error)
            except Exception as error:
                name = getattr(system, "__qualname__", type(system).__name__)
                failure = BehaviourError(f"the system {name} raised {type(error).__name__}: {error}")
                failure.__cause__ = error
                self.clock.defer(failure)

    def read_settings(self) -> None:
        """Pass on any changes to behaviours' settings."""
        for agents, column, value in self.profiles.changes():
            self.tune(agents, column, value)

    def tune(self, slots: Integers, column: str, value: float) -> None:
        """Pass on a behaviour's body setting, to those who do not override it."""
        self.movement.tune(self.profiles.heeding(slots, column), column, value)

    def override(self, slots: Integers, values: Mapping[Any, Any] | None) -> None:
        """Add to agents' overrides or, given None, drop them."""
        self.read_settings()
        for agents, column, value in self.profiles.override(slots, values):
            self.movement.tune(agents, column, value)

    def spawn(
        self, points: Floats, given: object, team: str, facings: Floats, external: bool, size: str, name: str | None
    ) -> Any:
        """Add agents. If any cannot be placed, or a hook raises, none is added."""
        table, behaviour = self.table, None if given is None else self.profiles.check(given)
        profile = self.profiles.find(behaviour) or Profile(behaviour, -1)
        if name is not None:
            self.names.check_free([name], [])
        filter_number = self.movement.prepare_to_spawn(points, external, size)
        used = table.used
        slots = table.take_slots(len(points))
        try:
            self.movement.spawn(slots, points, facings, external, filter_number, profile.read())
            table.set_teams(slots, self.teams.numbers([team]))
        except BaseException:
            table.give_back(slots, used)
            raise
        self.health.set(slots, profile.settings.agent.health)
        self.names.spawn(slots)
        if name is not None:
            self.names.give(slots.tolist(), [name])
        self.doors.reconsider(slots)
        if behaviour is not None:
            self._enrol(slots, profile)
        self.scheduler.spawn(slots)
        self.memories.forget(slots)
        self.log.add(EventKind.SPAWNED, slots)
        agents = self.group(self, slots)
        if behaviour is not None and len(slots):
            try:
                with self.calling_hooks():
                    profile.run(behaviour._start, agents)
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
        if profile.behaviour.leaves_hazards:
            self.movement.tune(slots, "leaves_hazards", True)

    def change_behaviour(self, slots: Integers, given: object) -> None:
        """Give distinct agents another behaviour, or none: at once, or as soon as the hooks that are running return."""
        self._changes.append((self.group(self, slots), None if given is None else self.profiles.check(given)))
        if not self.in_hook:
            self._change_behaviours()

    def _change_behaviours(self) -> None:
        """A hook's error waits for the end of the step, as one from `on_death` does."""
        self.in_hook = True
        try:
            for _ in range(_LONGEST_CHAIN):
                changes, self._changes = self._changes, []
                for agents, behaviour in changes:
                    agents = agents[agents.exists]
                    self._hand_over(agents[~agents.has_behaviour(behaviour)], behaviour)
                if not self._changes:
                    return
            self.clock.defer(BehaviourError(f"hooks changed agents' behaviour {_LONGEST_CHAIN} times in a chain"))
        finally:
            self.in_hook, self._changes = False, []

    def _hand_over(self, agents: Any, behaviour: Behaviour | None) -> None:
        for profile, own in self._by_behaviour(agents._slots):
            self._try(profile, profile.behaviour._leave, own)
        self._interrupt(agents[agents.exists]._slots, died=False)
        slots, table, profiles = agents[agents.exists]._slots, self.table, self.profiles
        if not len(slots):
            return
        self.read_settings()
        columns, states = {} if behaviour is None else behaviour._columns, self.scheduler.state_of(slots)
        kept = [
            (name, slots[rows], table.own[name][slots[rows]])
            for old, rows in profiles.split(slots)
            for name in (old.behaviour._columns.keys() & columns.keys() if old.number else ())
            if not is_private(name)
        ]
        self.objects.rename(slots, {}, () if behaviour is None else behaviour._object_starts)
        self.tasks.stop(slots)
        self.reservations.release(slots)
        self.scheduler.relist(slots)
        profiles.withdraw(slots)
        profile = profiles.find(behaviour) or Profile(behaviour, -1)
        for column, value in (profile.read() | {"leaves_hazards": False}).items():
            self.movement.tune(slots, column, value)
        if behaviour is not None:
            self._enrol(slots, profile)
        for name, own, values in kept:
            table.own[name][own] = values
        self.scheduler.enter_state(slots, "")
        self.scheduler.relist(slots)
        self.memories.resume(slots) if profile.senses else self.memories.forget(slots)
        if behaviour is None:
            return
        agents = self.group(self, slots)
        self._try(profile, behaviour._start, agents[agents.alive])
        slots, states = slots[agents.exists], states[agents.exists]
        for change in sorted(set(zip(states.tolist(), (now := self.scheduler.state_of(slots)).tolist(), strict=True))):
            if any(change):
                self.announce(slots[(states == change[0]) & (now == change[1])], (*change, type(behaviour).__name__))

    def announce(self, slots: Integers, change: tuple[str, str, str]) -> None:
        """Raise the event for a change of state: from, to and why."""
        name = self.texts.number(TRANSITION_JOINER.join(change))
        self.log.add(EventKind.STATE_CHANGED, slots, name=name, value=self.clock.time)

    def despawn(self, slots: Integers) -> None:
        """Remove agents. The slots must be distinct."""
        ids = self.table.body.id[slots]
        self._interrupt(slots, died=False)
        slots = slots[self.table.body.id[slots] == ids]
        self.log.add(EventKind.DESPAWNED, slots)
        self.tasks.order(slots, Order.NONE)
        self.scheduler.relist(slots)
        self.memories.extra.forget(slots)
        self.names.despawn(slots)
        self.objects.forget(slots)
        self.table.free_slots(slots)

    def settle(self, aftermath: Aftermath) -> None:
        """Pass on what combat has done, once it has finished: noises, wounds, pain, deaths and revivals, then hooks."""
        if aftermath is QUIET:
            return
        if aftermath.noises:
            self.hearing.make_noises(aftermath.noises)
        if aftermath.pushes:
            self.movement.push(*aftermath.pushes)
        for wounds in aftermath.wounds:
            self._wound(wounds)
        if pain := aftermath.pain:
            self.hearing.feel(pain.slots, pain.sources, pain.source_ids, pain.cause)
            self.enemies.note_pain(pain.slots, pain.sources, pain.source_ids)
        if len(died := aftermath.died) or len(aftermath.revived):
            changed = np.concatenate([died, aftermath.revived])
            self.table.set_alive(died, False)
            self.table.set_alive(aftermath.revived, True)
            self.reservations.release(died)
            self.blows.cancel(died)
            self.cues.end(died)
            self.tasks.order(died, Order.NONE)
            self.memories.forget(changed)
            self.scheduler.relist(changed)
            self.log.add(EventKind.DIED, died, point=self.table.body.position[died], **aftermath.blame)
            self.log.add(EventKind.REVIVED, aftermath.revived)
            self._interrupt(died, died=True)

    def _wound(self, wounds: Wounds) -> None:
        """One whose behaviour has `on_damage` takes its hits one by one, so that the hook sees its health as it is."""
        body = self.table.body
        if not any(
            profile.number and profile.behaviour._screens_damage for profile, _ in self.profiles.split(wounds.slots)
        ):
            self.settle(self.health.take(wounds))
            return
        ids, order = body.id[wounds.slots], np.argsort(wounds.slots, kind="stable")
        rounds = np.empty(len(order), np.intp)
        rounds[order] = np.arange(len(order)) - np.searchsorted(wounds.slots[order], wounds.slots[order])
        for _, rows in rows_by_number(rounds):
            hits, theirs = wounds[rows], ids[rows]
            amounts = hits.amounts.copy()
            for profile, some in list(self.profiles.split(hits.slots)):
                if profile.number and profile.behaviour._screens_damage:
                    body = self.table.body  # A hook that spawns may have made the table grow.
                    some = np.arange(len(amounts))[some]
                    some = some[(body.id[hits.slots[some]] == theirs[some]) & body.alive[hits.slots[some]]]
                    amounts[some] = self._screened(profile, hits[some])
            self.settle(self.health.take(replace(hits, amounts=amounts)[self.table.body.id[hits.slots] == theirs]))

    def _screened(self, profile: Profile, hits: Wounds) -> Any:
        if not len(hits.slots):
            return hits.amounts
        known = (hits.source_ids != 0) & (self.table.body.id[hits.sources] == hits.source_ids)
        agents = self.group(self, hits.slots)
        sources = agents._found(np.where(known, hits.sources, -1).astype(np.int32))
        with self.calling_hooks():
            amounts = self._try(profile, profile.behaviour._screen_damage, agents, hits.amounts.copy(), sources)
        return hits.amounts if amounts is None else amounts

    def settle_each(self, aftermaths: Iterable[Aftermath]) -> None:
        """`settle` each before the next is made."""
        for aftermath in aftermaths:
            self.settle(aftermath)

    def force_state(self, slots: Integers, name: str) -> None:
        """Move agents to a state, if every one of them has it. The slots must be distinct."""
        groups = self._by_behaviour(slots)
        if sum(len(agents) for _, agents in groups) < len(slots):
            raise ArgumentError("an agent that has no behaviour has no states to force")
        for behaviour in (profile.behaviour for profile, _ in groups):
            if name not in behaviour._state_names:
                advice = suggest(str(name), behaviour._state_names)
                raise ArgumentError(f"{type(behaviour).__name__} has no state {name!r}; {advice}")
        with self.calling_hooks():
            for profile, agents in groups:
                profile.run(profile.behaviour._force, agents, name)

    @contextmanager
    def calling_hooks(self) -> Iterator[None]:
        """Their caller holds slots, so meanwhile the world must not be restored."""
        before, self.in_hook = self.in_hook, True
        try:
            yield
        finally:
            self.in_hook = before
            if self._changes and not before:
                self._change_behaviours()

    def _try(self, profile: Profile, hook: Callable[..., Any], *arguments: Any) -> Any:
        """Call a hook whose error, if raised here, would leave work half done."""
        try:
            return profile.run(hook, *arguments)
        except BehaviourError as error:
            self.clock.defer(error)
            return None

    def _interrupt(self, slots: Integers, *, died: bool) -> None:
        """Let behaviours tidy up after agents that have died or are going. Their hooks may despawn any agent."""
        interruption, groups = None, self._by_behaviour(slots)
        with self.calling_hooks():
            for profile, agents in groups:
                try:
                    profile.run(profile.behaviour._interrupt, agents)
                    if died:
                        profile.run(profile.behaviour._handle_death, agents[agents.exists])
                except BehaviourError as error:  # Raised here, it would leave a step or a despawning half done.
                    self.clock.defer(error)
                except KeyboardInterrupt as error:  # The other behaviours' dead must not be left with actions running.
                    interruption = error
        if interruption:
            raise interruption

    def _by_behaviour(self, slots: Integers) -> list[tuple[Profile, Any]]:
        return [
            (profile, self.group(self, slots[rows])) for profile, rows in self.profiles.split(slots) if profile.number
        ]
