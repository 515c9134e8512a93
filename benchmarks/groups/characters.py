"""Animated glTF characters, all in view, beside as many of the built-in figure. "Python" is what they add to the main
thread's time, and "a whole frame" waits for OpenGL.

They go at speeds from standing to running, and some attack or lie dead. "Python" is processor time for the animator,
`add_characters` and `draw`, less that of an empty frame. Without a GPU it is taken with OpenGL's draw calls left out,
because a software rasteriser runs its vertex shaders inside them. The window is headless.
"""

import os
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.groups.drawing import leave_out_drawing
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.timing import clocked, medians

if TYPE_CHECKING:
    from navai.inspector.render import Character, Renderer

_COUNT = 1000
_FILES = {"soldier": "kenney_soldier/character-soldier.glb", "rogue": "kaykit_rogue.glb"}


def measure(run: Run) -> Iterator[Row]:
    # Imported here so that the other groups run without OpenGL.
    from navai.inspector.render import Character, Renderer, Window

    paths = {name: Path(os.environ.get("NAVAI_CORPUS", ""), "gltf/characters", file) for name, file in _FILES.items()}
    if not all(path.is_file() for path in paths.values()):
        run.notes.append("Skipped: NAVAI_CORPUS does not hold the characters.")
        return
    width, height = size = run.choose((1920, 1080), (640, 360))
    with Window("characters", size=size, headless=True, vsync=False) as window:
        renderer = Renderer(window)
        run.device = window.device
        run.notes.append(f"Drawn at {renderer.quality.name.lower()} quality.")
        empty, built_in = _Parade(renderer, None, 0), _Parade(renderer, None, _COUNT)
        for name, path in paths.items():
            parade, label = _Parade(renderer, Character(path), _COUNT), f"{_COUNT:,} {name}s at {width}x{height}"
            for each in (empty, built_in, parade):
                each.frame()  # Uploading and compiling are not timed.
            with leave_out_drawing() if window.software else nullcontext():
                base, theirs, ours = medians(run.choose(101, 11), empty.frame, built_in.frame, parade.frame)
            yield Row(f"{label}: Python", ours - base, theirs - base, "built-in", target=Target("under", 0.001))
            ours, theirs = medians(run.choose(9, 1), clocked(parade.frame), clocked(built_in.frame))
            yield cost_row(f"{label}: a whole frame", ours, theirs, "built-in")


class _Parade:
    def __init__(self, renderer: "Renderer", figure: "Character | None", count: int) -> None:
        from navai.inspector.render import Animator, Camera

        self._renderer, self._figure, self._animator, self._ids = renderer, figure, Animator(figure), np.arange(count)
        self._camera, self._random = Camera.looking_at((0, 35, 55), (0, 0, 0)), np.random.default_rng(1)
        self._positions = self._random.uniform((-30, 0, -25), (30, 0, 25), (count, 3))
        self._facings, self._speeds = self._random.normal(size=(count, 3)), self._random.uniform(0, 5, count)

    def frame(self) -> float:
        """Draw one, and return the main thread's seconds."""
        renderer, animator, ids, speeds = self._renderer, self._animator, self._ids, self._speeds
        attacked, fallen = self._random.random(len(ids)) < 0.01, ids % 20 == 0
        renderer.window.begin_frame()
        start = time.thread_time()
        if len(ids):
            action, phase = animator.update(ids, speeds, 1 / 60, attacked=attacked, fallen=fallen)
            renderer.add_characters(
                self._positions,
                self._facings,
                action=action,
                phase=phase,
                stride=animator.stride,
                speed=speeds,
                ids=ids,
                character=self._figure,
            )
        renderer.draw(self._camera)
        seconds = time.thread_time() - start
        renderer.window.end_frame()
        renderer.window.context.finish()
        return seconds
