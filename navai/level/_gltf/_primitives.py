"""Mesh primitives: triangles and vertex attributes, whichever way they are stored."""

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._gltf._accessors import Accessors, Array, check_indices, to_floats
from navai.level._gltf._container import DRACO
from navai.level._gltf._draco import decode_draco
from navai.level._gltf._fields import Fields
from navai.level._scene import Indices, check_finite, used_vertices

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_MODES = range(7)  # The first four are points and lines.


def count_triangles(primitive: Fields, accessors: Accessors) -> int:
    """How many triangles a primitive declares. Nothing is decoded."""
    mode, attributes = primitive.choice("mode", _MODES, _TRIANGLES), primitive.child("attributes")
    if mode < _TRIANGLES or "POSITION" not in attributes:
        return 0
    accessor = (
        accessors.find(primitive, "indices") if "indices" in primitive else accessors.find(attributes, "POSITION")
    )
    corners = accessor.integer("count")
    if mode != _TRIANGLES:
        return max(corners - 2, 0)
    if "bufferView" in accessor and corners % 3:
        accessor.refuse("count", f"a multiple of 3 to make the triangles of {primitive.place}")
    return corners // 3


class Primitive:
    """A decoded primitive of triangles, over only the vertices that they use.

    Attributes:
        fields: Its description.
        attributes: Its table of vertex attributes.
        triangles: Indices into the rows that `floats` and `integers` return, shape (m, 3).
    """

    def __init__(self, fields: Fields, accessors: Accessors) -> None:
        self.fields, self.attributes, self._accessors = fields, fields.child("attributes"), accessors
        self._compressed: dict[str, Array] = {}
        draco = fields.extension(DRACO)
        triangles = self._read_triangles() if draco is None else self._decompress(draco)
        self._used, self.triangles = used_vertices(self._vertex_count, triangles)

    def floats(self, name: str, kind: str, target: Fields | None = None) -> Floats:
        """A vertex attribute, or a morph target's change to it, shape (n, width)."""
        owner = target or self.attributes
        return to_floats(self._accessors.find(owner, name), self._rows(owner, name, kind))

    def integers(self, name: str, kind: str, count: int, things: str) -> Indices:
        """A vertex attribute that holds indices into `count` things, shape (n, width)."""
        rows = self._rows(self.attributes, name, kind)
        check_indices(rows, count, self.attributes.place_of(name), things)
        return rows

    def _rows(self, owner: Fields, name: str, kind: str) -> Array:
        if owner is self.attributes and name in self._compressed:
            rows = self._compressed[name]
            if rows.ndim != 2 or kind != f"VEC{rows.shape[1]}" or rows.dtype.kind not in "iuf":
                raise LevelError(f"the Draco data for {owner.place_of(name)} is not of type {kind}")
            check_finite(rows, lambda row: f"element {row} of {owner.place_of(name)}")
        else:
            rows = self._accessors.stored(owner, name, kind)
        if len(rows) != self._vertex_count:
            raise LevelError(f"{owner.place_of(name)} has {len(rows):,} elements for {self._vertex_count:,} vertices")
        # Morph targets and sets of joints multiply the work without adding a triangle, so each read is counted.
        self._accessors.buffers.reserve(owner.place, len(self._used) * rows.shape[1] * rows.itemsize)
        return rows if len(self._used) == len(rows) else rows[self._used]

    def _read_triangles(self) -> Indices:
        self._vertex_count = len(self._accessors.stored(self.attributes, "POSITION", "VEC3"))
        if "indices" in self.fields:
            corners = self._accessors.stored(self.fields, "indices", "SCALAR")[:, 0]
            place = f"{self._accessors.find(self.fields, 'indices').place}, used by {self.fields.place},"
            check_indices(corners, self._vertex_count, place, "vertices")
        else:
            corners = np.arange(self._vertex_count)
        corners = corners.astype(np.int32)
        mode = self.fields.choice("mode", _MODES, _TRIANGLES)
        if mode == _FAN:
            return np.stack([corners[1:-1], corners[2:], np.full_like(corners[2:], corners[0])], axis=1)
        if mode == _STRIP:
            triangles = np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=1)
            triangles[1::2] = triangles[1::2, [0, 2, 1]]
            return triangles
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)

    def _decompress(self, draco: Fields) -> Indices:
        declared = count_triangles(self.fields, self._accessors)
        triangles, arrays = decode_draco(draco, self._accessors.buffers, declared)
        ids = draco.child("attributes")
        self._compressed = {name: arrays[ids.choice(name, arrays)] for name in ids.values}
        if "POSITION" not in self._compressed:
            ids.refuse("POSITION", "the id of a Draco attribute")
        self._vertex_count = len(np.atleast_1d(self._compressed["POSITION"]))
        check_indices(triangles, self._vertex_count, draco.place, "vertices")
        return triangles.astype(np.int32)
