"""Aiming and firing."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, Integers
from navai._native import core
from navai.world.settings.groups import WeaponSettings
from navai.world.state.clock import LONGEST_SUBSTEP, ROUNDING, Clock
from navai.world.state.columns import LARGEST, Columns, Where, any_of, as_pairs, as_slots, field, points_of
from navai.world.state.kinds import SIGHT_POINTS
from navai.world.state.profiles import Profiles
from navai.world.state.saved import Part, require
from navai.world.state.table import Table
from navai.world.systems.combat.aftermath import QUIET, Aftermath, Noise
from navai.world.systems.combat.ballistics import Arcs, choose_arcs
from navai.world.systems.combat.projectiles import PROJECTILE, Projectiles
from navai.world.systems.visibility.lines import CHEST_OPEN, Visibility

_OVERSHOOT = 10  # A projectile that hits nothing flies this many times its weapon's range.
_LONGEST_HOLD = 61  # Seconds: a little over the longest time between turns.
_MARKS = np.array([SIGHT_POINTS["chest" if bits & CHEST_OPEN else "head"] for bits in range(4)])
_ANKLE = np.array([0, 0.1, 0])


class _Trigger(Columns, store="trigger"):
    """The core's `Trigger`."""

    next_shot_at = field("f8", 0)
    trigger_held_until = field("f8")


class _Gunner(Columns, store="gunner"):
    fired_at = field("f8", -math.inf, start=-math.inf)


def _falls(weapon: WeaponSettings) -> bool:
    return weapon.gravity > 0 and not weapon.hitscan


