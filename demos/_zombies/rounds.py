"""Rounds that grow."""

from navai.demos._zombies.graves import Graves, living_zombies
from navai.demos._zombies.undead import Ghoul
from navai.demos._zombies.wallet import Wallet
from navai.demos.kit import Game, Part, kept

LAST_ROUND = 5
RUNS_FROM = 3.0  # Metres a second.
_FIRST_PAUSE, _PAUSE = 2.0, 7.0
_MOST_AT_ONCE = 28
_BRUTE_EVERY, _BRUTES_FROM = 8, 4
_HINTS = {1: "They are at the windows", 3: "Some of them can run", 4: "Something big is coming", 5: "The last round"}


def size_of(number: int) -> int:
    """How many zombies a round has."""
    return 4 + 3 * number + number * number // 3


class Rounds(Part):
    """Lets out each round's zombies one by one, and starts the next when all are dead.

    Attributes:
        number: The present round, or the one just cleared; 0 before the first.
        waiting: Its zombies that have not yet risen.
        pause: Seconds until the next round, or 0 during one.
    """

    number, waiting = kept(0), kept(0)
    pause, _next_in = kept(_FIRST_PAUSE), kept(0.0)

    def __init__(self, game: Game, wallet: Wallet, graves: Graves) -> None:
        super().__init__(game.world, "rounds")
        self._game, self._wallet, self._graves = game, wallet, graves
        self._ghoul = game.scene.cast("Ghoul", Ghoul(agent={"turn_rate": 300}, reach=0.55))

    @property
    def left(self) -> int:
        """Zombies that are still to be killed in this round."""
        return self.waiting + len(living_zombies(self._game.world))

    def update(self, dt: float) -> None:
        """One step."""
        if self._game.outcome != "running":
            return
        if self.pause:
            self.pause = max(self.pause - dt, 0)
            if not self.pause:
                self._begin()
        elif self.waiting:
            self._next_in -= dt
            if self._next_in <= 0 and len(living_zombies(self._game.world)) < _MOST_AT_ONCE:
                self._raise_one()
        elif not self.left:
            self._clear()

    def _begin(self) -> None:
        self.number += 1
        self.waiting, self._next_in = size_of(self.number), 0.0
        self._game.cue("round_start")
        self._game.cue("banner", text=f"ROUND {self.number}\n{_HINTS.get(self.number, '')}")

    def _clear(self) -> None:
        game, self.pause = self._game, _PAUSE
        self._wallet.earn(100 * self.number)
        if self.number == LAST_ROUND:
            game.finish("won", f"You survived all {LAST_ROUND} rounds.")
            game.may_carry_on = True
        else:
            game.cue("banner", text=f"ROUND {self.number} CLEARED\nBoard up, and spend your points")

    def _raise_one(self) -> None:
        game, number = self._game, self.number
        place = self._graves.choose()
        zombie = game.world.spawn(place, self._ghoul, team="zombies")
        zombie.health, zombie.height = 65 + 20 * number, game.random.uniform(1.68, 1.88)
        zombie.max_speed = game.random.uniform(1.5, 2.0) + min(0.12 * number, 0.8)
        if number >= _BRUTES_FROM and self.waiting % _BRUTE_EVERY == 0:
            zombie.health, zombie.height, zombie.priority = 4 * zombie.health, 2.3, 1
        elif game.random.random() < 0.18 * (number - 2):
            zombie.health, zombie.max_speed = 0.7 * zombie.health, game.random.uniform(3.7, 4.5)
        self.waiting -= 1
        self._next_in = game.random.uniform(0.6, 1.4) * 2.2 / (1 + 0.5 * number)
        game.cue("rise", place)
