"""The sky, and the light that comes from it."""

import math
from dataclasses import dataclass
from typing import Self

import navai
from navai._arguments import as_coordinates, as_number
from navai.inspector.render._arrays import as_colours

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Sky:
    """The sun or moon, the backdrop, ambient light and fog. Vary a preset with `dataclasses.replace`.

    Attributes:
        sun_direction: Towards the sun.
        sun_colour: sRGB from 0 to 1, as are all the colours.
        sun_intensity: At 3.14, a white surface that faces the sun is white. At 0 there are no sun shadows to draw.
        zenith: The backdrop overhead.
        horizon: The backdrop at eye level, and the fog.
        ground: The backdrop below the horizon.
        ambient_colour: The light from above, in shade.
        bounce_colour: The light from below.
        ambient_intensity: Multiplies both.
        fog_distance: Metres into the level at which fog hides half of a surface; infinite for none.
        stars: Their brightness, from 0 to 1.
        exposure: Multiplies all light, before tone mapping.
    """

    sun_direction: Triple = (-0.62, 0.68, 0.39)
    sun_colour: Triple = (1.0, 0.95, 0.86)
    sun_intensity: float = 2.45
    zenith: Triple = (0.30, 0.52, 0.84)
    horizon: Triple = (0.78, 0.86, 0.93)
    ground: Triple = (0.21, 0.25, 0.31)
    ambient_colour: Triple = (0.80, 0.88, 1.0)
    bounce_colour: Triple = (0.70, 0.66, 0.61)
    ambient_intensity: float = 0.54
    fog_distance: float = 1500.0
    stars: float = 0.0
    exposure: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sun_direction", tuple(as_coordinates("sun_direction", self.sun_direction).tolist()))
        if not any(self.sun_direction):
            raise navai.ArgumentError("sun_direction must not be (0, 0, 0); for no sun, set sun_intensity to 0")
        for name in ("sun_colour", "zenith", "horizon", "ground", "ambient_colour", "bounce_colour"):
            colour = as_coordinates(name, as_colours(getattr(self, name), name)[..., :3])
            object.__setattr__(self, name, tuple(colour.tolist()))
        for name in ("sun_intensity", "ambient_intensity", "stars", "exposure"):
            as_number(name, getattr(self, name), least=0)
        if self.fog_distance != math.inf:
            as_number("fog_distance", self.fog_distance, least=0.01)

    @classmethod
    def day(cls) -> Self:
        """A clear afternoon."""
        return cls()

    @classmethod
    def dusk(cls) -> Self:
        """A low orange sun, and violet shade."""
        return cls(
            sun_direction=(-0.80, 0.27, 0.53),
            sun_colour=(1.0, 0.72, 0.48),
            sun_intensity=3.4,
            zenith=(0.20, 0.26, 0.50),
            horizon=(0.90, 0.64, 0.52),
            ground=(0.24, 0.21, 0.28),
            ambient_colour=(0.72, 0.72, 1.0),
            bounce_colour=(0.66, 0.52, 0.50),
            ambient_intensity=0.3,
            fog_distance=500.0,
        )

    @classmethod
    def night(cls) -> Self:
        """Moonlight and stars: dark enough for lamps to matter, and light enough to play in."""
        return cls(
            sun_direction=(0.45, 0.62, -0.64),
            sun_colour=(0.68, 0.78, 1.0),
            sun_intensity=0.42,
            zenith=(0.03, 0.05, 0.12),
            horizon=(0.11, 0.15, 0.24),
            ground=(0.04, 0.05, 0.09),
            ambient_colour=(0.62, 0.72, 1.0),
            bounce_colour=(0.48, 0.50, 0.64),
            ambient_intensity=0.085,
            fog_distance=140.0,
            stars=1.0,
        )
