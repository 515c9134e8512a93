"""Why an agent moves as it does, or does not."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers, format_point, read_only
from navai.navmesh import PathExplanation, PathReason
from navai.world.api.agents import Agent, Agents
from navai.world.state.columns import NOBODY
from navai.world.state.kinds import MoveStatus, Order
from navai.world.step import Simulation
from navai.world.systems.tasks.use import USING, WALKING, Use

_HELD_UP = 0.6  # The share of its top speed under which it is being held up.
_LEVEL = 0.15  # Metres from its hover height that are not worth a word.
_CLOSE = 1.4  # In summed radii: how near one must be to be in its way.
_ROUND = np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False))
_COMPASS = np.column_stack([_ROUND.real, np.zeros(len(_ROUND)), _ROUND.imag])
_BARRIERS = {
    PathReason.SHUT_DOOR: "the only way is through the shut door `{}`",
    PathReason.OBSTACLE: "the obstacle `{}` blocks the only way",
    PathReason.FORBIDDEN_AREA: "the only way is through the area `{}`, which its filter forbids",
    PathReason.DISABLED_LINK: "the only way is over the disabled link `{}`",
}


class MovementReason(StrEnum):
    """What decides how an agent moves just now."""

    DEAD = auto()
    EXTERNAL = auto()
    NO_ORDER = auto()
    NO_GROUND = auto()
    NO_SPEED = auto()
    PLANNING = auto()
    WALKING = auto()
    STEERING = auto()
    ON_LINK = auto()
    KNOCKED_BACK = auto()
    HAZARD = auto()
    OPENING_DOOR = auto()
    USING = auto()
    QUEUING = auto()
    BLOCKED = auto()
    ARRIVED = auto()
    UNREACHABLE = auto()


@dataclass(frozen=True, eq=False)
class MovementExplanation:
    """Why an agent moves as it does, or does not. `str(explanation)` is its `text`.

    Attributes:
        reason: The cause.
        text: The cause, in words.
        others: Those who are in its way, or ahead of it in a queue, nearest first.
        place: The gap or the barrier, or None.
        name: The node beside that gap, or the door, obstacle, area or link to blame, or None.
        path: For a goal that it cannot reach, what `mesh.explain_path` says.
    """

    reason: MovementReason
    text: str
    others: Agents
    place: Floats | None = None
    name: str | None = None
    path: PathExplanation | None = None

    def __str__(self) -> str:
        return self.text


class MovementExplainer:
    """Reads one agent's body, and changes nothing."""

    def __init__(self, simulation: Simulation, agent: Agent) -> None:
        self._simulation, self._agent, self._slot = simulation, agent, agent._checked()
        self._body = simulation.table.body

    def explain(self) -> MovementExplanation:
        agent, body, slot = self._agent, self._body, self._slot
        if not agent.alive:
            return self._answer(MovementReason.DEAD, "it is dead")
        if agent.external:
            return self._answer(MovementReason.EXTERNAL, "the host moves it")
        if link := agent.link:
            waiting = ", until the host calls finish_link()" * agent.animates_links
            return self._answer(MovementReason.ON_LINK, f"crossing the link `{link.name}`{waiting}", name=link.name)
        if body.polygon[slot] < 0:
            return self._answer(MovementReason.NO_GROUND, "its ground is covered or shut, and it can walk to no other")
        if answer := self._reflex() or self._at_station():
            return answer
        if body.order[slot] == Order.NONE:
            task = f"standing, in its task `{agent.task_name}`" if agent.task_name else "it has no order"
            return self._answer(MovementReason.NO_ORDER, task)
        if agent.move_status == MoveStatus.UNREACHABLE:
            return self._unreachable()
        if body.settled[slot]:
            return self._arrived()
        if agent.max_speed == 0:
            return self._answer(MovementReason.NO_SPEED, "its max_speed is 0")
        if body.order[slot] == Order.STEER:
            wanted = min(float(np.hypot(*body.goal[slot, ::2])), agent.max_speed)
            words = f"steered at {wanted:.1f} m/s, and making {self._speed:.1f}"
            return self._blocked(wanted) or self._answer(MovementReason.STEERING, words)
        if not agent.has_route:
            return self._answer(MovementReason.PLANNING, "waiting for its turn to plan a route")
        return self._waiting_for_link() or self._queuing() or self._blocked(agent.max_speed) or self._walking()

    @property
    def _speed(self) -> float:
        return math.hypot(*self._agent.velocity.tolist())

    def _answer(
        self, reason: MovementReason, words: str, others: Integers = NOBODY, **more: Any
    ) -> MovementExplanation:
        words += self._flight()
        stuck = self._agent.alive and self._agent.move_status == MoveStatus.STUCK
        seconds = max(self._body.blocked_for[self._slot], self._body.stalled_for[self._slot])
        text = f"Stuck for {seconds:.0f} s: {words}." if stuck and seconds >= 1 else f"{words[0].upper()}{words[1:]}."
        return MovementExplanation(reason, text, Agents(self._simulation, others.astype(np.int32)), **more)

    def _flight(self) -> str:
        agent, wanted = self._agent, self._body.wanted_altitude[self._slot]
        if not agent.altitude:
            return ""
        if not agent.alive:
            return f", and falling from {agent.altitude:.1f} m"
        words = f"; it hovers {agent.altitude:.1f} m up"
        if agent.external or abs(agent.altitude - agent.hover_height) < _LEVEL:
            return words
        if abs(wanted - agent.hover_height) < _LEVEL:
            return f"{words}, on its way to {agent.hover_height:.1f} m"
        return words + (", to reach its target" if self._body.swoops[self._slot] else ", to pass under a ceiling")

    def _walk_to(self, point: Floats) -> float:
        return math.dist(self._agent.ground_position, point)

    def _reflex(self) -> MovementExplanation | None:
        simulation, slot = self._simulation, self._slot
        if self._body.reeling[slot]:
            return self._answer(MovementReason.KNOCKED_BACK, f"knocked back, at {self._speed:.1f} m/s")
        if self._body.escaping[slot]:
            return self._answer(MovementReason.HAZARD, "running out of a hazard")
        gates, live = simulation.movement.gates_before(slot), simulation.mesh._live
        for shapes, reason, words in (
            (live.hazards(), MovementReason.HAZARD, "waiting for the hazard `{}` to go"),
            (live.worked_doors(), MovementReason.OPENING_DOOR, "opening the door `{}`"),
        ):
            for shape in (shape for shape in shapes.values() if shape.door in gates):
                return self._answer(reason, words.format(shape.name), place=shape.volume.centre, name=shape.name)
        return None

    def _at_station(self) -> MovementExplanation | None:
        agent, use = self._agent, self._simulation.tasks[Use]
        if not (station := agent.station) or (stage := use.columns.use_stage[self._slot]) == WALKING:
            return None
        if stage == USING:
            left = self._simulation.tasks.due.task_due[self._slot] - agent.world.time
            return self._answer(
                MovementReason.USING, f"using `{station.name}`, for {left:.1f} s more", name=station.name
            )
        queue = station.waiting._slots
        ahead = queue[: queue.tolist().index(self._slot)][::-1]
        words = f"queuing for `{station.name}`, " + (f"behind {len(ahead)}" if len(ahead) else "and next")
        return self._answer(MovementReason.QUEUING, words, ahead, name=station.name)

    def _unreachable(self) -> MovementExplanation:
        agent = self._agent
        mesh, areas = self._simulation.mesh, self._simulation.movement.filter_of(self._slot)
        path = mesh.explain_path(agent.ground_position, agent.goal, areas=areas)
        if path.reason == PathReason.COMPLETE:
            if self._simulation.movement.edits_pending or self._body.planning[self._slot]:
                return self._answer(MovementReason.PLANNING, "a way has opened, and it has yet to plan again")
            words = f"its goal is on top of something, {agent.goal[1] - agent.path[-1, 1]:.1f} m above any ground"
            return self._answer(MovementReason.UNREACHABLE, words, place=agent.goal, path=path)
        words = _BARRIERS[path.reason].format(path.name) if path.reason in _BARRIERS else path.text.removesuffix(".")
        if path.reason == PathReason.SHUT_DOOR:
            named = (door for door in mesh.doors if door.name == path.name)
            door = min(named, key=lambda door: math.dist(door.volume.centre, path.place or agent.goal))
            if door.opens_for and agent.team not in door.opens_for:
                words += f", which opens only for {', '.join(map(repr, sorted(door.opens_for)))}"
            elif door.key and door.key not in agent.keys:
                words += f", and it lacks the key `{door.key}`"
        place = None if path.place is None else read_only(np.array(path.place))
        return self._answer(MovementReason.UNREACHABLE, words, place=place, name=path.name, path=path)

    def _arrived(self) -> MovementExplanation:
        agent, goal = self._agent, self._agent.goal
        if not self._body.in_queue[self._slot]:
            short = self._walk_to(goal)
            words = "at its goal" if short < 0.1 else f"arrived, {short:.1f} m from its goal"
            task = f", in its task `{agent.task_name}`" * bool(agent.task_name)
            return self._answer(MovementReason.ARRIVED, words + task)
        ahead = self._nearer_to(goal)
        words = f"settled {self._walk_to(goal):.1f} m from its goal, behind {self._count(ahead)}"
        return self._answer(MovementReason.ARRIVED, words, ahead)

    def _waiting_for_link(self) -> MovementExplanation | None:
        agent, body = self._agent, self._body
        for slot in np.flatnonzero((body.link != 0) & body.alive).tolist():
            link = Agent(self._simulation, slot).link
            if link and link.single_file:
                ends = np.array([link.start, link.end])
                on_route = np.linalg.norm(agent.path[1:3, None] - ends, axis=2).min(axis=0, initial=np.inf)
                if on_route.max() < 3 * agent.radius and min(map(self._walk_to, ends)) < 6 * agent.radius:
                    words = f"waiting for agent {body.id[slot]} to leave the link `{link.name}`"
                    return self._answer(MovementReason.QUEUING, words, np.array([slot]), name=link.name)
        return None

    def _queuing(self) -> MovementExplanation | None:
        agent, body = self._agent, self._body
        *middle, width = body.bottleneck[self._slot].tolist()
        if not width or not self._held_up(agent.max_speed):
            return None
        gap = np.add(middle, self._simulation.mesh._live.grid.origin)
        reach = width / 2 + 3 * agent.radius
        name = self._beside(gap, width + 3 * agent.radius)
        called = f"the gap by `{name}`" if name else f"the gap at {format_point(gap)}"
        found = {"place": read_only(gap), "name": name}
        in_gap = self._others_within(gap, reach)
        if len(unmoving := in_gap[body.external[in_gap] | (body.max_speed[in_gap] == 0)]):
            words = f"blocked by {self._describe(unmoving[0])}, at {called}"
            return self._answer(MovementReason.BLOCKED, words, unmoving, **found)
        ahead = self._nearer_to(gap)
        making_for_it = ((gap - body.position[ahead])[:, ::2] * body.heading[ahead]).sum(axis=1) > 0
        ahead = ahead[making_for_it & ((body.goal[ahead] - gap) @ (agent.goal - gap) > 0)]
        if len(ahead) < 2:
            return None
        return self._answer(MovementReason.QUEUING, f"waiting behind {self._count(ahead)} at {called}", ahead, **found)

    def _blocked(self, wanted: float) -> MovementExplanation | None:
        agent, body = self._agent, self._body
        if not self._held_up(wanted):
            return None
        keeping = agent.time_gap * wanted
        near = self._others_within(agent.ground_position, _CLOSE * (agent.radius + body.radius.max()) + keeping)
        offsets = (body.position[near] - agent.position)[:, ::2]
        lengths = np.hypot(*offsets.T)
        touching = lengths < _CLOSE * (agent.radius + body.radius[near]) + keeping
        ahead = near[touching & (offsets @ body.heading[self._slot] > 0.3 * lengths)]
        if not len(ahead):
            return None
        more = f", and {len(ahead) - 1} more" * (len(ahead) > 1)
        return self._answer(MovementReason.BLOCKED, f"blocked by {self._describe(ahead[0])}{more}", ahead)

    def _walking(self) -> MovementExplanation:
        agent, body, slot = self._agent, self._body, self._slot
        left = np.linalg.norm(np.diff(agent.path, axis=0), axis=1).sum()
        goal = f"agent {body.target_id[slot]}" if body.order[slot] == Order.FOLLOW else format_point(agent.goal)
        words = f"going to {goal} at {self._speed:.1f} m/s, with {left:.1f} m left"
        if body.shunned_for[slot] > 0:
            gap = np.add(body.shunned[slot, :3], self._simulation.mesh._live.grid.origin)
            name = self._beside(gap, body.shunned[slot, 3] + 3 * agent.radius)
            words += f", to avoid the queue {f'by `{name}`' if name else f'at {format_point(gap)}'}"
            return self._answer(MovementReason.WALKING, words, place=read_only(gap), name=name)
        return self._answer(MovementReason.WALKING, words)

    def _held_up(self, wanted: float) -> bool:
        body, slot = self._body, self._slot
        shuffling = body.stalled_for[slot] > 0 and body.near_count[slot] > 0
        return bool(shuffling or body.velocity[slot, ::2] @ body.heading[slot] < _HELD_UP * wanted)

    def _others_within(self, point: Floats, reach: float) -> Integers:
        """The living who are as high above that point as it is above its ground, nearest first."""
        body = self._body
        offsets = body.position - point
        offsets[:, 1] -= body.altitude[self._slot]
        lengths = np.hypot(offsets[:, 0], offsets[:, 2])
        slots = np.flatnonzero(body.alive & (lengths < reach) & (np.abs(offsets[:, 1]) < self._agent.height))
        slots = slots[slots != self._slot]
        nearest: Integers = slots[np.argsort(lengths[slots], kind="stable")].astype(np.int32)
        return nearest

    def _nearer_to(self, point: Floats) -> Integers:
        here = self._agent.position
        slots = self._others_within(point, float(np.hypot(*(here - point)[::2])))
        return slots.take(np.argsort(np.linalg.norm(self._body.position[slots] - here, axis=1), kind="stable"))

    def _beside(self, point: Floats, reach: float) -> str | None:
        """The nearest solid thing at knee height, which is above any step that can be climbed."""
        knee = point + np.array([0, self._simulation.mesh.settings.max_climb + 0.1, 0])
        hits = self._agent.world.raycasts(knee, _COMPASS, reach, agents=False)
        name: str | None = hits.node_names[hits.distances.argmin()]
        return name

    def _count(self, slots: Integers) -> str:
        return self._describe(slots[0]) if len(slots) == 1 else f"{len(slots) or 'the'} others"

    def _describe(self, slot: int) -> str:
        body, own = self._body, self._slot
        if body.external[slot]:
            doing = "which the host moves"
        elif body.holds_position[slot] or body.anchored[slot]:
            doing = "which holds its position"
        elif body.max_speed[slot] == 0:
            doing = "whose max_speed is 0"
        elif body.order[slot] == Order.NONE or body.settled[slot]:
            doing = "which is standing"
        elif (alignment := body.heading[slot] @ body.heading[own]) < -0.3:
            doing = "which is coming the other way"
        else:
            doing = "which is going the same way" if alignment > 0.3 else "which is crossing"
        return f"agent {body.id[slot]}, {doing}"
