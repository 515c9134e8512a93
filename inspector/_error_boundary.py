"""Error boundaries round a user's code, so that what it raises costs neither the window nor the other widgets."""

from collections.abc import Callable

from imgui_bundle import imgui

from navai.inspector._session import Session
from navai.inspector._widgets import BAD, note


class Broken(set[str]):
    """The names of what has raised. Each is left out until it is asked for, or it would raise on every frame."""


def run_in_boundary(session: Session, name: str, function: Callable[[Session], None]) -> bool:
    """Returns whether it ran to its end."""
    if name in (broken := session.state(Broken)):
        return False
    try:
        function(session)
    except Exception as error:
        session.fail(error)
        broken.add(name)
    return name not in broken


def draw_in_boundary(session: Session, name: str, draw: Callable[[Session], None]) -> None:
    """`run_in_boundary` for widgets. Recovering ends every tab bar in the current window, so that must have none."""
    if name in session.state(Broken):
        note(f"{name} raised an error.", BAD)
        if imgui.button("Try again"):
            session.state(Broken).remove(name)
        return
    stacks = imgui.internal.ErrorRecoveryState()
    imgui.internal.error_recovery_store_state(stacks)
    if not run_in_boundary(session, name, draw):
        # End whatever it had begun, without the assertion that ImGui would make of each.
        io = imgui.get_io()
        before = io.config_error_recovery_enable_assert, io.config_error_recovery_enable_debug_log
        io.config_error_recovery_enable_assert = io.config_error_recovery_enable_debug_log = False
        imgui.internal.error_recovery_try_to_recover_state(stacks)
        io.config_error_recovery_enable_assert, io.config_error_recovery_enable_debug_log = before
