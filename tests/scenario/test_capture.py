import subprocess
import sys

import numpy as np
import pytest

import navai
from navai.behaviours import Civilian, Guard, Zombie
from navai.scenario import Group, Player, Scenario, Stage, load_scenario
from tests import scenes
from tests.effort import effort
from tests.scenario.conftest import yard

ATTRIBUTES = ("radius", "height", "max_speed", "turn_rate", "priority", "squeezes", "visibility", "pitch", "stance")


class Porter(navai.AgentBehaviour):
    load = navai.column("int16", 3)
    trips = navai.column("int32")

    def update(self, agents, dt):
        agents.trips += 1


def place(random):
    return np.array([random.choice([-1, 1]) * random.uniform(2, 9), 0, random.uniform(-4, 4)])


def shape(random):
    centre = place(random) + np.array([0, 0.5, 0])
    return [
        navai.Volume.box(centre, random.uniform(0.3, 1.2, 3) + np.array([0, 1, 0]), random.uniform(-180, 180)),
        navai.Volume.cylinder(centre, random.uniform(0.2, 0.6), 2),
        navai.Volume.convex(centre + random.uniform(-0.6, 0.6, (6, 3)), 1),
        navai.Volume.convex([centre, centre + np.array([1, 0, 0]), centre + np.array([0.5, 0, 0])], 2),
    ][random.integers(4)]


def edit_ground(stage, random):
    mesh, flag, name = stage.world.mesh, bool(random.integers(2)), str(random.choice(["a", "a #2", "Café.001"]))
    removable = [*mesh.obstacles, *mesh.area_volumes, *mesh.links]
    match int(random.integers(10)):
        case 0:
            mesh.add_obstacle(shape(random), name=name, see_through=flag)
        case 1:
            mesh.add_area(name, shape(random), cost=float(random.integers(1, 5)))
        case 2:
            mesh.add_door(shape(random), name=name, is_open=flag, see_through=not flag)
        case 3:
            mesh.add_link(place(random), place(random), flag, cost=2.5, area=name, single_file=flag, duration=1.25)
        case 4:
            stage.world.add_occluder(shape(random), name=name, solid=flag)
        case 5 if mesh.links:
            mesh.links[random.integers(len(mesh.links))].enabled = flag
        case 6:
            mesh.doors[random.integers(len(mesh.doors))].is_open = flag
        case 7 if removable:
            removable[random.integers(len(removable))].remove()
        case 8 if mesh.obstacles:
            mesh.obstacles[0].move_to(shape(random))
        case 9:
            mesh.set_area_cost("ground", float(random.integers(1, 3)))


def edit_agents(stage, random):
    world, flag = stage.world, bool(random.integers(2))
    point = world.mesh.nearest(place(random)).point
    agent = world.agents[random.integers(1, len(world.agents))] if len(world.agents) > 1 else None
    match int(random.integers(9)):
        case 0:
            behaviour = [Guard(suspicion=0.3), Zombie(), Porter(), None][random.integers(4)]
            world.spawn(point, behaviour, team="ab"[flag], facing=place(random))
        case 1:
            world.spawn(point + np.array([0, 2.5, 0]), Guard(), external=True)
        case 2:
            stage.add(Group(behaviour="Civilian", count=int(random.integers(1, 4))))
        case 3 if agent and not agent.external:
            agent.patrol([place(random) for _ in range(3)], stops=[1], pause=(1, 2))
        case 4 if agent:
            agent.despawn()
        case 5 if agent:
            agent.max_speed, agent.radius, agent.priority, agent.health = random.uniform(1, 3), 0.3, 7, 12
        case 6 if agent:
            agent.stance, agent.visibility, agent.pitch = navai.Stance.CROUCH, 0.5, -10
            agent.area_filter = navai.AreaFilter({"ground": 2})
        case 7 if agent and agent.behaviour:
            agent.behaviour.settings.agent.turn_rate = float(random.integers(90, 400))
        case 8:
            world.settings.stuck_after = float(random.integers(3, 9))


