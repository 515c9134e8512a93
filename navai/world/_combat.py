"""Health, contact and projectiles."""

import math
from typing import TYPE_CHECKING

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.world._attributes import body_point
from navai.world._events import EventKind
from navai.world._groups import WeaponSettings
from navai.world._table import STANCE_HEIGHTS, Order

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

PROJECTILE = np.dtype(
    [("position", "3f8"), ("direction", "3f8")]
    + [(name, "f8") for name in ("speed", "size", "damage", "reach")]
    + [(name, "i8") for name in ("team", "shooter", "shooter_id")]
)
_OVERSHOOT = 10  # A projectile that hits nothing flies this many times its weapon's range.


class Combat:
    """Everything that takes health."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table = simulation, simulation.table
        self.projectiles = np.zeros(0, PROJECTILE)

    def set_health(self, slots: Integers, health: Floats) -> None:
        """Set health, killing and reviving as it requires."""
        columns = self._table.columns
        was_alive = columns["alive"][slots]
        columns["health"][slots] = np.maximum(health, 0)
        alive = columns["alive"][slots] = columns["health"][slots] > 0
        if (alive != was_alive).any():
            died = np.unique(slots[was_alive & ~alive])
            self._simulation.bodies.order(died, Order.NONE)
            self._simulation.minds.forget(np.unique(slots[alive != was_alive]))
            self._simulation.note(EventKind.DIED, died)

    def damage(
        self, slots: Integers, amounts: Floats, sources: Integers | None, source_ids: Integers | None = None
    ) -> None:
        """Take health from the living. A slot may be repeated."""
        columns = self._table.columns
        living = columns["alive"][slots]
        blame = {}
        if sources is not None:
            blame = {
                "other": sources[living],
                "other_id": (columns["id"][sources] if source_ids is None else source_ids)[living],
            }
        self._simulation.note(EventKind.DAMAGED, slots[living], value=amounts[living], **blame)
        hurt, rows = np.unique(slots[living], return_inverse=True)
        self.set_health(hurt, columns["health"][hurt] - np.bincount(rows, amounts[living], len(hurt)))

    def nearest_enemies(self, slots: Integers) -> Integers:
        """The slot of each one's nearest living enemy, or -1."""
        return core.nearest_enemies(self._simulation.scene, self._table.bodies, slots, self._simulation.threads)

    def in_contact(self, slots: Integers, others: Integers, reach: float) -> Booleans:
        """Whether bodies are within `reach` of each other, with nothing solid between their chests."""
        columns = self._table.columns
        offsets = columns["position"][others] - columns["position"][slots]
        apart = np.hypot(offsets[:, 0], offsets[:, 2]) - columns["radius"][slots] - columns["radius"][others]
        touching: Booleans = (apart <= reach) & (np.abs(offsets[:, 1]) <= 0.75 * columns["height"][slots])
        if touching.any():
            chests = [body_point(self._simulation, each[touching], "chest") for each in (slots, others)]
            touching[touching] = self._clear(*chests)
        return touching

    def aim(self, slots: Integers, targets: Integers) -> Floats:
        """Each target's chest, or its head if the chest is behind something."""
        eyes = body_point(self._simulation, slots, "head")
        chests, heads = (body_point(self._simulation, targets, part) for part in ("chest", "head"))
        aims: Floats = np.where(self._clear(eyes, chests)[:, None], chests, heads)
        return aims

    def clear_shots(self, slots: Integers, targets: Integers) -> Booleans:
        """Whether nothing solid lies between each eye and what it would aim at."""
        return self._clear(body_point(self._simulation, slots, "head"), self.aim(slots, targets))

    def shoot(self, slots: Integers, aims: Floats, weapon: WeaponSettings, damage: float) -> None:
        """Launch a projectile from each living agent."""
        simulation, columns = self._simulation, self._table.columns
        slots, aims = slots[columns["alive"][slots]], aims[columns["alive"][slots]]
        shots = np.zeros(len(slots), PROJECTILE)
        shots["position"] = body_point(simulation, slots, "head")
        offsets = aims - shots["position"]
        offsets = np.where(offsets.any(axis=1, keepdims=True), offsets, columns["facing"][slots])
        shots["direction"] = _scattered(offsets, math.radians(weapon.spread) / 2, simulation.random)
        shots["speed"], shots["size"], shots["damage"] = weapon.projectile_speed, weapon.projectile_size, damage
        shots["reach"] = _OVERSHOOT * weapon.range + np.linalg.norm(offsets, axis=1)
        shots["team"], shots["shooter"], shots["shooter_id"] = columns["team"][slots], slots, columns["id"][slots]
        self.projectiles = np.concatenate([self.projectiles, shots])
        simulation.note(EventKind.FIRED, slots)

    def advance(self, dt: float) -> None:
        """Sweep each projectile along its whole flight for this step, so that no wall is too thin to stop it."""
        shots, simulation = self.projectiles, self._simulation
        if not len(shots):
            return
        reaches = np.minimum(shots["speed"] * dt, shots["reach"])
        _, distances, _, _, _, struck = core.cast_shots(
            simulation.scene,
            self._table.bodies,
            STANCE_HEIGHTS.tolist(),
            shots["position"].copy(),
            shots["direction"].copy(),
            reaches,
            shots["size"] / 2,
            shots["team"].astype(np.int32),
            shots["shooter_id"].astype(np.int32),
            core.BLOCKS_BODIES,
            False,
            simulation.threads,
        )
        flown = np.minimum(distances, reaches)
        shots["position"] += shots["direction"] * flown[:, None]
        shots["reach"] -= flown
        self.projectiles = shots[np.isinf(distances) & (shots["reach"] > 1e-3)]
        if len(hits := shots[struck >= 0]):
            self.damage(struck[struck >= 0], hits["damage"], hits["shooter"], hits["shooter_id"])

    def _clear(self, starts: Floats, ends: Floats) -> Booleans:
        offsets = ends - starts
        lengths = np.linalg.norm(offsets, axis=1)
        offsets[lengths == 0] = 1
        return np.isinf(
            self._simulation.scene.cast_rays(starts, offsets, lengths, core.BLOCKS_BODIES, self._simulation.threads)[0]
        )


def _scattered(directions: Floats, half_angle: float, random: np.random.Generator) -> Floats:
    """Unit vectors spread evenly over a cone round each direction."""
    axes = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    sideways = np.cross(axes, random.normal(size=axes.shape))
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True)
    angles = half_angle * np.sqrt(random.random((len(axes), 1)))
    scattered: Floats = axes * np.cos(angles) + sideways * np.sin(angles)
    return scattered
