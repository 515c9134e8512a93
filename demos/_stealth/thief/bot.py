"""What the thief does next, and how he follows a plan."""

from collections.abc import Callable, Generator
from functools import partial

import numpy as np

import navai
from navai.demos._stealth.fallen import MOST_PAGERS, takedown_victim
from navai.demos._stealth.game import Heist
from navai.demos._stealth.locks import Handle, Keycard
from navai.demos._stealth.mask import MASK_SECONDS
from navai.demos._stealth.thief.errands import Errand
from navai.demos._stealth.thief.planner import Plan, Planner
from navai.demos._stealth.thief.raider import STEPS_A_GLANCE, Raider
from navai.demos.kit import Usable
from navai.demos.kit.player import Button
from navai.demos.kit.vectors import UP, Vector, clamp, flat, length

_PRICE = 260.0  # Seconds that he would spend to save a whole meter.
_PATIENCE = 35.0  # Seconds on one task in which that price halves, once the task has run late.
_REPLAN_SECONDS, _HURRIED_SECONDS = 0.9, 0.3
_LEAD, _GAZE_LEAD = 0.4, 1.5  # How many seconds ahead in the plan he steers, and looks.
_IN_REACH, _ARMS_LENGTH, _OUT_OF_EARSHOT = 0.7, 1.45, 1.7
_CHASE, _STALK = 9.0, 5.0  # Metres within which he goes straight for a pocket, and for a guard.


