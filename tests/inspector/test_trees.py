"""What the panels show of behaviour trees."""

import pytest
from imgui_bundle import imgui

import navai
from navai.behaviours import Shooter
from navai.inspector._kinds import matching
from navai.tree import action, condition, cooldown, do, fallback, reactive_fallback, sequence, task, timeout, wait
from tests.world.stage import STEP, add_player, bake, empty_world, run


class Forager(navai.AgentBehaviour):
    class Settings(navai.Settings):
        faint_below: float = 40.0

    senses = False

    def faint(self, agents):
        return agents.health < self.settings.faint_below

    def rest(self, agents, dt):
        return navai.tree.RUNNING

    def go_out(self, agents):
        agents.move_to((0, 0, 3))

    tree = reactive_fallback(sequence(condition(faint), action(rest)), sequence(task(go_out), wait(60)))


def node(kind, label):
    return [each.label for each in kind.diagram().nodes].index(label)


def test_a_history_has_times_and_reasons_and_a_condition_its_own_agents_values():
    world = empty_world()
    first, second = world.spawn_many([(0, 0, 0), (9, 0, 0)], Forager())
    second.health = 77
    trace = navai.TreeTrace(world)
    run(world, 3)
    why = trace.why(second, node(Forager, "condition faint"))
    assert why == "`agents.health < settings.faint_below` is false, as agents.health is 77, settings.faint_below is 40"
    earlier, first.health = world.snapshot(), 5
    run(world, 0.5)
    steps = trace.history(first)
    assert [each.leaf for each in steps] == ["task go_out", "wait 60 s", "action rest"]
    assert [each.reason for each in steps[1:]] == ["task go_out succeeded", "condition faint is true"]
    assert 0.5 < steps[1].time < 3 <= steps[2].time < 3.3
    assert not trace.why(first, node(Forager, "condition faint"))
    first.health = 0
    assert trace.history(first)[-1].status is None
    world.restore(earlier)
    run(world, 1)
    assert trace.history(first) == steps[:2]


def test_each_kind_of_failure_has_its_reason():
    class Thwarted(navai.AgentBehaviour):
        tree = fallback(
            task(lambda self, agents: agents.move_to((8, 0, 8)), name="enter"),
            condition(lambda self, agent: agent.health > 500, each=True, name="mighty"),
            cooldown(30, do(lambda self, agents: None)),
            timeout(0.2, wait(9)),
        )

    world = navai.World(bake())
    for side in (5.5, 10.5):
        world.mesh.add_obstacle(navai.Volume.box((8, 1, side), (6, 4, 1)))
        world.mesh.add_obstacle(navai.Volume.box((side, 1, 8), (1, 4, 6)))
    agent, trace, reasons = world.spawn((10.5, 0, 4), Thwarted()), navai.TreeTrace(world), {}
    for _ in range(round(5 / STEP)):
        world.step(STEP)
        reasons |= {index: why for index in (1, 2, 3, 5) if (why := trace.why(agent, index))}
    assert reasons[1].startswith("no route leads to (8, ")
    assert reasons[2] == "`agent.health > 500` is false, as agent.health is 100"
    assert reasons[3].startswith("it is cooling down for another 2")
    assert reasons[5] == "its time ran out"
    assert any(each.failed and "no route" in each.reason for each in trace.history(agent))


@pytest.mark.slow
def test_tracing_changes_no_result():
    hashes = []
    for traced in (False, True):
        world = empty_world(seed=2)
        for team, z in (("red", -9), ("blue", 9)):
            world.spawn_many([(x, 0, z) for x in range(3)], Shooter(), team=team)
        trace = navai.TreeTrace(world) if traced else None
        run(world, 6)
        if trace:
            assert all(each.reason for agent in world.agents for each in trace.history(agent))
        hashes.append(world.state_hash())
    assert hashes[0] == hashes[1]


def test_the_list_history_marks_and_a_breakpoint_on_a_node(drive):
    world = empty_world()
    _, near = world.spawn_many([(15, 0, 15), (0, 0, 0)], Forager())
    driver = drive(world)
    driver.play(0.3)
    driver.frame(4)
    assert "go_out" in driver.texts()
    assert len(matching(driver.session.stage, "go_out")) == 2
    assert len(matching(driver.session.stage, "rest")) == 0
    driver.show("Mind")
    driver.click(f"wait 60 s {node(Forager, 'wait 60 s')}", button=1)
    driver.click("Break when it starts")
    driver.click((1300, 20))
    driver.play(9)
    assert driver.panels.paused
    assert driver.panels.selection == near
    driver.show("Agents")
    assert "task go_out succeeded" in driver.texts()
    marked = driver.session.timeline.marks.present("tree", 0, world.time, 4)
    assert marked.tolist() == [1, 0, 0, 1]


def test_the_view_follows_the_running_leaf(drive):
    class LongList(navai.AgentBehaviour):
        tree = sequence(*(wait(0) for _ in range(120)), wait(99))

    world = empty_world()
    agent, driver = world.spawn((0, 0, 0), LongList()), drive(world)
    driver.panels.selection = agent
    driver.play(0.3)
    driver.show("Mind")
    driver.frame(6)
    assert driver.boxes["wait 99 s 121"][3] < imgui.internal.find_window_by_name("navai").rect().max.y


def test_one_that_needs_no_senses_is_not_said_to_have_sensed_nothing(drive):
    world = empty_world()
    shooter, _ = world.spawn((0, 0, -9), Shooter()), add_player(world, (0, 0, 9))
    driver = drive(world)
    driver.panels.selection = shooter
    driver.play(1)
    shown = driver.texts()
    assert "sensed nothing" not in shown
    assert "line of fire is clear" in shown
