"""Behaviours at work: whose turn it is to sense and to think."""

import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Integers, suggest
from navai._errors import ArgumentError, BehaviourError
from navai._native import core
from navai.world._agents import Agents
from navai.world._attributes import body_point, sight_points
from navai.world._events import EventKind
from navai.world._protocol import Thinker
from navai.world._table import ANATOMY
from navai.world.settings.base import Settings
from navai.world.settings.groups import AgentSettings, VisionSettings, pack_hearing, pack_vision

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

# Turns are staggered over shifts. Slots go to them in blocks, because a turn costs Python about the same for one
# agent as for hundreds: a few guards should all think on the same step.
SHIFTS = 6
_BLOCK = 256

_BODY_SETTINGS = {
    "speed": "max_speed",
    "acceleration": "acceleration",
    "turn_rate": "turn_rate",
    "replan_interval": "replan_interval",
}
DEFAULT_AGENT, DEFAULT_VISION = AgentSettings(), VisionSettings()


def body_values(settings: AgentSettings) -> dict[str, float]:
    """The columns that settings fill."""
    return {column: getattr(settings, name) for name, column in _BODY_SETTINGS.items()}


@dataclass
class Cohort:
    """A behaviour in one world."""

    behaviour: Thinker
    number: int
    last_turns: list[float]  # By shift.
    applied: dict[str, float]  # The body settings that its agents were last given.
    vision: NDArray[np.float32] = field(init=False)
    hearing: NDArray[np.float32] = field(init=False)
    interval: float = field(init=False)
    members: list[tuple[int, Integers]] | None = None  # The living, by shift; None when that is out of date.


@dataclass(frozen=True)
class Sightings:
    """The separate checks behind seeing, with a row for each observer and target."""

    in_range: Booleans
    in_frustum: Booleans
    in_radius: Booleans
    clear: Booleans  # Head, chest and waist.
    line_of_sight: Booleans
    visible: Booleans


