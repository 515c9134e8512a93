"""An edit works on its own tiles alone, and leaves the navmesh and the crowd as if all had been worked out afresh."""

import numpy as np
import pytest

import navai
from benchmarks.scenes import street_points, town
from navai import Volume
from tests.crowd.running import STEP, arrived, block, open_ground, run, wall_with_gaps, world_on
from tests.scenes import floor


def push_about(random, crates, places):
    for index in random.integers(len(crates), size=random.integers(1, 4)):
        crates[index].move_to(random.choice(places) + random.normal(0, (0.5, 0, 0.5)))


def furnished_town():
    mesh = navai.bake(town(60), mode="tiled")
    places = street_points(mesh, 200, seed=1)
    crates = [
        mesh.add_box_obstacle(place, (1 + index, 2, 1.2), yaw=20 * index) for index, place in enumerate(places[:8])
    ]
    mesh.add_area("mud", Volume.box(places[8], (15, 2, 9)), cost=3)
    mesh.add_door(Volume.box(places[9], (0.3, 2, 9)))
    mesh.add_link(places[10], places[11])
    return mesh, crates, places


def test_an_edited_surface_is_that_of_its_tiles_stitched_afresh():
    mesh, crates, places = furnished_town()
    random, kept = np.random.default_rng(1), []
    for turn in range(40):
        push_about(random, crates, places)
        surface = mesh._live.surface
        afresh = surface.with_only(np.ones(surface.polygon_count, np.uint8))
        if turn % 7 == 0:
            kept.append((surface, afresh))  # Later edits must leave alone one that is still in use.
        for ours, theirs in [*kept, (surface, afresh)]:
            assert all(map(np.array_equal, ours.describe_edges(), theirs.describe_edges()))
        network = navai.navmesh._live.make_network(afresh, mesh._live.contents)
        islands = navai.navmesh._live.open_graph(network).polygon_islands()
        assert np.array_equal(mesh._live.open_graph().polygon_islands(), islands)


@pytest.mark.slow
def test_a_world_steps_alike_whatever_edits_led_to_its_navmesh(tmp_path):
    mesh, crates, places = furnished_town()
    mesh.save(tmp_path / "town.nav")
    world, random = navai.World(mesh, threads=2), np.random.default_rng(2)
    agents = world.spawn_many(mesh.random_points(300, seed=3, reachable_from=places[50]))
    agents[:200].follow(agents[-1])
    agents[200:].move_to(places[100:])
    for _ in range(12):
        for _ in range(15):
            push_about(random, crates, places)
            world.step(STEP)
        other = navai.World(navai.NavMesh.load(tmp_path / "town.nav"), threads=1)
        other.restore(navai.Snapshot.from_bytes(world.snapshot().to_bytes()))
        for each in (world, other):
            each.mesh.obstacles[0].move_to(places[60])
            run(each, 0.1)
        assert other.state_hash() == world.state_hash()


def test_a_crowd_keeps_its_routes_past_a_crate_that_never_rests():
    world = open_ground(30)
    crate = world.mesh.add_box_obstacle((0, 0.5, 0), (1.5, 1, 1.5))
    agents = world.spawn_many(block(-20, 2, 5, 1.5))
    agents.move_to(block(-20, 2, 5, 1.5) + np.array([42, 0, 0]))
    world.step(STEP)

    def push():
        crate.move_to((0, 0.5, np.sin(world.time)))
        assert agents.has_route.all()

    track, _ = run(world, 26, arrived(agents), push)
    assert arrived(agents)()
    assert np.linalg.norm(np.diff(track, axis=0), axis=-1).max() < 0.1


def test_links_are_taken_while_a_crate_moves_on_every_step():
    world = world_on(floor(-10, -5, 0, 5), floor(4, -5, 14, 5))
    world.mesh.add_link((-0.6, 0, 0), (4.6, 0, 0))
    crate = world.mesh.add_box_obstacle((-3, 0.5, 3), (1, 1, 1))
    agent = world.spawn((-5, 0, 0))
    agent.move_to((10, 0, 3))
    run(world, 12, arrived(agent), lambda: crate.move_to((-3 + np.sin(world.time), 0.5, 3)))
    assert arrived(agent)()


def test_a_route_that_cannot_be_mended_goes_the_long_way():
    world = world_on(*wall_with_gaps((-1, 1), (7, 9)))
    agent = world.spawn((-10, 0, 0))
    agent.move_to((10, 0, 0))
    run(world, 1)
    world.mesh.add_box_obstacle((0, 0.5, 0), (1, 1, 2))
    track, _ = run(world, 20, arrived(agent))
    assert arrived(agent)()
    assert track[:, 0, 2].max() > 7


def test_a_group_with_one_far_goal_sets_off_while_a_crate_moves_on_every_step():
    mesh = navai.bake(town(100), cell_size=0.2)
    world = navai.World(mesh, settings=navai.CrowdSettings(planning_rate=1000, planning_rate_per_agent=0))
    group = world.spawn_many(mesh.random_points(20, centre=(20, 0, 20), radius=12, reachable_from=(20, 0, 20)))
    crate = mesh.add_box_obstacle((60, 0.5, 60), (1, 1, 1))
    group.move_to((80, 0, 80))
    for step in range(20):
        crate.move_to((60 + step / 100, 0.5, 60))
        world.step(STEP)
    assert group.has_route.all()
