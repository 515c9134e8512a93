"""A game that is loaded into a new world answers calls as the saved one does."""

import pytest

import navai
from navai.behaviours import Shooter
from tests.world.stage import STEP, empty_world


def counter(kind):
    return type("Counter", (navai.AgentBehaviour,), {"gold": navai.column(kind)})()


@pytest.mark.parametrize("from_file", [False, True])
def test_behaviours_that_shared_their_settings_still_do(from_file, tmp_path):
    world, shared = empty_world(), Shooter().settings
    for x, behaviour in enumerate((Shooter(shared), Shooter(), Shooter(shared))):
        world.spawn((x, 0, 0), behaviour)
    world.snapshot().save(tmp_path / "save")
    loaded = navai.World(world.mesh)
    loaded.restore(navai.Snapshot.load(tmp_path / "save") if from_file else world.snapshot())
    loaded.agents[0].behaviour.settings.agent.speed = 5
    loaded.step(STEP)
    assert loaded.agents.max_speed.tolist() == [5, 3, 5]
    assert shared.agent.speed == 3


@pytest.mark.parametrize(
    ("before", "value", "after"), [("int64", 2**24 + 1, "float32"), ("int8", -1, "uint8"), ("uint8", 200, "int8")]
)
def test_a_whole_number_is_not_changed_to_fit_an_edited_column(before, value, after):
    world = empty_world()
    world.spawn((0, 0, 0), counter(before)).gold = value
    with pytest.raises(navai.FileError, match="does not fit"):
        navai.World(world.mesh).restore(world.snapshot(), behaviours=[counter(after)])


def test_a_number_does_not_overflow_into_a_column():
    agent = empty_world().spawn((0, 0, 0), counter("float32"))
    with pytest.raises(navai.ArgumentError, match="cannot hold"):
        agent.gold = 1e300
    agent.gold = float("inf")
    assert agent.gold == float("inf")


def test_a_flat_occluder_at_the_end_of_the_world_is_loaded(tmp_path):
    world = empty_world()
    world.add_occluder(navai.Volume([(0, -1e12), (5, -1e12)], 0, 1))
    world.snapshot().save(tmp_path / "save")
    world.restore(navai.Snapshot.load(tmp_path / "save"))
    assert world.occluders[0].volume.contains((2, 0.5, -1e12))
