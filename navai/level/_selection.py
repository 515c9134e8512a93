"""Choosing nodes by name."""

import fnmatch
import re
import reprlib
from collections.abc import Iterable

import numpy as np

from navai._arguments import Booleans, suggest
from navai._errors import ArgumentError
from navai.level._scene import Scene


def as_patterns(name: str, value: object) -> tuple[str, ...]:
    """Glob patterns, from one, several or None."""
    if value is None:
        return ()
    patterns = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    strings = tuple(pattern for pattern in patterns if isinstance(pattern, str))
    if len(strings) != len(patterns):
        raise ArgumentError(f"{name} must be a pattern such as 'Wall*', or a list of them, not {reprlib.repr(value)}")
    return strings


def select_nodes(scene: Scene, include: tuple[str, ...], exclude: tuple[str, ...]) -> Booleans:
    """Which nodes give their triangles. No `include` means all, and `exclude` has the last word."""
    wanted = _matching(scene, "include", include) if include else np.ones(len(scene.names), np.bool_)
    return wanted & ~_matching(scene, "exclude", exclude) if exclude else wanted


def matching_names(node_names: Iterable[str], argument: str, patterns: tuple[str, ...]) -> set[str]:
    """The names that match any pattern. Each pattern must match one."""
    names = dict.fromkeys(node_names)
    matched: set[str] = set()
    for pattern in patterns:
        glob = re.compile(fnmatch.translate(pattern))
        # An exact name counts too, since one such as "Wall [old]" does not match itself as a glob.
        found = [name for name in names if name == pattern or glob.match(name)]
        if not found:
            raise ArgumentError(f"{argument}={pattern!r} matches no node; {suggest(pattern, names)}")
        matched.update(found)
    return matched


def _matching(scene: Scene, argument: str, patterns: tuple[str, ...]) -> Booleans:
    """The nodes that match a pattern, and everything under them."""
    matched = matching_names(scene.names, argument, patterns)
    flags: list[bool] = []
    for name, parent in zip(scene.names, scene.parents, strict=True):
        flags.append(name in matched or (parent >= 0 and flags[parent]))
    return np.array(flags, np.bool_)
