"""How brightly a place is lit, by the same sums as the renderer's, and how well that shows someone there."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.demos.kit.vectors import UP, Vector, unit

MOON_DIRECTION, MOON_LUX = (0.45, 0.62, -0.64), 0.42
TORCH_CANDELAS, TORCH_RANGE, TORCH_CONE, TORCH_COLOUR = 60.0, 15.0, 44.0, (1.0, 0.95, 0.82)
IN_THE_DARK, IN_THE_LIGHT = 0.3, 1.3  # What the rate of every meter is multiplied by.

_FULL_LUX = 3.0
_TORCH_HEIGHT, _TORCH_AHEAD, _TORCH_DIP = 1.3, 0.38, 0.14
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_EVERYWHERE = (-3.0, -2.0)  # Cosines that every direction passes.
_LUMENS_A_WATT, _DIMMEST = 683, 0.08
_FITTING = 0.3  # Metres round a lamp in which nothing shades it.


class Lighting:
    """The moon and a level's lamps. As in the picture, walls stop moonlight and spot lights, but not a bulb's glow."""

    def __init__(self, world: navai.World, lights: Sequence[navai.Light]) -> None:
        self._world = world
        self._lamps = np.reshape([_row(light) for light in _as_drawn(lights)], (-1, 10))

    def lux(self, points: Vector, bearers: navai.Agents | None = None) -> Vector:
        """The light that reaches each of some points, with that of the torches that some agents carry."""
        lamps = self._lamps
        if bearers is not None and len(bearers):
            lamps = np.concatenate([lamps, _torch_rows(bearers.position, bearers.facing)])
        offsets = points[:, None] - lamps[:, :3]
        shares = _arriving(offsets, lamps)
        places, spots = np.nonzero((shares > 0.01) & (lamps[:, 8] > -1))
        ways = np.concatenate([-offsets[places, spots], np.tile(1000 * np.array(MOON_DIRECTION), (len(points), 1))])
        reaches = np.maximum(np.linalg.norm(ways, axis=1) - _FITTING, 0.01)
        starts = np.concatenate([points[places], points])
        shaded = self._world.raycasts(starts, ways, max_distance=reaches, scenery="opaque", agents=False).hit
        shares[places, spots] *= ~shaded[: len(places)]
        total: Vector = shares.sum(axis=1) + MOON_LUX * ~shaded[len(places) :]
        return total


def brightness(lux: ArrayLike) -> Vector:
    """From 0 to 1, roughly as the eye judges it."""
    return np.sqrt(np.minimum(np.divide(lux, _FULL_LUX), 1))


def visibility(lux: ArrayLike) -> Vector:
    """The `Agent.visibility` of someone in so much light."""
    return IN_THE_DARK + (IN_THE_LIGHT - IN_THE_DARK) * brightness(lux)


def torches(feet: Vector, facings: Vector) -> tuple[Vector, Vector]:
    """Where the torches of people who stand so are, and which way they point; each of shape (n, 3)."""
    return feet + _TORCH_HEIGHT * UP + _TORCH_AHEAD * facings, (facings - _TORCH_DIP * UP) / math.hypot(1, _TORCH_DIP)


def torchlight(feet: Vector, facing: Vector, points: Vector) -> Vector:
    """What one guard's torch would throw on some points, with nothing in the way."""
    lamps = _torch_rows(feet[None], facing[None])
    return _arriving(points[:, None] - lamps[:, :3], lamps)[:, 0]


def _as_drawn(lights: Sequence[navai.Light]) -> list[navai.Light]:
    """Without suns, and dimmed if they are in Blender's real candelas."""
    lamps = [light for light in lights if light.kind != "directional"]
    if lamps and np.median([lamp.intensity for lamp in lamps]) > 1000:
        return [replace(lamp, intensity=lamp.intensity / _LUMENS_A_WATT) for lamp in lamps]
    return lamps


def _row(light: navai.Light) -> list[float]:
    """Position, range, candelas, direction, and the cosines of the cone's edge and of its core."""
    reach = light.range if math.isfinite(light.range) else math.sqrt(max(light.intensity, 0) / _DIMMEST)
    cosines = np.cos(np.radians([light.outer_angle, light.inner_angle])) if light.kind == "spot" else _EVERYWHERE
    candelas = light.intensity * float(_LUMINANCE @ light.colour)
    return [*light.position, max(reach, 0.01), candelas, *unit(np.asarray(light.direction)), *cosines]


def _torch_rows(feet: Vector, facings: Vector) -> Vector:
    rows = np.empty((len(feet), 10))
    rows[:, :3], rows[:, 5:8] = torches(feet, facings)
    rows[:, 3:5] = TORCH_RANGE, TORCH_CANDELAS * float(_LUMINANCE @ np.power(TORCH_COLOUR, 2.2))
    rows[:, 8:] = math.cos(math.radians(0.5 * TORCH_CONE)), math.cos(math.radians(0.3 * TORCH_CONE))
    return rows


def _arriving(offsets: Vector, lamps: Vector) -> Vector:
    """Lux at offsets of shape (points, lamps, 3) from each lamp."""
    squared = np.einsum("ijk,ijk->ij", offsets, offsets) + 1e-6
    cosines = np.einsum("ijk,jk->ij", offsets, lamps[:, 5:8]) / np.sqrt(squared)
    in_cone = np.clip((cosines - lamps[:, 8]) / np.maximum(lamps[:, 9] - lamps[:, 8], 1e-4), 0, 1)
    fade = np.maximum(1 - (squared / lamps[:, 3] ** 2) ** 2, 0) * in_cone
    lux: Vector = lamps[:, 4] * fade**2 / (squared + 0.25)
    return lux
