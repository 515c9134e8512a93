"""What the thief leaves lying about."""

from collections.abc import Collection

import numpy as np

import navai
from navai.demos._stealth.light import Lighting, visibility
from navai.demos.kit import Part, kept
from navai.demos.kit.vectors import UP, Vector

_LIGHT_GRAIN = 0.4  # Metres that a thing moves before its light is read again.


class Evidence(Part):
    """The world's clues, which are harder to see in the dark. A tag's first word is its kind, as in "body 7".

    Attributes:
        staff, public: The teams that keep watch, and those that only visit.
    """

    _clues = kept(dict[str, list[int]]())  # By tag, one for each team that would notice.

    def __init__(self, world: navai.World, lighting: Lighting) -> None:
        super().__init__(world, "evidence")
        self._lighting = lighting
        self.staff: list[str] = []
        self.public: list[str] = []

    def leave(self, tag: str, at: Vector, size: float = 1.0, *, alarming: bool) -> None:
        """Put something down, or move it. Only the staff take notice, unless it is `alarming`."""
        if new := tag not in self._clues:
            self._clues[tag] = [
                self.world.add_clue(at, noticed_by=team).id for team in sorted({*self.staff, *self.public * alarming})
            ]
        clues = self._of(tag)
        if clues and (new or (np.floor(clues[0].position / _LIGHT_GRAIN) != np.floor(at / _LIGHT_GRAIN)).any()):
            shows = size * float(visibility(self._lighting.lux((at + 0.3 * UP)[None])[0]))
            for clue in clues:
                clue.position, clue.visibility = at, shows

    def remove(self, tag: str) -> None:
        """Take it out of the world, if it is there."""
        for clue in self._of(tag):
            clue.remove()
        self._clues.pop(tag, None)

    def keep_only(self, kinds: Collection[str], tags: Collection[str]) -> None:
        """Remove all of some kinds, but for some tags."""
        for tag in [tag for tag in self._clues if tag.split()[0] in kinds and tag not in tags]:
            self.remove(tag)

    def kind_of(self, clue: float) -> str:
        """What a clue's id stands for; empty if it is not the game's."""
        return next((tag.split()[0] for tag, ids in self._clues.items() if clue in ids), "")

    def renew(self) -> None:
        """Have all but bags be found again, as whoever found them may have been silenced."""
        for clue in self.world.clues:
            if clue.found and self.kind_of(clue.id) not in ("", "bag"):
                clue.found = False

    def _of(self, tag: str) -> list[navai.Clue]:
        ids = self._clues.get(tag, [])
        return [clue for clue in self.world.clues if clue.id in ids]
