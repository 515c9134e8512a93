"""Explosions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._native import core
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kinds import STANCE_HEIGHTS
from navai.world.state.table import Table
from navai.world.state.teams import FRIENDLY, Teams
from navai.world.systems.combat.aftermath import Aftermath, Noise, Wounds
from navai.world.systems.visibility.lines import Visibility

# A source's id of 0 is nobody, and a spared team of -1 is none.
BLAST = np.dtype(
    [("point", "3f8"), *((name, "f8") for name in ("radius", "damage", "push", "noise"))]
    + [(name, "i4") for name in ("source", "source_id", "spared", "projectile")]
)
NOISE_IN_RADII = 5
_LIFT = 0.05  # Metres, so that a blast on a floor is not behind that floor.


class Blasts:
    """A blast falls to nothing at its radius, and counts for the share of a head, chest and waist that it can reach."""

    def __init__(self, table: Table, teams: Teams, log: EventLog, visibility: Visibility, threads: int) -> None:
        self._threads = threads
        self._table, self._teams, self._log, self._visibility = table, teams, log, visibility

    def explode(self, blasts: NDArray[Any]) -> Aftermath:
        """Set off rows of `BLAST`."""
        body, owned = self._table.body, blasts.compress(blasts["source_id"] != 0)
        fields = {"id": owned["source_id"], "value": owned["radius"], "projectile": owned["projectile"]}
        self._log.add(EventKind.EXPLODED, owned["source"], point=owned["point"], **fields)
        noises = tuple(
            Noise(np.array(point), noise, source if number and body.id[source] == number else None, "an explosion")
            for point, noise, source, number in blasts[["point", "noise", "source", "source_id"]].tolist()
            if noise
        )
        radii = blasts["radius"][:, None]
        boxes = blasts["point"] - radii, blasts["point"] + radii
        rows, slots = core.bodies_in_boxes(self._table.bodies, None, *boxes, threads=self._threads).T
        exposed = self._teams.relations.between(blasts["spared"][rows], body.team[slots].astype(np.int32)) != FRIENDLY
        near, slots = blasts.take(rows[exposed]), slots[exposed]

        nearest = body.position[slots]
        tops = nearest[:, 1] + body.height[slots] * STANCE_HEIGHTS[body.stance[slots]]
        nearest[:, 1] = near["point"][:, 1].clip(nearest[:, 1], tops)
        away = nearest - near["point"]
        gaps = np.maximum(np.linalg.norm(away, axis=1) - body.radius[slots], 0)
        marks = self._table.sight_points(slots)
        starts = np.broadcast_to(near["point"][:, None] + (0, _LIFT, 0), marks.shape)
        open_share = self._visibility.clear_lines(np.ascontiguousarray(starts), marks, core.BLOCKS_BODIES).mean(axis=1)
        strengths = open_share * (1 - gaps / near["radius"])
        near, slots, strengths, away, nearest = (
            each.compress(strengths > 0, axis=0) for each in (near, slots, strengths, away, nearest)
        )

        wounds = Wounds("a blast", slots, near["damage"] * strengths, near["source"], near["source_id"], nearest)
        if not near["push"].any():
            return Aftermath(noises, (wounds,))
        away[:, 1] = 0
        away *= (near["push"] * strengths / np.linalg.norm(away, axis=1).clip(1e-6))[:, None]
        return Aftermath(noises, (wounds,), (slots, away))
