"""Off-mesh connections, against plain Detour."""

import math
import struct
import warnings

import numpy as np
import pytest

import navai
from benchmarks.baseline import DetourMesh
from tests.effort import effort
from tests.exchange.yard import assert_same_routes, without_table
from tests.scenes import floor, level

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mesh.bin"


def pads(places, *more):
    parts = [floor(x - 2, z - 2, x + 2, z + 2, y) for x, y, z in places]
    return navai.bake(level(*parts, *more), tile_size=6.4, cell_size=0.2)


@pytest.mark.parametrize("two_way", [False, True])
@pytest.mark.parametrize("far", [(14, 0, 0), (90, 0, 0), (-70, 12, 70), (9, -20, -120)])
@pytest.mark.posix("building the baseline")
def test_detour_crosses_a_long_link_at_its_length(file, far, two_way):
    mesh = pads([(0, 0, 0), far])
    mesh.add_link((0, 0, 0), far, two_way)
    mesh.export(file)
    routes = DetourMesh.load(file).find_paths([(0, 0, 0), far], [far, (0, 0, 0)])
    assert routes.complete.tolist() == [True, two_way]
    assert routes.lengths[0] == pytest.approx(math.hypot(*far), rel=0.01)
    for copy in (navai.NavMesh.load(file), navai.NavMesh.load(without_table(file))):
        (link,) = copy.links
        assert (link.bidirectional, link.enabled) == (two_way, True)
        assert np.array([link.start, link.end]) == pytest.approx(np.array([(0, 0, 0), far]), abs=0.1)
        assert copy.report().polygons == mesh.report().polygons


@pytest.mark.posix("building the baseline")
def test_a_disabled_long_link_stays_one_link(file):
    mesh = pads([(0, 0, 0), (50, 0, 0)])
    mesh.add_link((0, 0, 0), (50, 0, 0)).enabled = False
    mesh.export(file)
    assert not DetourMesh.load(file).find_paths([(0, 0, 0)], [(50, 0, 0)]).complete[0]
    assert [link.enabled for link in navai.NavMesh.load(without_table(file)).links] == [False]


def test_long_links_along_one_line_are_not_mixed_up(file):
    mesh = pads([(0, 0, 0), (50, 0, 0)])
    for index in range(40):
        mesh.add_link(*[(0, 0, 0), (50, 0, 0)][:: 1 if index % 2 else -1], False)
    mesh.export(file)
    links = {link.name: link for link in navai.NavMesh.load(without_table(file)).links}
    assert [round(links[f"link_{index}"].end[0]) for index in range(40)] == [0, 50] * 20


@pytest.mark.posix("building the baseline")
def test_the_ground_under_a_long_link_does_not_lead_on_to_it(file):
    mesh = pads([(0, 0, 0), (50, 0, 0)], floor(5, -2, 45, 2), floor(5, -2, 45, 2, 2.5))
    mesh.add_link((0, 0, 0), (50, 0, 0))
    mesh.export(file)
    detour, under = DetourMesh.load(file), [(x, y, 0.1) for x in np.arange(6, 44, 0.05) for y in (0, 0.8, 2.5)]
    assert not detour.find_paths(under, [(50, 0, 0)] * len(under)).complete.any()
    assert 50 <= detour.find_paths([(0, 0, 0)], [(50, 0, 0)]).lengths[0] < 54


@pytest.mark.posix("building the baseline")
def test_a_tile_has_room_for_every_link_that_ends_in_it(file):
    mesh = pads([(0, 0, 0), (6, 0, 0)])
    for _ in range(100):
        mesh.add_link((0, 0, 0), (6, 0, 0)).enabled = False
    mesh.links[-1].enabled = True
    mesh.export(file)
    assert DetourMesh.load(file).find_paths([(0, 0, 0), (6, 0, 0)], [(6, 0, 0), (0, 0, 0)]).complete.all()


@pytest.mark.parametrize("seed", range(effort(3, 100)))
@pytest.mark.posix("building the baseline")
def test_random_links_join_the_same_islands_for_detour(file, seed):
    random = np.random.default_rng(seed)
    places = np.array([(8 * (cell % 9), random.uniform(0, 3), 8 * (cell // 9)) for cell in random.permutation(81)[:25]])
    mesh = pads(places)
    for start, end in places[random.integers(25, size=(25, 2))] + random.uniform(-2, 2, (25, 2, 3)) * (1, 0, 1):
        mesh.add_link(start, end, random.random() < 0.4)
    mesh.export(file)
    trips = np.repeat(places, 25, axis=0), np.tile(places, (25, 1))
    assert DetourMesh.load(file).find_paths(*trips).complete.tolist() == mesh.are_reachable(*trips).tolist()
    copy = navai.NavMesh.load(without_table(file))
    assert len(copy.links) == 25
    assert_same_routes(mesh, copy)


@pytest.mark.slow
@pytest.mark.posix("building the baseline")
def test_a_connection_attaches_just_where_detour_attaches_it(file):
    """Beside a floor, a balcony over it and a third island, with random ends and radii."""
    places = [(0, 0, 0), (0, 3, 0), (9, 0, 0)]
    mesh = navai.bake(level(*(floor(x - 2, -2, x + 2, 2, y) for x, y, _ in places)), mode="solo")
    mesh.add_link(places[0], places[2])
    mesh.export(file)
    content, random, seen = without_table(file).read_bytes(), np.random.default_rng(1), set()
    trips = places[:2], [places[2]] * 2
    for _ in range(effort(120, 5000)):
        start = random.uniform(-1.9, 4), random.choice([0, 3]) + random.normal(0, 0.6), random.uniform(-1.9, 1.9)
        end, radius = (random.uniform(5.5, 9), 0, 0), random.choice([0, 0.1, 0.6, 3])
        file.write_bytes(content[:-36] + struct.pack("<7f", *start, *end, radius) + content[-8:])
        with warnings.catch_warnings(record=True, action="always") as said:
            ours = navai.NavMesh.load(file).are_reachable(*trips).tolist()
        assert ours == DetourMesh.load(file).find_paths(*trips).complete.tolist(), (start, end, radius)
        assert len(said) == (not any(ours))
        seen.add(tuple(ours))
    assert len(seen) == 3
