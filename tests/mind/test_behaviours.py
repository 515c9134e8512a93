import numpy as np
import pytest

import navai
from tests.world.stage import add_player, empty_world, plain, run

POINTS = [(0, 0, 0), (3, 0, 0), (6, 0, 0)]


def test_a_plain_loop_with_ifs_is_a_behaviour():
    class Coward(navai.AgentBehaviour):
        scares = navai.column("int32")

        def update(self, agents, dt):
            for agent in agents:
                if agent.sees_target and not agent.scares:
                    agent.scares += 1
                    agent.flee(agent.target, 10)

    world = empty_world()
    cowards, player = world.spawn_many([(0, 0, 0), (15, 0, 0)], Coward()), add_player(world, (0, 0, 3))
    world.step(6)
    assert cowards.scares.tolist() == [1, 0]
    assert cowards[0].distance_to(player) > 9


@pytest.mark.parametrize("rate", [7, 60])
def test_every_living_agent_is_told_of_all_the_time_that_passes(rate):
    class Clock(navai.AgentBehaviour):
        total, turns = navai.column("float64"), navai.column("int32")

        def update(self, agents, dt):
            agents.total += dt
            agents.turns += 1

    world = empty_world()
    agents = world.spawn_many(plain().random_points(1600, seed=1), Clock(), external=True)
    agents[0].health = 0
    run(world, 2, 1 / rate)
    np.testing.assert_allclose(agents[1:].total, 2, atol=0.12)
    assert agents[0].turns == 0
    assert 17 <= agents[1:].turns.min() <= agents.turns.max() <= 21


def test_columns_have_defaults_and_refuse_what_they_cannot_hold():
    class Packer(navai.AgentBehaviour):
        ammo, camp = navai.column("int8", 30), navai.column("float32", (1, 2, 3))

    agents = empty_world().spawn_many(POINTS, Packer())
    agents[1].camp = (4, 5, 6)
    assert agents.camp.tolist() == [[1, 2, 3], [4, 5, 6], [1, 2, 3]]
    for value in (300, 1.5, "many", None, [1, 2]):
        with pytest.raises(navai.ArgumentError, match="ammo"):
            agents.ammo = value
    assert agents.ammo.tolist() == [30] * 3


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"health": navai.column("int8")}, "column 'health'"),
        ({"start": navai.State(initial=True)}, "state or a column 'start'"),
        ({"idle": navai.State()}, "no initial state"),
        ({"one": navai.State(initial=True), "two": navai.State(initial=True)}, "several initial states"),
        ({"Settings": dict}, r"derive from navai\.Settings"),
    ],
)
def test_a_wrong_declaration_is_refused_at_once(members, words):
    with pytest.raises(navai.BehaviourError, match=words):
        type("Wrong", (navai.AgentBehaviour,), members)


def test_two_behaviours_cannot_give_one_column_two_types():
    first, second = (type("Kind", (navai.AgentBehaviour,), {"ammo": navai.column(kind)}) for kind in ("i1", "f4"))
    world = empty_world()
    world.spawn((0, 0, 0), first())
    with pytest.raises(navai.BehaviourError, match="rename one"):
        world.spawn((0, 0, 0), second())
    assert len(world.agents) == 1


def test_a_hook_may_despawn_its_agents_and_their_target():
    class Bomb(navai.AgentBehaviour):
        def update(self, agents, dt):
            for agent in agents:
                if agent.target:
                    agent.target.despawn()
                    agents[-1].despawn()
                    agent.despawn()

    world = empty_world()
    bombs = world.spawn_many(POINTS, Bomb())
    add_player(world, (2, 0, 9))
    world.step(1)
    assert list(world.agents) == [bombs[1]]
    assert (bombs[1].has_target, bombs[1].awareness) == (False, 0)


def test_a_hook_may_spawn_enough_to_make_the_world_grow():
    class Amoeba(navai.AgentBehaviour):
        children = navai.column("int32")

        def update(self, agents, dt):
            agents.world.spawn_many(agents.position, self, external=True)
            agents.children += 1

    world = empty_world()
    first = world.spawn((0, 0, 0), Amoeba(), external=True)
    world.step(0.8)
    assert (len(world.agents), first.children, world.agents.children.sum()) == (256, 8, 255)


def test_a_hook_cannot_step_or_save_its_world():
    class Meddler(navai.AgentBehaviour):
        def update(self, agents, dt):
            agents.world.snapshot()

    world = empty_world()
    meddler = world.spawn((0, 0, 0), Meddler())
    with pytest.raises(navai.BehaviourError, match="during a step"):
        world.step(0.2)
    meddler.despawn()
    world.step(0.2)


def test_on_death_is_called_once_for_each_death_and_not_for_a_despawning():
    class Cat(navai.AgentBehaviour):
        lives = navai.column("int8", 2)

        def on_death(self, agents):
            agents.lives -= 1
            agents[agents.lives > 0].health = 5
            agents[agents.lives == 0].despawn()

    cats = empty_world().spawn_many(POINTS, Cat())
    cats[:2].take_damage(1000)
    cats[0].take_damage(1000)
    assert cats.exists.tolist() == [False, True, True]
    assert (cats[1:].lives.tolist(), cats[1:].health.tolist()) == ([1, 2], [5, 100])
