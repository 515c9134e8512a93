"""What the game adds to the kit's picture and HUD. It reads the rules, and never changes them."""

from navai.demos.kit.view import Screen

from .rules import ROUNDS, Siege

RED, WHITE = (0.9, 0.25, 0.2), (1.0, 1.0, 1.0)


class SiegeScreen(Screen[Siege]):
    """Shows the round, and how many are left in it."""

    def draw_hud(self) -> None:
        super().draw_hud()
        self.hud.text((32, 40), f"Round {self.game.round} of {ROUNDS}", 28, RED)
        self.hud.text((32, 72), f"{self.game.waiting + self.game.zombies.alive.sum()} left", 18, WHITE)
