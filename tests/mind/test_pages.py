import re
import runpy
from pathlib import Path

import pytest

from tests.world.stage import empty_world, run_until

CHECKOUT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def run_page(page):
    names = {"__name__": page}
    exec("\n".join(blocks(page, "python")), names)
    return names


@pytest.mark.slow
def test_the_tutorial_prints_what_it_says(capsys):
    run_page("tutorial.md")
    assert capsys.readouterr().out == "".join(blocks("tutorial.md", "text"))


def test_the_examples_of_trees_do_what_their_names_say():
    names, world = run_page("trees.md"), empty_world()
    collector, sleeper = world.spawn((0, 0, 0), names["Collector"]()), world.spawn((0, 0, 9), names["Sleeper"]())
    run_until(world, lambda: collector.position[0] > 4, 4)
    collector.health = 10
    run_until(world, lambda: collector.position[0] < 0.5, 4)
    run_until(world, lambda: sleeper.state == "awake", 3)


def test_the_examples_of_tasks_do_what_their_names_say():
    names, world = run_page("tasks.md"), empty_world()
    sentry = world.spawn((0, 0, 0), names["Sentry"]())
    run_until(world, lambda: sentry.task_name == "look round", 4)
    run_until(world, lambda: sentry.distance_to((0, 0, 0)) < 0.3, 6)
    world.spawn((0, 0, -19), names["Soldier"](), team="red")
    run_until(world, lambda: not sentry.alive, 9)


def test_the_settings_reference_is_current():
    script = runpy.run_path(str(CHECKOUT / "scripts/settings_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run scripts/settings_reference.py"


def test_the_example_of_a_settings_file_loads(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    settings = run_page("settings.md")["guard"].settings
    Path("partial.toml").write_text(*blocks("settings.md", "toml"))
    settings.load("partial.toml")
    assert (settings.agent.speed, settings.vision.crouch.range) == (2, 9)
