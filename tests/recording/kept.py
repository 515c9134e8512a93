"""The version 1 files of worlds in `tests/data`: their behaviour, how they were made, and what is compared.

They were written once, by `python -m tests.recording.kept` under release e33b00e, and must never be written again.
`courts-version-1.json` has what that release reported of each. `Courier` must keep its states, columns and tree.
"""

import json
from pathlib import Path

import numpy as np

import navai
from navai.behaviours import Guard
from navai.tree import RUNNING, action, cooldown, do, fallback, sequence, wait
from navai.world.systems.tasks.search import Search

DATA = Path(__file__).parents[1] / "data"
STEP = 1 / 30
GIVEN = ["id", "team", "external", "radius", "height", "priority", "acceleration", "turn_rate", "stopping_distance"]
GIVEN += ["visibility", "pitch", "origin", "has_patrol", "animates_links", "squeezes"]
SIMULATED = ["position", "velocity", "facing", "stance", "health", "alive", "max_speed", "move_status", "goal"]
SIMULATED += ["on_link", "claimed_point", "winding_up", "awareness", "last_known_position", "state", "time_in_state"]


class Courier(navai.AgentBehaviour):
    class Settings(navai.Settings):
        fee: float = navai.setting(1.0, 0, 100)

    parcels, depot = navai.column("int16", 3), navai.column("float32", (1, 2, 3))

    def hurry(self, agents):
        agents.max_speed = 5
        agents.move_to((9, 0, 9))

    def deliver(self, agents, dt):
        return RUNNING

    def slow_down(self, agents):
        agents.max_speed = 2

    def sign(self, agents):
        pass

    loading = navai.State(initial=True, tree=wait(0.2))
    out = navai.State(
        tree=fallback(cooldown(30, do(sign)), sequence(action(deliver, on_enter=hurry, on_exit=slow_down)))
    )

    @loading.to(out)
    def loaded(self, agents):
        return self.loading.succeeded(agents)


def plain(values):
    """As JSON has it, with numbers as text where it has no word for them."""
    return json.loads(json.dumps(values, default=lambda value: value.tolist()), parse_constant=str)


def given(world):
    """What only calls change, and so does not depend on how the simulation behaves."""
    agents, mesh = world.agents, world.mesh
    couriers = [agent for agent in agents if isinstance(agent.behaviour, Courier)]
    return plain(
        {name: getattr(agents, name) for name in GIVEN}
        | {
            "time": round(world.time, 6),
            "external positions": agents.position[agents.external],
            "behaviours": [type(agent.behaviour).__name__ for agent in agents],
            "couriers": [[each.parcels, each.depot, each.behaviour.settings.fee] for each in couriers],
            "stuck_after": world.settings.stuck_after,
            "doors": [[door.name, door.is_open] for door in mesh.doors],
            "links": [[link.start, link.end, link.enabled] for link in mesh.links],
            "obstacles": [obstacle.volume.centre for obstacle in mesh.obstacles],
            "patrols": [[route.points, route.stops] for route in world.patrols],
            "clues": [[clue.id, clue.position, clue.visibility] for clue in world.clues],
            "occluders": [[each.name, each.solid, each.volume.centre] for each in world.occluders],
        }
    )


def simulated(world):
    """What steps change."""
    agents = world.agents
    return plain(
        {name: getattr(agents, name) for name in SIMULATED}
        | {
            "projectiles": world.projectiles,
            "route ends": [agent.path[-1, ::2] for agent in agents],
            "searched places": len(world._simulation.tasks[Search].places),
            "transitions": [[[each.time, each.destination, each.reason] for each in one.transitions] for one in agents],
            "tree": Courier.diagram().statuses(agents),
            "random": world.random.bit_generator.state["state"],
        }
    )


def courts_world():
    return navai.World(navai.NavMesh.load(DATA / "courts-version-1.nav"), seed=3, threads=1)


def _report(world):
    return {"given": given(world), "simulated": simulated(world)}


def _saved(world, name):
    world.snapshot().save(DATA / f"{name}-version-1.snapshot")
    report = _report(world)
    events = [[event.kind.name, event.agent.id] for event in world.step(STEP)]
    world.step(1)
    return report | {"next events": events, "later": simulated(world)}


def _finished_link():
    world = courts_world()
    for start, seconds in (((4, 0, 10), 1), ((5, 0, 10), 0)):  # The second has yet to be stepped off the link.
        agent = world.spawn(start)
        agent.animates_links = True
        agent.move_to((4, 3, 17))
        while not agent.on_link:
            world.step(STEP)
        agent.finish_link()
        world.step(seconds)
    return _saved(world, "finished-link")


