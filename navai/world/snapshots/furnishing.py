"""Bringing a snapshot's doors, links, obstacles and areas onto another bake of its level."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from navai import portable
from navai.navmesh._contents import Contents, LinkRecord, Shape
from navai.navmesh._link_finding import DROP_AREA, JUMP_AREA
from navai.navmesh._live import LiveMesh
from navai.navmesh._pieces import GeometryEdits, pieces_baked_in
from navai.world.snapshots.notes import Notes

_Places = Mapping[int, tuple[str, Any]]  # By id, a name and a point.
_OF_THE_BAKE = frozenset({"kind", "name", "volume", "door", "baked", "birth", "in_voxels"})  # A shape's fields.
_SAME_LEDGE = 4  # Agent radii: half the spacing of the links that a bake finds.
_marks: WeakKeyDictionary[LiveMesh, dict[str, Any]] = WeakKeyDictionary()


def marks_of(live: LiveMesh) -> dict[str, Any]:
    """What a level's markup places. A snapshot keeps it, to tell what the game has changed from what the level had."""
    if live not in _marks:
        record = (Contents.of_level(live.first_terrain.level) if live.rebakeable else Contents()).record()
        shapes = [[number, each] for number, each in record["shapes"] if each["kind"] == "door"]
        marks = {
            "area_costs": record["area_costs"],
            "doors": [[number, {key: each[key] for key in each if key != "volume"}] for number, each in shapes],
            "links": record["links"],
        }
        _marks[live] = json.loads(json.dumps(marks))
    return _marks[live]


def has_other_links(live: LiveMesh, fields: Mapping[str, Any]) -> bool:
    """Whether the level marks, or the bake found, other things than a snapshot's did. The tiles may not show it."""
    saved, own = fields["contents"], live.first_contents
    found = {link for link in (LinkRecord.checked(**each) for _, each in saved["links"]) if _was_found(link)}
    return (
        fields.get("marks", marks_of(live)) != marks_of(live)
        or not found <= set(own.links.values())
        or bool(own.area_costs.keys() & {DROP_AREA, JUMP_AREA} - dict(saved["area_costs"]).keys())
    )


