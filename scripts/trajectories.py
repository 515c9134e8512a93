"""Play a dozen varied scenes, and print a hash of each one's trajectories and events.

Run it before and after a change that should alter no result, and compare the two outputs. It reads public values only,
so unlike `state_hash` it does not depend on how the world is stored.
"""

import hashlib
from collections.abc import Callable

import numpy as np

import navai
from benchmarks.scenes import Box, floor_with
from navai import tactics
from navai.behaviours import Civilian, Guard, Shooter, Zombie

Between = Callable[[int], object]
Scene = Callable[[navai.World], Between | None]
_READ = "position velocity facing health stance move_status goal awareness last_known_position claimed_point state"
_STEPS, _STEP = 360, 1 / 30


class _Phoenix(navai.AgentBehaviour):
    lives = navai.column("int8", 2)

    def update(self, agents: navai.Agents, dt: float) -> None:
        gun = navai.WeaponSettings(hitscan=True, rate=7, range=15, noise=12, friendly_fire=True)
        for agent in agents:
            if agent.alive and (enemy := agent.nearest_enemy):
                agent.look_at(enemy)
                agent.follow(enemy)
                if agent.can_see(enemy):
                    agent.fire_at(enemy, gun, 30)

    def on_death(self, agents: navai.Agents) -> None:
        agents.lives -= 1
        agents[agents.lives > 0].health = 60
        agents[agents.lives <= 0].despawn()


def _points(world: navai.World, count: int) -> np.ndarray:
    return world.mesh.random_points(count, seed=int(world.random.integers(1000)))


def _intruder(world: navai.World) -> Between:
    player = world.spawn((0, 0, 0), team="player", external=True)
    player.health = 1e6
    return lambda step: setattr(player, "position", (14 * np.sin(step / 70), 0, 9 * np.cos(step / 45)))


def crowd(world: navai.World) -> Between:
    agents = world.spawn_many(_points(world, 300))
    return lambda step: step % 150 or agents.move_to(_points(world, 300))


def lasting_orders(world: navai.World) -> None:
    agents = world.spawn_many(_points(world, 40))
    agents[:10].patrol(_points(world, 4), stops=[1, 2], pause=(0.2, 1))
    agents[10:20].wander(6)
    agents[20:30].flee(agents[:10], 8)
    agents[30:35].flee((0, 0, 0))
    agents[35:].follow(agents[0])


def search(world: navai.World) -> None:
    tactics.search(world.spawn_many(_points(world, 5)), (0, 0, 0), radius=12)


def patrols(world: navai.World) -> Between:
    for guard in world.spawn_many(_points(world, 12), Guard()):
        guard.patrol(_points(world, 3), stops=[0])
    return _intruder(world)


def noises_and_clues(world: navai.World) -> Between:
    world.spawn_many(_points(world, 10), Guard())
    world.add_clue(_points(world, 1)[0])
    return lambda step: step % 100 or world.make_noise(_points(world, 1)[0], 20)


def horde(world: navai.World) -> Between:
    world.spawn_many(_points(world, 600), Zombie())
    world.spawn_many(_points(world, 8), Guard(), team="law")
    return _intruder(world)


def gunfight(world: navai.World) -> None:
    for team in ("red", "blue"):
        world.spawn_many(_points(world, 8), Shooter(), team=team)


def panic(world: navai.World) -> Between:
    world.spawn_many(_points(world, 40), Civilian())
    world.spawn_many(_points(world, 3), Zombie(), team="dead")
    return _intruder(world)


def deaths_in_hooks(world: navai.World) -> None:
    for team in ("red", "blue"):
        world.spawn_many(_points(world, 8), _Phoenix(), team=team)


def host_sight(world: navai.World) -> None:
    world.line_of_sight = lambda starts, ends, scenery: (starts[:, 0] > 3) == (ends[:, 0] > 3)
    world.add_occluder(navai.Volume.box((-3, 1, 0), (1, 3, 6)), solid=True)
    world.spawn_many(_points(world, 8), Guard(weapon={"projectile_speed": 8}), team="red")
    world.spawn_many(_points(world, 4), Shooter(), team="blue")


def edits(world: navai.World) -> Between:
    agents = world.spawn_many(_points(world, 60))
    door = world.mesh.add_door(navai.Volume.box((0, 1, 0), (0.5, 3, 12)))
    world.mesh.add_area("mud", navai.Volume.box((10, 0, 0), (6, 2, 10)))
    world.mesh.add_link((-8, 0, -8), (8, 0, 8), duration=1)
    agents[:20].area_filter = navai.AreaFilter(forbid=["mud"])
    crate = world.mesh.add_box_obstacle((-12, 0.5, 0), (2, 1, 2))
    agents.wander(20)

    def between(step: int) -> None:
        if step % 40 == 0:
            door.is_open = not door.is_open
            crate.move_to((-12, 0.5, step / 40 - 4))

    return between


def rewinding(world: navai.World) -> Between:
    walk, saved = patrols(world), list[navai.Snapshot]()
    world.spawn_many(_points(world, 20), Zombie())

    def between(step: int) -> None:
        walk(step)
        if step % 90 == 30:
            saved.append(world.snapshot())
            world.agents[-1].despawn()
        if step % 90 == 60:
            world.restore(saved[-1])

    return between


SCENES: tuple[Scene, ...] = (
    *(crowd, lasting_orders, search, patrols, noises_and_clues, horde),
    *(gunfight, panic, deaths_in_hooks, host_sight, edits, rewinding),
)


def played(scene: Scene) -> str:
    """A scene's name, its hash and its number of events."""
    pillars = [Box("wall", x, z, 3, 1) for x in (-15, -6, 6) for z in (-12, -4, 4, 12)]
    world = navai.World(navai.bake(floor_with((-20, -20), (20, 20), pillars)), seed=1)
    between, digest, count = scene(world), hashlib.sha256(), 0
    for step in range(_STEPS):
        if between:
            between(step)
        for event in world.step(_STEP):
            count += 1
            other = event.other and event.other.id
            digest.update(repr((event.kind, event.agent.id, other, event.value, event.point)).encode())
        for name in _READ.split():
            digest.update(getattr(world.agents, name).tobytes())
    return f"{scene.__name__:18}{digest.hexdigest()[:16]} {count:6,} events"


if __name__ == "__main__":
    for each in SCENES:
        print(played(each), flush=True)
