"""What the tools of the Scene and Navmesh panels share. A session has one of each, which keeps its options."""

from imgui_bundle import imgui

from navai._arguments import Floats
from navai.inspector._session import Pointer, Session, Tool
from navai.inspector._widgets import row, toggle


def tool_button(session: Session, label: str, kind: type[Tool], width: float) -> None:
    """Picks a tool up, or puts it down. Its width is in font sizes."""
    held = isinstance(session.tool, kind)
    imgui.begin_disabled(not session.has_viewport)
    if toggle(label, held, kind.hint, width=width):
        session.tool = None if held else session.state(kind)
    imgui.end_disabled()


def body(session: Session) -> tuple[float, float]:
    """The radius and height that the navmesh was baked for, which set the scale of every tool."""
    settings = session.world.mesh.settings
    return settings.agent_radius, settings.agent_height


def metres(label: str, value: float, tooltip: str = "") -> float:
    """A row for a length."""
    row(label, tooltip)
    flags = imgui.SliderFlags_.always_clamp
    changed, new = imgui.drag_float(f"##{label}", value, max(value / 100, 0.005), 0.01, 1000, "%.3g m", flags)
    return float(f"{new:.4g}") if changed else value


class SceneTool(Tool):
    """A tool with widgets of its own, shown while it is held."""

    def options(self, session: Session) -> None:
        """Make them."""


class StrokeTool(SceneTool):
    """Acts when the button comes up, on the points where it went down and came up. A click gives one point twice."""

    _ends: tuple[Floats, Floats] | None = None

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        """Sketch what it would do."""

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        """Do it."""

    def hover(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None:
            self.preview(session, pointer.point, pointer.point)

    def press(self, session: Session, pointer: Pointer) -> None:
        self._ends = None if pointer.point is None else (pointer.point, pointer.point)

    def drag(self, session: Session, pointer: Pointer) -> None:
        if self._ends and pointer.point is not None:
            start, (radius, height) = self._ends[0], body(session)
            steady = (abs(pointer.point - start) < (radius, height / 2, radius)).all()  # A hand shakes as it clicks.
            self._ends = start, start if steady else pointer.point
        if self._ends:
            self.preview(session, *self._ends)

    def release(self, session: Session, pointer: Pointer) -> None:
        self.drag(session, pointer)
        ends, self._ends = self._ends, None
        if ends:
            with session.editing():
                self.act(session, ends[0].round(2), ends[1].round(2))
