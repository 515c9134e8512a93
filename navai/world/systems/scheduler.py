"""Whose turn it is to sense and to think, and which state each agent is in."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from navai._arguments import Integers, as_number
from navai._errors import FileError
from navai.world.state.clock import LATEST, ROUNDING, Clock
from navai.world.state.columns import Columns, Where, field, rows_by_number
from navai.world.state.profiles import Profile, Profiles
from navai.world.state.saved import Part, Saved, require_within
from navai.world.state.table import Table

# Turns are staggered over shifts. Slots go to them in blocks, because a turn costs Python about the same for one
# agent as for hundreds: a few guards should all think on the same step.
_SHIFTS = 6
_BLOCK = 256
_MOST_LETTERS = 2**24  # In the states' names, when each is padded to the longest.


class _States(Columns, store="states"):
    state = field("i4")  # An index into `Scheduler.state_names`.
    entered_at = field("f8")


@dataclass
class _Schedule:
    last_turns: list[float]  # By shift.
    members: list[tuple[int, Integers, Integers]] | None = None  # The living's slots and ids, by shift; None if stale.


class Turn(NamedTuple):
    """Agents of one behaviour that sense and think together, `elapsed` seconds after they last did."""

    profile: Profile
    slots: Integers
    ids: Integers
    elapsed: float


class Scheduler(Part):
    """It calls no behaviour: it only says whose turn it is.

    Attributes:
        entries: It rises whenever any agent enters a state.
    """

    def __init__(self, table: Table, clock: Clock, profiles: Profiles) -> None:
        self._table, self._clock, self._profiles = table, clock, profiles
        self._own, self.columns = table.declare(_States)
        self._schedules: dict[Profile, _Schedule] = {}
        self._name_states([""])
        self.entries = 0

    def take_on(self, profile: Profile) -> None:
        """Make a schedule for a behaviour that has just been added to the profiles."""
        if any(name not in self.state_numbers for name in profile.behaviour._state_names):
            self._name_states([*self.state_names, *profile.behaviour._state_names])
        # Behaviours start on different shifts too, so that several small ones do not all think on one step.
        lags = (np.arange(_SHIFTS) + profile.number - 1) % _SHIFTS / _SHIFTS
        self._schedules[profile] = _Schedule((self._clock.time - lags * profile.interval).tolist())

    def carry_over(self, profile: Profile, states: list[tuple[str, Integers]]) -> None:
        """Note that a behaviour has taken over some agents, who keep their time in a state that they are given."""
        if any(name not in self.state_numbers for name in profile.behaviour._state_names):
            self._name_states([*self.state_names, *profile.behaviour._state_names])
        self._schedules[profile].members = None
        self.entries += 1
        for name, slots in states:
            self._own.state[slots] = self.state_numbers[name]
            if not name:
                self._own.entered_at[slots] = self._clock.time

    def let_go(self, profiles: list[Profile]) -> None:
        """Forget behaviours that the profiles have dropped."""
        for profile in profiles:
            del self._schedules[profile]

    def spawn(self, slots: Integers) -> None:
        """Start new agents, in no state."""
        self._own.entered_at[slots] = self._clock.time
        self.relist(slots)

    def relist(self, slots: Integers) -> None:
        """Note that some agents have come, gone, died or revived."""
        for profile, _ in self._profiles.split(slots):
            if profile.number:
                self._schedules[profile.base].members = None

    def is_listed(self, profile: Profile) -> bool:
        """Whether none of a behaviour's agents has come, gone, died or revived since `turns_due`."""
        return profile in self._schedules and self._schedules[profile].members is not None

    def turns_due(self) -> list[Turn]:
        """Who senses and thinks on this step."""
        now, turns = self._clock.time, []
        if unlisted := [profile for profile, schedule in self._schedules.items() if schedule.members is None]:
            self._list_members(unlisted)
        for profile, schedule in self._schedules.items():
            due = [now - last >= profile.interval - ROUNDING for last in schedule.last_turns]
            if any(due):
                # Shifts that have waited equally long share a turn.
                together: dict[float, list[tuple[Integers, Integers]]] = {}
                for shift, slots, ids in schedule.members or ():
                    if due[shift]:
                        together.setdefault(now - schedule.last_turns[shift], []).append((slots, ids))
                turns += [Turn(profile, *_joined(parts), elapsed) for elapsed, parts in together.items()]
                pairs = zip(due, schedule.last_turns, strict=True)
                schedule.last_turns = [now if is_due else last for is_due, last in pairs]
        return turns

    def state_of(self, where: Where) -> Any:
        """The name of each agent's state."""
        numbers = self._own.state[where]
        return self.state_names[numbers] if type(where) is int else self._names_array[numbers]

    def enter_state(self, where: Where, name: str) -> None:
        """Note that agents are in a state from now on."""
        self.entries += 1
        self._own.state[where], self._own.entered_at[where] = self.state_numbers[name], self._clock.time

    def save(self, saved: Saved) -> None:
        saved.fields["states"] = self.state_names
        saved.fields["behaviours"] = [
            {
                "class": type(profile.behaviour).__qualname__,
                "settings": profile.behaviour._settings._stored(),
                "last_turns": schedule.last_turns,
            }
            for profile, schedule in self._schedules.items()
        ]

    def load(self, saved: Saved) -> None:
        """The profiles must already be those of the saved behaviours."""
        states = [str(name) for name in saved.fields["states"]]
        if states[0] or len(set(states)) < len(states) or len(states) * max(map(len, states)) > _MOST_LETTERS:
            raise FileError("its states' names are repeated, or too long")
        self._name_states([*states, *(name for each in self._profiles.behaviours for name in each._state_names)])
        self._schedules = {}
        for profile, stored in zip(self._profiles.all[1:], saved.fields["behaviours"], strict=True):
            times = (stored["last_turns"][shift] for shift in range(_SHIFTS))
            checked = [as_number("a turn's time", time, least=-LATEST, most=self._clock.time) for time in times]
            self._schedules[profile] = _Schedule(checked)

    def validate(self) -> None:
        require_within(self.columns.state, 0, len(self.state_names) - 1, "state")

    def check_states(self) -> None:
        """Raise `FileError` if an agent is in a state that its behaviour lacks. One in none has yet to start."""
        for profile, slots in self._profiles.members(self._schedules).items():
            numbers = np.unique(self.columns.state[slots])
            if unknown := set(self._names_array[numbers].tolist()) - {"", *profile.behaviour._state_names}:
                raise FileError(f"{type(profile.behaviour).__name__} does not have its states {sorted(unknown)}")

    def _name_states(self, names: list[str]) -> None:
        self.state_names = list(dict.fromkeys(names))
        self.state_numbers = {name: number for number, name in enumerate(self.state_names)}
        self._names_array = np.array(self.state_names)

    def _list_members(self, profiles: list[Profile]) -> None:
        for profile, slots in self._profiles.members(profiles).items():
            living = slots[self._table.body.alive[slots]]
            ids = self._table.body.id[living]
            shifts = rows_by_number(living // _BLOCK % _SHIFTS)
            self._schedules[profile].members = [(shift, living[rows], ids[rows]) for shift, rows in shifts]


def _joined(parts: list[tuple[Integers, Integers]]) -> tuple[Integers, Integers]:
    """Several shifts' slots and ids as one, in order of slot."""
    if len(parts) == 1:
        return parts[0]
    slots, ids = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(slots, kind="stable")
    return slots[order], ids[order]
