"""Saves on edited levels and changed code, and replacing behaviours."""

import gc

import numpy as np
import pytest

import navai
from navai import tree
from tests.recording.kept import DATA, courts_world
from tests.scenes import box, floor, level

DOOR = {"Gate [door]": box((4, 0, 8), (5, 2, 10))}


def baked(*parts, cell_size=None, **named):
    return navai.bake(level(*parts, **named), cell_size=cell_size)


def through_bytes(world):
    return navai.Snapshot.from_bytes(bytearray(world.snapshot().to_bytes()))


def kinds(report):
    return {item.kind: item.agents.id.tolist() for item in report}


def assert_sound(world):
    """It saves, loads with every check, and steps like its copy."""
    twin = navai.World(world.mesh)
    twin.restore(through_bytes(world), behaviours=[each._copy() for each in world.behaviours])
    for each in (world, twin):
        each.step(0.5)
    assert twin.state_hash() == world.state_hash()


@pytest.fixture(scope="module")
def yard():
    return baked(floor(0, 0, 20, 10))


class Miner(navai.AgentBehaviour):
    class Settings(navai.Settings):
        patience: float = navai.setting(5.0, 0, 100)
        greed: float = 1.0

    ore, dust = navai.column("int32"), navai.column("float32")
    resting, digging, singing = navai.State(initial=True), navai.State(), navai.State()


class Delver(navai.AgentBehaviour):
    class Settings(navai.Settings):
        patience: float = navai.setting(2.0, 0, 10)
        avarice: float = 1.0

    gold, entries = navai.column("int8", 7), navai.column("int32")
    resting, delving = navai.State(initial=True), navai.State()

    @resting.on_enter
    def count(self, agents):
        agents.entries += 1


RENAMED = {"digging": "delving", "ore": "gold"}


def mine(mesh):
    world = navai.World(mesh)
    miners = world.spawn_many([(2, 0, 2), (4, 0, 2), (6, 0, 2)], Miner(patience=50, greed=3))
    miners.ore = [1, 2, 300]
    miners[1].force_state("digging")
    miners[2].force_state("singing")
    world.step(1)
    return world, miners


def assert_are_delvers(miners):
    assert miners.has_behaviour(Delver).all()
    assert miners.state.tolist() == ["resting", "delving", "resting"]
    assert miners.time_in_state == pytest.approx([1, 1, 0])
    assert (miners.gold.tolist(), miners.entries.tolist()) == ([1, 2, 7], [0, 0, 1])


def test_agents_carry_on_across_an_edited_level(yard):
    world = navai.World(yard)
    agents = world.spawn_many([(2, 0, 2), (9.8, 0, 3), (19, 0, 5), (3, 0, 6), (1, 0, 9)], Miner())
    player = world.spawn((50, 3, 50), external=True)
    agents.ore, agents.health = 4, 60
    agents[3].look_at((3, 0, 1))
    agents[4].move_to((1.5, 0, 9))
    world.step(2)
    agents[0].move_to((13, 0, 2))
    world.step(0.5)
    saved = through_bytes(world)
    patched = baked(floor(-30, -6, 15, 10), box((10, 0, -6), (10.1, 3, 7)), cell_size=0.08)
    first, second = navai.World(patched), navai.World(patched, seed=9)
    untouched = first.state_hash()
    with pytest.raises(navai.ArgumentError, match="adapt=True"):
        first.restore(saved)
    assert first.state_hash() == untouched
    report = first.restore(saved, adapt=True)
    second.restore(saved, adapt=True)
    now = first.agents
    assert kinds(report) == {"level": [1, 2, 3, 4, 5], "moved": [2, 3]}
    assert (first.time, now.ore.tolist(), now.health[0]) == (world.time, [4] * 5 + [0], 60)
    assert now[1].position[0] < 9.8
    assert now[2].position == pytest.approx((14.6, 0, 5), abs=0.3)
    events = first.step(12)
    second.step(12)
    assert first.state_hash() == second.state_hash()
    assert events.of(navai.EventKind.ARRIVED).agents.id.tolist() == [1]
    assert now[0].position == pytest.approx((13, 0, 2), abs=0.3)
    assert now[3].facing == pytest.approx((0, 0, -1), abs=0.02)
    assert now[5].position == pytest.approx(player.position)
    assert_sound(first)


def test_the_nearest_ground_is_not_taken_through_a_wall(yard):
    world = navai.World(yard)
    world.spawn((9.9, 0, 5))
    patched = navai.World(baked(floor(0, 0, 8.5, 10), floor(10, 0, 20, 10), box((10, 0, 0), (10.1, 3, 10))))
    patched.restore(world.snapshot(), adapt=True)
    assert patched.agents[0].position[0] < 8.5


