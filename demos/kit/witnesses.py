"""Who has noticed the player, and how."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import navai
from navai.demos.kit.state import Part, kept

_MOST = 24
_NEW_ATTACK = 10.0  # Seconds after which harm from one that has no meter is noted again.
_FRESH = 0.5  # Seconds. An agent senses less often than the world steps.


class Sighting(NamedTuple):
    """The moment at which an agent's meter for the player filled or, for one that has no meter, it began to do harm.

    Attributes:
        agent: Its id.
        sense: "sight", "nearness", "hearing" (which includes being told), or "" if it needed none.
        eye: Where it looked from.
        place: Where the player's feet were.
        stance: The player's, in lower case; `visibility` is the player's too.
        reach: How far it can see that stance, in metres.
    """

    agent: int
    name: str
    time: float
    sense: str
    eye: list[float]
    place: list[float]
    distance: float
    stance: str
    visibility: float
    reach: float


class Witnesses(Part):
    """Keeps the latest sightings, for the look back after a death.

    Attributes:
        died_at: When the player last died.
    """

    died_at, _killer = kept(0.0), kept(0)
    _sightings = kept(list[Any]())

    def __init__(self, player: navai.Agent, behaviours: dict[str, navai.AgentBehaviour]) -> None:
        super().__init__(player.world, "witnesses")
        self._player, self._behaviours = player, behaviours

    @property
    def earliest(self) -> Sighting | None:
        """The oldest that is still kept."""
        return Sighting(*self._sightings[0]) if self._sightings else None

    def note(self, events: Iterable[navai.Event]) -> None:
        """Take in a step's detections, wounds and deaths."""
        for event in events:
            if event.kind == navai.EventKind.DETECTED:
                if event.other == self._player and event.agent.exists:
                    self._add(event.agent)
            elif event.agent == self._player:
                attacker = event.other if event.other is not None and event.other.exists else self._player
                if attacker != self._player and not self._accounted_for(attacker):
                    self._add(attacker)
                if event.kind == navai.EventKind.DIED:
                    self.died_at, self._killer = self.world.time, attacker.id

    def to_blame(self, since: float) -> list[Sighting]:
        """One for each agent, the most telling first: those since a time in order, then the killer's, then the latest.

        One that merely did harm comes after the killer.
        """
        sightings = [Sighting(*each) for each in self._sightings]
        ranked = [each for each in sightings if each.time >= since and each.sense]
        ranked += [each for each in reversed(sightings) if each.agent == self._killer] + sightings[::-1]
        firsts: dict[int, Sighting] = {}
        for each in ranked:
            firsts.setdefault(each.agent, each)
        return list(firsts.values())

    def _accounted_for(self, attacker: navai.Agent) -> bool:
        own = (Sighting(*each) for each in self._sightings if each[0] == attacker.id)
        return any(each.sense or each.time > self.world.time - _NEW_ATTACK for each in own)

    def _add(self, agent: navai.Agent) -> None:
        player, behaviour, stance = self._player, agent.behaviour, self._player.stance.name.lower()
        sense, memory = "", agent.recall(player)
        if memory.known and math.isfinite(memory.time_unsensed):
            sense = "sight" if memory.time_unseen <= memory.time_unsensed + _FRESH else "hearing"
        if sense == "sight" and agent.in_radius(player) and not agent.in_frustum(player):
            sense = "nearness"
        names = (name for name, each in self._behaviours.items() if behaviour and each.settings is behaviour.settings)
        name = agent.name or f"{next(names, type(behaviour).__name__ if behaviour else 'Agent')} {agent.id}"
        reach = getattr(behaviour.settings.vision, stance).range if behaviour else 0.0
        places = agent.eye_position.tolist(), player.position.tolist()
        seen = *places, agent.distance_to(player), stance, player.visibility
        self._sightings.append(Sighting(agent.id, name, self.world.time, sense, *seen, reach))
        del self._sightings[:-_MOST]
