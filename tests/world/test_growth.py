"""A world does not grow with what it has finished with, and its short cuts for large numbers change no answer."""

import json

import numpy as np
import pytest

import navai
from benchmarks.scenes import floor_with
from navai.behaviours import Guard
from navai.world.recording.roles import Roles
from navai.world.recording.state import State
from navai.world.settings.changes import LATEST
from navai.world.snapshots.snapshot import gather
from navai.world.state.profiles import Profile


@pytest.fixture
def world():
    mesh = navai.bake(floor_with((0, 0), (60, 60)), cell_size=0.3)
    mesh.add_area("mud", navai.Volume.box((30, 0, 30), (10, 2, 10)))
    return navai.World(mesh, seed=1)


def change_filter(agent, turn):
    agent.area_filter = navai.AreaFilter({"mud": 2 + turn})


def change_patrol(agent, turn):
    agent.patrol([(5, 0, 5), (9, 0, 5 + turn / 100)])


@pytest.mark.parametrize("change", [change_filter, change_patrol])
def test_what_nobody_uses_is_dropped_alike_after_a_restore(world, change):
    first, agent, keeper = world.spawn_many([(2, 0, 2), (5, 0, 5), (20, 0, 30)])
    change(first, 1000)
    keeper.area_filter = dry = navai.AreaFilter(forbid="mud")
    keeper.patrol([(40, 0, 30), (40, 0, 50)])
    first.despawn()

    def play(turns):
        for turn in turns:
            change(agent, turn)
            world.step(1 / 30)
            assert np.abs(keeper.position - (30, 0, 30)).max() > 4.9
        return world.state_hash()

    play(range(21))
    early = world.snapshot()
    ending = play(range(21, 300))
    assert world.snapshot().size < early.size + 1000
    assert keeper.area_filter == dry
    assert keeper.patrol_route.points.tolist() == [[40, 0, 30], [40, 0, 50]]
    world.restore(early)
    assert play(range(21, 300)) == ending


def test_a_change_to_settings_is_read_only_by_the_behaviours_that_have_them(world, monkeypatch):
    guards = [Guard() for _ in range(5)]
    guards[1].settings = guards[0].settings
    agents = [world.spawn((5 + 2 * index, 0, 5), guard) for index, guard in enumerate(guards)]
    world.step(0.01)
    read, original = [], Profile.read
    monkeypatch.setattr(Profile, "read", lambda profile: read.append(profile.number) or original(profile))
    Guard(agent={"speed": 9})
    guards[0].settings.agent.speed = 7
    world.step(0.01)
    assert sorted(read) == [1, 2]
    assert [agent.max_speed == 7 for agent in agents] == [True, True, False, False, False]


@pytest.mark.parametrize("others", [0, LATEST.maxlen])
def test_a_group_of_settings_is_followed_after_it_is_replaced(world, others):
    agent, unrelated = world.spawn((5, 0, 5), guard := Guard()), navai.AgentSettings()
    guard.settings.agent = navai.AgentSettings(speed=3)
    world.step(0.01)
    guard.settings.agent.speed = 4
    for _ in range(others):
        unrelated.speed = 1
    world.step(0.01)
    assert agent.max_speed == 4


def test_the_lowest_free_slots_are_taken_first(world):
    agents = world.spawn_many(world.mesh.random_points(400))
    agents[[3, 390, 200]].despawn()
    first = world.spawn((5, 0, 5))
    agents[1].despawn()
    assert [first._where, *world.spawn_many(world.mesh.random_points(4))._where] == [3, 1, 200, 390, 400]


def test_many_claims_are_granted_as_a_comparison_of_every_pair_would(world):
    agents = world.spawn_many(world.mesh.random_points(600))
    agents[::50].radius = 2.5
    radii, held = agents.radius, np.full((600, 3), np.nan)
    for seed in (1, 2, 3):
        points, expected = world.mesh.random_points(600, seed=seed), []
        for row, point in enumerate(points):
            touching = np.linalg.norm(held - point, axis=1) < radii + radii[row] + 0.2
            expected.append(not np.delete(touching, row).any())
            held[row] = point if expected[-1] else held[row]
        assert agents.claim(points).tolist() == expected
        agents[::3].release_claim()
        held[::3] = np.nan
        if seed == 2:
            world.restore(world.snapshot())


