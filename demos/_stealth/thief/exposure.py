"""How fast a meter would fill, at every place, for a watcher who stands in a given way."""

import math
from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos._stealth.light import Lighting, torchlight, visibility
from navai.demos._stealth.thief.habits import Track, heading_of
from navai.demos._stealth.thief.lattice import Lattice
from navai.demos.kit.vectors import UP, Vector

# Hundredths of a meter a second. The last two axes are the stance, crouched or upright, and the place.
Rates = NDArray[np.uint8]

_GRAIN = np.array([0.75, 1.5, 0.75, 15, 14])  # Poses that differ by less than this share an answer.
_HEADS = (1.0, 1.65)
_MARGIN_DEGREES, _MARGIN_METRES = 9.0, 0.7
_ELBOW_ROOM = (1.4, 2.3)  # Metres within which a guard would bump into the thief, or hear footsteps.
_MOST_KEPT = 8000


@dataclass(eq=False)
class Sight:
    """One kind of watcher, and the answers that are known for it. `pitch` is in degrees upwards."""

    vision: navai.VisionSettings
    eye_height: float
    pitch: float = 0.0
    on_foot: bool = True
    torch: bool = True
    known: dict[tuple[float, ...], Rates] = field(default_factory=dict)


class Exposure:
    """Works on the building's plans, where every door is open, so a shut one never passes for cover."""

    def __init__(self, blueprint: navai.NavMesh, lattice: Lattice, lighting: Lighting) -> None:
        self._world, self._lattice = navai.World(blueprint, threads=1), lattice
        self.lux = np.stack([lighting.lux(lattice.points + 0.67 * head * UP) for head in _HEADS])

    def along(self, sight: Sight, track: Track) -> Generator[None, None, Rates]:
        """The rates at each moment of a track. It yields after each that is new, to spread the work over steps."""
        if len(sight.known) > _MOST_KEPT:
            sight.known.clear()
        rows = []
        for moment, key in enumerate(map(tuple, np.round(track / _GRAIN).tolist())):
            if key not in sight.known:
                sight.known[key] = self._look(sight, track[moment])
                yield
            rows.append(sight.known[key])
        return np.array(rows)

    def _look(self, sight: Sight, pose: Vector) -> Rates:
        points, vision = self._lattice.points, sight.vision
        rates = np.zeros((2, len(points)), np.uint8)
        offsets = points - pose[:3]
        ranges = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        near = np.flatnonzero(ranges < max(vision.crouch.range, vision.walk.range) + _MARGIN_METRES)
        offsets, ranges = offsets[near], ranges[near]
        off_axis = np.abs((heading_of(offsets) - pose[3] + 180) % 360 - 180)
        off_axis = np.maximum(off_axis - pose[4], 0)
        beam = self._torchlight(ranges, off_axis) if sight.torch else 0 * ranges
        clear = np.zeros(len(near), np.bool_)
        for stance, view in enumerate((vision.crouch, vision.walk)):
            ways = offsets + (_HEADS[stance] - sight.eye_height) * UP
            close = (ranges < _ELBOW_ROOM[stance]) & sight.on_foot
            seen = close | (_in_view(ways, off_axis, view, sight) & (ranges < view.range + _MARGIN_METRES))
            unsure = seen & ~clear  # Where a crouched head shows, so does an upright one.
            clear[unsure] = self._clear(pose[:3] + sight.eye_height * UP, ways[unsure])
            seen &= clear
            seconds = np.interp(ranges[seen], (0, view.range), (vision.near_detection_time, vision.far_detection_time))
            filling = visibility(self.lux[stance, near[seen]] + beam[seen]) / np.maximum(seconds, 0.01)
            rates[stance, near[seen]] = np.minimum(100 * (filling + close[seen]), 255)
        # Neither the guard nor the thief will be exactly where this supposes, so a shadow's edge is not safe.
        np.maximum(rates, rates.take(self._lattice.neighbours, axis=1).max(axis=1) // 3, out=rates)
        return rates

    def _clear(self, eye: Vector, ways: Vector) -> NDArray[np.bool_]:
        reaches = np.linalg.norm(ways, axis=1) + 1e-3
        return ~self._world.raycasts(eye, ways + 1e-6, max_distance=reaches, scenery="opaque", agents=False).hit

    @staticmethod
    def _torchlight(ranges: Vector, off_axis: Vector) -> Vector:
        angles = np.radians(np.maximum(off_axis - _MARGIN_DEGREES, 0))
        chests = np.stack([ranges * np.sin(angles), 0.9 + 0 * ranges, ranges * np.cos(angles)], axis=1)
        return torchlight(np.zeros(3), np.array([0.0, 0.0, 1.0]), chests)


def _in_view(ways: Vector, off_axis: Vector, view: navai.StanceVision, sight: Sight) -> NDArray[np.bool_]:
    """Whether each is in the pyramid, give or take the margins."""
    level, angles, pitch = np.hypot(ways[:, 0], ways[:, 2]), np.radians(off_axis), math.radians(sight.pitch)
    ahead = level * np.cos(angles) * math.cos(pitch) + ways[:, 1] * math.sin(pitch)
    above = ways[:, 1] * math.cos(pitch) - level * np.cos(angles) * math.sin(pitch)
    across, up = (
        ahead * math.tan(math.radians(min(angle / 2 + _MARGIN_DEGREES, 89)))
        for angle in (view.horizontal_angle, view.vertical_angle)
    )
    inside: NDArray[np.bool_] = (level * np.sin(angles) <= across) & (np.abs(above) <= up + _MARGIN_METRES)
    return inside
