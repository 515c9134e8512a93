"""The Profile panel: where the time goes."""

from collections import deque
from statistics import median

import numpy as np
from imgui_bundle import imgui

from navai.inspector._cache import cached
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import ACCENT, DIM, GOOD, WELL, bar, coloured, fact, note


class Frames(deque[float]):
    """The seconds that the inspector spent on each of the last frames, before handing them to OpenGL."""

    def __init__(self) -> None:
        super().__init__(maxlen=60)


def draw(session: Session) -> None:
    """Make the widgets."""
    timings, unit = session.timeline.timings, imgui.get_font_size()
    if timings:
        table = cached(session, "timings", lambda: 1000 * np.array([list(step.values()) for step in timings]))
        totals, means = table.sum(axis=1), table.mean(axis=0)
        fact("Step", f"{totals.mean():.2f} ms, at worst {totals.max():.2f}")
        size = (imgui.get_content_region_avail().x, 2.6 * unit)
        with coloured(imgui.Col_.plot_histogram, ACCENT), coloured(imgui.Col_.frame_bg, WELL):
            imgui.plot_histogram("##steps", totals.astype(np.float32), 0, None, 0, totals.max(), size)
        for phase, mean, worst in zip(timings[-1], means.tolist(), table.max(axis=0).tolist(), strict=True):
            imgui.text_colored(DIM, phase)
            imgui.same_line(6.5 * unit)
            bar(mean / max(totals.mean(), 1e-9), f"{mean:.2f} ms, at worst {worst:.2f}", GOOD)
    else:
        note("The world has not stepped yet.")
    if frames := session.state(Frames):
        fact("Inspector", f"{1000 * median(frames):.2f} ms a frame")
    fact("Frames", f"{imgui.get_io().framerate:.0f} a second")
    kept = session.timeline.snapshots
    fact("Rewinding", f"{len(kept.times):,} moments in {kept.size / 2**20:.1f} of {kept.memory / 2**20:.0f} MB")


PANEL = Panel("Profile", draw, "lower right")
