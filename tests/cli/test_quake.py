"""Quake's stairs are higher than the default climb, and every command that bakes a map says what to pass."""

import re
from pathlib import Path

import pytest

from tests.level.map_builder import box, world


@pytest.fixture(autouse=True)
def step_map(run):
    """Two floors, one 18 units above the other."""
    Path("step.MAP").write_text(world(box((0, 0, -16), (256, 256, 0)), box((256, 0, -16), (512, 256, 18))))


@pytest.mark.parametrize("scale", ["", "--scale 0.0254"])
def test_the_advised_climb_joins_the_floors(run, scale):
    parted = run(f"bake step.MAP {scale} --json").data
    (advice,) = re.findall(r"--max-climb [\d.]+", *parted["warnings"])
    joined = run(f"bake step.MAP {scale} {advice} --json").data
    assert (len(parted["island_areas"]), len(joined["island_areas"]), joined["warnings"]) == (2, 1, [])


@pytest.mark.parametrize(
    "line",
    ["simulate step.MAP --seconds 0 --zombies 1 --guards 0", "demo zombies --level step.MAP --headless --seconds 0"],
)
def test_playing_on_a_map_gives_the_advice_too(run, line):
    assert "add --max-climb 0.5625" in run(line).err


@pytest.mark.parametrize("subject", ["step.MAP --max-climb 0.4", "step.MAP --scale 0.02", "chosen.toml", "floors.obj"])
def test_no_advice_is_given_when_a_climb_is_chosen_or_none_is_needed(run, subject):
    Path("chosen.toml").write_text('level = "step.MAP"\nbake.max_climb = 0.5\n')
    assert run(f"bake {subject} --json").data["warnings"] == []
