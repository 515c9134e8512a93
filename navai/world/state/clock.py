"""Simulated time, the random numbers, and the error that waits for the end of a step."""

import numpy as np

from navai._arguments import as_number
from navai.world.state.saved import Part, Saved, require

ROUNDING = 1e-9  # Seconds. Sums of steps fall a little either side of the times that they should equal.
LONGEST_SUBSTEP = 1 / 30
LATEST = 1e12


class Clock(Part):
    """A world's progress.

    Attributes:
        stepping: Whether a step is under way.
        failure: The first error that could not be raised where it happened, as that would leave work half done.
    """

    def __init__(self, seed: int) -> None:
        self.time = 0.0
        self.random = np.random.Generator(np.random.PCG64(seed))
        self.stepping = False
        self.failure: BaseException | None = None

    def defer(self, error: BaseException) -> None:
        """Keep an error for the end of this step, or of the next."""
        self.failure = self.failure or error

    def save(self, saved: Saved) -> None:
        saved.fields.update(time=self.time, random=self.random.bit_generator.state)

    def load(self, saved: Saved) -> None:
        self.time = as_number("time", saved.fields["time"], least=0, most=LATEST)
        self.random.bit_generator.state = saved.fields["random"]

    def validate(self) -> None:
        # With an even increment the generator can stick at one number.
        require(self.random.bit_generator.state["state"]["inc"] % 2, "random state")
