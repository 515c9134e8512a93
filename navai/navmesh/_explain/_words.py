"""Measurements and advice, as they are reported."""

from typing import Any

from navai._arguments import Floats
from navai.navmesh._contents import Point
from navai.navmesh._settings import BakeSettings

Advice = dict[str, Any]


def metres(length: float) -> str:
    """A length to the centimetre, or to two figures if it is short."""
    return f"{round(length, 2):g} m" if length >= 0.1 else f"{round(length, 3):.2g} m"


def plain_point(point: Floats) -> Point:
    """A point as Python's own floats, without the noise of the core's float32."""
    x, y, z = (round(value, 4) + 0.0 for value in point.tolist())
    return x, y, z


def plain_number(value: float | None) -> float | None:
    """Likewise for a measurement."""
    return None if value is None else round(float(value), 3)


def remedy(advice: Advice, otherwise: str) -> str:
    """The sentence that ends an explanation."""
    settings = " and ".join(f"{name}={value}" for name, value in advice.items())
    return f"Bake with {settings}." if advice else otherwise


def stature(settings: BakeSettings) -> str:
    """The headroom that the agent needs, as a clause."""
    if settings.crouch_height:
        return f"the agent crouches to {metres(settings.crouch_height)}"
    return f"the agent is {metres(settings.agent_height)} tall"
