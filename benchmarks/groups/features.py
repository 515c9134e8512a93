"""What each part of [your own game](your-game.md) adds to a step of the patrolling guards, when all of them use it.

Whatever a game would do to keep the feature in use, such as giving the next order, is timed too. A step's time is the
median of the means of turns of 24 steps, taken in turns with plain guards. A quick run has a twentieth as many.
"""

import copy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.groups.guards import UNWARY, Patrols, mean_step
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.timing import Trial, medians
from navai import Agents, World, tree
from navai.behaviours import Guard

_SQUAD = 10
_GRENADE = navai.WeaponSettings(gravity=9.8, fuse=1, blast_radius=3, projectile_speed=15, range=20)


class _Trader(Guard):
    partner, bag = navai.agent_column(), navai.object_column(list)

    def update(self, agents: Agents, dt: float) -> None:
        super().update(agents, dt)
        agents.partner = agents[::-1]
        agents.partner[0].bag = [agents.world.time]


class _Armoured(Guard):
    def on_damage(self, agents: Agents, amounts: Any, sources: Agents) -> Any:
        return amounts / 2


class _Polite(Guard):
    tree = tree.limit(2, tree.wait(1), per=lambda self, agents: agents.id // _SQUAD)


def _in_turn(world: World, agents: Agents, seconds: float, act: Callable[[Agents], object]) -> None:
    """Do something to each agent once in so many seconds."""
    shares = round(seconds * 60)
    world.add_system(lambda world, dt: act(agents[round(world.time * 60) % shares :: shares]))


def _relations(world: World, guards: Agents) -> None:
    teams = [f"team {number}" for number in range(20)]
    guards.team = np.resize(teams, len(guards))
    for first, team in enumerate(teams):
        for other in teams[:first]:
            world.set_relation(team, other, "neutral")


def _individuals(world: World, guards: Agents) -> None:
    guards.name, guards.apparent_team = [f"guard {number}" for number in guards.id], "town"
    for number in range(4):
        guards[number::4].override({"vision.walk.range": 19 + number / 2})


def _blackboard(world: World, guards: Agents) -> None:
    world.blackboard["gold"] = {str(number): 0 for number in guards.id}
    _in_turn(world, guards, 5, lambda some: world.blackboard["gold"].update(dict.fromkeys(map(str, some.id), 1)))


def _cues(world: World, guards: Agents) -> None:
    _in_turn(world, guards, 1, lambda some: some.emit("wave", 0.5))
    world.add_system(lambda world, dt: guards.activity)


def _grenades(world: World, guards: Agents) -> None:
    _in_turn(world, guards, 10, lambda some: some.shoot(some.position + 8 * some.facing, _GRENADE, 0))


def _wounds(world: World, guards: Agents) -> None:
    _in_turn(world, guards, 1, lambda some: (some.take_damage(0.1), some.push(some.facing), some.forget()))


def _hazards(world: World, guards: Agents) -> None:
    for point in scenes.street_points(world.mesh, 100, seed=3):
        world.add_hazard(navai.Volume.cylinder(point, 1.5, 4), damage=1)


def _doors(world: World, guards: Agents) -> None:
    guards.keys = {"pass"}
    for point in scenes.street_points(world.mesh, 100, seed=3):
        door = world.mesh.add_door(navai.Volume.box(point, (2, 4, 0.2)), is_open=False)
        door.opens_for, door.key = {"npc"}, "pass"


def _stations(world: World, guards: Agents) -> None:
    for point in scenes.street_points(world.mesh, len(guards) // 4, seed=3):
        world.add_station("bench", point, (2, 6))
    guards.use("bench")
    _in_turn(world, guards, 1, lambda some: some.use("bench"))


def _squads(guards: Agents) -> Iterator[Agents]:
    blocks = guards.position // scenes.BLOCK
    order = np.lexsort((blocks[:, 0] * (-1) ** blocks[:, 2], blocks[:, 2]))
    return (guards[order[first : first + _SQUAD]] for first in range(0, len(guards), _SQUAD))


def _formations(world: World, guards: Agents) -> None:
    for squad in _squads(guards):
        squad[1:].move_in_formation(squad[0], "wedge")


def _companions(world: World, guards: Agents) -> None:
    for squad in _squads(guards):
        squad[1:].follow(squad[0], distance=(2, 5))


_FEATURES: dict[str, tuple[type[Guard], Callable[[World, Agents], None] | None]] = {
    "20 neutral teams": (Guard, _relations),
    "names, disguises and four sets of overrides": (Guard, _individuals),
    "agent and object columns": (_Trader, None),
    "a blackboard entry each, and a system": (Guard, _blackboard),
    "a cue a second, and `activity` read every step": (Guard, _cues),
    "a grenade each in 10 s": (Guard, _grenades),
    "a wound through `on_damage`, and a push, every second": (_Armoured, _wounds),
    "attack tokens": (_Polite, None),
    "100 hazards": (Guard, _hazards),
    "100 doors with keys": (Guard, _doors),
    "a station for every four": (Guard, _stations),
    "wedges of ten": (Guard, _formations),
    "companions, nine to a leader": (Guard, _companions),
}


def measure(run: Run) -> Iterator[Row]:
    """Each feature in a world of its own."""
    count = run.choose(10_000, 500)

    def scene(kind: type[Guard], set_up: Callable[[World, Agents], None] | None) -> Trial:
        patrols = Patrols(copy.deepcopy(run.town.ours), count, kind(**UNWARY))
        if set_up:
            set_up(patrols.world, patrols.guards)
        for _ in range(run.choose(180, 6)):
            patrols.step()
        return mean_step(patrols)

    plain = scene(Guard, None)
    for name, feature in _FEATURES.items():
        without, using = medians(run.choose(5, 1), plain, scene(*feature))
        yield cost_row(f"{name}: a step of {count:,}", using, without, "navai, without", Target("under", 1.5))
