"""Which behaviour serves each agent, and its settings in the form that the systems read."""

from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from navai._arguments import Integers
from navai._errors import BehaviourError
from navai.world.settings.base import Settings
from navai.world.settings.groups import AgentSettings, HearingSettings, VisionSettings, pack_hearing, pack_vision
from navai.world.state.behaviour import Behaviour, as_behaviour
from navai.world.state.columns import Columns, Where, field
from navai.world.state.saved import Part, require, require_within
from navai.world.state.table import OWN, Table

_BODY_SETTINGS = {
    "speed": "max_speed",
    "acceleration": "acceleration",
    "turn_rate": "turn_rate",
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
    """

    def __init__(self, behaviour: Behaviour | None, number: int) -> None:
        self.behaviour: Any = behaviour
        self.number, self.senses = number, behaviour is not None and behaviour.senses
        self.applied = self.read()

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

    def __init__(self, table: Table) -> None:
        self._table = table
        self._own, self.columns = table.declare(_Membership)
        self.all = [Profile(None, 0)]
        self.known: WeakValueDictionary[int, Behaviour] = WeakValueDictionary()
        self._settings_seen = -1
        self._stale = True
        self._intervals = np.zeros(1)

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
        numbers = self.columns.cohort[slots]
        present = np.flatnonzero(np.bincount(numbers)).tolist()
        for number in present:
            yield self.all[number], numbers == number if len(present) > 1 else slice(None)

    def intervals(self, where: Where) -> Any:
        """The seconds between each agent's turns; 0 for one that takes none."""
        if type(where) is int:
            return self.of(where).interval
        self._refresh()
        return self._intervals.take(self.columns.cohort[where])

    def changes(self) -> list[tuple[Any, str, float]]:
        """The body settings that have changed since the last call: a mask of agents, a column and its value."""
        self._refresh()
        if not self._stale:
            return []
        self._stale, found = False, []
        for profile in self.all[1:]:
            values = profile.read()
            # For one that has not changed, what was set on single agents stands.
            changed = [(name, value) for name, value in values.items() if value != profile.applied[name]]
            found += [(self.columns.cohort == profile.number, name, value) for name, value in changed]
            profile.applied = values
        return found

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
        return next((profile for profile in self.all if profile.behaviour is behaviour), None)

    def add(self, profile: Profile) -> None:
        """Take on a behaviour, with its columns."""
        for name, (kind, _) in self.check(profile.behaviour)._columns.items():
            if name not in self._table.own:
                self._table.add_own(name, kind)
        self.known[id(profile.behaviour)], profile.number = profile.behaviour, len(self.all)
        self.all.append(profile)
        self._settings_seen = -1

    def enrol(self, slots: Integers, profile: Profile) -> None:
        """Put new agents into a cohort."""
        self._own.cohort[slots] = profile.number
        for name, (_, default) in profile.behaviour._columns.items():
            self._table.own[name][slots] = default

    def drop_empty(self) -> None:
        """Without this, a game that spawns each agent with a new `Guard()` would slow down for ever."""
        table = self._table
        numbers = self._own.cohort[: table.used]
        keep = np.bincount(numbers, minlength=len(self.all)) > 0
        keep[0] = True
        if keep.all():
            return
        numbers[:] = (np.cumsum(keep) - 1)[numbers]
        self.all, self._settings_seen = [profile for profile in self.all if keep[profile.number]], -1
        for number, profile in enumerate(self.all):
            profile.number = number
        for name in table.own.keys() - {name for behaviour in self.behaviours for name in behaviour._columns}:
            table.drop_own(name)

    def clear(self) -> None:
        """Go back to having no behaviours."""
        self.all, self._settings_seen = self.all[:1], -1

    def validate(self) -> None:
        require_within(self.columns.cohort, 0, len(self.all) - 1, "cohort")
        for name, column in self._table.own.items():
            if name.startswith("_tree") and name.endswith("statuses"):
                require(column < _TREE_STATUSES, "tree's status")

    def _refresh(self) -> None:
        if self._settings_seen != Settings._changes[0]:
            self._settings_seen, self._stale = Settings._changes[0], True
            for profile in self.all[1:]:
                profile.read()
            self._intervals = np.array([profile.interval for profile in self.all])
