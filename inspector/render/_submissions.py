"""What has been added to the next frame. Each function checks and copies its arrays, and touches no GPU."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.inspector.render._arrays import Singles, as_colours, as_rows, fill, remembered
from navai.inspector.render._batches import Batch
from navai.inspector.render._characters import Crowd
from navai.inspector.render._labels import Labels
from navai.inspector.render._props import Placed


@dataclass
class Submitted:
    """What has been added since the last draw."""

    crowds: list[Crowd] = field(default_factory=list)
    props: list[Placed] = field(default_factory=list)
    lights: list[Singles] = field(default_factory=list)
    kept_batches: list[Batch] = field(default_factory=list)
    passing_batches: list[Batch] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    particles: list[Singles] = field(default_factory=list)


def prop_rows(matrices: ArrayLike, colour: ArrayLike, emission: ArrayLike) -> Singles:
    """17 floats for each: three rows of its matrix; colour, alpha; emission."""
    places = as_rows("matrices", matrices, 4, 4)
    rows = _painted_props(len(places), colour, emission)
    rows[:, :12] = places.reshape(-1, 16)[:, :12]
    return rows


@remembered
def _painted_props(count: int, colour: ArrayLike, emission: ArrayLike) -> Singles:
    rows = np.empty((count, 17), np.float32)
    fill(rows[:, 12:16], "colour", as_colours(colour))
    fill(rows[:, 16], "emission", emission)
    return rows


def make_labels(points: ArrayLike, texts: str | Sequence[str], colour: ArrayLike, size: ArrayLike) -> Labels:
    places = as_rows("points", points, 3)
    words = [texts] * len(places) if isinstance(texts, str) else texts
    if not hasattr(words, "__len__") or len(words) != len(places):
        raise navai.ArgumentError(f"texts must be one string, or {len(places):,}, not {reprlib.repr(texts)}")
    rows = np.empty((len(places), 8), np.float32)
    rows[:, :3] = places
    fill(rows[:, 3:7], "colour", as_colours(colour))
    fill(rows[:, 7], "size", size)
    return Labels(rows, list(map(str, words)))


@remembered
def particle_rows(
    count: int, size: ArrayLike, colour: ArrayLike, glow: ArrayLike, stretch: ArrayLike, columns: int = 12
) -> Singles:
    """12 floats for each: position, which is left at 0, size; sRGB colour, alpha; stretch, glow."""
    rows = np.zeros((count, columns), np.float32)
    fill(rows[:, 3], "size", size)
    fill(rows[:, 4:8], "colour", as_colours(colour))
    fill(rows[:, 8:11], "stretch", stretch)
    fill(rows[:, 11], "glow", glow)
    return rows
