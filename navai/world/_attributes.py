"""What can be read from, and set on, one agent or many."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, as_name
from navai._errors import ArgumentError
from navai.navmesh import AreaFilter
from navai.world._handle import Attribute, Handle, rows_of
from navai.world._table import SIGHT_POINTS, STANCE_HEIGHTS, MoveStatus, Order, Stance

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

_Writer = Callable[[Handle, str, Any], None]
_Number = Attribute[float, Floats]
_Point = Attribute[Floats, Floats]
_Flag = Attribute[bool, Booleans]


def _number(least: float, most: float, whole: bool = False) -> _Writer:
    def write(agents: Handle, name: str, value: Any) -> None:
        values = agents._numbers(name, value, least, most)
        if whole and (values % 1).any():
            raise ArgumentError(f"{name} must be a whole number, not {value!r}")
        agents._simulation.minds.read_settings()  # Or a change that was made before this would act after it.
        agents._simulation.table.columns[name][agents._slots] = values

    return write


def _flag(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.table.columns[name][agents._slots] = agents._flags(name, value)


def _set_position(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.bodies.move_by_hand(agents._slots, agents._points(name, value))


def level_directions(agents: Handle, name: str, value: Any) -> Floats:
    """Unit vectors in the ground plane, a row for each agent."""
    flat = agents._points(name, value) * (1, 0, 1)
    lengths = np.linalg.norm(flat, axis=1, keepdims=True)
    if not lengths.all():
        raise ArgumentError(f"{name} must point some way along the ground, not straight up or nowhere")
    directions: Floats = flat / lengths
    return directions


def _set_facing(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.table.columns[name][agents._slots] = level_directions(agents, name, value)


def _set_team(agents: Handle, name: str, value: Any) -> None:
    teams = [as_name(name, each) for each in agents._objects(name, value)]
    agents._simulation.table.columns[name][agents._slots] = agents._simulation.bodies.team_numbers(teams)


def _set_health(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.combat.set_health(agents._slots, agents._numbers(name, value, -1e12, 1e12))


def _set_filter(agents: Handle, name: str, value: Any) -> None:
    agents._simulation.bodies.set_filters(agents._slots, agents._objects(name, value))


def has_target(simulation: "Simulation", where: Any) -> Any:
    """Whether the target that each has in mind is still there, and alive."""
    columns = simulation.table.columns
    slots, ids = columns["focus.target"][where], columns["focus.target_id"][where]
    return (ids != 0) & (columns["id"][slots] == ids) & columns["alive"][slots]


def body_point(simulation: "Simulation", where: Any, part: str) -> Any:
    """Where the head, chest or waist is, in the agent's present stance."""
    columns = simulation.table.columns
    points = rows_of(columns["position"], where).copy()
    points[..., 1] += columns["height"][where] * STANCE_HEIGHTS[columns["stance"][where]] * SIGHT_POINTS[part]
    return points


def sight_points(simulation: "Simulation", where: Any) -> Any:
    """The head, chest and waist together, shape (..., 3, 3)."""
    return np.stack([body_point(simulation, where, part) for part in SIGHT_POINTS], axis=-2)


def _team(simulation: "Simulation", where: Any) -> Any:
    return np.array(simulation.bodies.teams)[simulation.table.columns["team"][where]]


def _state(simulation: "Simulation", where: Any) -> Any:
    return simulation.minds.state_names[simulation.table.columns["state"][where]]


def _goal(simulation: "Simulation", where: Any) -> Any:
    columns = simulation.table.columns
    travelling = np.isin(columns["order"][where], (Order.MOVE, Order.FOLLOW))
    return np.where(travelling[..., None], columns["goal"][where], np.nan)


def _claimed_point(simulation: "Simulation", where: Any) -> Any:
    columns = simulation.table.columns
    return np.where(columns["has_claim"][where][..., None], columns["claim"][where], np.nan)


def _finished(simulation: "Simulation", where: Any) -> Any:
    columns = simulation.table.columns
    return columns["settled"][where] | (columns["order"][where] == Order.NONE)


