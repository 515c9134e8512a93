"""Takedowns, and what the thief leaves lying about."""

import numpy as np

import navai
from navai.demos._stealth.hands import Hands
from navai.demos._stealth.light import Lighting, visibility
from navai.demos.kit import Game, Prompt, Usable
from navai.demos.kit.vectors import UP, Vector, flat, length, unit

_TAKEDOWN_REACH = 1.7
_LEASH = 1.5  # Metres from the thief to the middle of a body that is being dragged.
_SPRAWL = 0.45  # A figure lies with its middle this far behind where it stood.


class Evidence:
    """One of the world's clues, which is harder to see in the dark."""

    def __init__(self, world: navai.World, lighting: Lighting, at: Vector, size: float) -> None:
        self._lighting, self._size, self._lit_at = lighting, size, at + 10 * UP
        self.clue = world.add_clue(at)
        self.move_to(at)

    def move_to(self, at: Vector) -> None:
        """Put it somewhere else."""
        self.clue.position = at
        if length(at - self._lit_at) > 0.3:
            lux = self._lighting.lux((at + 0.3 * UP)[None])[0]
            self.clue.visibility, self._lit_at = self._size * float(visibility(lux)), at

    def remove(self) -> None:
        """Take it out of the world."""
        self.clue.remove()


class Fallen(Usable):
    """A guard who is down. Another who finds him calls it in, so drag him somewhere that nobody looks."""

    burden, parting, radius = 0.55, "Let go of the body", 0.9

    def __init__(self, game: Game, lighting: Lighting, hands: Hands, guard: navai.Agent) -> None:
        self._game, self._hands, self.guard = game, hands, guard
        self.position = guard.position - _SPRAWL * guard.facing + 0.2 * UP
        self.evidence = Evidence(game.world, lighting, guard.position, 1.0)

    def prompt(self) -> Prompt | None:
        return Prompt("Drag the body") if self._hands.load is None else None

    def use(self) -> None:
        self._hands.carry(self)

    def let_go(self) -> None:
        """Leave him where he is."""
        self._game.cue("bag_thud", self.position)

    def update(self, dt: float) -> None:
        """Trail behind the thief, head first, and slide round corners."""
        game, feet = self._game, self.guard.position
        if self._hands.load is not self or (slack := length(way := game.player.feet - feet) - _LEASH) <= 0:
            return
        ahead = unit(flat(way))
        end = game.mesh.slide_point(feet, feet + slack * ahead)
        if slack > 1 or np.isnan(end).any():  # Snagged, or left behind by a jump.
            end = game.mesh.nearest(game.player.feet).point
        self.guard.position = end
        if ahead.any():
            self.guard.facing = -ahead
        self.position = end + _SPRAWL * ahead + 0.2 * UP
        self.evidence.move_to(end)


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
