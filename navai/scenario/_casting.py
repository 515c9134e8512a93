"""Putting a scenario's agents into a world."""

import warnings
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.scenario._classes import look_up
from navai.scenario._entries import AUTOMATIC, Group, Player
from navai.scenario._placing import AHEAD, Floats, Placer
from navai.scenario._stand_in import StandIn


def spawn_player(world: navai.World, player: Player, placer: Placer, routes: Mapping[str, navai.Route]) -> navai.Agents:
    """Add a stand-in."""
    route = None if player.route is None else look_up("route", player.route, routes)
    behaviour = StandIn(**{name: player.model_dump()[name] for name in StandIn.Settings.model_fields})
    at = _grounded(world.mesh, [player.at], "the player")[0] if player.at else placer.start
    agents = world.spawn_many(at, behaviour, team=player.team, facing=player.facing or placer.facing)
    if route:
        agents.patrol(route, pause=player.pause)
        agents.stop()  # It sets off by itself, if that is how it moves.
    return agents


def spawn_group(
    world: navai.World,
    group: Group,
    behaviour: navai.AgentBehaviour | None,
    placer: Placer,
    routes: Mapping[str, navai.Route],
) -> navai.Agents:
    """Add a group's agents, and start their patrols."""
    count, automatic = group.size, group.patrol == AUTOMATIC
    route = None if automatic or group.patrol is None else look_up("route", group.patrol, routes)
    facings: ArrayLike = AHEAD
    loops: list[navai.Route | None] = []
    if group.at:
        points = _round(placer, count, _grounded(world.mesh, group.at, f"a {group.behaviour or 'plain'} agent"))
        loops = [placer.patrol_loop(point) for point in points] if automatic else []
    elif automatic:
        posts = placer.posts(count, group.spawn)
        points, loops = np.reshape([post.position for post in posts], (-1, 3)), [post.route for post in posts]
        facings = np.reshape([post.facing for post in posts], (-1, 3))
    elif route and group.spawn is None:
        spread = np.unique(np.arange(max(count, 1)) * len(route.points) // max(count, 1))
        points = _round(placer, count, world.mesh.nearest_points(route.points[spread]).points)
    elif group.spawn is not None and 0 < count <= len(marks := placer.marked(group.spawn)):
        points = world.mesh.nearest_points([mark.position for mark in marks[:count]]).points
        facings = [mark.facing for mark in marks[:count]]
    else:
        points = placer.spawns(count, group.spawn)

    agents = world.spawn_many(points, behaviour, team=group.team, facing=np.squeeze(group.facing or facings))
    if route:
        agents.patrol(route, pause=group.pause)
    for index, loop in enumerate(loops):
        if loop:
            agents[index].patrol(loop, pause=group.pause)
    return agents


def _round(placer: Placer, count: int, centres: Floats) -> Floats:
    return centres[:count] if count <= len(centres) else placer.gather(count, centres)


def _grounded(mesh: navai.NavMesh, points: ArrayLike, who: str) -> Floats:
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
