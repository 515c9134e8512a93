"""Characters, as rows of numbers, and the built-in figure that draws them.

A row is 16 floats, which the shaders read as four vectors:

    place   x, y and z of the feet; height
    motion  x and z of the facing; phase; speed
    paint   sRGB colour; flash
    state   action; crouch; a number from 0 to 1 that varies skin and hair; look, plus a quarter of the stride
"""

import enum
import math
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.inspector.render._animator import Action
from navai.inspector.render._arguments import Integers, Singles, as_colours, as_rows, fill
from navai.inspector.render._figure_mesh import DETAILS, figure_mesh
from navai.inspector.render._frame import Draw, Frame
from navai.inspector.render._gpu import Gpu, Mesh, refill
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._materials import Surfaces
from navai.inspector.render._quality import Preset

ROW_FORMAT = "4f 4f 4f 4f/i", "place motion paint state"
_USUAL_SPEEDS = np.array([0, 1.4, 4.5, 0, 0], np.float32)
_USUAL_COLOURS = np.array([(0.93, 0.56, 0.22), (0.25, 0.42, 0.74), (0.52, 0.42, 0.50)], np.float32)
SHADOW_REACH = 25.0


class Look(enum.IntEnum):
    """The built-in figure's outfits."""

    PLAIN = 0
    GUARD = 1
    ZOMBIE = 2


@runtime_checkable
class Figure(Protocol):
    """A way to draw characters."""

    def gather(self, gpu: Gpu, frame: Frame, rows: Singles) -> None:
        """Add draws to `frame.opaque` and `frame.moving_casters`. It is called once a frame, with all its rows."""


@dataclass(frozen=True)
class Crowd:
    """Characters that were submitted together."""

    rows: Singles
    ids: Integers | None
    figure: Figure


def character_rows(
    positions: ArrayLike,
    facings: ArrayLike,
    ids: Integers | None,
    colour: ArrayLike | None,
    speed: ArrayLike | None,
    stride: ArrayLike | None,
    **numbers: ArrayLike,
) -> Singles:
    points = as_rows("positions", positions, 3)
    rows = np.empty((len(points), 16), np.float32)
    # One column at a time, since numpy is slow to copy many short rows.
    columns, headings = rows.T, as_rows("facings", facings, 3)
    columns[0], columns[1], columns[2] = points.T
    fill(columns[4], "facings", headings[:, 0])
    columns[5] = headings[:, 2]
    for column, name in ((3, "height"), (6, "phase"), (11, "flash"), (12, "action"), (13, "crouch"), (15, "look")):
        fill(columns[column], name, numbers[name])
    actions, looks = _members("action", columns[12], Action), _members("look", columns[15], Look)
    fill(columns[14], "stride", columns[6] if stride is None else stride)
    columns[15] = looks + (columns[14] - np.floor(columns[14])) / 4
    fill(columns[7], "speed", _USUAL_SPEEDS.take(actions) if speed is None else speed)
    colours = _USUAL_COLOURS.take(looks, axis=0) if colour is None else as_colours(colour)
    fill(columns[8], "colour", colours[..., 0])
    columns[9], columns[10] = colours[..., 1], colours[..., 2]
    columns[14] = ((np.arange(len(points)) if ids is None else ids) * 40503 & 0xFFFF) / 65536
    return rows


def _members(name: str, values: Singles, kind: type[enum.IntEnum]) -> NDArray[np.intp]:
    members = values.astype(np.intp)
    if len(values) and not 0 <= members.min() <= members.max() < len(kind):
        wrong = values.min() if values.min() < 0 else values.max()
        raise navai.ArgumentError(f"{name} must be one of {kind.__name__}.{', '.join(kind.__members__)}, not {wrong:g}")
    return members


def gather_characters(gpu: Gpu, frame: Frame, crowds: list[Crowd]) -> None:
    """Hand each figure its characters, less those who stand above the cut."""
    for figure in dict.fromkeys(crowd.figure for crowd in crowds):
        blocks = [crowd.rows for crowd in crowds if crowd.figure is figure]
        rows = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
        if (above := rows[:, 1] >= frame.cut_height).any():
            rows = rows[~above]
        if len(rows):
            figure.gather(gpu, frame, rows)
            frame.footprints.append(rows)


def _details(pixels: Singles, preset: Preset) -> NDArray[np.uint8]:
    """Each character's level of detail, from its height on screen. In a throng, only the tallest keep theirs."""
    details = np.zeros(len(pixels), np.uint8)
    for least, most in zip(preset.figure_pixels, preset.figure_counts, strict=True):
        coarser = pixels < least
        if len(pixels) - np.count_nonzero(coarser) > most:
            coarser = pixels <= np.partition(pixels, -most - 1)[-most - 1]
        details += coarser
    return details


class BuiltInFigure:
    """One draw for each look and level of detail. Those out of view are kept only for their shadows."""

    def __init__(self, gpu: Gpu) -> None:
        self._surface = Surfaces(gpu).upload(navai.Material("figure", colour=(1, 1, 1, 1), metallic=0, roughness=0.75))
        self._meshes: dict[int, tuple[moderngl.Buffer, Mesh, int]] = {}

    def gather(self, gpu: Gpu, frame: Frame, rows: Singles) -> None:
        view, heights = frame.view, rows[:, 3].copy()
        located = view.locate(rows[:, :3])
        distances = np.sqrt((located * located).sum(axis=0))
        unseen = ~view.sees(located, heights * 1.15)
        pixels = heights * (frame.size[1] / 2 / view.half_height) / (1 if view.flat else np.maximum(distances, 0.1))
        details = _details(pixels * ~unseen, frame.preset)
        details[unseen] = DETAILS
        groups = details * np.uint8(len(Look)) + rows[:, 15].astype(np.uint8)
        groups[unseen & (distances > (SHADOW_REACH if frame.preset.moving_shadows else -math.inf))] = 255
        # Nearest first within a group, so that the depth test spares the pixels of those behind.
        nearness = np.minimum(np.sqrt(distances) * 12, 255).astype(np.uint16)
        order = np.argsort(groups.astype(np.uint16) << 8 | nearness, kind="stable")
        ends = np.bincount(groups, minlength=256)[: (DETAILS + 1) * len(Look)].cumsum().tolist()
        for group, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            if end > start:
                buffer, mesh, count = self._mesh(gpu, group)
                members = order[start:end]
                refill(buffer, rows.take(members, axis=0))
                draw = Draw("figure.vert", mesh, self._surface, count, 0, end - start, ("FACETED",))
                draw.nearest = float(distances.take(members).min())
                frame.moving_casters.append(draw)
                if group < DETAILS * len(Look):
                    frame.opaque.append(draw)

    def _mesh(self, gpu: Gpu, group: int) -> tuple[moderngl.Buffer, Mesh, int]:
        if group not in self._meshes:
            detail, look = divmod(group, len(Look))
            vertices, triangles = figure_mesh(Look(look).name.lower(), 1 if detail == DETAILS else detail)
            buffer = gpu.buffer()
            bindings = [(gpu.buffer(vertices), "3f 4f 3f", "position colour joint"), (buffer, *ROW_FORMAT)]
            self._meshes[group] = buffer, Mesh(bindings, gpu.buffer(triangles)), triangles.size
        return self._meshes[group]
