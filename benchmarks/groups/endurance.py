"""An hour of simulated spawning, ordering and despawning, which must leave memory flat.

About 400 agents live in a 100 m town, stepped 30 times a second. Every second some are replaced and others get new
orders of every kind, and every ten a crate moves and a door opens or shuts. Growth is that of a new process's resident
set, from the end of the first sixth of the run to the end. A quick run has six minutes.
"""

from collections.abc import Iterator

import navai
from benchmarks import scenes
from benchmarks.memory import in_new_process, resident_bytes
from benchmarks.rows import Row, Target
from benchmarks.run import Run
from navai.behaviours import Guard, Zombie

_POPULATION = 400
_TURNOVER = 10


def measure(run: Run) -> Iterator[Row]:
    seconds = run.choose(3600, 360)
    growth = in_new_process(_growth, seconds)
    label = f"memory gained over {seconds // 60} minutes and {3 * _TURNOVER * seconds:,} agents"
    yield Row(label, growth, target=Target("under", 1e6), unit="bytes")


def _growth(seconds: int) -> int:
    mesh = scenes.bake_town(scenes.town(100))
    crate = mesh.add_box_obstacle((40, 1, 40), (1, 2, 1))
    door = mesh.add_door(navai.Volume.box((30, 1.5, 20), (0.2, 3, 14)))
    places = scenes.street_points(mesh, 1000, seed=1)
    world, guard, zombie = navai.World(mesh, seed=1), Guard(), Zombie()
    player = world.spawn(scenes.STREET, team="player", external=True)
    settled = 0
    for second in range(seconds):
        if second == seconds // 6:
            settled = resident_bytes()
        chosen = mesh.nearest_points(world.random.choice(places, 4 * _TURNOVER)).points.reshape(4, -1, 3)
        player.position, player.health = chosen[3, 0], 1e6
        world.spawn_many(chosen[0], zombie)
        world.spawn_many(chosen[1], guard).patrol(chosen[3, :4])
        walkers = world.spawn_many(chosen[2])
        walkers[:4].move_to(chosen[3, :4])
        walkers[4:7].wander()
        walkers[7:].flee(player)
        others = world.agents[~world.agents.external]
        others[world.random.permutation(len(others))[_POPULATION:]].despawn()
        if second % 10 == 0:
            crate.move_to(chosen[3, 1])
            door.is_open = not door.is_open
        world.step(1)
    return max(resident_bytes() - settled, 0)
