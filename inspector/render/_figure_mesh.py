"""The built-in figure's model: tubes through rings, one unit tall and facing +Z. figure.vert knows its joints."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from navai.inspector.render._arrays import Singles
from navai.inspector.render._shapes import tube_triangles

DETAILS, SPECK = 4, 3
_HIPS, _CHEST, _HEAD, _ARM, _LEG, _GUN = range(6)
# A paint is an sRGB colour, and what multiplies it: nothing, the character's colour, skin or hair. Or else it glows.
_FIXED, _TINT, _SKIN, _HAIR, _GLOW = range(5)
# Cloth differs from one character to the next. The rest are parts that only some have, or that go with a gesture.
_CLOTH, _LONG_HAIR, _BEARD, _PHONE, _ROPE = range(5, 10)
Paint = tuple[float, float, float, int]
_SHIRT, _TRIM, _FLESH, _LOCKS = (1, 1, 1, _TINT), (0.62, 0.62, 0.62, _TINT), (1, 1, 1, _SKIN), (1, 1, 1, _HAIR)
_DARK, _STEEL, _GOLD = (0.13, 0.13, 0.16, _FIXED), (0.30, 0.31, 0.35, _FIXED), (0.95, 0.78, 0.30, _FIXED)
_WHITE, _BLOOD = (0.93, 0.92, 0.88, _FIXED), (0.42, 0.08, 0.08, _FIXED)
_TROUSERS = {
    "plain": (1, 1, 1, _CLOTH),
    "police": (0.6, 0.6, 0.55, _TINT),
    "guard": (0.45, 0.45, 0.48, _TINT),
    "zombie": (0.31, 0.27, 0.25, _FIXED),
}
_SQUARE = [(1, 1), (1, -1), (-1, -1), (-1, 1)]
_ROUNDED = [(0.6, 1), (1, 0.6), (1, -0.6), (0.6, -1), (-0.6, -1), (-1, -0.6), (-1, 0.6), (-0.6, 1)]
_TRIANGLE = [(0, 1.3), (1.2, -0.9), (-1.2, -0.9)]
_OUTLINES = _ROUNDED, [(x * 0.92, z * 0.92) for x, z in _SQUARE], _TRIANGLE, _TRIANGLE
_ELBOW, _KNEE, _ANKLE = 0.56, 0.24, 0.075
_UNIFORMED = "guard", "police"
# The strokes of each letter on a grid of 3 by 5: left, bottom, width and height.
_POLICE_LETTERS: list[list[tuple[float, float, float, float]]] = [
    [(0, 0, 1, 5), (1, 4, 2, 1), (1, 2, 2, 1), (2, 3, 1, 1)],
    [(0, 0, 1, 5), (2, 0, 1, 5), (1, 0, 1, 1), (1, 4, 1, 1)],
    [(0, 0, 1, 5), (1, 0, 2, 1)],
    [(1, 0, 1, 5)],
    [(0, 0, 1, 5), (1, 0, 2, 1), (1, 4, 2, 1)],
    [(0, 0, 1, 5), (1, 0, 2, 1), (1, 2, 1.5, 1), (1, 4, 2, 1)],
]


@dataclass(frozen=True)
class _Tube:
    """Rings are a height, a half width, a half depth and how far forward. Off centre, a tube comes as a pair."""

    limb: int
    paint: Paint
    rings: list[tuple[float, float, float, float]]
    x: float = 0.0
    square: bool = False
    fine: bool = False
    paired: bool = True


def _block(limb: int, paint: Paint, centre: tuple[float, float, float], size: tuple[float, float, float]) -> _Tube:
    x, y, z = centre
    rings = [(y + side * size[1] / 2, size[0] / 2, size[2] / 2, z) for side in (-1, 1)]
    return _Tube(limb, paint, rings, x, square=True)


def _detail(limb: int, paint: Paint, centre: tuple[float, float, float], size: tuple[float, float, float]) -> _Tube:
    """A single block that is seen only from close by."""
    return replace(_block(limb, paint, centre, size), fine=True, paired=False)


def _body(look: str) -> list[_Tube]:
    trousers, shoes = _TROUSERS[look], {"plain": _WHITE, "zombie": _FLESH}.get(look, _DARK)
    forearm = _SHIRT if look in _UNIFORMED else _FLESH
    head = [
        (0.745, 0.066, 0.066, 0.008),
        (0.775, 0.094, 0.09, 0.006),
        (0.93, 0.1, 0.094, 0.004),
        (0.965, 0.07, 0.07, 0),
    ]
    chest = [(0.455, 0.108, 0.074, 0), (0.56, 0.104, 0.074, 0.004), (0.69, 0.122, 0.076, 0), (0.735, 0.085, 0.052, 0)]
    return [
        _Tube(_HEAD, _FLESH, head),
        _Tube(_CHEST, _FLESH, [(0.72, 0.036, 0.036, 0), (0.77, 0.036, 0.036, 0)], fine=True),
        _Tube(_CHEST, _SHIRT, chest),
        _Tube(_HIPS, trousers, [(0.385, 0.098, 0.06, 0), (0.48, 0.1, 0.066, 0)], fine=True),
        _Tube(_LEG, trousers, [(0.05, 0.036, 0.038, 0), (_KNEE, 0.042, 0.046, 0.004), (0.46, 0.05, 0.058, 0)], 0.056),
        _Tube(_LEG, shoes, [(0, 0.044, 0.074, 0.026), (0.032, 0.044, 0.072, 0.026), (0.068, 0.04, 0.044, 0)], 0.056),
        _Tube(_ARM, _SHIRT, [(0.585, 0.036, 0.04, 0), (0.695, 0.04, 0.046, 0), (0.725, 0.024, 0.03, 0)], 0.15),
        _Tube(_ARM, forearm, [(0.44, 0.025, 0.027, 0), (_ELBOW, 0.03, 0.032, 0), (0.6, 0.03, 0.032, 0)], 0.15),
        _Tube(
            _ARM, _FLESH, [(0.385, 0.022, 0.026, 0), (0.41, 0.031, 0.036, 0), (0.455, 0.029, 0.033, 0)], 0.15, fine=True
        ),
        _detail(_HEAD, (0.93, 0.86, 0.84, _SKIN), (0, 0.832, 0.103), (0.024, 0.028, 0.02)),
        replace(_block(_HEAD, _FLESH, (0.102, 0.845, 0), (0.018, 0.04, 0.028)), fine=True),
    ]


def _plain() -> list[_Tube]:
    return [
        _Tube(_HEAD, _LOCKS, [(0.905, 0.107, 0.102, 0.002), (0.965, 0.104, 0.104, 0.006), (1, 0.066, 0.07, 0.004)]),
        _Tube(_HEAD, _LOCKS, [(0.8, 0.086, 0.034, -0.062), (0.91, 0.108, 0.052, -0.05)], fine=True),
        _block(_HEAD, _DARK, (0.04, 0.862, 0.096), (0.02, 0.034, 0.01)),
        _detail(_HEAD, (0.7, 0.5, 0.48, _SKIN), (0, 0.797, 0.095), (0.04, 0.008, 0.008)),
        _Tube(_CHEST, _TRIM, [(0.45, 0.112, 0.078, 0), (0.475, 0.111, 0.078, 0)], fine=True),
        _Tube(_CHEST, _TRIM, [(0.725, 0.058, 0.054, 0), (0.745, 0.05, 0.048, 0)], fine=True),
        _Tube(_HEAD, (1, 1, 1, _LONG_HAIR), [(0.71, 0.1, 0.04, -0.07), (0.92, 0.119, 0.078, -0.032)]),
        _detail(_HEAD, (1, 1, 1, _BEARD), (0, 0.768, 0.072), (0.12, 0.046, 0.06)),
        _detail(_ARM, (0.4, 0.55, 0.7, _PHONE), (-0.15, 0.385, 0.012), (0.022, 0.085, 0.044)),
        _Tube(_CHEST, (1, 0.82, 0.2, _ROPE), [(0.6, 0.176, 0.098, -0.014), (0.625, 0.18, 0.098, -0.014)]),
    ]


def _guard() -> list[_Tube]:
    return [
        _Tube(_HEAD, _TRIM, [(0.905, 0.105, 0.1, 0.004), (0.97, 0.12, 0.12, 0.012), (1, 0.1, 0.1, 0.012)]),
        _block(_HEAD, _DARK, (0, 0.908, 0.125), (0.15, 0.012, 0.07)),
        _detail(_HEAD, _GOLD, (0, 0.952, 0.127), (0.03, 0.03, 0.012)),
        _block(_HEAD, _DARK, (0.038, 0.866, 0.098), (0.058, 0.032, 0.012)),
        _Tube(_HEAD, _LOCKS, [(0.82, 0.088, 0.034, -0.06), (0.91, 0.104, 0.05, -0.048)], fine=True),
        _Tube(_CHEST, (0.5, 0.5, 0.52, _TINT), [(0.52, 0.109, 0.086, 0.003), (0.685, 0.112, 0.088, 0.002)], fine=True),
        _detail(_CHEST, _GOLD, (0.045, 0.655, 0.091), (0.024, 0.028, 0.008)),
        _Tube(_CHEST, _DARK, [(0.45, 0.113, 0.079, 0), (0.482, 0.112, 0.079, 0)], fine=True),
        _detail(_CHEST, _GOLD, (0, 0.466, 0.081), (0.036, 0.026, 0.008)),
        *_rifle(),
    ]


def _police() -> list[_Tube]:
    helmet = [(0.885, 0.116, 0.114, 0.0), (0.96, 0.116, 0.114, 0), (1.0, 0.086, 0.086, 0), (1.012, 0.04, 0.04, 0)]
    reflective, stripe, cell = (0.5, 0.5, 0.5, _GLOW), (0.42, 0.46, 0.1, _GLOW), 0.0078
    letters = [
        _detail(
            _CHEST,
            reflective,
            (side * cell * (4 * place + left + width / 2 - 11.5), 0.635 + cell * (bottom + height / 2), side * 0.099),
            (cell * width, cell * height, 0.004),
        )
        for place, strokes in enumerate(_POLICE_LETTERS)
        for left, bottom, width, height in strokes
        for side in (1, -1)
    ]
    return [
        _Tube(_HEAD, _TRIM, helmet),
        _Tube(_HEAD, _TRIM, [(0.8, 0.108, 0.066, -0.044), (0.89, 0.115, 0.074, -0.038)], fine=True),
        _Tube(_HEAD, reflective, [(0.92, 0.119, 0.117, 0), (0.936, 0.119, 0.117, 0)]),
        replace(_block(_HEAD, (0.2, 0.34, 0.46, _FIXED), (0, 0.866, 0.1), (0.17, 0.05, 0.03)), paired=False),
        _Tube(_CHEST, _DARK, [(0.47, 0.112, 0.097, 0), (0.705, 0.116, 0.097, 0)], square=True),
        _Tube(_CHEST, stripe, [(0.52, 0.115, 0.099, 0), (0.55, 0.116, 0.099, 0)], square=True),
        _Tube(_ARM, stripe, [(0.63, 0.041, 0.046, 0), (0.655, 0.042, 0.047, 0)], 0.15, fine=True),
        replace(_block(_LEG, _DARK, (0.056, 0.27, 0.04), (0.07, 0.055, 0.03)), fine=True),
        *letters,
        *_rifle(),
    ]


def _rifle() -> list[_Tube]:
    return [
        replace(_block(_GUN, _STEEL, (-0.03, 0.693, 0.225), (0.032, 0.05, 0.3)), paired=False),
        _detail(_GUN, _DARK, (-0.03, 0.7, 0.43), (0.016, 0.016, 0.14)),
        _detail(_GUN, _DARK, (-0.03, 0.635, 0.25), (0.022, 0.08, 0.036)),
        _detail(_GUN, _DARK, (-0.03, 0.727, 0.22), (0.014, 0.018, 0.07)),
    ]


def _zombie() -> list[_Tube]:
    eye = (1, 0.84, 0.35, _GLOW)
    scalp = [(0.89, 0.09, 0.07, -0.03), (0.95, 0.092, 0.08, -0.018), (0.985, 0.05, 0.05, -0.01)]
    return [
        _block(_HEAD, eye, (0.041, 0.868, 0.101), (0.024, 0.02, 0.01)),
        replace(_block(_HEAD, (0.4, 0.4, 0.42, _SKIN), (0.04, 0.868, 0.097), (0.046, 0.046, 0.008)), fine=True),
        _detail(_HEAD, (0.2, 0.04, 0.05, _FIXED), (0.004, 0.793, 0.095), (0.066, 0.034, 0.01)),
        _detail(_HEAD, _WHITE, (-0.012, 0.803, 0.099), (0.013, 0.014, 0.008)),
        _detail(_HEAD, _WHITE, (0.02, 0.783, 0.099), (0.013, 0.014, 0.008)),
        _Tube(_HEAD, _LOCKS, scalp, 0.016, paired=False),
        _detail(_CHEST, _BLOOD, (0.02, 0.66, 0.076), (0.05, 0.075, 0.008)),
        _detail(_CHEST, _FLESH, (-0.035, 0.52, 0.075), (0.05, 0.06, 0.008)),
        _detail(_CHEST, _SHIRT, (0.04, 0.44, 0.072), (0.045, 0.05, 0.008)),
        _detail(_CHEST, _BLOOD, (-0.02, 0.6, -0.071), (0.06, 0.05, 0.008)),
    ]


def _distant(look: str) -> list[_Tube]:
    """For a figure a few pixels tall. Its colour takes more of it, so that it can still be told from others."""
    top = {"plain": _LOCKS, "zombie": _FLESH}.get(look, _SHIRT)
    return [
        _Tube(_HEAD, _FLESH, [(0.75, 0.08, 0.08, 0), (0.93, 0.092, 0.088, 0)], square=True),
        _Tube(_HEAD, top, [(0.905, 0.098, 0.096, -0.002), (0.99, 0.08, 0.08, -0.002)], square=True),
        _Tube(_CHEST, _SHIRT, [(0.42, 0.105, 0.075, 0), (0.74, 0.125, 0.075, 0)], square=True),
        _Tube(_LEG, _TROUSERS[look], [(0, 0.04, 0.044, 0), (0.45, 0.052, 0.056, 0)], 0.056),
        _Tube(_ARM, _SHIRT, [(0.41, 0.03, 0.03, 0), (0.72, 0.042, 0.044, 0)], 0.15),
    ]


def _speck(look: str) -> list[_Tube]:
    """For a figure too small for its limbs to show: its colours, in the shares that the distant one has."""
    return [
        _Tube(_HEAD, _SHIRT if look in _UNIFORMED else _FLESH, [(0.75, 0.095, 0.095, 0), (0.99, 0.095, 0.095, 0)]),
        _Tube(_CHEST, _SHIRT, [(0.42, 0.16, 0.085, 0), (0.74, 0.18, 0.085, 0)], square=True),
        _Tube(_HIPS, _TROUSERS[look], [(0, 0.08, 0.06, 0), (0.45, 0.1, 0.06, 0)]),
    ]


def figure_mesh(look: str, detail: int) -> tuple[Singles, NDArray[np.uint32]]:
    """Vertices as position (3), paint (4), and limb, side and bend; and triangles. Detail 0 is the finest."""
    tubes = _body(look) + {"plain": _plain, "guard": _guard, "zombie": _zombie, "police": _police}[look]()
    tubes = (tubes, [tube for tube in tubes if not tube.fine], _distant(look), _speck(look))[detail]
    vertices: list[tuple[float, ...]] = []
    triangles: list[NDArray[np.int64]] = []
    for tube in tubes:
        outline = _SQUARE if tube.square else _OUTLINES[detail]
        for x in (tube.x, -tube.x) if tube.x and tube.paired else (tube.x,):
            triangles.append(_closed_tube(len(tube.rings), len(outline), bottom=detail < 2) + len(vertices))
            vertices += [
                (
                    x + across * width,
                    y,
                    forward + along * depth,
                    *tube.paint,
                    tube.limb,
                    np.sign(x),
                    _bend(tube.limb, y),
                )
                for y, width, depth, forward in tube.rings
                for across, along in outline
            ]
    return np.array(vertices, np.float32), np.concatenate(triangles).astype(np.uint32)


def _closed_tube(rings: int, sides: int, *, bottom: bool) -> NDArray[np.int64]:
    fan = np.array([(0, corner, corner + 1) for corner in range(1, sides - 1)])
    return np.concatenate([tube_triangles(rings, sides), fan + (rings - 1) * sides, *([fan[:, ::-1]] * bottom)])


def _bend(limb: int, height: float) -> float:
    """0 above the elbow or knee, a half at it, 1 below it and 2 in the foot."""
    if limb not in (_ARM, _LEG):
        return 0.0
    joint = _ELBOW if limb == _ARM else _KNEE
    return 2.0 if height < _ANKLE else 1.0 if height < joint else 0.5 if height == joint else 0.0
