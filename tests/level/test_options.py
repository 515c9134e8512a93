"""The options of `load_level`, and sources that are not files."""

import subprocess
import sys

import numpy as np
import pygltflib
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from navai import ArgumentError, LevelError
from navai.level import load_level
from tests.level.gltf_builder import FLOOR, QUAD, QUAD_TRIANGLES, GltfBuilder, every_feature, one_floor
from tests.level.measures import area, area_vectors, canonical, corners, owners, shape_of, surfaces


@pytest.fixture
def house(gltf):
    mesh = gltf.mesh()
    gltf.node(name="House", children=[gltf.node(name=name, mesh=mesh) for name in ("Floor", "Roof [old]")])
    gltf.node(name="Road", mesh=mesh)
    return gltf


def test_a_z_up_level_in_centimetres_becomes_y_up_in_metres(gltf, load):
    gltf.node(mesh=gltf.mesh(gltf.primitive([[0, 0, 0], [100, 0, 0], [0, 200, 0]], None)), translation=[0, 100, 300])
    level = load(gltf, scale=0.01, up="z")
    assert shape_of(level) == canonical([[[0, 3, -1], [1, 3, -1], [0, 3, -3]]])
    assert level.nodes[0].position == pytest.approx([0, 3, -1])


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"include": "House"}, {"Floor", "Roof [old]"}),
        ({"include": "Ro*"}, {"Roof [old]", "Road"}),
        ({"include": ["Floor", "R?ad"]}, {"Floor", "Road"}),
        ({"exclude": "House"}, {"Road"}),
        ({"include": "House", "exclude": "Roof [old]"}, {"Floor"}),
        ({"include": [], "exclude": []}, {"Floor", "Roof [old]", "Road"}),
    ],
)
def test_patterns_match_a_node_or_its_ancestors(house, load, options, kept):
    level = load(house, **options)
    assert set(owners(level)) == kept
    assert {node.name for node in level.nodes} == kept | ({"House"} if kept - {"Road"} else set())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"include": "floor"}, "include='floor' matches no node; did you mean 'Floor'"),
        ({"exclude": ["Road", "Huose*"]}, "did you mean 'House'"),
        ({"include": 3}, "include must be a pattern"),
        ({"scale": 0}, "scale must be"),
        ({"up": "x"}, "up cannot be 'x'"),
        ({"scene": -1}, "scene must be"),
        ({"allow_outside": "no"}, "True or False"),
        ({"bounds": (0, 0, 0, 1, 1, 1)}, "two corners"),
        ({"bounds": ((1, 1, 1), (0, 2, 2))}, "the first lower"),
        ({"bounds": ((50, 0, 0), (60, 1, 1))}, r"holds no triangles.* to \[10.0, 0.0, 10.0\]"),
    ],
)
def test_an_option_that_cannot_be_used_is_explained(house, load, options, message):
    with pytest.raises(ArgumentError, match=message):
        load(house, **options)


def test_bounds_cut_a_vast_ground_plane_down_to_the_box(gltf, load):
    gltf.node(name="Far", mesh=gltf.mesh(), translation=[900, 0, 0])
    ground = gltf.primitive((QUAD - np.array([5, 0, 5])) * 102.4, material=gltf.add("materials", name="Grass"))
    gltf.node(name="Ground", mesh=gltf.mesh(ground))
    level = load(gltf, scale=2, bounds=((-30, 0, -20), (50, 5, 40)))
    assert level.bounds.tolist() == [[-30, 0, -20], [50, 0, 40]]
    assert area_vectors(corners(level)).sum(axis=0) == pytest.approx([0, 80 * 60, 0])
    assert area(level) == pytest.approx(80 * 60)
    assert (set(owners(level)), set(surfaces(level))) == ({"Ground"}, {"Grass"})


def test_bounds_that_touch_a_level_change_nothing(load):
    assert shape_of(load(one_floor(), bounds=((0, 0, 0), (10, 1, 10)))) == canonical(FLOOR)


@pytest.mark.slow
@given(st.lists(st.integers(-4, 4), min_size=9, max_size=9), st.integers(0, 2), st.integers(-3, 3))
def test_the_two_sides_of_a_cut_add_up_to_the_whole(load, coordinates, axis, position):
    triangle = np.reshape(coordinates, (3, 3)).astype(float)
    triangle[:2, axis] = position - 1, position + 2
    gltf = GltfBuilder()
    gltf.node(mesh=gltf.mesh(gltf.primitive(triangle, None)))
    below, above = np.array([[[-9] * 3, [9] * 3]] * 2)
    below[1, axis] = above[0, axis] = position
    sides = [load(gltf, bounds=box) for box in (below, above)]
    whole = area_vectors(triangle[None])[0]
    assert sides[0].bounds[1, axis] == position == sides[1].bounds[0, axis]
    assert sum(area_vectors(corners(side)).sum(axis=0) for side in sides) == pytest.approx(whole)
    assert sum(map(area, sides)) == pytest.approx(np.linalg.norm(whole), abs=1e-9)


@pytest.mark.parametrize("name", ["level.glb", "level.gltf"])
def test_a_pygltflib_document_loads_like_its_file(tmp_path, name):
    gltf = every_feature()
    gltf.node(extras={"tag": "", "route": []})
    (tmp_path / "level.bin").write_bytes(gltf.binary)
    path = gltf.write(tmp_path / name, "level.bin")
    level = load_level(pygltflib.GLTF2.load(path))
    assert shape_of(level) == shape_of(load_level(path))
    assert level.nodes[-1].extras == {"tag": "", "route": []}


def test_a_trimesh_mesh_loads():
    assert shape_of(load_level(trimesh.Trimesh(QUAD, QUAD_TRIANGLES), scale=2)) == canonical(FLOOR * 2)


def test_a_trimesh_scene_keeps_its_graph_and_materials():
    mesh = trimesh.Trimesh(QUAD, QUAD_TRIANGLES)
    mesh.visual = trimesh.visual.TextureVisuals(material=trimesh.visual.material.PBRMaterial(name="Stone"))
    scene = trimesh.Scene()
    scene.graph.update("Wing", matrix=trimesh.transformations.translation_matrix([0, 3, 0]))
    scene.add_geometry(mesh, node_name="Left", parent_node_name="Wing", transform=np.diag([-1.0, 1, 1, 1]))
    scene.add_geometry(trimesh.PointCloud(QUAD), node_name="Dust")
    level = load_level(scene)
    assert [(node.name, node.parent) for node in level.nodes] == [("Wing", -1), ("Left", 0), ("Dust", -1)]
    assert level.bounds.tolist() == [[-10, 3, 0], [0, 3, 10]]
    assert area_vectors(corners(level)).tolist() == [[0, 50, 0]] * 2
    assert surfaces(level) == ["Stone", "Stone"]


def test_a_source_that_cannot_be_used_is_explained():
    with pytest.raises(ArgumentError, match="source must be a file name"):
        load_level(QUAD)
    with pytest.raises(ArgumentError, match="only glTF has scenes"):
        load_level(trimesh.creation.box(), scene=1)
    with pytest.raises(LevelError, match="cannot load the Trimesh"):
        load_level(trimesh.Trimesh(QUAD, [[0, 1, 9]], process=False))


@pytest.mark.slow
def test_loading_a_plain_level_imports_no_other_mesh_library(tmp_path):
    script = "import sys, navai.level; navai.level.load_level(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, one_floor().write(tmp_path / "level.glb")]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"trimesh", "pygltflib", "DracoPy", "meshopt"} & set(modules)
