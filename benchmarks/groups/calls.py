"""The cost of one call from Python, which is all of the cost in a game with a few agents and plain loops. The unit is
one `find_path` of 4 m on an open floor.

Each call is timed in a loop of 2,000, in turns with that unit. The agent is one of 20, and its target stands 5 m ahead
in plain view. The empty group is one picked by a mask.
"""

import timeit
from collections.abc import Iterator
from functools import partial
from typing import Any

import navai
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.scenes import floor_with
from benchmarks.timing import clocked, medians

_UNIT = "mesh.find_path((0.0, 0.0, 0.0), (4.0, 0.0, 0.0))"
# Each with its target in units, if it has one.
_ON_ONE = {
    "distance_to(other)": 1,
    "distance_to(point)": 1,
    "move_to(point)": 1,
    "can_see(other)": 2,
    "fire_at(other, gun, 1)": 2,
    **dict.fromkeys(["follow(other)", "steer(point)", "stop()", "look_at(other)", "return_to_origin()"]),
    **dict.fromkeys(["can_shoot(other)", "can_touch(other)", "strike(other, 1)"]),
    **dict.fromkeys(["position", "health", "state", "sees_target", "target", "nearest_enemy", "finished_moving"]),
    **dict.fromkeys(["just_sensed", "task_done", "investigate()", "engage(other, gun, 1)"]),
    **dict.fromkeys(["give_up_at", "give_up_at = 1.0", "max_speed = 2"]),
}
_ON_NOBODY = """
    alert_allies(); can_see(other); can_shoot(other); can_touch(other); claim(point); correct_position(point);
    despawn(); distance_to(other); engage(other, gun, 1); face(point); finish_link(); fire_at(other, gun, 1);
    flee(other); follow(other); force_state("idle"); forget(); has_behaviour(None); investigate(); look_ahead();
    look_at(other); look_round(); move_to(point); neighbours(3); path_segments(); patrol([point]); recall(other);
    release_claim(); resume_patrol(); return_to_origin(); shoot(other, gun, 1); steer(point); stop(); strike(other, 1);
    take_damage(1); teleport(point); visible_ground(); wander(); position; goal; target; nearest_enemy; give_up_at;
    give_up_at = 1.0; max_speed = 2; health = 5
"""
_TACTICS = """
    find_cover(nobody, other); find_firing_position(nobody, other); find_flank(nobody, other); search(nobody);
    is_searching(nobody); sample_points(nobody)
"""


class TaskGuard(navai.AgentBehaviour):
    """The tutorial's plain loop."""

    def update(self, agents: navai.Agents, dt: float) -> None:
        for agent in agents:
            if agent.just_sensed and agent.awareness > 0.5:
                agent.investigate()
            elif agent.task_done:
                agent.return_to_origin()


class LoopGuard(navai.AgentBehaviour):
    """The plain loop of the first release's tutorial."""

    give_up_at = navai.column("float64")

    def update(self, agents: navai.Agents, dt: float) -> None:
        now = agents.world.time
        for agent in agents:
            if agent.sees_target and agent.awareness > 0.5:
                agent.move_to(agent.last_known_position)
                agent.give_up_at = now + 8
            elif now > agent.give_up_at:
                agent.return_to_origin()


def measure(run: Run) -> Iterator[Row]:
    mesh = navai.bake(floor_with((-20, -20), (20, 20)))
    world = _yard(mesh, 20, LoopGuard())
    other, agent = world.agents[0], world.spawn((0, 0, 0), LoopGuard())
    world.step(0.1)
    names = {"mesh": mesh, "agent": agent, "other": other, "nobody": world.agents[~world.agents.alive]}
    names |= {"point": (3.0, 0.0, 3.0), "gun": navai.WeaponSettings(rate=0.01), "tactics": navai.tactics}
    for call, most in _ON_ONE.items():
        cost, unit = _timed(run, f"agent.{call}", names)
        yield cost_row(f"agent.{call}", cost, unit, "a short path", Target("at most", most) if most else None)

    calls = [f"nobody.{each.strip()}" for each in _ON_NOBODY.split(";")]
    calls += [f"tactics.{each.strip()}" for each in _TACTICS.split(";")]
    times = {call: _timed(run, call, names) for call in calls}
    ranked = sorted(calls, key=lambda call: times[call][0] / times[call][1])
    yield cost_row(f"an empty group: the median of {len(calls)} calls", *times[ranked[len(calls) // 2]], "a short path")
    for label, call in (("find_cover", "tactics.find_cover(nobody, other)"), (f"the worst, {ranked[-1]}", ranked[-1])):
        yield cost_row(f"an empty group: {label}", *times[call], "a short path", Target("at most", 1))

    for label, behaviour in (("with tasks", TaskGuard()), ("with plain orders", LoopGuard())):
        crowd = _yard(mesh, 200, behaviour)
        crowd.step(3)
        (turn,) = medians(run.choose(60, 5), clocked(partial(crowd.step, 0.1)))
        yield Row(f"0.1 s of 200 guards in a plain loop, {label}", turn)


def _yard(mesh: navai.NavMesh, guards: int, behaviour: navai.AgentBehaviour) -> navai.World:
    world = navai.World(mesh, seed=1)
    world.spawn((0, 0, 5), team="player", external=True).health = 1e9

    world.spawn_many(mesh.random_points(guards, seed=1), behaviour)
    return world


def _timed(run: Run, statement: str, names: dict[str, Any]) -> tuple[float, float]:
    """Seconds for a statement, and for the unit."""
    loops = run.choose(2000, 50)
    timers = (partial(timeit.Timer(each, globals=names).timeit, loops) for each in (statement, _UNIT))
    cost, unit = medians(run.choose(9, 3), *timers)
    return cost / loops, unit / loops
