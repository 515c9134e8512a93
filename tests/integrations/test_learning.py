import copy
import pickle
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.scenario import Scenario
from tests import scenes

pytest.importorskip("pettingzoo")

import gymnasium
import pettingzoo
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from navai.integrations.gymnasium import SneakEnv
from navai.integrations.pettingzoo import ParallelSneakEnv

CHECKOUT = Path(__file__).parents[2]
CROUCH, WALK, RUN = -1, 0, 1
START, GOAL = (2, 0, 2), (18, 0, 2)


@pytest.fixture(scope="module")
def hall():
    """20 m by 12 m, with a wall at x = 10 that leaves a gap from z = 8."""
    return navai.bake(scenes.level(scenes.floor(0, 0, 20, 12), scenes.box((9.9, 0, 0), (10.1, 3, 8))))


def episode(env, stance, **reset):
    """Follow the way to the goal. Gives every step's results."""
    steps = [env.reset(**reset)]
    while len(steps) == 1 or not any(steps[-1][2:4]):
        steps.append(env.step([*steps[-1][0][env.layout["direction"]], stance]))
    return steps[1:]


def test_gymnasium_s_checker_has_nothing_to_say(recwarn):
    check_env(gymnasium.make("navai/Sneak-v0", render_mode="rgb_array", frame_size=100).unwrapped)
    assert not [str(each.message) for each in recwarn]


@pytest.mark.slow
def test_pettingzoo_s_checkers_have_nothing_to_say(hall, recwarn):
    def make():
        return pettingzoo.make("parallel", "navai/Sneak-v0", level=hall, thieves=3, guards=2, time_limit=2)

    parallel_api_test(make(), num_cycles=20)
    parallel_seed_test(make, num_cycles=5)
    api_test(parallel_to_aec(make()), num_cycles=15)
    assert not [str(each.message) for each in recwarn]


def test_observations_are_what_geometry_says(hall):
    env = SneakEnv(hall, guards=0, start=START, goal=GOAL, rays=4)
    observation, info = env.reset(seed=0)
    assert info["distance"] == pytest.approx(2 * np.hypot(7.5, 6.4) + 1, rel=0.03)
    assert observation[env.layout["direction"]] == pytest.approx(np.array([7.5, 6.4]) / np.hypot(7.5, 6.4), abs=0.04)
    assert observation[env.layout["rays"]] == pytest.approx([0.79, 1, 1, 1], abs=0.001)
    for _ in range(5):
        env.step([0, 1, CROUCH])
    assert env.world.agents[0].position == pytest.approx([2, 0, 2 + 1.2], abs=0.12)


def test_a_guard_is_observed_and_its_full_meter_ends_the_episode(hall, tmp_path):
    hall.save(tmp_path / "hall.nav")
    guard = {"behaviour": "Guard", "at": (8, 0, 5), "facing": (-1, 0, 0)}
    Scenario(level=tmp_path / "hall.nav", player={"at": START}, agents=[guard]).save(tmp_path / "hall.toml")
    env = SneakEnv(tmp_path / "hall.toml", goal=GOAL, guards_observed=2)
    observation, _ = env.reset(seed=0)
    assert observation[env.layout["guards"]] == pytest.approx([1, 6 / 30, 3 / 30, -1, 0, 0, 0] + [0] * 7, abs=1e-3)
    meters, terminated = [], False
    while not terminated:
        observation, reward, terminated, truncated, info = env.step([0, 0, WALK])
        meters.append(observation[env.layout["awareness"]][0])
    assert meters == sorted(meters)
    assert (len(meters) > 3, meters[-1], truncated, info["detected"]) == (True, 1, False, True)
    assert reward == pytest.approx(-1, abs=0.01)
    with pytest.raises(navai.ArgumentError, match="over"):
        env.step([0, 0, 0])


def test_a_ladder_on_the_way_is_climbed_and_the_rewards_add_up():
    mesh = navai.bake(scenes.level(scenes.floor(0, 0, 10, 6), scenes.floor(12, 0, 22, 6, 4)))
    mesh.add_link((9, 0, 4), (13, 4, 4))
    steps = episode(SneakEnv(mesh, guards=0, start=START, goal=(20, 4, 2), time_reward=0), RUN, seed=0)
    assert steps[-1][4]["is_success"]
    assert sum(step[1] for step in steps) == pytest.approx(2, abs=0.06)


def test_a_seed_gives_one_episode_whatever_the_last_one_did(hall):
    env = SneakEnv(hall, guards=2, time_limit=2)

    def played(seed):
        return np.array([step[0] for step in episode(env, CROUCH, seed=seed)]).tolist(), env.world.state_hash()

    first = played(1)
    env.world.mesh.add_box_obstacle((5, 1, 5), (3, 2, 3))
    assert played(2) != first == played(1)
    assert not hall.obstacles


