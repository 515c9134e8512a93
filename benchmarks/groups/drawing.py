"""The inspector with its default overlays and panels, headless, as mean times without the world's step. "Python" leaves
out OpenGL's draw calls, "main thread" has them, and "finished" waits for the GPU, which a real window would overlap.
Most of a frame is Python, so the host matters as much as the card, which may also lower its clock while it waits.

The scene is the 300 m town, with a guard selected. A tenth of the agents are patrolling guards, and the rest are
zombies that chase four players. The world steps once for each frame. Means let work done on only some frames count. The
camera takes in the whole town, and the user only watches. "Hands on" has the camera sliding and the pointer on a panel,
so that every panel is redrawn in every frame.

"Python" is the main thread's processor time for figures, overlays, panels, the copies for rewinding and the renderer;
the other times are by the wall clock. The larger of "main thread" and "the GPU" limits the frame rate. "Renderer alone"
is the level and the characters with no inspector, through a turning camera; close up, that is 40 m from the thickest of
the crowd. A quick run has a fifth of the agents and a small window.

A lowered clock lengthens the GPU's time and "finished". "Back to back" keeps it busy: wall time for a frame when the
world stands still and nothing waits, so overlays are not worked out anew.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple
from unittest import mock

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.groups.guards import Patrols
from benchmarks.rows import Row, Target
from benchmarks.run import Run
from navai.behaviours import Guard, Zombie

if TYPE_CHECKING:
    from navai.inspector.render import Renderer

_DRAWING_CALLS = (
    *("moderngl.VertexArray.render", "moderngl.Framebuffer.use", "moderngl.Framebuffer.clear"),
    *("moderngl.Context.copy_framebuffer", "imgui_bundle.imgui.backends.opengl3_render_draw_data"),
)
_WARMING_FRAMES = 12


class Stamp(navai.Observer):
    """Notes when the world's own step ends. It must be the first observer."""

    def stepped(self, events: navai.Events) -> None:
        self.processor, self.wall = time.thread_time(), time.perf_counter()


class Times(NamedTuple):
    """Seconds a frame."""

    processor: float
    submitted: float
    finished: float
    gpu: float


def measure(run: Run) -> Iterator[Row]:
    """Python's share for 2,000 agents, and whole frames for 10,000."""
    # Imported here so that the other groups run without OpenGL.
    from navai.inspector.render import Renderer, Window

    mesh, few, many = scenes.bake_town(scenes.town()), run.choose(2000, 400), run.choose(10_000, 2000)
    width, height = size = run.choose((1920, 1080), (960, 540))
    for count in (few, many):
        with Window("drawing", size=size, headless=True, vsync=False) as window:
            show, name = _Show(run, mesh, count, Renderer(window)), f"{count:,} agents at {width}x{height}"
            run.device = window.device
            target = Target("under", 0.008) if count == many and not window.software else None
            with show.inspector:
                python = Target("under", 0.003) if count == few else None
                yield Row(f"{name}: Python", show.python(show.watch), target=python)
                times = show.time(show.watch)
                if not window.software:
                    yield Row(f"{name}: main thread", times.submitted, target=target)
                    yield Row(f"{name}: the GPU", times.gpu, target=target)
                yield Row(f"{name}: finished", times.finished, target=target)
                if not window.software:
                    yield Row(f"{name}: back to back", show.back_to_back(show.watch))
                yield Row(f"{name}: hands on, Python", show.python(show.handle))
                yield Row(f"{name}: hands on, finished", show.time(show.handle).finished)
            for view, draw in (("renderer alone", show.from_above), ("alone and close up", show.close_up)):
                yield Row(f"{name}: {view}, finished", show.time(draw).finished, target=target)
                if not window.software:
                    yield Row(f"{name}: {view}, back to back", show.back_to_back(draw))
    run.notes.append(f"Drawn at {show.renderer.quality.name.lower()} quality.")


def leave_out_drawing() -> ExitStack:
    """A context in which OpenGL draws nothing. A software rasteriser does much of its work inside those calls."""
    stack = ExitStack()
    for name in _DRAWING_CALLS:
        stack.enter_context(mock.patch(name, _do_nothing))
    return stack


def _do_nothing(*_: object, **__: object) -> None:
    """Unlike a mock, it records nothing, and so takes no time."""


class _Show:
    def __init__(self, run: Run, mesh: navai.NavMesh, count: int, renderer: "Renderer") -> None:
        from navai.inspector import Figures, Inspector
        from navai.inspector.render import OrbitCamera

        self._run, self._scene, self._stamp = run, Patrols(mesh, count // 10, Guard()), Stamp()
        world = self._scene.world
        world.spawn_many(scenes.street_points(mesh, count - count // 10, seed=2), Zombie())
        world.add_observer(self._stamp)
        for _ in range(120):
            self._scene.step()
        self.renderer, renderer.level = renderer, mesh.level
        self._figures, self.inspector = Figures(world), Inspector(world, renderer=renderer)
        self.inspector.visible, self.inspector.selection, self.inspector.view.camera = True, "guard", "orbit"
        self._above = OrbitCamera.framing(mesh.level.bounds)
        self._near = OrbitCamera(distance=40)

    def watch(self, frame: int) -> None:
        self.inspector.draw(self._above.camera)

    def handle(self, frame: int) -> None:
        from imgui_bundle import imgui

        devices, rightwards = imgui.get_io(), frame // 6 % 2 == 0
        devices.add_mouse_pos_event(40, 200)
        devices.add_key_event(imgui.Key.d, rightwards)
        devices.add_key_event(imgui.Key.a, not rightwards)
        self.watch(frame)

    def from_above(self, frame: int) -> None:
        self._above.yaw += 0.5
        self.renderer.draw(self._above.camera)

    def close_up(self, frame: int) -> None:
        if not frame:
            squares, counts = np.unique((self._scene.world.agents.position / 10).round(), axis=0, return_counts=True)
            self._near.target = 10 * squares[counts.argmax()]
        self._near.yaw += 0.5
        self.renderer.draw(self._near.camera)

    def python(self, draw: Callable[[int], None]) -> float:
        with leave_out_drawing():
            return self.time(draw, self._run.choose(360, 12)).processor

    def time(self, draw: Callable[[int], None], frames: int = 0) -> Times:
        window, stamp, times = self.renderer.window, self._stamp, []
        for frame in range(_WARMING_FRAMES + (frames or self._run.choose(24 if window.software else 360, 6))):
            self._scene.step()
            self._frame(draw, frame)
            processor, submitted = time.thread_time() - stamp.processor, time.perf_counter() - stamp.wall
            window.context.finish()
            times.append((processor, submitted, time.perf_counter() - stamp.wall, self.renderer.stats.gpu_ms / 1000))
        return Times(*np.mean(times[_WARMING_FRAMES:], axis=0).tolist())

    def back_to_back(self, draw: Callable[[int], None]) -> float:
        frames = self._run.choose(360, 6)
        for _ in range(2):  # The first round raises the GPU's clock.
            start = time.perf_counter()
            for frame in range(frames):
                self._frame(draw, frame)
            self.renderer.window.context.finish()
        return (time.perf_counter() - start) / frames

    def _frame(self, draw: Callable[[int], None], frame: int) -> None:
        self.renderer.window.begin_frame()
        self._figures.submit(self.renderer, blend=0.5)
        draw(frame)
        self.renderer.window.end_frame()
