"""Cutting triangles to a box."""

import numpy as np

from navai._arguments import Floats
from navai.level._placing import Geometry
from navai.level._scene import drop_unused


def clip_to_box(geometry: Geometry, box: Floats) -> Geometry:
    """What lies in or on a box, shape (2, 3). Pieces keep their winding, node and material.

    Vertices may have further columns after x, y and z, which are interpolated.
    """
    for axis in range(3):
        geometry = _clip_to_plane(geometry, axis, box[0, axis], 1.0)
        geometry = _clip_to_plane(geometry, axis, box[1, axis], -1.0)
    vertices, triangles = drop_unused(geometry.vertices, geometry.triangles)
    # A later cut can round a point back over an earlier plane.
    vertices[:, :3] = vertices[:, :3].clip(box[0], box[1])
    return geometry._replace(vertices=vertices, triangles=triangles)


def _clip_to_plane(geometry: Geometry, axis: int, position: float, inwards: float) -> Geometry:
    vertices, triangles, nodes, materials = geometry
    depths = (vertices[:, axis] - position) * inwards
    outside = (depths < 0)[triangles]
    touched = outside.any(axis=1)
    if not touched.any():
        return geometry
    whole = np.flatnonzero(~touched)
    crossing = np.flatnonzero(touched & (depths > 0)[triangles].any(axis=1))

    # Turn each crossing triangle until corner a is alone on its side of the plane.
    outside = outside[crossing]
    tip_outside = outside.sum(axis=1) == 1
    turns = (outside == tip_outside[:, None]).argmax(axis=1)
    a, b, c = (triangles[crossing, (turns + step) % 3] for step in range(3))

    # Always cut from the inner end, so that two triangles cut the edge that they share at the very same point.
    tips, others = np.stack([a, a]), np.stack([b, c])
    inner, outer = np.where(tip_outside, others, tips).ravel(), np.where(tip_outside, tips, others).ravel()
    shares = depths[inner] / (depths[inner] - depths[outer])
    cuts = vertices[inner] + shares[:, None] * (vertices[outer] - vertices[inner])
    cuts[:, axis] = position
    on_ab, on_ac = (len(vertices) + np.arange(len(cuts))).reshape(2, -1)

    # A corner that lies on the plane is its own cut, and the piece between the two would have no area.
    pieces = [
        (~tip_outside, (a, on_ab, on_ac)),
        (tip_outside & (depths[b] > 0), (on_ab, b, c)),
        (tip_outside & (depths[c] > 0), (on_ab, c, on_ac)),
    ]
    origins = np.concatenate([whole, *(crossing[rows] for rows, _ in pieces)])
    clipped = np.concatenate([triangles[whole], *(np.stack(corners, axis=1)[rows] for rows, corners in pieces)])
    return Geometry(np.concatenate([vertices, cuts]), clipped, nodes[origins], materials[origins])
