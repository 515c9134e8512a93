"""The layers for where agents are going."""

import numpy as np

import navai
from navai import tactics
from navai.debug import _colours
from navai.debug._colours import faded, graded
from navai.debug._context import DrawContext
from navai.debug._drawing import NOTHING, Drawing, dots, labels, lines
from navai.debug._shapes import SMALL_RING, arrowheads, placed

MOST_ROUTES, MOST_PATHS, MOST_VELOCITIES, MOST_CHOICES, MOST_PLACES = 32, 16, 256, 4, 4096
MOST_ALTITUDES = 256
_CHOICE_LIFETIME = 4.0  # Seconds.
_VELOCITY_TIME = 0.5


def routes(context: DrawContext) -> Drawing:
    """The way round each patrol, with an arrowhead on each leg and a ring at each stop."""
    loops = context.world.patrols[:MOST_ROUTES]
    if not loops:
        return NOTHING
    points, stops = np.concatenate([loop.points for loop in loops]), np.concatenate([loop.stops for loop in loops])
    ways = context.mesh.find_paths(points, np.concatenate([np.roll(loop.points, -1, axis=0) for loop in loops]))
    corners = [way.points for way in ways]
    legs = context.mesh.drape_lines(*(np.concatenate([each[part] for each in corners]) for part in np.s_[:-1, 1:]))
    ends, points = legs.ends + context.lift(1), points + context.lift(1)
    halves = ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > 2 * context.unit]
    halves[:, 1] = halves.mean(axis=1)
    colour = faded(_colours.ROUTE, 0.85)
    return Drawing.join(
        [
            lines(ends, colour, 2),
            lines(arrowheads(halves, 0.35 * context.unit), colour, 2),
            lines(placed(SMALL_RING, points[stops], 0.5 * context.unit), colour, 2),
            dots(points, _colours.ROUTE, np.where(stops, 9, 6)),
        ]
    )


def paths(context: DrawContext) -> Drawing:
    """What is left of each route, with a dot at its end."""
    agents, bold = context.choose(~context.everyone.finished_moving, MOST_PATHS)
    if not len(agents) or not len((legs := agents.path_segments()).owners):
        return NOTHING
    draped = context.mesh.drape_lines(legs.ends[:, 0], legs.ends[:, 1])
    ends, owners = draped.ends + context.lift(3), legs.owners[draped.owners]
    thwarted = agents.move_status >= navai.MoveStatus.UNREACHABLE.value
    colours = faded(np.where(thwarted[:, None], _colours.BLOCKED, _colours.PATH), np.where(bold, 1, 0.5))[owners]
    last = np.append(owners[1:] != owners[:-1], True)
    widths = np.where(bold, 3, 1.5)[owners]
    return Drawing.join([lines(ends, colours[:, None], widths), dots(ends[last, 1], colours[last], 3.5 * widths[last])])


def velocities(context: DrawContext) -> Drawing:
    """An arrow to where each agent will be in half a second."""
    agents, bold = context.choose(np.abs(context.everyone.velocity).max(axis=1) > 0, MOST_VELOCITIES)
    starts, moves = agents.position + context.lift(4), agents.velocity * _VELOCITY_TIME
    moving = np.abs(moves).max(axis=1) > 0.05 * context.unit
    shafts, widths = np.stack([starts, starts + moves], axis=1)[moving], np.where(bold, 3, 1.5)[moving]
    barbs = lines(arrowheads(shafts, 0.18 * context.unit), _colours.VELOCITY, widths[:, None])
    return Drawing.join([lines(shafts, _colours.VELOCITY, widths), barbs])


def altitudes(context: DrawContext) -> Drawing:
    """A line from each hovering agent down to a ring on its ground."""
    if not (aloft := context.everyone.altitude > 0).any():
        return NOTHING
    agents, _ = context.choose(aloft, MOST_ALTITUDES)
    agents = agents[agents.altitude > 0]
    ground, colour = agents.ground_position + context.lift(2), faded(_colours.PATH, 0.7)
    stems = lines(np.stack([ground, agents.position], axis=1), colour, 1.5)
    return Drawing.join([stems, lines(placed(SMALL_RING, ground, 0.25 * context.unit), colour, 1.5)])


def search(context: DrawContext) -> Drawing:
    """A dot for each place that a search has spread to."""
    points, cleared = (each[:MOST_PLACES] for each in tactics.search_places(context.world))
    if not len(points):
        return NOTHING
    colours = np.where(cleared[:, None], faded(_colours.OPEN, 0.55), _colours.OBSTACLE)
    return dots(points + context.lift(4), colours, np.where(cleared, 5, 8))


def cover(context: DrawContext) -> Drawing:
    """The spots behind the selection's last choices of where to stand, or else behind the latest of anyone's."""
    choices = tactics.last_choices(context.world)
    if context.selected.any():
        selection = context.everyone[context.selected]
        choices = tuple(choice for choice in choices if choice.agent in selection)
    else:
        choices = tuple(choice for choice in choices if choice.age < _CHOICE_LIFETIME)
    return Drawing.join(_scored(context, choice) for choice in choices[-MOST_CHOICES:] if len(choice.scores))


def _scored(context: DrawContext, choice: tactics.Choice) -> Drawing:
    # Ranks, since one hopeless spot would otherwise make all the rest look alike.
    order = np.argsort(choice.scores)
    points, merits = choice.points[order] + context.lift(4), np.linspace(1, 0, len(order))[::-1] ** 2
    return Drawing.join(
        [
            dots(points, graded(_colours.SCORES, merits), 5 + 6 * merits),
            lines(placed(SMALL_RING, points[-1:], 0.5 * context.unit), _colours.SHOT, 2.5),
            labels([f"{choice.scores[order[-1]]:.1f}"], points[-1:] + context.lift(30)),
        ]
    )
