"""The layers for what agents see, hear and remember, and for their shots."""

import numpy as np

import navai
from navai.debug import _colours
from navai.debug._colours import faded, graded
from navai.debug._context import DrawContext
from navai.debug._drawing import NOTHING, Drawing, dots, labels, lines, triangles
from navai.debug._shapes import LARGE_RING, SMALL_RING, UP, cones, joined, placed

MOST_CONES, MOST_FRUSTUMS, MOST_NOISES = 8, 4, 8
_NOISE_TIME, _SHOT_TIME = 1.0, 0.3  # Seconds for which each shows.

_FRUSTUM_DEPTH = 2.0  # Metres. Drawn to its range, it would hide the level that it is there to explain.
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])  # Across, and up.
_PIN_TOP = np.array([(0, 0.8, 0), (0.16, 1.05, 0), (0, 1.3, 0), (-0.16, 1.05, 0), (0, 0.8, 0)])
_PIN = np.concatenate([0.35 * SMALL_RING, [(0 * UP, 0.8 * UP)], joined(_PIN_TOP), joined(_PIN_TOP[:, ::-1])])


def vision(context: DrawContext) -> Drawing:
    """The ground that each agent sees, fading with distance as its meter slows, and its radius."""
    agents, bold = context.choose(context.everyone.has_senses, MOST_CONES)
    if not len(agents):
        return NOTHING
    seen, feet, lift = agents.visible_ground(context.stance), agents.position, context.lift(2)
    colours, outlined = graded(_colours.METER, agents.awareness), seen.outline.owners
    # Rows of three are slow to broadcast, so the thousands of corners are worked on an axis at a time.
    corners, owners = seen.triangles.reshape(-1, 3), np.repeat(seen.owners, 3)
    x, z = corners[:, 0] - feet[:, 0].take(owners), corners[:, 2] - feet[:, 2].take(owners)
    fill, farness = colours.take(owners, axis=0), np.sqrt(x * x + z * z) / seen.ranges.take(owners)
    fill[:, 3] = np.where(bold, 0.5, 0.36).take(owners) * (1 - 0.72 * farness)
    edges, widths = faded(colours, np.where(bold, 0.95, 0.55)), np.where(bold, 2, 1.2)
    return Drawing.join(
        [
            cones(seen, fill.reshape(-1, 3, 4), edges.take(outlined, axis=0)[:, None], widths.take(outlined), lift[1]),
            lines(placed(SMALL_RING, feet + lift, seen.radii), edges[:, None, None], widths[:, None]),
        ]
    )


def frustums(context: DrawContext) -> Drawing:
    """The start of each of the selection's frustums, which shows its angles and its tilt."""
    if not context.selected.any():
        return NOTHING
    chosen = context.everyone[context.selected]
    depth = _FRUSTUM_DEPTH * context.unit
    return Drawing.join(_frustum(agent, context.stance, depth) for agent in chosen[chosen.alive][:MOST_FRUSTUMS])


def _frustum(agent: navai.Agent, stance: navai.Stance, depth: float) -> Drawing:
    settings = agent.behaviour.settings.vision if agent.behaviour else navai.VisionSettings()
    cone: navai.StanceVision = getattr(settings, stance.name.lower())
    prefix = f"vision.{stance.name.lower()}."
    own = {name.removeprefix(prefix): value for name, value in agent.overrides.items() if name.startswith(prefix)}
    cone = cone.model_copy(update=own)
    pitch, facing, eye = np.radians(agent.pitch), agent.facing, agent.eye_position
    ahead, up = facing * np.cos(pitch) + UP * np.sin(pitch), UP * np.cos(pitch) - facing * np.sin(pitch)
    halves = np.tan(np.radians([cone.horizontal_angle, cone.vertical_angle]) / 2)
    rays = ahead + (_CORNERS * halves) @ (facing[::-1] * (1, 0, -1), up)
    rim = joined(eye + rays * min(depth, cone.range) / max(halves.max(), 1))
    faces = np.insert(rim, 0, eye, axis=1)
    colour = graded(_colours.METER, np.array([agent.awareness]))[0]
    edges = lines(np.concatenate([faces[:, :2], rim]), faded(colour, 0.7), 1.2)
    return Drawing.join([triangles(faces, faded(colour, (0.25, 0.03, 0.03))), edges])