def test_one_agent_finds_the_same_others_as_a_group_even_among_equals(world):
    agents = world.spawn_many([(5 + 2 * x, 0, 5 + 2 * z) for x in range(10) for z in range(10)])
    agents.team = ["many" if index < 60 else f"team {index // 2}" for index in range(100)]
    assert agents.nearest_enemy.id.tolist() == [agent.nearest_enemy.id for agent in agents]
    alone = [each for agent in agents for each in agent.neighbours(5, most=3).agents.id]
    assert agents.neighbours(5, most=3).agents.id.tolist() == alone


def test_many_teams_and_clues_are_sensed_as_a_few_are(world):
    def awareness(behaviours):
        fresh = navai.World(world.mesh, seed=1)
        for index, point in enumerate(world.mesh.random_points(40, seed=1)):
            fresh.spawn(point, behaviours[index % len(behaviours)], team=f"team {index % 7}")
        for index, point in enumerate(world.mesh.random_points(200, seed=2)):
            fresh.add_clue(point, noticed_by=f"team {index % 7}")
        fresh.step(0.2)
        return fresh.agents.awareness.tolist()

    def watcher():
        return navai.AgentBehaviour(agent={"think_interval": 0.01})

    together = awareness([watcher()])
    assert any(together)
    assert together == awareness([watcher() for _ in range(7)])


def test_a_recorded_state_reuses_what_stands_still_and_misses_no_edit(world):
    mesh, box = world.mesh, navai.Volume.box((9, 0, 9), (1, 2, 1))
    crate, door, link = mesh.add_obstacle(box), mesh.add_door(box), mesh.add_link((2, 0, 2), (4, 0, 4))
    smoke, clue = world.add_occluder(box), world.add_clue((3, 0, 3))
    edits = [lambda: crate.move_to((20, 0, 9)), lambda: setattr(door, "is_open", True), link.remove]
    edits += [lambda: smoke.move_to((1, 0, 1)), smoke.remove, lambda: setattr(clue, "found", True), clue.remove]
    names, last = ("contents", "occluders", "clues"), None
    for edit in [lambda: None, *edits]:
        edit()
        world.step(0.01)
        first, second = (State.of(world._simulation, Roles()).fields for _ in range(2))
        assert all(first[name] is second[name] for name in names)
        texts = [first[name] for name in names]
        assert texts == [json.dumps(gather(world._simulation).fields[name]) for name in names] != last
        assert first["contents"] == json.dumps(mesh._live.contents.record())
        last = texts


CHANGES = {
    "step": lambda world, agents: (agents[:-1].move_to((55, 0, 55)), world.step(2)),
    "teleport": lambda world, agents: agents[1].teleport((50, 0, 5)),
    "correct": lambda world, agents: agents[1].correct_position((50, 0, 5)),
    "by hand": lambda world, agents: setattr(agents[-1], "position", (5.5, 0, 5)),
    "teleport the host's": lambda world, agents: agents[-1].teleport((5.5, 0, 5)),
    "team": lambda world, agents: setattr(agents[:20], "team", "new"),
    "die": lambda world, agents: agents[1].take_damage(1e6),
    "despawn": lambda world, agents: agents[1].despawn(),
    "spawn": lambda world, agents: world.spawn((5.5, 0, 5), team="new", external=True),
    "filter": lambda world, agents: setattr(agents, "area_filter", navai.AreaFilter(forbid="mud")),
    "obstacle": lambda world, agents: (world.mesh.add_box_obstacle((8, 0, 8), (8, 2, 8)), agents[0].stop()),
    "restore": lambda world, agents: world.restore(world.earlier),
}


@pytest.mark.parametrize("change", CHANGES)
def test_who_is_near_is_up_to_date_after_any_change(world, change):
    world.spawn_many([(5, 0, 5), (6, 0, 5), *world.mesh.random_points(80)])[1::2].team = "others"
    world.earlier = world.snapshot()
    world.spawn((58, 0, 2), team="player", external=True)

    def check():
        living = world.agents[world.agents.alive]
        gaps = np.linalg.norm(living.position[:, None] - living.position, axis=2) + np.diag(
            np.full(len(living), np.inf)
        )
        assert [agent.neighbours(99, most=1).distances[0] for agent in living] == pytest.approx(gaps.min(1), abs=1e-4)
        gaps[living.team[:, None] == living.team] = np.inf
        assert [agent.nearest_enemy.id for agent in living] == living.id[gaps.argmin(1)].tolist()

    check()
    CHANGES[change](world, world.agents)
    check()
