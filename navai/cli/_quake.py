"""What a person who opens a Quake map needs to be told."""

import math
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import navai
from navai.scenario import BakeOptions

_STEP_UNITS = 18
_USUAL_SCALE = 1 / 32


def warn_of_stairs(level: Path | None, scale: float | None, baking: Mapping[str, Any]) -> None:
    """Warn if a map is to be baked with no climb chosen, and the default is less than Quake's player steps up."""
    if level is None or level.suffix.lower() != ".map" or "max_climb" in baking:
        return
    step, climb = _STEP_UNITS * (scale or _USUAL_SCALE), BakeOptions().max_climb
    if climb < step < math.inf:
        warnings.warn(
            f"Quake's stairs rise up to {_STEP_UNITS} units a step, and the default climb of {climb:g} m may cut "
            f"{level.name} into islands; to walk them, add max_climb={step:g}",
            navai.NavaiWarning,
            2,
        )
