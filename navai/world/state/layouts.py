"""How rows are laid out in a snapshot, so that a file outlasts changes to the structures that it holds."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import as_integer
from navai._errors import FileError

Layout: TypeAlias = dict[str, Any]
_PLAIN_NUMBER = re.compile(r"\|[biu]1|[<>][iuf](2|4|8|16)")  # numpy would take far more, and evaluates some of it.
_LONGEST_ROW = 2**30  # Bytes.
_MOST_GROWTH = 8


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


def fields_in(stored: NDArray[Any], layout: Layout) -> dict[str, NDArray[Any]]:
    """Each field of some stored rows, by name, not copied."""
    rows = stored.view(np.uint8).ravel().view(flat_type(layout))
    return {name: rows[name] for name in rows.dtype.names or ()}


def converted(stored: NDArray[Any], layout: Layout, kind: np.dtype[Any], column: str = "") -> NDArray[np.uint8]:
    """A copy of stored rows as the bytes of rows of `kind`. See `assembled`."""
    if layout == layout_of(kind):
        return stored.view(np.uint8).flatten()
    fields = fields_in(stored, layout)
    if kind.fields:
        check_growth(layout["size"], kind.itemsize)
    return assembled(fields, stored.nbytes // layout["size"], layout_of(kind), column)


def check_growth(stored: int, present: int) -> None:
    """Refuse rows that are far shorter than today's, or a small file could ask for any amount of memory."""
    if present > _MOST_GROWTH * stored:
        raise FileError("its rows lack most of their fields")


def assembled(fields: Mapping[str, NDArray[Any]], count: int, layout: Layout, column: str = "") -> NDArray[np.uint8]:
    """The bytes of rows in a layout, filled from fields by name. Those that are not given are zero.

    Args:
        column: What messages call rows that have one field.

    Raises:
        FileError: A value does not fit its field's new type or shape.
    """
    rows = np.zeros(count, flat_type(layout))
    for name in sorted(fields.keys() & set(rows.dtype.names or ())):
        _copy(fields[name], rows[name], f"column {column}" if column else f"field {name!r}")
    return rows.view(np.uint8)


def _copy(before: NDArray[Any], after: NDArray[Any], what: str) -> None:
    common = tuple(slice(min(lengths)) for lengths in zip(after.shape, before.shape, strict=False))
    if after.ndim != before.ndim or np.count_nonzero(before[common]) != np.count_nonzero(before):
        raise FileError(f"its {what} has the shape {before.shape[1:]}, and {after.shape[1:]} cannot hold its values")
    before, after = before[common], after[common]
    after[...] = before
    # A float may be rounded, since that is what narrowing it means.
    rounded = after.dtype.kind == before.dtype.kind == "f"
    changed = np.isinf(after) != np.isinf(before) if rounded else after.astype(before.dtype) != before
    changed |= (after < 0) & (before >= 0) | (after > 0) & (before <= 0)
    if changed.any():
        raise FileError(f"its {what} holds {before[changed][0]}, which does not fit {after.dtype}; widen the type")
