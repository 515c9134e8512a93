"""The level and its navmesh as a floor plan.

As in an architect's plan, the level is cut a little above the floor and all that is higher is left out. The cut follows
the navmesh, and where storeys overlap it follows the highest that matters, so a roof never hides the floor under it.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

import navai
from navai._arguments import Floats
from navai.debug import _colours
from navai.debug._islands import Islands, from_behind
from navai.debug._pixel_grid import SUPERSAMPLING, PixelGrid

_CUT = 0.75  # Of the agent's height.
_LIGHT = np.array([-0.45, 0.8, -0.4]) / np.linalg.norm([-0.45, 0.8, -0.4])
_SIDEWAYS = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Plan:
    """A drawn plan.

    Attributes:
        image: It, supersampled.
        heights: The height of the ground that shows in each pixel of the view, in metres; NaN for a solid or a void.
        void: Which of those pixels show nothing at all.
        height_range: The heights at the two ends of the navmesh's colours.
        has_other_islands: Whether any navmesh shows that is not in focus.
    """

    image: Image.Image
    heights: Floats
    void: NDArray[np.bool_]
    height_range: tuple[float, float]
    has_other_islands: bool


@dataclass(frozen=True)
class _Section:
    """What each pixel shows: its height, its brightness, and whether the cut is in a solid or crosses a face there."""

    heights: Floats
    light: Floats
    solid: NDArray[np.bool_]
    wall: NDArray[np.bool_]


def draw_plan(mesh: navai.NavMesh, islands: Islands, focus: NDArray[np.bool_], view: PixelGrid, alone: bool) -> Plan:
    """Draw a level and its navmesh, with the triangles in `focus` over all others, or `alone`."""
    settings = mesh.settings
    fine_triangles = _rasterise(islands, focus, view.fine, alone)
    triangles = fine_triangles[::SUPERSAMPLING, ::SUPERSAMPLING]
    focused = np.append(focus, False)  # The index -1 is for no triangle.
    floors = _floor_heights(islands, triangles, view)

    # The navmesh stops short of walls and brinks, and the floor that it stands for does not.
    reach = math.ceil((settings.effective_radius + 2 * settings.cell_size) / view.pixel)
    near_focus = _grown(np.where(focused[triangles], floors, np.nan), reach)
    datum = np.where(np.isnan(near_focus), _grown(floors, reach), near_focus)
    cut = _filled(datum, float(mesh.level.bounds[1, 1])) + _CUT * settings.agent_height
    section = _cut_level(mesh.level, cut, triangles >= 0, view)

    shown = floors[focused[triangles]]
    low, high = (float(shown.min()), float(shown.max())) if len(shown) else (0.0, 0.0)
    high = max(high, low + settings.agent_height)
    shade = (section.light * _shadows(section.heights, settings.agent_height, view))[..., None]
    scenery = np.where(section.solid[..., None], _colours.SOLID, _colours.OTHER_GROUND) * shade
    scenery[np.isnan(section.heights)] = _colours.VOID
    stops = np.linspace(low, high, len(_colours.HEIGHTS))
    ground = np.nan_to_num(np.where(np.isnan(section.heights), datum, section.heights))
    tints = np.stack([np.interp(ground, stops, channel) for channel in np.transpose(_colours.HEIGHTS)], axis=-1)

    image = _enlarged(scenery)
    in_focus = focused[fine_triangles]
    others = (fine_triangles >= 0) & ~in_focus
    image.paste(_enlarged(shade * _colours.OTHER_ISLANDS), mask=_mask(others))
    image.paste(_enlarged(shade * tints), mask=_mask(in_focus))
    image.paste(_colours.TEXT, mask=_mask(_borders(fine_triangles), 0.13))
    image.paste(_colours.TEXT, mask=_mask(_borders(in_focus), 0.4))
    brinks = _brinks(section.heights, settings.max_climb, view)
    image.paste(_colours.WALL, mask=_enlarged(np.maximum(section.wall * 255.0, brinks * 170.0)))
    open_ground = np.where(section.solid, np.nan, section.heights)
    return Plan(image, open_ground, np.isnan(section.heights), (low, high), bool(others.any()))


def _rasterise(islands: Islands, focus: NDArray[np.bool_], view: PixelGrid, alone: bool) -> NDArray[np.int32]:
    """The navmesh triangle that shows in each pixel, or -1."""
    image = Image.new("I", (view.width, view.height), -1)
    draw, corners = ImageDraw.Draw(image), view.project(islands.corners).round()
    in_view = ((corners.max(axis=1) >= 0) & (corners.min(axis=1) <= image.size)).all(axis=1)
    order = np.lexsort((islands.centres[:, 1], focus))
    for triangle in order[(in_view & focus if alone else in_view)[order]].tolist():
        draw.polygon(corners[triangle].ravel().tolist(), fill=triangle)
    return np.asarray(image, np.int32)


def _floor_heights(islands: Islands, triangles: NDArray[np.int32], view: PixelGrid) -> Floats:
    covered = triangles >= 0
    x, z = (np.broadcast_to(axis, triangles.shape)[covered] for axis in view.centres())
    shown, levels = triangles[covered], islands.corners[:, :, 1]
    slopes = -islands.normals[:, ::2] / np.maximum(islands.normals[:, 1:2], 1e-12)
    centres = islands.centres[shown]
    planes = centres[:, 1] + slopes[shown, 0] * (x - centres[:, 0]) + slopes[shown, 1] * (z - centres[:, 2])
    heights = np.full(triangles.shape, np.nan)
    heights[covered] = np.clip(planes, levels.min(axis=1)[shown], levels.max(axis=1)[shown])
    return heights


def _grown(heights: Floats, reach: int) -> Floats:
    """The greatest height within `reach` pixels along each axis, where NaN stands for none."""
    grown = heights.copy()
    for rows in (grown, grown.T):
        done = 0
        while done < min(reach, len(rows)):
            step = min(done + 1, reach - done)
            rows[step:] = np.fmax(rows[step:], rows[:-step])
            rows[:-step] = np.fmax(rows[:-step], rows[step:])
            done += step
    return grown


def _filled(heights: Floats, default: float) -> Floats:
    """Heights with each NaN replaced by a smooth blend of the nearest that are known."""
    missing = np.isnan(heights)
    if missing.all() or not missing.any():
        return np.where(missing, default, heights)
    rows, columns = heights.shape
    padded = np.pad(heights, ((0, rows % 2), (0, columns % 2)), mode="edge")
    halved = np.fmax(np.fmax(padded[::2, ::2], padded[1::2, ::2]), np.fmax(padded[::2, 1::2], padded[1::2, 1::2]))
    coarse = Image.fromarray(_filled(halved, default).astype(np.float32))
    return np.where(missing, np.asarray(coarse.resize((columns, rows), Image.Resampling.BILINEAR)), heights)


def _cut_level(level: navai.Level, cut: Floats, walkable: NDArray[np.bool_], view: PixelGrid) -> _Section:
    section = _Section(np.empty(cut.shape), np.empty(cut.shape), np.zeros_like(walkable), np.zeros_like(walkable))
    x, z = view.centres()
    for first in range(0, view.height, _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        origins = np.stack(np.broadcast_arrays(x, cut[rows], z[rows]), axis=-1).reshape(-1, 3)
        below = level.raycasts(origins, (0, -1, 0))
        heights, light = below.points[:, 1].copy(), below.normals @ _LIGHT

        unsure = np.flatnonzero(~walkable[rows])
        above = level.raycasts(origins[unsure], (0, 1, 0))
        inside = from_behind(level, above)
        # A wall's top often lies in the ceiling, and the ray may meet either, so its sides are asked as well.
        roofed = np.flatnonzero(above.hit & ~inside)
        backs = [from_behind(level, level.raycasts(origins[unsure[roofed]], direction)) for direction in _SIDEWAYS]
        inside[roofed] = np.sum(backs, axis=0) >= 2
        heights[unsure[inside]], light[unsure[inside]] = above.points[inside, 1], -above.normals[inside] @ _LIGHT
        section.solid[rows].flat[unsure[inside]] = True
        # A wall with no thickness is invisible from above, so short level rays feel for it across each pixel.
        for axis in np.eye(3)[::2]:
            across = level.raycasts(origins[unsure] - axis * view.pixel * 0.75, axis, view.pixel * 1.5)
            section.wall[rows].flat[unsure[np.abs(across.normals[:, 1]) < 0.5]] = True

        section.heights[rows] = heights.reshape(-1, view.width)
        section.light[rows] = 1 + 0.36 * np.nan_to_num(light - _LIGHT[1]).reshape(-1, view.width)
    return section


def _shadows(heights: Floats, agent_height: float, view: PixelGrid) -> Floats:
    """A brightness for each pixel, which is less at the foot of something higher."""
    known = _filled(heights, 0.0)
    radius = int(np.clip(0.4 * agent_height / view.pixel, 2, 10))
    rise = np.zeros(known.shape)
    for step in (max(radius // 2, 1), radius):
        padded = np.pad(known, ((step, 0), (step, 0)), mode="edge")
        rise += np.clip((padded[:-step, :-step] - known - step * view.pixel) / agent_height, 0, 0.5)
    blurred = Image.fromarray((rise * 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(radius / 3))
    return 1 - 0.24 / 255 * np.asarray(blurred, np.float64)


def _brinks(heights: Floats, climb: float, view: PixelGrid) -> Floats:
    """How strongly to outline each pixel: 1 at a drop that cannot be climbed, and less at a step."""
    strength = np.zeros(heights.shape)
    for marks, levels in ((strength, heights), (strength.T, heights.T)):
        drops = (np.abs(np.diff(levels, axis=0)) - 1.5 * view.pixel) / max(climb, view.pixel)
        marks[1:] = np.fmax(marks[1:], np.where(np.diff(np.isnan(levels), axis=0), 1, np.clip(drops, 0, 1)))
    return strength


def _borders(values: NDArray[Any]) -> NDArray[np.bool_]:
    borders = np.zeros(values.shape, np.bool_)
    borders[1:] = values[1:] != values[:-1]
    borders[:, 1:] |= values[:, 1:] != values[:, :-1]
    return borders


def _mask(chosen: NDArray[np.bool_], opacity: float = 1.0) -> Image.Image:
    return Image.fromarray(chosen * np.uint8(round(255 * opacity)))


def _enlarged(values: Floats) -> Image.Image:
    image = Image.fromarray(np.clip(values, 0, 255).astype(np.uint8))
    return image.resize((image.width * SUPERSAMPLING, image.height * SUPERSAMPLING), Image.Resampling.BILINEAR)
