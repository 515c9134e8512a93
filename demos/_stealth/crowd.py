"""The visitors' part in the job: fright, phone calls, shouts and cable ties."""

from collections.abc import Callable

import numpy as np

import navai
from navai.behaviours import Civilian
from navai.demos._stealth.hands import Moving
from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.security import Security
from navai.demos._stealth.sides import VISITORS, teams_of
from navai.demos._stealth.visitors import BENCH, PAINTING, Visitor
from navai.demos.kit import Game, Part, Prompt, kept
from navai.demos.kit.vectors import UP, Vector, flat, unit

SHOUT_REACH = 12.0

_SHOUT_SECONDS, _SHOUT_NOISE, _SCREAM_NOISE = 0.7, 4.0, 7.0
_ALL_ROUND = 3.0  # Metres within which a shout need not be aimed.
_MOST_VISITORS, _STATIONS_A_VISITOR = 8, 1.7


class Crowd(Part):
    """The public.

    Args:
        changed: Called when one has been tied, or has left.

    Attributes:
        visitors: All that are a `Visitor`, alive or not. Each one's `state` says what it is doing.
        ties: One for each of those, in their order.
        teams: Those of all civilians.
        killed: How many of them have died.
    """

    killed = kept(0)
    _shouted_at = kept(-_SHOUT_SECONDS)
    _shots_heard = kept(0)

    def __init__(self, game: Game, layout: HeistLayout, security: Security, changed: Callable[[], None]) -> None:
        super().__init__(game.world, "crowd")
        self._game, self.behaviour, world = game, game.scene.cast("Visitor", Visitor()), game.world
        self._layout, self._security, self._changed = layout, security, changed
        known = {station.name for station in world.stations}
        for station in (each for each in layout.stations if each["name"] not in known):
            world.add_station(**station)
        places = np.reshape([each.places[0] for each in world.stations if each.name in (PAINTING, BENCH)], (-1, 3))
        count = min(round(len(places) / _STATIONS_A_VISITOR), _MOST_VISITORS)
        if count and not game.scene.placed.has_behaviour(Civilian).any():
            world.spawn_many(world.random.permutation(places)[:count], self.behaviour, team=VISITORS)
        self.ties: list[Tie] = []
        self.take_roll()

    @property
    def calls(self) -> dict[navai.Agent, float]:
        """For each visitor who is phoning the police, the seconds until the call is through."""
        callers = self.in_state("phoning")
        return {each: max(each.behaviour.settings.call_time - each.time_in_state, 0) for each in callers}

    def in_state(self, *states: str) -> navai.Agents:
        """The living visitors who are in any of some states."""
        chosen: navai.Agents = self.visitors[self.visitors.alive & np.isin(self.visitors.state, states)]
        return chosen

    def in_earshot(self) -> navai.Agents:
        """Those whom a shout would put down now, or keep down."""
        game, free = self._game, self.in_state("calm", "fleeing", "phoning", "cowering", "leaving")
        distances, ahead = free.distance_to(game.agent), unit(flat(game.player.forward))
        aimed_at = (free.position - game.player.feet) @ ahead > 0.6 * distances
        near = free[(distances < SHOUT_REACH) & (aimed_at | (distances < _ALL_ROUND))]
        heard: navai.Agents = near[near.has_line_of_sight(game.agent)]
        return heard

    def shout(self) -> None:
        """Order them to the floor."""
        game = self._game
        if game.time < self._shouted_at + _SHOUT_SECONDS:
            return
        self._shouted_at, heard = game.time, self.in_earshot()
        for visitor in heard:
            visitor.danger = game.player.feet
            Visitor.cowed_until.start(visitor, visitor.behaviour.settings.cower_time)
        heard.force_state("cowering")
        self.world.make_noise(game.player.feet, _SHOUT_NOISE, source=game.agent, reason="a shout")
        game.cue("shout", value=len(heard))

    def frighten(self, agents: navai.Agents, place: Vector) -> None:
        """Have those of some agents who are calm visitors run from a place."""
        visitors = agents[agents.has_behaviour(Visitor)]
        if len(calm := visitors[visitors.state == "calm"]):
            calm.danger = place
            calm.force_state("fleeing")

    def clear_out(self) -> None:
        """Send all who are free to the way out that is furthest from the thief."""
        gates = self._layout.gates
        if len(self.visitors):
            self.visitors.way_out = gates[np.linalg.norm(gates - self._game.player.feet, axis=1).argmax()]
            self.visitors.may_phone = False

    def take_roll(self) -> None:
        """Count in whoever has come, and out whoever has gone."""
        agents, known = self.world.agents, {tie.visitor: tie for tie in self.ties}
        self.visitors: navai.Agents = agents[agents.has_behaviour(Visitor)]
        self.teams = teams_of(agents[agents.has_behaviour(Civilian)], VISITORS)
        self.ties = [known.get(visitor) or Tie(self._game, visitor, self._changed) for visitor in self.visitors]

    def update(self, dt: float) -> None:
        """One step."""
        game = self._game
        quiet = self._security.alarm_at is None
        if quiet and game.arsenal.shots != self._shots_heard and (gun := game.arsenal.gun):
            self._shots_heard = game.arsenal.shots
            self.frighten(self.visitors[self.visitors.distance_to(game.agent) < gun.noise / 2], game.player.feet)
        for event in game.happened(navai.EventKind.CUE):
            if event.name == "phoned":
                self._security.raise_alarm("A visitor phoned the police")
            elif event.name == "phone" and event.agent.exists:
                game.cue("phone", event.agent.eye_position)
            elif event.name == "scream" and event.agent.exists and event.agent.state != "cowering":
                game.cue("scream", event.agent.eye_position)
                if quiet:
                    self.world.make_noise(event.agent.position, _SCREAM_NOISE, reason="a scream")
        if not quiet and game.every(60, 17):
            self._see_out()

    def _see_out(self) -> None:
        leaving = self.in_state("leaving")
        if len(out := leaving[leaving.distance_to(leaving.way_out) < 3] if len(leaving) else leaving):
            out[~self._game.in_the_open(out.eye_position)].despawn()
            self._changed()


class Tie(Moving):
    """Makes a hostage of a visitor who is on the floor."""

    hold, radius = 1.2, 0.7

    def __init__(self, game: Game, visitor: navai.Agent, changed: Callable[[], None]) -> None:
        self._game, self.visitor, self._changed = game, visitor, changed

    def where(self) -> Vector:
        middle: Vector = self.visitor.position + 0.6 * UP
        return middle

    def prompt(self) -> Prompt | None:
        return Prompt("Tie the visitor") if self.visitor.alive and self.visitor.state == "cowering" else None

    def use(self) -> None:
        self.visitor.force_state("tied")
        self._game.cue("tie", self.position)
        self._changed()
