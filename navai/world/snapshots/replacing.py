"""Handing a behaviour's agents to another in a running world."""

import reprlib
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from navai._arguments import Integers
from navai._errors import ArgumentError, BehaviourError
from navai.world.snapshots.carrying import carried_columns, carried_states, public
from navai.world.snapshots.notes import Notes
from navai.world.snapshots.renames import Renames
from navai.world.state.behaviour import Behaviour
from navai.world.state.profiles import Profile
from navai.world.state.table import OWN
from navai.world.step import Simulation


@dataclass(frozen=True)
class Replacement:
    """What took a behaviour's place. It is kept for as long as the old one lives, as it does in a snapshot."""

    number: int  # How many calls had come before.
    old: "weakref.ref[Behaviour]"
    new: Behaviour
    states: dict[str, str]
    columns: dict[str, str]


def replacements_since(simulation: Simulation, behaviour: Behaviour, number: int) -> list[Replacement]:
    """Those that lead from a behaviour, when there had been so many calls, to the one that has its place now."""
    chain = []
    while found := next((each for each in simulation.replaced.get(id(behaviour), ()) if each.number >= number), None):
        chain.append(found)
        behaviour, number = found.new, found.number + 1
    return chain


def replace(simulation: Simulation, old: object, new: Behaviour, renames: Renames, notes: Notes) -> Integers:
    """Returns the agents' ids by slot, from before any entry hook. A hook's error is raised once all is done."""
    olds = _instances(simulation, old)
    sample = olds[0]
    states = renames.among(sample._state_names, new._state_names, type(sample).__qualname__)
    columns = renames.among(public(sample._columns), public(new._columns), type(sample).__qualname__)
    renames.among([type(sample).__name__], [type(new).__name__])
    renames.check(type(sample).__name__)
    olds = [each for each in olds if each is not new]
    _check_columns(simulation, olds, new)
    failures: list[BaseException] = []

    def run(hook: Callable[[object], None], slots: Integers, ids: Integers) -> None:
        try:
            with simulation.calling_hooks():
                hook(simulation.group(simulation, slots[simulation.table.body.id[slots] == ids]))
        except BehaviourError as error:
            failures.append(error)

    for profile, slots, ids in [(*each, simulation.table.body.id[each[1]]) for each in _members(simulation, olds)]:
        run(profile.behaviour._interrupt, slots, ids)
    slots = _hand_over(simulation, _members(simulation, olds), new, states, columns, notes)
    for each in olds:
        reference = weakref.ref(each, partial(simulation.replaced.pop, id(each)))
        record = Replacement(simulation.replacements, reference, new, states, columns)
        simulation.replaced.setdefault(id(each), []).append(record)
    simulation.replacements += 1
    simulation.profiles.known[id(new)] = new  # Even with no agents now, it may be replaced in its turn.
    everyone: Integers = simulation.table.body.id.copy()
    run(new._enter_initial, slots, everyone[slots])
    if failures:
        raise failures[0]
    return everyone


def _instances(simulation: Simulation, old: object) -> list[Behaviour]:
    known = simulation.profiles.known
    if isinstance(old, Behaviour):
        found, name = [old] if id(old) in known else [], f"that {type(old).__name__}"
    elif isinstance(old, type) and issubclass(old, Behaviour):
        found, name = [each for each in known.values() if type(each) is old], f"the class {old.__name__}"
    else:
        raise ArgumentError(f"old must be an AgentBehaviour or its class, not {reprlib.repr(old)}")
    if not found:
        raise ArgumentError(f"{name} has had no agents in this world; pass one of world.behaviours, or its class")
    return found


def _members(simulation: Simulation, behaviours: list[Behaviour]) -> list[tuple[Profile, Integers]]:
    profiles = filter(None, map(simulation.profiles.find, behaviours))
    return list(simulation.profiles.members(sorted(profiles, key=lambda each: each.number)).items())


def _retyped(simulation: Simulation, new: Behaviour) -> set[str]:
    return {name for name, (kind, _) in new._columns.items() if simulation.table.types.get(OWN + name, kind) != kind}


def _check_columns(simulation: Simulation, olds: list[Behaviour], new: Behaviour) -> None:
    """A column can change its type only if nobody who stays has it."""
    if retyped := _retyped(simulation, new):
        going = set(map(id, olds))
        staying = [each for each in simulation.profiles.behaviours if id(each) not in going]
        for profile, slots in _members(simulation, staying):
            if len(slots) and (shared := sorted(retyped & profile.behaviour._columns.keys())):
                raise BehaviourError(
                    f"{type(new).__name__} gives the column {shared[0]!r} another type than a "
                    f"{type(profile.behaviour).__name__} here has for it; rename it, or pass the old class to replace "
                    "all its instances at once"
                )


def _hand_over(
    simulation: Simulation,
    leaving: list[tuple[Profile, Integers]],
    new: Behaviour,
    states: dict[str, str],
    columns: dict[str, str],
    notes: Notes,
) -> Integers:
    """Returns the slots. It calls no hook."""
    table, profiles, scheduler = simulation.table, simulation.profiles, simulation.scheduler
    slots = np.sort(np.concatenate([np.zeros(0, np.int32), *(each for _, each in leaving)]))
    if not leaving:
        return slots
    simulation.read_settings()
    simulation.objects.rename(slots, columns, new._object_starts)
    old = {name: table.own[name][slots] for name in leaving[0][0].behaviour._columns}
    for name in old:
        table.own[name][slots] = 0
    old = {name: each for name, each in old.items() if not name.startswith("_tree")}  # Its trees start afresh.
    values = carried_columns(old, new, columns, slots, notes)
    moves = list(carried_states(scheduler.state_names, scheduler.columns.state[slots], new, states, slots, notes))
    limits = Profile(new, -1).applied
    for profile, own in leaving:
        for column, value in limits.items():
            if value != profile.applied[column]:
                simulation.tune(own, column, value)
        if new.leaves_hazards != profile.behaviour.leaves_hazards:
            simulation.tune(own, "leaves_hazards", new.leaves_hazards)
    heir = profiles.find(new) or leaving[0][0]
    if heir.behaviour is new or len(leaving) > 1 or not len(slots) or _retyped(simulation, new):
        profiles.transfer(slots, heir)
        scheduler.let_go(profiles.drop_empty())
    if len(slots):
        if heir.behaviour is not new:
            profiles.swap(heir, new)
        for name, each in values.items():
            table.own[name][slots] = each
        scheduler.carry_over(heir, moves)
        if not heir.senses:
            simulation.memories.forget(slots)
    return slots
