"""Brush entities that move: which are doors, which are floors, and where lifts lead."""

import re
from typing import NamedTuple

import numpy as np

from navai._arguments import Floats
from navai.level._quake._ground import HEIGHT, STEP, UP, WIDTH, Ground
from navai.level._quake._syntax import Entity
from navai.level._quake._tree import Tree
from navai.level._volumes import Volume

_MOVERS = re.compile(r"func_(door|plat|train|button|rotating).*|rotate_.*")
_STARTS_OPEN = 1
_UPWARDS, _DOWNWARDS = -1, -2
_TOUCHING = 1.0


class Mover(NamedTuple):
    """An entity, with the corners of its solid brushes as they are drawn in the editor."""

    entity: Entity
    corners: Floats

    @property
    def bounds(self) -> Floats:
        """Shape (2, 3)."""
        return np.array([self.corners.min(axis=0), self.corners.max(axis=0)])

    @property
    def is_door(self) -> bool:
        """Quake's doors also serve as hatches, bridges and lifts, which are walked on and not through."""
        if not self.entity.classname.startswith("func_door"):
            return False
        height, thickness = float(np.ptp(self.corners[:, 2])), self._thickness()
        carries = thickness > WIDTH and (self.entity.number("angle") == _DOWNWARDS or height < HEIGHT)
        return height > STEP and not carries

    @property
    def starts_open(self) -> bool:
        """On a secret door, the same flag means something else."""
        return self.entity.classname != "func_door_secret" and self.entity.has_flags(_STARTS_OPEN)

    @property
    def travel(self) -> float:
        """How far it rises from where it is drawn, or sinks if negative; 0 for what moves sideways."""
        entity, height = self.entity, float(np.ptp(self.corners[:, 2]))
        if entity.classname.startswith("func_plat"):
            return -(entity.number("height") or height - entity.number("lip", 8))
        way = {_UPWARDS: 1, _DOWNWARDS: -1}.get(int(entity.number("angle")), 0) * (entity.classname == "func_door")
        return way * (height - (entity.number("lip") or 8))

    def _thickness(self) -> float:
        """Its least width, seen from above."""
        outline = Volume.convex(self.corners[:, [0, 2, 1]]).outline
        sides = np.roll(outline, 1, axis=0) - outline
        across = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
        return float(np.ptp(outline @ across.T, axis=0).min())


def moves(entity: Entity) -> bool:
    """Whether a game would move it, so that none of its faces may be left out."""
    return bool(_MOVERS.fullmatch(entity.classname))


def touching_groups(doors: list[Mover]) -> list[list[Mover]]:
    """The leaves that make up each door, since ground can belong to one door only."""
    boxes = np.array([door.bounds for door in doors]).reshape(-1, 2, 3)
    labels = np.arange(len(doors))
    for low, high in boxes:
        touching = ((boxes[:, 0] <= high + _TOUCHING) & (boxes[:, 1] >= low - _TOUCHING)).all(axis=1)
        labels[np.isin(labels, labels[touching])] = labels[touching].min()
    return [[doors[index] for index in np.flatnonzero(labels == label)] for label in np.unique(labels)]


def add_lift(tree: Tree, node: int, platform: Mover, ground: Ground) -> None:
    """A link from a platform's top, which is solid where it is drawn, to the landing at its other stop."""
    bounds, travel = platform.bounds, platform.travel
    top = np.append(bounds.mean(axis=0)[:2], bounds[1, 2])
    if abs(travel) <= STEP or (landing := ground.landing(bounds, float((top + travel * UP)[2]))) is None:
        return
    speed = platform.entity.number("speed")
    if speed < 1:
        speed = 100 if platform.entity.classname == "func_door" else 150
    seconds = min(abs(travel) / speed, 1e6)
    tree.add_under(tree.add_under(node, "lift", top, link=True, area="lift", duration=seconds), "end", landing)
