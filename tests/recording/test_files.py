import subprocess
import sys
from pathlib import Path

import pytest

import navai
from navai.behaviours import Guard
from navai.world.recording.frames import Kind, packed
from tests.world.stage import STEP, add_player, empty_world


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    """A recording's bytes, and the file's size at the start and after each step. The player's x counts the steps."""
    path, world = tmp_path_factory.mktemp("recording") / "short", empty_world()
    player = add_player(world, (0, 0, 0))
    with world.record(path):
        sizes = [path.stat().st_size]
        for step in range(1, 5):
            player.position = (step, 0, 0)
            world.step(STEP)
            sizes.append(path.stat().st_size)
    return path.read_bytes(), sizes


def opened(folder, content):
    (folder / "copy").write_bytes(content)
    return navai.Replay(folder / "copy", threads=1)


@pytest.mark.slow
def test_a_file_cut_anywhere_opens_up_to_its_last_whole_step(short, tmp_path):
    content, sizes = short
    near_joins = {size + offset for size in sizes for offset in (-1, 0, 1, 20, 24)}
    for length in near_joins | {*range(14), *range(0, sizes[0], 199), *range(sizes[0], len(content), 23)}:
        if length < sizes[0]:
            with pytest.raises(navai.FileError, match="cut short" if length else "empty"):
                opened(tmp_path, content[:length])
            continue
        replay = opened(tmp_path, content[:length])
        assert (replay.steps, replay.complete) == (sum(size <= length for size in sizes[1:]), False)
        replay.seek(replay.steps)
        assert replay.world.agents[0].position[0] == replay.steps


def test_a_flipped_byte_is_refused(short, tmp_path):
    content, sizes = short
    for place in {*range(40), *range(0, len(content), 37), *range(sizes[-2], len(content))}:
        damaged = bytearray(content)
        damaged[place] ^= 1 << place % 8
        with pytest.raises(navai.FileError, match=r"damaged|not a navai recording|format version"):
            opened(tmp_path, damaged)


@pytest.mark.parametrize(
    ("name", "agents", "arguments"),
    [
        ("record", None, ["elsewhere"]),
        ("__init__", None, []),
        ("set", {"agent": [0, 1]}, ["_simulation", 0]),
        ("move_to", {"agent": [0, 1]}, [{"import": "os"}]),
        ("move_to", {"agent": [-1, 1]}, [[0, 0, 0]]),
    ],
)
def test_only_listed_calls_and_values_are_replayed(short, tmp_path, monkeypatch, name, agents, arguments):
    monkeypatch.chdir(tmp_path)
    content, sizes = short
    entry = {"call": name, "agents": agents, "arguments": arguments, "options": {}}
    frame = packed(Kind.STEP, STEP, {"before": [entry], "dt": STEP, "raised": False}, {})
    replay = opened(tmp_path, content[: sizes[0]] + frame)
    with pytest.raises(navai.FileError, match="cannot load"):
        replay.advance()
    assert [file.name for file in tmp_path.iterdir()] == ["copy"]


@pytest.mark.slow
def test_the_run_of_a_killed_process_replays_in_another(tmp_path):
    script = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from tests.world.busy import busy_world, courts, play
world = busy_world(courts(), zombies=10)
world.record("run", keyframe_every=15)
play(world, 20)
print(world.state_hash(), flush=True)
while True:
    play(world, 1)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as game:
        state = game.stdout.readline().strip()
        game.kill()
    replay = navai.Replay(tmp_path / "run")
    assert not replay.complete
    assert replay.first_divergence() is None
    replay.seek(20)
    assert replay.world.state_hash() == state


def test_a_recording_that_cannot_start_leaves_the_old_file(tmp_path):
    class Eager(navai.AgentBehaviour):
        def update(self, agents, dt):
            agents.world.record(path)

    world, path = empty_world(), tmp_path / "run"
    path.write_bytes(b"precious")
    with pytest.raises(navai.ArgumentError, match="hash_every"):
        world.record(path, hash_every=0)
    with pytest.raises(navai.FileError, match="does not exist"):
        world.record(tmp_path / "missing" / "run")
    with world.record(tmp_path / "other"), pytest.raises(navai.ArgumentError, match="already recording"):
        world.record(path)
    world.spawn((0, 0, 0), Eager())
    with pytest.raises(navai.BehaviourError, match="during a step"):
        world.step(0.2)
    assert path.read_bytes() == b"precious"


@pytest.mark.posix("a limit on the size of files")
def test_a_failed_write_ends_the_recording_and_not_the_game(tmp_path):
    import resource

    world, path = empty_world(), tmp_path / "run"
    recorder, limits = world.record(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    world.step(STEP)
    world.spawn((0, 0, 0), Guard())
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 50, limits[1]))
    try:
        with pytest.raises(navai.FileError, match="ends at step 1"):
            world.step(STEP)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    recorder.close()
    assert len(world.step(STEP).of(navai.EventKind.SPAWNED)) == 1
    assert navai.Replay(path).steps == recorder.steps == 1


def test_a_version_1_file_still_plays():
    replay = navai.Replay(Path(__file__).parents[1] / "data" / "courts-version-1.recording")
    assert (replay.steps, replay.complete) == (12, True)
    for step in (5, 12, 7):
        replay.seek(step)
        player, guard, walker = replay.world.agents
        assert player.position.tolist() == [18, 0, 1 + step / 2]
        assert (type(guard.behaviour), guard.behaviour.settings.agent.speed) == (Guard, 3)
        assert walker.goal == pytest.approx((9, 0, 3), abs=0.1)
        assert replay.world.mesh.door("gate").is_open == (step < 7)
