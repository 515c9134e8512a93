"""A level as the fields and arrays of a file. docs/formats.md describes them."""

from typing import Any

import numpy as np

from navai._archive import Arrays
from navai._arguments import as_integer, as_number
from navai.level._level import Level
from navai.level._node import Node


def stored_level(level: Level) -> tuple[dict[str, Any], Arrays]:
    """All but its looks."""
    fields = {
        "source": level.source,
        "markup": level._markup_version,
        "step_height": level.step_height,
        "materials": level.materials,
        "nodes": [[node.name, node.parent, node.extras] for node in level._nodes],
    }
    return fields, {
        "level_vertices": level.vertices,
        "level_triangles": level.triangles,
        "triangle_nodes": level.triangle_nodes,
        "triangle_materials": level.triangle_materials,
        "node_matrices": np.array([node.matrix for node in level._nodes]),
    }


def level_from(fields: dict[str, Any], arrays: Arrays) -> Level:
    """Checks a stored form."""
    level = Level(
        arrays["level_vertices"],
        arrays["level_triangles"],
        nodes=[
            Node(name, parent, extras, matrix)
            for (name, parent, extras), matrix in zip(fields["nodes"], arrays["node_matrices"], strict=True)
        ],
        triangle_nodes=arrays["triangle_nodes"],
        materials=fields["materials"],
        triangle_materials=arrays["triangle_materials"],
        source=fields["source"],
    )
    level._markup_version = as_integer("markup", fields.get("markup", 1), 1, 2)
    if (step := fields.get("step_height")) is not None:
        level._step_height = as_number("step_height", step, least=0)
    return level
