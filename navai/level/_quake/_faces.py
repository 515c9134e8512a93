"""A map's faces as arrays, and how each editor's form lays a texture on one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai.level._normals import unit
from navai.level._scene import Indices

# For floors, walls that face X and walls that face Y: the axis of the normal, of u and of v.
_STANDARD_AXES = np.array([(2, 0, 1), (0, 1, 2), (1, 0, 2)])


class BrushFaces(NamedTuple):
    """Every face, brush after brush. A patch counts as a brush whose faces are its triangles."""

    points: Floats  # (n, 3, 3), clockwise when seen from outside
    mapping: Floats  # (n, 2, 4): from (x, y, z, 1) to a texture's (u, v)
    in_pixels: Booleans  # Whether u and v count pixels, or else whole textures
    flags: Integers  # (n, 2): Quake 2's contents and surface flags
    flagged: Booleans  # Whether any were written
    lines: Integers
    textures: Integers  # Indices into `texture_names`
    texture_names: list[str]
    brush_sizes: Integers  # A row for each brush, as have those below
    brush_lines: Integers
    is_patch: Booleans

    def rows_of(self, brushes: Indices) -> Indices:
        """The faces of some brushes, in that order."""
        sizes, ends = self.brush_sizes[brushes], np.cumsum(self.brush_sizes)[brushes]
        rows: Indices = np.arange(sizes.sum()) + (ends - np.cumsum(sizes)).repeat(sizes)
        return rows

    def of_brushes(self, brushes: Indices) -> "BrushFaces":
        """Only those brushes, in that order, and only the textures that they use."""
        rows = self.rows_of(brushes)
        used, textures = np.unique(self.textures[rows], return_inverse=True)
        return BrushFaces(
            self.points[rows],
            self.mapping[rows],
            self.in_pixels[rows],
            self.flags[rows],
            self.flagged[rows],
            self.lines[rows],
            textures.astype(np.int32),
            [self.texture_names[texture] for texture in used],
            self.brush_sizes[brushes],
            self.brush_lines[brushes],
            self.is_patch[brushes],
        )

    def placed(self, matrix: Floats) -> "BrushFaces":
        """Moved by a 4 x 4 matrix, with their textures locked."""
        points = self.points @ matrix[:3, :3].T + matrix[:3, 3]
        mirrored = np.linalg.det(matrix) < 0
        return self._replace(
            points=points[:, ::-1] if mirrored else points, mapping=self.mapping @ np.linalg.inv(matrix)
        )


def join_faces(parts: Sequence[BrushFaces]) -> BrushFaces:
    """One part's brushes after another's."""
    numbers: dict[str, int] = {}
    textures = [
        np.array([numbers.setdefault(name, len(numbers)) for name in part.texture_names], np.int32)[part.textures]
        for part in parts
    ]
    arrays = (field for field in BrushFaces._fields if not field.startswith("texture"))
    joined = {field: np.concatenate([getattr(part, field) for part in parts]) for field in arrays}
    return BrushFaces(textures=np.concatenate(textures), texture_names=list(numbers), **joined)


def fronts_of(points: Floats) -> Floats:
    """A vector out of each face, which is zero if its points are in line."""
    return np.cross(points[:, 0] - points[:, 1], points[:, 2] - points[:, 1])


def texture_mapping(points: Floats, written: Floats, rotations: Floats, scales: Floats, primitive: Booleans) -> Floats:
    """`BrushFaces.mapping`, from two rows of four numbers for each face.

    Valve's form gives an axis and an offset in each row, the Standard form only the offset, and a brush primitive two
    weights, a zero and the offset.
    """
    axes = written[:, :, :3].copy()
    standard = ~axes.any(axis=(1, 2)) & ~primitive
    axes[standard] = _standard_axes(unit(fronts_of(points[standard])), rotations[standard])
    axes[primitive] = axes[primitive, :, :2] @ _primitive_axes(unit(fronts_of(points[primitive])))
    return np.concatenate([axes / np.where(np.abs(scales) < 1e-9, 1, scales)[..., None], written[:, :, 3:]], axis=2)


def _standard_axes(normals: Floats, rotations: Floats) -> Floats:
    """A texture is projected along the axis nearest to the normal, floors winning ties, and turned in that plane."""
    nearness = np.abs(normals[:, _STANDARD_AXES[:, 0]]).round(6)
    _, first, second = np.eye(3)[_STANDARD_AXES[nearness.argmax(axis=1)].T]
    cosines, sines = np.cos(np.radians(rotations))[:, None], np.sin(np.radians(rotations))[:, None]
    return np.stack([cosines * first + sines * second, sines * first - cosines * second], axis=1)


def _primitive_axes(normals: Floats) -> Floats:
    """Level along the face, and then down it. A floor counts as facing +X."""
    x, y, _ = np.where(np.abs(normals) < 1e-6, 0.0, normals).T
    yaws = np.arctan2(y, x)
    along = np.stack([-np.sin(yaws), np.cos(yaws), np.zeros_like(yaws)], axis=1)
    return np.stack([along, np.cross(along, normals)], axis=1)
