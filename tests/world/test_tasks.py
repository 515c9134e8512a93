"""Tasks last, advance by themselves, and have one status, with or without a behaviour."""

import numpy as np
import pytest

import navai
from navai import EventKind, tactics
from navai.tree import FAILURE, RUNNING, SUCCESS, condition, reactive_fallback, sequence, task
from tests.scenes import box
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, run, run_until, times_of

RIFLE = navai.WeaponSettings(hitscan=True, rate=4, spread=0, range=9)
WITH_AND_WITHOUT = pytest.mark.parametrize("behaviour", [lambda: None, Watcher], ids=["bare", "with a behaviour"])


def finish(world, agent, limit=30):
    assert (agent.task_status, agent.task_done) == (RUNNING, False)
    return run_until(world, lambda: agent.task_done, limit)


def walled_in():
    """Nobody can get onto the block."""
    return navai.World(bake(box((-2, 0, 7), (2, 1.5, 11))))


def test_a_plain_order_has_the_same_status():
    world = walled_in()
    agent = world.spawn((0, 0, 0))
    assert (agent.task_status, agent.task_name) == (SUCCESS, "")
    for goal, outcome in (((5, 0, 0), SUCCESS), ((0, 1.5, 9), FAILURE)):
        agent.move_to(goal)
        finish(world, agent)
        assert agent.task_status is outcome
    for seconds, outcome in ((1, FAILURE), (9, SUCCESS)):
        agent.move_to((-5, 0, 0))
        world.step(seconds)
        agent.stop()
        assert agent.task_status is outcome
    agent.health = 0
    assert agent.task_status is FAILURE


def test_a_group_reads_each_ones_task():
    world = empty_world()
    agents = world.spawn_many([(x, 0, 0) for x in range(0, 10, 2)])
    agents[0].patrol([(0, 0, 0), (0, 0, 5)])
    agents[1].wander()
    agents[2].flee((4, 0, 1))
    tactics.search(agents[3], (6, 0, 0), seconds=0.5)
    assert agents.task_name.tolist() == ["patrol", "wander", "flee", "search", ""]
    world.step(0.6)
    assert agents.task_status.tolist() == [RUNNING, RUNNING, RUNNING, FAILURE, SUCCESS]


@WITH_AND_WITHOUT
def test_looking_round_sweeps_a_circle_on_the_spot_however_often_it_is_ordered(behaviour):
    world = empty_world()
    agent, bearings = world.spawn((0, 0, 0), behaviour()), []
    agent.move_to((9, 0, 0))
    agent.look_round(4)
    while not agent.task_done:
        agent.look_round(4)
        world.step(STEP)
        bearings.append(np.arctan2(*agent.facing[::2]))
    assert world.time == pytest.approx(4, abs=0.11)
    assert np.degrees(np.ptp(np.unwrap(bearings))) == pytest.approx(360, abs=25)
    assert (agent.task_status, agent.distance_to((0, 0, 0))) == (SUCCESS, pytest.approx(0, abs=1e-3))


@WITH_AND_WITHOUT
@pytest.mark.parametrize(("place", "walk", "outcome"), [((6, 0, 0), 6, SUCCESS), ((0, 1.5, 8), 6.6, FAILURE)])
def test_investigating_is_a_walk_and_then_a_look(behaviour, place, walk, outcome):
    world = walled_in()
    agent = world.spawn((0, 0, 0), behaviour())
    agent.investigate(place, seconds=2)
    world.step(walk / 2 + 1.2)
    assert agent.time_looking == pytest.approx(1, abs=0.25)
    finish(world, agent)
    assert world.time == pytest.approx(walk / 2 + 2.2, abs=0.3)
    assert (agent.task_status, agent.distance_to((0, 0, 0))) == (outcome, pytest.approx(walk, abs=0.3))