def described(world):
    """Words and numbers for all that is set up, read from the handles alone."""
    mesh, rows = world.mesh, []
    world.snapshot()
    for kind in (mesh.obstacles, mesh.area_volumes, mesh.doors, world.occluders):
        for each in kind:
            traits = [getattr(each, name, None) for name in ("name", "see_through", "is_open", "solid")]
            reach = each.volume.outline @ np.array([(1, 0, -1, 0, 1, 1), (0, 1, 0, -1, 1, -1)])
            rows.append(((type(each).__name__, *traits), [*reach.max(axis=0), each.volume.bottom, each.volume.top]))
    for link in mesh.links:
        traits = link.name, link.bidirectional, link.cost, link.duration, link.area, link.single_file, link.enabled
        rows.append((traits, [*link.start, *link.end]))
    rows += [(name, [mesh.area_costs[name]]) for name in {"ground", *(each.name for each in mesh.area_volumes)}]
    for agent in world.agents:
        route, behaviour = agent.patrol_route, agent.behaviour
        traits = type(behaviour), behaviour and behaviour.settings, agent.team, agent.external, agent.area_filter
        numbers = [*agent.origin, *agent.origin_facing, agent.health, *(getattr(agent, name) for name in ATTRIBUTES)]
        rows.append((traits, numbers + ([*route.points.flat, *route.stops, *agent.patrol_pause] if route else [])))
    rows.append((world.settings, []))
    return [(repr(words), np.array(numbers, float)) for words, numbers in rows]


def assert_alike(one, other):
    left = list(other)
    for words, numbers in one:
        same = [w == words and n.shape == numbers.shape and np.allclose(n, numbers, atol=0.02) for w, n in left]
        assert any(same), (words, numbers)
        del left[same.index(True)]
    assert left == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(effort(6, 200)))
def test_any_set_up_is_captured_saved_built_and_captured_the_same(mesh, tmp_path, seed):
    random, file = np.random.default_rng(seed), tmp_path / "scene.toml"
    mesh.add_box_obstacle((5, 1, 3), (1, 2, 1))
    mesh.add_link((9, 0, 0), (12, 2, 0), name="Ladder")
    mesh.save(tmp_path / "yard.nav")
    stage = Scenario(level=tmp_path / "yard.nav", seed=seed, player={"at": (1.2, 0, -4.2)}).build(threads=1)
    for _ in range(14):
        edit_ground(stage, random)
    for _ in range(20):
        edit_agents(stage, random)
    wanted, captured = described(stage.world), stage.capture()
    captured.save(file)
    assert load_scenario(file) == captured
    again = load_scenario(file).build(threads=1)
    assert_alike(wanted, described(again.world))
    assert again.capture() == captured
    stage.world.step(0.05)
    assert_alike(wanted, described(captured.build(stage.world.mesh, threads=1).world))


def test_a_group_stays_where_it_was_when_an_earlier_one_goes(mesh):
    stage = Scenario(agents=[{"count": 1}, {"count": 4}]).build(mesh)
    stage.world.agents[0].despawn()
    captured = stage.capture()
    assert captured.agents == [Group(count=4, layout=1)]
    assert np.array_equal(captured.build(mesh).world.agents.position, stage.world.agents.position)


def test_what_a_run_did_to_agents_is_no_part_of_their_set_up(mesh):
    world = navai.World(mesh)
    porter, civilian = world.spawn((3, 0, 0), Porter()), world.spawn((6, 0, 0), Civilian())
    porter.load, porter.max_speed = 9, 0.7
    world.step(0.5)
    porter.take_damage(5)
    civilian.force_state("fleeing")
    assert porter.trips
    assert civilian.max_speed > civilian.behaviour.settings.agent.speed
    assert [group.values for group in Stage(world).capture().agents] == [{"max_speed": 0.7, "load": 9}, {}]


def test_one_agent_s_own_speed_leaves_the_rest_to_their_behaviour(mesh):
    stage = Scenario(agents=[{"behaviour": "Zombie", "count": 3}]).build(mesh)
    stage.world.agents[1].max_speed = 5
    again = stage.capture().changed({"behaviours.Zombie.agent.speed": 1}).build(mesh)
    assert again.world.agents.max_speed.tolist() == [1, 5, 1]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"max_sped": 1}, "did you mean 'max_speed'"),
        ({"__class__": 1}, "no agent's value"),
        ({"radius": {"4": 1}}, "names agent 4"),
        ({"radius": -1}, "radius must be"),
        ({"stance": "crawl"}, "no stance"),
    ],
)
def test_a_wrong_value_is_refused_and_adds_nobody(mesh, values, words):
    stage = Stage(navai.World(mesh))
    with pytest.raises(navai.ArgumentError, match=words):
        stage.add(Group(count=2, values=values))
    assert not len(stage.world.agents)


