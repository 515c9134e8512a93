"""Measures what lies along a line from one island to another."""

import math
from dataclasses import dataclass, field

import numpy as np

from navai._arguments import Floats, Integers, format_point
from navai._native import core
from navai.navmesh._contents import Shape
from navai.navmesh._explain._probe import DIRECTIONS, LEVEL, UP, Bound, Probe
from navai.navmesh._explain._remedies import Fault, finer, nimbler, shorter, steeper, thinner, with_jump_links
from navai.navmesh._explain._results import PathReason
from navai.navmesh._explain._words import metres, stature

_Fault = Fault[PathReason]

_MOST_WIDTHS = 48  # Places along a line at which its width is measured.
_OPPOSITE = DIRECTIONS @ DIRECTIONS.T < -0.6


@dataclass
class _Profile:
    """The ground along a line. A step is its height, place and triangle; a chasm is its width and place."""

    feet: list[Floats] = field(default_factory=list)
    triangles: list[int] = field(default_factory=list)
    steps: list[tuple[float, Floats, int]] = field(default_factory=list)
    chasms: list[tuple[float, Floats]] = field(default_factory=list)
    wall: tuple[Floats, int] | None = None


def measure(probe: Probe, line: Floats, volumes: list[Shape]) -> tuple[list[_Fault], _Fault]:
    """Each fault along a finely divided line, gravest first; and, in case there is none, the blame put on the cells."""
    settings, fall = probe.settings, float(line[0, 1] - line[-1, 1])
    profile = _walk(probe, line if fall >= 0 else line[::-1])
    middle = line[len(line) // 2]
    faults = _breaks_in_ground(probe, profile, fall)
    volume, distance = probe.nearest_shape(line, volumes)
    if volume and distance < settings.agent_radius:
        words = f"the unwalkable volume {volume.name!r} blocks the way at {format_point(middle)}"
        faults.append(Fault(PathReason.UNWALKABLE, middle, words, "Move or remove it.", name=volume.name))

    width, name, passage = None, None, f"the agent fits through at {format_point(middle)}"
    if profile.feet and not profile.wall and not profile.chasms:
        feet = np.array(profile.feet)
        faults += _unfit_ground(probe, feet, np.array(profile.triangles, np.int32))
        if narrowest := _narrowest(probe, feet, faults):
            width, middle, name, noun = narrowest
            passage = f"the {noun} at {format_point(middle)} is {metres(width)} wide"
            needed = 2 * settings.agent_radius
            if width < needed + probe.hair:
                words, options = f"{passage}, and the agent is {metres(needed)} wide", thinner(settings, width / 2)
                faults.append(Fault(PathReason.NARROW_GAP, middle, words, "Widen it.", width, needed, name, options))
            passage += f", enough for an agent {metres(needed)} wide"

    words = f"{passage}, but cells {metres(settings.cell_size)} wide and {metres(settings.cell_height)} high close it"
    by_hand = "Smaller cells do not open it; give the agent a little more room, or add a link."
    options = finer(settings) + thinner(settings, settings.agent_radius)[:2] + nimbler(settings, settings.max_climb)
    limit = None if width is None else 2 * settings.agent_radius
    return faults, Fault(PathReason.COARSE_CELLS, middle, words, by_hand, width, limit, name, options)


def _walk(probe: Probe, line: Floats) -> _Profile:
    """Follows the ground from a line's higher end, so that a ledge is met as a fall and only a wall stops it."""
    profile, knee = _Profile(), probe.settings.max_climb + probe.hair
    here, brink = line[0], None
    for point in line:
        heading = (point - here) * LEVEL
        length, ahead, rise = float(np.linalg.norm(heading)), here + heading, knee
        (distance,), (wall,) = probe.cast(here + knee * UP, heading, length) if length else ([0.0], [-1])
        if wall >= 0:
            face = here + heading * (distance + probe.hair) / length
            heights, _, upward = probe.column(face)
            top = heights[upward & (heights > here[1] + knee)].min(initial=math.inf) - here[1]
            if top >= probe.settings.agent_height:
                profile.wall = face, int(wall)
                return profile
            profile.steps.append((top, face, int(wall)))
            rise += top
        (depth,), (ground,) = probe.cast(ahead + rise * UP, -UP)
        change = rise - depth
        if here[1] + change < min(here[1], line[-1, 1]) - knee:
            brink, here = ahead if brink is None else brink, ahead
            continue
        if brink is not None:
            profile.chasms.append((float(np.linalg.norm(ahead - brink)), (ahead + brink) / 2))
        elif change < -knee and profile.triangles:
            profile.steps.append((-change, ahead + change * UP, profile.triangles[-1]))
        here, brink = ahead + change * UP, None
        profile.feet.append(here)
        profile.triangles.append(int(ground))
    if profile.triangles and here[1] - line[-1, 1] > knee:  # One side lies right over the other.
        profile.steps.append((here[1] - line[-1, 1], line[-1], profile.triangles[-1]))
    return profile


def _breaks_in_ground(probe: Probe, profile: _Profile, fall: float) -> list[_Fault]:
    settings, faults = probe.settings, []
    if profile.wall:
        place, name = profile.wall[0], probe.name(profile.wall[1])
        words = f"the two sides come closest at {format_point(place)}, where a wall of {name!r} parts them"
        return [Fault(PathReason.WALL, place, words, "Make an opening, or add a link.", name=name)]
    if profile.chasms:
        width, place = max(profile.chasms, key=lambda chasm: chasm[0])
        words = f"at {format_point(place)} there is a gap in the ground, {metres(width)} across"
        if abs(fall) > settings.max_climb:
            words += f", with the far side {metres(abs(fall))} {'lower' if fall > 0 else 'higher'}"
        options = with_jump_links(settings, width, fall) if fall >= -settings.max_climb else []
        faults.append(Fault(PathReason.CHASM, place, words, "Bridge it, or add a link.", width, options=options))
    if profile.steps:
        height, place, triangle = max(profile.steps, key=lambda step: step[0])
        name, limit = probe.name(triangle), settings.max_climb
        way = "" if abs(fall) < height / 2 else " down" if fall > 0 else " up"
        noun = "step" if height < settings.agent_height else "ledge"
        words = (
            f"at {format_point(place)} there is a {noun} of {metres(height)}{way} on {name!r}, "
            f"and the agent climbs {metres(limit)}"
        )
        climbs, drops = nimbler(settings, height), with_jump_links(settings, 0, height) if way == " down" else []
        options = climbs + drops if height < settings.agent_height / 2 else drops + climbs
        by_hand = "Add stairs, a ramp or a link."
        faults.append(Fault(PathReason.HIGH_STEP, place, words, by_hand, height, limit, name, options))
    return faults


def _unfit_ground(probe: Probe, feet: Floats, triangles: Integers) -> list[_Fault]:
    settings, faults = probe.settings, []
    for index in np.flatnonzero(probe.areas[triangles] == core.UNWALKABLE_AREA)[:1]:
        name = probe.name(triangles[index])
        words = f"at {format_point(feet[index])} the way crosses {name!r}, which is tagged unwalkable"
        faults.append(Fault(PathReason.UNWALKABLE, feet[index], words, "Remove the tag, or add a link.", name=name))

    for index in np.flatnonzero(probe.normals(triangles)[:, 1] < 0):
        if probe.faces_down(feet[index]):
            name = probe.name(triangles[index])
            words = f"at {format_point(feet[index])} the face of {name!r} points down"
            by_hand = "Turn its normal round in your editor."
            faults.append(Fault(PathReason.FACES_DOWN, feet[index], words, by_hand, name=name))
            break

    slopes, limit = probe.slopes(triangles), settings.max_slope
    if (slope := float(slopes.max())) > limit:
        place, name = feet[slopes.argmax()], probe.name(triangles[slopes.argmax()])
        words = f"at {format_point(place)} {name!r} slopes at {slope:.3g} degrees, and the limit is {limit:g}"
        by_hand = "Flatten it, or add a link."
        faults.append(Fault(PathReason.TOO_STEEP, place, words, by_hand, slope, limit, name, steeper(settings, slope)))

    (headrooms, ceilings), height = probe.headroom(feet), settings._least_headroom
    if (headroom := float(headrooms.min())) < height - probe.hair:
        place, name = feet[headrooms.argmin()], probe.name(ceilings[headrooms.argmin()])
        words = (
            f"at {format_point(place)} there is {metres(headroom)} of headroom under {name!r}, and {stature(settings)}"
        )
        options = shorter(settings, headroom)
        faults.append(Fault(PathReason.LOW_HEADROOM, place, words, "Raise it.", headroom, height, name, options))
    return faults


def _narrowest(probe: Probe, feet: Floats, faults: list[_Fault]) -> tuple[float, Floats, str | None, str] | None:
    """The least width along the way, its middle, the node on one side, and what to call it. None if all is wide.

    It is measured for an agent that the other faults would not stop, so that none of them is counted twice.
    """
    settings = probe.settings
    found = {fault.reason: fault.measured for fault in faults if fault.measured is not None}
    if PathReason.TOO_STEEP in found:
        probe = probe.allowing_slope(found[PathReason.TOO_STEEP] + 1)
    feet = feet[:: len(feet) // _MOST_WIDTHS + 1]
    height = found.get(PathReason.LOW_HEADROOM, settings._least_headroom)
    room = probe.room(feet, height, 2 * settings.agent_radius + 3 * settings.cell_size)
    bounded = np.isfinite(room.distances)
    edges = feet[:, None] + np.where(bounded, room.distances, 0)[..., None] * DIRECTIONS
    facing = _OPPOSITE & bounded[:, :, None] & bounded[:, None]
    widths = np.where(facing, np.linalg.norm(edges[:, :, None] - edges[:, None], axis=3), math.inf)
    at, left, right = np.unravel_index(widths.argmin(), widths.shape)
    if widths[at, left, right] > 2 * settings.agent_radius + 4 * settings.cell_size:
        return None
    triangle = int(room.triangles[at, [left, right]].max())
    name = probe.name(triangle) if triangle >= 0 else None
    noun = "ground" if Bound.LEDGE in room.bounds[at, [left, right]] else "gap"
    middle = (edges[at, left] + edges[at, right]) / 2
    return float(widths[at, left, right]), middle, name, f"{noun} beside {name!r}" if name else noun
