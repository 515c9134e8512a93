"""KHR_lights_punctual."""

import math
from typing import Literal

import numpy as np

from navai._arguments import Booleans
from navai._errors import LevelError
from navai.level._appearance import Light
from navai.level._gltf._fields import Fields
from navai.level._gltf._reader import Reader

_LIGHTS = "KHR_lights_punctual"
_KINDS: tuple[Literal["point", "spot", "directional"], ...] = ("point", "spot", "directional")


def read_lights(reader: Reader, wanted: Booleans, doubts: list[str]) -> list[Light]:
    """The wanted nodes' lights, each in its node's own space. One that cannot be read is noted in `doubts`."""
    lights = []
    for number in np.flatnonzero(wanted).tolist():
        try:
            if use := reader.nodes[number].extension(_LIGHTS):
                table = reader.document.child("extensions").child(_LIGHTS)
                lights.append(
                    _light(table.entry("lights", use.index("light", table.count("lights"), "lights")), number)
                )
        except LevelError as error:
            doubts.append(str(error))
    return lights


def _light(fields: Fields, node: int) -> Light:
    red, green, blue = (max(value, 0.0) for value in fields.numbers("color", (1.0, 1.0, 1.0)))
    spot, reach = fields.child("spot"), fields.number("range", 0.0)
    outer = min(max(math.degrees(spot.number("outerConeAngle", math.pi / 4)), 0.0), 90.0)
    return Light(
        kind=fields.choice("type", _KINDS),
        position=np.zeros(3),
        direction=np.array([0.0, 0.0, -1.0]),
        colour=(red, green, blue),
        intensity=max(fields.number("intensity", 1.0), 0.0),
        range=reach if reach > 0 else math.inf,
        inner_angle=min(max(math.degrees(spot.number("innerConeAngle", 0.0)), 0.0), outer),
        outer_angle=outer,
        node=node,
    )
