"""What the GPU draws of a character, against the same model posed by numpy and drawn as a rigid prop."""

import numpy as np
import pytest
import trimesh

import navai
from navai.inspector import Figures
from navai.inspector.render import Action, Camera, Character, Prop, Renderer, Window, transforms
from tests.characters.puppet import HEIGHT
from tests.level.gltf_builder import GltfBuilder
from tests.world.stage import empty_world

# Level and orthographic, so that the shade under a character is edge on. A metre is 64 pixels, and the ground row 192.
SIDE = Camera((6, 1, 2), yaw=72, extent=4)
CLOSE = 15  # Pixels that may differ, of the few thousand that a character covers.


class Studio:
    def __init__(self, window):
        self.window, self.renderer = window, Renderer(window, "low")

    def shoot(self):
        self.window.begin_frame()
        self.renderer.draw(SIDE)
        self.window.end_frame()
        return self.window.pixels().astype(int)

    def drawn(self, character, positions=(0, 0, 0), **values):
        self.renderer.add_characters(positions, character=character, **{"height": 2} | values)
        return self.shoot()

    def posed(self, model, clip, time, scale=2 / HEIGHT, **place):
        self.renderer.add_props(Prop(model.appearance(clip, time)), transforms(scale=scale, **place))
        return self.shoot()


@pytest.fixture(scope="module")
def studio():
    with Window("characters", size=(256, 256), headless=True) as window:
        yield Studio(window)


def differing(first, second):
    return int((abs(first - second).max(axis=2) > 24).sum())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "clip", "time"),
    [
        ({"action": Action.WALK, "phase": 2.1}, "Walk", 0.1),
        ({"action": Action.ATTACK, "phase": 0.375}, "Attack", 0.3),
        ({"action": Action.FALL, "phase": 0.5}, "Death", 0.75),
        ({"action": Action.FALL, "phase": 7}, "Death", 1.5),
        # The puppet's run starts on the other foot from its walk.
        ({"action": Action.RUN, "phase": 0.125}, "Run", 0.3125),
    ],
)
def test_skins_morphs_and_rigid_parts_are_posed_as_numpy_poses_them(studio, make, values, clip, time):
    character = make()
    picture = studio.drawn(character, (0, 0.3, 0.2), facings=(1, 0, 3), **values)
    place = {"position": (0, 0.3, 0.2), "yaw": np.degrees(np.arctan2(1, 3))}
    assert differing(picture, studio.posed(character.model, clip, time, **place)) < CLOSE
    assert differing(picture, studio.posed(character.model, None, 0, **place)) > 5 * CLOSE


def test_a_gpu_blends_between_frames(studio, make, monkeypatch):
    monkeypatch.setattr(studio.renderer._gpu, "software", False)
    character = make()
    picture = studio.drawn(character, action=Action.ATTACK, phase=0.3)
    assert differing(picture, studio.posed(character.model, "Attack", 0.24)) < CLOSE


def test_a_distant_character_has_fewer_triangles_and_the_same_outline(studio, tmp_path):
    gltf, ball = GltfBuilder(), trimesh.creation.icosphere(4).apply_translation((0, 1, 0))
    gltf.node(mesh=gltf.mesh(gltf.primitive(ball.vertices, ball.faces)))
    character = Character(gltf.write(tmp_path / "ball.glb"))
    picture = studio.drawn(character, height=0.5)
    assert studio.renderer.stats.triangles < len(ball.faces) / 4
    assert differing(picture, studio.posed(character.model, None, 0, scale=0.25)) < 0.1 * np.pi * 16**2


def test_a_textured_character_by_somebody_else(studio, corpus):
    character = Character(corpus / "gltf/characters/kenney_soldier/character-soldier.glb")
    time = character.model.clips["attack-melee-right"] / 2
    expected = studio.posed(character.model, "attack-melee-right", time, scale=2 / 0.8363)
    assert differing(studio.drawn(character, action=Action.ATTACK, phase=0.5), expected) < CLOSE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "shape"),
    [({}, {"turn": 180}), ({}, {"turn": 90, "travels": True}), ({"forward": (1, 0, 1)}, {"turn": 45})],
    ids=str,
)
def test_it_faces_and_stays_where_it_is_put_however_it_was_made(studio, make, options, shape):
    walking = {"action": Action.WALK, "phase": 0.6}
    assert differing(studio.drawn(make(options, **shape), **walking), studio.drawn(make(), **walking)) < CLOSE


