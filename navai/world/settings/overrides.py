"""Settings that differ for some agents from their behaviour's, named as "vision.walk.range"."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from navai._arguments import suggest
from navai._errors import ArgumentError
from navai.world.settings.base import READ_ONLY, Settings

_SHARED = "agent.think_interval"


def checked_overrides(settings: Settings, values: Mapping[Any, Any]) -> dict[str, Any]:
    """Values as they are stored, with a name for each single setting. Raises unless the settings would take them."""
    known = dict(_leaves(settings))
    groups = {name.rsplit(".", depth)[0] for name in known for depth in range(1, name.count(".") + 1)}
    flat = dict(_flattened(values, groups, ""))
    for name in flat:
        if name not in known:
            alike = [each for each in known if each.partition(".")[0] == name.partition(".")[0]]
            raise ArgumentError(f"there is no setting {name!r}; {suggest(name, alike or known)}")
        if name == _SHARED:
            raise ArgumentError(f"a behaviour's agents think together, so for another {name} make another instance")
    stored = _overlaid(settings, flat)._stored()
    return {name: _at(stored, name) for name in flat}


def overridden(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """A copy that cannot be set. It leaves out values that the settings have since come to refuse."""
    try:
        varied = _overlaid(settings, values)
    except ArgumentError:
        varied = settings.model_copy(deep=True)
        for name, value in values.items():
            with suppress(ArgumentError):
                varied = _overlaid(varied, {name: value})
    READ_ONLY.update({id(group): group for group in varied._groups()})
    return varied


def _leaves(settings: Settings, path: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings:
        yield from _leaves(value, f"{path}{name}.") if isinstance(value, Settings) else [(path + name, value)]


def _flattened(values: Mapping[Any, Any], groups: set[str], path: str) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        name = f"{path}{key}"
        if name in groups and isinstance(value, Settings):
            yield from _leaves(value, name + ".")
        elif name in groups and isinstance(value, Mapping):
            yield from _flattened(value, groups, name + ".")
        else:
            yield name, value


def _overlaid(settings: Settings, flat: Mapping[str, Any]) -> Settings:
    nested: dict[str, Any] = {}
    for name, value in flat.items():
        *groups, last = name.split(".")
        inner = nested
        for group in groups:
            inner = inner.setdefault(group, {})
        inner[last] = value
    return type(settings)(**settings._overlaid(nested))


def _at(values: Any, name: str) -> Any:
    for part in name.split("."):
        values = values[part]
    return values
