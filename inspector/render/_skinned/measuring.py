"""Measuring a character: how tall it stands, which way it faces and how far it goes in a cycle."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import navai
from navai._arguments import Floats
from navai.inspector.render._arrays import Integers

_MOST_POINTS = 100  # Of each primitive, which is plenty to follow a foot by.
_SOLE = 0.02  # Of the height: how far above the ground a point of a standing foot may be.
_WIDEST = 2.5  # Heights. A flat or long thing is scaled by its length, or it would be vast.


class Gait(NamedTuple):
    """What a walking or running clip does, in the model's units."""

    stride: float  # The ground covered in the whole clip; 0 if the feet do not move
    ahead: Floats | None  # The way that it goes, shape (3,), if that can be told
    drift: Floats  # How far the clip itself moves the body, shape (3,)
    soles: Floats  # Points under the feet, less the drift; shape (t, n, 3)


def trace(primitive: navai.RiggedPrimitive, pose: navai.Pose, rows: Integers) -> Floats:
    """Where some of a primitive's vertices are at each moment, shape (t, n, 3)."""
    morphed = np.tensordot(pose.weights[:, primitive.morphs], primitive.morph_offsets[:, rows], 1)
    matrices = np.einsum("nk,tnkij->tnij", primitive.joint_weights[rows], pose.joints[:, primitive.joints[rows], :3])
    placed: Floats = np.einsum("tnij,tnj->tni", matrices[..., :3], primitive.vertices[rows] + morphed)
    placed += matrices[..., 3]
    return placed


def tallest_frame(primitives: Sequence[navai.RiggedPrimitive], cycle: navai.Pose) -> int:
    """The frame of a walk at which one leg passes the other, which is the most like standing."""
    points = np.concatenate([trace(one, cycle, _thinned(np.arange(len(one.vertices)))) for one in primitives], axis=1)
    return int(np.ptp(points[..., 1], axis=1).round(4).argmax())


class Body:
    """A character's primitives, without what it holds, as they stand in one pose.

    Attributes:
        points: All their vertices, shape (n, 3).
        foot: The point on the ground under it, shape (3,).
        height: What an agent's height is matched to.
    """

    def __init__(self, primitives: Sequence[navai.RiggedPrimitive], standing: navai.Pose) -> None:
        placed = [trace(primitive, standing, np.arange(len(primitive.vertices)))[0] for primitive in primitives]
        self.points = np.concatenate(placed)
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        self.height = float(max(high[1] - low[1], (high - low).max() / _WIDEST))
        # The origin is where the animator put the feet, unless it is not even under the body.
        centred = (low[::2] < 0).all() and (high[::2] > 0).all()
        self.foot = np.where([False, True, False], low, 0 if centred else (low + high) / 2)
        self._soles = [
            (primitive, _thinned(np.flatnonzero(points[:, 1] <= low[1] + _SOLE * self.height)))
            for primitive, points in zip(primitives, placed, strict=True)
        ]

    def gait(self, cycle: navai.Pose) -> Gait:
        """Measure a clip from poses at even times, both ends included."""
        soles = np.concatenate([trace(primitive, cycle, rows) for primitive, rows in self._soles], axis=1)
        drift = (soles[-1] - soles[0]).mean(axis=0) * (1, 0, 1)
        if (distance := float(np.linalg.norm(drift))) > 0.1 * self.height:
            return Gait(distance, drift / distance, drift, soles - np.linspace(0, drift, len(soles))[:, None])
        # On the spot, a foot that is down slides back just as fast as the body would go.
        heights = (soles[1:, :, 1] + soles[:-1, :, 1]) / 2
        down = heights <= heights.min(axis=0) + 0.1 * np.ptp(heights, axis=0)
        slides = (np.diff(soles, axis=0) * (len(soles) - 1) * (1, 0, 1))[down]
        usual = np.median(slides, axis=0)
        speed = float(np.linalg.norm(usual))
        if speed > 0.05 * self.height and np.mean(slides @ usual > 0) > 0.8:
            return Gait(speed, -usual / speed, np.zeros(3), soles)
        # Legs that swing like pendulums are never planted. Each of the two takes one step to a cycle.
        swing = float(np.linalg.norm(np.ptp(soles[..., ::2], axis=0), axis=1).mean())
        return Gait(2 * swing if swing > 0.02 * self.height else 0.0, None, np.zeros(3), soles)

    def legs(self, model: navai.Model) -> list[int]:
        """The nodes from each foot up to the hips, which all the feet share and which are left out."""
        joints = [one.joints[rows, one.joint_weights[rows].argmax(axis=1)] for one, rows in self._soles]
        feet = {model.joint_nodes[joint] for joint in np.concatenate(joints)}
        above: Counter[int] = Counter()
        for node in feet:
            while node >= 0:
                above[node] += 1
                node = model.nodes[node].parent
        return [node for node, count in above.items() if count < len(feet)]


def lag(walk: Gait, run: Gait) -> float:
    """How far into the run, in cycles, the feet are where the walk starts. Out of step, the two would cancel."""
    count = len(run.soles) - 1
    walking = walk.soles[np.arange(count) * (len(walk.soles) - 1) // count, :, ::2]
    running = run.soles[:-1, :, ::2] - run.soles[:-1, :, ::2].mean(axis=0)
    return int(np.argmax([np.vdot(walking, np.roll(running, -shift, axis=0)) for shift in range(count)])) / count


def _thinned(rows: Integers) -> Integers:
    return rows[:: len(rows) // _MOST_POINTS + 1]
