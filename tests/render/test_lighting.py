import math
from dataclasses import replace

import numpy as np
import pytest

import navai
from navai.inspector.render import Camera, Prop, transforms
from tests import scenes
from tests.render.studio import DARK, EVEN, SUNNY, WHITE, at, light_of, tile

FLOOR = scenes.floor(-6, -6, 6, 6)
SHELF = scenes.level(FLOOR, shelf=scenes.box((1, 2.9, -1), (3, 3, 1)))
GREY = tile(navai.Material(colour=(0.5, 0.5, 0.5, 1)))


def test_sunlight_follows_the_cosine_law(studio):
    for degrees in (0, 60):
        towards = math.sin(math.radians(degrees)), math.cos(math.radians(degrees)), 0
        studio.reset(sky=replace(SUNNY, sun_direction=towards)).add_props(GREY, np.eye(4))
        assert light_of(at(studio.shoot(), 0, 0)) == pytest.approx([0.5 * 3 / math.pi * towards[1]] * 3, rel=0.06)


@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_shadow_falls_where_geometry_says_and_goes_with_the_cut(studio, quality):
    renderer = studio.reset(SHELF, SUNNY, quality)
    picture = studio.shoot()
    assert [at(picture, x, 0).max() < 10 for x in (-2.4, -1.6, -0.4, 0.4)] == [False, True, True, False]
    renderer.cut_height = 2
    assert at(studio.shoot(), -1, 0) == pytest.approx(at(picture, -4, 0), abs=6)


def test_a_cached_shadow_follows_its_node(studio):
    renderer = studio.reset(SHELF, SUNNY)
    studio.shoot()
    renderer.set_node("shelf", transform=transforms((0, 0, 3)))
    picture = [studio.shoot() for _ in range(8)][-1]
    assert at(picture, -1, 3).max() < 10 < at(picture, -1, 0).min()
    moved = renderer.stats.draw_calls
    studio.shoot()
    assert renderer.stats.draw_calls <= min(moved, 4)


def test_a_character_casts_a_shadow_that_leaves_with_it(studio):
    studio.reset(SHELF, SUNNY, "high").add_characters((2, 0, 4), (1, 0, 0), height=4)
    assert at(studio.shoot(), -0.4, 4).max() < 10 < at(studio.shoot(), -0.4, 4).min()


def test_a_point_light_falls_off_with_the_square_of_distance_and_ends_at_its_range(studio):
    renderer = studio.reset(sky=DARK)
    for reach, expected in ((100, 0.5 / math.pi * 40 * 4 / 5**3), (4.9, 0)):
        renderer.add_props(GREY, np.eye(4))
        renderer.add_lights((0, 4, 0), intensity=40, range=reach)
        assert light_of(at(studio.shoot(), 3, 0)) == pytest.approx([expected] * 3, rel=0.08, abs=1e-4)


def test_each_of_many_lights_reaches_its_own_spot_though_hundreds_are_out_of_view(studio):
    renderer = studio.reset(SHELF, DARK, "high")
    renderer.set_node("shelf", visible=False)
    spots = np.array([(x, 0.5, z) for x in np.arange(-4.5, 5, 1.5) for z in np.arange(-4.5, 5, 1.5)])
    channels = np.arange(len(spots)) % 3
    renderer.add_lights(np.tile((500, 1, 0), (300, 1)), intensity=1000)
    renderer.add_lights(spots, colour=np.eye(3)[channels], intensity=1, range=0.9)
    picture = studio.shoot()
    assert [list(at(picture, x, z) > 40) for x, _, z in spots] == np.eye(3, dtype=bool)[channels].tolist()


def test_a_spot_keeps_to_its_cone_and_casts_a_shadow(studio):
    # From 6 m up, the shelf's shadow is twice its size: x from 0 to 4. The cone's edge is 5 m from the middle.
    for shadows in (False, True):
        renderer = studio.reset(SHELF, DARK)
        renderer.add_lights((2, 6, 0), direction=(0, -1, 0), cone=80, intensity=90, range=20, shadows=shadows)
        picture = studio.shoot()
        assert [at(picture, x, 0).max() > 30 for x in (-3.6, -0.5, 0.5)] == [False, True, not shadows]


def test_fog_hides_half_at_its_distance(studio):
    renderer = studio.reset(sky=replace(EVEN, fog_distance=10))
    renderer.add_props(GREY, np.eye(4))
    assert light_of(at(studio.shoot(Camera((0, 10, 0), pitch=-90)), 0, 0)) == pytest.approx([0.125] * 3, rel=0.12)


def test_only_what_is_brighter_than_white_blooms(studio):
    for emission, blooms in ((0.9, False), (9, True)):
        studio.reset(sky=DARK, quality="high").add_props(Prop.box(), np.eye(4), colour=WHITE, emission=emission)
        assert (at(studio.shoot(), 1, 0).max() > 20) == blooms


def test_corners_are_darker_than_open_floor_on_high(studio):
    studio.reset(scenes.level(FLOOR, scenes.box((0, 0, -6), (6, 0.6, 6))), EVEN, "high")
    picture = studio.shoot()
    assert at(picture, -0.2, 0)[0] < at(picture, -3, 0)[0] - 5
    assert at(picture, 0.4, 0)[0] == pytest.approx(at(picture, 3, 0)[0], abs=3)


def test_a_texture_is_the_right_way_up_mirrors_and_masks(studio):
    red, green, blue, hole = (200, 0, 0, 255), (0, 200, 0, 255), (0, 0, 200, 255), (200, 200, 200, 0)
    texture = navai.Texture(np.uint8([[red, green], [blue, hole]]), wrap=("mirror", "repeat"), smooth=False)
    material = navai.Material(colour_texture=texture, unlit=True, alpha_mode="mask")
    studio.reset().add_props(tile(material, repeats=2), np.eye(4))
    picture = studio.shoot()
    found = [at(picture, x, z) for x, z in ((-3, -3), (-1, -3), (1, -3), (-3, -1), (-3, 1), (-1, -1))]
    assert found == pytest.approx(np.array([red, green, green, blue, red, (0, 0, 0, 0)])[:, :3], abs=4)


@pytest.mark.slow
def test_a_normal_map_tilts_as_gltf_says(studio):
    # Red is towards the texture's right and green towards its top, so these lean east, and north.
    texture = navai.Texture(np.uint8([[(218, 128, 218, 255), (128, 218, 218, 255)]] * 2), smooth=False)
    prop = tile(navai.Material(colour=(0.5, 0.5, 0.5, 1), normal_texture=texture))
    for towards, lit in (((1, 1, 0), -2), ((0, 1, -1), 2)):
        studio.reset(sky=replace(SUNNY, sun_direction=towards), quality="high").add_props(prop, np.eye(4))
        picture = studio.shoot()
        assert light_of(at(picture, lit, 0))[0] / light_of(at(picture, -lit, 0))[0] == pytest.approx(2, rel=0.1)
