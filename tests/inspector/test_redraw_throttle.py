"""Beside a running crowd, panels are redrawn in turns."""

import numpy as np
import pytest

import navai
from tests.inspector.test_viewport import opened
from tests.world.stage import empty_world


class Counted(navai.AgentBehaviour):
    drawn = 0

    def draw_widgets(self, agents):
        Counted.drawn += 1


@pytest.mark.slow
def test_throttled_panels_look_the_same_and_wake_for_the_pointer():
    world = empty_world()
    agents = world.spawn_many(world.mesh.random_points(300, seed=1), Counted())
    inspector, hands = opened(world)
    inspector._renderer.resolution = 0.1
    with inspector:
        inspector.selection = agents[0]
        hands.frame(4)
        awake = inspector._window.pixels()
        hands.frame(4)
        Counted.drawn = 0
        for _ in range(12):
            hands.frame()
            assert np.array_equal(inspector._window.pixels(), awake)
        assert Counted.drawn == 2

        hands.move((60, 120))
        hands.hold(True)
        hands.hold(False)
        assert inspector.selection not in (None, agents[0])
        Counted.drawn = 0
        hands.frame(3)
        assert Counted.drawn == 3
