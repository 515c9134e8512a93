import re
from pathlib import Path

import numpy as np
import pytest

import navai
from navai import tactics
from navai.behaviours import Guard, Shooter, Zombie
from navai.debug import LAYERS, Drawing, Overlay
from tests.debug.test_visible_ground import points_in, sizes_of
from tests.scenes import box, floor, level, ramp
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, plain, run, run_until

CHECKOUT = Path(__file__).parents[2]
SHAPES = {
    "lines": {"lines": (2, 3), "line_colours": (2, 4), "line_widths": ()},
    "triangles": {"triangles": (3, 3), "triangle_colours": (3, 4)},
    "points": {"points": (3,), "point_colours": (4,), "point_sizes": ()},
    "labels": {"label_points": (3,)},
}


def drawn(source, layer, **options):
    return Overlay(source, layers=[layer], **options).draw()[layer]


def inked(colours, layer, meaning):
    """Which colours are the one that the layer's legend gives for something."""
    return np.isclose(colours[..., :3], dict(LAYERS[layer].legend)[meaning][:3], atol=0.01).all(axis=-1)


def hill():
    return navai.bake(
        level(floor(-12, -4, -6, 4), ramp(-6, -4, 0, 4, 0, 2), ramp(0, -4, 6, 4, 2, 0), floor(6, -4, 12, 4))
    )


def above_ground(mesh, segments):
    points = np.concatenate([segments[:, 0], segments.mean(axis=1)]) + np.array([0, 1, 0])
    return mesh.level.raycasts(points, (0, -1, 0)).distances - 1


def busy_run(path, look):
    """A run with something on every layer. Returns its hashes."""
    mesh = bake(box((-2, 0, 0), (2, 3, 0.5)))
    world, hashes = navai.World(mesh, seed=3), []
    mesh.add_link((-15, 0, -15), (-15, 0, -10))
    door = mesh.add_door(navai.Volume.box((10, 1, 10), (2, 2, 0.3)))
    smoke = world.add_occluder(navai.Volume.cylinder((-10, 1, 10), 1, 2))
    world.add_hazard(navai.Volume.box((-15, 1, 15), (2, 2, 2)))
    world.add_station("bench", (-12, 0, 0), facing=(1, 0, 0))
    add_player(world, (0, 0, -4)).health = 1e6
    world.spawn((3, 0, -8), Guard(), facing=(-1, 0, 1)).patrol([(3, 0, -8), (-8, 0, -8)], stops=[0])
    world.spawn((15, 0, 15), Guard())
    world.spawn((-18, 0, -5)).hover_height = 2
    tactics.search(world.spawn((12, 0, -12)), (12, 0, -12))
    world.spawn((0, 0, 6), Shooter())
    with world.record(path):
        for step in range(45):
            world.step(STEP)
            if step == 20:
                world.make_noise((14, 0, 12), 6)
                mesh.add_box_obstacle((11, 1, -11), (1, 2, 1))
                world.agents[0].shoot((9, 1, 0), navai.WeaponSettings(), 0)
                door.is_open = True
                smoke.move_to((-9, 1, 10))
            look(world)
            hashes.append(world.state_hash())
    return hashes


@pytest.mark.slow
def test_every_layer_gives_sound_arrays_and_looking_changes_neither_run_nor_recording(tmp_path):
    filled = set()

    def look(world):
        layers = Overlay(world, layers=LAYERS, selection=world.agents[1:], colour_by="island").draw()
        assert list(layers) == list(LAYERS)
        filled.update(name for name, drawing in layers.items() if drawing)
        whole = Drawing.join(layers.values())
        for kind, arrays in SHAPES.items():
            for name, row in arrays.items():
                array = getattr(whole, name)
                assert array.shape == (sum(len(getattr(each, kind)) for each in layers.values()), *row)
                assert (array.dtype, array.flags.c_contiguous, np.isfinite(array).all()) == (np.float32, True, True)
                assert "colours" not in name or ((array >= 0) & (array <= 1)).all()

    watched, unwatched = tmp_path / "watched.recording", tmp_path / "unwatched.recording"
    assert busy_run(watched, look) == busy_run(unwatched, lambda world: None)
    assert watched.read_bytes() == unwatched.read_bytes()
    assert filled == set(LAYERS)


