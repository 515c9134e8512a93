"""What the thief does next, and how he follows a plan."""

from collections.abc import Generator

import numpy as np

import navai
from navai.demos._stealth.fallen import takedown_victim
from navai.demos._stealth.game import Heist
from navai.demos._stealth.locks import Handle
from navai.demos._stealth.thief.planner import Plan, Planner
from navai.demos.kit import Bot, Usable
from navai.demos.kit.player import Button
from navai.demos.kit.vectors import UP, Vector, clamp, flat, length

_PRICE = 260.0  # Seconds that he would spend to save a whole meter.
_PATIENCE = 35.0  # Seconds on one task in which that price halves, once the task has run late.
_REPLAN_SECONDS, _HURRIED_SECONDS = 0.9, 0.3
_STEPS_A_GLANCE = 6
_LEAD, _GAZE_LEAD = 0.4, 1.5  # How many seconds ahead in the plan he steers, and looks.
_IN_REACH = 0.7


class Thief(Bot):
    """Turns the cameras off, and then takes the nearest painting to the van until none is left.

    He knows what the HUD shows: the plan of the building and its light, the guards, their rounds and their meters.
    """

    game: Heist

    def __init__(self, game: Heist) -> None:
        super().__init__(game)
        self._planner, self.areas = Planner(game), game.layout.no_drops
        self._planning: Generator[None, None, Plan] | None = None
        self._route: Plan | None = None
        self._thing: Usable | None = None
        self._place, self._due, self._plan_at = game.layout.van, 0.0, 0.0
        self._sight: Vector | None = None
        self._handle: Handle | None = None
        self._meter, self._towards, self._pace, self._low = 0.0, game.player.feet, 0.0, True
        self._take_stock()

    def think(self) -> None:
        game = self.game
        if glancing := game.every(_STEPS_A_GLANCE, 4):
            self._take_stock()
        if game.security.alarm_at is not None or game.security.calls:
            self._fight_on()
            return
        self._keep_planning()
        if self._route is None:
            return
        if glancing:
            self._follow(self._route)
        if self._low:
            self.hold(Button.CROUCH)
        if self._handle is not None and not self._handle.door.wanted:
            self.use(self._handle, self.player.feet)
        elif self._thing is not None and self._has_arrived(self._route):
            self.use(self._thing, self._place)
        else:
            self.move(self._towards - self.player.feet, self._pace)
            if self._sight is not None:
                self.look_at(self._sight)

    def _take_stock(self) -> None:
        game, watchers = self.game, self.game.security.watchers
        self._planner.watch()
        meter = float(watchers.awareness[watchers.alive].max(initial=0))
        if meter > self._meter:
            self._plan_at = min(self._plan_at, game.time + _HURRIED_SECONDS)
        self._meter = meter
        if meter > 0.6 and takedown_victim(game, game.security.guards) is not None:
            self.tap(Button.MELEE)
        thing, place = self._task()
        if thing is not self._thing or length(place - self._place) > 1:
            self._thing, self._place, self._planning, self._plan_at = thing, place, None, 0.0
            self._due = game.time + 20 + game.layout.blueprint.find_path(self.player.feet, place).length

    def _task(self) -> tuple[Usable | None, Vector]:
        game = self.game
        left = [loot for loot in game.loot if loot.place in ("wall", "ground")]
        if game.hands.load is not None or not left:
            return None, game.layout.van
        if game.console.prompt() and game.security.alarm_at is None:
            return game.console, game.console.ground
        if self._thing in left:
            return self._thing, self._place
        nearest = left[game.layout.blueprint.distances(self.player.feet, [loot.ground for loot in left]).argmin()]
        return nearest, nearest.ground

    def _keep_planning(self) -> None:
        now = self.game.time
        if self._planning is None and now >= self._plan_at:
            price = _PRICE * (1 + 4 * self._meter) * 0.5 ** (max(now - self._due, 0) / _PATIENCE)
            left = 1 - self.game.interaction.progress
            stay = 0.0 if self._thing is None else left * (self._thing.hold + 1) + 0.5
            self._planning, self._plan_at = self._planner.plan(self._place, stay, price), now + _REPLAN_SECONDS
        if self._planning is not None:
            try:
                next(self._planning)
            except StopIteration as finished:
                self._route, self._planning = finished.value, None

    def _has_arrived(self, route: Plan) -> bool:
        there = length(route.points[-1] - self._place) < _IN_REACH and route.times[-1] < self.game.time + _LEAD
        return there and length(flat(self._place - self.player.feet)) < _IN_REACH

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
        elif (guard := self._nearest_guard(in_sight=False)) is not None:
            self._sight = guard.position + 1.2 * UP
        soon = route.points[(route.times > now) & (route.times < now + _GAZE_LEAD)]
        self._handle = self._door_in_the_way(np.vstack([soon, ahead]))

    def _door_in_the_way(self, way: Vector) -> Handle | None:
        for handle in self.game.handles:
            if handle.door.wanted or length(handle.position - self.player.eye) > handle.reach - 0.5:
                continue
            passes = np.linalg.norm(way + UP - handle.position, axis=1).min() < 1.1
            if passes and not self.game.mesh.walk_lines(self.player.feet, way).clear.all():
                return handle
        return None

    def _nearest_guard(self, *, in_sight: bool) -> navai.Agent | None:
        guards = self.game.security.guards
        guards = guards[guards.alive]
        if in_sight and len(guards):
            guards = guards[guards.can_shoot(self.game.agent)]
        return guards[int(guards.distance_to(self.game.agent).argmin())] if len(guards) else None

    def _fight_on(self) -> None:
        """With the game up, he drops what he holds to shoot whoever is near, and otherwise runs."""
        guard = self._nearest_guard(in_sight=True)
        if guard is not None and length(guard.position - self.player.feet) < 14:
            if self.game.hands.load is not None:
                self.tap(Button.THROW)
            self.shoot_at(guard)
        elif self._thing is not None:
            self.hold(Button.SPRINT)
            self.use(self._thing, self._place)
        else:
            self.hold(Button.SPRINT)
            self.go_to(self._place)
