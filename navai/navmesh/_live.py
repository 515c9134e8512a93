"""Keeps the core's objects in step with a navmesh's contents.

Edits only change records. The first query after them rebakes the touched tiles, once for all the edits, and makes
new core objects. Those never change, so a query on another thread carries on with the ones that it began with.
"""

import hashlib
import math
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from navai._arguments import as_choice, as_instance
from navai._errors import BakeError
from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Contents, LinkRecord, Shape
from navai.navmesh._filter import AreaFilter
from navai.navmesh._settings import Grid

Tile = tuple[int, int]

_MOST_FILTERS = 256
_KINDS = {"area": core.StampKind.AREA, "door": core.StampKind.DOOR, "obstacle": core.StampKind.OBSTACLE}


@dataclass(frozen=True)
class Stamped:
    """A shape as the core needs it, and the tiles that it touches."""

    shape: Shape
    prism: core.Prism
    stamp: core.Stamp
    columns: range
    rows: range

    @classmethod
    def of(cls, shape: Shape, grid: Grid, areas: list[str]) -> "Stamped":
        """Convert a shape."""
        volume, settings = shape.volume, grid.settings
        prism = core.Prism(grid.origin, volume.outline, volume.bottom, volume.top)
        number = areas.index(shape.name) if shape.kind == "area" else shape.door
        margin = settings.agent_radius + 2.5 * settings.cell_size  # A tile's outline depends on cells just past it.
        spans = []
        for axis, values in zip((0, 2), volume.outline.T.tolist(), strict=True):
            start = grid.origin[axis] + grid.corner[axis]
            first, last = (
                (value - start) // settings.tile_size for value in (min(values) - margin, max(values) + margin)
            )
            spans.append(range(int(max(first, 0)), int(min(last, 4096)) + 1))
        return cls(shape, prism, core.Stamp(_KINDS[shape.kind], number, prism), *spans)


def make_network(surface: core.Surface, contents: Contents, unedited: core.Network | None = None) -> core.Network:
    """A surface with the contents' links attached."""
    areas = {name: index for index, name in enumerate(contents.area_costs)}
    links = contents.links
    starts = np.array([link.start for link in links.values()], np.float64).reshape(-1, 3)
    ends = np.array([link.end for link in links.values()], np.float64).reshape(-1, 3)
    measures = [
        (
            math.dist(link.start, link.end) if link.cost is None else link.cost,
            -1 if link.duration is None else link.duration,
        )
        for link in links.values()
    ]
    traits = [(areas[link.area], number, link.bidirectional, link.single_file) for number, link in links.items()]
    return core.Network(
        surface,
        starts,
        ends,
        np.array(measures, np.float64).reshape(-1, 2),
        np.array(traits, np.int32).reshape(-1, 4),
        unedited,
    )


def open_access(network: core.Network) -> core.Access:
    """A network with every door open, every link on and nothing forbidden."""
    return core.Access(network, [1.0] * core.AREA_LIMIT, [], [])


