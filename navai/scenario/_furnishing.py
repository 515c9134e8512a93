"""Giving a navmesh a scenario's edits, in place of those of the last scenario or run on it; and reading them back."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import navai
from navai.scenario._classes import look_up
from navai.scenario._doors import USUAL_RULES, attributes_in, rules_of, state_of, written_rules
from navai.scenario._entries import (
    AreaEntry,
    DoorEntry,
    DoorState,
    Edits,
    HazardEntry,
    LinkEntry,
    ObstacleEntry,
    Removed,
)
from navai.scenario._fixtures import Placed, by_name, entries_of, matches
from navai.scenario._warnings import without_removed


def geometry_of(mesh: navai.NavMesh) -> object:
    """Something that differs once geometry has been added or removed."""
    return mesh.geometry, len(mesh.level.triangles)


class Ledger:
    """What scenarios have done to one navmesh.

    Attributes:
        source: The level, loading and bake that it was opened with, if a scenario opened it.
        originals: What it first held, by the fields of `Removed` and then by name.
        costs, volumes, was_on: Its areas' costs, its shapes' volumes and its links' states, as they first were.
        geometry: What it was first made of.
        rules: Each door's state and rules, as they first were.
        ajar: The doors that agents have opened in this run, which are shut as far as its set-up goes.
        revision: Its revision after the last furnishing or step. Any later edit is the user's own, and is kept.
    """

    def __init__(self, mesh: navai.NavMesh) -> None:
        self.source: tuple[Any, ...] | None = None
        self.originals = {kind: by_name(things) for kind, things in _removable(mesh).items()}
        self.geometry = geometry_of(mesh)
        self.costs, self.revision = mesh.area_costs, -1
        self.volumes = {each: each.volume for each in _added([*mesh.obstacles, *mesh.area_volumes])}
        self.was_on = {link: link.enabled for link in mesh.links}
        self.rules, self.ajar = {door: rules_of(door) for door in mesh.doors}, set[navai.Door]()
        self._own = {thing for named in self.originals.values() for thing in named.values()}
        self._hazards: list[HazardEntry] = []
        self._furnished: tuple[Edits, int] | None = None
        self._before: tuple[navai.Snapshot, set[Placed]] | None = None
        self._placed: set[Placed] = set()
        self._switched: list[tuple[Placed, str, Any]] = []
        self._repriced: dict[str, float] = {}

    def furnish(self, mesh: navai.NavMesh, edits: Edits) -> None:
        """Make the navmesh what these edits say."""
        if self._furnished == (edits, mesh.revision):
            return
        if self._before and self.revision == mesh.revision:
            navai.World(mesh, threads=1).restore(self._before[0])
            self._placed = self._before[1]
        else:
            self._switch_back(mesh)
        self._switched, self._repriced, self._hazards, self.ajar = [], {}, [], set()
        kinds: list[tuple[Sequence[Any], Sequence[Placed]]] = [
            (edits.obstacles, mesh.obstacles),
            (edits.areas, mesh.area_volumes),
            (edits.added_doors, mesh.doors),
            (edits.links, mesh.links),
        ]
        doomed = self._doomed(edits.removed)
        wanted: list[tuple[Any, Placed | None]] = []
        for entries, things in kinds:
            spare = [thing for thing in _added(things) if thing not in doomed]
            wanted += zip(entries, matches(entries, spare), strict=True)
        kept = {thing for _, thing in wanted if thing is not None}
        present = [thing for _, things in kinds for thing in things]
        _take_away([thing for thing in present if thing in self._placed and thing not in kept])
        self._placed = kept - self._own
        self._before, self._furnished = (navai.World(mesh, threads=1).snapshot(), set(self._placed)), None
        try:
            _take_away([thing for thing in present if thing in doomed])
            self._apply(mesh, edits, wanted)
            self._furnished = edits.model_copy(deep=True), mesh.revision
        finally:
            self.revision = mesh.revision

    def note_hazards(self, mesh: navai.NavMesh, entries: Sequence[HazardEntry]) -> None:
        """Count those that a world has just been given as part of the furnishing."""
        self._hazards, self.revision = list(entries), mesh.revision

    def _doomed(self, removed: Removed) -> set[Placed]:
        doomed = set()
        for kind, named in self.originals.items():
            doomed |= set(named.values()).difference(without_removed(kind, named, getattr(removed, kind)))
        return doomed

    def _apply(self, mesh: navai.NavMesh, edits: Edits, wanted: Sequence[tuple[Any, Placed | None]]) -> None:
        for entry, found in wanted:
            if (thing := found) is None:
                self._placed.add(thing := _add(mesh, entry))
            for switch in {"is_open", "enabled"} & type(entry).model_fields.keys():
                self._switch(thing, switch, getattr(entry, switch))
            if isinstance(entry, DoorEntry):
                self._set(thing, {**USUAL_RULES, **attributes_in(entry)})
        doors = by_name(mesh.doors)
        for name, state in edits.doors.items():
            self._set(look_up("door", name, doors), attributes_in(state))
        for name, mode in edits.level_links.items():
            self._switch(look_up("link", name, self.originals["links"]), "enabled", mode == "on")
        for name, cost in edits.area_costs.items():
            if cost != (old := look_up("area", name, mesh.area_costs)):
                mesh.set_area_cost(name, cost)
                self._repriced[name] = old

    def _set(self, thing: Placed, attributes: Mapping[str, Any]) -> None:
        for name, value in attributes.items():
            self._switch(thing, name, value)

    def _switch(self, thing: Placed, name: str, value: Any) -> None:
        if (old := getattr(thing, name)) != value:
            setattr(thing, name, value)
            self._switched.append((thing, name, old))

    def _switch_back(self, mesh: navai.NavMesh) -> None:
        for thing, name, value in reversed(self._switched):
            with suppress(navai.StaleHandleError):
                setattr(thing, name, value)
        for name in self._repriced.keys() & mesh.area_costs.keys():
            mesh.set_area_cost(name, self._repriced[name])
        if self._hazards:
            for hazard in filter(None, matches(self._hazards, navai.World(mesh, threads=1).hazards)):
                hazard.remove()


class RunWatcher(navai.Observer):
    """Counts what is done to a navmesh while a stage plays as part of that run, which the next build undoes."""

    def __init__(self, mesh: navai.NavMesh) -> None:
        self._mesh, self._ledger = mesh, ledger_of(mesh)

    def stepped(self, events: navai.Events) -> None:
        ledger, mesh = self._ledger, self._mesh
        if ledger.revision == mesh.revision:
            return
        ledger.revision = mesh.revision
        opened = {(each.name, each.point) for each in events.of(navai.EventKind.DOOR_OPENED)}
        if opened:
            ledger.ajar |= {door for door in mesh.doors if (door.name, tuple(door.volume.centre.tolist())) in opened}
        if ledger.ajar:
            ledger.ajar = {door for door in ledger.ajar.intersection(mesh.doors) if door.is_open}


_ledgers: WeakKeyDictionary[navai.NavMesh, Ledger] = WeakKeyDictionary()


def ledger_of(mesh: navai.NavMesh) -> Ledger:
    """A navmesh's own, which is begun on first use."""
    if mesh not in _ledgers:
        _ledgers[mesh] = Ledger(mesh)
    return _ledgers[mesh]


