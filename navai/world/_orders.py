"""What one agent, or many, can be told to do."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import as_floats, as_instance, as_number, as_points, read_only
from navai._errors import ArgumentError
from navai._interrupts import Uninterrupted
from navai.level import Route
from navai.navmesh import Segments
from navai.world import _claims
from navai.world._attributes import level_directions
from navai.world._handle import Handle
from navai.world._neighbours import Neighbours
from navai.world._perception import Perception
from navai.world._table import Look, Order
from navai.world.settings.groups import WeaponSettings

if TYPE_CHECKING:
    from navai.world._agents import Agent, Agents

_MOST = 1e6  # Metres or seconds, in an errand.
_MOST_DAMAGE = 1e12


def _as_pause(pause: ArrayLike) -> tuple[float, float]:
    wanted = "seconds, or the shortest and longest, such as (4, 8)"
    times = as_floats("pause", pause, wanted)
    if times.shape not in ((), (2,)) or not 0 <= times.flat[0] <= times.flat[-1] <= _MOST:
        raise ArgumentError(f"pause must be {wanted}, not {pause!r}")
    return float(times.flat[0]), float(times.flat[-1])


class Orders(Perception):
    """A new movement order replaces the last. On `Agents`, a point or an agent may be one for all or one for each."""

    __slots__ = ()

    def move_to(self, goal: ArrayLike) -> None:
        """Go to a point. It is cheap to call on every frame."""
        self._simulation.bodies.order(self._movers(), Order.MOVE, goals=self._points("goal", goal))

    def follow(self, target: "Agent | Agents") -> None:
        """Go to another agent and stay with it, until told otherwise or it is despawned."""
        self._simulation.bodies.order(self._movers(), Order.FOLLOW, targets=self._others("target", target))

    def steer(self, velocity: ArrayLike) -> None:
        """Move at a velocity in m/s, up to `max_speed`, until the next order. It slides along walls and agents."""
        self._simulation.bodies.order(self._movers(), Order.STEER, goals=self._points("velocity", velocity))

    def stop(self) -> None:
        """Brake, and stand."""
        self._simulation.bodies.order(self._slots, Order.NONE)

    def return_to_origin(self) -> None:
        """Go back to where it was spawned."""
        self.move_to(self.origin)

    def flee(self, threat: "Agent | Agents | ArrayLike", distance: float = 15.0) -> None:
        """Keep at least `distance` metres from an agent or a point, running whenever it is nearer."""
        safe = as_number("distance", distance, above=0, most=_MOST)
        if isinstance(threat, Handle):
            self._simulation.errands.flee(self._movers(), safe, threats=self._others("threat", threat))
        else:
            self._simulation.errands.flee(self._movers(), safe, points=self._points("threat", threat))

    def wander(self, radius: float = 10.0, *, centre: ArrayLike | None = None, pause: ArrayLike = (0.5, 2.0)) -> None:
        """Stroll between random points within `radius` metres of `centre`, which by default is where it stands."""
        centres = self._points("centre", self.position if centre is None else centre)
        self._simulation.errands.wander(
            self._movers(), centres, as_number("radius", radius, above=0, most=_MOST), _as_pause(pause)
        )

    def patrol(
        self, route: Route | ArrayLike, *, stops: ArrayLike | None = None, pause: ArrayLike = (4.0, 8.0)
    ) -> None:
        """Walk round a loop, starting with its nearest point.

        Args:
            route: One of `level.routes`, or points of shape (n, 3).
            stops: Where to pause: indices into the points, or a flag for each. By default, where the level says.
            pause: Seconds at a stop, or the shortest and longest.
        """
        points = as_points("route", route.points if isinstance(route, Route) else route)
        if not len(points):
            raise ArgumentError("route is empty; give at least one point")
        flags = np.zeros(len(points), np.bool_)
        if (stops := route.stops if isinstance(route, Route) and stops is None else stops) is not None:
            try:
                flags[np.asarray(stops) if np.size(stops) else []] = True
            except (IndexError, OverflowError, TypeError, ValueError):
                raise ArgumentError(
                    f"stops must be indices into the route's {len(points)} points, or a flag for each, not {stops!r}"
                ) from None
        self._simulation.errands.patrol(self._movers(), points, flags, _as_pause(pause))

    def resume_patrol(self) -> None:
        """Carry on with its last patrol from where it left off. An agent that has had none is left as it is."""
        self._simulation.errands.resume_patrol(self._slots)

    def teleport(self, point: ArrayLike) -> None:
        """Stand at once on the navmesh near a point. Its order carries on from there."""
        self._simulation.bodies.teleport(self._slots, self._points("point", point))

    def correct_position(self, point: ArrayLike) -> None:
        """Say where the host's physics has really left its feet. It goes as near as the navmesh allows.

        Unlike `teleport`, this keeps its velocity and its route, and takes any point. An agent that is crossing a
        link ignores it, unless it `animates_links`.
        """
        self._simulation.bodies.correct(self._slots, self._points("point", point))

    def finish_link(self) -> None:
        """Say that the host has finished moving it over its link."""
        self._simulation.bodies.crowd.finish_links(self._simulation.table.bodies, self._slots)

    def look_at(self, target: "Agent | Agents | ArrayLike") -> None:
        """Keep turning to face an agent or a point, whichever way it walks."""
        columns, slots = self._simulation.table.columns, self._slots
        if isinstance(target, Handle):
            others = self._others("target", target)
            columns["look_target"][slots], columns["look_target_id"][slots] = others, columns["id"][others]
        else:
            columns["look_at"][slots] = self._points("target", target) - self._simulation.mesh._live.grid.origin
        columns["look"][slots] = Look.AGENT if isinstance(target, Handle) else Look.POINT

    def face(self, direction: ArrayLike) -> None:
        """Keep turning to face a direction, whichever way it walks."""
        columns, slots = self._simulation.table.columns, self._slots
        columns["look_at"][slots] = level_directions(self, "direction", direction)
        columns["look"][slots] = Look.DIRECTION

    def look_ahead(self) -> None:
        """Go back to facing the way that it walks."""
        self._simulation.table.columns["look"][self._slots] = Look.AHEAD

    def take_damage(self, amount: ArrayLike, *, source: "Agent | Agents | None" = None) -> None:
        """Lose health. An agent that is in a group twice is hurt twice."""
        sources = None if source is None else self._others("source", source)
        self._simulation.combat.damage(self._slots, self._numbers("amount", amount, 0, 1e12), sources)

    def shoot(self, target: "Agent | Agents | ArrayLike", weapon: WeaponSettings, damage: float) -> None:
        """Fire one shot now, whatever the weapon's rate: from the eye, at a point or at what shows of an agent."""
        combat, slots = self._simulation.combat, self._slots
        aims = (
            combat.aim(slots, self._others("target", target))
            if isinstance(target, Handle)
            else self._points("target", target)
        )
        combat.shoot(
            slots,
            aims,
            as_instance("weapon", weapon, WeaponSettings),
            as_number("damage", damage, least=0, most=_MOST_DAMAGE),
        )

    def fire_at(self, target: "Agent | Agents", weapon: WeaponSettings, damage: float) -> Any:
        """Shoot at the weapon's rate, if a living target is in range with a clear shot. Call it on every turn.

        Returns how many shots each fired.
        """
        others, gun = self._others("target", target), as_instance("weapon", weapon, WeaponSettings)
        harm = as_number("damage", damage, least=0, most=_MOST_DAMAGE)
        return self._per_agent(self._simulation.combat.fire_at(self._slots, others, gun, harm))

    def strike(
        self,
        target: "Agent | Agents",
        damage: float,
        *,
        reach: float = 0.4,
        wind_up: float = 0.0,
        cooldown: float = 0.0,
    ) -> Any:
        """Start a blow, if it is ready and can touch the target. Returns whether each did.

        Args:
            reach: Metres between the two bodies. The blow misses if the target is out of reach when it lands.
            wind_up: Seconds until it lands, in a step.
            cooldown: Seconds from then until it can start another.
        """
        others, harm = self._others("target", target), as_number("damage", damage, least=0, most=_MOST_DAMAGE)
        sizes = {"reach": reach, "wind_up": wind_up, "cooldown": cooldown}
        checked = (as_number(name, value, least=0, most=_MOST) for name, value in sizes.items())
        return self._per_agent(self._simulation.combat.strike(self._slots, others, harm, *checked))

    def claim(self, point: ArrayLike) -> Any:
        """Reserve a spot in place of its last, unless another agent has one there. Returns whether each got it.

        The claim lasts until it is released or replaced, or the agent dies or is despawned.
        """
        return self._per_agent(_claims.claim(self._simulation.table, self._slots, self._points("point", point)))

    def release_claim(self) -> None:
        """Give up its spot, if it has one."""
        self._simulation.table.columns["has_claim"][self._slots] = 0

    def distance_to(self, target: "Agent | Agents | ArrayLike") -> Any:
        """Metres in a straight line from its feet to a point, or to another agent's."""
        positions = self._simulation.table.columns["position"]
        points = (
            positions[self._others("target", target)] if isinstance(target, Handle) else self._points("target", target)
        )
        offsets = points - positions[self._slots]
        return self._per_agent(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)))

    def neighbours(self, radius: float, *, among: "Agent | Agents | None" = None, most: int = 8) -> Neighbours:
        """The nearest other living agents within `radius` metres in a straight line, whatever lies between.

        Args:
            among: Those who count; by default, everyone in the world.
            most: How many to find for each at most, up to 256.
        """
        return Neighbours(self, radius, among, most)

    def can_shoot(self, target: "Agent | Agents") -> Any:
        """Whether nothing solid, not even glass, lies between its eye and another agent's chest or head."""
        return self._per_agent(self._simulation.combat.clear_shots(self._slots, self._others("target", target)))

    def can_touch(self, target: "Agent | Agents", reach: float = 0.0) -> Any:
        """Whether another agent's body is within `reach` metres of its own, with no wall or floor between."""
        others = self._others("target", target)
        return self._per_agent(
            self._simulation.combat.in_contact(self._slots, others, as_number("reach", reach, least=0))
        )

    def path_segments(self) -> Segments:
        """The straight legs that are left of its route, starting where it stands."""
        crowd, bodies = self._simulation.bodies.crowd_as_it_was, self._simulation.table.bodies
        legs, owners = crowd.route_segments(bodies, self._slots)
        return Segments(read_only(legs), read_only(owners))

    def force_state(self, name: str) -> None:
        """Go to a state now, with the usual exits and entries. The dead, and those already in it, are left alone."""
        self._simulation.minds.force_state(np.unique(self._slots), name)

    def despawn(self) -> None:
        """Remove it from the world. Every handle to it goes stale."""
        with Uninterrupted():
            self._simulation.despawn(np.unique(self._slots))

    def _movers(self) -> Any:
        slots = self._slots
        if self._simulation.table.columns["external"][slots].any():
            raise ArgumentError("an external agent takes no movement orders; the host moves it by setting its position")
        return slots
