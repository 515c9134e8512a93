import inspect
import math
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from PIL import Image

import navai
from tests import scenes
from tests.cli.conftest import write_obj


@pytest.mark.slow
def test_the_module_runs_as_a_command_and_knows_its_version():
    done = subprocess.run([sys.executable, "-P", "-m", "navai", "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"navai {metadata.version('navai')}\n", "")


def test_with_no_arguments_it_lists_the_commands(run):
    result = run("")
    assert result.status == 0
    assert all(command in result.out for command in ("bake", "path", "explain", "simulate"))


@pytest.mark.parametrize("command", ["bake", "path", "explain", "simulate"])
def test_every_argument_of_loading_and_baking_is_an_option(run, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    names = {*inspect.signature(navai.load_level).parameters, *inspect.signature(navai.bake).parameters}
    text = run(f"{command} --help").out
    only_in_python = {"source", "level", "progress", "executor"}
    assert [name for name in names - only_in_python if name.replace("_", "-") not in text] == []


@pytest.mark.parametrize("suffix", [".nav", ".bin", ".glb", ".obj"])
def test_bake_writes_the_floor_less_the_agents_radius(run, suffix):
    for _ in range(2):  # The second time, over the first.
        result = run(f"bake floors.obj --exclude Part1 --agent-radius 0.5 -o out{suffix} --json")
        assert (result.status, result.err) == (0, "")
    assert result.data["area"] == pytest.approx(19 * 9, rel=0.05)
    assert navai.NavMesh.load(f"out{suffix}").area == pytest.approx(19 * 9, rel=0.05)


@pytest.mark.parametrize(
    ("options", "area"),
    [
        ("--include Part0 --scale 2", 39.2 * 19.2),
        ("--bounds -10,-1,-5,0,1,5", 9.2 * 9.2),
        ("--reachable-from 13,0.6,0 --threads 1", 5.2 * 9.2),
        ("--max-climb 0.7 --mode tiled --tile-size 8", 25.2 * 9.2),
    ],
)
def test_options_reach_the_library(run, options, area):
    assert run(f"bake floors.obj {options} --json").data["island_areas"] == pytest.approx([area], rel=0.06)


@pytest.mark.parametrize("exact", ["", "--exact"])
def test_a_path_between_negative_points_on_a_saved_navmesh_is_straight(run, exact):
    run("bake floors.obj -o floors.nav")
    data = run(f"path floors.nav --from -8,0,-4 --to -2,-0.1,4 --json {exact}").data
    assert (data["status"], data["complete"], data["explanation"]) == ("complete", True, None)
    assert data["length"] == pytest.approx(math.hypot(6, 8), abs=0.01)


def test_an_incomplete_path_is_a_status_whose_advice_can_be_pasted_back(run):
    line = "path floors.obj --from 0,0,0 --to 13,0.6,0"
    result = run(line)
    assert (result.status, result.err) == (0, "")
    assert "unreachable" in result.out
    climb = run(line, "--json").data["explanation"]["advice"]["max_climb"]
    assert f"--max-climb {climb:g}" in result.out
    assert run(line, "--max-climb", climb, "--json").data["complete"]


@pytest.mark.parametrize(
    ("question", "reason"),
    [("--at 0,0,0", "on_mesh"), ("--at -9.9,0,0", "near_ledge"), ("--from 0,0,0 --to 13,0.6,0", "high_step")],
)
def test_explain_names_the_cause(run, question, reason):
    assert run(f"explain floors.obj {question} --json").data["reason"] == reason


@pytest.mark.parametrize(
    "line", ["bake", "path --from 900,0,0 --to 0,0,0", "explain --at 0,50,0", "explain --from 0,0,0 --to 13,1,0"]
)
def test_each_command_draws_a_picture_beside_valid_json(run, line):
    assert run(f"{line} floors.obj --picture a.png --picture-size 150 --json").data["picture"] == "a.png"
    with Image.open("a.png") as image:
        assert image.format == "PNG"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("bake missing.glb", "missing.glb"),
        ("bake .", "a folder"),
        ("bake", "LEVEL"),
        ("roast floors.obj", "roast"),
        ("bake floors.obj --agent-radius -1", "--agent-radius must be"),
        ("bake floors.obj --agent-radius nan", "--agent-radius must be"),
        ("bake floors.obj --up x", "--up"),
        ("bake floors.obj --flip", "--flip"),
        ("bake floors.obj --bounds 1,2,3", "6 numbers"),
        ("bake floors.obj -o floors.obj", "it is the input"),
        ("bake floors.obj -o out.txt", ".nav"),
        ("bake missing.glb -o nowhere/out.nav", "nowhere does not exist"),
        ("bake missing.glb --picture nowhere/out.png", "nowhere does not exist"),
        ("bake floors.obj --picture out.jpg", ".png"),
        ("path floors.obj --from 1,2 --to 0,0,0", "3 numbers"),
        ("path floors.obj --from 1,2,inf --to 0,0,0", "3 numbers"),
        ("path floors.nav --from 0,0,0 --to 1,0,0 --scale 1 --max-drop 0", "--scale, --max-drop cannot apply"),
        ("explain floors.obj --from 0,0,0", "either --at"),
        ("explain floors.obj --at 0,0,0 --to 0,0,0", "either --at"),
        ("simulate floors.obj --zombies -1", "--zombies"),
        ("simulate floors.obj --seconds nan", "--seconds"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, line, words):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    plain, as_json = run(line), run(line, "--json")
    assert plain.status == as_json.status != 0
    assert (plain.out, len(plain.err.splitlines())) == ("", 1)
    assert words in plain.err
    assert words in as_json.data["error"]
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


@pytest.mark.posix("symbolic links")
def test_neither_a_link_to_the_input_nor_a_gltf_buffer_is_overwritten(run):
    Path("alias.obj").symlink_to("floors.obj")
    Path("buffer.bin").write_bytes(b"vertices")
    assert "it is the input" in run("bake floors.obj -o alias.obj").err
    assert "buffer" in run("bake floors.obj -o buffer.bin").err
    assert Path("buffer.bin").read_bytes() == b"vertices"


def test_a_warning_is_one_line_on_stderr_and_is_in_the_json(run):
    result = run("simulate floors.obj --zombies 400 --seconds 0 --json")
    assert result.status == 0
    assert result.err == f"navai: warning: {result.data['warnings'][0]}\n"
    assert "--agent-radius" in result.err


@pytest.mark.slow
@pytest.mark.posix("sending Ctrl-C to one process")
def test_a_long_bake_reports_progress_and_stops_quietly_at_ctrl_c(run, monkeypatch, ctrl_c):
    write_obj("plain.obj", scenes.floor(0, 0, 1500, 1500))
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    command = [sys.executable, "-P", "-m", "navai", "bake", "plain.obj", "--threads", "1", "-o", "plain.nav"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        shown = b""
        while b"Baking" not in shown and process.poll() is None:
            shown += process.stderr.read1()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=20)
    assert (process.returncode, out) == (130, b"")
    assert b"Traceback" not in err
    assert not Path("plain.nav").exists()


def test_further_sizes_are_baked_into_the_file(run):
    run("bake floors.obj -o floors.nav --sizes", "ogre=1.1,3.2 rat=0.15,0.3")
    sizes = navai.NavMesh.load("floors.nav").sizes
    assert {name: each.agent_radius for name, each in sizes.items()} == {"default": 0.4, "ogre": 1.1, "rat": 0.15}
