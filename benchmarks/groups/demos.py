"""The bot plays each game, headless at 640x360; a frame is the rules with the bot, the scene and the HUD. "Python" does
not wait for OpenGL, and without a GPU it leaves out the draw calls. The first frame is timed from before Python starts.

A frame is the window's own loop. Frames are timed by the wall clock, in bursts spread over a game. A software
rasteriser does its work inside the draw calls; the first frame's "Python" leaves them out on any machine.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING
from unittest import mock

import numpy as np

import navai.demos
from benchmarks.rows import Row, Target
from benchmarks.run import Run
from benchmarks.timing import medians, seconds

if TYPE_CHECKING:
    from navai.demos.kit import Match

_HORDE = 5000
_SIZE = (640, 360)
_FIRST_FRAME = """
import os, sys
from unittest import mock
import navai.demos
from navai.inspector.render import Window

def shown(window):
    end_frame(window)
    window.context.finish()
    os._exit(0)

end_frame, Window.end_frame = Window.end_frame, shown
if {python_only}:
    mock.patch("moderngl.VertexArray.render").start()
navai.demos.play({name!r}, headless=True, seconds=0, screenshot="unwritten.png", horde={horde})
sys.exit(1)
"""


def measure(run: Run) -> Iterator[Row]:
    # Imported here so that the other groups run without the demos' packages.
    from navai.demos._launch import find_demo
    from navai.demos.kit import Match

    for name, horde in [*((name, None) for name in navai.demos.NAMES), ("zombies", _HORDE)]:
        label, demo = f"{name}, horde of {horde:,}" if horde else name, find_demo(name, horde)
        match = Match(demo, autoplay=True)
        yield from _frames(run, label, match, Target("under", 0.016 if horde else 0.008))
        ours, whole = medians(run.choose(3, 1), *(partial(_first, name, horde, only) for only in (True, False)))
        yield Row(f"{label}: first frame, Python", ours, whole, "with drawing", target=Target("under", 3))
    loud = find_demo("stealth", loud=True)
    yield from _frames(run, "stealth, loud", Match(loud, autoplay=True), Target("under", 0.008))


def _frames(run: Run, label: str, match: "Match", target: Target) -> Iterator[Row]:
    from navai.demos.kit.view.running import staged
    from navai.inspector.render import Window

    with Window(label, _SIZE, headless=True, vsync=False) as window, staged(match, window) as show:

        def whole_frame() -> None:
            show.frame()
            window.context.finish()

        python: list[float] = []
        whole: list[float] = []
        for _ in range(run.choose(16, 2)):
            if match.run(match.game.time + 8, show.screen.stepped).outcome != "running" and python:
                break
            whole_frame()  # Shaders are compiled when first needed.
            whole.append(seconds(whole_frame))
            with _undrawn() if window.software else nullcontext():
                python += [seconds(show.frame) for _ in range(run.choose(90, 30))]
        run.device = window.device
    yield Row(
        f"{label}: mean frame, Python", float(np.mean(python)), float(np.mean(whole)), "with drawing", None, target
    )
    yield Row(f"{label}: 95th percentile, Python", float(np.percentile(python, 95)))


def _nothing(*_: object, **__: object) -> None:
    """It stands in for a call. A mock would keep each one's arguments, which takes time."""


@contextmanager
def _undrawn() -> Iterator[None]:
    with (
        mock.patch("moderngl.VertexArray.render", _nothing),
        mock.patch("imgui_bundle.imgui.backends.opengl3_render_draw_data", _nothing),
    ):
        yield


def _first(name: str, horde: int | None, python_only: bool) -> float:
    command = [sys.executable, "-P", "-c", _FIRST_FRAME.format(name=name, horde=horde, python_only=python_only)]
    return seconds(lambda: subprocess.run(command, check=True))
