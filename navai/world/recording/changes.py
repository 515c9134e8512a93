"""Storing a state, whole or as its difference from an earlier one."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._archive import Arrays
from navai.world.recording.edits import edited, edits_between
from navai.world.recording.state import State, bytes_in, checksum
from navai.world.state.kept import value_of
from navai.world.state.layouts import fields_in
from navai.world.state.table import STORE

_MISFITS = (LookupError, TypeError, ValueError)
_DENSE = 8  # Once one byte in so many has changed, the places take more room than the whole array.


def attach(attached: Arrays, array: NDArray[Any]) -> str:
    """Add a copy of an array to a frame's, and return its name there."""
    name = str(len(attached))
    attached[name] = np.array(array)
    return name


def whole(state: State, attached: Arrays) -> dict[str, Any]:
    """The stored form of all of a state."""
    return {
        "fields": {name: json.loads(text) for name, text in state.fields.items()},
        "arrays": {name: attach(attached, array) for name, array in state.arrays.items()},
    }


def from_whole(stored: dict[str, Any], attached: Arrays) -> State:
    """The reverse of `whole`."""
    return State(
        {name: json.dumps(value) for name, value in stored["fields"].items()},
        {name: attached[key] for name, key in stored["arrays"].items()},
    )


def difference(old: State, new: State, attached: Arrays) -> dict[str, Any] | None:
    """The stored form of what has changed, or None if nothing has."""
    fields = {
        name: edits_between(value_of(old.fields.get(name, "null")), value_of(text))
        for name, text in new.fields.items()
        if text != old.fields.get(name)
    }
    arrays = {
        name: _patch(old.arrays.get(name), array, attached)
        for name, array in new.arrays.items()
        if name not in old.arrays or not _same(old.arrays[name], array)
    }
    dropped = sorted(old.arrays.keys() - new.arrays.keys())
    return {"fields": fields, "arrays": arrays, "dropped": dropped} if fields or arrays or dropped else None


def changed(old: State, stored: dict[str, Any], attached: Arrays) -> tuple[State, bool]:
    """The state that a difference leads to, and whether it was taken from this very state.

    If it was not, the bytes that it sets are still set, which is right for whatever the two states have in common.
    """
    fields, arrays = dict(old.fields), {name: old.arrays[name] for name in old.arrays if name not in stored["dropped"]}
    exact = True
    for name, edits in stored["fields"].items():
        try:
            fields[name] = json.dumps(edited(json.loads(fields.get(name, "null")), edits))
        except _MISFITS:
            exact = False
    for name, patch in stored["arrays"].items():
        try:
            arrays[name] = _patched(arrays.get(name), patch, attached)
            exact &= checksum(arrays[name]) == patch["checksum"]
        except _MISFITS:
            exact = False
    return State(fields, arrays), exact


def without_routes(state: State) -> State:
    """A state whose agents have no routes. They are planned step by step, so those of another run are no use."""
    arrays = {name: array.copy() for name, array in state.arrays.items()}
    body = fields_in(arrays[STORE + "body"], json.loads(state.fields["layouts"])[STORE + "body"])
    for name in body.keys() & {"next_portal", "next_gate", "near_count"}:
        body[name][:] = 0
    for name in arrays.keys() & {"portals", "gates", "searches"}:
        arrays[name] = arrays[name][:0]
    return State(state.fields, arrays | {"route_lengths": np.zeros(len(body["id"]), np.int32)})


def _same(old: NDArray[Any], new: NDArray[Any]) -> bool:
    if old.shape != new.shape:
        return False
    first, second = bytes_in(old), bytes_in(new)
    bulk = len(first) - len(first) % 8
    return first[bulk:].tobytes() == second[bulk:].tobytes() and bool(
        (first[:bulk].view(np.uint64) == second[:bulk].view(np.uint64)).all()
    )


def _patch(old: NDArray[Any] | None, new: NDArray[Any], attached: Arrays) -> dict[str, Any]:
    if old is not None and old.dtype == new.dtype:
        before, after = bytes_in(old), bytes_in(new)
        common = min(len(before), len(after))
        places = np.flatnonzero(before[:common] != after[:common])
        if len(places) * _DENSE < common:
            return {
                "checksum": checksum(new),
                "shape": new.shape,
                "kept": common,
                "gaps": attach(attached, np.diff(places, prepend=0)),  # They compress far better than the places.
                "bytes": attach(attached, after[places]),
                "tail": attach(attached, after[common:]),
            }
    return {"checksum": checksum(new), "whole": attach(attached, new)}


def _patched(old: NDArray[Any] | None, patch: dict[str, Any], attached: Arrays) -> NDArray[Any]:
    if old is None or "whole" in patch:
        return attached[patch["whole"]]
    content = np.concatenate([bytes_in(old)[: patch["kept"]], attached[patch["tail"]]])
    content[np.cumsum(attached[patch["gaps"]])] = attached[patch["bytes"]]
    return content.view(old.dtype).reshape(patch["shape"])
