"""A run of each stock behaviour, whose recordings in `tests/data/runs` must come out the same on every platform.

`python -m tests.recording.kept_runs` records them again, which any change to how the simulation runs calls for.
"""

import navai
from navai import portable, tree
from navai.behaviours import Civilian, Fighter, Guard, Shooter, Zombie
from tests.recording.kept import DATA
from tests.scenes import box, floor, level, ramp, stairs

RUNS = DATA / "runs"
STEPS = 240


class Skirmisher(Fighter):
    """`Fighter` has leaves, but no tree."""

    tree = tree.reactive_fallback(
        tree.reactive_sequence(
            tree.condition(Fighter.has_enemy),
            tree.fallback(
                tree.sequence(tree.condition(Fighter.found_flank), tree.action(Fighter.go_to_claim)),
                tree.sequence(tree.do(Fighter.aim_and_fire), tree.action(Fighter.hold_range)),
            ),
        ),
        tree.do(Fighter.stand_down),
    )


def _points(world, count, centre, radius=4):
    return world.mesh.random_points(count, seed=int(world.random.integers(1000)), centre=centre, radius=radius)


def _guard(world, count):
    guards = world.spawn_many(_points(world, count, (20, 0, 10)), Guard(search_after_sight=True), team="law")
    guards[:2].patrol([(4, 0, 3), (22, 0, 4), (27, 2, 18)], pause=(0.2, 1))
    world.add_clue((18, 0, 12), noticed_by="law")
    thief = world.spawn((2, 0, 10), team="thief")
    thief.move_to((28, 2, 21))


def _zombie(world, count):
    world.spawn_many(_points(world, 6 * count, (22, 0, 8), 6), Zombie(), team="dead")
    world.spawn(_points(world, 1, (27, 2, 18))[0], Zombie(), team="dead").hover_height = 2.5
    living = world.spawn_many(_points(world, count, (5, 0, 10)), team="living")
    living[0].move_to((28, 2, 21))
    living[1].follow(living[0])
    living[2:].engage(world.agents[0], navai.WeaponSettings(hitscan=True, spread=5, range=20), 10)


def _civilian(world, count):
    town = world.spawn_many(_points(world, 2 * count, (18, 0, 10), 6), Civilian(), team="town")
    world.spawn((3, 0, 3), Zombie(), team="dead")
    for place in range(12):
        world.add_station("stall", (2 + place % 4 * 2, 0, 15 + place // 4 * 2), (0.5, 2))
    others = world.spawn_many(_points(world, 2 * count, (5, 0, 6)), team="town")
    others[:count].use("stall")
    others[count:].move_in_formation((22, 0, 19))
    town[0].override({"agent.speed": 2})


def _shooter(world, count):
    for team, centre in (("red", (5, 0, 8)), ("blue", (22, 0, 12))):
        world.spawn_many(_points(world, count, centre), Shooter(suppress=True, grenade_after=1), team=team)


def _fighter(world, count):
    world.spawn_many(_points(world, count, (22, 0, 8)), Skirmisher(flank_chance=1), team="red")
    mortar = navai.WeaponSettings(gravity=9.8, projectile_speed=18, range=30, blast_radius=2, lead=True, spread=8)
    world.spawn_many(_points(world, count, (6, 0, 12)), Shooter(weapon=mortar), team="blue")


CASTS = {"civilian": _civilian, "fighter": _fighter, "guard": _guard, "shooter": _shooter, "zombie": _zombie}


def set_up(name, seed=3, count=4):
    world = navai.World(navai.NavMesh.load(RUNS / "yard.nav"), seed=seed, threads=1)
    CASTS[name](world, count)
    return world


def play(world, steps=STEPS):
    """What a game does round its agents: it moves a player, makes noises and edits the level."""
    mesh = world.mesh
    player = world.spawn((16, 0, 3), team="player", external=True)
    for step in range(steps):
        if player.exists:
            player.position = (18 + 3 * portable.cos(step / 20), 0, 4 + 2 * portable.sin(step / 20))
        if step % 50 == 5:
            world.make_noise((10, 0, 3 + step % 17), 25)
        if step == 20:
            crate = mesh.add_box_obstacle((16, 0.5, 10), (3, 1, 1), yaw=33)
            mesh.add_area("mud", navai.Volume.cylinder((9, 0, 11), 2.5, 2), cost=3)
        elif step == 40:
            mesh.door("Gate").is_open = True
            mesh.add_link((11, 0, 21), (15, 0, 21), duration=0.5)
        elif step == 90:
            crate.move_to((20, 0.5, 9))
            world.add_hazard(navai.Volume.cylinder((18, 0, 8), 2, 2), 2, damage=5)
            world.add_occluder(navai.Volume.box((14, 1, 6), (2, 2, 3), yaw=-70))
        elif step == 150:
            crate.remove()
            world.explode((19, 0.5, 13), 5, 30, push=4, noise=20)
        world.step(1 / 20)


def _write():
    walls = [box((12.8, 0, z0), (13.2, 3, z1)) for z0, z1 in ((0, 4), (8, 10), (12, 15), (17, 24))]
    cover = [box((x, 0, z), (x + 1.5, 1.1, z + 1)) for x, z in ((6, 4), (8, 13), (17, 15), (21, 6), (3, 12))]
    terrace = [box((24, 0, 16), (30, 2, 24)), ramp(27, 9, 30, 16, 0, 2, "z"), stairs(20, 21, 24, 24, 0, 2, 8)]
    mesh = navai.bake(level(floor(0, 0, 30, 24), *walls, *cover, *terrace))
    mesh.add_door(navai.Volume.box((13, 1.5, 11), (0.4, 3, 2)), name="Gate")
    side = mesh.add_door(navai.Volume.box((13, 1.5, 16), (0.4, 3, 2)), name="Side")
    side.opens_for = {"law", "town", "red", "blue", "living", "thief"}
    mesh.add_link((25, 0, 15), (25, 2, 17), single_file=True, name="Ladder")
    RUNS.mkdir(exist_ok=True)
    mesh.save(RUNS / "yard.nav")
    for name in CASTS:
        world = set_up(name)
        with world.record(RUNS / f"{name}.recording", hash_every=10):
            play(world)


if __name__ == "__main__":
    from tests.recording.kept_runs import _write as write  # So that `Skirmisher` is saved under this module's name.

    write()
