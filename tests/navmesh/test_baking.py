"""Baking as a whole: placed nodes, modes, threads, progress, agent sizes and files."""

import _thread
import pickle

import numpy as np
import pytest

import navai
from tests.level.gltf_builder import QUAD, GltfBuilder
from tests.navmesh.oracles import distances_to_box, on_mesh
from tests.navmesh.places import hills, obstacle_field, two_rooms, two_storeys, wall_with_gap
from tests.scenes import box, floor, level


@pytest.mark.parametrize("on_parent", [False, True])
def test_mirrored_copies_of_a_quad_make_one_floor(tmp_path, on_parent):
    gltf = GltfBuilder()
    quad = gltf.mesh()
    for scale in ([1, 1, 1], [-1, 1, 1], [1, 1, -1], [-1, 1, -1]):
        gltf.node(scale=scale, **({"children": [gltf.node(mesh=quad)]} if on_parent else {"mesh": quad}))
    mesh = navai.bake(gltf.write(tmp_path / "floor.glb"))
    assert len(mesh.report().island_areas) == 1
    assert 18.9**2 < mesh.area <= 19.2**2
    assert len(mesh.find_path((-9, 0, -9), (9, 0, 8)).points) == 2


@pytest.mark.parametrize("form", ["trs", "matrices", "instances"])
def test_shared_fences_leave_gaps_where_they_stand(tmp_path, form):
    gltf = GltfBuilder()
    gltf.node(mesh=gltf.mesh(gltf.primitive(QUAD * 4 - np.float32([20, 0, 20]))))
    panels = np.split(box((-1, 0, -0.05), (1, 1, 0.05)).reshape(-1, 3), 3)
    fence = gltf.mesh(*(gltf.primitive(panel, None) for panel in panels))
    places, turns = [[2, 0, 0], [0, 0, 3]], [[0, 0, 0, 1], [0, 0.5**0.5, 0, 0.5**0.5]]
    matrices = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1], [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 3, 1]]
    fields = {
        "trs": [{"translation": place, "rotation": turn} for place, turn in zip(places, turns, strict=True)],
        "matrices": [{"matrix": matrix} for matrix in matrices],
        "instances": [{"extensions": gltf.instancing(TRANSLATION=places, ROTATION=turns)}],
    }[form]
    gltf.node(children=[gltf.node(mesh=fence, **each) for each in fields], translation=[5, 0, 5], scale=[2, 2, 2])
    mesh = navai.bake(gltf.write(tmp_path / "fences.glb"))
    assert not any(on_mesh(mesh, point) for point in [(7.1, 0, 5), (10.9, 0, 5), (5, 0, 9.1), (5, 0, 12.9)])
    assert all(on_mesh(mesh, point) for point in [(0, 0, 0), (2, 0, 0), (0, 0, 3), (9, 0, 6), (6, 0, 11)])


@pytest.mark.parametrize(
    "place", [two_storeys(), level(hills(), box((8, -1, 8), (14, 3, 12)))], ids=["stairs", "hills"]
)
def test_solo_and_tiled_meshes_agree(place):
    solo, tiled = navai.bake(place, mode="solo"), navai.bake(place, tile_size=3.2)
    assert (solo.report().tiles, solo.settings.mode, tiled.settings.mode) == (1, "solo", "tiled")
    assert tiled.report().island_areas == pytest.approx(solo.report().island_areas, rel=0.02)
    starts, goals = np.split(solo.random_points(200, reachable_from=(2, 0, 2)), 2)
    first, second = (mesh.find_paths(starts, goals, exact=True) for mesh in (solo, tiled))
    assert second.complete.all()
    assert second.lengths == pytest.approx(first.lengths, abs=0.4)


def test_the_mode_is_chosen_by_size():
    assert [navai.bake(level(floor(0, 0, side, side))).settings.mode for side in (10, 40)] == ["solo", "tiled"]


@pytest.mark.slow
def test_the_file_is_the_same_for_any_thread_count(tmp_path):
    files = set()
    for threads in (1, 2, 7):
        obstacle_field(3, size=40, count=30, tile_size=6, threads=threads).save(tmp_path / "field.nav")
        files.add((tmp_path / "field.nav").read_bytes())
    assert len(files) == 1


