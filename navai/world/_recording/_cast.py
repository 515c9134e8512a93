"""Naming behaviours in a file, and finding instances for those names."""

from collections import Counter
from collections.abc import Iterable
from typing import Any
from weakref import WeakValueDictionary

from navai._arguments import as_integer, as_name
from navai._errors import ArgumentError
from navai.world._protocol import Thinker
from navai.world._snapshot import _match_behaviours


class MissingBehaviourError(Exception):
    """No instance was given for a role, and none can be made."""


class Roles:
    """Gives each behaviour a role: its class's name, and how many of that class were met before it."""

    def __init__(self) -> None:
        self._met: WeakValueDictionary[int, Thinker] = WeakValueDictionary()
        self._roles: dict[int, list[Any]] = {}
        self._counts: Counter[str] = Counter()

    def of(self, behaviour: Thinker) -> list[Any]:
        """A behaviour's role, given out on first use."""
        key, name = id(behaviour), type(behaviour).__qualname__
        if key not in self._met:
            self._met[key], self._roles[key] = behaviour, [name, self._counts[name]]
            self._counts[name] += 1
        return self._roles[key]


class Cast(Roles):
    """The instances that play the roles in a replay."""

    def __init__(self, given: Iterable[Thinker]) -> None:
        super().__init__()
        self._players = {tuple(self.of(behaviour)): behaviour for behaviour in given}

    def player(self, role: list[Any]) -> Thinker:
        """The one given for a role, or a copy of the first of its class, or a new one."""
        name, number = as_name("a class", role[0]), as_integer("a behaviour's number", role[1], 0, 2**62)
        if (name, number) not in self._players:
            first = self._players.get((name, 0))
            try:
                (behaviour,) = _match_behaviours([name], [], () if first is None else (first,))
            except ArgumentError:
                raise MissingBehaviourError(
                    f"the recording needs a {name}; pass one, as in Replay(path, behaviours=[{name}()])"
                ) from None
            self._players[name, number] = self._met[id(behaviour)] = behaviour
            self._roles[id(behaviour)] = [name, number]
        return self._players[name, number]
