"""What zombies do about a player whom they cannot reach."""

import navai
from navai.demos._zombies.graves import Graves, living_zombies
from navai.demos.kit import Game, Part, kept

_INTERVAL = 0.5
_SPIT_AFTER, _BURROW_AFTER = 2.5, 10.0  # Seconds.
_BILE = navai.WeaponSettings(projectile_size=0.25, projectile_speed=11, spread=4, range=30)
_BILE_DAMAGE, _MOST_SPITTERS = 12, 2


class Siege(Part):
    """No perch is safe. Once some have gone as far as they can and nobody has a blow in reach, they spit.

    If that does no harm either, one burrows, and comes up where it has a clear line.

    Attributes:
        burrowed: How often that has happened.
    """

    burrowed = kept(0)
    _due, _thwarted, _harmless = kept(0.0), kept(0.0), kept(0.0)

    def __init__(self, game: Game, graves: Graves) -> None:
        super().__init__(game.world, "siege")
        self._game, self._graves = game, graves

    def update(self, dt: float) -> None:
        """One step."""
        game = self._game
        if any(cue.kind == "hurt" for cue in game.cues):
            self._harmless = 0.0
        if game.time < self._due:
            return
        self._due, zombies = game.time + _INTERVAL, living_zombies(game.world)
        halted = zombies[(zombies.finished_moving | (zombies.move_status == navai.MoveStatus.STUCK)) & ~zombies.on_link]
        halted = halted[halted.move_status != navai.MoveStatus.IDLE]
        if not (game.agent.alive and len(halted)) or zombies.can_touch(game.agent, 0.5).any():
            self._thwarted = self._harmless = 0.0
            return
        self._thwarted += _INTERVAL
        self._harmless += _INTERVAL
        if self._harmless > _BURROW_AFTER:
            self._burrow(halted[int(game.random.integers(len(halted)))])
        if self._thwarted > _SPIT_AFTER:
            self._spit(zombies[zombies.distance_to(game.agent) < _BILE.range])

    def _spit(self, near: navai.Agents) -> None:
        game = self._game
        able = near[near.can_shoot(game.agent) & (game.random.random(len(near)) < 0.4)]
        for zombie in able[:_MOST_SPITTERS]:
            zombie.shoot(game.agent, _BILE, _BILE_DAMAGE)
            game.cue("swipe", zombie.position)

    def _burrow(self, zombie: navai.Agent) -> None:
        self._game.cue("rise", zombie.position)
        zombie.teleport(self._graves.overlooking())
        self._game.cue("rise", zombie.position)
        self._harmless, self.burrowed = _BURROW_AFTER - 2, self.burrowed + 1
