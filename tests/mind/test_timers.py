import numpy as np
import pytest

import navai
from tests.world.stage import empty_world


class Thrower(navai.AgentBehaviour):
    reloaded_at = navai.Timer()


def throwers(count):
    world = empty_world()
    return world, world.spawn_many([(x, 0, 0) for x in range(count)], Thrower())


def test_a_timer_is_up_on_the_step_that_its_time_comes():
    world, agents = throwers(2)
    Thrower.reloaded_at.start(agents[0], 0.3)
    for expected in (False, False, True):
        world.step(0.1)
        assert Thrower.reloaded_at.is_up(agents).tolist() == [expected, True]
    world.step(2)
    assert Thrower.reloaded_at.since(agents).tolist() == [pytest.approx(2), np.inf]


def test_the_longest_overdue_take_their_turns_first():
    _, agents = throwers(6)
    agents.reloaded_at = np.array([-1.0, -5, 3, -2, -4, 9])
    turns = Thrower.reloaded_at.take_turns
    assert turns(agents, 1 / 3).nonzero()[0].tolist() == [1, 4]
    assert turns(agents, 1, also=agents.reloaded_at == 9).nonzero()[0].tolist() == [0, 1, 3, 4, 5]
    assert turns(agents[:0], 0.5).tolist() == []


def test_states_joined_with_a_bar_share_a_rule_and_a_hook():
    class Lamp(navai.AgentBehaviour):
        left = navai.column("int8")
        red, amber, green = navai.State(initial=True), navai.State(), navai.State()

        @(red | amber).to(green)
        def go(self, agents):
            return True

        @(red | amber).on_exit
        def count(self, agents):
            agents.left += 1

    world = empty_world()
    lamps = world.spawn_many([(0, 0, 0), (2, 0, 0)], Lamp())
    lamps[1].force_state("amber")
    assert (lamps.state == (Lamp.amber | Lamp.green)).tolist() == [False, True]
    world.step(0.2)
    assert (lamps.state.tolist(), lamps.left.tolist()) == (["green", "green"], [1, 2])
