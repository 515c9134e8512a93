"""The same words mean different things in Quake, Quake 2, Quake 3 and Half-Life."""

import struct

import numpy as np
import pytest

import navai
from tests.level.map_builder import areas, box, box_faces, brush, entity, metres, patch, room, volume, world

HALL = room((0, 0, 0), (384, 128, 192))
START = entity("info_player_start", origin="48 64 24")
WEST, EAST, UPSTAIRS = metres(48, 64, 0), metres(336, 64, 0), metres(336, 64, 96)
ACROSS, POOL = ((184, 0, 0), (200, 128, 192)), ((128, 0, 0), (256, 128, 24))
LEDGE = box((288, 0, 0), (384, 128, 96))
NO_FLAGS = "0 0 0 1 1 0 0 0"


@pytest.fixture
def bake(load):
    def bake(game, brushes, *others):
        header = f"// Game: {game}\n" if game else ""
        hall = HALL.replace("0 0 0 1 1", NO_FLAGS) if game == "Quake 2" else HALL
        return navai.bake(load("".join([header, world(hall, brushes), START, *others]), "a.map"), cell_size=0.2)

    return bake


def write(path, content):
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_bytes(content)


def both_ways(mesh, start, end):
    return mesh.find_paths([start, end], [end, start]).complete.tolist()


@pytest.mark.parametrize(
    ("game", "brushes", "others", "walks"),
    [
        ("", box(*ACROSS, "skip"), "", False),
        ("Quake", "", entity("func_wall", box(*ACROSS, "SKIP")), False),
        ("Quake", brush(*box_faces(*ACROSS, "skip")[:5], box_faces(*ACROSS, "hint")[5]), "", True),
        ("Half-Life", box(*ACROSS, "SKIP"), "", True),
        ("", box(*ACROSS, "SKIP"), entity("trigger_once", box(*POOL, "AAATRIGGER")), True),
        ("Quake 2", box(*ACROSS, "e1u1/skip"), "", True),
        ("Quake 3", box(*ACROSS, "common/skip"), "", True),
        ("", box(*ACROSS, "common/lightgrid", NO_FLAGS), "", True),
        ("", box(*ACROSS, "common/nodraw", NO_FLAGS), "", True),
        ("", box(*ACROSS, "common/weapclip", NO_FLAGS), "", False),
        ("Quake 3", box(*ACROSS, "base/wall", "0 0 0 1 1 32 256 0"), "", False),
        ("Half-Life", "", entity("func_wall", box(*ACROSS), spawnflags=1792), False),
        ("Half-Life", "", entity("func_door", box(*ACROSS), spawnflags=8), True),
        ("Quake", "", entity("func_door", box(*ACROSS), spawnflags=8), False),
        ("Half-Life", "", entity("func_buyzone", box(*ACROSS)), True),
        ("Half-Life", "", entity("func_wall_toggle", box(*ACROSS), spawnflags=1), True),
        ("Quake 2", "", entity("func_wall", box(*ACROSS, tail=NO_FLAGS), spawnflags=3), True),
        ("Quake 2", "", entity("func_wall", box(*ACROSS, tail=NO_FLAGS), spawnflags=7), False),
        ("Quake", "", entity("func_detail", box(*ACROSS), _omitbrushes=1), True),
    ],
    ids=lambda value: "" if isinstance(value, str) and "\n" in value else None,
)
def test_what_is_solid(bake, game, brushes, others, walks):
    assert bake(game, brushes, others).find_path(WEST, EAST).complete == walks


@pytest.mark.parametrize(
    ("game", "brushes", "others", "area"),
    [
        ("Quake", box(*POOL, "*lavaskip"), "", "lava"),
        ("Half-Life", "", entity("func_water", box(*POOL, "!toxic"), skin=-4), "slime"),
        ("Quake 3", box(*POOL, "common/donotenter"), "", "do_not_enter"),
    ],
    ids=["skip", "skin", "bots"],
)
def test_each_game_has_its_own_areas(bake, game, brushes, others, area):
    mesh = bake(game, brushes, others)
    assert mesh.find_path(WEST, EAST).complete
    assert not mesh.find_path(WEST, EAST, areas=navai.AreaFilter(forbid=[area])).complete


