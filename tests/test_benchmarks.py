"""The benchmarks' own instruments: a wrong baseline or a wrong judge would make every figure wrong."""

import json
import math

import numpy as np
import pytest

import navai
from benchmarks import page, report, scenes
from benchmarks.__main__ import main
from benchmarks.baseline import BaselineError, DetourMesh
from benchmarks.crowds import STEP, BaselineCrowd
from benchmarks.judging import judge, record
from benchmarks.record import Record, Result
from benchmarks.rows import Row, Target, cost_row, speed_row


@pytest.fixture(scope="module")
def doorway():
    mesh = navai.bake(scenes.doorway().level, cell_size=0.2)
    return mesh, DetourMesh.bake(mesh.level, mesh.settings)


def test_the_town_is_seeded_and_has_its_buildings_and_crates():
    town = scenes.town()
    kinds = [node.name.partition("_")[0] for node in town.nodes]
    assert (kinds.count("building"), kinds.count("crate")) == (225, 675)
    assert np.array_equal(town.vertices, scenes.town().vertices)


@pytest.mark.parametrize("name", scenes.CROWD_SCENES)
def test_every_agent_of_a_crowd_scene_has_a_way_to_its_goal(name):
    scene = scenes.CROWD_SCENES[name]()
    assert navai.bake(scene.level, cell_size=0.2).are_reachable(scene.starts, scene.goals, snap=0.01).all()


@pytest.mark.posix("building the baseline")
def test_the_baseline_goes_through_the_door_as_navai_does(doorway):
    ours, theirs = doorway
    start, goal = (-5, 0, 8), (5, 0, 8)
    routes = theirs.find_paths([start, start], [goal, (100, 0, 0)])
    assert routes.complete.tolist() == [True, False]
    assert routes.lengths[0] == pytest.approx(ours.find_path(start, goal).length, rel=0.05)
    assert np.abs(theirs.find_corners(start, goal)[:, 2]).min() < 1


@pytest.mark.posix("building the baseline")
def test_the_baseline_s_crowd_arrives(doorway):
    ours, theirs = doorway
    starts, goals = np.array([(-5.0, 0, 8), (5, 0, -8)]), np.array([(5.0, 0, 8), (-5, 0, -8)])
    track = record(BaselineCrowd(theirs, ours.settings, starts, goals), goals, time_limit=30)
    assert judge(track, goals, 0.4).arrived == 1


@pytest.mark.posix("building the baseline")
def test_the_baseline_reads_a_foreign_mset_file_and_refuses_half_of_one(corpus, tmp_path):
    path = corpus / "levels/reference/dungeon_all_tiles_navmesh_32bit.bin"
    assert DetourMesh.load(path).polygon_count > 100
    (tmp_path / "half.bin").write_bytes(path.read_bytes()[:16_000])
    with pytest.raises(BaselineError, match="ends early"):
        DetourMesh.load(tmp_path / "half.bin")


def _abreast(gap):
    """Two agents walk 10 m side by side at 1 m/s."""
    return np.array([[(step * STEP, 0, 0), (step * STEP, 0, gap)] for step in range(601)])


def test_the_judge_passes_a_clean_walk():
    track = _abreast(1.0)
    verdict = judge(track, track[-1], 0.4)
    assert (verdict.arrived, verdict.apart) == (1, 1)
    assert (verdict.time, verdict.closest, verdict.jitter) == pytest.approx((9.5, 1.25, 0), abs=0.02)


def test_the_judge_sees_overlap_shaking_and_failure_to_arrive():
    track = _abreast(0.5)
    track[::2, :, 2] += 0.01
    verdict = judge(track, track[-1] + [(0, 0, 0), (5, 0, 0)], 0.4)
    assert (verdict.arrived, verdict.time, verdict.apart) == (0.5, math.inf, 0)
    assert verdict.jitter > 0.5


def test_rows_are_judged_the_right_way_round():
    assert speed_row("", 1, 3, "peer", at_least=2).met
    assert not speed_row("", 3, 1, "peer", at_least=2).met
    assert cost_row("", 10, math.inf, "peer", Target("at most", 1)).met
    neither = cost_row("", math.inf, math.inf, "peer", Target("at most", 1))
    assert "MISSED" in report.table([neither])


def test_the_command_says_what_it_skipped(monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("NAVAI_CORPUS", raising=False)
    assert main(["load", "--quick", "--json", str(tmp_path / "rows.json")]) == 0
    assert "NAVAI_CORPUS is not set" in capsys.readouterr().out
    assert json.loads((tmp_path / "rows.json").read_text())["groups"]["load"]["rows"] == []


def test_a_record_is_rounded_without_changing_a_verdict(tmp_path):
    never = cost_row("never", math.inf, math.inf, "peer", Target("at most", 1))
    close = speed_row("close", 1.00001, 2, "peer", at_least=2)
    rows = [never, close, Row("count", 99_998, unit="count")]
    Record("a machine", "", {"load": Result(False, 1, [*rows, Row("long", 1 / 3)], [])}).save(tmp_path / "rows.json")
    assert Record.load(tmp_path / "rows.json").groups["load"].rows == [*rows, Row("long", 0.3333)]


def test_a_run_replaces_only_its_own_groups(monkeypatch, tmp_path):
    monkeypatch.delenv("NAVAI_CORPUS", raising=False)
    old, path = Result(False, 1, [Row("old", 1)], []), tmp_path / "rows.json"
    Record(report.machine(), "a card", {"load": old, "bake": old}).save(path)
    main(["load", "--quick", "--json", str(path)])
    new = Record.load(path)
    assert (new.device, new.groups["bake"], new.groups["load"].rows, new.groups["load"].quick) == (
        "a card",
        old,
        [],
        True,
    )


@pytest.mark.parametrize("text", ['{"machine": "another", "device": "", "groups": {}}', "[]", "notes"])
def test_a_file_that_is_not_this_machine_s_record_is_left_alone(text, tmp_path):
    (path := tmp_path / "rows.json").write_text(text)
    with pytest.raises(SystemExit):
        main(["load", "--quick", "--json", str(path)])
    assert path.read_text() == text


def test_the_page_is_current():
    assert page.PAGE.read_text(encoding="utf-8") == page.render(page.load()), "run python -m benchmarks.page"


def test_the_page_shows_every_miss():
    records = page.load()
    rows = [row for record in records.values() for result in record.groups.values() for row in result.rows]
    tables = "".join(line for line in page.render(records).splitlines() if line.startswith("|"))
    assert tables.count("**") == 2 * sum(row.met is False for row in rows)


def test_the_page_shows_defeats_pictures_and_which_groups_were_quick(tmp_path):
    rows = [speed_row("a: won", 1, 2, "Recast", 1), speed_row("a: lost", 4, 2, "Recast"), Row("a: aside", 1)]
    groups = {"bake": Result(False, 1, rows, []), "load": Result(True, 1, [], ["Skipped."])}
    (tmp_path / "bake.png").touch()
    text = page.render({"CPU": Record("a machine", "", groups)}, tmp_path)
    assert "|---|---|---|\n| a | 1 s (2 s, 2x speed) | 4 s (2 s, 0.5x speed) |\n" in text
    assert (text.count("!["), text.count("![bake](images/bake.png)")) == (1, 1)
    assert "Its figures for `load` are from a `--quick` run" in text
    assert "Skipped." in text
    assert "Not measured: `rays`." in text
