"""Draw contexts: what the layers look at, and which agents it is worth drawing."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import navai
from navai._arguments import Floats

Mask: TypeAlias = NDArray[np.bool_]
Colouring: TypeAlias = Literal["area", "island", "tile"]

MOST_SELECTED, MOST_SUSPICIOUS = 32, 8
_AWARE_NEARNESS = 0.75  # A full meter takes this share off an agent's distance from the focus.


class Chosen(NamedTuple):
    """Some agents, and which of them are in the selection."""

    agents: navai.Agents
    bold: Mask


@dataclass(frozen=True)
class MeshContext:
    """The draw context of the static layers.

    Attributes:
        plan_pixel: Metres to a pixel, if they are drawn for a floor plan.
    """

    mesh: navai.NavMesh
    colour_by: Colouring
    plan_pixel: float | None = field(default=None, kw_only=True)

    @cached_property
    def unit(self) -> float:
        """What stands for a metre, so that marks suit a level of any scale."""
        return self.mesh.settings.agent_height / 1.8

    def lift(self, rank: int) -> Floats:
        """How far above the ground to draw, to stay clear of it and of whatever has a lower rank."""
        return np.array([0, 0.02 * (rank + 1) * self.unit, 0])


@dataclass(frozen=True)
class DrawContext(MeshContext):
    """The draw context of a world as it is now. Whatever several layers need is read once."""

    world: navai.World
    selection: navai.Agent | navai.Agents | None
    focus: Floats | None
    stance: navai.Stance

    @cached_property
    def everyone(self) -> navai.Agents:
        """Living or dead."""
        return self.world.agents

    @cached_property
    def awareness(self) -> Floats:
        """Everyone's fullest meter."""
        return np.asarray(self.everyone.awareness)

    @cached_property
    def selected(self) -> Mask:
        """Which of everyone are in the selection, as far as its cap."""
        chosen = self.selection
        if isinstance(chosen, navai.Agents):
            return np.isin(self.everyone.id, chosen[np.flatnonzero(chosen.exists)[:MOST_SELECTED]].id)
        if chosen is None or not chosen.exists:
            return np.zeros(len(self.everyone), np.bool_)
        return np.equal(np.asarray(self.everyone.id), chosen.id)

    @cached_property
    def suspicious(self) -> Chosen:
        """The selection, and others that have something on their minds."""
        return self.choose(self.awareness > 0, MOST_SUSPICIOUS)

    @cached_property
    def _living(self) -> tuple[NDArray[np.intp], Mask]:
        """The rows of those in the selection, and which of everyone the others are."""
        alive = np.asarray(self.everyone.alive)
        return (alive & self.selected).nonzero()[0], alive & ~self.selected

    @cached_property
    def centre(self) -> Floats | None:
        """The focus, or else where the selection is."""
        if self.focus is None and self.selected.any():
            return self.everyone[self.selected.argmax()].position
        return self.focus

    @cached_property
    def _remoteness(self) -> Floats:
        """Low for those that matter. With nothing to be near, the earliest slots come first."""
        if (centre := self.centre) is None:
            return np.arange(len(self.everyone)) / (1e3 * len(self.everyone)) - self.awareness
        # An axis at a time, since rows of three are slow to broadcast.
        x, y, z = (axis - at for axis, at in zip(np.asarray(self.everyone.position).T, centre.ravel(), strict=True))
        distances: Floats = np.sqrt(x * x + y * y + z * z)
        return distances * (1 - _AWARE_NEARNESS * self.awareness)

    def choose(self, wanted: Mask, cap: int) -> Chosen:
        """The living of the selection, and up to `cap` of the others that are wanted."""
        selected, unselected = self._living
        (others,) = (np.asarray(wanted) & unselected).nonzero()
        if len(others) > cap:
            others = np.sort(others[self._remoteness.take(others).argpartition(cap)[:cap]])
        rows = np.concatenate([others, selected])
        return Chosen(self.everyone[rows], self.selected[rows])
