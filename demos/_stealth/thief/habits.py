"""Where a guard may be in the next while, from how he stands now and the round that the minimap shows."""

import numpy as np

import navai
from navai.demos._stealth.watchers import GLANCE, PAUSE
from navai.demos.kit.vectors import Vector, length

# A track is a row for each moment: x, y, z, a heading in degrees, and how far to either side of that he may look.
Track = Vector

_MOMENT, _STROLL_GRAIN = 0.1, 1.5
_ALL_ROUND = 180.0


class Habits:
    """One guard, watched. Nobody knows how long he will stay at a stop, so each of some guesses has a track."""

    def __init__(self, guard: navai.Agent, mesh: navai.NavMesh, speed: float) -> None:
        self.guard, self._mesh, self._speed = guard, mesh, speed
        self._still_since, self._rest = -PAUSE[1], heading_of(guard.facing)
        route = guard.patrol_route
        if route is None or len(route.points) < 2:
            self.rounds = [np.array([[*guard.position, self._rest, GLANCE]])]
        else:
            self.rounds = [self._round(route, pause) for pause in np.linspace(*PAUSE, 3)]

    def watch(self, now: float) -> None:
        """Note when he stops."""
        if length(self.guard.velocity) > 0.3:
            self._still_since = now

    def tracks(self, now: float, delays: Vector) -> list[Track]:
        """What he may be doing after each of some delays."""
        guard, moments = self.guard, np.round(delays / _MOMENT).astype(np.intp)
        if guard.state == "idle":
            return [_with_turns(each[(self._place_in(each, now) + moments) % len(each)]) for each in self.rounds]
        usual = self.rounds[0][:, :3]
        goal = guard.last_known_position
        if guard.state == "returning" or goal is None or np.isnan(goal).any():
            goal = usual[np.linalg.norm(usual - guard.position, axis=1).argmin()]
        going = np.vstack([_walk(self._mesh, guard.position, goal, self._speed), [*goal, 0, _ALL_ROUND]])
        staying = np.tile([*guard.position, heading_of(guard.facing), GLANCE], (len(moments), 1))
        return [_with_turns(going[np.minimum(moments, len(going) - 1)]), staying]

    def _place_in(self, track: Track, now: float) -> int:
        guard, waited = self.guard, now - self._still_since
        misses, stops = np.linalg.norm(track[:, :3] - guard.position, axis=1), track[:, 4] > 0
        if waited > 0.25 and stops.any() and misses[stops].min() < 1:
            stay = np.flatnonzero(stops & (misses <= misses[stops].min() + 1e-6))
            return int(stay[min(round(waited / _MOMENT), len(stay) - 1)])
        turns = np.abs(_wrapped(track[:, 3] - heading_of(guard.velocity if waited < 0.25 else guard.facing)))
        return int((misses + turns / 45 + 0.01 * stops).argmin())

    def _round(self, route: navai.Route, pause: float) -> Track:
        parts = []
        for start, end, stop in zip(np.roll(route.points, 1, axis=0), route.points, route.stops, strict=True):
            parts.append(walk := _walk(self._mesh, start, end, self._speed))
            parts.append(np.tile([*walk[-1, :4], GLANCE], (round(pause / _MOMENT) * bool(stop), 1)))
        return np.vstack(parts)


def stroll_of(visitor: navai.Agent, mesh: navai.NavMesh, delays: Vector) -> Track:
    """Where a visitor will be after each of some delays, if he stays at whatever he is going to."""
    if visitor.finished_moving or np.isnan(visitor.goal).any():
        return np.tile([*visitor.position, heading_of(visitor.facing), 0], (len(delays), 1))
    walk = _walk(mesh, visitor.position, visitor.goal, visitor.max_speed)
    coarse = np.round(delays / _STROLL_GRAIN) * _STROLL_GRAIN
    return _with_turns(walk[np.minimum((coarse / _MOMENT).astype(np.intp), len(walk) - 1)])


def _walk(mesh: navai.NavMesh, start: Vector, end: Vector, speed: float) -> Track:
    corners = mesh.find_path(start, end, follow_ground=True).points
    if len(corners) < 2:
        return np.array([[*start, 0.0, _ALL_ROUND]])
    legs = np.diff(corners, axis=0)
    reached = np.append(0, np.cumsum(np.linalg.norm(legs, axis=1)))
    gone = np.linspace(0, reached[-1], max(round(reached[-1] / (max(speed, 0.1) * _MOMENT)), 2))
    ways = legs[np.minimum(np.searchsorted(reached, gone, side="right"), len(legs)) - 1]
    places = [np.interp(gone, reached, corners[:, axis]) for axis in range(3)]
    return np.stack([*places, heading_of(ways), 0 * gone], axis=1)


def heading_of(ways: Vector) -> Vector:
    """Degrees from +Z towards +X, of one direction or of each."""
    return np.degrees(np.arctan2(ways[..., 0], ways[..., 2]))


def _wrapped(degrees: Vector) -> Vector:
    return (degrees + 180) % 360 - 180


def _with_turns(track: Track) -> Track:
    """Widened to take in all that he sees while he turns. He may turn about by either side."""
    turns = _wrapped(np.diff(track[:, 3], append=track[-1, 3]))
    track[:, 3] += turns / 2
    track[:, 4] = np.where(np.abs(turns) > 150, _ALL_ROUND, np.maximum(track[:, 4], np.abs(turns) / 2))
    return track
