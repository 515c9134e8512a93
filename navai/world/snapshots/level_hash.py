"""A hash of where a navmesh lies and of what blocks sight and shots on it, which its tiles do not tell."""

import hashlib
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from navai._native import core
from navai.navmesh._live import LiveMesh

_BLOCKING = core.BLOCKS_BODIES | core.BLOCKS_SIGHT | core.BLOCKS_RAYS
_hashes: WeakKeyDictionary[LiveMesh, str] = WeakKeyDictionary()


def level_hash(live: LiveMesh) -> str:
    """It is the same whatever the order of the level's triangles and vertices, which an export may change."""
    if live not in _hashes:
        level = live.first_terrain.level
        millimetres = np.rint((level.vertices - live.grid.origin) * 1000).astype(np.int64).view(np.uint64)
        x, y, z = millimetres.T
        corners = _mixed(x + _mixed(y + _mixed(z)))
        blocks = (level._markup.blocks & _BLOCKING).astype(np.uint64)
        triangles = _mixed(corners[level.triangles].sum(axis=1) + blocks)
        place = np.array(live.grid.origin, "<f8") + 0.0  # Which makes -0 into 0.
        total = int(triangles[blocks != 0].sum())
        _hashes[live] = hashlib.sha256(place.tobytes() + total.to_bytes(8, "little")).hexdigest()[:32]
    return _hashes[live]


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values ^ (values >> np.uint64(31))
