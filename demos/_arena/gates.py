"""Doors that open for the player, and for nobody else."""

import numpy as np

from navai.demos._arena.waves import Waves
from navai.demos.kit import Game
from navai.demos.kit.vectors import UP

OPENS_WITHIN, SHUTS_BEYOND = 5.0, 7.0  # Metres.
_DOORWAY = 0.8  # Metres round a door in which a Shooter keeps it from shutting.


class Gates:
    """All the level's doors.

    Attributes:
        thresholds: The middle of each on the floor, shape (n, 3).
    """

    def __init__(self, game: Game, waves: Waves) -> None:
        self._game, self._waves, self.doors = game, waves, list(game.doors.values())
        self._bounds = np.reshape([door.volume.bounds for door in self.doors], (-1, 2, 3))
        self.thresholds = self._bounds.mean(axis=1) * (1 - UP) + self._bounds[:, 0] * UP

    def update(self, dt: float) -> None:
        """One step."""
        distances = np.linalg.norm(self.thresholds - self._game.player.feet, axis=1).tolist()
        for index, (door, distance) in enumerate(zip(self.doors, distances, strict=True)):
            if distance <= OPENS_WITHIN:
                door.wanted = True
            elif door.wanted and distance > SHUTS_BEYOND and not self._occupied(index):
                door.wanted = False
            elif not door.wanted and door.openness and self._occupied(index):
                door.wanted = True  # One has stepped under it as it came down.

    def _occupied(self, index: int) -> bool:
        (low, high), places = self._bounds[index], self._waves.shooters.position
        return bool(((places > low - _DOORWAY) & (places < high + _DOORWAY)).all(axis=1).any())
