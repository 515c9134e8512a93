import math

import numpy as np
import pytest
import trimesh

import navai
from tests.exchange.yard import EAST, IN_MUD, ROOF, WEST, assert_same_routes, reopened, yard
from tests.scenes import box, flipped, floor, level

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")


def modelled(*parts, **options):
    return navai.NavMesh.from_level(level(*parts), **options)


def turned(part, degrees=31):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return part @ np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)])


@pytest.mark.parametrize("is_open", [False, True])
def test_glb_keeps_routes_areas_and_links(tmp_path, is_open):
    mesh = yard()
    mesh.door("gate").is_open = is_open
    copy = reopened(mesh, tmp_path / "mesh.GLB")
    assert_same_routes(mesh, copy)
    assert copy.area_costs == {"ground": 1, "rungs": 1, "mud": 3}
    assert copy.nearest(IN_MUD, areas=navai.AreaFilter(forbid=["mud"])).distance > 1.5
    assert [(link.name, link.area, link.bidirectional) for link in copy.links] == [("ladder", "rungs", False)]
    assert copy.find_path(WEST, EAST).complete == is_open


def test_obj_keeps_routes_and_areas_and_warns_of_links(tmp_path):
    mesh = yard()
    with pytest.warns(navai.NavaiWarning, match="'ladder'"):
        copy = reopened(mesh, tmp_path / "mesh.obj")
    assert not copy.find_path(WEST, ROOF).complete
    mesh.links[0].remove()
    assert_same_routes(mesh, copy)
    assert copy.area_costs == {"ground": 1, "mud": 3}


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_another_reader_finds_upward_faces_that_share_their_vertices(tmp_path, suffix):
    mesh, file = yard(), tmp_path / f"mesh{suffix}"
    mesh.links[0].remove()
    mesh.door("gate").is_open = True
    mesh.export(file)
    theirs = trimesh.load(file, force="mesh")
    theirs.merge_vertices()
    assert theirs.area == pytest.approx(mesh.area, rel=0.01)
    assert (theirs.face_normals[:, 1] > 0).all()
    assert theirs.body_count == 2  # The roof, and all the rest.


def test_glb_stays_precise_far_from_the_origin(tmp_path):
    mesh = navai.bake(level(floor(5e6, 0, 5e6 + 20, 20), box((5e6 + 8, 0, 8), (5e6 + 11, 3, 11))), tile_size=6.4)
    assert_same_routes(mesh, reopened(mesh, tmp_path / "mesh.glb"))


def test_faces_are_joined_whatever_their_winding_and_despite_junk():
    point, line, wall = np.zeros((1, 3, 3)), [[(0, 0, 0), (1, 0, 0), (2, 0, 0)]], [[(4, 0, 0), (4, 0, 4), (4, 2, 2)]]
    left, right = floor(0, 0, 4, 4), flipped(floor(4.002, 0, 8, 4))
    mesh = modelled(left, flipped(left), right, point, np.array(line), np.array(wall))
    assert mesh.area == pytest.approx(32, abs=0.02)
    assert mesh.find_path((1, 0, 1), (7, 0, 3)).length == pytest.approx(math.hypot(6, 2))


@pytest.mark.parametrize("degrees", [0, 31])
def test_t_junctions_are_mended(degrees):
    bricks = floor(0, 0, 4, 6), floor(4.001, 2, 8, 4), floor(8, 3, 12, 9)
    mesh = modelled(*(turned(brick, degrees) for brick in bricks))
    start, goal = turned(np.array([(1, 0, 2.5), (9, 0, 8)]), degrees)
    assert mesh.find_path(start, goal).length == pytest.approx(math.hypot(7, 1.5) + math.hypot(1, 4), abs=0.01)
    assert mesh.area == pytest.approx(24 + 8 + 24, abs=0.02)


@pytest.mark.parametrize(("gap", "rise", "joined"), [(0, 0.3, True), (0, 0.6, False), (0, 3, False), (0.05, 0, False)])
def test_steps_are_joined_but_ledges_and_gaps_are_not(tmp_path, gap, rise, joined):
    mesh = modelled(floor(0, 0, 4, 4), floor(4 + gap, 1, 8, 4, rise))
    assert mesh.is_reachable((1, 0, 2), (7, rise, 2)) == joined
    assert reopened(mesh, tmp_path / "mesh.bin").is_reachable((1, 0, 2), (7, rise, 2)) == joined
    assert mesh.nearest((7, rise + 0.2, 2)).point == pytest.approx((7, rise, 2), abs=1e-5)


def test_a_model_that_floats_is_dropped_onto_its_level_and_saved_with_it(tmp_path):
    scenery = level(floor(90, -9, 130, 9), box((104, 0, 5), (105, 3, 6)))
    mesh = reopened(modelled(floor(100, 0, 104, 4, 0.2), floor(104, 1, 108, 3, 0.2), level=scenery), tmp_path / "a.nav")
    assert mesh.nearest((107, 1, 2)).point == pytest.approx((107, 0, 2), abs=1e-5)
    assert len(mesh.level.triangles) == len(scenery.triangles)


def test_doors_in_a_model_are_left_out_with_a_warning():
    with pytest.warns(navai.NavaiWarning, match="'Gate'"):
        mesh = navai.NavMesh.from_level(level(floor(0, 0, 4, 4), **{"Gate [door]": box((2, 0, 0), (2.2, 2, 4))}))
    assert (mesh.doors, mesh.area) == ((), pytest.approx(16))


def test_a_model_with_nothing_to_walk_on_is_refused(tmp_path):
    file = tmp_path / "wall.obj"
    file.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.raises(navai.LevelError, match="`up`"):
        navai.NavMesh.from_level(file)
    with pytest.raises(navai.FileError, match="no faces to walk on"):
        navai.NavMesh.load(file)


def test_a_games_own_navmesh_is_one_island(corpus, tmp_path):
    file = corpus / "levels/reference/dive_arena_navmesh.glb"
    mesh = navai.NavMesh.load(file)
    assert mesh.report().island_areas == pytest.approx([trimesh.load(file, force="mesh").area], rel=1e-4)
    assert_same_routes(mesh, reopened(mesh, tmp_path / "mesh.bin"))


@pytest.mark.parametrize("exact", [False, True])
def test_stairs_that_wind_twice_round_one_vertex_can_be_climbed(exact):
    def rim(step, height, radius=3):
        return radius * math.cos(step * math.pi / 6), height, radius * math.sin(step * math.pi / 6)

    mesh = modelled(np.array([[(0, 0.2 * n, 0), rim(n, 0.2 * n), rim(n + 1, 0.2 * n)] for n in range(24)]))
    goals = [rim(n + 0.5, 0.2 * n, 2) for n in range(24)]
    paths = mesh.find_paths(goals[0], goals, exact=exact)
    assert paths.complete.all()
    assert (paths.lengths < 4 + 0.2 * np.arange(24) + 1e-3).all()  # In to the pole, up it and out again.
