"""An appearance's primitives, in one pair of buffers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import navai
from navai.inspector.render._arrays import Singles
from navai.inspector.render._gpu import Binding, Gpu, Mesh
from navai.inspector.render._materials import Surface, Surfaces, maps_of, second_uv_set

_ORDER = ("opaque", "mask", "blend")


class Part(NamedTuple):
    """The indices that one material covers."""

    surface: Surface
    first: int
    size: int


class Geometry:
    """Opaque parts come first, so that one call can draw all their shadows."""

    def __init__(self, gpu: Gpu, primitives: Sequence[navai.Primitive]) -> None:
        surfaces = Surfaces(gpu)
        self.parts: list[Part] = []
        vertices, indices = [np.zeros((0, 15), np.float32)], [np.zeros(0, np.uint32)]
        vertex_count = index_count = 0
        self.primitives = sorted(primitives, key=_drawing_order)
        for primitive in self.primitives:
            vertices.append(_vertex_rows(primitive))
            indices.append((primitive.triangles.ravel() + vertex_count).astype(np.uint32))
            self.parts.append(Part(surfaces.upload(primitive.material), index_count, primitive.triangles.size))
            vertex_count, index_count = vertex_count + len(primitive.vertices), index_count + primitive.triangles.size
        self._vertices, self._indices = gpu.buffer(np.concatenate(vertices)), gpu.buffer(np.concatenate(indices))
        opaque = [part for part in self.parts if "OPAQUE" in part.surface.defines]
        self.casters = [Part(opaque[0].surface, 0, sum(part.size for part in opaque))] if opaque else []
        self.casters += [part for part in self.parts if "MASK" in part.surface.defines]

    def mesh(self, *others: Binding) -> Mesh:
        return Mesh([(self._vertices, "3f 3f 4f 4f 1f", "position normal uv colour node"), *others], self._indices)


def _drawing_order(primitive: navai.Primitive) -> tuple[int, list[bool], bool]:
    """Materials that share a program are neighbours, since changing programs is the dearest part of a draw."""
    material = primitive.material
    return _ORDER.index(material.alpha_mode), [not each for each in maps_of(material).values()], material.double_sided


def _vertex_rows(primitive: navai.Primitive) -> Singles:
    rows = np.zeros((len(primitive.vertices), 15), np.float32)
    rows[:, 0:3], rows[:, 3:6], rows[:, 10:14] = primitive.vertices, primitive.normals, primitive.colours
    rows[:, 6:8], rows[:, 8:10] = primitive.uvs[:, 0], primitive.uvs[:, second_uv_set(primitive.material)]
    rows[primitive.triangles, 14] = primitive.triangle_nodes[:, None]
    return rows
