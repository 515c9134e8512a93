import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import navai
from navai import EventKind
from navai.behaviours import Guard, Zombie
from tests.world.busy import busy_world, courts, play
from tests.world.stage import Timed, empty_world


@pytest.mark.slow
def test_a_busy_run_is_the_same_on_any_number_of_threads():
    worlds = [busy_world(courts(), zombies=700, threads=threads) for threads in (1, 2, 5)]
    runs = [play(world, 90) for world in worlds]
    assert runs[0] == runs[1] == runs[2]
    assert len({world.state_hash() for world in worlds}) == 1
    assert {kind for kind, _, _ in runs[0]} >= {EventKind.FIRED, EventKind.LINK_ENTERED, EventKind.DAMAGED}


def test_the_hash_tells_seeds_and_small_changes_apart():
    assert empty_world(seed=1).state_hash() != empty_world(seed=2).state_hash()
    world = empty_world()
    agent, before = world.spawn((0, 0, 0), Timed()), world.state_hash()
    agent.ready_at = 1e-9
    assert world.state_hash() != before


@pytest.mark.slow
@pytest.mark.parametrize("steps_before", [0, 11, 47, 100])
def test_a_restored_world_steps_in_lockstep(steps_before):
    world = busy_world(courts())
    play(world, steps_before)
    saved, at_first = world.snapshot(), world.state_hash()
    expected = play(world, 70), world.state_hash()
    for other in (world, navai.World(courts(), seed=99, threads=1)):
        other.restore(saved)
        assert other.state_hash() == at_first
        assert (play(other, 70), other.state_hash()) == expected


def test_taking_snapshots_does_not_change_a_run():
    watched, unwatched = busy_world(courts()), busy_world(courts())
    for _ in range(60):
        play(watched, 1)
        watched.snapshot()
    play(unwatched, 60)
    assert watched.state_hash() == unwatched.state_hash()


