import numpy as np
import pytest

import navai
from navai.behaviours import Guard, Zombie
from tests.world.stage import Timed, add_player, empty_world, plain, run

POINTS = [(0, 0, 0), (3, 0, 0), (6, 0, 0)]


def test_the_tour_of_a_world_runs_as_written():
    mesh, at, point, goal_or_goals = plain(), (0, 0, 0), (5, 0, 5), (9, 0, 9)
    points = mesh.random_points(20, seed=1)

    world = navai.World(mesh, seed=7)
    player = world.spawn(at, team="player", external=True)
    player.position = point
    player.stance = navai.Stance.CROUCH
    guard = world.spawn(at, Guard(), facing=(0, 0, 1))
    horde = world.spawn_many(points, Zombie())
    walkers = world.spawn_many(points)
    walkers.max_speed = 3.5
    walkers.move_to(goal_or_goals)
    walkers.follow(player)
    events = world.step(1 / 60)

    assert len(events.of(navai.EventKind.SPAWNED)) == 2 + len(horde) + len(walkers)
    assert walkers.position.shape == walkers.velocity.shape == (20, 3)
    assert walkers.position.dtype == walkers.velocity.dtype == np.float64
    assert (walkers.move_status == navai.MoveStatus.ARRIVED).shape == (20,)
    assert (guard.awareness, guard.state, guard.team, player.health) == (0, "idle", "npc", 100)
    assert np.isnan(guard.last_known_position).all()
    assert str(world.explain_sight(guard, player)).startswith("Not seen")
    saved, before = world.snapshot(), world.state_hash()
    world.restore(saved)
    assert world.state_hash() == before


def test_one_agent_gives_plain_python_values_that_match_its_row():
    world = empty_world()
    add_player(world, (0, 0, 5))
    agents = world.spawn_many(POINTS, Guard())
    run(world, 1.5)
    names = [name for name in dir(navai.Agents) if type(getattr(navai.Agents, name)).__name__ == "Attribute"]
    assert len(names) > 25
    for name in [*names, "looked_for", "left_at"]:
        for row, agent in enumerate(agents):
            value = getattr(agent, name)
            assert not isinstance(value, np.generic), name
            np.testing.assert_array_equal(value, getattr(agents, name)[row], name)
    assert agents[0].stance is navai.Stance.WALK
    assert agents[0].alive is True


def test_a_value_that_was_read_never_changes():
    world = empty_world()
    agents = world.spawn_many(POINTS)
    one, many = agents[0].position, agents[:2].position
    agents.move_to((0, 0, 10))
    world.step(1)
    assert agents[0].position[2] > 1
    np.testing.assert_allclose(one, POINTS[0], atol=1e-4)
    np.testing.assert_allclose(many, POINTS[:2], atol=1e-4)


def test_a_write_into_a_gathered_array_raises_and_is_not_lost():
    agents = empty_world().spawn_many(POINTS)
    for array in (agents.health, agents.position, agents[0].position, agents.exists):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_augmented_assignment_writes_through():
    agents = empty_world().spawn_many(POINTS)
    before = agents.health
    agents.health -= 5
    agents[agents.position[:, 0] > 1].health *= 0.5
    agents[0].position += (0, 0, 2)
    assert (agents.health.tolist(), before.tolist()) == ([95, 47.5, 47.5], [100] * 3)
    assert agents[0].position[2] == pytest.approx(2)


def test_a_misspelt_attribute_is_answered_with_the_right_one():
    agents = empty_world().spawn_many(POINTS, Timed())
    for handle in (agents, agents[0]):
        with pytest.raises(AttributeError, match="did you mean 'max_speed'"):
            handle.maxspeed = 3
        with pytest.raises(AttributeError, match="did you mean 'ready_at'"):
            _ = handle.redy_at
        with pytest.raises(AttributeError, match="velocity cannot be set"):
            handle.velocity = (1, 0, 0)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max_speed", -1),
        ("max_speed", [1, 2]),
        ("health", np.nan),
        ("stance", 1.5),
        ("stance", "crouch"),
        ("team", ""),
        ("facing", (0, 1, 0)),
        ("position", (1, 2)),
        ("squeezes", "yes"),
    ],
)
def test_a_wrong_value_is_refused_by_name_and_changes_nothing(name, value):
    world = empty_world()
    agents = world.spawn_many(POINTS)
    before = world.state_hash()
    with pytest.raises(navai.ArgumentError, match=name):
        setattr(agents, name, value)
    assert world.state_hash() == before


