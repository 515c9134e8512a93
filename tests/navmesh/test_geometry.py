"""Geometry that is added and removed, against a bake of the same triangles and against plain measurement."""

import itertools
import pickle

import numpy as np
import pytest

import navai
from tests.scenes import box, floor, level

RAT = {"rat": {"agent_radius": 0.2, "agent_height": 0.5, "max_climb": 0.1}}


def walled(**options):
    """Two yards, parted by a wall whose middle can be removed."""
    walls = {"North": box((-0.2, 0, -15), (0.2, 3, -2)), "South": box((-0.2, 0, 2), (0.2, 3, 15))}
    walls["Wall.003"] = box((-0.2, 0, -2), (0.2, 3, 2))
    return navai.bake(level(floor(-15, -15, 15, 15), **walls), **options)


def shape_of(mesh):
    return [(each := mesh.of_size(size)).vertices[each.triangles].tobytes() for size in mesh.sizes]


BLOCK = level(box((0, 0, 0), (4, 3, 2)))
SLAB = level(floor(0, 0, 30, 30))


def test_a_house_is_walked_round_by_every_size_and_leaves_no_trace():
    mesh = walled(sizes=RAT)
    first, house = shape_of(mesh), mesh.add_geometry(BLOCK, at=(6, 0, 2), yaw=90)  # It fills x 6 to 8, z -2 to 2.
    for size, sizes in mesh.sizes.items():
        radius = sizes.agent_radius
        around = 2 * np.hypot(3 - radius, 2 + radius) + 2 + 2 * radius
        assert mesh.find_path((3, 0, 0), (11, 0, 0), size=size).length == pytest.approx(around, abs=0.5)
        assert mesh.nearest((7, 0, 0), size=size).distance > 1
    assert mesh.level.raycast((3, 1, 0), (1, 0, 0)).distance == pytest.approx(3)
    assert mesh.geometry == (house,)
    house.remove()
    assert shape_of(mesh) == first
    with pytest.raises(navai.StaleHandleError):
        house.remove()


def test_a_wall_is_blown_open():
    mesh = walled()
    assert not mesh.is_reachable((-5, 0, 0), (5, 0, 0))
    mesh.remove_geometry("Wall.003")
    assert mesh.find_path((-5, 0, 0), (5, 0, 0)).length == pytest.approx(10)
    assert not mesh.level.raycast((-5, 1, 0), (1, 0, 0))
    with pytest.raises(navai.ArgumentError, match="matches no node"):
        mesh.remove_geometry("Wall.003")


def test_ground_that_was_cleared_comes_back_whole():
    yards = level(floor(-10, -5, 70, 5), Wall=box((0, 0, -5), (0.4, 3, 5)))
    mesh = navai.bake(yards, reachable_from=[(-5, 0, 0)])
    mesh.remove_geometry("Wall")
    assert mesh.find_path((-5, 0, 0), (68, 0, 0)).length == pytest.approx(73, abs=0.1)


def test_chunks_lie_beyond_the_first_bounds_on_every_side(tmp_path):
    mesh = navai.bake(SLAB)
    for at in ((-30, 0, 0), (-30, 0, -30), (30, 0, 0)):
        mesh.add_geometry(SLAB, at=at)
    whole = navai.bake(level(floor(-30, 0, 60, 30), floor(-30, -30, 0, 0)))
    assert mesh.area == pytest.approx(whole.area, rel=0.01)
    assert mesh.find_path((-20, 0, -25), (55, 0, 20)).length == pytest.approx(
        whole.find_path((-20, 0, -25), (55, 0, 20)).length, rel=0.02
    )
    mesh.add_box_obstacle((-15, 1, -15), (2, 2, 2))
    assert mesh.nearest((-15, 0, -15)).distance > 1
    mesh.export(tmp_path / "all.bin")
    assert navai.NavMesh.load(tmp_path / "all.bin").is_reachable((-20, 0, -25), (55, 0, 20))
    mesh.add_geometry(level(Fence=box((-30, 0, -10), (0, 3, -9.8))))
    assert "Fence" in mesh.explain_path((-20, 0, -25), (-20, 0, -5)).text


@pytest.mark.slow
def test_the_order_of_edits_makes_no_difference(tmp_path):
    edits = [
        lambda mesh: mesh.add_geometry(BLOCK, at=(12, 0, 3), yaw=30),
        lambda mesh: mesh.add_geometry(SLAB, at=(15, 0, -15)),
        lambda mesh: (mesh.remove_geometry("Wall*"), mesh.add_geometry(BLOCK, at=(-1, 0, 0)).remove()),
    ]
    shapes = []
    for order in itertools.permutations(edits):
        mesh = walled()
        for edit in order:
            edit(mesh)
        shapes.append(shape_of(mesh))
    mesh.save(tmp_path / "a.nav")
    shapes += [shape_of(navai.NavMesh.load(tmp_path / "a.nav")), shape_of(pickle.loads(pickle.dumps(mesh)))]
    assert all(each == shapes[0] for each in shapes)


