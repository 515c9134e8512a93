import numpy as np
import pytest

import navai
from navai.behaviours import Guard
from tests.world.stage import add_player, empty_world, run_until


class Sentry(navai.AgentBehaviour):
    class Settings(navai.Settings):
        linger: float = navai.setting(3.0, 0, 30, unit="s", doc="How long a search lasts.")

    ammo = navai.column("int16", 30)
    watching, searching = navai.State(initial=True), navai.State()

    @watching.to(searching)
    def suspicious(self, agents):
        return agents.awareness > 0.5

    @searching.on_enter
    def go_and_look(self, agents):
        agents.move_to(agents.last_known_position)

    @searching.to(watching)
    def gave_up(self, agents):
        return agents.time_in_state > self.settings.linger


class Switch(navai.AgentBehaviour):
    """Notes every hook's call."""

    flip = navai.column("bool")
    off, on, broken = navai.State(initial=True), navai.State(), navai.State()

    def __init__(self):
        self.calls = []

    @off.to(on)
    @on.to(off)
    def flipped(self, agents):
        return agents.flip

    @off.to(broken)
    def flipped_too(self, agents):
        return agents.flip

    @off.on_exit
    @on.on_exit
    def leave(self, agents):
        self.calls += [("exit", agent.state, agent.id) for agent in agents]

    @off.on_enter
    @on.on_enter
    def enter(self, agents):
        self.calls += [("enter", agent.state, agent.id) for agent in agents]
        agents.flip = False

    @on.during
    def shine(self, agents, dt):
        self.calls += [("during", agent.state, agent.id) for agent in agents]


def one_on_and_one_off(behaviour):
    """Two switches, both about to flip."""
    world = empty_world()
    agents = world.spawn_many([(0, 0, 0), (3, 0, 0)], behaviour)
    agents[0].flip = True
    world.step(0.1)
    behaviour.calls.clear()
    agents.flip = True
    return world, agents


def test_a_sentry_searches_where_it_saw_someone_and_gives_up():
    world = empty_world()
    sentries, player = world.spawn_many([(0, 0, 0), (15, 0, 0)], Sentry(linger=4)), add_player(world, (0, 0, 5))
    run_until(world, lambda: sentries[0].state == "searching", 2)
    player.despawn()
    assert sentries.state.tolist() == ["searching", "watching"]
    assert run_until(world, lambda: sentries[0].state == "watching", 5) == pytest.approx(4.05, abs=0.06)
    np.testing.assert_allclose(sentries.position, [(0, 0, 5), (15, 0, 0)], atol=0.2)
    assert sentries.ammo.tolist() == [30, 30]


def test_the_first_transition_wins_and_all_exits_come_before_any_entry():
    switch = Switch()
    world, _ = one_on_and_one_off(switch)
    events = world.step(0.1)
    assert [call[0] for call in switch.calls] == ["exit", "exit", "enter", "enter", "during"]
    assert set(switch.calls[:4]) == {("exit", "on", 1), ("exit", "off", 2), ("enter", "off", 1), ("enter", "on", 2)}
    assert sorted(events.of(navai.EventKind.STATE_CHANGED).agents.id) == [1, 2]


def test_a_hook_that_raises_is_named_and_strands_nobody():
    class Faulty(Switch):
        @Switch.on.on_exit
        def spark(self, agents):
            raise KeyError("fuse")

    faulty = Faulty()
    world, agents = one_on_and_one_off(faulty)
    with pytest.raises(navai.BehaviourError, match=r"Faulty\.spark in the state 'on' raised KeyError") as caught:
        world.step(0.1)
    assert isinstance(caught.value.__cause__, KeyError)
    assert agents.state.tolist() == ["off", "on"]
    assert [call[0] for call in faulty.calls] == ["exit", "exit", "enter", "enter"]
    assert len(world.step(0.1).of(navai.EventKind.STATE_CHANGED)) == 2


def test_an_agent_despawned_on_its_way_out_enters_nothing():
    class Fuse(Switch):
        @Switch.on.on_exit
        def blow(self, agents):
            agents.despawn()

    fuse = Fuse()
    world, _ = one_on_and_one_off(fuse)
    world.step(0.1)
    assert [call for call in fuse.calls if call[2] == 1] == [("exit", "on", 1)]


@pytest.mark.parametrize("answer", [None, 1, [True] * 3, np.zeros(2)])
def test_a_transition_must_answer_with_flags(answer):
    class Vague(Switch):
        def flipped(self, agents):
            return answer

    with pytest.raises(navai.BehaviourError, match=r"Vague\.flipped must return True or False"):
        one_on_and_one_off(Vague())


def test_a_subclass_adds_to_a_guard_without_changing_guards():
    class Sleepy(Guard):
        class Settings(Guard.Settings):
            stamina: float = navai.setting(1.0, 0, 60)

        asleep = navai.State()

        @Guard.idle.to(asleep)
        def tired(self, agents):
            return agents.time_in_state > self.settings.stamina

    world = empty_world()
    world.spawn((0, 0, 0), Sleepy(holding_distance=2))
    world.spawn((3, 0, 0), Guard())
    world.step(2)
    assert world.agents.state.tolist() == ["asleep", "idle"]


def test_an_override_keeps_the_duties_of_what_it_replaces():
    class Jumpy(Guard):
        def detected(self, agents):
            return True

    world = empty_world()
    guard = world.spawn((0, 0, 0), Jumpy())
    world.step(0.2)
    assert guard.state == "in_combat"


def test_a_subclass_cannot_lose_the_settings_that_its_parent_uses():
    with pytest.raises(navai.BehaviourError, match=r"derive it from Guard\.Settings"):

        class Forgetful(Guard):
            class Settings(navai.Settings):
                stamina: float = 1