def test_a_stale_handle_raises_even_after_its_slot_is_taken_again():
    world = empty_world()
    agents = world.spawn_many(POINTS, Timed())
    gone = agents[1]
    gone.health, gone.max_speed, gone.ready_at = 3, 9, 50
    gone.move_to((9, 0, 9))
    gone.despawn()
    heir = world.spawn((0, 0, 5), Timed())

    assert (heir.health, heir.max_speed, heir.ready_at, heir.move_status) == (100, 2, 0, navai.MoveStatus.IDLE)
    assert (gone.exists, heir == gone, heir in agents) == (False, False, False)
    assert "despawned" in repr(gone)
    for use in (lambda: gone.health, lambda: gone.ready_at, gone.stop, gone.despawn, lambda: heir.follow(gone)):
        with pytest.raises(navai.StaleHandleError, match="despawned"):
            use()
    with pytest.raises(navai.StaleHandleError, match="1 of these 3"):
        _ = agents.position
    assert agents[agents.exists].id.tolist() == [agent.id for agent in agents] == [1, 3]


def test_handles_outlast_the_growth_of_the_world():
    world = empty_world()
    first = world.spawn((1, 0, 2))
    world.spawn_many(plain().random_points(500, seed=1))
    first.health = 7
    assert world.agents.health.tolist() == [7] + [100] * 500
    assert {first, world.agents[0]} == {first}


def test_an_empty_group_takes_every_order():
    world = empty_world()
    other = world.spawn((0, 0, 0))
    for nobody in (world.spawn_many([], Guard()), world.agents[[]], world.agents[world.agents.health < 0]):
        nobody.health, nobody.position, nobody.team = 5, (1, 0, 1), "red"
        for order in (nobody.move_to, nobody.steer, nobody.teleport, nobody.look_at, nobody.face, nobody.flee):
            order((1, 0, 1))
        nobody.follow(other)
        nobody.wander()
        nobody.patrol(POINTS)
        nobody.take_damage(5, source=other)
        nobody.shoot(other, navai.WeaponSettings(), 1)
        assert nobody.position.shape == (0, 3)
        for answer in (nobody.can_see, nobody.can_touch, nobody.can_shoot, nobody.distance_to):
            assert answer(other).shape == (0,)
        assert len(nobody.nearest_enemy) == len(nobody.target) == len(list(nobody)) == 0
        nobody.despawn()
    world.step(0.5)
    assert other.health == 100


def test_a_refused_spawn_leaves_nothing_behind():
    world = empty_world()
    world.spawn_many(POINTS)[1].despawn()
    before = world.state_hash()
    with pytest.raises(navai.ArgumentError, match=r"row 2.*off the navmesh"):
        world.spawn_many([(0, 0, 0), (1, 0, 0), (500, 0, 0)], Guard(), team="red")
    with pytest.raises(navai.ArgumentError, match=r"call it, as in Guard\(\)"):
        world.spawn((0, 0, 0), Guard, team="red")
    assert (world.state_hash(), world.behaviours) == (before, ())


def test_behaviours_whose_agents_have_gone_do_not_pile_up():
    world = empty_world()
    early, keeper = world.spawn((5, 0, 5), Guard()), world.spawn((0, 0, 0), Zombie())
    early.despawn()
    for _ in range(30):
        world.spawn((5, 0, 5), Guard()).despawn()
    add_player(world, (0, 0, 9))
    world.step(2)
    assert len(world.behaviours) <= 2
    assert isinstance(keeper.behaviour, Zombie)
    assert keeper.position[2] > 3


def test_an_agent_of_another_world_is_refused():
    ours, theirs = (empty_world().spawn((0, 0, 0)) for _ in range(2))
    assert ours != theirs
    with pytest.raises(navai.ArgumentError, match="same world"):
        ours.follow(theirs)
    with pytest.raises(navai.ArgumentError, match="another world"):
        ours.world.explain_sight(ours, theirs)
