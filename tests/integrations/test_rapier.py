import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import navai
from tests.scenes import box, floor, level, quad, ramp

rapier3d = pytest.importorskip("rapier3d")

from navai.integrations.rapier import Physics  # noqa: E402

CHECKOUT = Path(__file__).parents[2]
DT = 1 / 60
SHEET = quad((3, 0, -6), (3, 0, 6), (3, 3, 6), (3, 3, -6))


def physics_on(*parts, **named_parts):
    return Physics(navai.World(navai.bake(level(floor(-6, -6, 6, 6), *parts, **named_parts), threads=1), threads=1))


def run(physics, steps):
    for _ in range(steps):
        physics.world.step(DT)
        physics.step(DT)


def walk(physics, character, velocity, steps):
    for _ in range(steps):
        character.move(velocity, DT)
        run(physics, 1)
    return character.feet


def reach(physics, z=0):
    """How far along x a character gets from 0, of 4 m."""
    physics.step(DT)
    return walk(physics, physics.add_character((0, 0, z)), (16, 0, 0), 15)[0]


def test_only_solid_triangles_stop_a_character():
    tags = ("", "[see_through]", "[ignore]", "[volume unwalkable]")
    physics = physics_on(
        **{f"Wall {n} {tag}": box((2, 0, 2 * n - 4), (3, 2, 2 * n - 2.5)) for n, tag in enumerate(tags)}
    )
    assert [reach(physics, 2 * n - 3.25) for n in range(4)] == pytest.approx([1.68, 1.68, 4, 4], abs=0.02)


def test_geometry_blocks_while_it_is_there():
    physics = physics_on(Wall=box((2, 0, -1), (3, 2, 1)))
    shed = physics.world.mesh.add_geometry(level(box((1, 0, -1), (1.5, 2, 1))))
    assert reach(physics) == pytest.approx(0.68, abs=0.02)
    shed.remove()
    physics.world.mesh.remove_geometry("Wall")
    assert reach(physics, 0.8) == pytest.approx(4)


def test_doors_obstacles_solid_occluders_and_barriers_block_while_they_are_there():
    physics = physics_on(**{"Gate [door]": box((2, 0, -1), (2.1, 2, 1))})
    world, slab = physics.world, navai.Volume.box((1.5, 1, 0), (1, 2, 2))
    assert reach(physics) == pytest.approx(1.68, abs=0.02)
    world.mesh.door("Gate").is_open = True
    world.add_occluder(slab, name="smoke")
    assert reach(physics) == pytest.approx(4)
    for add in (world.mesh.add_obstacle, lambda volume: world.add_occluder(volume, solid=True)):
        thing = add(slab)
        assert reach(physics) == pytest.approx(0.68, abs=0.02)
        thing.move_to((1.8, 1, 0))
        assert reach(physics) == pytest.approx(0.98, abs=0.02)
        thing.move_to(navai.Volume.cylinder((3, 1, 0), 0.5, 2))
        assert reach(physics) == pytest.approx(2.18, abs=0.02)
        thing.remove()
        assert reach(physics) == pytest.approx(4)
    physics.add_barrier(slab)
    assert reach(physics) == pytest.approx(0.68, abs=0.02)


def test_a_closing_door_pushes_a_character_aside_but_not_through_the_wall():
    physics = physics_on(SHEET)
    door = physics.world.add_occluder(navai.Volume.box((0, 1, 0), (1, 2, 4)), solid=True)
    character, seen = physics.add_character((1.5, 0, 0)), []
    for x in np.linspace(0, 2.5, 50):
        door.move_to((x, 1, 0))
        seen.append(walk(physics, character, (0, 0, 0), 1)[0])
    assert seen[30] == pytest.approx(2.5 * 29 / 49 + 0.8, abs=0.06)
    assert max(seen) < 2.71


def test_a_living_agent_blocks_and_a_dead_or_despawned_one_does_not():
    physics = physics_on()
    world = physics.world
    first = world.spawn((2, 0, 0))
    saved = world.snapshot()
    assert reach(physics) == pytest.approx(2 - first.radius - 0.32, abs=0.05)
    first.health = 0
    assert reach(physics) == pytest.approx(4)
    world.restore(saved)
    assert reach(physics) < 1.5
    world.agents.despawn()
    assert reach(physics) == pytest.approx(4)


def test_a_character_that_falls_on_a_crowd_reaches_the_floor():
    physics = physics_on()
    physics.world.spawn_many([(x, 0, z) for x in (-0.8, 0, 0.8) for z in (-0.8, 0, 0.8)])
    character = physics.add_character((0.05, 2.5, 0))
    assert walk(physics, character, (0.5, -5, 0), 45)[1] == pytest.approx(0, abs=0.01)


