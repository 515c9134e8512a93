"""Where each shadow map looks, and where it lies in the texture."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from navai._arguments import Floats
from navai.inspector.render._arrays import Singles
from navai.inspector.render._camera import Camera, CameraView
from navai.inspector.render._frame import Frame

# Left, bottom and side, as parts of the texture.
_SUN_TILES = [(0.0, 0.0, 0.5), (0.5, 0.0, 0.5), (0.0, 0.5, 0.5)]
_SPOT_TILES = [(0.5, 0.5, 0.25), (0.75, 0.5, 0.25), (0.5, 0.75, 0.25), (0.75, 0.75, 0.25)]
# A cascade ends at so many times the distance to the level, plus so many metres.
_SPLITS = [(1.5, 9.0), (2.5, 30.0), (6.0, 110.0)]
_STEPS = 8
_SPOT_NEAR, _SPOT_MARGIN, _WIDEST_SPOT = 0.2, math.radians(2), math.radians(75)  # The angles are from its axis.
BLOCK_ROWS = 4 + len(_SUN_TILES) + 4 * len(_SPOT_TILES)


@dataclass(frozen=True)
class ShadowMap:
    """`reach` is how many metres from the camera a caster can be and still matter."""

    tile: tuple[float, float, float]
    projection: Floats
    origin: list[float]
    reach: float


class _SunSpace:
    """Metres across and up as the sun sees them, and depth from 0 to 1 through a box."""

    def __init__(self, direction: tuple[float, ...], corners: tuple[float, ...]) -> None:
        axes = Camera.facing((0, 0, 0), np.negative(direction)).matrix[:3, :3]
        low, high = np.reshape(corners, (2, 3))
        middle, half = ((low + high) / 2 @ axes).tolist(), (((high - low) / 2 + 3) @ abs(axes)).tolist()
        self.across, self.centre, self.radius = axes[:, :2], (middle[0], middle[1]), max(half[:2])
        self.matrix = np.eye(4)
        self.matrix[:3, :3], self.matrix[2, 3] = (axes * (1, 1, -0.5 / half[2])).T, 0.5 + 0.5 * middle[2] / half[2]


_sun_space = functools.lru_cache(maxsize=4)(_SunSpace)


@functools.lru_cache(maxsize=16)
def _sun_projection(space: _SunSpace, centre: tuple[float, float], radius: float) -> Floats:
    projection = space.matrix * [[1 / radius], [1 / radius], [2], [1]]
    projection[:3, 3] -= centre[0] / radius, centre[1] / radius, 1
    return projection


def fit_sun(frame: Frame, block: Singles) -> list[ShadowMap]:
    """Each cascade is a square round a slice of the view, or round the whole level if that is smaller.

    Its size and place change in coarse steps of whole texels, so edges do not crawl and maps stay cached.
    """
    view, eye = frame.view, frame.view.camera.position
    bounds = frame.bounds if frame.bounds is not None else np.round(eye / 50) * 50 + [[-200], [200]]
    space = _sun_space(frame.sky.sun_direction, tuple(bounds.ravel().tolist()))
    (x, y), (ahead_x, ahead_y) = (eye @ space.across).tolist(), (view.camera.forward @ space.across).tolist()
    block[0:4] = space.matrix.T
    maps, start = [], frame.gap
    for index, (tile, (times, more)) in enumerate(zip(_SUN_TILES, _SPLITS, strict=True)):
        end = frame.gap * (1 if view.flat else times) + more
        along, radius = _sphere_round_slice(view, start, end)
        radius = 1.25 ** math.ceil(math.log(radius * (1 + 1 / _STEPS), 1.25))
        step = radius / _STEPS
        centre = round((x + ahead_x * along) / step) * step, round((y + ahead_y * along) / step) * step
        if whole := radius >= space.radius:
            centre, radius = space.centre, space.radius
        block[4 + index : 7] = *centre, 1 / radius, index
        reach = math.inf if whole or view.flat else along + 2.5 * radius
        maps.append(ShadowMap(tile, _sun_projection(space, centre, radius), [0, 0, 0], reach))
        if whole:
            break
        start = end
    return maps


def _sphere_round_slice(view: CameraView, start: float, end: float) -> tuple[float, float]:
    """How far ahead its centre is, and its radius."""
    spread = math.hypot(view.half_width, view.half_height)
    if view.flat:
        return (start + end) / 2, math.hypot(spread, (end - start) / 2)
    along = min((start + end) / 2 * (1 + spread**2), end)
    return along, math.hypot(end - along, end * spread)


def fit_spot(frame: Frame, index: int, row: Singles, block: Singles) -> ShadowMap:
    """The map for a light's row. Its part of the Shadows block is filled in."""
    position, reach, tile = row[0:3].tolist(), max(float(row[3]), 0.5), _SPOT_TILES[index]
    projection, block[7 + 4 * index : 11 + 4 * index] = _spot_matrices(tile, reach, *row[8:12].tolist())
    return ShadowMap(tile, projection, position, math.dist(position, frame.view.camera.position) + reach + 2)


@functools.lru_cache(maxsize=64)
def _spot_matrices(
    tile: tuple[float, float, float], reach: float, x: float, y: float, z: float, cosine: float
) -> tuple[Floats, Floats]:
    """From round a light to its clip space, and, transposed, to its tile. Most lamps never turn."""
    spread = 1 / math.tan(min(math.acos(cosine) + _SPOT_MARGIN, _WIDEST_SPOT))
    flat, length = math.hypot(x, z), math.hypot(x, y, z) or 1.0
    x, y, z, right_x, right_z = (
        x / length,
        y / length,
        z / length,
        -z / flat if flat else 1.0,
        x / flat if flat else 0.0,
    )
    up, depth = (-right_z * y, right_z * x - right_x * z, right_x * y), (reach + _SPOT_NEAR) / (reach - _SPOT_NEAR)
    projection = np.array(
        [
            (spread * right_x, 0, spread * right_z, 0),
            (spread * up[0], spread * up[1], spread * up[2], 0),
            (depth * x, depth * y, depth * z, -2 * reach * _SPOT_NEAR / (reach - _SPOT_NEAR)),
            (x, y, z, 0),
        ]
    )
    return projection, (_to_tile(tile) @ projection).T


@functools.cache
def _to_tile(tile: tuple[float, float, float]) -> Floats:
    left, bottom, half = tile[0], tile[1], tile[2] / 2
    return np.array([(half, 0, 0, left + half), (0, half, 0, bottom + half), (0, 0, 0.5, 0.5), (0, 0, 0, 1)])
