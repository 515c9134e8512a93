"""What the game adds to the kit's picture and HUD. It reads the rules, and never changes them."""

from navai.demos.kit.view import Screen

from .rules import Skirmish

ORANGE = (1.0, 0.55, 0.2)


class SkirmishScreen(Screen[Skirmish]):
    """Counts the raiders, and marks the last two."""

    def draw_hud(self) -> None:
        super().draw_hud()
        raiders = self.game.raiders
        self.hud.text((32, 40), f"Raiders  {len(raiders)}", 24, ORANGE)
        for raider in raiders if len(raiders) <= 2 else ():
            self.hud.marker(raider.eye_position, "", ORANGE)
