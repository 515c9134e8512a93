"""A world in which everything happens at once, by a script that depends only on the world's own state."""

import numpy as np

import navai
from navai.behaviours import Guard, Zombie
from tests.scenes import box, floor, level


def courts(**settings):
    """Two courts with a gate between them, and a ladder to a roof."""
    walls = box((11.8, 0, 0), (12.2, 3, 4.5)), box((11.8, 0, 7.5), (12.2, 3, 12))
    mesh = navai.bake(level(floor(0, 0, 24, 12), *walls, floor(1, 14, 7, 18, 3)), tile_size=6.4, **settings)
    mesh.add_door(navai.Volume.box((12, 1.5, 6), (0.4, 3, 3)), name="gate", is_open=True)
    mesh.add_link((4, 0, 11), (4, 3, 15), duration=1, single_file=True)
    return mesh


def busy_world(mesh, zombies=40, **options):
    world = navai.World(mesh, **{"seed": 5} | options)
    world.spawn((18, 0, 6), team="player", external=True).health = 1e6
    behaviour = Guard(weapon={"projectile_speed": 5})
    guards = world.spawn_many([(14, 0, 6), (22, 0, 2), (3, 0, 3)], behaviour, team="law", facing=(1, 0, 0))
    guards.health = 400
    guards[1:].patrol([(22, 0, 2), (3, 0, 3), (3, 0, 9)], stops=[1], pause=(0.2, 1))
    world.spawn_many(mesh.random_points(zombies, seed=1), Zombie())
    walkers = world.spawn_many([(4, 0, 10), (5, 0, 10), (20, 0, 10), (16, 0, 2)])
    walkers[:2].move_to((4, 3, 17))
    walkers[2].wander(4)
    walkers[3].flee(world.agents[0])
    return world


def play(world, steps):
    """Returns all the events, as plain values."""
    happened = []
    for _ in range(steps):
        tick, mesh = round(world.time * 30), world.mesh
        world.agents[0].position = (18 + 3 * np.sin(world.time), 0, 6)
        if tick % 25 == 10:
            mesh.door("gate").is_open = not mesh.door("gate").is_open
        if tick % 40 == 15:
            mesh.add_box_obstacle((world.random.uniform(2, 22), 0.5, 6), (1.5, 1, 1.5))
        if tick % 40 == 35 and mesh.obstacles:
            mesh.obstacles[0].remove()
        if tick % 7 == 3:
            world.agents[int(world.random.integers(8, len(world.agents) - 4))].despawn()
            world.spawn((2, 0, 2), Zombie() if tick % 2 else None)
        happened += [(event.kind, hash(event.agent), event.value) for event in world.step(1 / 30)]
    return happened
