"""Edits on disk, to behaviours and to the level, while a world runs."""

import gc
import importlib
import itertools
import os
import subprocess
import sys
import time

import pytest

import navai
from navai.scenario import Scenario, behaviour_classes
from tests.world.stage import empty_world, run

pytestmark = pytest.mark.slow

BASE = """
import navai
from .numbers import GAIN

class Tallying(navai.AgentBehaviour):
    class Settings(navai.Settings):
        reach: float = 1.0
        patience: float = 2.0

    senses = False
    score = navai.column("int32")

    def update(self, agents, dt):
        super().update(agents, dt)
        agents.score = GAIN
"""
MINDS = """
import navai
from navai.tree import wait
from .base import Tallying

class Haulier(Tallying):
    idle, busy = navai.State(initial=True), navai.State(tree=wait(50))
    parcels = navai.column("int16", 3)

    def update(self, agents, dt):
        super().update(agents, dt)
"""
_clock = itertools.count(10**9)


class Project:
    """A package of a user's, imported."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for name, text in {"__init__": "", "numbers": "GAIN = 1\n", "base": BASE, "minds": MINDS}.items():
            (folder / f"{name}.py").write_text(text)
        importlib.invalidate_caches()
        self.kind = importlib.import_module("depot.minds").Haulier

    def edit(self, name, old, new):
        """As an editor does that saves by renaming."""
        file, spare = self.folder / f"{name}.py", self.folder / "spare"
        assert old in file.read_text()
        spare.write_text(file.read_text().replace(old, new))
        os.utime(spare, (next(_clock),) * 2)
        spare.replace(file)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    yield Project(tmp_path / "depot")
    for name in [name for name in sys.modules if name.partition(".")[0] == "depot"]:
        del sys.modules[name]
    gc.collect()


def notices(driver):
    driver.frame(16)
    return " ".join(each.text for each in driver.session.messages)


def test_edits_keep_states_columns_tuning_references_and_the_timeline(project, drive):
    world, porter, spare = empty_world(), project.kind(reach=7), project.kind()
    first, second = world.spawn((0, 0, 0), porter), world.spawn((3, 0, 0), project.kind())
    driver, settings = drive(world), porter.settings
    first.force_state("busy")
    first.parcels = 9
    driver.play(1)
    project.edit("numbers", "1", "5")
    project.edit("base", "patience: float = 2.0", "patience: float = 4.0\n        added: int = 6")
    project.edit("minds", '"int16", 3)', '"float32", 3)\n    stamps = navai.column("int8", 8)')
    assert "Reloaded base.py, minds.py, numbers.py." in notices(driver)
    driver.play(0.5)
    assert (first.state, first.parcels, first.stamps, first.score, second.score) == ("busy", 9, 8, 5, 5)
    assert first.time_in_state == pytest.approx(1.5, abs=0.05)
    assert porter.settings is settings
    assert (settings.reach, settings.patience, settings.added) == (7, 4, 6)
    for behaviour in (porter, spare, project.kind()):
        assert world.spawn((6, 0, 0), behaviour).stamps == 8
    assert world.agents.has_behaviour(porter).tolist() == [True, False, True, False, False]
    assert world.agents.has_behaviour(project.kind).all()
    assert behaviour_classes()["Haulier"] is project.kind

    driver.session.timeline.go_to(0.5)
    assert (first.state, first.parcels, first.score, first.behaviour, settings.patience) == ("busy", 9, 1, porter, 4)
    run(world, 0.3)
    assert first.score == 5
    driver.panels.selection = first
    for title in ("Agents", "Mind", "Tuning"):
        driver.show(title)
    assert not driver.panels.errors


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("class Haulier(Tallying):", "class Haulier(Tallying)", "minds.py, line 6: SyntaxError"),
        ("super().update(agents, dt)", "agents.score = 2\nmissing", "minds.py, line 12: NameError"),
        ("super().update(agents, dt)", "agents.score = missing", "minds.py, line 11: Haulier.update raised NameError"),
        ("super().update(agents, dt)", "agents.scor = 2", "did you mean 'score'? The code from before"),
        ("class Haulier", "class Carrier", "minds.py no longer defines Haulier"),
    ],
)
def test_an_error_is_a_message_until_it_is_mended_and_the_old_code_runs_on(project, drive, old, new, words):
    world = empty_world()
    agent, driver = world.spawn((0, 0, 0), project.kind()), drive(world)
    project.edit("minds", old, new)
    notices(driver)
    driver.play(0.2)
    assert words in notices(driver)
    agent.score = 0
    driver.play(0.3)
    assert (agent.score, driver.panels.paused, len(driver.panels.errors)) == (1, False, 1)
    project.edit("minds", new, old)
    assert notices(driver).endswith("Reloaded minds.py.")
    assert not driver.panels.errors


def test_an_override_of_a_setting_that_has_gone_does_no_harm(project):
    world, reloader = empty_world(), navai.Reloader()
    agent = world.spawn((0, 0, 0), project.kind())
    agent.override({"reach": 3, "patience": 5})
    earlier = world.snapshot()
    project.edit("base", "reach: float = 1.0", "")
    assert reloader.poll() or reloader.poll()
    run(world, 0.3)
    assert (agent.overrides["patience"], agent.score) == (5, 1)
    world.restore(earlier)
    run(world, 0.3)
    assert agent.score == 1


def test_a_packed_game_reloads_nothing(project, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    reloader = navai.Reloader()
    project.edit("base", "reach: float = 1.0", "reach: float = 20.0")
    assert [reloader.poll(), reloader.poll()] == [None, None]


def test_a_file_that_is_missing_empty_or_growing_is_waited_for(project):
    reloader, file = navai.Reloader(), project.folder / "minds.py"
    file.unlink()
    assert [reloader.poll(), reloader.poll()] == [None, None]
    for length in (0, 0, 40, 90, len(MINDS)):
        file.write_text(MINDS[:length])
        assert reloader.poll() is None
    assert reloader.poll().files == (file,)


def test_the_main_script_is_not_run_again_but_its_subclass_and_names_follow(project):
    (project.folder / "__main__.py").write_text("""
