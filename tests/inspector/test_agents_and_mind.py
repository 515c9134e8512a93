from itertools import pairwise

import numpy as np
import pytest
from imgui_bundle import imgui

import navai
from navai.behaviours import Civilian, Guard, Shooter, Zombie
from navai.inspector import Panels
from navai.inspector._kinds import sort_agents
from navai.inspector._panels._graph import EXIT_HEIGHT, NODE_HEIGHT, lay_out
from navai.inspector._panels._mind import _activity
from navai.scenario import Stage
from tests.world.stage import STEP, add_player, bake, empty_world


def rows(driver):
    driver.frame(2)
    return [int(label.partition("#")[0]) for label in driver.boxes if label.endswith("##agent")]


def test_the_list_makes_only_the_rows_in_view_and_filters_by_words(drive):
    world = empty_world()
    horde = world.spawn_many(world.mesh.random_points(10_000, seed=1), Zombie())
    guards = world.spawn_many([(0, 0, 0), (1, 0, 0)], Guard(), team="red")
    guards[1].force_state("returning")
    horde[4].health = 0
    driver = drive(world, memory=0)
    assert 5 < len(rows(driver)) < 20
    for query, ids in {"guard": [10_001, 10_002], "RED return": [10_002], "dead": [5], "77": [77], "elk": []}.items():
        driver.type("filter", query)
        assert rows(driver) == ids
    driver.type("filter", "")
    driver.panels.selection = horde[6000]
    driver.frame(2)
    assert 6001 in rows(driver)


def test_a_scenarios_names_for_behaviours_can_be_filtered_by_and_tuned(drive):
    world, named = empty_world(), {"watchman": Guard(), "lookout": Guard()}
    for x, behaviour in enumerate(named.values()):
        world.spawn((x, 0, 0), behaviour)
    driver = drive(Stage(world, behaviours=named))
    driver.type("filter", "look")
    assert rows(driver) == [2]
    driver.show("Tuning")
    driver.choose("behaviour", 1)
    driver.type("suspicion", "0.25")
    assert [each.settings.suspicion for each in named.values()] == [0.5, 0.25]


def test_a_selection_shows_its_meter_memory_transitions_and_live_sight(drive, watch):
    world, guard, player = watch
    driver = drive(world)
    driver.play(2)
    driver.click("1##agent")
    assert driver.panels.selection == guard
    shown = driver.texts()
    for words in (f"Meter: {guard.awareness:.0%}", "0.0, 0.0, 6.0", "suspicious", world.explain_sight(guard, player)):
        assert str(words) in shown
    past = driver.session.timeline.meters.of(guard.id, world.time)
    assert (np.diff(past[-18:]) > 0).all()
    assert past[-1] == pytest.approx(guard.awareness, abs=0.05)

    player.position = (0, 0, -19)
    driver.frame(4)
    assert str(world.explain_sight(guard, player)) in driver.texts() != shown
    guard.despawn()
    assert "Select an agent" in driver.texts()


def test_a_selection_says_why_it_cannot_get_there(drive):
    world = navai.World(bake())
    world.mesh.add_door(navai.Volume.box((0, 1, 5), (100, 3, 0.5)), name="Vault")
    agent = world.spawn((0, 0, 0))
    agent.move_to((0, 0, 9))
    driver = drive(world)
    driver.panels.selection = agent
    driver.play(1)
    assert "The only way is through the shut door `Vault`." in driver.texts()


def test_sight_can_be_explained_for_another_agent(drive, watch):
    world, guard, _ = watch
    behind = add_player(world, (0, 0, -19))
    driver = drive(world)
    driver.panels.selection = guard
    driver.choose("sight of", 2)
    assert str(world.explain_sight(guard, behind)) in driver.texts()


def test_the_graph_counts_heads_lights_the_selection_and_selects_on_a_click(drive):
    world, guard = empty_world(), Guard()
    guards = world.spawn_many([(x, 0, 0) for x in range(5)], guard)
    world.spawn((9, 0, 0), Guard())
    guards[3:].force_state("returning")
    guards[0].health = 0
    labels = [node.label for node in Guard.diagram().nodes]
    lit, counts, taken = _activity(world, guard, guards[4])
    assert {label: count for label, count in zip(labels, counts, strict=True) if count} == {"idle": 2, "returning": 2}
    assert [label for label, status in zip(labels, lit, strict=True) if status] == ["returning"]
    assert taken == ("idle", "returning", "forced")

    driver = drive(world)
    driver.show("Mind")
    for index in (3, 4, 3):
        driver.click(f"returning {labels.index('returning')}")
        assert driver.panels.selection == guards[index]


