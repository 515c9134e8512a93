"""Which behaviour serves each agent, and its settings in the form that the systems read."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from itertools import compress
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from navai._arguments import Floats, Integers
from navai._errors import BehaviourError
from navai.world.settings.base import Settings
from navai.world.settings.changes import LATEST, Mark, changed_since
from navai.world.settings.groups import AgentSettings, HearingSettings, VisionSettings, pack_hearing, pack_vision
from navai.world.settings.overrides import checked_overrides, overridden
from navai.world.state.behaviour import Behaviour, as_behaviour
from navai.world.state.columns import NOBODY, Columns, Where, field, rows_by_number
from navai.world.state.kept import KeptDict
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import OWN, Table
from navai.world.state.teams import sweep_is_due

_BODY_SETTINGS = {
    "speed": "max_speed",
    "acceleration": "acceleration",
    "turn_rate": "turn_rate",
    "time_gap": "time_gap",
    "replan_interval": "replan_interval",
}
_TREE_STATUSES = 4


class _Defaults(Settings):
    """For agents that have no behaviour, and so take no turns."""

    agent: AgentSettings = AgentSettings(think_interval=0)
    vision: VisionSettings = VisionSettings()
    hearing: HearingSettings = HearingSettings()


_DEFAULTS = _Defaults()


class Profile:
    """One behaviour in one world. Its agents are its cohort.

    Attributes:
        number: What the column `cohort` holds for them.
        vision, hearing: The core's structures.
        applied: The body settings that its agents were last given, by column.
        sources: The ids of the objects that it was read from.
        base: Itself or, for a variant that serves agents with overrides, the profile that it is a variant of.
        acting: A variant's settings.
    """

    def __init__(self, behaviour: Behaviour | None, number: int) -> None:
        self.behaviour: Any = behaviour
        self.number, self.senses = number, behaviour is not None and behaviour.senses
        self.base = self
        self.acting: Any = None
        self.applied = self.read()
        self.sources: set[int] = set()

    def read(self) -> dict[str, float]:
        """Take in the settings as they are now, and return the columns that they fill."""
        own = _DEFAULTS if self.behaviour is None else self.behaviour._settings
        settings = self.settings = self.acting or own
        self.variants: dict[str, Profile] = {}
        self.vision = pack_vision(settings.vision, settings.agent).data
        self.hearing = pack_hearing(settings.hearing).data
        self.interval: float = settings.agent.think_interval
        return {column: getattr(settings.agent, name) for name, column in _BODY_SETTINGS.items()}

    def variant(self, overrides: str) -> "Profile":
        """The same, for agents whose overrides have this JSON."""
        if overrides not in self.variants:
            variant = self.variants[overrides] = copy(self)
            variant.acting = overridden(self.settings, json.loads(overrides))
            variant.applied = variant.read()
        return self.variants[overrides]

    def run(self, hook: Callable[..., Any], *arguments: Any) -> Any:
        """Call its behaviour, which meanwhile has these settings."""
        behaviour, before = self.behaviour, self.behaviour._acting
        if before is self.acting:
            return hook(*arguments)
        behaviour._acting = self.acting
        try:
            return hook(*arguments)
        finally:
            behaviour._acting = before


class _Membership(Columns, store="cohort"):
    cohort = field("i4")
    overrides = field("i4")  # An index into the world's sets of them, whose first is empty.


class Profiles(Part):
    """A world's behaviours, with their columns.

    Attributes:
        all: By number. The first is for agents that have no behaviour.
        known: By id, every behaviour that has ever served here.
    """

    _intervals: Floats  # By number, with spare rows.
    _serving: dict[int, Profile]  # By the behaviour's id.
    _readers: dict[int, set[Profile]]  # By the id of one of their sources.
    _stale: dict[Profile, dict[str, float]]  # Body settings that `changes` has yet to compare.
    _column_users: Counter[str]
    _keenest: float | None
    _all_served: object  # An epoch in which none is empty. Despawning starts another.
    _seen: Mark

    _saved: KeptDict | None

    def __init__(self, table: Table) -> None:
        self._table = table
        self._own, self.columns = table.declare(_Membership)
        self.known: WeakValueDictionary[int, Behaviour] = WeakValueDictionary()
        self.all = [Profile(None, 0)]
        self.clear()

    @property
    def behaviours(self) -> list[Behaviour]:
        """In order of number."""
        return [profile.behaviour for profile in self.all[1:]]

    def of(self, slot: int) -> Profile:
        """An agent's profile, with its settings as they are now."""
        self._refresh()
        profile: Profile = self.all[self.columns.cohort.item(slot)]
        return self._varied(profile, self.columns.overrides.item(slot)) if self.any_overrides else profile

    def split(self, slots: Integers) -> Iterator[tuple[Profile, Any]]:
        """Each profile that some agents have, in order of number, with an index for its rows among them."""
        self._refresh()
        for number, rows in rows_by_number(self.columns.cohort[slots]):
            if not self.any_overrides:
                yield self.all[number], rows
                continue
            for variant, some in rows_by_number(self.columns.overrides[slots[rows]]):
                yield self._varied(self.all[number], variant), np.arange(len(slots))[rows][some]

    def overrides_of(self, slot: int) -> dict[str, Any]:
        """An agent's, by dotted name."""
        return dict(json.loads(self._overrides[self.columns.overrides.item(slot)]))

    def override(self, slots: Integers, values: Mapping[Any, Any] | None) -> list[tuple[Integers, str, float]]:
        """Add to agents' overrides, or drop them for None. Returns the body settings that change, as `changes` does."""
        planned = []
        for profile, rows in self.split(slots):
            merged = (
                {}
                if values is None
                else self.overrides_of(slots[rows][0]) | checked_overrides(profile.settings, values)
            )
            planned.append((profile, slots[rows], json.dumps(merged, sort_keys=True)))
        self._drop_unused_overrides(len(planned))
        changed = []
        for profile, own, text in planned:
            number = self._override_numbers.setdefault(text, len(self._overrides))
            self._overrides[number : number + 1] = [text]
            self._own.overrides[own], self.any_overrides = number, len(self._overrides) > 1
            before, after = profile.applied, self._varied(profile.base, number).applied
            named = {_BODY_SETTINGS.get(name.removeprefix("agent.")) for name in json.loads(text)}
            changed += [(own, name, value) for name, value in after.items() if value != before[name] or name in named]
        self._keenest = self._saved = None
        return changed

    def members(self, profiles: Iterable[Profile]) -> dict[Profile, Integers]:
        """The slots of each one's agents, living or dead, from one pass over the table."""
        found = dict.fromkeys(profiles, NOBODY)
        if found:
            wanted, numbers = np.zeros(len(self.all), np.bool_), self.columns.cohort[: self._table.used]
            wanted[[profile.number for profile in found]] = True
            slots = np.flatnonzero(wanted[numbers]).astype(np.int32)
            found |= {self.all[number]: slots[rows] for number, rows in rows_by_number(numbers[slots])}
        return found

    def flags(self, where: Where, test: Callable[[Profile], bool]) -> Any:
        """What a test says of each agent's profile. Few agents among many behaviours pay only for their own."""
        numbers = self.columns.cohort[where]
        if numbers.size < len(self.all):
            found = [test(self.all[number]) for number in numbers.ravel().tolist()]
            return np.array(found, np.bool_).reshape(numbers.shape)[()]
        return np.array([test(profile) for profile in self.all]).take(numbers)

    def intervals(self, where: Where) -> Any:
        """The seconds between each agent's turns; 0 for one that takes none."""
        if type(where) is int:
            return self.of(where).interval
        self._refresh()
        return self._intervals.take(self.columns.cohort[where])

    def heeding(self, slots: Integers, column: str) -> Integers:
        """Those who do not override the setting behind a column."""
        if not self.any_overrides:
            return slots
        names = {f"agent.{name}" for name, each in _BODY_SETTINGS.items() if each == column}
        free = np.array([names.isdisjoint(json.loads(text)) for text in self._overrides])
        return slots.compress(free[self.columns.overrides[slots]])

    def keenest_hearing(self) -> float:
        """The highest sensitivity of any behaviour."""
        self._refresh()
        if self._keenest is None:
            varied = (json.loads(text).get("hearing.sensitivity", 0) for text in self._overrides)
            self._keenest = max([*(profile.settings.hearing.sensitivity for profile in self.all[1:]), *varied])
        return self._keenest

    def changes(self) -> list[tuple[Integers, str, float]]:
        """The body settings that have changed since the last call: some slots, a column and its value."""
        self._refresh()
        if not self._stale:
            return []
        stale, self._stale, changed = self._stale, {}, []
        for profile, values in stale.items():
            # For one that has not changed, what was set on single agents stands.
            changed += [(profile, name, value) for name, value in values.items() if value != profile.applied[name]]
            profile.applied = values
        members = self.members(profile for profile, _, _ in changed)
        return [(members[profile], name, value) for profile, name, value in changed]

    def check(self, given: object) -> Behaviour:
        """Raise unless agents here can be given this behaviour."""
        behaviour = as_behaviour(given)
        for name, (kind, _) in behaviour._columns.items():
            if (known := self._table.types.get(OWN + name, kind)) != kind:
                raise BehaviourError(
                    f"{type(behaviour).__name__} declares the column {name!r} as {kind}, "
                    f"but another behaviour here has it as {known}; rename one"
                )
        return behaviour

    def find(self, behaviour: Behaviour | None) -> Profile | None:
        """A behaviour's profile, if it has one here."""
        self._refresh()
        return self.all[0] if behaviour is None else self._serving.get(id(behaviour))

    def add(self, profile: Profile) -> None:
        """Take on a behaviour, with its columns."""
        for name, (kind, _) in self.check(profile.behaviour)._columns.items():
            if name not in self._table.own:
                self._table.add_own(name, kind)
        self.known[id(profile.behaviour)], profile.number = profile.behaviour, len(self.all)
        self.all.append(profile)
        self._serving[id(profile.behaviour)] = profile
        self._column_users.update(profile.behaviour._columns.keys())
        if len(self.all) > len(self._intervals):
            self._intervals = np.resize(self._intervals, 2 * len(self.all))
        self._read(profile)

    def enrol(self, slots: Integers, profile: Profile) -> None:
        """Put new agents into a cohort."""
        self._own.cohort[slots] = profile.number
        if not len(slots):
            self._all_served = None
        for name, (_, default) in profile.behaviour._columns.items():
            self._table.own[name][slots] = default

    def transfer(self, slots: Integers, profile: Profile) -> None:
        """Move agents to another cohort. Their columns are left as they are."""
        self._own.cohort[slots], self._all_served = profile.number, None

    def swap(self, profile: Profile, new: Behaviour) -> None:
        """Have another behaviour serve a cohort. Columns that only the old one had are dropped."""
        old = profile.behaviour
        self._column_users.subtract(old._columns.keys())
        for name in old._columns:
            if not self._column_users[name]:
                del self._column_users[name]
                self._table.drop_own(name)
        for name, (kind, _) in new._columns.items():
            if name not in self._table.own:
                self._table.add_own(name, kind)
        self._column_users.update(new._columns.keys())
        self.known[id(new)], self._serving[id(new)] = new, self._serving.pop(id(old))
        profile.behaviour, profile.senses = new, new.senses
        profile.applied = profile.read()
        self._read(profile)

    def withdraw(self, slots: Integers) -> None:
        """Take agents out of their cohorts, with no overrides, and zero in every behaviour's column."""
        self._own.cohort[slots] = self._own.overrides[slots] = 0
        for column in self._table.own.values():
            column[slots] = 0
        self._all_served = None

    def drop_empty(self) -> list[Profile]:
        """Without this, a game that spawns each agent with a new `Guard()` would slow down for ever. Returns them."""
        table = self._table
        if self._all_served is table.epoch:
            return []
        self._all_served, numbers = table.epoch, self._own.cohort[: table.used]
        keep = np.bincount(numbers, minlength=len(self.all)) > 0
        keep[0] = True
        dropped = [self.all[number] for number in np.flatnonzero(~keep).tolist()]
        if not dropped:
            return []
        numbers[:] = (np.cumsum(keep) - 1)[numbers]
        self.all, self._intervals = list(compress(self.all, keep.tolist())), self._intervals[: len(keep)][keep]
        for number in range(dropped[0].number, len(self.all)):
            self.all[number].number = number
            self.all[number].variants.clear()
        self._keenest = None
        for profile in dropped:
            del self._serving[id(profile.behaviour)]
            self._stale.pop(profile, None)
            self._watch(profile, set())
            self._column_users -= Counter(profile.behaviour._columns.keys())
        for name in table.own.keys() - self._column_users.keys():
            table.drop_own(name)
        return dropped

    def clear(self) -> None:
        """Go back to having no behaviours."""
        self.all, self._intervals, self._seen = self.all[:1], np.zeros(1), LATEST[-1]
        self._serving, self._readers, self._stale, self._column_users = {}, {}, {}, Counter()
        self._keenest = self._all_served = None
        self._hold_overrides(["{}"])

    def save(self, saved: Saved) -> None:
        self._saved = self._saved or KeptDict(sets=self._overrides[1:])
        saved.fields["overrides"] = self._saved

    def load(self, saved: Saved) -> None:
        self._hold_overrides(["{}", *map(str, saved.fields.get("overrides", {"sets": []})["sets"])])

    def validate(self) -> None:
        require_within(self.columns.overrides, 0, len(self._overrides) - 1, "set of overrides")
        for text in self._overrides:
            require_within(dict(json.loads(text)).get("hearing.sensitivity", 0), 0, 100, "overridden hearing")
        require_within(self.columns.cohort, 0, len(self.all) - 1, "cohort")
        for name, column in self._table.own.items():
            if name.startswith("_tree") and name.endswith("statuses"):
                require(column < _TREE_STATUSES, "tree's status")

    def _varied(self, profile: Profile, number: int) -> Profile:
        return profile.variant(self._overrides[number]) if number else profile

    def _drop_unused_overrides(self, more: int) -> None:
        if sweep_is_due(len(self._overrides), more):
            used, numbers = np.unique(np.append(self._own.overrides, [0]), return_inverse=True)
            if 2 * len(used) <= len(self._overrides):
                self._own.overrides[:] = numbers[:-1]
                self._hold_overrides([self._overrides[number] for number in used.tolist()])
                for profile in self.all:
                    profile.variants.clear()

    def _hold_overrides(self, texts: list[str]) -> None:
        self._overrides, self._override_numbers = texts, {text: number for number, text in enumerate(texts)}
        self.any_overrides, self._keenest = len(texts) > 1, None
        self._saved = None

    def _refresh(self) -> None:
        if self._seen is not LATEST[-1]:
            self._seen, ids = changed_since(self._seen)
            changed = self.all[1:] if ids is None else {each for key in ids for each in self._readers.get(key, ())}
            for profile in changed:
                self._read(profile)

    def _read(self, profile: Profile) -> None:
        self._stale[profile], self._keenest = profile.read(), None
        self._intervals[profile.number] = profile.interval
        self._watch(profile, {id(profile.behaviour), *map(id, profile.settings._groups())})

    def _watch(self, profile: Profile, sources: set[int]) -> None:
        for key in profile.sources - sources:
            self._readers[key].remove(profile)
            if not self._readers[key]:
                del self._readers[key]
        for key in sources - profile.sources:
            self._readers.setdefault(key, set()).add(profile)
        profile.sources = sources
