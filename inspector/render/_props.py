"""Things that move, drawn many to a call."""

import functools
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
from navai.inspector.render._geometry import Geometry, Part
from navai.inspector.render._gpu import Gpu, Mesh, refill
from navai.inspector.render._libraries import moderngl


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
    positions, scales = as_rows("position", position, 3), as_singles("scale", scale)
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


@dataclass(frozen=True)
class Placed:
    """Copies of a prop. A row is the top of a matrix (12), an sRGB colour with alpha (4) and an emission (1)."""

    prop: Prop
    rows: Singles
    ids: Integers | None
    in_view: bool


class _Uploaded:
    def __init__(self, gpu: Gpu, prop: Prop) -> None:
        self.geometry = Geometry(gpu, prop.appearance.primitives)
        self._layers: dict[str, tuple[moderngl.Buffer, Mesh]] = {}

    def mesh(self, gpu: Gpu, layer: str, rows: Singles) -> Mesh:
        if layer not in self._layers:
            buffer = gpu.buffer()
            binding = buffer, "4f 4f 4f 4f 1f/i", "row_x row_y row_z tint shine"
            self._layers[layer] = buffer, self.geometry.mesh(binding)
        buffer, mesh = self._layers[layer]
        refill(buffer, rows)
        return mesh


class PropGatherer:
    """Joins the frame's copies of each prop into one draw for each of its materials."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._uploaded: weakref.WeakKeyDictionary[Prop, _Uploaded] = weakref.WeakKeyDictionary()

    def gather(self, frame: Frame, submitted: list[Placed]) -> None:
        groups: dict[tuple[Prop, bool], list[Singles]] = {}
        for placed in submitted:
            groups.setdefault((placed.prop, placed.in_view), []).append(placed.rows)
        for (prop, in_view), blocks in groups.items():
            rows = np.concatenate(blocks)
            if in_view:
                matrix = frame.view.camera.matrix
                moved = matrix[:3, :3] @ rows[:, :12].reshape(-1, 3, 4)
                moved[:, :, 3] += matrix[:3, 3]
                rows[:, :12] = moved.reshape(-1, 12)
                self._add(frame, prop, "in view", rows)
            elif (clear := rows[:, 15] < 1).any():
                self._add(frame, prop, "solid", rows[~clear])
                rows = rows[clear]
                self._add(frame, prop, "clear", rows[np.argsort(-frame.view.locate(rows[:, 3:12:4])[2])])
            else:
                self._add(frame, prop, "solid", rows)

    def _add(self, frame: Frame, prop: Prop, layer: str, rows: Singles) -> None:
        if not len(rows):
            return
        if prop not in self._uploaded:
            self._uploaded[prop] = _Uploaded(self._gpu, prop)
        geometry, mesh = self._uploaded[prop].geometry, self._uploaded[prop].mesh(self._gpu, layer, rows)
        mirrored = bool(np.linalg.det(rows[:, :12].reshape(-1, 3, 4)[:, :, :3]).min() < 0)

        def draw(part: Part) -> Draw:
            return Draw("prop.vert", mesh, part.surface, part.size, part.first, len(rows), two_sided=mirrored)

        for part in geometry.parts:
            blended = layer == "clear" or part.surface.blended
            (frame.in_view if layer == "in view" else frame.blended if blended else frame.opaque).append(draw(part))
        if layer == "solid":
            frame.moving_casters += map(draw, geometry.casters)