def test_agents_that_press_a_character_against_a_sheet_move_it_neither_through_nor_up():
    physics = physics_on(SHEET)
    character = physics.add_character((2, 0, 0))
    horde = physics.world.spawn_many([(x, 0, z) for x in (-1, 0, 1) for z in (-1, 0, 1)])
    horde.move_to((2.6, 0, 0))
    trail = np.array([walk(physics, character, (0, 0, 0), 1) for _ in range(120)])
    assert 2.3 < trail[:, 0].max() < 2.71
    assert np.abs(trail[:, 1]).max() < 0.02


def test_of_five_thousand_agents_only_those_near_something_have_bodies():
    mesh = navai.bake(level(floor(-50, -50, 50, 50)), cell_size=0.4, threads=1)
    world = navai.World(mesh)
    horde = world.spawn_many(mesh.random_points(5000, seed=1))
    world.spawn((-30, 0, 20), external=True)
    physics = Physics(world)
    character, crate = physics.add_character((0, 0, 0)), physics.add_box((30, 0.5, 30), (6, 1, 1))
    physics.follow(DT)
    outside = [
        np.abs(horde.position - at) - half for at, half in ((character.feet, 0.3), (crate.position, (3, 0, 0.5)))
    ]
    gaps = np.min(
        [each[:, ::2].max(axis=1) for each in (*outside, np.abs(horde.position - (-30, 0, 20)) - 0.4)], axis=0
    )
    embodied = np.isin(horde.id, physics.embodied.id)
    assert embodied[gaps < 0.8].all()
    assert not embodied[gaps > 1.5].any()
    assert len(physics.rapier.colliders) == embodied.sum() + 2 < 60


def test_an_agent_pushes_a_bag_along_the_floor():
    physics = physics_on()
    bag = physics.add_box((0, 0.1, 0), (0.4, 0.2, 0.4), mass=5)
    physics.world.spawn((-1.5, 0, 0)).move_to((3, 0, 0))
    run(physics, 100)
    assert bag.position[0] > 0.4
    assert bag.position[1] > 0.09


@pytest.mark.parametrize(("mass", "least", "most"), [(5, 1.5, 5), (30, 1, 4), (500, 0, 0.01)])
def test_a_character_pushes_what_is_not_too_heavy(mass, least, most):
    physics = physics_on()
    crate = physics.add_box((1, 0.4, 0), (0.8, 0.8, 0.8), mass=mass)
    physics.step(DT)
    feet = walk(physics, physics.add_character((0, 0, 0)), (2, 0, 0), 70)
    assert least - 0.01 <= crate.position[0] - 1 <= most
    assert feet[0] < crate.position[0] - 0.6


def test_a_hard_thrown_coin_bounces_off_a_sheet_reports_the_blow_and_comes_to_rest():
    physics = physics_on(SHEET)
    coin = physics.add_ball((0, 1, 0), 0.02, mass=0.01, velocity=(40, 0, 0), bounce=0.05)
    impacts = []
    for _ in range(240):
        physics.step(DT)
        impacts.append(coin.impact)
    assert max(impacts[:3]) < 0.2
    assert max(impacts[3:7]) > 20
    assert coin.resting
    assert coin.position[0] < 3
    assert coin.position[1] == pytest.approx(0.02, abs=0.01)
    assert coin.matrix @ (0, 0, 0, 1) == pytest.approx([*coin.position, 1])


def test_a_body_can_be_pushed_placed_and_removed():
    physics = physics_on()
    ball = physics.add_ball((0, 5, 0), 0.2, mass=4)
    ball.push((8, 0, 0))
    ball.position = (0, 9, 1)
    run(physics, 30)
    assert ball.position == pytest.approx((1, 9 - 9.81 / 8, 1), abs=0.03)
    ball.remove()
    run(physics, 1)
    assert not ball.exists
    with pytest.raises(navai.StaleHandleError, match="removed"):
        ball.push((1, 0, 0))


def test_a_host_keeps_its_own_world_colliders_and_loop():
    host = rapier3d.PhysicsWorld(gravity=(0, -9.81, 0))
    host.add_collider(rapier3d.Collider.cuboid(6, 0.5, 6).translation((0, -0.5, 0)))
    host.add_collider(rapier3d.Collider.cuboid(0.5, 2, 1).translation((1, 0, 4)).sensor(True))
    ball = host.add_body(rapier3d.RigidBody.dynamic(translation=(0, 0.3, 0)), [rapier3d.Collider.ball(0.3)])
    world = physics_on().world
    world.spawn((-1.5, 0, 0)).move_to((3, 0, 0))
    physics = Physics(world, host, level=False)
    character = physics.add_character((0, 0, 4))
    for _ in range(70):
        character.move((3, 0, 0), DT)
        world.step(DT)
        physics.follow(DT)
        host.step()
    assert physics.rapier is host
    assert host.rigid_bodies[ball].translation.x > 0.5
    assert character.feet == pytest.approx((3.5, 0, 4), abs=0.02)


