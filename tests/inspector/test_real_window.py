"""A user's loop in a real window, on an X server of the test's own, worked by xdotool."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import json, os
import navai
from navai.behaviours import Guard
from navai.inspector import Inspector

class Clumsy(Guard):
    def update(self, agents, dt):
        if 0.29 < agents.world.time < 0.31:
            raise KeyError("tripped")

class Reporter(Inspector):
    def _frame(self):
        shown = super()._frame()
        pixel = self._renderer.project([(0, 1, 0)])[0][0].tolist() if shown else None
        state = {"time": world.time, "paused": self.paused, "errors": self.errors, "pixel": pixel}
        with open("next.json", "w") as file:
            json.dump(state | {"selected": bool(self.selection)}, file)
        os.replace("next.json", "state.json")
        return shown

floor = navai.Level([(-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9)], [(0, 1, 2), (0, 2, 3)])
world = navai.World(navai.bake(floor))
world.spawn((0, 0, 0), Clumsy(agent={"think_interval": 0}))
with Reporter(world, title="inspected", size=(640, 480), quality="low") as inspector:
    inspector.look((0, 2, 0), (0, 4, 6))
    while inspector.sync() and world.time < 1.45:
        world.step(0.1)
"""


@pytest.mark.slow
def test_the_window_outlives_an_error_and_takes_real_clicks_and_keys(desktop):
    desktop.start(PROGRAM)
    stopped = desktop.wait_for(lambda state: state["errors"])
    assert stopped["paused"]
    x, y = map(round, stopped["pixel"])
    desktop.xdotool("search", "--name", "inspected", "windowfocus", "mousemove", "--window", "%1", x, y, "click", 1)
    assert desktop.wait_for(lambda state: state["selected"])["time"] == stopped["time"]
    desktop.xdotool("key", "period")
    assert desktop.wait_for(lambda state: state["time"] > stopped["time"])["time"] < stopped["time"] + 0.11
    desktop.xdotool("key", "space")
    assert desktop.finish() == ""


@pytest.mark.slow
@pytest.mark.posix("a process with no display")
def test_with_no_display_the_command_suggests_headless(tmp_path):
    (tmp_path / "floor.obj").write_text("v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n")
    bare = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    command = [sys.executable, "-P", "-m", "navai", "inspect", "floor.obj"]
    result = subprocess.run(command, env=bare, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 1
    assert "--headless" in result.stderr
