"""Characters, as rows of numbers, and the built-in figure that draws them.

A row is 16 floats, which the shaders read as four vectors:

    place   x, y and z of the feet; height
    motion  x and z of the facing; phase; speed
    paint   sRGB colour; flash
    state   action; crouch; a number from 0 to 1 that varies skin and hair; look, plus a quarter of the stride

For the built-in figure, the action also has 8 times the gesture, and 0.4 times how far into that it is.
"""

import enum
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.inspector.render._animator import Action
from navai.inspector.render._arrays import Integers, Singles, as_colours, as_columns, as_vectors
from navai.inspector.render._figure_mesh import DETAILS, SPECK, figure_mesh
from navai.inspector.render._frame import NO_CUT, Draw, Frame
from navai.inspector.render._gpu import Gpu, Mesh, refill
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._materials import Surfaces
from navai.inspector.render._quality import Preset

ROW_FORMAT = "4f 4f 4f 4f/i", "place motion paint state"
_USUAL_SPEEDS = np.array([0, 1.4, 4.5, 0, 0], np.float32)
_USUAL_COLOURS = np.array([(0.93, 0.56, 0.22), (0.25, 0.42, 0.74), (0.52, 0.42, 0.50), (0.17, 0.24, 0.5)], np.float32)
_SPECK_PIXELS = 8  # A figure less tall than this on screen has limbs, and a shadow, far thinner than a pixel.
_UNSEEN = DETAILS
_NEARNESS = 12  # Times the root of a distance, it fits a byte.
_ONES = np.ones(3, np.float32)
SHADOW_REACH = 25.0


class Look(enum.IntEnum):
    """The built-in figure's outfits."""

    PLAIN = 0
    GUARD = 1
    ZOMBIE = 2
    POLICE = 3


class Gesture(enum.IntEnum):
    """How the built-in figure holds itself, on top of its action. `SIT` is on a seat half a metre behind its place.

    The last two kneel. A `Character` crouches for those and for `SIT`, and ignores the rest.
    """

    NONE = 0
    PONDER = 1
    PHONE = 2
    HANDS_UP = 3
    SIT = 4
    COWER = 5
    BOUND = 6


_GROUP_ENDS = 256 * np.arange(1, (_UNSEEN + 1) * len(Look) + 1, dtype=np.uint16)


@runtime_checkable
class Figure(Protocol):
    """A way to draw characters."""

    def _gather(self, gpu: Gpu, frame: Frame, rows: Singles) -> None:
        """Add to the frame's `opaque`, `moving_casters` and `footprints`. It is called once, with all its rows."""


@dataclass(frozen=True)
class Crowd:
    """Characters that were submitted together."""

    rows: Singles
    ids: Integers | None
    figure: Figure


def character_rows(
    points: NDArray[Any],
    facings: ArrayLike,
    ids: Integers | None,
    colour: ArrayLike | None,
    speed: ArrayLike | None,
    stride: ArrayLike | None,
    **numbers: ArrayLike,
) -> Singles:
    """Shape (n, 16). It lies in memory a column at a time, since numpy is slow to work along short rows."""
    headings, colours = as_vectors("facings", facings), _channels(colour)
    values = [
        *(("positions", axis) for axis in points.T), ("height", numbers["height"]),
        ("facings", headings[:, 0]), ("facings", headings[:, 2]),
        ("phase", numbers["phase"]), ("speed", 0 if speed is None else speed),
        *(("colour", channel) for channel in colours), ("flash", numbers["flash"]),
        ("action", numbers["action"]), ("crouch", numbers["crouch"]),
        ("stride", numbers["phase"] if stride is None else stride), ("look", numbers["look"]),
    ]  # fmt: skip
    columns, least, most = as_columns(len(points), values)
    _check_members("action", least[12], most[12], Action)
    _check_members("look", least[15], most[15], Look)
    if colour is None:
        columns[8:11] = _USUAL_COLOURS.T.take(columns[15].astype(np.intp), axis=1)
    elif min(least[8:11]) < 0 or max(most[8:11]) > 1:
        as_colours(colour)
    if speed is None:
        columns[7] = _USUAL_SPEEDS.take(columns[12].astype(np.intp))
    strides, looks = np.floor(columns[14:16])
    columns[15] = looks + (columns[14] - strides) / 4
    columns[14] = (np.arange(len(points)) if ids is None else ids).astype(np.uint16) * np.uint16(40503)
    columns[14] /= 65536
    return columns.T


def add_gestures(rows: Singles, gesture: ArrayLike, amount: ArrayLike, *, built_in: bool) -> None:
    """Write them into characters' rows."""
    (gestures, amounts), least, most = as_columns(len(rows), [("gesture", gesture), ("gesturing", amount)])
    _check_members("gesture", least[0], most[0], Gesture)
    amounts = np.minimum(np.maximum(amounts, 0), 1)
    if built_in:
        rows[:, 12] += (8 * np.floor(gestures) + 0.4 * amounts) * (rows[:, 12] != Action.FALL.value)
    else:
        rows[:, 13] = np.maximum(rows[:, 13], amounts * (gestures >= Gesture.SIT.value))


