"""The world."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import (
    Floats,
    as_flag,
    as_instance,
    as_name,
    as_number,
    as_point,
    as_points,
    as_seed,
    as_threads,
    read_only,
)
from navai._errors import ArgumentError, BehaviourError
from navai.navmesh import NavMesh
from navai.world import _snapshot
from navai.world._agents import Agent, Agents
from navai.world._attributes import level_directions
from navai.world._events import Events
from navai.world._groups import CrowdSettings
from navai.world._protocol import Thinker
from navai.world._sight import SightExplanation, explain_sight
from navai.world._simulation import PHASES, Simulation
from navai.world._snapshot import Snapshot

LONGEST_SUBSTEP = 1 / 30
LONGEST_STEP = 10.0


class World:
    """Agents on a navmesh. The same seed and the same calls give the same run, on any number of threads.

    Use a world from one thread at a time. Several worlds may share a navmesh, and then share its doors and obstacles.

    Args:
        mesh: Where the agents walk.
        seed: The start of all the world's randomness.
        threads: How many a step may use. By default, all cores.
        settings: How agents plan and get past each other.
    """

    def __init__(
        self, mesh: NavMesh, *, seed: int = 0, threads: int | None = None, settings: CrowdSettings | None = None
    ) -> None:
        crowd = CrowdSettings() if settings is None else as_instance("settings", settings, CrowdSettings)
        self._simulation = Simulation(
            self, as_instance("mesh", mesh, NavMesh), as_seed(seed), as_threads(threads), crowd
        )
        self._stepping = False

    @property
    def mesh(self) -> NavMesh:
        """The navmesh."""
        return self._simulation.mesh

    @property
    def settings(self) -> CrowdSettings:
        """How agents plan and get past each other. They can be changed at any time."""
        return self._simulation.settings

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self._simulation.time

    @property
    def random(self) -> np.random.Generator:
        """Random numbers that are saved with the world. Behaviours should use no others."""
        return self._simulation.random

    @property
    def agents(self) -> Agents:
        """Every agent that there is now, living or dead."""
        return Agents(self._simulation, np.flatnonzero(self._simulation.table.columns["id"]).astype(np.int32))

    @property
    def behaviours(self) -> tuple[Any, ...]:
        """Every `AgentBehaviour` that has agents here. One whose agents have all gone may linger for a time."""
        return tuple(cohort.behaviour for cohort in self._simulation.minds.cohorts)

    @property
    def projectiles(self) -> Floats:
        """Where the projectiles in flight are, shape (n, 3)."""
        return read_only(self._simulation.combat.projectiles["position"].copy())

    @property
    def timings(self) -> dict[str, float]:
        """Wall-clock seconds that each phase of the last step took."""
        return dict(self._simulation.timings)

    def spawn(
        self,
        at: ArrayLike,
        behaviour: Thinker | None = None,
        *,
        team: str = "npc",
        facing: ArrayLike = (0, 0, 1),
        external: bool = False,
    ) -> Agent:
        """Add an agent, on the navmesh near `at`.

        Args:
            behaviour: An `AgentBehaviour`. Without one, the agent does only as it is told.
            team: It senses agents of other teams.
            facing: The way that it looks at first.
            external: Whether the host moves it, by setting its position. It may then be anywhere.

        Raises:
            ArgumentError: `at` is too far from the navmesh.
        """
        return self.spawn_many(as_point("at", at), behaviour, team=team, facing=facing, external=external)[0]

    def spawn_many(
        self,
        points: ArrayLike,
        behaviour: Thinker | None = None,
        *,
        team: str = "npc",
        facing: ArrayLike = (0, 0, 1),
        external: bool = False,
    ) -> Agents:
        """`spawn` for an array of shape (n, 3). If any point is refused, no agent is added."""
        places = as_points("points", points)
        unborn = Agents(self._simulation, np.zeros(len(places), np.int32))
        return self._simulation.spawn(
            places,
            behaviour,
            as_name("team", team),
            level_directions(unborn, "facing", facing),
            as_flag("external", external),
        )

    def step(self, dt: float) -> Events:
        """Advance by `dt` seconds, and return all that has happened since the last step.

        A long step is cut into equal ones of at most 1/30 s, and no step advances by more than 10 s. Zero does nothing.

        Raises:
            BehaviourError: A hook raised. The world is still usable, and the next step returns this one's events.
        """
        seconds = min(as_number("dt", dt, least=0), LONGEST_STEP)
        simulation = self._simulation
        self._refuse_inside_step("step")
        if seconds < 1e-9:
            return Events(simulation, simulation.log.rows()[:0])
        simulation.timings = dict.fromkeys(PHASES, 0.0)
        count = max(math.ceil(seconds / LONGEST_SUBSTEP - 1e-6), 1)
        self._stepping = True
        try:
            for _ in range(count):
                simulation.advance(seconds / count)
        finally:
            self._stepping = False
        events = Events(simulation, simulation.log.rows())
        simulation.log.batches = []
        return events

    def explain_sight(self, observer: Agent, target: Agent) -> SightExplanation:
        """Why one agent does or does not see another right now. Print it, or read its fields."""
        for name, agent in (("observer", observer), ("target", target)):
            if as_instance(name, agent, Agent).world is not self:
                raise ArgumentError(f"{name} is an agent of another world")
        return explain_sight(self._simulation, observer, target)

    def snapshot(self) -> Snapshot:
        """A copy of everything: agents, routes, behaviours' columns and settings, doors, obstacles and random state."""
        self._refuse_inside_step("snapshot")
        return _snapshot.take(self._simulation)

    def restore(self, snapshot: Snapshot, *, behaviours: Iterable[Thinker] = ()) -> None:
        """Go to a snapshot's moment. From there the world steps exactly as the original did.

        Handles to the agents that existed then work again. Others are stale until the world spawns their id anew.

        Args:
            snapshot: One taken on the same navmesh, or on one loaded from its file.
            behaviours: Instances for the snapshot's behaviours, matched by class. Any not given here are taken from
                this world, or else made from the class of that name, if it has been imported.
        """
        self._refuse_inside_step("restore")
        given = [self._simulation.minds.as_behaviour(each) for each in behaviours]
        _snapshot.restore(self._simulation, as_instance("snapshot", snapshot, Snapshot), given)

    def state_hash(self) -> str:
        """A hash of all that `snapshot` holds. Two worlds with one hash will step alike."""
        return _snapshot.digest(self.snapshot())

    def _refuse_inside_step(self, name: str) -> None:
        if self._stepping:
            raise BehaviourError(f"world.{name}() cannot be called during a step, from a hook or from another thread")

    def __repr__(self) -> str:
        return f"<World: {self._simulation.table.count:,} agents at {self.time:.2f} s>"
