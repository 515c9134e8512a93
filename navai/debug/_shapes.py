"""Rings, arrows, volumes and vision cones, as segments and triangles."""

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats
from navai.debug._colours import Rgba, faded
from navai.debug._drawing import Drawing, lines, triangles

UP = np.array([0.0, 1.0, 0.0])


def joined(points: Floats) -> Floats:
    """Segments of shape (..., n - 1, 2, 3) through points of shape (..., n, 3)."""
    return np.stack([points[..., :-1, :], points[..., 1:, :]], axis=-2)


def circle(sides: int) -> Floats:
    """The segments of a level ring of radius 1, shape (sides, 2, 3)."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return joined(np.stack([np.cos(angles), np.zeros(sides + 1), np.sin(angles)], axis=1))


SMALL_RING, LARGE_RING = circle(20), circle(48)


def placed(shape: Floats, centres: Floats, sizes: ArrayLike) -> Floats:
    """A copy of some segments at each centre, shape (n, segments, 2, 3)."""
    copies: Floats = centres[:, None, None] + np.reshape(sizes, (-1, 1, 1, 1)) * shape
    return copies


def arrowheads(segments: Floats, size: float) -> Floats:
    """Two barbs at the end of each segment, shape (n, 2, 2, 3)."""
    tips, along = segments[:, 1], segments[:, 1] - segments[:, 0]
    along *= size / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
    across = along[:, ::-1] * (1, 0, -1) + (size / 1000, 0, 0)  # An upright segment still needs a side.
    across *= size / 2 / np.maximum(np.linalg.norm(across, axis=1, keepdims=True), 1e-9)
    barbs = np.empty((len(tips), 2, 2, 3))
    barbs[:, 0, 0], barbs[:, 1, 0], barbs[:, :, 1] = tips - along + across, tips - along - across, tips[:, None]
    return barbs


def prisms(volumes: list[navai.Volume], colour: Rgba, opacity: float, margin: float) -> Drawing:
    """Volumes' edges and sides, grown by about `margin` so that they show over whatever fills them."""
    if not volumes:
        return Drawing()
    counts = np.array([len(volume.outline) for volume in volumes])
    owners, firsts = np.repeat(np.arange(len(counts)), counts), counts.cumsum() - counts
    corners = np.concatenate([volume.outline for volume in volumes])
    following = firsts[owners] + (np.arange(len(owners)) - firsts[owners] + 1) % counts[owners]
    sides = corners[following] - corners
    outward = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    corners = corners + margin * (outward + outward[np.argsort(following)])
    heights = np.array([(volume.bottom, volume.top) for volume in volumes])[owners] + margin
    low, high = (np.insert(corners, 1, each, axis=1) for each in heights.T)
    edges = np.stack([(low, low[following]), (high, high[following]), (low, high)]).transpose(0, 2, 1, 3)
    faces = np.stack([(low, low[following], high), (high, low[following], high[following])]).transpose(0, 2, 1, 3)
    return Drawing.join([triangles(faces, faded(colour, opacity)), lines(edges, faded(colour, 0.9))])


def footprints(volumes: list[navai.Volume], colour: Rgba, opacity: float) -> Drawing:
    """Volumes' bases, filled and outlined."""
    if not volumes:
        return Drawing()
    rims = [np.insert(volume.outline, 1, volume.bottom, axis=1) for volume in volumes]
    fans = np.concatenate([np.insert(joined(rim[1:]), 0, rim[0], axis=1) for rim in rims])
    edges = np.concatenate([joined(np.concatenate([rim, rim[:1]])) for rim in rims])
    return Drawing.join([triangles(fans, faded(colour, opacity)), lines(edges, colour)])


def cones(seen: navai.VisibleGround, fill: ArrayLike, edge: ArrayLike, width: ArrayLike, lift: float = 0) -> Drawing:
    """Vision cones: the ground in sight, and its outline. Styles broadcast as for `triangles` and `lines`."""
    ground, outline = triangles(seen.triangles, fill), lines(seen.outline.ends, edge, width)
    ground.triangles[..., 1] += lift
    outline.lines[..., 1] += lift
    return Drawing.join([ground, outline])
