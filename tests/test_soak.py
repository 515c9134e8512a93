"""The soak's short form, and that each of its judges catches a fault that is planted in an honest film."""

import copy
from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest

import navai
from navai import MoveStatus
from scripts import soak
from tests.scenes import box
from tests.world.stage import bake

WALKER, STANDER, CORPSE = range(3)
FRAMES = np.arange(25 * soak.RATE)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["courtyard.glb", "arena.map"])
def test_the_stock_behaviours_do_nothing_stupid(level):
    film = soak.play(soak.bake(level), minutes=1.5, seed=0)
    flags = soak.judge(film)
    assert [str(flag) for flag in flags if flag.judge != "shaking"] == []
    # Those who contest a gap are still jostled enough to be flagged, about once in five minutes.
    assert len(flags) <= 2, [str(flag) for flag in flags]
    late = slice(60 * soak.RATE, None)
    assert film.attacks[late].any()
    assert not film.alive[late].all()
    assert {"patrol", "investigate", "engage", "wander", "flee"} <= set(np.unique(film.task_name))


@cache
def honest_film():
    """One walks slowly along x, one goes a little way and stands under a shelf, and one is dead."""
    mesh = bake(Wall=box((-10, 0, 10), (10, 3, 10.2)), Shelf=box((-3, 3, -13), (3, 3.2, -7)))
    world = navai.World(mesh, threads=1)
    agents = world.spawn_many([(-15, 0, 0), (0, 0, -9), (15, 0, 15)])
    agents[WALKER].max_speed, agents[CORPSE].health = 1, 0
    agents[:CORPSE].move_to([(15, 0, 0), (0, 0, -10)])
    camera = soak.Camera(mesh, ["walker", "stander", "corpse"])
    for _ in FRAMES:
        camera.shoot(agents, world.step(1 / soak.RATE))
    return camera.film()


def planted(seat, since=90, **columns):
    """The honest film, with other values for one seat from some frame on."""
    film = honest_film()
    film = replace(film, **{each.name: copy.copy(getattr(film, each.name)) for each in fields(film)[1:]})
    film.state = film.state.astype("U9")
    for name, values in columns.items():
        getattr(film, name)[since:, seat] = values[since:] if isinstance(values, np.ndarray) else values
    return film


def by_turns(frames, first, second):
    return np.array([first, second])[FRAMES // frames % 2]


def from_frame(frame, before, after):
    return np.array([before, after])[(frame <= FRAMES).astype(int)]


def test_an_honest_film_is_clean():
    assert soak.judge(honest_film()) == []


@pytest.mark.parametrize(
    ("seat", "columns", "judge", "words"),
    [
        (CORPSE, {"alive": True, "enemy": by_turns(20, 1, 2)}, "dithering", "between enemies"),
        (STANDER, {"state": by_turns(30, "calm", "fleeing")}, "dithering", "between states"),
        (STANDER, {"stance": by_turns(10, 0, 1)}, "dithering", "between stances"),
        (STANDER, {"position": by_turns(1, (0, 0, -10), (0.05, 0, -10))}, "shaking", "trembles"),
        (STANDER, {"position": by_turns(25, (0, 0, -10), (1, 0, -10))}, "shaking", "to and fro"),
        (STANDER, {"position": by_turns(3, (0, 0, -10), (0, 0.2, -10))}, "shaking", "bobs"),
        (STANDER, {"facing": by_turns(4, (0.2, 0, -1), (-0.2, 0, -1))}, "shaking", "shakes its head"),
        (STANDER, {"position": from_frame(200, (0, 0, 9), (0, 0, 11))}, "trespassing", "through `Wall`"),
        (STANDER, {"position": (0, 1, -10)}, "trespassing", "no ground"),
        (STANDER, {"position": (0, 3.2, -10)}, "jumping", "by +3.20 m"),
        (STANDER, {"goal": (2, 0, -10)}, "lying", "ARRIVED"),
        (STANDER, {"goal": (0, 3.2, -10)}, "lying", "ARRIVED"),
        (STANDER, {"position": (0, 0, 9.55), "goal": (0, 0, 10.65)}, "lying", "ARRIVED"),
        (STANDER, {"goal": (9, 0, -10), "move_status": MoveStatus.MOVING}, "lying", "MOVING for 20 s"),
        (STANDER, {"goal": (0, 3.2, -10), "move_status": MoveStatus.MOVING}, "lying", "MOVING, with no route"),
        (WALKER, {"move_status": MoveStatus.UNREACHABLE}, "lying", "UNREACHABLE"),
        (WALKER, {"move_status": MoveStatus.STUCK}, "lying", "STUCK"),
        (CORPSE, {"position": (15, 0, 15.1)}, "haunting", "moves"),
        (CORPSE, {"facing": (1, 0, 0)}, "haunting", "turns"),
        (CORPSE, {"state": "striking"}, "haunting", "changes state"),
        (CORPSE, {"attacks": True}, "haunting", "attacks"),
        (CORPSE, {"move_status": MoveStatus.MOVING}, "haunting", "says MOVING"),
    ],
)
def test_a_planted_fault_is_caught(seat, columns, judge, words):
    film = planted(seat, **columns)
    found = [(who, what) for _, who, what in getattr(soak, judge)(film) if words in what]
    assert {who for who, _ in found} == {seat}
    assert judge in {flag.judge for flag in soak.judge(film)}


def test_one_that_is_settled_behind_another_has_arrived():
    film = planted(WALKER, 0, position=(1.1, 0, -10), goal=(0, 0, -10), move_status=MoveStatus.ARRIVED)
    film.position[:, STANDER], film.move_status[:, STANDER] = (2.3, 0, -10), MoveStatus.ARRIVED
    assert soak.judge(film) == []
    film.alive[:, WALKER] = False
    assert [seat for _, seat, _ in soak.lying(film)] == [STANDER]


def test_a_flag_says_who_when_and_where_and_fails_the_run(monkeypatch, capsys):
    monkeypatch.setattr(soak, "bake", lambda name: None)
    monkeypatch.setattr(soak, "play", lambda *_: honest_film())
    assert soak.main(["room.glb"]) == 0
    monkeypatch.setattr(soak, "play", lambda *_: planted(STANDER, goal=(2, 0, -10), state="idle"))
    assert soak.main(["room.glb", "--seed", "4"]) == 1
    *_, heading, flag = capsys.readouterr().out.splitlines()
    assert heading.startswith("room.glb, seed 4, 10 minutes")
    assert flag.strip().startswith("3.03 s  lying: stander 2 (idle, ARRIVED) at (0.00, 0.00, -")
