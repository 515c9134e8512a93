"""Holding Ctrl-C back from work that must not be left half done."""

import importlib
import threading
from signal import SIGINT, default_int_handler

# `signal` wraps this, and turning handlers into enums there would cost a small world a tenth of each step.
_signal = importlib.import_module("_signal")


class Uninterrupted:
    """Inside this, Ctrl-C waits until the block ends. A second one does not, in case a hook never returns.

    A program that has its own handler keeps it.

    Attributes:
        pressed: Whether one is waiting, so that a long job can stop at its next safe place.
    """

    __slots__ = ("_holding", "pressed")

    def __enter__(self) -> "Uninterrupted":
        self.pressed = False
        self._holding = (
            _signal.getsignal(SIGINT) is default_int_handler and threading.current_thread() is threading.main_thread()
        )
        if self._holding:
            _signal.signal(SIGINT, self._hold)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._holding and _signal.getsignal(SIGINT) == self._hold:
            _signal.signal(SIGINT, default_int_handler)
        if self.pressed and kind is not KeyboardInterrupt:
            raise KeyboardInterrupt

    def _hold(self, *_: object) -> None:
        if self.pressed:
            raise KeyboardInterrupt
        self.pressed = True
