"""Adding and removing geometry, at once or prepared on another thread."""

import reprlib
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import FixedAttributes, Floats, as_instance, format_point, read_only
from navai._errors import ArgumentError
from navai.level import Level
from navai.level._joined import Pose, nodes_under
from navai.level._selection import matching_names
from navai.level._tag_syntax import split_name
from navai.navmesh._contents import Contents, point_tuple
from navai.navmesh._handles import Handle
from navai.navmesh._live import Layers, LiveMesh
from navai.navmesh._pieces import Model, Piece, checked_pose
from navai.navmesh._terrain import Terrain

Addition: TypeAlias = Level | tuple[Level, ArrayLike] | tuple[Level, ArrayLike, float]


class Geometry(Handle):
    """A level that has been added to a navmesh, such as a house or a chunk."""

    @property
    def _piece(self) -> Piece:
        piece = self._live.contents.geometry.pieces.get(self._number)
        if piece is None or not self._exists:
            raise self._stale()
        return piece

    @property
    def name(self) -> str:
        """What messages call it."""
        return self._piece.name

    @property
    def level(self) -> Level:
        """The level as it was given, before it was turned and moved."""
        return self._piece.model.level

    @property
    def at(self) -> Floats:
        """Where that level's origin lies, shape (3,)."""
        return read_only(np.array(self._piece.pose.at))

    @property
    def yaw(self) -> float:
        """Degrees by which it is turned about +Y."""
        return self._piece.pose.yaw

    def remove(self) -> None:
        """Take it away with its doors, links and volumes. The ground becomes what it would have been without it."""
        Edit.checked(self._live, (), self).apply()

    def __repr__(self) -> str:
        place = f"{self.name!r} at {format_point(self.at)}" if self._exists else "(removed)"
        return f"<Geometry {place}>"


@dataclass(frozen=True)
class _Prepared:
    terrain: Terrain
    layers: dict[str, Layers]


@dataclass(frozen=True)
class Edit:
    """What to take from a navmesh, and then what to add."""

    live: LiveMesh
    pieces: list[Piece]
    leaving: list[Geometry]
    patterns: tuple[str, ...]

    @classmethod
    def checked(cls, live: LiveMesh, add: Any, remove: Any, name: str | None = None) -> "Edit":
        """One made from a caller's arguments."""
        if not live.rebakeable:
            raise ArgumentError("this navmesh was imported, not baked; bake its level to add or remove geometry")
        live, removals = live.default, _listed("remove", remove, (Geometry, str))
        for each in removals:
            if not isinstance(each, str | Geometry) or (isinstance(each, Geometry) and each._live is not live):
                raise ArgumentError(
                    f"what is removed must be a node's name or this navmesh's Geometry, not {reprlib.repr(each)}"
                )
        pieces = [_piece_of(each, name) for each in _listed("add", add, (Level,))]
        leaving = list(dict.fromkeys(each for each in removals if isinstance(each, Geometry)))
        return cls(live, pieces, leaving, tuple(each for each in removals if isinstance(each, str)))

    def tried(self) -> tuple[Contents, list[int]]:
        """The contents that it would leave, and the ids of its pieces there. Hold the lock."""
        contents, ids = self.live.contents.copy(), []
        pieces, removed = dict(contents.geometry.pieces), contents.geometry.removed
        for handle in self.leaving:
            _remove_marks(contents, handle._piece.marks)
            del pieces[handle._number]
        if self.patterns:
            removed = self._remove_nodes(contents, pieces, removed)
        for piece in self.pieces:
            marks = _place_marks(contents, piece.model.level, piece.pose)
            ids.append(contents.new_id())
            pieces[ids[-1]] = replace(piece, marks=marks)
        contents.geometry = replace(contents.geometry, pieces=pieces, removed=removed)
        return contents, ids

    def apply(self, prepared: _Prepared | None = None) -> tuple[Geometry, ...]:
        """Make the change, or raise and change nothing."""
        live = self.live
        with live._lock:
            (contents, ids), last_id = self.tried(), live.contents.next_id
            terrain = live.shaper.terrain(contents, prepared.terrain if prepared else live.terrain, live.threads)
            live.reshape(contents, terrain, prepared.layers if prepared and terrain is prepared.terrain else None)
            for number in range(last_id + 1, contents.next_id + 1):
                live.note_addition(number)
            return tuple(Geometry(live, number) for number in ids)

    def _remove_nodes(self, contents: Contents, pieces: dict[int, Piece], removed: frozenset[str]) -> frozenset[str]:
        """Returns the names that are then gone from the first level."""
        first = self.live.first_terrain.level
        owners = [(0, first, removed), *((number, each.model.level, each.removed) for number, each in pieces.items())]
        standing = {
            number: {node.name for node, gone in zip(level._nodes, nodes_under(level, names), strict=True) if not gone}
            for number, level, names in owners
        }
        plain = {name: split_name(name).plain for names in standing.values() for name in sorted(names)}
        matched = matching_names([*plain.values(), *plain], "name", self.patterns)
        for number, level, names in owners:
            if not (going := {name for name in standing[number] if name in matched or plain[name] in matched}):
                continue
            marks = pieces[number].marks if number else range(1, Contents.of_level(first).next_id + 1)
            lost = {node.plain_name for node, gone in zip(level.nodes, nodes_under(level, going), strict=True) if gone}
            doors = {key: each for key, each in contents.shapes.items() if each.kind == "door"}
            _remove_marks(
                contents, [key for key, each in (doors | contents.links).items() if key in marks and each.name in lost]
            )
            if number:
                pieces[number] = replace(pieces[number], removed=names | going)
            else:
                removed |= going
        return removed


