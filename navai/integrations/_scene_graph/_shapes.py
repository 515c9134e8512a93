"""The triangles of a geom, a terrain or a collision shape, in its node's own space."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d import core

import navai
from navai._arguments import Floats
from navai.integrations._scene_graph._space import host_axes

_INDEX_TYPES = {core.Geom.NT_uint8: np.uint8, core.Geom.NT_uint16: np.uint16, core.Geom.NT_uint32: np.uint32}
_TEXEL_TYPES = {
    core.Texture.T_unsigned_byte: (np.uint8, 255),
    core.Texture.T_unsigned_short: (np.uint16, 65535),
    core.Texture.T_half_float: (np.float16, 1),
    core.Texture.T_float: (np.float32, 1),
}
# A box's corner n is at its highest x, y and z where bits 2, 1 and 0 of n are set.
_BOX_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_SIDES, _RINGS = 16, 5  # Of a sphere or a capsule: round it, and from its equator to a pole.


class Shape(NamedTuple):
    """Vertices, shape (n, 3), and triangles over them, shape (m, 3), wound as the host winds a geom's front."""

    vertices: Floats
    triangles: NDArray[np.int32]


def geom_shape(geom: core.Geom) -> Shape:
    """The vertices that a geom uses, and its triangles over them. Many geoms may share one table of vertices."""
    table = geom.get_animated_vertex_data(True).convert_to(core.GeomVertexFormat.get_v3())
    vertices = np.frombuffer(table.get_array(0), np.float32).reshape(-1, 3)
    used, corners = np.unique(np.concatenate([np.zeros(0, np.int64), *_indices(geom)]), return_inverse=True)
    return Shape(vertices[used].astype(np.float64), corners.astype(np.int32).reshape(-1, 3))


def terrain_shape(terrain: core.ShaderTerrainMesh) -> Shape:
    """The finest surface that Panda3D's own vertex shader draws: a unit square, raised along Z by the red channel."""
    texture = terrain.heightfield
    image, size = texture.get_uncompressed_ram_image(), texture.get_x_size()
    if not image or texture.get_y_size() != size or texture.component_type not in _TEXEL_TYPES:
        raise navai.LevelError(
            f"terrain {terrain.name!r} needs a square heightfield of 8 or 16 bits or of floats, in main memory; "
            "read the level before the first frame, or set the texture's keep_ram_image"
        )
    kind, whitest = _TEXEL_TYPES[texture.component_type]
    texels = np.frombuffer(image, kind).reshape(size, size, -1)  # The bottom row first, and blue before red.
    padded = np.pad(texels[:, :, 2 if texels.shape[2] > 2 else 0].astype(np.float64) / whitest, 1, mode="edge")
    heights = (padded[:-1, :-1] + padded[:-1, 1:] + padded[1:, :-1] + padded[1:, 1:]) / 4  # Four meet at a vertex.
    steps = np.linspace(0, 1, size + 1)
    return _grid(np.stack([*np.meshgrid(steps, steps), heights], axis=-1))


def collision_shapes(node: core.PandaNode) -> Iterator[Shape | str]:
    """What a collision node or a fixed Bullet body stops things with; or the class name of what cannot be read."""
    if isinstance(node, core.CollisionNode):
        if not node.into_collide_mask.is_zero():
            yield from (_solid_shape(solid) for solid in node.solids if solid.tangible and not _is_line(solid))
    elif node.is_static() and node.collision_response:
        for index, shape in enumerate(node.shapes):
            matrix = np.array(node.get_shape_mat(index))
            # Bullet works its node's scale into each shape and offset.
            scale = np.array(node.get_transform().get_scale())
            if isinstance(found := _bullet_shape(shape), Shape):
                found = Shape((found.vertices @ matrix[:3, :3] + matrix[3, :3]) / scale, found.triangles)
            yield found


def is_collider(node: core.PandaNode) -> bool:
    """Whether it is a collision node or a rigid body. Bullet's goes by its name, so that Bullet need not be loaded."""
    return isinstance(node, core.CollisionNode) or node.get_type().name == "BulletRigidBodyNode"


def _indices(geom: core.Geom) -> Iterator[NDArray[Any]]:
    for strips in geom.get_primitives():
        primitive = strips.decompose()
        if primitive.is_indexed():
            indices = np.frombuffer(primitive.get_vertices(), _INDEX_TYPES[primitive.get_index_type()])
        else:
            indices = primitive.get_first_vertex() + np.arange(primitive.get_num_vertices())
        yield indices[: len(indices) // 3 * 3]


def _is_line(solid: core.CollisionSolid) -> bool:
    return isinstance(solid, core.CollisionRay | core.CollisionSegment | core.CollisionParabola)


def _solid_shape(solid: core.CollisionSolid) -> Shape | str:
    match type(solid).__name__:
        case "CollisionBox":
            return _box(solid.min, solid.max)
        case "CollisionSphere":
            return _capsule(solid.center, solid.center, solid.radius)
        case "CollisionCapsule":
            return _capsule(solid.point_a, solid.point_b, solid.radius)
        case "CollisionPolygon":
            return _wound(list(solid.points), [(0, corner - 1, corner) for corner in range(2, len(solid.points))])
        case "CollisionFloorMesh":
            return _wound(list(solid.vertices), list(solid.triangles))
        case name:
            return name


def _bullet_shape(shape: Any) -> Shape | str:
    match type(shape).__name__:
        case "BulletBoxShape":
            return _box(-shape.half_extents_with_margin, shape.half_extents_with_margin)
        case "BulletSphereShape":
            return _capsule((0, 0, 0), (0, 0, 0), shape.radius)
        case name:  # Panda3D gives no way to ask for a mesh's triangles, or for the axis of a round shape.
            return name


def _box(low: ArrayLike, high: ArrayLike) -> Shape:
    xs, ys, zs = np.array([low, high]).T
    return _wound([(x, y, z) for x in xs for y in ys for z in zs], _BOX_FACES[:, (0, 1, 2, 0, 2, 3)])


def _capsule(start: ArrayLike, end: ArrayLike, radius: float) -> Shape:
    ends = np.array([start, end], np.float64)
    length = np.linalg.norm(ends[1] - ends[0])
    along = (ends[1] - ends[0]) / length if length else host_axes()[1]
    across = np.cross(along, np.eye(3)[np.abs(along).argmin()])
    across /= np.linalg.norm(across)
    turns = np.arange(_SIDES + 1)[:, None] % _SIDES * 2 * np.pi / _SIDES
    circle = np.cos(turns) * across + np.sin(turns) * np.cross(along, across)
    rings = [
        centre + radius * (np.cos(latitude) * circle + np.sin(latitude) * along)
        for centre, lowest in zip(ends, (-np.pi / 2, 0), strict=True)
        for latitude in np.linspace(lowest, lowest + np.pi / 2, _RINGS)
    ]
    return _grid(np.array(rings))


def _grid(points: Floats) -> Shape:
    """Two triangles for each cell of an array of shape (rows, columns, 3)."""
    rows, columns, _ = points.shape
    cells = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return _wound(points, cells + np.array([0, 1, columns, columns, 1, columns + 1], np.int32))


def _wound(vertices: ArrayLike, triangles: ArrayLike) -> Shape:
    """From triangles whose cross products point outwards. A left-handed host winds its fronts the other way."""
    corners = np.asarray(triangles, np.int32).reshape(-1, 3)
    right_handed = np.linalg.det(host_axes()) > 0
    return Shape(np.asarray(vertices, np.float64).reshape(-1, 3), corners if right_handed else corners[:, ::-1])
