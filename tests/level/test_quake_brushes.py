"""A map's text becomes the right solids, or an error that gives the line."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull, HalfspaceIntersection

import navai
from navai import LevelError, NavaiWarning
from tests.level.map_builder import areas, box, box_faces, brush, entity, face, patch, room, volume, world

CUBE = box_faces((0, 0, 0), (32, 64, 96))
VALVE = "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1"
# As TrenchBroom writes a box from (-64, -64, -16) to (64, 64, 16).
WRITTEN = """// entity 0
{
"classname" "worldspawn"
"wad" "C:\\wads\\"
"message" "caf\u00e9 // \\"{open}\\" late"
{
( -64 -64 -16 ) ( -64 -63 -16 ) ( -64 -64 -15 ) {fence 0 0 0 1 1
( -64 -64 -16 ) ( -64 -64 -15 ) ( -63 -64 -16 ) a/b(1) 0 0 0 1 1
( -64 -64 -16 ) ( -63 -64 -16 ) ( -64 -63 -16 ) "two words" 0 0 0 1 1
( 64 64 16 ) ( 64 65 16 ) ( 65 64 16 ) +0lit [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1
( 64 64 16 ) ( 65 64 16 ) ( 64 64 17 ) +0lit [ 1 0 0 0 ] [ 0 0 -1 0 ] 0 1 1 0 0 0
( 6.4e1 64 16 ) ( 64 64 17 ) ( 64 65 16 ) +0lit 0 0 0 1 1 0 0 0
}
}
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "level.MAP"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return navai.load_level(path, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        WRITTEN,
        WRITTEN.replace("\n", "\r\n").encode("utf-8-sig"),
        WRITTEN.replace("\n", "\r").encode("latin-1"),
        WRITTEN.encode("utf-16"),
        WRITTEN.replace("( ", "(").replace(" ) ", ")").replace(" [ ", "[").replace(" ]", "]").replace(" -", "\t -"),
        WRITTEN.replace(") (", ")\n\n(").replace("1\n", '1 // a "quote, { and (\n'),
        "; QuArK's comment\n" + WRITTEN.partition("\n")[2].replace("\n", " "),
        "# A note\n/* over\n{ two lines */" + WRITTEN.replace(") (", ") /* ( */ ("),
    ],
    ids=["plain", "windows", "latin-1", "utf-16", "tight", "comments", "one line", "block comments"],
)
def test_every_spelling_gives_the_same_box(read, content):
    level = read(content)
    assert level.bounds.tolist() == [[-2, -0.5, -2], [2, 0.5, 2]]
    assert (len(level.triangles), volume(level)) == (12, 16)
    assert level.materials == ("{fence", "a/b(1)", "two words", "+0lit")
    assert level.nodes[0].extras["message"] == 'caf\u00e9 // "{open}" late'
    assert level.nodes[0].extras["wad"] == "C:\\wads\\"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"The \"Pit\""', 'The "Pit"'),
        (r'"\"a\" \"b\" " // note', '"a" "b" '),
        (r'"\"}\" // no note"', '"}" // no note'),
        ('"C:\\wads\\"', "C:\\wads\\"),
        ('"C:\\wads\\" // a "note"', "C:\\wads\\"),
        ('"C:\\wads\\" "next" "key"', "C:\\wads\\"),
        ('"C:\\\\wads\\\\"', "C:\\\\wads\\\\"),
        ('"two\n// lines"', "two\n// lines"),
        ('"/* kept */"', "/* kept */"),
    ],
)
def test_a_value_keeps_its_quotes_and_backslashes(read, written, meant):
    text = entity("worldspawn", brush(*CUBE), message="VALUE", after="it").replace('"VALUE"', written)
    extras = read(text).nodes[0].extras
    assert (extras["message"], extras["after"]) == (meant, "it")


@pytest.mark.parametrize("tail", ["0 0 0 1 1", VALVE])
@pytest.mark.parametrize("name", ["kit/wall[01]", "[1]", "a[b]c", "kit//wall", "kit/*x_", "#1;", "{a}"])
def test_a_texture_may_have_any_name(read, name, tail):
    assert read(world(box((0, 0, 0), (8, 8, 8), name, tail))).materials == (name,)


def test_units_and_axes_can_be_overridden(read):
    text = world(brush(*CUBE))
    assert read(text).bounds.tolist() == [[0, 0, -2], [1, 3, 0]]
    assert read(text, scale=1).bounds.tolist() == [[0, 0, -64], [32, 96, 0]]
    upright = read(text + entity("info_player_start", origin="16 88 16"), up="y")
    assert upright.bounds.tolist() == [[0, 0, 0], [1, 2, 3]]
    assert upright.spawn_points[0].position.tolist() == [0.5, 2, 0.5]


@pytest.mark.slow
@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(0, 30), st.sampled_from([0, 30_000]))
def test_a_random_brush_is_the_intersection_of_its_half_spaces(read, seed, count, away):
    random = np.random.default_rng(seed)
    normals = np.vstack([np.eye(3), -np.eye(3), random.normal(size=(count, 3))])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    centre = random.uniform(-away, away, 3)
    distances = random.uniform(8, 200, len(normals)) + normals @ centre
    hull = ConvexHull(HalfspaceIntersection(np.c_[normals, -distances], centre).intersections)
    faces = [face(*plane, tail=VALVE) for plane in zip(normals, distances, strict=True)]
    level = read(world(brush(*faces, faces[0])), scale=1, up="y")
    assert np.linalg.norm(areas(level), axis=1).sum() == pytest.approx(hull.area, rel=1e-5)
    assert volume(level) == pytest.approx(hull.volume, rel=1e-3)
    assert level.bounds == pytest.approx(np.array([hull.min_bound, hull.max_bound]), abs=1e-3)


