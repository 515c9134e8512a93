"""How guards, visitors and police are told apart, and what each one's body says."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai.behaviours import Civilian, Guard
from navai.demos._stealth.police import Officer
from navai.demos.kit.vectors import Vector
from navai.inspector import Figures
from navai.inspector.render import Character, Gesture, Look

_GUARD, _OFFICER, _STRANGER = (0.45, 0.62, 0.95), (0.2, 0.28, 0.6), (0.85, 0.3, 0.2)
# No visitor wears blue, which is the law's.
_COATS = np.array(
    [
        (0.86, 0.25, 0.22),
        (0.95, 0.76, 0.25),
        (0.3, 0.66, 0.42),
        (0.93, 0.9, 0.84),
        (0.68, 0.36, 0.72),
        (0.95, 0.52, 0.2),
        (0.95, 0.6, 0.68),
    ]
)
_BY_STATE = {
    "fleeing": Gesture.HANDS_UP,
    "leaving": Gesture.HANDS_UP,
    "phoning": Gesture.PHONE,
    "cowering": Gesture.COWER,
    "tied": Gesture.BOUND,
}
_BY_ACTIVITY = {"sit": Gesture.SIT, "bench": Gesture.SIT, "look": Gesture.PONDER, "painting": Gesture.PONDER}


class Wardrobe:
    """Dresses a world's agents, whoever placed them."""

    def __init__(self) -> None:
        self._agents: navai.Agents | None = None

    def figures(self, world: navai.World, character: Character | None) -> Figures:
        """What draws them."""
        looks = {Officer: Look.POLICE}
        return Figures(world, colour_by=self._colours, looks=looks, character=character, gesture_by=self._gestures)

    def _sort(self, agents: navai.Agents) -> None:
        if agents is not self._agents:  # A world gives the same group until somebody comes or goes.
            self._agents, self._public = agents, agents.has_behaviour(Civilian)
            self._visitors = agents[self._public]
            self._clothes = np.where(agents.has_behaviour(Guard)[:, None], _GUARD, _STRANGER)
            self._clothes[agents.has_behaviour(Officer)] = _OFFICER
            self._clothes[self._public] = _COATS[self._visitors.id % len(_COATS)]

    def _colours(self, agents: navai.Agents) -> Vector:
        self._sort(agents)
        return self._clothes

    def _gestures(self, agents: navai.Agents) -> NDArray[np.int64]:
        self._sort(agents)
        gestures, doings = np.zeros(len(agents), np.int64), self._visitors.activity.tolist()
        gestures[self._public] = [
            _BY_STATE.get(state) or _BY_ACTIVITY.get(doing, Gesture.NONE)
            for state, doing in zip(self._visitors.state.tolist(), doings, strict=True)
        ]
        return gestures
