"""The passes of a bake that stand in for Recast's. `passes/compare.cpp` runs both on the same random triangles."""

import os
import subprocess
from pathlib import Path

import pytest

SOURCES = Path(__file__).resolve().parent / "passes"
BUILD = SOURCES.parents[2] / "build" / "passes"
TILES = 20_000 if os.environ.get("NAVAI_LONG") else 1000


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


@pytest.mark.slow
@pytest.mark.posix("building its program")
def test_our_passes_give_the_very_cells_that_recasts_do():
    output_of("cmake", "-S", SOURCES, "-B", BUILD, "-DCMAKE_BUILD_TYPE=Release")
    output_of("cmake", "--build", BUILD, "--parallel", "2")
    cells = output_of(BUILD / "compare", str(TILES))
    if cells == "newer Recast":
        pytest.skip("our passes follow Recast 1.5")
    assert int(cells) > 200 * TILES  # So that there was ground to compare.
