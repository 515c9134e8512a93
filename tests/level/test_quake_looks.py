"""How a map is drawn."""

import numpy as np
import pytest
from PIL import Image

import navai
from tests.level.map_builder import box, entity, metres, room, world

START = entity("info_player_start", origin="48 64 24")


def paint(path, size=(128, 32), colour=(200, 10, 10)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, colour).save(path)


def uv_at(primitive, corner, normal):
    here = np.isclose(primitive.vertices, metres(*corner)) & np.isclose(primitive.normals, 32 * metres(*normal))
    return primitive.uvs[here.all(axis=1), 0][0].tolist()


@pytest.mark.parametrize(
    ("tail", "normal", "pixel"),
    [
        ("0 0 0 1 1", (0, 0, 1), (32, -64)),
        ("0 0 0 1 1", (1, 0, 0), (64, -96)),
        ("8 4 0 2 -0.5", (0, 1, 0), (24, 196)),
        ("0 0 90 1 1", (0, 0, 1), (64, 32)),
        ("0 0 90 0 0", (1, 0, 0), (96, 64)),
        ("[ 0 0.6 0.8 3 ] [ -1 0 0 5 ] 77 0.5 2", (0, 0, 1), (233.4, -11)),
    ],
)
def test_texture_coordinates_are_quakes(load, tmp_path, tail, normal, pixel):
    paint(tmp_path / "textures" / "base" / "brick.png")
    (drawn,) = load(world(box((0, 0, 0), (32, 64, 96), "base/BRICK", tail)), "a.map").appearance().primitives
    assert drawn.material.colour_texture.pixels[0, 0].tolist() == [200, 10, 10, 255]
    assert uv_at(drawn, (32, 64, 96), normal) == pytest.approx([pixel[0] / 128, pixel[1] / 32], abs=1e-5)


def test_tool_textures_and_sky_are_not_drawn_but_water_and_doors_are(load, tmp_path):
    paint(tmp_path / "textures" / "steel.png")
    paint(tmp_path / "textures" / "steel_normal.png")
    tools = [box((0, 0, 0), (64, 64, 64), name) for name in ("clip", "hint", "trigger")]
    text = world(room((0, 0, 0), (256, 256, 128), roof="sky1"), *tools, box((0, 0, 0), (256, 256, 8), "*water"))
    level = load(text + START + entity("func_door", box((96, 0, 0), (104, 64, 128), "steel")), "a.map")
    drawn = {primitive.material.name: primitive for primitive in level.appearance().primitives}
    assert drawn.keys() == {"stone", "*water", "steel"}
    assert (drawn["*water"].material.alpha_mode, len(drawn["*water"].triangles)) == ("blend", 2)
    assert [level.nodes[node].name for node in drawn["steel"].triangle_nodes] == ["func_door"] * 12
    assert drawn["steel"].material.normal_texture
    assert drawn["stone"].material.colour_texture is None


def test_a_texture_outside_the_folder_needs_leave_and_a_damaged_one_is_passed_over(tmp_path):
    paint(tmp_path / "textures" / "stone.png")
    (tmp_path / "maps" / "textures").mkdir(parents=True)
    (tmp_path / "maps" / "textures" / "bad.png").write_text("no picture")
    path = tmp_path / "maps" / "a.map"

    def texture(name, **options):
        path.write_text(world(box((0, 0, 0), (8, 8, 8), name)))
        return navai.load_level(path, **options).appearance().primitives[0].material.colour_texture

    assert texture("stone") is None
    assert texture("stone", allow_outside=True)
    for name, words in (("../../textures/stone", "outside the level's folder"), ("bad", "not a PNG")):
        with pytest.warns(navai.NavaiWarning, match=words):
            assert texture(name) is None


def test_lights(load):
    lamp = entity("light", origin="32 64 96", light=320, _color="255 0 0")
    spot = entity("light_fluoro", origin="0 0 96", target="there", angle=60)
    aim = entity("info_null", origin="0 96 96", targetname="there")
    level = load(world(box((0, 0, 0), (8, 8, 8))) + lamp + spot + aim, "a.map")
    lamp, spot = level.appearance().lights
    assert (lamp.kind, lamp.position.tolist(), lamp.range, lamp.colour) == ("point", [1, 3, -2], 10, (1, 0, 0))
    assert (spot.kind, spot.direction.tolist(), spot.outer_angle) == ("spot", [0, 0, -1], 30)
    text = world(box((0, 0, 0), (8, 8, 8))) + entity("light", origin="0 0 96", _light="0 255 0 64")
    (green,) = load(text, "b.map").appearance().lights
    assert (green.range, green.colour) == (2, (0, 1, 0))
    assert level.nodes[spot.node].name == "light_fluoro"
