"""Small levels for tests. A part is an array of triangles, shape (m, 3, 3); `level` gives each a node."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai

Part = NDArray[np.float64]


def quad(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> Part:
    """Four corners, counter-clockwise when seen from the front."""
    return np.array([(a, b, c), (a, c, d)], np.float64)


def floor(x0: float, z0: float, x1: float, z1: float, y: float = 0) -> Part:
    """A level rectangle that faces up."""
    return ramp(x0, z0, x1, z1, y, y)


def ramp(x0: float, z0: float, x1: float, z1: float, y0: float, y1: float, along: str = "x") -> Part:
    """A rectangle that faces up, at height `y0` on its `x0` side and `y1` on its `x1` side; or so along "z"."""
    second, fourth = (y0, y1) if along == "x" else (y1, y0)
    corners = quad((x0, y0, z0), (x0, second, z1), (x1, y1, z1), (x1, fourth, z0))
    return corners if (x1 - x0) * (z1 - z0) > 0 else flipped(corners)


def box(low: ArrayLike, high: ArrayLike, *, bottom: bool = True) -> Part:
    """A solid whose faces point outward. `flipped` makes it a room."""
    (x0, y0, z0), (x1, y1, z1) = np.minimum(low, high), np.maximum(low, high)
    ring = [(x0, z0), (x0, z1), (x1, z1), (x1, z0)]
    faces = [floor(x0, z0, x1, z1, y1)]
    for (ax, az), (bx, bz) in zip(ring, ring[1:] + ring[:1], strict=True):
        faces.append(quad((ax, y0, az), (bx, y0, bz), (bx, y1, bz), (ax, y1, az)))
    if bottom:
        faces.append(flipped(floor(x0, z0, x1, z1, y0)))
    return np.concatenate(faces)


def stairs(x0: float, z0: float, x1: float, z1: float, y0: float, y1: float, steps: int, along: str = "x") -> Part:
    """Solid steps of equal risers, which climb from `y0` at `x0` to `y1` at `x1`; or so along "z"."""
    xs, zs = np.linspace(x0, x1, steps + 1), np.linspace(z0, z1, steps + 1)
    tops = np.linspace(y0, y1, steps + 1)[1:]
    if along == "x":
        return np.concatenate([box((xs[i], y0, z0), (xs[i + 1], top, z1)) for i, top in enumerate(tops)])
    return np.concatenate([box((x0, y0, zs[i]), (x1, top, zs[i + 1])) for i, top in enumerate(tops)])


def flipped(part: Part) -> Part:
    """The same triangles, facing the other way."""
    return part[:, ::-1]


def level(*parts: Part, **named_parts: Part) -> navai.Level:
    """A level with a node for each part. A name may hold tags: `level(**{"Gate [door]": box(...)})`."""
    named = {f"Part {index}": part for index, part in enumerate(parts)} | named_parts
    vertices = np.concatenate(list(named.values())).reshape(-1, 3)
    return navai.Level(
        vertices,
        np.arange(len(vertices)).reshape(-1, 3),
        nodes=[navai.Node(name) for name in named],
        triangle_nodes=np.repeat(np.arange(len(named)), [len(part) for part in named.values()]),
    )
