"""Takedowns, those who are down or tied, and the pagers that guards wear."""

from collections.abc import Callable

import numpy as np

import navai
from navai.demos._stealth.evidence import Evidence
from navai.demos._stealth.hands import Hands, Moving
from navai.demos._stealth.mask import Mask
from navai.demos._stealth.security import Security
from navai.demos.kit import Game, Part, Prompt, kept
from navai.demos.kit.vectors import UP, Vector, flat, length, unit

PAGER_SECONDS, MOST_PAGERS = 12.0, 4

_TAKEDOWN_REACH = 1.7
_LEASH = 1.5  # Metres from the thief to one who is being dragged.
_SPRAWL = 0.45  # A figure lies with its middle this far behind where it stood.
_RING_STEPS = 75


class Fallen(Moving):
    """A body or a hostage. A guard who finds one calls it in, so drag it somewhere that nobody looks."""

    burden, radius = 0.55, 0.9

    def __init__(
        self, game: Game, hands: Hands, mask: Mask, evidence: Evidence, pagers: "Pagers", agent: navai.Agent
    ) -> None:
        self._hands, self._mask, self._evidence, self._pagers, tied = hands, mask, evidence, pagers, agent.alive
        self._game, self.agent, self.tied, self._noun = game, agent, tied, "hostage" if tied else "body"
        self.tag, self.parting = f"{self._noun} {agent.id}", f"Let go of the {self._noun}"

    def where(self) -> Vector:
        return self.agent.position + 0.6 * UP if self.tied else lying_at(self.agent)

    def prompt(self) -> Prompt | None:
        if self._hands.load is not None or self._pagers.rings(self.agent) or self.agent.keys:
            return None
        return self._mask.needed_for(Prompt(f"Drag the {self._noun}"))

    def use(self) -> None:
        self._hands.carry(self)

    def let_go(self) -> None:
        """Leave him where he is."""
        self._game.cue("bag_thud", self.position)

    def show(self) -> None:
        """Leave a clue where he is. A hostage is news only to the guards."""
        self._evidence.leave(self.tag, self.agent.position, alarming=not self.tied)

    def trail(self) -> None:
        """Follow the thief, head first, and slide round corners."""
        game, feet = self._game, self.agent.position
        if (slack := length(way := game.player.feet - feet) - _LEASH) <= 0:
            return
        ahead = unit(flat(way))
        end = game.mesh.slide_point(feet, feet + slack * ahead)
        if slack > 1 or np.isnan(end).any():  # Snagged, or left behind by a jump.
            end = game.mesh.nearest(game.player.feet).point
        self.agent.position = end
        if ahead.any():
            self.agent.facing = -ahead
        self.show()


class Pager(Moving):
    """One that is ringing, on a guard who is down."""

    hold, radius = 3.0, 1.0

    def __init__(self, pagers: "Pagers", guard: navai.Agent) -> None:
        self._pagers, self.guard = pagers, guard

    def where(self) -> Vector:
        return lying_at(self.guard)

    @property
    def left(self) -> float:
        """Seconds until the operator gives up."""
        return self._pagers.waits.get(str(self.guard.id), 0.0)

    def prompt(self) -> Prompt | None:
        spare = MOST_PAGERS - self._pagers.answered
        return Prompt("Answer the pager", f"The operator will believe {spare or 'no'} more")

    def use(self) -> None:
        self._pagers.answer(self.guard)


class Pagers(Part):
    """Each guard's rings when he goes down. One that is not answered raises the alarm, and so does one too many.

    Args:
        changed: Called when one has stopped.

    Attributes:
        ringing: Those that wait for an answer.
        answered: How many have been.
    """

    answered = kept(0)
    waits = kept(dict[str, float]())  # Seconds left, by the guard's id.

    def __init__(self, game: Game, security: Security, changed: Callable[[], None]) -> None:
        super().__init__(game.world, "pagers")
        self._game, self._security, self._changed = game, security, changed
        self.ringing: list[Pager] = []

    def rings(self, guard: navai.Agent) -> bool:
        """Whether his does."""
        return str(guard.id) in self.waits

    def start(self, guard: navai.Agent) -> None:
        """Have his ring."""
        self.waits[str(guard.id)] = PAGER_SECONDS
        self._game.cue("notice", text="His pager is ringing: answer it")

    def answer(self, guard: navai.Agent) -> None:
        """Tell the operator that all is well."""
        game = self._game
        del self.waits[str(guard.id)]
        if self.answered == MOST_PAGERS:
            self._security.raise_alarm("The operator did not believe you")
        else:
            self.answered += 1
            game.cue("purchase")
            game.cue("notice", text=f"Pager answered: {self.answered} of {MOST_PAGERS}")
        self._changed()

    def take_roll(self) -> None:
        """Work out `ringing`."""
        for gone in [key for key in self.waits if int(key) not in self.world]:
            del self.waits[gone]
        known = {pager.guard: pager for pager in self.ringing}
        guards = [self.world.agent(int(key)) for key in self.waits]
        self.ringing = [known.get(guard) or Pager(self, guard) for guard in guards]

    def update(self, dt: float) -> None:
        """One step. The operator waits while the thief is talking."""
        game = self._game
        for pager in self.ringing:
            if game.interaction.target is pager and game.interaction.progress:
                continue
            if game.every(_RING_STEPS):
                game.cue("pager", pager.position)
            self.waits[str(pager.guard.id)] = left = pager.left - dt
            if left <= 0:
                self._security.raise_alarm("A pager went unanswered")
        if self.ringing and self._security.alarm_at is not None:
            self.waits = {}
            self._changed()


def lying_at(body: navai.Agent) -> Vector:
    """The middle of one who is down."""
    middle: Vector = body.position - _SPRAWL * body.facing + 0.2 * UP
    return middle


def takedown_victim(game: Game, guards: navai.Agents) -> navai.Agent | None:
    """The guard whom the thief could knock out now: in reach, ahead, and not both fighting and facing the thief."""
    player = game.player
    near: navai.Agents = guards[guards.alive & (guards.distance_to(game.agent) < _TAKEDOWN_REACH)]
    for guard in near:
        way = unit(flat(guard.position - player.feet))
        ready = guard.state == "in_combat" and way @ guard.facing < 0
        if not ready and way @ unit(flat(player.forward)) > 0.5 and game.agent.can_touch(guard, _TAKEDOWN_REACH):
            return guard
    return None
