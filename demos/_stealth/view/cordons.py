"""A red line on the floor wherever one could walk into a private room."""

import functools
import math
from typing import NamedTuple

import numpy as np

from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.view import symbols
from navai.demos._stealth.view.briefing import Goal
from navai.demos.kit.vectors import UP, Vector
from navai.demos.kit.view.hud import RED
from navai.inspector.render import Batch

_DASH, _WIDTH, _CURTAIN = 0.2, 0.09, 0.7  # Metres.
_SIGN_REACH, _SIGN_GAP = 9.0, 4.0


class Cordons(NamedTuple):
    """The edges of the private rooms.

    Attributes:
        batch: Striped tape, with a faint glow standing on it.
        signs: One at each way in.
    """

    batch: Batch
    signs: list[Goal]


@functools.lru_cache(maxsize=1)  # A screen is made anew at each rewind.
def cordons_of(layout: HeistLayout) -> Cordons:
    """Those of a job."""
    dashes, signs = [np.zeros((0, 2, 3))], []
    for room in layout.private:
        dashes.append(found := _crossings(layout, room.volume.outline, room.volume.bottom))
        left = found.mean(axis=1)
        while len(left):
            near = np.linalg.norm(left - left[0], axis=1) < _SIGN_GAP
            signs.append(Goal(left[near].mean(axis=0) + UP, symbols.NO_ENTRY, RED, room.name, _SIGN_REACH))
            left = left[~near]
    return Cordons(_tape(np.concatenate(dashes)), signs)


def _crossings(layout: HeistLayout, outline: Vector, floor: float) -> Vector:
    """The short lengths of an outline that are on the ground, and have public ground beside them; shape (n, 2, 3)."""
    corners = np.insert(outline, 1, floor + 0.3, axis=1)
    edges = zip(corners, np.roll(corners, -1, axis=0), strict=True)
    chains = [np.linspace(start, end, math.ceil(math.dist(start, end) / _DASH) + 1) for start, end in edges]
    dashes = np.concatenate([np.stack([chain[:-1], chain[1:]], axis=1) for chain in chains])
    middles, aside = dashes.mean(axis=1), np.cross(dashes[:, 1] - dashes[:, 0], UP) / _DASH
    ground = layout.blueprint.nearest_points(middles).points
    walked = (np.hypot(*(ground - middles).T[::2]) < 0.1) & (abs(ground[:, 1] - middles[:, 1]) < 1.5)
    dashes[:, :, 1] = ground[:, 1:2]
    crossed: Vector = dashes[walked & (layout.is_private(ground + aside) != layout.is_private(ground - aside))]
    return crossed


def _tape(dashes: Vector) -> Batch:
    start, end = dashes[:, 0] + 0.02 * UP, dashes[:, 1] + 0.02 * UP
    aside, rise = np.cross(end - start, UP) * _WIDTH / _DASH, _CURTAIN * UP
    quads = np.stack([start - aside, end - aside, end + aside, start + aside], axis=1)
    curtains = np.stack([start, end, end + rise, start + rise], axis=1)
    stripes = np.where(np.arange(len(dashes))[:, None, None] % 2, (*RED, 0.85), (0.9, 0.88, 0.85, 0.85))
    glow = np.array([(*RED, 0.3), (*RED, 0.3), (*RED, 0), (*RED, 0)])
    colours = np.concatenate([np.broadcast_to(each, (len(dashes), 4, 4)) for each in (stripes, glow)])
    halves = [0, 1, 2, 0, 2, 3]
    corners = np.concatenate([quads, curtains])[:, halves]
    return Batch.triangles(corners.reshape(-1, 3, 3), colours[:, halves].reshape(-1, 3, 4))
