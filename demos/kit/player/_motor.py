"""Running, crouching, jumping and falling, with hooks for further moves."""

import enum
import math
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.demos.kit.player._controls import Button
from navai.demos.kit.player._settings import PlayerSettings
from navai.demos.kit.player._timer import Timer
from navai.integrations.rapier import Physics

Floats = NDArray[np.float64]
_MoveT = TypeVar("_MoveT", bound="Move")

UP: Floats = np.array([0.0, 1.0, 0.0])
LEVEL: Floats = np.array([1.0, 0.0, 1.0])
_SOFTEST_LANDING = 2.5  # Metres a second. Anything gentler is only a step down.


class PlayerEvent(enum.StrEnum):
    """What a step can report. Each value is the name of a sound."""

    FOOTSTEP = "footstep"
    JUMP = "jump"
    LAND = "land"
    SLIDE = "slide"
    MANTLE = "mantle"


class Move:
    """An optional way of moving. The motor calls these hooks in every step, in this order.

    Its timers, and the numbers, flags and arrays that it holds, are saved and rewound with the world.
    """

    settings = navai.Settings()
    crouches = False
    """Whether it holds the player down."""
    roll = 0.0
    """Degrees by which it tips the view."""

    def __init__(self, motor: "Motor") -> None:
        self.motor = motor

    def begin(self, dt: float) -> None:
        """Before anything else: the place to start or to stop."""

    def travel(self, dt: float) -> bool:
        """Return True, having moved the capsule, to replace the rest of the step."""
        return False

    def steer(self, dt: float) -> bool:
        """Return True, having set the level velocity, to replace running."""
        return False

    def jumped(self) -> None:
        """A jump has just fired."""

    def left_ground(self) -> None:
        """The player has jumped or walked off something."""

    def landed(self) -> None:
        """The player has come down."""

    def reset(self) -> None:
        """The player has been teleported: forget everything but timers, which the motor stops."""


