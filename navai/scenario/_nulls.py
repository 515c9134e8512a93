"""TOML has no null and JSON has no NaN, so in a file the one stands for the other."""

import math
from collections.abc import Mapping
from typing import Any


def as_written(value: Any) -> Any:
    """With NaN for each None. It is always the same object, so that what holds it still equals its like."""
    if isinstance(value, Mapping):
        return {key: as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_written, value))
    return math.nan if value is None else value


def as_meant(value: Any) -> Any:
    """With None for each NaN."""
    if isinstance(value, Mapping):
        return {key: as_meant(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_meant, value))
    return None if isinstance(value, float) and math.isnan(value) else value
