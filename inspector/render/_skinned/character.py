"""A glTF model as a figure."""

import difflib
import os
import reprlib
import weakref
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_coordinates, as_number
from navai.inspector.render._animator import Timing
from navai.inspector.render._arrays import Singles
from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import Gpu
from navai.inspector.render._skinned.baked_clips import ClipBaker
from navai.inspector.render._skinned.drawing import Uploaded
from navai.inspector.render._skinned.names import ROLES, choose_clips, held_nodes, spare_weapons
from navai.inspector.render._skinned.pacing import pace
from navai.inspector.render._skinned.packing import pack

_LONGEST_ATTACK = 1.0  # Seconds. A longer clip is hurried, or the blow would land long before it was seen to.
_ATTACK_RESTARTS = 0.95  # A burst of shots lets the clip play out, or it would never get past its first frames.


class Character:
    """An animated glTF model, for `Renderer.add_characters` and `Animator`. Make it once and keep it.

    It is scaled to each character's height, and its clips play at the rate that matches its stride to their speed.

    Args:
        source: A .gltf or .glb file, or a model from `navai.load_model`.
        clips: The clip for any of "idle", "walk", "run", "attack" and "death"; the rest are chosen by their names.
            None, or no likely name, gives a stand-in, such as toppling over for death.
        forward: The way that it faces in its file. By default, the way that its feet walk, or else +Z.
        tint: From 0 to 1: how strongly each character's `colour` dyes the model's own.
    """

    def __init__(
        self,
        source: "str | os.PathLike[str] | navai.Model",
        *,
        clips: Mapping[str, str | None] | None = None,
        forward: ArrayLike | None = None,
        tint: float = 0.0,
    ) -> None:
        tint, ahead = as_number("tint", tint, least=0, most=1), None if forward is None else _as_forward(forward)
        self._model = model = source if isinstance(source, navai.Model) else navai.load_model(source)
        self._clips = choose_clips(model.clips) | _as_clips({} if clips is None else clips, model)
        spare, held = spare_weapons(model, self._clips["attack"]), held_nodes(model)
        rigs = [rig for rig in model.primitives if rig.triangle_nodes[0] not in spare]
        baker = ClipBaker(model, [rig for rig in rigs if rig.triangle_nodes[0] not in held] or rigs, self._clips, ahead)
        baked = baker.make()
        self._pacing = pace(baked)
        self._packed = pack(model, rigs, baker.body.legs(model), baked, self._pacing, tint)
        attack = min(baked["attack"].seconds, _LONGEST_ATTACK)
        self._timing = Timing(self._cadence, attack, baked["death"].seconds, _ATTACK_RESTARTS)
        self._uploaded: weakref.WeakKeyDictionary[Gpu, Uploaded] = weakref.WeakKeyDictionary()

    @property
    def model(self) -> navai.Model:
        """What it was made from."""
        return self._model

    @property
    def clips(self) -> Mapping[str, str | None]:
        """The clip that plays each role; None where a stand-in does."""
        return dict(self._clips)

    @property
    def _pace(self) -> Timing:
        """For `Animator`."""
        return self._timing

    def _gather(self, gpu: Gpu, frame: Frame, rows: Singles) -> None:
        """For `Renderer`."""
        if gpu not in self._uploaded:
            self._uploaded[gpu] = Uploaded(gpu, self._packed)
        self._uploaded[gpu].gather(frame, rows)

    def _cadence(self, speeds: Singles, heights: Singles) -> Singles:
        relative = speeds / np.maximum(heights, 1e-6)
        return np.interp(relative, self._pacing.speeds, self._pacing.cadences).astype(np.float32)

    def __repr__(self) -> str:
        return (
            f"<Character {self._model.source!r}: {', '.join(f'{role}={clip!r}' for role, clip in self._clips.items())}>"
        )


def _as_forward(value: ArrayLike) -> Floats:
    forward = as_coordinates("forward", value)
    if not forward[::2].any():
        raise navai.ArgumentError(f"forward must be a level direction, such as (0, 0, -1), not {reprlib.repr(value)}")
    return forward


def _as_clips(clips: object, model: navai.Model) -> dict[str, str | None]:
    if not isinstance(clips, Mapping) or not clips.keys() <= ROLES.keys():
        raise navai.ArgumentError(f"clips must map some of {', '.join(ROLES)} to names, not {reprlib.repr(clips)}")
    names = list(model.clips)
    for role, name in clips.items():
        if name is not None and name not in names:
            likeliest = difflib.get_close_matches(str(name), names, 8, 0)
            choices = f"the likeliest of its {len(names)} are {likeliest}" if names else "it has none"
            raise navai.ArgumentError(f"clips[{role!r}] is {name!r}, which is no clip of {model.source}; {choices}")
    return dict(clips)
