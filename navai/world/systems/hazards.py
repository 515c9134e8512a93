"""Hazards: how long each lasts, who is in one, and the harm that it does."""

import math
from collections.abc import Mapping

import numpy as np

from navai._arguments import Booleans, Integers, as_number
from navai._native import core
from navai.navmesh._contents import Shape
from navai.navmesh._live import LiveMesh
from navai.world.state.clock import LATEST, ROUNDING, Clock
from navai.world.state.saved import Part, Saved
from navai.world.state.table import Table
from navai.world.systems.combat.aftermath import QUIET, Aftermath
from navai.world.systems.combat.health import MOST_HEALTH, wounds_to

_PULSE = 0.25  # Seconds between wounds.


class Hazards(Part):
    """A hazard is a shape on the navmesh, so that routes know of it. Its time starts when this world first meets it."""

    def __init__(self, table: Table, clock: Clock, live: LiveMesh) -> None:
        self._table, self._clock, self._live = table, clock, live
        self._ends: dict[int, float] = {}  # By the id of each that does not last for ever.
        self._listed: tuple[int, dict[int, Shape], np.ndarray] | None = None

    @property
    def shapes(self) -> dict[int, Shape]:
        """By id."""
        return self._listing()[1]

    def add(self, shape: Shape) -> int:
        """Place one, and return its id."""
        with self._live.editing() as contents:
            number = self._live.note_addition(contents.add_door(shape, is_open=True))
        self._ends.pop(number, None)
        if shape.lasts is not None:
            self._ends[number] = self._clock.time + shape.lasts
        return number

    def time_left(self, number: int) -> float:
        """Seconds until one goes."""
        lasts = self.shapes[number].lasts
        return (
            math.inf if lasts is None else max(self._ends.get(number, self._clock.time + lasts) - self._clock.time, 0)
        )

    def cover(self, slots: Integers) -> Booleans:
        """Which living agents have their middle in one."""
        inside = np.zeros(len(slots), np.bool_)
        for _, rows in self._occupied(slots, self.shapes):
            inside[rows] = True
        return inside

    def advance(self, dt: float) -> Aftermath:
        """Hurt those inside, and take away any whose time is up."""
        shapes, now = self.shapes, self._clock.time
        if not shapes:
            self._ends = {}
            return QUIET
        timed = {number: shape.lasts for number, shape in shapes.items() if shape.lasts is not None}
        self._ends = {number: self._ends.get(number, now - dt + lasts) for number, lasts in timed.items()}
        aftermath = self._harm() if (now + ROUNDING) // _PULSE > (now - dt + ROUNDING) // _PULSE else QUIET
        for number in [number for number, end in self._ends.items() if end <= now + ROUNDING]:
            self._live.remove_shape(number)
            del self._ends[number]
        return aftermath

    def save(self, saved: Saved) -> None:
        saved.fields["hazards"] = [list(each) for each in self._ends.items()]

    def load(self, saved: Saved) -> None:
        rows = saved.fields.get("hazards", [])
        self._ends = {int(number): as_number("a hazard's end", end, least=-1, most=2 * LATEST) for number, end in rows}

    def renumber(self, ids: Mapping[int, int]) -> None:
        self._ends = {ids[number]: end for number, end in self._ends.items() if number in ids}

    def _harm(self) -> Aftermath:
        if not (harmful := {number: shape for number, shape in self.shapes.items() if shape.damage}):
            return QUIET
        slots, amounts = self._table.taken(), np.zeros(self._table.count)
        for shape, rows in self._occupied(slots, harmful):
            amounts[rows] += shape.damage * _PULSE
        hurt = amounts > 0
        return Aftermath(
            wounds=(wounds_to(self._table, "a hazard", slots[hurt], amounts[hurt].clip(0, MOST_HEALTH), None),)
        )

    def _occupied(self, slots: Integers, among: dict[int, Shape]) -> list[tuple[Shape, Integers]]:
        """Those of some hazards that any of some agents may be in, each with the rows of those who are."""
        _, shapes, bounds = self._listing()
        pairs = core.bodies_in_boxes(self._table.bodies, slots, bounds[:, 0].copy(), bounds[:, 1].copy(), True)
        listed, found = list(shapes.items()), []
        for index in np.unique(pairs[:, 0]).tolist():
            number, shape = listed[index]
            if number in among:
                rows = pairs[pairs[:, 0] == index, 1]
                points = self._table.body.position[slots[rows]]
                points[:, 1] = shape.volume.bottom  # Their heights have been compared already.
                found.append((shape, rows[shape.volume.contains(points)]))
        return found

    def _listing(self) -> tuple[int, dict[int, Shape], np.ndarray]:
        if self._listed is None or self._listed[0] != self._live.revision:
            with self._live._lock:
                shapes = self._live.hazards()
                bounds = np.array([shape.volume.bounds for shape in shapes.values()]).reshape(-1, 2, 3)
                self._listed = self._live.revision, shapes, bounds
        return self._listed
