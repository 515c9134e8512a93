"""The inspector, headless, with its default overlays and panels and a guard selected, in the 300 m town.

A tenth of the agents are patrolling guards, and the rest are zombies that chase four players. The world steps once for
each frame, and its own time is left out. "Before drawing" is the main thread's processor time for figures, overlays,
panels and the copies for rewinding. "Main thread" adds the renderer, whose OpenGL calls cannot be told from its Python,
so it has a target only on a GPU. "A whole frame" is wall time until OpenGL has finished. All are means, so that work
done on only some frames counts. A quick run has a fifth of the agents and a small window.
"""

import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

import navai
from benchmarks import scenes
from benchmarks.groups.guards import Patrols
from benchmarks.rows import Row, Target
from benchmarks.run import Run
from navai.behaviours import Guard, Zombie


class Stamp(navai.Observer):
    """Notes when the world's own step ends. It must be the first observer."""

    def stepped(self, events: navai.Events) -> None:
        self.processor, self.wall = time.thread_time(), time.perf_counter()


def measure(run: Run) -> Iterator[Row]:
    """Python's share for 2,000 agents, and whole frames for 10,000."""
    mesh, few, many = scenes.bake_town(scenes.town()), run.choose(2000, 400), run.choose(10_000, 2000)
    width, height = size = run.choose((1920, 1080), (960, 540))
    before, thread, whole, on_gpu = _frame_times(run, mesh, few, size)
    yield Row(f"{few:,} agents: before drawing", before, target=Target("under", 0.003))
    yield Row(f"{few:,} agents: main thread", thread, target=Target("under", 0.003) if on_gpu else None)
    yield Row(f"{few:,} agents at {width}x{height}: a whole frame", whole)
    before, _, whole, _ = _frame_times(run, mesh, many, size)
    yield Row(f"{many:,} agents: before drawing", before)
    target = Target("under", 0.008) if on_gpu else None
    yield Row(f"{many:,} agents at {width}x{height}: a whole frame", whole, target=target)


def _frame_times(run: Run, mesh: navai.NavMesh, count: int, size: tuple[int, int]) -> tuple[float, float, float, bool]:
    # Imported here so that the other groups run without OpenGL.
    from navai.inspector import Figures, Inspector
    from navai.inspector.render import Camera, Renderer, Window

    class Clocked(Renderer):
        def draw(self, camera: Camera, viewport: ArrayLike | None = None) -> None:
            self.started = time.thread_time()
            super().draw(camera, viewport)

    scene, stamp = Patrols(mesh, count // 10, Guard()), Stamp()
    world = scene.world
    world.spawn_many(scenes.street_points(mesh, count - count // 10, seed=2), Zombie())
    world.add_observer(stamp)
    for _ in range(120):
        scene.step()
    with Window("drawing", size=size, headless=True, vsync=False) as window:
        renderer, times = Clocked(window), []
        renderer.level = mesh.level
        figures, inspector = Figures(world), Inspector(world, renderer=renderer)
        inspector.visible, inspector.selection, inspector.view.camera = True, "guard", "orbit"
        for _ in range(10 + run.choose(120 if window.software else 600, 10)):
            scene.step()
            window.begin_frame()
            figures.submit(renderer, blend=0.5)
            inspector.draw(Camera((0, 0, 0)))
            window.end_frame()
            thread = time.thread_time()
            window.context.finish()
            times.append(
                (renderer.started - stamp.processor, thread - stamp.processor, time.perf_counter() - stamp.wall)
            )
        if (note := f"Drawn by {window.device}, at {renderer.quality.name.lower()} quality.") not in run.notes:
            run.notes.append(note)
        before, thread, whole = np.mean(times[10:], axis=0).tolist()
        return before, thread, whole, not window.software
