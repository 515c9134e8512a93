"""The guns and the hands that hold them, in centimetres from the top of the grip."""

import functools
from dataclasses import dataclass

import navai
from navai.demos.kit.view.modelling import Sculpt, finish
from navai.inspector.render import Prop

Place = tuple[float, float, float]

_STEEL, _BLUED = finish(0.56, 0.58, 0.62, 0.35, 0.45), finish(0.30, 0.32, 0.36, 0.4, 0.4)
_BLACK, _WOOD = finish(0.15, 0.15, 0.16, 0.7), finish(0.50, 0.29, 0.15, 0.5)
_BRASS, _SHELL = finish(0.85, 0.66, 0.28, 0.35, 0.4), finish(0.70, 0.12, 0.10)
_GLOVE, _SKIN, _SLEEVE = finish(0.24, 0.22, 0.20, 0.9), finish(0.78, 0.57, 0.45, 0.8), finish(0.27, 0.33, 0.25, 1)
_SIGHT = navai.Material(colour=(0.0, 0.0, 0.0, 1.0), emission=(0.3, 1.6, 0.4))


@dataclass(frozen=True)
class GunModel:
    """A gun in parts that move. Places are in metres, with -Z ahead.

    Attributes:
        whole: All of it, with no hands.
        body: What does not move, with the right hand.
        action: The slide, bolt or pump, which a shot moves back by `travel`.
        magazine: What the left hand takes away and brings back in a reload.
        pumped: Whether the left hand works the action, after the shot.
        hold: Where the grip is, in the camera's space.
    """

    whole: Prop
    body: Prop
    action: Prop
    magazine: Prop
    left_hand: Prop
    muzzle: Place
    hold: Place
    travel: float
    pumped: bool = False


@functools.cache
def gun_model(name: str) -> GunModel:
    """The model for a `Gun.name`. One that is not known looks like a pistol."""
    return {"rifle": _rifle, "shotgun": _shotgun}.get(name, _pistol)()


def _parts(body: Sculpt, action: Sculpt, magazine: Sculpt, left_hand: Sculpt) -> tuple[Prop, Prop, Prop, Prop, Prop]:
    held = body.joined(_right_hand())
    return body.joined(action, magazine).prop(), held.prop(), action.prop(), magazine.prop(), left_hand.prop()


@functools.cache
def _right_hand() -> Sculpt:
    """Closed round a grip, with a finger on the trigger."""
    hand = Sculpt()
    hand.tube(_GLOVE, (1.4, -3.4, -1.6), (1.3, -7.4, -3.2), 2.7, 2.9, rounded=True)
    for number in range(3):
        up, ahead = -4.2 - 2.0 * number, 2.9 - 0.6 * number
        hand.tube(_GLOVE, (2.6, up, ahead - 4), (1.9, up, ahead), 1.1, rounded=True)
        hand.tube(_SKIN, (1.6, up, ahead + 0.3), (-1.7, up - 0.1, ahead - 0.3), 0.98, 0.9, rounded=True)
    hand.tube(_SKIN, (2.2, -1.8, 0), (0.6, -2.1, 4.6), 1.0, 0.85, rounded=True)
    hand.tube(_GLOVE, (0.2, -2.6, -3.6), (-2.0, -1.7, -1.0), 1.5, 1.15, rounded=True)
    hand.tube(_SKIN, (-2.0, -1.7, -1.0), (-2.2, -1.2, 2.4), 1.05, 0.9, rounded=True)
    _forearm(hand, (1.8, -6.6, -4.5), (13, -19, -34))
    return hand


def _forearm(hand: Sculpt, wrist: Place, elbow: Place) -> None:
    cuff = tuple(a + 0.17 * (b - a) for a, b in zip(wrist, elbow, strict=True))
    hand.tube(_GLOVE, wrist, cuff, 2.6, 2.7, rounded=True)
    hand.tube(_SLEEVE, cuff, elbow, 3.3, 3.7, 4.3, 4.6, 4.6)


