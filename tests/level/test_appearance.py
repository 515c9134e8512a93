"""What is drawn of a level, and where."""

import pickle

import numpy as np
import pygltflib
import pytest
import trimesh

import navai
from tests.level.gltf_builder import QUAD, QUAD_TRIANGLES, every_feature, one_floor, shaded_primitive
from tests.level.measures import area_vectors, canonical, corners, drawn_corners, shape_of

UP = [[0, 1, 0]] * 4
RED = {"baseColorFactor": [1, 0, 0, 1]}


def drawn_names(level):
    primitives = level.appearance().primitives
    return {level.nodes[node].name for primitive in primitives for node in primitive.triangle_nodes}


def assert_flat_shaded(primitive):
    faces = area_vectors(corners(primitive))
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    assert primitive.normals[primitive.triangles] == pytest.approx(np.stack([faces] * 3, axis=1), abs=1e-5)


def red_floor():
    gltf = one_floor()
    gltf.document["meshes"][0]["primitives"][0]["material"] = gltf.add("materials", pbrMetallicRoughness=RED)
    return gltf


@pytest.mark.parametrize(
    "options",
    [{}, {"scale": 0.5, "up": "z"}, {"flip": True}, {"exclude": "Child"}, {"bounds": ((-9, -9, -9), (4, 30, 8))}],
    ids=str,
)
def test_what_is_drawn_is_what_is_walked_on(load, options):
    level = load(every_feature(), **options)
    assert canonical(drawn_corners(level.appearance())) == shape_of(level)


def test_the_chosen_scene_is_drawn(gltf, load):
    gltf.document["scenes"] = [{"nodes": [gltf.node(name=name, mesh=gltf.mesh())]} for name in "AB"]
    assert drawn_names(load(gltf, scene=1)) == {"B"}


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("scale", [[1, 1, 1], [1, 5, 0.3], [-2, 1, 1], [1, -3, 1]], ids=str)
def test_normals_stay_square_to_a_stretched_or_mirrored_slope(gltf, load, scale, flip):
    slope = QUAD + np.outer(QUAD[:, 0], [0, 1, 0])
    mesh = gltf.mesh(shaded_primitive(gltf, {"NORMAL": [[-1, 1, 0]] * 4}, vertices=slope))
    gltf.node(mesh=mesh, scale=scale, rotation=[0.1, 0.2, 0.3, 0.9])
    (primitive,) = load(gltf, flip=flip, up="z").appearance().primitives
    assert_flat_shaded(primitive)


def test_flip_keeps_normals_that_were_right_all_along(gltf, load):
    gltf.node(mesh=gltf.mesh(shaded_primitive(gltf, {"NORMAL": UP}, indices=QUAD_TRIANGLES[:, ::-1])))
    assert load(gltf, flip=True).appearance().primitives[0].normals.tolist() == UP


def test_a_mesh_without_normals_is_flat_shaded(gltf, load):
    ball = trimesh.creation.icosphere(1)
    gltf.node(mesh=gltf.mesh(gltf.primitive(ball.vertices, ball.faces)))
    assert_flat_shaded(load(gltf).appearance().primitives[0])


def test_cutting_to_bounds_interpolates_colours_and_coordinates(gltf, load):
    gltf.node(mesh=gltf.mesh(shaded_primitive(gltf, {"TEXCOORD_0": QUAD[:, ::2] / 10, "COLOR_0": QUAD / 10})))
    (primitive,) = load(gltf, bounds=((2, -1, 3), (7, 1, 20))).appearance().primitives
    assert primitive.vertices.min(axis=0).tolist() == [2, 0, 3]
    assert primitive.uvs[:, 0] == pytest.approx(primitive.vertices[:, ::2] / 10)
    assert primitive.colours == pytest.approx(np.c_[primitive.vertices / 10, np.ones(len(primitive.vertices))])


def test_copies_of_one_material_merge_and_remember_their_nodes(gltf, load):
    meshes = [gltf.mesh(gltf.primitive(material=gltf.add("materials", name=name))) for name in ("Wood", "Stone")]
    for height in range(5):
        gltf.node(mesh=meshes[height % 2], translation=[0, height, 0])
    primitives = load(gltf).appearance().primitives
    assert [primitive.material.name for primitive in primitives] == ["Wood", "Stone"]
    for primitive in primitives:
        assert corners(primitive)[:, 0, 1].tolist() == primitive.triangle_nodes.tolist()


def test_scenery_is_drawn_and_markup_is_not(gltf, load, tmp_path):
    mesh = gltf.mesh()
    scenery = {"Floor", "Ivy [ignore]", "Gate [door]", "Glass [see_through]", "Ladder [link to=Floor]"}
    for name in sorted(scenery | {"Mud [volume area=mud]", "Start [spawn]", "Jump [link to=Floor ignore]"}):
        gltf.node(name=name, mesh=mesh, rotation=[0.1, 0, 0, 1])
    gltf.node(name="Round [route]", children=[gltf.node(name="Stop", mesh=mesh)])
    level = load(gltf)
    assert drawn_names(level) == scenery
    assert drawn_names(level.tagged("Ivy*", spawn=True)) == scenery - {"Ivy [ignore]"}
    navai.bake(level, cell_size=0.5).save(tmp_path / "level.nav")
    assert drawn_names(navai.NavMesh.load(tmp_path / "level.nav").level) == scenery


