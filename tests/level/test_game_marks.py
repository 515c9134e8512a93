"""Who opens a door, stations and hazards, as a level marks them."""

import numpy as np
import pytest

import navai
from tests import scenes
from tests.level.map_builder import box, entity, metres, room, world

FLOOR, LEAF = scenes.floor(-10, -5, 10, 5), scenes.box((-0.1, 0, -1), (0.1, 3, 1))


def rules(door):
    return door.opens_for, door.key, door.opening_time, door.shuts_after


@pytest.mark.parametrize(
    "name",
    [
        "Vault [door opens_for=staff+police key=brass opening_time=0.7 shuts_after=never]",
        'Vault [door; Opens For: "staff, police"; key: brass; opening time: 0,7; shuts-after: never]',
        "Vault_[door_opens_for=staff+police_key=brass_opening_time=0.7_shuts_after=never]",
    ],
)
def test_a_doors_rules_outlast_baking_and_files(name, tmp_path):
    mesh = navai.bake(scenes.level(FLOOR, **{name: LEAF}), cell_size=0.2)
    mesh.save(tmp_path / "bank.nav")
    for each in (mesh, navai.NavMesh.load(tmp_path / "bank.nav")):
        assert rules(each.door("Vault")) == ({"staff", "police"}, "brass", 0.7, None)


def test_a_tag_out_of_place_or_of_the_wrong_kind_is_reported():
    for tags, words in {"key=brass": "without door", "hazard damage=5": "without volume", "queue": "a station"}.items():
        with pytest.warns(navai.NavaiWarning, match=words):
            assert not scenes.level(FLOOR, **{f"Box [{tags}]": LEAF}).hazards
    with pytest.raises(navai.ArgumentError, match="or never"):
        scenes.level(FLOOR, Gate=LEAF).tagged("Gate", door=True, shuts_after="soon")


@pytest.mark.parametrize("name", ["Chest [key]", "Fire [hazard]", "Bus [Station]"])
def test_a_plain_word_in_brackets_is_part_of_a_name(name):
    assert scenes.level(FLOOR, **{name: LEAF}).nodes[-1].name == name


def test_a_stations_children_are_its_places_and_its_queue():
    def node(name, x, parent):
        matrix = np.eye(4)
        matrix[0, 3] = x
        return navai.Node(name, parent=parent, matrix=matrix)

    nodes = [navai.Node("Floor"), node("Shop [station=counter activity=buy]", 0, -1)]
    nodes += [node("Till 10", 2, 1), node("Till 9", 1, 1), node("Line [queue]", -3, 1)]
    level = navai.Level(FLOOR.reshape(-1, 3), [(0, 1, 2), (3, 4, 5)], nodes=nodes, triangle_nodes=[0, 0])
    (mark,) = level.stations
    assert (mark.name, mark.activity, mark.duration) == ("counter", "buy", None)
    assert (mark.places[:, 0].tolist(), mark.queue[:, 0].tolist()) == ([1, 2], [-3])


def test_a_map_marks_them_by_keys_and_they_are_clipped_with_it(load):
    text = world(room((0, 0, 0), (384, 128, 192))) + entity("info_player_start", origin="48 64 24")
    text += entity("func_door", box((184, 0, 0), (200, 128, 192)), targetname="gate", nav_shuts_after="never")
    text += entity("trigger_hurt", box((64, 0, 0), (96, 64, 64), "trigger"), nav_volume=1, nav_hazard=1, nav_damage=5)
    text += entity("info_null", origin="336 64 24", nav_station="bench")
    level = load(text, "level.map")
    assert np.allclose(level.stations[0].places, [metres(336, 64, 0)])
    assert (level.hazards[0].damage, level.hazards[0].volume.contains(metres(80, 32, 8))) == (5, True)
    assert navai.bake(level, cell_size=0.2).door("gate").shuts_after is None
    west = load(text, "level.map", bounds=[(-1, -1, -5), (5, 7, 1)])
    assert (len(west.stations), len(west.hazards)) == (0, 1)
