"""Planks flying off a window, and back on."""

import numpy as np

from navai.demos._zombies.game import Survival
from navai.demos.kit import STEP
from navai.demos.kit.vectors import UP, approach
from navai.demos.kit.view import Studio
from navai.inspector.render import transforms

_FLIGHT_SECONDS, _RETURN_SECONDS = 0.55, 0.25


class Planks:
    """Moves the level's own plank nodes to match each barricade."""

    def __init__(self, game: Survival, studio: Studio) -> None:
        self._studio, self._barricades = studio, list(game.crossings.barricades.values())
        # For each plank that is not in place: from 0, nailed up, to 1, gone.
        self._away = dict.fromkeys(self._torn(), 1.0)
        self._inwards = {node: each.inwards for each in self._barricades for node in each.plank_nodes}

    def stepped(self) -> None:
        """Let a step pass."""
        torn = self._torn()
        for node in torn | self._away.keys():
            seconds = _FLIGHT_SECONDS if node in torn else _RETURN_SECONDS
            self._away[node] = approach(self._away.get(node, 0), node in torn, STEP / seconds)
            if not self._away[node]:
                del self._away[node]

    def submit(self) -> None:
        """Place them for this frame."""
        for node, away in self._away.items():
            if away == 1:
                self._studio.set_node(node, visible=False)
                continue
            home, side = self._studio.level.nodes[node].position, 1 if node % 2 else -1
            place = home - 2.4 * away * self._inwards[node] + (1.2 - 2.6 * away) * away * UP
            matrix = transforms(place, yaw=110 * side * away, roll=70 * side * away)[0]
            matrix[:3, 3] -= matrix[:3, :3] @ home
            self._studio.set_node(node, transform=np.asarray(matrix))

    def _torn(self) -> set[int]:
        return {node for each in self._barricades for node in each.plank_nodes[each.planks :]}
