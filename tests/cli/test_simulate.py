import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests import scenes
from tests.cli.conftest import COURTYARD, write_obj

# Each level's options, and the heights between which its playable floor lies.
CORPUS = {
    "bridge.obj": ("--agent-radius 0.15 --agent-height 0.7 --max-climb 0.3", -1, 5),
    # Its mirrored blocks and bridges are inside out, and its props are not.
    "bridges.glb": (
        "--flip --include block-grass-large* --include platform* --agent-radius 0.1 --agent-height 0.5 "
        "--max-climb 0.3 --cell-size 0.05",
        -0.5,
        2.5,
    ),
    "dive_arena.glb": ("", -8, -2),
    "dungeon.obj": ("", -1, 21),
    "nav_test.obj": ("--agent-radius 0.6 --agent-height 2 --max-climb 0.9", -5, 16),
    "proto_level.glb": ("--max-climb 0.6", 0, 9),
    "redeclipse_auster.obj": ("--scale 0.125 --max-climb 0.55", 38, 43),
    "tower_meshopt.glb": ("--agent-radius 0.1 --agent-height 0.5 --max-climb 0.2", 0, 12),
    "truck_town/town_model.gltf": ("--exclude OuterGround*", -2, 16),
    "undulating.obj": ("", -5, 5),
    "zdm2.glb": ("", -9, 0),
}


@pytest.mark.slow
def test_a_run_depends_on_its_seed_and_not_on_its_threads(run):
    line = "simulate floors.obj --zombies 20 --guards 2 --seconds 2 --json"
    first, again, other = (run(f"{line} {more}").data for more in ("--threads 1", "--threads 2", "--seed 1"))
    assert first["state_hash"] == again["state_hash"] != other["state_hash"]
    assert first["steps"] == 120
    assert {name: census["count"] for name, census in first["behaviours"].items()} == {"Zombie": 20, "Guard": 2}
    assert first["state_hash"] in run(line.removesuffix("--json")).out


def test_a_player_who_is_caught_starts_again(run):
    Path("still.toml").write_text('level = "floors.obj"\n[player]')  # One who roams may dodge for a long time.
    player = run("simulate still.toml --zombies 20 --seconds 30 --json").data["player"]
    assert player["times_caught"] >= 2
    assert player["damage"] >= 100 * player["times_caught"]


def test_the_player_starts_where_the_level_says(run):
    data = run("simulate --seconds 0 --json", COURTYARD).data
    assert data["player"]["position"] == pytest.approx([-21.5, 0, 0], abs=0.05)


def test_the_player_starts_in_a_room_rather_than_on_its_larger_roof(run):
    write_obj("house.obj", scenes.flipped(scenes.box((0, 0, 0), (12, 3, 12))), scenes.floor(-4, -4, 16, 16, 3.2))
    assert run("simulate house.obj --seconds 0 --json").data["player"]["position"][1] == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("scale", [1, 0.1])
def test_a_player_left_alone_walks_at_a_pace_that_suits_their_size(run, scale):
    sizes = f"--scale {scale} --agent-radius {0.4 * scale} --agent-height {1.8 * scale} --max-climb {0.4 * scale}"
    player = run(f"simulate floors.obj {sizes} --zombies 0 --guards 0 --seconds 10 --json").data["player"]
    assert 1.5 < player["distance"] / 10 / scale <= 2.5
    assert player["damage"] == 0


def test_every_corpus_level_has_its_options(corpus):
    folder = corpus / "levels"
    levels = [file for file in folder.rglob("*") if file.suffix in (".glb", ".gltf", ".obj")]
    assert {str(file.relative_to(folder)) for file in levels if file.parent.name != "reference"} == set(CORPUS)


@pytest.mark.slow
@pytest.mark.parametrize("name", CORPUS)
def test_a_horde_runs_on_the_playable_floor_of_a_level_made_by_others(run, corpus, name):
    options, lowest, highest = CORPUS[name]
    line = f"simulate --zombies 500 --guards 8 --seconds 1 --picture a.png --picture-size 160 --json {options}"
    data = run(line, corpus / "levels" / name).data
    assert not any("room for" in warning for warning in data["warnings"])
    assert lowest <= data["player"]["position"][1] <= highest
    assert data["player"]["distance"] > 0
    assert data["behaviours"]["Zombie"]["move_statuses"]["moving"] > 400
    assert data["events"]["unreachable"] == 0
    with Image.open("a.png") as image:
        red, green, blue = np.asarray(image, int)[:, :160].T
    assert np.count_nonzero(green > np.maximum(red, blue) + 25) > 200


@pytest.mark.slow
def test_a_saved_scenario_plays_as_the_options_did_and_options_override_it(run):
    first = run("simulate floors.obj --zombies 5 --guards 1 --seed 4 --max-climb 0.7 --seconds 1 --save a.toml --json")
    again, other = (run(f"simulate a.toml --seconds 1 --json {more}").data for more in ("", "--seed 5 --zombies 2"))
    assert first.data["state_hash"] == again["state_hash"]
    assert (other["seed"], other["behaviours"]["Zombie"]["count"]) == (5, 7)
    line = "path a.toml --from 0,0,0 --to 13,0.6,0 --json"
    assert (run(line).data["complete"], run(f"{line} --max-climb 0.3").data["complete"]) == (True, False)


@pytest.mark.slow
def test_a_behaviour_of_the_user_s_own_is_found_only_once_it_is_imported(run, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("my_moles.py").write_text(
        "import navai\nclass Mole(navai.AgentBehaviour):\n  digging = navai.State(initial=True)"
    )
    Path("a.toml").write_text('level = "floors.obj"\n[[agents]]\nbehaviour = "Mole"\ncount = 3')
    assert "--import" in run("simulate a.toml").err
    assert "Mole: 3 digging" in run("simulate a.toml --seconds 0.1 --import my_moles.py --picture a.png").out
    assert list(run("simulate floors.obj --seconds 0 --spawn Mole=2 --json").data["behaviours"]) == ["Mole"]
    Path("my_slip.py").write_text("\n1 / 0")
    assert "ZeroDivisionError at my_slip.py, line 2" in run("simulate a.toml --import my_slip").err
