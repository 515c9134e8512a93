"""A host that has a say in sight, or moves the bodies itself."""

import numpy as np
import pytest

import navai
from navai.behaviours import Guard
from tests.scenes import box
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, run


class Screen:
    """A wall across z = 5 from x = -1 to 30, which only the host knows of."""

    def __init__(self, top=9.0, stops=("opaque", "solid")):
        self.top, self.stops, self.asked = top, stops, 0

    def __call__(self, starts, ends, scenery):
        self.asked += len(starts)
        crossing = (starts[:, 2] < 5) != (ends[:, 2] < 5)
        share = (5 - starts[:, 2]) / np.where(crossing, ends[:, 2] - starts[:, 2], 1)
        x, y, _ = (starts + (ends - starts) * share[:, None]).T
        return ~(crossing & (x > -1) & (y < self.top) & (scenery in self.stops))


def standoff(screen, behaviour=None):
    world = empty_world()
    world.line_of_sight = screen
    return world, world.spawn((0, 0, 0), behaviour or Watcher()), add_player(world, (1, 0, 10))


def test_meters_checks_and_explanations_all_heed_the_host():
    world, guard, player = standoff(Screen())
    clue = world.add_clue((2, 0, 8))
    run(world, 3)
    assert (guard.awareness, guard.can_see(player), guard.can_shoot(player), clue.found) == (0, False, False, False)
    assert "head, chest and waist hidden by `the host's line_of_sight`" in str(world.explain_sight(guard, player))
    player.position, clue.position = (-4, 0, 10), (-2, 0, 6)
    run(world, 4)
    assert (guard.awareness, guard.can_see(player), guard.can_shoot(player), clue.found) == (1, True, True, True)


def test_a_host_is_told_sight_from_shots_and_stops_shots_in_flight():
    world, guard, player = standoff(Screen(stops=["solid"]))
    assert (guard.can_see(player), guard.can_shoot(player)) == (True, False)
    for hitscan in (True, False):
        guard.shoot(player.eye_position, navai.WeaponSettings(range=30, spread=0, hitscan=hitscan), 10)
    run(world, 2)
    assert (player.health, len(world.projectiles)) == (100, 0)
    world.line_of_sight = None
    guard.shoot(player.eye_position, navai.WeaponSettings(range=30, spread=0, hitscan=True), 10)
    assert player.health == 90


@pytest.mark.parametrize("top", [1.35, 9])
def test_a_crowd_senses_through_a_hosts_wall_exactly_as_through_an_occluder(top):
    hosted, occluded = empty_world(), empty_world()
    hosted.line_of_sight = Screen(top)
    occluded.add_occluder(navai.Volume.box((14.5, top / 2, 5), (31, top, 1e-4)))
    for world in (hosted, occluded):
        for seed, team in enumerate(("red", "blue")):
            world.spawn_many(
                world.mesh.random_points(70, seed=seed), Watcher(vision={"rays_needed": 2}), team=team
            ).wander()
        run(world, 2)
    assert 0.3 < (hosted.agents.awareness > 0).mean() < 1
    assert np.array_equal(hosted.agents.awareness, occluded.agents.awareness)


def test_the_host_is_not_asked_about_what_the_level_hides():
    world = navai.World(bake(box((-5, 0, 2), (5, 4, 3))))
    world.line_of_sight = screen = Screen()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 10))
    run(world, 1)
    assert (guard.can_see(player), screen.asked) == (False, 0)


@pytest.mark.parametrize("function", [lambda *_: True, lambda *_: [None] * 3, lambda *_: 1 / 0])
def test_a_faulty_function_raises_and_leaves_the_world_usable(function):
    world, guard, player = standoff(function)
    with pytest.raises((navai.ArgumentError, ZeroDivisionError)):
        guard.can_see(player)
    with pytest.raises(navai.BehaviourError, match=r"world\.line_of_sight failed"):
        run(world, 1)
    with pytest.raises(navai.ArgumentError, match="line_of_sight must be a function"):
        world.line_of_sight = True
    world.line_of_sight = None
    run(world, 1)
    assert guard.awareness > 0


