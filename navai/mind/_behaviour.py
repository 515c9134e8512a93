"""The base of every behaviour."""

import copy
import reprlib
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pydantic
from pydantic.fields import FieldInfo

from navai._arguments import Floats, as_instance
from navai._errors import BehaviourError
from navai.files import merged
from navai.mind._columns import Column, Reference
from navai.mind._diagram import Diagram
from navai.mind._hooks import call, check_hook, noting
from navai.mind._machine import Machine
from navai.mind._states import State
from navai.mind._trees.node import Node, as_node
from navai.mind._trees.tree import Tree
from navai.world import Agent, Agents, AgentSettings, HearingSettings, Transition, VisionSettings
from navai.world import Settings as BaseSettings
from navai.world.extension import MOST_HEALTH, Behaviour, living, note_change

_GROUPS = {"vision": VisionSettings, "hearing": HearingSettings, "agent": AgentSettings}


class AgentBehaviour(Behaviour):
    """What agents do. One instance serves all the agents that are spawned with it, and gets them in groups.

    A subclass may override `start`, `update`, `on_damage` and `on_death`, and declare a `Settings` class, `column`s
    and `State`s. Keep what differs from agent to agent, or changes with time, in columns: only those are saved.

    Args:
        settings: A whole set of settings, to share with another instance or made beforehand.
        values: Settings by name: `Guard(investigation_time=5, agent={"speed": 3})`.

    Attributes:
        senses: Whether its agents look for other teams. Set it to False in a class that has no use for sight.
        leaves_hazards: Whether its agents start with `leaves_hazards` set, as those of the stock behaviours do.
        tree: A behaviour tree from `navai.tree`, ticked on each turn after `update` and before any transitions.
    """

    senses: ClassVar[bool] = True
    leaves_hazards: ClassVar[bool] = False
    Settings: ClassVar[type[BaseSettings]] = BaseSettings
    tree: ClassVar[Node | None] = None
    _machine: ClassVar[Machine]
    _tree: ClassVar[Tree | None]
    _trees: ClassVar[tuple[Tree, ...]]  # Its states' too.

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._declare()

    @classmethod
    def _declare(cls) -> None:
        if not (isinstance(cls.Settings, type) and issubclass(cls.Settings, BaseSettings)):
            raise BehaviourError(f"{cls.__name__}.Settings must derive from navai.Settings")
        # The world acts on these groups, so every behaviour has them, whether or not it names them.
        groups: dict[str, Any] = {
            name: (kind, kind()) for name, kind in _GROUPS.items() if name not in cls.Settings.model_fields
        }
        if groups:
            cls.Settings = pydantic.create_model(
                "Settings", __base__=cls.Settings, __doc__=cls.Settings.__doc__, **groups
            )
            # Where pickle will look for it.
            cls.Settings.__module__, cls.Settings.__qualname__ = cls.__module__, f"{cls.__qualname__}.Settings"
        for base in cls.__bases__:
            inherited = base.Settings.model_fields if issubclass(base, AgentBehaviour) else {}
            if lost := [name for name in inherited if name not in cls.Settings.model_fields]:
                raise BehaviourError(
                    f"{cls.__name__}.Settings lacks {lost}, which {base.__name__} uses; "
                    f"derive it from {base.__name__}.Settings"
                )
        declared = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        cls._columns = {
            name: (value.kind, value.default) for name, value in declared.items() if isinstance(value, Column)
        }
        references = {name: value for name, value in declared.items() if isinstance(value, Reference)}
        for name in (*cls._columns, *references):
            if name.startswith("_") or hasattr(Agent, name) or hasattr(Agents, name):
                raise BehaviourError(
                    f"{cls.__name__} cannot name a column {name!r}: agents have that already, or it is private"
                )
        cls._columns |= {
            each.prefix + name: (each.stored.kind, each.stored.default) for name, each in references.items()
        }
        cls._object_starts = {name: each.start for name, each in references.items() if each.start is not None}
        for name in ("start", "update", "on_damage", "on_death", "settings", "senses", "tree", "diagram"):
            if isinstance(declared[name], State | Column | Reference):
                raise BehaviourError(f"{cls.__name__} cannot name a state or a column {name!r}: behaviours have that")
        for name, value in declared.items():
            if isinstance(value, FieldInfo):
                raise BehaviourError(
                    f"{cls.__name__}.{name} is a setting; put it in a `class Settings(navai.Settings)`"
                )
        for name in ("start", "update", "on_death"):
            check_hook(cls, name, *("dt",) * (name == "update"))
        check_hook(cls, "on_damage", "amounts", "sources")
        cls._screens_damage = any("on_damage" in vars(base) for base in cls.__mro__ if base is not AgentBehaviour)
        cls._machine = Machine(cls)
        cls._state_names = cls._machine.states
        cls._tree = None if cls.tree is None else Tree(as_node(f"{cls.__name__}.tree", cls.tree))
        cls._trees = (*cls._machine.trees.values(), *([cls._tree] if cls._tree else []))
        cls._exits = tuple(each for tree in cls._trees for each in tree.exits())
        for columns in (cls._machine.history.columns, *(tree.columns for tree in cls._trees)):
            cls._columns = {**cls._columns, **columns}

    @classmethod
    def diagram(cls) -> Diagram:
        """Its states and trees, to print as text or Mermaid, or to draw."""
        return Diagram(cls, cls._machine, cls._tree)

    def __new__(cls, *_: Any, **__: Any) -> Self:
        behaviour = super().__new__(cls)
        behaviour._settings = cls.Settings()  # Here, so that a subclass's __init__ need not call ours.
        return behaviour

    def __init__(self, settings: BaseSettings | None = None, /, **values: Any) -> None:
        if settings is not None:
            self.settings = settings
        for name, value in values.items():
            group = getattr(self._settings, name, None)
            if isinstance(group, BaseSettings) and isinstance(value, Mapping):
                value = merged(group.model_dump(), value)
            setattr(self._settings, name, value)

    @property
    def settings(self) -> Any:
        """Its `Settings`, which always have `vision`, `hearing` and `agent`. A change acts from the next step."""
        return self._acting or self._settings

    @settings.setter
    def settings(self, settings: BaseSettings) -> None:
        self._settings: BaseSettings = as_instance("settings", settings, self.Settings)
        note_change(self)

    def start(self, agents: Agents) -> None:
        """Called with agents that have just been spawned, before they enter the initial state."""

    def update(self, agents: Agents, dt: float) -> None:
        """Called on each turn, before any transitions, with living agents whose last turn was `dt` seconds ago."""

    def on_damage(self, agents: Agents, amounts: Floats, sources: Agents) -> Any:
        """Called before agents lose health. It may return other amounts, for all or for each.

        No agent is in the group twice: several hits at once come as several calls. Where a hit has no source, or that
        has gone, `sources.exists` is false.
        """

    def on_death(self, agents: Agents) -> None:
        """Called at once with agents that have died. It may despawn them, or revive them by setting their health."""

    def _start(self, agents: Agents) -> None:
        try:
            call(self, "start", None, agents)
        finally:
            self._machine.start(self, living(agents))

    def _think(self, agents: Agents, dt: float) -> None:
        if len(agents):
            if getattr(self.update, "__func__", None) is not AgentBehaviour.update:
                call(self, "update", None, agents, dt)
                agents = living(agents) if self._tree else agents
            if self._tree:
                self._tree.run(self, agents, dt)
            self._machine.run(self, agents, dt)

    def _interrupt(self, agents: Agents) -> None:
        failures: list[BaseException] = []
        for tree in self._trees:
            with noting(failures):
                tree.stop(self, agents[agents.exists])
        if failures:
            raise failures[0]

    def _leave(self, agents: Agents) -> None:
        self._machine.leave(self, agents)

    def _screen_damage(self, agents: Agents, amounts: Floats, sources: Agents) -> Any:
        given = call(self, "on_damage", None, agents, amounts, sources)
        try:
            values = np.broadcast_to(np.asarray(amounts if given is None else given, np.float64), amounts.shape)
            if not np.isnan(values).any():
                return values.clip(0, MOST_HEALTH)
        except (OverflowError, TypeError, ValueError):
            pass
        raise BehaviourError(
            f"{type(self).__name__}.on_damage must return None, or an amount for all or for each of its "
            f"{len(amounts):,} agents, not {reprlib.repr(given)}"
        )

    def _handle_death(self, agents: Agents) -> None:
        if len(agents):
            call(self, "on_death", None, agents)

    def _force(self, agents: Agents, state: str) -> None:
        self._machine.force(self, agents, state)

    def _enter_initial(self, agents: Agents) -> None:
        self._machine.start(self, agents)

    def _transitions(self, agent: Agent) -> tuple[Transition, ...]:
        return self._machine.history.of(agent)

    def _copy(self) -> Self:
        other = copy.copy(self)
        other._acting = None
        other.settings = self._settings.model_copy(deep=True)
        return other


AgentBehaviour._declare()
