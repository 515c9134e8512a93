"""Every export gives back all that was placed on the navmesh."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import navai
from tests.effort import effort
from tests.exchange.yard import EAST, IN_MUD, ROOF, WEST, assert_same_routes, described, random_trips, reopened, yard
from tests.scenes import floor, level

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")

ODD_NAMES = [
    "deep mud",
    "deep_mud",
    " ",
    "Ground",
    "navai",
    "[door]",
    "a\nv 1 2 3",
    "#\\",
    "沼\0\ud800",
    "end",
    "1",
    "|",
]


@pytest.fixture(params=[".bin", ".GLB", ".obj"])
def file(request, tmp_path):
    return tmp_path / f"mesh{request.param}"


def corridor(**settings):
    return navai.bake(level(floor(0, 0, 40, 4)), **{"tile_size": 6.4} | settings)


@pytest.mark.parametrize("is_open", [False, True])
def test_doors_links_and_costs_come_back_and_still_work(file, is_open):
    mesh = yard()
    mesh.door("gate").is_open = is_open
    mesh.set_area_cost("rungs", 2)
    mesh.add_link(WEST, EAST, name="tunnel", cost=3e8, duration=0, single_file=True).enabled = False
    mesh.add_link(WEST, (9, 0, 2), name="hop", cost=5e8)
    mesh.add_link((9, 0, 9), (9, 0, 2), name="hop", cost=0)
    copy = reopened(mesh, file)
    assert described(copy) == described(mesh)
    assert copy.area == pytest.approx(mesh.area, rel=0.01)
    assert copy.nearest(IN_MUD, areas=navai.AreaFilter(forbid=["mud"])).distance > 1.5
    for _ in range(2):
        assert_same_routes(mesh, copy)
        assert copy.find_path(WEST, EAST).complete == copy.door("gate").is_open
        for each in (mesh, copy):
            each.door("gate").is_open = not each.door("gate").is_open
    copy.door("gate").is_open, copy.links[1].enabled = False, True
    assert copy.find_paths([WEST, WEST, ROOF], [EAST, ROOF, WEST]).complete.tolist() == [True, True, False]


def test_an_import_saves_and_exports_all_that_it_was_given(file):
    mesh = copy = yard()
    for path in (file, *(file.with_name("again" + suffix) for suffix in (".nav", ".bin", ".obj", ".glb"))):
        copy = reopened(copy, path)
    assert described(copy) == described(mesh)
    copy.door("gate").is_open = mesh.door("gate").is_open = True
    assert_same_routes(mesh, copy)


def test_a_shut_door_of_an_import_blocks_sight(file):
    world = navai.World(reopened(yard(), file))
    assert world.raycast((10, 1, 6), (1, 0, 0), max_distance=4)
    world.mesh.door("gate").is_open = True
    assert not world.raycast((10, 1, 6), (1, 0, 0), max_distance=4)


def test_each_of_two_overlapping_doors_shuts_the_way(file):
    mesh = corridor()
    for width, is_open in ((0.2, False), (3, True)):
        mesh.add_door(navai.Volume.box((20, 1, 2), (width, 2, 4)), is_open=is_open)
    copy = reopened(mesh, file)
    for states in product([False, True], repeat=2):
        copy.doors[0].is_open, copy.doors[1].is_open = states
        assert copy.is_reachable((2, 0, 2), (38, 0, 2)) == all(states)
        assert (copy.nearest((20, 0, 2)).distance < 0.01) == all(states)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, effort(2, 30)))
def test_slivers_from_edits_on_a_real_level_make_no_new_islands(file, seed):
    mesh, random = navai.bake(Path(__file__).parents[2] / "demos/levels/arena.map"), np.random.default_rng(seed)
    for index, place in enumerate(mesh.random_points(30, seed=seed + 4)[:20]):
        if index < 14:
            volume = navai.Volume.box(place + np.array([0, 1, 0]), (0.2, 2, 4), random.uniform(0, 180))
            mesh.add_door(volume, is_open=index % 2 == 0)
        else:
            mesh.add_area(f"patch {index}", navai.Volume.cylinder(place, 3, 2), cost=2)
    copy, trips = reopened(mesh, file), random_trips(mesh)
    assert copy.are_reachable(*trips).tolist() == mesh.are_reachable(*trips).tolist()
    assert len(copy.report().island_areas) <= len(mesh.report().island_areas)


def test_names_stay_text(file):
    mesh = corridor()
    for index, name in enumerate(ODD_NAMES):
        x = 2 + 3 * index
        mesh.add_area(name, navai.Volume.box((x, 0, 2), (2, 1, 4)), cost=index + 2)
        mesh.add_door(navai.Volume.box((x, 1, 2), (0.2, 2, 4)), name=name, is_open=index % 3 > 0, see_through=True)
        mesh.add_link((x + 1.5, 0, 1), (x + 1.5, 0, 3), name=name, area=name)
    copy = reopened(mesh, file)
    assert described(copy) == described(mesh)
    for index, name in enumerate(ODD_NAMES):
        place = (2.8 + 3 * index, 0, 2)
        assert copy.nearest(place).distance < 0.01
        assert copy.nearest(place, areas=navai.AreaFilter(forbid=[name])).distance > 0.1


def test_the_agents_size_comes_back(file):
    mesh = corridor(agent_radius=0.7, agent_height=3.1, max_climb=0.9, tile_size=None)
    assert described(reopened(mesh, file))["agent"] == (0.7, 3.1, 0.9)


def test_a_link_that_did_not_attach_is_warned_of_and_kept(file):
    mesh = yard()
    mesh.add_link(WEST, (2, 50, 6), name="rope")
    with pytest.warns(navai.NavaiWarning, match="'rope'.*did not attach"):
        assert described(reopened(mesh, file)) == described(mesh)
