import re

import pytest

import navai
from navai import tree
from tests.mind.test_trees import Logged, flagged, note, task, words
from tests.world.stage import empty_world, run


class Worker(Logged):
    working = navai.State(initial=True, tree=tree.parallel(task("dig"), tree.wait_until(flagged), needs="any"))
    resting = navai.State()

    @working.to(resting)
    def finished(self, agents):
        return self.working.succeeded(agents)

    down_tools, sit = working.on_exit(note("leave working")), resting.on_enter(note("sit"))


def stage(kind=Worker):
    world, behaviour = empty_world(), kind()
    agents = world.spawn_many([(0, 0, 0), (2, 0, 0)], behaviour)
    world.step(0.01)
    behaviour.log.clear()
    return world, agents, behaviour.log


def test_forcing_a_state_stops_the_tree_and_runs_exits_and_then_entries():
    world, agents, log = stage()
    agents[0].force_state("resting")
    agents[0].force_state("resting")
    assert log == [("exit dig", 1), ("leave working", 1), ("sit", 1)]
    assert agents.state.tolist() == ["resting", "working"]
    assert [event.kind for event in world.step(0.01)] == [navai.EventKind.STATE_CHANGED]


def test_a_misspelt_state_gets_a_suggestion():
    with pytest.raises(navai.ArgumentError, match="did you mean 'resting'"):
        stage()[1].force_state("restign")


def test_an_agent_remembers_its_last_eight_transitions_and_why():
    world, agents, _ = stage()
    agents[0].flag = True
    saved = world.snapshot()
    for _ in range(5):
        run(world, 0.1, 0.02)
        agents[0].force_state("working")
    assert [each.reason for each in agents[0].transitions] == ["finished", "forced"] * 4
    assert str(agents[0].transitions[-2]) == "0.45 s: working -> resting (finished)"
    assert agents[1].transitions == ()
    world.restore(saved)
    assert agents[0].transitions == ()


def test_a_state_forced_from_an_exit_waits_until_the_change_is_over():
    class Contagious(Worker):
        @Worker.working.on_exit
        def tell_the_others(self, agents):
            agents.world.agents.force_state("resting")

    _, agents, log = stage(Contagious)
    agents[0].force_state("resting")
    assert log == [(text, number) for number in (1, 2) for text in ("exit dig", "leave working", "sit")]


def test_a_leaf_can_force_its_agents_out_of_its_own_state():
    class Quitter(Logged):
        def quit(self, agents, dt):
            agents[agents.flag].force_state("gone")
            return tree.RUNNING

        here = navai.State(initial=True, tree=tree.parallel(task("quit", quit), tree.repeat(tree.do(note("after")))))
        gone = navai.State()

    world, agents, log = stage(Quitter)
    agents[0].flag = True
    world.step(0.01)
    assert log == [("exit quit", 1), ("after", 2)]


def test_hooks_that_force_each_other_for_ever_are_stopped():
    class Restless(Logged):
        here, there = navai.State(initial=True), navai.State()
        back = there.on_enter(lambda _, agents: agents.force_state("here"))
        forth = there.on_exit(lambda _, agents: agents.force_state("there"))

    _, agents, log = stage(Restless)
    with pytest.raises(navai.BehaviourError, match="in a chain"):
        agents.force_state("there")
    assert words(log) == []


def test_a_diagram_shows_what_each_agent_is_doing():
    world, agents, _ = stage()
    agents[1].force_state("resting")
    world.spawn((4, 0, 0))
    diagram = Worker.diagram()
    assert diagram.text(agents[0]).splitlines() == [
        "Worker",
        "  state working (initial) [running]",
        "    -> resting when finished",
        "    parallel needs any [running]",
        "      action dig [running]",
        "      wait_until flagged [running]",
        "  state resting",
    ]
    assert (diagram.statuses(world.agents) == tree.RUNNING).sum(axis=0).tolist() == [1] * 5
    assert {'n0 -->|"finished"| n4', "n0 -.- n1", "n1 --- n3", 'n2("action dig")'} <= {
        line.strip() for line in diagram.mermaid().splitlines()
    }


def test_a_forced_state_is_replayed_from_a_recording(tmp_path):
    world, agents, _ = stage()
    with world.record(tmp_path / "run.recording"):
        agents[0].force_state("resting")
        run(world, 0.1)
    replay = navai.Replay(tmp_path / "run.recording")
    replay.seek(3)
    assert replay.world.state_hash() == world.state_hash()


@pytest.mark.parametrize("name", ['%%{init: {"theme": "dark"}}%%', 'a"] --> b["', "\x1b[2J\r\nx", "<b>$$x$$ fa:fa-car"])
def test_names_in_a_diagram_stay_text(name):
    calm = navai.State(initial=True, tree=navai.tree.condition(lambda self, agents: True, name=name))
    members = {"calm": calm, name: calm.to(calm)(lambda self, agents: False)}
    diagram = type("Odd", (navai.AgentBehaviour,), members).diagram()
    assert [line.isprintable() for line in diagram.text().split("\n")] == [True] * 4
    labels = re.findall('"(.*)"', diagram.mermaid())[2:]
    assert len(labels) == 2
    for label in labels:
        assert re.fullmatch(r"(#\d+;|[\w ,.-])+", label)
        shown = re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label)
        assert shown.removeprefix("condition ") == repr(name)[1:-1]
