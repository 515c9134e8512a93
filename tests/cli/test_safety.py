"""No command replaces its input, obeys a name or ends in a traceback."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import navai
from navai.debug import Picture

LINKS = pytest.mark.posix("symbolic links")


@pytest.fixture
def textured(run):
    """A scenario whose glTF level has a buffer and a texture beside it."""
    Path("floor.bin").write_bytes(np.array([(0, 0, 0), (0, 0, 9), (9, 0, 0)], "<f4").tobytes())
    Image.new("RGB", (2, 2)).save("wood.png")
    level = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "floor.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "images": [{"uri": "wood.png"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    }
    Path("a.gltf").write_text(json.dumps(level))
    Path("a.toml").write_text('level = "a.gltf"\n[player]')


def files():
    return {file: file.read_bytes() for file in Path().iterdir() if file.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "bake obj.toml -o floors.obj",
        "bake nav.toml -o a.nav",
        "bake a.toml -o floor.bin",
        "bake a.gltf --picture wood.png -o new.nav",
        "simulate a.toml --seconds 0 --picture wood.png --save new.toml",
        "explain a.toml --at 1,0,1 --picture wood.png",
        pytest.param("bake floors.obj -o new.nav --picture link.png", marks=LINKS),
        pytest.param("simulate floors.obj --seconds 0 --import my_plain.py --picture code.png", marks=LINKS),
    ],
)
def test_no_output_replaces_an_input_or_another_output(run, textured, monkeypatch, line):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "my_plain", raising=False)
    navai.bake("a.gltf").save("a.nav")
    Path("obj.toml").write_text('level = "floors.obj"')
    Path("nav.toml").write_text('level = "a.nav"')
    Path("my_plain.py").write_text("PLAIN = True")
    for link, target in (("link.png", "new.nav"), ("code.png", "my_plain.py")):
        if link in line:
            Path(link).symlink_to(target)
    before, done = files(), run(line)
    assert (done.status, "choose another name" in done.err) == (1, True)
    assert files() == before


def test_a_picture_does_not_replace_its_level_s_texture(textured):
    with pytest.raises(navai.FileError, match="it is the input"):
        Picture(navai.bake("a.gltf"), size=100).save("wood.png")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["bake", "sweep --seeds 1 --seconds 0.02 --workers 1 --picture-size 100"])
def test_only_the_option_lets_a_level_read_outside_its_folder(run, textured, command):
    Path("mod").mkdir()
    Path("mod/a.gltf").write_text(Path("a.gltf").read_text().replace("floor.bin", "../floor.bin"))
    shutil.copy("wood.png", "mod")
    Path("mod/a.toml").write_text('level = "a.gltf"\nloading.allow_outside = true\n[player]')
    assert "--allow-outside" in run(f"{command} mod/a.toml").err
    assert run(f"{command} mod/a.toml --allow-outside").status == 0


@pytest.mark.parametrize("rest", ["", "count = 1\nat = [0, 0, 90]", "patrol = 'none'"])
def test_a_name_reaches_the_terminal_as_text(run, rest):
    name = json.dumps("[red]\x1b]0;title\x07\x9b2J\r\x00\u202e[/x]")
    groups = f"[[agents]]\nbehaviour = {name}\nteam = {name}\n{rest}"
    Path("a.toml").write_text(f'level = "floors.obj"\n[behaviours.{name}]\nclass = "Guard"\n{groups}')
    done = run("simulate a.toml --seconds 0.05 --picture a.png --picture-size 100")
    assert (done.out + done.err).replace("\n", "").isprintable()
    assert ("[red]\\x1b]0;title" in done.out and "[/x]" in done.out) or "no route" in done.err


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("raise SystemExit(0)", 1, "raised SystemExit"),
        ("class Odd(navai.AgentBehaviour):\n def __init__(self): {}['key']", 1, "making Odd raised KeyError"),
        ("class Odd(navai.AgentBehaviour):\n def update(self, agents, dt): raise KeyboardInterrupt", 130, ""),
    ],
)
def test_a_user_s_code_ends_in_a_message(run, monkeypatch, code, status, words):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "my_odd", raising=False)
    Path("my_odd.py").write_text(f"import navai\n{code}")
    done = run("simulate floors.obj --import my_odd.py --spawn Odd=1 --seconds 1")
    assert (done.status, words in done.err) == (status, True)


@pytest.mark.parametrize(
    ("error", "words"),
    [(PermissionError(13, "Permission denied", "x"), "cannot use x"), (MemoryError(), "memory"), (KeyError(1), "line")],
)
def test_any_failure_is_one_line(run, monkeypatch, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr(navai.NavMesh, "report", fail)
    done = run("bake floors.obj --json")
    assert (done.status, done.err.count("\n"), words in done.data["error"]) == (1, 1, True)


def test_an_option_that_cannot_apply_is_refused(run):
    assert run("bake floors.obj -o a.nav").status == 0
    Path("a.toml").write_text('level = "a.nav"\n[player]')
    for line in (
        "bake a.nav --picture-size 300",
        "bake a.nav --scheduler none",
        "sweep a.toml --workers 1 --scheduler none",
    ):
        done = run(line)
        assert (done.status, "apply" in done.err) == (2, True)