def test_doors_match_by_name_and_additions_are_placed_again():
    old = baked(floor(0, 0, 20, 10), **DOOR, **{"Hatch [door]": box((8, 0, 8), (9, 2, 10))})
    old.door("Gate").is_open = True
    old.add_obstacle(navai.Volume.box((12, 1, 5), (2, 2, 2)), name="crate")
    old.add_door(navai.Volume.box((16, 1, 5), (1, 2, 2)), name="bars").is_open = False
    old.add_area("mud", navai.Volume.box((2, 0, 2), (2, 2, 2)), cost=5)
    old.add_link((1, 0, 1), (18, 0, 1), name="wire").enabled = False
    world = navai.World(old)
    world.spawn((6, 0, 5)).area_filter = navai.AreaFilter(forbid=["mud"])
    others = {f"{name} [door]": box((x, 0, 0), (x + 1, 2, 2)) for name, x in (("Arch", 6), ("Bolt", 9))}
    new = baked(floor(0, 0, 30, 10), **others, **DOOR)
    gate, patched = new.door("Gate"), navai.World(new)
    for _ in range(2):
        report = patched.restore(through_bytes(world), adapt=True)
        assert "The level no longer has the door 'Hatch'." in str(report)
        assert {each.name for each in new.doors if not each.is_open} == {"Arch", "Bolt", "bars"}
        assert (gate.name, gate.is_open) == ("Gate", True)
        assert [(each.name, each.enabled) for each in new.links] == [("wire", False)]
        assert new.nearest((12, 0, 5)).distance > 1
        assert_sound(patched)
        new.door("Arch").is_open = True


def ledges(west, *names):
    plain = level(floor(west, 0, 5, 5), floor(10, 0, 15, 5))
    nodes = list(plain.nodes)
    for name in names:
        for label, x in ((f"{name} [link to={name}End]", 4), (f"{name}End", 11)):
            matrix = np.eye(4)
            matrix[:3, 3] = x, 0, 1 if name == "Rope" else 4
            nodes.append(navai.Node(label, matrix=matrix))
    return navai.bake(navai.Level(plain.vertices, plain.triangles, nodes=nodes, triangle_nodes=plain.triangle_nodes))


@pytest.mark.parametrize(("west", "names"), [(-20, ("Plank", "Rope")), (-20, ("Plank",)), (0, ("Plank",))])
def test_an_agent_on_a_link_goes_on_or_is_put_down(west, names):
    world = navai.World(ledges(0, "Rope"))
    agent = world.spawn((3, 0, 1))
    agent.move_to((13, 0, 1))
    while agent.position[0] < 6:
        world.step(0.1)
    patched = navai.World(ledges(west, *names))
    report = patched.restore(through_bytes(world), adapt=True)
    now = patched.agents[0]
    if "Rope" in names:
        assert (now.link.name, list(kinds(report))) == ("Rope", ["level"])
        patched.step(0.1)
        world.step(0.1)
        assert now.position == pytest.approx(agent.position, abs=1e-3)
    else:
        assert (now.on_link, kinds(report)["link"]) == (False, [1])
        assert now.position == pytest.approx((4, 0, 1), abs=0.6)
    assert_sound(patched)
    patched.step(15)
    assert now.position == pytest.approx((13, 0, 1), abs=0.3)


def test_adapting_what_has_not_changed_is_exact(yard):
    world, miners = mine(yard)
    miners.move_to((15, 0, 5))
    world.step(0.3)
    saved, before = through_bytes(world), world.state_hash()
    world.step(1)
    report = world.restore(saved, adapt=True, keep_settings=True)
    assert (bool(report), list(report), world.state_hash()) == (False, [], before)


def test_changed_code_is_adapted_and_reported(yard):
    saved, world = through_bytes(mine(yard)[0]), navai.World(yard)
    renamed, before = RENAMED | {"Miner": "Delver", "greed": "avarice"}, world.state_hash()
    with pytest.raises(navai.FileError, match="adapt=True"):
        world.restore(saved, renamed=renamed)
    for wrong, hint in (({"diging": "delving"}, "digging"), ({"digging": "delvng"}, "delving")):
        with pytest.raises(navai.ArgumentError, match=f"did you mean '{hint}'"):
            world.restore(saved, adapt=True, renamed=renamed | wrong)
    assert world.state_hash() == before
    report = world.restore(saved, adapt=True, renamed=renamed)
    assert kinds(report) == {"state": [3], "value": [3], "column": [1, 2, 3], "setting": [1, 2, 3]}
    assert_are_delvers(world.agents)
    assert (world.behaviours[0].settings.patience, world.behaviours[0].settings.avarice) == (2, 3)
    assert_sound(world)


def test_a_class_that_has_gone_leaves_its_agents(yard):
    def save():
        class Passing(Miner):
            pass

        world = navai.World(yard)
        world.spawn((2, 0, 2), Passing()).ore = 5
        world.spawn((4, 0, 2), Miner()).ore = 6
        return through_bytes(world)

    saved, world = save(), navai.World(yard)
    for _ in range(3):
        gc.collect()
    with pytest.raises(navai.ArgumentError, match="adapt=True"):
        world.restore(saved)
    assert kinds(world.restore(saved, adapt=True)) == {"behaviour": [1]}
    assert (world.agents[0].behaviour, world.agents.ore.tolist()) == (None, [0, 6])
    assert_sound(world)


