"""Which behaviour serves each agent, and its settings in the form that the systems read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from navai._arguments import Floats, Integers
from navai._errors import BehaviourError
from navai.world.settings.base import Settings
from navai.world.settings.changes import LATEST, Mark, changed_since
from navai.world.settings.groups import AgentSettings, HearingSettings, VisionSettings, pack_hearing, pack_vision
from navai.world.state.behaviour import Behaviour, as_behaviour
from navai.world.state.columns import NOBODY, Columns, Where, field, rows_by_number
from navai.world.state.saved import Part, require, require_within
from navai.world.state.table import OWN, Table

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
    """

    def __init__(self, behaviour: Behaviour | None, number: int) -> None:
        self.behaviour: Any = behaviour
        self.number, self.senses = number, behaviour is not None and behaviour.senses
        self.applied = self.read()
        self.sources: set[int] = set()

    def read(self) -> dict[str, float]:
        """Take in the settings as they are now, and return the columns that they fill."""
        settings = self.settings = _DEFAULTS if self.behaviour is None else self.behaviour.settings
        self.vision = pack_vision(settings.vision, settings.agent).data
        self.hearing = pack_hearing(settings.hearing).data
        self.interval: float = settings.agent.think_interval
        return {column: getattr(settings.agent, name) for name, column in _BODY_SETTINGS.items()}


class _Membership(Columns, store="cohort"):
    cohort = field("i4")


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
        return profile

    def split(self, slots: Integers) -> Iterator[tuple[Profile, Any]]:
        """Each profile that some agents have, in order of number, with an index for its rows among them."""
        self._refresh()
        for number, rows in rows_by_number(self.columns.cohort[slots]):
            yield self.all[number], rows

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

    def keenest_hearing(self) -> float:
        """The highest sensitivity of any behaviour."""
        self._refresh()
        if self._keenest is None:
            self._keenest = max((profile.settings.hearing.sensitivity for profile in self.all[1:]), default=0.0)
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

    def validate(self) -> None:
        require_within(self.columns.cohort, 0, len(self.all) - 1, "cohort")
        for name, column in self._table.own.items():
            if name.startswith("_tree") and name.endswith("statuses"):
                require(column < _TREE_STATUSES, "tree's status")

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
