"""Naming behaviours in a file, and finding instances for those names."""

from collections.abc import Iterable
from typing import Any
from weakref import WeakValueDictionary

from navai._arguments import as_integer, as_name
from navai._errors import ArgumentError
from navai.world.snapshots.matching import made
from navai.world.state.behaviour import Behaviour

Role = tuple[str, int]


class MissingBehaviourError(Exception):
    """No instance was given for a role, and none can be made."""


class Roles:
    """Gives each behaviour a role: its class's name, and how many of that class were met before it."""

    def __init__(self) -> None:
        # Part of the recorded state, so that a behaviour which a hook makes gets the same role on every playing.
        self.counts: dict[str, int] = {}
        self._met: WeakValueDictionary[int, Behaviour] = WeakValueDictionary()
        self._roles: dict[int, Role] = {}

    def of(self, behaviour: Behaviour) -> Role:
        """A behaviour's role, given out on first use."""
        name = type(behaviour).__qualname__
        count = self.counts.get(name, 0)
        if id(behaviour) not in self._met:
            self._give((name, count), behaviour)
        role = self._roles[id(behaviour)]
        self.counts[name] = max(count, role[1] + 1)
        return role

    def _give(self, role: Role, behaviour: Behaviour) -> None:
        self._met[id(behaviour)], self._roles[id(behaviour)] = behaviour, role


class RolePlayers(Roles):
    """The instances that play the roles in a replay."""

    def __init__(self, given: Iterable[Behaviour]) -> None:
        super().__init__()
        self._instances: dict[Role, Behaviour] = {}
        for behaviour in given:
            self.of(behaviour)

    def player(self, stored: list[Any]) -> Behaviour:
        """The one given for a role, or a copy of the first of its class, or a new one."""
        name, _ = role = as_name("a class", stored[0]), as_integer("a behaviour's number", stored[1], 0, 2**62)
        if role not in self._instances:
            first = self._instances.get((name, 0))
            try:
                self._give(role, made(name) if first is None else first._copy())
            except ArgumentError:
                name = name if name.isprintable() else repr(name)
                raise MissingBehaviourError(
                    f"the recording needs a {name}; pass one, as in Replay(path, behaviours=[{name}()])"
                ) from None
        self.of(self._instances[role])
        return self._instances[role]

    def _give(self, role: Role, behaviour: Behaviour) -> None:
        super()._give(role, behaviour)
        self._instances[role] = behaviour
