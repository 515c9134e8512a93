"""Refusing a varied setting that reaches nobody, whose flat results would look like a finding."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import navai
from navai._errors import ArgumentError
from navai.scenario import Group, Player, Stage, StandIn, _values

_PACES = {
    "player.crouch_speed": ("crouch",),
    "player.agent.speed": ("walk", "auto"),
    "player.run_speed": ("run", "auto"),
}


def why_idle(name: str, stage: Stage) -> str | None:
    """Why a setting does nothing on this stage, where that can be told."""
    everybody, player = stage.world.agents, stage.scenario.player
    assert player
    assert stage.player
    if name.startswith("behaviours."):
        used = {key: each for key, each in stage.behaviours.items() if everybody.has_behaviour(each).any()}
        owner = max(
            (key for key in stage.behaviours if f"{name}.".startswith(f"behaviours.{key}.")), key=len, default=""
        )
        if owner not in used:
            return f"no agent has that behaviour; those in use are {', '.join(map(repr, used)) or 'none'}"
        setting = name.removeprefix(f"behaviours.{owner}.")
        groups = [group for group in stage.scenario.agents if group.behaviour == owner]
        return _why_senseless(used[owner], setting) or _why_overridden(stage, used[owner], groups, setting)
    if name in _PACES and player.stance not in _PACES[name]:
        return f"the player's stance is {player.stance!r}"
    if name == "player.alarm_distance" and player.stance != "auto":
        return "the player's stance is not 'auto'"
    if name in (*_PACES, "player.alarm_distance", "player.route", "player.pause") and player.moves == "still":
        return "the player stands still; set its `moves`"
    if not name.startswith("player."):
        return None
    behaviour, setting = stage.player.behaviour, name.removeprefix("player.")
    if name in _PACES:
        setting = "agent.speed"  # Its own `max_speed` replaces every pace.
    return _why_senseless(behaviour, setting) or _why_overridden(stage, behaviour, [player], setting)


def _why_overridden(
    stage: Stage, behaviour: navai.AgentBehaviour, entries: Sequence[Group | Player], setting: str
) -> str | None:
    table, _, name = setting.partition(".")
    if table != "agent" or (name == "speed" and _values.sets_speed(behaviour) and not isinstance(behaviour, StandIn)):
        return None
    count = sum(_values.overridden(name, each.values, each.size if isinstance(each, Group) else 1) for each in entries)
    if count < stage.world.agents.has_behaviour(behaviour).sum():
        return None
    return "every agent that it is for overrides it in `values`; vary that value, or delete it"


def _why_senseless(behaviour: navai.AgentBehaviour, setting: str) -> str | None:
    kind = type(behaviour)  # A user's class might look for itself, with `can_see`.
    if setting.partition(".")[0] in ("vision", "hearing") and not kind.senses and kind.__module__.startswith("navai."):
        return f"a {kind.__name__} has no senses"
    return None


def check_reach(cases: Sequence[tuple[Mapping[str, Any], object, Mapping[str, str | None]]]) -> None:
    """Raise unless each setting makes a difference to some combination.

    Args:
        cases: For each: its settings, something that is equal for equal worlds, and `why_idle` for each setting.
    """
    for name in cases[0][0]:
        if all(reasons[name] for _, _, reasons in cases):
            raise ArgumentError(f"{name} reaches nobody: {cases[0][2][name]}")
        worlds = defaultdict(set)
        for settings, world, _ in cases:
            worlds[repr([value for other, value in settings.items() if other != name])].add(world)
        if len(worlds) < len(cases) and all(len(each) == 1 for each in worlds.values()):
            raise ArgumentError(
                f"{name} reaches nobody: each of its values builds the same world; vary another setting"
            )
