"""Fighting one enemy: closing on it, keeping a range, and shooting or striking."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from navai._arguments import Booleans, Integers, as_number
from navai._native import core
from navai.world.settings.groups import MeleeSettings, WeaponSettings
from navai.world.state.columns import Columns, Where, any_of, as_index, as_pairs, field, points_of, values_at
from navai.world.state.kinds import Order
from navai.world.state.saved import Saved, require_within
from navai.world.state.table import Table
from navai.world.systems.combat.aftermath import Aftermath
from navai.world.systems.combat.blows import Blows
from navai.world.systems.combat.guns import Guns
from navai.world.systems.combat.health import MOST_HEALTH
from navai.world.systems.movement import Movement
from navai.world.systems.perception.enemies import Enemies
from navai.world.systems.perception.sight import VISIBLE, Sight
from navai.world.systems.tasks.runner import MOST, Task, Tasks
from navai.world.systems.visibility.lines import Visibility

Weapon: TypeAlias = WeaponSettings | MeleeSettings | None
_KINDS: dict[str, type[WeaponSettings | MeleeSettings]] = {"gun": WeaponSettings, "melee": MeleeSettings}
_FIELDS = {name: tuple(kind.model_fields) for name, kind in _KINDS.items()} | {"none": ()}
_READERS: dict[str, Callable[[Weapon], tuple[Any, ...]]] = {
    kind: attrgetter(*names) if names else lambda _: () for kind, names in _FIELDS.items()
}
_STEEPEST = 0.8  # The share of a gun's range that may go on a difference in height.


class _Attack(NamedTuple):
    """How some agents fight. It has its own copy of the weapon, as that was when they were given the order."""

    kind: str
    values: tuple[Any, ...]
    damage: float
    nearest: float
    furthest: float

    def weapon(self) -> Weapon:
        values = dict(zip(_FIELDS[self.kind], self.values, strict=True))
        return None if self.kind == "none" else _KINDS[self.kind](**values)


class _Fighter(Columns, store="engage"):
    attack = field("i4")  # An index into the world's attacks.


class Engage(Task):
    """It succeeds when the target dies, and fails if that is despawned."""

    number, name = 7, "engage"

    def __init__(
        self,
        tasks: Tasks,
        table: Table,
        movement: Movement,
        visibility: Visibility,
        sight: Sight,
        guns: Guns,
        blows: Blows,
        enemies: Enemies,
    ) -> None:
        self._tasks, self._shared, self._table = tasks, tasks.shared, table
        self._movement, self._visibility, self._sight = movement, visibility, sight
        self._guns, self._blows, self._enemies = guns, blows, enemies
        self._own, _ = table.declare(_Fighter)
        self._list([])

    def begin(
        self, where: Where, targets: Where, weapon: Weapon, damage: float, nearest: float, furthest: float
    ) -> Iterable[Aftermath]:
        """Set agents on targets. Those who have that target already only take the new weapon and range."""
        kind = "none" if weapon is None else "gun" if WeaponSettings in type(weapon).__mro__ else "melee"
        shared, body = self._shared, self._table.body
        self._own.attack[where] = self._number_of(_Attack(kind, _READERS[kind](weapon), damage, nearest, furthest))
        task, old, alive = values_at(where, self._tasks.kinds.task, shared.task_target_id, body.alive)
        if not any_of(changed := ((task != self.number) | (old != values_at(targets, body.id)[0])) & alive):
            return ()
        slots, others = (each[np.atleast_1d(changed)] for each in as_pairs(where, targets))
        self._tasks.begin(self, slots)
        shared.task_target[slots], shared.task_target_id[slots] = others, body.id[others]
        self._enemies.keep(slots, others)
        return self.advance(slots)

    def advance(self, slots: Integers) -> Iterator[Aftermath]:
        shared, body, waiting = self._shared, self._table.body, slots
        # A shot may kill anyone, and its hooks may give any order, so those who are left are looked at afresh.
        while len(waiting := waiting[self._tasks.has(self, waiting)]):
            numbers = self._own.attack[waiting]
            slots, waiting = waiting[numbers == numbers[0]], waiting[numbers != numbers[0]]
            targets = as_index(shared.task_target[slots])
            present = body.id[targets] == shared.task_target_id[slots]
            if any_of(over := ~(present & body.alive[targets])):
                self._tasks.finish(slots[over], present[over])
                slots, targets = slots[~over], targets[~over]
            self._tasks.wait_a_turn(slots)
            yield from self._fight(slots, targets, self._attacks[numbers[0]], self._weapons[numbers[0]])

    def save(self, saved: Saved) -> None:
        saved.fields["attacks"] = self._attacks

    def load(self, saved: Saved) -> None:
        self._list(
            [
                _Attack(
                    kind,
                    tuple(values),
                    as_number("an attack's damage", damage, least=0, most=MOST_HEALTH),
                    as_number("an attack's distance", nearest, least=0, most=MOST),
                    as_number("an attack's distance", furthest, least=0, most=MOST),
                )
                for kind, values, damage, nearest, furthest in saved.fields.get("attacks", [])
            ]
        )

    def validate(self) -> None:
        require_within(self._own.attack[self._tasks.all_on(self)], 0, len(self._attacks) - 1, "attack")

    def _fight(self, slots: Integers, targets: Integers, attack: _Attack, weapon: Weapon) -> Iterator[Aftermath]:
        if isinstance(weapon, WeaponSettings):
            seeing = self._sees(slots, targets)
            self._keep_range(slots, targets, attack, seeing)
            yield self._guns.fire_at(slots[seeing], targets[seeing], weapon, attack.damage)[1]
            return
        self._keep_range(slots, targets, attack, None)
        if weapon is not None:
            self._blows.strike(slots, targets, attack.damage, weapon.reach, weapon.wind_up, weapon.cooldown, weapon.arc)

    def _sees(self, slots: Integers, targets: Integers) -> Booleans:
        """Most have just looked, on their turn, and need cast no more rays."""
        memory = self._table.memory
        seeing: Booleans = memory.focus_visible[slots] != 0
        if any_of(unknown := memory.focus_target_id[slots] != self._table.body.id[targets]):
            seeing[unknown] = self._sight.check(slots[unknown], targets[unknown], VISIBLE)
        return seeing

    def _keep_range(self, slots: Integers, targets: Integers, attack: _Attack, seeing: Booleans | None) -> None:
        """One that has a gun also comes on until it can see and shoot."""
        movement, body = self._movement, self._table.body
        if attack.kind != "melee":
            movement.look_at_agents(slots, targets)
            self._shared.task_looks[slots] = True
        if any_of(posted := body.holds_position[slots]):
            movement.order(slots[posted & (body.order[slots] != Order.NONE)], Order.NONE)
            movement.look_at_agents(slots[posted], targets[posted])
            self._shared.task_looks[slots[posted]] = True
            slots, targets, seeing = slots[~posted], targets[~posted], None if seeing is None else seeing[~posted]
        if attack.furthest:
            distances = core.distances_to_agents(self._table.bodies, slots, targets)
            holding = distances <= attack.furthest
            if seeing is not None and any_of(holding := holding & seeing):
                holding[holding] = self._visibility.open_to_fire(slots[holding], targets[holding]) != 0
            if any_of(backing := holding & (distances < attack.nearest)):
                away = (points_of(body.position, slots) - points_of(body.position, targets))[backing] * (1, 0, 1)
                away *= body.max_speed[slots[backing], None] / np.linalg.norm(away, axis=1, keepdims=True).clip(1e-6)
                movement.order(slots[backing], Order.STEER, away)
            movement.order(slots[holding & ~backing], Order.NONE)
            slots, targets = slots[~holding], targets[~holding]
        movement.order(slots, Order.FOLLOW, targets=targets)
        if attack.kind == "melee":
            movement.swoop(slots)
        elif any_of(body.hover_height[slots]):  # From too high or too low, no walk brings a gun into range.
            weapon = self._weapons[self._number_of(attack)]
            rises = np.abs(body.position[slots, 1] - body.position[targets, 1])
            movement.swoop(slots[rises > _STEEPEST * getattr(weapon, "range", np.inf)])

    def _number_of(self, attack: _Attack) -> int:
        if attack not in self._numbers:  # Those that nobody uses go, or tuning a weapon would add them for ever.
            fighting = self._tasks.all_on(self)
            used, self._own.attack[fighting] = np.unique(self._own.attack[fighting], return_inverse=True)
            self._list([*(self._attacks[number] for number in used), attack], [self._weapons[each] for each in used])
        return self._numbers[attack]

    def _list(self, attacks: list[_Attack], made: list[Weapon] | None = None) -> None:
        self._attacks, made = attacks, made or []
        self._weapons: list[Weapon] = [*made, *(attack.weapon() for attack in attacks[len(made) :])]
        self._numbers = {attack: number for number, attack in enumerate(attacks)}
