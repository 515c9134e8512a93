import csv
import json
import multiprocessing
import runpy
import shutil
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image
from scipy import stats

import navai
from navai.cli import main
from navai.debug import Picture
from navai.sweeps import Sweep, sweep
from tests.workers import troubles
from tests.workers.conftest import PLAYER, RANGE

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
GRID = {RANGE: [3, 12]}


class Counting(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(1)
        self.jobs = 0

    def submit(self, *arguments):
        self.jobs += 1
        return super().submit(*arguments)


def swept(scenario, vary=GRID, **options):
    """A short sweep on one thread, and how many runs were played for it."""
    with Counting() as pool:
        return sweep(scenario, vary, **{"seeds": 2, "seconds": 2, "executor": pool} | options), pool.jobs


def test_each_row_is_what_playing_that_scenario_gives(watched):
    del watched.agents[1]
    results, _ = swept(watched, seconds=3)
    assert [(row[RANGE], row["seed"], row["caught"]) for row in results.rows] == [
        (3, 0, False),
        (3, 1, False),
        (12, 0, True),
        (12, 1, True),
    ]
    stage = watched.changed({RANGE: 12, "seed": 1}).build()
    for _ in stage.play(3):
        pass
    blind, row = results.rows[0], results.rows[3]
    assert row["times_caught"] == stage.player.times_caught
    assert 0.2 <= row["first_detected"] < row["first_caught"] <= 3
    assert (row["seconds_seen"] > 2, blind["seconds_seen"], blind["first_caught"]) == (True, 0, None)


def test_a_run_s_edits_to_the_navmesh_reach_no_other_run(watched):
    watched.agents += [{"behaviour": troubles.Builder.__name__, "team": "player", "at": (9, 0, -3)}]
    mesh = watched.open_mesh()
    seen = [row["seconds_seen"] for row in swept(watched, {}, mesh=mesh)[0].rows]
    assert seen == pytest.approx([0.55, 0.55], abs=0.21)
    assert not mesh.obstacles


@pytest.mark.parametrize("own_pool", [False, True])
def test_a_killed_process_costs_nothing_but_time(watched, tmp_path, own_pool):
    scenario = troubles.with_saboteur(watched, tmp_path)
    options = {"seeds": 2, "seconds": 1.5, "workers": 1}
    (tmp_path / "one.fuse").touch()
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with pool, pytest.warns(navai.NavaiWarning, match="a worker died"):
        results = sweep(scenario, GRID, **options, executor=pool if own_pool else None)
    assert not (tmp_path / "one.fuse").exists()
    assert results.rows == swept(scenario, **options)[0].rows


def test_a_run_that_always_kills_its_worker_is_given_up(watched, tmp_path):
    for index in range(5):
        (tmp_path / f"{index}.fuse").touch()
    with pytest.warns(navai.NavaiWarning), pytest.raises(navai.WorkerError, match="keep dying"):
        sweep(troubles.with_saboteur(watched, tmp_path), seeds=1, seconds=1, workers=1)


def test_a_behaviour_that_raises_is_named_with_its_run(watched):
    watched.agents += [{"behaviour": troubles.Bungler.__name__}]
    with pytest.raises(navai.BehaviourError, match=r"range = 3, seed = 0, .*Bungler"):
        swept(watched)


def test_an_interrupted_sweep_plays_only_what_is_missing(watched, tmp_path):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    folder, options = tmp_path / "sweep", {"seeds": 3, "seconds": 1}
    with pytest.raises(KeyboardInterrupt):
        swept(watched, folder=folder, progress=interrupt, **options)
    with (folder / "journal.jsonl").open("ab") as stream:
        stream.write(b'{"case":1,"se')
    kept = len(Sweep.load(folder).rows)
    moved = watched.changed({"level": shutil.copy(watched.level, tmp_path / "moved.nav")})
    results, played = swept(moved, folder=folder, **options)
    assert (kept > 0, played) == (True, 6 - kept)
    assert results.rows == Sweep.load(folder).rows == swept(watched, **options)[0].rows
    assert swept(watched, folder=folder, seeds=4, seconds=1)[1] == 2


def test_a_folder_is_never_shared_with_another_sweep_or_other_files(watched, tmp_path):
    options = {"folder": tmp_path / "sweep", "seeds": 1, "seconds": 0.1}
    swept(watched, **options)
    before = {file: file.read_bytes() for file in options["folder"].iterdir()}
    walled = watched.open_mesh()
    walled.add_box_obstacle((3, 1, 0), (1, 2, 1))
    for scenario, changes, word in (
        (watched.changed({"player.stance": "run"}), {}, "scenario"),
        (watched, {"vary": {RANGE: [12, 3]}}, "grid"),
        (watched, {"seconds": 0.2}, "length"),
        (watched, {"mesh": walled}, "level"),
    ):
        with pytest.raises(navai.FileError, match=f"different {word}"):
            swept(scenario, **options | changes)
    assert {file: file.read_bytes() for file in options["folder"].iterdir()} == before
    with pytest.raises(navai.FileError, match="other files"):
        swept(watched, folder=tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {RANGE[:-1]: [1]}}, "did you mean 'range'"),
        ({"vary": {RANGE: [3, -1]}}, "range = -1"),
        ({"vary": {RANGE: [3, 3.0]}}, "different"),
        ({"vary": {RANGE: "far"}}, "needs a list"),
        ({"vary": {RANGE: [np.nan]}}, "needs a list"),
        ({"vary": {"seed": [1]}}, "give `seeds`"),
        ({"vary": {"player": [None]}}, r"add a \[player\]"),
        ({"seeds": 0}, "seeds"),
        ({"seeds": [1, 1]}, "different seeds"),
        ({"seeds": 10**6}, "1,000,000 runs"),
        ({"seconds": 0}, "seconds"),
    ],
)
def test_a_slip_is_found_before_any_run(watched, options, message):
    with pytest.raises(navai.ArgumentError, match=message):
        swept(watched, **options)


