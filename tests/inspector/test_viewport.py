"""The whole inspector, drawn with OpenGL and no display."""

import numpy as np
import pytest
from imgui_bundle import imgui

import navai
from navai.behaviours import Guard
from navai.inspector import Figures, Inspector
from navai.inspector._session import Tool
from navai.inspector.render import Camera, Renderer, Window
from tests.inspector.driver import Hands
from tests.scenes import box
from tests.world.stage import STEP, bake, empty_world

pytestmark = pytest.mark.slow

SIZE = (800, 500)


class Pen(Tool):
    def __init__(self):
        self.strokes = {}

    def press(self, session, pointer):
        self.strokes["press"] = pointer.point

    def drag(self, session, pointer):
        self.strokes["drag"] = pointer.point

    def release(self, session, pointer):
        self.strokes["release"] = pointer.point


def opened(world):
    inspector = Inspector(world, size=SIZE, headless=True, quality="low")
    inspector.look((0, 0, 0), (0, 14, 14))
    return inspector, Hands(inspector._frame)


def pixel_of(inspector, point):
    return tuple(inspector._renderer.project([point])[0][0].tolist())


def test_the_loop_keeps_time_and_ends_when_a_headless_world_pauses(watch):
    world = watch[0]
    with opened(world)[0] as inspector:
        inspector.speed, first = 4, inspector.sync()
        assert first
        while inspector.sync():
            world.step(1 / 60)
            inspector.paused = world.time > 0.2
        assert world.time == pytest.approx(13 / 60)
    assert not inspector.sync()
    assert world._observers == ()


def test_clicks_pick_agents_and_ground_and_keys_and_buttons_work_the_cameras(watch):
    world, guard, _ = watch
    inspector, hands = opened(world)
    with inspector:
        hands.frame(2)
        hands.click(pixel_of(inspector, (0, 1, -6)))
        assert inspector.selection == guard

        inspector._session.tool = pen = Pen()
        hands.move(pixel_of(inspector, (-2, 0, 2)))
        hands.hold(True)
        hands.move(pixel_of(inspector, (3, 0, 1)))
        hands.hold(False)
        assert np.array([*pen.strokes.values()]) == pytest.approx(np.array([(-2, 0, 2), (3, 0, 1), (3, 0, 1)]), abs=0.3)
        hands.press("escape")
        assert (inspector._session.tool, inspector.selection) == (None, guard)

        hands.click("Eye")
        camera = inspector._viewport.cameras.camera
        assert (camera.position, camera.forward) == (pytest.approx(guard.eye_position), pytest.approx(guard.facing))
        hands.press("space")
        assert inspector.paused
        assert not inspector.errors


def test_overlays_doors_and_the_cut_plane_change_what_is_drawn():
    level = bake(Roof=box((4, 3, -2), (8, 3.2, 2)), Gate=box((-6, 0, -0.1), (-2, 3, 0.1))).level
    world = navai.World(navai.bake(level.tagged("Gate", door=True)))
    inspector, hands = opened(world)

    def height_seen_at(point):
        hands.frame()
        return round(inspector._renderer.pick(pixel_of(inspector, point)).point[1], 1) + 0

    def ground_colour():
        hands.frame()
        x, y = map(int, pixel_of(inspector, (1, 0, 3)))
        return inspector._window.pixels()[y, x].astype(int)

    with inspector:
        inspector.show("View")
        hands.frame(3)
        assert (height_seen_at((6, 3.2, 0)), height_seen_at((-4, 2, 0.1))) == pytest.approx((3.2, 2), abs=0.15)
        world.mesh.door("Gate").is_open = True
        tinted = ground_colour()
        hands.click("Cut away above")
        inspector.view.layers -= {"navmesh"}
        assert (height_seen_at((6, 3.2, 0)), height_seen_at((-4, 2, 0.1))) == (0, 0)
        assert abs(ground_colour() - tinted).max() > 8
        with pytest.raises(navai.ArgumentError, match="navmesh, "):
            inspector.view.layers = {"weather"}


def test_it_opens_over_a_game_and_gives_everything_back_when_hidden():
    world = empty_world()
    world.spawn((0, 0, 0), Guard())
    with Window("game", size=(480, 300), headless=True) as window:
        renderer, figures = Renderer(window, quality="low"), Figures(world)
        renderer.level, inspector = world.mesh.level, Inspector(world, renderer=renderer)

        def game_frame():
            window.begin_frame()
            if window.input.pressed("f1"):
                inspector.visible = not inspector.visible
            figures.submit(renderer)
            inspector.draw(Camera.looking_at((0, 3, 6), (0, 1, 0)))
            window.end_frame()

        hands, window.input.pointer_locked = Hands(game_frame), True
        hands.frame()
        plain = window.pixels()
        hands.press("f1")
        inspector.view.cut_height = 1
        assert not window.input.pointer_locked
        assert "1 in all" in hands.texts()
        hands.click("Pause")
        assert not list(inspector.steps(STEP))
        hands.press("f1")
        assert (window.input.pointer_locked, renderer.cut_height, hands.texts()) == (True, None, "")
        assert np.array_equal(window.pixels(), plain)
        assert not inspector.paused

        inspector._session.timeline.breakpoints.add("returning")
        world.agents.force_state("returning")
        world.step(STEP)
        assert "entered returning" in hands.texts()
        with pytest.raises(navai.ArgumentError, match="steps and draw"):
            inspector.sync()


def test_a_message_leaves_the_legend_in_view(watch):
    with Inspector(watch[0], size=(1280, 400), headless=True, quality="low") as inspector:
        inspector._session.say("Saved.")
        Hands(inspector._frame).frame(3)
        message = imgui.internal.find_window_by_name("navai's messages")
        assert message.pos.x + message.size.x < inspector._viewport.legend_left < 1280


def test_geometry_is_drawn_as_it_comes_and_goes():
    world = navai.World(bake())
    inspector, hands = opened(world)

    def height_seen():
        hands.frame(2)
        return round(inspector._renderer.pick(pixel_of(inspector, (0, 2, 0))).point[1], 1) + 0

    with inspector:
        house = world.mesh.add_geometry(bake(box((-3, 0, -3), (3, 2, 3))).level)
        assert height_seen() == 2
        house.remove()
        assert height_seen() == 0
