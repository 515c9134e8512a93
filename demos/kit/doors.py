"""Doors that swing or slide. Each moves one of the navmesh's doors, so that agents reroute by themselves."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

import navai
from navai.demos.kit.cues import GiveCue
from navai.demos.kit.markup import number_of, with_role
from navai.demos.kit.state import Part, kept
from navai.demos.kit.vectors import UP, Vector, approach, eased, length

_VERTICAL = {"-1": 1, "-2": -1}


@dataclass(frozen=True)
class _Leaf:
    node: int
    hinge: Vector
    swing: float


class MovingDoor(Part):
    """Set `wanted` to open or shut it. It swings if its node has children whose role is "leaf", and else slides.

    Attributes:
        volume: What it fills when it is shut.
        node: Its index among the level's nodes, or None if it cannot be found and so is not drawn moving.
        slide: How far it moves if it slides; by default, its own width along its wall, or its height if a map gives it
            the angle for up or for down. It blocks wherever it is.
        seconds: How long it takes.
        openness: From 0 to 1.
    """

    wanted, openness = kept(False), kept(0.0)

    def __init__(self, world: navai.World, door: navai.Door, cue: GiveCue) -> None:
        super().__init__(world, f"door {door.name}")
        level, self.door, self._cue = world.mesh.level, door, cue
        self.name, self.volume, self.centre = door.name, door.volume, door.volume.centre
        self.node = next((i for i, node in enumerate(level.nodes) if _plain(node.name) == door.name), None)
        self.extras = {} if self.node is None else level.nodes[self.node].extras
        leaves = [] if self.node is None else with_role(level, "leaf", self.node)
        self._leaves = [_Leaf(index, node.position, number_of(node, "swing", 90)) for index, node in leaves]
        rise = _VERTICAL.get(str(self.extras.get("angle")), 0) * (door.volume.top - door.volume.bottom)
        self.slide, self.seconds = rise * UP if rise else _longest_side(door.volume), 0.55
        self.wanted, self.openness = door.is_open, float(door.is_open)

    def update(self, dt: float) -> None:
        """One step."""
        if not self._is_there():
            self.wanted, self.openness = True, 1.0
            return
        if self.door.is_open != (self.openness > 0):  # The inspector has worked it.
            self.wanted = self.door.is_open
        if self.openness == self.wanted:
            return
        if self.openness in (0, 1):
            self._cue(("door_open" if self.wanted else "door_shut") if self._leaves else "door_slide", self.centre)
        self.openness = float(approach(self.openness, self.wanted, dt / self.seconds))
        self.door.is_open = self.openness > 0
        if not self._leaves:
            self._move_slab()

    def transforms(self) -> list[tuple[int, Vector]]:
        """Each node that has moved, and the (4, 4) transform to lay over it."""
        amount = eased(self.openness)
        if self._leaves:
            return [(leaf.node, _turn_about(leaf.hinge, amount * leaf.swing)) for leaf in self._leaves]
        matrix = np.eye(4)
        matrix[:3, 3] = amount * self.slide
        return [] if self.node is None else [(self.node, matrix)]

    def _is_there(self) -> bool:
        """The inspector may have deleted a scene's door, or put another of its name in its place."""
        with suppress(navai.StaleHandleError):
            return self.door.name == self.name
        door = next((each for each in self.world.mesh.doors if each.name == self.name), None)
        if door is not None:
            self.door, self.volume, self.slide = door, door.volume, _longest_side(door.volume)
            self.centre[:] = door.volume.centre  # In place, since whatever works the door has it as its position.
        return door is not None

    def _move_slab(self) -> None:
        volume = self.volume.moved_to(self.centre + eased(self.openness) * self.slide)
        slab = next((each for each in self.world.occluders if each.name == self.name), None)
        slab = slab or self.world.add_occluder(volume, name=self.name, solid=True)
        slab.move_to(volume)
        if self.openness in (0, 1):
            slab.remove()


def _plain(name: str) -> str:
    before, _, rest = name.partition("[")
    return before.strip() + rest.partition("]")[2].strip()


def _longest_side(volume: navai.Volume) -> Vector:
    x, z = max(np.roll(volume.outline, 1, axis=0) - volume.outline, key=length)
    return np.array([x, 0.0, z])


def _turn_about(hinge: Vector, degrees: float) -> Vector:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix = np.array([[cosine, 0, sine, 0], [0, 1, 0, 0], [-sine, 0, cosine, 0], [0, 0, 0, 1]], np.float64)
    matrix[:3, 3] = hinge - matrix[:3, :3] @ hinge
    return matrix
