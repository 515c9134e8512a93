"""One run on every platform. If a change is meant to alter how agents act, see `kept_runs`."""

import pytest

import navai
from tests.recording.kept_runs import CASTS, RUNS, STEPS, play, set_up


def test_every_stock_behaviour_has_a_run():
    assert sorted(CASTS) == sorted(name.lower() for name in navai.behaviours.__all__)


@pytest.mark.parametrize("name", CASTS)
def test_a_kept_run_replays_and_its_calls_give_it_afresh(name):
    replay = navai.Replay(RUNS / f"{name}.recording", threads=2)
    assert replay.first_divergence() is None, "if that is meant, run `python -m tests.recording.kept_runs`"
    assert replay.step == STEPS

    world = set_up(name)
    play(world)
    assert world.state_hash() == replay.world.state_hash()
