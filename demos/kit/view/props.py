"""Models that any game may need."""

import functools
import itertools

import numpy as np

from navai.demos.kit.view.modelling import Sculpt, finish
from navai.inspector.render import Prop


@functools.cache
def crate() -> Prop:
    """A slatted box, one metre a side."""
    box, slats, frame = Sculpt(), finish(0.58, 0.43, 0.27, 0.9), finish(0.42, 0.30, 0.19, 0.9)
    for up in (-33, -11, 11, 33):
        box.block(slats, (0, up, 0), (94, 21, 94), 1.2)
    box.block(slats, (0, 0, 0), (90, 95, 90))
    for axis, first, second in itertools.product(range(3), (-44, 44), (-44, 44)):
        box.block(frame, np.roll((0, first, second), axis), np.roll((99 - axis, 12, 12), axis), 1)
    return box.prop()
