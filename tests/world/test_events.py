import numpy as np
import pytest

import navai
from navai import EventKind
from tests.world.stage import empty_world, run, times_of


def test_events_come_once_and_in_the_order_that_they_happened():
    world = empty_world()
    victim, killer = world.spawn_many([(0, 0, 0), (3, 0, 0)])
    victim.take_damage(120, source=killer)
    victim.despawn()
    events = world.step(0.01)
    assert [(event.kind, event.agent, event.other, event.value) for event in events] == [
        (EventKind.SPAWNED, victim, None, 0),
        (EventKind.SPAWNED, killer, None, 0),
        (EventKind.DAMAGED, victim, killer, 120),
        (EventKind.DIED, victim, killer, 0),
        (EventKind.DESPAWNED, victim, None, 0),
    ]
    assert not world.step(0.01)
    assert len(events) == 5


def test_events_of_a_kind_come_as_arrays():
    world = empty_world()
    agents = world.spawn_many([(0, 0, 0), (3, 0, 0), (6, 0, 0)])
    agents[1:].take_damage([5, 6])
    agents[2].despawn()
    events = world.step(0.01)
    hurt = events.of(EventKind.DAMAGED)
    assert (hurt.values.tolist(), hurt.agents.exists.tolist()) == ([5, 6], [True, False])
    assert repr(events) == "<Events: 3 SPAWNED, 1 DESPAWNED, 2 DAMAGED>"
    with pytest.raises(navai.ArgumentError, match="EventKind"):
        events.of("damaged")


def test_an_arrival_is_reported_once():
    world = empty_world()
    world.spawn((0, 0, 0)).move_to((4, 0, 0))
    (time,) = times_of(EventKind.ARRIVED, run(world, 5))
    assert 1.8 < time < 3


def test_a_long_step_is_the_same_as_many_short_ones():
    long, short = empty_world(), empty_world()
    for world in (long, short):
        world.spawn((0, 0, 0)).move_to((7, 0, 0))
    kinds = long.step(5).kinds.tolist()
    assert kinds == [event.kind for _, event in run(short, 5)] == [EventKind.SPAWNED, EventKind.ARRIVED]
    np.testing.assert_array_equal(long.agents.position, short.agents.position)


def test_a_long_step_advances_by_all_of_its_time():
    world = empty_world()
    walker = world.spawn((-15, 0, 0))
    walker.max_speed = 0.5
    walker.steer((1, 0, 0))
    world.step(60)
    assert (world.time, walker.position[0]) == pytest.approx((60, 15), abs=0.05)


def test_a_step_of_more_than_a_day_is_refused():
    world = empty_world()
    with pytest.raises(navai.ArgumentError, match="at most 86400"):
        world.step(1e9)
    assert world.time == 0


def test_an_event_knows_the_id_of_an_agent_that_has_gone():
    world = empty_world()
    killer, victim = world.spawn_many([(0, 0, 0), (2, 0, 0)])
    ids = killer.id, victim.id
    victim.take_damage(500, source=killer)
    world.agents.despawn()
    deaths = world.step(0.1).of(EventKind.DIED)
    assert [(event.other.id, event.agent.id) for event in deaths] == [ids]
    assert deaths.agents.id.tolist() == [ids[1]]


def test_a_step_of_zero_does_nothing():
    world = empty_world()
    world.spawn((0, 0, 0)).move_to((7, 0, 0))
    before = world.state_hash()
    assert not world.step(0)
    assert world.state_hash() == before


@pytest.mark.parametrize("dt", [-1, np.nan, np.inf, None, "1"])
def test_a_senseless_step_is_refused(dt):
    with pytest.raises(navai.ArgumentError, match="dt must be"):
        empty_world().step(dt)


def test_every_phase_is_timed():
    assert list(empty_world().timings) == ["commands", "sense", "think", "plan", "move", "projectiles"]
