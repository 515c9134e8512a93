"""Checks on a restored world. A checksum catches accidents; these keep a wrong file from crashing a later step."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import MAX_COORDINATE
from navai._errors import FileError
from navai.world._errands import Errand
from navai.world._events import EventKind
from navai.world._layouts import flat_type, layout_of
from navai.world._simulation import Simulation
from navai.world._table import MOST_VISIBILITY, Look, MoveStatus, Order, Stance

_LARGEST = 1e13
_MAY_BE_UNKNOWN = ("focus.last_known",)
_MAY_BE_INFINITE = ("unseen_for", "errand_due", "search_range")


def check_numbers(simulation: Simulation) -> None:
    """Raise `FileError` unless every number and index can be used. The core checks routes and polygons."""
    _check_values(simulation)
    _check_indices(simulation)
    _check_agents(simulation)
    _check_senses(simulation)
    _check_searches(simulation)


def _require(condition: Any, what: str) -> None:
    if not np.all(condition):
        raise FileError(f"its {what} is out of range")


def _check_values(simulation: Simulation) -> None:
    table, shots = simulation.table, simulation.combat.projectiles
    stores: list[NDArray[Any]] = [
        table.bytes_of(name).view(flat_type(layout_of(table.types[name]))) for name in ("body", "memory", "record")
    ]
    for rows in (*stores, shots):
        for name in rows.dtype.names or ():
            values = rows[name]
            if values.dtype.kind == "b":
                _require(values.view(np.uint8) <= 1, name)
            elif values.dtype.kind == "f" and name not in _MAY_BE_UNKNOWN:
                _require((np.abs(values) <= _LARGEST) | ((values == np.inf) & name.endswith(_MAY_BE_INFINITE)), name)
    _require(np.abs(simulation.log.rows()["point"]) <= _LARGEST, "event's point")
    _require(np.abs(simulation.errands.points) <= _LARGEST, "patrol point")
    _require(np.abs(np.linalg.norm(shots["direction"], axis=1) - 1) < 1e-3, "projectile's direction")
    for name in ("speed", "size", "damage", "reach", "friendly_fire"):
        _require(shots[name] >= 0, f"projectile's {name}")


def _check_indices(simulation: Simulation) -> None:
    table, errands, events = simulation.table, simulation.errands, simulation.log.rows()
    columns, slots, shots = table.columns, max(table.used, 1), simulation.combat.projectiles
    legs, teams = len(errands.points), len(simulation.bodies.teams)
    _require(errands.stops.shape == errands.following.shape == (legs,), "number of patrol points")
    limits = {
        "id": table.last_id + 1,
        "team": teams,
        "cohort": len(simulation.minds.cohorts) + 1,
        "state": len(simulation.minds.state_names),
        "patrol": legs,
        "stance": len(Stance),
        "order": len(Order),
        "status": len(MoveStatus),
        "look": len(Look),
        "happenings": 32,  # Five bits.
        "threat": slots,
        "blow_target": slots,
        "has_claim": 2,
        "focus.target": slots,
    }
    for name, values, limit in (
        *((name, columns[name][: table.used], limit) for name, limit in limits.items()),
        ("next patrol point", errands.following, legs),
        ("event's kind", events["kind"], len(EventKind)),
        ("event's agent", np.stack([events["slot"], events["other"]]), slots),
        ("projectile's shooter", shots["shooter"], slots),
        ("projectile's team", shots["team"], teams),
    ):
        _require((values >= 0) & (values < limit), name)


def _check_agents(simulation: Simulation) -> None:
    columns = simulation.table.columns
    taken = np.flatnonzero(columns["id"])
    _require(len(np.unique(columns["id"][taken])) == len(taken), "id")
    for name in ("height", "acceleration"):
        _require(columns[name][taken] > 0, name)
    for name in ("max_speed", "turn_rate", "health", "blow_damage", "next_shot_at", "errand_sizes", "patrol_pause"):
        _require(columns[name][taken] >= 0, name)
    for name, most in (("position", MAX_COORDINATE), ("height", 1e6), ("max_speed", 1000), ("errand_sizes", 1e6)):
        _require(np.abs(columns[name][taken]) <= most, name)
    for pauses in (columns["errand_sizes"][taken, 1:], columns["patrol_pause"][taken]):
        _require(pauses[:, 0] <= pauses[:, 1], "pause")
    _require(columns["trigger_held_until"][taken] <= columns["next_shot_at"][taken] + 61, "trigger")
    _require(np.hypot(*columns["home_facing"][taken][:, ::2].T) > 0, "home_facing")


def _check_searches(simulation: Simulation) -> None:
    columns, places = simulation.table.columns, simulation.searches.places
    _require(np.abs(places["point"]) <= MAX_COORDINATE, "search's place")
    _require(np.isfinite(places["due"]) & (places["radius"] > 0) & np.isin(places["cleared"], (0, 1)), "search")
    _require((np.diff(places["search"], prepend=1) >= 0) & (places["search"] < 2**53), "search's number")
    _require(np.isin(columns["search"][columns["errand"] == Errand.SEARCH], places["search"]), "searcher")


def _check_senses(simulation: Simulation) -> None:
    table = simulation.table
    columns, tracks = table.columns, table.columns["tracks"]
    _require((tracks["target"] >= 0) & (tracks["target"] < max(table.used, 1)), "track's target")
    _require((tracks["awareness"] >= 0) & (tracks["awareness"] <= 1), "awareness")
    _require((columns["dimness"] <= 1) & (columns["dimness"] >= 1 - MOST_VISIBILITY), "visibility")
    _require(np.abs(columns["pitch"]) <= 90, "pitch")


def check_states(simulation: Simulation) -> None:
    """Raise `FileError` if an agent is in a state that its behaviour does not have."""
    columns, minds = simulation.table.columns, simulation.minds
    for cohort in minds.cohorts:
        states = minds.state_names[np.unique(columns["state"][columns["cohort"] == cohort.number])].tolist()
        if unknown := set(states) - set(cohort.behaviour._state_names or [""]):
            raise FileError(f"{type(cohort.behaviour).__name__} does not have its states {sorted(unknown)}")
