"""Points."""

from navai.demos.kit import Game

_STARTING_POINTS = 500


class Wallet:
    """The player's points.

    Attributes:
        points: What there is to spend; `score` is all that has been earned.
    """

    def __init__(self, game: Game) -> None:
        self._game, self.points, self.score = game, _STARTING_POINTS, 0

    def earn(self, points: int) -> None:
        """Add to the score, and to what can be spent."""
        self.points, self.score = self.points + points, self.score + points
        self._game.cue("points", value=points)
