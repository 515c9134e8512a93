"""An autoplayer. It has a person's controls, and nothing else."""

import math

from navai.demos.kit import Bot

from .rules import Skirmish


class Gunner(Bot):
    """Shoots what it sees, and otherwise makes for the nearest raider."""

    game: Skirmish

    def think(self) -> None:
        if enemy := self.enemy_in_view():
            self.shoot_at(enemy)
        elif len(raiders := self.game.raiders):
            self.go_to(min(raiders.position, key=lambda place: math.dist(place, self.player.feet)))
