"""Aim at a thing, and press or hold a button to use it."""

import math
from dataclasses import dataclass

import numpy as np

import navai
from navai.demos.kit.arsenal import Arsenal
from navai.demos.kit.cues import GiveCue
from navai.demos.kit.player import Button, Player
from navai.demos.kit.state import Part, kept
from navai.demos.kit.vectors import Vector, length


@dataclass(frozen=True)
class Prompt:
    """What using a thing would do.

    Attributes:
        detail: A second line, such as a price.
        allowed: If false it is shown, but refused.
    """

    text: str
    detail: str = ""
    allowed: bool = True


class Usable:
    """Something to use. Subclass it, and add it to `game.interaction.things`.

    One that changes should be a `Part` too. That list is not rewound, so fill it when the game is made,
    or again in `restored`.

    Attributes:
        position: Its middle, which may move.
        radius: How near to that the aim must pass, in metres.
        reach: How near the eye must be.
        hold: Seconds for which the button must be held; 0 for a press.
        repeats: Whether holding on uses it again.
        node: The level's node to highlight, if any.
    """

    position: Vector
    radius: float = 0.6
    reach: float = 2.4
    hold: float = 0.0
    repeats: bool = False
    node: str | int | None = None

    def prompt(self) -> Prompt | None:
        """None while there is nothing to do with it."""
        raise NotImplementedError

    def use(self) -> None:
        """Do what the prompt said."""
        raise NotImplementedError


class Interaction(Part):
    """Finds what the player is aiming at, and uses it.

    Attributes:
        target: That thing, or None.
        progress: Of a hold, from 0 to 1.
    """

    progress, _spent = kept(0.0), kept(False)
    _last = kept("")  # Which thing the last step's target was.

    def __init__(self, world: navai.World, player: Player, arsenal: Arsenal, cue: GiveCue) -> None:
        super().__init__(world, "interaction")
        self._player, self._arsenal, self._cue = player, arsenal, cue
        self.things: list[Usable] = []
        self.target: Usable | None = None
        self.prompt: Prompt | None = None

    def restored(self) -> None:
        """The next step finds the target again."""
        self.target = self.prompt = None

    def update(self, dt: float) -> None:
        """One step."""
        before, player = self._last, self._player
        self.target, self.prompt = self._aimed_at()
        self._last = "" if self.target is None else self._label(self.target)
        held = Button.INTERACT in player.held
        self._spent &= held
        if self._last != before or not held:
            self.progress = 0.0
        if self.target is None or self.prompt is None or not held or self._spent:
            return
        if not self.prompt.allowed:
            self._spent = True
            self._cue("refusal")
        elif self.target.hold or Button.INTERACT in player.pressed:
            self.progress += dt / max(self.target.hold, dt)
            if self.progress >= 1:
                self.progress, self._spent = 0.0, not self.target.repeats
                self.target.use()

    def _label(self, thing: Usable) -> str:
        """It stays the same while things of other classes come and go."""
        return f"{type(thing).__name__} {[each for each in self.things if type(each) is type(thing)].index(thing)}"

    def _aimed_at(self) -> tuple[Usable | None, Prompt | None]:
        eye = self._player.eye
        here = eye.tolist()
        near = [thing for thing in self.things if math.dist(np.asarray(thing.position).tolist(), here) <= thing.reach]
        misses = [(self._miss(thing.position - eye), thing) for thing in near]
        for miss, thing in sorted(misses, key=lambda pair: pair[0]):
            if miss > thing.radius:
                continue
            if (prompt := thing.prompt()) and self._in_the_open(eye, thing):
                _check(prompt, thing)
                return thing, prompt
        return None, None

    def _miss(self, offset: Vector) -> float:
        """How far the aim passes from a point."""
        aim = self._arsenal.aim
        along = float(offset @ aim)
        return length(offset - along * aim) if along > 0 else math.inf

    def _in_the_open(self, eye: Vector, thing: Usable) -> bool:
        offset = thing.position - eye
        clear = length(offset) - min(thing.radius, 0.25)  # It may itself be solid, as a door is.
        return clear <= 0 or not self.world.raycast(eye, offset, max_distance=clear, agents=False)


def _check(prompt: object, thing: Usable) -> None:
    if not isinstance(prompt, Prompt):
        raise navai.ArgumentError(f"{type(thing).__name__}.prompt must return a Prompt or None, not {prompt!r}")
