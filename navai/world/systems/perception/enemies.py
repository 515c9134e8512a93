"""Whom each agent is to fight, and who last hurt it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from navai._arguments import Integers
from navai._native import core
from navai.world.settings.groups import WeaponSettings
from navai.world.state.clock import Clock
from navai.world.state.columns import Columns, Where, field, rows_by_number
from navai.world.state.kinds import ANATOMY
from navai.world.state.profiles import Profile, Profiles
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.systems.perception.memory import Memories
from navai.world.systems.visibility.lines import Visibility

_NEVER = -math.inf


class _Choice(Columns, store="choice"):
    """The core's `Choice`."""

    enemy_asked_at = field("f8", _NEVER, start=_NEVER)
    enemy_weighed_at = field("f8", _NEVER, start=_NEVER)
    hurt_at = field("f8", _NEVER, start=_NEVER)
    nearest_enemy_then = field("f8", 0)
    enemy_turned_at = field("f8", _NEVER, start=_NEVER)
    kept_enemy = field("i4", holds_slot=True)
    kept_enemy_id = field("i4")
    attacker = field("i4", holds_slot=True)
    attacker_id = field("i4")
    former_enemy = field("i4", holds_slot=True)
    former_enemy_id = field("i4")


class Enemies:
    """Chooses by walking distance, and keeps to its choices.

    Args:
        graph: Gives the navmesh as the area filter with some number leaves it now.

    Attributes:
        keeping: Whether behaviours are taking their turns. At any other time, to ask changes nothing.
    """

    def __init__(
        self,
        table: Table,
        clock: Clock,
        teams: Teams,
        profiles: Profiles,
        visibility: Visibility,
        memories: Memories,
        graph: Callable[[int], core.FilteredGraph],
        threads: int,
    ) -> None:
        self._table, self._clock, self._profiles, self._visibility = table, clock, profiles, visibility
        self._teams, self._memories, self._graph, self._threads = teams, memories, graph, threads
        self._own, _ = table.declare(_Choice)
        self.keeping = False

    def choose(self, where: Where) -> Any:
        """The slot of each one's enemy, or -1."""
        table, profiles = self._table, self._profiles
        if type(where) is int:
            ranges: Any = _weapon_range(profiles.of(where))
            filters = [table.body.filter.item(where)]
        else:
            ranges, filters = np.empty(len(where)), [number for number, _ in rows_by_number(table.body.filter[where])]
            for profile, rows in profiles.split(where):
                ranges[rows] = _weapon_range(profile)
        return core.choose_enemies(
            self._visibility.scene(),
            self._teams.relations,
            {number: self._graph(number) for number in filters},
            table.bodies,
            table.memories,
            self._memories.extra,
            self._own.memory,
            where,
            ranges,
            ANATOMY,
            self._clock.time,
            self.keeping,
            self._threads,
        )

    def keep(self, slots: Integers, enemies: Integers) -> None:
        """Note whom agents have been set on."""
        self._own.kept_enemy[slots], self._own.kept_enemy_id[slots] = enemies, self._table.body.id[enemies]

    def note_pain(self, slots: Integers, sources: Integers, source_ids: Integers) -> None:
        """Note who has hurt some agents. An id of 0 is nobody."""
        own = self._own
        own.hurt_at[slots], own.attacker[slots], own.attacker_id[slots] = self._clock.time, sources, source_ids

    def time_unhurt(self, where: Where) -> Any:
        """Seconds since each last took damage."""
        return self._clock.time - self._own.hurt_at[where]


def _weapon_range(profile: Profile) -> float:
    """How far its agents can fight without walking there."""
    weapon = vars(profile.settings).get("weapon")
    return float(weapon.range) if WeaponSettings in type(weapon).__mro__ and weapon is not None else 0.0
