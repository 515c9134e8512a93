"""A redraw throttle: a panel is shown as it last was, on frames when nobody would see the difference."""

from imgui_bundle import imgui

from navai.inspector._kinds import CROWD
from navai.inspector._session import Session

_INTERVAL = 0.1  # Seconds between a throttled panel's redraws.
_KEEP = imgui.internal.WindowRefreshFlags_.try_to_avoid_refresh | imgui.internal.WindowRefreshFlags_.refresh_on_hover
_WINDOW = imgui.WindowFlags_.no_focus_on_appearing.value


class RedrawThrottle:
    """While a crowd is running and the user is only watching, the panels take turns to be redrawn."""

    def __init__(self) -> None:
        self._shown: tuple[object, ...] = ()
        self._turns: dict[str, int] = {}
        self._offsets: dict[str, float] = {}
        self._calm_since = self._now = 0.0

    def note(self, session: Session, *layout: object) -> None:
        """Call it before the panels, with whatever would change where they are."""
        shown, self._now = (session.selection, session.world, *layout), imgui.get_time()
        busy = session.paused or imgui.is_any_item_active() or imgui.get_io().want_capture_mouse
        if busy or shown != self._shown or len(session.world.agents) <= CROWD:
            self._shown, self._calm_since = shown, self._now

    def wake(self) -> None:
        """Have every panel redrawn on the next few frames."""
        self._shown = ()

    def begin(self, title: str, flags: int = _WINDOW, *, throttled: bool = True) -> bool:
        """`imgui.begin`. Returns whether to make the window's widgets."""
        if not (throttled and self._skips(title)):
            return imgui.begin(title, None, flags)[0]
        imgui.internal.set_next_window_refresh_policy(_KEEP)
        wanted = imgui.begin(title, None, flags)[0]
        window = imgui.internal.get_current_window_read()
        if window.skip_refresh and window.parent_window is not None:
            # ImGui keeps a docked window's picture, but leaves it out of those that its dock space draws.
            window.parent_window.dc.child_windows.push_back(window)
        return wanted

    def _skips(self, title: str) -> bool:
        # Steps of the golden ratio spread the turns over the frames.
        turn = int(self._now / _INTERVAL + self._offsets.setdefault(title, 0.618 * len(self._offsets)))
        due, self._turns[title] = turn != self._turns.get(title), turn
        if due or self._now < self._calm_since + _INTERVAL:
            return False
        # A docked window's own scroll bar is no part of the picture that is kept.
        window = imgui.internal.find_window_by_name(title)
        return window is not None and not window.scrollbar_y
