"""A program in a real window, on an X server of the test's own."""

import json
import os
import subprocess
import sys
import time

_PATIENCE = 120


class Desktop:
    """The program says how it stands by replacing state.json in its folder."""

    def __init__(self, display, folder):
        self._environment = {**os.environ, "DISPLAY": display, "WAYLAND_DISPLAY": ""}
        self._environment["XDG_STATE_HOME"] = str(folder / "state")  # Where unsaved work is kept.
        self._folder, self._program = folder, None

    def start(self, source):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-P", "-c", source]
        self._program = subprocess.Popen(command, env=self._environment, cwd=self._folder, **pipes)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True, timeout=_PATIENCE)

    def set_layout(self, layout):
        subprocess.run(["setxkbmap", layout], env=self._environment, check=True, timeout=_PATIENCE)

    def wait_for(self, condition):
        deadline, file, state = time.monotonic() + _PATIENCE, self._folder / "state.json", None
        while not (file.exists() and condition(state := json.loads(file.read_text()))):
            assert self._program.poll() is None, self._program.stderr.read()
            assert time.monotonic() < deadline, state
            time.sleep(0.05)
        return state

    def finish(self):
        """What it printed, once it has ended well."""
        out, err = self._program.communicate(timeout=_PATIENCE)
        assert self._program.returncode == 0, err
        return out

    def close(self):
        if self._program:
            self._program.kill()
            self._program.communicate()
