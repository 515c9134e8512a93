"""Writes small Quake maps, in their own units with Z up."""

import numpy as np

STANDARD = "0 0 0 1 1"


def face(normal, distance, texture="stone", tail=STANDARD):
    """A plane as three points that run clockwise when seen from outside."""
    normal = np.asarray(normal, float)
    across = np.cross(np.eye(3)[np.abs(normal).argmin()], normal)
    hub = normal * distance / (normal @ normal)
    points = (hub + 64 * across, hub, hub + 64 * np.cross(normal, across))
    return " ".join("( {!r} {!r} {!r} )".format(*point.tolist()) for point in points) + f" {texture} {tail}\n"


def brush(*faces):
    return "{\n" + "".join(faces) + "}\n"


def box_faces(low, high, texture="stone", tail=STANDARD):
    """In the order -X, +X, -Y, +Y, -Z, +Z."""
    sides = [(sign * np.eye(3)[axis], sign * at[axis]) for axis in range(3) for sign, at in ((-1, low), (1, high))]
    return [face(normal, distance, texture, tail) for normal, distance in sides]


def box(low, high, texture="stone", tail=STANDARD):
    return brush(*box_faces(low, high, texture, tail))


def patch(grid, texture="stone"):
    """Control points (x, y, z), shape (odd, odd, 3). A point's u and v are its indices."""
    rows = (" ".join(f"( {x} {y} {z} {u} {v} )" for v, (x, y, z) in enumerate(row)) for u, row in enumerate(grid))
    points = "".join(f"( {row} )\n" for row in rows)
    return f"{{\npatchDef2\n{{\n{texture}\n( {len(grid)} {len(grid[0])} 0 0 0 )\n(\n{points})\n}}\n}}\n"


def entity(classname, *brushes, **keys):
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return "{\n" + pairs + "".join(brushes) + "}\n"


def world(*brushes):
    return entity("worldspawn", *brushes)


def room(low, high, roof="stone"):
    """Six slabs round a space, which overlap at its edges."""
    slabs = []
    for axis in range(3):
        for start in (low[axis] - 16, high[axis]):
            first, last = np.subtract(low, 16), np.add(high, 16)
            first[axis], last[axis] = start, start + 16
            slabs.append(box(first, last, roof if (axis, start) == (2, high[2]) else "stone"))
    return "".join(slabs)


def metres(x, y, z):
    """A map's point in navai's space."""
    return np.array([x, z, -y]) / 32


def areas(level):
    """Each triangle's normal times its area."""
    a, b, c = level.vertices[level.triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def volume(level):
    """Of a closed surface, by the divergence theorem."""
    return float(np.einsum("ni,ni->", level.vertices[level.triangles[:, 0]], areas(level))) / 3