def test_ground_made_of_huge_triangles_is_still_smooth():
    plain = navai.NavMesh.from_level(level(floor(-1000, -1000, 1000, 1000)))
    physics = Physics(navai.World(plain))
    character = physics.add_character((-4, 0, -2))
    trail = np.array([walk(physics, character, (4, 0, 3), 1) for _ in range(60)])
    assert trail[-1] == pytest.approx((0, 0, 1), abs=0.01)
    assert np.abs(trail[:, 1]).max() < 0.003


def test_a_character_wedged_between_steep_faces_can_stand():
    physics = physics_on(ramp(-2, -2, 0, 2, 5, 1), ramp(0, -2, 2, 2, 1, 5))
    character, velocity = physics.add_character((0.4, 3.5, 0)), np.zeros(3)
    for _ in range(90):
        velocity = character.move(velocity - (0, 20 * DT, 0), DT)
    assert character.grounded
    assert character.feet[1] == pytest.approx(1 + 0.3 * (5**0.5 - 1), abs=0.06)


def test_rays_and_sweeps_report_what_they_touch():
    physics = physics_on(SHEET)
    hit = physics.raycast((0, 1, 0), (5, 0, 0))
    assert (hit.distance, *hit.point, *hit.normal) == pytest.approx((3, 3, 1, 0, -1, 0, 0), abs=1e-4)
    assert physics.raycast((0, 1, 0), (1, 0, 0), 2.9) is None
    character = physics.add_character((0, 0, 0))
    assert character.sweep((1, 0, 0), (5, 0, 0)).distance == pytest.approx(1.7, abs=1e-3)
    assert character.sweep((1, 3.1, 0), (5, 3.1, 0)) is None


def test_bad_arguments_are_named():
    physics = physics_on()
    character, here = physics.add_character((0, 0, 0)), (0, 1, 0)
    for name, call in {
        "world": lambda: Physics(physics.world.mesh),
        "rapier": lambda: Physics(physics.world, "mine"),
        "dt": lambda: physics.step(1),
        "centre": lambda: physics.add_ball((0, np.nan, 0), 1),
        "size": lambda: physics.add_box(here, (1, 0, 1)),
        "mass": lambda: physics.add_ball(here, 1, mass=0),
        "bounce": lambda: physics.add_ball(here, 1, bounce="high"),
        "height": lambda: physics.add_character(here, height=0.2),
        "volume": lambda: physics.add_barrier(here),
        "direction": lambda: physics.raycast(here, (0, 0, 0)),
        "velocity": lambda: character.move((1, 0), DT),
    }.items():
        with pytest.raises(navai.ArgumentError, match=rf"^{name}\b"):
            call()
    assert len(physics.rapier.colliders) == 1


def test_without_rapier_the_import_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapier3d", None)
    with pytest.raises(ImportError, match=r"navai\[rapier\]"):
        runpy.run_path(str(Path(navai.__file__).parent / "integrations/rapier/_engine.py"))


def test_the_example_knocks_its_crates_down(capsys):
    runpy.run_path(str(CHECKOUT / "examples/rapier_crates.py"))
    assert int(capsys.readouterr().out.split()[0]) >= 7