def test_a_run_in_which_the_function_raised_replays(tmp_path):
    world, _, _ = standoff(lambda *_: 1 / 0)
    with world.record(tmp_path / "run"):
        with pytest.raises(navai.BehaviourError):
            run(world, 1)
        world.line_of_sight = None
        run(world, 1)
    assert navai.Replay(tmp_path / "run").first_divergence() is None


class Aiming(Guard):
    curious = False

    def update(self, agents, dt):
        if self.curious:
            agents.health -= agents.can_shoot(agents.nearest_enemy)


def test_a_recording_keeps_the_hosts_answers_and_says_when_it_needs_others(tmp_path, monkeypatch):
    world, guard, player = standoff(screen := Screen(), Aiming())
    with world.record(tmp_path / "run", keyframe_every=10):
        for step in range(24):
            screen.top = 0 if step % 12 > 5 else 9
            guard.fire_at(player, navai.WeaponSettings(range=30, hitscan=True), 1)
            guard.correct_position(guard.position + np.array([0.001, 0, 0]))
            world.step(STEP)
    assert guard.awareness > 0
    assert player.health < 100
    replay = navai.Replay(tmp_path / "run")
    assert replay.first_divergence() is None
    assert (replay.world.state_hash(), replay.world.line_of_sight) == (world.state_hash(), None)
    monkeypatch.setattr(Aiming, "curious", True)
    assert "lines of sight that the host was not asked for" in navai.Replay(tmp_path / "run").first_divergence().reason


@pytest.fixture(scope="module")
def maze():
    return bake(box((-20, 0, -0.1), (8, 3, 0.1)), box((-6, 0, 8), (20, 3, 9)), box((-18, 2.5, -18), (-10, 2.7, -10)))


def test_bodies_that_the_host_moves_keep_their_routes_and_arrive(maze):
    world, random = navai.World(maze), np.random.default_rng(1)
    walkers = world.spawn_many(maze.random_points(12, seed=1, centre=(0, 0, -6), radius=3))
    walkers.max_speed = 5
    walkers.move_to((10, 0, 15))
    world.step(0.2)
    bodies = walkers.position
    for _ in range(520):
        world.step(STEP)
        bodies = walkers.position - 0.2 * walkers.velocity * STEP + random.normal(0, 0.01, (12, 3))
        velocity = walkers.velocity
        walkers.correct_position(bodies)
        assert walkers.has_route.all()
        assert np.array_equal(walkers.velocity, velocity)
        assert np.abs(walkers.position - bodies).max() < 0.06
    assert (walkers.move_status == navai.MoveStatus.ARRIVED).all()
    assert walkers.distance_to((10, 0, 15)).max() < 4


def test_a_body_that_the_host_holds_back_is_stuck(maze):
    world = navai.World(maze)
    walker = world.spawn((0, 0, -6))
    walker.move_to((10, 0, -6))
    for _ in range(240):
        world.step(STEP)
        walker.correct_position((0, 0, -6))
    assert (walker.move_status, walker.velocity[0]) == (navai.MoveStatus.STUCK, pytest.approx(2))


@pytest.mark.parametrize(
    ("start", "body", "stands", "keeps_route"),
    [
        ((0, 0, -1), (0.5, 1.2, -2), (0.5, 0, -2), True),  # In the air.
        ((0, 0, -1), (0, 0, -0.3), (0, 0, -0.55), True),  # Against a wall.
        ((0, 0, -1), (0, 0, 1), (0, 0, 1), False),  # Through it.
        ((-12, 0, -12), (-12, 2.7, -12), (-12, 2.7, -12), False),  # On the deck above.
        ((0, 0, -1), (15, 0, 15), (15, 0, 15), False),
        ((0, 0, -1), (1e9, -1e9, 0), (0, 0, -1), True),  # Out of the world.
    ],
)
def test_an_agent_goes_as_near_to_its_body_as_it_can(maze, start, body, stands, keeps_route):
    world = navai.World(maze)
    walker = world.spawn(start)
    walker.move_to((15, 0, -15))
    world.step(1e-3)
    walker.correct_position(body)
    assert walker.position == pytest.approx(stands, abs=0.15)
    assert (walker.has_route, walker.goal.tolist()) == (keeps_route, [15, 0, -15])
    world.restore(world.snapshot())
