"""Why one agent does or does not see another."""

import math
from dataclasses import dataclass

import numpy as np

from navai._native import core
from navai.world.api.agents import Agent
from navai.world.settings.groups import StanceVision
from navai.world.state.kinds import SIGHT_POINTS
from navai.world.step import Simulation
from navai.world.systems.perception.sight import IN_FRUSTUM, IN_RADIUS, IN_RANGE, LINE_OF_SIGHT, VISIBLE


@dataclass(frozen=True)
class SightExplanation:
    """The checks behind a sighting. `str()` puts them into words.

    Attributes:
        visible: Whether the target is in the frustum or the radius, enough rays reach it, and its visibility is not 0.
        distance: Metres between the two.
        in_range: Whether that is within the range for the target's stance.
        in_frustum: Whether it is in range and inside the frustum's angles.
        in_radius: Whether it is close enough to be noticed from any side.
        hidden_by: For "head", "chest" and "waist", the name of what is in the way, or None.
        awareness: The observer's meter for this target.
        time_to_detect: Seconds until the meter fills if nothing changes; infinite if it is not filling.
    """

    visible: bool
    distance: float
    in_range: bool
    in_frustum: bool
    in_radius: bool
    hidden_by: dict[str, str | None]
    awareness: float
    time_to_detect: float
    _words: str

    def __str__(self) -> str:
        return self._words


def explain_sight(simulation: Simulation, observer: Agent, target: Agent) -> SightExplanation:
    """Check a sighting as it stands now."""
    vision = simulation.profiles.of(observer._checked()).settings.vision
    stance = target.stance.name.lower()
    cone: StanceVision = getattr(vision, stance)
    seen = simulation.sight.check(observer._where, target._where, 0xFF)
    visible, in_range, in_frustum, in_radius = (bool(seen & bit) for bit in (VISIBLE, IN_RANGE, IN_FRUSTUM, IN_RADIUS))
    distance = observer.distance_to(target)
    hidden_by = {
        part: None if seen >> ray & 1 else _obstruction(simulation, observer, target, part)
        for ray, part in enumerate(SIGHT_POINTS)
    }
    memory, visibility = observer.recall(target), target.visibility
    awareness = memory.awareness

    if in_frustum:
        clauses = ["in range and in the frustum"]
    elif in_radius:
        clauses = [f"outside the frustum but within the {cone.radius:g} m radius"]
    elif not in_range:
        clauses = [f"out of range ({distance:.1f} m; the range for the stance {stance} is {cone.range:g} m)"]
    else:
        gaze = simulation.sight.gaze(observer._where)
        clauses = [f"in range but outside the frustum ({_how_far_outside(observer, target, cone, gaze)})"]
    if in_frustum or in_radius:
        clauses.append(_describe_rays(hidden_by))
        if not seen & LINE_OF_SIGHT and any(name is None for name in hidden_by.values()):
            clauses.append(f"{vision.rays_needed} must be clear")
        if visibility != 1:
            clauses.append(f"its visibility is {visibility:g}")

    time_to_detect = math.inf
    if reason := _why_no_meter(simulation, observer, target):
        clauses.append(f"no meter runs, as {reason}")
    elif visible:
        farness = min(distance / max(cone.range, 1e-6), 1)
        time_to_detect = (
            (1 - awareness)
            / visibility
            * (vision.near_detection_time + (vision.far_detection_time - vision.near_detection_time) * farness)
        )
        clauses.append(f"the meter fills in {time_to_detect:.1f} s" if awareness < 1 else "the meter is full")
    elif memory.time_unsensed < memory.time_unseen:
        clauses.append(f"heard, or told of, {memory.time_unsensed:.1f} s ago; the meter is at {awareness:.0%}")
    elif awareness:
        clauses.append(f"the meter is at {awareness:.0%} and not filling")
    words = f"{'Seen' if visible else 'Not seen'}: {'; '.join(clauses)}."
    return SightExplanation(
        visible, distance, in_range, in_frustum, in_radius, hidden_by, awareness, time_to_detect, words
    )