def test_with_no_place_an_investigation_follows_each_new_noise_by_itself():
    world = empty_world()
    agent = world.spawn((0, 0, 0), Watcher())
    world.make_noise((6, 0, 0))
    agent.investigate()
    world.step(4)
    world.make_noise((6, 0, -5))
    assert agent.just_sensed
    world.step(0.5)
    assert not agent.just_sensed
    assert finish(world, agent) == pytest.approx(5 / 2 + 3 - 0.3, abs=0.4)
    assert agent.distance_to((6, 0, -5)) < 0.3


@WITH_AND_WITHOUT
def test_one_order_to_engage_closes_in_and_fires_at_the_weapons_rate_until_the_target_dies(behaviour):
    world = empty_world()
    agent, player = world.spawn((0, 0, 0), behaviour()), add_player(world, (0, 0, 14))
    agent.engage(player, RIFLE, 5)
    fired = times_of(EventKind.FIRED, run(world, 9))
    assert fired[0] == pytest.approx((14 - 9) / 2, abs=0.3)
    assert len(fired) == 20
    assert fired[-1] - fired[0] == pytest.approx(19 / 4, abs=0.11)
    assert agent.distance_to(player) == pytest.approx(6, abs=0.45)
    assert (agent.task_status, player.alive) == (SUCCESS, False)


def test_blows_are_struck_at_their_rate_and_no_weapon_only_keeps_a_range():
    world = empty_world()
    brawler, shadow = world.spawn_many([(0, 0, 3), (1, 0, 0)])
    player = add_player(world, (0, 0, 0))
    brawler.engage(player, navai.MeleeSettings(wind_up=0.5, cooldown=0.5), 10)
    shadow.engage(player, None, distance=(5, 7))
    hits = times_of(EventKind.DAMAGED, run(world, 6))
    np.testing.assert_allclose(np.diff(hits), [1] * 4, atol=0.04)
    assert 5 <= shadow.distance_to(player) < 5.5
    assert shadow.facing @ (player.position - shadow.position) > 0.99 * shadow.distance_to(player)
    player.position = (-12, 0, 0)
    world.step(8)
    assert 6.5 < shadow.distance_to(player) <= 7


def test_engaging_nobody_fails_and_enemy_falls_back_on_the_nearest():
    world = empty_world()
    agents = world.spawn_many([(0, 0, 0), (5, 0, 0)], Watcher())
    assert agents[0].enemy is None
    agents.engage(agents.enemy, RIFLE, 0)
    assert agents.task_status.tolist() == [FAILURE] * 2
    seen, near = add_player(world, (-8, 0, 12)), add_player(world, (2, 0, -4))
    world.step(0.3)
    assert list(agents.enemy) == [agent.enemy for agent in agents] == [seen, near]
    agents.engage(agents.enemy, RIFLE, 0)
    near.despawn()
    world.step(0.2)
    assert agents.task_status.tolist() == [RUNNING, FAILURE]


def test_a_new_order_ends_the_firing_and_gives_back_the_gaze_unless_that_was_ordered():
    world = empty_world()
    free, told = agents = world.spawn_many([(0, 0, 0), (0, 0, -2)])
    agents.engage(add_player(world, (0, 0, 4)), RIFLE, 1)
    world.step(1)
    told.face((-1, 0, 0))
    agents.move_to(agents.position + np.array((9, 0, 0)))
    assert not times_of(EventKind.FIRED, run(world, 2))
    np.testing.assert_allclose([free.facing, told.facing], [(1, 0, 0), (-1, 0, 0)], atol=0.05)


def test_tuning_a_weapon_on_every_turn_does_not_grow_the_world():
    world = empty_world()
    agent, player, gun = world.spawn((0, 0, 0)), add_player(world, (0, 0, 15)), navai.WeaponSettings()
    sizes = []
    for turn in range(200):
        gun.spread = turn / 10
        agent.engage(player, gun, 0)
        sizes.append(world.snapshot().size)
    assert sizes[-1] <= sizes[5] + 32