@pytest.mark.slow
def test_a_file_steps_in_lockstep_in_a_new_process(tmp_path):
    world = busy_world(courts())
    world.mesh.save(tmp_path / "courts.nav")
    play(world, 50)
    world.snapshot().save(tmp_path / "moment")
    play(world, 60)
    script = f"""
import navai, sys
sys.path.append({str(Path(__file__).parents[2])!r})
from tests.world.busy import play
world = navai.World(navai.NavMesh.load("courts.nav"))
world.restore(navai.Snapshot.load("moment"))
play(world, 60)
print(world.state_hash())
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.strip() == world.state_hash(), result.stderr


def test_restoring_brings_back_handles_behaviours_and_settings():
    world, behaviour = empty_world(), Guard(suspicion=0.2)
    old, saved = world.spawn((0, 0, 0), behaviour), world.snapshot()
    old.despawn()
    new = world.spawn((1, 0, 1), Zombie())
    group = behaviour.settings.agent
    behaviour.settings.suspicion, group.speed, world.settings.stuck_after = 0.9, 5, 1
    world.restore(saved)
    assert (old.exists, new.exists) == (True, False)
    assert old.behaviour is behaviour
    assert (behaviour.settings.suspicion, group.speed, old.max_speed) == (0.2, 2, 2)
    assert world.settings == navai.CrowdSettings()


def test_another_world_gets_its_own_copy_of_a_behaviour():
    world, other = empty_world(), empty_world()
    guard = world.spawn((0, 0, 0), Guard())
    other.restore(world.snapshot())
    other.behaviours[0].settings.agent.speed = 9
    assert guard.behaviour.settings.agent.speed == 2


@pytest.mark.slow
def test_another_world_on_the_navmesh_keeps_the_areas_that_it_names():
    mesh, pit = courts(), navai.Volume.box((6, 0, 3), (2, 2, 6))
    world, other = navai.World(mesh), navai.World(mesh)
    saved, before = world.snapshot(), world.state_hash()
    mesh.add_area("lava", pit)
    walker = other.spawn((2, 0, 2))
    walker.area_filter = navai.AreaFilter(forbid="lava")
    world.restore(saved)
    walker.move_to((10, 0, 2))
    other.step(0.2)
    assert len(walker.path) == 2
    navai.World(courts()).restore(other.snapshot())
    mesh.add_area("lava", pit)
    other.step(0.2)
    assert len(walker.path) > 2
    del other, walker
    world.restore(saved)
    assert world.state_hash() == before


def test_a_file_that_is_refused_does_not_disturb_another_world_on_the_navmesh(tmp_path):
    class Resting(navai.AgentBehaviour):
        rest = navai.State(initial=True)

    world, undisturbed = busy_world(courts(), zombies=8), busy_world(courts(), zombies=8)
    neighbour = navai.World(world.mesh)
    neighbour.spawn((2, 0, 2), Resting())
    saved = neighbour.snapshot()
    play(world, 20), play(undisturbed, 20)
    with pytest.raises(navai.FileError, match="does not have its states"):
        neighbour.restore(saved, behaviours=[type(Resting.__qualname__, (navai.AgentBehaviour,), {})()])
    assert world.state_hash() == undisturbed.state_hash()


def test_a_behaviour_that_cannot_be_made_must_be_given(tmp_path):
    class Named(navai.AgentBehaviour):
        def __init__(self, name):
            self.name = name

    world, other = empty_world(), empty_world()
    world.spawn((0, 0, 0), Named("first"))
    world.snapshot().save(tmp_path / "moment")
    saved = navai.Snapshot.load(tmp_path / "moment")
    with pytest.raises(navai.ArgumentError, match="pass one"):
        other.restore(saved)
    other.restore(saved, behaviours=[Named("second")])
    assert other.agents[0].behaviour.name == "second"


def test_a_snapshot_of_another_navmesh_is_refused():
    with pytest.raises(navai.ArgumentError, match="another navmesh"):
        navai.World(courts()).restore(empty_world().snapshot())


places = st.tuples(st.floats(1, 11) | st.floats(13, 23), st.just(0), st.floats(1, 11))
picks = st.integers(0, 1000)


class Twins(RuleBasedStateMachine):
    """Two worlds are told the same things. One has more threads, and keeps being restored from its own file."""

    def __init__(self):
        super().__init__()
        self.worlds = [busy_world(courts(), zombies=6, threads=threads) for threads in (1, 3)]
        self.saved = [world.snapshot() for world in self.worlds]

    def chosen(self, pick):
        for world in self.worlds:
            walkers = world.agents[~world.agents.external]
            yield walkers[pick % 3 :: pick % 5 + 1]

    @rule(at=places, kind=st.sampled_from([Guard, Zombie, type(None)]), team=st.sampled_from(["npc", "law", "red"]))
    def spawn(self, at, kind, team):
        for world in self.worlds:
            world.spawn_many([world.mesh.nearest(at).point] * 2, kind(), team=team)

    @rule(pick=picks)
    def despawn(self, pick):
        for agents in self.chosen(pick):
            agents[:4].despawn()

    @rule(pick=picks, at=places, name=st.sampled_from(["move_to", "flee", "look_at", "patrol", "steer"]))
    def order(self, pick, at, name):
        for agents in self.chosen(pick):
            getattr(agents, name)(at)

    @rule(pick=picks, health=st.sampled_from([0, 10]))
    def set_health(self, pick, health):
        for agents in self.chosen(pick):
            agents.health = health

    @rule(speed=st.floats(0, 6))
    def tune(self, speed):
        for world in self.worlds:
            world.behaviours[-1].settings.agent.speed = speed

    @rule(at=places, is_open=st.booleans())
    def edit(self, at, is_open):
        for world in self.worlds:
            world.mesh.door("gate").is_open = is_open
            world.mesh.add_box_obstacle(at, (1, 2, 1))

    @rule(dt=st.sampled_from([0.004, 1 / 60, 0.3, 1]))
    def step(self, dt):
        with TemporaryDirectory() as folder:
            self.worlds[1].snapshot().save(Path(folder) / "moment")
            self.worlds[1].restore(navai.Snapshot.load(Path(folder) / "moment"))
        first, second = (world.step(dt).kinds.tolist() for world in self.worlds)
        assert first == second

    @rule()
    def swap_with_the_saved_moment(self):
        now = [world.snapshot() for world in self.worlds]
        for world, saved in zip(self.worlds, self.saved, strict=True):
            world.restore(saved)
        self.saved = now

    @invariant()
    def they_agree(self):
        assert self.worlds[0].state_hash() == self.worlds[1].state_hash()
        agents = self.worlds[0].agents
        assert np.isfinite([agents.position, agents.velocity, agents.facing]).all()
        assert len(set(agents.id.tolist())) == len(agents)
        np.testing.assert_array_equal(agents.alive, agents.health > 0)


TestTwins = Twins.TestCase
TestTwins.settings = settings(max_examples=12, stateful_step_count=25)