class Thief(Raider):
    """Lifts the keycard as a visitor, turns the cameras off, opens the vault and takes each painting to the van.

    He answers pagers, and ties whoever sees him. After an alarm, or minutes of getting nowhere, he is a `Raider`.
    He knows what the HUD shows: the plan of the building and its light, the guards, their rounds and their meters.
    """

    def __init__(self, game: Heist) -> None:
        super().__init__(game)
        self._planner, self._agents = Planner(game), game.world.agents
        self._planning: Generator[None, None, Plan] | None = None
        self._route: Plan | None = None
        self._due = self._plan_at = 0.0
        self._wants_keycard, self._gone_loud = True, False
        self._sight: Vector | None = None
        self._handle: Handle | None = None
        self._urgent: Callable[[], None] | None = None
        self._meter, self._towards, self._pace, self._low = 0.0, game.player.feet, 0.0, True
        self._take_stock()

    def think(self) -> None:
        game = self.game
        if game.security.alarm_at is None and (agents := game.world.agents) is not self._agents:  # Some came or went.
            self._agents, self._planning, self._urgent = agents, None, None
            self._planner.take_roll()
            self._take_stock()
        self._gone_loud |= game.time > self._due + 6 * _PATIENCE
        if game.security.alarm_at is not None or game.security.calls or self._gone_loud:
            self._route = self._planning = None
            super().think()
            return
        if glancing := game.every(STEPS_A_GLANCE, 4):
            self._take_stock()
        if self._urgent is not None:
            self._route, self._planning, self._plan_at = None, None, 0.0
            self._urgent()
            return
        self._keep_planning()
        if self._route is None:
            self.hold(Button.CROUCH if game.mask.on else Button.NONE)
            return
        if glancing:
            self._follow(self._route)
        if self._low and (game.mask.on or game.mask.trespass or self._pace):
            self.hold(Button.CROUCH)
        if self._handle is not None and not self._handle.door.wanted:
            self.use(self._handle, self.player.feet)
        elif self.thing is not None and not isinstance(self.thing, Keycard) and self._has_arrived(self._route):
            if game.mask.on:
                self.use(self.thing, self.place)
            else:
                self.hold(Button.FIRE)
        else:
            self.move(self._towards - self.player.feet, self._pace)
            if self._sight is not None:
                self.look_at(self._sight)

    def errand(self) -> Errand:
        game = self.game
        if self._gone_loud or game.security.alarm_at is not None or game.hands.load is not None or not game.wanted:
            return super().errand()
        for card in game.keycards:
            wanted = any(lock.fixture.key in card.holder.keys and not lock.has_key for lock in self.errands.locks())
            if wanted and (not card.holder.alive or (self._wants_keycard and not game.mask.on)):
                drifted = card is not self.thing or length(card.holder.position - self.place) > _CHASE / 2
                return card, card.holder.position if drifted else self.place
        return (game.console, game.console.ground) if game.console.prompt() else super().errand()

    def _take_stock(self) -> None:
        game = self.game
        watchers = navai.Agents.of([game.security.watchers, game.crowd.in_state("calm")])
        self._planner.watch()
        meter = float(watchers.awareness[watchers.alive].max(initial=0))
        if meter > self._meter:
            self._plan_at = min(self._plan_at, game.time + _HURRIED_SECONDS)
        self._meter = meter
        if meter > 0.6 and game.mask.on and takedown_victim(game, game.security.guards) is not None:
            self.tap(Button.MELEE)
        thing, place = self.errand()
        if thing is not self.thing or length(place - self.place) > 1:
            if thing is not self.thing or not isinstance(thing, Keycard):
                self._due = game.time + 20 + game.layout.blueprint.find_path(self.player.feet, place).length
            self.thing, self.place, self._planning, self._plan_at = thing, place, None, 0.0
        self._wants_keycard &= not (isinstance(thing, Keycard) and game.time > self._due + 3 * _PATIENCE)
        self._urgent = self._what_cannot_wait()

    def _what_cannot_wait(self) -> Callable[[], None] | None:
        """What he does at once, with no plan."""
        game, thing = self.game, self.thing
        if game.mask.on and len(loose := game.crowd.in_state("fleeing", "phoning")):
            return partial(self._shout_down, loose[int(loose.distance_to(game.agent).argmin())])
        if game.pagers.ringing:
            return partial(self._see_to, game.pagers.ringing[0])
        if tie := next((each for each in game.crowd.ties if each.prompt()), None):
            return partial(self._see_to, tie)
        if isinstance(thing, Keycard) and self._can_walk_up_to(thing.holder, _CHASE):
            if not thing.holder.alive:
                return partial(self._see_to, thing)
            if not (game.mask.trespass or game.layout.is_private(thing.holder.position[None])[0]):
                return partial(self._pick_pocket, thing, self._is_unwatched(thing.holder))
        if game.mask.on and game.pagers.answered < MOST_PAGERS and (guard := self._nearest_guard()) is not None:
            in_the_way = (thing is game.console and not guard.has_patrol) or game.time > self._due + _PATIENCE
            back_turned = (guard.position - self.player.feet) @ guard.facing > 0 and length(guard.velocity) < 0.2
            if in_the_way and back_turned and self._can_walk_up_to(guard, _STALK):
                return partial(self._stalk, guard)
        return None

    def _can_walk_up_to(self, agent: navai.Agent, reach: float) -> bool:
        near = agent.distance_to(self.game.agent) < reach
        return bool(near and self.game.mesh.walk_lines(self.player.feet, agent.position[None]).clear[0])

    def _is_unwatched(self, victim: navai.Agent) -> bool:
        """Or as good as, if he has begun, or has waited long."""
        game, watchers = self.game, self.game.security.watchers
        if game.interaction.progress:
            return self._meter < 0.7
        seen = watchers[watchers.alive & (watchers.id != victim.id)].can_see(game.agent).any()
        return self._meter < 0.05 and (not seen or game.time > self._due + 20)

    def _pick_pocket(self, card: Keycard, unwatched: bool) -> None:
        holder = card.holder
        self.look_at(card.position)
        if length(holder.velocity) > 0.2 and self.game.time > self._due:  # He never stops anywhere that will do.
            gap = length(flat(holder.position - self.player.feet)) - _OUT_OF_EARSHOT
            self.move(holder.position - self.player.feet, clamp(0.65 + 2 * gap))
            self.hold(Button.INTERACT if unwatched and self._may_use(card) else Button.NONE)
        elif length(flat(holder.position - self.player.feet)) > _ARMS_LENGTH + 0.25 or not self._may_use(card):
            self.go_to(holder.position - _ARMS_LENGTH * holder.facing, within=0.15)
        elif unwatched and length(holder.velocity) < 0.2:
            self.hold(Button.INTERACT)

    def _may_use(self, thing: Usable) -> bool:
        interaction = self.game.interaction
        return interaction.target is thing and interaction.prompt is not None and interaction.prompt.allowed

    def _stalk(self, guard: navai.Agent) -> None:
        """One who is posted by the console, or has held the job up for too long."""
        self.hold(Button.CROUCH)
        self.look_at(guard.eye_position)
        self.go_to(guard.position, within=1.2)
        if takedown_victim(self.game, self.game.security.guards) is not None:
            self.tap(Button.MELEE)

    def _shout_down(self, visitor: navai.Agent) -> None:
        self.look_at(visitor.eye_position)
        self.go_to(visitor.position, within=1.5)
        if visitor in self.game.crowd.in_earshot():
            self.tap(Button.MELEE)

    def _see_to(self, thing: Usable) -> None:
        if length(thing.position - self.player.feet) < thing.reach:
            self.hold(Button.CROUCH)
        self.use(thing, thing.position)

    def _keep_planning(self) -> None:
        now = self.game.time
        if self._planning is None and now >= self._plan_at:
            price = _PRICE * (1 + 4 * self._meter) * 0.5 ** (max(now - self._due, 0) / _PATIENCE)
            left = 1 - self.game.interaction.progress
            stay = 0.0
            if self.thing is not None and not isinstance(self.thing, Keycard):
                stay = left * (self.thing.hold + 1) + 0.5 + MASK_SECONDS * (not self.game.mask.on)
            self._planning, self._plan_at = self._planner.plan(self.place, stay, price), now + _REPLAN_SECONDS
        if self._planning is not None:
            try:
                next(self._planning)
            except StopIteration as finished:
                self._route, self._planning = finished.value, None

    def _has_arrived(self, route: Plan) -> bool:
        there = length(route.points[-1] - self.place) < _IN_REACH and route.times[-1] < self.game.time + _LEAD
        return there and length(flat(self.place - self.player.feet)) < _IN_REACH

    def _follow(self, route: Plan) -> None:
        game, feet, now = self.game, self.player.feet, self.game.time
        self._low = route.crouches(now + _LEAD / 2)
        path = game.layout.blueprint.find_path(feet, route.at(now + _LEAD))
        corners = [corner for corner in path.points[1:] if length(flat(corner - feet)) > 0.2]
        speed = self.player.burden * (
            self.player.settings.crouch_speed if self._low else self.player.settings.walk_speed
        )
        self._towards, self._pace = (corners[0], clamp(path.length / _LEAD / speed)) if corners else (feet, 0.0)
        ahead = route.at(now + _GAZE_LEAD)
        if length(flat(ahead - feet)) > 1:
            self._sight = feet + 10 * flat(ahead - feet) + self.player.eye - feet
        elif (guard := self._nearest_guard()) is not None:
            self._sight = guard.position + 1.2 * UP
        soon = route.points[(route.times > now) & (route.times < now + _GAZE_LEAD)]
        self._handle = self._door_in_the_way(np.vstack([soon, ahead]))

    def _door_in_the_way(self, way: Vector) -> Handle | None:
        for handle in self.game.handles:
            if handle.door.wanted or handle.locked or length(handle.position - self.player.eye) > handle.reach - 0.5:
                continue
            passes = np.linalg.norm(way + UP - handle.position, axis=1).min() < 1.1
            if passes and not self.game.mesh.walk_lines(self.player.feet, way).clear.all():
                return handle
        return None

    def _nearest_guard(self) -> navai.Agent | None:
        guards = self.game.security.guards
        guards = guards[guards.alive]
        return guards[int(guards.distance_to(self.game.agent).argmin())] if len(guards) else None
