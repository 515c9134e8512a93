"""A mass order that the budget would take many seconds over: agents set off at once, and have their routes later."""

import numpy as np
import pytest

import navai
from benchmarks import scenes

STEP = 1 / 30
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def town() -> navai.NavMesh:
    return scenes.bake_town(scenes.town(200))


def ordered(town: navai.NavMesh, threads: int = 1) -> tuple[navai.World, navai.Agents, scenes.Floats]:
    """500 agents, each sent from one side of the town to the other, on the least budget."""
    points = scenes.street_points(town, 3000, seed=1)
    starts, goals = points[points[:, 0] < 50][:500], points[points[:, 0] > 150][:500]
    world = navai.World(
        town, settings=navai.CrowdSettings(planning_rate=1000, planning_rate_per_agent=0), threads=threads
    )
    agents = world.spawn_many(starts)
    agents.max_speed = 3.5
    agents.move_to(goals)
    return world, agents, goals


def test_all_set_off_before_most_have_a_route_and_arrive_by_a_short_way(town: navai.NavMesh) -> None:
    world, agents, goals = ordered(town)
    starts, walked = agents.position, np.zeros(len(agents))
    for step in range(round(120 / STEP)):
        before = agents.position
        events = world.step(STEP)
        walked += np.linalg.norm(agents.position - before, axis=1)
        arrived = np.isin(agents.id, [event.agent.id for event in events if event.kind == navai.EventKind.ARRIVED])
        assert (agents.distance_to(goals)[arrived] < 2).all()
        if step == round(12 / STEP):
            assert (walked > 0.5).all()
            assert agents.has_route.mean() < 0.5
    assert (agents.move_status == navai.MoveStatus.ARRIVED).all()
    detours = walked / [path.length for path in town.find_paths(starts, goals, exact=True)]
    assert detours.mean() < 1.08


def test_it_is_the_same_on_any_threads_and_after_a_restore(town: navai.NavMesh) -> None:
    world, other = ordered(town)[0], ordered(town, threads=2)[0]
    world.step(3), other.step(3)
    restored = navai.World(town)
    restored.restore(world.snapshot())
    for each in (world, other, restored):
        each.step(8)
    assert world.state_hash() == other.state_hash() == restored.state_hash()
