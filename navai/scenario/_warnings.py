"""Warnings about a scenario that builds, but is probably not what was meant."""

import difflib
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar
from unicodedata import normalize

import navai
from navai._arguments import suggest
from navai.scenario._entries import Group, Player

_T = TypeVar("_T")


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


def misspelt_teams(named: Mapping[str, Iterable[str]], world: navai.World) -> Iterator[str]:
    """Teams that nobody is of, and that look like a slip for one that somebody is. Others may be spawned later.

    Args:
        named: By where in the scenario they are named.
    """
    if not any(named.values()):
        return
    known = sorted({*world.agents.team.tolist(), *world.agents.apparent_team.tolist()})
    for place, teams in named.items():
        for team in sorted(set(teams).difference(known)):
            if near := difflib.get_close_matches(team, known, 1, 0.75):
                yield f"{place} names the team {team!r}, which has no agents; did you mean {near[0]!r}?"


def without_removed(kind: str, things: Mapping[str, _T], removed: Sequence[str]) -> list[_T]:
    """Those that are not named. A name that fits none gets only a warning, since the level may have been edited."""
    for name in removed:
        if name not in things:
            warnings.warn(f"in removed.{kind}, there is no {name!r}; {suggest(name, things)}", navai.NavaiWarning, 4)
    return [thing for name, thing in things.items() if name not in removed]


def warn_if_crowded(count: int, room: int) -> None:
    """Warn the caller of `build` that its agents will not fit."""
    if count > room:
        warnings.warn(
            f"the player's part of the navmesh has room for about {room:,} agents, not {count:,}; "
            "use fewer, or a smaller agent_radius",
            navai.NavaiWarning,
            stacklevel=3,
        )
