"""Points."""

from navai.demos.kit import Game, Part, kept

_STARTING_POINTS = 500


class Wallet(Part):
    """The player's points.

    Attributes:
        points: What there is to spend; `score` is all that has been earned.
    """

    points, score = kept(_STARTING_POINTS), kept(0)

    def __init__(self, game: Game) -> None:
        super().__init__(game.world, "wallet")
        self._game = game

    def earn(self, points: int) -> None:
        """Add to the score, and to what can be spent."""
        self.points, self.score = self.points + points, self.score + points
        self._game.cue("points", value=points)