def _mid_flight():
    world = courts_world()
    player = world.spawn((18, 0, 6), team="player", external=True)
    guards = world.spawn_many([(14, 0, 6), (22, 0, 2), (3, 0, 3)], Guard(), team="law", facing=(1, 0, 0))
    guards[1].patrol([(22, 0, 2), (3, 0, 3), (3, 0, 9)], stops=[1], pause=(0.2, 1))
    couriers = world.spawn_many([(2, 0, 2), (2, 0, 5)], Courier(fee=7), team="law")
    couriers.parcels, couriers[1].depot = np.array([5, -9]), (4, 5, 6)
    walkers = world.spawn_many([(4, 0, 10), (8, 0, 2), (8, 0, 4), (19, 0, 6)], team="law")
    walkers[0].move_to((4, 3, 17))
    walkers[1].despawn()
    world.mesh.add_box_obstacle((7, 0.5, 7), (1, 1, 1))
    world.step(0.9)
    searcher = world.spawn((6, 0, 5), team="law")
    navai.tactics.search(searcher, searcher.position)
    world.step(0.1)
    walkers[2].health = 0
    walkers[3].strike(player, 5, reach=1, wind_up=0.5)
    guards[2].claim((3, 0, 4))
    guards[0].shoot((20, 1, 9), navai.WeaponSettings(projectile_speed=3), 5)
    world.add_clue((20, 0, 10), noticed_by="law", visibility=0.5)
    world.add_occluder(navai.Volume.box((21, 1, 9), (1, 2, 1)), name="van", solid=True)
    world.settings.stuck_after = 9
    world.mesh.door("gate").is_open = False  # The crowd has yet to take in these two.
    world.mesh.add_box_obstacle((16, 0.5, 10), (1, 1, 1))
    return _saved(world, "mid-flight")


def _recorded(world, name, between, steps, keyframe_every):
    reports = [_report(world)]
    with world.record(DATA / f"{name}-version-1.recording", keyframe_every=keyframe_every):
        for step in range(1, steps + 1):
            world.step(between(step) or STEP)
            reports.append(_report(world))
    return reports


def _busy():
    """Twenty calls come between each two steps, so those after the sixteenth are stored as changed bytes."""
    world = courts_world()
    world.spawn_many([(x, 0, z) for x in (2, 4, 6, 8) for z in (2, 5)], Courier())

    def between(step):
        agents = world.agents
        for call in range(20):
            agents[call % len(agents)].move_to((9, 0, 2 + (call + step) % 7))
        last = agents[-1]
        last.team, last.visibility, last.parcels, last.priority = f"team {step}", step / 4, 10 * step, -step
        agents[step].radius, agents[step].depot = 0.25, (step, 0, -step)
        if step == 2:
            world.spawn((20, 0, 3), Courier(fee=2), team="late").patrol([(20, 0, 3), (15, 0, 3)])
        if step == 3:
            agents[0].despawn()

    return _recorded(world, "busy", between, 4, 2)


def _eventful():
    """A host's line of sight, edits to the navmesh, a restore, and a step of 60 s, which the release cut to 10."""
    world = courts_world()
    world.line_of_sight = lambda starts, ends, scenery: ends[:, 2] < 5
    player = world.spawn((18, 0, 6), team="player", external=True)
    world.spawn((14, 0, 6), Guard(agent={"think_interval": 0, "damage": 0}), facing=(1, 0, 0))
    saved = []

    def between(step):
        player.position = (18, 0, 6 - step / 4)
        if step == 2:
            world.mesh.add_box_obstacle((7, 0.5, 7), (1, 1, 1))
        if step == 3:
            saved.append(world.snapshot())
        if step == 4:
            world.mesh.door("gate").is_open = False
            world.mesh.links[0].enabled = False
            world.spawn((2, 0, 2), Courier(fee=4))
        if step == 7:
            world.restore(saved[0])
        return 60 if step == 9 else None

    return _recorded(world, "eventful", between, 10, 5)


if __name__ == "__main__":
    with (DATA / "courts-version-1.json").open("x") as file:
        kept = {
            "finished-link": _finished_link(),
            "mid-flight": _mid_flight(),
            "busy": _busy(),
            "eventful": _eventful(),
        }
        json.dump(kept, file, separators=(",", ":"))
