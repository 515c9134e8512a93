"""A map is baked with Quake's step height, unless a climb is chosen."""

from pathlib import Path

import pytest

from tests.level.map_builder import box, world


@pytest.fixture(autouse=True)
def step_map(run):
    """Two floors, one 18 units above the other."""
    Path("step.MAP").write_text(world(box((0, 0, -16), (256, 256, 0)), box((256, 0, -16), (512, 256, 18))))
    Path("chosen.toml").write_text('level = "step.MAP"\nbake.max_climb = 0.4\n')
    Path("other.toml").write_text('level = "step.MAP"\nbake.max_slope = 40\n')


@pytest.mark.parametrize("subject", ["step.MAP", "step.MAP --scale 0.0254", "step.MAP --scale 0.045", "other.toml"])
def test_quakes_stairs_join_the_floors(run, subject):
    baked = run(f"bake {subject} --json").data
    assert (len(baked["island_areas"]), baked["warnings"]) == (1, [])


@pytest.mark.parametrize("subject", ["step.MAP --max-climb 0.4", "chosen.toml"])
def test_a_chosen_climb_is_kept(run, subject):
    assert len(run(f"bake {subject} --json").data["island_areas"]) == 2
