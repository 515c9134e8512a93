"""Doors, the keycard, and the drill that does without it."""

import math
from collections.abc import Callable

import numpy as np

import navai
from navai.demos._stealth.evidence import Evidence
from navai.demos._stealth.fallen import Pagers, lying_at
from navai.demos._stealth.hands import Moving
from navai.demos._stealth.layout import Strongroom
from navai.demos._stealth.mask import Mask
from navai.demos._stealth.security import Security
from navai.demos.kit import Game, MovingDoor, Part, Prompt, Usable, kept
from navai.demos.kit.vectors import UP, Vector, flat, unit

DRILL_SECONDS, DRILL_NOISE = 45.0, 16.0

_RUN_SECONDS = (18.0, 32.0)  # Between jams.
_STEPS_A_NOISE = 120


class Lock(Part, Usable):
    """On a vault's door, or on a safe. The keycard opens it at once; a drill does so slowly, and is heard.

    Attributes:
        fixture: Where its face is, and so the drill. One with no `door` is a safe, which must be drawn.
        state: "locked", "drilling", "jammed" or "open".
        drilled: From 0 to 1.
    """

    hold, radius = 1.5, 0.9
    state = kept("locked")
    drilled = kept(0.0)
    _jams_at = kept(0.0)

    def __init__(self, game: Game, mask: Mask, evidence: Evidence, number: int, fixture: Strongroom) -> None:
        super().__init__(game.world, f"lock {number}")
        self._game, self._tag, self.fixture, self.ground = game, f"drill {number}", fixture, fixture.ground
        self._mask, self._evidence = mask, evidence
        self.door = game.doors.get(fixture.door)
        self.position = fixture.position if self.door is None else self.door.centre

    @property
    def seconds_left(self) -> float:
        """Of drilling."""
        return (1 - self.drilled) * DRILL_SECONDS

    @property
    def has_key(self) -> bool:
        """Whether the thief has."""
        return self.fixture.key in self._game.agent.keys

    def prompt(self) -> Prompt | None:
        if self.state == "open":
            return None
        if self.has_key:
            return Prompt("Swipe the keycard")
        if self.state == "drilling":
            return Prompt("Drilling", f"{math.ceil(self.seconds_left)} s to go", allowed=False)
        if self.state == "jammed":
            return Prompt("Fix the drill")
        return self._mask.needed_for(Prompt("Set up the drill", "It is loud. A guard has the keycard"))

    def use(self) -> None:
        game = self._game
        if self.has_key:
            self._open("keycard")
            return
        self.state, self._jams_at = "drilling", self.drilled + self.world.random.uniform(*_RUN_SECONDS) / DRILL_SECONDS
        in_front = self.fixture.position + 0.4 * (self.fixture.facing - UP)
        self._evidence.leave(self._tag, in_front, alarming=True)
        game.cue("drill_start", self.fixture.position)

    def update(self, dt: float) -> None:
        """One step."""
        if self.state != "drilling":
            return
        game = self._game
        self.drilled = min(self.drilled + dt / DRILL_SECONDS, 1.0)
        if self.drilled >= 1:
            self._open("drill_done")
        elif self.drilled >= self._jams_at:
            self.state = "jammed"
            game.cue("drill_jam", self.fixture.position)
            game.cue("notice", text="The drill has jammed")
        elif game.every(_STEPS_A_NOISE, 7):
            self.world.make_noise(self.ground, DRILL_NOISE, reason="a drill")

    def _open(self, cue: str) -> None:
        game, self.state = self._game, "open"
        self._evidence.remove(self._tag)
        if self.door is not None:
            self.door.wanted = True
        game.cue(cue, self.fixture.position)
        game.cue("notice", text=f"The {self.fixture.name.lower()} is open")


class Keycard(Moving):
    """The keys of one who holds any. Pick his pocket from behind, or take them once he is down."""

    hold, radius, reach, furtive = 1.0, 0.7, 2.1, True

    def __init__(self, game: Game, pagers: Pagers, holder: navai.Agent, taken: Callable[[], None]) -> None:
        self._game, self._pagers, self.holder, self._taken = game, pagers, holder, taken

    def where(self) -> Vector:
        holder = self.holder
        return holder.position + UP - 0.2 * holder.facing if holder.alive else lying_at(holder)

    def prompt(self) -> Prompt | None:
        game, holder = self._game, self.holder
        if not holder.alive:
            return None if self._pagers.rings(holder) else Prompt("Take the keycard")
        behind = unit(flat(game.player.feet - holder.position)) @ holder.facing < -0.3
        if behind and holder.state != "in_combat":
            return Prompt("Pick his pocket", "Let nobody see")
        return Prompt("Pick his pocket", "Get behind him", allowed=False)

    def use(self) -> None:
        game = self._game
        game.agent.keys, self.holder.keys = game.agent.keys | self.holder.keys, set()
        game.cue("keycard")
        game.cue("notice", text="You have the keycard")
        self._taken()


class Handle(Usable):
    """Opens and shuts a door that is not locked, until the alarm holds them all open."""

    radius = 0.9

    def __init__(self, game: Game, security: Security, door: MovingDoor, locks: list[Lock]) -> None:
        self._game, self._security, self.door, self.position = game, security, door, door.centre
        self._lock = next((lock for lock in locks if lock.door is door), None)

    @property
    def locked(self) -> bool:
        """Whether it has a lock that is still to be opened."""
        return self._lock is not None and self._lock.state != "open"

    def prompt(self) -> Prompt | None:
        game, label = self._game, str(self.door.extras.get("label", "door")).lower()
        if self.locked:
            return None
        if not self.door.wanted:
            return Prompt(f"Open the {label}")
        in_the_way = (np.linalg.norm(game.world.agents.position + UP - self.position, axis=1) < 0.75).any()
        return None if in_the_way or self._security.alarm_at is not None else Prompt(f"Shut the {label}")

    def use(self) -> None:
        self.door.wanted = not self.door.wanted
