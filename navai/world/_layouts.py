"""How rows are laid out in a snapshot, so that a file outlasts changes to the structures that it holds."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._errors import FileError

Layout: TypeAlias = dict[str, Any]
_PLAIN_NUMBER = re.compile(r"\|[biu]1|[<>][iuf](2|4|8|16)")  # numpy would take far more, and evaluates some of it.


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
    types = [(each, tuple(shape)) for each, shape in zip(formats, shapes, strict=True)]
    return np.dtype({"names": names, "formats": types, "offsets": offsets, "itemsize": layout["size"]})


def converted(stored: NDArray[Any], layout: Layout, kind: np.dtype[Any]) -> NDArray[np.uint8]:
    """A copy of stored rows as the bytes of rows of `kind`. New fields are zero, and dropped ones are ignored."""
    if layout == layout_of(kind):
        return stored.view(np.uint8).flatten()
    old = stored.view(np.uint8).ravel().view(flat_type(layout))
    new = np.zeros(len(old), flat_type(layout_of(kind)))
    for name in set(new.dtype.names or ()) & set(old.dtype.names or ()):
        if new[name].ndim != old[name].ndim:
            raise FileError(f"its field {name!r} has the shape {old[name].shape[1:]}, not {new[name].shape[1:]}")
        common = tuple(slice(length) for length in np.minimum(new[name].shape, old[name].shape))
        new[name][common] = old[name][common]
    return new.view(np.uint8)
