"""How a capsule walks and falls, worked out from sweeps.

Rapier's own controller counts a 55 degree slope as ground, and the normal at the capsule cannot tell that from the edge
of a stair. Here the surface behind the edge decides, so steps are climbed at any speed while steep slopes are refused.
"""

import math
from typing import NamedTuple

from navai._arguments import Floats
from navai.integrations.rapier._engine import Probe, Shape
from navai.integrations.rapier._vectors import LEVEL, UP, length, unit, without

SKIN = 0.02  # The gap kept round the capsule, in metres. Sweeps that start in contact are unreliable.

_DOWN = -UP
_MOST_DEFLECTIONS = 4
_EDGE_DEPTHS = (0.02, 0.08)  # How far behind an edge to look for its top. The second gets past a bevel.
_STRIDES = (0.1, 0.3)  # A slow walker reaches this far to get a footing on a step.
_WALKING_GRIP, _LANDING_GRIP = 0.02, 0.5  # How far round the capsule an edge may bear it, as a normal's y.


class GroundContact(NamedTuple):
    """What a capsule stands on: the place touched, and the normal of the surface there."""

    point: Floats
    normal: Floats


class MoveResult(NamedTuple):
    """Where the capsule's lowest point ends, the normals of what stopped it, and what it stands on."""

    place: Floats
    stops: list[Floats]
    ground: GroundContact | None = None


class Walker:
    """Moves a capsule. `solids` can be stood on; `barriers` are those and agents, who only block the way."""

    def __init__(self, shape: Shape, solids: Probe, barriers: Probe, max_climb: float, max_slope: float) -> None:
        self.shape = shape
        self._solids, self._barriers, self._climb = solids, barriers, max_climb
        self._least_up = math.cos(math.radians(max_slope)) - 1e-3

    def walk(self, start: Floats, ground: GroundContact, motion: Floats) -> MoveResult:
        """Make a level move along the ground, up steps and down them."""
        flat = self._slide(start, motion)
        if flat.stops and (stepped := self._step_up(start, ground, motion, flat.place)):
            return stepped
        # A capsule that is rolling off an edge already hangs below it.
        reach = max(flat.place[1] - ground.point[1], 0) + self._climb + length(motion)
        place, below = self.settle(flat.place, reach)
        return MoveResult(place, flat.stops, below)

    def fly(self, start: Floats, motion: Floats) -> MoveResult:
        """Move through the air: across, and then up or down."""
        place, stops, _ = self._slide(start, motion * LEVEL)
        rest, top = motion * UP, place[1]
        for _ in range(_MOST_DEFLECTIONS):
            place, rest, normal = self._advance(self._solids, place, rest)
            if normal is None:
                return MoveResult(place, stops)
            if motion[1] < 0:
                landed, ground = self.settle(place, 2 * SKIN, _LANDING_GRIP)
                if ground:
                    return MoveResult(landed, stops, ground)
            stops.append(normal)
            rest = without(rest, normal)
        # Wedged between steep faces, it must be able to jump out.
        wedged = motion[1] < 0 and top - place[1] < -0.1 * motion[1]
        return MoveResult(place, stops, GroundContact(place, UP) if wedged else None)

    def settle(self, start: Floats, reach: float, grip: float = _WALKING_GRIP) -> tuple[Floats, GroundContact | None]:
        """Come down on ground within `reach` metres, or stay if there is none fit to stand on."""
        hit = self._solids.sweep(self.shape, start, _DOWN, reach + 2 * SKIN)
        if hit is None or hit.normal[1] < grip:
            return start, None
        normal = hit.normal if hit.normal[1] > 0.9999 else self._top_behind(hit.point, hit.normal)
        if normal is None:
            return start, None
        return start + UP * (SKIN - hit.distance), GroundContact(hit.point, normal)

    def _top_behind(self, point: Floats, normal: Floats) -> Floats | None:
        inward = -unit(normal * LEVEL)
        for depth in _EDGE_DEPTHS:
            top = self._solids.ray(point + inward * depth + UP * 0.15, _DOWN, 0.2)
            if top and top.normal[1] >= self._least_up:
                return top.normal
        return normal if normal[1] >= self._least_up else None

    def _step_up(self, start: Floats, ground: GroundContact, motion: Floats, blocked_at: Floats) -> MoveResult | None:
        """Rise, go on and come down, if that gets further than walking did."""
        highest = ground.point[1] + self._climb + SKIN
        raised, _, _ = self._advance(self._solids, start, UP * max(highest + SKIN - start[1], 0))
        heading, distance = unit(motion), length(motion)
        to_beat = (blocked_at - start) @ heading + 0.01 * distance
        for stride in (distance, *(stride for stride in _STRIDES if stride > distance)):
            over = self._slide(raised, heading * stride)
            if (over.place - start) @ heading <= to_beat or (over.stops and stride > distance):
                return None
            place, below = self.settle(over.place, over.place[1] - start[1] + self._climb)
            if below and below.point[1] > highest:
                return None
            if below and below.point[1] > start[1]:
                return MoveResult(place, over.stops, below)
        return None

    def _slide(self, start: Floats, motion: Floats) -> MoveResult:
        """Make a level move, up any gentle slope and along anything steeper, as if it were a wall."""
        place, rest = start, motion
        walls: list[Floats] = []
        for _ in range(_MOST_DEFLECTIONS):
            place, rest, normal = self._advance(self._barriers, place, rest)
            if normal is None:
                break
            rest = rest * LEVEL
            if normal[1] >= self._least_up and not self._is_agent(place, normal):
                rest = rest - UP * (rest @ normal) / normal[1]
                continue
            wall = unit(normal * LEVEL)
            rest = without(rest, wall)
            cornered = any(rest @ other < -1e-6 for other in walls)
            walls.append(wall)
            if cornered:
                walls.append(-unit(motion))
                break
        return MoveResult(place, walls)

    def _is_agent(self, place: Floats, normal: Floats) -> bool:
        """Whether what has just been touched is an agent's head, which is no slope to walk up."""
        return self._solids.sweep(self.shape, place, -normal, 4 * SKIN) is None

    def _advance(self, probe: Probe, start: Floats, motion: Floats) -> tuple[Floats, Floats, Floats | None]:
        """Go straight until something is near. Returns the place, the motion left, and that thing's normal."""
        distance = length(motion)
        if distance < 1e-6:
            return start, motion, None
        heading = motion / distance
        if (hit := probe.sweep(self.shape, start, heading, distance + 3 * SKIN)) is None:
            return start + motion, motion, None
        approach = max(-float(heading @ hit.normal), 1e-3)
        free = hit.distance - SKIN / approach
        if free >= distance:
            return start + motion, motion, None
        if free >= 0:
            return start + heading * free, heading * (distance - free), hit.normal
        gap = hit.distance * approach
        if 0 < gap < SKIN / 4:
            start = start + hit.normal * (SKIN / 2 - gap)
        return start, motion, hit.normal
