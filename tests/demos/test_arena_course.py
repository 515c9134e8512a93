"""The movement course, played through the input snapshot alone."""

import numpy as np
import pytest

from navai.demos._arena.course import LESSONS
from navai.demos.kit.player import Button, Controls
from tests.demos.test_arena import begin

pytestmark = pytest.mark.slow

SPRINT, CROUCH, JUMP = Button.SPRINT, Button.CROUCH, Button.JUMP
OUT, BACK = -25, -31  # The middle of each lane.


class Runner:
    """Faces a point, and holds buttons until something is so."""

    def __init__(self):
        self.match = begin()
        self.game, self.player = self.match.game, self.match.game.player
        self.heard, self.prompts, self.fastest = set(), [], 0

    def play(self, towards, held, until, forward=1):
        for _ in range(600):
            if until():
                return
            turn, _ = self.player.aim((towards[0], 0, towards[1]))
            self.match.step(Controls(forward=forward, turn=np.clip(turn, -15, 15), held=held))
            self.heard |= {cue.kind for cue in self.game.cues}
            self.fastest = max(self.fastest, self.player.speed)
            if (zone := self.game.course.zone) and zone.lesson not in self.prompts[-1:]:
                self.prompts.append(zone.lesson)
        pytest.fail(f"stuck at {self.player.feet}")

    def walk_to(self, x, z):
        self.play((x, z), SPRINT, lambda: np.hypot(*(self.player.feet[::2] - (x, z))) < 0.3)

    def north(self, held, z):
        self.play((OUT, -200), held, lambda: self.player.feet[2] < z or self.game.course.falls)

    def south(self, held, z):
        self.play((BACK, 200), held, lambda: self.player.feet[2] > z or self.game.course.falls)

    def fly(self, towards, held):
        self.play(towards, held | JUMP, lambda: not self.player.grounded)
        self.play(towards, held | JUMP, lambda: self.player.grounded or self.game.course.falls)

    def wait(self, until):
        self.play((BACK, 200), Button.NONE, until, forward=0)


def test_the_whole_course_is_run_with_every_move():
    runner = Runner()
    game, player, north, south = runner.game, runner.player, runner.north, runner.south
    ferry, shuttle, _ = game.platforms
    runner.walk_to(OUT, -4)
    north(SPRINT, -14.5)
    north(SPRINT | CROUCH, -19.7)
    north(SPRINT, -28.5)
    north(SPRINT | CROUCH, -29.8)
    runner.fly((OUT, -200), SPRINT)
    north(SPRINT, -46.5)
    for edge in (-47.5, -57.1, -63.1):
        north(SPRINT | CROUCH, edge)
        runner.fly((OUT, -200), SPRINT | CROUCH)
    runner.walk_to(OUT, -74)
    runner.walk_to(BACK, -74)
    for wall, top in ((-68, 1.5), (-63, 3.75)):
        south(Button.NONE, wall - 0.8)
        runner.fly((BACK, 200), Button.NONE)
        assert player.feet[1] == pytest.approx(top, abs=0.06)
    south(Button.NONE, -56.6)
    runner.wait(lambda: ferry.offset()[2] < 0.05)
    south(Button.NONE, -54.4)
    runner.wait(lambda: ferry.offset()[2] > 9.4)
    assert player.feet[2] == pytest.approx(-45, abs=1), "it was carried, with no key down"
    south(Button.NONE, -39.8)
    for edge, towards in ((-39.1, (BACK, 200)), (-34.6, (BACK, -29)), (-29.7, (BACK, 200))):
        runner.wait(lambda: not 0.02 < shuttle.offset()[0] < 2.48)
        south(Button.NONE, edge)
        runner.fly(towards, Button.NONE)
    south(SPRINT, -15.5)
    south(SPRINT | CROUCH, -5)

    assert runner.prompts == [*LESSONS, "finish"]
    assert (game.course.falls, game.course.learnt) == (0, set(LESSONS))
    assert {"footstep", "slide", "jump", "land", "mantle", "win"} <= runner.heard
    assert 12 < runner.fastest < 14.1
    assert 15 < game.figures()["course_seconds"] < game.time


def test_a_plain_jump_falls_short_of_the_gap_and_starts_the_lesson_again():
    runner = Runner()
    runner.player.teleport((OUT, 0, -22))
    runner.north(SPRINT, -30)
    runner.fly((OUT, -200), SPRINT)
    assert runner.game.course.falls == 1
    assert runner.player.feet == pytest.approx((OUT, 0, -20), abs=0.05)
    assert not runner.game.course.learnt


def test_a_run_that_skips_zones_sets_no_time():
    runner = Runner()
    runner.player.teleport((OUT, 0, -6))
    runner.north(SPRINT, -9)
    runner.player.teleport((BACK, 0, -9))
    runner.south(CROUCH, -6)
    assert runner.prompts == ["slide", "downhill", "finish"]
    assert runner.game.figures()["course_seconds"] is None
