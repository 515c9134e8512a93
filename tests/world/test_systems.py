"""The blackboard, and the game's own systems."""

import copy
import json

import numpy as np
import pytest

import navai
from navai import EventKind
from navai.behaviours import Zombie
from tests.world.stage import empty_world, rewinds_and_replays


def test_the_blackboard_is_hashed_and_rewound_and_is_one_dictionary():
    world = empty_world()
    board, empty = world.blackboard, world.state_hash()
    board["gold"], board["loot"] = np.int64(7), {"at": np.array([1.5, 2]), "kinds": ("a",)}
    saved, before = world.snapshot(), world.state_hash()
    board["loot"]["kinds"].append("b")
    assert len({empty, before, world.state_hash()}) == 3
    world.restore(saved)
    assert board == json.loads(json.dumps(board)) == {"gold": 7, "loot": {"at": [1.5, 2], "kinds": ["a"]}}
    assert type(copy.deepcopy(board)["loot"]) is dict


@pytest.mark.parametrize(
    "change",
    [
        lambda board: board["list"].pop(),
        lambda board: board["list"].sort(reverse=True),
        lambda board: board["list"].__imul__(2),
        lambda board: board["list"].__setitem__(slice(1), [7, 8]),
        lambda board: board["list"].__delitem__(0),
        lambda board: board.setdefault("new", []).append(1),
        lambda board: board.__ior__({"new": 1}),
        lambda board: board.popitem(),
        lambda board: board["list"].__setitem__(0, 1.0),
    ],
)
def test_every_change_in_place_is_saved(change):
    world, other = empty_world(), empty_world()
    world.blackboard = {"list": [1, 2]}
    before = world.state_hash()
    change(world.blackboard)
    other.restore(world.snapshot())
    assert (world.state_hash() != before, repr(other.blackboard)) == (True, repr(world.blackboard))


def test_what_json_cannot_hold_is_refused_as_it_is_stored():
    world, ring = empty_world(), []
    ring.append(ring)
    for value, words in [
        ({1, 2}, "sorted"),
        (world.spawn((0, 0, 0)), "store its `id`"),
        ([{3: 4}], r"str\(3\)"),
        (float("inf"), "finite"),
        (b"x", "cannot hold"),
        (ring, "holds itself"),
    ]:
        with pytest.raises(navai.ArgumentError, match=words):
            world.blackboard.update(sound=1, wrong=value)
    assert world.blackboard == {}


def test_a_system_runs_in_every_short_step_and_is_shown_each_event_once():
    world, shown, times = empty_world(), [], []

    @world.add_system
    def rules(world, dt):
        times.append(dt)
        shown.extend((event.kind.name, event.agent.id) for event in world.events)
        if len(times) == 3:
            world.agent(1).take_damage(999)

    world.spawn((0, 0, 0))
    returned = [(event.kind.name, event.agent.id) for _ in range(2) for event in world.step(0.1)]
    assert times == pytest.approx([1 / 30] * 6)
    assert shown == returned == [("SPAWNED", 1), ("DAMAGED", 1), ("DIED", 1)]
    world.remove_system(rules)
    world.step(1)
    assert (len(times), len(world.events)) == (6, 0)


def waves(world, dt):
    board = world.blackboard
    board["clock"] = board.get("clock", 0) + dt
    board["kills"] = board.get("kills", 0) + len(world.events.of(EventKind.DIED))
    if board["clock"] > 0.3:
        board["clock"] = 0
        world.spawn(world.random.uniform(-9, 9, 3) * (1, 0, 1), Zombie(), team="dead")
        world.explode((0, 0, 0), 9, 150)


def test_a_game_in_a_system_rewinds_and_replays_without_its_code(tmp_path):
    world = empty_world()
    world.spawn((15, 0, 15))
    world.add_system(waves)
    replay = rewinds_and_replays(world, lambda: [world.step(dt) for dt in (0.01, 0.3, 1 / 30, 1, 2)], tmp_path)
    assert replay.world.blackboard == world.blackboard
    assert world.blackboard["kills"] > 0
    assert not replay.world.systems


def test_a_system_that_raises_is_named_and_the_world_goes_on(tmp_path):
    world = empty_world()
    with pytest.raises(navai.ArgumentError, match=r"function of \(world, dt\)"):
        world.add_system(lambda world: None)

    def broken(world, dt):
        world.blackboard["tries"] = 1 + world.blackboard["gold"]

    world.add_system(broken)
    with world.record(tmp_path / "run"):
        with pytest.raises(navai.BehaviourError, match=r"the system .*broken raised BadKeyError"):
            world.step(0.01)
        world.blackboard["gold"] = 1
        world.step(0.01)
    assert (world.blackboard["tries"], navai.Replay(tmp_path / "run").first_divergence()) == (2, None)


def test_a_misspelt_key_is_a_key_error_with_a_suggestion():
    world = empty_world()
    world.blackboard["gold"] = 1
    with pytest.raises(KeyError, match="did you mean 'gold'") as caught:
        world.blackboard["glod"]
    assert isinstance(caught.value, navai.NavaiError)
    assert world.blackboard.get("glod", 5) == 5
