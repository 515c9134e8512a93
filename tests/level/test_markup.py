"""Tags in names and extras, and what they do to a navmesh."""

import numpy as np
import pytest

import navai
from navai import AreaFilter, Node, Volume
from tests.navmesh.oracles import on_mesh
from tests.navmesh.places import two_rooms
from tests.scenes import box, floor, level

ACROSS = (5, 0, 10), (15, 0, 10)
PLUG = box((9.9, 0, 9), (10.1, 2.5, 11))


def _marker(name, position=(0, 0, 0), parent=-1, **extras):
    matrix = np.eye(4)
    matrix[:3, 3] = position
    return Node(name, parent, extras, matrix)


def _with_markers(*markers):
    """Two floors, at x from 0 to 10 and from 20 to 30. The markers are nodes 1 and up."""
    floors = level(np.concatenate([floor(0, 0, 10, 10), floor(20, 0, 30, 10)]))
    return navai.Level(floors.vertices, floors.triangles, nodes=[Node("Floors"), *markers])


@pytest.mark.parametrize(
    ("name", "extras", "ignored"),
    [
        ("Plug [ignore]", {}, True),
        ("[ Ignore = yes ] Plug.001", {}, True),
        ("Plug", {"nav_ignore": 1}, True),
        ("Plug", {"NAV-ignore": "True"}, True),
        ("Plug [ignore]", {"nav_ignore": False}, False),
        ("Plug [old]", {"ignore": True}, False),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_tag_is_read_from_the_name_or_the_extras_and_passed_to_children(gltf, load, name, extras, ignored):
    gltf.node(mesh=gltf.mesh(gltf.primitive(two_rooms().vertices, None)))
    child = gltf.node(mesh=gltf.mesh(gltf.primitive(PLUG.reshape(-1, 3), None)))
    gltf.node(name=name, extras=extras, children=[child])
    place = load(gltf)
    assert navai.bake(place).is_reachable(*ACROSS) == ignored
    assert place.raycast((5, 1, 10), (1, 0, 0)).hit != ignored


def test_tagging_from_python_makes_a_copy():
    place = two_rooms(Plug=PLUG)
    assert navai.bake(place.tagged("Pl*", ignore=True)).is_reachable(*ACROSS)
    assert navai.bake(place.tagged("Plug", door=True, open=True)).door("Plug").is_open
    assert not navai.bake(place.tagged("Plug", see_through=True)).is_reachable(*ACROSS)
    assert not navai.bake(place).is_reachable(*ACROSS)


@pytest.mark.parametrize("height", [0, 0.2, 1])
def test_unwalkable_ground_is_not_stood_on_however_low(height):
    mesh = navai.bake(level(floor(0, 0, 20, 20), **{"Bed [unwalkable]": box((8, -1, 8), (12, height, 12))}))
    assert mesh.report().island_areas == pytest.approx((19**2 - 4.9**2,), rel=0.015)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("tag", "areas"), [("unwalkable", None), ("area=mud", AreaFilter(forbid="mud"))])
def test_a_low_walkway_does_not_take_the_tags_of_the_ground_under_it(order, tag, areas):
    parts = [(f"Pit [{tag}]", floor(0, 0, 20, 20)), ("Walkway", box((2, 0, 9), (18, 0.2, 11)))]
    mesh = navai.bake(level(**dict(parts[::order])))
    assert mesh.walk_line((4, 0.2, 10), (16, 0.2, 10), areas=areas)
    assert np.abs(mesh.random_points(500, areas=areas)[:, 2] - 10).max() < 1.1


@pytest.mark.parametrize(
    "river",
    [
        {"River [area=water cost=5]": floor(9, 0, 11, 20)},
        {"River [volume, area=water, cost=5]": box((9, -1, 0), (11, 1, 20))},
    ],
    ids=["faces", "volume"],
)
def test_an_area_is_marked_by_faces_or_by_a_volume(river):
    mesh = navai.bake(level(floor(0, 0, 20, 20), **river))
    assert mesh.area_costs == {"ground": 1, "water": 5}
    assert mesh.is_reachable(*ACROSS)
    assert mesh.walk_line(*ACROSS, areas=AreaFilter(forbid="water")).end == pytest.approx((9, 0, 10), abs=0.06)


def test_an_unwalkable_volume_clears_ground_and_stops_no_rays():
    mesh = navai.bake(two_rooms(**{"Keep out [volume unwalkable]": PLUG}))
    assert not on_mesh(mesh, (10, 0, 10))
    assert not mesh.level.raycast((5, 1, 10), (1, 0, 0))
    with pytest.raises(navai.ArgumentError, match="baked in"):
        mesh.obstacles[0].remove()


def test_a_door_may_be_a_single_quad():
    mesh = navai.bake(two_rooms(**{"Gate [door].001": PLUG[2:4]}))
    assert not mesh.is_reachable(*ACROSS)
    mesh.door("Gate.001").is_open = True
    assert mesh.is_reachable(*ACROSS)


def test_a_link_leads_to_its_child_or_to_a_named_node():
    mesh = navai.bake(
        _with_markers(
            _marker("Drop [link one_way cost=2 area=jump]", (9, 0, 2)),
            _marker("Landing", (21, 0, 2), parent=1),
            _marker("Ladder", (9, 0, 8), nav_link=True, nav_to="Far end"),
            _marker("Far end", (21, 0, 8)),
        )
    )
    assert [(link.name, link.bidirectional, link.area, link.end.tolist()) for link in mesh.links] == [
        ("Drop", False, "jump", [21, 0, 2]),
        ("Ladder", True, "ground", [21, 0, 8]),
    ]
    assert mesh.area_costs["jump"] == 1
    assert mesh.find_path((5, 0, 8), (25, 0, 8)).links[1].name == "Drop"
    assert mesh.find_path((25, 0, 2), (5, 0, 2)).links[1].name == "Ladder"


def test_spawn_points_have_a_group_a_place_and_a_facing(gltf, load):
    gltf.node(name="Start [spawn]", translation=[1, 2, 3])
    gltf.node(name="Post", extras={"nav_spawn": "guards"}, rotation=[0, 0.5**0.5, 0, 0.5**0.5], scale=[3, 3, 3])
    gltf.node(name="Spare [spawn=no]", mesh=gltf.mesh())
    start, post = load(gltf).spawn_points
    assert [(start.name, start.group), (post.name, post.group)] == [("Start", ""), ("Post", "guards")]
    assert (start.position.tolist(), start.facing.tolist()) == ([1, 2, 3], [0, 0, 1])
    assert post.facing == pytest.approx((1, 0, 0))


def test_a_routes_points_are_in_the_natural_order_of_their_names():
    points = [_marker(name, (x, 0, 0), parent=1) for name, x in [("P 10", 3), ("P 2 [stop]", 2), ("P 1", 1)]]
    route = _with_markers(_marker("Round [route]"), *points).routes["Round"]
    assert (route.points[:, 0].tolist(), route.stops.tolist()) == ([1, 2, 3], [False, True, False])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("A [cost=dear area=mud]", "'A.*cost must be a number"),
        ("A [area=mud cost=0]", "'A.*from 0.01"),
        ("A [area]", "'A.*area must be a name"),
        ("A [ignore=perhaps]", "'A.*true or false"),
        ("A [link]", "'A' needs an end"),
        ("A [link to=Flors]", "did you mean 'Floors'"),
        ("A [link to=Floors cost=1e20]", "'A.*cost"),
        ("A [route]", "'A' has no points"),
    ],
)
def test_a_wrong_tag_names_its_node(name, words):
    with pytest.raises(navai.LevelError, match=words):
        navai.bake(_with_markers(_marker(name)))


