"""Health, blows and shots."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.world._attributes import body_point
from navai.world._events import EventKind
from navai.world._places import clear_lines
from navai.world._table import ANATOMY, STANCE_HEIGHTS, Order
from navai.world.settings.groups import WeaponSettings

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

PROJECTILE = np.dtype(
    [("position", "3f8"), ("direction", "3f8")]
    + [(name, "f8") for name in ("speed", "size", "damage", "reach")]
    + [(name, "i8") for name in ("team", "shooter", "shooter_id", "friendly_fire")]
)
_OVERSHOOT = 10  # A projectile that hits nothing flies this many times its weapon's range.
_LONGEST_STEP = 1 / 30
_ROUNDING = 1e-9  # Seconds. Sums of steps fall a little either side of the times that they should equal.


class Combat:
    """Everything that takes health."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table = simulation, simulation.table
        self.projectiles = np.zeros(0, PROJECTILE)

    def set_health(self, slots: Integers, health: Floats, **blame: NDArray[Any]) -> None:
        """Set health, killing and reviving as it requires. `blame` holds fields of an event, with a row for each."""
        columns = self._table.columns
        was_alive = columns["alive"][slots]
        columns["health"][slots] = np.maximum(health, 0)
        alive = columns["alive"][slots] = columns["health"][slots] > 0
        if (alive != was_alive).any():
            died, rows = np.unique(slots[was_alive & ~alive], return_index=True)
            columns["has_claim"][died] = columns["blow_target_id"][died] = 0
            self._simulation.bodies.order(died, Order.NONE)
            self._simulation.minds.forget(np.unique(slots[alive != was_alive]))
            self._simulation.note(
                EventKind.DIED, died, **{name: values[was_alive & ~alive][rows] for name, values in blame.items()}
            )
            self._simulation.minds.interrupt(died, died=True)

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
        last = np.zeros(len(hurt), np.intp)
        np.maximum.at(last, rows, np.arange(len(rows)))
        health = columns["health"][hurt] - np.bincount(rows, amounts[living], len(hurt))
        self.set_health(hurt, health, **{name: values[last] for name, values in blame.items()})

    def nearest_enemies(self, slots: Integers) -> Integers:
        """The slot of each one's nearest living enemy, or -1."""
        return core.nearest_enemies(self._simulation.scene, self._table.bodies, slots, self._simulation.threads)

    def in_contact(self, slots: Integers, others: Integers, reach: float | Floats) -> Booleans:
        """Whether bodies are within `reach` of each other, with nothing solid between their chests."""
        columns = self._table.columns
        offsets = core.gather_points(columns["position"], others) - core.gather_points(columns["position"], slots)
        apart = np.hypot(offsets[:, 0], offsets[:, 2]) - columns["radius"][slots] - columns["radius"][others]
        touching: Booleans = (apart <= reach) & (np.abs(offsets[:, 1]) <= 0.75 * columns["height"][slots])
        if touching.any():
            ours, theirs = (body_point(self._simulation, each[touching], "chest") for each in (slots, others))
            touching[touching] = clear_lines(self._simulation, ours, theirs, core.BLOCKS_BODIES)
        return touching

    def aim(self, slots: Integers, targets: Integers) -> Floats:
        """Each target's chest, or its head if the chest is behind something."""
        chests, heads = (body_point(self._simulation, targets, part) for part in ("chest", "head"))
        aims: Floats = np.where(self._open_to(slots, targets)[:, :1], chests, heads)
        return aims

    def clear_shots(self, slots: Integers, targets: Integers) -> Booleans:
        """Whether nothing solid lies between each eye and what it would aim at."""
        return self._open_to(slots, targets)[:, 1].copy()

    def shoot(self, slots: Integers, aims: Floats, weapon: WeaponSettings, damage: float) -> None:
        """Fire one shot from each living agent."""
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
        shots["friendly_fire"] = weapon.friendly_fire
        for slot in np.unique(slots).tolist() if weapon.noise else ():
            simulation.hearing.make_noise(columns["position"][slot].copy(), weapon.noise, slot)
        if not weapon.hitscan:
            self.projectiles = np.concatenate([self.projectiles, shots])
            simulation.note(EventKind.FIRED, slots, point=shots["position"])
            return
        shots["size"] = 0
        struck, _ = self._fly(shots, np.full(len(shots), weapon.range))
        simulation.note(EventKind.FIRED, slots, point=shots["position"])
        self._wound(shots, struck)

    def fire_at(self, slots: Integers, targets: Integers, weapon: WeaponSettings, damage: float) -> Integers:
        """Hold the trigger of each that has a target in range and a clear shot. Returns how many shots each fired."""
        simulation, columns, now = self._simulation, self._table.columns, self._simulation.time
        ranges = np.linalg.norm(columns["position"][targets] - columns["position"][slots], axis=1)
        able = columns["alive"][slots] & columns["alive"][targets] & (ranges <= weapon.range)
        rows = np.flatnonzero(able)[np.unique(slots[able], return_index=True)[1]]
        rows = rows[self.clear_shots(slots[rows], targets[rows])]
        firing, counts = slots[rows], np.zeros(len(slots), np.int32)

        # Shots fall on turns. While the trigger is held, counting from when each was due keeps the rate exact.
        due = columns["next_shot_at"][firing]
        due = np.where(columns["trigger_held_until"][firing] > now, due, np.maximum(due, now))
        counts[rows] = np.maximum(np.floor((now + _ROUNDING - due) * weapon.rate) + 1, 0)
        columns["next_shot_at"][firing] = due + counts[rows] / weapon.rate
        turns = np.array([0, *(each.behaviour.settings.agent.think_interval for each in simulation.minds.cohorts)])
        columns["trigger_held_until"][firing] = now + turns[columns["cohort"][firing]] + _LONGEST_STEP + _ROUNDING
        if counts.any():
            shooters, marks = np.repeat(slots, counts), np.repeat(targets, counts)
            self.shoot(shooters, self.aim(shooters, marks), weapon, damage)
        return counts

    def strike(
        self, slots: Integers, targets: Integers, damage: float, reach: float, wind_up: float, cooldown: float
    ) -> Booleans:
        """Start a blow from each that is ready and in reach. Returns which did."""
        columns, now = self._table.columns, self._simulation.time
        begun: Booleans = (
            columns["alive"][slots]
            & columns["alive"][targets]
            & (slots != targets)
            & (columns["blow_target_id"][slots] == 0)
            & (columns["next_blow_at"][slots] <= now + _ROUNDING)
        )
        begun[begun] = self.in_contact(slots[begun], targets[begun], reach)
        if begun.any():
            strikers, victims = slots[begun], targets[begun]
            columns["blow_target"][strikers], columns["blow_target_id"][strikers] = victims, columns["id"][victims]
            columns["blow_damage"][strikers], columns["blow_reach"][strikers] = damage, reach
            columns["blow_due"][strikers], columns["next_blow_at"][strikers] = now + wind_up, now + wind_up + cooldown
            self._simulation.note(EventKind.SWUNG, strikers, other=victims, other_id=columns["id"][victims])
        return begun

    def advance(self, dt: float) -> None:
        """Land the blows that are due, and fly the projectiles."""
        self._land_blows()
        if len(shots := self.projectiles):
            struck, stopped = self._fly(shots, np.minimum(shots["speed"] * dt, shots["reach"]))
            self.projectiles = shots[~stopped & (shots["reach"] > 1e-3)]
            self._wound(shots, struck)

    def _land_blows(self) -> None:
        columns = self._table.columns
        slots = columns["blow_target_id"][: self._table.used].nonzero()[0].astype(np.int32)
        if not len(slots) or not len(slots := slots[columns["blow_due"][slots] <= self._simulation.time + _ROUNDING]):
            return
        targets = columns["blow_target"][slots]
        landed = columns["id"][targets] == columns["blow_target_id"][slots]
        landed &= self.in_contact(slots, targets, columns["blow_reach"][slots])
        columns["blow_target_id"][slots] = 0
        self.damage(targets[landed], columns["blow_damage"][slots[landed]], slots[landed])

    def _fly(self, shots: NDArray[Any], reaches: Floats) -> tuple[Integers, Booleans]:
        """Sweep shots along their whole way, so that no wall is too thin. Returns whom each hit, and which stopped."""
        _, distances, _, _, _, struck = core.cast_shots(
            self._simulation.scene,
            self._table.bodies,
            STANCE_HEIGHTS.tolist(),
            shots["position"].copy(),
            shots["direction"].copy(),
            reaches,
            shots["size"] / 2,
            np.where(shots["friendly_fire"], -1, shots["team"]).astype(np.int32),
            shots["shooter_id"].astype(np.int32),
            core.BLOCKS_BODIES,
            False,
            self._simulation.threads,
        )
        flown = np.minimum(distances, reaches)
        ends = shots["position"] + shots["direction"] * flown[:, None]
        stopped = np.isfinite(distances)
        if (host := self._simulation.host_sight).function is not None:
            passed = host.narrow(np.ones(len(shots), np.bool_), shots["position"], ends, core.BLOCKS_BODIES)
            struck, stopped = np.where(passed, struck, -1), stopped | ~passed
        self._simulation.traces.shots.add(shots["position"], ends)
        shots["position"] = ends
        shots["reach"] -= flown
        return struck, stopped

    def _wound(self, shots: NDArray[Any], struck: Integers) -> None:
        if len(hits := shots[struck >= 0]):
            self.damage(struck[struck >= 0], hits["damage"], hits["shooter"], hits["shooter_id"])

    def _open_to(self, slots: Integers, targets: Integers) -> Booleans:
        simulation = self._simulation
        if simulation.host_sight.function is None:
            return core.clear_shots(simulation.scene, self._table.bodies, slots, targets, ANATOMY, simulation.threads)
        marks = np.stack([body_point(simulation, targets, part) for part in ("chest", "head")], axis=1)
        eyes = np.full(marks.shape, body_point(simulation, slots, "head")[:, None])
        return np.logical_or.accumulate(clear_lines(simulation, eyes, marks, core.BLOCKS_BODIES), axis=1)


def _scattered(directions: Floats, half_angle: float, random: np.random.Generator) -> Floats:
    """Unit vectors spread evenly over a cone round each direction."""
    axes = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    sideways = np.cross(axes, random.normal(size=axes.shape))
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True)
    angles = half_angle * np.sqrt(random.random((len(axes), 1)))
    scattered: Floats = axes * np.cos(angles) + sideways * np.sin(angles)
    return scattered
