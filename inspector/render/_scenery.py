"""The level: its geometry on the GPU, and the nodes that have been hidden, moved or highlighted."""

import difflib
import numbers
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import as_coordinates
from navai.inspector.render._arrays import GAMMA, Singles, as_colours, as_singles, fill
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
        self._draws = [self._draw(part) for part in self._geometry.parts]
        self._boxes = np.reshape([_box(primitive) for primitive in self._geometry.primitives], (-1, 6))
        self._parts_of: list[list[int]] = [[] for _ in level.nodes]
        for part, primitive in enumerate(self._geometry.primitives):
            for index in np.unique(primitive.triangle_nodes).tolist():
                self._parts_of[index].append(part)
        self._moved_parts: set[int] = set()
        self._placed_lights, self._lit_nodes = self._lights, set(self._light_nodes.tolist())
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
        for part, seen in enumerate(frame.view.sees_boxes(self._boxes).tolist()):
            if seen or part in self._moved_parts:
                draw = self._draws[part]
                (frame.blended if draw.surface.blended else frame.opaque).append(draw)
        frame.level_casters += self._casters
        frame.bounds, frame.level_version = self.level.bounds, self._version

    def lights(self, factors: ArrayLike) -> Singles:
        """The level's lights, where their nodes now are. `factors` is one, or one for each light of the appearance."""
        if isinstance(factors, float) and factors == 1:
            return self._placed_lights
        rows, shares = self._placed_lights.copy(), np.empty(len(self._lights), np.float32)
        fill(shares, "level_lights", factors)
        rows[:, 4:7] *= shares[:, None]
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
        moved: set[int] = set()
        # Parents come first, so a child's own move happens within its parent's.
        for index, change in sorted(self._changes.items()):
            family = [index]
            for member in family:
                family += self._children[member]
            members = family if len(family) > 1 else index
            if not change.visible:
                self.matrices[members] = 0
            elif change.transform != _IDENTITY:
                self.matrices[members] = self.matrices[index] @ np.array(change.transform).reshape(4, 4)
            if change[:2] != (True, _IDENTITY):
                moved.update(family)
            if change.highlight:
                table[members, 3, :3] = [channel**GAMMA * change.highlight[3] for channel in change.highlight[:3]]
        table[: len(self.matrices), :3] = self.matrices[:, :3]
        self._table.write(table)
        self._moved_parts = {part for index in moved for part in self._parts_of[index]}
        self._placed_lights = self._lights if moved.isdisjoint(self._lit_nodes) else self._moved_lights()
        self._stale = False

    def _moved_lights(self) -> Singles:
        rows, matrices = self._lights.copy(), self.matrices[self._light_nodes]
        rows[:, 0:3] = (matrices[:, :3, :3] @ rows[:, 0:3, None])[..., 0] + matrices[:, :3, 3]
        rows[:, 8:11] = (matrices[:, :3, :3] @ rows[:, 8:11, None])[..., 0]
        rows[:, 4:7] *= matrices[:, 3, 3:]
        return rows


def _box(primitive: navai.Primitive) -> list[float]:
    """Its centre, and half its size."""
    points = primitive.vertices if len(primitive.vertices) else np.zeros((1, 3))
    low, high = points.min(axis=0), points.max(axis=0)
    return [*(low + high) / 2, *(high - low) / 2 + 0.01]
