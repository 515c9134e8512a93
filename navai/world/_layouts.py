"""How rows are laid out in a snapshot, so that a file outlasts changes to the structures that it holds."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import as_integer
from navai._errors import FileError

Layout: TypeAlias = dict[str, Any]
_PLAIN_NUMBER = re.compile(r"\|[biu]1|[<>][iuf](2|4|8|16)")  # numpy would take far more, and evaluates some of it.
_LONGEST_ROW = 2**30  # Bytes.
_MOST_GROWTH = 8  # Times a row's stored size, or a small file could ask for any amount of memory.


@cache
def layout_of(kind: np.dtype[Any]) -> Layout:
    """A row's size, and each field's name, format, shape and offset. Nested fields are named as `tracks.0.target`."""
    return {"size": kind.itemsize, "fields": list(_fields(kind, (), 0))}


def _fields(kind: np.dtype[Any], path: tuple[str, ...], offset: int) -> Iterator[list[Any]]:
    if kind.fields:
        for name, (inner, start, *_) in kind.fields.items():
            yield from _fields(inner, (*path, name), offset + start)
    elif kind.base.fields:
        for index in range(kind.itemsize // kind.base.itemsize):
            yield from _fields(kind.base, (*path, str(index)), offset + index * kind.base.itemsize)
    else:
        yield [".".join(path) or "value", kind.base.str, list(kind.shape), offset]


def flat_type(layout: Layout) -> np.dtype[Any]:
    """A structured type with a layout's fields, none of them nested."""
    names, formats, shapes, offsets = (list(part) for part in zip(*layout["fields"], strict=True))
    if not all(_PLAIN_NUMBER.fullmatch(each) for each in formats):
        raise FileError("one of its fields does not hold plain numbers")
    size = as_integer("a row's size", layout["size"], 1, _LONGEST_ROW)
    for each, shape, offset in zip(formats, shapes, offsets, strict=True):
        # numpy's own check of this can overflow, and it then reads outside the array.
        items = math.prod(as_integer("a field's length", length, 1, size) for length in shape)
        if as_integer("a field's offset", offset, 0, size) + items * int(each[2:]) > size:
            raise FileError("one of its fields runs past the end of its row")
    types = [(each, tuple(shape)) for each, shape in zip(formats, shapes, strict=True)]
    return np.dtype({"names": names, "formats": types, "offsets": offsets, "itemsize": size})


def converted(stored: NDArray[Any], layout: Layout, kind: np.dtype[Any], column: str = "") -> NDArray[np.uint8]:
    """A copy of stored rows as the bytes of rows of `kind`. New fields are zero, and dropped ones are ignored.

    Args:
        column: What messages call rows that have one field.

    Raises:
        FileError: A value does not fit its field's new type or shape.
    """
    if layout == layout_of(kind):
        return stored.view(np.uint8).flatten()
    old = stored.view(np.uint8).ravel().view(flat_type(layout))
    if kind.fields and kind.itemsize > _MOST_GROWTH * old.itemsize:
        raise FileError("its rows lack most of their fields")
    new = np.zeros(len(old), flat_type(layout_of(kind)))
    for name in sorted(set(new.dtype.names or ()) & set(old.dtype.names or ())):
        what = f"field {name!r}" if kind.fields else f"column {column}"
        before, after = old[name], new[name]
        common = tuple(slice(min(lengths)) for lengths in zip(after.shape, before.shape, strict=False))
        if after.ndim != before.ndim or np.count_nonzero(before[common]) != np.count_nonzero(before):
            raise FileError(
                f"its {what} has the shape {before.shape[1:]}, and {after.shape[1:]} cannot hold its values"
            )
        before, after = before[common], after[common]
        after[...] = before
        # A float may be rounded, since that is what narrowing it means.
        rounded = after.dtype.kind == before.dtype.kind == "f"
        changed = np.isinf(after) != np.isinf(before) if rounded else after.astype(before.dtype) != before
        changed |= (after < 0) & (before >= 0) | (after > 0) & (before <= 0)
        if changed.any():
            raise FileError(f"its {what} holds {before[changed][0]}, which does not fit {after.dtype}; widen the type")
    return new.view(np.uint8)