def test_a_tree_folds_to_the_selections_running_branch(drive):
    world = empty_world()
    shooter, _ = world.spawn((0, 0, -9), Shooter()), add_player(world, (0, 0, 9))
    world.step(0.5)
    driver, diagram = drive(world), Shooter.diagram()
    driver.panels.selection = shooter
    driver.show("Mind")
    names = np.array([f"{node.label} {index}" for index, node in enumerate(diagram.nodes)])
    folded = set(names) & set(driver.boxes)
    assert set(names[diagram.statuses(shooter) == navai.tree.RUNNING]) < folded
    driver.click("Fold branches that are not running")
    assert len(set(names) & set(driver.boxes)) > len(folded)


@pytest.mark.parametrize("kind", [Guard, Zombie, Shooter, Civilian])
def test_nothing_in_a_graph_overlaps(kind):
    graph = lay_out(kind)
    spans = sorted(
        [(top, NODE_HEIGHT) for top in graph.tops.values()] + [(wire.top, EXIT_HEIGHT) for wire in graph.wires]
    )
    assert all(top + height <= below + 1e-9 for (top, height), (below, _) in pairwise(spans))
    assert len({(wire.destination, wire.lane) for wire in graph.wires}) == graph.lanes
    assert len(graph.wires) == len(kind.diagram().transitions)


@pytest.mark.parametrize("behaviour", [None, navai.AgentBehaviour, Shooter, Civilian, "nobody"])
def test_every_panel_draws_for_any_kind_of_agent(drive, behaviour):
    world = empty_world()
    driver = drive(world)
    if behaviour != "nobody":
        driver.panels.selection = world.spawn((0, 0, 0), behaviour and behaviour())
        add_player(world, (0, 0, 9))
    for _ in range(2):
        for title in driver.panels._panels:
            driver.show(title)
        world.step(10 * STEP)
    assert not driver.panels.errors
    driver.show("Profile")
    assert all(phase in driver.texts() for phase in world.timings)


def test_agents_are_sorted_into_kinds():
    class Sleepy(Guard):
        pass

    world = empty_world()
    for x, behaviour in enumerate([Sleepy(), Guard(), Shooter(), None]):
        world.spawn((x, 0, 0), behaviour, team="ab"[x % 2])

    def kinds(by):
        names, indices = sort_agents(world.agents, by)
        return [names[index] for index in indices]

    assert kinds("behaviour") == ["Sleepy", "Guard", "Shooter", "no behaviour"]
    assert kinds("state") == ["idle", "idle", "Shooter", "no behaviour"]
    assert kinds("team") == ["a", "b", "a", "b"]


def test_a_host_can_put_one_panel_in_its_own_window_and_add_its_own(drive, watch):
    driver = drive(watch[0])
    driver.panels.add_panel("Score", lambda: imgui.text("12 points"))
    driver.show("score")
    assert "12 points" in driver.texts()

    driver.panels.add_panel("Broken", lambda: imgui.tree_node_ex("open", imgui.TreeNodeFlags_.default_open) / 0)
    driver.show("Broken")
    assert "ZeroDivisionError" in driver.texts()
    driver.panels.paused = False

    def host_frame():
        imgui.new_frame()
        imgui.set_next_window_pos((20, 500))
        imgui.set_next_window_size((700, 300))
        imgui.begin("The game's tools")
        driver.panels.draw("Time")
        imgui.end()
        imgui.render()

    driver._draw = host_frame
    driver.click("Pause")
    assert driver.panels.paused


def test_misuse_is_named(drive, watch):
    panels = drive(watch[0]).panels
    for words, misuse in {
        "navai.World": lambda: Panels("world"),
        "memory": lambda: Panels(watch[0], memory=-1),
        "new_frame": panels.draw,
        "Tuning, Mind": lambda: panels.show("Brain"),
        "speed": lambda: setattr(panels, "speed", 0),
        "no agent fits": lambda: setattr(panels, "selection", "elk"),
        "this world": lambda: setattr(panels, "selection", empty_world().spawn((0, 0, 0))),
        "elapsed": lambda: list(panels.steps(float("nan"))),
        "new title": lambda: panels.add_panel("Time", print),
    }.items():
        with pytest.raises(navai.ArgumentError, match=words):
            misuse()


def test_a_name_too_long_for_the_list_ends_in_dots(drive):
    class SecurityCameraOverTheDoorOfTheLoadingBay(navai.AgentBehaviour):
        pass

    world = empty_world()
    world.spawn((0, 0, 0), SecurityCameraOverTheDoorOfTheLoadingBay())
    assert any(line.startswith("Security") and line.endswith("...") for line in drive(world).texts().splitlines())