class Guns(Part):
    """Triggers, and where shots are aimed."""

    def __init__(
        self, table: Table, clock: Clock, profiles: Profiles, visibility: Visibility, projectiles: Projectiles
    ) -> None:
        self._table, self._clock, self._profiles = table, clock, profiles
        self._visibility, self._projectiles = visibility, projectiles
        (self._triggers, _), (self._own, self.columns) = table.declare(_Trigger), table.declare(_Gunner)

    def aim(self, slots: Integers, targets: Integers, weapon: WeaponSettings) -> Floats:
        """Each target's chest, or its head if the chest is behind something; or its feet, for a blast that falls."""
        table = self._table
        if _falls(weapon) and weapon.blast_radius:
            aims: Floats = points_of(table.body.position, targets) + _ANKLE
        else:
            aims = table.point_up(targets, _MARKS[self._visibility.open_to_fire(slots, targets)])
        if not weapon.lead or weapon.hitscan:
            return aims
        eyes, velocities, led = table.body_point(slots, "head"), points_of(table.body.velocity, targets), aims
        for _ in range(4):  # Each round takes the time to where the last one had the target.
            straight = np.linalg.norm(led - eyes, axis=1) / weapon.projectile_speed
            times = self._arcs(eyes, led, weapon).times if _falls(weapon) else straight
            led = aims + velocities * np.minimum(times, weapon.fuse or 10)[:, None]
        return led

    def shoot(self, slots: Integers, aims: Floats, weapon: WeaponSettings, damage: float) -> Aftermath:
        """Fire one shot from each living agent."""
        body = self._table.body
        if any_of(dead := ~body.alive[slots]):
            slots, aims = slots[~dead], aims[~dead]
        eyes, random = self._table.body_point(slots, "head"), self._clock.random
        overshoots = not (weapon.hitscan or weapon.fuse)
        raw = core.aim_shots(self._table.bodies, slots, eyes, aims, _pattern(weapon, damage), overshoots)
        shots = raw.view(PROJECTILE)
        if _falls(weapon):
            arcs = self._arcs(eyes, eyes + shots["direction"], weapon)
            shots["direction"], shots["speed"] = arcs.velocities, np.linalg.norm(arcs.velocities, axis=1)
            shots["reach"] = np.minimum(shots["reach"] + shots["speed"] * arcs.times, LARGEST)
        half_angle = math.radians(weapon.spread) / 2
        core.scatter_shots(raw, half_angle, random.random((len(slots), 3)))
        self._own.fired_at[slots] = self._clock.time
        aftermath = self._projectiles.launch(shots, hitscan=weapon.hitscan)
        if not weapon.noise:
            return aftermath
        noises = (Noise(body.position[slot].copy(), weapon.noise, slot, "a shot") for slot in np.unique(slots).tolist())
        return replace(aftermath, noises=(*noises, *aftermath.noises))

    def fire_at(self, where: Where, targets: Where, weapon: WeaponSettings, damage: float) -> tuple[Any, Aftermath]:
        """Hold the trigger of each that has a target in range and a clear shot. Also returns how many each fired."""
        if _falls(weapon):
            slots, others = as_pairs(where, targets)
            feet, alive = self._table.body.position[others], self._table.body.alive[others]
            able = self._able(where, feet, alive, weapon, lambda rows: self.aim(slots[rows], others[rows], weapon))
        else:
            able = self._visibility.open_to_fire(where, targets, weapon.range)
        if not any_of(counts := self._pull(where, able, weapon)):
            return counts, QUIET
        shooters, marks = (each.repeat(counts) for each in as_pairs(where, targets))
        return counts, self.shoot(shooters, self.aim(shooters, marks, weapon), weapon, damage)

    def fire_at_points(
        self, where: Where, aims: Floats, weapon: WeaponSettings, damage: float
    ) -> tuple[Any, Aftermath]:
        """The same for a point each, whatever lies before it, unless the shot is to be lobbed over that."""
        counts = self._pull(where, self._able(where, aims, np.True_, weapon, aims.__getitem__), weapon)
        if not any_of(counts):
            return counts, QUIET
        return counts, self.shoot(np.repeat(as_slots(where), counts), np.repeat(aims, counts, axis=0), weapon, damage)

    def can_lob(self, slots: Integers, aims: Floats, weapon: WeaponSettings) -> Any:
        """Whether each has an arc to its point."""
        return self._arcs(self._table.body_point(slots, "head"), aims, weapon).sound

    def validate(self) -> None:
        triggers = self._triggers
        require(triggers.trigger_held_until <= triggers.next_shot_at + _LONGEST_HOLD, "trigger")

    def _able(self, where: Where, places: Floats, wanted: Any, weapon: WeaponSettings, aims_of: Any) -> Any:
        """Whether each may hold its trigger. Arcs take rays, so they are tried only as a shot falls due."""
        slots, body = as_slots(where), self._table.body
        able = wanted & body.alive[slots] & (np.linalg.norm(places - body.position[slots], axis=1) <= weapon.range)
        if _falls(weapon) and any_of(due := able & (self._triggers.next_shot_at[slots] <= self._clock.time + ROUNDING)):
            able[due] = self.can_lob(slots[due], aims_of(due), weapon)
        return int(able[0]) if type(where) is int else able.astype(np.uint8)

    def _pull(self, where: Where, able: Any, weapon: WeaponSettings) -> Any:
        now = self._clock.time
        until = now + self._profiles.intervals(where) + LONGEST_SUBSTEP + ROUNDING
        return core.pull_triggers(self._triggers.memory, where, able, weapon.rate, now, ROUNDING, until)

    def _arcs(self, starts: Floats, aims: Floats, weapon: WeaponSettings) -> Arcs:
        return choose_arcs(starts, aims, weapon, partial(self._visibility.clear_lines, blocks=core.BLOCKS_BODIES))


def _pattern(weapon: WeaponSettings, damage: float) -> NDArray[np.uint8]:
    """The bytes of a shot, with all that does not depend on who fires it."""
    shot = np.zeros(1, PROJECTILE)
    shot["speed"], shot["damage"], shot["blast_radius"] = weapon.projectile_speed, damage, weapon.blast_radius
    shot["friendly_fire"], shot["reach"] = weapon.friendly_fire, weapon.range
    if not weapon.hitscan:
        shot["reach"], shot["gravity"] = LARGEST if weapon.fuse else _OVERSHOOT * weapon.range, weapon.gravity
        shot["size"], shot["fuse"], shot["bounce"] = weapon.projectile_size, weapon.fuse, weapon.bounce
    return shot.view(np.uint8)
