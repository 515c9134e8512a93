"""An autoplayer. It has a person's controls, and nothing else."""

import math

from navai.demos.kit import Bot


class Survivor(Bot):
    """Shoots the nearest zombie in view, and backs away from one that is close."""

    def think(self) -> None:
        if zombie := self.enemy_in_view():
            self.shoot_at(zombie)
            if math.dist(zombie.position, self.player.feet) < 5:
                self.go_to(2 * self.player.feet - zombie.position)
        else:
            self.go_to(self.game.placer.start)
