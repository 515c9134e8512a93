"""What one agent, or many, can be asked about its senses."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import MAX_COORDINATE, Booleans, Floats, as_instance, as_number
from navai.world._attributes import Attributes, sight_points
from navai.world._handle import Attribute, Handle
from navai.world._table import MOST_VISIBILITY, TRACK, Stance
from navai.world._views import VisibleGround, visible_ground

if TYPE_CHECKING:
    from navai.world._agents import Agent, Agents
    from navai.world._simulation import Simulation


@dataclass(frozen=True, eq=False)
class Recollection:
    """What an observer knows of one target. From `Agents`, each field is an array with a row for each.

    Attributes:
        known: Whether it has the target in mind at all.
        visible: Whether it saw the target when it last looked.
        awareness: Its meter for the target, from 0 to 1.
        last_known_position: NaN if the target is not known.
        time_unseen: Seconds since it last saw the target; infinite if it has not.
        time_unsensed: Seconds since it last saw it, heard it or was told of it.
    """

    known: Any
    visible: Any
    awareness: Any
    last_known_position: Any
    time_unseen: Any
    time_unsensed: Any


def _time_unsensed(now: float, unseen_for: NDArray[Any], heard: NDArray[Any], heard_at: NDArray[Any]) -> Any:
    return np.minimum(unseen_for, np.where(heard, now - heard_at, np.inf))


def _focus_unsensed(simulation: "Simulation", where: Any) -> Any:
    columns = simulation.table.columns
    fields = (columns[name][where] for name in ("focus.unseen_for", "focus.heard", "focus.heard_at"))
    return _time_unsensed(simulation.time, *fields)


def _visibility(simulation: "Simulation", where: Any) -> Any:
    # Rounding gives back what was set, which the core keeps in single precision.
    return np.round(1 - simulation.table.columns["dimness"][where].astype(np.float64), 6)


def _set_visibility(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.table.columns["dimness"][agents._slots] = 1 - agents._numbers(name, value, 0, MOST_VISIBILITY)


def _has_senses(simulation: "Simulation", where: Any) -> Any:
    sensing = np.array([False, *(cohort.behaviour.senses for cohort in simulation.minds.cohorts)], np.bool_)
    return sensing.take(simulation.table.columns["cohort"][where])


def _set_pitch(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.table.columns[name][agents._slots] = agents._numbers(name, value, -90, 90)


class Perception(Attributes):
    """The checks look at the world as it is now. The rest is what the agent knew after its last turn or noise."""

    __slots__ = ()

    has_senses = Attribute[bool, Booleans]("Whether it has a behaviour that runs detection meters.", _has_senses)
    sight_points = Attribute[Floats, Floats](
        "Its head, chest and waist, where others' sight rays go; shape (3, 3).", sight_points
    )
    visibility = Attribute[float, Floats](
        "How many times as fast as usual it fills others' meters, for light or disguise. At 0 it is not seen.",
        _visibility,
        _set_visibility,
    )
    pitch = Attribute[float, Floats]("Degrees that its frustum is tilted up; down if negative.", "pitch", _set_pitch)
    time_unsensed = Attribute[float, Floats](
        "Seconds since it last saw, heard or was told of what its fullest meter is for; infinite until it has.",
        _focus_unsensed,
    )
    ally_is_nearer = Attribute[bool, Booleans](
        "Whether what it has in mind is a noise that another of its team and behaviour class heard from nearer.",
        lambda simulation, where: simulation.table.columns["focus.ally_is_nearer"][where] != 0,
    )

    def in_frustum(self, target: "Agent | Agents") -> Any:
        """Whether another agent is within its range and angles for that one's stance, whatever lies between."""
        return self._per_agent(self._sightings(target).in_frustum)

    def in_radius(self, target: "Agent | Agents") -> Any:
        """Whether another agent is near enough to be noticed from any side, whatever lies between."""
        return self._per_agent(self._sightings(target).in_radius)

    def has_line_of_sight(self, target: "Agent | Agents") -> Any:
        """Whether enough rays from its eye reach another agent, at any distance and whichever way it faces."""
        return self._per_agent(self._sightings(target).line_of_sight)

    def can_see(self, target: "Agent | Agents") -> Any:
        """Whether another agent is in its frustum or radius, in line of sight, and has a visibility above zero."""
        return self._per_agent(self._sightings(target).visible)

    def visible_ground(self, stance: Stance = Stance.WALK) -> VisibleGround:
        """Where a target of the usual height would be in its frustum and in line of sight, for drawing.

        It covers the ground that carries on from its feet, up slopes and stairs and down over edges, and no storey
        above that. Something narrower than 3 degrees may cast no shadow.
        """
        return visible_ground(self._simulation, self._slots, as_instance("stance", stance, Stance))

    def recall(self, target: "Agent | Agents") -> Recollection:
        """Its meter for one target, and where and when it last sensed that one."""
        simulation, others = self._simulation, self._others("target", target)
        columns, slots = simulation.table.columns, self._slots
        matches = columns["tracks"]["target_id"][slots] == columns["id"][others, None]
        known = matches.any(axis=1)
        tracks = np.zeros(len(slots), TRACK)
        tracks["last_known"], tracks["unseen_for"] = np.nan, np.inf
        tracks[known] = columns["tracks"][slots[known], matches[known].argmax(axis=1)]
        unsensed = _time_unsensed(simulation.time, tracks["unseen_for"], tracks["heard"], tracks["heard_at"])
        fields = tracks["visible"] != 0, tracks["awareness"], tracks["last_known"], tracks["unseen_for"], unsensed
        return Recollection(*map(self._per_agent, (known, *fields)))

    def forget(self) -> None:
        """Empty all its meters, as if it had never sensed anything."""
        self._simulation.minds.forget(self._slots)

    def alert_allies(self, radius: float = 15.0) -> None:
        """Tell its team, as far as a noise of `radius` metres carries, of its fullest meter and that one's place."""
        self._simulation.hearing.alert(self._slots, as_number("radius", radius, least=0, most=MAX_COORDINATE))

    def _sightings(self, target: "Agent | Agents") -> Any:
        return self._simulation.minds.sightings(self._slots, self._others("target", target))

    def _per_agent(self, values: Any) -> Any:
        return self._wrap(values[0] if isinstance(self._where, int) else values)
