"""Which thing is under the mouse."""

import math

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats
from navai.inspector._cache import cached
from navai.inspector._session import Pointer, Session, Sight
from navai.inspector._things import FIXTURES, Area, Cast, Hazard, Placeable, Solid, Station
from navai.inspector._things.base import UP
from navai.inspector._things.paths import Points


class Fixtures:
    """Everything but the agents, with what a ray is tested against."""

    def __init__(self, session: Session) -> None:
        self.things = [thing for kind in FIXTURES for thing in kind.all(session.stage)]
        self.solids = [each for each in self.things if isinstance(each, Solid)]
        self.centres = np.reshape([each.centre for each in self.solids], (-1, 3))
        self.radii = np.array([math.hypot(*each.size) / 2 for each in self.solids])
        lines = [each for each in self.things if isinstance(each, Points)]
        strokes = [(each, stroke) for each in lines for stroke in each.strokes]
        self.owners, self.strokes = [each for each, _ in strokes], np.reshape([each for _, each in strokes], (-1, 2, 3))
        self.girths = np.array([isinstance(each, Station) * session.sketch.unit for each in self.owners])


def fixtures(session: Session) -> Fixtures:
    """As they are now, or were a moment ago."""
    state = session.edits.changes, session.world.mesh.revision
    return cached(session, "fixtures", lambda: Fixtures(session), *state, life=1)


def thing_at(session: Session, pointer: Pointer) -> Placeable | None:
    """An agent for choice, and then a station, a link or a route; then the nearest solid, and last, marked ground."""
    if (agent := pointer.agent) is not None:
        return cached(
            session, "pointed at", lambda: Cast.one(session.stage, agent), agent, session.edits.changes, life=1
        )
    if (sight := sight_of(session, pointer)) is None:
        return None
    known, height = fixtures(session), session.world.mesh.settings.agent_height
    depth = math.inf if pointer.point is None else math.dist(sight.origin, pointer.point)
    found: list[tuple[bool, float, Placeable]] = []
    if len(known.owners):
        gaps, distances = misses(sight, known.strokes)
        slack = gaps / (sight.width + sight.spread * distances + known.girths)
        slack[distances > depth + height] = np.inf
        if slack[best := int(slack.argmin())] <= 1:
            found.append((False, distances[best] - 2 * session.sketch.unit, known.owners[best]))
    offsets = known.centres - sight.origin
    for index in np.flatnonzero(
        np.linalg.norm(np.cross(offsets, sight.direction), axis=1) <= known.radii + sight.width
    ):
        solid = known.solids[index]
        if (distance := _entry(sight, solid.volume())) <= depth + session.sketch.unit / 2:
            found.append((isinstance(solid, Area | Hazard), distance, solid))
    return min(found, key=lambda each: each[:2])[2] if found else None


def sight_of(session: Session, pointer: Pointer) -> Sight | None:
    """Its own or, for a bare point, one from just above that."""
    if pointer.sight or pointer.point is None:
        return pointer.sight
    return Sight(pointer.point + UP * session.sketch.unit, -UP, session.sketch.unit)


def nearest_point(sight: Sight, points: ArrayLike) -> int | None:
    """The index of the one that the ray passes closest, if it all but touches any."""
    if not np.size(points):
        return None
    gaps, distances = misses(sight, np.stack([points, points], axis=1))
    slack = gaps / (sight.width + sight.spread * distances)
    return int(slack.argmin()) if slack.min() <= 1 else None


def misses(sight: Sight, segments: Floats) -> tuple[Floats, Floats]:
    """By how much a ray misses each of some segments, shape (n, 2, 3), and how far along it that is."""
    offsets = segments - sight.origin
    along = offsets @ sight.direction
    start, end = (offsets - along[..., None] * sight.direction).transpose(1, 0, 2)
    way = end - start
    share = np.clip(-(start * way).sum(axis=1) / np.maximum((way * way).sum(axis=1), 1e-12), 0, 1)
    distances = along[:, 0] + share * (along[:, 1] - along[:, 0])
    gaps = np.linalg.norm(start + share[:, None] * way, axis=1)
    return np.where(distances > 0, gaps, np.inf), np.maximum(distances, 1e-6)


def _entry(sight: Sight, volume: navai.Volume) -> float:
    """How far along the ray a volume begins; infinite if the ray misses it."""
    sides = np.roll(volume.outline, -1, axis=0) - volume.outline
    normals = np.array([*np.insert(sides[:, ::-1] * (1, -1), 1, 0, axis=1), UP, -UP])
    corners = np.array([*np.insert(volume.outline, 1, 0, axis=1), UP * volume.top, UP * volume.bottom])
    room, rates = ((corners - sight.origin) * normals).sum(axis=1), normals @ sight.direction
    times = room / np.where(abs(rates) < 1e-12, 1e-12, rates)
    enters, leaves = times[rates <= -1e-12].max(initial=0), times[rates > -1e-12].min(initial=math.inf)
    return float(enters) if enters <= leaves else math.inf
