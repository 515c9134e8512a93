"""OBJ, PLY and STL files."""

import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from navai import LevelError
from tests.level.gltf_builder import FLOOR, QUAD
from tests.level.measures import area, area_vectors, canonical, corners, owners, shape_of, surfaces

VERTICES = "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\n"
OBJ = VERTICES + "f 1 2 3 4\n"
PLY_HEADER = """ply
format {} 1.0
comment a floor, and one triangle of it again
element vertex 4
property float x
property float y
property float z
property uchar red
element face 2
property list uchar int vertex_indices
property short flags
end_header
"""
PLY = PLY_HEADER.format("ascii") + "0 0 0 9\n0 0 10 9\n10 0 10 9\n10 0 0 9\n3 0 1 2 7\n4 0 1 2 3 7\n"
FACET = "facet normal 0 0 0\n outer loop\n  vertex 0 0 0\n  vertex 0 0 10\n  vertex 10 0 10\n endloop\nendfacet\n"
STL = f"solid Café\n{FACET}endsolid Café\n"


@pytest.mark.parametrize(
    "text",
    [
        VERTICES + "vt 0 0\nvn 0 1 0\nf 1/1 2/1/1 3//1\nf 1 3 4",
        VERTICES + "f -4 -3 -2 -1\nv 9 9 9\n",
        "f 1 2 3 4\n" + VERTICES,
        VERTICES + "f 1 2 \\\n 3 4\n",
        "# saved in C:\\levels\\\nmtllib missing.mtl\n" + OBJ.replace("\n", " # note\n\n"),
        VERTICES.replace("\n", " 1 0.5 0.5\n") + "s off\nl 1 2\np 1\nf 1 2 3 4\n",
        OBJ.replace("10", "+1.0E1"),
        OBJ.replace("10", "10,000000"),
    ],
)
def test_every_way_to_write_an_obj_floor_gives_the_same_triangles(load, text):
    assert shape_of(load(text, "level.obj")) == canonical(FLOOR)


@pytest.mark.parametrize(("name", "text"), [("a.obj", "o Café\n" + OBJ), ("a.ply", PLY), ("a.stl", STL)], ids=range(3))
@pytest.mark.parametrize(
    ("encoding", "newline", "space"), [("utf-8-sig", "\r\n", " "), ("latin-1", "\r", "\t"), ("utf-16", " \r\n", "  ")]
)
def test_text_loads_the_same_however_it_was_saved(load, name, text, encoding, newline, space):
    clean = load(text, name)
    level = load(text.replace(" ", space).replace("\n", newline).encode(encoding), name)
    assert (shape_of(level), owners(level)) == (shape_of(clean), owners(clean))


def test_obj_objects_groups_and_materials_are_kept(load):
    face = "f 1 2 3\n"
    text = f"{VERTICES}{face}o Old House\nusemtl Material #2\n{face}g Roof\n{face}o Shed\ng Roof\nusemtl Tin\n{face}"
    level = load(text, "town.obj")
    nodes = [("town", -1), ("Old House", -1), ("Roof", 1), ("Shed", -1), ("Roof", 3)]
    assert [(node.name, node.parent) for node in level.nodes] == nodes
    assert level.triangle_nodes.tolist() == [0, 1, 2, 4]
    assert surfaces(level) == [None, "Material #2", "Material #2", "Tin"]
    assert owners(load(text, "town.obj", exclude="Old House")) == ["town", "Roof"]


@pytest.mark.slow
@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.integers(0, 20), st.permutations(range(3)))
def test_a_concave_face_is_covered_exactly(load, heights, start, axes):
    skyline = [(x + side, height, 0) for x, height in enumerate(heights) for side in (0, 1)]
    outline = np.roll([(0, 0, 0), *dict.fromkeys(skyline), (len(heights), 0, 0)], start, axis=0)[:, axes]
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in outline) + "f " + " ".join(map(str, range(1, len(outline) + 1)))
    level = load(text, "level.obj")
    assert area(level) == pytest.approx(sum(heights))
    fan = load(text, "level.obj", concave_faces=False)
    assert area_vectors(corners(level)).sum(axis=0) == pytest.approx(area_vectors(corners(fan)).sum(axis=0))


