"""Warnings about a scenario that builds, but is probably not what was meant."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import normalize

import navai
from navai.scenario._entries import Group, Player


def idle_settings(
    behaviours: Mapping[str, Mapping[str, Any]], agents: Sequence[Group], player: Player | None
) -> Iterator[str]:
    """Settings that reach nobody. A scene that is being edited may hold them, so they cannot be refused here."""
    used = {group.behaviour for group in agents}
    for name, table in behaviours.items():
        if name not in used and table.keys() - {"class"}:
            yield f"no group has the behaviour {name!r}, so its settings reach nobody; name it in a group, or delete it"
    for index, group in enumerate(agents):
        if group.patrol is None and group.pause != Group().pause:
            yield f"agents.{index} has no patrol, so its pause does nothing; give it one, or delete the pause"
    if player and player.route is None and player.pause != Player().pause:
        yield "the player has no route, so its pause does nothing; give it one, or delete the pause"


def twin_teams(agents: Sequence[Group], player: Player | None) -> Iterator[str]:
    """Teams whose names look alike."""
    entries: list[Any] = [player, *agents]
    seen: dict[str, str] = {}
    for team in dict.fromkeys(entry.team for entry in entries if entry):
        if (first := seen.setdefault(normalize("NFKC", team).casefold().strip(" ."), team)) != team:
            yield f"{first!a} and {team!a} are different teams, and so enemies; spell them alike if they are one"


def warn_if_crowded(count: int, room: int) -> None:
    """Warn the caller of `build` that its agents will not fit."""
    if count > room:
        warnings.warn(
            f"the player's part of the navmesh has room for about {room:,} agents, not {count:,}; "
            "use fewer, or a smaller agent_radius",
            navai.NavaiWarning,
            stacklevel=3,
        )
