"""Where a glTF scene's triangles end up, and what is kept of its nodes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from navai import ArgumentError
from tests.level.gltf_builder import FLOOR, QUAD, GltfBuilder, one_floor, skinned_primitive
from tests.level.measures import area_vectors, canonical, corners, owners, shape_of, surfaces

QUARTER_TURN = [0, 0.5**0.5, 0, 0.5**0.5]  # About Y: +X becomes -Z.


@pytest.mark.parametrize("on_parent", [False, True])
def test_mirrored_copies_of_a_floor_all_face_up(gltf, load, on_parent):
    mesh = gltf.mesh()
    for scale in ([1, 1, 1], [-1, 1, 1], [1, 1, -1], [-1, 1, -1]):
        gltf.node(scale=scale, **({"children": [gltf.node(mesh=mesh)]} if on_parent else {"mesh": mesh}))
    level = load(gltf)
    assert area_vectors(corners(level)).tolist() == [[0, 50, 0]] * 8
    assert level.bounds.tolist() == [[-10, 0, -10], [10, 0, 10]]


@pytest.mark.parametrize("form", ["parts", "matrices", "instances"])
def test_a_shared_fence_stands_where_each_of_its_nodes_does(gltf, load, form):
    fence = gltf.mesh(gltf.primitive([[0, 0, 0], [4, 0, 0], [0, 1, 0]], None))
    if form == "parts":
        children = [
            gltf.node(mesh=fence, translation=[1, 0, 0]),
            gltf.node(mesh=fence, translation=[0, 0, 3], rotation=QUARTER_TURN),
        ]
    elif form == "matrices":
        children = [
            gltf.node(mesh=fence, matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]),
            gltf.node(mesh=fence, matrix=[0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 3, 1]),
        ]
    else:
        copies = gltf.instancing(TRANSLATION=[[1, 0, 0], [0, 0, 3]], ROTATION=[[0, 0, 0, 1], QUARTER_TURN])
        children = [gltf.node(mesh=fence, extensions=copies)]
    gltf.node(children=children, translation=[20, 0, 30], scale=[2, 2, 2])
    expected = [[[22, 0, 30], [30, 0, 30], [22, 2, 30]], [[20, 0, 36], [20, 0, 28], [20, 2, 36]]]
    assert shape_of(load(gltf)) == canonical(expected)


def test_a_mirrored_instance_faces_up(gltf, load):
    gltf.node(mesh=gltf.mesh(), extensions=gltf.instancing(SCALE=[[1, 1, 1], [-1, 1, 1]]))
    assert area_vectors(corners(load(gltf))).tolist() == [[0, 50, 0]] * 4


def triples(values):
    return st.lists(values, min_size=3, max_size=3)


@given(
    st.lists(
        st.tuples(
            st.integers(-1, 8),
            triples(st.floats(-50, 50)),
            triples(st.floats(-3, 3)),
            triples(st.sampled_from([-2.0, -1.0, 0.5, 1.0, 1.5])),
            st.booleans(),
        ),
        min_size=1,
        max_size=10,
    )
)
def test_any_hierarchy_agrees_with_applying_each_transform_in_turn(load, rows):
    # A parent always comes after its child here, the opposite of the order that a level keeps.
    parents = [index + 1 + row[0] if row[0] >= 0 else len(rows) for index, row in enumerate(rows)]

    def move(index, points):
        _, translation, turn, scale, _ = rows[index]
        return Rotation.from_rotvec(turn).apply(points * scale) + translation

    gltf = GltfBuilder()
    mesh = gltf.mesh(gltf.primitive(FLOOR[0], None))
    for index, (_, translation, turn, scale, as_matrix) in enumerate(rows):
        transform = {
            "translation": translation,
            "rotation": Rotation.from_rotvec(turn).as_quat().tolist(),
            "scale": scale,
        }
        if as_matrix:
            axes = move(index, np.eye(3)) - translation
            transform = {"matrix": [*axes[0], 0, *axes[1], 0, *axes[2], 0, *translation, 1]}
        children = [child for child, parent in enumerate(parents) if parent == index]
        gltf.node(name=str(index), mesh=mesh, children=children, **transform)

    level = load(gltf)
    assert sorted(map(int, owners(level))) == list(range(len(rows)))
    for node, found in zip(level.triangle_nodes, corners(level), strict=True):
        index, points, sign = int(level.nodes[node].name), FLOOR[0].astype(float), 1
        while index < len(rows):
            index, points, sign = parents[index], move(index, points), sign * np.prod(rows[index][3])
        assert found == pytest.approx(points if sign > 0 else points[[0, 2, 1]], abs=1e-6)
        assert level.nodes[node].position == pytest.approx(points[0], abs=1e-6)


def test_every_primitive_keeps_its_own_material(gltf, load):
    stone, unnamed = gltf.add("materials", name="Stone"), gltf.add("materials")
    storeys = [{"material": stone}, {}, {"material": unnamed}]
    gltf.node(mesh=gltf.mesh(*(gltf.primitive(QUAD + np.array([0, y, 0]), **rest) for y, rest in enumerate(storeys))))
    level = load(gltf)
    assert set(zip(corners(level)[:, 0, 1], surfaces(level), strict=True)) == {
        (0, "Stone"),
        (1, None),
        (2, "material_1"),
    }


def test_nodes_keep_their_names_parents_and_extras(gltf, load):
    mesh = gltf.mesh(name="Slab", extras={"area": "road", "cost": 1})
    children = [
        gltf.node(mesh=mesh, extras={"cost": 5}),
        gltf.node(name="Spawn", translation=[1, 2, 3], extras={"team": ["red"]}),
        gltf.node(extras="not an object"),
    ]
    gltf.node(name="Yard", children=children, translation=[10, 0, 0])
    level = load(gltf)
    assert [(node.name, node.parent, node.extras) for node in level.nodes] == [
        ("Yard", -1, {}),
        ("Slab", 0, {"area": "road", "cost": 5}),
        ("Spawn", 0, {"team": ["red"]}),
        ("node_2", 0, {}),
    ]
    assert level.nodes[2].position.tolist() == [11, 2, 3]
    assert owners(level) == ["Slab", "Slab"]
    assert level.source == "level.glb"


def test_a_scene_is_chosen_by_default_index_or_name(gltf, load):
    for name in ("Day", "Night"):
        gltf.add("scenes", name=name, nodes=[gltf.node(name=f"{name} floor", mesh=gltf.mesh())])

    def names(**options):
        return [node.name for node in load(gltf, **options).nodes]

    assert names() == ["Day floor"]
    gltf.document["scene"] = 1
    assert names() == ["Night floor"]
    assert names(scene=0) == names(scene="Day") == ["Day floor"]
    with pytest.raises(ArgumentError, match="did you mean 'Night'"):
        names(scene="night")
    with pytest.raises(ArgumentError, match="has 2 scenes"):
        names(scene=2)


def test_a_document_without_scenes_gives_all_its_nodes(load):
    gltf = one_floor()
    gltf.document["scenes"] = []
    assert shape_of(load(gltf)) == canonical(FLOOR)


def test_a_node_overrides_the_morph_weights_of_its_mesh(gltf, load):
    mesh = gltf.mesh(gltf.primitive(targets=[{"POSITION": gltf.accessor([[0, 4, 0]] * 4)}]), weights=[0.5])
    gltf.node(name="Default", mesh=mesh)
    gltf.node(name="Raised", mesh=mesh, weights=[1])
    level = load(gltf)
    assert set(zip(owners(level), corners(level)[:, 0, 1], strict=True)) == {("Default", 2), ("Raised", 4)}


def test_a_skinned_mesh_follows_its_joints_and_not_its_node(gltf, load):
    joints = [gltf.node(translation=[0, 1, 0]), gltf.node(translation=[0, 7, 0])]
    binds = gltf.accessor([np.eye(4).ravel(), [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1]])
    mesh = gltf.mesh(skinned_primitive(gltf, [(1, 0), (0, 1), (0.5, 0.5), (0.75, 0.25)]))
    gltf.node(mesh=mesh, skin=gltf.add("skins", joints=joints, inverseBindMatrices=binds), translation=[50, 0, 0])
    assert load(gltf).vertices.tolist() == [[0, 1, 0], [0, 5, 10], [10, 3, 10], [10, 2, 0]]


def test_a_floor_on_mirrored_joints_faces_up(gltf, load):
    skin = gltf.add("skins", joints=[gltf.node(scale=[-1, 1, 1]), gltf.node()])
    gltf.node(mesh=gltf.mesh(skinned_primitive(gltf, [(1, 0)] * 4)), skin=skin)
    assert area_vectors(corners(load(gltf))).tolist() == [[0, 50, 0]] * 2
