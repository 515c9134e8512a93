import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


def run(script, *arguments):
    """In a process of its own, because importing Ursina changes Panda3D's axes."""
    code = f"import conftest, runpy; runpy.run_module('scripts.{script}', run_name='__main__')"
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=CHECKOUT, capture_output=True, text=True)


@pytest.mark.slow
def test_the_public_surface_is_the_one_listed():
    listing = run("surface")
    assert listing.returncode == 0, listing.stderr
    now = set(listing.stdout.splitlines())
    promised = set((CHECKOUT / "tests/data/public-surface.txt").read_text("utf-8").splitlines())
    assert sorted(promised - now) == [], "programs rely on these; a line may change only by gaining optional arguments"
    assert sorted(now - promised) == [], "make these private, or list them with `python -m scripts.surface`"


@pytest.mark.slow
def test_the_api_reference_is_current():
    check = run("api_reference", "--check")
    assert check.returncode == 0, f"run `python -m scripts.api_reference`: {check.stdout}{check.stderr}"
