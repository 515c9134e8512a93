"""Keeping a world in time with the wall clock, without changing the length of its steps."""

_LONGEST_FRAME = 0.25


class Clock:
    """Says when a step is due. The world runs up to one step ahead, and is drawn between its last two.

    Attributes:
        speed: Simulated seconds in each real one.
        step_wanted: Whether one step is to be taken although the world is paused.
        step_length: That of the last step, in seconds.
    """

    def __init__(self) -> None:
        self.speed, self.step_wanted, self.step_length = 1.0, False, 1 / 60
        self._owed = 0.0

    def advance(self, elapsed: float, paused: bool) -> None:
        """Let real seconds pass. What a slow world failed to catch up on in the last frame is given up."""
        self._owed = 0.0 if paused else min(self._owed, 0.0) + min(elapsed, _LONGEST_FRAME) * self.speed

    def due(self, paused: bool) -> bool:
        """Whether to step now."""
        return self.step_wanted if paused else self._owed > 1e-9

    def stepped(self, seconds: float) -> None:
        """Count a step."""
        # A caller that measures its own dt takes one long step after a pause, which must not be waited out.
        self._owed = max(self._owed - seconds, -min(seconds, self.step_length))
        self.step_wanted, self.step_length = False, seconds

    def blend(self, paused: bool) -> float:
        """How far the present is from the step before last to the last, from 0 to 1."""
        return 1.0 if paused else min(max(1 + self._owed / self.step_length, 0.0), 1.0)
