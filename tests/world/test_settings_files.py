import tomllib
from pathlib import Path

import pydantic
import pytest

import navai
from navai.behaviours import Guard
from tests.world.stage import empty_world

SAMPLE = Path(__file__).parents[1] / "data/guard-version-1.toml"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "guard.toml"


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_version_1_file_loads_however_an_editor_saved_it(file, encoding, ending):
    file.write_text(SAMPLE.read_text(), encoding, newline=ending)
    settings = Guard(holding_distance=9).settings
    settings.load(file)
    assert (repr(settings.investigation_time), settings.agent.speed, settings.vision.crouch.range) == ("5.0", 2.5, 9)
    assert settings.holding_distance == 4
    assert (settings.vision.crouch.horizontal_angle, settings.vision.crouch.radius) == (60, 0.5)


def test_loading_acts_on_a_running_world_and_on_groups_that_are_held():
    world, guard = empty_world(), Guard()
    agent, held = world.spawn((0, 0, 0), guard), guard.settings.vision.crouch
    guard.settings.load(SAMPLE)
    world.step(0.01)
    assert (agent.max_speed, held.range) == (2.5, 9)


def test_a_new_file_holds_every_value_with_its_meaning(file):
    settings = Guard(agent={"speed": 0.1 + 0.2}).settings
    settings.save(file)
    assert tomllib.loads(file.read_text()) == {"navai_settings": 1, **settings.model_dump(mode="json")}
    assert "# Top speed. (m/s)" in file.read_text()


def test_saving_keeps_comments_spelling_and_line_endings(file):
    file.write_text(SAMPLE.read_text(), newline="\r\n")
    settings = Guard().settings
    settings.load(file)
    settings.vision.crouch.range = 7
    settings.save(file)
    assert set(SAMPLE.read_text().replace("9.0", "7.0").splitlines()) <= set(file.read_text().splitlines())
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(b"\r\n")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "suspicion = 0.1",
        "agent.speed = 1\nsuspicion = 0.1\nvision.walk.range = 3\nagent.health = 4",
        "agent = { speed = 1 }\nvision = { walk = { range = 3 } }",
        "[vision.run]\nrange = 1\n[agent]\nspeed = 1\n[vision.walk]\nrange = 2\n[vision]\nrays_needed = 2",
        "[vision.run]\nrange = 1\n[agent]\nspeed = 1\n[vision.walk]\nrange = 2",
        "agent = 3",
    ],
)
def test_what_is_saved_over_any_layout_loads_again(file, text):
    file.write_text("# Mine.\n" + text)
    saved, loaded = Guard(agent={"speed": 7}).settings, Guard().settings
    saved.save(file)
    loaded.load(file)
    assert loaded == saved
    assert "# Mine." in file.read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("suspiscion = 0.2", "did you mean 'suspicion'"),
        ("[vision.walk]\nrnage = 3", "in vision, in walk, there is no setting 'rnage'; did you mean 'range'"),
        ("[agent]\nspeed = -1", "speed cannot be -1"),
        ("[agent]\nspeed = true", "it should be a number"),
        ("[agent]\nspeed = nan", "speed cannot be nan"),
        ("[agent]\nspeed = 2,5", "not valid TOML.*line 3"),
        ("navai_settings = 2", "upgrade navai"),
        ("navai_settings = '1'", "must be a whole number"),
        ("suspicion =\u00a00.2", "xa0"),
    ],
)
def test_a_wrong_file_is_explained_and_changes_nothing(file, text, words):
    file.write_text("holding_distance = 1\n" + text, "utf-8")
    settings = Guard(holding_distance=9).settings
    with pytest.raises(navai.FileError, match=f"guard.toml.*{words}"):
        settings.load(file)
    assert settings == Guard(holding_distance=9).settings


@pytest.mark.parametrize("text", ["[project]\nname = 'game'", "not TOML", "navai_settings = 2"])
def test_a_file_that_holds_something_else_is_not_overwritten(file, text):
    file.write_text(text)
    with pytest.raises(navai.FileError, match="left as it was"):
        Guard().settings.save(file)
    assert file.read_text() == text


def test_linked_optional_and_listed_values_survive_a_round_trip(file):
    class Own(navai.Settings):
        low: float = 1
        high: float = 2
        name: str | None = None
        tint: tuple[float, float] = (0, 1)
        stance: navai.Stance = navai.Stance.WALK

        @pydantic.model_validator(mode="after")
        def ordered(self):
            if self.low > self.high:
                raise ValueError("low is above high")
            return self

    saved, loaded = Own(low=5, high=6, tint=(1, 0), stance=navai.Stance.RUN), Own(name="old")
    saved.save(file)
    loaded.load(file)
    assert loaded == saved


class Purse(navai.Settings):
    coins: dict[str, int] = {"gold": 1, "tin": 2}  # noqa: RUF012, since pydantic copies it


class Bandit(navai.AgentBehaviour):
    class Settings(navai.Settings):
        names: tuple[str, ...] = ()
        limit: float | None = None
        purse: Purse = Purse()
        spare: Purse | None = None


def test_no_comment_is_lost_from_lists_tables_or_values_that_have_gone(tmp_path):
    text = 'names = [\n  "a#", # first\n  "b", # second\n]\nlimit = 3 # why three\n\n[purse.coins]\ngold = 1 # rare\n'
    (path := tmp_path / "bandit.toml").write_text(text)
    settings = Bandit().settings
    settings.load(path)
    settings.names, settings.limit, settings.purse.coins = ("a#", "c"), None, {"gold": 5}
    settings.save(path)
    assert {'  "a#", # first', '  "c", # second', "gold = 5 # rare", "# why three"} <= set(path.read_text().split("\n"))
    (loaded := Bandit().settings).load(path)
    assert loaded == settings


def test_an_emptied_dictionary_and_a_missing_group_are_restored():
    world, bandit = empty_world(), Bandit()
    world.spawn((0, 0, 0), bandit)
    bandit.settings.purse.coins = {}
    saved = world.snapshot()
    bandit.settings.purse.coins, bandit.settings.spare = {"iron": 1}, Purse()
    world.restore(saved)
    assert (bandit.settings.purse.coins, bandit.settings.spare) == ({}, None)


@pytest.mark.parametrize("values", [{1: 2}, {"agent": {1: 2}}, {"limit": True}])
def test_odd_names_and_flags_for_numbers_are_refused(values):
    with pytest.raises(navai.ArgumentError, match=r"no setting '1'|should be a number"):
        Bandit().settings.assign(values)


def test_a_string_that_looks_like_a_heading_is_left_alone(file):
    file.write_text('names = ["""a\n# b\n[c]\n"""]\n')
    (settings := Bandit().settings).load(file)
    settings.save(file)
    assert tomllib.loads(file.read_text())["names"] == ["a\n# b\n[c]\n"]
