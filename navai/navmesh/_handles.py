"""Handles to the things placed on a navmesh."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from navai import portable
from navai._arguments import FixedAttributes, Floats, as_flag, format_point, read_only
from navai._errors import ArgumentError, StaleHandleError
from navai.level import Volume
from navai.navmesh._contents import LinkRecord, Shape, checked_traits
from navai.navmesh._link_finding import DROP_AREA, JUMP_AREA
from navai.navmesh._live import LiveMesh, open_graph


class Handle(FixedAttributes):
    """What stands for a thing on a navmesh, for as long as that is there."""

    def __init__(self, live: LiveMesh, number: int) -> None:
        self._live, self._number, self._identity = live, number, live.identity(number)

    @property
    def _exists(self) -> bool:
        now = self._live.identity(self._number)
        return now is not None and self._identity is not None and now.stands_for(self._identity)

    def _stale(self) -> StaleHandleError:
        return StaleHandleError(f"this {type(self).__name__} is no longer on its navmesh")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle) or (self._live, self._number) != (other._live, other._number):
            return False
        return self._identity == other._identity or (self._exists and other._exists)

    def __hash__(self) -> int:
        return hash(self._number)


class Placed(Handle):
    """A thing that fills a volume."""

    @property
    def _shape(self) -> Shape:
        shape = self._live.contents.shapes.get(self._number)
        if shape is None or not self._exists:
            raise self._stale()
        return shape

    @property
    def name(self) -> str:
        """What explanations call it. For an area's volume, the area's name."""
        return self._shape.name

    @property
    def volume(self) -> Volume:
        """The space that it fills."""
        return self._shape.volume


class _Fixture(Placed):
    @property
    def see_through(self) -> bool:
        """Whether agents can see through it."""
        return self._shape.see_through

    @property
    def baked(self) -> bool:
        """Whether it came with the level, rather than being added since the bake."""
        return self._shape.baked

    def __repr__(self) -> str:
        shape = self._live.contents.shapes.get(self._number) if self._exists else None
        place = f"{shape.name!r} at {format_point(shape.volume.centre)}" if shape else "(removed)"
        return f"<{type(self).__name__} {place}>"


class _Movable(_Fixture):
    def move_to(self, place: Volume | ArrayLike) -> None:
        """Move its centre to a point, or give it a new `Volume`."""
        volume = place if isinstance(place, Volume) else self.volume.moved_to(place)
        with self._live.editing() as contents:
            contents.shapes[self._number] = replace(self._editable_shape(), volume=volume, in_voxels=False)

    def remove(self) -> None:
        """Take it off the navmesh, which becomes what it would have been without it."""
        with self._live._lock:
            self._editable_shape()
            self._live.remove_shape(self._number)

    def _editable_shape(self) -> Shape:
        if self._shape.baked:
            raise ArgumentError(f"{self.name!r} was baked in with the level; add it from Python to move or remove it")
        return self._shape


class Obstacle(_Movable):
    """A solid carved out of a navmesh, with room for the agent's radius."""


class AreaVolume(_Movable):
    """A volume whose ground belongs to a named area."""


class Door(_Fixture):
    """A part of a navmesh that opens and shuts at no cost. Shut, it also blocks sight."""

    @property
    def is_open(self) -> bool:
        """Whether it can be passed. It can be set."""
        return not self._live.contents.shut_doors[self._shape.door]

    @is_open.setter
    def is_open(self, value: bool) -> None:
        if as_flag("is_open", value) != self.is_open:
            with self._live.editing() as contents:
                contents.shut_doors[self._shape.door] = not value

    @property
    def opens_for(self) -> frozenset[str]:
        """The teams that open it for themselves, and plan their routes through it. It can be set."""
        return frozenset(self._shape.opens_for)

    @opens_for.setter
    def opens_for(self, teams: str | Iterable[str] | None) -> None:
        self._set(opens_for=teams)

    @property
    def key(self) -> str | None:
        """What an agent needs among its `keys` to open it. With no `opens_for`, any team's will do. It can be set."""
        return self._shape.key

    @key.setter
    def key(self, key: str | None) -> None:
        self._set(key=key)

    @property
    def opening_time(self) -> float:
        """Seconds that an agent takes to open it. It can be set."""
        return self._shape.opening_time

    @opening_time.setter
    def opening_time(self, seconds: float) -> None:
        self._set(opening_time=seconds)

    @property
    def shuts_after(self) -> float | None:
        """Once an agent has opened it, the seconds with nobody near until it shuts; None for never. It can be set."""
        return self._shape.shuts_after

    @shuts_after.setter
    def shuts_after(self, seconds: float | None) -> None:
        self._set(shuts_after=seconds)

    def remove(self) -> None:
        """Take it away, which leaves the doorway open."""
        with self._live._lock:
            if self._shape:
                self._live.remove_shape(self._number)

    def _set(self, **values: object) -> None:
        traits = checked_traits(values)
        if any(getattr(self._shape, name) != value for name, value in traits.items()):
            with self._live.editing() as contents:
                contents.shapes[self._number] = replace(self._shape, **traits)


