import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.behaviours import Guard, Zombie
from navai.scenario import Group, Placer, Scenario, Stage, load_scenario

CHECKOUT = Path(__file__).parents[2]
HOME = (3, 0, 0)


class Lurker(navai.AgentBehaviour):
    class Settings(navai.Settings):
        patience: float = 1.0


def played(stage, seconds):
    assert len(list(stage.play(seconds))) == seconds * 60
    return stage.world.state_hash()


def test_a_pickled_scenario_plays_the_same_and_a_navmesh_can_be_built_on_again(file):
    scenario = load_scenario(file)
    mesh = scenario.open_mesh()
    first = played(scenario.build(mesh), 1)
    assert played(pickle.loads(pickle.dumps(scenario)).build(), 1) == first
    assert played(scenario.changed({"seed": 6}).build(mesh), 1) != first
    assert played(scenario.build(mesh, threads=1), 1) == first
    assert (len(mesh.obstacles), len(mesh.links)) == (2, 1)


def test_a_caught_player_starts_again_and_the_guard_forgets(mesh):
    guard = {"behaviour": "Guard", "at": (9, 0, 0), "facing": (-1, 0, 0)}
    stage = Scenario(player={"at": HOME, "agent": {"health": 10}}, agents=[guard]).build(mesh)
    player, guard = stage.world.agents
    assert any(len(events.of(navai.EventKind.DIED)) for events in stage.play(10))
    assert (player.times_caught, player.health, guard.state, guard.awareness) == (1, 10, "idle", 0)
    assert [*guard.position, *guard.facing] == pytest.approx([9, 0, 0, -1, 0, 0], abs=0.01)


def test_a_player_who_does_not_respawn_stays_dead(mesh):
    player = Scenario(player={"respawns": False}).build(mesh).player
    player.take_damage(1000)
    assert (player.alive, player.times_caught) == (False, 1)


@pytest.mark.slow
def test_a_run_with_respawns_can_be_rewound_and_replayed(mesh, tmp_path):
    stage = Scenario(player={"moves": "roaming", "agent": {"health": 1}}).populated(mesh, zombies=20).build(mesh)
    start = stage.world.snapshot()
    with stage.world.record(tmp_path / "run.recording", hash_every=60):
        end = played(stage, 3)
    assert stage.player.times_caught
    stage.world.restore(start)
    assert played(stage, 3) == end
    assert navai.Replay(tmp_path / "run.recording").first_divergence() is None


@pytest.mark.parametrize(("stance", "speed"), [("crouch", 1.2), ("auto", 2.5), ("run", 5)])
def test_the_player_walks_its_route_at_the_pace_of_its_stance(mesh, stance, speed):
    player = {"at": (2, 0, -4), "moves": "route", "route": "a", "stance": stance}
    stage = Scenario(player=player, routes={"a": {"points": [(2, 0, -4), (9, 0, 4)]}}).build(mesh)
    played(stage, 1.5)
    assert stage.player.velocity == pytest.approx(np.array([7, 0, 8]) / np.hypot(7, 8) * speed, abs=0.15)
    stage.player.behaviour.settings.moves = "still"
    played(stage, 1)
    assert not stage.player.velocity.any()


def test_a_world_made_by_hand_is_captured_and_built_again(mesh, tmp_path):
    mesh.save(tmp_path / "yard.nav")
    world, guard = navai.World(mesh), Guard(vision={"run": {"range": 20}})
    world.spawn((-5, 0, 0), team="player", external=True).stance = navai.Stance.CROUCH
    world.spawn((3, 0, 3), guard, facing=(1, 0, 0)).patrol([(3, 0, 3), (8, 0, 3)], stops=[1], pause=2)
    world.spawn_many([(4, 0, -3), (6, 0, -3)], Guard(), facing=[(1, 0, 0), (0, 0, -1)])
    world.spawn((8, 0, -3), Lurker(patience=4), team="ghost")
    world.spawn((-8, 0, 3))
    shapes = navai.Volume.box((5, 1, 0), (3, 2, 1), 70), navai.Volume.cylinder((-5, 1, -3), 1, 2)
    for shape in shapes:
        mesh.add_obstacle(shape)
    mesh.add_link((9, 0, 0), (12, 2, 0), duration=2)
    mesh.door("Gate").is_open = True
    starts, facings = world.agents.position, world.agents.facing
    world.step(1)
    Stage(world, Scenario(level=tmp_path / "yard.nav")).capture().save(tmp_path / "a.toml")

    scenario = load_scenario(tmp_path / "a.toml")
    again = scenario.build().world
    assert np.hstack([again.agents.position, again.agents.facing]) == pytest.approx(
        np.hstack([starts, facings]), abs=0.01
    )
    assert again.agents.team.tolist() == world.agents.team.tolist()
    assert [each.settings for each in again.behaviours[1:]] == [each.settings for each in world.behaviours]
    assert again.agents[0].stance == navai.Stance.CROUCH
    assert (again.agents[1].patrol_route.stops.tolist(), again.agents[1].patrol_pause[0]) == ([False, True], 2)
    assert [bool(entry.size) for entry in scenario.obstacles] == [True, False]
    assert again.mesh.area == pytest.approx(mesh.area, abs=0.05)
    assert (again.mesh.links[0].duration, again.mesh.door("Gate").is_open) == (2, True)


