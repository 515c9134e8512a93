"""The level: its geometry on the GPU, and the nodes that have been hidden, moved or highlighted."""

import difflib
import numbers
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import as_coordinates
from navai.inspector.render._arrays import GAMMA, Singles, as_colours, as_singles
from navai.inspector.render._frame import Draw, Frame
from navai.inspector.render._geometry import Geometry, Part
from navai.inspector.render._gpu import Gpu
from navai.inspector.render._lights import level_light_rows

_NODES_A_ROW = 256
_IDENTITY = tuple(np.eye(4).ravel().tolist())


class _Change(NamedTuple):
    visible: bool = True
    transform: tuple[float, ...] = _IDENTITY
    highlight: tuple[float, ...] | None = None


class Scenery:
    """Each vertex looks its node up in a table, so a moving door costs no draw call of its own.

    Attributes:
        matrices: How each node has been moved, shape (n, 4, 4); zeros for a hidden one.
    """

    def __init__(self, gpu: Gpu, level: navai.Level) -> None:
        self.level = level
        self.appearance = level.appearance()
        self.matrices = np.tile(np.eye(4, dtype=np.float32), (len(level.nodes), 1, 1))
        self._lights, self._light_nodes = level_light_rows(self.appearance.lights)
        self._table = gpu.table((4 * _NODES_A_ROW, len(level.nodes) // _NODES_A_ROW + 1))
        self._geometry = Geometry(gpu, self.appearance.primitives)
        self._mesh = self._geometry.mesh()
        self._opaque = [self._draw(part) for part in self._geometry.parts if not part.surface.blended]
        self._blended = [self._draw(part) for part in self._geometry.parts if part.surface.blended]
        self._casters = [self._draw(part) for part in self._geometry.casters]
        self._named: dict[str, list[int]] = {}
        self._children: list[list[int]] = [[] for _ in level.nodes]
        for index, node in enumerate(level.nodes):
            for name in dict.fromkeys((node.name, node.plain_name)):
                self._named.setdefault(name, []).append(index)
            if node.parent >= 0:
                self._children[node.parent].append(index)
        self._changes: dict[int, _Change] = {}
        self._stale, self._version = True, object()

    def set_node(
        self, node: str | int, visible: bool, transform: ArrayLike | None, highlight: ArrayLike | None
    ) -> None:
        matrix = None if transform is None else as_singles("transform", transform)
        if matrix is not None and matrix.shape not in ((4, 4), (1, 4, 4)):
            raise navai.ArgumentError(f"transform must have shape (4, 4), not {matrix.shape}")
        change = _Change(
            bool(visible),
            _IDENTITY if matrix is None else tuple(matrix.ravel().tolist()),
            None if highlight is None else tuple(as_coordinates("highlight", as_colours(highlight, "highlight"), 4)),
        )
        for index in self._find(node):
            before = self._changes.pop(index, _Change())
            if change != _Change():
                self._changes[index] = change
            self._stale |= change != before
            if change[:2] != before[:2]:
                self._version = object()

    def gather(self, frame: Frame) -> None:
        if self._stale:
            self._write_table()
        frame.opaque += self._opaque
        frame.blended += self._blended
        frame.level_casters += self._casters
        frame.bounds, frame.level_version = self.level.bounds, self._version

    def lights(self, factors: Singles) -> Singles:
        """The level's lights, where their nodes now are. `factors` has one for each light of the appearance."""
        rows = self._lights.copy()
        rows[:, 4:7] *= factors[:, None]
        if self._changes and len(rows):
            matrices = self.matrices[self._light_nodes]
            rows[:, 0:3] = (matrices[:, :3, :3] @ rows[:, 0:3, None])[..., 0] + matrices[:, :3, 3]
            rows[:, 8:11] = (matrices[:, :3, :3] @ rows[:, 8:11, None])[..., 0]
            rows[:, 4:7] *= matrices[:, 3, 3:]
        return rows

    def _find(self, node: str | int) -> list[int]:
        if isinstance(node, numbers.Integral) and 0 <= int(node) < len(self.matrices):
            return [int(node)]
        if isinstance(node, str) and node in self._named:
            return self._named[node]
        near = ", ".join(map(repr, difflib.get_close_matches(str(node), self._named, cutoff=0)))
        raise navai.ArgumentError(f"the level has no node {node!r}; give an index, or a name such as {near}")

    def _draw(self, part: Part) -> Draw:
        return Draw("level.vert", self._mesh, part.surface, part.size, part.first, table=self._table)

    def _write_table(self) -> None:
        table = np.zeros((self._table.height * _NODES_A_ROW, 4, 4), np.float32)
        self.matrices[:] = np.eye(4)
        # Parents come first, so a child's own move happens within its parent's.
        for index, change in sorted(self._changes.items()):
            family = [index]
            for member in family:
                family += self._children[member]
            self.matrices[family] = self.matrices[index] @ np.reshape(change.transform, (4, 4)) * change.visible
            if change.highlight:
                table[family, 3, :3] = np.power(change.highlight[:3], GAMMA) * change.highlight[3]
        table[: len(self.matrices), :3] = self.matrices[:, :3]
        self._table.write(table)
        self._stale = False
