"""Shots in flight."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, Integers, as_integer
from navai._native import core
from navai.world.state.clock import ROUNDING
from navai.world.state.columns import LARGEST
from navai.world.state.events import EVENT, EventKind, EventLog
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.state.traces import Traces
from navai.world.systems.combat.aftermath import QUIET, Aftermath, Wounds
from navai.world.systems.combat.blasts import BLAST, NOISE_IN_RADII, Blasts
from navai.world.systems.combat.health import MOST_HEALTH
from navai.world.systems.visibility.lines import Visibility

# The core's `Projectile`.
PROJECTILE = np.dtype(
    [("position", "3f8"), ("direction", "3f8")]
    + [(name, "f8") for name in ("speed", "size", "damage", "reach", "gravity", "fuse", "bounce", "blast_radius")]
    + [(name, "i8") for name in ("team", "shooter", "shooter_id", "friendly_fire", "id")]
)
_MOST_IDS = 2**31 - 1
_SETBACK = 5 * core.PROJECTILE_SKIN  # Metres. One that has struck a wall bursts on its own side of that.
_Swept = tuple[Integers, Booleans, Floats]  # Whom each hit, which stopped, and the normals.


class Projectiles(Part):
    """`rows` has those in flight, oldest first."""

    def __init__(
        self, table: Table, teams: Teams, log: EventLog, traces: Traces, visibility: Visibility, blasts: Blasts
    ) -> None:
        self._table, self._teams, self._log, self._traces = table, teams, log, traces
        self._visibility, self._blasts = visibility, blasts
        self.rows, self._last_id = np.zeros(0, PROJECTILE), 0

    def launch(self, shots: NDArray[Any], *, hitscan: bool) -> Aftermath:
        """Give new shots ids, and have them fly, or land at once."""
        raw = shots.view(np.uint8)
        core.number_shots(raw, self._last_id, _MOST_IDS)
        self._last_id = (self._last_id + len(shots)) % _MOST_IDS
        swept = self._sweep(shots, 0.0) if hitscan else None
        self._log.extend(core.shot_events(raw, EventKind.FIRED.value).view(EVENT))
        if swept:
            return self._land(shots, swept, 0.0)[1]
        self.rows = np.concatenate([self.rows.view(np.uint8), raw]).view(PROJECTILE)
        return QUIET

    def fly(self, dt: float) -> Aftermath:
        """Move them on."""
        if not len(shots := self.rows):
            return QUIET
        # A fuse never comes to exactly 0, which means that there is none.
        flying, aftermath = self._land(shots, self._sweep(shots, dt), dt - ROUNDING / 2)
        self.rows = shots[:flying]
        return aftermath

    def save(self, saved: Saved) -> None:
        saved.put_rows("projectiles", self.rows, PROJECTILE)
        saved.fields["last_projectile"] = self._last_id

    def load(self, saved: Saved) -> None:
        self.rows = saved.rows("projectiles", PROJECTILE)
        self._last_id = as_integer("the last shot", saved.fields.get("last_projectile", len(self.rows)), 0, _MOST_IDS)
        if "last_projectile" not in saved.fields:
            self.rows["id"] = np.arange(len(self.rows)) + 1

    def validate(self) -> None:
        for name, least, most in (
            ("position", -LARGEST, LARGEST),
            ("speed", 0, 1e7),
            ("size", 0, 10),
            ("damage", 0, MOST_HEALTH),
            ("reach", 0, LARGEST),
            ("gravity", 0, 1000),
            ("fuse", 0, 600),
            ("bounce", 0, 1),
            ("blast_radius", 0, 1000),
            ("friendly_fire", 0, 1),
            ("shooter", 0, self._table.last_slot),
            ("shooter_id", 1, _MOST_IDS),
            ("id", 0, _MOST_IDS),
            ("team", 0, len(self._teams.names) - 1),
        ):
            require_within(self.rows[name], least, most, f"projectile's {name}")
        require(np.abs(np.linalg.norm(self.rows["direction"], axis=1) - 1) < 1e-3, "projectile's direction")

    def _sweep(self, shots: NDArray[Any], dt: float) -> _Swept:
        """Move shots on for some seconds or, given 0, as far as they reach."""
        starts, struck, stopped, normals = self._visibility.sweep(shots.view(np.uint8), dt, self._teams.relations)
        ends = shots["position"]
        if (host := self._visibility.host).function is not None:
            barred = ~host.narrow(np.ones(len(shots), np.bool_), starts, ends.copy(), core.BLOCKS_BODIES)
            struck[barred], stopped[barred] = -1, True
            normals[barred] = -shots["direction"][barred]  # The host does not say where, or on what.
            ends[barred & (shots["fuse"] > 0)] = starts[barred & (shots["fuse"] > 0)]
        self._traces.shots.add(starts, ends)
        return struck, stopped, normals

    def _land(self, shots: NDArray[Any], swept: _Swept, burnt: float) -> tuple[int, Aftermath]:
        """End those that are over. Returns how many fly on, which are now the first, and what the rest have done."""
        kinds = EventKind.IMPACT.value, EventKind.MISSED.value
        flying, events, hits, bursts = core.land_shots(self._table.bodies, shots.view(np.uint8), *swept, burnt, *kinds)
        if events is not None:
            self._log.extend(events.view(EVENT))
        blasts = QUIET if bursts is None else self._blasts.explode(_blasts_of(bursts.view(PROJECTILE)))
        if hits is None:
            return flying, blasts
        return flying, Aftermath(blasts.noises, (Wounds("a shot", *hits), *blasts.wounds), blasts.pushes)


def _blasts_of(shots: NDArray[Any]) -> NDArray[Any]:
    blasts = np.zeros(len(shots), BLAST)
    blasts["point"] = shots["position"] - shots["direction"] * np.where(shots["fuse"] == 0, _SETBACK, 0)[:, None]
    blasts["radius"], blasts["damage"], blasts["projectile"] = shots["blast_radius"], shots["damage"], shots["id"]
    blasts["source"], blasts["source_id"] = shots["shooter"], shots["shooter_id"]
    blasts["spared"] = np.where(shots["friendly_fire"], -1, shots["team"])
    blasts["noise"] = NOISE_IN_RADII * shots["blast_radius"]
    return blasts
