from contextlib import suppress

import numpy as np
import pytest

import navai
from navai.behaviours import Guard
from tests.world.busy import busy_world, courts, play
from tests.world.stage import STEP, add_player, empty_world


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """A recording's path, and an unrecorded twin's hash at each step and events of each step."""
    path = tmp_path_factory.mktemp("recording") / "busy"
    world, twin = busy_world(courts(), zombies=20), busy_world(courts(), zombies=20)
    with world.record(path, keyframe_every=16):
        play(world, 60)
    hashes, events = [twin.state_hash()], []
    for _ in range(60):
        events.append(play(twin, 1))
        hashes.append(twin.state_hash())
    return path, hashes, events, world.state_hash()


@pytest.mark.slow
def test_recording_does_not_change_a_run(busy):
    _, hashes, _, recorded = busy
    assert recorded == hashes[-1]


def test_recording_does_not_act_early_on_changed_settings(tmp_path):
    worlds = empty_world(), empty_world()
    with worlds[0].record(tmp_path / "run", keyframe_every=1):
        for world in worlds:
            guard = world.spawn((0, 0, 0), Guard())
            guard.behaviour.settings.agent.speed = 3
            guard.move_to((5, 0, 5))
            guard.max_speed = 7
            world.step(STEP)
    replay = navai.Replay(tmp_path / "run")
    assert replay.first_divergence() is None
    assert worlds[0].state_hash() == worlds[1].state_hash() == replay.world.state_hash()


def test_a_replay_has_the_same_states_and_events(busy):
    path, hashes, events, _ = busy
    replay = navai.Replay(path, threads=1)
    assert (replay.step, replay.steps, replay.complete) == (0, 60, True)
    np.testing.assert_allclose(replay.times, np.arange(61) / 30)
    for expected, state in zip(events, hashes[1:], strict=True):
        assert [(event.kind, hash(event.agent), event.value) for event in replay.advance()] == expected
        assert replay.world.state_hash() == state
    assert replay.divergence is None
    with pytest.raises(navai.ArgumentError, match="ends at step 60"):
        replay.advance()


def test_seeking_goes_anywhere_and_undoes_meddling(busy):
    path, hashes, _, _ = busy
    replay = navai.Replay(path)
    for step in (60, 0, 17, 16, 15, 47, 48, 49, 49, 3):
        replay.seek(step)
        assert (replay.step, replay.world.state_hash()) == (step, hashes[step])
        if step % 2:
            replay.world.behaviours[0].settings.agent.speed = 9
            replay.world.step(0.1)
    with pytest.raises(navai.ArgumentError, match="step"):
        replay.seek(61)


class Counter(navai.AgentBehaviour):
    """Counts its turns, and wrongly from a given one on."""

    class Settings(navai.Settings):
        agent: navai.AgentSettings = navai.AgentSettings(think_interval=0)

    turns = navai.column("int32")

    def __init__(self, slips_at=-1, raises_at=-1):
        self.slips_at, self.raises_at, self.calls = slips_at, raises_at, 0

    def update(self, agents, dt):
        self.calls += 1
        agents.turns += 1 + (agents.turns + 1 == self.slips_at)
        if (agents.turns == self.raises_at).any():
            raise RuntimeError("lost count")


def counted(path, behaviour=None, **options):
    world = empty_world()
    with world.record(path, **options):
        world.spawn((0, 0, 0), behaviour or Counter())
        for _ in range(30):
            with suppress(navai.BehaviourError):
                world.step(STEP)
    return path


@pytest.mark.parametrize(("hash_every", "found_at"), [(1, 13), (5, 15)])
def test_a_changed_behaviour_diverges_at_the_step_where_it_differs(tmp_path, hash_every, found_at):
    path = counted(tmp_path / "run", hash_every=hash_every, keyframe_every=4)
    assert navai.Replay(path).first_divergence() is None
    replay = navai.Replay(path, behaviours=[Counter(slips_at=13)])
    found = replay.first_divergence()
    assert (found.step, replay.step, found.reason) == (found_at, found_at, "it differs in the column 'turns'")
    assert f"step {found_at} " in str(found)


