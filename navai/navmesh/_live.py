"""Keeps the core's objects in step with a navmesh's contents.

Edits only change records. The first query after them cuts the touched tiles again, once for all the edits, and makes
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

from navai import portable
from navai._arguments import as_choice, as_instance, suggest
from navai._errors import ArgumentError, FileError, NavaiError, needing_memory
from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Contents, LinkRecord, Shape
from navai.navmesh._filter import DEFAULT_SIZE, AreaFilter, Permit, doors_of
from navai.navmesh._placing import Placement
from navai.navmesh._settings import Grid
from navai.navmesh._terrain import Shaper, Terrain

_MOST_FILTERS = 256
_HAZARD_COST = 40  # What a metre in one counts as.
_WAITING_COST = 2  # Metres for each second that a door takes to open.


@dataclass(frozen=True)
class Identity:
    """How a thing was first placed, which snapshots keep; and which call placed it, if that is still known."""

    origin: object
    addition: object | None

    def stands_for(self, handled: "Identity") -> bool:
        """Whether this, the thing as it is now, is what a handle was made for."""
        return self.origin == handled.origin and self.addition in (None, handled.addition)


def make_network(surface: core.Surface, contents: Contents, unedited: core.Network | None = None) -> core.Network:
    """A surface with the contents' links attached."""
    areas = {name: index for index, name in enumerate(contents.area_costs)}
    links = contents.links
    starts = np.array([link.start for link in links.values()], np.float64).reshape(-1, 3)
    ends = np.array([link.end for link in links.values()], np.float64).reshape(-1, 3)
    measures = [
        (length if link.cost is None else link.cost, -1 if link.duration is None else link.duration)
        for link, length in zip(links.values(), portable.length(ends - starts).tolist(), strict=True)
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


def open_graph(network: core.Network) -> core.FilteredGraph:
    """A network with every door open, every link on and nothing forbidden."""
    return core.FilteredGraph(network, [1.0] * core.AREA_LIMIT, [], [])


class Layers:
    """One size's tiles with shapes cut into them and links attached. If `update` raises, make a new one."""

    network: core.Network

    def __init__(self, level: Level, grid: Grid, baked: core.Surface) -> None:
        self.placement, self._baked = Placement(level, grid, baked), baked
        self.links: dict[int, LinkRecord] | None = None  # Those of `network`.
        self._linked_surface = baked

    def update(self, contents: Contents, threads: int) -> None:
        """Bring `placement` and `network` up to date."""
        self.placement.update(contents, threads)
        surface, relinked = self.placement.surface, self.links != contents.links
        if relinked:
            self.links = dict(contents.links)
            self._unedited_network = make_network(self._baked, contents)
        if relinked or self._linked_surface is not surface:
            unedited = self._unedited_network
            self.network = unedited if surface is self._baked else make_network(surface, contents, unedited)
            self._linked_surface = surface


class LiveMesh:
    """The baked tiles, the contents, and the core's view of the two together.

    There is one for each size of agent. They share their contents, so an edit to any is an edit to all.

    Attributes:
        sizes: All of them, by name. The first is `default`, to which handles and worlds belong.
        level: The level as it is now, with any geometry that has been added or removed.
        baked: That level's tiles.
        terrain: Those two for every size, and `first_terrain` the same as they were first baked.
    """

    def __init__(
        self, level: Level, grid: Grid, baked: core.Surface, contents: Contents, *, rebakeable: bool, threads: int
    ) -> None:
        self.size, self.default, self.sizes = DEFAULT_SIZE, self, {DEFAULT_SIZE: self}
        self.level, self.grid, self.baked, self.contents = level, grid, baked, contents
        self.terrain = self.first_terrain = Terrain(level, {DEFAULT_SIZE: baked})
        self.rebakeable, self.threads = rebakeable, threads
        self.first_contents = contents.copy()  # What a save from another bake is fitted to.
        self.revision = 0
        self.files = level.files  # An import adds its own.
        self._lock = threading.RLock()
        self._additions: dict[int, object] = {}
        self._start_afresh()
        self._settled = False
        self._graphs: dict[AreaFilter | None, core.FilteredGraph] = {}
        self._scene: tuple[core.Scene, list[Shape]] | None = None
        self._gates: tuple[int, dict[int, Shape], dict[int, Shape]] = -1, {}, {}
        self._open_graph: tuple[core.Network, core.FilteredGraph] | None = None
        _all_meshes.add(self)

    def add_size(self, name: str, grid: Grid, baked: core.Surface) -> None:
        """Take in the tiles that were baked for another size."""
        other = LiveMesh(self.level, grid, baked, self.contents, rebakeable=self.rebakeable, threads=self.threads)
        other.size, other.default, other.sizes = name, self, self.sizes
        other._lock, other._additions, other.revision = self._lock, self._additions, self.revision
        other.terrain = other.first_terrain = self.first_terrain
        self.sizes[name], self.first_terrain.surfaces[name] = other, baked

    def sized(self, size: str | None) -> "LiveMesh":
        """The one for a size that a caller has named, or else this."""
        if size is None:
            return self
        if not isinstance(size, str) or size not in self.sizes:
            advice = suggest(str(size), self.sizes)
            raise ArgumentError(f"this navmesh has no size {size!r:.60}; {advice}. `bake` takes more as `sizes`")
        return self.sizes[size]

    def _start_afresh(self) -> None:
        self._layers = Layers(self.level, self.grid, self.baked)

    @contextmanager
    def editing(self) -> Iterator[Contents]:
        """The contents, to change. Whatever refuses an edit must do so before it changes them."""
        with self._lock:
            before = {each: (each.revision, each._settled, each._scene) for each in self.sizes.values()}
            for each in before:
                each._settled, each._graphs, each._scene = False, {}, None
                each.revision += 1
            try:
                yield self.contents
            except NavaiError:
                for each, state in before.items():
                    each.revision, each._settled, each._scene = state
                    each._gates = -1, {}, {}
                raise

    def identity(self, number: int) -> Identity | None:
        """What tells the shape, link or piece that has an id now from others that had it before a restore."""
        with self._lock:
            shape, link = self.contents.shapes.get(number), self.contents.links.get(number)
            origin: object = (shape.kind, shape.birth) if shape else link
            if piece := self.contents.geometry.pieces.get(number):
                origin = piece.name, piece.digest, piece.pose
            return None if origin is None else Identity(origin, self._additions.get(number))

    def note_addition(self, number: int) -> int:
        """Makes older handles with this id stale, even if they were to something just like it. Returns the id."""
        self._additions[number] = object()
        return number

    def note_removal(self, number: int) -> None:
        """A restore may bring it back, and then its handles work again."""
        self._additions.pop(number, None)

    def remove_shape(self, number: int) -> None:
        """Take an obstacle, a door, a hazard or an area's volume away."""
        with self.editing() as contents:
            contents.remove_shape(number)
            self.note_removal(number)

    def hazards(self) -> dict[int, Shape]:
        """By id."""
        return self._listed_gates()[1]

    def worked_doors(self) -> dict[int, Shape]:
        """By id, those that some agents can open."""
        return self._listed_gates()[2]

    def _listed_gates(self) -> tuple[int, dict[int, Shape], dict[int, Shape]]:
        if self._gates[0] != self.revision:
            with self._lock:
                shapes = self.contents.shapes.items()
                hazards = {number: shape for number, shape in shapes if shape.kind == "hazard"}
                self._gates = self.revision, hazards, {n: shape for n, shape in shapes if shape.opens_for or shape.key}
        return self._gates

    def shut_doors_for(self, areas: AreaFilter | None) -> list[bool]:
        """By door number, whether it bars a traveller with this filter."""
        shut = list(self.contents.shut_doors)
        for number in doors_of(areas) & self.worked_doors().keys():
            shut[self.contents.shapes[number].door] = False
        return shut

    def open_graph(self) -> core.FilteredGraph:
        """The mesh with every door open, every link on and nothing forbidden."""
        with self._lock:
            if self._open_graph is None or self._open_graph[0] is not self.network:
                self._open_graph = self.network, open_graph(self.network)
            return self._open_graph[1]

    def replace_contents(self, contents: Contents) -> None:
        """Go back, or forward, to other contents."""
        with self.editing():
            self.check_fit(contents)
            terrain = self.shaper.terrain(contents, self.terrain, self.threads)
            if relinked := list(contents.area_costs) != list(self.contents.area_costs):
                # Areas are known to the core by number, so whatever names one is converted again.
                contents.shapes = {
                    number: Shape(**vars(shape)) if shape.kind == "area" and not shape.baked else shape
                    for number, shape in contents.shapes.items()
                }
            before = {number: self.identity(number) for number in self._additions}
            self._take(contents, terrain, None)
            for each in self.sizes.values():
                each._layers.links = None if relinked else each._layers.links
            for number in [number for number, identity in before.items() if self.identity(number) != identity]:
                del self._additions[number]

    @property
    def shaper(self) -> Shaper:
        """What works out the terrain for other contents."""
        return Shaper(self.first_terrain, {size: each.grid for size, each in self.sizes.items()})

    def reshape(self, contents: Contents, terrain: Terrain, layers: dict[str, Layers] | None) -> None:
        """Take an edited copy of the contents, with its terrain and, if they have been made, the layers on that."""
        with self.editing() as old:
            self._take(contents, terrain, layers)
            for number in old.ids() - contents.ids():
                self.note_removal(number)

    def _take(self, contents: Contents, terrain: Terrain, layers: dict[str, Layers] | None) -> None:
        for size, each in self.sizes.items():
            each.contents = contents
            if each.terrain is not terrain:
                each.terrain, each.level, each.baked = terrain, terrain.level, terrain.surfaces[size]
                each._layers = layers[size] if layers else Layers(each.level, each.grid, each.baked)

    def check_fit(self, contents: Contents) -> None:
        """Refuses a file's contents if they cannot belong with these tiles."""
        areas, doors = map(max, zip(*(each._numbers_in_tiles for each in self.sizes.values()), strict=True))
        if areas > len(contents.area_costs) or doors > len(contents.shut_doors):
            raise FileError("a polygon names an area or a door that is not listed")
        if not self.rebakeable and (contents.geometry or not all(shape.baked for shape in contents.shapes.values())):
            raise FileError("it is an import, yet has shapes or geometry that are not part of its tiles")

    @cached_property
    def _numbers_in_tiles(self) -> tuple[int, int]:
        """How many areas and doors the baked polygons need."""
        baked = self.first_terrain.surfaces[self.size]
        polygons = baked.describe_polygons()
        doors = [baked.doors_over(polygon)[-1] for polygon in np.flatnonzero(polygons["door"] >= 0).tolist()]
        return int(polygons["area"].max(initial=0)) + 1, max(doors, default=-1) + 1

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the tiles as first baked, by which a snapshot knows its navmesh."""
        digest = hashlib.sha256()
        for size, baked in sorted(self.first_terrain.surfaces.items()):
            arrays = baked.to_arrays()
            digest.update(b"" if size == DEFAULT_SIZE else ascii(size).encode())
            digest.update(b"".join(arrays[name].tobytes() for name in sorted(arrays)))
        return digest.hexdigest()

    @property
    def surface(self) -> core.Surface:
        """The mesh as it is now."""
        with self._lock:
            self._settle()
            return self._layers.placement.surface

    @property
    def network(self) -> core.Network:
        """The mesh and its links as they are now."""
        with self._lock:
            self._settle()
            return self._layers.network

    def graph(self, areas: AreaFilter | None = None) -> core.FilteredGraph:
        """The mesh as a traveller with this filter finds it now."""
        if areas is not None:
            as_instance("areas", areas, AreaFilter)
        graph = self._graphs.get(areas)
        if graph is None:
            if isinstance(areas, Permit) and areas.size != self.size:
                return self.sized(areas.size).graph(areas)
            with self._lock:
                if len(self._graphs) >= _MOST_FILTERS:
                    self._graphs = {}
                contents = self.contents
                disabled = [number in contents.disabled_links for number in contents.links]
                costs, scene = self.area_costs(areas), self.scene()[0] if contents.shapes else None
                shut, gates = self.shut_doors_for(areas), dict[int, tuple[int, float]]()
                gates |= {shape.door: (core.HAZARD, _HAZARD_COST) for shape in self.hazards().values()}
                for door in self.worked_doors().values():
                    if contents.shut_doors[door.door] and not shut[door.door]:
                        gates[door.door] = core.LATCHED, min(1 + _WAITING_COST * door.opening_time, 1e4)
                graph = core.FilteredGraph(self.network, costs, shut, disabled, scene, gates)
                self._graphs[areas] = graph
        return graph

    def area_costs(self, areas: AreaFilter | None) -> list[float]:
        """A cost for each of the core's areas. Raises if the filter names one that does not exist."""
        costs = dict(self.contents.area_costs)
        if areas is not None:
            for name, cost in (*areas.costs, *((name, math.inf) for name in areas.forbid)):
                costs[as_choice("an area", name, costs)] = cost
        return [*costs.values()] + [1.0] * (core.AREA_LIMIT - len(costs))

    def polygon_doors(self) -> list[tuple[int, ...]]:
        """For each polygon of `surface`, the numbers of all the doors that cover it, in rising order."""
        surface = self.surface
        firsts = surface.describe_polygons()["door"].tolist()
        return [tuple(surface.doors_over(polygon)) if first >= 0 else () for polygon, first in enumerate(firsts)]

    def shut_door_over(self, polygon: int, areas: AreaFilter | None) -> Shape | None:
        """A door that shuts a polygon of `surface` to a traveller with this filter, if any does."""
        barred = self.shut_doors_for(areas)
        shut = [door for door in self.surface.doors_over(polygon) if barred[door]]
        return self.contents.door_shape(shut[0]) if shut else None

    def scene(self) -> tuple[core.Scene, list[Shape]]:
        """What blocks sight now, and the shape behind each of its prisms."""
        with self._lock:
            if self._scene is None:
                self._settle()
                shut = self.contents.shut_doors
                standing = [
                    stamped
                    for stamped in self._layers.placement.stamped.values()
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
        try:
            with needing_memory("apply the edits to the navmesh", "remove some, or bake a smaller part of the level"):
                self._layers.update(self.contents, self.threads)
        except BaseException:
            self._start_afresh()
            raise
        self._settled = True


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
