"""The examples in docs/inspector.md run as written, in windows that are headless and close after a few frames."""

import re
from pathlib import Path

import pytest

import navai
from navai.inspector.render import Window
from tests.inspector.driver import Hands
from tests.world.stage import plain

PAGE = Path(__file__).parents[2] / "docs/inspector.md"


@pytest.mark.slow
def test_the_examples_run(monkeypatch):
    opening, ending = Window.__init__, Window.end_frame

    def end_frame(window):
        ending(window)
        window.frames = getattr(window, "frames", 0) + 1
        window.closing = window.frames == 3

    monkeypatch.setattr(Window, "__init__", lambda window, *_, **__: opening(window, size=(320, 200), headless=True))
    monkeypatch.setattr(Window, "end_frame", end_frame)
    monkeypatch.setattr(navai, "bake", lambda _, mesh=plain(): mesh)  # noqa: B008
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert round(names["world"].time * 60) == 6

    with Window() as window:

        def host_frame():
            window.begin_frame()
            names["on_frame"](window.dt)
            ending(window)

        assert "4 in all" in Hands(host_frame).texts()