COPIERS = pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])


@pytest.mark.slow
@COPIERS
def test_a_copy_in_mid_episode_plays_on_as_the_original_does_and_apart_from_it(copied):
    def played(env):
        steps = [env.step([0.3, -1, RUN])[:4] for _ in range(5)]
        seen = (
            [(step[0].tolist(), *step[1:]) for step in steps],
            env.unwrapped.world.state_hash(),
            env.render().tobytes(),
        )
        return *seen, env.reset()[0].tolist(), env.unwrapped.world.state_hash()

    env = gymnasium.make("navai/Sneak-v0", render_mode="rgb_array", frame_size=100)
    unstarted = copied(env)
    assert np.array_equal(env.reset(seed=3)[0], unstarted.reset(seed=3)[0])
    for _ in range(4):
        env.step([1, 0, RUN])
    env.render()
    env.unwrapped.world.mesh.add_box_obstacle((-15, 1, 4), (2, 2, 1))  # No step has seen this yet.
    twin = copied(env)
    assert played(twin) == played(env)
    assert not twin.unwrapped.world.mesh.obstacles


@COPIERS
def test_a_copy_knows_which_thieves_have_finished(hall, copied):
    env = ParallelSneakEnv(hall, guards=0, start=START, goal=(5, 0, 5))
    observations, _ = env.reset(seed=0)
    while "thief_0" in env.agents:
        way = observations["thief_0"][env.layout["direction"]]
        observations, *_ = env.step({"thief_0": [*way, RUN], "thief_1": [0, 0, CROUCH]})
    twin = copied(env)
    assert twin.step({"thief_1": [1, 0, WALK]})[1] == env.step({"thief_1": [1, 0, WALK]})[1]
    assert (twin.agents, len(twin.world.agents), twin.world.state_hash()) == (["thief_1"], 1, env.world.state_hash())


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "count"), [("sync", 2), ("async", 1)])
def test_vector_environments_agree_with_single_ones(hall, mode, count):
    options = {"level": hall, "guards": 1, "time_limit": 0.4}
    extra = {"context": "spawn"} if mode == "async" else {}
    name = "navai.integrations.gymnasium:navai/Sneak-v0"
    envs, alone = gymnasium.make_vec(name, count, mode, extra, **options), SneakEnv(**options)
    envs.reset(seed=4)
    alone.reset(seed=4 + count - 1)
    for _ in range(2):
        observations, _, _, truncations, _ = envs.step(np.ones((count, 3), np.float32))
        assert np.array_equal(observations[-1], alone.step([1, 1, 1])[0])
    assert truncations.all()
    assert np.array_equal(envs.step(np.ones((count, 3), np.float32))[0][-1], alone.reset()[0])
    envs.close()


@pytest.mark.slow
def test_sneaking_beats_rushing_and_both_beat_chance():
    example, env = runpy.run_path(str(CHECKOUT / "examples/gymnasium_sneak.py")), SneakEnv(time_limit=40, step_time=0.4)
    policies = example["policies"](env)
    sneak, rush, chance = (
        example["score"](env, policies[name], count) for name, count in (("sneak", 4), ("rush", 4), ("random", 1))
    )
    assert sneak[0] > max(rush[0], chance[0])
    assert sneak[1] > rush[1] >= chance[1] == 0


def test_thieves_see_each_other_and_finish_one_by_one(hall):
    env = ParallelSneakEnv(hall, guards=0, start=START, goal=(8, 0, 6), time_limit=3, render_mode="rgb_array")
    observations, _ = env.reset(seed=0)
    allies, way, endings = env.layout["allies"], env.layout["direction"], {}
    assert observations["thief_0"][allies] == pytest.approx(observations["thief_1"][allies] * (1, -1, -1))
    first = env.render()
    while env.agents:
        actions = {"thief_0": [*observations["thief_0"][way], RUN]} if "thief_0" in env.agents else {}
        observations, _, terminations, truncations, _ = env.step(actions | {"thief_1": [0, 0, CROUCH]})
        endings |= {name: (terminations[name], truncations[name]) for name in terminations}
    assert endings == {"thief_0": (True, False), "thief_1": (False, True)}
    assert not observations["thief_1"][allies].any()
    assert (first.shape[1:], first.dtype) == ((480, 3), np.uint8)
    assert 0 < (env.render() != first).mean() < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("name", ["nav_test.obj", "dungeon.obj"])
def test_the_way_leads_to_the_goal_on_real_levels(corpus, name):
    env = SneakEnv(navai.bake(next(corpus.rglob(name)), cell_size=0.2, max_drop=3), guards=0)
    assert episode(env, RUN, seed=0)[-1][4]["is_success"]


