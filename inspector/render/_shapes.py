"""The built-in shapes, each one metre across and centred on the origin."""

import numpy as np

import navai
from navai._arguments import Floats
from navai.inspector.render._arrays import Integers

_SIDES = 20
Shape = tuple[Floats, Floats, Integers]


def box() -> Shape:
    axes = np.eye(3)
    faces = [(sign * axes[i], sign * axes[(i + 1) % 3], axes[(i + 2) % 3]) for i in range(3) for sign in (1, -1)]
    corners = [
        (out + x * along + y * up) / 2 for out, along, up in faces for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    triangles = np.arange(0, 24, 4)[:, None] + np.array([0, 1, 2, 0, 2, 3])
    return np.array(corners), np.repeat([face[0] for face in faces], 4, axis=0), triangles.reshape(-1, 3)


def sphere() -> Shape:
    return _turned(_arc(-90, 90, 0.5, 0))


def capsule() -> Shape:
    """Half a metre wide."""
    return _turned(_arc(-90, 0, 0.25, -0.25) + _arc(0, 90, 0.25, 0.25))


def cylinder() -> Shape:
    side = [(0.5, -0.5, 1.0, 0.0), (0.5, 0.5, 1.0, 0.0)]
    return _turned([(0, -0.5, 0, -1), (0.5, -0.5, 0, -1), *side, (0.5, 0.5, 0, 1), (0, 0.5, 0, 1)])


def cone() -> Shape:
    out, up = 2 / 5**0.5, 1 / 5**0.5
    return _turned([(0, -0.5, 0, -1), (0.5, -0.5, 0, -1), (0.5, -0.5, out, up), (0, 0.5, out, up)])


def as_appearance(shape: Shape, metallic: float, roughness: float) -> navai.Appearance:
    vertices, normals, triangles = shape
    primitive = navai.Primitive(
        vertices=vertices,
        normals=normals.astype(np.float32),
        colours=np.ones((len(vertices), 4), np.float32),
        uvs=np.zeros((len(vertices), 1, 2), np.float32),
        triangles=triangles.astype(np.int32),
        triangle_nodes=np.zeros(len(triangles), np.int32),
        material=navai.Material("shape", colour=(1, 1, 1, 1), metallic=metallic, roughness=roughness),
    )
    return navai.Appearance((primitive,), ())


def _arc(start: int, end: int, radius: float, height: float) -> list[tuple[float, float, float, float]]:
    angles = np.radians(np.arange(start, end + 1, 18))
    return [(radius * x, height + radius * y, x, y) for x, y in zip(np.cos(angles), np.sin(angles), strict=True)]


def _turned(profile: list[tuple[float, float, float, float]]) -> Shape:
    """Turn a rising outline about Y. A row is a radius, a height, and the normal's outward and upward part."""
    rows = np.array(profile)[:, :, None, None]
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    outward, upward = np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]), np.array([0, 1, 0])
    vertices, normals = (rows[:, i] * outward + rows[:, i + 1] * upward for i in (0, 2))
    return vertices.reshape(-1, 3), normals.reshape(-1, 3), tube_triangles(len(profile), _SIDES)


def tube_triangles(rings: int, sides: int) -> Integers:
    """The walls between rings that rise, and run anticlockwise when seen from above."""
    here = np.arange((rings - 1) * sides)
    beside = here - here % sides + (here + 1) % sides
    return np.column_stack([here, beside, beside + sides, here, beside + sides, here + sides]).reshape(-1, 3)