def test_the_navmesh_is_filled_whole_and_its_edges_keep_just_above_the_ground():
    mesh = hill()
    drawing = drawn(mesh, "navmesh")
    corners = mesh.vertices[mesh.triangles]
    assert sizes_of(drawing.triangles).sum() == pytest.approx(sizes_of(corners).sum(), rel=1e-4)
    heights = above_ground(mesh, drawing.lines)
    assert -0.02 < heights.min() <= heights.max() < 0.08
    walls = drawing.lines[drawing.line_widths > 1][..., ::2]
    assert np.linalg.norm(walls[:, 1] - walls[:, 0], axis=1).sum() == pytest.approx(2 * (23.2 + 7.2), rel=0.04)


def test_the_navmesh_does_not_sink_into_a_landing_at_the_top_of_stairs():
    mesh = navai.bake(CHECKOUT / "examples/levels/courtyard.glb")
    points = points_in(drawn(mesh, "navmesh").triangles, 20_000)
    points = points[points[:, 1] > 2.5] + np.array([0, 1, 0])
    heights = mesh.level.raycasts(points, (0, -1, 0)).distances - 1
    assert (heights > 0).mean() > 0.97
    assert heights.mean() < 0.08


def test_the_navmesh_is_coloured_by_area_island_or_tile():
    mesh = navai.bake(level(floor(0, 0, 60, 6), floor(0, 10, 4, 14)), mode="tiled")
    mesh.add_area("mud", navai.Volume.box((30, 0, 3), (4, 2, 10)), cost=3)

    def off_colour(colour_by):
        drawing = drawn(mesh, "navmesh", colour_by=colour_by)
        plain_ground = inked(drawing.triangle_colours[:, 0], "navmesh", "plain ground, or the main island")
        return drawing.triangles.mean(axis=1), ~plain_ground

    centres, marked = off_colour("area")
    assert np.array_equal(marked, np.abs(centres[:, 0] - 30) < 2)
    assert np.array_equal(off_colour("island")[1], centres[:, 2] > 8)
    tiles = drawn(mesh, "navmesh", colour_by="tile").triangle_colours[:, 0]
    assert len(np.unique(tiles, axis=0)) == min(mesh.report().tiles, 8) > 1


def test_a_static_layer_is_the_same_object_until_it_changes():
    mesh = bake()
    door, link = mesh.add_door(navai.Volume.box((5, 1, 5), (2, 2, 0.3))), mesh.add_link((0, 0, 0), (0, 0, 5))
    world = navai.World(mesh)
    guard, overlay = world.spawn((0, 0, 0)), Overlay(world, layers=[*(n for n in LAYERS if LAYERS[n].static), "routes"])
    last = overlay.draw()

    def changed():
        before = dict(last)
        last.update(overlay.draw())
        return {name for name in last if last[name] is not before[name]}

    guard.patrol([(-10, 0, -10), (10, 0, -10)])
    assert changed() == {"routes"}
    run(world, 0.5)
    assert changed() == set()
    door.is_open = True
    assert changed() == {"doors"}
    assert inked(last["doors"].line_colours, "doors", "open").all()
    link.enabled = False
    assert changed() == {"links"}
    assert inked(last["links"].line_colours, "links", "off").all()
    crate = mesh.add_box_obstacle((0, 1, -10), (2, 2, 2))
    assert changed() == {"navmesh", "obstacles", "routes"}
    corners = last["obstacles"].lines.reshape(-1, 3)
    assert np.allclose([corners.min(axis=0), corners.max(axis=0)], crate.volume.bounds, atol=0.05)
    assert np.ptp(corners[:, 0]) > 2
    guard.despawn()
    assert changed() == {"routes"}


