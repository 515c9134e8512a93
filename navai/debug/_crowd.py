"""Agents in a picture, and what they can see."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from typing import Literal, Self

import numpy as np

import navai
from navai._arguments import Floats
from navai.debug import _colours
from navai.debug._canvas import Canvas
from navai.debug._colours import darkened, faded, rgb8
from navai.debug._drawing import Drawing, discs, triangles
from navai.debug._shapes import cones

Grouping = Literal["state", "behaviour", "team"]

_DEAD = "dead"
_MOST_CONES = 64  # More would only paint the whole floor.
_FEW = 24
_CONE_FILL, _CONE_EDGE = faded(_colours.AMBER, 0.3), faded(_colours.AMBER, 0.9)


@dataclass(frozen=True)
class Marker:
    """An agent as it was when it was added.

    Attributes:
        kind: Its behaviour's or team's name, which chooses a row of the palette.
        shade: Its state's place in its class, which chooses a colour in that row.
        cone: The ground that it sees.
    """

    position: Floats
    facing: Floats
    radius: float
    kind: str
    shade: int
    label: str
    cone: Drawing | None

    @classmethod
    def of(cls, agent: navai.Agent, colour_by: Grouping, with_cone: bool) -> Self:
        """Copy what is needed to draw an agent."""
        behaviour, shade = agent.behaviour, 0
        label = kind = agent.team if behaviour is None or colour_by == "team" else type(behaviour).__name__
        if colour_by == "state" and agent.state:
            label, shade = f"{kind}: {agent.state.replace('_', ' ')}", _states_of(behaviour).index(agent.state)
        cone = cones(agent.visible_ground(), _CONE_FILL, _CONE_EDGE, 1) if with_cone else None
        return cls(agent.position, agent.facing, agent.radius, kind, shade, label if agent.alive else _DEAD, cone)


def markers_of(agents: list[navai.Agent], colour_by: Grouping, with_cones: bool) -> list[Marker]:
    """A marker for each agent."""
    watchers = [agent for agent in agents if with_cones and agent.alive and agent.has_senses]
    chosen = set(watchers[:_MOST_CONES])
    return [Marker.of(agent, colour_by, agent in chosen) for agent in agents]


def draw_cones(canvas: Canvas, markers: list[Marker]) -> None:
    """Draw the cones of vision of the markers on the storeys that show."""
    shown = [each.cone for each in markers if each.cone is not None and not canvas.covered(each.position[None])[0]]
    if shown:
        canvas.draw(Drawing.join(shown))
        canvas.note("patch", rgb8(_colours.AMBER), "vision cone")


def draw_markers(canvas: Canvas, markers: list[Marker]) -> None:
    """Draw the commonest kind first and the rarest last and largest, so that a horde cannot bury the player."""
    kinds = Counter(marker.kind for marker in markers)
    groups: dict[str, list[Marker]] = {}
    for marker in sorted(markers, key=lambda marker: (-kinds[marker.kind], marker.kind, marker.shade)):
        groups.setdefault(marker.label, []).append(marker)
    palettes = {kind: hues for (kind, _), hues in zip(kinds.most_common(), cycle(_colours.AGENTS))}
    any_covered = False
    for label, members in groups.items():
        hues = palettes[members[0].kind]
        colour = darkened(_colours.DEAD if label == _DEAD else hues[members[0].shade % len(hues)])
        few = np.array([kinds[marker.kind] <= _FEW for marker in members])
        points = np.array([marker.position for marker in members])
        radii = np.maximum([marker.radius / canvas.view.pixel for marker in members], np.where(few, 7.5, 3.0))
        facings = np.reshape([members[member].facing for member in np.flatnonzero(few)], (-1, 3))
        noses = _noses(points[few], facings * radii[few, None] * canvas.view.pixel)
        covered = canvas.covered(points)
        rings = np.where(few, radii, np.minimum(radii, 5.0))  # So that a horde below does not hide the storey above.
        below = discs(points[covered], rings[covered], _colours.WHITE, colour, 2.5 if few.all() else 1.5)
        above = discs(points[~covered], radii[~covered], colour, _colours.WHITE, 1.5 if few.all() else 0.5)
        canvas.draw(Drawing.join([noses, below, above]))
        canvas.note("dot", rgb8(colour), f"{label} ({len(members):,})")
        any_covered |= bool(covered.any())
    if any_covered:
        canvas.note("ring", _colours.FAINT_TEXT, "on a lower storey")


def _states_of(behaviour: object) -> list[str]:
    declared = [item for base in reversed(type(behaviour).__mro__) for item in vars(base).items()]
    return [name for name, value in declared if isinstance(value, navai.State)]


def _noses(points: Floats, ahead: Floats) -> Drawing:
    side = ahead[:, ::-1] * (-0.85, 0, 0.85)
    return triangles(points[:, None] + np.stack([side, 1.9 * ahead, -side], axis=1), _colours.CHARCOAL)
