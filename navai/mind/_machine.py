"""A behaviour's state machine, run on groups of agents."""

import reprlib
from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial

import numpy as np

from navai._arguments import Booleans
from navai._errors import BehaviourError
from navai.mind._history import FORCED, Change, History
from navai.mind._hooks import call, check_hook, noting
from navai.mind._states import ROLES_ATTRIBUTE, Hook, Role, State
from navai.world import Agents
from navai.world.extension import by_state, enter_state, in_state, living, turnover

_WAITING: ContextVar[list[Callable[[], None]] | None] = ContextVar("waiting", default=None)
_LONGEST_CHAIN = 100


class Machine:
    """The states, hooks and transitions that a class and its bases declare."""

    def __init__(self, owner: type) -> None:
        states: dict[str, State] = {}
        declared: dict[str, tuple[Hook, ...]] = {}
        self.initial: str | None = None
        for base in reversed(owner.__mro__):
            own = {name: value for name, value in vars(base).items() if isinstance(value, State)}
            states |= own
            # An override that has no decorators keeps the roles of the method that it replaces.
            declared |= {
                name: found for name, value in vars(base).items() if (found := getattr(value, ROLES_ATTRIBUTE, None))
            }
            first = [name for name, state in own.items() if state.initial]
            if len(first) > 1:
                raise BehaviourError(f"{base.__name__} has several initial states, {first}; keep one")
            self.initial = first[0] if first else self.initial
        if states and self.initial is None:
            raise BehaviourError(f"{owner.__name__} has no initial state; declare one as State(initial=True)")
        self.states = tuple(states)
        self.hooks: dict[tuple[Role, str], list[str]] = defaultdict(list)
        self.transitions: dict[str, list[tuple[str, str]]] = defaultdict(list)  # A method's name, and where it leads.
        for method, listed in declared.items():
            for hook in listed:
                if any(state and state.name not in states for state in (hook.state, hook.destination)):
                    raise BehaviourError(
                        f"{owner.__name__}.{method} uses a state that is not an attribute of that class"
                    )
                check_hook(owner, method, *("dt",) * (hook.role == "during"))
                if hook.destination:
                    self.transitions[hook.state.name].append((method, hook.destination.name))
                else:
                    self.hooks[hook.role, hook.state.name].append(method)
        self.trees = {name: state._tree for name, state in states.items() if state._tree}
        self.history = History(
            [(state, to, method) for state, listed in self.transitions.items() for method, to in listed]
            + [(state, to, FORCED) for state in ("", *states) for to in states]
        )

    def start(self, behaviour: object, agents: Agents) -> None:
        """Put new agents into the initial state, unless they have been forced into one already."""
        if self.initial:
            agents = _still_in("", agents)
            enter_state(agents, self.initial)
            self._run_hooks(behaviour, "enter", self.initial, agents, turnover(agents))

    def run(self, behaviour: object, agents: Agents, dt: float) -> None:
        """One turn: choose transitions, run every exit, run every entry, and then each state's own work."""
        if not self.states:
            return
        moves: list[tuple[Change, Agents]] = []
        groups = by_state(agents)
        if groups and not groups[0][0]:  # They died in `start` and were revived, or were saved before it had states.
            self.start(behaviour, groups[0][1])
            groups = by_state(agents)
        checked = turnover(agents)
        for state, group in groups:
            for method, destination in self.transitions.get(state, ()):
                if not len(group := group if turnover(agents) == checked else living(group)):
                    break
                going = _as_mask(behaviour, method, call(behaviour, method, state, group), len(group))
                if np.count_nonzero(going):
                    moves.append(((state, destination, method), group[going]))
                    group = group[~going]
        if moves:
            _in_turn(partial(self._switch, behaviour, moves, checked))
            groups, checked = by_state(agents), turnover(agents)
        for state, group in groups:
            self._run_hooks(behaviour, "during", state, group, checked, dt)
            if state in self.trees and len(group := _still_in(state, group, checked)):
                self.trees[state].run(behaviour, group, dt)

    def force(self, behaviour: object, agents: Agents, destination: str) -> None:
        """Move living agents to a state from any other."""

        def switch() -> None:
            groups = [(state, group) for state, group in by_state(agents) if state != destination]
            self._switch(
                behaviour, [((state, destination, FORCED), group) for state, group in groups], turnover(agents)
            )

        _in_turn(switch)

    def leave(self, behaviour: object, agents: Agents) -> None:
        """Exit living agents' states, for no other."""
        failures: list[BaseException] = []
        groups, checked = by_state(agents), turnover(agents)
        for state, group in groups:
            self._exit(behaviour, state, group, checked, failures)
        if failures:
            raise failures[0]

    def _exit(self, behaviour: object, state: str, agents: Agents, checked: int, failures: list[BaseException]) -> None:
        if state in self.trees:
            with noting(failures):
                self.trees[state].stop(behaviour, living(agents))
        with noting(failures):
            self._run_hooks(behaviour, "exit", state, agents, checked)

    def _switch(self, behaviour: object, moves: list[tuple[Change, Agents]], checked: int) -> None:
        """A hook that raises does not stop the rest, which would leave agents out of one state and in no other."""
        failures: list[BaseException] = []
        moves = [(change, _still_in(change[0], group, checked)) for change, group in moves]
        for (state, _, _), group in moves:
            self._exit(behaviour, state, group, checked, failures)
        for change, group in moves:
            group = living(group)
            enter_state(group, change[1], change)
            self.history.add(group, change)
            with noting(failures):
                self._run_hooks(behaviour, "enter", change[1], group, turnover(group))
        if failures:
            raise failures[0]

    def _run_hooks(
        self, behaviour: object, role: Role, state: str, agents: Agents, checked: int, *arguments: float
    ) -> None:
        for method in self.hooks.get((role, state), ()):
            if len(agents := _still_in(state, agents, checked)):
                call(behaviour, method, state, agents, *arguments)


def _still_in(state: str, agents: Agents, checked: int | None = None) -> Agents:
    """The living that no hook has forced out of a state. All were such when the `turnover` was `checked`."""
    if checked == turnover(agents):
        return agents
    agents = living(agents)
    staying = in_state(agents, state)
    return agents if np.count_nonzero(staying) == len(staying) else agents[staying]


def _in_turn(switch: Callable[[], None]) -> None:
    """Make a change of state. One that is asked for while agents are between two states waits until they are not."""
    if (waiting := _WAITING.get()) is not None:
        waiting.append(switch)
        return
    failures: list[BaseException] = []
    waiting = [switch]
    token = _WAITING.set(waiting)
    try:
        for _ in range(_LONGEST_CHAIN):
            switches, waiting[:] = waiting[:], []
            for each in switches:
                with noting(failures):
                    each()
            if not waiting:
                break
        else:
            raise BehaviourError(f"on_enter or on_exit hooks called force_state {_LONGEST_CHAIN} times in a chain")
    finally:
        _WAITING.reset(token)
    if failures:
        raise failures[0]


def _as_mask(behaviour: object, method: str, answer: object, count: int) -> Booleans:
    try:
        mask = np.asarray(answer)
    except ValueError:
        mask = np.zeros(0)
    if mask.dtype != np.bool_ or mask.shape not in ((), (count,)):
        raise BehaviourError(
            f"the transition {type(behaviour).__name__}.{method} must return True or False, or one of them for each "
            f"of its {count:,} agents, not {reprlib.repr(answer)}"
        )
    return mask if mask.ndim else np.full(count, mask)