@pytest.mark.parametrize(
    ("game", "file", "content"),
    [
        ("Quake 2", "textures/base/GOO.wal", struct.pack("<32s6I32s3i", b"goo", *[0] * 6, b"", 8, 16, 0)),
        ("Quake 2", "textures/base/goo.wal_json", b'{"contents": ["slime"], "flags": 8}'),
        (
            "Quake 3",
            "scripts/base.shader",
            b"textures/base/a { surfaceparm lava }\ntextures/base/Goo // { \n{ { map x.tga }\nsurfaceparm nonsolid\n"
            b"surfaceParm slime /* surfaceparm lava */ }",
        ),
    ],
    ids=["wal", "json", "shader"],
)
def test_a_textures_own_file_gives_its_contents(bake, tmp_path, game, file, content):
    write(tmp_path / file, content)
    mesh = bake(game, box(*POOL, "base/goo"))
    assert set(mesh.area_costs) == {"ground", "slime"}
    assert tmp_path / file in mesh.level.files
    if game == "Quake 2":
        assert set(bake(game, box(*POOL, "base/goo", NO_FLAGS)).area_costs) == {"ground"}
        write(tmp_path / file, content[:20])
        with pytest.raises(navai.LevelError, match="is damaged"):
            bake(game, box(*POOL, "base/goo"))


@pytest.mark.parametrize(
    ("game", "name", "file"), [("Quake 2", "e1u1/bluwter", "NAME.wal"), ("Quake 3", "liquids/calm", ".shader")]
)
def test_without_that_file_the_guess_is_said(bake, game, name, file):
    with pytest.warns(navai.NavaiWarning, match=f"'{name}'.*{file}"):
        assert "water" in bake(game, box(*POOL, name)).area_costs


@pytest.mark.parametrize(
    ("game", "keys", "names"),
    [
        ("Quake", {}, ["left"]),
        ("Quake", {"spawnflags": 4}, ["left", "right"]),
        ("Half-Life", {}, ["left", "right"]),
        ("Quake 3", {"team": "pair"}, ["left"]),
    ],
)
def test_doors_that_touch_are_one_if_they_open_together(bake, game, keys, names):
    left = entity("func_door", box((184, 0, 0), (200, 64, 192)), targetname="left", **keys)
    right = entity("func_door", box((184, 64, 0), (200, 128, 192)), targetname="right", **keys)
    mesh = bake(game, "", left, right)
    assert [door.name for door in mesh.doors] == names
    assert not mesh.find_path(WEST, EAST).complete


@pytest.mark.parametrize(
    ("game", "keys", "seconds"),
    [
        ("Half-Life", {"angles": "90 0 0"}, 104 / 100),
        ("Half-Life", {"angles": "0 -2 0", "lip": 16}, 88 / 100),
        ("Quake 3", {"angle": -2}, 96 / 400),
    ],
)
def test_a_door_that_sinks_is_a_lift(bake, game, keys, seconds):
    mesh = bake(game, LEDGE, entity("func_door", box((192, 0, -8), (288, 128, 96)), **keys))
    assert [link.duration for link in mesh.links] == pytest.approx([seconds])
    assert both_ways(mesh, WEST, UPSTAIRS) == [True, True]


@pytest.mark.parametrize(
    ("game", "brushes", "others"),
    [
        ("Half-Life", "", entity("func_ladder", box((284, 48, 0), (288, 80, 128), "AAATRIGGER"))),
        ("", box((284, 48, 0), (288, 80, 96), "rungs", "0 0 0 1 1 536870913 0 0"), ""),
        ("Quake 3", box((284, 48, 32), (288, 80, 96), "common/ladderclip"), ""),
    ],
    ids=["entity", "flag", "shader"],
)
def test_a_ladder_is_a_link(bake, game, brushes, others):
    assert both_ways(bake(game, LEDGE + brushes, others), WEST, UPSTAIRS) == [True, True]
    with pytest.warns(navai.NavaiWarning, match=r"the ladder at \(286 64"):
        bake(game, brushes, others)


@pytest.mark.parametrize(
    ("game", "x", "keys"),
    [
        ("Quake 3", 160, {"target": "apex"}),
        ("Quake", 240, {"angle": -1, "speed": 50}),
        ("Quake", 160, {"angles": "-70 0 0", "speed": 55}),
    ],
)
def test_a_jump_pad_is_a_one_way_link(bake, game, x, keys):
    pad = entity("trigger_push", box((x, 48, 0), (x + 32, 80, 8), "trigger"), **keys)
    mesh = bake(game, LEDGE, pad, entity("target_position", origin="280 64 150", targetname="apex"))
    assert both_ways(mesh, WEST, UPSTAIRS) == [True, False]


