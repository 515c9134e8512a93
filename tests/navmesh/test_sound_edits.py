"""Edits that overlap, are refused or are undone by a restore; and what a .nav may hold."""

import numpy as np
import pytest

import navai
from navai import Volume
from navai.navmesh import _placing
from navai.navmesh._storage import NAV
from tests.navmesh.places import turned
from tests.scenes import box, floor, level, ramp

WEST, EAST = (2, 0, 0.8), (18, 0, 0.8)


def field():
    return navai.bake(level(floor(0, 0, 20, 20)))


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("shut", ["Bars", "Gate"])
def test_overlapping_doors_each_count_and_keep_the_area_beneath(marked, shut, tmp_path):
    shapes = {"Bars": ((9.95, 0, -1), (10.05, 2, 3)), "Gate": ((9.8, 0, -1), (10.3, 2, 3))}
    nodes = {f"{name} [door]": box(*corners) for name, corners in shapes.items() if marked}
    mesh = navai.bake(level(floor(0, 0, 20, 1.6), **nodes))
    for name, corners in {} if marked else shapes.items():
        mesh.add_door(Volume.box(np.mean(corners, axis=0), np.ptp(corners, axis=0)), name=name)
    mesh.add_area("mud", Volume.box((10, 0, 0.8), (4, 1, 4)), cost=3)
    for door in mesh.doors:
        door.is_open = door.name != shut
    mesh.save(tmp_path / "doors.nav")
    for each in (mesh, navai.NavMesh.load(tmp_path / "doors.nav")):
        assert (0, 1) in each._live.polygon_doors()
        assert not each.is_reachable(WEST, EAST)
        assert each.explain_path(WEST, EAST).name == each.explain_point((10, 0, 0.8)).name == shut
        each.door(shut).is_open = True
        assert each.is_reachable(WEST, EAST)
        assert each.explain_point((10, 0, 0.8), areas=navai.AreaFilter(forbid=["mud"])).name == "mud"


def test_a_tile_holds_any_number_of_doors():
    mesh = navai.bake(level(floor(0, 0, 20, 1.6)), mode="solo")
    doors = [mesh.add_door(Volume.box((x, 1, 0.8), (0.1, 2, 2)), is_open=True) for x in np.linspace(4, 16, 100)]
    for door in doors[::9]:
        assert mesh.is_reachable(WEST, EAST)
        door.is_open = False
        assert not mesh.is_reachable(WEST, EAST)
        door.is_open = True


def test_water_covers_a_slope_up_to_its_surface():
    mesh = navai.bake(level(ramp(0, 0, 20, 6, 0, 5)))
    mesh.add_area("water", Volume.box((10, 0, 3), (50, 4, 50)))
    dry = mesh.random_points(3000, areas=navai.AreaFilter(forbid=["water"]))
    assert dry[:, 1].min() == pytest.approx(2, abs=0.05)


def test_ground_that_the_bake_dropped_stays_away():
    source = level(floor(0, 0, 20, 20), box((8, 0, 8), (12, 3, 12)))
    mesh = navai.bake(source, reachable_from=(1, 0, 1), mode="solo")
    mesh.add_box_obstacle((10, 1, 7), (1, 2, 1))
    mesh.add_area("mud", Volume.box((10, 1, 10), (9, 9, 9)))
    assert len(mesh.report().island_areas) == 1


def test_a_refused_edit_changes_nothing():
    world = navai.World(mesh := field())
    world.spawn((5, 0, 5))
    gone, volume = mesh.add_box_obstacle((9, 1, 9), (1, 2, 1)), Volume.box((3, 0, 3), (1, 1, 1))
    gone.remove()
    for number in range(31):
        mesh.add_link((1, 0, 1), (9, 0, 9), area=f"area {number}")
    world.step(0.1)
    before = mesh.revision, world.state_hash()
    for edit in (
        gone.remove,
        lambda: gone.move_to(volume),
        lambda: mesh.add_area("one too many", volume),
        lambda: mesh.add_link((1, 0, 1), (2, 0, 2), area="one too many"),
        lambda: mesh.add_door(volume, is_open="yes"),
        lambda: mesh.set_area_cost("nowhere", 2),
    ):
        with pytest.raises(navai.NavaiError):
            edit()
        assert (mesh.revision, world.state_hash()) == before


