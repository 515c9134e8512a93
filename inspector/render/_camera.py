"""A point of view, and the arithmetic between the world and pixels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai._arguments import Floats, as_coordinates, as_number
from navai.inspector.render._arrays import Rectangle, Singles, as_rows


@dataclass(frozen=True, eq=False, init=False)
class Camera:
    """Where the view is from. It cannot be changed: make a new one, or use `dataclasses.replace`.

    Attributes:
        position: Metres, shape (3,).
        yaw: Degrees. At 0 it looks along -Z; more turns it left.
        pitch: Degrees above the horizon.
        roll: Degrees; more tips its top to the left.
        fov: The full vertical angle, in degrees.
        near: Metres to the nearest thing drawn.
        far: Metres to the furthest.
        extent: If given, the view is orthographic and this many metres tall.
    """

    position: Floats
    yaw: float
    pitch: float
    roll: float
    fov: float
    near: float
    far: float
    extent: float | None

    def __init__(
        self,
        position: ArrayLike,
        yaw: float = 0.0,
        pitch: float = 0.0,
        roll: float = 0.0,
        fov: float = 60.0,
        near: float = 0.1,
        far: float = 4000.0,
        extent: float | None = None,
    ) -> None:
        point = as_coordinates("position", position)
        point.flags.writeable = False
        vars(self).update(
            position=point,
            yaw=as_number("yaw", yaw),
            pitch=as_number("pitch", pitch),
            roll=as_number("roll", roll),
            fov=as_number("fov", fov, least=1, most=179),
            near=as_number("near", near, least=1e-4),
            far=as_number("far", far, least=near * 1.001),
            extent=None if extent is None else as_number("extent", extent, least=1e-3),
        )

    @classmethod
    def facing(cls, position: ArrayLike, direction: ArrayLike, **others: Any) -> Self:
        """A camera that looks along a direction. `others` are `roll`, `fov` and the rest."""
        x, y, z = as_coordinates("direction", direction).tolist()
        if not (x or y or z):
            raise navai.ArgumentError("the camera has no direction to look in: it is (0, 0, 0)")
        yaw = math.degrees(math.atan2(-x, -z)) if x or z else 0.0
        return cls(position, yaw, math.degrees(math.atan2(y, math.hypot(x, z))), **others)

    @classmethod
    def looking_at(cls, position: ArrayLike, target: ArrayLike, **others: Any) -> Self:
        """A camera with a point in the middle of its view."""
        return cls.facing(position, as_coordinates("target", target) - as_coordinates("position", position), **others)

    @property
    def right(self) -> Floats:
        """A unit vector, shape (3,)."""
        return self.matrix[:3, 0]

    @property
    def up(self) -> Floats:
        """A unit vector, shape (3,)."""
        return self.matrix[:3, 1]

    @property
    def forward(self) -> Floats:
        """A unit vector, shape (3,)."""
        return -self.matrix[:3, 2]

    @cached_property
    def matrix(self) -> Floats:
        """The (4, 4) transform to the world from the camera's space, where X is right, Y up and -Z ahead."""
        angles = [math.radians(angle) for angle in (self.yaw, self.pitch, self.roll)]
        rows = rotation_rows(list(map(math.sin, angles)), list(map(math.cos, angles)))
        matrix = np.array([*((*row, at) for row, at in zip(rows, self.position.tolist(), strict=True)), (0, 0, 0, 1)])
        matrix.flags.writeable = False
        return matrix


def rotation_rows(sines: Any, cosines: Any) -> list[tuple[Any, Any, Any]]:
    """Roll about Z, then pitch about X, then yaw about Y; from numbers or arrays, in the order yaw, pitch, roll."""
    (sy, sp, sr), (cy, cp, cr) = sines, cosines
    return [
        (cy * cr + sy * sp * sr, sy * sp * cr - cy * sr, sy * cp),
        (cp * sr, cp * cr, -sp),
        (cy * sp * sr - sy * cr, sy * sr + cy * sp * cr, cy * cp),
    ]


