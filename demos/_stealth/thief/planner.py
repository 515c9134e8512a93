"""Plans in space and time: where to be at each tick of the next quarter of a minute, and whether to crouch.

A plan's cost is its seconds, plus a price for every bit of meter that it would fill. Working back from the last
tick gives the cheapest plan from every place at once. Waiting, creeping, taking the dark way round and backing off
from a guard are not rules of their own: each is what turns out cheapest.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

import navai
from navai.behaviours import Guard
from navai.demos._stealth.light import brightness
from navai.demos._stealth.thief.exposure import Exposure, Rates, Sight
from navai.demos._stealth.thief.habits import Habits, Track, stroll_of
from navai.demos._stealth.thief.lattice import Costs, Indices, Lattice
from navai.demos.kit.vectors import Vector

if TYPE_CHECKING:
    from navai.demos._stealth.game import Heist

_TICKS, _TICKS_A_STEP = 44, 11
_LIGHT_COST = 0.35  # The extra share of a second that one in full light costs, even with nobody near.
_USUAL_PRICE = 25.0  # Beyond the last tick: seconds that a whole meter costs, at the rate that is usual in a place.
_FAR = 1e5
_VISITOR_RANGE = 20.0


@dataclass(frozen=True, eq=False)
class Plan:
    """Be at each of some points at its time, having come there crouched or upright."""

    times: Vector
    points: Vector
    crouched: list[bool]

    def at(self, time: float) -> Vector:
        """Where to be at a time."""
        return np.array([np.interp(time, self.times, self.points[:, axis]) for axis in range(3)])

    def crouches(self, time: float) -> bool:
        """Whether to be crouched then."""
        return self.crouched[min(int(np.searchsorted(self.times, time)), len(self.times) - 1)]


class Planner:
    """Its slow methods are generators, which do one step's share of the work between yields."""

    def __init__(self, game: "Heist") -> None:
        self._game, layout = game, game.layout
        goals = np.array([layout.console.ground, *(each.ground for each in (*layout.artworks, *layout.strongrooms))])
        self.lattice = Lattice(layout.blueprint, layout.van, np.vstack([goals, game.placer.start]))
        self._exposure = Exposure(layout.blueprint, self.lattice, game.lighting)
        self._habits: list[Habits] = []
        self._sights: dict[navai.AgentBehaviour, Sight] = {}
        private = layout.is_private(self.lattice.points)
        self._private = private | private[self.lattice.neighbours].any(axis=0)
        self._lenses = [
            Sight(camera.behaviour.settings.vision, camera.height, camera.pitch, on_foot=False, torch=False)
            for camera in game.security.cameras
        ]
        self._glare = (1 + _LIGHT_COST * brightness(self._exposure.lux)).astype(np.float32)
        self._fields: dict[int, Costs] = {}
        self._usual: Costs | None = None
        self.take_roll()

    def take_roll(self) -> None:
        """Learn the rounds of guards who have come, and forget those who have gone. It outdates an unfinished plan."""
        known, blueprint = {habits.guard: habits for habits in self._habits}, self._game.layout.blueprint
        self._habits = [
            known.get(guard) or Habits(guard, blueprint, guard.behaviour.settings.agent.speed)
            for guard in self._game.security.guards
        ]

    def watch(self) -> None:
        """Keep an eye on the guards."""
        for habits in self._habits:
            habits.watch(self._game.time)

    def plan(self, goal: Vector, stay: float, price: float) -> Generator[None, None, Plan]:
        """A way to a goal, staying there for some seconds, with a way on to the van. A whole meter costs `price`."""
        game, place = self._game, int(self.lattice.near(goal)[0][0])
        there, home = (yield from self._field(place)), (yield from self._field(0))
        began, tick = game.time, self.lattice.spacing / (game.player.settings.walk_speed * game.player.burden)
        rates = yield from self._forecast(tick)
        costs = (rates * np.float32(price / 100) + self._glare) * np.float32(tick)
        yield
        done = np.zeros(_TICKS + 2, np.float32)
        if stay:
            # It is no use reaching a painting unseen, only to be cornered there.
            ticks = min(round(stay / tick), _TICKS)
            after = yield from self._values(costs, home, 0, done)
            stays = np.convolve(np.pad(costs[:, 0, place], (0, ticks), constant_values=tick), np.ones(ticks), "valid")
            done = stays[: _TICKS + 2] + np.pad(after[ticks:, place], (0, ticks), "edge")
            there = there + ticks * tick + home[place]
        if not game.mask.on:  # Until he is there he passes for a visitor.
            costs = np.where(self._private, costs, np.float32(tick))
        values = yield from self._values(costs, there, place, done)
        return self._trace(values, costs, place, began, tick)

    def _forecast(self, tick: float) -> Generator[None, None, Rates]:
        game, delays = self._game, tick * np.arange(_TICKS + 2, dtype=np.float64)
        tracks = self._camera_tracks(game.time + delays)
        for habits in (each for each in self._habits if each.guard.alive):
            tracks += [(self._sight_of(habits.guard), track) for track in habits.tracks(game.time, delays)]
        visitors = game.crowd.in_state("calm")
        for visitor in visitors[visitors.distance_to(game.agent) < _VISITOR_RANGE]:
            tracks.append((self._sight_of(visitor), stroll_of(visitor, game.layout.blueprint, delays)))
        rates = np.zeros((len(delays), 2, len(self.lattice.points)), np.uint8)
        for number, (sight, track) in enumerate(tracks):
            if number % 4 == 0:
                yield
            np.maximum(rates, (yield from self._exposure.along(sight, track)), out=rates)
        return rates

    def _sight_of(self, agent: navai.Agent) -> Sight:
        if (behaviour := agent.behaviour) not in self._sights:
            eye_height = float(agent.eye_position[1] - agent.position[1])
            self._sights[behaviour] = Sight(behaviour.settings.vision, eye_height, torch=isinstance(behaviour, Guard))
        return self._sights[behaviour]

    def _camera_tracks(self, times: Vector) -> list[tuple[Sight, Track]]:
        security = self._game.security
        headings = security.camera_yaws(times).T + 180
        return [
            (sight, np.column_stack([np.tile(camera.position, (len(times), 1)), ways, 0 * times]))
            for camera, sight, ways in zip(security.cameras, self._lenses, headings, strict=True)
            if camera.alive
        ]

    def _field(self, goal: int) -> Generator[None, None, Costs]:
        """The cost from every place to a goal with no timing in mind, by how much of the time each is watched."""
        if self._usual is None:
            usual = np.zeros(len(self.lattice.points), np.float32)
            for habits in self._habits:
                rates = yield from self._exposure.along(self._sight_of(habits.guard), habits.rounds[-1][::12])
                usual += rates[:, 0].mean(axis=0) / 100
            self._usual = usual
        if goal not in self._fields:
            seconds = self.lattice.spacing / self._game.player.settings.walk_speed
            strides = seconds * (self._glare[1] + _USUAL_PRICE * self._usual)
            field = np.full(len(strides), _FAR, np.float32)
            field[goal], settled = 0, False
            while not settled:
                before = field
                for _ in range(_TICKS_A_STEP):
                    field = np.minimum(field, (field + strides).take(self.lattice.neighbours).min(axis=0))
                settled = np.array_equal(before, field)
                yield
            self._fields[goal] = field
        return self._fields[goal]

    def _values(self, costs: Costs, last: Costs, goal: int, done: Costs) -> Generator[None, None, Costs]:
        """The cost of the best plan from each tick and place. A stride takes one tick upright, or two crouched."""
        values = np.empty((_TICKS + 2, len(last)), np.float32)
        values[_TICKS], values[_TICKS + 1] = last, last
        for tick in reversed(range(_TICKS)):
            waiting = values[tick + 1] + costs[tick + 1, 0]
            arriving = np.minimum(*_strides(values, costs, tick, slice(None)))
            np.minimum(waiting, arriving.take(self.lattice.neighbours).min(axis=0), out=values[tick])
            values[tick, goal] = min(values[tick, goal], done[tick])
            if tick % _TICKS_A_STEP == 0:
                yield
        return values

    def _trace(self, values: Costs, costs: Costs, goal: int, began: float, length: float) -> Plan:
        game, lattice = self._game, self.lattice
        tick = min(round((game.time - began) / length), _TICKS - 1)
        places, walks = lattice.near(game.player.feet, 3)
        best = int((values[tick, places] + 1.5 * walks / lattice.spacing * costs[tick, 0, places]).argmin())
        place = int(places[best])
        times = [game.time, game.time + 1e-3 + walks[best] / lattice.spacing * length]
        points, crouched = [game.player.feet, lattice.points[place]], []
        while tick < _TICKS:
            ways = lattice.neighbours[:, place]
            upright, low = _strides(values, costs, tick, ways)
            options = np.concatenate([[values[tick + 1, place] + costs[tick + 1, 0, place] - 1e-3], upright, low])
            if place == goal and values[tick, goal] < options.min():
                break
            choice = int(options.argmin()) - 1
            ticks = 2 if choice >= len(ways) else 1
            place, tick = place if choice < 0 else int(ways[choice % len(ways)]), tick + ticks
            times.append(times[-1] + ticks * length)
            points.append(lattice.points[place])
            crouched.append(choice < 0 or ticks == 2)
        first = crouched[0] if crouched else True
        return Plan(np.array(times), np.array(points), [first, first, *crouched])


def _strides(values: Costs, costs: Costs, tick: int, places: slice | Indices) -> tuple[Costs, Costs]:
    """The cost of setting off at a tick for each of some places, upright and crouched."""
    upright = values[tick + 1, places] + costs[tick + 1, 1, places]
    return upright, values[tick + 2, places] + costs[tick + 1, 0, places] + costs[tick + 2, 0, places]