class GeometryChange(FixedAttributes):
    """A change that is being baked on other threads, from `mesh.prepare_geometry`. Dropping it changes nothing."""

    def __init__(self, edit: Edit, threads: int) -> None:
        live = edit.live
        with live._lock:
            contents, earlier, shaper = edit.tried()[0], live.terrain, live.shaper

        def prepare() -> _Prepared:
            terrain = shaper.terrain(contents, earlier, threads)
            layers = {
                size: Layers(terrain.level, each.grid, terrain.surfaces[size]) for size, each in live.sizes.items()
            }
            for each in layers.values():
                each.update(contents, threads)
                each.network.prepare(threads)
            return _Prepared(terrain, layers)

        self._earlier = earlier  # It is freed with this, which spares the frame that applies it.
        runner = ThreadPoolExecutor(1, "navai geometry")
        self._work: tuple[Edit, Future[_Prepared]] | None = edit, runner.submit(prepare)
        runner.shutdown(wait=False)

    @property
    def ready(self) -> bool:
        """Whether `apply` would not have to wait. This depends on the clock, so a run that asks may not repeat."""
        return self._work is None or self._work[1].done()

    def wait(self) -> None:
        """Return once it is `ready`."""
        while self._work and not wait([self._work[1]], 0.1).done:  # In short spells, so that Ctrl-C is heard.
            pass

    def apply(self) -> tuple[Geometry, ...]:
        """Wait until it is ready, and make the change. Returns what was added, in order.

        If other geometry has come or gone since it was prepared, the tiles round that are baked again now.

        Raises:
            BakeError: The geometry is too large, too far away, or more than Recast can bake. Nothing has changed.
        """
        self.wait()
        if self._work is None:
            raise ArgumentError("this change has been applied already; prepare another")
        edit, job = self._work
        added, self._work = edit.apply(job.result()), None
        return added

    def __repr__(self) -> str:
        return f"<GeometryChange: {'applied' if self._work is None else 'ready' if self.ready else 'baking'}>"


def _listed(name: str, value: Any, single: tuple[type, ...]) -> list[Any]:
    if isinstance(value, single):
        return [value]
    if not isinstance(value, Iterable) or isinstance(value, str) or (isinstance(value, np.ndarray) and not value.ndim):
        raise ArgumentError(f"{name} must be a list, not {reprlib.repr(value)}")
    return list(value)


def _piece_of(addition: Any, name: str | None) -> Piece:
    given = (addition,) if isinstance(addition, Level) else addition
    if not isinstance(given, tuple) or not 1 <= len(given) <= 3 or not isinstance(given[0], Level):
        raise ArgumentError(f"each of add must be a Level, (level, at) or (level, at, yaw), not {reprlib.repr(given)}")
    defaults: list[Any] = [None, (0, 0, 0), 0]
    source, at, yaw = [*given, *defaults[len(given) :]]
    level, pose = as_instance("level", source, Level)._standalone(), checked_pose(at, yaw)
    return Piece.of((level.source or "geometry") if name is None else name, Model(level), pose)


def _place_marks(contents: Contents, level: Level, pose: Pose) -> tuple[int, ...]:
    """Add a level's areas, doors, area volumes and links. Returns their ids."""
    marked, ids = Contents.of_level(level), []
    for name, cost in marked.area_costs.items():
        if name not in contents.area_costs:
            contents.add_area(name)
            contents.area_costs[name] = cost
    for shape in marked.shapes.values():
        placed = replace(shape, volume=pose.volume(shape.volume), baked=False)
        if shape.kind == "door":
            ids.append(contents.add_door(placed, not marked.shut_doors[shape.door]))
        elif shape.kind == "area":
            ids.append(contents.add_shape(placed))
    for link in marked.links.values():
        start, end = (point_tuple("a link's end", pose.points(each)) for each in (link.start, link.end))
        ids.append(contents.add_link(replace(link, start=start, end=end)))
    return tuple(ids)


def _remove_marks(contents: Contents, ids: Sequence[int]) -> None:
    for number in ids:
        if number in contents.shapes:
            contents.remove_shape(number)
        contents.links.pop(number, None)
        contents.disabled_links.discard(number)
