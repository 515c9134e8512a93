"""Health, blows and shots."""

import math
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.world.settings.groups import WeaponSettings
from navai.world.state.clock import LONGEST_SUBSTEP, ROUNDING, Clock
from navai.world.state.columns import LARGEST, NOBODY, Columns, Where, any_of, as_slots, field, values_at
from navai.world.state.events import EventKind, EventLog
from navai.world.state.profiles import Profiles
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.state.traces import Traces
from navai.world.systems.visibility.lines import CHEST_OPEN, Visibility

MOST_HEALTH = 1e12
PROJECTILE = np.dtype(
    [("position", "3f8"), ("direction", "3f8")]
    + [(name, "f8") for name in ("speed", "size", "damage", "reach")]
    + [(name, "i8") for name in ("team", "shooter", "shooter_id", "friendly_fire")]
)
_OVERSHOOT = 10  # A projectile that hits nothing flies this many times its weapon's range.
_LONGEST_HOLD = 61  # Seconds: a little over the longest time between turns.


class _Combatant(Columns, store="combat"):
    health = field("f8", 0, MOST_HEALTH)
    next_blow_at = field("f8")
    blow_due = field("f8")
    blow_damage = field("f8", 0, MOST_HEALTH)
    blow_reach = field("f8", 0, 1e6)
    blow_target = field("i4", holds_slot=True)
    blow_target_id = field("i4")  # Zero unless it is winding up.


class _Trigger(Columns, store="trigger"):
    """The core's `Trigger`."""

    next_shot_at = field("f8", 0)
    trigger_held_until = field("f8")


@dataclass(frozen=True)
class Aftermath:
    """What a piece of combat leaves for the step to pass on. Until then, `alive` is as it was.

    Attributes:
        noisy: Those who fired, if `noise` is how far that was heard.
        blame: Fields of the event for each death.
        pain: For each wound, the slot of whoever took it, and its source's slot and id; both 0 if it had none.
    """

    died: Integers = dataclass_field(default_factory=lambda: NOBODY)
    revived: Integers = dataclass_field(default_factory=lambda: NOBODY)
    blame: dict[str, NDArray[Any]] = dataclass_field(default_factory=dict)
    noisy: Integers = dataclass_field(default_factory=lambda: NOBODY)
    noise: float = 0.0
    pain: tuple[Integers, Integers, Integers] | None = None


QUIET = Aftermath()