@pytest.mark.parametrize(
    ("game", "corner"), [("Quake", (192, 0, -8)), ("Half-Life", (240, 64, 0)), ("Quake 3", (192, 0, 0))]
)
def test_a_train_starts_on_its_track_and_is_a_link(bake, game, corner):
    x, y, z = corner
    pivot = box((996, -4, 4), (1004, 4, 12), "common/origin") if game == "Quake 3" else ""
    train = entity("func_train", box((1000, 0, 0), (1096, 128, 16)), pivot, target="low", speed=44)
    low = entity("path_corner", origin=f"{x} {y} {z}", targetname="low", target="high")
    high = entity("path_corner", origin=f"{x} {y} {z + 88}", targetname="high", target="low")
    mesh = bake(game, LEDGE, train, low, high)
    assert mesh.level.raycast(metres(200, 8, 40), (0, -1, 0)).distance == pytest.approx(1)
    assert [link.duration for link in mesh.links] == [2]
    assert both_ways(mesh, WEST, UPSTAIRS) == [True, True]


def test_quake_3s_own_starts_and_teleporters(bake):
    mesh = bake(
        "Quake 3",
        box(*ACROSS),
        entity("trigger_multiple", box((96, 32, 0), (128, 96, 96), "common/trigger"), target="relay"),
        entity("target_teleporter", origin="0 0 0", targetname="relay", target="far"),
        entity("misc_teleporter_dest", origin="300 64 40", targetname="far"),
        entity("info_player_intermission", origin="64 64 150"),
        entity("team_CTF_redspawn", origin="320 64 24"),
    )
    assert both_ways(mesh, WEST, EAST) == [True, False]
    assert [spawn.group for spawn in mesh.level.spawn_points] == ["player", "red"]
    with pytest.warns(navai.NavaiWarning, match="'rock.ase' is solid"):
        bake("Quake 3", "", entity("misc_model", origin="64 64 0", model="rock.ase", spawnflags=2))


def test_a_patch_follows_its_curve(load):
    hump = [[(x, y, z) for y in (0, 64, 128)] for x, z in ((0, 0), (128, 64), (256, 0))]
    level = load(world(patch(hump), box((256, 0, -16), (384, 128, 0))), "a.map")
    for x in range(8, 256, 24):
        height = 100 - 32 * level.raycast(metres(x, 50, 100), (0, -1, 0)).distance
        assert height == pytest.approx(x * (256 - x) / 512, abs=1)
    assert navai.bake(level).find_path(WEST, EAST).complete
    (drawn,) = load(world(patch(hump)), "b.map").appearance().primitives
    assert drawn.uvs[:, 0] == pytest.approx(drawn.vertices[:, ::2] * (1 / 4, -1 / 2), abs=1e-5)
    assert (drawn.normals[:, 1] > 0.8).all()


def test_a_patch_belongs_to_its_entity(load):
    sheet = [[(x, y, 64) for y in (0, 16, 32)] for x in (0, 16, 32)]
    text = world(box((0, 0, 0), (32, 32, 32))) + entity("func_group", patch(sheet), box((64, 0, 0), (96, 32, 32)))
    assert np.linalg.norm(areas(load(text, "a.map")), axis=1).sum() == pytest.approx(13)
    assert len(load(text, "a.map", exclude="func_group").triangles) == 12


def test_brush_primitives(load):
    faces = box_faces((0, 0, 0), (32, 64, 96), "( ( 0.5 0 1 ) ( 0 0.25 2 ) ) base/wall", "0 0 0")
    level = load(world(brush("brushDef\n", brush(*faces))), "a.map")
    assert (volume(level), level.materials) == (pytest.approx(6), ("base/wall",))
    (drawn,) = level.appearance().primitives
    here = np.isclose(drawn.vertices, metres(32, 64, 96)).all(axis=1)
    assert drawn.uvs[here & (drawn.normals[:, 0] > 0.9), 0].tolist() == [[33, -22]]
    assert drawn.uvs[here & (drawn.normals[:, 1] > 0.9), 0].tolist() == [[33, 10]]
