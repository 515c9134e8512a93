"""The kit's rules, on small levels of their own."""

import math
import subprocess
import sys

import numpy as np
import pytest

import navai
from navai.demos.kit import STEP, Bot, Game, Pistol, Prompt, Rifle, Scene, Shotgun, Usable
from navai.demos.kit.player import Button, Controls
from tests import scenes


def room(*guns, **parts):
    """The player stands at the origin of a floor 20 m square, and looks along -Z."""
    game = Game(Scene(navai.bake(scenes.level(scenes.floor(-10, -10, 10, 10), **parts))), guns=guns)
    game.player.teleport((0, 0, 0), yaw=0)
    return game


def play(game, seconds, held=Button.NONE, **axes):
    kinds = []
    for _ in range(round(seconds / STEP)):
        game.step(Controls(held=held, **axes))
        kinds += [cue.kind for cue in game.cues]
    return kinds


def aim(game, point):
    turn, tilt = game.player.aim(point)
    game.step(Controls(turn=turn, tilt=tilt))


def test_a_rifle_fires_ten_a_second_and_reloads_from_the_pocket():
    game = room(rifle := Rifle())
    assert play(game, 1, Button.FIRE).count("rifle") == 10
    assert play(game, 1.6, Button.FIRE | Button.RELOAD).count("rifle") == 0
    play(game, 0.2)
    assert (rifle.loaded, rifle.spare) == (30, 290)


def test_a_pistol_wants_a_click_for_each_shot_and_an_empty_gun_only_clicks():
    game = room(pistol := Pistol())
    assert play(game, 0.6, Button.FIRE).count("pistol") == 1
    pistol.loaded = pistol.spare = 0
    play(game, STEP)
    assert play(game, 0.1, Button.FIRE) == ["dry_fire"]


def test_changing_gun_abandons_a_reload():
    game = room(pistol := Pistol(), shotgun := Shotgun())
    pistol.loaded = 3
    play(game, 0.2, Button.RELOAD)
    play(game, 1.3, Button.GUN_2)
    assert (game.arsenal.gun, pistol.loaded) == (shotgun, 3)


@pytest.mark.parametrize(
    ("height", "wall_z", "damage"), [(1.0, -8, 34), (1.62, -8, 68), (1.0, -3, 0), (2.2, -8, 0)], ids=str
)
def test_a_shot_takes_the_nearer_of_wall_and_agent_and_the_head_counts_double(height, wall_z, damage):
    game = room(Pistol(), wall=scenes.box((-3, 0, wall_z - 0.2), (3, 4, wall_z)))
    victim = game.world.spawn((0, 0, -5))
    aim(game, (0, height, -5))
    kinds = play(game, STEP, Button.FIRE)
    assert victim.health == 100 - damage
    assert ("hit" in kinds, "impact" in kinds) == (damage > 0, damage == 0)


def test_pellets_add_up_to_one_kill():
    game = room(Shotgun())
    victim = game.world.spawn((0, 0, -2))
    aim(game, (0, 1, -2))
    kinds = play(game, STEP, Button.FIRE)
    assert (victim.alive, kinds.count("tracer"), kinds.count("kill"), kinds.count("hit")) == (False, 9, 1, 0)


class Lever(Usable):
    def __init__(self, game, position, hold=0.0, allowed=True):
        self.position, self.hold, self.allowed, self.pulls = np.array(position, float), hold, allowed, 0
        game.interaction.things.append(self)

    def prompt(self):
        return Prompt("Pull", allowed=self.allowed)

    def use(self):
        self.pulls += 1


def test_only_what_is_near_aimed_at_and_in_the_open_can_be_used():
    game = room(wall=scenes.box((1, 0, -3), (1.1, 3, 3)))
    places = {"near": (0, 1.5, -2), "far": (-4, 1.5, 0), "behind a wall": (2, 1.5, 0)}
    levers = {name: Lever(game, place) for name, place in places.items()}
    for place in places.values():
        aim(game, place)
        play(game, 0.2, Button.INTERACT)
    assert {name: lever.pulls for name, lever in levers.items()} == {"near": 1, "far": 0, "behind a wall": 0}


def test_a_hold_starts_again_if_it_is_let_go_and_what_is_not_allowed_is_refused_once():
    game = room()
    lever = Lever(game, (0, 1.6, -2), hold=0.5)
    for seconds, pulls in ((0.4, 0), (0.4, 0), (1.2, 1)):
        play(game, seconds, Button.INTERACT)
        play(game, STEP)
        assert lever.pulls == pulls
    lever.allowed = False
    assert (play(game, 0.7, Button.INTERACT), lever.pulls) == (["refusal"], 1)


def test_a_sliding_door_blocks_where_it_is():
    game = room(**{"Gate [door]": scenes.box((-1, 0, -2.1), (1, 3, -2))})
    play(game, 0.8, forward=1)
    assert -2 < game.player.feet[2] < -1.5
    door = game.doors["Gate"]
    door.wanted = True
    play(game, door.seconds / 2)
    halves = game.world.raycasts([(-0.5, 1, 0), (0.5, 1, 0)], (0, 0, -1), agents=False).hit
    assert sorted(halves) == [False, True]
    play(game, 0.8, forward=1)
    assert game.player.feet[2] < -3


def test_a_bot_walks_round_a_wall_and_past_what_its_navmesh_lacks_without_snapping_round():
    game = room(wall=scenes.box((-10, 0, 2), (3, 3, 2.3)))
    game.physics.add_barrier(navai.Volume.box((0, 1, 7), (0.3, 2, 1.2)))
    goal = np.array([-2.0, 0, 7])

    class Walker(Bot):
        def think(self):
            self.go_to(np.array([3.0, 0, 7]) if game.time < 3 else goal)

    bot, fastest = Walker(game), 0
    while np.linalg.norm(game.player.feet - goal) > 0.5:
        game.step(controls := bot.controls())
        fastest = max(fastest, math.hypot(controls.turn, controls.tilt) / STEP)
        assert game.time < 15
    assert 200 < fastest < 421


@pytest.mark.slow
def test_the_rules_load_nothing_that_draws():
    script = "import sys, navai.demos._zombies.bot, navai.demos._zombies.horde; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"moderngl", "imgui_bundle", "glfw", "miniaudio", "navai.inspector"} & set(loaded.split())


def test_a_gamepad_and_the_keys_write_the_same_snapshot():
    from navai.demos.kit.view.devices import Devices
    from navai.inspector.render import Window

    imgui = sys.modules["imgui_bundle"].imgui
    with Window(size=(32, 32), headless=True) as window:
        devices = Devices(window.input)

        def frame(**amounts):
            for name, amount in amounts.items():
                imgui.get_io().add_key_analog_event(imgui.Key[name], amount > 0, amount)
            window.begin_frame()
            devices.read(STEP)
            window.end_frame()

        frame()
        frame(w=1, space=1)
        frame(space=0)  # The tap is over before a step has seen it.
        keys = devices.controls()
        assert devices.controls() == Controls(forward=1)
        frame(w=0, gamepad_l_stick_up=1, gamepad_face_down=1)
        assert devices.controls() == keys == Controls(forward=1, held=Button.JUMP)
        frame(gamepad_l_stick_up=0.5, gamepad_r_stick_left=1, gamepad_r2=1, gamepad_face_down=0)
        pad = devices.controls()
        assert (0.3 < pad.forward < 0.5, pad.turn > 0, pad.held) == (True, True, Button.FIRE)