@pytest.mark.parametrize("marker", [_marker("A", nav_ignor=True), _marker("A [spawn ignor]")])
def test_a_misspelt_tag_warns(marker):
    with pytest.warns(navai.NavaiWarning, match="did you mean 'ignore'"):
        navai.bake(_with_markers(marker))


@pytest.mark.parametrize("name", ["A [door]", "A [volume area=mud]"])
def test_a_door_or_a_volume_with_no_shape_warns(name):
    with pytest.warns(navai.NavaiWarning, match=r"'A'.*no triangles"):
        navai.bake(_with_markers(_marker(name)))


def test_a_volume_turns_as_a_gltf_node_does():
    # A right-handed turn about +Y carries +X towards -Z.
    outline = Volume.box((0, 0, 0), (10, 1, 0.01), yaw=30).outline
    assert outline[outline[:, 0].argmax()] == pytest.approx((5 * np.cos(np.pi / 6), -2.5), abs=0.01)


def test_a_volume_moves_whole():
    moved = Volume.convex([(0, 0, 0), (2, 1, 0), (0, 0, 4), (0.5, 0, 0.5)], height=1).moved_to((11, 11, 12))
    assert (len(moved.outline), moved.bounds.tolist()) == (3, [[10, 10, 10], [12, 12, 14]])