def test_a_hook_that_raises_diverges_unless_it_did_so_in_the_recording(tmp_path):
    found = navai.Replay(counted(tmp_path / "run"), behaviours=[Counter(raises_at=7)]).first_divergence()
    assert found.step == 7
    assert "lost count" in found.reason
    path = counted(tmp_path / "run", Counter(raises_at=7))
    assert navai.Replay(path, behaviours=[Counter(raises_at=7)]).first_divergence() is None
    assert navai.Replay(path).first_divergence().step == 7


def test_a_long_seek_plays_only_from_the_last_keyframe(tmp_path):
    counter = Counter()
    replay = navai.Replay(counted(tmp_path / "run", keyframe_every=9), behaviours=[counter])
    replay.seek(29)
    assert (counter.calls, replay.world.agents[0].turns) == (2, 29)


def test_behaviours_that_cannot_be_made_are_given_in_order(tmp_path):
    class Labelled(navai.AgentBehaviour):
        def __init__(self, label):
            self.label = label

    world = empty_world()
    with world.record(tmp_path / "run", keyframe_every=2):
        first = world.spawn((0, 0, 0), Labelled("first"))
        world.step(STEP)
        first.despawn()
        world.spawn((0, 0, 0), Labelled("second"))
        world.step(STEP)
    with pytest.raises(navai.ArgumentError, match=r"Replay\(path, behaviours="):
        navai.Replay(tmp_path / "run").seek(1)
    replay = navai.Replay(tmp_path / "run", behaviours=[Labelled("first"), Labelled("second")])
    for step, label in ((2, "second"), (1, "first")):
        replay.seek(step)
        assert replay.world.agents[0].behaviour.label == label


@pytest.mark.slow
def test_a_player_moving_among_ten_thousand_adds_little_to_the_file(tmp_path):
    world, path = empty_world(), tmp_path / "run"
    player = add_player(world, (0, 0, 0))
    crowd = world.spawn_many(world.mesh.random_points(10_000, seed=1))
    with world.record(path):
        start = path.stat().st_size
        for step in range(8):
            player.position, player.facing, player.pitch = (step, 0, 0), (1, 0, step), step
            world.step(STEP)
        assert path.stat().st_size - start < 8 * 700
        crowd[9000].health = 99.5
        world.step(STEP)
    replay = navai.Replay(path)
    assert replay.first_divergence() is None
    assert replay.world.state_hash() == world.state_hash()


@pytest.mark.slow
def test_behaviours_that_hooks_make_replay_alike_every_time(tmp_path):
    class Nest(navai.AgentBehaviour):
        def update(self, agents, dt):
            agents.world.spawn((3, 0, 3), Guard())

    world = empty_world()
    with world.record(tmp_path / "run", keyframe_every=5):
        world.spawn((0, 0, 0), Nest())
        for step in range(12):
            world.spawn((step, 0, 9), Guard())
            world.behaviours[-2].settings.agent.speed = step
            world.step(STEP)
    replay = navai.Replay(tmp_path / "run")
    for step in (12, 4, 9):
        replay.seek(step)
        assert replay.divergence is None
    assert replay.first_divergence() is None
    assert replay.world.state_hash() == world.state_hash()


def test_a_replay_that_has_diverged_still_gets_all_that_the_game_did(tmp_path):
    def version(radius):
        return type("Drifter", (navai.AgentBehaviour,), {"start": lambda self, agents: agents.wander(radius)})()

    world = empty_world()
    walkers = world.spawn_many([(x - 12, 0, 5) for x in range(24)])
    with world.record(tmp_path / "run"):
        world.spawn((0, 0, -9), version(3))
        world.step(1)
        for walker in walkers:  # Those after the sixteenth are stored as changed bytes.
            walker.take_damage(walker.id)
        for walker in walkers:
            walker.patrol([walker.position + np.array((0, 0, 6))])
        world.step(5)
    replay = navai.Replay(tmp_path / "run", behaviours=[version(8)])
    replay.seek(2)
    assert replay.divergence.step == 1
    assert replay.world.agents.health.tolist() == world.agents.health.tolist()
    np.testing.assert_allclose(replay.world.agents[:24].position, walkers.position, atol=0.1)
