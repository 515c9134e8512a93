"""The sounds that no cue starts: footsteps, and those that go on for as long as something is so."""

from navai.demos._stealth.game import Heist
from navai.demos.kit.sound import Sound, Voice
from navai.demos.kit.vectors import Vector, length

_STRIDE, _EARSHOT = 0.95, 14.0  # Metres.


class Noises:
    """Call `update` a few times a second."""

    def __init__(self, game: Heist, sound: Sound) -> None:
        self._game, self._sound = game, sound
        self._walked: dict[int, float] = {}
        self._loops: dict[tuple[str, int], Voice] = {}

    def update(self, dt: float) -> None:
        """Let some time pass."""
        if self._sound.audible:
            self._footsteps(dt)
        wanted = self._wanted() if self._game.outcome == "running" else {}
        for key in self._loops.keys() - wanted.keys():
            self._loops.pop(key).stop()
        for key, (at, volume) in wanted.items():
            if key not in self._loops or self._loops[key].stopped:  # As a pause stops it.
                self._loops[key] = self._sound.loop(key[0], at, volume)
            self._loops[key].volume = volume

    def _wanted(self) -> dict[tuple[str, int], tuple[Vector | None, float]]:
        game = self._game
        wanted: dict[tuple[str, int], tuple[Vector | None, float]] = {
            ("drill", n): (lock.fixture.position, 1.0) for n, lock in enumerate(game.locks) if lock.state == "drilling"
        }
        if game.security.alarm_at is not None:
            wanted["alarm", 0] = None, 0.15 if game.police.squads else 0.45
        if game.police.squads:
            wanted["assault", 0] = None, 1.0
        return wanted

    def _footsteps(self, dt: float) -> None:
        """A thief listens for guards and police."""
        game = self._game
        for group in (game.security.guards, game.police.officers):
            for walker in group[group.alive & (group.distance_to(game.agent) < _EARSHOT)]:
                walked = self._walked.get(walker.id, 0.0) + dt * length(walker.velocity)
                self._walked[walker.id] = walked % _STRIDE
                if walked >= _STRIDE:
                    self._sound.play("footstep", walker.position, volume=1.3, pitch=0.8)