class Motor:
    """The player from the neck down. Its owner sets `held`, `pressed`, `ahead` and `wish`, and calls `step`."""

    def __init__(self, physics: Physics, feet: ArrayLike, settings: PlayerSettings, moves: Iterable[type[Move]]):
        self.physics, self.settings = physics, settings
        self.body = physics.add_character(feet, height=settings.height)
        self.held = self.pressed = Button.NONE
        self.ahead = np.array([0.0, 0.0, -1.0])  # Level, and of unit length.
        self.wish = np.zeros(3)  # Where the stick points in the world; at most 1 long.
        self.velocity: Floats = np.zeros(3)
        self.burden = 1.0
        self.events: list[PlayerEvent] = []
        self.landing_speed = 0.0
        self.stepped = 0.0  # Metres climbed in the last step that no slope accounts for.
        self.running = False  # Whether the legs did the work of the last step.
        self.timers: list[Timer] = []
        self.jump_wanted, self.footing = self.timer(), self.timer()
        self._rising = False
        self.moves = tuple(move(self) for move in moves)

    @property
    def right(self) -> Floats:
        """The level unit vector to the player's right."""
        return np.array([-self.ahead[2], 0.0, self.ahead[0]])

    @property
    def speed(self) -> float:
        """Metres a second over the ground."""
        return math.hypot(self.velocity[0], self.velocity[2])

    @property
    def fast(self) -> bool:
        """Whether it is going clearly faster than a walk."""
        return self.speed > 1.1 * self.settings.walk_speed * self.burden

    @property
    def crouch(self) -> float:
        """From 0, upright, to 1."""
        span = self.settings.height - self.settings.crouch_height
        return min(max((self.settings.height - self.body.height) / span, 0), 1) if span > 0 else 0.0

    @property
    def sprinting(self) -> bool:
        """Whether a sprint is asked for, forwards and upright."""
        return Button.SPRINT in self.held and self.crouch < 0.5 and float(self.wish @ self.ahead) > 0.3

    def timer(self) -> Timer:
        """A timer that runs with the steps."""
        self.timers.append(Timer())
        return self.timers[-1]

    def find(self, kind: type[_MoveT]) -> _MoveT | None:
        """The move of this kind, if it is switched on."""
        return next((move for move in self.moves if isinstance(move, kind)), None)

    def teleport(self, feet: ArrayLike) -> None:
        """Start afresh somewhere else."""
        self.body.teleport(feet)
        self.velocity, self._rising = np.zeros(3), False
        for timer in self.timers:
            timer.stop()
        for move in self.moves:
            move.reset()

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds."""
        self.events, self.stepped, self.running = [], 0.0, False
        if self.body.grounded:
            self.footing.start(self.settings.ledge_grace)
        if Button.JUMP in self.pressed:
            self.jump_wanted.start(self.settings.jump_memory)
        for move in self.moves:
            move.begin(dt)
        self._stoop(dt)
        if not any(move.travel(dt) for move in self.moves):
            if not any(move.steer(dt) for move in self.moves):
                self.running = self.body.grounded
                (self._run if self.running else self.glide)(dt)
            self._jump()
            self._travel(dt)
        for timer in self.timers:
            timer.tick(dt)

    def glide(self, dt: float) -> None:
        """Steer as in the air, which turns and slows the player but adds nothing beyond a run."""
        own, level = self.settings, self.velocity * LEVEL
        speed = self.speed
        if speed > own.sprint_speed * self.burden:
            speed -= own.air_drag * dt
        limit = max(speed, self._top_speed() * math.hypot(*self.wish))
        level += self.wish * own.air_control * dt
        if (reached := math.hypot(*level)) > limit:
            level *= limit / reached
        self.velocity = level + self.velocity * UP

    def _top_speed(self) -> float:
        own = self.settings
        upright = own.sprint_speed if self.sprinting else own.walk_speed
        return (upright + (own.crouch_speed - upright) * self.crouch) * self.burden

    def _run(self, dt: float) -> None:
        change = self.wish * self._top_speed() - self.velocity * LEVEL
        rate = self.settings.braking if change @ self.velocity < 0 else self.settings.acceleration
        self.velocity = self.velocity + change * min(1, rate * dt / max(math.hypot(*change), 1e-9))

    def _stoop(self, dt: float) -> None:
        own, height = self.settings, self.body.height
        low = Button.CROUCH in self.held or any(move.crouches for move in self.moves)
        goal = own.crouch_height if low else own.height
        if height != goal:
            # Quick at first and gentle at the end: it is within a centimetre by `crouch_time`.
            left = (height - goal) * math.exp(-4.25 * dt / own.crouch_time)
            self.body.resize(goal + left if abs(left) > 0.002 else goal)

    def _jump(self) -> None:
        own = self.settings
        if self.jump_wanted and self.footing and own.jump_height:
            self.jump_wanted.stop()
            self.footing.stop()
            self.velocity[1] = math.sqrt(2 * own.gravity * own.jump_height * min(self.burden, 1))
            self._rising = True
            self.events.append(PlayerEvent.JUMP)
            for move in self.moves:
                move.jumped()
        elif self._rising and (Button.JUMP not in self.held or self.velocity[1] <= 0):
            self._rising = False
            self.velocity[1] = min(self.velocity[1], self.velocity[1] * own.jump_cut)

    def _travel(self, dt: float) -> None:
        own, body = self.settings, self.body
        was_grounded, start, normal = body.grounded, body.feet, body.ground_normal
        # Half of gravity before the move and half after gives the same arc at any step length.
        pull = own.gravity * dt / 2
        self.velocity[1] = falling = max(self.velocity[1] - pull, -own.fall_speed)
        self.velocity = body.move(self.velocity, dt)
        if not body.grounded:
            self.velocity[1] -= pull
            for move in self.moves if was_grounded else ():
                move.left_ground()
        elif was_grounded:
            self.stepped = float((body.feet - start) @ normal / normal[1])
        else:
            if -falling > _SOFTEST_LANDING:
                self.landing_speed = -falling
                self.events.append(PlayerEvent.LAND)
            for move in self.moves:
                move.landed()
