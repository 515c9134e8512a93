"""The game runs with no window, so its rules are easy to test."""

from navai.demos.kit import Match

from .game import GAME


def test_the_bot_gets_away_with_every_painting() -> None:
    match = Match(GAME, autoplay=True)
    match.run(seconds=240)
    assert match.report()["outcome"] == "won"
    assert match.report()["paintings"] > 0
