"""Spots that agents might go to, and the measures that they are chosen by."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, Integers, as_instance, as_number, read_only
from navai._errors import ArgumentError
from navai.tactics._arguments import as_agents
from navai.world import Agent, Agents, Stance
from navai.world.extension import (
    SIGHT_POINTS,
    STANCE_HEIGHTS,
    Places,
    Scenery,
    blocks_of,
    check_target,
    is_empty,
    per_agent,
    points_for,
    slots_of,
)

Target: TypeAlias = "Agent | Agents | ArrayLike"

# Shares of a body's height and of its radius: the head, the waist, the chest and a shoulder on each side of it.
_HEAD, _CHEST, _WAIST = (SIGHT_POINTS[part] for part in ("head", "chest", "waist"))
_SILHOUETTE = np.array([(_HEAD, 0), (_WAIST, 0), (_CHEST, 0), (_CHEST, -1), (_CHEST, 1)])
_MOST_ACROSS = 200  # Spots from the middle of a sample to its rim.
_NO_POINTS, _NO_DISTANCES = read_only(np.zeros((0, 3))), read_only(np.zeros(0))
_NO_OWNERS = read_only(np.zeros(0, np.int32))
_LONGEST_DETOUR = 3  # A spot is dropped if walking to it takes this many times the way to the sample's far rim.


@dataclass(frozen=True, eq=False, repr=False)
class Spots:
    """Points from `sample_points`, each for one agent. Index it with a mask to keep some.

    A target or a threat is an agent, or the point where someone stands: one for all the agents, or one for each.

    Attributes:
        points: On the navmesh, shape (n, 3).
        owners: The index, in the group that was sampled for, of each one's agent; shape (n,).
        walking_distances: Metres from that agent, as it stood then; shape (n,).
    """

    points: Floats
    owners: Integers
    walking_distances: Floats
    _agents: Agent | Agents

    def distance_to(self, target: Target) -> Floats:
        """Metres in a straight line from each spot to a target's feet."""
        distances: Floats = np.linalg.norm(
            self.points - points_for(self._agents, "target", target)[self.owners], axis=1
        )
        return distances

    def distance_to_claims(self) -> Floats:
        """Metres in a straight line from each spot to the nearest that another agent has claimed; infinite if none."""
        places, distances = Places(self._agents.world), np.full(len(self), np.inf)
        for owner, slot in enumerate(slots_of(self._agents).tolist()):
            rows, claims = self.owners == owner, places.claims_of_others(slot)
            squares = np.square(self.points[rows].T[:, None] - claims.T[..., None]).sum(axis=0)
            distances[rows] = np.sqrt(squares.min(axis=0, initial=np.inf))
        return distances

    def exposure(self, threat: Target, *, stance: Stance = Stance.CROUCH, scenery: Scenery = "solid") -> Floats:
        """How much of its agent would be open to a threat's eye at each spot, from 0 to 1, whichever way that faces.

        Args:
            scenery: What counts as shelter: "solid" for shots, or "opaque" for sight.
        """
        places, blocks, heights = Places(self._agents.world), blocks_of(scenery), self._for_each(self._agents.height)
        eyes = self._part_of("threat", threat, "head")
        across = self._across(eyes)
        up = np.outer(heights * STANCE_HEIGHTS[as_instance("stance", stance, Stance)], (0, 1, 0))
        marks = self._feet() + up * _SILHOUETTE[:, :1, None] + across * _SILHOUETTE[:, 1:, None]
        shares: Floats = places.clear_lines(np.full(marks.shape, eyes), marks, blocks).mean(axis=0)
        return shares

    def can_shoot(self, target: Target) -> Booleans:
        """Whether its agent, standing at each spot, would have nothing solid between its eye and all of a target."""
        places, solid = Places(self._agents.world), blocks_of("solid")
        heights = self._for_each(self._agents.height)
        eyes = self._feet() + np.outer(heights * _HEAD, (0, 1, 0))
        head, chest, waist = (self._part_of("target", target, part) for part in SIGHT_POINTS)
        clear = places.clear_lines(eyes, waist, solid)
        if clear.any():
            # An agent stops a little off its spot, so the line must also be clear from just to each side.
            eyes, head, chest, across = eyes[clear], head[clear], chest[clear], self._across(chest)[clear] / 2
            starts, ends = np.array([eyes, eyes, eyes - across, eyes + across]), np.array([head, chest, chest, chest])
            clear[clear.copy()] = places.clear_lines(starts, ends, solid).all(axis=0)
        return clear

    def claim_best(self, scores: ArrayLike) -> Any:
        """Have each agent in turn claim its highest-scoring spot that is still free. Returns whether each got one.

        The spot is then its `claimed_point`. One that gets none keeps any claim that it had.
        """
        try:
            values = np.broadcast_to(np.asarray(scores, np.float64), len(self))
        except (TypeError, ValueError):
            raise ArgumentError(f"scores must be one number for each of {len(self):,} spots") from None
        if np.isnan(values).any():
            raise ArgumentError("scores holds NaN; drop those spots first, as in spots[mask]")
        places, slots = Places(self._agents.world), slots_of(self._agents)
        found, order = np.zeros(len(slots), np.bool_), np.lexsort((-values, self.owners))
        bounds = np.searchsorted(self.owners[order], np.arange(len(slots) + 1))
        for owner, slot in enumerate(slots.tolist()):
            rows = order[bounds[owner] : bounds[owner + 1]]
            found[owner] = places.claim_first(slot, self.points[rows], values[rows])
        return per_agent(self._agents, found)

    def _across(self, others: Floats) -> Floats:
        """Level vectors as long as each agent's radius, square to the line from its spot to another point."""
        radii = self._for_each(self._agents.radius)
        across = (self.points - others)[:, ::-1] * (1, 0, -1)
        scaled: Floats = across * (radii / np.maximum(np.linalg.norm(across, axis=1), 1e-9))[:, None]
        return scaled

    def _feet(self) -> Floats:
        """Where its agent's would be at each spot, were it to stay as high as it is."""
        return self.points + np.outer(self._for_each(self._agents.altitude), (0, 1, 0))

    def _part_of(self, name: str, target: Target, part: str) -> Floats:
        """A row for each spot."""
        return points_for(self._agents, name, target, part).take(self.owners, axis=0)

    def _for_each(self, values: Any) -> Any:
        """Each spot's agent's value."""
        return np.atleast_1d(values)[self.owners]

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, index: slice | ArrayLike) -> Self:
        try:
            rows = np.arange(len(self))[index if isinstance(index, slice) else np.asarray(index)]
        except IndexError:
            rows = np.zeros((), np.intp)
        if rows.ndim != 1:
            raise ArgumentError(f"spots take a slice, indices, or a mask with a flag for each of {len(self):,}")
        points, owners, walks = self.points.take(rows, axis=0), self.owners[rows], self.walking_distances[rows]
        return type(self)(read_only(points), read_only(owners), read_only(walks), self._agents)

    def __repr__(self) -> str:
        return f"<Spots: {len(self):,}>"


