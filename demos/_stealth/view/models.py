"""The heist's props, in centimetres. Ahead is -Z."""

import functools
from itertools import pairwise

import numpy as np

from navai.demos.kit.view.modelling import Sculpt, finish
from navai.inspector.render import Prop

_IRON, _PALE, _WOOD = finish(0.14, 0.15, 0.17, 0.5), finish(0.85, 0.86, 0.84, 0.4), finish(0.45, 0.31, 0.18, 0.8)
_GOLD, _STEEL = finish(0.9, 0.7, 0.28, 0.35, 0.5), finish(0.36, 0.44, 0.42, 0.45)
_PAINTS = ((0.78, 0.16, 0.12), (0.95, 0.76, 0.2), (0.13, 0.3, 0.6), (0.92, 0.89, 0.8), (0.16, 0.45, 0.38))


@functools.cache
def bag() -> Prop:
    """A holdall, lying along X, with a rolled canvas poking out of it."""
    model, cloth, strap = Sculpt(), finish(0.24, 0.36, 0.3, 0.95), finish(0.85, 0.55, 0.15, 0.9)
    model.tube(cloth, (-24, 0, 0), (24, 0, 0), 14, 15, 15, 14, rounded=True)
    model.block(_PALE, (0, 14.8, 0), (50, 0.8, 1.4))
    model.tube(finish(0.88, 0.8, 0.62, 0.9), (12, 11, 0), (42, 19, 0), 3.6)
    for side in (-1, 1):
        model.tube(strap, (11 * side - 2, 0, 0), (11 * side + 2, 0, 0), 15.6)
        handle = [(-11, 11, 10 * side), (-7, 22, 2 * side), (7, 22, 2 * side), (11, 11, 10 * side)]
        for start, end in pairwise(handle):
            model.tube(strap, start, end, 1.2, rounded=True)
    return model.prop()


@functools.cache
def coin() -> Prop:
    """Larger than life, so that it can be found again."""
    model = Sculpt()
    model.tube(_GOLD, (0, -0.4, 0), (0, 0.4, 0), 3.6)
    return model.prop()


@functools.cache
def camera() -> Prop:
    """A camera's head, round its pivot."""
    model = Sculpt()
    model.block(_PALE, (0, -8, 6), (17, 17, 40), 2)
    model.block(_PALE, (0, 1.5, 12), (19, 2, 44), 0.6)
    model.tube(_IRON, (0, -8, 24), (0, -8, 32), 6, 6.8)
    model.tube(_IRON, (0, -2, 0), (0, 8, 0), 3)
    return model.prop()


@functools.cache
def pole() -> Prop:
    """For a camera that has no bracket. It hangs from the pivot to the ground."""
    model = Sculpt()
    model.tube(_IRON, (0, -260, -24), (0, 10, -24), 5, 3.5)
    model.tube(_IRON, (0, -260, -24), (0, -254, -24), 18, 12)
    model.tube(_IRON, (0, 8, -24), (0, 8, 0), 2.5, rounded=True)
    return model.prop()


@functools.cache
def easel() -> Prop:
    """Round the middle of the painting that it holds."""
    model = Sculpt()
    for foot in ((-45, -140, 4), (45, -140, 4), (0, -140, -38)):
        model.tube(_WOOD, foot, (foot[0] / 8, 66, -8), 2.6)
    model.block(_WOOD, (0, -46, 0), (104, 4, 14), 0.6)
    return model.prop()


@functools.cache
def painting(number: int) -> Prop:
    """Blocks of colour in a gilt frame, different for each number."""
    model, random = Sculpt(), np.random.default_rng(number)
    model.block(_GOLD, (0, 0, 0), (116, 88, 5), 1.5)
    model.block(_IRON, (0, 0, 1), (102, 74, 4))
    columns = np.array([-50, random.uniform(-30, -10), random.uniform(10, 30), 50])
    for left, right in pairwise(columns):
        split = random.uniform(-20, 20)
        for low, high in ((-36, split), (split, 36)):
            paint = finish(*_PAINTS[random.integers(len(_PAINTS))], 0.8)
            model.block(paint, ((left + right) / 2, (low + high) / 2, 2), (right - left - 2, high - low - 2, 3))
    return model.prop()


@functools.cache
def desk() -> Prop:
    """For a level that marks no console."""
    model = Sculpt()
    model.block(_IRON, (0, -55, 0), (50, 90, 34), 2)
    model.block(_PALE, (0, 12, -4), (62, 46, 10), 2)
    model.block(finish(0.2, 0.55, 0.75, 0.2), (0, 12, 1), (54, 38, 2))
    return model.prop()