def test_a_piece_brings_its_markup_and_takes_it_away():
    parts = {"Gate [door]": box((-0.1, 0, -2), (0.1, 3, 2)), "Bog [area=mud, cost=5]": floor(1, -2, 3, 2, 0.05)}
    mesh = walled()
    mesh.remove_geometry("Wall.003")
    gate = mesh.add_geometry(level(**parts), yaw=180)
    assert not mesh.is_reachable((-5, 0, 0), (5, 0, 0))
    assert mesh.area_costs["mud"] == 5
    mesh.door("Gate").is_open = True
    assert mesh.is_reachable((-5, 0, 0), (5, 0, 0))
    assert mesh.nearest((-2, 0, 0), areas=navai.AreaFilter(forbid=["mud"])).distance == pytest.approx(1, abs=0.2)
    gate.remove()
    assert not mesh.doors
    mesh.add_geometry(level(**parts))
    mesh.remove_geometry("Gate")
    assert not mesh.doors


def test_the_levels_own_doors_outlast_a_change_beside_them():
    mesh = navai.bake(level(floor(-9, -2, 9, 2), **{"Gate [door]": box((-0.1, 0, -2), (0.1, 3, 2))}))
    mesh.add_geometry(BLOCK, at=(2, 0, 1))
    assert not mesh.is_reachable((-5, 0, 0), (8, 0, 0))
    mesh.door("Gate").is_open = True
    assert mesh.is_reachable((-5, 0, 0), (8, 0, 0))


def test_the_changed_level_can_be_drawn_and_baked(tmp_path):
    mesh = walled()
    mesh.add_geometry(SLAB, at=(15, 0, -15))
    mesh.remove_geometry("Wall.003")
    assert sum(len(each.triangles) for each in mesh.level.appearance().primitives) == 2 + 24 + 2
    navai.bake(pickle.loads(pickle.dumps(mesh.level))).save(tmp_path / "a.nav")
    assert navai.NavMesh.load(tmp_path / "a.nav").area == pytest.approx(mesh.area, rel=0.01)


@pytest.mark.parametrize(
    ("piece", "at", "words"),
    [
        (level(floor(0, 0, 5000, 5000)), (0, 0, 0), "too large"),
        (BLOCK, (1e6, 0, 0), "within"),
        (BLOCK, (np.nan, 0, 0), "at"),
        (level(box((0, 0, 0), (4, 900, 4))), (3, 0, 3), "too tall"),
        (navai.Level([], []), (0, 0, 0), "no triangles"),
        ("house.glb", (0, 0, 0), "Level"),
    ],
)
def test_bad_geometry_is_refused_and_changes_nothing(piece, at, words):
    mesh = navai.bake(level(floor(0, 0, 9, 9)))
    before = mesh.revision, mesh.level, shape_of(mesh)
    with pytest.raises(navai.NavaiError, match=words):
        mesh.add_geometry(piece, at=at)
    with pytest.raises(navai.NavaiError, match=words):
        mesh.prepare_geometry(add=[(piece, at)]).apply()
    assert (mesh.revision, mesh.level, shape_of(mesh)) == before


def test_a_prepared_change_waits_and_then_gives_the_same_mesh():
    direct, mesh = walled(), walled()
    first, change = shape_of(mesh), mesh.prepare_geometry(add=[(SLAB, (15, 0, -15))], remove="Wall.003")
    later = mesh.prepare_geometry(add=[(BLOCK, (14, 0, 0), 10)])
    change.wait()
    assert change.ready
    assert shape_of(mesh) == first
    for each in (direct, mesh):
        each.add_box_obstacle((20, 1, 5), (2, 2, 2))
    assert (*change.apply(), *later.apply()) == mesh.geometry
    direct.remove_geometry("Wall.003")
    direct.add_geometry(BLOCK, at=(14, 0, 0), yaw=10)
    direct.add_geometry(SLAB, at=(15, 0, -15))
    assert shape_of(mesh) == shape_of(direct)
    with pytest.raises(navai.ArgumentError, match="applied already"):
        change.apply()


def test_all_the_ground_can_go():
    mesh = navai.bake(level(Floor=floor(0, 0, 9, 9)))
    world = navai.World(mesh)
    world.spawn((4, 0, 4)).move_to((8, 0, 8))
    mesh.remove_geometry("Floor")
    world.step(0.1)
    assert mesh.area == 0
    assert not mesh.nearest((4, 0, 4))
