"""However a glTF file stores a floor, and wherever it was saved, the triangles are the same."""

import codecs
import unicodedata

import numpy as np
import pytest

from navai import LevelError
from navai.level import load_level
from tests.level.gltf_builder import FLOOR, QUAD, draco_primitive, meshopt_primitive, one_floor, sparse_primitive
from tests.level.measures import canonical, shape_of


def interleaved(gltf):
    rows = np.hstack([np.full((4, 2), 7, np.float32), QUAD])
    return gltf.primitive(gltf.describe(QUAD, bufferView=gltf.view(rows.tobytes(), byteStride=20), byteOffset=8))


STORAGE = {
    "8-bit indices": lambda gltf: gltf.primitive(index_type=np.uint8),
    "16-bit indices": lambda gltf: gltf.primitive(index_type=np.uint16),
    "32-bit indices": lambda gltf: gltf.primitive(index_type=np.uint32),
    "no indices": lambda gltf: gltf.primitive(FLOOR.reshape(-1, 3), None),
    "interleaved": interleaved,
    "sparse over zeros": sparse_primitive,
    "sparse over data": lambda gltf: sparse_primitive(gltf, -QUAD),
    "quantised": lambda gltf: gltf.primitive(gltf.accessor(QUAD, np.int16)),
    "strip": lambda gltf: gltf.primitive(indices=[1, 2, 0, 3], mode=5),
    "fan": lambda gltf: gltf.primitive(indices=None, mode=6),
    "few of many vertices": lambda gltf: gltf.primitive([[99, 99, 99]] * 50 + QUAD.tolist(), [50, 51, 52, 50, 52, 53]),
    "Draco": draco_primitive,
    "sequential Draco": lambda gltf: draco_primitive(gltf, preserve_order=True),
    "Draco with metadata": lambda gltf: draco_primitive(gltf, create_metadata=True, generic_attributes={"heat": QUAD}),
    "EXT meshopt": meshopt_primitive,
    "KHR meshopt": lambda gltf: meshopt_primitive(gltf, "KHR_meshopt_compression"),
}


@pytest.mark.parametrize("name", ["level.glb", "level.gltf"])
@pytest.mark.parametrize("storage", STORAGE)
def test_every_kind_of_storage_gives_the_same_floor(gltf, load, storage, name):
    gltf.node(mesh=gltf.mesh(STORAGE[storage](gltf)))
    level = load(gltf, name)
    assert shape_of(level) == canonical(FLOOR)
    assert level.vertices.max() == pytest.approx(10)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int16, np.uint16])
def test_normalised_integers_span_the_unit_range(gltf, load, kind):
    low, high = np.iinfo(kind).min, np.iinfo(kind).max
    gltf.node(mesh=gltf.mesh(gltf.primitive(gltf.accessor(np.where(QUAD, high, low), kind, normalized=True))))
    assert shape_of(load(gltf)) == canonical(np.where(FLOOR, 1, -1 if low else 0))


def test_many_small_primitives_with_8_bit_indices_do_not_wrap_round(gltf, load):
    gltf.node(mesh=gltf.mesh(*(gltf.primitive(QUAD + step, index_type=np.uint8) for step in range(70))))
    assert shape_of(load(gltf)) == canonical(np.concatenate([FLOOR + step for step in range(70)]))


def test_points_and_lines_give_no_triangles(gltf, load):
    gltf.node(name="Wire", mesh=gltf.mesh(*(gltf.primitive(mode=mode) for mode in range(4))))
    level = load(gltf)
    assert (len(level.triangles), level.nodes[0].name) == (0, "Wire")


@pytest.mark.parametrize(
    ("file", "uri"),
    [
        ("my data.bin", "my%20data.bin"),
        ("my data.bin", "my data.bin"),
        ("100%25.bin", "100%25.bin"),
        ("café.bin", "caf%C3%A9.bin"),
        ("café.bin", unicodedata.normalize("NFD", "café.bin")),
        ("data/floor.bin", "data\\floor.bin"),
        ("data/floor.bin", "./data/../data/floor.bin"),
    ],
)
def test_a_buffer_file_is_found_however_its_name_is_spelt(tmp_path, file, uri):
    gltf, folder = one_floor(), tmp_path / "mes niveaux d'été"
    (folder / "data").mkdir(parents=True)
    (folder / file).write_bytes(gltf.binary)
    gltf.add("images", uri="missing.png")
    assert shape_of(load_level(gltf.write(folder / "LEVEL.GLTF", uri))) == canonical(FLOOR)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_json_saved_on_windows_loads(tmp_path, load, encoding):
    gltf = one_floor()
    gltf.document["nodes"][0]["name"] = "Café"
    text = gltf.write(tmp_path / "clean.gltf").read_text(encoding="utf-8")
    level = load(codecs.encode(text.replace("\n", "\r\n"), encoding), "level.gltf")
    assert (shape_of(level), level.nodes[0].name) == (canonical(FLOOR), "Café")


@pytest.mark.parametrize("name", ["level.gltf", "level.GLB", "level.bytes", "level"])
def test_a_glb_is_known_by_its_content(load, name):
    assert shape_of(load(one_floor().glb(), name)) == canonical(FLOOR)


@pytest.mark.parametrize(
    "uri", ["https://example.invalid/a.bin", "file:///a.bin", "//example.invalid/a", "\\\\pc.invalid\\a"]
)
def test_an_address_is_refused_even_when_outside_paths_are_allowed(tmp_path, uri):
    with pytest.raises(LevelError, match=r"buffers\[0\]\.uri .* fetches nothing"):
        load_level(one_floor().write(tmp_path / "level.gltf", uri), allow_outside=True)


@pytest.mark.parametrize(
    "uri",
    [
        "../floor.bin",
        "..\\floor.bin",
        "%2E%2E/floor.bin",
        "{root}/floor.bin",
        pytest.param("link.bin", marks=pytest.mark.posix("symbolic links")),
    ],
)
def test_a_buffer_outside_the_folder_needs_permission(tmp_path, uri):
    gltf, folder = one_floor(), tmp_path / "level"
    folder.mkdir()
    (tmp_path / "floor.bin").write_bytes(gltf.binary)
    if uri == "link.bin":
        (folder / uri).symlink_to(tmp_path / "floor.bin")
    path = gltf.write(folder / "level.gltf", uri.format(root=tmp_path))
    with pytest.raises(LevelError, match="allow_outside=True"):
        load_level(path)
    assert shape_of(load_level(path, allow_outside=True)) == canonical(FLOOR)


def test_a_required_extension_that_changes_only_looks_is_ignored(load):
    gltf = one_floor()
    gltf.add("materials", normalTexture={"index": 0, "extensions": {"VENDOR_shine": {}}})
    gltf.document["nodes"][0]["extensions"] = {"KHR_lights_punctual": {"light": 0}, "VENDOR_optional": {}}
    gltf.document["extensionsRequired"] = ["VENDOR_shine", "KHR_lights_punctual"]
    assert shape_of(load(gltf)) == canonical(FLOOR)


@pytest.mark.parametrize("sections", [[], ["nodes"], ["bufferViews"], ["materials", "meshes"]])
def test_a_required_extension_that_may_change_geometry_is_refused_by_name(load, sections):
    gltf = one_floor()
    gltf.add("materials")
    gltf.document["extensionsRequired"] = ["VENDOR_warp"]
    for section in sections:
        gltf.document[section][0]["extensions"] = {"VENDOR_warp": {}}
    with pytest.raises(LevelError, match="VENDOR_warp"):
        load(gltf)
