"""The game runs with no window, so its rules are easy to test."""

from navai.demos.kit import Match

from .game import GAME
from .rules import ROUNDS


def test_the_bot_survives_every_round() -> None:
    match = Match(GAME, autoplay=True)
    match.run(seconds=240)
    assert match.report()["outcome"] == "won"
    assert match.report()["round"] == ROUNDS
