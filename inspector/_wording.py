"""Agents, doors and a game's own values, in words."""

import json

import navai

_LONGEST = 240


def brief(value: object) -> str:
    """A value that JSON can hold, cut short if it is long."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def called(agent: navai.Agent) -> str:
    """Its id, and its name if it has one."""
    return f"agent {agent.id} ({agent.name})" if agent.exists and agent.name else f"agent {agent.id}"


def who_opens(teams: frozenset[str], key: str | None) -> str:
    """A door's rules. Nothing, if no agent opens it."""
    parts = [f"for {', '.join(sorted(teams))}"] if teams else []
    return ", ".join(parts if key is None else [*parts, f"key {key}"])
