from collections import Counter

import numpy as np
import pytest

import navai
from navai import tree
from navai.tree import FAILURE, RUNNING, SUCCESS, action, condition, do
from tests.world.stage import empty_world, run

A, B = (10, 0, 0), (-10, 0, 0)


class Logged(navai.AgentBehaviour):
    flag = navai.column("bool")
    score = navai.column("float64")

    def __init__(self):
        super().__init__(agent={"think_interval": 0})
        self.log = []


def flagged(_, agents):
    return agents.flag


def note(words):
    return lambda self, agents: self.log.extend((words, int(number)) for number in np.atleast_1d(agents.id))


def task(name, work=lambda *_: RUNNING, **options):
    return action(work, on_enter=note(f"enter {name}"), on_exit=note(f"exit {name}"), name=name, **options)


def stage(root, count=1):
    world, behaviour = empty_world(), type("Tester", (Logged,), {"tree": root})()
    return world, world.spawn_many([(0, 0, 2 * row) for row in range(count)], behaviour), behaviour.log


def words(log):
    return [each[0] for each in log]


def stop(_, agents):
    agents.stop()


@pytest.mark.parametrize(
    "to_a",
    [
        action(lambda *_: RUNNING, on_enter=lambda _, agents: agents.move_to(A), on_exit=stop),
        tree.sequence(do(lambda _, agents: agents.move_to(A)), tree.wait(60)),
    ],
)
def test_the_old_branch_exits_before_the_new_one_gives_its_order(to_a):
    to_b = action(lambda *_: RUNNING, on_enter=lambda _, agents: agents.move_to(B), on_exit=stop)
    world, agents, _ = stage(tree.reactive_fallback(tree.sequence(condition(flagged), to_a), to_b), 2)
    run(world, 1)
    agents[0].flag = True
    run(world, 8)
    assert agents.position[:, 0] == pytest.approx([A[0], B[0]], abs=0.5)


def test_a_deed_ahead_of_a_running_action_does_not_restart_it():
    world, _, log = stage(tree.reactive_sequence(do(note("aim")), task("fire")))
    run(world, 0.3, 0.1 / 3)
    assert Counter(words(log)) == {"aim": 9, "enter fire": 1}


def test_a_cooldown_counts_simulated_time_from_each_success_whether_or_not_it_is_ticked():
    starts = []

    def swing(_, agents, dt):
        return SUCCESS if agents.world.time - starts[-1] > 0.49 else RUNNING

    timed = tree.sequence(do(lambda _, agents: starts.append(agents.world.time)), task("swing", swing))
    cooling = tree.cooldown(2, tree.fallback(condition(lambda *_: False), timed))
    world, agents, log = stage(tree.reactive_fallback(condition(flagged), cooling))
    for seconds, flag in ((5.2, False), (0.1, True), (0.6, False), (5, True), (0.1, False), (0.1, True)):
        agents.flag = flag
        run(world, seconds, 0.02)
    # The third swing is interrupted, so the fourth need not wait.
    assert starts == pytest.approx([0.02, 2.52, 5.02, 5.32, 10.92])
    assert words(log) == ["enter swing", "exit swing"] * 5


def test_each_agent_waits_and_times_out_by_its_own_clock():
    world, agents, _ = stage(tree.timeout(1, tree.wait(lambda _, agents: agents.score)), 3)
    agents.score = [0.2, 0.6, 5]
    diagram, ends = world.behaviours[0].diagram(), {}
    for _ in range(60):
        world.step(0.02)
        for row, status in enumerate(diagram.statuses(agents)[:, 0]):
            if status != RUNNING:
                ends.setdefault(row, (round(world.time - 0.02, 6), status))
    assert ends == {0: (0.2, SUCCESS), 1: (0.6, SUCCESS), 2: (1, FAILURE)}


def test_utility_takes_the_best_child_that_works_and_keeps_it_within_the_margin():
    options = (lambda *_: 9, condition(flagged)), (lambda *_: 1, task("rest")), (lambda _, a: a.score, task("eat"))
    world, agents, log = stage(tree.utility(*options, margin=0.5))
    changes = []
    for agents.score in (0.0, 1.4, 1.6, 0.6, -np.inf):
        world.step(0.01)
        changes.append(words(log))
        log.clear()
    assert changes == [["enter rest"], [], ["exit rest", "enter eat"], [], ["exit eat", "enter rest"]]


def test_a_subtree_used_twice_keeps_separate_progress():
    once = tree.subtree("once", tree.cooldown(60, do(note("shout"))))
    world, _, log = stage(tree.fallback(once, once))
    run(world, 1)
    assert words(log) == ["shout"] * 2