def test_tasks_under_way_are_saved_and_replayed(tmp_path):
    world = empty_world()
    agents, player = world.spawn_many([(x, 0, 0) for x in range(0, 8, 2)], Watcher()), add_player(world, (0, 0, 9))
    with world.record(tmp_path / "run"):
        agents[0].engage(player, RIFLE, 1)
        agents[1].engage(player, navai.MeleeSettings(), 1)
        agents[2].investigate((9, 0, 0))
        agents[3].look_round(5)
        world.step(1)
        world.snapshot().save(tmp_path / "save")
        world.step(5)
    loaded = empty_world()
    loaded.restore(navai.Snapshot.load(tmp_path / "save"))
    loaded.step(5)
    assert loaded.state_hash() == world.state_hash()
    assert navai.Replay(tmp_path / "run").first_divergence() is None


def test_a_tree_waits_for_each_task_and_stops_one_that_is_interrupted():
    class Scout(navai.AgentBehaviour):
        tree = reactive_fallback(
            condition(lambda self, agents: agents.health < 100),
            sequence(
                task(lambda self, agents: agents.investigate((4, 0, 0), seconds=1)),
                task(lambda self, agents: agents.return_to_origin()),
                task(lambda self, agents: agents.wander()),
            ),
        )

    world, names = empty_world(), []
    scout = world.spawn((0, 0, 0), Scout())
    while scout.task_name != "wander":
        world.step(0.1)
        names.append(scout.task_name)
    assert list(dict.fromkeys(names)) == ["investigate", "", "wander"]
    assert world.time == pytest.approx(2.2 + 1 + 2.2, abs=0.5)
    scout.health = 50
    world.step(0.1)
    assert (scout.task_name, scout.move_status) == ("", navai.MoveStatus.IDLE)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (lambda agents, other: agents.engage(other, "rifle", 1), "weapon must be"),
        (lambda agents, other: agents.engage((0, 0, 0), RIFLE, 1), "target must be an agent"),
        (lambda agents, other: agents.engage(other, RIFLE, 1, distance=(5, 2)), "distance must be"),
        (lambda agents, other: agents.engage(other, RIFLE), "damage must be"),
        (lambda agents, other: agents.investigate((0, 0)), "place must be"),
        (lambda agents, other: agents.look_round(-1), "seconds must be"),
        (lambda agents, other: agents.move_to((0, np.nan, 0)), "finite"),
        (lambda agents, other: agents.fire_at(other, RIFLE, -1), "damage must be"),
        (lambda agents, other: tactics.find_cover(agents, other, radius=0), "radius must be"),
    ],
)
def test_one_agent_a_group_and_an_empty_group_refuse_alike(order, words):
    world = empty_world()
    agents, other = world.spawn_many([(0, 0, 0), (2, 0, 0)]), add_player(world, (0, 0, 5))
    for subject in (agents[0], agents, agents[:0]):
        with pytest.raises(navai.ArgumentError, match=words):
            order(subject, other)


@pytest.mark.parametrize("question", ["distance_to", "can_see", "in_frustum", "can_shoot", "can_touch"])
def test_one_agent_and_a_group_answer_alike(question):
    world = navai.World(bake(box((-2, 0, 7), (2, 3, 11))))
    agents, player = world.spawn_many(world.mesh.random_points(60, seed=2)), add_player(world, (0, 0, 12))
    agents[0].teleport((0.5, 0, 12))
    answers = getattr(agents, question)(player).tolist()
    assert [getattr(agent, question)(player) for agent in agents] == answers
    assert len(set(answers)) > 1
    assert getattr(agents[:0], question)(player).dtype == getattr(agents, question)(player).dtype


@pytest.mark.parametrize("weapon", [RIFLE, navai.MeleeSettings()])
def test_an_armed_agent_comes_within_reach_whatever_distance_it_is_given(weapon):
    world = empty_world()
    agent, player = world.spawn((0, 0, -5)), add_player(world, (0, 0, 12))
    agent.engage(player, weapon, 100, distance=15)
    finish(world, agent)
    assert not player.alive
