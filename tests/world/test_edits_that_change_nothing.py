"""A snapshot cannot tell an edit that changed nothing from no edit, so neither may the run."""

import navai
from tests.scenes import floor, level


def test_an_obstacle_put_back_where_it_was_leaves_a_restored_world_in_step():
    meshes = [navai.bake(level(floor(0, 0, 30, 30))) for _ in range(2)]
    world, twin = map(navai.World, meshes)
    crate = meshes[0].add_box_obstacle((15, 1, 15), (2, 2, 2))
    world.spawn_many([(2, 0, z) for z in (12, 15, 18)]).move_to((28, 0, 15))
    world.step(0.5)
    crate.move_to((15, 1, 15))
    twin.restore(world.snapshot())
    world.step(0.1)
    twin.step(0.1)
    assert twin.state_hash() == world.state_hash()