def sight(context: DrawContext) -> Drawing:
    """The three rays from each suspicious agent to its target, as far as they get. They are green if it sees it."""
    agents, bold = context.suspicious
    if not len(agents) or not (aiming := agents.has_target).any():
        return NOTHING
    agents, bold = agents[aiming], bold[aiming]
    eyes, marks = np.repeat(agents.eye_position, 3, axis=0), agents.target.sight_points.reshape(-1, 3)
    offsets = marks - eyes
    lengths = np.linalg.norm(offsets, axis=1)
    offsets[lengths == 0] = UP
    hits = context.world.raycasts(eyes, offsets, max_distance=lengths, scenery="opaque", agents=False)
    blocked = hits.hit[:, None]
    seen = agents.can_see(agents.target)
    clear = np.repeat(np.where(seen[:, None], _colours.OPEN, _colours.SHUT_OFF), 3, axis=0)
    opacities = np.repeat(np.where(bold | seen, 0.9, 0.35), 3)
    colours, stops = (
        faded(np.where(blocked, _colours.BLOCKED, clear), opacities),
        np.where(blocked, hits.points, marks),
    )
    rays = lines(np.stack([eyes, stops], axis=1), colours[:, None], np.repeat(np.where(bold, 2, 1.2), 3))
    return Drawing.join([rays, dots(stops, colours, 5)])


def memory(context: DrawContext) -> Drawing:
    """A pin where each agent thinks that something is, unless it sees its target there."""
    agents, bold = context.suspicious
    if not len(agents) or not (guessing := (agents.awareness > 0) & ~agents.sees_target).any():
        return NOTHING
    agents, bold = agents[guessing], bold[guessing]
    places, colours = agents.last_known_position + context.lift(4), graded(_colours.METER, agents.awareness)
    threads = np.stack([agents.eye_position, places + context.unit * UP], axis=1)
    return Drawing.join(
        [
            lines(placed(_PIN, places, context.unit), colours[:, None, None], 2),
            lines(threads, faded(colours[:, None], (0.05, 0.45)), 1),
            labels(map("{:.1f} s ago".format, agents.time_unsensed[bold]), places[bold] + 1.6 * context.unit * UP),
        ]
    )


def noises(context: DrawContext) -> Drawing:
    """Two ripples that spread to each noise's radius, and fade."""
    recent = context.world.recent_noises
    rows = np.flatnonzero(recent.ages < _NOISE_TIME)[-MOST_NOISES:]
    if not len(rows):
        return NOTHING
    left, points = 1 - recent.ages[rows] / _NOISE_TIME, recent.points[rows] + context.lift(5)
    radii, colours = recent.radii[rows] * (1 - 0.95 * left**3), faded(_colours.NOISE, left)
    return Drawing.join(
        [
            lines(placed(LARGE_RING, points, radii), colours[:, None, None], 2.5),
            lines(placed(LARGE_RING, points, radii * (0.9 - 0.4 * left)), faded(colours, left / 2)[:, None, None], 1.2),
            dots(points, colours, 8),
        ]
    )


def shots(context: DrawContext) -> Drawing:
    """Fading tracers, and a dot for each projectile in flight."""
    recent, flying = context.world.recent_shots, context.world.projectiles
    fresh = recent.ages < _SHOT_TIME
    if not len(flying) and not fresh.any():
        return NOTHING
    colours = faded(_colours.SHOT, 1 - recent.ages[fresh] / _SHOT_TIME)
    tracers = lines(np.stack([recent.starts[fresh], recent.ends[fresh]], axis=1), colours[:, None], 2)
    return Drawing.join([tracers, dots(flying, _colours.SHOT, 6)])
