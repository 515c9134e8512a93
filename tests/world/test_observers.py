import pytest

import navai
from navai.behaviours import Guard, Zombie
from tests.world.stage import STEP, empty_world


class Diary(navai.Observer):
    def __init__(self, deals=False):
        self.entries, self.deals = [], deals

    def stepped(self, events):
        self.entries.append([event.kind.name for event in events])

    def restored(self):
        self.entries.append("restored")

    def failed(self, error):
        self.entries.append(type(error.__cause__))
        return self.deals


class Butterfingers(navai.AgentBehaviour):
    def update(self, agents, dt):
        raise KeyError("dropped")


def test_an_observer_hears_of_steps_and_restores_until_it_is_removed():
    world, diary = empty_world(), Diary()
    world.add_observer(diary)
    world.add_observer(diary)
    world.spawn((0, 0, 0))
    world.step(0)
    world.step(STEP)
    world.restore(world.snapshot())
    world.remove_observer(diary)
    world.step(STEP)
    assert diary.entries == [["SPAWNED"], "restored"]
    with pytest.raises(navai.ArgumentError, match="observer"):
        world.add_observer(print)


def test_an_error_is_raised_unless_an_observer_deals_with_it_and_the_recording_still_replays(tmp_path):
    world, diary = empty_world(), Diary()
    world.spawn((0, 0, 0), Butterfingers())
    world.add_observer(diary)
    with world.record(tmp_path / "run.recording"):
        with pytest.raises(navai.BehaviourError):
            world.step(0.2)
        diary.deals = True
        assert not len(world.step(0.2))
    assert diary.entries == [KeyError, KeyError, []]
    assert navai.Replay(tmp_path / "run.recording").first_divergence() is None


def test_agents_tell_which_have_a_behaviour():
    world, first = empty_world(), Guard()
    for x, behaviour in enumerate([first, Guard(), Zombie(), None]):
        world.spawn((x, 0, 0), behaviour)
    masks = [world.agents.has_behaviour(each).tolist() for each in (first, Guard, navai.AgentBehaviour, None)]
    assert masks == [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1]]


def test_settings_are_assigned_all_together_or_not_at_all():
    settings = Guard(agent={"health": 40}).settings
    walk = settings.vision.walk
    settings.assign({"vision": {"walk": {"range": 9}}, "agent": {"speed": 3}})
    with pytest.raises(navai.ArgumentError, match="speed"):
        settings.assign({"vision": {"walk": {"range": 1}}, "agent": {"speed": -1}})
    assert (walk.range, settings.agent.speed, settings.agent.health) == (9, 3, 40)
