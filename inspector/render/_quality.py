"""The quality presets."""

import enum
from dataclasses import dataclass


class Quality(enum.StrEnum):
    """How much work goes into a frame. `LOW` is meant for software rendering."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True)
class Preset:
    """What a `Quality` means.

    Attributes:
        samples: For multisampling; with 0, edges are smoothed afterwards.
        shadow_size: The side of the texture that holds every shadow map.
        shadow_taps: The side of the square of samples that softens a shadow.
        moving_shadows: Whether characters and props cast shadows, and the level's follow it in every frame.
        lights: The most point and spot lights in a frame.
        detail: Whether there are normal, roughness and occlusion maps, highlights and reflections.
        figure_pixels: The heights on screen below which a character loses its first and second level of detail.
        figure_counts: How many characters may keep each of those.
    """

    samples: int
    shadow_size: int
    shadow_taps: int
    moving_shadows: bool
    lights: int
    detail: bool
    bloom: bool
    occlusion: bool
    figure_pixels: tuple[float, float]
    figure_counts: tuple[int, int]


PRESETS = {
    Quality.LOW: Preset(0, 3072, 1, False, 32, False, False, False, (130, 56), (24, 200)),
    Quality.MEDIUM: Preset(4, 3072, 2, True, 64, True, True, False, (100, 36), (120, 800)),
    Quality.HIGH: Preset(4, 4096, 3, True, 64, True, True, True, (80, 30), (250, 1500)),
}
