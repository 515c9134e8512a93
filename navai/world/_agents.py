"""Handles to one agent and to many."""

import reprlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, Integers, format_point, read_only
from navai._errors import BadIndexError
from navai.level import Route
from navai.navmesh import Link
from navai.world._attributes import has_target
from navai.world._handle import Handle, gathered
from navai.world._orders import Orders
from navai.world._transitions import Transition

if TYPE_CHECKING:
    from navai.world._world import World

_SLOT_SETTERS = [vars(Handle)[name].__set__ for name in ("_simulation", "_where", "_ids", "_epoch")]


class Agent(Orders):
    """One agent. What is read from it is a copy, which never changes. Once it is despawned, using it raises."""

    __slots__ = ()

    @property
    def world(self) -> "World":
        """The world that it is in."""
        return self._simulation.world

    @property
    def id(self) -> int:
        """A number that no other agent of this world has had. It can be read after the agent has been despawned."""
        return int(self._ids)

    @property
    def exists(self) -> bool:
        """False once it has been despawned."""
        return bool(self._epoch == self._simulation.table.epoch or self._present())

    @property
    def behaviour(self) -> Any:
        """Its `AgentBehaviour`, or None."""
        return self._simulation.minds.behaviour_of(self._checked())

    @property
    def transitions(self) -> tuple[Transition, ...]:
        """Its last eight changes of state, oldest first, each with its reason."""
        behaviour = self._simulation.minds.behaviour_of(self._checked())
        return behaviour._transitions(self) if behaviour else ()

    @property
    def target(self) -> "Agent | None":
        """The agent that its fullest meter is for, or None."""
        slot, simulation = self._checked(), self._simulation
        return (
            Agent(simulation, int(simulation.table.columns["focus"]["target"][slot]))
            if has_target(simulation, slot)
            else None
        )

    @property
    def nearest_enemy(self) -> "Agent | None":
        """The nearest living agent of another team, in a straight line and whether sensed or not; or None."""
        slot = int(self._simulation.combat.nearest_enemies(self._slots)[0])
        return Agent(self._simulation, slot) if slot >= 0 else None

    @property
    def link(self) -> Link | None:
        """The link that it is crossing, or None."""
        number = int(self._simulation.table.columns["link"][self._checked()])
        return Link(self._simulation.mesh._live, number) if number else None

    @property
    def path(self) -> Floats:
        """Where it stands and the corners still to come, shape (n, 3)."""
        return read_only(np.vstack([self.position, self.path_segments().ends[:, 1]]))

    @property
    def patrol_route(self) -> Route | None:
        """The loop that it was last told to patrol, or None."""
        leg = int(self._simulation.table.columns["patrol"][self._checked()])
        return self._simulation.errands.route_of(leg) if leg else None

    def _wrap(self, values: Any) -> Any:
        if isinstance(values, np.ndarray):
            return gathered(values.copy())
        if isinstance(values, float):  # Much quicker than `item`.
            return float(values)
        return values.item() if isinstance(values, np.generic) else values

    def _stale_message(self, missing: int) -> str:
        return f"agent {self._ids} has been despawned, or undone by a restore; check `agent.exists` first"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Agent) and bool(self._ids == other._ids and self._shares_lineage(other))

    def __hash__(self) -> int:
        return int(self._ids)

    def __repr__(self) -> str:
        if not self.exists:
            return f"<Agent {self._ids} (despawned)>"
        doing = self.state or self.move_status.name.lower() if self.alive else "dead"
        return f"<Agent {self._ids} of {self.team!r} at {format_point(self.position)}: {doing}>"


class Agents(Orders):
    """Many agents, with `Agent`'s names on arrays. Index it with a number, a slice, a mask or an array of indices."""

    __slots__ = ()

    @property
    def world(self) -> "World":
        """The world that they are in."""
        return self._simulation.world

    @property
    def id(self) -> Integers:
        """Each one's `Agent.id`, despawned or not; -1 for a row that has no agent, as in `target`."""
        return gathered(self._ids.astype(np.int32))

    @property
    def exists(self) -> Booleans:
        """Which have not been despawned. `agents[agents.exists]` is safe to use."""
        return gathered(self._present())

    @property
    def target(self) -> "Agents":
        """The agent that each one's fullest meter is for. Where there is none, `exists` is false."""
        slots, focus = self._slots, self._simulation.table.columns["focus"]
        return Agents(
            self._simulation,
            focus["target"][slots],
            np.where(has_target(self._simulation, slots), focus["target_id"][slots], -1),
        )

    @property
    def nearest_enemy(self) -> "Agents":
        """Each one's nearest living agent of another team, sensed or not. Where there is none, `exists` is false."""
        slots = self._simulation.combat.nearest_enemies(self._slots)
        ids = np.where(slots >= 0, self._simulation.table.columns["id"][slots], -1)
        return Agents(self._simulation, np.maximum(slots, 0), ids)

    def has_behaviour(self, behaviour: object) -> Booleans:
        """Which are served by one instance or, given a class, by any instance of it or of a subclass."""
        simulation = self._simulation
        serving = (cohort.behaviour for cohort in simulation.minds.cohorts)
        wanted = [isinstance(each, behaviour) if isinstance(behaviour, type) else each is behaviour for each in serving]
        return gathered(np.array([behaviour is None, *wanted])[simulation.table.columns["cohort"][self._checked()]])

    def _wrap(self, values: Any) -> Any:
        return gathered(values)

    def _stale_message(self, missing: int) -> str:
        return f"{missing:,} of these {len(self):,} agents are missing or despawned; use `agents[agents.exists]`"

    def __len__(self) -> int:
        return len(self._where)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Agent: ...
    @overload
    def __getitem__(self, index: slice | ArrayLike) -> "Agents": ...
    def __getitem__(self, index: Any) -> "Agent | Agents":
        try:
            where, ids = self._where[index], self._ids[index]
        except (IndexError, OverflowError, TypeError, ValueError):
            where = None
        if where is None or where.ndim > 1:
            raise BadIndexError(
                f"these {len(self):,} agents take a number under that, a slice, a flag for each or a flat array of "
                f"numbers as an index, not {reprlib.repr(index)}"
            )
        part = (
            Agents(self._simulation, np.ascontiguousarray(where), ids)
            if where.ndim
            else Agent(self._simulation, int(where), int(ids))
        )
        object.__setattr__(part, "_epoch", self._epoch)
        return part

    def __iter__(self) -> Iterator[Agent]:
        """Each that still exists when its turn comes."""
        simulation, table, new = self._simulation, self._simulation.table, object.__new__
        # Filling the slots directly takes a third of the time that the constructor does.
        set_simulation, set_where, set_ids, set_epoch = _SLOT_SETTERS
        for slot, number in zip(self._where.tolist(), self._ids.tolist(), strict=True):
            agent = new(Agent)
            set_simulation(agent, simulation)
            set_where(agent, slot)
            set_ids(agent, number)
            if self._epoch is not table.epoch:
                set_epoch(agent, self._epoch)
                if not agent._present():
                    continue
            set_epoch(agent, table.epoch)
            yield agent

    def __contains__(self, agent: object) -> bool:
        return isinstance(agent, Agent) and self._shares_lineage(agent) and agent._ids in self._ids

    def __repr__(self) -> str:
        return f"<Agents: {len(self):,}>"
