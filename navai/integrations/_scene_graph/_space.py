"""The host's axes and units, against navai's."""

import reprlib

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import LVector3, NodePath

import navai
from navai._arguments import Floats

# To Panda3D, a transform that is relative to no node is relative to the world.
WORLD = NodePath()


def host_axes() -> Floats:
    """Rows for navai's X, Y and Z in the host's axes. Right, up and forward keep their meanings, so nothing mirrors."""
    axes: Floats = np.array([tuple(LVector3.right()), tuple(LVector3.up()), tuple(LVector3.back())])
    return axes + 0.0


def affine(linear: Floats) -> Floats:
    """A (3, 3) matrix as a (4, 4) one."""
    matrix = np.eye(4)
    matrix[:3, :3] = linear
    return matrix


def as_node(name: str, node: object) -> NodePath:
    """A node that has not been removed."""
    if not isinstance(node, NodePath):
        raise navai.ArgumentError(f"{name} must be a NodePath or an Entity, not {reprlib.repr(node)}")
    if node.is_empty():
        raise navai.ArgumentError(f"{name} is an empty NodePath: it has been removed, or a search for it found nothing")
    return node


def as_vectors(vectors: ArrayLike) -> Floats:
    """One vector or many, with three numbers each."""
    try:
        array = np.array(vectors, np.float64)
    except (TypeError, ValueError):
        array = np.zeros(0)
    if array.shape[-1:] != (3,):
        raise navai.ArgumentError(f"vectors must have shape (3,) or (n, 3), not {reprlib.repr(vectors)}")
    return array