def test_a_link_has_an_arrowhead_at_each_end_that_it_leads_to():
    mesh = bake()
    mesh.add_link((0, 0, 0), (0, 0, 5), bidirectional=False)
    mesh.add_link((9, 0, 0), (9, 5, 0.0), bidirectional=False)
    mesh.add_link((5, 0, 0), (5, 0, 5), bidirectional=True)
    drawing = drawn(mesh, "links")
    ends = drawing.lines.reshape(-1, 3)
    meeting = [(np.linalg.norm(ends - (x, 0.08, z), axis=1) < 0.03).sum() for x in (0, 5) for z in (0, 5)]
    assert meeting == [1, 3, 3, 3]
    assert drawing.labels == ("not attached",)


def test_a_path_goes_over_a_hill_to_its_goal_and_the_velocity_points_along_it():
    world = navai.World(hill())
    walker = world.spawn((-10, 0, 0))
    walker.move_to((10, 0, 0))
    run(world, 0.5)
    path = drawn(world, "paths")
    assert np.allclose([path.lines[0, 0], path.lines[-1, 1]], [walker.position, (10, 0, 0)], atol=0.1)
    assert np.array_equal(path.lines[1:, 0], path.lines[:-1, 1])
    assert np.abs(above_ground(world.mesh, path.lines) - 0.08).max() < 0.06
    shaft = drawn(world, "velocities").lines[0]
    assert np.allclose(shaft[1] - shaft[0], walker.velocity / 2, atol=1e-4)


def test_a_cone_goes_from_calm_to_detected_and_the_rays_stop_at_cover():
    world = navai.World(bake(box((-2, 0, 4), (2, 1.5, 4.2))))
    guard = world.spawn((0, 0, 0), Watcher())
    assert inked(drawn(world, "vision").triangle_colours, "vision", "calm").all()
    player = add_player(world, (0, 0, 5))
    run_until(world, lambda: guard.awareness == 1, 5)
    assert inked(drawn(world, "vision").triangle_colours, "vision", "detected").all()
    rays = drawn(world, "sight")
    hidden = [name is not None for name in world.explain_sight(guard, player).hidden_by.values()]
    assert inked(rays.line_colours[:, 0], "sight", "blocked").tolist() == hidden == [False, True, True]
    assert rays.lines[:, 1, 2] == pytest.approx([5, 4, 4])
    assert not drawn(world, "memory")
    player.stance = navai.Stance.CROUCH
    run(world, 2)
    pin = drawn(world, "memory", selection=guard)
    assert np.allclose(pin.label_points[0, ::2], (0, 5))
    assert pin.labels == (f"{guard.time_unsensed:.1f} s ago",)


def test_a_frustum_s_edges_part_what_is_in_it_from_what_is_not():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher(), facing=(1, 0, 2))
    guard.pitch = 20
    eye, rim = guard.eye_position, drawn(world, "frustums", selection=guard).lines[4:].mean(axis=1)
    for share, inside in ((0.9, True), (1.1, False)):
        heads = eye + (rim.mean(axis=0) + (rim - rim.mean(axis=0)) * share - eye) / 2
        specks = world.spawn_many(heads, team="player", external=True)
        specks.height = 0.01
        assert [guard.in_frustum(speck) for speck in specks] == [inside] * len(rim)


def test_a_noise_spreads_to_its_radius_and_fades_and_a_rewind_forgets_it():
    world = empty_world()
    saved, ripples = world.snapshot(), []
    world.make_noise((3, 0, 4), 6)
    for _ in range(3):
        world.step(0.3)
        ring = drawn(world, "noises")
        ripples.append((np.hypot(*(ring.lines[:, 0, ::2] - (3, 4)).T).max(), ring.line_colours[..., 3].max()))
    radii, opacities = np.transpose(ripples)
    assert radii[0] < radii[1] < radii[2] == pytest.approx(6, rel=0.01)
    assert opacities[0] > opacities[1] > opacities[2]
    world.step(0.2)
    assert not drawn(world, "noises")
    world.restore(saved)
    assert len(world.recent_noises.points) == 0


