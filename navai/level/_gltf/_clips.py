"""Animation clips: keyframes, and sampling between them."""

from typing import NamedTuple

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._gltf._accessors import Accessors
from navai.level._gltf._fields import Fields

_KINDS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
_INTERPOLATIONS = ("LINEAR", "STEP", "CUBICSPLINE")


class Channel(NamedTuple):
    """One property of one node, through time."""

    node: int  # Its index in the document
    path: str
    interpolation: str
    times: Floats  # (keys,)
    values: Floats  # (keys, 1, width); or (keys, 3, width) for a spline's in-tangent, value and out-tangent

    def sample(self, times: Floats) -> Floats:
        """Its values, shape (t, width). The first and last keys hold outside their times."""
        last = len(self.times) - 1
        before = (np.searchsorted(self.times, times, side="right") - 1).clip(0, last)
        after = np.minimum(before + 1, last)
        start: Floats = self.values[before]
        end: Floats = self.values[after]
        span = (self.times[after] - self.times[before])[:, None]
        share: Floats = ((times - self.times[before])[:, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
        if self.interpolation == "STEP":
            return start[:, 0]
        if self.interpolation == "CUBICSPLINE":
            return _hermite(start[:, 1], span * start[:, 2], end[:, 1], span * end[:, 0], share)
        if self.path == "rotation":
            return _slerp(start[:, 0], end[:, 0], share)
        return start[:, 0] + share * (end[:, 0] - start[:, 0])


def name_clips(document: Fields) -> dict[str, Fields]:
    """The document's animations, under names that differ."""
    clips: dict[str, Fields] = {}
    for index, animation in enumerate(document.children("animations")):
        name = animation.text("name") or f"clip_{index}"
        while name in clips:
            name += f"_{index}"
        clips[name] = animation
    return clips


def clip_duration(animation: Fields, accessors: Accessors) -> float:
    """The time of a clip's last key, in seconds. Only the times are decoded."""
    inputs = {accessors.find(sampler, "input").place: sampler for sampler in animation.children("samplers")}
    return max((float(_key_times(sampler, accessors)[-1]) for sampler in inputs.values()), default=0.0)


def read_channels(animation: Fields, accessors: Accessors, node_count: int) -> list[Channel]:
    """A clip's channels. Those that move something other than a node are left out."""
    samplers, channels = animation.children("samplers"), []
    for channel in animation.children("channels"):
        target = channel.child("target")
        if "node" not in target or (path := target.text("path")) not in _KINDS:
            continue
        sampler = samplers[channel.index("sampler", len(samplers), "samplers")]
        interpolation = sampler.choice("interpolation", _INTERPOLATIONS, "LINEAR")
        times, values = _key_times(sampler, accessors), accessors.floats(sampler, "output", _KINDS[path])
        accessors.buffers.reserve(sampler.place, times.nbytes + values.nbytes)
        rows = len(times) * (3 if interpolation == "CUBICSPLINE" else 1)
        if len(values) != rows and (path != "weights" or not len(values) or len(values) % rows):
            raise LevelError(f"{sampler.place} has {len(values):,} values for {len(times):,} {interpolation} keys")
        keys = values.reshape(len(times), rows // len(times), -1)
        channels.append(Channel(target.index("node", node_count, "nodes"), path, interpolation, times, keys))
    return channels


def _key_times(sampler: Fields, accessors: Accessors) -> Floats:
    times = accessors.floats(sampler, "input", "SCALAR")[:, 0]
    if not len(times) or times[-1] < 0 or (np.diff(times) < 0).any():
        raise LevelError(f"{sampler.place_of('input')} must hold at least one time, and its times must increase from 0")
    return times


def _hermite(start: Floats, leaving: Floats, end: Floats, arriving: Floats, share: Floats) -> Floats:
    rest = 1 - share
    return rest**2 * ((1 + 2 * share) * start + share * leaving) + share**2 * ((1 + 2 * rest) * end - rest * arriving)


def _slerp(start: Floats, end: Floats, share: Floats) -> Floats:
    """The short way round, at an even rate. The results are not of unit length."""
    cosine = np.einsum("ti,ti->t", start, end)[:, None]
    turn = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    # sinc keeps the two weights in proportion as the angle goes to nothing.
    leaving, arriving = (1 - share) * np.sinc((1 - share) * turn), share * np.sinc(share * turn)
    turned: Floats = leaving * start + np.where(cosine < 0, -arriving, arriving) * end
    return turned