def test_death_and_despawning_exit_at_once_and_revival_starts_afresh():
    world, agents, log = stage(tree.sequence(do(note("begin")), task("work")), 2)
    world.step(0.01)
    log.clear()
    agents[0].health = 0
    agents[1].despawn()
    assert log == [("exit work", 1), ("exit work", 2)]
    agents[0].health = 1
    world.step(0.01)
    assert words(log[2:]) == ["begin", "enter work"]


@pytest.mark.slow
@pytest.mark.parametrize("each", [False, True])
def test_entries_and_exits_pair_up_while_leaves_kill_despawn_and_spawn(each):
    random = np.random.default_rng(3)

    def mayhem(self, agents, *_):
        world, choice = agents.world, random.random()
        assert np.all(agents.id > 0)
        if choice < 0.1 and len(world.agents):
            world.agents[random.integers(len(world.agents))].despawn()
            world.spawn((0, 0, 0), self)
        elif choice < 0.15:
            world.agents[random.integers(len(world.agents))].health = 0
        return random.integers(1, 4, np.shape(agents._where))

    def wild(name):
        def noting(what):
            return lambda self, agents: (note(f"{what} {name}")(self, agents), mayhem(self, agents))

        return action(mayhem, on_enter=noting("enter"), on_exit=noting("exit"), each=each)

    root = tree.reactive_fallback(tree.parallel(wild("a"), wild("b")), tree.timeout(0.05, tree.repeat(wild("c"))))
    world, _, log = stage(root, 8)
    run(world, 0.6, 0.01)
    before = world.state_hash()
    world.restore(world.snapshot())
    assert world.state_hash() == before
    for agent in world.agents:
        agent.health = 0
    open_now = Counter()
    for text, number in log:
        open_now[text[-1], number] += 1 if text.startswith("enter") else -1
        assert open_now[text[-1], number] in (0, 1)
    assert len(log) > 100
    assert not any(open_now.values())


def test_a_leaf_that_raises_is_named_and_still_exits():
    def fumble(_, agents, dt):
        return RUNNING if agents.flag.all() else 1 / 0

    world, agents, log = stage(task("work", fumble))
    with pytest.raises(navai.BehaviourError, match=r"Tester\.fumble raised ZeroDivisionError"):
        world.step(0.01)
    agents.flag = True
    world.step(0.01)
    assert words(log) == ["enter work", "exit work", "enter work"]


@pytest.mark.parametrize(
    ("leaf", "wanted"),
    [
        (condition(lambda *_: None), "True or False"),
        (condition(lambda *_: [True] * 3), "each of its 1 agents"),
        (action(lambda *_: True), "SUCCESS, FAILURE"),
        (action(lambda *_: 7, each=True), "SUCCESS, FAILURE"),
        (tree.wait(lambda *_: np.nan), "0 or more seconds"),
    ],
)
def test_a_wrong_answer_is_explained(leaf, wanted):
    with pytest.raises(navai.BehaviourError, match=wanted):
        stage(leaf)[0].step(0.01)


def test_a_bare_function_is_not_a_node():
    with pytest.raises(navai.BehaviourError, match=r"wrap a function in condition\(\)"):
        tree.sequence(flagged)


def test_a_subclass_can_replace_a_leaf_by_overriding_its_method():
    class Parent(Logged):
        def speak(self, agents):
            self.log.append("parent")

        tree = do(speak)

    class Child(Parent):
        def speak(self, agents):
            self.log.append("child")

    world = empty_world()
    agents = [world.spawn((0, 0, 0), kind()) for kind in (Parent, Child)]
    world.step(0.01)
    assert [agent.behaviour.log for agent in agents] == [["parent"], ["child"]]


def test_a_saved_world_resumes_its_trees_where_they_were(tmp_path):
    pause = tree.wait(lambda _, agents: agents.world.random.uniform(0, 0.5, len(agents)))
    world, _, log = stage(tree.repeat(tree.sequence(pause, tree.cooldown(0.3, do(note("go")))), 3), 5)
    run(world, 1)
    world.snapshot().save(tmp_path / "trees.snapshot")
    log.clear()
    run(world, 2)
    other, behaviour = empty_world(), type(world.behaviours[0])()
    other.restore(navai.Snapshot.load(tmp_path / "trees.snapshot"), behaviours=[behaviour])
    run(other, 2)
    assert len(log) > 5
    assert (behaviour.log, other.state_hash()) == (log, world.state_hash())