def _left_hand(up: float, ahead: float, girth: float) -> Sculpt:
    """Cupped under a fore-end of some radius."""
    hand = Sculpt()
    hand.tube(_GLOVE, (-1.0, up - girth - 1, ahead + 1.5), (-2.0, up - girth - 1.6, ahead - 3), 2.5, 2.7, rounded=True)
    for number in range(4):
        along = ahead + 3.4 - 2.0 * number
        hand.tube(_SKIN, (girth, up - girth, along), (girth + 0.6, up + 0.6, along + 0.8), 1.0, 0.85, rounded=True)
    knuckle = (-girth - 0.9, up - 0.4, ahead + 0.5)
    hand.tube(_GLOVE, (-girth - 0.8, up - girth - 0.6, ahead - 3), knuckle, 1.7, 1.2, rounded=True)
    hand.tube(_SKIN, knuckle, (-girth - 0.4, up + 0.7, ahead + 4), 1.05, 0.9, rounded=True)
    _forearm(hand, (-2.6, up - girth - 2.4, ahead - 4.5), (-19, up - 24, ahead - 30))
    return hand


def _grip(gun: Sculpt, material: navai.Material) -> None:
    gun.slab(material, [(-2.2, 0), (2.6, 0), (0.4, -10.4), (-4.8, -10)], 3.0, bevel=0.6)
    gun.block(_BLUED, (0, -3.5, 4.4), (1.0, 0.45, 5.4))
    gun.block(_BLUED, (0, -1.8, 7.0), (1.0, 3.6, 0.45))
    gun.slab(_STEEL, [(3.4, 0), (4.2, 0), (4.8, -2.6), (4.3, -2.6)], 0.7, bevel=0.1)


def _sights(gun: Sculpt, up: float, rear: float, front: float) -> None:
    for right, ahead in ((-0.65, rear), (0.65, rear), (0.0, front)):
        gun.block(_BLACK, (right, up + 0.35, ahead), (0.6, 0.8, 0.9), 0.08)
        gun.block(_SIGHT, (right, up + 0.42, ahead - 0.45), (0.26, 0.26, 0.06), 0.01)


def _pistol() -> GunModel:
    body, slide, magazine = Sculpt(), Sculpt(), Sculpt()
    _grip(body, _WOOD)
    body.slab(_BLUED, [(-4.4, 0.6), (14.5, 0.6), (14.5, -0.6), (13, -1.0), (-2.5, -0.9)], 2.7)
    body.tube(_BLACK, (0, 2.1, 4), (0, 2.1, 17.2), 0.72)
    body.slab(_BLACK, [(-3.0, 0.6), (-3.0, 2.2), (-4.3, 3.0), (-4.6, 2.4)], 0.8, bevel=0.1)
    body.block(_BLACK, (-1.45, 0.1, 2.0), (0.4, 0.6, 2.6))
    slide.slab(_STEEL, [(-3.2, 0.6), (16.4, 0.6), (16.6, 3.0), (16.0, 3.6), (-2.6, 3.6)], 2.8, bevel=0.5)
    slide.block(_BLACK, (0.5, 3.25, 6.2), (1.9, 0.8, 3.6))
    slide.block(_BLUED, (0, 3.6, 12), (0.9, 0.2, 7), 0.05)
    for number in range(6):
        slide.block(_BLUED, (0, 1.9, -1.8 + 0.65 * number), (2.9, 1.9, 0.26), 0.05)
    _sights(slide, 3.6, -1.8, 15.2)
    magazine.slab(_BLUED, [(-1.4, -1), (1.6, -1), (0.0, -11.2), (-4.2, -10.8)], 2.1)
    parts = _parts(body, slide, magazine, _left_hand(-4.6, 1.5, 2.0))
    return GunModel(*parts, muzzle=(0, 0.021, -0.18), hold=(0.13, -0.115, -0.36), travel=0.035)


