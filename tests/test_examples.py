import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.cli import main

CHECKOUT = Path(__file__).parents[1]
COURTYARD = CHECKOUT / "examples/levels/courtyard.glb"


def test_the_first_example_finds_its_path_and_the_horde_catches_the_player(monkeypatch, capsys):
    monkeypatch.chdir(CHECKOUT)
    runpy.run_path("examples/first.py")
    path, ending = capsys.readouterr().out.splitlines()
    assert "COMPLETE" in path
    assert ending.startswith("Caught after")


@pytest.mark.slow
def test_the_streamed_world_keeps_its_chunks_and_its_people_round_the_player():
    walk = runpy.run_path(str(CHECKOUT / "examples/streamed_world.py"))["Walk"]()
    while walk.metres < 64:
        walk.frame()
    assert (len(walk.mesh.geometry), len(walk.world.agents)) == (25, 2001)
    assert walk.mesh.is_reachable(walk.player.position, walk.player.position + np.array([150, 0, 0]))
    assert walk.mesh.nearest((64, 0, 0)).distance > 30
    assert walk.mesh.nearest_points(walk.world.agents.position).distances.max() < 0.01


def test_every_marker_of_the_bundled_level_is_on_its_one_island():
    mesh = navai.bake(COURTYARD)
    level, report = mesh.level, mesh.report()
    points = np.vstack([spawn.position for spawn in level.spawn_points] + [r.points for r in level.routes.values()])
    assert mesh.nearest_points(points).distances.max() < 0.1
    assert (len(report.island_areas), report.doors, report.links, report.loose_links) == (1, 1, 1, ())
    assert mesh.area_costs["flowers"] == 4


@pytest.mark.slow
def test_the_command_line_page_runs_as_written(monkeypatch, tmp_path):
    page = (CHECKOUT / "docs/command-line.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(COURTYARD.parent, "examples/levels")
    commands, program = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    for command in commands.splitlines():
        assert main([*command.split()[1:], *["--picture-size", "100"] * ("--picture" in command)]) == 0
    exec(program, {})
    assert {file.name for file in tmp_path.glob("*.png")} == {"path.png", "run.png", "courtyard.png"}
