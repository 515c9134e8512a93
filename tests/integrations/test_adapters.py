import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

CHECKS = Path(__file__).with_name("hosted.py")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "axes"), [("panda3d", "z-up-right"), ("panda3d", "y-up-right"), ("panda3d", "z-up-left"), ("ursina", "")]
)
def test_the_adapter_passes_its_checks_in_a_process_of_its_own(host, axes, tmp_path):
    if not find_spec(host):
        pytest.skip(f"{host} is not installed")
    ran = subprocess.run(
        [sys.executable, "-P", CHECKS, host, axes], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count("passed check_") == CHECKS.read_text().count("\ndef check_")
