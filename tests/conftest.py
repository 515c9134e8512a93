import os
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.desktop import Desktop

settings.register_profile(
    "navai", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("navai")


def pytest_runtest_setup(item):
    if os.name != "posix" and (mark := item.get_closest_marker("posix")):
        pytest.skip(f"needs POSIX, for {mark.args[0]}")


@pytest.fixture(scope="session")
def corpus():
    """The folder of levels made by other people."""
    if not os.environ.get("NAVAI_CORPUS"):
        pytest.skip("NAVAI_CORPUS is not set, so there are no third-party levels to test on")
    return Path(os.environ["NAVAI_CORPUS"])


@pytest.fixture
def state_folder(tmp_path_factory, monkeypatch):
    """Where saved games and unsaved work are kept, in place of the user's own."""
    folder = tmp_path_factory.mktemp("state")
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture
def ctrl_c():
    """A background job starts with it ignored, and so would the processes that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def desktop(tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        with closing(Desktop(f":{server.stdout.readline().strip()}", tmp_path)) as opened:
            yield opened
        server.terminate()
