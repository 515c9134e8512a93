"""The parts of a world, and the step that runs them in turn."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Floats, Integers
from navai._errors import BehaviourError
from navai._native import core
from navai.navmesh import NavMesh
from navai.world._agents import Agents
from navai.world._bodies import Bodies
from navai.world._clues import Clues
from navai.world._combat import Combat
from navai.world._errands import Errands
from navai.world._events import EventKind, EventLog
from navai.world._hearing import Hearing
from navai.world._host_sight import HostSight
from navai.world._minds import DEFAULT_AGENT, Cohort, Minds, body_values
from navai.world._occluders import Occluders
from navai.world._search import Searches
from navai.world._sharing import SIMULATIONS
from navai.world._table import HEIGHT_SHARE, Order, Stance, Table
from navai.world._traces import Traces
from navai.world.settings.groups import CrowdSettings

if TYPE_CHECKING:
    from navai.world._recording._recorder import Recorder
    from navai.world._snapshot import Identities
    from navai.world._world import World

PHASES = ("commands", "sense", "think", "plan", "move", "projectiles")
_GOLDEN_RATIO = 0.6180339887


class Simulation:
    """All of a world's state. `World` is its public face."""

    time: float
    table: Table
    bodies: Bodies
    minds: Minds
    recorder: "Recorder | None" = None

    def __init__(self, world: "World", mesh: NavMesh, seed: int, threads: int, settings: CrowdSettings) -> None:
        self.world, self.mesh, self.threads, self.settings = world, mesh, threads, settings
        self.time = 0.0
        self.random = np.random.Generator(np.random.PCG64(seed))
        self.table = Table()
        self.log = EventLog()
        self.traces = Traces(self)
        self.bodies = Bodies(self)
        self.errands = Errands(self)
        self.searches = Searches(self)
        self.combat = Combat(self)
        self.minds = Minds(self)
        self.hearing, self.clues, self.occluders = Hearing(self), Clues(self), Occluders(self)
        self.host_sight = HostSight(self)
        self.timings = dict.fromkeys(PHASES, 0.0)  # For people to read; nothing here depends on them.
        self.saves: dict[Path, tuple[str, Identities]] = {}  # The hash of the last snapshot saved to each file.
        self._turns: list[tuple[Cohort, Agents, float]] = []
        self._failure: BaseException | None = None
        SIMULATIONS[id(self)] = self

    @property
    def scene(self) -> core.Scene:
        """What blocks sight and shots now."""
        return self.occluders.scene()[0]

    def note(self, kinds: ArrayLike, slots: Integers, **fields: ArrayLike) -> None:
        """Log an event for each of some agents."""
        self.log.add(kinds, slots, self.table.columns["id"][slots], **fields)

    def spawn(self, points: Floats, behaviour: object, team: str, facings: Floats, external: bool) -> Agents:
        """Add agents. If any cannot be placed, or a hook raises, none is added."""
        table = self.table
        thinker = None if behaviour is None else self.minds.check(behaviour)
        settings = DEFAULT_AGENT if thinker is None else thinker.settings.agent
        if self.bodies.edits_pending and not external:
            self.bodies.check_places(points, np.zeros(len(points), np.int32), "spawn")
        self.bodies.catch_up()  # Any edit to the navmesh is taken in before there are unplaced agents to carry over.
        used, last_id = table.used, table.last_id
        slots = table.take_slots(len(points))
        columns, sizes = table.columns, self.mesh.settings
        values = body_values(settings) | {
            "position": points,
            "facing": facings,
            "home_facing": facings,
            "last_position": points - self.mesh._live.grid.origin,
            "radius": sizes.agent_radius,
            "height": sizes.agent_height * HEIGHT_SHARE,
            "stance": Stance.WALK,
            "alive": True,
            "external": external,
            "squeezes": True,
            "polygon": -1,
            "walls": -1,
            "until_decision": columns["id"][slots] * _GOLDEN_RATIO % 1 * self.settings.decision_interval,
            "health": settings.health,
            "entered_at": self.time,
        }
        try:
            for name, value in values.items():
                columns[name][slots] = value
            if not external:
                self.bodies.place(slots, points, "spawn")
            columns["team"][slots] = self.bodies.team_numbers([team])
        except BaseException:
            table.free_slots(slots)
            table.resize(used)
            table.last_id = last_id
            raise
        columns["home"][slots] = columns["position"][slots]
        if thinker is not None:
            columns["cohort"][slots] = self.minds.cohort_for(thinker).number
            for name, (_, default) in thinker._columns.items():
                columns["own " + name][slots] = default
        self.minds.forget(slots)
        self.note(EventKind.SPAWNED, slots)
        agents = Agents(self, slots)
        if thinker is not None and len(slots):
            try:
                thinker._start(agents)
            except BaseException:
                self.despawn(agents[agents.exists]._slots)
                self.log.drop(agents.id)
                raise
        return agents

    def despawn(self, slots: Integers) -> None:
        """Remove agents. The slots must be distinct."""
        ids = self.table.columns["id"][slots]
        self.minds.interrupt(slots)
        slots = slots[self.table.columns["id"][slots] == ids]
        self.note(EventKind.DESPAWNED, slots)
        self.bodies.order(slots, Order.NONE)
        self.minds.forget(slots)
        self.table.free_slots(slots)

    def advance(self, dt: float) -> None:
        """Run one short step. If a behaviour raises, the step is finished before that is passed on."""
        self.time += dt
        phases: tuple[Callable[[float], None], ...] = (
            self._apply_commands,
            self._sense,
            self._think,
            self.bodies.plan,
            self.bodies.move,
            self.combat.advance,
        )
        timings, started = self.timings, perf_counter()
        for name, phase in zip(PHASES, phases, strict=True):
            phase(dt)
            finished = perf_counter()
            timings[name] += finished - started
            started = finished
        if failure := self._failure:
            self._failure = None
            raise failure

    def _apply_commands(self, _: float) -> None:
        self.bodies.catch_up()
        self.errands.advance()

    def _sense(self, _: float) -> None:
        self._turns = self.minds.turns_due()
        for cohort, agents, _elapsed in self._turns:
            self.minds.sense(cohort, agents)

    def _think(self, _: float) -> None:
        for cohort, agents, elapsed in self._turns:
            if cohort.members is None:  # Some may have died or gone since the turns were listed.
                agents = agents[agents.exists]
                agents = agents[agents.alive]
            try:
                cohort.behaviour._think(agents, elapsed)
            except BehaviourError as error:
                self._failure = self._failure or error
            except BaseException as error:  # Such as `sys.exit()`, or a second Ctrl-C. The world may yet be saved.
                self._failure = error
                return
