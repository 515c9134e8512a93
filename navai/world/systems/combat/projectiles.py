"""Shots in flight."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, Integers, as_integer
from navai._native import core
from navai.world.state.clock import ROUNDING
from navai.world.state.columns import LARGEST, any_of
from navai.world.state.events import EventKind, EventLog
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.state.traces import Traces
from navai.world.systems.combat.aftermath import QUIET, Aftermath, Wounds
from navai.world.systems.combat.blasts import BLAST, NOISE_IN_RADII, Blasts
from navai.world.systems.combat.health import MOST_HEALTH
from navai.world.systems.visibility.lines import Visibility

# `fuse` is the time that is left, or 0 if it has none.
PROJECTILE = np.dtype(
    [("position", "3f8"), ("direction", "3f8")]
    + [(name, "f8") for name in ("speed", "size", "damage", "reach", "gravity", "fuse", "bounce", "blast_radius")]
    + [(name, "i8") for name in ("team", "shooter", "shooter_id", "friendly_fire", "id")]
)
_MOST_IDS = 2**31 - 1
_GRIP = 0.75  # The share of its speed along a surface that a bounce takes.
_SKIN = 0.02  # Metres that it stands off what it has bounced from.
_SLOWEST, _SOFTEST = 0.3, 1.0  # Metres a second: below these it comes to rest on a floor, and a bounce has no event.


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
        shots["id"] = (self._last_id + np.arange(len(shots))) % _MOST_IDS + 1
        self._last_id = (self._last_id + len(shots)) % _MOST_IDS
        if not hitscan:
            self.rows = np.concatenate([self.rows.view(np.uint8), shots.view(np.uint8)]).view(PROJECTILE)
            self._tell(EventKind.FIRED, shots)
            return QUIET
        struck, stopped, normals = self._sweep(shots, shots["reach"].copy())
        self._tell(EventKind.FIRED, shots)
        self._tell_impacts(shots.compress(stopped), struck[stopped], normals[stopped])
        return self._end(shots, struck, stopped)

    def fly(self, dt: float) -> Aftermath:
        """Move them on."""
        if not len(shots := self.rows):
            return QUIET
        falling = np.flatnonzero(shots["gravity"])
        self._fall(falling, dt / 2)  # Half before and half after keeps it on the true parabola.
        struck, stopped, normals = self._sweep(shots, np.minimum(shots["speed"] * dt, shots["reach"]))
        self._fall(falling, dt / 2)
        over, loud = stopped | (shots["reach"] <= 1e-3), stopped
        if any_of(fused := shots["fuse"] > 0):
            loud = stopped & (
                ~fused | (np.einsum("ij,ij->i", shots["direction"], normals) * shots["speed"] < -_SOFTEST)
            )
        if any_of(loud):
            self._tell_impacts(shots.compress(loud), struck[loud], normals[loud])
        if any_of(fused):
            self._bounce(np.flatnonzero(fused & stopped), normals)
            shots["fuse"][fused] -= dt - ROUNDING / 2  # It never comes to exactly 0, which means that it has none.
            over[fused] = stopped[fused] = shots["fuse"][fused] <= 1e-4
            struck[fused] = -1
        if not any_of(over):
            return QUIET
        self.rows = shots.compress(~over)  # For records, it is several times as quick as indexing.
        return self._end(shots.compress(over), struck[over], stopped[over])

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

    def _sweep(self, shots: NDArray[Any], reaches: Floats) -> tuple[Integers, Booleans, Floats]:
        """Move shots by sweeps, so that no wall is too thin. Returns whom each hit, which stopped, and the normals."""
        starts, directions = shots["position"].copy(), shots["direction"].copy()
        spared = _spared(shots), shots["shooter_id"].astype(np.int32)
        _, distances, normals, _, _, struck = self._visibility.cast(
            starts, directions, reaches, shots["size"] / 2, spared, self._teams.relations, blocks=core.BLOCKS_BODIES
        )
        flown = np.minimum(distances, reaches)
        ends, stopped = starts + directions * flown[:, None], np.isfinite(distances)
        if (host := self._visibility.host).function is not None:
            passed = host.narrow(np.ones(len(shots), np.bool_), starts, ends, core.BLOCKS_BODIES)
            struck, stopped = np.where(passed, struck, -1), stopped | ~passed
            normals[~passed] = -directions[~passed]  # The host does not say where, or on what.
            ends[~passed & (shots["fuse"] > 0)] = starts[~passed & (shots["fuse"] > 0)]
        self._traces.shots.add(starts, ends)
        shots["position"] = ends
        shots["reach"] -= flown
        return struck, stopped, normals

    def _fall(self, rows: Any, seconds: float) -> None:
        if len(rows):
            velocities = self._velocities(rows)
            velocities[:, 1] -= self.rows["gravity"][rows] * seconds
            self._set_velocities(rows, velocities)

    def _bounce(self, rows: Any, normals: Floats) -> None:
        shots, velocities, normals = self.rows, self._velocities(rows), normals[rows]
        inwards = np.einsum("ij,ij->i", velocities, normals)[:, None] * normals
        self._set_velocities(rows, (velocities - inwards) * (1 - _GRIP) - inwards * shots["bounce"][rows, None])
        shots["position"][rows] += normals * _SKIN
        resting = rows[(shots["speed"][rows] < _SLOWEST) & (normals[:, 1] > 0.7)]
        shots["speed"][resting] = shots["gravity"][resting] = 0

    def _velocities(self, rows: Any) -> Floats:
        velocities: Floats = self.rows["direction"][rows] * self.rows["speed"][rows, None]
        return velocities

    def _set_velocities(self, rows: Any, velocities: Floats) -> None:
        speeds = self.rows["speed"][rows] = np.linalg.norm(velocities, axis=1)
        self.rows["direction"][rows[speeds > 1e-9]] = velocities[speeds > 1e-9] / speeds[speeds > 1e-9, None]

    def _end(self, shots: NDArray[Any], struck: Integers, stopped: Booleans) -> Aftermath:
        """What explodes does its harm by the blast alone. One that has only run out of range does not explode."""
        bursting = stopped & (shots["blast_radius"] > 0)
        self._tell(EventKind.MISSED, shots.compress(~bursting & (struck < 0)))
        aftermath = self._blasts.explode(_blasts_of(shots.compress(bursting))) if any_of(bursting) else QUIET
        if not any_of(hit := ~bursting & (struck >= 0)):
            return aftermath
        hits = shots.compress(hit)
        sources = hits["shooter"].astype(np.int32), hits["shooter_id"].astype(np.int32)
        wounds = Wounds("a shot", struck[hit], hits["damage"], *sources, hits["position"])
        return replace(aftermath, wounds=(wounds, *aftermath.wounds))

    def _tell(self, kind: EventKind, shots: NDArray[Any], **more: Any) -> None:
        self._log.add(
            kind, shots["shooter"], id=shots["shooter_id"], point=shots["position"], projectile=shots["id"], **more
        )

    def _tell_impacts(self, shots: NDArray[Any], struck: Integers, normals: Floats) -> None:
        ids = np.where(struck >= 0, self._table.body.id[struck], 0)
        self._tell(EventKind.IMPACT, shots, normal=normals, other=np.maximum(struck, 0), other_id=ids)


def _spared(shots: NDArray[Any]) -> Integers:
    return np.where(shots["friendly_fire"], -1, shots["team"]).astype(np.int32)


def _blasts_of(shots: NDArray[Any]) -> NDArray[Any]:
    blasts = np.zeros(len(shots), BLAST)
    # One that has struck a wall bursts on its own side of that.
    blasts["point"] = shots["position"] - shots["direction"] * np.where(shots["fuse"] == 0, 5 * _SKIN, 0)[:, None]
    blasts["radius"], blasts["damage"], blasts["projectile"] = shots["blast_radius"], shots["damage"], shots["id"]
    blasts["source"], blasts["source_id"], blasts["spared"] = shots["shooter"], shots["shooter_id"], _spared(shots)
    blasts["noise"] = NOISE_IN_RADII * shots["blast_radius"]
    return blasts
