"""What a program does with a file. Each function opens one, and puts whatever loads to work."""

import shutil
from contextlib import suppress

import numpy as np

import navai

_MOST_CELLS_ACROSS = 100  # A damaged vertex may make a level vast, and so rightly slow to bake with fine cells.


def level(path):
    loaded = navai.load_level(path)
    assert np.isfinite(loaded.vertices).all()
    with suppress(navai.NavaiError):
        repr(loaded.appearance())
    loaded.raycast(loaded.bounds[1], (-1, -1, -1))
    repr((loaded, loaded.spawn_points, loaded.routes))
    cell_size = max(0.2, np.ptp(loaded.bounds, axis=0).max() / _MOST_CELLS_ACROSS)
    _query(navai.bake(loaded, cell_size=cell_size, threads=1))


def level_and_model(path):
    with suppress(navai.NavaiError):
        model = navai.load_model(path)
        for clip in (None, *model.clips):
            model.pose(clip, [0, 0.4, 9])
            model.appearance(clip, 0.4)
    level(path)


def navmesh(path):
    mesh = navai.NavMesh.load(path, threads=1)
    _query(mesh)
    for door in mesh.doors:
        door.is_open = not door.is_open
    with suppress(navai.NavaiError):
        points = mesh.random_points(4, seed=1)
        world = navai.World(mesh, threads=1)
        world.spawn_many(points).move_to(points[::-1])
        world.step(0.2)
        mesh.add_box_obstacle(points[0], (1, 1, 1))
        world.step(0.1)
    _must_reopen(mesh.save, navai.NavMesh.load, path.with_name("again.nav"))
    for suffix in (".bin", ".glb"):
        mesh.export(path.with_name("again" + suffix))


def mset_table(path):
    shutil.copy(path.with_name("sample.bin"), path.with_suffix(""))
    navmesh(path.with_suffix(""))


def snapshot(path):
    saved = navai.Snapshot.load(path)
    world = navai.World(navai.NavMesh.load(path.with_name("sample.nav"), threads=1), threads=1)
    try:
        world.restore(saved)
    except navai.NavaiError:
        assert not len(world.agents), "a restore that was refused changed the world"
        raise
    _play(world)
    _must_reopen(
        world.snapshot().save, lambda again: world.restore(navai.Snapshot.load(again)), path.with_name("again")
    )


def recording(path):
    replay = navai.Replay(path, threads=1)
    with suppress(navai.NavaiError):
        str(replay.first_divergence())
    for step in (replay.steps, replay.steps // 2):
        replay.seek(step)
    _play(replay.world)


def _query(mesh):
    str(mesh.report())
    mesh.polygons()
    starts = mesh.vertices[:: len(mesh.vertices) // 12 + 1]
    goals = starts[::-1]
    for exact in (False, True):
        mesh.find_paths(starts, goals, exact=exact)
    mesh.walk_lines(starts, goals)
    mesh.slide_points(starts, goals)
    mesh.nearest_walls(starts)
    if len(starts):
        mesh.distances(starts[0], goals)
    with suppress(navai.NavaiError):
        mesh.random_points(5, seed=1)


def _play(world):
    for _ in range(4):
        repr(list(world.step(1 / 15)))
    assert np.isfinite(world.agents.position).all()
    repr([(agent, agent.state, agent.team) for agent in world.agents])
    world.state_hash()


def _must_reopen(save, load, path):
    save(path)
    try:
        load(path)
    except navai.NavaiError as error:
        raise AssertionError(f"what was saved does not open: {error}") from error
