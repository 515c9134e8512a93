"""A level: world-space triangles, and the nodes and materials that they came from."""

import copy
import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, Integers, as_point, as_points, read_only
from navai._errors import ArgumentError, needing_memory
from navai._native import core
from navai.level import _flat
from navai.level._appearance import Appearance
from navai.level._markup import HazardMark, Markup, Route, SpawnPoint, StationMark
from navai.level._names import distinct_names
from navai.level._node import Node
from navai.level._placing import Geometry
from navai.level._plain import plain_appearance
from navai.level._rays import RayHit, RayHits, cast_rays
from navai.level._selection import as_patterns, matching_names
from navai.level._tags import as_extras, valid_tags
from navai.level._version_1 import version_1_tags

_DERIVED = ("_tree", "_appearance", "_markup", "_named_nodes")


class Level:
    """Triangles in world space: metres, Y up, right-handed. The arrays are copied and cannot be changed.

    Args:
        vertices: Points, shape (n, 3).
        triangles: Indices into `vertices`, shape (m, 3). Corners run counter-clockwise, seen from the front.
        nodes: The level's parts, parents first. By default there is one, named "level".
        triangle_nodes: Each triangle's index in `nodes`, shape (m,). By default, the first node.
        materials: The names of the materials.
        triangle_materials: Each triangle's index in `materials`, shape (m,); -1, the default, for none.
        source: The name of the file that the level came from.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        nodes: Iterable[Node] | None = None,
        triangle_nodes: ArrayLike | None = None,
        materials: Iterable[str] | None = None,
        triangle_materials: ArrayLike | None = None,
        source: str | None = None,
    ) -> None:
        if source is not None and not isinstance(source, str):
            raise ArgumentError(f"source must be a string or None, not {reprlib.repr(source)}")
        self._source = source
        self._files: tuple[Path, ...] = ()
        self._step_height: float | None = None
        self._markup_version = 2  # A .nav file keeps this, so that its tags mean what they did when it was baked.
        # `load_level` sets this if the source has looks. It takes the level and a flag for each node to draw.
        self._load_again: Callable[[], Level] | None = None
        self._read_appearance: Callable[[Level, Booleans], Appearance | None] | None = None
        self._vertices = read_only(as_points("vertices", vertices).copy())
        self._triangles = _as_indices("triangles", triangles, (None, 3), 0, len(self._vertices), "vertices")
        self._nodes: tuple[Node, ...] = (Node("level"),) if nodes is None else _as_tuple("nodes", nodes, Node)
        for index, node in enumerate(self._nodes):
            if node.parent >= index:
                raise ArgumentError(f"nodes[{index}] has parent {node.parent}; a parent must come before its children")
        self._materials: tuple[str, ...] = () if materials is None else _as_tuple("materials", materials, str)

        shape = (len(self._triangles),)
        if triangle_nodes is None:
            triangle_nodes = np.zeros(shape, np.int32)
        if triangle_materials is None:
            triangle_materials = np.full(shape, -1, np.int32)
        self._triangle_nodes = _as_indices("triangle_nodes", triangle_nodes, shape, 0, len(self._nodes), "nodes")
        self._triangle_materials = _as_indices(
            "triangle_materials", triangle_materials, shape, -1, len(self._materials), "materials"
        )

    @staticmethod
    def from_polygons(
        outline: ArrayLike,
        holes: Iterable[ArrayLike] | Mapping[str, ArrayLike] = (),
        *,
        scale: float = 1.0,
        wall_height: float = 3.0,
    ) -> "Level":
        """A 2D map as a floor with walls. Its point (x, y) becomes (x, 0, y), so a screen's y is the level's z.

        Args:
            outline: The floor's corners, shape (n, 2), in either order. A wall runs round it.
            holes: Polygons that are solid, which may overlap each other and the outline. Given by name, they can hold
                tags: `{"Pond [see_through]": corners, "Gate [door]": corners}`.
            scale: Metres in one of the map's units, such as a pixel.
            wall_height: In metres.
        """
        return _flat_level(_flat.from_polygons(outline, holes, scale, wall_height))

    @staticmethod
    def from_tiles(
        rows: Iterable[str] | ArrayLike,
        *,
        solid: Iterable[str] | ArrayLike | None = None,
        tile_size: float = 2.0,
        wall_height: float = 3.0,
    ) -> "Level":
        """A grid of tiles as a floor with walls. Columns run along x and rows along z, from a corner at the origin.

        Args:
            rows: Strings with a character for each tile, one text of such lines, or numbers of shape (rows, columns).
            solid: The characters or numbers that are walls. By default "#", or every number but 0.
            tile_size: In metres. A passage one tile wide needs about four times the agent's radius.
            wall_height: In metres.
        """
        return _flat_level(_flat.from_tiles(rows, solid, tile_size, wall_height))

    @property
    def vertices(self) -> Floats:
        """World-space points in metres, shape (n, 3)."""
        return self._vertices

    @property
    def triangles(self) -> Integers:
        """Indices into `vertices`, shape (m, 3), counter-clockwise when seen from the front."""
        return self._triangles

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The level's parts, parents before their children."""
        return self._named_nodes

    @property
    def triangle_nodes(self) -> Integers:
        """Each triangle's index in `nodes`, shape (m,)."""
        return self._triangle_nodes

    @property
    def solid(self) -> Booleans:
        """Which triangles always stop a body, shape (m,). Those of doors, volumes and ignored nodes do not."""
        return read_only((self._markup.blocks & core.BLOCKS_BODIES).astype(np.bool_))

    @property
    def materials(self) -> tuple[str, ...]:
        """The names of the materials."""
        return self._materials

    @property
    def triangle_materials(self) -> Integers:
        """Each triangle's index in `materials`, or -1 for none; shape (m,)."""
        return self._triangle_materials

    @property
    def source(self) -> str | None:
        """The name of the file that the level came from, if any."""
        return self._source

    @property
    def files(self) -> tuple[Path, ...]:
        """The level's own file and those that it names, such as buffers and textures. navai never replaces them."""
        return self._files

    @property
    def step_height(self) -> float | None:
        """The highest step in metres, if the level's format has one, as a Quake map does. `bake` climbs it."""
        return self._step_height

    @cached_property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box round the triangles, shape (2, 3). Zeros if there are none."""
        if not len(self._triangles):
            return read_only(np.zeros((2, 3)))
        used = np.zeros(len(self._vertices), np.bool_)
        used[self._triangles] = True
        by_axis = self._vertices.T.compress(used, axis=1)  # numpy reduces long rows far faster than short ones.
        return read_only(np.array([by_axis.min(axis=1), by_axis.max(axis=1)]))

    @property
    def spawn_points(self) -> tuple[SpawnPoint, ...]:
        """The nodes tagged `spawn`."""
        return tuple(self._markup.spawn_points)

    @property
    def routes(self) -> Mapping[str, Route]:
        """The nodes tagged `route`, by name."""
        return dict(self._markup.routes)

    @property
    def stations(self) -> tuple[StationMark, ...]:
        """The nodes tagged `station`. A scenario adds them to its world."""
        return tuple(self._markup.stations)

    @property
    def hazards(self) -> tuple[HazardMark, ...]:
        """The volumes tagged `hazard`. A scenario adds them to its world."""
        return tuple(self._markup.hazards)

    def tagged(self, pattern: str | Iterable[str], **tags: bool | str | float) -> "Level":
        """A copy with tags on the nodes whose names match a glob: `level.tagged("Glass*", see_through=True)`."""
        names = matching_names([node.name for node in self._nodes], "pattern", as_patterns("pattern", pattern))
        extras = as_extras(tags)
        nodes = [
            replace(node, extras={**node.extras, **extras}) if node.name in names else node for node in self._nodes
        ]
        level = Level(
            self._vertices,
            self._triangles,
            nodes=nodes,
            triangle_nodes=self._triangle_nodes,
            materials=self._materials,
            triangle_materials=self._triangle_materials,
            source=self._source,
        )
        level._read_appearance, level._files, level._step_height = self._read_appearance, self._files, self._step_height
        level._markup_version = self._markup_version
        if load_again := self._load_again:
            level._load_again = partial(_tagged_again, load_again, pattern, tags)
        return level

    def reloaded(self) -> "Level":
        """Its file as that is now, with the options that it was loaded with and the tags that it has been given."""
        if self._load_again is None:
            raise ArgumentError("this level was not loaded from a file, so it cannot be loaded again")
        return self._load_again()

    def appearance(self) -> Appearance:
        """How the level looks: world-space primitives with their materials, and lights. Markup is left out.

        The first call reads the level's file again, with its textures. A level whose format has no looks gets
        plain colours from its materials' names, as does, with a warning, one whose file has gone or changed.
        """
        return self._appearance

    def raycast(self, origin: ArrayLike, direction: ArrayLike, max_distance: float = math.inf) -> RayHit:
        """The first triangle that a ray meets, from either side. Ignored nodes and volumes are passed through."""
        hits = self.raycasts(as_point("origin", origin), as_point("direction", direction), max_distance, threads=1)
        hit = bool(hits.hit[0])
        node = self._nodes[hits.nodes[0]].name if hit else None
        return RayHit(hit, float(hits.distances[0]), hits.points[0], hits.normals[0], int(hits.triangles[0]), node)

    def raycasts(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        threads: int | None = None,
    ) -> RayHits:
        """`raycast` for arrays of shape (n, 3); one origin, direction or distance serves all."""
        return cast_rays(
            core.Scene(self._tree, [], []), self._triangle_nodes, origins, directions, max_distance, threads
        )

    @cached_property
    @needing_memory("draw this level", "load a part of it, with `include`, `exclude` or `bounds`")
    def _appearance(self) -> Appearance:
        drawn = self._markup.drawn
        read = self._read_appearance(self, drawn) if self._read_appearance else None
        return read or plain_appearance(self._geometry, self._materials, drawn)

    @property
    def _geometry(self) -> Geometry:
        return Geometry(self._vertices, self._triangles, nodes=self._triangle_nodes, materials=self._triangle_materials)

    @cached_property
    def _named_nodes(self) -> tuple[Node, ...]:
        if self._markup_version == 1:
            names = [version_1_tags(node.name, node.extras)[0] for node in self._nodes]
        else:
            read = [valid_tags(node.name, node.extras) for node in self._nodes]
            names = distinct_names([name for name, _ in read], [tags for _, tags in read])
        return tuple(_known_as(node, name) for node, name in zip(self._nodes, names, strict=True))

    @cached_property
    def _markup(self) -> Markup:
        return Markup(self._nodes, self._geometry, self._materials, self._markup_version)

    @cached_property
    def _origin(self) -> tuple[float, float, float]:
        """The centre of the core's float32 space. Whole metres keep round coordinates exact."""
        x, y, z = np.floor(self.bounds.mean(axis=0) + 0.499).tolist()
        return x, y, z

    @cached_property
    def _tree(self) -> core.GeometryTree:
        return core.GeometryTree(self._origin, self._vertices, self._triangles, self._markup.blocks)

    def _standalone(self) -> "Level":
        """One that can be baked and stored, which a navmesh's level with added geometry cannot."""
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Unpickled arrays can be written to.
        locked = {name: read_only(value) for name, value in state.items() if isinstance(value, np.ndarray)}
        vars(self).update(state | locked, _nodes=tuple(replace(node) for node in state["_nodes"]))

    def __repr__(self) -> str:
        name = f" {self._source!r}" if self._source else ""
        size = " x ".join(f"{side:.4g}" for side in self.bounds[1] - self.bounds[0])
        return f"<Level{name}: {len(self._triangles):,} triangles, {len(self._nodes):,} nodes, {size} m>"


