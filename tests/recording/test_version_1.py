"""Version 1 files against what the release that wrote them reported."""

import json
from unittest.mock import ANY

import pytest

import navai
from navai.world.recording.frames import Kind, whole_frames
from tests.recording.kept import DATA, courts_world, given, simulated

KEPT = json.loads((DATA / "courts-version-1.json").read_text())
SNAPSHOTS, KEYFRAMES = ("finished-link", "mid-flight"), {"busy": (4, 0, 2), "eventful": (10, 0, 5)}


def restored(name):
    world = courts_world()
    world.restore(navai.Snapshot.load(DATA / f"{name}-version-1.snapshot"))
    return world


def opened(name):
    return navai.Replay(DATA / f"{name}-version-1.recording", threads=1)


def near(value):
    """Equal but for the last bits of floats, which differ between platforms."""
    if isinstance(value, dict):
        return {key: near(each) for key, each in value.items()}
    if isinstance(value, list):
        return [near(each) for each in value]
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


class TestForEver:
    """What was stored is what is read. No change to rows or to the simulation may loosen these."""

    @pytest.mark.parametrize("name", SNAPSHOTS)
    def test_a_snapshot_opens_whole_and_steps(self, name):
        world = restored(name)
        assert given(world) == near(KEPT[name]["given"])
        assert simulated(world) == near(KEPT[name]["simulated"])
        world.step(1)
        assert not world.agents.on_link.any()

    def test_what_was_under_way_is_finished(self):
        world = restored("mid-flight")
        player, couriers = world.agents[0], world.agents[4:6]
        events = world.step(0.6)
        assert {navai.EventKind.DIED, navai.EventKind.FIRED} <= set(events.kinds.tolist())
        assert player.health <= 95
        assert 5 in events.of(navai.EventKind.DAMAGED).values  # The blow.
        assert couriers.max_speed.tolist() == [5, 5]
        couriers.force_state("loading")
        assert couriers.max_speed.tolist() == [2, 2]

    @pytest.mark.parametrize("name", KEYFRAMES)
    def test_every_keyframe_opens_whole(self, name):
        replay = opened(name)
        assert (replay.steps, replay.complete) == (len(KEPT[name]) - 1, True)
        for step in KEYFRAMES[name]:
            replay.seek(step)
            assert given(replay.world) == near(KEPT[name][step]["given"])
            assert simulated(replay.world) == near(KEPT[name][step]["simulated"])

    @pytest.mark.slow
    @pytest.mark.parametrize("name", KEYFRAMES)
    def test_every_call_change_and_restore_is_played(self, name):
        replay = opened(name)
        for report in KEPT[name][1:]:
            replay.advance()
            assert given(replay.world) == near(report["given"])

    def test_the_hosts_answers_are_played(self):
        replay = opened("eventful")
        replay.seek(4)
        assert replay.world.agents[1].awareness == 0  # The player is in plain view, but for the host.

    def test_the_busy_recording_holds_changed_bytes_of_rows(self):
        frames = whole_frames((DATA / "busy-version-1.recording").read_bytes())
        for frame in (frame for frame in frames if frame.kind == Kind.STEP):
            assert "bytes" in frame.unpack()[0]["before"][-1]["change"]["arrays"]["store body"]


class TestWhileTheSimulationIsTheSame:
    """A deliberate change to what a step does ends these, and they may then be deleted."""

    def test_a_recording_plays_as_it_did(self):
        replay, has_fired = opened("eventful"), False
        for report in KEPT["eventful"][1:]:
            has_fired |= navai.EventKind.FIRED in replay.advance().kinds
            redrawn = {"random": ANY} if has_fired else {}  # A shot's scatter now takes other random numbers.
            assert simulated(replay.world) == near(report["simulated"]) | redrawn