@pytest.mark.parametrize("start", range(4))
@pytest.mark.parametrize("turn", [1, -1])
@pytest.mark.parametrize(
    ("outline", "expected"),
    [
        ([(0, 0), (4, 8), (8, 0), (4, 2)], 24),
        ([(0, 0), (0, 500), (500, 500), (500, 0), (1.01, 0), (1.01, 1), (1, 1), (1, 0)], 500**2 - 0.01),
        ([(0, 0), (0, 9), (9, 9), (9, 0), (0, 0), (3, 3), (6, 3), (6, 6), (3, 6), (3, 3)], 72),
    ],
    ids=["dart", "slit", "hole"],
)
def test_a_concave_ply_face_has_nothing_over_its_gap(load, outline, expected, turn, start):
    count = len(outline)
    header = PLY_HEADER.format("ascii").replace("vertex 4", f"vertex {count}").replace("face 2", "face 1")
    face = " ".join(map(str, np.roll(np.arange(count)[::turn], start)))
    level = load(header + "".join(f"{x} 0 {z} 9\n" for x, z in outline) + f"{count} {face} 7\n", "a.ply")
    assert area(level) == pytest.approx(expected, abs=1e-6)
    assert area_vectors(corners(level)).sum(axis=0) == pytest.approx([0, turn * expected, 0], abs=1e-6)


@pytest.mark.parametrize(("form", "order"), [("binary_little_endian", "<"), ("binary_big_endian", ">")])
def test_a_ply_file_may_mix_triangles_and_quads(load, form, order):
    vertices = b"".join(struct.pack(f"{order}3fB", *point, 9) for point in QUAD)
    faces = struct.pack(f"{order}B3ihB4ih", 3, 0, 1, 2, 7, 4, 0, 1, 2, 3, 7)
    level = load(PLY_HEADER.format(form).encode() + vertices + faces, "level.ply")
    assert shape_of(level) == shape_of(load(PLY, "level.ply")) == canonical([*FLOOR, FLOOR[0]])


@pytest.mark.parametrize(
    ("kind", "options"), [("obj", {}), ("stl", {}), ("stl_ascii", {}), ("ply", {}), ("ply", {"encoding": "ascii"})]
)
def test_what_trimesh_exports_is_read_back(load, kind, options):
    mesh = trimesh.creation.annulus(1, 2, 3, sections=5)
    level = load(mesh.export(file_type=kind, **options), f"level.{kind[:3]}")
    assert corners(level) == pytest.approx(mesh.triangles, abs=1e-6)


def test_a_binary_stl_may_start_like_a_text_one(load):
    content = b"solid floor".ljust(80) + struct.pack("<I12fH", 1, 0, 0, 0, *FLOOR[0].ravel(), 0)
    assert shape_of(load(content, "level.stl")) == canonical(FLOOR[:1])


def test_each_stl_solid_is_a_node(load):
    assert owners(load(f"{STL}solid\n{FACET}endsolid\n", "yard.stl")) == ["Café", "yard"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.obj", VERTICES + "f 1 2 5", "line 5: there is no vertex 5"),
        ("a.obj", VERTICES + "f 0 1 2", "line 5: there is no vertex 0"),
        ("a.obj", VERTICES + "f -5 1 2", "line 5: there is no vertex -5"),
        ("a.obj", VERTICES + "f 1 2", "line 5: a face needs at least 3 corners"),
        ("a.obj", VERTICES + "v 1 2", "line 5: a vertex needs 3 coordinates"),
        ("a.obj", VERTICES + "v 1, 5, 0", "line 5: '1,' is not a number; write decimals with a point"),
        ("a.obj", VERTICES + "v nan 0 0", "line 5 .* must be finite"),
        ("a.obj", VERTICES + "v1 0 0", "line 5: 'v1' is not an OBJ statement"),
        ("a.obj", VERTICES + "surf 0 1 0 1 1 2 3 4", "free-form"),
        ("a.obj", "Not found", "not an OBJ mesh"),
        ("a.ply", PLY.replace("4 0 1 2 3", "4 0 1 2 4"), "face 1 uses vertex 4"),
        ("a.ply", PLY.replace("vertex 4", "vertex 999999999999"), "cut short in vertex"),
        ("a.ply", PLY.replace("face 2", "face 1"), "more data than"),
        ("a.ply", PLY.replace("float z", "float w"), "x, y and z"),
        ("a.stl", STL.replace("  vertex 0 0 0\n", ""), "line 6: a facet must have 3 vertices"),
        ("a.stl", bytes(80) + b"\xff" * 54, "promises 4,294,967,295 triangles"),
    ],
    ids=range(16),
)
def test_a_fault_is_named_with_its_place(load, name, text, message):
    with pytest.raises(LevelError, match=f"{name}: .*{message}"):
        load(text, name)