def _rifle() -> GunModel:
    body, bolt, magazine = Sculpt(), Sculpt(), Sculpt()
    _grip(body, _BLACK)
    body.slab(_BLUED, [(-6, -0.4), (19, -1.4), (19, 3.2), (-6, 3.2)], 3.8, bevel=0.35)
    body.slab(_STEEL, [(-6, 3.2), (19, 3.2), (19, 5.3), (-3, 5.3)], 3.4, bevel=0.9)
    body.slab(_WOOD, [(-6, 3.0), (-6, -0.6), (-30, -9), (-30, 1.5)], 3.6, bevel=0.8)
    body.slab(_WOOD, [(19, -1.4), (37, 0), (37, 3.2), (19, 3.2)], 4.4, bevel=1.0)
    body.tube(_WOOD, (0, 4.2, 23), (0, 4.2, 35), 1.6, 1.7, 1.5)
    body.block(_BLUED, (0, 2.8, 37.5), (3.6, 5.6, 1.4), 0.6)
    body.tube(_BLUED, (0, 4.3, 19), (0, 4.3, 45), 0.85)
    body.tube(_BLUED, (0, 2.0, 37), (0, 2.0, 56), 0.85)
    body.tube(_BLACK, (0, 2.0, 55), (0, 2.0, 60), 1.15)
    body.slab(_BLUED, [(50, 2), (53, 2), (52.4, 6.2), (51.2, 6.2)], 1.0, bevel=0.15)
    for number in range(9):
        body.block(_BLACK, (0, 5.5, 1 + 1.7 * number), (2.0, 0.55, 1.0), 0.1)
    for ahead, up in ((-3.5, 1.2), (3, 0.6), (16, 0.6), (17.2, 1.9)):
        body.tube(_STEEL, (-2.05, up, ahead), (2.05, up, ahead), 0.3)
    _sights(body, 5.9, 17.5, 51.8)
    body.block(_BLUED, (0, 5.5, 17.5), (2.4, 0.9, 2.2))
    bolt.block(_BLACK, (-1.8, 3.5, 11), (0.3, 1.0, 7))
    bolt.tube(_STEEL, (-1.5, 3.5, 13.5), (-3.6, 3.7, 13.5), 0.45, 0.6, rounded=True)
    magazine.slab(_BLACK, [(8.5, 0), (15, 0), (16.4, -8), (10, -9.5)], 2.5, bevel=0.4)
    magazine.slab(_BLACK, [(10, -9.3), (16.4, -7.8), (20, -15), (14.2, -18)], 2.5, bevel=0.4)
    parts = _parts(body, bolt, magazine, _left_hand(1.4, 28, 2.2))
    return GunModel(*parts, muzzle=(0, 0.02, -0.61), hold=(0.135, -0.135, -0.27), travel=0.06)


def _shotgun() -> GunModel:
    body, pump, shell = Sculpt(), Sculpt(), Sculpt()
    _grip(body, _WOOD)
    body.slab(_STEEL, [(-4, -0.4), (17, -1.2), (17, 4.6), (1, 4.6), (-4, 3)], 3.8, bevel=0.8)
    body.slab(_WOOD, [(-4, 2.8), (-4, -0.6), (-30, -10), (-30, 0.5)], 3.6, bevel=0.9)
    body.tube(_BLUED, (0, 3.2, 17), (0, 3.2, 62), 1.3)
    body.tube(_BLUED, (0, 0.4, 17), (0, 0.4, 55), 1.15)
    body.block(_BLACK, (0, 1.8, 52), (2.9, 5.6, 1.6), 0.9)
    body.block(_BLACK, (0, 4.7, 32), (0.8, 0.35, 58), 0.08)
    body.tube(_SIGHT, (0, 5.1, 60), (0, 5.1, 60.4), 0.28, rounded=True)
    body.block(_BLACK, (-2.1, 1.7, 8.3), (0.8, 2.4, 9.6))
    for number in range(4):
        ahead = 5 + 2.2 * number
        body.tube(_SHELL, (-2.9, -1.6, ahead), (-2.9, 3.0, ahead), 0.9)
        body.tube(_BRASS, (-2.9, 3.0, ahead), (-2.9, 4.0, ahead), 0.92, 0.92, 1.0)
    pump.tube(_WOOD, (0, 0.4, 26), (0, 0.4, 43), 2.0, 2.4, 2.4, 2.4, 2.0)
    for number in range(7):
        pump.tube(_BLACK, (0, 0.4, 30 + 1.5 * number), (0, 0.4, 30.3 + 1.5 * number), 2.44)
    shell.tube(_SHELL, (0, 0, 9), (0, 0, 14), 0.9)
    parts = _parts(body, pump, shell, _left_hand(0.4, 33, 2.3))
    return GunModel(*parts, muzzle=(0, 0.032, -0.63), hold=(0.135, -0.13, -0.27), travel=0.08, pumped=True)
