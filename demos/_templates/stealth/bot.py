"""An autoplayer. It has a person's controls, and nothing else."""

import math

from navai.demos.kit import Bot

from .rules import Burglary, Handle


class Burglar(Bot):
    """Walks to each painting, opens the doors that it meets, and shoots back."""

    game: Burglary

    def think(self) -> None:
        game = self.game
        handles = (each for each in game.interaction.things if isinstance(each, Handle) and each.prompt())
        if (enemy := self.enemy_in_view()) and enemy.awareness > 0.5:
            self.shoot_at(enemy)
        elif handle := next((each for each in handles if math.dist(each.position, self.player.eye) < 2), None):
            self.use(handle)
        elif game.left:
            self.use(game.left[0])
        else:
            self.go_to(game.placer.start)
