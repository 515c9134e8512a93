"""Rays against the level, its doors and obstacles, and agents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import (
    Booleans,
    Floats,
    Integers,
    as_choice,
    as_flag,
    as_name,
    as_point_pairs,
    as_reaches,
    read_only,
)
from navai._errors import ArgumentError, BadIndexError
from navai._native import core
from navai.world.api.agents import Agent, Agents
from navai.world.step import Simulation

Scenery: TypeAlias = Literal["solid", "opaque", "none"]
_BLOCKS = {"solid": core.BLOCKS_BODIES, "opaque": core.BLOCKS_SIGHT, "none": 0}


@dataclass(frozen=True, eq=False)
class Hit:
    """What a ray met in a world. It is true if the ray hit.

    Attributes:
        hit: Whether it met anything.
        distance: Metres to the hit; infinite for a miss.
        point: Shape (3,); NaN for a miss.
        normal: Of unit length and facing the ray, shape (3,); NaN for a miss.
        node: The name of the level's node, the door, the obstacle or the occluder that it met, or None.
        agent: The agent that it met, or None.
    """

    hit: bool
    distance: float
    point: Floats
    normal: Floats
    node: str | None
    agent: Agent | None

    def __bool__(self) -> bool:
        return self.hit


@dataclass(frozen=True, eq=False)
class Hits:
    """`Hit`'s fields as arrays. Index it, or loop over it, for `Hit`s.

    Attributes:
        rays: The ray that each row belongs to.
        agents: Where a row is not an agent, `exists` is false.
    """

    rays: Integers
    hit: Booleans
    distances: Floats
    points: Floats
    normals: Floats
    node_names: NDArray[np.object_]
    agents: Agents

    def __len__(self) -> int:
        return len(self.rays)

    def __getitem__(self, row: int) -> Hit:
        if not isinstance(row, int | np.integer) or not -len(self) <= row < len(self):
            raise BadIndexError(f"these {len(self):,} hits take a number under that as an index, not {row!r:.60}")
        hit, node = bool(self.hit[row]), self.node_names[row]
        agent = self.agents[row] if hit and node is None else None
        return Hit(hit, float(self.distances[row]), self.points[row], self.normals[row], node, agent)

    def __iter__(self) -> Iterator[Hit]:
        return (self[row] for row in range(len(self)))


def blocks_of(scenery: object) -> int:
    """The core's flags for a kind of scenery."""
    return _BLOCKS[as_choice("scenery", scenery, _BLOCKS)]


def cast_rays(
    simulation: Simulation,
    origins: ArrayLike,
    directions: ArrayLike,
    *,
    max_distance: ArrayLike,
    scenery: Scenery,
    agents: bool,
    ignore: Agent | Agents | None,
    ignore_team: str | None,
    all_hits: bool,
) -> Hits:
    """See `World.raycasts`."""
    starts, headings = as_point_pairs("origins", origins, "directions", directions)
    count, body, teams = len(starts), simulation.table.body, simulation.teams
    if not (lengths := np.linalg.norm(headings, axis=1, keepdims=True)).all():
        raise ArgumentError("a direction is (0, 0, 0); each ray needs one")
    headings = headings / lengths
    reaches = as_reaches(max_distance, count)
    rays = Agents(simulation, np.zeros(count, np.int32))  # It checks that there is one to ignore, or one for each.
    ids = np.full(count, -1, np.int32) if ignore is None else body.id[rays._rows(rays._others("ignore", ignore))]
    spared = -1 if ignore_team is None else teams.find(as_name("ignore_team", ignore_team))

    _, shapes = simulation.visibility.occluders.scene()
    rows, distances, normals, triangles, prisms, slots = simulation.visibility.cast(
        starts,
        headings,
        reaches,
        np.zeros(count),
        (np.full(count, spared, np.int32), ids),
        core.Relations(),
        blocks=blocks_of(scenery),
        agents=as_flag("agents", agents),
        every=as_flag("all_hits", all_hits),
    )
    hit, level = np.isfinite(distances), simulation.mesh.level
    nodes, names = level.nodes, np.full(len(rows), None, np.object_)
    names[triangles >= 0] = [nodes[node].name for node in level.triangle_nodes[triangles[triangles >= 0]].tolist()]
    names[prisms >= 0] = [shapes[prism].name for prism in prisms[prisms >= 0].tolist()]
    return Hits(
        read_only(rows),
        read_only(hit),
        read_only(distances),
        read_only(starts[rows] + headings[rows] * np.where(hit, distances, np.nan)[:, None]),
        read_only(normals),
        read_only(names),
        Agents(simulation, np.maximum(slots, 0), np.where(slots >= 0, body.id[slots], -1)),
    )
