"""What a route costs: areas, filters and links."""

import numpy as np
import pytest

import navai
from navai import AreaFilter, PathStatus, Volume
from tests.navmesh.oracles import distances_to_box, on_mesh
from tests.navmesh.places import two_rooms
from tests.scenes import box, floor, level

both_searches = pytest.mark.parametrize("exact", [False, True])
WEST, EAST = (2, 0, 10), (28, 0, 10)


@pytest.fixture
def yard():
    return navai.bake(level(floor(0, 0, 30, 20)))


@pytest.fixture
def islands():
    return navai.bake(level(floor(0, 0, 10, 10), floor(40, 0, 50, 10)), tile_size=4)


def _cost(path, low, high, rate):
    shares = (np.arange(500)[:, None, None] + 0.5) / 500
    sides = np.diff(path.points, axis=0)
    inside = distances_to_box((path.points[:-1] + shares * sides).reshape(-1, 3), low, high).reshape(500, -1) == 0
    return (np.where(inside, rate, 1).mean(axis=0) * np.linalg.norm(sides, axis=1)).sum()


@pytest.mark.parametrize("rate", [1.02, 1.5, 10])
def test_a_costly_patch_is_crossed_only_if_that_is_cheaper(yard, rate):
    yard.add_area("mud", Volume.box((15, 0, 10), (6, 1, 6)), cost=rate)
    cheapest = min(20 + 6 * rate, 6 + 2 * np.hypot(10, 3))
    assert _cost(yard.find_path(WEST, EAST), (12.1, 0, 7.1), (17.9, 0, 12.9), rate) == pytest.approx(cheapest, rel=0.01)


def test_a_road_that_costs_less_than_one_draws_the_route(yard):
    yard.add_area("road", Volume.box((15, 0, 16), (30, 1, 2)), cost=0.2)
    cheapest = 26 * 0.2 + 2 * 5 * np.sqrt(1 - 0.2**2)  # Snell's law.
    assert _cost(yard.find_path(WEST, EAST), (0, 0, 14.9), (30, 0, 17), 0.2) == pytest.approx(cheapest, rel=0.03)


def test_costs_change_for_one_query_or_for_all(yard):
    yard.add_area("mud", Volume.box((15, 0, 10), (6, 1, 6)))
    assert len(yard.find_path(WEST, EAST).points) == 2
    assert yard.find_path(WEST, EAST, areas=AreaFilter({"mud": 9})).length > 26.7
    yard.set_area_cost("mud", 9)
    assert yard.find_path(WEST, EAST).length > 26.7
    assert len(yard.find_path(WEST, EAST, areas=AreaFilter({"mud": 1})).points) == 2
    assert len(yard.find_path(WEST, EAST, exact=True).points) == 2


def test_a_forbidden_area_is_a_wall_to_every_query(yard):
    river, dry = yard.add_area("water", Volume.box((15, 0, 10), (4, 1, 30))), AreaFilter(forbid="water")
    assert yard.is_reachable(WEST, EAST)
    for goal in (EAST, (15, 0, 10), (13.8, 0, 10)):
        assert yard.find_path(WEST, goal, areas=dry).status == PathStatus.UNREACHABLE
    assert yard.walk_line(WEST, EAST, areas=dry).end == pytest.approx((13, 0, 10), abs=0.1)
    assert yard.nearest_wall((11, 0, 10), areas=dry).distance == pytest.approx(2, abs=0.1)
    assert np.abs(yard.random_points(2000, areas=dry)[:, 0] - 15).min() > 1.9
    river.move_to((15, 0, -3))
    assert yard.find_path(WEST, EAST, areas=dry, exact=True).length == pytest.approx(4 + 2 * np.hypot(11, 2), abs=0.1)


def test_later_volumes_lie_over_earlier_ones(yard):
    yard.add_area("water", Volume.box((15, 0, 10), (4, 1, 30)))
    yard.add_area("ground", Volume.box((15, 0, 10), (6, 1, 2)))
    assert yard.walk_line(WEST, EAST, areas=AreaFilter(forbid="water"))


