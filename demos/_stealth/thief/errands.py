"""What is left to do, in the order that any thief would do it."""

import numpy as np

from navai.demos._stealth.game import Heist
from navai.demos._stealth.locks import Lock
from navai.demos._stealth.loot import Loot
from navai.demos.kit import Usable
from navai.demos.kit.vectors import UP, Vector

Errand = tuple[Usable | None, Vector]
"""A thing to use and where to stand for it; or, with no thing, a place to be."""


class Errands:
    """Only the paintings that the job needs, and the locks on the way to them."""

    def __init__(self, game: Heist) -> None:
        self._game = game
        self._locks = {loot: self._locks_before(loot) for loot in game.loot}

    def locks(self) -> list[Lock]:
        """Those that are still in the way."""
        return list(dict.fromkeys(lock for loot in self._game.wanted for lock in self._bars(loot)))

    def next(self, present: Usable | None) -> Errand:
        """Deliver a bag, see to a lock, or fetch the nearest painting, keeping to the `present` one."""
        game, locks = self._game, self.locks()
        if game.hands.load is not None or not game.wanted:
            return None, game.layout.van
        free = [loot for loot in game.wanted if not self._bars(loot)]
        if isinstance(present, Loot) and present in free:
            return present, present.ground
        if locks and (locks[0].has_key or locks[0].state != "drilling"):
            return locks[0], locks[0].ground
        if not free:
            return None, locks[0].ground
        nearest = free[game.layout.blueprint.distances(game.player.feet, [loot.ground for loot in free]).argmin()]
        return nearest, nearest.ground

    def _bars(self, loot: Loot) -> list[Lock]:
        return [lock for lock in self._locks[loot] if lock.state != "open" and loot.place == "wall"]

    def _locks_before(self, loot: Loot) -> list[Lock]:
        layout = self._game.layout
        corners = layout.blueprint.find_path(layout.van, loot.ground, follow_ground=True).points
        reached = np.cumsum(np.linalg.norm(np.diff(corners, axis=0, prepend=corners[:1]), axis=1))
        gone = np.arange(0, reached[-1] + 0.05, 0.05)
        way = np.stack([np.interp(gone, reached, corners[:, axis]) for axis in range(3)], axis=1) + UP
        passed = {lock: lock.door.volume.contains(way) for lock in self._game.locks if lock.door is not None}
        doors = sorted((lock for lock in passed if passed[lock].any()), key=lambda lock: passed[lock].argmax())
        return [*doors, *([loot.lock] if loot.lock else [])]