class Combat(Part):
    """Everything that takes health."""

    def __init__(
        self,
        table: Table,
        clock: Clock,
        teams: Teams,
        log: EventLog,
        traces: Traces,
        profiles: Profiles,
        visibility: Visibility,
    ) -> None:
        self._table, self._clock, self._teams, self._log, self._traces = table, clock, teams, log, traces
        self._profiles, self._visibility = profiles, visibility
        (self._own, self.columns), (self._triggers, _) = table.declare(_Combatant), table.declare(_Trigger)
        self.projectiles = np.zeros(0, PROJECTILE)

    def set_health(self, slots: Integers, health: Any, **blame: NDArray[Any]) -> Aftermath:
        """Set health. `blame` holds fields of an event, with a row for each."""
        self._own.health[slots] = np.maximum(health, 0)
        was_alive, alive = self._table.body.alive[slots], self._own.health[slots] > 0
        if not any_of(alive != was_alive):
            return QUIET
        dying = was_alive & ~alive
        died, rows = np.unique(slots[dying], return_index=True)
        self._own.blow_target_id[died] = 0
        blame = {name: values[dying][rows] for name, values in blame.items()}
        return Aftermath(died, np.unique(slots[alive & ~was_alive]), blame)

    def damage(
        self, slots: Integers, amounts: Floats, sources: Integers | None, source_ids: Integers | None = None
    ) -> Aftermath:
        """Take health from the living. A slot may be repeated."""
        living, blame = self._table.body.alive[slots], {}
        if sources is not None:
            ids = self._table.body.id[sources] if source_ids is None else source_ids
            blame = {"other": sources[living], "other_id": ids[living]}
        self._log.add(EventKind.DAMAGED, slots[living], value=amounts[living], **blame)
        hurt, rows = np.unique(slots[living], return_inverse=True)
        last = np.zeros(len(hurt), np.intp)
        np.maximum.at(last, rows, np.arange(len(rows)))
        health = self._own.health[hurt] - np.bincount(rows, amounts[living], len(hurt))
        aftermath = self.set_health(hurt, health, **{name: values[last] for name, values in blame.items()})
        if not any_of(felt := living & (amounts > 0)):
            return aftermath
        nobody = np.zeros(len(slots), np.int32)
        culprits, culprit_ids = (nobody, nobody) if sources is None else (sources, ids)
        pain = slots[felt].astype(np.int32), culprits[felt].astype(np.int32), culprit_ids[felt].astype(np.int32)
        return replace(aftermath, pain=pain)

    def aim(self, slots: Integers, targets: Integers) -> Floats:
        """Each target's chest, or its head if the chest is behind something."""
        chests, heads = (self._table.body_point(targets, part) for part in ("chest", "head"))
        aims: Floats = np.where(self._visibility.open_to_fire(slots, targets)[:, None] & CHEST_OPEN, chests, heads)
        return aims

    def shoot(self, slots: Integers, aims: Floats, weapon: WeaponSettings, damage: float) -> Aftermath:
        """Fire one shot from each living agent."""
        body = self._table.body
        slots, aims = slots[body.alive[slots]], aims[body.alive[slots]]
        shots = np.zeros(len(slots), PROJECTILE)
        shots["position"] = self._table.body_point(slots, "head")
        offsets = aims - shots["position"]
        offsets = np.where(offsets.any(axis=1, keepdims=True), offsets, body.facing[slots])
        shots["direction"] = _scattered(offsets, math.radians(weapon.spread) / 2, self._clock.random)
        shots["speed"], shots["size"], shots["damage"] = weapon.projectile_speed, weapon.projectile_size, damage
        shots["reach"] = _OVERSHOOT * weapon.range + np.linalg.norm(offsets, axis=1)
        shots["team"], shots["shooter"], shots["shooter_id"] = body.team[slots], slots, body.id[slots]
        shots["friendly_fire"] = weapon.friendly_fire
        if weapon.hitscan:
            shots["size"] = 0
            struck, _ = self._fly(shots, np.full(len(shots), weapon.range))
        else:
            self.projectiles, struck = np.concatenate([self.projectiles, shots]), np.full(len(shots), -1, np.int32)
        self._log.add(EventKind.FIRED, slots, point=shots["position"])
        aftermath = self._wound(shots, struck)
        return replace(aftermath, noisy=np.unique(slots), noise=weapon.noise) if weapon.noise else aftermath

    def fire_at(self, where: Where, targets: Where, weapon: WeaponSettings, damage: float) -> tuple[Any, Aftermath]:
        """Hold the trigger of each that has a target in range and a clear shot. Also returns how many each fired."""
        now, able = self._clock.time, self._visibility.open_to_fire(where, targets, weapon.range)
        until = now + self._profiles.intervals(where) + LONGEST_SUBSTEP + ROUNDING
        counts = core.pull_triggers(self._triggers.memory, where, able, weapon.rate, now, ROUNDING, until)
        if not any_of(counts):
            return counts, QUIET
        shooters, marks = (np.repeat(each, counts) for each in np.broadcast_arrays(as_slots(where), as_slots(targets)))
        return counts, self.shoot(shooters, self.aim(shooters, marks), weapon, damage)

    def strike(self, where: Where, targets: Where, damage: float, reach: float, wind_up: float, cooldown: float) -> Any:
        """Start a blow from each that is ready and in reach. Returns which did."""
        own, body, now = self._own, self._table.body, self._clock.time
        winding_up, ready_at, alive = values_at(where, own.blow_target_id, own.next_blow_at, body.alive)
        ready = (winding_up == 0) & (ready_at <= now + ROUNDING) & alive & (where != targets)
        ready = ready & values_at(targets, body.alive)[0]
        begun = self._visibility.in_contact(where, targets, reach, ready)
        if any_of(begun):
            pairs = np.broadcast_arrays(as_slots(where), as_slots(targets))
            strikers, victims = (each[np.atleast_1d(begun)] for each in pairs)
            own.blow_target[strikers], own.blow_target_id[strikers] = victims, body.id[victims]
            own.blow_damage[strikers], own.blow_reach[strikers] = damage, reach
            own.blow_due[strikers], own.next_blow_at[strikers] = now + wind_up, now + wind_up + cooldown
            self._log.add(EventKind.SWUNG, strikers, other=victims, other_id=body.id[victims])
        return begun

    def land_blows(self) -> Aftermath:
        """Land the blows that are due."""
        own = self._own
        slots = own.blow_target_id[: self._table.used].nonzero()[0].astype(np.int32)
        if not len(slots) or not len(slots := slots[own.blow_due[slots] <= self._clock.time + ROUNDING]):
            return QUIET
        targets = own.blow_target[slots]
        landed = self._table.body.id[targets] == own.blow_target_id[slots]
        landed &= self._visibility.in_contact(slots, targets, own.blow_reach[slots])
        own.blow_target_id[slots] = 0
        return self.damage(targets[landed], own.blow_damage[slots[landed]], slots[landed])

    def fly_projectiles(self, dt: float) -> Aftermath:
        """Move the projectiles on, and apply their damage."""
        if not len(shots := self.projectiles):
            return QUIET
        struck, stopped = self._fly(shots, np.minimum(shots["speed"] * dt, shots["reach"]))
        self.projectiles = shots[~stopped & (shots["reach"] > 1e-3)]
        return self._wound(shots, struck)

    def save(self, saved: Saved) -> None:
        saved.put_rows("projectiles", self.projectiles, PROJECTILE)

    def load(self, saved: Saved) -> None:
        self.projectiles = saved.rows("projectiles", PROJECTILE)

    def validate(self) -> None:
        shots, taken, triggers = self.projectiles, self._table.taken(), self._triggers
        for name, least, most in (
            ("position", -LARGEST, LARGEST),
            ("speed", 0.1, 1e4),
            ("size", 0, 10),
            ("damage", 0, MOST_HEALTH),
            ("reach", 0, LARGEST),
            ("friendly_fire", 0, 1),
            ("shooter", 0, self._table.last_slot),
            ("team", 0, len(self._teams.names) - 1),
        ):
            require_within(shots[name], least, most, f"projectile's {name}")
        require(np.abs(np.linalg.norm(shots["direction"], axis=1) - 1) < 1e-3, "projectile's direction")
        require(self._table.body.alive[taken] == (self._own.health[taken] > 0), "health")
        require(triggers.trigger_held_until <= triggers.next_shot_at + _LONGEST_HOLD, "trigger")

    def _fly(self, shots: NDArray[Any], reaches: Floats) -> tuple[Integers, Booleans]:
        """Sweep shots along their whole way, so that no wall is too thin. Returns whom each hit, and which stopped."""
        starts, directions = shots["position"].copy(), shots["direction"].copy()
        spared = np.where(shots["friendly_fire"], -1, shots["team"]).astype(np.int32)
        _, distances, _, _, _, struck = self._visibility.cast(
            starts,
            directions,
            reaches,
            shots["size"] / 2,
            (spared, shots["shooter_id"].astype(np.int32)),
            blocks=core.BLOCKS_BODIES,
        )
        flown = np.minimum(distances, reaches)
        ends, stopped = starts + directions * flown[:, None], np.isfinite(distances)
        if (host := self._visibility.host).function is not None:
            passed = host.narrow(np.ones(len(shots), np.bool_), starts, ends, core.BLOCKS_BODIES)
            struck, stopped = np.where(passed, struck, -1), stopped | ~passed
        self._traces.shots.add(starts, ends)
        shots["position"] = ends
        shots["reach"] -= flown
        return struck, stopped

    def _wound(self, shots: NDArray[Any], struck: Integers) -> Aftermath:
        if not len(hits := shots[struck >= 0]):
            return QUIET
        return self.damage(struck[struck >= 0], hits["damage"], hits["shooter"], hits["shooter_id"])


def _scattered(directions: Floats, half_angle: float, random: np.random.Generator) -> Floats:
    """Unit vectors spread evenly over a cone round each direction."""
    axes = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    sideways = np.cross(axes, random.normal(size=axes.shape))
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True)
    angles = half_angle * np.sqrt(random.random((len(axes), 1)))
    scattered: Floats = axes * np.cos(angles) + sideways * np.sin(angles)
    return scattered