def sample_points(
    agents: Agent | Agents, around: "Target | None" = None, *, radius: float = 10.0, spacing: float = 1.0
) -> Spots:
    """Spots that each agent can walk to without a long detour, and that no other has claimed. It changes nothing.

    Args:
        around: The middle of the sample, by default where each agent stands.
        radius: In metres. Every storey within this of the middle's height is sampled.
        spacing: Metres between spots, roughly.
    """
    spots = scattered(agents, around, radius, spacing)
    return spots if is_empty(agents) else walkable(spots)


def scattered(agents: Agent | Agents, around: "Target | None", radius: float, spacing: float) -> Spots:
    """A sample before any walk is measured, which costs more than rays do. Each distance is the longest allowed."""
    reach = as_number("radius", radius, least=0.01, most=10_000)
    gap = as_number("spacing", spacing, least=reach / _MOST_ACROSS)
    if is_empty(as_agents("agents", agents)):
        if around is not None:
            check_target(agents, "around", around)
        return Spots(_NO_POINTS, _NO_OWNERS, _NO_DISTANCES, agents)
    slots = slots_of(agents)
    places, centres = Places(agents.world), points_for(agents, "around", agents if around is None else around)
    samples = [places.spread(slot, centre, reach, gap) for slot, centre in zip(slots.tolist(), centres, strict=True)]
    owners = np.repeat(np.arange(len(slots), dtype=np.int32), [len(sample) for sample in samples])
    limits = _LONGEST_DETOUR * (reach + np.linalg.norm(centres - agents.ground_position, axis=1))
    return Spots(np.concatenate(samples), owners, limits[owners], agents)


def walkable(spots: Spots) -> Spots:
    """Those of a `scattered` sample that are within its limits and unclaimed, with their walks measured."""
    places, slots, walks = Places(spots._agents.world), slots_of(spots._agents), np.full(len(spots), np.inf)
    bounds = np.searchsorted(spots.owners, np.arange(len(slots) + 1)).tolist()
    for slot, first, last in zip(slots.tolist(), bounds, bounds[1:], strict=False):
        if first < last:
            points = spots.points[first:last]
            lengths = places.walks(slot, points, spots.walking_distances[first])
            walks[first:last] = np.where(places.unclaimed(slot, points), lengths, np.inf)
    return Spots(spots.points, spots.owners, walks, spots._agents)[np.isfinite(walks)]
