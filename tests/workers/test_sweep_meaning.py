"""A sweep measures what was asked, on the code that is there now."""

import csv
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import navai
from navai import _processes
from navai.sweeps import Sweep
from navai.sweeps._code import users_code
from tests.workers.conftest import RANGE
from tests.workers.test_sweeps import swept

DATA = Path(__file__).parents[1] / "data"
BITERS = """
import json, pathlib
import navai
import jaws
from navai.behaviours import Zombie

PACE = 2
TUNING = json.loads(pathlib.Path(__file__).with_name("tuning.json").read_text())
LOG = []

class Biter(Zombie):
    def update(self, agents, dt):
        import later
        LOG.append(dt)
        agents.max_speed = PACE * jaws.strength() * TUNING["haste"] * later.LUCK
"""
FILES = {
    "biters.py": BITERS,
    "jaws.py": "def strength():\n    return 1\n",
    "later.py": "LUCK = 1\n",
    "tuning.json": '{"haste": 1}',
}


@pytest.fixture
def biters(tmp_path, monkeypatch):
    """Writes the files, with a change, and imports them as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("biters", "jaws", "later"):
            sys.modules.pop(name, None)

    def load(old="", new=""):
        forget()
        for name, text in FILES.items():
            (tmp_path / name).write_text(text.replace(old, new))
        return __import__("biters")

    yield load
    forget()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [("PACE = 2", "PACE = 3"), ("return 1", "return 2"), ("LUCK = 1", "LUCK = 2"), ('"haste": 1', '"haste": 2')],
)
def test_a_sweep_resumes_only_on_the_same_code_and_constants(watched, tmp_path, biters, old, new):
    scenario = watched.changed({"agents.1.behaviour": "biters.Biter"})
    options = {"folder": tmp_path / "sweep", "seeds": 1, "seconds": 0.3}
    module = biters()
    assert (swept(scenario, {}, **options)[1], bool(module.LOG)) == (1, True)
    assert swept(scenario, {}, **options)[1] == 0
    biters(old, new)
    with pytest.raises(navai.FileError, match="different behaviour's code"):
        swept(scenario, {}, **options)


def test_a_comment_is_no_change_of_code(biters):
    assert users_code([biters().Biter]) == users_code([biters("PACE = 2", "# Quick.\nPACE = 2").Biter])


@pytest.mark.slow
def test_of_a_script_only_what_its_behaviours_use_counts(tmp_path):
    script = (
        "import navai\nfrom navai.sweeps._code import users_code\nSEEDS = 20\nPACE = 2\n"
        "def pace():\n    return PACE\n"
        "class Walker(navai.AgentBehaviour):\n    def start(self, agents):\n        agents.max_speed = pace()\n"
        "print(users_code([Walker]))"
    )
    said = []
    for text in (script, script.replace("= 20", "= 50"), script.replace("PACE = 2", "PACE = 3")):
        (tmp_path / "study.py").write_text(text)
        said.append(subprocess.check_output([sys.executable, "study.py"], cwd=tmp_path))
    assert said[0] == said[1] != said[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("vary", "words"),
    [
        ({"behaviours.Shooter.agent.speed": [1, 2]}, "no agent has that behaviour"),
        ({"behaviours.Zombie.vision.walk.range": [5]}, "has no senses"),
        ({"player.run_speed": [1, 2]}, "stands still"),
        ({"player.crouch_speed": [1, 2], "player.moves": ["roaming"]}, "stance is 'auto'"),
        ({"routes.Spare.points": [[0, 0, 0], [1, 0, 1]], RANGE: [3, 9]}, "the same world"),
    ],
)
def test_a_setting_that_reaches_nobody_is_refused(watched, vary, words):
    with pytest.raises(navai.ArgumentError, match=f"{next(iter(vary))} reaches nobody: .*{words}"):
        swept(watched, vary)


def test_a_setting_need_reach_somebody_in_only_some_combinations(watched):
    assert swept(watched, {"agents.0.count": [0, 1], RANGE: [3, 9]}, seeds=1, seconds=0.02)[1] == 4


def test_damage_is_health_lost(watched):
    (row,) = swept(watched.changed({"player.respawns": False}), {}, seeds=1, seconds=4)[0].rows
    assert (row["times_caught"], row["damage"]) == (1, 1)


def test_no_result_replaces_what_the_sweep_was_read_from(watched, tmp_path):
    watched.save(file := tmp_path / "post.toml")
    results, _ = swept(file, {}, seeds=1, seconds=0.02, folder=tmp_path / "sweep")
    os.link(watched.level, tmp_path / "plot.png")
    for save, path in (
        (results.save_table, file),
        (results.save_table, tmp_path / "sweep/journal.jsonl"),
        (results.save_plot, tmp_path / "plot.png"),
        (Sweep.load(tmp_path / "sweep").save_table, tmp_path / "sweep/navmesh.nav"),
    ):
        with pytest.raises(navai.FileError, match="it is the input"):
            save(path)


def test_a_version_1_folder_gives_the_table_that_it_gave_then(tmp_path):
    results = Sweep.load(shutil.copytree(DATA / "sweep-version-1", tmp_path / "sweep"))
    results.save_table(tmp_path / "runs.csv")
    results.save_heat_map(tmp_path / "seen.png", size=100)
    now, then = (
        list(csv.reader((each / "runs.csv").read_text().splitlines())) for each in (tmp_path, tmp_path / "sweep")
    )
    assert (now, len(now)) == (then, 5)


def test_a_pool_on_windows_has_no_more_processes_than_it_allows(monkeypatch):
    sizes = []

    def pool(size, *_):
        sizes.append(size)
        return ProcessPoolExecutor(1)

    monkeypatch.setattr(_processes, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(_processes, "sys", type("Windows", (), {"platform": "win32"}))
    with _processes.local_processes(128):
        assert sizes == [61]


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["speed", "health", "acceleration", "turn_rate"])
@pytest.mark.parametrize(("owner", "entry"), [("behaviours.Guard", "agents.0"), ("player", "player")])
def test_a_setting_that_every_agent_overrides_is_refused(watched, owner, entry, setting):
    values = {"max_speed" if setting == "speed" else setting: 2}
    masked = watched.changed({f"{entry}.values": values, "player.moves": "roaming"})
    with pytest.raises(navai.ArgumentError, match=r"reaches nobody: .*overrides it"):
        swept(masked, {f"{owner}.agent.{setting}": [1, 5]})


def test_one_agent_that_does_not_override_a_setting_is_enough(watched):
    vary = {"behaviours.Guard.agent.speed": [1, 5]}
    some = watched.changed({"agents.0.count": 2, "agents.0.values": {"max_speed": {"0": 2}}})
    assert swept(some, vary, seeds=1, seconds=0.02)[1] == 2
    with pytest.raises(navai.ArgumentError, match="overrides it"):
        swept(some.changed({"agents.0.values": {"max_speed": {"0": 2, "1": 3}}}), vary)
