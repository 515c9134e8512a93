"""glTF files as models: clips, skins and morph targets, against scipy and sums done by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

import navai
from tests.level.gltf_builder import FLOOR, QUAD, GltfBuilder, add_clip, every_feature, one_floor, skinned_primitive
from tests.level.measures import canonical, drawn_corners, shape_of

TIMES = np.array([0.5, 1.0, 3.0])
SAMPLES = np.linspace(0, 4, 33)
QUARTER_TURN = [0, 0, np.sqrt(0.5), np.sqrt(0.5)]  # About Z


@pytest.fixture(scope="module")
def model_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "model.glb"
    return lambda gltf, **options: navai.load_model(gltf.write(path), **options)


def sampled(model_of, path, values, interpolation="LINEAR"):
    gltf = one_floor()
    add_clip(gltf, "Move", 0, path, TIMES, values, interpolation)
    return model_of(gltf).pose("Move", SAMPLES).nodes[:, 0]


def test_at_rest_a_model_is_what_a_level_would_be(model_of, load):
    assert canonical(drawn_corners(model_of(every_feature()).appearance())) == shape_of(load(every_feature()))


def test_linear_and_step_keys_hold_at_their_ends(model_of):
    keys = [[1, 0, 0], [5, 0, 0], [-3, 0, 0]]
    assert sampled(model_of, "translation", keys)[:, 0, 3] == pytest.approx(np.interp(SAMPLES, TIMES, [1, 5, -3]))
    steps = sampled(model_of, "scale", keys, "STEP")[:, 0, 0]
    assert steps.tolist() == [1 if time < 1 else 5 if time < 3 else -3 for time in SAMPLES]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_rotations_take_the_short_way_at_an_even_rate(model_of, seed):
    keys = np.random.default_rng(seed).normal(size=(3, 4))
    keys /= np.linalg.norm(keys, axis=1, keepdims=True)
    expected = Slerp(TIMES, Rotation.from_quat(keys))(SAMPLES.clip(0.5, 3)).as_matrix()
    assert sampled(model_of, "rotation", keys)[:, :3, :3] == pytest.approx(expected, abs=1e-5)


def test_a_cubic_spline_follows_its_two_tangents(model_of):
    keys = np.random.default_rng(2).normal(size=(3, 3, 3))
    pieces = [CubicHermiteSpline(TIMES[k : k + 2], keys[k : k + 2, 1], [keys[k, 2], keys[k + 1, 0]]) for k in range(2)]
    expected = np.array([pieces[int(time >= 1)](time) for time in SAMPLES.clip(0.5, 3)])
    moved = sampled(model_of, "translation", keys.reshape(-1, 3), "CUBICSPLINE")
    assert moved[:, :3, 3] == pytest.approx(expected, abs=1e-5)


def test_a_rigid_part_and_a_light_follow_an_animated_parent(gltf, model_of):
    gltf.document["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    child = gltf.node(mesh=gltf.mesh(), translation=[2, 0, 0], extensions={"KHR_lights_punctual": {"light": 0}})
    add_clip(gltf, "Turn", gltf.node(children=[child]), "rotation", [0, 2], [[0, 0, 0, 1], QUARTER_TURN])
    look = model_of(gltf).appearance("Turn", 2)
    assert canonical(drawn_corners(look)) == canonical(FLOOR[..., [1, 0, 2]] + [0, 2, 0])
    assert look.primitives[0].normals == pytest.approx(np.array([[-1, 0, 0]] * 6), abs=1e-6)
    assert look.lights[0].position == pytest.approx([0, 2, 0], abs=1e-6)


def test_a_skin_bends_about_its_joint_and_ignores_its_own_node(gltf, model_of):
    elbow = gltf.node(translation=[5, 0, 0])
    unbind = np.eye(4)
    unbind[3, 0] = -5
    binds = gltf.accessor([np.eye(4).ravel(), unbind.ravel()])
    skin = gltf.add("skins", joints=[gltf.node(children=[elbow]), elbow], inverseBindMatrices=binds)
    mesh = gltf.mesh(skinned_primitive(gltf, [(1, 0), (1, 0), (0, 1), (0.5, 0.5)]))
    gltf.node(mesh=mesh, skin=skin, translation=[0, 99, 0])
    add_clip(gltf, "Bend", elbow, "rotation", [1], [QUARTER_TURN])
    bent = np.array([[0, 0, 0], [0, 0, 10], [5, 5, 10], [7.5, 2.5, 0]])
    assert canonical(drawn_corners(model_of(gltf).appearance("Bend"))) == canonical(bent[[[0, 1, 2], [0, 2, 3]]])


def test_each_node_has_its_own_morph_weights(gltf, model_of):
    targets = [{"POSITION": gltf.accessor([shift] * 4)} for shift in ([0, 1, 0], [0, 0, 100])]
    mesh = gltf.mesh(gltf.primitive(targets=targets), weights=[0.5, 0])
    gltf.node(mesh=mesh)
    add_clip(gltf, "Rise", gltf.node(mesh=mesh), "weights", [0, 1], [0, 0, 8, 1])
    expected = np.concatenate([np.add(FLOOR, [0, 0.5, 0]), np.add(FLOOR, [0, 2, 25])])
    assert canonical(drawn_corners(model_of(gltf).appearance("Rise", 0.25))) == canonical(expected)


def test_clips_have_distinct_names_and_their_lengths(model_of):
    gltf = one_floor()
    for name, length in [("Walk", 1), ("Walk", 2), (None, 3)]:
        add_clip(gltf, name, 0, "translation", [0, length], QUAD[:2])
    model = model_of(gltf)
    assert model.clips == {"Walk": 1, "Walk_1": 2, "clip_2": 3}
    with pytest.raises(navai.ArgumentError, match="did you mean 'Walk'"):
        model.pose("walk")
    with pytest.raises(navai.ArgumentError, match="times must be a list of at most"):
        model.pose("Walk", np.zeros(3_000_000))


def test_parts_can_be_left_out(model_of):
    gltf = one_floor()
    gltf.node(name="Spare sword", mesh=0)
    assert [primitive.triangle_nodes[0] for primitive in model_of(gltf, exclude="Spare*").primitives] == [0]


@pytest.mark.parametrize(
    ("times", "values", "words"),
    [([1, 0], QUAD[:2], "times must increase"), ([0, 1], QUAD[:3], "has 3 values for 2 LINEAR keys")],
)
def test_a_damaged_clip_is_named(model_of, times, values, words):
    gltf = one_floor()
    add_clip(gltf, "Walk", 0, "translation", times, values)
    with pytest.raises(navai.LevelError, match=rf"model.glb: animations\[0\].samplers\[0\].*{words}"):
        model_of(gltf).pose("Walk")


def test_what_is_no_model_is_refused(model_of, tmp_path):
    (tmp_path / "hero.fbx").write_bytes(b"Kaydara")
    with pytest.raises(navai.LevelError, match=r"hero\.fbx: a model must be a \.gltf or \.glb"):
        navai.load_model(tmp_path / "hero.fbx")
    with pytest.raises(navai.LevelError, match="no triangles"):
        model_of(GltfBuilder())