import pathlib, navai
from .base import Tallying
from .numbers import GAIN
print("started")
class Local(Tallying):
    class Settings(Tallying.Settings):
        own: int = 1
world = navai.World(navai.bake(navai.Level([(-9, 0, -9), (-9, 0, 20), (20, 0, -9)], [(0, 1, 2)])))
agent, reloader, here = world.spawn((0, 0, 0), Local()), navai.Reloader(), pathlib.Path(__file__)
here.write_text(here.read_text() + "# Edited.")
here.with_name("numbers.py").write_text("GAIN = 42")
base = here.with_name("base.py")
base.write_text(base.read_text().replace("patience", "zeal") + "    extra = navai.column('int8', 7)")
print(reloader.poll() or reloader.poll())
world.step(0.3)
print(agent.score, agent.extra, GAIN, agent.behaviour.settings.zeal)
""")
    done = subprocess.run([sys.executable, "-m", "depot"], cwd=project.folder.parent, capture_output=True, text=True)
    assert done.stdout.count("started") == 1, done.stderr
    assert "__main__.py is the running script" in done.stdout
    assert done.stdout.endswith("42 7 42 2.0\n"), done.stderr


def write_floor(file, half):
    corners = [(-half, -half), (-half, half), (half, half), (half, -half)]
    file.write_text("".join(f"v {x} 0 {z}\n" for x, z in corners) + "f 1 2 3 4\n")


def baked(driver):
    deadline = time.monotonic() + 30
    while "Baking it again" in (words := notices(driver)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return words


def test_the_world_carries_on_on_an_edited_level(tmp_path, drive):
    write_floor(file := tmp_path / "yard.obj", 8)
    groups = [{"behaviour": "Guard", "at": [(1, 0, 1), (3, 0, 3), (5, 0, 5)]}, {"behaviour": "Zombie", "count": 2}]
    stage = Scenario(level=file, agents=groups, player={"moves": "roaming"}).build()
    driver = drive(stage, owns_world=True)
    stage.world.mesh.add_obstacle(navai.Volume.box((-5, 1, -5), (1, 2, 1)), name="crate")
    stage.world.agents[2].despawn()
    driver.play(1)
    driver.panels.selection = "2"
    driver.panels.selection.health = 31
    file.write_text("v 0 0\nf 1 2 9")
    assert "The old level runs on" in baked(driver)
    assert driver.panels.world is stage.world
    write_floor(file, 14)
    assert "Reloaded yard.obj" in baked(driver)
    world = driver.panels.world
    assert not driver.panels.errors
    assert (world.time, driver.panels.selection.health) == (stage.world.time, 31)
    assert world.agents.position == pytest.approx(stage.world.agents.position, abs=0.05)
    assert world.mesh.find_path((0, 0, 0), (12, 0, 12)).length == pytest.approx(17, abs=0.1)
    scene = driver.session.stage.capture()
    assert [each.name for each in scene.obstacles] == ["crate"]
    assert len(scene.build().world.agents) == 5
    driver.play(0.5)


def test_in_a_programs_own_loop_an_edited_level_is_only_shown(tmp_path, drive):
    write_floor(file := tmp_path / "yard.obj", 800)
    world = navai.World(navai.bake(navai.load_level(file, scale=0.01)))
    driver = drive(world)
    write_floor(file, 1200)
    assert "agents stay on the old level" in baked(driver)
    assert driver.panels.world is world
    assert driver.session.trial_mesh.level.bounds[1, 0] == pytest.approx(12)
