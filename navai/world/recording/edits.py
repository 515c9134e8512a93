"""The difference between two JSON values, as a list of `[path, new value]`."""

from typing import Any


def edits_between(old: Any, new: Any, path: tuple[Any, ...] = ()) -> list[Any]:
    """What turns one value into another."""
    if old is new:
        return []
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        keys = list(new)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        keys = list(range(len(new)))
    else:
        return [] if repr(old) == repr(new) else [[list(path), new]]  # `==` is blind to -0.0, and wrong about NaN.
    return [
        edit for key in keys if old[key] is not new[key] for edit in edits_between(old[key], new[key], (*path, key))
    ]


def edited(value: Any, edits: list[Any]) -> Any:
    """Apply edits, in place where that can be done."""
    root = [value]
    for path, new in edits:
        holder, last = root, 0
        for key in path:
            holder, last = holder[last], key
        holder[last] = new
    return root[0]
