"""Accessors: typed arrays over a document's buffers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, read_only
from navai._errors import LevelError
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._fields import Fields
from navai.level._limits import MAX_UNSTORED_ELEMENTS, check_limit
from navai.level._scene import check_finite

Array: TypeAlias = NDArray[Any]

_COMPONENT_TYPES: dict[int, np.dtype[Any]] = {
    code: np.dtype(name)
    for code, name in {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}.items()
}
_INDEX_TYPES = (5121, 5123, 5125)
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    """Decodes each accessor once. Methods take an object and the key under which it names an accessor."""

    def __init__(self, document: Fields, buffers: Buffers) -> None:
        self.buffers = buffers
        self._document, self._count = document, document.count("accessors")
        self._found: dict[int, Fields] = {}
        self._arrays: dict[str, Array] = {}

    def find(self, owner: Fields, key: str) -> Fields:
        """The accessor's description."""
        index = owner.index(key, self._count, "accessors")
        if index not in self._found:
            self._found[index] = self._document.entry("accessors", index)
        return self._found[index]

    def count(self, owner: Fields, key: str) -> int:
        """How many elements the accessor declares. Nothing is decoded."""
        return self.find(owner, key).integer("count")

    def floats(self, owner: Fields, key: str, kind: str) -> Floats:
        """Finite numbers, shape (count, width), from an accessor of a `kind` such as "VEC3"."""
        return to_floats(self.find(owner, key), self.stored(owner, key, kind))

    def stored(self, owner: Fields, key: str, kind: str) -> Array:
        """Finite components in their stored type, shape (count, width), with sparse values applied. Read-only."""
        accessor = self.find(owner, key)
        if accessor.values.get("type") != kind:
            accessor.refuse("type", f"{kind} to serve as {owner.place_of(key)}")
        if accessor.place not in self._arrays:
            self._arrays[accessor.place] = read_only(self._decode(accessor, _WIDTHS[kind]))
        return self._arrays[accessor.place]

    def _decode(self, accessor: Fields, width: int) -> Array:
        component = _COMPONENT_TYPES[accessor.choice("componentType", _COMPONENT_TYPES)]
        count = accessor.integer("count")
        if "bufferView" in accessor:
            values = self._rows(accessor, component, count, width)
        else:
            check_limit(accessor.place, count, MAX_UNSTORED_ELEMENTS, "elements without a bufferView")
            values = np.broadcast_to(component.type(0), (count, width))
        self.buffers.reserve(accessor.place, values.nbytes)
        if "sparse" in accessor:
            values = self._apply_sparse(accessor.child("sparse"), values)
        if component.kind == "f":
            check_finite(values, lambda row: f"element {row} of {accessor.place}")
        return values

    def _apply_sparse(self, sparse: Fields, base: Array) -> Array:
        count, indices = sparse.integer("count"), sparse.child("indices")
        if count > len(base):
            sparse.refuse("count", f"at most the accessor's own count, {len(base):,}")
        component = _COMPONENT_TYPES[indices.choice("componentType", _INDEX_TYPES)]
        rows = self._rows(indices, component, count, 1)[:, 0]
        check_indices(rows, len(base), indices.place, "elements")
        values = base.copy()
        values[rows] = self._rows(sparse.child("values"), base.dtype, count, base.shape[1])
        return values

    def _rows(self, owner: Fields, component: np.dtype[Any], count: int, width: int) -> Array:
        """A view, not a copy, of the rows that start at an object's `bufferView` and `byteOffset`."""
        content, stride = self.buffers.view(owner)
        offset, size = owner.integer("byteOffset", 0), width * component.itemsize
        stride = stride or size
        if stride < size:
            raise LevelError(f"{owner.place} has elements of {size} bytes, but its bufferView's stride is {stride}")
        if not count:
            return np.zeros((0, width), component)
        end = offset + stride * (count - 1) + size
        if end > len(content):
            raise LevelError(
                f"{owner.place} needs {end:,} bytes for {count:,} elements, but its bufferView has {len(content):,}"
            )
        return np.ndarray((count, width), component, content, offset, (stride, component.itemsize))


def to_floats(accessor: Fields, stored: Array) -> Floats:
    """Stored components as float64. A normalised accessor's integers are mapped to 0..1, or -1..1 if signed."""
    values = stored.astype(np.float64)
    if accessor.flag("normalized") and stored.dtype.kind in "iu":
        values = np.maximum(values / np.iinfo(stored.dtype).max, -1.0)
    return values


def check_indices(indices: Array, count: int, place: str, things: str) -> None:
    """Refuse anything but indices into `count` things."""
    if indices.dtype.kind != "u":
        raise LevelError(f"{place} holds indices, so its componentType must be an unsigned integer")
    if indices.size and indices.max() >= count:
        raise LevelError(f"{place} holds the index {indices.max()}, but there are only {count:,} {things}")
