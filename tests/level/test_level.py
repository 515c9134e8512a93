import numpy as np
import pytest

from navai import ArgumentError
from navai.level import Level, Node
from tests.level.gltf_builder import QUAD, QUAD_TRIANGLES


def test_arrays_alone_make_a_level_of_one_node():
    level = Level([*QUAD, (99, 99, 99)], QUAD_TRIANGLES)
    assert (level.vertices.dtype, level.triangles.dtype) == (np.float64, np.int32)
    assert [node.name for node in level.nodes] == ["level"]
    assert level.triangle_nodes.tolist() == [0, 0]
    assert level.triangle_materials.tolist() == [-1, -1]
    assert level.bounds.tolist() == [[0, 0, 0], [10, 0, 10]]
    assert "2 triangles" in repr(level)


def test_a_level_does_not_change_after_it_is_made():
    vertices, triangles = QUAD.astype(np.float64), QUAD_TRIANGLES.astype(np.int32)
    level = Level(vertices, triangles)
    vertices[:], triangles[:] = 0, 0
    assert np.array_equal(level.vertices[level.triangles], QUAD[QUAD_TRIANGLES])
    for array in (level.vertices, level.triangles, level.triangle_nodes, level.bounds, level.nodes[0].position):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_a_level_may_be_empty():
    level = Level([], [])
    assert level.vertices.shape == level.triangles.shape == (0, 3)
    assert not level.bounds.any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vertices": QUAD[:, :2]}, r"vertices must be points of shape \(n, 3\)"),
        ({"vertices": QUAD + np.nan}, r"vertices\[0, 0\] is nan"),
        ({"triangles": [[0, 1, 4]]}, r"triangles\[0, 2\] is 4"),
        ({"triangles": [[0, 1, -1]]}, r"triangles\[0, 2\] is -1"),
        ({"triangles": [[0, 1, 2**32]]}, r"triangles\[0, 2\] is 4294967296"),
        ({"triangles": [[0, 1, 2.5]]}, "whole numbers"),
        ({"triangles": [[0, 1, 2, 3]]}, r"shape \(m, 3\)"),
        ({"triangles": [[0, 1, 2], [0]]}, r"shape \(m, 3\)"),
        ({"triangle_nodes": [0]}, r"shape \(2,\)"),
        ({"triangle_materials": [0, 0]}, "there are 0 materials"),
        ({"materials": "Stone"}, "a list of str"),
        ({"nodes": [Node("child", parent=1), Node("parent")]}, "parent must come before"),
    ],
)
def test_wrong_arrays_are_refused_by_name(change, message):
    with pytest.raises(ArgumentError, match=message):
        Level(**{"vertices": QUAD, "triangles": QUAD_TRIANGLES, **change})