def _known_as(node: Node, name: str) -> Node:
    if name != node.plain_name:
        node = copy.copy(node)
        object.__setattr__(node, "_plain_name", name)
    return node


def _flat_level(flat: _flat.Extruded) -> Level:
    nodes = [Node(name, extras=_flat.extras_of(index, name)) for index, name in enumerate(flat.names)]
    return Level(flat.vertices, flat.triangles, nodes=nodes, triangle_nodes=flat.owners)


def _as_tuple(name: str, values: object, kind: type) -> tuple[Any, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        items = tuple(values)
        if all(isinstance(item, kind) for item in items):
            return items
    raise ArgumentError(f"{name} must be a list of {kind.__name__}, not {reprlib.repr(values)}")


def _as_indices(
    name: str, value: ArrayLike, shape: tuple[int | None, ...], least: int, count: int, target: str
) -> Integers:
    """A locked int32 copy of indices from `least` to `count` - 1. None in `shape` stands for any length."""
    wanted = f"{name} must be whole numbers of shape {str(shape).replace('None', 'm')}"
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        raise ArgumentError(f"{wanted}, not {reprlib.repr(value)}") from None
    if array.size == 0 and array.ndim and len(array) == 0:
        array = np.zeros((0, *(side or 0 for side in shape[1:])), np.int32)
    if array.ndim != len(shape) or any(side not in (None, got) for side, got in zip(shape, array.shape, strict=True)):
        raise ArgumentError(f"{wanted}, not of shape {array.shape}")
    if array.dtype.kind not in "iu":
        raise ArgumentError(f"{wanted}, not of type {array.dtype}")
    if array.size and (array.min() < least or array.max() >= count):
        place = np.argwhere((array < least) | (array >= count))[0].tolist()
        raise ArgumentError(f"{name}{place} is {array[tuple(place)]}, but there are {count:,} {target}")
    return read_only(array.astype(np.int32, order="C"))


def _tagged_again(load: Callable[[], Level], pattern: str | Iterable[str], tags: dict[str, Any]) -> Level:
    return load().tagged(pattern, **tags)
