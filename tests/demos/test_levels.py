"""The bundled levels are what their scripts write, and can be played as they were designed."""

from functools import cache

import numpy as np
import pytest

import navai
from scripts.levels import LEVELS
from scripts.levels.workshop.writer import to_glb

UP = np.array([0, 1, 0])


@cache
def loaded(name):
    return navai.load_level(LEVELS[name][1])


@cache
def _baked(name):
    return navai.bake(loaded(name), cell_size=0.4 if name == "town" else None)


def baked(name, opened=lambda door: True):
    mesh = _baked(name)
    for door in with_role(name, "door"):
        mesh.door(door.name).is_open = opened(door)
    return mesh


def with_role(name, role):
    return [node for node in loaded(name).nodes if node.extras.get("role") == role]


def start_of(name):
    (start,) = [spawn.position for spawn in loaded(name).spawn_points if spawn.group == "player"]
    return start


def standing_places(name, role, ahead, below):
    return np.array([node.position + ahead * node.matrix[:3, 2] - below * UP for node in with_role(name, role)])


@pytest.mark.slow
@pytest.mark.parametrize("name", LEVELS)
def test_a_level_is_what_its_script_writes(name, tmp_path):
    build, path = LEVELS[name]
    content = to_glb(build())
    # Other machines and versions of Pillow round, draw and compress a little differently.
    if content != path.read_bytes():
        (tmp_path / "fresh.glb").write_bytes(content)
        assert_alike(navai.load_level(tmp_path / "fresh.glb"), loaded(name), name)


def assert_alike(fresh, bundled, name):
    remedy = f"run python -m scripts.levels {name}"
    assert [(n.name, n.extras) for n in fresh.nodes] == [(n.name, n.extras) for n in bundled.nodes], remedy
    assert np.allclose([n.matrix for n in fresh.nodes], [n.matrix for n in bundled.nodes], atol=1e-3), remedy
    assert np.allclose(fresh.vertices[fresh.triangles], bundled.vertices[bundled.triangles], atol=1e-3), remedy
    new, old = fresh.appearance(), bundled.appearance()
    assert [(a.colour, a.intensity, a.range) for a in new.lights] == [
        (b.colour, b.intensity, b.range) for b in old.lights
    ]
    for first, second in zip(new.primitives, old.primitives, strict=True):
        assert (first.material.name, first.material.colour) == (second.material.name, second.material.colour), remedy
        if texture := first.material.colour_texture:
            assert texture.pixels[::3, ::3].mean() == pytest.approx(
                second.material.colour_texture.pixels[::3, ::3].mean(), abs=3
            )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["manor", "gallery", "town"])
def test_links_attach_and_markers_are_on_the_navmesh(name):
    mesh, level = baked(name), loaded(name)
    points = [spawn.position for spawn in level.spawn_points] + [node.position for node in with_role(name, "crate")]
    points += [point for route in level.routes.values() for point in route.points]
    assert mesh.report().loose_links == ()
    assert mesh.nearest_points(points).distances.max() < 0.15
    assert mesh.are_reachable(points, start_of(name)).all()
    names = [node.name for node in level.nodes if "role" in node.extras]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", ["manor", "town"])
def test_the_player_can_reach_every_gun_and_zombies_can_follow_anywhere(name):
    mesh, guns = baked(name), standing_places(name, "wall_gun", 1, 1.5)
    assert mesh.nearest_points(guns).distances.max() < 0.15
    assert mesh.are_reachable(start_of(name), guns).all()
    assert mesh.are_reachable(with_role(name, "spawn")[0].position, mesh.vertices[mesh.triangles].mean(axis=1)).all()


def test_the_manor_has_no_nook_that_fits_the_player_and_is_out_of_a_zombies_reach():
    slim = navai.bake(loaded("manor"), agent_radius=0.3, cell_size=0.1, reachable_from=start_of("manor"))
    assert baked("manor").nearest_points(slim.vertices).distances.max() < 0.9


@pytest.mark.parametrize("bought", ["", "west", "east", "yard"])
def test_a_manor_door_opens_its_own_zone_and_zombies_always_come_in_by_a_window(bought):
    mesh = baked("manor", lambda door: door.extras.get("unlocks", "") == bought)
    for spawn in with_role("manor", "spawn"):
        path = mesh.find_path(spawn.position, start_of("manor"))
        assert path.complete
        assert [link.area for link in path.links.values()] == ["window"]
    for window, inside in zip(with_role("manor", "window"), standing_places("manor", "window", 1, 0), strict=True):
        assert mesh.is_reachable(start_of("manor"), inside) == (window.extras["zone"] in ("hall", bought))
    assert not mesh.are_reachable(start_of("manor"), standing_places("manor", "spawn", 0, 0)).any()


def test_gallery_guards_make_their_rounds_with_every_door_shut():
    mesh = baked("gallery", lambda door: False)
    for guard in with_role("gallery", "guard"):
        if "route" in guard.extras:
            assert mesh.are_reachable(guard.position, loaded("gallery").routes[guard.extras["route"]].points).all()


def test_the_thief_can_get_in_by_the_roof_but_needs_a_door_to_get_out():
    prizes, van = standing_places("gallery", "loot", 1, 1.8), with_role("gallery", "drop_zone")[0].position
    mesh = baked("gallery", lambda door: False)
    assert (mesh.are_reachable(start_of("gallery"), prizes) == (prizes[:, 2] > -14)).all(), "all but the vault's"
    assert not mesh.are_reachable(prizes, van).any()

    mesh = baked("gallery")
    places = np.vstack([prizes, standing_places("gallery", "console", 1, 1), standing_places("gallery", "hide", 0, 0)])
    assert mesh.nearest_points(places).distances.max() < 0.15
    assert mesh.are_reachable(places, van).all()
