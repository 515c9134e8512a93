"""Mesh primitives: triangles and vertex attributes, whichever way they are stored."""

from typing import TypeAlias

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


# The vertices that a list of indices uses, and its triangles over them; by accessor, mode and vertex count.
Topologies: TypeAlias = dict[tuple[str | None, int, int], tuple[Indices, Indices]]


class DecodedPrimitive:
    """A decoded primitive of triangles, over only the vertices that they use.

    Exporters let many primitives share one list of indices, so what comes of each list is kept in `topologies`.

    Attributes:
        fields: Its description.
        attributes: Its table of vertex attributes.
        triangles: Indices into the rows that `floats` and `integers` return, shape (m, 3). Do not change them.
    """

    def __init__(self, fields: Fields, accessors: Accessors, topologies: Topologies) -> None:
        self.fields, self.attributes, self._accessors = fields, fields.child("attributes"), accessors
        self._arrays: dict[str, Array] = {}
        if draco := fields.extension(DRACO):
            self._used, self.triangles = self._decompress(draco)
            return
        self._arrays["POSITION"] = accessors.stored(self.attributes, "POSITION", "VEC3")
        self._vertex_count = len(self._arrays["POSITION"])
        indices = accessors.find(fields, "indices").place if "indices" in fields else None
        mode = fields.choice("mode", _MODES, _TRIANGLES)
        key = indices, mode, self._vertex_count
        if key not in topologies:
            topologies[key] = used_vertices(self._vertex_count, self._read_triangles(indices, mode))
        self._used, self.triangles = topologies[key]

    def __len__(self) -> int:
        return len(self._used)

    def accessor(self, name: str) -> Fields:
        """The description of a vertex attribute's accessor."""
        return self._accessors.find(self.attributes, name)

    def reserve(self, size: int) -> None:
        """Count bytes that are about to be allocated for it."""
        self._accessors.buffers.reserve(self.fields.place, size)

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
        rows = self._arrays.get(name) if owner is self.attributes else None
        if rows is None:
            rows = self._accessors.stored(owner, name, kind)
        elif kind != f"VEC{rows.shape[1]}":
            raise LevelError(f"the Draco data for {owner.place_of(name)} is not of type {kind}")
        if len(rows) != self._vertex_count:
            raise LevelError(f"{owner.place_of(name)} has {len(rows):,} elements for {self._vertex_count:,} vertices")
        # Morph targets and sets of joints multiply the work without adding a triangle, so each read is counted.
        self._accessors.buffers.reserve(owner.place, len(self._used) * rows.shape[1] * rows.itemsize)
        return rows if len(self._used) == len(rows) else rows[self._used]

    def _read_triangles(self, indices: str | None, mode: int) -> Indices:
        if indices:
            corners = self._accessors.stored(self.fields, "indices", "SCALAR")[:, 0]
            check_indices(corners, self._vertex_count, f"{indices}, used by {self.fields.place},", "vertices")
        else:
            corners = np.arange(self._vertex_count)
        corners = corners.astype(np.int32)
        if mode == _FAN:
            return np.stack([corners[1:-1], corners[2:], np.full_like(corners[2:], corners[0])], axis=1)
        if mode == _STRIP:
            triangles = np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=1)
            triangles[1::2] = triangles[1::2, [0, 2, 1]]
            return triangles
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)

    def _decompress(self, draco: Fields) -> tuple[Indices, Indices]:
        declared = count_triangles(self.fields, self._accessors)
        triangles, arrays = decode_draco(draco, self._accessors.buffers, declared)
        ids = draco.child("attributes")
        self._arrays = {name: arrays[ids.choice(name, arrays)] for name in ids.values}
        if "POSITION" not in self._arrays:
            ids.refuse("POSITION", "the id of a Draco attribute")
        check_finite(self._arrays["POSITION"], lambda row: f"position {row} of {draco.place}")
        self._vertex_count = len(self._arrays["POSITION"])
        check_indices(triangles, self._vertex_count, draco.place, "vertices")
        return used_vertices(self._vertex_count, triangles.astype(np.int32))