@pytest.mark.parametrize("hitscan", [True, False])
def test_a_tracer_runs_from_the_eye_to_the_wall(hitscan):
    world = navai.World(bake(box((-2, 0, 5), (2, 3, 6))))
    gunman = world.spawn((0, 0, 0))
    gunman.shoot((0, 1.65, 9), navai.WeaponSettings(hitscan=hitscan, spread=0), 1)
    run(world, 0.1)
    tracer = drawn(world, "shots").lines
    assert np.allclose([tracer[0, 0], tracer[-1, 1]], [gunman.eye_position, (0, 1.65, 5)], atol=0.06)


def test_the_search_and_the_scores_show_what_the_tactics_hold():
    world = navai.World(bake(box((-2, 0, 0), (2, 3, 0.5))))
    agent = world.spawn((3, 0, 3))
    tactics.search(agent, (3, 0, 3))
    run(world, 2)
    places = drawn(world, "search")
    waiting = inked(places.point_colours, "search", "not yet seen")
    assert np.allclose(places.points[waiting], tactics.unsearched_points(agent), atol=0.15)
    assert inked(places.point_colours[~waiting], "search", "cleared").sum() > 3
    agent.stop()
    assert not drawn(world, "search")
    assert tactics.find_cover(agent, (0, 0, -8))
    scores = drawn(world, "cover")
    assert np.allclose(scores.points[inked(scores.point_colours, "cover", "best")], agent.claimed_point, atol=0.15)
    run(world, 5)
    assert (bool(drawn(world, "cover")), bool(drawn(world, "cover", selection=agent))) == (False, True)


def test_in_a_crowd_the_selection_and_those_nearest_the_focus_are_drawn():
    world = empty_world()
    crowd = world.spawn_many(plain().random_points(2000), Zombie())
    add_player(world, (0, 0, 0))
    run(world, 0.3)
    order = np.argsort(crowd.distance_to((15, 0, 15)))
    overlay = Overlay(world, focus=(15, 0, 15), selection=crowd[order[-2:]])
    crowd[order[-2]].despawn()
    paths = overlay.draw()["paths"]
    assert len(paths.points) == 17
    assert {*map(tuple, crowd[[*order[:16], order[-1]]].position[:, ::2].astype(np.float32))} <= {
        *map(tuple, paths.lines[:, 0, ::2])
    }
    assert np.allclose(paths.lines[paths.line_widths.argmax(), 0], crowd[order[-1]].position, atol=0.1)


def test_costly_layers_take_turns_while_it_runs_and_are_fresh_when_it_is_paused():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher())
    guard.move_to((10, 0, 0))
    overlay, frames = Overlay(world), []
    for _ in range(12):
        world.step(1 / 60)
        frames.append(overlay.draw())
    assert all(len({id(frame[name]) for frame in frames[2:]}) in (5, 6) for name in ("vision", "paths"))
    guard.facing = (-1, 0, 0)
    assert overlay.draw()["vision"].triangles[..., 0].min() < -15


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": ["visoin"]}, "layer cannot be 'visoin'; did you mean 'vision'"),
        ({"layers": "vision"}, "several names"),
        ({"colour_by": "height"}, "'area', 'island', 'tile'"),
        ({"focus": (0, np.nan, 0)}, "focus.* must be finite"),
        ({"focus": [(0, 0, 0)] * 2}, "focus must be one point"),
        ({"selection": [1]}, "selection must be agents"),
        ({"stance": "walk"}, "stance must be"),
        ({"interval": -1}, "interval must be"),
    ],
)
def test_a_bad_argument_is_named(options, message):
    with pytest.raises(navai.ArgumentError, match=message):
        Overlay(empty_world(), **options)


def test_the_page_lists_every_layer_and_its_examples_run(monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    text, names = (CHECKOUT / "docs/overlays.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert names["uploaded"]["vision"]
    assert [name for name in LAYERS if f"\n| `{name}` |" not in text] == []
