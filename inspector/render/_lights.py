"""Point and spot lights: choosing those that matter, and telling each pixel which of them reach it.

A light is a row of 13 numbers: position, range; linear colour times intensity, whether it wants shadows; direction,
the cosine of half its cone; and the cosine of the cone's bright core. In the shaders' table, which has the first 12,
the eighth is how quickly the cone's edge fades.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.inspector.render._arrays import GAMMA, Integers, Singles, as_colours, as_rows, fill, remembered
from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import UNITS, Gpu

_MOST_SHADOWED = 4
_COLUMNS = 13
_SLICES = 128
_MOST = 64
_EVERYWHERE = (-3.0, -2.0)  # Cosines that every direction passes.
_DIMMEST = 0.08
_LUMENS_A_WATT = 683
_ONES, _EDGE_AND_CORE = np.ones(3, np.float32), np.radians([0.5, 0.3])
_SLICE_NUMBERS = np.arange(_SLICES, dtype=np.int16)[:, None]
_BOTH_WAYS = np.array([-1, 1], np.float32)[:, None, None]
_BAD_SPOT = "a spot light needs a direction that is not zero, and a cone between 0 and 180"


def light_rows(
    positions: ArrayLike,
    colour: ArrayLike,
    intensity: ArrayLike,
    reach: ArrayLike,
    direction: ArrayLike | None,
    cone: ArrayLike,
    shadows: ArrayLike,
) -> Singles:
    points = as_rows("positions", positions, 3)
    rows = _unplaced(len(points), colour, intensity, reach, None if direction is None else cone, shadows)
    rows[:, 0:3] = points
    if direction is not None:
        ways = rows[:, 8:11]
        fill(ways, "direction", direction)
        lengths = np.sqrt(np.square(ways) @ _ONES)
        if 0 in lengths.tolist():
            raise navai.ArgumentError(_BAD_SPOT)
        ways /= lengths[:, None]
    return rows


@remembered
def _unplaced(
    count: int, colour: ArrayLike, intensity: ArrayLike, reach: ArrayLike, cone: ArrayLike | None, shadows: ArrayLike
) -> Singles:
    rows = np.zeros((count, _COLUMNS), np.float32)
    fill(rows[:, 3], "range", reach)
    fill(rows[:, 4:7], "colour", as_colours(colour)[..., :3] ** GAMMA)
    fill(rows[:, 7], "intensity", intensity)
    rows[:, 4:7] *= rows[:, 7:8]
    fill(rows[:, 7], "shadows", shadows)
    if cone is None:
        if any(rows[:, 7].tolist()):
            raise navai.ArgumentError("only spot lights cast shadows; give a direction, or leave shadows off")
        rows[:, 11:13] = _EVERYWHERE
        return rows
    fill(rows[:, 11], "cone", cone)
    if not all(0 < angle < 180 for angle in rows[:, 11].tolist()):
        raise navai.ArgumentError(_BAD_SPOT)
    rows[:, 11:13] = np.cos(rows[:, 11:12] * _EDGE_AND_CORE)
    return rows


def level_light_rows(lights: Sequence[navai.Light]) -> tuple[Singles, Integers]:
    """A row and a node for each light. A directional one stays dark, since the sun is the `Sky`'s."""
    strengths = [light.intensity for light in lights if light.kind != "directional"]
    # Blender's exporter writes real candelas, which suit a sun of 100,000 lux. Ours is about 3.
    scale = 1 / _LUMENS_A_WATT if strengths and np.median(strengths) > 1000 else 1.0
    rows = np.zeros((len(lights), _COLUMNS), np.float32)
    for row, light in zip(rows, lights, strict=True):
        intensity, spot = light.intensity * scale * (light.kind != "directional"), light.kind == "spot"
        reach = light.range if math.isfinite(light.range) else math.sqrt(max(intensity, 0) / _DIMMEST)
        cosines = np.cos(np.radians([light.outer_angle, light.inner_angle])) if spot else _EVERYWHERE
        row[:] = *light.position, reach, *np.multiply(light.colour, intensity), spot, *light.direction, *cosines
    return rows, np.array([light.node for light in lights], np.int64)


