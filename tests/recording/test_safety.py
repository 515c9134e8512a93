"""What a recording or a snapshot must never overwrite, use up or lose."""

import struct
import tracemalloc
import zlib

import numpy as np
import pytest

import navai
from navai.world.recording import recorder as logging
from navai.world.recording.frames import _BODY, Kind
from tests.world.stage import STEP, add_player, empty_world, plain


def with_step_frame(path, payload):
    empty_world().record(path).close()
    label = struct.pack("<BdQI", Kind.STEP, STEP, len(payload), zlib.crc32(payload))
    path.write_bytes(path.read_bytes() + label + struct.pack("<I", zlib.crc32(label)) + payload)
    return navai.Replay(path, threads=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "effort", "words"),
    [(b"", 1, "not a navai"), (_BODY.pack({}, {}), 1, "checksum"), (_BODY.pack({}, {}), 6, "inflates to more than")],
    ids=["zeros", "a frame and zeros", "denser than is ever written"],
)
def test_a_frame_of_rubbish_is_refused_without_being_held(start, effort, words, tmp_path):
    replay = with_step_frame(tmp_path / "run", zlib.compress(start + bytes(60_000_000), effort))
    tracemalloc.start()
    try:
        with pytest.raises(navai.FileError, match=words):
            replay.advance()
        assert tracemalloc.get_traced_memory()[1] < 25_000_000
    finally:
        tracemalloc.stop()


def test_a_large_frame_of_empty_rows_opens(tmp_path):
    world = empty_world()
    world.spawn_many(np.zeros((30_000, 3)), external=True)[1:].despawn()
    world.step(STEP)
    world.record(tmp_path / "run").close()
    assert world.snapshot().size > 100 * (tmp_path / "run").stat().st_size
    assert navai.Replay(tmp_path / "run", threads=1).world.state_hash() == world.state_hash()


WRITERS = [lambda world, path: world.record(path), lambda world, path: world.snapshot().save(path)]


@pytest.mark.parametrize("write", WRITERS)
def test_the_file_that_a_world_came_from_is_not_replaced(write, tmp_path):
    plain().save(nav := tmp_path / "a.nav")
    empty_world().record(run := tmp_path / "run").close()
    for world, path in ((navai.World(navai.NavMesh.load(nav)), nav), (navai.Replay(run).world, run)):
        before = path.read_bytes()
        with pytest.raises(navai.FileError, match="input"):
            write(world, path)
        assert path.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("write", WRITERS)
def test_a_recording_that_is_open_is_not_replaced(write, tmp_path):
    world = empty_world()
    with world.record(tmp_path / "run"):
        with pytest.raises(navai.FileError, match="being recorded to"):
            write(empty_world(), tmp_path / "run")
        world.step(STEP)
    assert navai.Replay(tmp_path / "run").steps == 1


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_world_that_was_dropped_does_not_keep_its_file(tmp_path):
    empty_world().record(tmp_path / "run")
    empty_world().record(tmp_path / "run").close()
    assert navai.Replay(tmp_path / "run").complete


@pytest.mark.posix("file modes, and replacing an open file")
def test_a_private_file_stays_private_and_one_that_is_replaced_is_reported(tmp_path):
    (path := tmp_path / "run").touch(0o600)
    empty_world().snapshot().save(path)
    recorder = empty_world().record(path)
    assert path.stat().st_mode & 0o777 == 0o600
    path.unlink()
    path.touch()
    with pytest.raises(navai.FileError, match="was replaced"):
        recorder.close()


@pytest.mark.parametrize("place", ["packed", "stored_answers", "difference", "encoded"])
def test_a_ctrl_c_while_logging_leaves_a_recording_that_replays(place, tmp_path, monkeypatch):
    def press(*_):
        raise KeyboardInterrupt

    def frame():
        walker.move_to((5, 0, world.time))
        player.position = (0, 0, world.time)
        world.step(STEP)

    world = empty_world()
    player, walker = add_player(world, (0, 0, 0)), world.spawn((2, 0, 0))
    with world.record(tmp_path / "run"):
        frame()
        with monkeypatch.context() as patch:
            patch.setattr(logging, place, press)
            with pytest.raises(KeyboardInterrupt):
                frame()
        frame()
    replay = navai.Replay(tmp_path / "run")
    assert replay.first_divergence() is None
    assert replay.world.state_hash() == world.state_hash()
