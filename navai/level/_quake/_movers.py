"""Brush entities that move: which are doors, which are floors, and where lifts lead."""

import re
from typing import NamedTuple

import numpy as np

from navai._arguments import Floats
from navai.level._quake._floor_probe import HEIGHT, STEP, UP, WIDTH, FloorProbe
from navai.level._quake._games import Game
from navai.level._quake._syntax import Entity
from navai.level._quake._tree import Tree, direction_of
from navai.level._volumes import Volume

_MOVERS = re.compile(r"func_(door|plat|train|button|rotating|tracktrain|bobbing|pendulum).*|rotate_.*|momentary_door")
_STARTS_OPEN, _NOT_LINKED = 1, 4
_SLIDING = ("func_door", "momentary_door")
# Units a second, where they differ from Quake's 100 and 150.
_DOOR_SPEEDS, _PLATFORM_SPEEDS = {Game.QUAKE_3: 400}, {Game.QUAKE_2: 200, Game.QUAKE_3: 200}


class Mover(NamedTuple):
    """An entity, with the corners of its solid brushes as they are drawn in the editor."""

    entity: Entity
    corners: Floats
    game: Game

    @property
    def bounds(self) -> Floats:
        """Shape (2, 3)."""
        return np.array([self.corners.min(axis=0), self.corners.max(axis=0)])

    @property
    def is_door(self) -> bool:
        """Quake's doors also serve as hatches, bridges and lifts, which are walked on and not through."""
        if not self.entity.classname.startswith(("func_door", "momentary_door")):
            return False
        height, thickness = float(np.ptp(self.corners[:, 2])), self._thickness()
        carries = thickness > WIDTH and (self._way < 0 or height < HEIGHT)
        return height > STEP and not carries

    @property
    def starts_open(self) -> bool:
        """On a secret door, the same flag means something else."""
        return self.entity.classname != "func_door_secret" and self.entity.has_flags(_STARTS_OPEN)

    @property
    def team(self) -> str:
        """Leaves that touch are one door if they have the same. Quake links them all, unless a flag says not to."""
        if self.game in (Game.QUAKE, Game.OTHER) and not self.entity.has_flags(_NOT_LINKED):
            return ""
        return self.entity.keys.get("team") or self.entity.keys.get("targetname", "")

    @property
    def travel(self) -> float:
        """How far it rises from where it is drawn, or sinks if negative; 0 for what moves sideways."""
        entity, height = self.entity, float(np.ptp(self.corners[:, 2]))
        if entity.classname.startswith("func_plat"):
            return -(entity.number("height") or height - entity.number("lip", 8))
        return self._way * (height - (entity.number("lip") or (0 if self.game == Game.HALF_LIFE else 8)))

    @property
    def speed(self) -> float:
        """In units a second."""
        if (written := self.entity.number("speed")) >= 1:
            return written
        is_door = self.entity.classname in _SLIDING
        return _DOOR_SPEEDS.get(self.game, 100) if is_door else _PLATFORM_SPEEDS.get(self.game, 150)

    @property
    def _way(self) -> int:
        """1 for a door that slides up, -1 for one that slides down, and otherwise 0."""
        return int(direction_of(self.entity)[2]) if self.entity.classname in _SLIDING else 0

    def _thickness(self) -> float:
        """Its least width, seen from above."""
        outline = Volume.convex(self.corners[:, [0, 2, 1]]).outline
        sides = np.roll(outline, 1, axis=0) - outline
        across = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
        return float(np.ptp(outline @ across.T, axis=0).min())


def moves(entity: Entity) -> bool:
    """Whether a game would move it, so that none of its faces may be left out."""
    return bool(_MOVERS.fullmatch(entity.classname))


def touching_groups(doors: list[Mover], gap: float = 1.0) -> list[list[Mover]]:
    """The leaves that make up each door, or the rungs of each ladder."""
    boxes = np.array([door.bounds for door in doors]).reshape(-1, 2, 3)
    labels, teams = (
        np.arange(len(doors)),
        np.unique(np.array([door.team for door in doors], object), return_inverse=True)[1],
    )
    for (low, high), team in zip(boxes, teams, strict=True):
        touching = ((boxes[:, 0] <= high + gap) & (boxes[:, 1] >= low - gap)).all(axis=1) & (teams == team)
        labels[np.isin(labels, labels[touching])] = labels[touching].min()
    return [[doors[index] for index in np.flatnonzero(labels == label)] for label in np.unique(labels)]


def add_lift(tree: Tree, node: int, platform: Mover, ground: FloorProbe) -> None:
    """A link from a platform's top, which is solid where it is drawn, to the landing at its other stop."""
    bounds, travel = platform.bounds, platform.travel
    top = np.append(bounds.mean(axis=0)[:2], bounds[1, 2])
    if abs(travel) <= STEP or (landing := ground.landing(bounds, float((top + travel * UP)[2]))) is None:
        return
    tree.add_link(node, "lift", top, landing, duration=min(abs(travel) / platform.speed, 1e6))
