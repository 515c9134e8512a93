"""Standing a snapshot's agents on another bake of its level."""

import numpy as np

from navai import portable
from navai._archive import Arrays
from navai._arguments import Floats, Integers, as_point
from navai.world.snapshots.furnishing import Furnishing
from navai.world.snapshots.notes import Notes
from navai.world.snapshots.sharing import keep_others_areas
from navai.world.state.columns import Body, rows_by_number
from navai.world.state.events import EventKind
from navai.world.state.kinds import Look, MoveStatus, Order
from navai.world.state.saved import Saved
from navai.world.step import Simulation

_URGENT = 2  # The core's `Planning`.
# The fields of `Body` that are measured from the navmesh's origin, and those that describe a route.
_POINTS = ("planned_goal", "link_start", "link_end", "last_position")
_LEVEL_POINTS = ("end", "anchor", "checked_at", "checked_end")
_OF_THE_ROUTE = (
    *("has_route", "next_portal", "on_last_leg", "at_link", "clearance", "settled", "in_queue"),
    *("bottleneck", "shunned", "shunned_for", "least_left", "waits_for"),
)


class Footing:
    """It stands in for `Movement.load_routes`, in a world whose parts have loaded."""

    def __init__(self, simulation: Simulation, saved: Saved, notes: Notes) -> None:
        self._simulation, self._notes, self._live = simulation, notes, simulation.mesh._live
        self._body, _ = simulation.table.declare(Body)
        self._origin = as_point("its origin", saved.fields["origin"]) if "origin" in saved.fields else None
        taken = simulation.table.taken()
        self._walkers = taken[~self._body.external[taken]]
        notes.add("level", "the level has changed, so routes are planned afresh", self._walkers)
        self._furnishing = Furnishing(self._live, saved.fields, notes)
        keep_others_areas(simulation, self._furnishing.contents)

    def stand(self) -> None:
        """Furnish the navmesh, and put everyone on it."""
        simulation, body, walkers = self._simulation, self._body, self._walkers
        arrived = (body.settled & body.complete & (body.order == Order.MOVE) & (body.link == 0))[walkers]
        self._lift()
        no_routes: Arrays = {
            "route_lengths": np.zeros(simulation.table.used, np.int32),
            "portals": np.zeros(0, np.uint32),
            "searches": np.zeros(0, np.uint8),
        }
        simulation.movement.load_routes(Saved({"next_slot": 0}, no_routes), self._furnishing.contents)
        for part in simulation.parts:
            part.renumber(self._furnishing.ids)
        self._carry_over_links()
        before = body.position[walkers]
        simulation.movement.replan_all()
        self._rescue(walkers[(body.polygon[walkers] < 0) & (body.link[walkers] == 0)])
        gaps = np.linalg.norm(body.position[walkers] - before, axis=1)
        if (moved := gaps > self._live.grid.settings.cell_size).any():
            text = f"where the ground has changed or gone, agents now stand up to {gaps.max():.2f} m away"
            self._notes.add("moved", text, walkers[moved])
            body.velocity[walkers[moved]] = 0
        # Those who had arrived must not arrive again.
        resting = walkers[arrived & ~moved & (body.polygon[walkers] >= 0)]
        body.settled[resting] = body.has_route[resting] = True
        body.planning[resting], body.status[resting] = 0, MoveStatus.ARRIVED

    def _lift(self) -> None:
        """Leave the bodies with nothing of the old navmesh's but their links."""
        body, taken, origin = self._body, self._simulation.table.taken(), np.array(self._live.grid.origin)
        gazing = taken[body.look[taken] == Look.POINT]
        if self._origin is None:  # An earlier navai did not save it.
            body.look[gazing], body.planned_goal[taken] = Look.AHEAD, body.goal[taken] - origin
            body.last_position[taken] = body.position[taken] - origin
            body.end[taken] = body.last_position[taken][:, ::2]
        else:
            shift = self._origin - origin
            body.look_at[gazing] += shift
            for name in (*_POINTS, *_LEVEL_POINTS):
                getattr(body, name)[taken] += shift if name in _POINTS else shift[::2]
        body.polygon[taken] = body.walls[taken] = -1
        for name in _OF_THE_ROUTE:
            getattr(body, name)[taken] = 0
        body.planning[taken] = _URGENT * np.isin(body.order[taken], (Order.MOVE, Order.FOLLOW))

    def _carry_over_links(self) -> None:
        """Whoever is on a link goes on over it, if it still leads where it did."""
        body, walkers, furnishing = self._body, self._walkers, self._furnishing
        for number, rows in rows_by_number(body.last_link[walkers]):
            body.last_link[walkers[rows]] = furnishing.ids.get(number, 0)
        crossing = walkers[body.link[walkers] != 0]
        indices = {number: index for index, number in enumerate(furnishing.contents.links)}
        for number, rows in rows_by_number(body.link[crossing]):
            slots, new_number = crossing[rows], furnishing.ids.get(number, 0)
            was, now = furnishing.old.links.get(number), furnishing.contents.links.get(new_number)
            if was and now and self._origin is not None and all(self._live.network.attachment(indices[new_number])):
                drift = portable.length(np.subtract((was.start, was.end), (now.start, now.end))).max()
                if drift <= self._live.grid.settings.agent_radius:
                    body.link[slots] = new_number
                    continue
            if self._origin is not None:
                ends: Floats = np.stack([body.link_start[slots], body.link_end[slots]]) + self._live.grid.origin
                nearer = np.linalg.norm(ends - body.position[slots], axis=2).argmin(axis=0)
                body.position[slots], body.altitude[slots] = ends[nearer, np.arange(len(slots))], 0
            body.link[slots] = body.velocity[slots] = 0
            self._simulation.log.add(EventKind.LINK_EXITED, slots, link=new_number)
            name = f"the link {was.name!r}" if was else "a link"
            self._notes.add("link", f"{name} has gone or moved, so those who were on it are put down", slots)

    def _rescue(self, slots: Integers) -> None:
        """Take those who have no way out of where they stand to the nearest ground, however far."""
        body, movement = self._body, self._simulation.movement
        for number, rows in rows_by_number(body.filter[slots]):
            own, graph = slots[rows], self._live.graph(movement.filters[number])
            points, polygons = graph.nearest(
                self._simulation.table.ground_points(own), np.inf, None, self._simulation.threads
            )
            body.position[own[polygons >= 0]], body.altitude[own[polygons >= 0]] = points[polygons >= 0], 0
        if len(slots):
            movement.replan_all()
            if len(stranded := slots[body.polygon[slots] < 0]):
                self._notes.add("moved", "no ground is open to some agents, so they stay where they were", stranded)
