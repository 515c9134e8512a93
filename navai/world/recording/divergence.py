"""Saying how a replay has left its recording."""

from dataclasses import dataclass

_WORDS = {
    "store body": "agents' bodies and orders",
    "store memory": "what agents have sensed",
    "store combat": "agents' health or blows",
    "store record": "agents' health, states or tasks",  # Version 1 had these two.
    "store errand": "agents' tasks",
    "store states": "agents' states",
    **dict.fromkeys(("store task", "store task_due", "store tasks", "attacks"), "agents' tasks"),
    "route_lengths": "routes",
    "portals": "routes",
    "searches": "routes",
    "next_slot": "routes",
    "patrol_points": "patrols",
    "patrol_stops": "patrols",
    "patrol_following": "patrols",
    "contents": "the navmesh's doors, links, areas or obstacles",
    "edited_contents": "the navmesh's doors, links, areas or obstacles",
    "random": "the random numbers",
    "settings": "the crowd's settings",
    "behaviours": "behaviours' settings or turns",
    "applied": "behaviours' settings or turns",
    "roles": "which behaviours there are",
    "role_counts": "which behaviours there are",
    "states": "which states there are",
    "layouts": "which columns there are",
    "used": "the number of agents",
    "last_id": "the number of agents",
}


@dataclass(frozen=True)
class Divergence:
    """Where a replay is found to differ from its recording. Print it, or read its fields.

    Attributes:
        step: The number of the step, counted from 1.
        time: The recording's `world.time` after that step, in seconds.
        reason: What differs, in words.
    """

    step: int
    time: float
    reason: str

    def __str__(self) -> str:
        return f"step {self.step} (at {self.time:.2f} s) diverges: {self.reason}"


def compare(found: dict[str, int], recorded: list[int]) -> str | None:
    """Which parts' hashes differ, in words; or None."""
    if len(found) != len(recorded):
        return "the state has other parts, so a behaviour's columns or navai itself have changed"
    names = [name for (name, value), other in zip(found.items(), recorded, strict=True) if value != other]
    return "it differs in " + "; ".join(dict.fromkeys(map(_in_words, names))) if names else None


def _in_words(name: str) -> str:
    if name.startswith("store own "):
        return f"the column {name.removeprefix('store own ')!r}"
    return _WORDS.get(name) or "the " + name.removeprefix("store ").replace("_", " ")
