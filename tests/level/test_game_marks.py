"""Who opens a door, stations and hazards, as a level marks them."""

import numpy as np
import pytest

import navai
from tests import scenes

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
    for tags, words in {"key=brass": "without door", "hazard": "without volume", "queue": "a station"}.items():
        with pytest.warns(navai.NavaiWarning, match=words):
            assert not scenes.level(FLOOR, **{f"Box [{tags}]": LEAF}).hazards
    with pytest.raises(navai.ArgumentError, match="or never"):
        scenes.level(FLOOR, Gate=LEAF).tagged("Gate", door=True, shuts_after="soon")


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
