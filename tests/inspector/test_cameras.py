"""Flying, turning and following, by real input."""

import numpy as np
import pytest
from imgui_bundle import imgui

import navai
from navai.inspector._dynamic_resolution import DynamicResolution
from navai.inspector.render import Camera
from tests.inspector.test_viewport import opened
from tests.scenes import box
from tests.world.stage import bake

pytestmark = pytest.mark.slow


def drag(hands, right, down, button):
    hands.move((400, 200))
    hands.frame()
    hands.hold(True, button)
    hands.move((400 + right, 200 + down))
    hands.hold(False, button)


def test_either_button_turns_the_orbit_and_the_fly_camera_and_keys_fly_it(watch):
    inspector, hands = opened(watch[0])
    inspector._renderer.resolution, cameras = 0.1, inspector._viewport.cameras
    with inspector:
        drag(hands, 40, 0, button=0)
        drag(hands, 40, 20, button=1)
        turned = cameras.camera
        assert (turned.yaw, turned.pitch) == pytest.approx((-20, -50))
        assert turned.position + turned.forward * np.hypot(14, 14) == pytest.approx((0, 0, 0), abs=1e-6)

        inspector.view.camera = "fly"
        drag(hands, -40, 0, button=0)
        drag(hands, 0, -80, button=1)
        looking = cameras.camera
        assert (looking.yaw, looking.pitch, *looking.position) == pytest.approx((-10, -30, *turned.position))
        imgui.get_io().add_key_event(imgui.Key.w, True)
        hands.frame(3)
        assert cameras.camera.position - looking.position == pytest.approx(looking.forward * 0.4, abs=0.01)


def test_following_cuts_away_a_deck_that_hides_the_agent_until_it_comes_out():
    world = navai.World(bake(box((-20, -1, -20), (20, 0, 20)), box((-20, 2.6, -20), (0, 3, 20))))
    agent = world.spawn((-10, 0, 0))
    inspector, hands = opened(world)
    renderer, renderer.resolution = inspector._renderer, 0.1
    with inspector:
        inspector.selection, inspector.view.camera, inspector.view.cut_height = agent, "follow", None
        hands.frame(2)
        assert 1.8 < renderer.cut_height < 2.6
        assert renderer.pick(renderer.project([(-10, 1, 0)])[0][0]).id == agent.id
        agent.teleport((12, 0, 0))
        inspector._window._display.poll = lambda poll=inspector._window._display.poll: 15 * poll()
        hands.frame(8)
        assert renderer.cut_height is None


def test_a_slow_window_draws_fewer_pixels_except_at_rest_and_a_hitch_changes_nothing():
    dynamic_resolution, camera = DynamicResolution(), Camera((0, 0, 0))
    assert {dynamic_resolution.choose(cost, camera, paused=False) for cost in [900, 900, 40] * 5} == {1}
    chosen = [1.0]
    for _ in range(60):
        chosen.append(dynamic_resolution.choose(120 * chosen[-1] ** 2, camera, paused=False))
    assert len(set(chosen[-30:])) == 1
    assert 30 < 120 * chosen[-1] ** 2 < 60
    assert dynamic_resolution.choose(50, camera, paused=True) == 1
    assert dynamic_resolution.choose(120, Camera((0, 0, 1)), paused=True) == chosen[-1]
    assert [dynamic_resolution.choose(5, camera, paused=False) for _ in range(20)][-1] == 1
