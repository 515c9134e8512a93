"""A restore rewinds ids, but no handle comes to mean something else."""

import numpy as np
import pytest

import navai
from tests.effort import effort
from tests.world.stage import STEP, empty_world

MAKERS = {
    "agents": lambda world: world.spawn((0, 0, 0)),
    "clues": lambda world: world.add_clue((0, 0, 0)),
    "occluders": lambda world: world.add_occluder(navai.Volume.box((0, 0, 0), (1, 1, 1))),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", MAKERS)
def test_a_handle_exists_just_when_the_run_leads_through_its_making(kind, tmp_path):
    world, random = empty_world(threads=1), np.random.default_rng(0)
    handles, here, moments = [], [], [(world.snapshot(), [])]
    for turn in range(effort(70, 400)):
        if (choice := random.random()) < 0.45:
            here = [*here, len(handles)]
            handles.append(MAKERS[kind](world))
        elif choice < 0.7:
            (saved := world.snapshot()).save(tmp_path / str(turn))
            moments.append((saved if turn % 2 else navai.Snapshot.load(tmp_path / str(turn)), here))
        else:
            saved, here = moments[random.integers(len(moments))]
            world.restore(saved)
        assert [number for number, handle in enumerate(handles) if handle.exists] == here
        assert [handles.index(handle) for handle in getattr(world, kind)] == here


def test_old_groups_and_events_do_not_reach_the_agent_that_takes_an_id():
    world = empty_world()
    first, saved = world.spawn((0, 0, 0)), world.snapshot()
    old, group, events = world.spawn((2, 0, 0)), world.agents, world.step(STEP)
    world.restore(saved)
    new = world.spawn((4, 0, 0))
    assert new.id == old.id
    with pytest.raises(navai.StaleHandleError):
        old.despawn()
    with pytest.raises(navai.StaleHandleError):
        group.health = 0
    assert (list(group), new in group, old in world.agents, new.health) == ([first], False, False, 100)
    assert events.of(navai.EventKind.SPAWNED).agents.exists.tolist() == [True, False]
    assert [event.agent.exists for event in events] == [True, False]


def test_two_files_with_the_same_bytes_each_bring_back_their_own_agents(tmp_path):
    world = empty_world()
    start, agents = world.snapshot(), []
    for name in "ab":
        world.restore(start)
        agents.append(world.spawn((0, 0, 0)))
        world.snapshot().save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    for name, expected in (("a", [True, False]), ("b", [False, True])):
        world.restore(navai.Snapshot.load(tmp_path / name))
        assert [agent.exists for agent in agents] == expected