class Minds:
    """A world's behaviours. The column `cohort` holds 0 for an agent that has none."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table = simulation, simulation.table
        self.cohorts: list[Cohort] = []
        self.known: WeakValueDictionary[int, Thinker] = WeakValueDictionary()  # All that have ever served here.
        self.state_names = np.array([""])  # The column `state` indexes this.
        self._settings_seen = -1
        self.in_hook = False  # One that a call between steps has set off.

    @contextmanager
    def calling_hooks(self) -> Iterator[None]:
        """Their caller holds slots, so meanwhile the world must not be restored."""
        before, self.in_hook = self.in_hook, True
        try:
            yield
        finally:
            self.in_hook = before

    @staticmethod
    def as_behaviour(behaviour: object) -> Thinker:
        """Raise unless this is one."""
        if not isinstance(behaviour, Thinker):
            advice = f"; call it, as in {behaviour.__name__}()" if isinstance(behaviour, type) else ""
            raise ArgumentError(f"behaviour must be an AgentBehaviour, not {reprlib.repr(behaviour)}{advice}")
        return behaviour

    @classmethod
    def as_behaviours(cls, behaviours: object) -> list[Thinker]:
        """Raise unless these are some."""
        if not isinstance(behaviours, Iterable) or getattr(behaviours, "ndim", 1) == 0:
            raise ArgumentError(f"behaviours must be a list, as in [Guard()], not {reprlib.repr(behaviours)}")
        return [cls.as_behaviour(each) for each in behaviours]

    @staticmethod
    def declared_type(name: str) -> np.dtype[Any] | None:
        """The type of a column of any behaviour that has been imported, or None."""
        return next((kind._columns[name][0] for kind in Thinker._kinds() if name in kind._columns), None)

    def check(self, given: object) -> Thinker:
        """Raise unless agents here can be given this behaviour."""
        behaviour = self.as_behaviour(given)
        for name, (kind, _) in behaviour._columns.items():
            if (known := self._table.types.get("own " + name, kind)) != kind:
                raise BehaviourError(
                    f"{type(behaviour).__name__} declares the column {name!r} as {kind}, "
                    f"but another behaviour here has it as {known}; rename one"
                )
        return behaviour

    def cohort_for(self, behaviour: Thinker) -> Cohort:
        """A behaviour's cohort, made on first use."""
        self.read_settings()
        for cohort in self.cohorts:
            if cohort.behaviour is behaviour:
                return cohort
        self._drop_empty_cohorts()
        return self.add_cohort(behaviour)

    def add_cohort(self, behaviour: Thinker) -> Cohort:
        """Take on a behaviour, with its columns and states."""
        for name, (kind, _) in self.check(behaviour)._columns.items():
            if "own " + name not in self._table.types:
                self._table.add_store("own " + name, kind)
        self.known[id(behaviour)] = behaviour
        fresh = [name for name in behaviour._state_names if name not in self.state_names]
        self.state_names = np.array([*self.state_names, *fresh])
        agent = behaviour.settings.agent
        # Behaviours start on different shifts too, so that several small ones do not all think on one step.
        lags = (np.arange(SHIFTS) + len(self.cohorts)) % SHIFTS / SHIFTS
        cohort = Cohort(
            behaviour,
            len(self.cohorts) + 1,
            (self._simulation.time - lags * agent.think_interval).tolist(),
            body_values(agent),
        )
        self.cohorts.append(cohort)
        self._settings_seen = -1
        return cohort

    def behaviour_of(self, slot: int) -> Thinker | None:
        """An agent's behaviour."""
        number = int(self._table.columns["cohort"][slot])
        return self.cohorts[number - 1].behaviour if number else None

    def state_number(self, name: str) -> int:
        """What the column `state` holds for a state."""
        return int(self.state_names.tolist().index(name))

    def force_state(self, slots: Integers, name: str) -> None:
        """Move agents to a state, if every one of them has it. The slots must be distinct."""
        if not isinstance(name, str):
            raise ArgumentError(f"name must be a state's name, as a string, not {name!r:.60}; a State has a `name`")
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

    def interrupt(self, slots: Integers, *, died: bool = False) -> None:
        """Let behaviours tidy up after agents that have died or are going. Their hooks may despawn any agent."""
        interruption = None
        for behaviour, agents in self._by_behaviour(slots):
            try:
                with self.calling_hooks():
                    behaviour._interrupt(agents)
                    if died:
                        behaviour._mourn(agents[agents.exists])
            except BehaviourError as error:  # Raised here, it would leave a shot or a despawning half done.
                self._simulation._failure = self._simulation._failure or error
            except KeyboardInterrupt as error:  # The other behaviours' dead must not be left with actions running.
                interruption = error
        if interruption:
            raise interruption

    def _by_behaviour(self, slots: Integers) -> list[tuple[Thinker, Agents]]:
        numbers = self._table.columns["cohort"][slots]
        return [
            (self.cohorts[number - 1].behaviour, Agents(self._simulation, slots[numbers == number]))
            for number in np.unique(numbers[numbers > 0]).tolist()
        ]

    def forget(self, slots: Integers) -> None:
        """Empty the memories of agents that have been spawned, have died or are going, and list members afresh."""
        columns = self._table.columns
        columns["tracks"][slots] = columns["focus"][slots] = 0
        columns["focus"]["last_known"][slots], columns["focus"]["unseen_for"][slots] = np.nan, np.inf
        columns["sensed_at"][slots], columns["stood_at"][slots] = self._simulation.time, columns["position"][slots]
        for number in np.unique(columns["cohort"][slots]).tolist():
            if number:
                self.cohorts[number - 1].members = None

    def turns_due(self) -> list[tuple[Cohort, Agents, float]]:
        """Who senses and thinks on this step, and how long it has been since they last did."""
        self.read_settings()
        now, turns = self._simulation.time, []
        for cohort in self.cohorts:
            if cohort.members is None:
                cohort.members = self._list_members(cohort)
            due = [now - last >= cohort.interval - 1e-9 for last in cohort.last_turns]
            if any(due):
                together: dict[float, list[Integers]] = {}  # Shifts that have waited equally long share a turn.
                for shift, slots in cohort.members:
                    if due[shift]:
                        together.setdefault(now - cohort.last_turns[shift], []).append(slots)
                turns += [
                    (cohort, Agents(self._simulation, np.sort(np.concatenate(parts), kind="stable")), elapsed)
                    for elapsed, parts in together.items()
                ]
                cohort.last_turns = [
                    now if is_due else last for is_due, last in zip(due, cohort.last_turns, strict=True)
                ]
        return turns

    def sense(self, cohort: Cohort, agents: Agents) -> None:
        """Bring some agents' meters and memories up to date."""
        if not cohort.behaviour.senses:
            return
        simulation, clear = self._simulation, None
        if simulation.host_sight.function is not None:
            names, (ends, _) = core.sight_lines(*self._senses(cohort, agents))
            wanted = np.ones(len(names), np.bool_)
            clear = names[simulation.host_sight.narrow(wanted, ends[:, 0], ends[:, 1], core.BLOCKS_SIGHT)]
        topped = core.sense(*self._senses(cohort, agents), clear)
        if len(topped):
            detected, found = topped[topped[:, 2] > 0], topped[topped[:, 2] < 0]
            simulation.note(EventKind.DETECTED, detected[:, 0], other=detected[:, 1], other_id=detected[:, 2])
            if len(found):
                simulation.clues.mark_found(found[:, 0], core.UNKNOWN_SOURCE - found[:, 2])

    def _senses(self, cohort: Cohort, agents: Agents) -> tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, float, int]:
        simulation, table = self._simulation, self._table
        return (
            simulation.scene,
            simulation.hearing.acoustics,
            table.bodies,
            table.bytes_of("memory"),
            simulation.clues.rows.view(np.uint8),
            agents._slots,
            ANATOMY,
            cohort.vision,
            cohort.hearing,
            simulation.time,
            simulation.threads,
        )

    def settings_of(self, slot: int) -> tuple[VisionSettings, AgentSettings]:
        """What an agent sees with. One that has no behaviour has the defaults."""
        behaviour = self.behaviour_of(slot)
        return (behaviour.settings.vision, behaviour.settings.agent) if behaviour else (DEFAULT_VISION, DEFAULT_AGENT)

    def sightings(self, observers: Integers, targets: Integers) -> Sightings:
        """What each observer can see of its target right now."""
        simulation = self._simulation
        rows, needed = np.zeros((len(observers), 6), np.bool_), np.zeros(len(observers))
        cohorts = self._table.columns["cohort"][observers]
        kinds = set(cohorts.tolist())
        for number in kinds:
            chosen = cohorts == number if len(kinds) > 1 else slice(None)
            vision, agent = self.settings_of(observers[chosen][0])
            needed[chosen] = vision.rays_needed
            rows[chosen] = core.sightings(
                simulation.scene,
                self._table.bodies,
                self._table.bytes_of("memory"),
                observers[chosen],
                targets[chosen],
                ANATOMY,
                pack_vision(vision, agent),
                simulation.threads,
            )
        if simulation.host_sight.function is not None:
            eyes, marks = body_point(simulation, observers, "head")[:, None], sight_points(simulation, targets)
            rows[:, 3:] = simulation.host_sight.narrow(rows[:, 3:], eyes, marks, core.BLOCKS_SIGHT)
        line = rows[:, 3:].sum(axis=1) >= needed
        visible = (rows[:, 1] | rows[:, 2]) & line & (self._table.columns["dimness"][targets] < 1)
        return Sightings(rows[:, 0], rows[:, 1], rows[:, 2], rows[:, 3:], line, visible)

    def read_settings(self) -> None:
        """Act on any settings that have changed."""
        if self._settings_seen == Settings._changes[0]:
            return
        self._settings_seen = Settings._changes[0]
        columns = self._table.columns
        for cohort in self.cohorts:
            settings: Any = cohort.behaviour.settings
            cohort.vision, cohort.interval = pack_vision(settings.vision, settings.agent), settings.agent.think_interval
            cohort.hearing = pack_hearing(settings.hearing)
            values = body_values(settings.agent)
            for name, value in values.items():
                if value != cohort.applied[name]:  # Otherwise what was set on single agents stands.
                    columns[name][columns["cohort"] == cohort.number] = value
            cohort.applied = values

    def _drop_empty_cohorts(self) -> None:
        """Without this, a game that spawns each agent with a new `Guard()` would slow down for ever."""
        table = self._table
        numbers = table.columns["cohort"][: table.used]
        keep = np.bincount(numbers, minlength=len(self.cohorts) + 1) > 0
        keep[0] = True
        if keep.all():
            return
        numbers[:] = (np.cumsum(keep) - 1)[numbers]
        self.cohorts = [cohort for cohort in self.cohorts if keep[cohort.number]]
        for number, cohort in enumerate(self.cohorts, 1):
            cohort.number = number
        wanted = {"own " + name for cohort in self.cohorts for name in cohort.behaviour._columns}
        for name in [name for name in table.types if name.startswith("own ") and name not in wanted]:
            table.drop_store(name)

    def _list_members(self, cohort: Cohort) -> list[tuple[int, Integers]]:
        columns, used = self._table.columns, self._table.used
        slots = np.flatnonzero((columns["cohort"][:used] == cohort.number) & columns["alive"][:used]).astype(np.int32)
        shifts = slots // _BLOCK % SHIFTS
        return [(shift, slots[shifts == shift]) for shift in np.unique(shifts).tolist()]