def test_only_a_group_that_has_changed_is_written_out_point_by_point(mesh):
    stage = Scenario().populated(mesh, zombies=6, guards=2).build(mesh)
    stage.world.agents[-1].despawn()
    guards, zombies = stage.capture().agents
    assert guards == stage.scenario.agents[0]
    assert np.array(zombies.at) == pytest.approx(stage.world.agents[3:].origin, abs=0.001)


def test_links_that_came_with_the_bake_are_not_captured():
    mesh = navai.bake(CHECKOUT / "examples/levels/courtyard.glb", max_drop=3, cell_size=0.2)
    mesh.add_link((0, 0, 10), (5, 0, 10), name="Ladder")
    assert len(mesh.links) > 2
    assert [link.start for link in Stage(navai.World(mesh)).capture().links] == [(0, 0, 10)]


def test_a_given_instance_is_used_as_it_is(mesh):
    zombie = Zombie(reach=2)
    stage = Scenario(agents=[Group(behaviour="mine", count=3, at=HOME)]).build(mesh, behaviours={"mine": zombie})
    assert stage.world.behaviours == (zombie,)
    assert 0 < stage.world.agents.distance_to(HOME).max() < 3


def test_a_point_far_from_the_navmesh_is_moved_with_a_warning(mesh):
    with pytest.warns(navai.NavaiWarning, match=r"at \(3, 0, 40\) is 35"):
        stage = Scenario(agents=[Group(at=(3, 0, 40))]).build(mesh)
    assert stage.world.agents[0].position[2] < 5


def test_places_on_an_unmarked_level_can_all_be_walked_to(mesh):
    placer = Placer(mesh, seed=3, start=HOME)
    loops = [post.route.points for post in placer.posts(3)]
    points = np.vstack([placer.scatter(50), placer.spawns(50, "zombies"), placer.quiet_place([HOME]), *loops])
    assert ((points[:, 0] > 0) & (points[:, 0] < 10)).all()  # The gate is shut, and the ledge is too high.
    assert np.linalg.norm(placer.spawns(50) - HOME, axis=1).min() > 3
    with pytest.raises(navai.ArgumentError, match="count must be"):
        placer.spawns(-1)


def test_a_level_s_marks_come_first():
    mesh = navai.bake(CHECKOUT / "examples/levels/courtyard.glb", cell_size=0.2)
    placer = Placer(mesh)
    assert [*placer.start, *placer.facing] == pytest.approx([-21.5, 0, 0, 1, 0, 0], abs=0.05)
    garden, house, lookout, extra = placer.posts(4)
    assert [garden.route, house.route, lookout.route] == [*mesh.level.routes.values(), None]
    assert lookout.position == pytest.approx([19.6, 3, 3.5], abs=0.1)
    assert len(extra.route.points) == 4


@pytest.mark.slow
def test_the_page_runs_as_written(monkeypatch, tmp_path):
    page = (CHECKOUT / "docs/scenarios.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(CHECKOUT / "examples", "examples")
    Path("examples/first.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0])
    assert len(load_scenario("examples/first.toml").build().world.agents) == 24
    names = {}
    for program in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(program.replace("play(60)", "play(1)"), names)
    assert load_scenario("mine.toml").obstacles