def test_the_page_runs_as_written(monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    names = {}
    for program in re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/rapier.md").read_text("utf-8"), re.DOTALL):
        exec(program, names)
    assert names["player"].grounded
    assert names["crate"].resting


def ahead(physics, z=0):
    """How far a ray gets along x from 0, at knee height."""
    hit = physics.raycast((0, 0.5, z), (1, 0, 0))
    return round(hit.distance, 3) if hit else None


def test_what_is_added_shut_or_put_somewhere_is_solid_before_any_step():
    physics = physics_on(**{"Gate [door open]": box((5, 0, -1), (5.1, 2, 1))})
    world, character = physics.world, physics.add_character((0, 0, 0))
    run(physics, 5)
    assert ahead(physics) is None
    world.mesh.door("Gate").is_open = False
    assert ahead(physics) == 5
    obstacle = world.mesh.add_box_obstacle((4.5, 1, 0), (1, 2, 2))
    assert character.sweep((0, 0, 0), (6, 0, 0)).distance == pytest.approx(3.7, abs=0.01)
    occluder = world.add_occluder(navai.Volume.box((3.5, 1, 0), (1, 2, 2)), solid=True)
    assert ahead(physics) == 3
    crate = physics.add_box((2.5, 0.5, 0), (1, 1, 1), mass=50)
    assert ahead(physics) == 2
    crate.position = (2.5, 0.5, 4)
    assert (ahead(physics), ahead(physics, 4)) == (3, 2)
    occluder.remove(), obstacle.remove(), crate.remove()
    assert (ahead(physics), ahead(physics, 4)) == (5, None)
    physics.add_barrier(navai.Volume.box((1.5, 1, 0), (1, 2, 2)))
    character.move((10, 0, 0), 0.3)
    assert character.feet[0] == pytest.approx(0.68, abs=0.02)


def test_an_obstacle_that_moved_before_a_query_is_taken_in_by_the_next_step():
    physics = physics_on()
    obstacle = physics.world.mesh.add_box_obstacle((2.5, 1, 0), (1, 2, 2))
    run(physics, 3)
    obstacle.move_to((4.5, 1, 0))
    ahead(physics)
    run(physics, 1)
    assert ahead(physics) == 4


def test_a_restore_puts_solids_back_at_once_and_flings_nothing():
    physics = physics_on()
    world = physics.world
    agent, leaf = world.spawn((0, 0, 3)), world.add_occluder(navai.Volume.box((2.5, 1, 0), (1, 2, 2)), solid=True)
    balls = physics.add_ball((0.55, 0.2, 3), 0.2), physics.add_ball((1.85, 0.2, 0), 0.2)
    saved = world.snapshot()
    agent.teleport((-0.45, 0, 3))
    leaf.move_to((2.95, 1, 0))
    run(physics, 30)
    world.restore(saved)
    assert ahead(physics) == 2
    for _ in range(10):
        run(physics, 1)
        assert max(np.linalg.norm(ball.velocity) for ball in balls) < 1


def test_the_embodied_can_be_used_after_one_of_them_has_gone():
    physics = physics_on()
    first, second = physics.world.spawn_many([(0, 0, 1), (0, 0, -1)])
    physics.add_ball((0, 0.2, 0), 0.2)
    run(physics, 1)
    first.despawn()
    assert physics.embodied.id.tolist() == [second.id]


@pytest.mark.parametrize("change", ["move the crate", "remove the crate", "remove the shelf"])
def test_what_sleeps_on_something_falls_when_that_goes(change):
    physics = physics_on()
    shelf = physics.world.mesh.add_box_obstacle((0, 0.5, 0), (2, 1, 2))
    crate, top = physics.add_box((0, 1.5, 0), (1, 1, 1)), physics.add_box((0, 2.25, 0), (0.5, 0.5, 0.5))
    run(physics, 240)
    if change == "move the crate":
        crate.position = (4, 0.5, 4)
    else:
        (crate if change == "remove the crate" else shelf).remove()
    run(physics, 60)
    assert top.position[1] == pytest.approx(1.25, abs=0.05)


def _yard():
    """A character who walks through a stack, among agents and past a platform, and a function that plays it."""
    physics = physics_on()
    world, player = physics.world, physics.add_character((-3, 0, 0))
    platform = world.add_occluder(navai.Volume.box((0, 0.2, 3), (2, 0.4, 2)), solid=True)

    def play(steps):
        for _ in range(steps):
            player.move((3, -5, 0), 1 / 60)
            platform.move_to((world.time, 0.2, 3))
            world.step(1 / 60)
            physics.step(1 / 60)
        return world.state_hash(), player.feet.tolist(), [body.matrix.tolist() for body in physics.bodies]

    return world, physics, play


def test_bodies_and_characters_go_back_with_the_world_and_the_run_repeats(tmp_path):
    world, physics, play = _yard()
    stack = [physics.add_box((0, 0.3 + 0.6 * row, 0.05 * row), (0.6, 0.6, 0.6)) for row in range(4)]
    physics.add_box((0, 0.7, 3), (0.5, 0.5, 0.5))
    world.spawn_many([(3, 0, 0.3), (3, 0, -0.5)]).move_to((-4, 0, 0))
    middle = play(60)
    assert not stack[3].resting
    world.snapshot().save(tmp_path / "yard.snapshot")
    saved, end = world.snapshot(), play(60)
    stack[0].remove()
    ball = physics.add_ball((0, 3, 0), 0.2)

    world.restore(saved)
    assert (stack[0].exists, ball.exists, physics.body(stack[0].id)) == (True, False, stack[0])
    assert play(0) == middle != end == play(60)
    assert physics.add_ball((0, 3, 0), 0.2).id == ball.id
    assert not ball.exists

    world, physics, play = _yard()
    world.restore(navai.Snapshot.load(tmp_path / "yard.snapshot"))
    assert play(60) == end


def test_taking_snapshots_does_not_change_the_run():
    ends = []
    for stride in (1, 80):
        _, physics, play = _yard()
        for row in range(3):
            physics.add_box((0, 0.3 + 0.6 * row, 0), (0.6, 0.6, 0.6))
        ends.append([play(stride) for _ in range(80 // stride)][-1])
    assert ends[0] == ends[1]
