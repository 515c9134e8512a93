"""Drawing agents, and what they can see."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from typing import Literal, Self

import numpy as np

import navai
from navai.debug import _colours
from navai.debug._canvas import Canvas
from navai.debug._view import Floats

Grouping = Literal["state", "behaviour", "team"]

_DEAD = "dead"
_MOST_CONES = 64  # More would only paint the whole floor.
_FEW = 24


@dataclass(frozen=True)
class Figure:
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
    cone: navai.VisibleGround | None

    @classmethod
    def of(cls, agent: navai.Agent, colour_by: Grouping, with_cone: bool) -> Self:
        """Copy what is needed to draw an agent."""
        behaviour, shade = agent.behaviour, 0
        label = kind = agent.team if behaviour is None or colour_by == "team" else type(behaviour).__name__
        if colour_by == "state" and agent.state:
            label, shade = f"{kind}: {agent.state.replace('_', ' ')}", _states_of(behaviour).index(agent.state)
        cone = agent.visible_ground() if with_cone else None
        return cls(agent.position, agent.facing, agent.radius, kind, shade, label if agent.alive else _DEAD, cone)


def figures_of(agents: list[navai.Agent], colour_by: Grouping, cones: bool) -> list[Figure]:
    """A figure for each agent."""
    watchers = [agent for agent in agents if cones and agent.alive and agent.has_senses]
    with_cones = set(watchers[:_MOST_CONES])
    return [Figure.of(agent, colour_by, agent in with_cones) for agent in agents]


def draw_cones(canvas: Canvas, figures: list[Figure]) -> None:
    """Draw the cones of vision of the figures on the storeys that show."""
    cones = [f.cone for f in figures if f.cone is not None and not canvas.covered(f.position[None])[0]]
    if cones:
        triangles = np.concatenate([cone.triangles for cone in cones])
        canvas.wash(triangles, np.concatenate([cone.outline.ends for cone in cones]), _colours.CONE, 0.3)
        canvas.note("patch", _colours.CONE, "vision cone")


def draw_figures(canvas: Canvas, figures: list[Figure]) -> None:
    """Draw the commonest kind first and the rarest last and largest, so that a horde cannot bury the player."""
    kinds = Counter(figure.kind for figure in figures)
    groups: dict[str, list[Figure]] = {}
    for figure in sorted(figures, key=lambda figure: (-kinds[figure.kind], figure.kind, figure.shade)):
        groups.setdefault(figure.label, []).append(figure)
    palettes = {kind: hues for (kind, _), hues in zip(kinds.most_common(), cycle(_colours.AGENTS))}
    any_covered = False
    for label, members in groups.items():
        hues = palettes[members[0].kind]
        colour = _colours.DEAD if label == _DEAD else hues[members[0].shade % len(hues)]
        few = np.array([kinds[figure.kind] <= _FEW for figure in members])
        points = np.array([figure.position for figure in members])
        radii = np.maximum([figure.radius / canvas.view.pixel for figure in members], np.where(few, 7.5, 3.0))
        for member in np.flatnonzero(few):
            _draw_nose(canvas, members[member], radii[member] * canvas.view.pixel)
        covered = canvas.covered(points)
        rings = np.where(few, radii, np.minimum(radii, 5.0))  # So that a horde below does not hide the storey above.
        canvas.dots(points[covered], rings[covered], _colours.WHITE, colour, 2.5 if few.all() else 1.5)
        canvas.dots(points[~covered], radii[~covered], colour, width=1.5 if few.all() else 0.5)
        canvas.note("dot", colour, f"{label} ({len(members):,})")
        any_covered |= bool(covered.any())
    if any_covered:
        canvas.note("ring", _colours.FAINT_INK, "on a lower storey")


def _states_of(behaviour: object) -> list[str]:
    declared = [item for base in reversed(type(behaviour).__mro__) for item in vars(base).items()]
    return [name for name, value in declared if isinstance(value, navai.State)]


def _draw_nose(canvas: Canvas, figure: Figure, radius: float) -> None:
    ahead = figure.facing * radius
    side = np.cross(ahead, (0, 0.85, 0))
    canvas.polygon(figure.position + np.array([side, 1.9 * ahead, -side]), _colours.INK, 1.0)
