"""Doors that agents open for themselves, and the keys to them."""

from collections.abc import Iterable, Mapping

import numpy as np

from navai._arguments import Integers, as_integer, as_name, as_number
from navai._native import core
from navai.navmesh._contents import Shape
from navai.navmesh._live import LiveMesh
from navai.world.state.clock import LATEST, ROUNDING, Clock
from navai.world.state.columns import Columns, Where, as_slots, field, rows_by_number
from navai.world.state.events import EventKind, EventLog
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table
from navai.world.state.teams import MOST_NAMES, Numbering, Teams, sweep_is_due
from navai.world.state.texts import Texts
from navai.world.systems.cues import Cues
from navai.world.systems.movement import Movement

_NO_KEYS: frozenset[str] = frozenset()
_ROOM = np.array([1.0, 0, 1.0])  # Metres. A door does not shut on anybody who is this near.
_GLANCE = 0.25  # Seconds between looks at the doorways that stand open.


class _Holder(Columns, store="keys"):
    key_ring = field("i4")


class Doors(Part):
    """Each agent's routes are planned as if the doors that it can open were open, at the price of the wait."""

    def __init__(
        self,
        table: Table,
        clock: Clock,
        teams: Teams,
        texts: Texts,
        log: EventLog,
        cues: Cues,
        movement: Movement,
        live: LiveMesh,
    ) -> None:
        self._table, self._clock, self._teams, self._texts, self._log = table, clock, teams, texts, log
        self._cues, self._movement, self._live = cues, movement, live
        self._own, _ = table.declare(_Holder)
        self._rings = Numbering([_NO_KEYS], "sets of keys")
        self._opening: dict[int, tuple[float, int, int]] = {}  # By door: when it opens, and for which slot and id.
        self._opened: dict[int, tuple[float, int, int]] = {}  # The same, with when its doorway was last in use.
        self._rules: object = {}  # Those from which everybody's permits were worked out.
        self._revision, self._stale = -1, list[Integers]()

    def keys_of(self, slot: int) -> frozenset[str]:
        """An agent's keys."""
        return self._rings.values[self._own.key_ring.item(slot)]  # type: ignore[no-any-return]

    def give_keys(self, slots: Integers, rings: list[frozenset[str]]) -> None:
        """Give agents one set of keys, or one each."""
        known = len(self._rings.values)
        if sweep_is_due(known, new := len(self._rings.lacking(rings))) or known + new > MOST_NAMES:
            used, numbers = np.unique(np.append(self._own.key_ring, [0]), return_inverse=True)
            if 2 * len(used) <= known or (known + new > MOST_NAMES >= len(used) + len(set(rings))):
                self._own.key_ring[:] = numbers[:-1]
                self._rings = Numbering([self._rings.values[number] for number in used.tolist()], "sets of keys")
        self._own.key_ring[slots] = self._rings.give(rings)
        self.reconsider(slots)

    def admits(self, door: Shape, slot: int) -> bool:
        """Whether an agent can open a door."""
        return door.admits(str(self._teams.of(slot)), self.keys_of(slot))

    def openers(self) -> list[int]:
        """The slots of those who are opening one."""
        return [slot for _, slot, opener in self._opening.values() if self._table.body.id[slot] == opener]

    def reconsider(self, where: Where) -> None:
        """Note that agents are new, or have another team or other keys."""
        if self._rules:
            self._stale.append(as_slots(where))

    def catch_up(self) -> None:
        """Tell movement which doors each agent can open."""
        if self._revision != self._live.revision:
            self._revision = self._live.revision
            rules = {number: (door.opens_for, door.key) for number, door in self._live.worked_doors().items()}
            if rules != self._rules:
                self._rules, self._stale = rules, [self._table.taken()]
        if not self._stale:
            return
        slots, self._stale, body = np.unique(np.concatenate(self._stale)), [], self._table.body
        slots, doors = slots[(body.id[slots] != 0) & ~body.external[slots]], self._live.worked_doors()
        for _, rows in rows_by_number(body.team[slots] + MOST_NAMES * self._own.key_ring[slots].astype(np.int64)):
            alike = slots[rows]
            first = int(alike[0])
            self._movement.permit(alike, frozenset(key for key, door in doors.items() if self.admits(door, first)))

    def advance(self, dt: float) -> None:
        """Begin to open the doors that agents have come to, and open or shut those whose time has come."""
        if not (self._rules or self._opening or self._opened):
            return
        doors, now = self._live.worked_doors(), self._clock.time
        self._answer(doors)
        for number, (due, slot, opener) in list(self._opening.items()):
            body = self._table.body
            if (
                number not in doors
                or not self._is_shut(doors[number])
                or body.id[slot] != opener
                or not body.alive[slot]
            ):
                del self._opening[number]
            elif due <= now + ROUNDING:
                self._opened[number] = now, *self._opening.pop(number)[1:]
                self._swing(EventKind.DOOR_OPENED, doors[number], slot, opener)
        if self._opened and (now + ROUNDING) // _GLANCE > (now - dt + ROUNDING) // _GLANCE:
            self._shut_unused(doors)

    def save(self, saved: Saved) -> None:
        saved.fields["doors"] = {
            "keys": [sorted(ring) for ring in self._rings.values[1:]],
            "opening": [[number, *rest] for number, rest in self._opening.items()],
            "opened": [[number, *rest] for number, rest in self._opened.items()],
        }

    def load(self, saved: Saved) -> None:
        stored = saved.fields.get("doors", {"keys": [], "opening": [], "opened": []})
        rings = (frozenset(as_name("a key", key) for key in ring) for ring in stored["keys"])
        self._rings = Numbering([_NO_KEYS, *rings], "sets of keys")
        self._opening, self._opened = self._loaded(stored["opening"]), self._loaded(stored["opened"])
        self._rules, self._revision, self._stale = None, -1, []

    def renumber(self, ids: Mapping[int, int]) -> None:
        self._opening, self._opened = (
            {ids[number]: rest for number, rest in each.items() if number in ids}
            for each in (self._opening, self._opened)
        )

    def validate(self) -> None:
        require(len(self._rings.values) <= MOST_NAMES, "number of sets of keys")
        require_within(self._own.key_ring, 0, len(self._rings.values) - 1, "set of keys")

    def _loaded(self, rows: Iterable[list[float]]) -> dict[int, tuple[float, int, int]]:
        return {
            int(number): (
                as_number("a door's time", time, least=0, most=2 * LATEST),
                as_integer("a door's opener", slot, 0, self._table.last_slot),
                as_integer("a door's opener", opener, 1, self._table.last_id),
            )
            for number, time, slot, opener in rows
        }

    def _answer(self, doors: dict[int, Shape]) -> None:
        by_number: dict[int, int] = {}
        for slot, numbers in self._movement.doors_waited_for():
            by_number = by_number or {door.door: number for number, door in doors.items()}
            for number in filter(None, map(by_number.get, numbers)):
                door = doors[number]
                if number not in self._opening and self._is_shut(door) and self.admits(door, slot):
                    self._opening[number] = self._clock.time + door.opening_time, slot, self._table.body.id.item(slot)
                    self._cues.announce(as_slots(slot), "open", door.opening_time)

    def _shut_unused(self, doors: dict[int, Shape]) -> None:
        self._opened = {
            number: rest
            for number, rest in self._opened.items()
            if number in doors and not self._is_shut(doors[number]) and doors[number].shuts_after is not None
        }
        bounds = np.array([doors[number].volume.bounds for number in self._opened]).reshape(-1, 2, 3)
        pairs = core.bodies_in_boxes(self._table.bodies, None, bounds[:, 0] - _ROOM, bounds[:, 1] + _ROOM, True)
        busy, now = set(pairs[:, 0].tolist()), self._clock.time
        for index, (number, (used_at, slot, opener)) in enumerate(list(self._opened.items())):
            if index in busy:
                self._opened[number] = now, slot, opener
            elif now - used_at >= (doors[number].shuts_after or 0) - ROUNDING:
                del self._opened[number]
                self._swing(EventKind.DOOR_SHUT, doors[number], slot, opener)

    def _is_shut(self, door: Shape) -> bool:
        return self._live.contents.shut_doors[door.door]

    def _swing(self, kind: EventKind, door: Shape, slot: int, opener: int) -> None:
        with self._live.editing() as contents:
            contents.shut_doors[door.door] = kind == EventKind.DOOR_SHUT
        self._log.add(kind, as_slots(slot), id=opener, name=self._texts.number(door.name), point=door.volume.centre)
