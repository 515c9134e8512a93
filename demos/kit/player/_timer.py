"""Flags that expire."""


class Timer:
    """True from `start` until its time has run out. Everything that is "pending" is one, so nothing waits for ever."""

    def __init__(self) -> None:
        self._left = -1.0

    def start(self, seconds: float) -> None:
        """Be true now, and in each step up to `seconds` later."""
        self._left = seconds

    def stop(self) -> None:
        """Be false."""
        self._left = -1.0

    def tick(self, dt: float) -> None:
        """Let time pass."""
        self._left = max(self._left - dt, -1.0)

    def __bool__(self) -> bool:
        # Six sixtieths must count as a tenth, whichever way they round.
        return self._left > -1e-9
