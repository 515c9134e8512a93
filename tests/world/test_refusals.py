"""A call that is refused, that fails or that is interrupted leaves a sound world."""

import signal

import numpy as np
import pytest

import navai
from navai import EventKind
from tests.world.stage import Watcher, bake, empty_world


class FailsToStart(navai.AgentBehaviour):
    def start(self, agents):
        self.met = agents
        agents.move_to((9, 0, 9))
        raise ValueError


class FailsToEnter(navai.AgentBehaviour):
    first = navai.State(initial=True)

    @first.on_enter
    def enter(self, agents):
        self.met = agents
        raise ValueError


@pytest.mark.parametrize("kind", [FailsToStart, FailsToEnter])
def test_a_spawn_whose_hook_raises_adds_nobody(kind):
    world, behaviour = empty_world(), kind()
    with pytest.raises(navai.BehaviourError):
        world.spawn_many([(0, 0, 0), (2, 0, 0)], behaviour)
    later = world.spawn((0, 0, 0))
    assert list(world.agents) == [later]
    assert not behaviour.met.exists.any()
    assert [(event.kind, event.agent) for event in world.step(1)] == [(EventKind.SPAWNED, later)]


@pytest.mark.parametrize(
    "refused",
    [
        lambda agent: agent.world.spawn((99, 0, 0), team="new"),
        lambda agent: agent.teleport((99, 0, 0)),
        lambda agent: setattr(agent, "area_filter", navai.AreaFilter(forbid="ground")),
        lambda agent: setattr(agent.world.agents, "team", ["new", ""]),
    ],
)
def test_a_refused_call_does_not_take_in_an_edit_or_a_name(refused):
    world = navai.World(bake())
    agent, _ = world.spawn_many([(0, 0, 0), (5, 0, 0)])
    world.mesh.add_box_obstacle((0, 1, 0), (2, 2, 2))
    before = world.state_hash()
    with pytest.raises(navai.ArgumentError):
        refused(agent)
    assert world.state_hash() == before


@pytest.mark.parametrize("container", [list, tuple, np.array])
def test_a_group_takes_a_team_and_a_filter_for_each(container):
    mesh = bake()
    mesh.add_area("mud", navai.Volume.box((0, 0, 0), (8, 2, 8)))
    agents, dry = navai.World(mesh).spawn_many([(0, 0, 1), (0, 0, -1)]), navai.AreaFilter(forbid="mud")
    agents.team, agents.area_filter = container(["red", "blue"]), container([None, dry])
    assert (agents.team.tolist(), agents.area_filter.tolist()) == (["red", "blue"], [None, dry])
    assert agents.position[:, 2] == pytest.approx([1, -4], abs=0.2)


def test_a_column_can_be_read_before_its_behaviour_has_agents():
    class Grunt(navai.AgentBehaviour):
        rallying_point = navai.column("float64", (1, 2, 3))

    world = empty_world()
    other = world.spawn((0, 0, 0))
    grunts = world.agents[world.agents.has_behaviour(Grunt)]
    grunts.rallying_point += 1
    assert grunts.rallying_point.shape == (0, 3)
    before = other.rallying_point.tolist(), world.agents.rallying_point.tolist()
    with pytest.raises(navai.NavaiError, match="no agent in this world has"):
        other.rallying_point = 1, 1, 1
    world.spawn((2, 0, 0), Grunt())
    assert before == (other.rallying_point.tolist(), world.agents[:1].rallying_point.tolist())


def test_taking_a_snapshot_does_not_change_a_run():
    def speed(look):
        world = empty_world()
        agent = world.spawn((0, 0, 0), Watcher())
        agent.behaviour.settings.agent.speed = 3
        look(world)
        agent.max_speed = 5
        world.step(0.1)
        return agent.max_speed

    assert speed(navai.World.snapshot) == speed(lambda _: None) == 5


class Interrupted(navai.AgentBehaviour):
    presses = 0

    def update(self, agents, dt):
        for _ in range(self.presses):
            signal.raise_signal(signal.SIGINT)
        agents.take_damage(1)


def test_ctrl_c_waits_for_the_end_of_a_short_step(ctrl_c):
    worlds = empty_world(), empty_world()
    for world in worlds:
        world.spawn((0, 0, 0), Interrupted(agent={"think_interval": 0})).move_to((9, 0, 0))
    worlds[0].agents[0].behaviour.presses = 1
    with pytest.raises(KeyboardInterrupt):
        worlds[0].step(10)
    worlds[0].agents[0].behaviour.presses = 0
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert worlds[0].step(1 / 30).kinds.tolist() == worlds[1].step(2 / 30).kinds.tolist()
    assert worlds[0].state_hash() == worlds[1].state_hash()


def test_a_second_ctrl_c_stops_the_hook_and_the_step_is_finished(ctrl_c):
    world = empty_world()
    agent = world.spawn((0, 0, 0), Interrupted(agent={"think_interval": 0}))
    agent.behaviour.presses = 2
    agent.steer((1, 0, 0))
    with pytest.raises(KeyboardInterrupt):
        world.step(10)
    assert (agent.health, world.time) == (100, pytest.approx(1 / 30))
    assert agent.position[0] > 0


def test_a_hook_that_raised_between_steps_does_not_cut_the_next_short():
    class Grieving(navai.AgentBehaviour):
        def on_death(self, agents):
            raise ValueError

    world = empty_world()
    world.spawn((0, 0, 0), Grieving()).health = 0
    with pytest.raises(navai.BehaviourError, match="on_death"):
        world.step(1)
    assert world.time == pytest.approx(1)
    assert world.step(0.1).kinds.tolist() == [EventKind.SPAWNED, EventKind.DIED]
