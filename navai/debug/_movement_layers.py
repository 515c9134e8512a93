"""The layers for where agents are going."""

import numpy as np

import navai
from navai import tactics
from navai.debug import _inks
from navai.debug._drawing import NOTHING, Drawing, dots, labels, lines
from navai.debug._inks import faded, graded
from navai.debug._moment import Moment
from navai.debug._shapes import SMALL_RING, arrowheads, placed

MOST_ROUTES, MOST_PATHS, MOST_VELOCITIES, MOST_CHOICES, MOST_PLACES = 32, 16, 256, 4, 4096
_CHOICE_LIFETIME = 4.0  # Seconds.
_VELOCITY_TIME = 0.5


def routes(moment: Moment) -> Drawing:
    """The way round each patrol, with an arrowhead on each leg and a ring at each stop."""
    loops = moment.world.patrols[:MOST_ROUTES]
    if not loops:
        return NOTHING
    points, stops = np.concatenate([loop.points for loop in loops]), np.concatenate([loop.stops for loop in loops])
    ways = moment.mesh.find_paths(points, np.concatenate([np.roll(loop.points, -1, axis=0) for loop in loops]))
    corners = [way.points for way in ways]
    legs = moment.mesh.drape_lines(*(np.concatenate([each[part] for each in corners]) for part in np.s_[:-1, 1:]))
    ends, points = legs.ends + moment.lift(1), points + moment.lift(1)
    halves = ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > 2 * moment.unit]
    halves[:, 1] = halves.mean(axis=1)
    ink = faded(_inks.ROUTE, 0.85)
    return Drawing.join(
        [
            lines(ends, ink, 2),
            lines(arrowheads(halves, 0.35 * moment.unit), ink, 2),
            lines(placed(SMALL_RING, points[stops], 0.5 * moment.unit), ink, 2),
            dots(points, _inks.ROUTE, np.where(stops, 9, 6)),
        ]
    )


def paths(moment: Moment) -> Drawing:
    """What is left of each route, with a dot at its end."""
    agents, bold = moment.choose(~moment.everyone.finished_moving, MOST_PATHS)
    if not len(agents) or not len((legs := agents.path_segments()).owners):
        return NOTHING
    draped = moment.mesh.drape_lines(legs.ends[:, 0], legs.ends[:, 1])
    ends, owners = draped.ends + moment.lift(3), legs.owners[draped.owners]
    thwarted = agents.move_status >= navai.MoveStatus.UNREACHABLE.value
    inks = faded(np.where(thwarted[:, None], _inks.BLOCKED, _inks.PATH), np.where(bold, 1, 0.5))[owners]
    last = np.append(owners[1:] != owners[:-1], True)
    widths = np.where(bold, 3, 1.5)[owners]
    return Drawing.join([lines(ends, inks[:, None], widths), dots(ends[last, 1], inks[last], 3.5 * widths[last])])


def velocities(moment: Moment) -> Drawing:
    """An arrow to where each agent will be in half a second."""
    agents, bold = moment.choose(np.abs(moment.everyone.velocity).max(axis=1) > 0, MOST_VELOCITIES)
    starts, moves = agents.position + moment.lift(4), agents.velocity * _VELOCITY_TIME
    moving = np.abs(moves).max(axis=1) > 0.05 * moment.unit
    shafts, widths = np.stack([starts, starts + moves], axis=1)[moving], np.where(bold, 3, 1.5)[moving]
    barbs = lines(arrowheads(shafts, 0.18 * moment.unit), _inks.VELOCITY, widths[:, None])
    return Drawing.join([lines(shafts, _inks.VELOCITY, widths), barbs])


def search(moment: Moment) -> Drawing:
    """A dot for each place that a search has spread to."""
    points, cleared = (each[:MOST_PLACES] for each in tactics.search_places(moment.world))
    if not len(points):
        return NOTHING
    inks = np.where(cleared[:, None], faded(_inks.OPEN, 0.55), _inks.OBSTACLE)
    return dots(points + moment.lift(4), inks, np.where(cleared, 5, 8))


def cover(moment: Moment) -> Drawing:
    """The spots behind the selection's last choices of where to stand, or else behind the latest of anyone's."""
    choices = tactics.last_choices(moment.world)
    if moment.selected.any():
        selection = moment.everyone[moment.selected]
        choices = tuple(choice for choice in choices if choice.agent in selection)
    else:
        choices = tuple(choice for choice in choices if choice.age < _CHOICE_LIFETIME)
    return Drawing.join(_scored(moment, choice) for choice in choices[-MOST_CHOICES:] if len(choice.scores))


def _scored(moment: Moment, choice: tactics.Choice) -> Drawing:
    # Ranks, since one hopeless spot would otherwise make all the rest look alike.
    order = np.argsort(choice.scores)
    points, merits = choice.points[order] + moment.lift(4), np.linspace(1, 0, len(order))[::-1] ** 2
    return Drawing.join(
        [
            dots(points, graded(_inks.SCORES, merits), 5 + 6 * merits),
            lines(placed(SMALL_RING, points[-1:], 0.5 * moment.unit), _inks.SHOT, 2.5),
            labels([f"{choice.scores[order[-1]]:.1f}"], points[-1:] + moment.lift(30)),
        ]
    )
