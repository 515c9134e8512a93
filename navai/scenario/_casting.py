"""Putting a scenario's agents into a world."""

import warnings
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.scenario._classes import look_up
from navai.scenario._entries import AUTOMATIC, Group, Player
from navai.scenario._placing import AHEAD, Floats, Placer
from navai.scenario._scenario import Scenario
from navai.scenario._stand_in import StandIn


def spawn_all(
    world: navai.World,
    scenario: Scenario,
    behaviours: Mapping[str, navai.AgentBehaviour],
    routes: Mapping[str, navai.Route],
) -> list[navai.Agents]:
    """Add the player and then each group, and return the groups' agents."""
    if not (scenario.player or scenario.agents):
        return []
    placer = Placer(world.mesh, seed=scenario.seed, start=scenario.player.at if scenario.player else None)
    if (total := sum(group.size for group in scenario.agents if not group.at)) > (room := placer.capacity()):
        warnings.warn(
            f"the player's part of the navmesh has room for about {room:,} agents, not {total:,}; "
            "use fewer, or a smaller agent_radius",
            navai.NavaiWarning,
            stacklevel=2,
        )
    if scenario.player:
        _spawn_player(world, scenario.player, placer, routes)
    spawned = []
    for index, group in enumerate(scenario.agents):
        behaviour = None if group.behaviour is None else behaviours[group.behaviour]
        try:
            spawned.append(_spawn_group(world, group, behaviour, placer, routes))
        except navai.ArgumentError as error:
            raise navai.ArgumentError(f"in agents.{index}, {error}") from None
    return spawned


def _spawn_player(world: navai.World, player: Player, placer: Placer, routes: Mapping[str, navai.Route]) -> None:
    route = None if player.route is None else look_up("route", player.route, routes)
    behaviour = StandIn(**{name: player.model_dump()[name] for name in StandIn.Settings.model_fields})
    at = _grounded(world.mesh, [player.at], "the player")[0] if player.at else placer.start
    agent = world.spawn(at, behaviour, team=player.team, facing=player.facing or placer.facing)
    if route:
        agent.patrol(route, pause=player.pause)
        agent.stop()  # It sets off by itself, if that is how it moves.


def _spawn_group(
    world: navai.World,
    group: Group,
    behaviour: navai.AgentBehaviour | None,
    placer: Placer,
    routes: Mapping[str, navai.Route],
) -> navai.Agents:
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