class Link(Handle):
    """A way between two places that are not joined by ground: a ladder, a jump, a teleporter."""

    @property
    def _record(self) -> LinkRecord:
        record = self._live.contents.links.get(self._number)
        if record is None or not self._exists:
            raise self._stale()
        return record

    @property
    def name(self) -> str:
        """What explanations call it."""
        return self._record.name

    @property
    def start(self) -> Floats:
        """Where it was asked to start, shape (3,)."""
        return read_only(np.array(self._record.start))

    @property
    def end(self) -> Floats:
        """Where it was asked to end, shape (3,)."""
        return read_only(np.array(self._record.end))

    @property
    def bidirectional(self) -> bool:
        """Whether it can also be taken from its end to its start."""
        return self._record.bidirectional

    @property
    def area(self) -> str:
        """The area whose cost applies to it, and by which a filter can forbid it."""
        return self._record.area

    @property
    def cost(self) -> float | None:
        """What taking it counts as, in metres of walking; None for its length."""
        return self._record.cost

    @property
    def duration(self) -> float | None:
        """Seconds that an agent takes over it; None for as long as walking its length."""
        return self._record.duration

    @property
    def single_file(self) -> bool:
        """Whether only one agent may be on it at a time."""
        return self._record.single_file

    @property
    def baked(self) -> bool:
        """Whether the level marks it or the bake found it, rather than its being added since."""
        record = self._record
        if record.area in (DROP_AREA, JUMP_AREA) and record.name.removeprefix(f"{record.area} ").isdecimal():
            return True
        marked = self._live.level._markup.links
        return any(each.name == record.name and each.ends and (each.ends[0] == record.start).all() for each in marked)

    @property
    def enabled(self) -> bool:
        """Whether routes may use it. It can be set."""
        return bool(self._record) and self._number not in self._live.contents.disabled_links

    @enabled.setter
    def enabled(self, value: bool) -> None:
        if as_flag("enabled", value) != self.enabled:
            with self._live.editing() as contents:
                contents.disabled_links ^= {self._number}

    @property
    def attached(self) -> bool:
        """Whether both its ends found the navmesh."""
        return self.problem is None

    @property
    def problem(self) -> str | None:
        """Why it did not attach, or None if it did."""
        with self._live._lock:
            record, network = self._record, self._live.network
            landed = network.attachment(list(self._live.contents.links).index(self._number))
        loose = [
            (word, point)
            for word, point, found in zip(("start", "end"), (record.start, record.end), landed, strict=True)
            if not found
        ]
        if not loose:
            return None
        nearest, polygons = open_graph(network).nearest(np.array([point for _, point in loose]), np.inf, None, 1)
        if (polygons < 0).any():
            return "obstacles cover the whole navmesh"
        gaps = " and ".join(
            f"its {word} {format_point(point)} is {portable.length(found - point):.2f} m "
            f"from the navmesh at {format_point(found)}"
            for (word, point), found in zip(loose, nearest, strict=True)
        )
        settings = self._live.grid.settings
        return (
            f"{gaps}; an end must be within {3 * settings.agent_radius:g} m sideways "
            f"and {2 * settings.agent_height:g} m vertically"
        )

    def remove(self) -> None:
        """Take it off the navmesh."""
        with self._live.editing() as contents:
            if not self._exists:
                raise self._stale()
            del contents.links[self._number]
            self._live.note_removal(self._number)
            contents.disabled_links.discard(self._number)

    def __repr__(self) -> str:
        record = self._live.contents.links.get(self._number) if self._exists else None
        place = (
            f"{record.name!r} from {format_point(record.start)} to {format_point(record.end)}"
            if record
            else "(removed)"
        )
        return f"<Link {place}>"
