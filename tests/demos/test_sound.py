import time

import numpy as np
import pytest

pytest.importorskip("miniaudio")
pytest.importorskip("rapier3d")

import navai
from navai.demos.kit.player import PlayerEvent
from navai.demos.kit.sound import RATE, SOUNDS, Sound, _sound, synthesise


@pytest.fixture
def speaker(monkeypatch):
    """A `Sound` whose device is this test, and a function that returns its next seconds, shape (frames, 2)."""
    mixes = []
    monkeypatch.setattr(_sound, "open_device", lambda mix, _: mixes.append(mix) or mixes.clear)
    monkeypatch.setattr(_sound, "_synthesise_all", lambda: None)
    sound = Sound()
    return sound, lambda seconds: np.vstack([mixes[0](RATE // 50) for _ in range(round(seconds * 50))])


def loudness(samples):
    return np.sqrt((samples**2).mean(axis=0))


@pytest.mark.parametrize("name", SOUNDS)
def test_each_sound_has_body_and_headroom_and_neither_starts_nor_ends_with_a_click(name):
    samples = synthesise(name, 0)
    energy = np.cumsum(samples.astype(float) ** 2)
    first, last = np.searchsorted(energy / energy[-1], (0.05, 0.95))
    power = np.abs(np.fft.rfft(samples)) ** 2
    assert 0.1 < np.abs(samples).max() < 0.8
    assert (last - first) / RATE > 0.02
    assert abs(samples.mean()) < 0.01
    assert power[np.fft.rfftfreq(len(samples), 1 / RATE) > 150].sum() > 0.1 * power.sum(), "lost on a small speaker"
    if name != "alarm":
        assert max(abs(samples[0]), np.abs(samples[-8:]).max()) < 0.01


def test_the_players_events_are_sounds_and_variants_differ():
    assert set(PlayerEvent) <= set(SOUNDS)
    assert not np.array_equal(synthesise("footstep", 0)[:999], synthesise("footstep", 1)[:999])


def test_a_sound_in_the_head_comes_out_unchanged_and_then_ends(speaker):
    sound, hear = speaker
    sound.play("refusal")
    heard, wanted = hear(0.4), synthesise("refusal", 0)
    assert np.abs(heard[: len(wanted)] - wanted[:, None]).max() < 1e-6
    assert not hear(0.1).any()


def test_a_sound_is_louder_in_the_nearer_ear_and_half_as_strong_at_twice_the_distance(speaker):
    sound, hear = speaker

    def heard(at, yaw):
        sound.listen((0, 0, 0), yaw)
        sound.play("refusal", at)
        return loudness(hear(0.4))

    left, right = heard((5, 0, 0), yaw=0)
    assert right > 3 * left > 0
    assert heard((0, 0, -5), yaw=-90) == pytest.approx((right, left), rel=1e-3)
    assert heard((10, 0, 0), yaw=0) == pytest.approx((left / 2, right / 2), rel=1e-3)
    assert (heard((0, 0, 5), yaw=0) < heard((0, 0, -5), yaw=0)).all()


def test_pitch_moves_the_note(speaker):
    sound, hear = speaker
    sound.play("hit_marker", pitch=1.5)
    assert np.abs(np.fft.rfft(hear(0.1)[:, 0])).argmax() * 10 == pytest.approx(1900 * 1.5, abs=20)


def test_a_loop_joins_up_follows_a_turn_and_stops_without_a_click(speaker):
    sound, hear = speaker
    alarm = sound.loop("alarm", at=(3, 0, 0))
    heard = [hear(1.1)]
    sound.listen((0, 0, 0), 180)
    heard.append(hear(0.06))
    alarm.stop()
    heard.append(hear(0.06))
    sharpest = np.abs(np.diff(synthesise("alarm", 0), 2)).max()
    assert np.abs(np.diff(np.vstack(heard), 2, axis=0)).max() < 1.5 * sharpest
    assert loudness(heard[0][RATE:])[1] > 0.1
    assert not heard[2][-RATE // 50 :].any()


def test_a_horde_neither_clips_nor_drowns_the_nearest(speaker):
    sound, hear = speaker
    for _ in range(500):
        sound.play("swipe", (-20, 0, 0))
    sound.play("swipe", (2, 0, 0))
    left, right = loudness(hear(0.5))
    assert right > 1.5 * left
    for name in ("shotgun", "pistol", "rifle", "bag_thud") * 5:
        sound.play(name, volume=2)
    assert 0.9 < np.abs(hear(0.1)).max() <= 1
    sound.stop_all()
    assert not hear(0.04)[RATE // 50 :].any()


def test_miniaudio_pulls_the_mix(monkeypatch):
    monkeypatch.setattr(_sound, "_synthesise_all", lambda: None)
    sound = Sound(backends=("NULL",))
    alarm, deadline = sound.loop("alarm"), time.monotonic() + 10
    while not alarm.cursor and time.monotonic() < deadline:
        time.sleep(0.01)
    sound.close()
    assert alarm.cursor > 0
    assert not sound.audible


def test_a_backend_that_is_missing_or_noisy_leaves_the_game_silent_and_prints_nothing(capfd, monkeypatch, tmp_path):
    (tmp_path / "asound.conf").write_text("")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asound.conf"))
    for sound in (Sound(backends=("ALSA",)), Sound(enabled=False)):
        sound.play("pistol", (1, 2, 3))
        sound.loop("alarm").stop()
        sound.close()
        assert not sound.audible
    assert tuple(capfd.readouterr()) == ("", "")


def test_mistakes_are_refused_even_in_silence():
    sound = Sound(enabled=False)
    for words, options in {
        "no sound named": {"name": "bang"},
        "at must": {"at": (1, 2)},
        "pitch": {"pitch": 0},
    }.items():
        with pytest.raises(navai.ArgumentError, match=words):
            sound.play(**{"name": "coin"} | options)