def edits_of(mesh: navai.NavMesh, old: Edits) -> Edits:
    """All that a navmesh has which its level does not say. What has not changed is as it is written in `old`."""
    ledger, present = ledger_of(mesh), {thing for things in _removable(mesh).values() for thing in things}
    gone = {
        kind: [name for name, thing in named.items() if thing not in present or _has_moved(ledger, thing)]
        for kind, named in ledger.originals.items()
    }
    return Edits(
        obstacles=entries_of(ObstacleEntry, _added(mesh.obstacles), old.obstacles),
        areas=entries_of(AreaEntry, _added(mesh.area_volumes), old.areas),
        links=entries_of(LinkEntry, _added(mesh.links), old.links),
        added_doors=_added_doors(mesh, ledger, old.added_doors),
        doors=_door_states(mesh, ledger, old.doors),
        level_links={
            name: "on" if link.enabled else "off"
            for name, link in ledger.originals["links"].items()
            if link in present
            and (name in old.level_links or (link.baked and not (link.enabled and ledger.was_on[link])))
        },
        area_costs=_costs(mesh, ledger, old.area_costs),
        removed=Removed(**gone),
    )


def carry_over(old: navai.NavMesh, new: navai.NavMesh) -> navai.NavMesh:
    """Give a new bake of a navmesh's level the edits of the old one, and return it."""
    edits = edits_of(old, Edits())
    doors, links = by_name(new.doors), by_name(new.links)
    had = {name: door for name, door in by_name(old.doors).items() if door.baked and name in doors}
    edits.doors = {name: state_of(door, door.is_open, None, rules_of(doors[name])) for name, door in had.items()}
    edits.removed.doors = [name for name in doors if name not in had]
    edits.level_links = {name: state for name, state in edits.level_links.items() if name in links}
    areas = {*new.area_costs, *(each.name for each in edits.areas), *(each.area for each in edits.links)}
    edits.area_costs = {name: cost for name, cost in old.area_costs.items() if name in areas}
    Ledger(new).furnish(new, edits)  # A ledger apart, so that they count as the file's own.
    return new