def test_progress_counts_up_to_the_total():
    calls = []
    navai.bake(level(floor(0, 0, 60, 60)), progress=lambda *counts: calls.append(counts))
    assert calls == sorted(calls)
    assert calls[-1] == (25, 25)


def test_ctrl_c_stops_a_long_bake(ctrl_c):
    calls = []

    def press_ctrl_c(done, total):
        calls.append(done / total)
        _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        navai.bake(level(floor(0, 0, 1000, 1000)), cell_size=0.1, progress=press_ctrl_c)
    assert calls[-1] < 0.5
    assert navai.bake(level(floor(0, 0, 30, 30))).area > 800


def test_each_size_of_agent_gets_its_own_ways_through_one_level():
    place = level(floor(0, 0, 20, 20), wall_with_gap(9.4, 10.6), box((14, 1.2, 0), (15, 3, 20)))
    sizes = [(0.2, 1.0), (0.4, 1.8), (0.8, 2.5)]
    meshes = [navai.bake(place, agent_radius=radius, agent_height=height) for radius, height in sizes]
    assert [mesh.is_reachable((5, 0, 5), (12, 0, 5)) for mesh in meshes] == [True, True, False]
    assert [mesh.is_reachable((12, 0, 5), (18, 0, 5)) for mesh in meshes] == [True, False, False]


@pytest.mark.parametrize("radius", [0.15, 0.4, 1.0])
def test_the_mesh_keeps_its_radius_from_walls_to_within_a_cell(radius):
    low, high = (4.03, 0, 5.11), (7.77, 3, 6.3)
    mesh = navai.bake(level(floor(0, 0, 12, 12), box(low, high)), agent_radius=radius, reachable_from=(2, 0, 2))
    assert mesh.settings.effective_radius == pytest.approx(radius)
    nearest = distances_to_box(mesh.random_points(50_000), low, high).min()
    assert nearest == pytest.approx(radius, abs=mesh.settings.cell_size)


def test_the_report_gives_areas_and_effective_sizes():
    mesh = navai.bake(level(floor(0, 0, 10, 10), floor(15, 0, 20, 5)), cell_size=0.15, cell_height=0.15)
    report = mesh.report()
    assert report.island_areas == pytest.approx((9**2, 4**2), rel=0.08)
    assert report.area == pytest.approx(sum(report.island_areas))
    assert "Radius: 0.45 m in effect" in str(report)
    assert "Climb: 0.3 m in effect" in str(report)


def test_triangles_face_up():
    mesh = navai.bake(level(hills()))
    a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 1] > 0).all()


@pytest.mark.parametrize("way", ["file", "pickle"])
def test_a_stored_mesh_keeps_everything_placed_on_it(tmp_path, way):
    mesh = navai.bake(two_rooms(**{"Gate [door]": box((9.9, 0, 9), (10.1, 2.5, 11))}))
    bare = mesh.vertices
    mesh.add_box_obstacle((5, 1, 5), (2, 2, 2), yaw=30)
    mesh.add_area("mud", navai.Volume.cylinder((15, 0, 5), 2, 1), cost=4)
    mesh.add_link((8, 0, 18), (12, 0, 18), False, name="vault", cost=30)
    mesh.add_link((8, 0, 2), (12, 0, 2)).enabled = False
    mesh.save(tmp_path / "rooms.nav")
    loaded = navai.NavMesh.load(tmp_path / "rooms.nav") if way == "file" else pickle.loads(pickle.dumps(mesh))

    assert (loaded.settings, loaded.area_costs) == (mesh.settings, {"ground": 1, "mud": 4})
    assert np.array_equal(loaded.vertices, mesh.vertices)
    assert np.array_equal(loaded.level.vertices, mesh.level.vertices)
    assert [(link.name, link.enabled) for link in loaded.links] == [("vault", True), ("link", False)]
    starts, goals = np.split(mesh.random_points(200), 2)
    for is_open in (False, True):
        assert np.array_equal(loaded.find_paths(starts, goals).lengths, mesh.find_paths(starts, goals).lengths)
        loaded.door("Gate").is_open = mesh.door("Gate").is_open = not is_open
    loaded.obstacles[0].remove()
    loaded.area_volumes[0].remove()
    assert np.array_equal(loaded.vertices, bare)