@pytest.fixture
def kept(tmp_path):
    """A journal from when the format was at version 1. Users have such files, so it must never be made again."""
    shutil.copy(CHECKOUT / "tests/data/sweep-version-1.jsonl", tmp_path / "journal.jsonl")
    shutil.copy(CHECKOUT / "tests/data/yard-version-1.nav", tmp_path / "navmesh.nav")
    return tmp_path


def test_a_version_1_journal_still_opens_and_its_intervals_are_scipy_s(kept):
    results = Sweep.load(kept)
    assert len(results.rows) == 12
    for share, mean in zip(results.estimates(), results.estimates("seconds_seen"), strict=True):
        rows = [row for row in results.rows if row[RANGE] == share.settings[RANGE]]
        wilson = stats.binomtest(sum(row["caught"] for row in rows), 6).proportion_ci(method="wilson")
        assert (share.runs, share.low, share.high) == pytest.approx((6, *wilson), abs=1e-6)
        low, high = stats.ttest_1samp([row["seconds_seen"] for row in rows], 0).confidence_interval()
        assert (mean.low, mean.high) == pytest.approx((max(low, 0), high), abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"navai_sweep":1', '"navai_sweep":2', "upgrade"), ('"case":1', '"case":7', "case"), ("}\n", "\n", "unsound")],
)
def test_a_newer_or_damaged_journal_is_refused(kept, old, new, message):
    (kept / "journal.jsonl").write_text((kept / "journal.jsonl").read_text().replace(old, new))
    with pytest.raises(navai.FileError, match=message):
        Sweep.load(kept)


