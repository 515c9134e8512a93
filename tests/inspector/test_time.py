import pytest
from imgui_bundle import imgui

import navai
from navai.behaviours import Guard, Zombie
from navai.inspector import Panels
from tests.world.stage import STEP, add_player, empty_world, run_until


class Fragile(navai.AgentBehaviour):
    class Settings(navai.Settings):
        share: float = navai.setting(1.0, 0, 10)

    def update(self, agents, dt):
        agents.max_speed = 1 / self.settings.share


def hashes_over(driver, seconds):
    world, hashes = driver.panels.world, {}
    for _ in range(round(seconds / STEP)):
        driver.play(STEP)
        hashes[world.time] = world.state_hash()
    return hashes


def timed(drive, subject, **options):
    driver = drive(subject, **options)
    driver.show("Time")
    return driver


def test_pause_step_and_speed_govern_a_loop_that_the_host_owns(drive, watch):
    world = watch[0]
    driver = timed(drive, world)
    driver.play(1)
    assert world.time == pytest.approx(1, abs=1.01 * STEP)
    driver.click("Pause")
    start = world.time
    driver.play(1)
    assert world.time == start
    driver.click("Step")
    driver.play(1)
    assert world.time == pytest.approx(start + STEP)
    driver.click("Play")
    driver.type("speed", "0.25")
    driver.play(2)
    assert world.time == pytest.approx(start + STEP + 0.5, abs=1.01 * STEP)


def test_being_inspected_does_not_change_a_run(drive):
    def hash_after(inspected):
        world = empty_world(seed=2)
        world.spawn_many([(0, 0, -6), (2, 0, -6)], Guard())
        add_player(world, (0, 0, 2))
        driver = drive(world) if inspected else None
        for title in ("Agents", "Tuning", "Mind", "Time", "Profile") * 2:
            world.step(0.3)
            if driver:
                driver.panels.selection = "guard"
                driver.show(title)
        return world.state_hash()

    assert hash_after(inspected=True) == hash_after(inspected=False)


def test_scrubbing_restores_the_hash_both_ways_and_the_run_repeats(drive, watch):
    world = watch[0]
    driver = timed(drive, world)
    hashes = hashes_over(driver, 4)
    end = world.time
    driver.drag("timeline", 0.2)
    assert driver.panels.paused
    assert world.time == pytest.approx(1, abs=0.15)
    assert world.state_hash() == hashes[world.time]
    driver.drag("timeline", 0.99)
    assert (world.time, world.state_hash()) == (end, hashes[end])
    driver.click("Back")
    assert end - 0.11 < world.time < end
    driver.drag("timeline", 0.1)
    driver.click("Play")
    assert hashes_over(driver, 3).items() <= hashes.items()


@pytest.mark.parametrize("tune_first", [False, True])
def test_rewinding_and_tuning_gives_another_future(drive, watch, tune_first):
    world, guard, _ = watch
    driver = timed(drive, world)
    driver.play(4)
    assert guard.state == "in_combat"

    def tune():
        driver.show("Tuning")
        driver.type("vision.walk.range", "5")

    def rewind():
        driver.show("Time")
        driver.drag("timeline", 0.05)

    for act in (tune, rewind) if tune_first else (rewind, tune):
        act()
    driver.panels.paused = False
    driver.play(3)
    assert (guard.state, guard.awareness) == ("idle", 0)
    timeline = driver.session.timeline
    assert timeline.times[-1] <= world.time
    assert not timeline.marks.present("detection", 0, 10, 5).any()


def test_without_keep_tuning_settings_go_back_too(drive, watch):
    world, guard, _ = watch
    driver = timed(drive, world)
    hashes = hashes_over(driver, 1)
    driver.click("Keep tuning")
    driver.show("Tuning")
    driver.type("suspicion", "0.9")
    driver.show("Time")
    driver.drag("timeline", 0.05)
    assert (guard.behaviour.settings.suspicion, world.state_hash()) == (0.5, hashes[world.time])


def test_events_are_marked_where_they_happened(drive, watch):
    world, guard, _ = watch
    marks = drive(world).session.timeline.marks
    run_until(world, lambda: guard.state == "in_combat", 10)
    assert marks.present("detection", 0, 10, 10).nonzero()[0].tolist() == [int(world.time)]


@pytest.mark.parametrize("memory", [0, 100, 600_000])
def test_the_past_is_kept_within_its_memory(memory):
    world = empty_world()
    world.spawn_many(world.mesh.random_points(100, seed=1), Zombie())
    with Panels(world, memory=memory) as panels:
        timeline = panels._session.timeline
        for _ in range(20):
            world.step(1)
            assert sum(timeline.snapshots.at(index).size for index in range(len(timeline.times))) <= memory
        timeline.go_to(0)
    assert (10 < world.time < 19) if memory > 100 else world.time == pytest.approx(20)


def test_a_breakpoint_stops_on_the_very_step_and_selects_the_agent(drive, watch):
    world, guard, _ = watch
    driver = timed(drive, world)
    driver.click("break")
    driver.click("investigating")
    driver.panels.speed = 8
    driver.play(2)
    assert (driver.panels.paused, driver.panels.selection) == (True, guard)
    assert (guard.state, guard.time_in_state) == ("investigating", 0)
    assert "entered investigating (suspicious)" in driver.texts()


def test_an_error_in_a_behaviour_pauses_the_hosts_loop_and_can_be_tuned_away(drive, caplog):
    world = empty_world()
    agent = world.spawn((0, 0, 0), Fragile(share=0))
    driver = drive(world)
    driver.play(1)
    assert driver.panels.paused
    assert world.time < 0.2
    assert "Fragile.update raised ZeroDivisionError" in driver.texts()
    assert "1 / self.settings.share" in caplog.text
    driver.show("Tuning")
    driver.type("share", "4")
    driver.panels.paused = False
    driver.play(1)
    assert agent.max_speed == 0.25

    driver.panels.close()
    agent.behaviour.settings.share = 0
    with pytest.raises(navai.BehaviourError):
        world.step(1)


@pytest.mark.slow
def test_a_recording_is_scrubbed_left_for_other_settings_and_rejoined(drive, watch, tmp_path):
    world, hashes = watch[0], {}
    with world.record(tmp_path / "run.recording", keyframe_every=50):
        for _ in range(120):
            world.step(STEP)
            hashes[world.time] = world.state_hash()
    replay = navai.Replay(tmp_path / "run.recording")
    driver, played = timed(drive, replay), replay.world
    for share in (0.75, 0.1):
        driver.drag("timeline", share)
        assert replay.step == pytest.approx(120 * share, abs=1)
        assert played.state_hash() == hashes[played.time]

    driver.show("Tuning")
    driver.type("vision.walk.range", "5")
    driver.panels.paused = False
    driver.play(3.3)
    assert played.agents[0].state == "idle"

    driver.show("Time")
    driver.click("Rejoin the recording")
    driver.click("Discard")  # The tuning.
    driver.click("Play")
    driver.play(2)
    assert (replay.step, driver.panels.paused, played.state_hash()) == (120, True, world.state_hash())


def test_with_no_past_kept_the_timeline_shows_events_and_offers_no_rewinding(drive, watch, monkeypatch):
    driver, lanes = timed(drive, watch[0], memory=0), {}
    driver.play(6)
    monkeypatch.setattr(imgui, "plot_histogram", lambda name, marks, *_: lanes.update({name: marks}))
    driver.frame()
    assert lanes["##detection"].any()
    driver.click("Back")
    driver.drag("timeline", 0.1)
    assert not driver.panels.paused