def test_the_level_s_own_links_stay_off_or_gone_and_the_bake_is_kept(tmp_path):
    corners = np.concatenate([scenes.floor(0, 0, 8, 8), scenes.floor(8, 0, 16, 8, 1.5)]).reshape(-1, 3)
    lines = [f"v {x} {y} {z}" for x, y, z in corners] + [f"f {n} {n + 1} {n + 2}" for n in range(1, len(corners), 3)]
    (tmp_path / "ledge.obj").write_text("\n".join(lines))
    mesh = navai.bake(tmp_path / "ledge.obj", max_drop=2, cell_size=0.25, tile_size=5, min_island_area=3)
    stage = Stage(navai.World(mesh), Scenario(level=tmp_path / "ledge.obj"))
    mesh.links[0].enabled = False
    mesh.links[1].remove()
    stage.capture().save(tmp_path / "a.toml")
    again = load_scenario(tmp_path / "a.toml").open_mesh()
    assert again.settings == mesh.settings
    assert [(link.name, link.enabled) for link in again.links] == [(link.name, link.enabled) for link in mesh.links]


def test_a_second_stand_in_is_kept():
    stage = Scenario(player={"at": (3, 0, 0)}).build(navai.bake(yard(), cell_size=0.2))
    stage.add(Player(at=(6, 0, 0), team="decoy", run_speed=7))
    second = stage.capture().build(stage.world.mesh).world.agents[1]
    assert (second.team, second.behaviour.settings.run_speed) == ("decoy", 7)


@pytest.mark.slow
def test_a_scene_from_the_stealth_game_opens_in_a_process_that_has_not_imported_it(mesh, tmp_path):
    watchers = pytest.importorskip("navai.demos._stealth.watchers")
    mesh.save(tmp_path / "yard.nav")
    world = navai.World(mesh)
    world.spawn((3, 0, 0), watchers.Watchman(running_speed=5))
    world.spawn((6, 2.5, 0), watchers.SecurityCamera(), external=True).pitch = -30
    Stage(world, Scenario(level=tmp_path / "yard.nav")).capture().save(tmp_path / "a.toml")
    script = (
        "import sys, navai.scenario as s; guard, camera = s.load_scenario(sys.argv[1]).build().world.agents;"
        "print(guard.behaviour.settings.running_speed, camera.position[1], camera.pitch)"
    )
    words = [sys.executable, "-P", "-W", "error::UserWarning", "-c", script, tmp_path / "a.toml"]
    assert subprocess.run(words, capture_output=True, text=True, check=True).stdout.split() == ["5.0", "2.5", "-30.0"]
    with pytest.raises(navai.ArgumentError, match="there is no behaviour"):
        Scenario(behaviours={"a": {"class": "navai.demos._stealth.game.Heist"}}).check()


@pytest.mark.slow
@pytest.mark.parametrize("player", [None, {}, {"at": (-8, 0, 0)}])
@pytest.mark.parametrize("group", [{}, {"patrol": "auto"}, {"at": (-1, 0, 0)}])
def test_agents_are_rebuilt_where_they_were_spawned_after_a_door_has_opened(mesh, player, group):
    scenario = Scenario(player=player, agents=[{"behaviour": "Zombie", "count": 5, **group}, {"at": (5, 0, 0)}])
    stage = scenario.build(mesh)
    assert stage.capture().agents == scenario.agents
    mesh.door("Gate").is_open = True
    captured = stage.capture()
    assert captured.agents[-1] == scenario.agents[-1]
    assert_alike(described(stage.world), described(captured.build(navai.bake(yard(), cell_size=0.2)).world))


def test_agents_stay_when_the_player_starts_elsewhere(mesh):
    stage = Scenario(player={"at": (-8, 0, 0)}, agents=[{"count": 3}]).build(mesh)
    stage.player.home = (8, 0, 0)
    assert np.allclose(stage.capture().build(mesh).world.agents.origin[1:], stage.world.agents.origin[1:], atol=0.002)


@pytest.mark.parametrize("seconds", [0, 0.5])
def test_the_player_s_own_speed_and_priority_last_and_are_captured(mesh, seconds):
    stage = Scenario(player={"at": (-8, 0, 0), "stance": "run"}).build(mesh)
    assert stage.capture().player.values == {}
    stage.player.max_speed, stage.player.priority = 1.1, 7
    stage.world.step(seconds)
    captured = stage.capture()
    assert captured.player.values == {"max_speed": 1.1, "priority": 7}
    again = captured.build(mesh)
    again.world.step(0.5)
    assert again.player.max_speed == pytest.approx(1.1)
    again.player.behaviour.settings.agent.speed = 3
    assert again.capture().player.values == {"priority": 7}
    again.world.step(0.5)
    assert again.player.max_speed == 5
