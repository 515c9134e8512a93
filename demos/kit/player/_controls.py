"""The input snapshot. A keyboard, a gamepad and a bot all write one, and nothing that reads it can tell which."""

import enum
from dataclasses import dataclass


class Button(enum.Flag):
    """What can be pressed, by its meaning. Combine them with `|`, and test them with `in`."""

    NONE = 0
    JUMP = enum.auto()
    CROUCH = enum.auto()
    SPRINT = enum.auto()
    FIRE = enum.auto()
    RELOAD = enum.auto()
    INTERACT = enum.auto()
    THROW = enum.auto()
    MELEE = enum.auto()
    NEXT_GUN = enum.auto()
    GUN_1 = enum.auto()
    GUN_2 = enum.auto()
    GUN_3 = enum.auto()


@dataclass(frozen=True, slots=True)
class Controls:
    """What the player asks for during one fixed step.

    Attributes:
        forward: From -1 (backwards) to 1. With `right`, it is cut to a length of 1.
        right: From -1 (left) to 1.
        turn: Degrees to turn in this step; positive is to the left.
        tilt: Degrees to look up in this step.
        held: The buttons that were down at any time since the last step, so that no tap is lost.
    """

    forward: float = 0.0
    right: float = 0.0
    turn: float = 0.0
    tilt: float = 0.0
    held: Button = Button.NONE
