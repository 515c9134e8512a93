"""Instances and duplicates of a part, whose names repeat."""

import pickle

import numpy as np
import pytest

import navai
from tests.level.gltf_builder import QUAD
from tests.level.measures import drawn_corners

pytestmark = pytest.mark.filterwarnings("error")

PANEL = [[0, 0, 0], [0, 0, 2], [0, 2, 2]]


@pytest.fixture
def yard(gltf):
    gltf.node(name="Floor", mesh=gltf.mesh(gltf.primitive(QUAD * 4)))
    return gltf


def bake(level):
    return navai.bake(level, cell_size=0.5, threads=1)


def spans(level):
    return {link.name: (round(link.start[0]), round(link.end[0])) for link in bake(level).links}


def test_each_instance_has_its_own_door_link_and_route(yard, load):
    panel = yard.mesh(yard.primitive(PANEL, None))
    for x in (2, 12, 22):
        # Each link starts nearer to the end of the next instance than to its own.
        parts = [
            yard.node(name="Gate [door]", mesh=panel),
            yard.node(name="Hop [link to=Top]", translation=[9, 0, 5]),
            yard.node(name="Top", translation=[0, 0, 5]),
            yard.node(name="Round [route]", children=[yard.node(name="1")]),
        ]
        yard.node(name="Copy", translation=[x, 0, 0], children=parts)
    yard.node(name="Gate.2")
    level = pickle.loads(pickle.dumps(load(yard)))
    mesh, doors = bake(level), ["Gate", "Gate.3", "Gate.4"]
    assert [mesh.door(name).volume.centre[0] for name in doors] == pytest.approx([2, 12, 22])
    assert [node.plain_name for node in level.nodes if node.name == "Gate [door]"] == doors
    assert spans(level) == {"Hop": (11, 2), "Hop.2": (21, 12), "Hop.3": (31, 22)}
    assert {name: route.points[0, 0] for name, route in level.routes.items()} == {
        "Round": 2,
        "Round.2": 12,
        "Round.3": 22,
    }


def test_a_duplicate_of_a_link_ends_at_the_duplicate_that_was_moved_with_it(yard, load):
    for suffix, x in [("", 2), (".001", 12)]:
        yard.node(name=f"Hop [link to=Top]{suffix}", translation=[x, 0, 5])
        yard.node(name=f"Top{suffix}", translation=[x + 3, 0, 5])
    yard.node(name="Hop [link to=Top].002", translation=[30, 0, 5])
    assert spans(load(yard)) == {"Hop": (2, 5), "Hop.001": (12, 15), "Hop.002": (30, 5)}
    assert spans(load(yard, bounds=((10, -1, 0), (40, 1, 40)))) == {"Hop.001": (12, 15)}


def test_each_gpu_instance_of_a_marker_is_a_marker(yard, load):
    panel, places = yard.mesh(yard.primitive(PANEL, None)), [[5, 0, 5], [15, 0, 5], [25, 0, 5]]
    for name in ("Gate [door]", "Post [spawn=guards]"):
        yard.node(name=name, mesh=panel, translation=[1, 0, 0], extensions=yard.instancing(TRANSLATION=places))
    level = load(yard)
    doors = {door.name: round(door.volume.centre[0]) for door in bake(level).doors}
    assert doors == {"Gate": 6, "Gate.2": 16, "Gate.3": 26}
    assert [spawn.position[0] for spawn in level.spawn_points] == [6, 16, 26]
    cut = load(yard, bounds=((10, -1, 0), (40, 9, 40)))
    (drawn,) = cut.appearance().primitives
    upright = drawn.vertices[drawn.triangles][..., 1].max(axis=1) > 0
    assert [cut.nodes[node].plain_name for node in drawn.triangle_nodes[upright]] == ["Gate", "Gate.2"]
    assert [spawn.position[0] for spawn in cut.spawn_points] == [16, 26]


@pytest.mark.parametrize(("tags", "scenery"), [("spawn", False), ("route", False), ("spawn ignore=no", True)])
def test_a_marker_is_solid_only_if_it_is_drawn(yard, load, tags, scenery):
    panel = yard.mesh(yard.primitive(PANEL, None))
    yard.node(name=f"Start [{tags}]", mesh=panel, children=[yard.node(name="Nose", mesh=panel)])
    level = load(yard)
    assert level.solid.tolist() == [True, True, scenery, scenery]
    assert len(drawn_corners(level.appearance())) == np.count_nonzero(level.solid)
