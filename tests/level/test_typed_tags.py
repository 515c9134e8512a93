"""Tags as people type them, and as exporters rewrite them."""

import pytest

import navai
from navai import Node
from tests.scenes import floor, level

pytestmark = pytest.mark.filterwarnings("error")

FLOOR = "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf -4 -3 -2 -1\n"


def named(name, **extras):
    ground = level(floor(0, 0, 10, 10))
    return navai.Level(ground.vertices, ground.triangles, nodes=[Node(name, extras=extras)])


def costs(place):
    return dict(navai.bake(place, cell_size=0.5, threads=1).area_costs)


def panel(x):
    return f"v {x} 0 0\nv {x} 0 2\nv {x} 2 2\nf -3 -2 -1\n"


@pytest.mark.parametrize(
    "name",
    [
        "Bog [area=mud; cost=2.5]",
        "Bog [area: mud, cost: 2.5]",
        "Bog [area='mud' | cost=\"2.5\"]",
        "Bog [area=\u201cmud\u201d\u00a0cost=2,5]",
        "Bog [AREA = mud] [Cost=2.5]",
        "Bog [nav_area=mud nav_cost=2.5]",
        "Bog\uff3barea\uff1dmud\uff0ccost\uff1d2.5\uff3d",
        "Bog_[area=mud_cost=2.5]",
        "Bog_[cost_=_2.5,_area_=_mud]",
        "Bog_[area=mud_see_through_cost=2.5]",
        "[cost=2.5_area=mud]_Bog",
    ],
)
def test_every_spelling_gives_the_same_area(name):
    place = named(name)
    assert (costs(place), place.nodes[0].plain_name) == ({"ground": 1, "mud": 2.5}, "Bog")


@pytest.mark.parametrize(
    ("name", "area"),
    [
        ('A [area="deep water"]', "deep water"),
        ("A_[area=deep_water_cost=1]", "deep_water"),
        ("A_[area=bus_stop]", "bus_stop"),
        ("A [area=low_volume]", "low_volume"),
        ("A [area=zone_2_door]", "zone_2_door"),
        ("A [area=a:b]", "a:b"),
    ],
)
def test_a_value_stays_whole(name, area):
    assert list(costs(named(name))) == ["ground", area]


@pytest.mark.parametrize("key", ["nav_area", "navArea", "Nav Area", "nav.area"])
def test_a_property_may_be_spelt_in_any_style(key):
    assert "mud" in costs(named("A", **{key: "mud", "navy": "blue"}))


@pytest.mark.parametrize("tags", ["one way", "OneWay", "one-way=on"])
def test_a_tag_of_two_words_and_a_property_that_points_at_an_object(gltf, load, tags):
    gltf.node(name="Floor", mesh=gltf.mesh())
    gltf.node(name=f"Drop [link {tags}]", translation=[2, 0, 2], extras={"nav_to": {"name": "End", "type": "Object"}})
    gltf.node(name="End", translation=[8, 0, 8])
    (link,) = navai.bake(load(gltf), cell_size=0.5).links
    assert (link.bidirectional, link.end.tolist()) == (False, [8, 0, 8])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("A [dor]", "did you mean 'door'"),
        ("A [aera=mud]", "did you mean 'area'"),
        ("A [unwalkabel]", "did you mean 'unwalkable'"),
        ("A [area=mud co", "cut short"),
        ("A (area=mud)", r"only between \[ and \]"),
        ("A {door}", r"only between \[ and \]"),
        ("A [cost=3]", "does nothing without area or link"),
        ("A [open]", "does nothing without door"),
    ],
)
def test_what_looks_like_a_tag_and_does_nothing_is_said(name, words):
    with pytest.warns(navai.NavaiWarning, match=words):
        assert costs(named(name)) == {"ground": 1}


@pytest.mark.parametrize("name", ["Wall [123456]", "Roof [top]", "Frame (door)", "A [floor]", "A [door_frame]", "x=3"])
def test_other_brackets_are_part_of_the_name(name):
    assert (costs(named(name)), named(name).nodes[0].plain_name) == ({"ground": 1}, name)


def test_a_comma_that_may_mark_thousands_is_refused():
    with pytest.raises(navai.LevelError, match="'1,000'"):
        costs(named("A [area=mud cost=1,000]"))


def test_two_costs_for_one_area_and_tags_on_a_material_are_said(load):
    with pytest.warns(navai.NavaiWarning, match="'B' changes the cost of all the area 'mud' from 2"):
        costs(load(f"o A [area=mud cost=2]\n{FLOOR}o B [area=mud cost=3]\n{FLOOR}", "a.obj"))
    with pytest.warns(navai.NavaiWarning, match="material .* count only on nodes"):
        costs(load(f"usemtl Mud [area=mud]\n{FLOOR}", "a.obj"))


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("o Gate_[door_open]\n", "o Gate_[door_open].001\n", ["Gate", "Gate.001"]),
        ("o Gate [door open]\n", "o Gate [door open]\n", ["Gate", "Gate.2"]),
        ("g Gate_[door_open]\n", "g Gate_[door_open]\n", ["Gate", "Gate.2"]),
        ("o A_[door_open]\ng A_[door_open]\n", "o B_[door_open]\ng B_[door_open]_Cube_Oak\n", ["A", "B"]),
    ],
)
def test_each_door_of_an_obj_file_is_one_door(load, first, second, names):
    doors = navai.bake(load(FLOOR + first + panel(3) + second + panel(7), "a.obj"), cell_size=0.5).doors
    assert [(door.name, door.is_open) for door in doors] == [(name, True) for name in names]
    assert [door.volume.centre[0] for door in doors] == pytest.approx([3, 7])
