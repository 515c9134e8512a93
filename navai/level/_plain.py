"""A look for triangles that came with none: colours from their materials' names, and normals from their shape."""

import colorsys
import re
import zlib
from collections.abc import Sequence

import numpy as np

from navai._arguments import Booleans
from navai.level._appearance import Appearance, Material, Primitive
from navai.level._normals import creased_normals
from navai.level._placing import Geometry
from navai.level._scene import Indices

VERTEX_COLOURED = Material()  # White, since it multiplies the vertices' colours.
_UNNAMED = (0.5, 0.5, 0.48, 1.0)
# The starts of words, and their linear colours. A colour's name beats a substance's: "red_stone" is red.
_COLOURS = {
    r"red\b": (0.45, 0.06, 0.05),
    "green": (0.1, 0.33, 0.1),
    "blue": (0.07, 0.17, 0.45),
    "yellow|gold": (0.65, 0.48, 0.08),
    "orange": (0.65, 0.22, 0.04),
    "black|asphalt|road|tarmac": (0.06, 0.06, 0.07),
    "white|snow|plaster|marble": (0.75, 0.75, 0.73),
    "water|pool|sky": (0.08, 0.25, 0.42),
    "lava|fire": (0.8, 0.16, 0.02),
    "grass|lawn|leaf|leaves|moss|foliage|slime": (0.13, 0.26, 0.07),
    "wood|plank|timber|crate|bark|brown": (0.3, 0.17, 0.08),
    "brick|roof|rust": (0.36, 0.14, 0.09),
    "sand": (0.6, 0.48, 0.28),
    "dirt|mud|earth|soil": (0.19, 0.12, 0.07),
    r"glass|window|ice\b": (0.42, 0.58, 0.64),
    "metal|steel|iron": (0.26, 0.28, 0.32),
    "stone|rock|concrete|cement|grey|gray": (0.34, 0.33, 0.31),
}


def plain_material(name: str) -> Material:
    """A matt material whose colour suits its name, or else is a muted one that the name always gives."""
    if not name:
        return Material(colour=_UNNAMED)
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
    hue, lightness = divmod(zlib.crc32(name.encode(errors="replace")) % 3600, 10)
    muted = colorsys.hsv_to_rgb(hue / 360, 0.3, 0.35 + lightness / 50)
    red, green, blue = next((rgb for starts, rgb in _COLOURS.items() if re.search(rf"\b(?:{starts})", words)), muted)
    return Material(name, (red, green, blue, 1.0))


def plain_appearance(geometry: Geometry, material_names: Sequence[str], drawn: Booleans) -> Appearance:
    """A level's own triangles; `drawn` has a flag for each node."""
    rows = np.flatnonzero(drawn[geometry.nodes])
    rows = rows[np.argsort(geometry.materials[rows], kind="stable")]
    materials, starts = np.unique(geometry.materials[rows], return_index=True)
    names = (*material_names, "")  # So that -1 names the last.
    return Appearance(
        tuple(
            _plain_primitive(geometry, group, plain_material(names[material]))
            for material, group in zip(materials, np.split(rows, starts)[1:], strict=True)
        )
    )


def _plain_primitive(geometry: Geometry, rows: Indices, material: Material) -> Primitive:
    nodes, count = geometry.nodes[rows], len(geometry.vertices)
    # Each node gets its own copy of a shared vertex, so that it can be moved alone.
    keys, corners = np.unique(nodes[:, None].astype(np.int64) * count + geometry.triangles[rows], return_inverse=True)
    vertices = geometry.vertices[keys % count]
    sources, normals, triangles = creased_normals(vertices, corners.reshape(-1, 3))
    colours, uvs = np.ones((len(sources), 4), np.float32), np.zeros((len(sources), 1, 2), np.float32)
    return Primitive(
        vertices[sources], normals.astype(np.float32), colours, uvs, triangles, np.asarray(nodes, np.int32), material
    )