@pytest.mark.parametrize(
    ("cause", "seen"), [(MemoryError, navai.OutOfMemoryError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_a_failure_while_edits_are_applied_does_not_stick(cause, seen, monkeypatch):
    def fail(*arguments):
        raise cause

    mesh = field()
    mesh.add_box_obstacle((10, 1, 10), (1, 2, 30))
    with monkeypatch.context() as patch:
        patch.setattr(_placing.Placement, "_within", fail)
        with pytest.raises(seen):
            mesh.is_reachable((2, 0, 2), (18, 0, 2))
    assert not mesh.is_reachable((2, 0, 2), (18, 0, 2))


ADDITIONS = {
    "obstacle": lambda mesh, x: mesh.add_box_obstacle((x, 1, 5), (1, 2, 1)),
    "door": lambda mesh, x: mesh.add_door(Volume.box((x, 1, 5), (1, 2, 1))),
    "area": lambda mesh, x: mesh.add_area("mud", Volume.box((x, 0, 5), (1, 2, 1))),
    "link": lambda mesh, x: mesh.add_link((x, 0, 5), (x, 0, 9)),
}


def is_stale(handle):
    try:
        return not handle.name
    except navai.StaleHandleError:
        return True


@pytest.mark.parametrize("kind", ADDITIONS)
def test_a_handle_follows_its_own_thing_through_restores(kind):
    world, add = navai.World(mesh := field()), ADDITIONS[kind]
    kept = add(mesh, 2)
    before = world.snapshot()
    old = add(mesh, 5)
    with_old, first_hash = world.snapshot(), world.state_hash()

    world.restore(before)
    new = add(mesh, 15)
    assert [is_stale(each) for each in (kept, old, new)] == [False, True, False]
    assert old != new
    world.restore(with_old)
    assert [is_stale(each) for each in (kept, old, new)] == [False, False, True]

    world.restore(before)
    twin = add(mesh, 5)
    assert [is_stale(each) for each in (kept, old, twin)] == [False, True, False]
    assert world.state_hash() == first_hash


def test_a_handle_works_again_when_a_restore_undoes_a_move_and_a_removal():
    world = navai.World(mesh := field())
    crate = mesh.add_box_obstacle((5, 1, 5), (1, 2, 1))
    crate.move_to((7, 1, 7))
    saved = world.snapshot()
    crate.move_to((9, 1, 9))
    crate.remove()
    world.restore(saved)
    assert mesh.obstacles == (crate,)
    assert crate.volume.centre == pytest.approx((7, 1, 7))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("agent_radius", 1e-6),
        ("agent_height", 1e5),
        ("max_climb", 2),
        ("max_slope", 89),
        ("cell_size", 1e-3),
        ("cell_size", None),
        ("cell_height", 1),
        ("tile_size", 0.3),
        ("max_drop", -1),
    ],
)
def test_a_files_settings_have_the_ranges_of_the_arguments(name, value, tmp_path):
    field().save(path := tmp_path / "field.nav")
    fields, arrays = NAV.unpack(path.read_bytes())
    fields["grid"]["settings"][name] = value
    path.write_bytes(NAV.pack(fields, arrays))
    with pytest.raises(navai.FileError, match=name):
        navai.NavMesh.load(path)


def test_a_file_keeps_the_levels_step_height(tmp_path):
    source = level(floor(0, 0, 9, 9))
    source._step_height = 0.5625
    navai.bake(source).save(tmp_path / "quake.nav")
    assert navai.bake(navai.NavMesh.load(tmp_path / "quake.nav").level).settings.max_climb == 0.5625


@pytest.mark.parametrize("yaw", range(0, 360, 45))
def test_a_flat_triangle_takes_only_the_ground_round_it(yaw):
    mesh = field()
    whole = mesh.area
    mesh.add_obstacle(
        Volume.convex(turned(np.array([(-4, 0, 0), (4, 0, 0), (0, 0, 0.8)]), yaw) + 10 * np.array([1, 0, 1]), 2)
    )
    assert whole - mesh.area == pytest.approx(3.2 + 16.16 * 0.45 + np.pi * 0.45**2, abs=0.15)