def test_actions_fade_in_and_out_and_legs_walk_on_through_an_attack(studio, make):
    character, moving = make(), {"speed": 1.4, "stride": 0.5, "positions": (0, 0.5, 0)}
    walking = studio.drawn(character, action=Action.WALK, **moving)
    for action, phase in [(Action.ATTACK, 0), (Action.ATTACK, 1), (Action.FALL, 0)]:
        assert differing(studio.drawn(character, action=action, phase=phase, **moving), walking) == 0
    striking = studio.drawn(character, action=Action.ATTACK, phase=0.5, **moving)
    assert differing(striking[:104], walking[:104]) > 5 * CLOSE
    assert differing(striking[148:], walking[148:]) == 0


def test_a_character_with_no_clips_waddles_lunges_and_topples(studio, make):
    character, sky = make(clips=()), studio.shoot()
    standing = studio.drawn(character)
    assert differing(studio.drawn(character, action=Action.WALK, phase=0.25), standing) > CLOSE
    assert differing(studio.drawn(character, action=Action.ATTACK, phase=0.5), standing) > 5 * CLOSE
    fallen = studio.drawn(character, action=Action.FALL, phase=1)
    assert differing(fallen[:128], sky[:128]) == 0
    assert differing(standing[:128], sky[:128]) > 5 * CLOSE


@pytest.mark.parametrize(
    ("attack", "weapons", "kept"),
    [("Attack", ("Bow", "Sword", "Axe"), 1), ("Shoot", ("Sword", "Bow"), 1), ("Attack", ("GunBody", "GunSight"), 2)],
)
def test_a_hand_holds_one_weapon_which_adds_nothing_to_the_height(studio, make, attack, weapons, kept):
    bare = studio.drawn(make())
    triangles = studio.renderer.stats.triangles
    armed = studio.drawn(make(clips=("Idle", attack), weapons=weapons))
    assert studio.renderer.stats.triangles == triangles + 12 * kept
    assert differing(armed[62:], bare[62:]) == 0  # The weapon is above its head.


def test_a_crowd_takes_no_more_calls_than_one_and_those_out_of_view_are_not_drawn(studio, make):
    character = make()
    studio.drawn(character)
    one = studio.renderer.stats
    studio.drawn(character, [(0, 0, 0)] * 50 + [(500, 0, 0)] * 50)
    assert studio.renderer.stats.draw_calls == one.draw_calls
    assert studio.renderer.stats.triangles == one.triangles + 49 * 48


def test_a_killed_agent_plays_the_characters_death_at_its_own_pace(studio, make):
    world, character = empty_world(), make()
    agent, figures = world.spawn((0, 0, 0)), Figures(world, character=character)
    figures.submit(studio.renderer)
    studio.shoot()
    agent.health = 0
    for _ in range(15):
        world.step(0.05)
    figures.submit(studio.renderer)
    picture = studio.shoot()
    place = {"position": agent.position, "yaw": np.degrees(np.arctan2(*agent.facing[::2]))}
    assert differing(picture, studio.posed(character.model, "Death", 0.75, agent.height / HEIGHT, **place)) < CLOSE


def test_only_a_tinted_character_takes_its_colour(studio, make):
    assert differing(studio.drawn(make(), colour=(1, 0, 0)), studio.drawn(make(), colour=(0, 0, 1))) == 0
    red, green, blue = studio.drawn(make({"tint": 1}), colour=(1, 0, 0))[100, 128]
    assert red > 2 * max(green, blue)


@pytest.mark.slow
def test_a_model_with_parts_left_out_serves_as_a_source(studio, corpus):
    model = navai.load_model(corpus / "gltf/characters/kaykit_rogue.glb", exclude="Rogue_Cape")
    studio.shoot()
    empty = studio.renderer.stats.triangles
    studio.drawn(Character(model, clips={"attack": "1H_Ranged_Shoot"}))
    spare = ("2H_Crossbow", "Knife", "Throwable")
    kept = [part for part in model.primitives if model.nodes[part.triangle_nodes[0]].name not in spare]
    assert studio.renderer.stats.triangles - empty == sum(len(part.triangles) for part in kept)
