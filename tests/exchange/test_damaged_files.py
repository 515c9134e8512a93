"""A damaged file gives a navmesh that works, or a FileError."""

import hashlib
import json
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import navai
from tests.exchange.yard import EAST, WEST, yard

pytestmark = pytest.mark.filterwarnings("ignore::navai.NavaiWarning")

PREFIX = struct.Struct("<8sI32sQ")  # As docs/formats.md gives it.
ODD_VALUES = [None, True, -1, 0, 1, 40, 2**31, 10**400, 1e-8, 1e8, -1e11, 1e300, float("nan"), "", "door", [], [[]], {}]

# Hypothesis favours small numbers, which would leave most of a file alone, so it only seeds the choices.
chances = st.randoms(use_true_random=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, mesh = tmp_path_factory.mktemp("damaged"), yard(cell_size=0.2)
    mesh.save(folder / "whole.nav")
    mesh.export(folder / "whole.bin")
    return folder


def with_flips(content, chance, start=0, end=None):
    damaged = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        damaged[chance.randrange(start, end or len(content))] ^= chance.choice([1, 2, 4, 8, 16, 32, 64, 128, 255])
    return bytes(damaged)


def parts_of(content):
    text_end = PREFIX.size + PREFIX.unpack_from(content)[3]
    return content[PREFIX.size : text_end], content[text_end:]


def signed(text, arrays):
    return PREFIX.pack(b"NAVAInav", 1, hashlib.sha256(text + arrays).digest(), len(text)) + text + arrays


def places_in(value):
    """Every (container, key) in some JSON."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def opens(folder, content):
    """Whether it loads. If so, it must stand up to use."""
    (folder / "damaged").write_bytes(content)
    try:
        mesh = navai.NavMesh.load(folder / "damaged", threads=1)
    except navai.FileError:
        return False
    str(mesh.report())
    starts, goals = [WEST, *mesh.vertices[::7]], [EAST, *mesh.vertices[::7][::-1]]
    for exact in (False, True):
        mesh.find_paths(starts, goals, exact=exact)
    mesh.distances(WEST, goals)
    mesh.walk_lines(starts, goals)
    mesh.slide_points(starts, goals)
    mesh.nearest_walls(starts)
    mesh.random_points(10)
    return True


@pytest.mark.parametrize("name", ["whole.nav", "whole.bin"])
@given(chance=chances)
def test_a_file_that_is_cut_short_is_refused(folder, name, chance):
    content = (folder / name).read_bytes()
    assert not opens(folder, content[: chance.randrange(chance.choice([200, len(content)]))])


@given(chance=chances)
def test_the_checksum_catches_any_flip_in_a_nav_file(folder, chance):
    assert not opens(folder, with_flips((folder / "whole.nav").read_bytes(), chance))


def test_the_files_open_before_they_are_damaged(folder):
    assert opens(folder, signed(*parts_of((folder / "whole.nav").read_bytes())))
    assert opens(folder, (folder / "whole.bin").read_bytes())


def test_a_vertex_far_outside_its_tile_is_refused(folder):
    text, arrays = parts_of((folder / "whole.nav").read_bytes())
    (_, _, (tiles, _)), (second, _, (vertices, _)) = json.loads(text)["arrays"][:2]
    assert second == "vertices"
    for start in range(16 * tiles, 16 * tiles + 8 * vertices, 12):
        assert not opens(folder, signed(text, arrays[:start] + struct.pack("<f", -2e5) + arrays[start + 4 :]))


@pytest.mark.slow
@settings(max_examples=150)
@given(chance=chances)
def test_flips_in_an_mset_file_are_survived(folder, chance):
    opens(folder, with_flips((folder / "whole.bin").read_bytes(), chance, end=chance.choice([150, None, None])))


@settings(max_examples=120)
@given(chance=chances)
def test_flips_behind_a_good_checksum_are_survived(folder, chance):
    text, arrays = parts_of((folder / "whole.nav").read_bytes())
    damaged = (with_flips(text, chance), arrays) if chance.random() < 0.25 else (text, with_flips(arrays, chance))
    opens(folder, signed(*damaged))


@settings(max_examples=150)
@given(chance=chances)
def test_odd_fields_behind_a_good_checksum_are_survived(folder, chance):
    text, arrays = parts_of((folder / "whole.nav").read_bytes())
    header = json.loads(text)
    container, key = chance.choice(list(places_in(header)))
    container[key] = chance.choice(ODD_VALUES)
    opens(folder, signed(json.dumps(header).encode(), arrays))
