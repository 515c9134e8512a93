"""What `navai simulate` reports."""

from collections import Counter
from typing import Any

import numpy as np

import navai
from navai.cli._placing import Floats
from navai.cli._scenario import Scenario
from navai.debug import Picture

_TRAIL_INTERVAL = 0.1
_MOST_ROUTES = 16


class Summary:
    """A record of a run."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._events = np.zeros(max(navai.EventKind) + 1, np.int64)
        self._damage = 0.0
        self._step_times: list[float] = []
        self._trails: dict[int, list[Floats]] = {0: [scenario.player.position]}  # One for each life.
        self._sample_at = 0.0

    def record(self, events: navai.Events) -> None:
        """Note the step that has just been made."""
        scenario, world = self._scenario, self._scenario.world
        self._step_times.append(sum(world.timings.values()))
        self._events += np.bincount(events.kinds, minlength=len(self._events))
        self._damage += float(events.of(navai.EventKind.DAMAGED).values.sum())
        if world.time >= self._sample_at:
            self._sample_at = world.time + _TRAIL_INTERVAL
            self._trails.setdefault(scenario.times_caught, []).append(scenario.player.position)

    def data(self) -> dict[str, Any]:
        """The run so far. All but `step_ms` is the same for the same seed."""
        scenario, milliseconds = self._scenario, np.array(self._step_times or [0.0]) * 1000
        walked = sum(np.linalg.norm(np.diff(trail, axis=0), axis=1).sum() for trail in self._trails.values())
        return {
            "seconds": round(scenario.world.time, 6),
            "steps": len(self._step_times),
            "player": {
                "distance": float(walked),
                "damage": self._damage,
                "times_caught": int(self._events[navai.EventKind.DIED]),
                "position": scenario.player.position,
            },
            "zombies": _census(scenario.zombies),
            "guards": _census(scenario.guards),
            "events": {kind.name.lower(): int(self._events[kind]) for kind in navai.EventKind},
            "step_ms": {"mean": milliseconds.mean(), "p99": np.percentile(milliseconds, 99), "max": milliseconds.max()},
            "state_hash": scenario.world.state_hash(),
        }

    @staticmethod
    def words(data: dict[str, Any]) -> str:
        """`data` for a person to read."""
        player, times = data["player"], data["step_ms"]
        caught = {0: "never caught", 1: "caught once"}.get(
            player["times_caught"], f"caught {player['times_caught']} times"
        )
        return "\n".join(
            [
                f"Simulated: {data['seconds']:g} s in {data['steps']:,} steps",
                f"Player: covered {player['distance']:,.1f} m, took {player['damage']:,.0f} damage, {caught}",
                f"Zombies: {_listed(data['zombies']['states'])}",
                f"Guards: {_listed(data['guards']['states'])}",
                f"Events: {_listed(data['events'])}",
                f"Step time: {times['mean']:.2f} ms on average, {times['p99']:.2f} ms at the 99th percentile",
                f"State hash: {data['state_hash']}",
            ]
        )

    def draw(self, picture: Picture) -> None:
        """Add the player's trail, the guards' routes and everybody's last place."""
        scenario = self._scenario
        for trail in self._trails.values():
            picture.add_trail(trail, label="player's trail")
        for post in scenario.posts[:_MOST_ROUTES]:
            if post.route:
                stops = post.route.points
                legs = scenario.world.mesh.find_paths(stops, np.roll(stops, -1, axis=0))
                picture.add_trail(np.concatenate([leg.points for leg in legs]), label="patrol route")
        picture.add_agents(scenario.world.agents)


def _census(agents: navai.Agents) -> dict[str, Any]:
    statuses = Counter(navai.MoveStatus(status).name.lower() for status in agents.move_status.tolist())
    return {"count": len(agents), "states": dict(Counter(agents.state.tolist())), "move_statuses": dict(statuses)}


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count) or "none"