class Attributes(Handle):
    """On `Agents` each of these is a read-only array with a row for each agent, and takes one value or a row each."""

    __slots__ = ()

    position = _Point(
        "Where its feet are. Setting it teleports an agent that is not external.", "position", _set_position
    )
    eye_position = _Point(
        "Where it sees from, in its present stance.", lambda simulation, where: body_point(simulation, where, "head")
    )
    velocity = _Point("In metres a second.", "velocity")
    facing = _Point(
        "A level unit vector. Setting it turns the agent at once; `face` turns it at its own rate.",
        "facing",
        _set_facing,
    )
    stance = Attribute[Stance, NDArray[np.uint8]]("A `Stance`.", "stance", _number(0, 2, whole=True), Stance)
    team = Attribute[str, NDArray[np.str_]]("Its team's name. It senses other teams only.", _team, _set_team)
    external = _Flag("Whether the host moves it.", "external")
    health = _Number("At zero it dies. Setting it above zero again revives it.", "health", _set_health)
    alive = _Flag(
        "A dead agent stays until it is despawned, but does nothing, blocks nobody and is not sensed.", "alive"
    )
    origin = _Point("Where it was spawned.", "home")
    origin_facing = _Point("Which way it faced then.", "home_facing")

    radius = _Number(
        "In metres, for keeping from other agents. The navmesh's own radius keeps it from walls.",
        "radius",
        _number(1e-3, 1e4),
    )
    height = _Number("In metres, standing.", "height", _number(1e-3, 1e4))
    max_speed = _Number("In metres a second.", "max_speed", _number(0, 1000))
    acceleration = _Number(
        "In metres a second each second. It brakes harder only to avoid a collision.",
        "acceleration",
        _number(1e-3, 1e6),
    )
    turn_rate = _Number("How quickly its facing turns, in degrees a second.", "turn_rate", _number(0, 1e6))
    stopping_distance = _Number("How far short of its goal it stops, in metres.", "stopping_distance", _number(0, 1e6))
    priority = Attribute[int, NDArray[np.int8]](
        "From -100 to 100. The lower gives way.", "priority", _number(-100, 100, whole=True)
    )
    squeezes = _Flag("Whether it overlaps others, as a last resort, to get past.", "squeezes", _flag)
    animates_links = _Flag(
        "Whether the host moves it over links, and then calls `finish_link`.", "animates_links", _flag
    )
    area_filter = Attribute[AreaFilter | None, NDArray[np.object_]](
        "The `AreaFilter` for its routes, or None.",
        lambda simulation, where: np.array(simulation.bodies.filters, np.object_)[
            simulation.table.columns["filter"][where]
        ],
        _set_filter,
    )

    move_status = Attribute[MoveStatus, NDArray[np.uint8]]("A `MoveStatus`.", "status", one=MoveStatus)
    goal = _Point("Where it is going; NaN if nowhere.", _goal)
    has_route = _Flag("Whether a route to its goal has been planned.", "has_route")
    finished_moving = _Flag("Whether it has no order, or has got as near to its goal as it can.", _finished)
    on_link = _Flag(
        "Whether it is crossing a link.", lambda simulation, where: simulation.table.columns["link"][where] != 0
    )
    has_patrol = _Flag(
        "Whether it has a patrol to resume.", lambda simulation, where: simulation.table.columns["patrol"][where] != 0
    )
    patrol_pause = _Point("The shortest and longest pause at its patrol's stops, in seconds.", "patrol_pause")

    has_claim = _Flag(
        "Whether it has claimed a spot.", lambda simulation, where: simulation.table.columns["has_claim"][where] != 0
    )
    claimed_point = _Point("The spot that it has claimed; NaN if none.", _claimed_point)
    winding_up = _Flag(
        "Whether it has started a blow that has yet to land.",
        lambda simulation, where: simulation.table.columns["blow_target_id"][where] != 0,
    )

    has_target = _Flag("Whether it has a target in mind.", has_target)
    sees_target = _Flag(
        "Whether it saw its target when it last looked.",
        lambda simulation, where: (
            has_target(simulation, where) & (simulation.table.columns["focus.visible"][where] != 0)
        ),
    )
    awareness = _Number("Its fullest detection meter, from 0 to 1.", "focus.awareness")
    last_known_position = _Point("Where it last knew a target to be; NaN until it has sensed one.", "focus.last_known")
    time_unseen = _Number("Seconds since it last saw that target; infinite until it has.", "focus.unseen_for")

    state = Attribute[str, NDArray[np.str_]]("Its state's name; empty if its behaviour has no states.", _state)
    time_in_state = _Number(
        "Seconds since it entered that state.",
        lambda simulation, where: simulation.time - simulation.table.columns["entered_at"][where],
    )
