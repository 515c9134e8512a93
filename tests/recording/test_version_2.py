"""Version 2 files against what was reported when they were written."""

import json

import navai
from tests.recording.kept import DATA
from tests.recording.kept_2 import Pedlar, of_the_game, of_the_mesh
from tests.recording.test_version_1 import near

KEPT = json.loads((DATA / "market-version-2.json").read_text())


def test_a_navmesh_opens_whole():
    assert of_the_mesh(navai.NavMesh.load(DATA / "market-version-2.nav")) == KEPT["mesh"]
    assert KEPT["mesh"]["ways"] == [True, False]  # Over the bridge that was added, which is too narrow for the ogre.


def test_a_snapshot_opens_whole_and_its_task_is_finished():
    world = navai.World(navai.NavMesh.load(DATA / "market-version-2.nav"))
    world.restore(navai.Snapshot.load(DATA / "market-version-2.snapshot"), behaviours=[Pedlar()])
    assert of_the_game(world) == near(KEPT["steps"][-1])
    assert [event.name for event in world.step(10).of(navai.EventKind.CUE)] == ["stall"]


def test_every_call_and_system_of_a_recording_is_played():
    replay = navai.Replay(DATA / "market-version-2.recording", behaviours=[Pedlar()], threads=1)
    for report in KEPT["steps"]:
        replay.advance()
        assert of_the_game(replay.world) == near(report)