@both_searches
def test_a_cheap_teleporter_behind_the_start_is_taken(yard, exact):
    link = yard.add_link((1, 0, 10), (27, 0, 12), cost=1)
    path = yard.find_path((5, 0, 10), EAST, exact=exact)
    assert path.points == pytest.approx(np.array([(5, 0, 10), (1, 0, 10), (27, 0, 12), EAST]), abs=1e-4)
    assert path.links == {1: link}


@both_searches
def test_a_dear_link_is_passed_by(yard, exact):
    yard.add_link((3, 0, 10), (27, 0, 10), cost=100)
    assert yard.find_path(WEST, EAST, exact=exact).links == {}


@both_searches
def test_a_long_link_works_one_way_or_both(islands, exact):
    here, there = (2, 0, 2), (48, 0, 8)
    link = islands.add_link((9, 0, 5), (41, 0, 5), bidirectional=False)
    path = islands.find_path(here, there, exact=exact)
    assert path.length == pytest.approx(32 + 2 * np.hypot(7, 3))
    assert path.links == {1: link}
    assert islands.find_path(there, here, exact=exact).status == PathStatus.UNREACHABLE
    assert islands.island_at(here) != islands.island_at(there)
    both = islands.add_link((9, 0, 9), (41, 0, 9))
    assert islands.find_paths([there], [here], exact=exact)[0].links == {1: both}
    assert islands.island_at(here) == islands.island_at(there)


def test_a_link_can_be_switched_off_forbidden_and_removed(islands):
    ends = (2, 0, 2), (48, 0, 8)
    first = islands.add_link((2, 0, 2), (8, 0, 8))
    link = islands.add_link((9, 0, 5), (41, 0, 5), area="ladder")
    assert not islands.is_reachable(*ends, areas=AreaFilter(forbid="ladder"))
    link.enabled = False
    first.remove()
    assert not islands.is_reachable(*ends)
    link.enabled = True
    assert np.isfinite(islands.distances(*ends)).all()
    link.remove()
    assert not islands.is_reachable(*ends)
    assert islands.links == ()
    with pytest.raises(navai.StaleHandleError):
        link.enabled = True


@pytest.mark.parametrize("height", [0.6, 1.5, 3])
def test_a_link_from_a_ledges_lip_starts_on_the_ledge(height):
    mesh = navai.bake(level(floor(0, 0, 15, 10), box((0, 0, 0), (5, height, 10))))
    link = mesh.add_link((5, height, 5), (7, 0, 5), bidirectional=False)
    assert mesh.find_path((2, height, 5), (12, 0, 5)).links == {1: link}


def test_twenty_links_leave_one_tile():
    mesh = navai.bake(level(floor(0, 0, 5, 5), *(floor(5 * pad, 20, 5 * pad + 3, 23) for pad in range(20))))
    pads = [(5 * pad + 1.5, 0, 21.5) for pad in range(20)]
    links = [mesh.add_link((2.5, 0, 2.5), pad) for pad in pads]
    for exact in (False, True):
        assert [[*path.links.values()] for path in mesh.find_paths((1, 0, 1), pads, exact=exact)] == [
            [x] for x in links
        ]
        assert [*mesh.find_path(pads[3], pads[9], exact=exact).links.values()] == [links[3], links[9]]


def test_a_link_that_misses_the_mesh_says_why(islands):
    link = islands.add_link((9, 0, 5), (36, 0, 5), name="leap")
    assert not link.attached
    assert "its end (36, 0, 5) is 4.4" in link.problem
    assert "Link 'leap' did not attach: its end" in str(islands.report())


def test_a_link_comes_loose_under_an_obstacle_and_attaches_again(islands):
    link = islands.add_link((5, 0, 5), (45, 0, 5))
    crate = islands.add_box_obstacle((5, 1, 5), (4, 2, 4))
    assert not link.attached
    crate.remove()
    assert link.attached


def test_a_link_does_not_lead_through_a_shut_door():
    mesh = navai.bake(two_rooms(pad=floor(30, 0, 35, 5)))
    door = mesh.add_door(Volume.box((10, 1, 10), (0.2, 2, 2)))
    mesh.add_link((10, 0, 10), (32, 0, 2))
    assert not mesh.is_reachable((2, 0, 2), (32, 0, 2))
    door.is_open = True
    assert mesh.is_reachable((2, 0, 2), (32, 0, 2))
    assert on_mesh(mesh, (10, 0, 10))
