"""How much health an agent loses."""

import navai


class DamageTally:
    """Adds up the health that an agent loses, over all its lives. A blow counts for no more than it had left.

    Attributes:
        total: The health lost so far.
    """

    def __init__(self, agent: navai.Agent) -> None:
        self._agent, self._health = agent, agent.health
        self.total = 0.0

    def record(self, events: navai.Events) -> None:
        """Note a step that has just been made."""
        agent, health = self._agent, self._health
        now = agent.health if agent.exists else health
        for event in events.of(navai.EventKind.DAMAGED, navai.EventKind.DIED) if len(events) else ():
            if event.agent == agent:
                died = event.kind == navai.EventKind.DIED
                lost = health if died else min(event.value, health)
                self.total, health = self.total + lost, self._new_life(now) if died else health - lost
        self.total += max(health - now, 0)  # Setting `health` makes no event.
        self._health = now

    def _new_life(self, now: float) -> float:
        behaviour = self._agent.behaviour if self._agent.exists else None
        respawns = behaviour is not None and getattr(behaviour.settings, "respawns", False)
        return float(behaviour.settings.agent.health) if behaviour and respawns else now
