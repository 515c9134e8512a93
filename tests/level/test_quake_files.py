"""What a map takes from other files, and what it leaves out of its own."""

import numpy as np
import pytest

import navai
from tests.level.map_builder import box, entity, metres, volume, world

FLOOR = box((0, 0, -16), (384, 128, 0))
PREFAB = world(box((0, 0, 0), (32, 64, 48))) + entity("func_group", box((0, 0, 48), (32, 64, 96)))


def external(name="parts\\Wall.map", **keys):
    return entity("misc_external_map", **{"_external_map": name, "_external_map_classname": "func_detail"} | keys)


@pytest.fixture
def prefab(tmp_path):
    (tmp_path / "parts").mkdir()
    path = tmp_path / "parts" / "wall.map"
    path.write_text(PREFAB + entity("info_player_start", origin="0 0 0") + external("wall.map"))
    return path


@pytest.mark.parametrize(
    ("keys", "low", "high"),
    [
        ({"origin": "8 16 32"}, (8, 16, 32), (40, 80, 128)),
        ({"_external_map_angle": 90}, (-64, 0, 0), (0, 32, 96)),
        ({"_external_map_angles": "90 0 0"}, (0, 0, -32), (96, 64, 0)),
        ({"_external_map_angles": "0 90 90"}, (0, 0, 0), (96, 32, 64)),
        ({"_external_map_scale": 2, "origin": "8 0 0"}, (8, 0, 0), (72, 128, 192)),
        ({"_external_map_scale": "-2 1 1", "_external_map_angle": 90}, (-64, -64, 0), (0, 0, 96)),
    ],
)
def test_an_external_map_is_scaled_turned_and_moved(load, prefab, keys, low, high):
    level = load(world() + external(**keys), "a.map")
    assert level.bounds == pytest.approx(np.sort([metres(*low), metres(*high)], axis=0))
    assert volume(level) == pytest.approx(np.prod(np.subtract(high, low) / 32))
    assert prefab in level.files
    assert not level.spawn_points


def test_an_external_map_may_be_a_door_among_other_entities(load, prefab):
    door = external(origin="176 0 0", _external_map_classname="func_door", _external_map_scale="1 2 1", targetname="g")
    mesh = navai.bake(load(world(FLOOR) + door + entity("func_wall", box((0, 0, 0), (8, 8, 8))), "a.map"))
    assert not mesh.find_path(metres(48, 64, 0), metres(336, 64, 0)).complete
    mesh.door("g").is_open = True
    assert mesh.find_path(metres(48, 64, 0), metres(336, 64, 0)).complete


def test_an_external_map_that_cannot_be_had_is_said(prefab, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "bad.map").write_text("{")
    path = tmp_path / "maps" / "a.map"
    outside = {"../parts/wall.map": "allow_outside", str(prefab): "allow_outside"}
    for name, words in (outside | {"gone.map": "no such file", "bad.map": "no closing brace"}).items():
        path.write_text(world(FLOOR) + external(name))
        with pytest.warns(navai.NavaiWarning, match=f"line 12: the external map.*{words}"):
            level = navai.load_level(path)
        assert len(level.triangles) == 12
        assert prefab not in level.files
        if name in outside:
            assert navai.load_level(path, allow_outside=True).bounds[1, 1] == 3


def test_copies_of_an_external_map_count_towards_the_limit(load, prefab):
    prefab.write_text(world("{}" * 50_000))
    with pytest.raises(navai.LevelError, match="the limit is 150,000"):
        load(world(FLOOR) + external() * 1000, "a.map")


def test_the_files_of_a_map_are_listed(tmp_path):
    inside = ["maps/a.map", "maps/textures/Stone.png", "maps/textures/stone_normal.jpg", "maps/own.wad"]
    outside = ["wads/base.wad", "textures/stone.tga"]
    for name in [*inside, *outside, "maps/textures/other.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    path = tmp_path / inside[0]
    path.write_text(entity("worldspawn", FLOOR, wad="..\\wads\\base.wad;C:\\quake\\own.wad;"))
    assert set(navai.load_level(path).files) == {tmp_path / name for name in inside}
    assert set(navai.load_level(path, allow_outside=True).files) == {tmp_path / name for name in inside + outside}


@pytest.mark.parametrize("by_default", [True, False])
def test_an_omitted_layer_leaves_no_trace(load, by_default):
    def layer(number, *brushes, **keys):
        return entity("func_group", *brushes, _tb_type="_tb_layer", _tb_id=number, **keys)

    draft, omit = box((0, 0, 0), (8, 8, 8), "secret"), {"_tb_layer_omit_from_export": 1}
    within = {} if by_default else {"_tb_layer": 2}
    text = [
        entity("worldspawn", draft, **omit) if by_default else world() + layer(2, draft, _tb_name="secret", **omit),
        layer(1, FLOOR, _tb_name="Real"),
        entity("info_player_start", origin="48 64 24", _tb_layer=1),
        entity("func_wall", draft, "{\n}\n", message="secret", **within),
        entity("func_group", draft, _tb_type="_tb_group", _tb_name="secret", _tb_id=3, **within),
        entity("monster_dog", origin="64 64 24", targetname="secret", _tb_group=3),
        external("secret.map", **within),
    ]
    level = load("".join(text), "a.map")
    assert (len(level.triangles), level.materials) == (12, ("stone",))
    assert [spawn.group for spawn in level.spawn_points] == ["player"]
    assert "secret" not in repr([(node.name, dict(node.extras)) for node in level.nodes])
