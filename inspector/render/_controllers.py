"""Cameras that the user steers. They leave the left button to the caller, and ignore input meant for a panel."""

import functools
import math
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_coordinates, as_number, as_type
from navai.inspector.render._arrays import as_singles
from navai.inspector.render._camera import Camera
from navai.inspector.render._input import Input
from navai.inspector.render._libraries import imgui

_DEGREES_A_PIXEL = 0.25
_ZOOM_A_NOTCH = 0.85
_ORBIT_FOV = 45.0


class OrbitCamera:
    """Circles a point. Right drag turns; middle drag, Shift with right drag, or WASD and QE pan; the wheel zooms.

    Attributes:
        target: The point, in metres.
        distance: Metres from it.
        yaw: Degrees, as for `Camera`.
        pitch: Degrees; negative looks down.
    """

    def __init__(
        self, target: ArrayLike = (0, 0, 0), distance: float = 20.0, yaw: float = 30.0, pitch: float = -40.0
    ) -> None:
        self.target = as_coordinates("target", target)
        self.distance = as_number("distance", distance, least=1e-3)
        self.yaw, self.pitch = as_number("yaw", yaw), as_number("pitch", pitch, least=-90, most=90)

    @classmethod
    def framing(cls, bounds: ArrayLike) -> Self:
        """One that shows the whole of a box, given as its lowest and highest corner."""
        low, high = _corners(bounds)
        target = (low + high) / 2 - (0, (high[1] - low[1]) / 4, 0)
        return cls(target, max(1.05 * math.dist(low, high), 2.0))

    @property
    def camera(self) -> Camera:
        """The view as it stands."""
        return self._looking_at(as_coordinates("target", self.target))

    def update(self, devices: Input, dt: float) -> Camera:
        """Act on this frame's input, which spans `dt` seconds."""
        self._turn_and_zoom(devices)
        (x, y), keys = _drag(devices, panning=True), _keys(devices)
        if not (x or y or any(keys)):
            return self.camera
        a_pixel = 2 * self.distance * math.tan(math.radians(_ORBIT_FOV / 2)) / imgui.get_io().display_size.y
        ahead = y / max(abs(math.sin(math.radians(self.pitch))), 0.3)
        move = np.multiply(keys, self.distance * 0.7 * dt) + np.array([-x, 0, -ahead]) * a_pixel
        self.target = self.target + Camera((0, 0, 0), self.yaw).matrix[:3, :3] @ move
        return self.camera

    def _turn_and_zoom(self, devices: Input) -> None:
        self.yaw, self.pitch = _turned(devices, self.yaw, self.pitch)
        self.distance = min(max(self.distance * _zoom(devices), 0.3), 1e5)

    def _looking_at(self, target: Floats) -> Camera:
        return _circling(tuple(target.tolist()), self.distance, self.yaw, self.pitch)


# A camera at rest stays the same object, so that the renderer can keep what it has worked out from it.
@functools.lru_cache(maxsize=4)
def _circling(target: tuple[float, ...], distance: float, yaw: float, pitch: float) -> Camera:
    turn, tilt = math.radians(yaw), math.radians(pitch)
    back = math.sin(turn) * math.cos(tilt), -math.sin(tilt), math.cos(turn) * math.cos(tilt)
    position = [at + way * distance for at, way in zip(target, back, strict=True)]
    return Camera(position, yaw, pitch, fov=_ORBIT_FOV, near=max(distance / 100, 0.05), far=4000 + distance * 10)


class FollowCamera(OrbitCamera):
    """Trails a moving point: set `target` each frame. Right drag turns, and the wheel zooms."""

    def __init__(
        self, target: ArrayLike = (0, 0, 0), distance: float = 9.0, yaw: float = 30.0, pitch: float = -28.0
    ) -> None:
        super().__init__(target, distance, yaw, pitch)
        self._trailing = self.target

    @property
    def camera(self) -> Camera:
        """The view as it stands."""
        return self._looking_at(self._trailing)

    def update(self, devices: Input, dt: float) -> Camera:
        """Act on this frame's input, and close on the target for `dt` seconds."""
        self._turn_and_zoom(devices)
        target = as_coordinates("target", self.target)
        self._trailing = target + (self._trailing - target) * math.exp(-8 * dt)
        return self.camera