@functools.cache
def bench() -> Prop:
    """Round the middle of its seat."""
    model = Sculpt()
    model.block(finish(0.5, 0.14, 0.16, 0.9), (0, -6, 0), (130, 12, 50), 3)
    for side in (-52, 52):
        model.block(_WOOD, (side, -28, 0), (8, 34, 44), 1)
    return model.prop()


@functools.cache
def safe() -> Prop:
    """A cabinet for one painting, round the middle of its front."""
    model = Sculpt()
    model.block(_STEEL, (0, -20, -56), (140, 180, 6), 1)
    model.block(_STEEL, (0, -80, -29), (140, 60, 58), 2)
    model.block(_STEEL, (0, 62, -29), (140, 16, 58), 2)
    for side in (-66, 66):
        model.block(_STEEL, (side, 2, -29), (8, 106, 58), 1)
    return model.prop()


@functools.cache
def safe_door() -> Prop:
    """Round its hinge."""
    model = Sculpt()
    model.block(_STEEL, (68, 2, -1), (134, 106, 6), 2)
    model.tube(_GOLD, (112, 0, 0), (112, 0, 7), 5)
    model.tube(_GOLD, (112, -16, 8), (112, 16, 8), 1.8, rounded=True)
    model.tube(_GOLD, (96, 0, 8), (128, 0, 8), 1.8, rounded=True)
    return model.prop()


@functools.cache
def drill_rig() -> Prop:
    """The plate that clamps to a door, and the rails that the drill runs on."""
    model = Sculpt()
    model.block(_IRON, (0, -16, 2), (44, 16, 5), 1)
    for side in (-15, 15):
        model.tube(_PALE, (side, -15, 0), (side, -15, 74), 1.5)
        model.tube(_IRON, (side, -15, 68), (side, -62, 2), 1.4)
        model.tube(_IRON, (side, -62, 0), (side, -62, 5), 6)
    return model.prop()


@functools.cache
def drill() -> Prop:
    """With the tip of its bit at the origin."""
    model, paint = Sculpt(), finish(0.95, 0.68, 0.1, 0.45)
    model.tube(_PALE, (0, 0, 0), (0, 0, 26), 1.2, 2, 2, 2)
    model.tube(_IRON, (0, 0, 22), (0, 0, 34), 3.5, 6)
    model.block(paint, (0, 1, 51), (21, 24, 36), 3)
    model.block(_IRON, (0, -14, 50), (36, 6, 20), 1)
    model.tube(_IRON, (0, 1, 68), (0, 1, 76), 9, 7.5)
    model.tube(_IRON, (-20, 6, 62), (20, 6, 62), 2, rounded=True)
    for ahead in (40, 45, 50):
        model.block(_IRON, (0, 2, ahead), (21.6, 12, 2))
    return model.prop()


@functools.cache
def keycard() -> Prop:
    """Larger than life, so that it shows on a belt."""
    model = Sculpt()
    model.block(finish(0.35, 0.9, 0.45), (0, 0, 0), (9, 13, 1.2), 0.4)
    model.block(_PALE, (0, 2, 0), (5.5, 5, 1.5))
    model.block(_IRON, (0, -3.6, 0), (9.2, 1.6, 1.5))
    return model.prop()


@functools.cache
def pager() -> Prop:
    """Lying on its back."""
    model = Sculpt()
    model.block(_IRON, (0, 0, 0), (9, 4, 15), 1)
    model.block(finish(0.5, 0.8, 0.45), (0, 2, 2), (6.5, 0.6, 6))
    model.tube(_IRON, (3, 0, 7), (3, 0, 17), 0.6)
    return model.prop()


@functools.cache
def mask() -> Prop:
    """A fox's face that looks along X, in a gloved hand."""
    model, fur, glove = Sculpt(), finish(0.95, 0.45, 0.12, 0.5), finish(0.1, 0.1, 0.12, 0.9)
    model.slab(_PALE, [(0, -12), (9.5, -2.5), (9, 6), (4, 9.5), (-4, 9.5), (-9, 6), (-9.5, -2.5)], 1.6, bevel=0.6)
    model.slab(fur, [(0, -8), (4, 3), (3.6, 9.3), (-3.6, 9.3), (-4, 3)], 1.4, 0.8, 0.5)
    model.tube(_IRON, (1, -8, 0), (2.4, -8.3, 0), 1.4, rounded=True)
    for side in (-1, 1):
        model.slab(fur, [(3.5 * side, 9), (9 * side, 5.5), (9.6 * side, 15)], 1.4, bevel=0.4)
        model.slab(_IRON, [(2.4 * side, 0), (6 * side, -0.4), (7.8 * side, 3.4), (4 * side, 2.8)], 3.2)
    model.tube(glove, (0, -10, 4), (0, -15, 7), 2.6, 3.6, rounded=True)
    model.tube(glove, (0, -15, 7), (0, -42, 20), 3, 4.6)
    return model.prop()
