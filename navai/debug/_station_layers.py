"""The layer for stations, and who is at them."""

import numpy as np

import navai
from navai.debug import _colours
from navai.debug._colours import faded
from navai.debug._context import DrawContext
from navai.debug._drawing import NOTHING, Drawing, dots, labels, lines
from navai.debug._shapes import SMALL_RING, arrowheads, joined, placed

MOST_STATIONS, _MOST_WAITING = 16, 64


def stations(context: DrawContext) -> Drawing:
    """A ring at each place, with the way that it faces; a line along the queue; and how busy it is."""
    every = context.world.stations
    if len(every) > MOST_STATIONS:
        own = set(context.everyone[context.selected].station.tolist())
        firsts = np.array([each.places[0] for each in every])
        gaps = np.zeros(len(every)) if context.centre is None else np.linalg.norm(firsts - context.centre, axis=1)
        order = np.lexsort((gaps, np.array([each not in own for each in every])))
        every = tuple(every[index] for index in order[:MOST_STATIONS])
    return Drawing.join(_station(context, each) for each in every) if every else NOTHING


def _station(context: DrawContext, station: navai.Station) -> Drawing:
    lift, unit, waiting = context.lift(2), context.unit, station.waiting
    places, spots, middle = station.places + lift, station.queue + lift, station.places.mean(axis=0)
    arrows = np.stack([places + 0.45 * unit * station.facing, places + 0.9 * unit * station.facing], axis=1)
    arrows = arrows[station.facing.any(axis=1)]
    laid_out = joined(np.concatenate([[middle + lift], spots]))
    standing = joined(np.concatenate([spots[:1], waiting[:_MOST_WAITING].position + lift]))
    words = f"{station.name} {len(station.users)}/{len(places)}" + (f" +{len(waiting):,}" if len(waiting) else "")
    return Drawing.join(
        [
            lines(placed(SMALL_RING, places, 0.45 * unit), _colours.STATION, 2.5),
            lines(arrows, _colours.STATION, 2),
            lines(arrowheads(arrows, 0.2 * unit), _colours.STATION, 2),
            lines(laid_out, faded(_colours.QUEUE, 0.5), 1.5),
            lines(standing, _colours.QUEUE, 2),
            dots(spots, _colours.QUEUE, 7),
            labels([words], middle[None] + (0, 2.2 * unit, 0)),
        ]
    )
