"""Bad input gives a LevelError that names the file and the place, and nothing else."""

import contextlib
import functools
import operator
import tracemalloc

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from navai import LevelError
from navai.level import load_level, load_model
from tests.level.gltf_builder import (
    QUAD,
    draco_primitive,
    every_feature,
    every_look,
    meshopt_primitive,
    one_floor,
    pack_glb,
)


@contextlib.contextmanager
def refused_in_little_memory(message):
    tracemalloc.start()
    try:
        with pytest.raises(LevelError, match=rf"level\.gl.*{message}"):
            yield
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def replace(document, path, value):
    functools.reduce(operator.getitem, path[:-1], document)[path[-1]] = value


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("asset", "version"), "1.0", "glTF 2.0"),
        (("accessors", 1, "count"), 10**7, r"accessors\[1\] needs 120,000,000 bytes"),
        (("accessors", 0, "count"), 3 * 10**12, r"meshes\[0\].* the limit is 20,000,000"),
        (("accessors", 0, "count"), 5, r"accessors\[0\]\.count .* multiple of 3"),
        (("accessors", 1, "count"), 3, r"accessors\[0\].* index 3, but there are only 3 vertices"),
        (("accessors", 1, "count"), "4", r"accessors\[1\]\.count is '4'"),
        (("accessors", 1, "type"), "VEC2", r"accessors\[1\]\.type"),
        (("accessors", 1), {"type": "VEC3", "componentType": 5126, "count": 10**10}, "without a bufferView"),
        (("accessors", 0, "componentType"), 5122, "unsigned"),
        (("bufferViews", 1, "byteStride"), 4, "stride is 4"),
        (("bufferViews", 1, "byteOffset"), 1000, r"bufferViews\[1\] ends at byte"),
        (("buffers", 0, "byteLength"), 1000, r"buffers\[0\] was cut short"),
        (("buffers", 0, "uri"), "gone.bin", r"buffers\[0\]\.uri names 'gone\.bin', which is missing"),
        (("buffers", 0, "uri"), "data:;base64,!!", "damaged base64"),
        (("nodes", 0, "mesh"), -1, r"nodes\[0\]\.mesh is -1"),
        (("nodes", 0, "children"), [0], r"nodes\[0\].* cycle"),
        (("nodes", 0, "scale"), [1, 1], r"nodes\[0\]\.scale"),
        (("nodes", 0, "translation"), [0, float("nan"), 0], r"nodes\[0\]\.translation"),
        (("nodes", 0, "scale"), [1e308] * 3, "node 'Floor' does not stay within"),
        (("nodes",), [{"children": [2]}, {"children": [2]}, {}], r"nodes\[2\] is a child of both"),
        (("nodes",), [{}, {"children": [0]}], r"scenes\[0\] lists nodes\[0\] as a root"),
        (("nodes",), [{"children": [index + 1]} for index in range(10_000)] + [{}], "levels of nesting"),
    ],
)
def test_a_fault_in_the_document_is_named_with_its_place(load, path, value, message):
    gltf = one_floor()
    document = gltf.finished()
    replace(document, path, value)
    content = pack_glb(document, gltf.binary)
    with refused_in_little_memory(message):
        load(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (one_floor().glb()[:-9], "cut short"),
        (b"<html>Not found</html>", "not a glTF file"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "must be an object"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_whole_gltf_says_so(load, content, message):
    with refused_in_little_memory(message):
        load(content)


def test_a_missing_file_a_folder_and_an_unknown_format_are_explained(tmp_path, load):
    with pytest.raises(LevelError, match=r"gone\.glb"):
        load_level(tmp_path / "gone.glb")
    with pytest.raises(LevelError, match="a folder"):
        load_level(tmp_path)
    with pytest.raises(LevelError, match=r"level\.fbx.*\.gltf, \.glb, \.obj"):
        load(b"Kaydara", "level.fbx")


def test_a_vertex_that_is_not_a_number_is_named(gltf, load):
    gltf.node(mesh=gltf.mesh(gltf.primitive([*QUAD[:2], (0, np.nan, 0), QUAD[3]])))
    with refused_in_little_memory(r"element 2 of accessors\[1\]"):
        load(gltf)


def test_instancing_to_a_billion_triangles_is_refused_unless_it_is_excluded(load):
    gltf = one_floor()
    grass = gltf.mesh(gltf.primitive(indices=[0, 1, 2] * 10_000))
    copies = gltf.instancing(TRANSLATION=np.zeros((1000, 3)))
    for _ in range(100):
        gltf.node(name="Grass", mesh=grass, extensions=copies)
    with refused_in_little_memory(r"nodes\[2\].*the limit is 20,000,000"):
        load(gltf)
    assert len(load(gltf, exclude="Grass").triangles) == 2


def test_compressed_data_cannot_claim_a_vast_size(gltf, load):
    gltf.node(mesh=gltf.mesh(meshopt_primitive(gltf)))
    gltf.document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 10**8
    with refused_in_little_memory(r"bufferViews\[0\].* cannot hold"):
        load(gltf)


def test_draco_data_cannot_hold_more_triangles_than_were_counted(gltf, load):
    gltf.node(mesh=gltf.mesh(draco_primitive(gltf)))
    gltf.document["accessors"][1]["count"] = 3
    with refused_in_little_memory("holds 2 triangles"):
        load(gltf)


def places(value, path=()):
    """The path to every value within a JSON document."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(item, (*path, key))


FEATURES, LOOKS = every_feature(), every_look()
ONLY_LOOKS = sorted(set(places(LOOKS.finished())) - set(places(FEATURES.finished())), key=str)
WRONG_VALUES = [None, True, -1, 0, 1, 2, 1.5, 10**15, 10**400, 1e308, "", "text", [], [[]], [0], {}, {"a": 0}]
BOX = trimesh.creation.box()
SAMPLES = {
    "level.glb": FEATURES.glb(),
    "level.obj": b"o A\nusemtl M\nv 0 0 0\nv 0 0 4\nv 1 0 1\nv 4 0 0\ng B\nf 2/1 3/1 4/1 1/1\nf -1 -2 -3\n",
    "binary.stl": BOX.export(file_type="stl"),
    "text.stl": BOX.export(file_type="stl_ascii").encode(),
    "binary.ply": BOX.export(file_type="ply"),
    "text.ply": BOX.export(file_type="ply", encoding="ascii"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_samples_load_before_they_are_damaged(load, name):
    assert len(load(SAMPLES[name], name).triangles)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.sampled_from(list(places(FEATURES.finished()))), st.sampled_from(WRONG_VALUES))
def test_any_wrong_json_value_gives_a_level_or_a_level_error(load, path, value):
    document = FEATURES.finished()
    replace(document, path, value)
    with contextlib.suppress(LevelError):
        load(pack_glb(document, FEATURES.binary))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::navai.NavaiWarning")
@settings(max_examples=60)
@given(st.sampled_from(ONLY_LOOKS), st.sampled_from(WRONG_VALUES))
def test_no_wrong_json_value_stops_a_level_being_drawn_or_crashes_a_model(load, tmp_path, path, value):
    document = LOOKS.finished()
    replace(document, path, value)
    try:
        level = load(pack_glb(document, LOOKS.binary))
    except LevelError:
        return
    looks = [level.appearance()]
    with contextlib.suppress(LevelError):
        model = load_model(tmp_path / "level.glb")
        looks += [model.appearance(clip, 0.5) for clip in model.clips]
    for primitive in (primitive for look in looks for primitive in look.primitives):
        assert np.isfinite(np.c_[primitive.vertices, primitive.normals, primitive.uvs[:, 0]]).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
@given(data=st.data())
def test_changed_bytes_give_a_level_or_a_level_error(load, name, data):
    content = bytearray(SAMPLES[name])
    for _ in range(data.draw(st.integers(1, 3))):
        content[-data.draw(st.integers(1, len(content)))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(LevelError):
        load(content, name)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "level.obj"])
@given(data=st.data())
def test_a_file_that_was_cut_short_is_never_taken_for_a_whole_one(load, name, data):
    with pytest.raises(LevelError, match=name):
        load(SAMPLES[name][: -data.draw(st.integers(5, len(SAMPLES[name])))], name)
