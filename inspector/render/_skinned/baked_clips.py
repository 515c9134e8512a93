"""Baked clips: each role's animation or a stand-in, on a body one unit tall that faces +Z from the origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

import navai
from navai._arguments import Floats
from navai.inspector.render._props import transforms
from navai.inspector.render._skinned.measuring import Body, Gait, lag, tallest_frame

_FRAMES_A_SECOND, _FEWEST_FRAMES, _MOST_FRAMES = 60, 32, 400
_BRIEFEST = 0.1  # Seconds. A clip of one key is a pose, and has no length of its own.


@dataclass(frozen=True)
class BakedClip:
    """Poses at even times, both ends included."""

    seconds: float
    joints: Floats  # (frames, joints, 4, 4)
    weights: Floats  # (frames, weights)
    stride: float = 0.0  # Heights of ground covered; 0 if unknown
    start: float = 0.0  # How far into it, from 0 to 1, a cycle begins


class ClipBaker:
    """Makes the baked clips of one model.

    Attributes:
        body: Its measurements.
    """

    def __init__(
        self,
        model: navai.Model,
        primitives: Sequence[navai.RiggedPrimitive],
        clips: Mapping[str, str | None],
        forward: Floats | None,
    ) -> None:
        self._model, self._clips = model, clips
        walk, run = clips["walk"] or clips["run"], clips["run"] or clips["walk"]
        self._poses = {name: model.pose(name, self._times(name)) for name in {*clips.values(), walk, run} if name}
        if clips["idle"] or not walk:
            self._standing = model.pose(clips["idle"])
        else:
            self._standing = model.pose(walk, self._times(walk)[tallest_frame(primitives, self._poses[walk])])
        self.body = Body(primitives, self._standing)
        if not self.body.height > 0:
            raise navai.LevelError(f"{model.source} has no size as it stands; check the scale of its nodes")
        self._gaits = [(name, self.body.gait(self._poses[name])) for name in (walk, run) if name]
        self._upright = self._find_upright(forward)

    def make(self) -> dict[str, BakedClip]:
        """The baked clips, by role."""
        idle = self._played("idle") or self._still(1.0)
        walk, run = self._moving() or (self._waddle(),) * 2
        attack, death = self._played("attack") or self._lunge(), self._played("death") or self._topple()
        return {"idle": idle, "walk": walk, "run": run, "attack": attack, "death": death}

    def _times(self, name: str) -> Floats:
        seconds = self._model.clips[name]
        return np.linspace(0, seconds, round(min(max(seconds * _FRAMES_A_SECOND, _FEWEST_FRAMES), _MOST_FRAMES)) + 1)

    def _find_upright(self, forward: Floats | None) -> Floats:
        """glTF says that a model faces +Z, but many do not, and their feet show it."""
        if forward is not None:
            yaw = np.degrees(np.arctan2(forward[0], forward[2]))
        else:
            ahead = next((gait.ahead for _, gait in self._gaits if gait.ahead is not None), (0, 0, 1))
            yaw = 90 * round(np.degrees(np.arctan2(ahead[0], ahead[2])) / 90)
        upright: Floats = transforms(yaw=-yaw, scale=1 / self.body.height)[0] @ transforms(-self.body.foot)[0]
        return upright

    def _bake(self, name: str) -> BakedClip:
        pose = self._poses[name]
        return BakedClip(max(self._model.clips[name], _BRIEFEST), self._upright @ pose.joints, pose.weights)

    def _played(self, role: str) -> BakedClip | None:
        return self._bake(name) if (name := self._clips[role]) else None

    def _moving(self) -> tuple[BakedClip, BakedClip] | None:
        if not self._gaits:
            return None
        walk, run = (self._on_the_spot(name, gait) for name, gait in self._gaits)
        return walk, replace(run, start=lag(*(gait for _, gait in self._gaits)))

    def _on_the_spot(self, name: str, gait: Gait) -> BakedClip:
        """The agent moves the body, so a clip that does so too is held back."""
        clip = self._bake(name)
        back = transforms(np.linspace(0, -self._upright[:3, :3] @ gait.drift, len(clip.joints)))
        return replace(clip, joints=back[:, None] @ clip.joints, stride=gait.stride / self.body.height)

    def _still(self, seconds: float, moves: Floats | None = None) -> BakedClip:
        """The standing body, moved whole by a matrix for each frame."""
        moves = transforms(np.zeros((2, 3))) if moves is None else moves
        joints = moves[:, None] @ self._upright @ self._standing.joints
        return BakedClip(seconds, joints, self._standing.weights.repeat(len(moves), axis=0))

    def _waddle(self) -> BakedClip:
        sway = np.sin(np.linspace(0, 2 * np.pi, _FEWEST_FRAMES + 1))
        return self._still(0.9, transforms(np.outer(sway**2, (0, 0.03, 0)), pitch=4, roll=5 * sway))

    def _lunge(self) -> BakedClip:
        reach = np.interp(np.linspace(0, 1, _FEWEST_FRAMES + 1), (0, 0.3, 0.5, 1), (0, -0.4, 1, 0))
        return self._still(0.6, transforms(np.outer(reach, (0, 0, 0.1)), pitch=20 * reach))

    def _topple(self) -> BakedClip:
        """Over backwards with a small bounce, to lie on the ground about where it stood."""
        time = np.linspace(0, 1, _FEWEST_FRAMES + 1)
        fall = np.minimum(time / 0.7, 1) ** 2 - 0.06 * np.sin(np.pi * np.maximum(time - 0.7, 0) / 0.3)
        moves = transforms(np.outer(fall, (0, 0, 0.45)), pitch=-90 * fall)
        heights = (moves @ self._upright)[:, 1]
        moves[:, 1, 3] -= (heights[:, :3] @ self.body.points.T).min(axis=1) + heights[:, 3]
        return self._still(0.9, moves)