class LiveMesh:
    """The baked tiles, the contents, and the core's view of the two together."""

    def __init__(
        self, level: Level, grid: Grid, baked: core.Surface, contents: Contents, *, rebakeable: bool, threads: int
    ) -> None:
        self.level, self.grid, self.baked, self.contents = level, grid, baked, contents
        self.rebakeable, self.threads = rebakeable, threads
        self.revision = 0
        self.files = level.files  # An import adds its own.
        self._lock = threading.RLock()
        self._baker: core.Baker | None = None
        self._tiles = {(x, z) for x, z in baked.tile_coordinates()}
        self._stamped: dict[int, Stamped] = {}
        self._in_tile: dict[Tile, set[int]] = {}
        self._stale_tiles: set[Tile] = set()
        self._links: dict[int, LinkRecord] | None = {}
        self._surface = self._linked_surface = baked
        self._network = self._unedited_network = make_network(baked, Contents())
        self._settled = False
        self._accesses: dict[AreaFilter | None, core.Access] = {}
        self._scene: tuple[core.Scene, list[Shape]] | None = None
        _all_meshes.add(self)

    @contextmanager
    def editing(self) -> Iterator[Contents]:
        """The contents, to change."""
        with self._lock:
            self._settled, self._accesses, self._scene = False, {}, None
            self.revision += 1
            yield self.contents

    def replace_contents(self, contents: Contents) -> None:
        """Go back, or forward, to other contents."""
        with self.editing():
            if list(contents.area_costs) != list(self.contents.area_costs):
                # Areas are known to the core by number, so whatever names one is converted again.
                contents.shapes = {
                    number: Shape(**vars(shape)) if shape.kind == "area" and not shape.baked else shape
                    for number, shape in contents.shapes.items()
                }
                self._links = None
            self.contents = contents

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the baked tiles, by which a snapshot knows its navmesh."""
        arrays = self.baked.to_arrays()
        return hashlib.sha256(b"".join(arrays[name].tobytes() for name in sorted(arrays))).hexdigest()

    @property
    def surface(self) -> core.Surface:
        """The mesh as it is now."""
        with self._lock:
            self._settle()
            return self._surface

    @property
    def network(self) -> core.Network:
        """The mesh and its links as they are now."""
        with self._lock:
            self._settle()
            return self._network

    def access(self, areas: AreaFilter | None = None) -> core.Access:
        """The mesh as a traveller with this filter finds it now."""
        if areas is not None:
            as_instance("areas", areas, AreaFilter)
        access = self._accesses.get(areas)
        if access is None:
            with self._lock:
                if len(self._accesses) >= _MOST_FILTERS:
                    self._accesses = {}
                contents = self.contents
                disabled = [number in contents.disabled_links for number in contents.links]
                access = core.Access(self.network, self.area_costs(areas), contents.shut_doors, disabled)
                self._accesses[areas] = access
        return access

    def area_costs(self, areas: AreaFilter | None) -> list[float]:
        """A cost for each of the core's areas. Raises if the filter names one that does not exist."""
        costs = dict(self.contents.area_costs)
        if areas is not None:
            for name, cost in (*areas.costs, *((name, math.inf) for name in areas.forbid)):
                costs[as_choice("an area", name, costs)] = cost
        return [*costs.values()] + [1.0] * (core.AREA_LIMIT - len(costs))

    def polygon_doors(self) -> list[tuple[int, ...]]:
        """For each polygon of `surface`, the numbers of all the doors that cover it, in rising order."""
        return [(door,) if door >= 0 else () for door in self.surface.describe_polygons()["door"].tolist()]

    def scene(self) -> tuple[core.Scene, list[Shape]]:
        """What blocks sight now, and the shape behind each of its prisms."""
        with self._lock:
            if self._scene is None:
                self._settle()
                shut = self.contents.shut_doors
                standing = [
                    stamped
                    for stamped in self._stamped.values()
                    if (
                        shut[stamped.shape.door]
                        if stamped.shape.kind == "door"
                        else stamped.shape.kind == "obstacle" and not stamped.shape.baked
                    )
                ]
                solid = core.BLOCKS_BODIES | core.BLOCKS_RAYS
                blocks = [solid | (0 if each.shape.see_through else core.BLOCKS_SIGHT) for each in standing]
                scene = core.Scene(self.level._tree, [each.prism for each in standing], blocks)
                self._scene = scene, [each.shape for each in standing]
            return self._scene

    def _settle(self) -> None:
        if self._settled:
            return
        self._note_moved_shapes()
        if self._stale_tiles:
            self._rebake()
        relinked = self._links != self.contents.links
        if relinked:
            self._links = dict(self.contents.links)
            self._unedited_network = make_network(self.baked, self.contents)
        if relinked or self._linked_surface is not self._surface:
            edited = self._surface is not self.baked
            self._network = (
                make_network(self._surface, self.contents, self._unedited_network) if edited else self._unedited_network
            )
            self._linked_surface = self._surface
        self._settled = True

    def _note_moved_shapes(self) -> None:
        shapes, areas = self.contents.shapes, list(self.contents.area_costs)
        for number in [number for number, old in self._stamped.items() if shapes.get(number) is not old.shape]:
            for tile in self._touch(self._stamped.pop(number)):
                self._in_tile[tile].discard(number)
        for number in shapes.keys() - self._stamped.keys():
            stamped = self._stamped[number] = Stamped.of(shapes[number], self.grid, areas)
            for tile in self._touch(stamped):
                self._in_tile.setdefault(tile, set()).add(number)

    def _touch(self, stamped: Stamped) -> list[Tile]:
        if len(stamped.columns) * len(stamped.rows) > len(self._tiles):
            tiles = [(x, z) for x, z in self._tiles if x in stamped.columns and z in stamped.rows]
        else:
            tiles = [(x, z) for x in stamped.columns for z in stamped.rows if (x, z) in self._tiles]
        if not stamped.shape.baked:
            self._stale_tiles.update(tiles)
        return tiles

    def _rebake(self) -> None:
        changed, restored, numbers = [], [], set()
        for tile in sorted(self._stale_tiles):
            if all(self._stamped[number].shape.baked for number in self._in_tile[tile]):
                restored.append(tile)
            else:
                changed.append(tile)
                numbers |= self._in_tile[tile]
        self._baker = self._baker or self.grid.baker(self.level._tree, self.level._markup.areas)
        stamps = [self._stamped[number].stamp for number in sorted(numbers)]
        try:
            self._surface = self._baker.rebake(self.baked, self._surface, changed, restored, stamps, self.threads)
        except RuntimeError as error:
            raise BakeError(f"cannot rebake {error}; remove what was last placed there") from None
        self._stale_tiles.clear()


# A fork while another thread is half way through an edit would leave the child a lock that is never released.
_all_meshes: "weakref.WeakSet[LiveMesh]" = weakref.WeakSet()
_held: list[LiveMesh] = []


def _hold_all() -> None:
    for mesh in list(_all_meshes):
        mesh._lock.acquire()
        _held.append(mesh)


def _release_all() -> None:
    while _held:
        _held.pop()._lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)
