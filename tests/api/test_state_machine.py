"""Any calls in any order, with any arguments, on a world, its agents and its navmesh. `Run` holds the promises."""

import inspect
import sys
from contextlib import closing, suppress
from random import Random

import pytest
from hypothesis import Phase, find, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

import navai
from tests.api import values
from tests.api.calls import BEHAVIOUR_TUNING, COMMANDS, CROWD_TUNING, QUESTIONS
from tests.api.run import Run, public_attributes
from tests.api.values import Late
from tests.effort import effort

pytestmark = pytest.mark.slow

CALLS = {kind: COMMANDS[kind] | QUESTIONS.get(kind, {}) for kind in COMMANDS}


def subjects(kind):
    return {navai.Agent: values.agent, navai.Agents: values.group}.get(kind, values.index)


def junk_for(argument):
    return values.JUNK_PATHS if argument == "path" else values.JUNK


@st.composite
def arguments_of(draw, kind, name):
    """All that are required and some that are not. Now and then, one is junk."""
    strategies, required = CALLS[kind][name], parameters_of(kind, name)
    arguments = {key: draw(strategy) for key, strategy in strategies.items() if required[key] or draw(st.booleans())}
    if strategies and (spoilt := draw(values.mostly(st.none(), values.either(*strategies)))):
        arguments[spoilt] = draw(values.either(*junk_for(spoilt)))
    return arguments


def parameters_of(kind, name):
    """Whether each of a method's arguments is required."""
    if name.endswith("="):
        return {"value": True}
    parameters = inspect.signature(getattr(kind, name)).parameters
    return {key: each.default is each.empty for key, each in parameters.items() if key != "self"}


class Machine(RuleBasedStateMachine):
    run = None

    @initialize(seed=values.index, keyframe_every=values.either(1, 3, 600))
    def start(self, seed, keyframe_every):
        self.run = Run(seed, keyframe_every)

    @rule(kind=values.either(navai.Agent, navai.Agents), data=st.data())
    def read_agents(self, kind, data):
        self.run.read_everything(
            kind, data.draw(subjects(kind) | values.late("gone").filter(lambda _: kind is navai.Agent))
        )

    @rule(kind=values.either(*(kind for kind in CALLS if subjects(kind) is values.index)), choice=values.index)
    def read(self, kind, choice):
        self.run.read_everything(kind, choice)

    @rule(changes=CROWD_TUNING)
    def tune_the_crowd(self, changes):
        self.run.world.settings.assign(changes)

    @rule(behaviour=values.behaviour.filter(bool), changes=BEHAVIOUR_TUNING)
    def tune_a_behaviour(self, behaviour, changes):
        self.run.resolve(behaviour).settings.assign(self.run.resolve(changes))

    @rule(count=values.either(3, 20), dt=values.either(1 / 60, 0.2))
    def make_many_calls_in_one_frame(self, count, dt):
        for number in range(count):
            with suppress(navai.NavaiError):
                self.run.agent(number).move_to((2 + number, 0, 6))
        self.run.call(navai.World, 0, "step", {"dt": dt}, changes=True)

    @rule()
    def check_the_mesh(self):
        self.run.check_the_mesh()

    @rule()
    def record_afresh(self):
        self.run.check_the_recording()
        self.run.call(navai.World, 0, "record", {"path": self.run.file(".recording")}, changes=False)

    def teardown(self):
        if self.run:
            with closing(self.run):
                if not sys.exception():
                    self.run.finish()


def add_rule(kind, name):
    changes = name in COMMANDS[kind]

    def call(self, choice, arguments, dt):
        self.run.call(kind, choice, name, arguments, changes=changes)
        if dt:
            self.run.call(navai.World, 0, "step", {"dt": dt}, changes=True)

    call.__name__ = f"{kind.__name__.rpartition('.')[2]}_{name.replace('=', '_is_set')}"
    then = values.either(0, 0, 1 / 60, 0.3) if changes else st.just(0)
    setattr(Machine, call.__name__, rule(choice=subjects(kind), arguments=arguments_of(kind, name), dt=then)(call))


for _kind, _calls in CALLS.items():
    for _name in _calls:
        add_rule(_kind, _name)


def test_any_calls_leave_a_world_that_saves_loads_and_replays():
    run_state_machine_as_test(Machine, settings=settings(max_examples=effort(25, 600), stateful_step_count=50))


@pytest.mark.parametrize("kind", CALLS, ids=lambda kind: kind.__name__)
def test_junk_in_any_argument_is_refused_or_does_no_harm(kind):
    """Chance alone would seldom try each kind of junk in each place."""
    random, choice = Random(1), {navai.Agent: Late("agent", (2,)), navai.Agents: Late("group", ([2, 2],))}.get(kind, 0)
    for name, strategies in CALLS[kind].items():

        def accepted(arguments, name=name):
            with closing(ready_for(name)) as run:
                return not run.call(kind, choice, name, arguments, changes=True)

        good = find(st.fixed_dictionaries(strategies), accepted, settings=settings(phases=[Phase.generate]))
        trials = [good | {key: junk} for key in strategies for junk in junk_for(key)]
        with closing(ready_for(name)) as run:
            for arguments in random.sample(trials, len(trials) // effort(20, 1)):
                run.call(kind, choice, name, arguments, changes=name in COMMANDS[kind])
            run.finish()


def ready_for(name):
    run = Run(0, 600)
    if name == "record":
        run.check_the_recording()
    if name == "load":
        run.world.mesh.export(run.file(".bin"))
    return run


def can_be_set(kind, name):
    attribute = inspect.getattr_static(kind, name)
    return attribute.fset is not None if isinstance(attribute, property) else attribute._write is not None


@pytest.mark.parametrize("kind", CALLS, ids=lambda kind: kind.__name__)
def test_every_public_call_and_argument_has_a_rule(kind):
    methods = [name for name in dir(kind) if not name.startswith("_") and inspect.isroutine(getattr(kind, name))]
    setters = [name + "=" for name in public_attributes(kind) if can_be_set(kind, name)]
    wanted = {name: set(parameters_of(kind, name)) for name in methods + setters}
    assert {name: set(CALLS[kind][name]) if name in CALLS[kind] else None for name in wanted} == wanted
