import enum
import os
from typing import Literal

import pydantic
import pytest
from imgui_bundle import imgui

import navai
from navai.behaviours import Guard
from tests.world.stage import empty_world


class Mood(enum.Enum):
    CALM = "calm"
    CROSS = "cross"


class Cook(navai.AgentBehaviour):
    class Settings(navai.Settings):
        patience: float = navai.setting(3.0, 0.5, 10, unit="%", doc="How long it waits.")
        pans: int = navai.setting(2, 1, 9)
        heat: float = 1.0
        sings: bool = False
        dish: str = "soup"
        course: Literal["first", "second"] = "first"
        mood: Mood = Mood.CALM
        stove: tuple[float, float] = (1.0, 2.0)

        @pydantic.model_validator(mode="after")
        def _enough_pans(self):
            if self.pans < 2 and self.sings:
                raise ValueError("a singer needs two pans")
            return self

    stirs = navai.column("int16")

    def draw_widgets(self, agents):
        if imgui.button("Stir"):
            agents.stirs += 1
        if imgui.button("Spill"):
            imgui.begin_child("left open")
            raise KeyError("spilt")


@pytest.fixture
def tuning(drive, watch):
    driver = drive(watch[0])
    driver.show("Tuning")
    return driver, watch[1].behaviour.settings


@pytest.fixture
def kitchen(drive):
    world = empty_world()
    cook = world.spawn((0, 0, 0), Cook())
    driver = drive(world)
    driver.show("Tuning")
    return driver, cook


def test_dragging_the_vision_range_changes_what_a_guard_detects(tuning, watch):
    (driver, settings), (_, guard, _) = tuning, watch
    driver.drag("vision.walk.range", 0.4)
    assert 0 < settings.vision.walk.range < 5
    driver.play(2)
    assert guard.awareness == 0
    driver.drag("vision.walk.range", 0.9)
    driver.play(2)
    assert guard.state == "in_combat"


def test_a_whole_drag_is_one_thing_to_undo_and_redo_and_reset_goes_back_to_the_start(tuning):
    driver, settings = tuning
    driver.drag("vision.walk.range", 0.9)
    far = settings.vision.walk.range
    driver.type("suspicion", "0.25")
    assert "unsaved" in driver.texts()
    seen = []
    for label in ("Undo", "Undo", "Redo", "Redo", "Reset", "Undo"):
        driver.click(label)
        seen.append((settings.vision.walk.range, settings.suspicion))
    assert seen == [(far, 0.5), (20, 0.5), (far, 0.5), (far, 0.25), (20, 0.5), (far, 0.25)]
    driver.click("suspicion", button=1)
    assert (settings.vision.walk.range, settings.suspicion) == (far, 0.5)


def test_every_kind_of_setting_in_a_users_behaviour_has_a_widget(kitchen):
    driver, cook = kitchen
    for label, text in {"patience": "0.75", "pans": "7", "heat": "-40", "dish": "stew", "stove": "[3, 4]"}.items():
        driver.type(label, text)
    driver.click("sings")
    driver.choose("course", 1)
    driver.choose("mood", 1)
    wanted = Cook(patience=0.75, pans=7, heat=-40, dish="stew", stove=(3, 4), sings=True, course="second", mood="cross")
    assert cook.behaviour.settings == wanted.settings
    assert not driver.panels.errors  # Although "0" and "[3," were typed on the way.


@pytest.mark.parametrize(("label", "text", "words"), [("patience", "-2", "patience"), ("pans", "1", "two pans")])
def test_a_bad_value_is_refused_with_a_message_and_pauses_the_world(kitchen, label, text, words):
    driver, cook = kitchen
    driver.click("sings")
    driver.type(label, text)
    assert words in driver.panels.errors[0]
    assert driver.panels.paused
    assert cook.behaviour.settings == Cook(sings=True).settings
    driver.click("Dismiss")
    assert not driver.panels.errors


def test_a_behaviour_adds_widgets_and_the_panel_outlives_their_errors(kitchen):
    driver, cook = kitchen
    driver.click("Stir")
    driver.click("Spill")
    assert driver.panels.errors == ("KeyError: 'spilt'",)
    driver.type("pans", "5")
    assert cook.behaviour.settings.pans == 5
    driver.click("Try again")
    driver.click("Stir")
    assert cook.stirs == 2


def test_a_saved_file_is_reloaded_when_edited_and_a_broken_one_changes_nothing(tuning, tmp_path, monkeypatch):
    driver, settings = tuning
    monkeypatch.chdir(tmp_path)
    driver.type("suspicion", "0.25")
    driver.click("Save")
    file, other = tmp_path / "guard.toml", Guard()
    other.settings.load(file)
    assert other.settings.suspicion == 0.25
    assert "unsaved" not in driver.texts()

    driver.type("alert_radius", "3")
    file.write_text("suspicion = 0.75\n")
    driver.frame(5)
    assert (settings.suspicion, settings.alert_radius) == (0.75, 15)
    driver.click("Undo")
    assert (settings.suspicion, settings.alert_radius) == (0.25, 3)

    file.write_text("suspicion = 7\n")
    driver.frame(5)
    assert "suspicion" in driver.panels.errors[0]
    assert (settings.suspicion, settings.alert_radius) == (0.25, 3)


def test_a_file_can_be_watched_from_code(tuning, tmp_path):
    driver, settings = tuning
    file = tmp_path / "mine.toml"
    file.write_text("suspicion = 0.1\n")
    driver.panels.watch(settings, file)
    assert settings.suspicion == 0.1
    file.write_text("suspicion = 0.2\n")
    os.utime(file, (1, 1))
    driver.show("Time")
    driver.frame(3)
    assert settings.suspicion == 0.2
    with pytest.raises(navai.FileError):
        driver.panels.watch(settings, tmp_path / "missing.toml")


def test_tuning_follows_the_selection_and_can_be_copied_to_other_instances(tuning, watch):
    (driver, first), world = tuning, watch[0]
    driver.panels.selection = second = world.spawn((3, 0, 0), Guard())
    driver.type("suspicion", "0.25")
    assert (first.suspicion, second.behaviour.settings.suspicion) == (0.5, 0.25)
    driver.click("Copy to all")
    assert first.suspicion == 0.25