_SPANS = st.lists(st.integers(0, 4), min_size=2, max_size=2, unique=True).map(sorted)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(st.tuples(_SPANS, _SPANS, _SPANS), min_size=1, max_size=5))
def test_overlapping_brushes_give_the_surface_of_their_union(read, boxes):
    filled = np.zeros((4, 4, 4), np.int8)
    for spans in boxes:
        filled[tuple(slice(*span) for span in spans)] = 1
    level = read(world(*(box(*(32 * np.transpose(spans))) for spans in boxes)))
    walls = sum(np.abs(np.diff(np.pad(filled, 1), axis=axis)).sum() for axis in range(3))
    assert volume(level) == pytest.approx(filled.sum())
    assert np.linalg.norm(areas(level), axis=1).sum() == pytest.approx(walls)


@pytest.mark.parametrize(
    ("faces", "words"),
    [
        (CUBE[:5], "line 11: the brush is open"),
        (box_faces((0, 0, 0), (8, 8, 0)), "line 11: the brush has no inside"),
        (box_faces((0, 0, 8), (8, 8, 0)), "line 11: the brush has no inside"),
        ([], "line 11: the brush has no inside"),
        ([*CUBE, "( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) stone 0 0 0 1 1\n"], "line 18: a face's points lie on one line"),
    ],
)
def test_a_broken_brush_is_left_out_with_one_warning(read, faces, words):
    with pytest.warns(NavaiWarning, match=words):
        level = read(world(brush(*CUBE), brush(*faces)))
    assert volume(level) == pytest.approx(6)
    with warnings.catch_warnings(action="error"):
        level.appearance()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (world(brush(*CUBE[:5])), "none of its brushes is a solid; line 3"),
        (WRITTEN.replace("-63 -16", "-63"), "line 7: each of a face's three points"),
        (WRITTEN.replace("6.4e1", "6,4"), "line 12: '6,4' is not a number"),
        (WRITTEN.replace("6.4e1", "nan"), "line 12: nan is not within"),
        (WRITTEN.replace("6.4e1", "2e6"), r"line 12: 2e\+06 is not within 1,000,000"),
        (WRITTEN.replace("0 -1 0 0 ]", "0 -1 0 ]"), "line 10: a face must end with"),
        (WRITTEN.replace('"worldspawn"', '"worldspawn'), "line 3: expected"),
        (WRITTEN[:-4], "line 6: the brush that starts here has no closing brace"),
        (WRITTEN + "}", "line 15: expected an entity"),
        (WRITTEN + "/* never closed\n" + WRITTEN, "line 15: expected an entity"),
        ("// nothing", "no entities"),
        (world("{\npatchDef2\n{\n}\n}\n"), "line 4: a patch must have an odd width"),
        (world("{\nbrushDef3\n{\n}\n}\n"), "line 4: 'brushDef3' belongs to Doom 3"),
        (entity("light", origin="1 2"), "line 1: the origin must be three numbers"),
        (entity("func_group", _tb_type="_tb_group", _tb_id=1, _tb_group=1), "line 1: the group is inside itself"),
        (world(brush(*CUBE * 43)), "line 3: a brush may have at most 256 faces"),
        ("(" * 2_000_000, "the limit is 600,000"),
        ("{}" * 50_001, "the limit is 50,000"),
        ('{ "' + '\\"x' * 100_000, "line 1: expected"),
    ],
    ids=lambda value: value if len(value) < 60 and "\n" not in value else "",
)
def test_what_cannot_be_read_is_an_error_with_its_line(read, text, words):
    with pytest.raises(LevelError, match=words):
        read(text)


_SAMPLE = "".join(
    [
        world(room((0, 0, 0), (128, 128, 96)), box((0, 0, 0), (32, 32, 8), "*water", VALVE)),
        entity("func_door", box((60, 0, 0), (68, 64, 96)), angle=90),
        entity("func_plat", box((96, 96, 0), (128, 128, 48)), height=40),
        entity("trigger_teleport", box((0, 96, 0), (32, 128, 64)), target="far"),
        entity("info_player_start", origin="16 48 24", targetname="far"),
        entity("func_ladder", box((92, 96, 0), (96, 128, 48))),
        entity("trigger_push", box((32, 96, 0), (64, 128, 8)), target="far", angle=-1, speed=30),
        entity("func_train", patch([[(x, y, x % 16) for y in (0, 8, 16)] for x in (0, 8, 16)]), target="far"),
        entity("light", origin="64 64 80", light=200, _color="1 0.5 0", target="far"),
    ]
).encode()


@pytest.mark.slow
@settings(max_examples=80)
@given(st.integers(0, len(_SAMPLE) - 1), st.sampled_from([None, *b'0159-e" \n{}()[/\0\xff']))
def test_a_damaged_map_loads_or_is_refused(read, at, byte):
    content = _SAMPLE[:at] if byte is None else _SAMPLE[:at] + bytes([byte]) + _SAMPLE[at + 1 :]
    with warnings.catch_warnings(action="ignore", category=NavaiWarning):
        try:
            level = read(content)
            drawn = level.appearance().primitives
        except LevelError:
            return
    assert np.isfinite(level.vertices).all()
    assert all(np.isfinite(primitive.uvs).all() for primitive in drawn)
