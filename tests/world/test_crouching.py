"""Agents crouch through low places."""

import navai
from navai import MoveStatus, Stance
from tests.scenes import box, floor, level
from tests.world.stage import rewinds_and_replays


def tunnel():
    """A corridor whose ceiling is 1.3 m high from x = 8 to 12."""
    sizes = {"rat": {"agent_radius": 0.15, "agent_height": 0.3}}
    ground = level(floor(0, 0, 20, 3), box((8, 1.3, -1), (12, 4, 4)))
    return navai.World(navai.bake(ground, crouch_height=1.1, sizes=sizes))


def test_it_ducks_before_it_would_hit_its_head_and_then_runs_on():
    world = tunnel()
    runner, rat = world.spawn((2, 0, 1)), world.spawn((2, 0, 2), size="rat")
    runner.stance, seen = Stance.RUN, []
    runner.move_to((18, 0, 1))
    rat.move_to((18, 0, 2))
    for _ in range(300):
        world.step(1 / 30)
        seen += [runner.activity] * (seen[-1:] != [runner.activity])
        assert runner.stance == Stance.CROUCH or abs(runner.position[0] - 10) > 2 + 0.35
        assert rat.stance == Stance.WALK
    assert [word for word in seen if word != "idle"] == ["run", "sneak", "run"]
    assert (runner.move_status, runner.stance) == (MoveStatus.ARRIVED, Stance.RUN)


def test_a_stance_given_under_the_ceiling_waits_and_is_saved(tmp_path):
    world = tunnel()
    walker, sneak = both = world.spawn_many([(10, 0, 1), (10, 0, 2)])
    sneak.stance = Stance.CROUCH
    world.step(0.1)
    walker.stance = Stance.RUN
    world.step(0.1)
    assert walker.stance == Stance.CROUCH

    def play():
        both.move_to([(18, 0, 1), (18, 0, 2)])
        for _ in range(6):
            world.step(1)

    rewinds_and_replays(world, play, tmp_path)
    assert both.stance.tolist() == [Stance.RUN, Stance.CROUCH]


def test_one_that_may_not_crouch_says_so():
    world = tunnel()
    proud = world.spawn((2, 0, 1))
    proud.area_filter = navai.AreaFilter(forbid="crouch")
    proud.move_to((18, 0, 1))
    world.step(1)
    assert "crouch" in str(world.explain_movement(proud))


def test_an_area_over_a_duct_leaves_it_low_and_a_body_fits_under_its_lid():
    mesh = navai.bake(level(floor(0, 0, 20, 3), box((8, 0.7, -1), (12, 0.75, 4))), crouch_height=0.6)
    mesh.add_area("mud", navai.Volume.box((10, 0, 1.5), (8, 1, 5)))
    world = navai.World(mesh)
    crawler = world.spawn((10, 0, 1.5))
    world.step(0.1)
    assert (crawler.stance, world.raycast((10, 5, 1.5), (0, -1, 0)).agent) == (Stance.CROUCH, None)
    crawler.move_to((18, 0, 1.5))
    world.step(8)
    assert (crawler.stance, crawler.height) == (Stance.WALK, 1.75)
