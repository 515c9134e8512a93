"""The demos' player and the Rapier world in the town, alone and hemmed in by 5,000 zombies, whose bodies `physics.step`
keeps in step with their agents.

The player runs in circles and jumps, with every move switched on. Ten crates lie about the streets.
"""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import navai
from benchmarks import scenes
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.timing import clocked, medians
from navai.behaviours import Zombie

_STEP = 1 / 60


def measure(run: Run) -> Iterator[Row]:
    if find_spec("rapier3d") is None:
        return
    mesh = scenes.bake_town(scenes.town())
    alone, _, _ = _times(mesh, 0, run.choose(600, 60))
    yield Row("the player's step", alone, target=Target("under", 0.0004))
    player, world, physics = _times(mesh, 5000, run.choose(600, 60))
    yield cost_row("the player's step in the horde", player, world, "navai, world.step")
    yield cost_row("physics.step in the horde", physics, world, "navai, world.step")


def _times(mesh: navai.NavMesh, zombies: int, steps: int) -> list[float]:
    """Seconds for a step of the player, the world and the physics."""
    from navai.demos.kit.player import MOVEMENT_KIT, Button, Controls, Player
    from navai.integrations.rapier import Physics

    world = navai.World(mesh, seed=1)
    agent = world.spawn(scenes.STREET, team="player", external=True)
    agent.health = 1e9
    if zombies:
        world.spawn_many(mesh.random_points(zombies, seed=1, reachable_from=scenes.STREET), Zombie())
    physics = Physics(world)
    for x, y, z in scenes.street_points(mesh, 10, seed=2):
        physics.add_box((x, y + 0.3, z), (0.6, 0.6, 0.6))
    player = Player(physics, scenes.STREET, moves=MOVEMENT_KIT, agent=agent)
    world.step(10)

    def play() -> None:
        player.step(Controls(1, turn=3, held=Button.JUMP if world.time % 2 < 0.3 else Button.NONE), _STEP)

    return medians(steps, clocked(play), clocked(partial(world.step, _STEP)), clocked(partial(physics.step, _STEP)))