def _added_doors(mesh: navai.NavMesh, ledger: Ledger, old: Sequence[DoorEntry]) -> list[DoorEntry]:
    doors = _added(mesh.doors)
    return [
        entry.model_copy(update={"is_open": _starts_open(ledger, door), **written_rules(door, entry, USUAL_RULES)})
        for door, entry in zip(doors, entries_of(DoorEntry, doors, old), strict=True)
    ]


def _door_states(mesh: navai.NavMesh, ledger: Ledger, old: Mapping[str, DoorState]) -> dict[str, DoorState]:
    states = {}
    for name, door in by_name(mesh.doors).items():
        if door.baked or name in old:
            # Without a source, what the level says is not known, so every rule that is not the usual one is written.
            starts = (ledger.rules.get(door, USUAL_RULES), *(() if ledger.source else (USUAL_RULES,)))
            states[name] = state_of(
                door, _starts_open(ledger, door), old.get(name), *(starts if door.baked else (rules_of(door),))
            )
    return states


def _starts_open(ledger: Ledger, door: navai.Door) -> bool:
    return door.is_open and door not in ledger.ajar


def _has_moved(ledger: Ledger, thing: Any) -> bool:
    return thing in ledger.volumes and thing.volume.bounds.tolist() != ledger.volumes[thing].bounds.tolist()


def _costs(mesh: navai.NavMesh, ledger: Ledger, written: Mapping[str, float]) -> dict[str, float]:
    """Bar those of areas whose last volume or link has gone, which a new navmesh would not know."""
    known = {*(each.name for each in mesh.area_volumes), *(each.area for each in mesh.links)}
    if ledger.source:
        known |= ledger.costs.keys()
    elif mesh.area_costs.keys() - known != {"ground"}:
        known |= set(mesh.polygons().areas.tolist())
    # Without a source, what the level says is not known, so each cost is written.
    usual = dict.fromkeys(known, 1.0) | ledger.costs if ledger.source else {"ground": 1.0}
    costs = {name: cost for name, cost in mesh.area_costs.items() if name in known or name == "ground"}
    return {name: cost for name, cost in costs.items() if name in written or cost != usual.get(name)}


def _added(things: Sequence[Any]) -> list[Any]:
    return [thing for thing in things if not thing.baked]


def _removable(mesh: navai.NavMesh) -> dict[str, Sequence[Any]]:
    return {
        "obstacles": _added(mesh.obstacles),
        "areas": _added(mesh.area_volumes),
        "links": mesh.links,
        "doors": mesh.doors,
    }


def _add(mesh: navai.NavMesh, entry: ObstacleEntry | AreaEntry | DoorEntry | LinkEntry) -> Placed:
    if isinstance(entry, LinkEntry):
        return mesh.add_link(**entry.model_dump(exclude={"enabled"}))
    if isinstance(entry, AreaEntry):
        return mesh.add_area(entry.name, entry.volume())
    if isinstance(entry, DoorEntry):
        return mesh.add_door(entry.volume(), name=entry.name, is_open=entry.is_open, see_through=entry.see_through)
    return mesh.add_obstacle(entry.volume(), name=entry.name, see_through=entry.see_through)


def _take_away(things: Sequence[Placed]) -> None:
    for thing in things:
        thing.remove()
