"""What `navai simulate` reports."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

import navai
from navai.cli._output import one_line
from navai.debug import Picture
from navai.scenario import DamageTally, Stage

_TRAIL_INTERVAL = 0.1
_MOST_ROUTES = 16


class Summary:
    """A record of a run."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._player = stage, stage.player
        self._events = np.zeros(max(navai.EventKind) + 1, np.int64)
        self._damage, self._times_caught = self._player and DamageTally(self._player), 0
        self._step_times: list[float] = []
        # One for each life.
        self._trails: dict[int, list[NDArray[np.float64]]] = {0: [self._player.position]} if self._player else {}
        self._sample_at = 0.0

    def record(self, events: navai.Events) -> None:
        """Note the step that has just been made."""
        world, player = self._stage.world, self._player
        self._step_times.append(sum(world.timings.values()))
        self._events += np.bincount(events.kinds, minlength=len(self._events))
        if self._damage:
            self._damage.record(events)
        if player is None or not player.exists:
            return
        self._times_caught = getattr(player, "times_caught", int(not player.alive))
        if world.time >= self._sample_at and player.alive:
            self._sample_at = world.time + _TRAIL_INTERVAL
            self._trails.setdefault(self._times_caught, []).append(player.position)

    def data(self) -> dict[str, Any]:
        """The run so far. All but `step_ms` is the same for the same seed."""
        stage, milliseconds = self._stage, np.array(self._step_times or [0.0]) * 1000
        walked = sum(np.linalg.norm(np.diff(trail, axis=0), axis=1).sum() for trail in self._trails.values())
        everybody = stage.world.agents
        player = self._player and {
            "distance": float(walked),
            "damage": self._damage and self._damage.total,
            "times_caught": self._times_caught,
            "position": self._player.position if self._player.exists else None,
        }
        return {
            "seed": stage.scenario.seed,
            "seconds": round(stage.world.time, 6),
            "steps": len(self._step_times),
            "player": player,
            "behaviours": {
                name: _census(everybody[everybody.has_behaviour(each)]) for name, each in stage.behaviours.items()
            },
            "events": {kind.name.lower(): int(self._events[kind]) for kind in navai.EventKind},
            "step_ms": {"mean": milliseconds.mean(), "p99": np.percentile(milliseconds, 99), "max": milliseconds.max()},
            "state_hash": stage.world.state_hash(),
        }

    @staticmethod
    def words(data: dict[str, Any]) -> str:
        """`data` for a person to read."""
        lines, times = [f"Simulated: {data['seconds']:g} s in {data['steps']:,} steps"], data["step_ms"]
        if player := data["player"]:
            count = player["times_caught"]
            caught = {0: "never caught", 1: "caught once"}.get(count, f"caught {count} times")
            lines.append(f"Player: covered {player['distance']:,.1f} m, took {player['damage']:,.0f} damage, {caught}")
        for name, census in data["behaviours"].items():
            lines.append(f"{one_line(name)}: {_listed(census['states'] or census['move_statuses'])}")
        lines += [
            f"Events: {_listed(data['events'])}",
            f"Step time: {times['mean']:.2f} ms on average, {times['p99']:.2f} ms at the 99th percentile",
            f"State hash: {data['state_hash']}",
        ]
        return "\n".join(lines)

    def draw(self, picture: Picture) -> None:
        """Add the player's trail, the patrols' routes, hazards, stations and everybody's last place."""
        world = self._stage.world
        for trail in self._trails.values():
            picture.add_trail(trail, label="player's trail")
        routes = [agent.patrol_route for agent in world.agents[world.agents.has_patrol][:_MOST_ROUTES]]
        for stops in {route.points.tobytes(): route.points for route in routes if route}.values():
            legs = world.mesh.find_paths(stops, np.roll(stops, -1, axis=0))
            if len(corners := np.concatenate([leg.points for leg in legs])):
                picture.add_trail(corners, label="patrol route")
        for volume in (hazard.volume for hazard in world.hazards):
            rim = np.insert(volume.outline, 1, volume.bottom, axis=1)
            picture.add_trail([*rim, rim[0]], label="hazard")
        for station in world.stations:
            picture.add_points(station.places, label="station")
        picture.add_agents(world.agents)


def _census(agents: navai.Agents) -> dict[str, Any]:
    statuses = Counter(navai.MoveStatus(status).name.lower() for status in agents.move_status.tolist())
    states = Counter(filter(None, np.where(agents.alive, agents.state, "dead").tolist()))
    return {"count": len(agents), "states": dict(states), "move_statuses": dict(statuses)}


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count) or "none"
