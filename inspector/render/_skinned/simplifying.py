"""Coarser meshes for distant characters, made by merging the vertices in each cell of a grid."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import navai
from navai.inspector.render._arrays import Integers, Singles

CELLS_A_HEIGHT = (26, 11)  # For each coarser level of detail.


class Layers(NamedTuple):
    """One material's triangles at every level of detail, the finest first."""

    primitive: navai.Primitive
    skin: Singles  # A row for each vertex, as `packing` describes it
    ends: list[int]  # Where each level's triangles end


def with_coarser_levels(whole: navai.Primitive, skin: Singles, standing: Singles) -> Layers:
    """`standing` is a frame of the table. Merged vertices share a place and joints, and keep their own shading."""
    columns = skin[:, 0].astype(np.int64)
    matrices = standing[columns[:, None] + np.arange(3)]
    points = np.einsum("nij,nj->ni", matrices[..., :3], whole.vertices) + matrices[..., 3]
    own: NDArray[Any] = np.arange(len(points))
    places, shading, triangles, faces = [own], [own], [whole.triangles], [np.arange(len(whole.triangles))]
    for cells in CELLS_A_HEIGHT:
        anchors = _anchors(points * cells, columns)
        faces.append(_surviving(anchors[whole.triangles]))
        used, corners = np.unique(whole.triangles[faces[-1]], return_inverse=True)
        triangles.append((corners.reshape(-1, 3) + sum(map(len, places))).astype(np.int32))
        places.append(anchors[used])
        shading.append(used)
    at, shaded = np.concatenate(places), np.concatenate(shading)
    primitive = navai.Primitive(
        whole.vertices[at],
        whole.normals[shaded],
        whole.colours[shaded],
        whole.uvs[shaded],
        np.concatenate(triangles),
        whole.triangle_nodes[np.concatenate(faces)],
        whole.material,
    )
    return Layers(primitive, skin[at], np.cumsum([len(level) for level in triangles]).tolist())


def _anchors(points: Singles, joints: Integers) -> Integers:
    """For each point, the one that stands for its unit cell. Joints stay apart, or the legs would be glued together."""
    cells = np.floor(points).astype(np.int64) & 0xFFF
    _, clusters = np.unique(joints << 36 | cells[:, 0] << 24 | cells[:, 1] << 12 | cells[:, 2], return_inverse=True)
    # The outermost point of each cell keeps a limb as thick as it was.
    counts = np.bincount(joints)[joints]
    outwards = np.square([axis - np.bincount(joints, axis)[joints] / counts for axis in points.T]).sum(axis=0)
    order = np.lexsort((-outwards, clusters))
    anchors: Integers = order[np.unique(clusters[order], return_index=True)[1]][clusters]
    return anchors


def _surviving(corners: Integers) -> Integers:
    """The triangles that still have three different corners."""
    return np.flatnonzero((corners != np.roll(corners, 1, axis=1)).all(axis=1))
