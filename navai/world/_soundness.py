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
_MAY_BE_INFINITE = ("unseen_for", "errand_due", "search_range", "link_elapsed")  # The last, after `finish_link`.
_MOST_NAMES = 30_000
_TREE_STATUSES = 4


def check_numbers(simulation: Simulation) -> None:
    """Raise `FileError` unless every number and index can be used. The core checks routes and polygons."""
    _check_values(simulation)
    _check_indices(simulation)
    _check_agents(simulation)
    _check_senses(simulation)
    _check_searches(simulation)
    _check_names(simulation)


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
    for name, most in (("speed", 1e4), ("size", 10), ("damage", 1e12), ("reach", _LARGEST), ("friendly_fire", 1)):
        _require((shots[name] >= 0) & (shots[name] <= most), f"projectile's {name}")
    _require(shots["speed"] >= 0.1, "projectile's speed")
    _require(np.abs(simulation.log.rows()["value"]) <= _LARGEST, "event's value")
    # With an even increment the generator can stick at one number.
    _require(simulation.random.bit_generator.state["state"]["inc"] % 2, "random state")


def _check_indices(simulation: Simulation) -> None:
    table, errands, events = simulation.table, simulation.errands, simulation.log.rows()
    columns, slots, shots = table.columns, max(table.used, 1), simulation.combat.projectiles
    legs, teams = len(errands.points), len(simulation.bodies.teams)
    _require(errands.stops.shape == errands.following.shape == (legs,), "number of patrol points")
    ends = np.flatnonzero(errands.following != np.arange(1, legs + 1))
    _require(legs and np.array_equal(errands.following[ends], np.append(0, ends[:-1] + 1)), "next patrol point")
    _require(errands.following[0] == 0, "next patrol point")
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
        "errand": len(Errand),
        "planning": 3,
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
        ("event's id", np.stack([events["id"] - 1, events["other_id"]]), 2**31),
        ("projectile's shooter", shots["shooter"], slots),
        ("projectile's team", shots["team"], teams),
    ):
        _require((values >= 0) & (values < limit), name)


def _check_agents(simulation: Simulation) -> None:
    columns = simulation.table.columns
    taken = np.flatnonzero(columns["id"])
    _require(len(np.unique(columns["id"][taken])) == len(taken), "id")
    sizes = simulation.mesh.settings  # An agent starts with these, whatever it could be given afterwards.
    ranges = {
        "position": (-MAX_COORDINATE, MAX_COORDINATE),
        "radius": (min(1e-3, sizes.agent_radius), max(1e4, sizes.agent_radius)),
        "height": (min(1e-3, sizes.agent_height / 2), max(1e4, sizes.agent_height)),
        "max_speed": (0, 1000),
        "acceleration": (1e-3, 1e6),
        "turn_rate": (0, 1e6),
        "stopping_distance": (0, 1e6),
        "replan_interval": (0, 60),
        "priority": (-100, 100),
        "facing": (-1.01, 1.01),
        "health": (0, 1e12),
        "blow_damage": (0, 1e12),
        "blow_reach": (0, 1e6),
        "next_shot_at": (0, _LARGEST),
        "errand_sizes": (0, 1e6),
        "patrol_pause": (0, 1e6),
    }
    for name, limits in ranges.items():
        values = columns[name][taken]
        least, most = np.array(limits, values.dtype)
        _require((values >= least) & (values <= most), name)
    _require(columns["alive"][taken] == (columns["health"][taken] > 0), "health")
    _require(columns["polygon"][taken][columns["external"][taken]] == -1, "external agent's polygon")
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


def _check_names(simulation: Simulation) -> None:
    teams, table = simulation.bodies.teams, simulation.table
    _require(len(set(teams)) == len(teams) <= _MOST_NAMES, "number of teams")
    _require(len(simulation.bodies.filters) <= _MOST_NAMES, "number of area filters")
    for name in table.types:
        if name.startswith("own _tree") and name.endswith("statuses"):
            _require(table.columns[name] < _TREE_STATUSES, "tree's status")


def check_ground(simulation: Simulation) -> None:
    """For a file that has no hash of its level: raise `FileError` if the ground has moved from under its agents."""
    columns, mesh = simulation.table.columns, simulation.mesh
    standing = np.flatnonzero((columns["id"] != 0) & (columns["polygon"] >= 0))
    for point in columns["position"][standing[:: len(standing) // 16 + 1]]:
        near = mesh.nearest(point)
        if near and near.distance > mesh.settings.agent_height:
            raise FileError("its agents are off this navmesh, so its level has moved; restore it on the one it had")


def check_states(simulation: Simulation) -> None:
    """Raise `FileError` if an agent is in a state that its behaviour does not have. One in none has yet to start."""
    columns, minds = simulation.table.columns, simulation.minds
    for cohort in minds.cohorts:
        states = minds.state_names[np.unique(columns["state"][columns["cohort"] == cohort.number])].tolist()
        if unknown := set(states) - {"", *cohort.behaviour._state_names}:
            raise FileError(f"{type(cohort.behaviour).__name__} does not have its states {sorted(unknown)}")
