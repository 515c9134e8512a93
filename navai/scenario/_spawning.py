"""Spawning a scenario's agents."""

import difflib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, suggest
from navai.scenario import _values
from navai.scenario._classes import look_up
from navai.scenario._entries import AUTOMATIC, Group, Player
from navai.scenario._placing import AHEAD, Placer
from navai.scenario._stand_in import StandIn

_USUAL_SPAWNS = ("zombies", "guards")


@dataclass(frozen=True, eq=False)
class Places:
    """Where a group's agents start, which way they face, and the patrols that were chosen for them."""

    points: Floats
    facing: Floats
    loops: list[navai.Route | None]


def spawn_player(world: navai.World, player: Player, placer: Placer, routes: Mapping[str, navai.Route]) -> navai.Agents:
    """Add a stand-in."""
    route = None if player.route is None else look_up("route", player.route, routes)
    behaviour = StandIn(**{name: player.model_dump()[name] for name in StandIn.Settings.model_fields})
    at = grounded(world.mesh, [player.at], "the player")[0] if player.at else placer.start
    agents = world.spawn_many(at, behaviour, team=player.team, facing=player.facing or placer.facing)
    _set_values(agents, behaviour, player.values)
    if "max_speed" in player.values:
        agents.pace = -1  # Its own, even if it happens to be its stance's.
    if route:
        agents.patrol(route, pause=player.pause)
        agents.stop()  # It sets off by itself, if that is how it moves.
    return agents


def place_group(world: navai.World, group: Group, placer: Placer, routes: Mapping[str, navai.Route]) -> Places:
    """Where an entry puts its agents, on the ground as it is now."""
    count, automatic, route = group.size, group.patrol == AUTOMATIC, _route_of(group, routes)
    mesh = world.mesh.of_size(group.size_name)
    facings: ArrayLike = AHEAD
    loops: list[navai.Route | None] = []
    if group.spawn is not None and not placer.marked(group.spawn):
        _report_unmarked(group.spawn, group.behaviour, mesh.level)
    if group.at and group.external and count <= len(group.at):
        points = np.array(group.at)[:count]
    elif group.at:
        points = _round(placer, count, grounded(mesh, group.at, f"a {group.behaviour or 'plain'!r} agent"))
        loops = [placer.patrol_loop(point) for point in points] if automatic else []
    elif automatic:
        posts = placer.posts(count, group.spawn)
        points, loops = np.reshape([post.position for post in posts], (-1, 3)), [post.route for post in posts]
        facings = np.reshape([post.facing for post in posts], (-1, 3))
    elif route and group.spawn is None:
        spread = np.unique(np.arange(max(count, 1)) * len(route.points) // max(count, 1))
        points = _round(placer, count, mesh.nearest_points(route.points[spread]).points)
    elif group.spawn is not None and 0 < count <= len(marks := placer.marked(group.spawn)):
        points = mesh.nearest_points([mark.position for mark in marks[:count]]).points
        facings = [mark.facing for mark in marks[:count]]
    else:
        points = placer.spawns(count, group.spawn)
    return Places(points, np.squeeze(group.facing or facings), loops)


def _route_of(group: Group, routes: Mapping[str, navai.Route]) -> navai.Route | None:
    return None if group.patrol is None or group.patrol == AUTOMATIC else look_up("route", group.patrol, routes)


def spawn_group(
    world: navai.World,
    group: Group,
    behaviour: navai.AgentBehaviour | None,
    places: Places,
    routes: Mapping[str, navai.Route],
) -> navai.Agents:
    """Add a group's agents, and start their patrols."""
    route = _route_of(group, routes)
    agents = world.spawn_many(
        places.points, behaviour, team=group.team, facing=places.facing, external=group.external, size=group.size_name
    )
    _set_values(agents, behaviour, group.values)
    if route:
        agents.patrol(route, pause=group.pause)
    for index, loop in enumerate(places.loops):
        if loop:
            agents[index].patrol(loop, pause=group.pause)
    return agents


def _set_values(agents: navai.Agents, behaviour: navai.AgentBehaviour | None, values: Mapping[str, Any]) -> None:
    try:
        _values.apply(agents[agents.exists], behaviour, values)
    except navai.ArgumentError:
        agents[agents.exists].despawn()
        raise


def _report_unmarked(spawn: str, behaviour: str | None, level: navai.Level) -> None:
    """navai's own scenarios name the usual groups, or the behaviour, so as to suit any level. Others are slips."""
    marked = dict.fromkeys(point.group for point in level.spawn_points if point.group not in ("", "player"))
    words = f"the level has no spawn group {spawn!r}; {suggest(spawn, marked)}"
    is_usual = spawn in (*_USUAL_SPAWNS, behaviour)
    if marked and not is_usual:
        raise navai.ArgumentError(words)
    if not is_usual or difflib.get_close_matches(spawn, marked, cutoff=0.8):
        warnings.warn(f"{words}, so the group starts anywhere away from the player", navai.NavaiWarning, stacklevel=2)


def _round(placer: Placer, count: int, centres: Floats) -> Floats:
    return centres[:count] if count <= len(centres) else placer.gather(count, centres)


def grounded(mesh: navai.NavMesh, points: ArrayLike, who: str) -> Floats:
    """The nearest places on the navmesh. A level or its bake may have changed since the points were chosen."""
    nearest = mesh.nearest_points(points)
    if not nearest.found.all():
        raise navai.ArgumentError("the navmesh has no open ground; remove an obstacle")
    worst = int(nearest.distances.argmax())
    if nearest.distances[worst] > mesh.settings.agent_height:
        place = ", ".join(f"{value:g}" for value in np.asarray(points)[worst])
        warnings.warn(
            f"{who} at ({place}) is {nearest.distances[worst]:.1f} m from the navmesh; it starts on the nearest ground",
            navai.NavaiWarning,
            stacklevel=2,
        )
    return nearest.points
