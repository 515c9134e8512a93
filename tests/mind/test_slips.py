"""Mistakes that are easy to make in a first behaviour."""

import pytest

import navai
from tests.world.stage import empty_world


class Sleeper(navai.AgentBehaviour):
    asleep, awake = navai.State(initial=True), navai.State()


def test_a_state_equals_its_name():
    agents = empty_world().spawn_many([(0, 0, 0), (2, 0, 0)], Sleeper())
    agents[1].force_state("awake")
    assert (agents.state == Sleeper.awake).tolist() == (Sleeper.asleep != agents.state).tolist() == [False, True]
    assert agents[0].state == Sleeper.asleep != Sleeper.awake
    with pytest.raises(navai.ArgumentError, match="a State has a `name`"):
        agents.force_state(Sleeper.awake)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"update": lambda self, agents: None}, r"Slip.update must take \(self, agents, dt\)"),
        ({"work": Sleeper.awake.during(lambda self, agents: None)}, r"Slip.work must take \(self, agents, dt\)"),
        ({"wake": Sleeper.awake.on_enter(lambda self, agents, dt: None)}, r"Slip.wake must take \(self, agents\)"),
        ({"linger": navai.setting(3.0)}, "Slip.linger is a setting; put it in"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_class(members, words):
    with pytest.raises(navai.BehaviourError, match=words):
        type("Slip", (Sleeper,), members)


def test_asking_if_of_a_group_is_answered_with_the_two_ways_to_write_it():
    class Asker(navai.AgentBehaviour):
        def update(self, agents, dt):
            if agents.sees_target:
                agents.stop()

    world = empty_world()
    world.spawn_many([(0, 0, 0), (2, 0, 0)], Asker())
    with pytest.raises(navai.BehaviourError, match=r"agents\[mask\].*for agent in agents"):
        world.step(0.3)