def test_a_hidden_node_and_all_under_it_are_solid_but_not_drawn(gltf, load, tmp_path):
    def visible(flag):
        return {"KHR_node_visibility": {"visible": flag}, "KHR_node_selectability": {"selectable": False}}

    gltf.document["extensionsRequired"] = list(visible(True))
    gltf.node(name="Shown", mesh=gltf.mesh(), extensions={"KHR_node_visibility": {}})
    child = gltf.node(name="Child", mesh=0, extensions=visible(True))
    gltf.node(name="Hidden", mesh=0, children=[child], extensions=visible(False))
    level = load(gltf)
    assert (drawn_names(level), level.solid.sum()) == ({"Shown"}, 6)
    assert len(navai.load_model(tmp_path / "level.glb").primitives) == 1


def test_lights_follow_their_nodes_and_the_options(gltf, load):
    spot = {"type": "spot", "color": [1, 0.5, 0], "intensity": 40, "range": 30, "spot": {"outerConeAngle": np.pi / 6}}
    gltf.document["extensions"] = {"KHR_lights_punctual": {"lights": [spot, {"type": "directional", "intensity": 3}]}}
    for name, light, place in [("Lamp", 0, [2, 4, 6]), ("Sun", 1, [0, 0, 900]), ("Far", 0, [90, 0, 0])]:
        gltf.node(name=name, translation=place, scale=[3, 3, 3], extensions={"KHR_lights_punctual": {"light": light}})
    gltf.node(mesh=gltf.mesh())
    lamp, sun = load(gltf, scale=0.5, up="z", bounds=((-9, -9, -9), (9, 9, 9))).appearance().lights
    assert (lamp.position.tolist(), lamp.direction.tolist()) == ([1, 3, -2], [0, -1, 0])
    assert (lamp.kind, lamp.colour, lamp.intensity, lamp.range, lamp.node) == ("spot", (1, 0.5, 0), 10, 15, 0)
    assert (lamp.inner_angle, lamp.outer_angle) == pytest.approx((0, 30))
    assert (sun.kind, sun.intensity, sun.range) == ("directional", 3, np.inf)
    assert [light.node for light in load(gltf, exclude="Sun").appearance().lights] == [0, 1]


def test_looks_survive_tagging_pickling_and_a_change_of_folder(tmp_path, monkeypatch):
    red_floor().write(tmp_path / "level.glb")
    monkeypatch.chdir(tmp_path)
    levels = [navai.load_level("level.glb"), navai.load_level(pygltflib.GLTF2.load("level.glb"))]
    monkeypatch.chdir("/")
    for level in levels:
        copy = pickle.loads(pickle.dumps(level.tagged("Floor", area="mud")))
        assert copy.appearance().primitives[0].material.colour == (1, 0, 0, 1)


def test_looks_are_read_once_and_cannot_be_changed(load):
    level = load(red_floor())
    assert level.appearance() is level.appearance()
    with pytest.raises(ValueError, match="read-only"):
        level.appearance().primitives[0].normals[0] = 0


@pytest.mark.parametrize(("change", "words"), [("gone", "cannot read"), ("moved", "has changed")])
def test_a_level_whose_file_has_gone_or_changed_is_drawn_plain(load, tmp_path, change, words):
    gltf = red_floor()
    level = load(gltf)
    gltf.document["nodes"][0]["translation"] = [0, 1, 0]
    (tmp_path / "level.glb").unlink() if change == "gone" else gltf.write(tmp_path / "level.glb")
    with pytest.warns(navai.NavaiWarning, match=f"level.glb will be drawn in plain colours.*{words}"):
        assert canonical(drawn_corners(level.appearance())) == shape_of(level)


def test_plain_colours_suit_the_names_of_materials(load):
    names = ["TallGrass01", "deep_WATER", "red_stone", "m1", "m2"]
    level = load("v 0 0 0\nv 0 0 1\nv 1 0 0\n" + "".join(f"usemtl {name}\nf 1 2 3\n" for name in names), "level.obj")
    colours = {primitive.material.name: primitive.material.colour for primitive in level.appearance().primitives}
    assert [np.argmax(colours[name][:3]) for name in names[:3]] == [1, 2, 0]
    assert colours["m1"] != colours["m2"]


def test_plain_normals_are_smooth_on_a_ball_and_flat_on_a_box():
    (ball,) = navai.load_level(trimesh.creation.icosphere(3)).appearance().primitives
    assert ball.normals == pytest.approx(ball.vertices, abs=0.02)
    assert_flat_shaded(navai.load_level(trimesh.creation.box()).appearance().primitives[0])


def test_plain_nodes_share_no_vertex():
    level = navai.Level(QUAD, QUAD_TRIANGLES, nodes=[navai.Node("A"), navai.Node("B")], triangle_nodes=[0, 1])
    first, second = level.appearance().primitives[0].triangles
    assert not set(first) & set(second)
    assert navai.Level([], []).appearance().primitives == ()
