"""Things that move, drawn many to a call."""

import functools
import math
import os
import reprlib
import weakref
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_number
from navai.inspector.render import _shapes as shapes
from navai.inspector.render._arrays import Integers, Singles, as_rows, as_singles, fill
from navai.inspector.render._camera import rotation_rows
from navai.inspector.render._frame import Draw, Frame
from navai.inspector.render._geometry import Geometry
from navai.inspector.render._gpu import Gpu, refill

_FEW = 24  # Up to this many, plain Python is quicker than numpy.


class Prop:
    """A model for `Renderer.add_props`. Make it once and keep it: it is uploaded when first drawn.

    The built-in shapes are white, centred, and one metre tall along Y and as wide, except the capsule, which is half
    as wide. Asking for the same one again gives the same prop.

    Args:
        source: A file that `navai.load_level` reads, or a level, a model or an appearance.
    """

    def __init__(self, source: str | os.PathLike[str] | navai.Level | navai.Model | navai.Appearance) -> None:
        if isinstance(source, str | os.PathLike):
            source = navai.load_level(source)
        if not isinstance(source, navai.Appearance):
            if not isinstance(source, navai.Level | navai.Model):
                raise navai.ArgumentError(
                    f"source must be a file, level, model or appearance, not {reprlib.repr(source)}"
                )
            source = source.appearance()
        self._appearance = source

    @property
    def appearance(self) -> navai.Appearance:
        """Its triangles and materials."""
        return self._appearance

    @functools.cached_property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box round it, shape (2, 3)."""
        points = np.concatenate([part.vertices for part in self._appearance.primitives] or [np.zeros((1, 3))])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @staticmethod
    def box(*, metallic: float = 0.0, roughness: float = 0.6) -> "Prop":
        """A cube."""
        return _shape(shapes.box, metallic, roughness)

    @staticmethod
    def sphere(*, metallic: float = 0.0, roughness: float = 0.6) -> "Prop":
        """A ball."""
        return _shape(shapes.sphere, metallic, roughness)

    @staticmethod
    def cylinder(*, metallic: float = 0.0, roughness: float = 0.6) -> "Prop":
        """An upright cylinder."""
        return _shape(shapes.cylinder, metallic, roughness)

    @staticmethod
    def cone(*, metallic: float = 0.0, roughness: float = 0.6) -> "Prop":
        """A cone that points up."""
        return _shape(shapes.cone, metallic, roughness)

    @staticmethod
    def capsule(*, metallic: float = 0.0, roughness: float = 0.6) -> "Prop":
        """An upright capsule."""
        return _shape(shapes.capsule, metallic, roughness)


@functools.lru_cache(maxsize=256)
def _shape(make: Callable[[], shapes.Shape], metallic: float, roughness: float) -> Prop:
    finish = as_number("metallic", metallic, least=0, most=1), as_number("roughness", roughness, least=0, most=1)
    return Prop(shapes.as_appearance(make(), *finish))


def transforms(
    position: ArrayLike = (0, 0, 0),
    *,
    yaw: ArrayLike = 0.0,
    pitch: ArrayLike = 0.0,
    roll: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
) -> Floats:
    """Matrices of shape (n, 4, 4) that scale, roll about Z, pitch about X, yaw about Y and then move.

    Args:
        position: Metres, shape (3,) or (n, 3).
        yaw: Degrees, one or (n,), as are `pitch` and `roll`. They turn as a `Camera`'s do.
        scale: One number, one for each axis (3,), one for each matrix (n, 1), or (n, 3).
    """
    positions, numbers = as_rows("position", position, 3), (yaw, pitch, roll, scale)
    if len(positions) == 1 and (plain := [n for n in numbers if isinstance(n, int | float) and math.isfinite(n)])[3:]:
        return _one_transform(positions[0].tolist(), plain[:3], plain[3])
    scales = as_singles("scale", scale)
    turns = {"yaw": yaw, "pitch": pitch, "roll": roll}
    lengths = [len(positions), len(scales) if scales.ndim == 2 else 1, *(np.size(turn) for turn in turns.values())]
    count = max(lengths) if min(lengths) else 0
    angles, sizes, matrices = np.empty((3, count)), np.empty((count, 3)), np.zeros((count, 4, 4))
    for row, (name, turn) in zip(angles, turns.items(), strict=True):
        fill(row, name, turn)
    fill(sizes, "scale", scales)
    fill(matrices[:, :3, 3], "position", positions)
    angles *= np.pi / 180
    matrices[:, :3, :3] = np.array(rotation_rows(np.sin(angles), np.cos(angles))).transpose(2, 0, 1) * sizes[:, None]
    matrices[:, 3, 3] = 1
    return matrices


def _one_transform(position: list[float], degrees: list[float], scale: float) -> Floats:
    """Without numpy's calls, which take ten times as long for one."""
    angles = list(map(math.radians, degrees))
    rows = rotation_rows(map(math.sin, angles), map(math.cos, angles))
    scaled = [(x * scale, y * scale, z * scale, at) for (x, y, z), at in zip(rows, position, strict=True)]
    return np.array([[*scaled, (0, 0, 0, 1)]], np.float64)