def test_keep_settings(yard):
    world, miners = mine(yard)
    miners[0].acceleration = 3
    saved, settings = world.snapshot(), world.behaviours[0].settings
    settings.greed, settings.agent.speed, world.settings.stuck_after = 9, 0.75, 11
    world.restore(saved, keep_settings=True)
    assert (settings.greed, world.settings.stuck_after, miners[0].acceleration) == (9, 11, 3)
    assert miners.max_speed.tolist() == [0.75] * 3
    world.restore(saved)
    assert settings.greed == 3


def test_a_replacement_is_recorded_and_outlasts_a_rewind(yard, tmp_path):
    world, miners = mine(yard)
    other = world.spawn((9, 0, 9), Miner())
    saved, new = world.snapshot(), Delver(agent={"speed": 0.5})
    with world.record(tmp_path / "run"):
        report = world.replace_behaviour(world.behaviours[0], new, renamed=RENAMED)
        assert kinds(report) == {"state": [3], "value": [3], "column": [1, 2, 3]}
        assert_are_delvers(miners)
        miners.move_to((15, 0, 5))
        world.step(1)
    replay = navai.Replay(tmp_path / "run")
    assert replay.first_divergence() is None
    assert replay.world.agents.position == pytest.approx(world.agents.position)
    assert_sound(world)
    world.restore(saved)
    assert_are_delvers(miners)
    assert (miners[0].behaviour, miners[0].max_speed, type(other.behaviour)) == (new, 0.5, Miner)
    assert_sound(world)


def test_replacing_a_class_exits_actions_and_may_change_a_type(yard):
    exited = []

    def version(kind):
        class Worker(navai.AgentBehaviour):
            load = navai.column(kind, 3)
            tree = tree.action(lambda *_: tree.RUNNING, on_exit=lambda _, agents: exited.extend(agents.id.tolist()))

        return Worker

    old, new, world = version("int16"), version("float64"), navai.World(yard)
    agents = [world.spawn((x, 0, 2), old()) for x in (2, 4)]
    agents[1].load = 9
    world.step(0.5)
    saved, before = world.snapshot(), world.state_hash()
    with pytest.raises(navai.BehaviourError, match="another type"):
        world.replace_behaviour(agents[0].behaviour, new())
    with pytest.raises(navai.ArgumentError, match="no agents"):
        world.replace_behaviour(old(), new())
    assert world.state_hash() == before
    assert not world.replace_behaviour(old, heir := new())
    assert (exited, world.behaviours, world.agents.load.tolist()) == ([1, 2], (heir,), [3.0, 9.0])
    assert_sound(world)
    world.restore(saved)
    assert (world.behaviours, world.agents.load.tolist()) == ((heir,), [3.0, 9.0])
    assert_sound(world)


def test_bytes_are_checked_as_a_file_is(yard):
    content = mine(yard)[0].snapshot().to_bytes()
    for damaged in (b"", content[:-1], content[:-1] + b"\xff"):
        with pytest.raises(navai.FileError):
            navai.Snapshot.from_bytes(damaged)
    with pytest.raises(navai.ArgumentError, match=r"Snapshot\.load"):
        navai.Snapshot.from_bytes("game.save")
    world, _ = mine(yard)
    world._simulation.table.settable["max_speed"][0] = -1
    with pytest.raises(navai.FileError, match="max_speed"):
        navai.World(yard).restore(through_bytes(world), adapt=True)


def test_links_that_a_bake_found_are_matched_by_place(tmp_path):
    old = navai.bake(level(floor(0, 0, 20, 10), box((8, 0, 2), (13, 1.5, 8))), max_drop=2)
    for link in old.links:
        link.enabled = False
    parts = floor(-20, 0, 20, 10), box((-12, 0, 2), (-7, 1.5, 8)), box((8, 0, 2), (13, 1.5, 8))
    navai.bake(level(*parts), max_drop=2).save(tmp_path / "patched.nav")
    world = navai.World(navai.NavMesh.load(tmp_path / "patched.nav"))
    world.restore(navai.World(old).snapshot(), adapt=True)
    assert {(link.start[0] > 0, link.enabled) for link in world.mesh.links} == {(True, False), (False, True)}
    assert_sound(world)


@pytest.mark.parametrize("name", ["finished-link", "mid-flight"])
def test_a_save_of_the_first_release_adapts(name):
    saved, original = navai.Snapshot.load(DATA / f"{name}-version-1.snapshot"), courts_world()
    original.restore(saved)
    world = navai.World(navai.bake(original.mesh.level, cell_size=0.12))
    world.restore(saved, adapt=True)
    assert world.agents.state.tolist() == original.agents.state.tolist()
    assert world.agents.health.tolist() == original.agents.health.tolist()
    assert_sound(world)