def _obstruction(simulation: Simulation, observer: Agent, target: Agent, part: str) -> str:
    scene, shapes = simulation.visibility.occluders.scene()
    eye = simulation.table.body_point(observer._slots, "head")
    offset = simulation.table.body_point(target._slots, part) - eye
    if (
        simulation.visibility.host.function is not None
        and scene.clear_lines(eye, eye + offset, core.BLOCKS_SIGHT, 1)[0]
    ):
        return "the host's line_of_sight"
    _, _, _, triangles, prisms = scene.cast_rays(
        eye, offset if offset.any() else offset + 1, np.full(1, np.inf), core.BLOCKS_SIGHT, 1
    )
    level = simulation.mesh.level
    if prisms[0] >= 0:
        return str(shapes[prisms[0]].name)
    return level.nodes[level.triangle_nodes[triangles[0]]].name if triangles[0] >= 0 else "an edge that the ray grazes"


def _describe_rays(hidden_by: dict[str, str | None]) -> str:
    groups: dict[str | None, list[str]] = {}
    for part, name in hidden_by.items():
        groups.setdefault(name, []).append(part)
    return ", ".join(
        f"{', '.join(parts[:-1])}{' and ' * (len(parts) > 1)}{parts[-1]} "
        + ("clear" if name is None else f"hidden by `{name}`")
        for name, parts in groups.items()
    )


def _how_far_outside(observer: Agent, target: Agent, cone: StanceVision, gaze: tuple[float, float]) -> str:
    x, y, z = target.eye_position - observer.eye_position
    ahead, across = x * observer.facing[0] + z * observer.facing[2], x * observer.facing[2] - z * observer.facing[0]
    pitch, (lowest, highest) = math.radians(observer.pitch), gaze
    if lowest < highest and math.degrees(math.atan2(abs(across), ahead)) <= cone.horizontal_angle / 2:
        angle, half = math.degrees(math.atan2(y, ahead)), cone.vertical_angle / 2
        limit = math.degrees(highest) + half if angle > math.degrees(highest) else math.degrees(lowest) - half
        return f"{_up_or_down(angle)}; with its gaze, the limit is {_up_or_down(limit)}"
    ahead, y = ahead * math.cos(pitch) + y * math.sin(pitch), y * math.cos(pitch) - ahead * math.sin(pitch)
    sideways = math.degrees(math.atan2(abs(across), ahead))
    if sideways > cone.horizontal_angle / 2:
        return f"{sideways:.0f} degrees to the side; the limit is {cone.horizontal_angle / 2:g}"
    upward = math.degrees(math.atan2(abs(y), ahead))
    return f"{upward:.0f} degrees {'up' if y > 0 else 'down'}; the limit is {cone.vertical_angle / 2:g}"


def _up_or_down(degrees: float) -> str:
    return f"{abs(degrees):.0f} degrees {'up' if degrees > 0 else 'down'}"


def _why_no_meter(simulation: Simulation, observer: Agent, target: Agent) -> str | None:
    if not observer.alive or not target.alive:
        return f"the {'target' if observer.alive else 'observer'} is dead"
    if observer.team == target.team:
        return f"both are on the team {observer.team!r}"
    truly = observer.world.relation(observer.team, target.team)
    seeming = observer.world.relation(observer.team, target.apparent_team)
    marked = simulation.memories.tracks_of(observer._slots, target._slots)[1]["marked"][0]
    if truly == "friendly" or (seeming != "hostile" and marked != simulation.table.body.team[target._where] + 1):
        if truly == "hostile":
            return f"the target is disguised as {target.apparent_team!r}"
        return f"{observer.team!r} is {truly} to {target.team!r}"
    return None if observer.behaviour and observer.behaviour.senses else "the observer has no behaviour that senses"
