"""Checks that the tactics share."""

import reprlib

from navai._errors import ArgumentError
from navai.world import Agent, Agents


def as_agents(name: str, value: object) -> Agent | Agents:
    """One agent, or a group."""
    if isinstance(value, (Agent, Agents)):
        return value
    raise ArgumentError(f"{name} must be a navai.Agent or navai.Agents, not {reprlib.repr(value)}")
