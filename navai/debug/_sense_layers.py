"""The layers for what agents see, hear and remember, and for their shots."""

import numpy as np

import navai
from navai.debug import _inks
from navai.debug._drawing import Drawing, dots, labels, lines, triangles
from navai.debug._inks import faded, graded
from navai.debug._moment import Moment
from navai.debug._shapes import LARGE_RING, SMALL_RING, UP, joined, placed
from navai.debug._view import Floats

MOST_CONES, MOST_FRUSTUMS, MOST_SIGHTINGS, MOST_MEMORIES, MOST_NOISES = 12, 4, 8, 16, 12
_NOISE_TIME, _SHOT_TIME = 1.0, 0.3  # Seconds for which each shows.

_RIM = np.linspace(-1, 1, 9)[:-1]
_ONES = np.ones(len(_RIM))
# Round the edge of a square from corner to corner, as (across, up).
_SQUARE = np.array([[*_RIM, *_ONES, *-_RIM, *-_ONES, -1], [*-_ONES, *_RIM, *_ONES, *-_RIM, -1]]).T
_PIN_TOP = np.array([(0, 0.8, 0), (0.16, 1.05, 0), (0, 1.3, 0), (-0.16, 1.05, 0), (0, 0.8, 0)])
_PIN = np.concatenate([0.35 * SMALL_RING, [(0 * UP, 0.8 * UP)], joined(_PIN_TOP), joined(_PIN_TOP[:, ::-1])])


def vision(moment: Moment) -> Drawing:
    """The ground that each agent sees, fading with distance as its meter slows, and its radius."""
    agents, bold = moment.choose(moment.everyone.has_senses, MOST_CONES)
    if not len(agents):
        return Drawing()
    seen, feet, lift = agents.visible_ground(moment.stance), agents.position, moment.lift(2)
    inks, outline = graded(_inks.METER, agents.awareness), seen.outline
    offsets = seen.triangles - feet[seen.owners, None]
    farness = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets)) / seen.ranges[seen.owners, None]
    opacities = np.where(bold, 0.5, 0.36)[seen.owners, None] * (1 - 0.72 * farness)
    edges, widths = faded(inks, np.where(bold, 0.95, 0.55)), np.where(bold, 2, 1.2)
    return Drawing.join(
        [
            triangles(seen.triangles + lift, faded(inks[seen.owners, None], opacities)),
            lines(outline.ends + lift, edges[outline.owners, None], widths[outline.owners]),
            lines(placed(SMALL_RING, feet + lift, seen.radii), edges[:, None, None], widths[:, None]),
        ]
    )


def frustums(moment: Moment) -> Drawing:
    """The edges of the selection's frustums, which no wall cuts."""
    if not moment.selected.any():
        return Drawing()
    chosen = moment.everyone[moment.selected]
    return Drawing.join(_frustum(agent, moment.stance) for agent in chosen[chosen.alive][:MOST_FRUSTUMS])


def _frustum(agent: navai.Agent, stance: navai.Stance) -> Drawing:
    settings = agent.behaviour.settings.vision if agent.behaviour else navai.VisionSettings()
    cone: navai.StanceVision = getattr(settings, stance.name.lower())
    pitch, facing, eye = np.radians(agent.pitch), agent.facing, agent.eye_position
    ahead, up = facing * np.cos(pitch) + UP * np.sin(pitch), UP * np.cos(pitch) - facing * np.sin(pitch)
    halves = np.tan(np.radians([cone.horizontal_angle, cone.vertical_angle]) / 2)
    rays = ahead + (_SQUARE * halves) @ (facing[::-1] * (1, 0, -1), up)
    rim: Floats = eye + rays * (cone.range / np.linalg.norm(rays, axis=1, keepdims=True))
    spokes = np.stack(np.broadcast_arrays(eye, rim[: -1 : len(_RIM)]), axis=1)
    ink = graded(_inks.METER, np.array([agent.awareness]))[0]
    return Drawing.join([lines(spokes, faded(ink, (0.8, 0.3)), 1.2), lines(joined(rim), faded(ink, 0.3), 1.2)])


def sight(moment: Moment) -> Drawing:
    """The three rays from each suspicious agent to its target, as far as they get."""
    agents, bold = moment.choose(moment.awareness > 0, MOST_SIGHTINGS)
    if not len(agents) or not (aiming := agents.has_target).any():
        return Drawing()
    agents, bold = agents[aiming], bold[aiming]
    eyes, marks = np.repeat(agents.eye_position, 3, axis=0), agents.target.sight_points.reshape(-1, 3)
    offsets = marks - eyes
    lengths = np.linalg.norm(offsets, axis=1)
    offsets[lengths == 0] = UP
    hits = moment.world.raycasts(eyes, offsets, max_distance=lengths, scenery="opaque", agents=False)
    blocked = hits.hit[:, None]
    opacities = np.repeat(np.where(bold | agents.sees_target, 0.9, 0.35), 3)
    inks, stops = faded(np.where(blocked, _inks.BLOCKED, _inks.OPEN), opacities), np.where(blocked, hits.points, marks)
    rays = lines(np.stack([eyes, stops], axis=1), inks[:, None], np.repeat(np.where(bold, 2, 1.2), 3))
    return Drawing.join([rays, dots(stops, inks, 5)])


def memory(moment: Moment) -> Drawing:
    """A pin where each agent thinks that something is, unless it sees its target there."""
    agents, bold = moment.choose(moment.awareness > 0, MOST_MEMORIES)
    if not len(agents) or not (guessing := (agents.awareness > 0) & ~agents.sees_target).any():
        return Drawing()
    agents, bold = agents[guessing], bold[guessing]
    places, inks = agents.last_known_position + moment.lift(4), graded(_inks.METER, agents.awareness)
    threads = np.stack([agents.eye_position, places + moment.unit * UP], axis=1)
    return Drawing.join(
        [
            lines(placed(_PIN, places, moment.unit), inks[:, None, None], 2),
            lines(threads, faded(inks[:, None], (0.05, 0.45)), 1),
            labels(map("{:.1f} s ago".format, agents.time_unsensed[bold]), places[bold] + 1.6 * moment.unit * UP),
        ]
    )


def noises(moment: Moment) -> Drawing:
    """Two ripples that spread to each noise's radius, and fade."""
    recent = moment.world.recent_noises
    rows = np.flatnonzero(recent.ages < _NOISE_TIME)[-MOST_NOISES:]
    if not len(rows):
        return Drawing()
    left, points = 1 - recent.ages[rows] / _NOISE_TIME, recent.points[rows] + moment.lift(5)
    radii, inks = recent.radii[rows] * (1 - 0.95 * left**3), faded(_inks.NOISE, left)
    return Drawing.join(
        [
            lines(placed(LARGE_RING, points, radii), inks[:, None, None], 2.5),
            lines(placed(LARGE_RING, points, radii * (0.9 - 0.4 * left)), faded(inks, left / 2)[:, None, None], 1.2),
            dots(points, inks, 8),
        ]
    )


def shots(moment: Moment) -> Drawing:
    """Fading tracers, and a dot for each projectile in flight."""
    recent, flying = moment.world.recent_shots, moment.world.projectiles
    fresh = recent.ages < _SHOT_TIME
    if not len(flying) and not fresh.any():
        return Drawing()
    inks = faded(_inks.SHOT, 1 - recent.ages[fresh] / _SHOT_TIME)
    tracers = lines(np.stack([recent.starts[fresh], recent.ends[fresh]], axis=1), inks[:, None], 2)
    return Drawing.join([tracers, dots(flying, _inks.SHOT, 6)])
