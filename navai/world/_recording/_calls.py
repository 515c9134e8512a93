"""The calls that are logged, and so the only ones that a file can have replayed."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from navai._errors import FileError
from navai.world._agents import Agent, Agents
from navai.world._handle import Handle

SET = "set"
WORLD_CALLS = frozenset({"add_clue", "make_noise", "spawn", "spawn_many"})
AGENT_CALLS = frozenset(
    {
        "alert_allies",
        "claim",
        "correct_position",
        "despawn",
        "face",
        "finish_link",
        "fire_at",
        "flee",
        "follow",
        "forget",
        "force_state",
        "look_ahead",
        "look_at",
        "move_to",
        "patrol",
        "release_claim",
        "resume_patrol",
        "return_to_origin",
        "shoot",
        "steer",
        "stop",
        "strike",
        "take_damage",
        "teleport",
        "wander",
    }
)
_PLAIN_ATTRIBUTES = frozenset(
    {
        "facing",
        "stance",
        "radius",
        "height",
        "max_speed",
        "acceleration",
        "turn_rate",
        "stopping_distance",
        "priority",
        "pitch",
    }
)


def intercept(world: type) -> None:
    """Route the listed calls, steps, restores and every assignment to agents through the world's recorder, if any."""
    # Observers come outside the recorder, so that it sees an error which one of them then deals with.
    for method in (*WORLD_CALLS, "_step", "restore"):
        setattr(world, method, _intercepted(method.removeprefix("_"), getattr(world, method)))
    for kind in (Agent, Agents):
        for name in (*AGENT_CALLS, SET):
            method = "__setattr__" if name == SET else name
            setattr(kind, method, _intercepted(name, getattr(kind, method)))


def _intercepted(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(self: Any, /, *arguments: Any, **options: Any) -> Any:
        recorder = self._simulation.recorder
        if recorder is None or recorder._inside:
            return method(self, *arguments, **options)
        return recorder._take(name, method, self, arguments, options)

    return call


def allowed(subject: object, name: str, arguments: list[Any]) -> Callable[..., Any]:
    """The method that a stored call names. Raises unless it is on the lists."""
    if isinstance(subject, Handle) and name == SET and not arguments[0].startswith("_"):
        return subject.__setattr__  # A handle takes only its attributes and its behaviours' columns.
    if name not in (AGENT_CALLS if isinstance(subject, Handle) else WORLD_CALLS):
        raise FileError(f"it holds the call {name!r}, which this navai does not replay")
    method: Callable[..., Any] = getattr(subject, name)
    return method


def plain_column(agents: Handle, attribute: str) -> str | None:
    """The column that setting an attribute writes, if that is all that it does."""
    columns = agents._simulation.table.columns
    if attribute in _PLAIN_ATTRIBUTES or (attribute == "position" and np.all(columns["external"][agents._checked()])):
        return attribute
    return "own " + attribute if "own " + attribute in columns else None