def _channels(colour: ArrayLike | None) -> list[Any]:
    """Red, green and blue. The range of an array of floats is left for the caller to check."""
    if colour is None:
        return [0, 0, 0]
    if not (isinstance(colour, np.ndarray) and colour.dtype.kind == "f" and colour.shape[1:] == (3,)):
        colour = as_colours(colour)
    return [colour[..., channel] for channel in range(3)]


def _check_members(name: str, least: float, most: float, kind: type[enum.IntEnum]) -> None:
    if least < 0 or most >= len(kind):
        wrong = least if least < 0 else most
        raise navai.ArgumentError(f"{name} must be one of {kind.__name__}.{', '.join(kind.__members__)}, not {wrong:g}")


def gather_characters(gpu: Gpu, frame: Frame, crowds: list[Crowd]) -> None:
    """Hand each figure its characters, less those who stand above the cut."""
    for figure in dict.fromkeys(crowd.figure for crowd in crowds):
        blocks = [crowd.rows for crowd in crowds if crowd.figure is figure]
        rows = blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
        if frame.cut_height != NO_CUT:
            rows = rows[rows[:, 1] < frame.cut_height]
        if len(rows):
            figure._gather(gpu, frame, rows)


def _details(pixels: Singles, preset: Preset) -> NDArray[np.uint8]:
    """Each character's level of detail, from its height on screen. In a throng, only the tallest keep theirs."""
    details = (pixels < _SPECK_PIXELS).view(np.uint8)
    for least, most in zip(preset.figure_pixels, preset.figure_counts, strict=True):
        coarser = pixels < least
        if len(pixels) - np.count_nonzero(coarser) > most:
            coarser = pixels <= np.partition(pixels, -most - 1)[-most - 1]
        details += coarser
    return details


def _sorting_keys(frame: Frame, rows: Singles) -> NDArray[np.uint16]:
    """A byte for each character's group, which is its detail and look, or 255 to leave it out; then one for distance.

    So the nearest of a group come first, and the depth test spares the pixels of those behind.
    """
    view, heights = frame.view, rows[:, 3]
    located = view.locate(rows[:, :3])
    distances = np.sqrt(_ONES @ (located * located))
    seen = view.sees(located, heights * 1.15)
    pixels = heights * (frame.size[1] / 2 / view.half_height) / (1 if view.flat else np.maximum(distances, 0.1))
    # Those out of view count as having no height, which makes them specks; they then go one group further.
    groups = (_details(pixels * seen, frame.preset) + ~seen) * np.uint8(len(Look)) + rows[:, 15].astype(np.uint8)
    wanted = seen | (distances < SHADOW_REACH) if frame.preset.moving_shadows else seen
    groups[~wanted] = 255
    keys: NDArray[np.uint16] = np.minimum(np.sqrt(distances) * _NEARNESS, 255).astype(np.uint16)
    keys += groups * np.uint16(256)
    return keys


class BuiltInFigure:
    """One draw for each look and level of detail. Those out of view are kept only for their shadows."""

    def __init__(self, gpu: Gpu) -> None:
        self._surface = Surfaces(gpu).upload(navai.Material("figure", colour=(1, 1, 1, 1), metallic=0, roughness=0.75))
        self._meshes: dict[int, tuple[moderngl.Buffer, Mesh, int]] = {}

    def _gather(self, gpu: Gpu, frame: Frame, rows: Singles) -> None:
        keys = _sorting_keys(frame, rows)
        order = keys.argsort(kind="stable")
        keys = keys.take(order)
        ends = keys.searchsorted(_GROUP_ENDS).tolist()
        rows = np.ascontiguousarray(rows).take(order[: ends[-1]], axis=0)
        for group, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            if end > start:
                (buffer, mesh, count), detail = self._mesh(gpu, group), group // len(Look)
                refill(buffer, rows[start:end])
                defines = ("FACETED", "STIFF") if detail == SPECK else ("FACETED",)
                draw = Draw("figure.vert", mesh, self._surface, count, 0, end - start, defines)
                draw.nearest = ((int(keys[start]) & 255) / _NEARNESS) ** 2
                if detail != SPECK:
                    frame.moving_casters.append(draw)
                if detail != _UNSEEN:
                    frame.opaque.append(draw)
        frame.footprints.append(rows[: ends[SPECK * len(Look) - 1]])

    def _mesh(self, gpu: Gpu, group: int) -> tuple[moderngl.Buffer, Mesh, int]:
        if group not in self._meshes:
            detail, look = divmod(group, len(Look))
            vertices, triangles = figure_mesh(Look(look).name.lower(), 1 if detail == _UNSEEN else detail)
            buffer = gpu.buffer()
            bindings = [(gpu.buffer(vertices), "3f 4f 3f", "position colour joint"), (buffer, *ROW_FORMAT)]
            self._meshes[group] = buffer, Mesh(bindings, gpu.buffer(triangles)), triangles.size
        return self._meshes[group]