@dataclass(frozen=True)
class Placed:
    """Copies of a prop. A row is the top of a matrix (12), an sRGB colour with alpha (4) and an emission (1)."""

    prop: Prop
    rows: Singles
    ids: Integers | None
    in_view: bool


class _Layer:
    """A prop's copies of one kind: solid, clear or in view. While they stay the same, so do its buffer and draws."""

    def __init__(self, gpu: Gpu, geometry: Geometry) -> None:
        self._buffer = gpu.buffer()
        self._mesh = geometry.mesh((self._buffer, "4f 4f 4f 4f 1f/i", "row_x row_y row_z tint shine"))
        self._content = b""
        self.parts, self.casters = (
            [Draw("prop.vert", self._mesh, part.surface, part.size, part.first) for part in parts]
            for parts in (geometry.parts, geometry.casters)
        )

    def fill(self, rows: Singles) -> None:
        if (content := rows.tobytes()) != self._content:
            self._content, mirrored = content, _any_mirrored(rows)
            refill(self._buffer, rows)
            for draw in self.parts + self.casters:
                draw.instances, draw.two_sided = len(rows), mirrored


def _any_mirrored(rows: Singles) -> bool:
    if len(rows) > _FEW:
        return bool(np.linalg.det(rows[:, :12].reshape(-1, 3, 4)[:, :, :3]).min() < 0)
    return any(
        a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g) < 0
        for a, b, c, _, d, e, f, _, g, h, i, *_ in rows.tolist()
    )


class PropGatherer:
    """Joins the frame's copies of each prop into one draw for each of its materials."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._uploaded: weakref.WeakKeyDictionary[Prop, tuple[Geometry, dict[str, _Layer]]]
        self._uploaded = weakref.WeakKeyDictionary()

    def gather(self, frame: Frame, submitted: list[Placed]) -> None:
        groups: dict[tuple[Prop, bool], list[Singles]] = {}
        for placed in submitted:
            groups.setdefault((placed.prop, placed.in_view), []).append(placed.rows)
        for (prop, in_view), blocks in groups.items():
            rows = np.concatenate(blocks) if in_view or len(blocks) > 1 else blocks[0]
            if in_view:
                matrix = frame.view.camera.matrix
                moved = matrix[:3, :3] @ rows[:, :12].reshape(-1, 3, 4)
                moved[:, :, 3] += matrix[:3, 3]
                rows[:, :12] = moved.reshape(-1, 12)
                self._add(frame, prop, "in view", rows)
            elif b"\1" in (clear := rows[:, 15] < 1).tobytes():
                self._add(frame, prop, "solid", rows[~clear])
                rows = rows[clear]
                self._add(frame, prop, "clear", rows[np.argsort(-frame.view.locate(rows[:, 3:12:4])[2])])
            else:
                self._add(frame, prop, "solid", rows)

    def _add(self, frame: Frame, prop: Prop, kind: str, rows: Singles) -> None:
        if not len(rows):
            return
        if (uploaded := self._uploaded.get(prop)) is None:
            uploaded = self._uploaded[prop] = Geometry(self._gpu, prop.appearance.primitives), {}
        geometry, layers = uploaded
        if (layer := layers.get(kind)) is None:
            layer = layers[kind] = _Layer(self._gpu, geometry)
        layer.fill(rows)
        for draw in layer.parts:
            blended = kind == "clear" or draw.surface.blended
            (frame.in_view if kind == "in view" else frame.blended if blended else frame.opaque).append(draw)
        if kind == "solid":
            frame.moving_casters += layer.casters
