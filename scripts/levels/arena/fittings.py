"""A map in the making, and the parts that its rooms share. A part is modelled facing +Z, and turned by `yaw`."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from scripts.levels.arena.brushes import Brush, Entity, Texture, box, drum, point, slab, words
from scripts.levels.arena.textures import BULB, CONCRETE, CRATE, DOOR, EMBERS, HAZARD, METAL, STRIP, TREAD, sign

Opening = tuple[float, float, float]  # From and to, along a wall, and its height.
Colour = tuple[float, float, float]
Place = tuple[float, float, float]

FIRE: Colour = (1.0, 0.7, 0.42)
ICE: Colour = (0.55, 0.82, 1.0)
DOORWAY: Opening = (-2, 2, 3.25)
_FALLOFF = 0.7  # Under 1, a light reaches further than it would in Quake.


class Site:
    """The world's brushes, and the other entities."""

    def __init__(self) -> None:
        self.brushes: list[Brush] = []
        self.entities: list[Entity] = []

    def add(self, brushes: Iterable[Brush], at: ArrayLike = (0, 0, 0), yaw: float = 0) -> None:
        self.brushes += [brush.placed(at, yaw) for brush in brushes]

    def light(self, at: ArrayLike, colour: Colour, strength: float, **keys: object) -> None:
        self.entities.append(point("light", at, None, light=strength, wait=_FALLOFF, _color=words(colour), **keys))

    def wall(
        self, at: ArrayLike, yaw: float, half: float, height: float, texture: Texture, openings: Sequence[Opening] = ()
    ) -> None:
        """A metre thick behind `at`, and `half` long each way, with a plinth and a cornice."""
        edges = [-half - 1, *(edge for opening in openings for edge in opening[:2]), half + 1]
        parts = [box((start, top, -1), (end, height, 0), texture) for start, end, top in openings]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            parts.append(box((start, 0, -1), (end, height, 0), texture))
            plinth = [(0, 0), (0.125, 0), (0.125, 0.875), (0, 1)]
            parts.append(slab(CONCRETE, max(start, -half), min(end, half), plinth))
        parts.append(
            slab(CONCRETE, -half, half, [(0, height - 0.75), (0.375, height - 0.375), (0.375, height), (0, height)])
        )
        self.add(parts, at, yaw)

    def torch(self, at: ArrayLike, yaw: float, height: float) -> None:
        """A pilaster, with a fire in a bowl on it."""
        bowl = [drum(METAL, 2.5, 2.75, 0.09375, 0.21875), drum(EMBERS, 2.75, 2.78125, 0.15625)]
        parts = [
            box((-0.5, 0, 0), (0.5, height, 0.25), CONCRETE),
            box((-0.125, 2, 0.25), (0.125, 2.625, 0.28125), METAL),
            slab(METAL, -0.03125, 0.03125, [(0.25, 2.125), (0.78125, 2.5), (0.65625, 2.5), (0.25, 2.25)]),
            *(part.placed((0, 0, 0.75)) for part in bowl),
        ]
        self.add(parts, at, yaw)
        self.light(_ahead(at, yaw, 0.75, 3.125), FIRE, 330, role="torch", flicker=0.55)

    def strip_light(self, at: ArrayLike, yaw: float, strength: float = 250) -> None:
        """A cold tube on a wall."""
        parts = [
            box((-0.875, 0, 0), (0.875, 0.25, 0.125), METAL),
            box((-0.75, 0.0625, 0.125), (0.75, 0.1875, 0.1875), STRIP),
        ]
        self.add(parts, at, yaw)
        self.light(_ahead(at, yaw, 1.25, 0), ICE, strength)

    def pendant(self, at: Place) -> None:
        """A lamp that hangs from the roof, and throws a pool of light."""
        shade = [drum(METAL, -2, -1.625, 0.5, 0.125), drum(BULB, -2.0625, -2, 0.34375)]
        self.add([box((-0.03125, -1.625, -0.03125), (0.03125, 0, 0.03125), METAL), *shade], at)
        self.light((at[0], at[1] - 2.25, at[2]), (1, 0.9, 0.76), 560, mangle="0 -90 0", angle=140)

    def sign(self, at: ArrayLike, yaw: float, text: str, ink: str = "#7fe3ff") -> None:
        """A lit board, three metres wide, whose bottom edge is at `at`."""
        parts = [box((-1.5, 0, 0.0625), (1.5, 0.75, 0.09375), sign(text, ink))]
        self.add([*parts, box((-1.5625, -0.0625, 0), (1.5625, 0.8125, 0.0625), METAL)], at, yaw)

    def door(self, name: str, at: ArrayLike, yaw: float) -> None:
        """It rises into the wall whose middle is at `at`, from a frame of steel."""
        left, right, top = DOORWAY
        leaf = box((left, 0, -0.125), (right, top, 0.125), DOOR).placed(at, yaw)
        self.entities.append(Entity({"classname": "func_door", "targetname": name, "angle": -1}, [leaf]))
        frame = [box((left - 0.375, top - 0.03125, -0.6875), (right + 0.375, top + 0.375, 0.6875), METAL)]
        frame += [box((x, 0, -0.6875), (x + 0.40625, top, 0.6875), METAL) for x in (left - 0.375, right - 0.03125)]
        self.add([*frame, box((left, -1, -0.5), (right, 0, 0.5), HAZARD)], at, yaw)

    def column(self, x: float, z: float, height: float, texture: Texture) -> None:
        parts = [
            drum(CONCRETE, 0, 0.875, 1),
            drum(CONCRETE, 0.875, 1.125, 1, 0.875),
            drum(texture, 1.125, height - 1, 0.875),
        ]
        parts += [drum(METAL, 3.5, 3.75, 0.90625), drum(CONCRETE, height - 1, height, 0.875, 1.375)]
        self.add(parts, (x, 0, z))

    def barrier(self, x: float, z: float, yaw: float) -> None:
        """High enough to crouch behind, and low enough to shoot over."""
        body = slab(CONCRETE, -1.5, 1.5, [(-0.4375, 0), (0.4375, 0), (0.25, 1.0625), (-0.25, 1.0625)])
        self.add([body, box((-1.5, 1.0625, -0.25), (1.5, 1.25, 0.25), HAZARD, TREAD)], (x, 0, z), yaw)

    def crates(self, x: float, z: float, yaw: float = 0) -> None:
        """Two side by side, and a smaller one on top."""
        parts = [box((left, 0, -0.75), (left + 1.5, 1.5, 0.75), CRATE) for left in (-1.5625, 0.0625)]
        self.add([*parts, box((-1.25, 1.5, -0.5), (-0.25, 2.5, 0.5), CRATE)], (x, 0, z), yaw)


def _ahead(at: ArrayLike, yaw: float, distance: float, up: float) -> ArrayLike:
    return np.add(at, (distance * np.sin(np.radians(yaw)), up, distance * np.cos(np.radians(yaw))))