class CameraView:
    """A camera and the rectangle that it fills."""

    def __init__(self, camera: Camera, rectangle: Rectangle) -> None:
        self.camera, self.rectangle = camera, rectangle
        self.flat = camera.extent is not None
        # In metres: one metre ahead in perspective, and anywhere when flat.
        self.half_height = math.tan(math.radians(camera.fov) / 2) if camera.extent is None else camera.extent / 2
        self.half_width = self.half_height * rectangle[2] / rectangle[3]
        self._axes = camera.matrix[:3, :3] * (1, 1, -1)
        self._across = self._axes.T.astype(np.float32)
        self._origin = (self._axes.T @ camera.position).astype(np.float32)[:, None]

    @cached_property
    def whole_projection(self) -> Floats:
        """`projection` from the camera's near plane to its far one."""
        return self.projection(self.camera.near, self.camera.far)

    @cached_property
    def _sides(self) -> tuple[Singles, Singles]:
        """The inward normals of the planes round the view, and how far each is from the camera."""
        across, up = (0, 0) if self.flat else (self.half_width, self.half_height)
        x, y = 1 / math.hypot(1, across), 1 / math.hypot(1, up)
        normals = (x, 0, across * x), (-x, 0, across * x), (0, y, up * y), (0, -y, up * y), (0, 0, 1)
        margins = [self.half_width - across] * 2 + [self.half_height - up] * 2 + [0]
        return np.array(normals, np.float32), np.array(margins, np.float32)[:, None]

    def projection(self, near: float, far: float) -> Floats:
        """The (4, 4) transform to clip space from the world, less the camera's position."""
        matrix = np.zeros((4, 4))
        depth = 2 / (far - near) if self.flat else (far + near) / (far - near)
        matrix[:3, :3] = (self._axes * (1 / self.half_width, 1 / self.half_height, depth)).T
        if self.flat:
            matrix[2:, 3] = -(far + near) / (far - near), 1
        else:
            matrix[2, 3], matrix[3, :3] = -2 * far * near / (far - near), self._axes[:, 2]
        return matrix

    def locate(self, points: Singles) -> Singles:
        """Metres right of, above and ahead of the camera, shape (3, n)."""
        located: Singles = self._across @ points.T
        located -= self._origin
        return located

    def sees(self, located: Singles, radii: Singles | float) -> NDArray[np.bool_]:
        """Which spheres, placed by `locate`, may be in view."""
        normals, margins = self._sides
        within = normals @ located
        if self.flat:
            within += margins
        inside: NDArray[np.bool_] = within.min(axis=0) > -radii
        return inside

    def sees_boxes(self, boxes: Floats) -> NDArray[np.bool_]:
        """Which boxes may be in view. A row is a centre and half a size, along the world's axes."""
        normals, margins = self._sides
        planes = normals @ self._axes.T
        within = planes @ (boxes[:, :3] - self.camera.position).T + abs(planes) @ boxes[:, 3:].T + margins
        inside: NDArray[np.bool_] = within.min(axis=0) > 0
        return inside

    def project(self, points: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
        x, y, ahead = self.locate(as_rows("points", points, 3)).astype(np.float64)
        return np.array(self.pixel(x, y, ahead)).T, ahead > 0

    def pixel(self, x: Any, y: Any, ahead: Any) -> tuple[Any, Any]:
        """Where a place from `locate` falls in the window; from numbers or arrays."""
        left, top, width, height = self.rectangle
        scale = height / 2 / self.half_height / (1.0 if self.flat else abs(ahead) + 1e-9)
        return left + width / 2 + x * scale, top + height / 2 - y * scale

    def ray(self, pixel: ArrayLike) -> tuple[Floats, Floats]:
        x, y = as_coordinates("pixel", pixel, 2)
        left, top, width, height = self.rectangle
        camera = self.camera
        aside = camera.right * (2 * (x - left) / width - 1) * self.half_width
        aside += camera.up * (1 - 2 * (y - top) / height) * self.half_height
        if self.flat:
            return camera.position + aside, camera.forward
        direction = camera.forward + aside
        return camera.position.copy(), direction / np.linalg.norm(direction)
