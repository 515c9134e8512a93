import math

import numpy as np
import pygltflib
import pytest
import trimesh

import navai
from tests.exchange.yard import EAST, WEST, assert_same_routes, described, reopened, yard
from tests.navmesh.oracles import flat_length
from tests.scenes import box, flipped, floor, level

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")


def modelled(*parts, **options):
    return navai.NavMesh.from_level(level(*parts), **options)


def turned(part, degrees=31):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return part @ np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)])


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_another_reader_finds_no_ground_in_a_shut_door_and_no_disabled_link(tmp_path, suffix):
    mesh, file = yard(), tmp_path / f"mesh{suffix}"
    mesh.links[0].enabled = False
    mesh.export(file)
    theirs = trimesh.load(file, force="mesh")
    theirs.merge_vertices()
    assert theirs.body_count == 3  # The roof and each court.
    assert not any(node.extras.get("nav_link") for node in navai.load_level(file).nodes)


def test_an_obj_has_only_short_lines(tmp_path):
    """RecastDemo reads what is past 511 characters as a new line."""
    mesh = yard()
    mesh.add_area("v 0 0 0 " * 200, navai.Volume.box(WEST, (2, 1, 2)))
    mesh.export(tmp_path / "mesh.obj")
    assert max(map(len, (tmp_path / "mesh.obj").read_bytes().splitlines())) < 512


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_doors_and_links_are_scaled_with_their_model(tmp_path, suffix):
    mesh, file = yard(), tmp_path / f"mesh{suffix}"
    mesh.links[0].enabled = False
    mesh.export(file)
    copy = navai.NavMesh.from_level(navai.load_level(file, scale=2), agent_radius=0.8, agent_height=3.6, max_climb=0.8)
    assert copy.doors[0].volume.bounds == pytest.approx(2 * mesh.doors[0].volume.bounds)
    assert copy.links[0].end == pytest.approx((8, 6, 30))
    assert not copy.is_reachable((4, 0, 12), (44, 0, 12))
    copy.doors[0].is_open = True
    assert copy.is_reachable((4, 0, 12), (44, 0, 12))


def test_what_an_editor_changed_in_a_glb_wins_over_its_notes(tmp_path):
    mesh, file = yard(), tmp_path / "mesh.glb"
    mesh.add_link(WEST, EAST, name="tunnel")
    mesh.export(file)
    document = pygltflib.GLTF2.load(file)
    nodes = {node.name: node for node in document.nodes}
    nodes["mud"].extras["nav_cost"] = 7
    nodes["ladder"].extras["nav_duration"] = 9
    nodes["tunnel"].name = "subway"
    document.save(file)
    copy = navai.NavMesh.load(file)
    assert copy.area_costs["mud"] == 7
    assert [(link.name, link.duration) for link in copy.links] == [("ladder", 9), ("subway", None)]


def test_an_obj_keeps_its_doors_with_windows_line_ends_and_is_refused_with_a_note_missing(tmp_path):
    mesh, file = yard(), tmp_path / "mesh.obj"
    mesh.export(file)
    lines = file.read_text().splitlines()
    file.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert described(navai.NavMesh.load(file)) == described(mesh)
    file.write_text("\n".join(lines[:1] + lines[2:]))
    with pytest.raises(navai.FileError, match=r"notes.*export the navmesh again"):
        navai.NavMesh.load(file)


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


def test_doors_and_volumes_in_a_model_count_as_in_a_bake(tmp_path):
    marked = {
        "Gate [door]": box((6, 0, 0), (6.2, 2, 4)),
        "Puddle [volume area=water cost=2]": box((1, -0.1, 0), (3, 0.5, 4)),
        "Pit [volume unwalkable]": box((9, -0.1, 0), (10, 0.5, 2)),
    }
    modelled = navai.NavMesh.from_level(level(floor(0, 0, 12, 4), **marked))
    for mesh in (reopened(modelled, tmp_path / "mesh.nav"), reopened(modelled, tmp_path / "mesh.glb"), modelled):
        assert not mesh.is_reachable((4, 0, 2), (11, 0, 1))
        mesh.door("Gate").is_open = True
        assert mesh.is_reachable((4, 0, 2), (11, 0, 1))
        assert mesh.nearest((9.5, 0, 1)).distance == pytest.approx(0.9, abs=0.1)
        assert mesh.nearest((2, 0, 2), areas=navai.AreaFilter(forbid=["water"])).distance == pytest.approx(1, abs=0.1)


def test_a_model_with_nothing_to_walk_on_is_refused(tmp_path):
    file = tmp_path / "wall.obj"
    file.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.raises(navai.LevelError, match="`up`"):
        navai.NavMesh.from_level(file)
    with pytest.raises(navai.FileError, match="no faces to walk on"):
        navai.NavMesh.load(file)


@pytest.mark.slow
def test_a_heap_of_faces_on_one_spot_is_refused_and_a_stray_face_is_not():
    with pytest.raises(navai.LevelError, match="check its scale"):
        modelled(np.random.default_rng(1).uniform(0, 0.003, (30_000, 3, 3)))
    tiles = [floor(x, z, x + 1, z + 1) for x in range(4) for z in range(3000)]
    assert len(modelled(*tiles, floor(0, 3e4, 1, 3e4 + 1)).report().island_areas) == 2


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
    chords = 4 * np.sin(np.minimum(np.arange(24), 6) * math.pi / 12)
    assert [flat_length(path) for path in paths] == pytest.approx(chords, abs=1e-3)