def test_a_numpy_integer_is_a_count_and_an_option_of_none_is_the_default(hall):
    env = ParallelSneakEnv(hall, thieves=np.int64(3), guards=0, start=START, goal=GOAL)
    assert env.reset(seed=0, options={"start": None, "goal": None})[1] == env.reset(seed=0)[1]
    assert len(env.agents) == 3


def test_slips_are_answered_in_words(hall):
    for options, message in (
        ({"level": 3}, "level must be"),
        ({"ray": 3}, "did you mean 'rays'"),
        ({"goal": (50, 0, 0)}, "goal is 30"),
        ({"render_mode": "human"}, "rgb_array"),
        ({"level": Scenario(), "guards": 1}, "scenario has its own"),
    ):
        with pytest.raises(navai.ArgumentError, match=message):
            SneakEnv(**{"level": hall} | options)
    env = SneakEnv(hall, guards=0)
    with pytest.raises(navai.ArgumentError, match="reset"):
        env.step([0, 0, 0])
    env.reset()
    for action in ([0, 0], [np.nan, 0, 0], "north"):
        with pytest.raises(navai.ArgumentError, match=r"action of thief_0.* finite"):
            env.step(action)


@pytest.mark.slow
def test_the_page_and_the_pettingzoo_example_run(monkeypatch, capsys):
    monkeypatch.chdir(CHECKOUT)
    for program in re.findall(r"```python\n(.*?)```", Path("docs/learning.md").read_text("utf-8"), re.DOTALL):
        exec(program, {})
    capsys.readouterr()
    runpy.run_path("examples/pettingzoo_thieves.py")
    assert sorted(line.split()[0] for line in capsys.readouterr().out.splitlines()) == ["thief_0", "thief_1"]


@pytest.mark.parametrize("step_time", [0.2, 1, 2])
def test_an_arrival_inside_a_step_ends_the_episode_there(hall, step_time):
    env = SneakEnv(hall, guards=0, start=START, goal=(2, 0, 6), step_time=step_time, time_limit=10)
    assert episode(env, RUN, seed=0)[-1][4]["is_success"]
    assert env.world.agents[0].position == pytest.approx([2, 0, 5.1], abs=0.11)
    assert env.world.time < 1.2


def test_one_thief_arrives_inside_a_step_and_the_other_plays_until_the_time_limit(hall):
    env = ParallelSneakEnv(hall, guards=0, start=START, goal=(2, 0, 7), step_time=2, time_limit=1.7)
    env.reset(seed=0)
    _, rewards, terminations, truncations, _ = env.step({"thief_0": [0, 1, RUN], "thief_1": [0, 0, WALK]})
    assert (list(terminations.values()), list(truncations.values())) == ([True, False], [False, True])
    assert env.world.time == pytest.approx(1.7)
    assert rewards["thief_0"] > 1.5


def test_a_thief_is_detected_at_the_same_moment_however_long_a_step_is(hall, tmp_path):
    hall.save(tmp_path / "hall.nav")
    guard = {"behaviour": "Guard", "at": (8, 0, 5), "facing": (-1, 0, 0)}
    scenario, times = Scenario(level=tmp_path / "hall.nav", player={"at": START}, agents=[guard]), []
    for step_time in (1 / 30, 2):
        env = SneakEnv(scenario, goal=GOAL, step_time=step_time)
        env.reset(seed=0)
        while not env.step([0, 0, WALK])[2]:
            pass
        times.append(env.world.time)
    assert times[0] == pytest.approx(times[1])


@pytest.mark.parametrize("parallel", [False, True])
def test_a_refused_reset_changes_nothing(hall, parallel):
    env = (ParallelSneakEnv if parallel else SneakEnv)(hall, guards=1, start=START, goal=GOAL)
    action = {"thief_0": [1, 0, WALK], "thief_1": [0, 1, WALK]} if parallel else [1, 0, WALK]
    env.reset(seed=2)
    env.world.mesh.add_box_obstacle((10, 1, 10), (1, 2, 5))  # It bars the way for this episode only.
    env.step(action)
    twin = copy.deepcopy(env)
    for seed, options, words in (
        (None, {"goal": (50, 0, 0)}, "goal is 30"),
        (5, {"start": "here"}, "start must be"),
        (5, {"Goal": GOAL}, "did you mean 'goal'"),
        (None, {"options": {"goal": GOAL}}, "the choices are"),
        (None, [GOAL], "must be a dict"),
    ):
        with pytest.raises(navai.ArgumentError, match=words):
            env.reset(seed=seed, options=options)
    assert env.step(action)[1] == twin.step(action)[1]
    assert env.world.state_hash() == twin.world.state_hash()
    for each in (env, twin):
        each.reset(options={"goal": GOAL})
    assert env.world.state_hash() == twin.world.state_hash()
