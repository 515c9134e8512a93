import numpy as np
import pydantic
import pytest

import navai
from navai.behaviours import Guard
from tests.world.stage import Watcher, add_player, empty_world


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"holding_distanse": 3}, "did you mean 'holding_distance'"),
        ({"agent": {"sped": 3}}, "did you mean 'speed'"),
        ({"suspicion": 2}, "suspicion cannot be 2.*less than or equal to 1"),
        ({"vision": {"walk": {"range": -1}}}, "range cannot be -1"),
        ({"agent": {"speed": np.nan}}, "speed cannot be nan"),
        ({"weapon": "rifle"}, "weapon cannot be 'rifle'"),
    ],
)
def test_a_wrong_setting_is_refused_in_words(values, words):
    with pytest.raises(navai.ArgumentError, match=words):
        Guard(**values)


def test_a_refused_change_keeps_the_old_value():
    settings = Guard().settings
    with pytest.raises(navai.ArgumentError, match="speed"):
        settings.agent.speed = -1
    with pytest.raises(navai.ArgumentError, match="did you mean 'speed'"):
        settings.agent.sped = 1
    assert settings.agent.speed == 2


def test_instances_share_no_settings_unless_told_to():
    first, second = Guard(vision={"crouch": {"range": 3}}), Guard()
    first.settings.vision.walk.range = 4
    assert (first.settings.vision.crouch.range, first.settings.vision.crouch.horizontal_angle) == (3, 60)
    assert (second.settings.vision.crouch.range, second.settings.vision.walk.range) == (15, 20)
    assert Guard(first.settings).settings is first.settings


def test_a_change_acts_from_the_next_step():
    world, watcher = empty_world(), Watcher(vision={"walk": {"range": 5}})
    agent, _ = world.spawn((0, 0, 0), watcher), add_player(world, (0, 0, 18))
    agent.move_to((0, 0, 15))
    world.step(1)
    assert (agent.awareness, agent.velocity[2]) == (0, pytest.approx(2, abs=0.01))
    watcher.settings.vision.walk.range = 20
    watcher.settings.agent = navai.AgentSettings(speed=4)
    world.step(1)
    assert agent.awareness > 0
    assert agent.velocity[2] == pytest.approx(4, abs=0.01)


def test_what_was_set_on_one_agent_stands_until_that_setting_changes():
    world, watcher = empty_world(), Watcher()
    agents = world.spawn_many([(0, 0, 0), (3, 0, 0)], watcher)
    agents[0].max_speed = 7
    watcher.settings.agent.turn_rate = 90
    world.step(0.1)
    assert (agents.max_speed.tolist(), agents.turn_rate.tolist()) == ([7, 2], [90, 90])
    watcher.settings.agent.speed = 3
    world.step(0.1)
    assert agents.max_speed.tolist() == [3, 3]


def test_a_value_that_breaks_a_rule_on_several_settings_is_not_kept():
    class Span(navai.Settings):
        low: float = 1.0
        high: float = 2.0

        @pydantic.model_validator(mode="after")
        def _ordered(self):
            if self.low > self.high:
                raise ValueError("low is above high")
            return self

    span = Span()
    with pytest.raises(navai.ArgumentError, match="low is above high"):
        span.low = 3
    assert span.low == 1
