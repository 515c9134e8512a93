"""Whatever can be done to a world between steps is replayed."""

import inspect
from contextlib import suppress

import numpy as np
import pytest

import navai
from navai.behaviours import Guard, Zombie
from tests.api.values import tally
from tests.world.busy import courts
from tests.world.stage import STEP

BOX = navai.Volume.box((16, 1, 9), (1, 2, 1))


def scene():
    world = navai.World(courts(), seed=3, threads=1)
    player = world.spawn((17, 0, 6), team="player", external=True)
    guards = world.spawn_many([(16.3, 0, 6), (14, 0, 7)], Guard(), facing=(1, 0, 0))
    world.spawn((3, 0, 3), Zombie())
    guards.patrol([(22, 0, 2), (15, 0, 3)])
    world.step(0.2)
    return world, player, guards


def check_replays(path, act):
    """Each time that `act` yields, the world steps. The replay, and a twin that is not recorded, must keep with it."""
    (world, *cast), (twin, *twin_cast) = scene(), scene()
    expected = []
    for label in act(twin, *twin_cast):
        twin.step(STEP)
        expected.append((label, twin.state_hash()))
    with world.record(path):
        for _ in act(world, *cast):
            world.step(STEP)
    assert world.state_hash() == twin.state_hash()
    replay = navai.Replay(path)
    for label, state in expected:
        replay.advance()
        assert (label, replay.divergence, replay.world.state_hash()) == (label, None, state)


_NOT_CALLED = ("record", "despawn", "add_observer", "remove_observer")  # Observers are no part of a run.


def public_functions(owner):
    functions = inspect.getmembers(owner, inspect.isfunction)
    return [name for name, _ in functions if not name.startswith("_") and name not in _NOT_CALLED]


def call(function, world, player, guards):
    """Call it with an example of each argument that it needs. A new kind of argument needs a new example here."""
    examples = {
        **dict.fromkeys(["at", "point", "goal", "origin", "places"], (15, 0, 4)),
        **dict.fromkeys(["points", "origins", "route"], np.array([(15, 0, 4), (20, 0, 9)])),
        **dict.fromkeys(["direction", "directions", "velocity"], (1, 0, 1)),
        **dict.fromkeys(["target", "threat", "around"], player),
        **dict.fromkeys(["amount", "damage", "radius"], np.float32(2.5)),
        **dict.fromkeys(["observer", "agent"], guards[0]),
        "agents": guards,
        "world": world,
        "behaviour": None,
        "old": guards[0].behaviour,
        "new": type(guards[0].behaviour)(),
        "weapon": navai.WeaponSettings(range=30, spread=9),
        "name": "returning",
        "volume": BOX,
        "dt": 0,
        "door": world.mesh.door("gate"),
        "key": player.id,
        "team": "red",
        "other": "blue",
        "relation": "neutral",
        "settings": {"agent.speed": 2},
        "station": world.add_station("bench", (16, 0, 4)),
        "system": tally,
        "snapshot": world.snapshot(),
    }
    needed = [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]
    needed += {"engage": ["damage"], "notice": ["target"]}.get(function.__name__, [])
    function(*(examples[name] for name in needed[:1]), **{name: examples[name] for name in needed[1:]})


@pytest.mark.slow
@pytest.mark.parametrize("owner", [navai.World, navai.Agent, navai.Agents, navai.tactics])
def test_every_public_call_is_replayed(tmp_path, owner):
    def act(world, player, guards):
        subject = {navai.World: world, navai.Agent: guards[0], navai.Agents: guards}.get(owner, owner)
        for name in public_functions(owner):
            call(getattr(subject, name), world, player, guards)
            yield name
        guards.despawn()
        yield "despawn"

    check_replays(tmp_path / "run", act)


def test_every_attribute_that_can_be_set_is_replayed(tmp_path):
    examples = {"position": (15, 0, 4), "facing": (1, 0, 1), "team": "red", "stance": navai.Stance.RUN}
    examples |= {"area_filter": navai.AreaFilter({"ground": 2}), "squeezes": False, "animates_links": True}
    examples |= {"apparent_team": "blue", "keys": {"vault"}, "holds_position": True, "leaves_hazards": True}
    examples |= {"name": None, "behaviour": Guard(suspicion=0.7), "origin": (15, 0, 3), "origin_facing": (1, 0, 0)}
    names = [name for name in dir(navai.Agent) if getattr(getattr(navai.Agent, name), "_write", None)]
    assert {"position", "health"} < set(names)

    def act(world, player, guards):
        for name in names:
            for agents in (player, guards):
                setattr(agents, name, examples.get(name, 1))
            yield name
        yield setattr(player, "name", "Ann")
        guards.looked_for, guards[1].left_at = (4.5, 1), (1, 2, 3)
        yield "a behaviour's column"

    check_replays(tmp_path / "run", act)


def test_changes_that_are_not_calls_on_the_world_are_replayed(tmp_path):
    def act(world, player, guards):
        mesh, saved = world.mesh, world.snapshot()
        yield setattr(mesh.door("gate"), "is_open", False)
        crate = mesh.add_box_obstacle((18, 1, 4), (1, 2, 1))
        guards.move_to((20, 0, 2))
        yield crate.remove()
        mesh.add_link((10, 0, 2), (14, 0, 2))
        mesh.add_area("mud", BOX, cost=3)
        yield "a link and an area"
        yield mesh.set_area_cost("mud", 9)
        yield world.random.random()
        yield setattr(world.settings, "decision_interval", 0.3)
        yield setattr(guards[0].behaviour.settings.agent, "speed", 5)
        yield setattr(guards[0].behaviour, "settings", Guard(suspicion=0.9).settings)
        clue, occluder = world.add_clue((18, 0, 6)), world.add_occluder(BOX)
        yield "a clue and an occluder"
        yield guards.look_at(range(3))
        yield clue.remove(), occluder.remove()
        with suppress(navai.ArgumentError):
            guards.teleport((900, 0, 0))
        yield "a refused call"
        for index in range(40):
            agent = world.spawn((14 + index / 5, 0, 2), Zombie())
            agent.max_speed = index
        yield "a great many calls"
        player.position = (20, 0, 8)
        world.restore(saved)
        player.facing = (1, 0, 0)
        yield "a restore"

    check_replays(tmp_path / "run", act)


def test_a_change_by_a_way_unknown_to_the_recorder_is_replayed(tmp_path):
    def act(world, player, guards):
        for step in range(3):
            player.position = (17, 0, 6 + step)
            world._simulation.health._own.health[:3] -= 1
            guards.take_damage(1)
            world._simulation.table.settable["max_speed"][1] += 1
            player.facing = (1, 0, step)
            yield step

    check_replays(tmp_path / "run", act)


def test_what_a_start_hook_does_is_not_done_twice(tmp_path):
    class Leader(navai.AgentBehaviour):
        def start(self, agents):
            agents.world.spawn((20, 0, 3)).take_damage(agents.world.random.uniform(1, 9))

    world, _, _ = scene()
    with world.record(tmp_path / "run"):
        world.spawn((20, 0, 2), Leader())
        world.step(STEP)
    replay = navai.Replay(tmp_path / "run")
    replay.seek(1)
    assert replay.world.agents.health.tolist() == world.agents.health.tolist()