def test_names_stay_text_in_a_spreadsheet(watched, tmp_path):
    risky = ["=1+1", "+1", "-1", "@SUM(A1)", "007", "1e5", "2024-03-01", "3/4", "SEPT2", "Mar 1", "TRUE", " =1"]
    plain = ["npc", 'a "b", c', "Marauders", "gardé"]
    results, _ = swept(watched, {"agents.0.team": [*risky, *plain, "a;=1"], RANGE: [0.5]}, seeds=1, seconds=0.02)
    results.save_table(tmp_path / "runs.csv")
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream, quoting=csv.QUOTE_NONNUMERIC))
    assert [row["agents.0.team"] for row in rows] == [*(f"'{name}" for name in risky), *plain, "a;'=1"]
    assert (rows[0][RANGE], rows[0]["caught"], rows[0]["first_caught"]) == (0.5, 0, "")
    results.save_plot(tmp_path / "plot.png", "damage")


def test_heat_lies_where_its_points_are(watched):
    picture = Picture(watched.open_mesh(), size=120, bounds=((-2, 0, -4), (10, 0, 6)))
    bare = np.array(picture.render(legend=False), int)
    picture.add_heat([PLAYER, (0, 0, -2)], [8, 1])
    darkening = (bare - np.array(picture.render(legend=False))).sum(axis=2)
    assert np.unravel_index(darkening.argmax(), darkening.shape) == pytest.approx((60, 80), abs=1.5)
    assert darkening[60, 80] > darkening[20, 20] > darkening[20, 80] == 0
    picture.clear()
    assert np.array_equal(picture.render(legend=False), bare)
    with pytest.raises(navai.ArgumentError, match="weights"):
        picture.add_heat([PLAYER], [1, 2])


def test_the_command_writes_a_table_a_plot_and_a_heat_map(watched, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    del watched.agents[1]
    watched.save("post.toml")
    line = f"sweep post.toml --vary {RANGE}=3:12:9 --vary player.stance=walk,crouch --seeds 1 --seconds 1 --workers 1"
    assert main([*line.split(), "--picture-size", "200", "--measure", "detected", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert [(*each["settings"].values(), each["mean"]) for each in data["estimates"]] == [
        (3, "walk", 0),
        (3, "crouch", 1),
        (12, "walk", 1),
        (12, "crouch", 1),
    ]
    assert len(Path(data["table"]).read_text().splitlines()) == 5
    # The first line's dots are at 0% on the left and 100% on the right.
    rows, columns = np.nonzero((np.array(Image.open(data["plot"]))[:, :880] == (63, 144, 218)).all(axis=2))
    assert rows[columns.argmin()] - rows[columns.argmax()] > 300
    assert (np.array(Image.open(data["heat_map"]))[:, :200, 1] < 50).any()
    for slip in ("--vary range", "--vary a=1:0:1", "--measure fun", f"--vary {RANGE}=1"):
        assert main([*line.split(), *slip.split()]) == 2


def test_without_matplotlib_the_command_writes_the_rest_and_names_the_extra(watched, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "navai.sweeps._chart", raising=False)
    watched.save("post.toml")
    line = "sweep post.toml --seeds 1 --seconds 0.1 --workers 1 --picture-size 100 -o out"
    assert main(line.split()) == 0
    assert 'pip install "navai[plot]"' in capsys.readouterr().err
    assert [Path("out", name).exists() for name in ("runs.csv", "seen.png", "plot.png")] == [True, True, False]
    with pytest.raises(navai.NavaiError, match=r"navai\[plot\]"):
        Sweep.load("out").save_plot("plot.png")


def test_names_stay_text_in_a_plot(watched, tmp_path):
    names = [r"$\nonsense{$", "_hidden", "地板", "long " * 100]
    results, _ = swept(watched, {"agents.0.team": names, "player.team": ["$x^$", "_"]}, seeds=1, seconds=0.02)
    with matplotlib.rc_context({"text.usetex": True}), warnings.catch_warnings(action="error"):
        results.save_plot(tmp_path / "plot.png")


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(CHECKOUT / "examples/vision_sweep.py"))["main"](seeds=1, seconds=0.2)
    assert capsys.readouterr().out.count("0%  (0% to 79%)") == 4
    assert {"runs.csv", "plot.png", "seen.png"} < {file.name for file in (tmp_path / "vision-sweep").iterdir()}