class Furnishing:
    """The new level's own things, as the game had left their namesakes, and what the game had added.

    Attributes:
        old: What the snapshot had.
        contents: What the navmesh is to have. The level's things keep their ids, so that handles to them last.
        ids: The new id of each old shape and link that is still there.
    """

    def __init__(self, live: LiveMesh, fields: Mapping[str, Any], notes: Notes) -> None:
        self._live, self._notes, self._marks = live, notes, fields.get("marks")
        self.old = old = Contents.from_record(fields.get("edited_contents") or fields["contents"], live.contents)
        self.contents = new = _as_baked(live)
        self.ids: dict[int, int] = {}
        new.geometry = GeometryEdits(removed=old.geometry.removed if live.rebakeable else frozenset())
        last = new.next_id
        marked_costs = dict(self._marks["area_costs"]) if self._marks else {}
        for name, cost in old.area_costs.items():
            if name not in new.area_costs or cost != marked_costs.get(name):
                new.add_area(name)
                new.area_costs[name] = cost
        own = self._match_doors() | self._match_links() | {key for key, each in old.shapes.items() if each.baked}
        held = self._match_pieces()
        # What the game added follows on as it would have here, in its order, which settles overlapping areas.
        added = sorted(old.ids() - own)
        shift = last - min(max(own, default=0), added[0] - 1 if added else old.next_id)
        for number in added:
            if number not in held:
                self._place_again(number, number + shift)
        new.next_id = max(last, old.next_id + shift)
        new.disabled_links -= set(self.ids.values())
        new.disabled_links |= {self.ids[number] for number in old.disabled_links if number in self.ids}
        Contents.from_record(new.record(), new)  # Whatever is adapted must itself load again.

    def _match_doors(self) -> set[int]:
        """Returns the ids of the old level's."""
        old, new = self.old, self.contents
        marked = dict(self._marks["doors"]) if self._marks else {}
        before, after = _doors(old), _doors(new)
        pairs = _pairs(before, after)
        for number, (name, _) in before.items():
            if number not in pairs:
                self._notes.add("door", f"the level no longer has the door {name!r}")
                continue
            was, now = old.shapes[number], new.shapes[pairs[number]]
            first = marked.get(number) or Shape(was.kind, name, was.volume, was.see_through, baked=True).record()
            unchanged = Shape.from_record({**first, "volume": was.record()["volume"]})
            changes = {
                key: value
                for key, value in vars(was).items()
                if key not in _OF_THE_BAKE and value != getattr(unchanged, key)
            }
            new.shapes[pairs[number]] = replace(now, **changes) if changes else now
            new.shut_doors[now.door] = old.shut_doors[was.door]
        self.ids |= pairs
        removed = {each["name"] for number, each in marked.items() if number not in old.shapes}
        for number in after.keys() - pairs.values():
            if after[number][0] in removed:
                new.shut_doors[new.shapes.pop(number).door] = False
        return {*before, *marked}

    def _match_links(self) -> set[int]:
        """Returns the ids of the old level's, among which are those that the game had removed."""
        old, new = self.old, self.contents
        named = {number: link for number, link in new.links.items() if not _was_found(link)}
        if self._marks and self._live.rebakeable:
            marked = {number: LinkRecord.checked(**each) for number, each in self._marks["links"]}
        else:  # Nothing says which came with the level, so names must.
            names = {link.name for link in named.values()}
            marked = {number: link for number, link in old.links.items() if link.name in names}
        pairs = _pairs(*({key: (each.name, each.start) for key, each in side.items()} for side in (marked, named)))
        for number, link in marked.items():
            if number in old.links and number in pairs:
                self.ids[number] = pairs[number]
            elif number in old.links:
                self._notes.add("link", f"the level no longer has the link {link.name!r}")
            elif number in pairs:
                del new.links[pairs[number]]
                new.disabled_links.discard(pairs[number])
        # A bake numbers those that it finds in its own order, so only their places tell them.
        found = {number: link for number, link in old.links.items() if _was_found(link) and number not in marked}
        choices = [number for number, link in new.links.items() if _was_found(link)]
        ends = np.array([[new.links[number].start, new.links[number].end] for number in choices]).reshape(-1, 2, 3)
        order = np.argsort(ends[:, 0, 0], kind="stable")
        along, reach = ends[order, 0, 0], _SAME_LEDGE * self._live.grid.settings.agent_radius
        for number, link in found.items():
            rows = order[slice(*np.searchsorted(along, (link.start[0] - reach, link.start[0] + reach)))]
            gaps = np.linalg.norm(ends[rows] - (link.start, link.end), axis=2).max(axis=1)
            if len(rows) and gaps.min() <= reach:
                self.ids[number] = choices[rows[gaps.argmin()]]
            elif number in old.disabled_links:
                self._notes.add("link", f"the bake no longer finds the link {link.name!r}, which was disabled")
        return {*marked, *found}

    def _match_pieces(self) -> set[int]:
        """Returns the ids of the pieces that have become part of the level, and of their marks that came with them."""
        old, new, held = self.old, self.contents, set()
        for number in pieces_baked_in(self._live.first_terrain.level, old.geometry) if self._live.rebakeable else ():
            piece = old.geometry.pieces[number]
            self._notes.add("shape", f"the level now holds the geometry {piece.name!r}, so it is not added again")
            held.add(number)
            taken = set(self.ids.values())
            before, after = _marks_among(old, piece.marks), _marks_among(new, new.ids() - taken)
            for mark, twin in _pairs(before, after).items():
                if (
                    portable.length(np.subtract(before[mark][1], after[twin][1]))
                    > self._live.grid.settings.agent_radius
                ):
                    continue
                held.add(mark)
                self.ids[mark] = twin
                if mark in old.shapes and (was := old.shapes[mark]).kind == "door":
                    now = new.shapes[twin]
                    new.shapes[twin] = replace(was, **{key: getattr(now, key) for key in _OF_THE_BAKE})
                    new.shut_doors[now.door] = old.shut_doors[was.door]
        return held

    def _place_again(self, number: int, new_number: int) -> None:
        old, new = self.old, self.contents
        if number in old.links:
            new.links[new_number] = old.links[number]
        elif piece := old.geometry.pieces.get(number):
            if not self._live.rebakeable:
                self._notes.add("shape", f"an imported navmesh cannot take the geometry {piece.name!r}, so it is gone")
                return
            piece = replace(piece, marks=tuple(self.ids[mark] for mark in piece.marks if mark in self.ids))
            new.geometry = replace(new.geometry, pieces={**new.geometry.pieces, new_number: piece})
        elif not self._live.rebakeable:
            shape = old.shapes[number]
            self._notes.add("shape", f"an imported navmesh cannot take the {shape.kind} {shape.name!r}, so it is gone")
            return
        else:
            shape = replace(old.shapes[number], in_voxels=False)
            if shape.kind not in ("area", "obstacle"):  # The rest are zones, which are numbered as doors are.
                new.shut_doors.append(old.shut_doors[shape.door])
                shape = replace(shape, door=len(new.shut_doors) - 1)
            new.shapes[new_number] = shape
        self.ids[number] = new_number


def _as_baked(live: LiveMesh) -> Contents:
    """A navmesh's first contents, without what a `.nav` file kept of an earlier game's additions."""
    contents = live.first_contents.copy()
    if live.rebakeable:
        marked = Contents.of_level(live.first_terrain.level)
        contents.shapes = {number: shape for number, shape in contents.shapes.items() if shape.baked}
        contents.links = {key: each for key, each in contents.links.items() if key in marked.links or _was_found(each)}
        contents.shut_doors = contents.shut_doors[: len(marked.shut_doors)]
        contents.spare_doors = []
        contents.disabled_links &= contents.links.keys()
        contents.next_id = max(marked.next_id, 0, *contents.links)
    return contents


def _was_found(link: LinkRecord) -> bool:
    return link.area in (DROP_AREA, JUMP_AREA) and link.name.removeprefix(f"{link.area} ").isdecimal()


def _doors(contents: Contents) -> _Places:
    shapes = contents.shapes.items()
    return {number: (each.name, each.volume.centre) for number, each in shapes if each.baked and each.kind == "door"}


def _marks_among(contents: Contents, ids: Iterable[int]) -> _Places:
    """By kind rather than by name, since a level numbers the names that it has twice."""
    shapes, links = contents.shapes, contents.links
    return {
        key: (shapes[key].kind, shapes[key].volume.centre) if key in shapes else ("link", links[key].start)
        for key in sorted(ids)
        if key in shapes or key in links
    }


def _pairs(old: _Places, new: _Places) -> dict[int, int]:
    """Old ids to new, by name. Among several of one name, the nearest pair off first."""
    by_name: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, places in enumerate((old, new)):
        for number, (name, _) in places.items():
            by_name[name][side].append(number)
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for olds, news in by_name.values():
        gaps = ((portable.length(np.subtract(old[a][1], new[b][1])), a, b) for a in olds for b in news)
        for _, before, after in sorted(gaps):
            if before not in pairs and after not in taken:
                pairs[before] = after
                taken.add(after)
    return pairs