class LightGatherer:
    """Cuts space into slices along each axis, with a bit for each light that touches a slice.

    A pixel ANDs the masks of its three slices, and visits only the lights that are left.
    """

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._masks = gpu.table((_SLICES, 3), "u4", 2)
        self._written: bytes | None = None
        self._block = np.zeros(8 + 12 * _MOST, np.float32)
        # A kind of light stays compiled in once one is given, or each muzzle flash would swap every shader.
        self._kinds: set[str] = set()

    def gather(self, frame: Frame, blocks: list[Singles]) -> None:
        rows = np.concatenate(blocks) if blocks else np.zeros((0, _COLUMNS), np.float32)
        if len(rows) and len(self._kinds) < 2:
            self._kinds |= {"LIGHTS", "SPOT_SHADOWS"} if rows[:, 7].any() else {"LIGHTS"}
        if not self._kinds:
            return
        rows, shadowed = _most_relevant(frame, rows)
        frame.spots = list(rows[:shadowed])
        frame.lighting += tuple(sorted(self._kinds))
        table = self._block[8:].reshape(-1, 12)[: len(rows)]
        table[:], self._block[3] = rows[:, :12], shadowed
        table[:, 7] = 1 / np.maximum(rows[:, 12] - rows[:, 11], 1e-4)
        # A flicker changes no light's place, and so no mask.
        if (places := rows[:, :4].tobytes() + rows[:, 8:12].tobytes()) != self._written:
            self._written = places
            self._write_masks(rows)
        self._gpu.set_block("Lights", self._block)
        self._masks.use(UNITS["light_masks"])

    def _write_masks(self, rows: Singles) -> None:
        touched = np.zeros((3, _SLICES, _MOST), np.bool_)
        if len(rows):
            boxes = _boxes(rows)
            low, high = boxes
            corner = low.min(axis=0)
            # The outermost slices stay empty, and stand for everything beyond them.
            scale = (_SLICES - 2.01) / np.maximum(high.max(axis=0) - corner, 1e-3)
            corner -= 1.001 / scale
            first, last = ((boxes - corner) * scale).transpose(0, 2, 1).astype(np.int16, order="C")[:, :, None]
            touched[:, :, : len(rows)] = (first <= _SLICE_NUMBERS) & (last >= _SLICE_NUMBERS)
            self._block[0:3], self._block[4:7] = corner, scale
        self._masks.write(np.packbits(touched, bitorder="little"))


def _most_relevant(frame: Frame, rows: Singles) -> tuple[Singles, int]:
    """The lights that reach into view and look brightest, and how many of them, which come first, get shadows.

    They otherwise keep their order, so that masks and shadow maps stay cached as the camera moves.
    """
    located, power = frame.view.locate(rows[:, :3]), rows[:, 4:7] @ _ONES
    weights = (power / (_ONES @ (located * located) + 25) * frame.view.sees(located, rows[:, 3])).tolist()
    useful = [index for index, reach in enumerate(rows[:, 3].tolist()) if reach > 0 and weights[index] > 0]
    chosen = sorted(useful, key=weights.__getitem__, reverse=True)[: frame.preset.lights]
    wanting = rows[:, 7].tolist()
    shadowed = [index for index in chosen if wanting[index]][:_MOST_SHADOWED]
    return rows.take(sorted(shadowed) + sorted(set(chosen) - set(shadowed)), axis=0), len(shadowed)


def _boxes(rows: Singles) -> Singles:
    """The lowest and highest corners round each light's cone, shape (2, n, 3).

    Along an axis, a cone reaches as far as its ray that is nearest to that axis.
    """
    half_cone = np.arccos(np.maximum(rows[:, 11:12], -1))
    angles = np.arccos(np.minimum(np.maximum(_BOTH_WAYS * rows[:, 8:11], -1), 1))
    shares = np.maximum(np.cos(np.maximum(angles - half_cone, 0)), 0)
    boxes: Singles = rows[:, :3] + shares * (_BOTH_WAYS * rows[:, 3:4])
    return boxes