class FlyCamera:
    """Flies freely. Right drag looks; WASD and QE move, faster with Shift; the wheel sets the speed.

    Attributes:
        camera: The view as it stands.
        speed: Metres a second.
    """

    def __init__(self, camera: Camera, speed: float = 8.0) -> None:
        as_type("camera", camera, Camera, "a Camera")
        self.camera = replace(camera, roll=0.0, near=min(camera.near, 0.1), extent=None)
        self.speed = as_number("speed", speed, least=0)

    def update(self, devices: Input, dt: float) -> Camera:
        """Act on this frame's input, which spans `dt` seconds."""
        camera = self.camera
        yaw, pitch = _turned(devices, camera.yaw, camera.pitch)
        self.speed = min(max(self.speed / _zoom(devices), 0.1), 2000)
        x, y, z = np.multiply(_keys(devices), self.speed * dt)
        position = camera.position + camera.right * x - camera.forward * z + (0, y, 0)
        self.camera = replace(camera, position=position, yaw=yaw, pitch=pitch)
        return self.camera


class TopDownCamera:
    """A plan, with -Z at the top. Right or middle drag, or WASD, pans; the wheel zooms.

    Attributes:
        target: The point in the middle of the view.
        extent: Metres from the top of the view to the bottom.
        clearance: Metres above the target that the camera hangs; nothing higher is drawn.
    """

    def __init__(self, target: ArrayLike = (0, 0, 0), extent: float = 40.0, clearance: float = 200.0) -> None:
        self.target = as_coordinates("target", target)
        self.extent, self.clearance = (
            as_number("extent", extent, least=1e-3),
            as_number("clearance", clearance, least=0),
        )

    @classmethod
    def framing(cls, bounds: ArrayLike) -> Self:
        """One that shows the whole of a box, given as its lowest and highest corner."""
        low, high = _corners(bounds)
        width, height, depth = high - low
        return cls((low + high) / 2, max(1.08 * depth, 1.08 * width / 1.25, 1.0), height + 10)

    @property
    def camera(self) -> Camera:
        """The view as it stands."""
        position = as_coordinates("target", self.target) + np.array([0, self.clearance, 0])
        return Camera(position, pitch=-90, far=self.clearance * 2 + 1000, extent=self.extent)

    def update(self, devices: Input, dt: float) -> Camera:
        """Act on this frame's input, which spans `dt` seconds."""
        self.extent = min(max(self.extent * _zoom(devices), 0.5), 1e5)
        x, y = np.add(_drag(devices, panning=True), _drag(devices, panning=False))
        dragged = np.array([x, 0, y]) / imgui.get_io().display_size.y
        self.target = self.target + (np.multiply(_keys(devices), (1, 0, 1)) * 0.7 * dt - dragged) * self.extent
        return self.camera


def _corners(bounds: ArrayLike) -> Floats:
    if (shape := as_singles("bounds", bounds).shape) != (2, 3):
        raise navai.ArgumentError(f"bounds must be a lowest and a highest corner, shape (2, 3), not {shape}")
    return np.array(bounds, np.float64)


def _drag(devices: Input, *, panning: bool) -> tuple[float, float]:
    if not imgui.is_any_mouse_down():
        return 0.0, 0.0
    right = devices.down("mouse_right")
    pans = devices.down("mouse_middle") or (right and devices.down("left_shift"))
    return devices.motion if not devices.over_panel and (pans if panning else right and not pans) else (0.0, 0.0)


def _turned(devices: Input, yaw: float, pitch: float) -> tuple[float, float]:
    x, y = _drag(devices, panning=False)
    return yaw - x * _DEGREES_A_PIXEL, min(max(pitch - y * _DEGREES_A_PIXEL, -89.0), 89.0)


def _zoom(devices: Input) -> float:
    return 1.0 if devices.over_panel else math.pow(_ZOOM_A_NOTCH, devices.wheel)


def _keys(devices: Input) -> list[float]:
    """Right, up and backward. Keys pressed with Ctrl or Cmd are somebody's shortcuts."""
    held = devices._held_alone("daeqsw")
    pace = 3.0 if devices.down("left_shift") else 1.0
    return [((more in held) - (less in held)) * pace for more, less in ("da", "eq", "sw")]
