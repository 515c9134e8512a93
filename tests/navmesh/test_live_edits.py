"""Obstacles and doors, and queries while they change."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import navai
from navai import PathStatus, Volume
from tests.navmesh.oracles import distances_to_box, every_leg_is_walkable, on_mesh
from tests.navmesh.places import hills, two_rooms, two_storeys
from tests.scenes import box, floor, level

ACROSS = (5, 0, 10), (15, 0, 10)


@pytest.fixture
def yard():
    return navai.bake(level(floor(0, 0, 40, 40)), tile_size=5)


def test_100_obstacles_are_carved_with_room_for_the_agent_and_leave_no_trace(yard):
    vertices, triangles = yard.vertices, yard.triangles
    centres = np.random.default_rng(0).uniform(2, 38, (100, 3)) * (1, 0, 1)
    crates = [yard.add_box_obstacle(centre, (1, 2, 1)) for centre in centres]
    points = np.random.default_rng(1).uniform(0.7, 39.3, (20_000, 3)) * (1, 0, 1)
    gaps = np.min([distances_to_box(points, centre - 0.5, centre + 0.5) for centre in centres], axis=0)
    kept = yard.nearest_points(points).distances < 1e-4
    assert gaps[kept].min() > 0.25
    assert gaps[~kept].max() < 0.65
    for crate in crates:
        crate.remove()
    assert np.array_equal(yard.vertices, vertices)
    assert np.array_equal(yard.triangles, triangles)


@pytest.mark.parametrize(
    ("volume", "area"),
    [
        (Volume.box((20, 1, 20), (18, 2, 18), yaw=20), 18.9**2),
        (Volume.cylinder((20, 1, 20), 5, 2), np.pi * 5.5**2),
        (Volume.convex([(10, 0, 10), (30, 0, 10), (10, 0, 25)], height=2), 150 + 60 * 0.45),
        (Volume.convex([(10, 0, 10), (30, 0, 10), (10, 0, 25)]), 150 + 60 * 0.45),
        (Volume.box((20, 3, 20), (5, 2, 5)), 0),
        (Volume.box((20, -1, 20), (5, 2, 5)), 0),
        (Volume.box((900, 1, -900), (5, 2, 5)), 0),
    ],
    ids=["box over many tiles", "cylinder", "convex", "flat", "overhead", "underground", "far off"],
)
def test_an_obstacle_takes_the_ground_from_which_an_agent_would_touch_it(yard, volume, area):
    before = yard.area
    yard.add_obstacle(volume)
    assert before - yard.area == pytest.approx(area, rel=0.03, abs=0.05)
    assert len(yard.report().island_areas) == 1


@pytest.mark.parametrize(("gap", "passable"), [(0.6, False), (0.75, False), (1.05, True)])
def test_two_obstacles_close_a_gap_that_is_too_narrow(yard, gap, passable):
    south, north = (yard.add_box_obstacle((0, 0, 0), (1, 2, 30)) for _ in range(2))
    for middle in 19.6 + 0.037 * np.arange(12):
        south.move_to((10, 1, middle - gap / 2 - 15))
        north.move_to((10, 1, middle + gap / 2 + 15))
        assert yard.is_reachable(*ACROSS) == passable


def test_a_moved_obstacle_gives_the_mesh_that_placing_it_there_would():
    place = level(hills())
    moved, placed = navai.bake(place, tile_size=5), navai.bake(place, tile_size=5)
    crate = moved.add_box_obstacle((5, 0, 5), (2, 3, 2))
    for centre in np.random.default_rng(0).uniform(3, 27, (15, 3)) * (1, 0, 1):
        crate.move_to(centre)
        assert every_leg_is_walkable(moved, moved.find_paths(*np.split(moved.random_points(40), 2)))
        assert len(moved.report().island_areas) == 1
    placed.add_obstacle(crate.volume)
    assert np.array_equal(moved.vertices, placed.vertices)
    crate.remove()
    with pytest.raises(navai.StaleHandleError):
        crate.move_to((5, 0, 5))


def test_an_obstacle_keeps_to_its_storey():
    mesh = navai.bake(two_storeys())
    crate = mesh.add_box_obstacle((8, 1.9, 5), (2, 3.8, 2))
    assert (on_mesh(mesh, (8, 0, 5)), on_mesh(mesh, (8, 4, 5))) == (False, True)
    crate.move_to((8, 5.9, 5))
    assert (on_mesh(mesh, (8, 0, 5)), on_mesh(mesh, (8, 4, 5))) == (True, False)
    assert mesh.is_reachable((2, 0, 5), (2, 4, 5))
    crate.move_to(Volume.box((23, 3, 1.5), (1, 3, 4)))
    assert not mesh.is_reachable((2, 0, 5), (2, 4, 5))


@pytest.mark.parametrize("settings", [{"mode": "solo"}, {"tile_size": 5}])
def test_a_rebake_does_not_bring_back_cleared_ground(settings):
    place = level(floor(0, 0, 20, 20), box((5, 0, 5), (12, 3, 12)), box((14, 0, 5), (17, 0.6, 8)))
    mesh = navai.bake(place, reachable_from=(2, 0, 2), **settings)
    before = mesh.area
    mesh.add_box_obstacle((12.5, 1, 8), (1, 2, 1))
    assert len(mesh.report().island_areas) == 1
    assert before - 4 < mesh.area < before


def test_a_mesh_that_is_wholly_covered_answers_and_comes_back(yard):
    link, lid = yard.add_link(*ACROSS), yard.add_box_obstacle((20, 1, 20), (99, 2, 99))
    assert (yard.area, bool(yard.nearest((5, 0, 5)))) == (0, False)
    assert yard.find_path(*ACROSS).status == PathStatus.START_OFF_MESH
    assert "Islands: none" in str(yard.report())
    assert "nan" not in link.problem
    lid.remove()
    assert yard.find_path(*ACROSS).complete


@pytest.mark.parametrize("from_level", [False, True])
@pytest.mark.parametrize("exact", [False, True])
def test_a_door_opens_and_shuts_without_changing_the_mesh(from_level, exact):
    mesh = navai.bake(two_rooms(**({"Gate [door]": box((9.9, 0, 9), (10.1, 2.5, 11))} if from_level else {})))
    door = mesh.door("Gate") if from_level else mesh.add_door(Volume.box((10, 1.25, 10), (0.2, 2.5, 2)))
    vertices = mesh.vertices
    for is_open in (False, True, False):
        door.is_open = is_open
        path = mesh.find_path(*ACROSS, exact=exact)
        assert path.complete == is_open
        assert path.points[-1] == pytest.approx(ACROSS[1] if is_open else (9.45, 0, 10), abs=0.1)
        assert mesh.vertices is vertices
    crate = mesh.add_box_obstacle((8, 1, 8), (1, 2, 1))
    assert not mesh.is_reachable(*ACROSS)
    door.is_open = True
    assert mesh.is_reachable(*ACROSS)
    crate.remove()
    assert mesh.is_reachable(*ACROSS)


def _keep_editing(mesh, stop):
    crate = mesh.add_box_obstacle((20, 1, 20), (3, 2, 3))
    random = np.random.default_rng(0)
    while not stop.is_set():
        crate.move_to(random.uniform(10, 30, 3) * (1, 0, 1))
        mesh.add_link((5, 0, 5), (30, 0, 30)).remove()
        mesh.find_path((2, 0, 2), (38, 0, 38))


@pytest.fixture
def changing(yard):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as editor:
        edits = editor.submit(_keep_editing, yard, stop)
        yield yard
        stop.set()
        edits.result()


def test_one_thread_queries_while_another_edits(changing):
    starts, goals = np.linspace((2, 0, 2), (2, 0, 38), 50), np.linspace((38, 0, 38), (38, 0, 2), 50)
    for _ in range(60):
        assert changing.find_paths(starts, goals).complete.all()
        assert changing.report().area > 1400


def _use_in_child(mesh):
    mesh.add_box_obstacle((5, 1, 30), (8, 2, 8))
    assert mesh.find_paths([(2, 0, 2)] * 100, (38, 0, 38), threads=2).complete.all()
    assert navai.bake(level(floor(0, 0, 30, 30)), threads=2).area > 800


@pytest.mark.slow
@pytest.mark.posix("fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_forked_during_edits_can_query_edit_and_bake(changing):
    for _ in range(4):
        child = multiprocessing.get_context("fork").Process(target=_use_in_child, args=(changing,))
        child.start()
        child.join(30)
        child.kill()
        assert child.exitcode == 0
