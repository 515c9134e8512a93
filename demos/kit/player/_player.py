"""The player, as a game sees it."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.demos.kit.plain import plain_attributes, set_attributes
from navai.demos.kit.player._controls import Button, Controls
from navai.demos.kit.player._head import CameraPose, Head
from navai.demos.kit.player._motor import Floats, Motor, Move, PlayerEvent
from navai.demos.kit.player._settings import PlayerSettings
from navai.demos.kit.vectors import wrapped
from navai.integrations.rapier import Physics

_STEEPEST_PITCH = 89.0
_ABYSS = 20.0  # Metres under the lowest of the level.


class Player(navai.Observer):
    """A first-person capsule, driven by `Controls` in fixed steps. It is saved and rewound with the world.

    Args:
        physics: What it collides with.
        feet: Where it starts.
        yaw: Degrees; 0 looks along -Z, and more turns left.
        settings: Its speeds and feel.
        moves: The kinds of further move that it has, such as `MOVEMENT_KIT`.
        agent: An external agent, which is given its position, facing and stance.
    """

    def __init__(
        self,
        physics: Physics,
        feet: ArrayLike,
        yaw: float = 0.0,
        settings: PlayerSettings | None = None,
        moves: Iterable[type[Move]] = (),
        agent: navai.Agent | None = None,
    ) -> None:
        self.settings = settings or PlayerSettings()
        self.agent = agent
        self.yaw, self._pitch = yaw, 0.0
        self._motor = Motor(physics, feet, self.settings, moves)
        self._lowest = float(physics.world.mesh.level.bounds[0, 1]) - _ABYSS
        self._head = Head(self._motor)
        self._tell_agent()
        physics.world.add_observer(self)

    @property
    def feet(self) -> Floats:
        """Where it stands, shape (3,)."""
        return self._motor.body.feet

    @property
    def eye(self) -> Floats:
        """Where it aims from, with no bob; shape (3,)."""
        return self._head.eye

    @property
    def velocity(self) -> Floats:
        """In metres a second, shape (3,). On the ground it is level, and relative to any platform."""
        return self._motor.velocity.copy()

    @property
    def speed(self) -> float:
        """Metres a second over the ground."""
        return self._motor.speed

    @property
    def pitch(self) -> float:
        """Degrees above the horizon. It can be set, and stops short of straight up and down."""
        return self._pitch

    @pitch.setter
    def pitch(self, degrees: float) -> None:
        self._pitch = min(max(degrees, -_STEEPEST_PITCH), _STEEPEST_PITCH)

    @property
    def forward(self) -> Floats:
        """The unit vector along which it looks, shape (3,)."""
        pitch = math.radians(self._pitch)
        forward = self._ahead() * math.cos(pitch)
        forward[1] = math.sin(pitch)
        return forward

    @property
    def roll(self) -> float:
        """Degrees by which the view is tipped."""
        return self._head.roll

    @property
    def fov(self) -> float:
        """The view's angle from top to bottom, in degrees."""
        return self._head.fov

    @property
    def stride(self) -> float:
        """Footsteps taken, with their fraction."""
        return self._head.stride

    @property
    def crouch(self) -> float:
        """From 0, upright, to 1."""
        return self._motor.crouch

    @property
    def stance(self) -> navai.Stance:
        """How it seems to those who watch. Standing still with the sprint button down is not running."""
        motor = self._motor
        if motor.crouch > 0.5:
            return navai.Stance.CROUCH
        return navai.Stance.RUN if motor.fast else navai.Stance.WALK

    @property
    def grounded(self) -> bool:
        """Whether it stands on something."""
        return self._motor.body.grounded

    @property
    def landing_speed(self) -> float:
        """How fast it was falling at its last `LAND`, in metres a second."""
        return self._motor.landing_speed

    @property
    def fell(self) -> bool:
        """Whether it has dropped out of the level, and needs putting back."""
        return bool(self.feet[1] < self._lowest)

    @property
    def held(self) -> Button:
        """The buttons that were down in the last step."""
        return self._motor.held

    @property
    def pressed(self) -> Button:
        """Those of them that were not down in the step before."""
        return self._motor.pressed

    @property
    def burden(self) -> float:
        """What its speeds and its jump are multiplied by: 1 when it carries nothing. It can be set."""
        return self._motor.burden

    @burden.setter
    def burden(self, factor: float) -> None:
        if not 0 <= factor <= 10:
            raise navai.ArgumentError(f"burden must be a factor from 0 to 10, not {factor!r}")
        self._motor.burden = factor

    @property
    def moves(self) -> tuple[Move, ...]:
        """Its further moves, each with its own `settings`."""
        return self._motor.moves

    def step(self, controls: Controls, dt: float) -> list[PlayerEvent]:
        """Advance by `dt` seconds, and return what happened."""
        if not math.isfinite(controls.forward + controls.right + controls.turn + controls.tilt):
            raise navai.ArgumentError(f"the axes of controls must be finite, not {controls}")
        if not 0 < dt <= 0.1:
            raise navai.ArgumentError(f"dt must be above 0 and at most 0.1 s, not {dt!r}; take several steps")
        motor = self._motor
        self.yaw = wrapped(self.yaw + controls.turn)
        self.pitch += controls.tilt
        motor.held, motor.pressed = controls.held, controls.held & ~motor.held
        motor.ahead = self._ahead()
        wish = motor.ahead * controls.forward + motor.right * controls.right
        motor.wish = wish / max(math.hypot(controls.forward, controls.right), 1)
        motor.step(dt)
        self._head.step(dt)
        self._tell_agent()
        return motor.events

    def view(self, blend: float = 1.0) -> CameraPose:
        """The camera, `blend` of the way through the last step. Its yaw and pitch are the latest, so as not to lag."""
        return self._head.view(blend, self.yaw, self._pitch)

    def teleport(self, feet: ArrayLike, yaw: float | None = None) -> None:
        """Put it somewhere, at rest and with nothing pending. Given a yaw, it also looks level."""
        if yaw is not None:
            self.yaw, self._pitch = yaw, 0.0
        self._motor.teleport(feet)
        self._head = Head(self._motor)
        self._tell_agent()

    def steer(self, direction: ArrayLike) -> tuple[float, float]:
        """The `forward` and `right` that would take it at full speed along a direction in the world."""
        x, _, z = np.asarray(direction, np.float64).tolist()
        (ahead_x, _, ahead_z), size = self._ahead().tolist(), math.hypot(x, z) or 1.0
        return (x * ahead_x + z * ahead_z) / size, (z * ahead_x - x * ahead_z) / size

    def aim(self, point: ArrayLike) -> tuple[float, float]:
        """The `turn` and `tilt` that would bring a point to the middle of the view."""
        x, y, z = (np.asarray(point, np.float64) - self.eye).tolist()
        turn = wrapped(math.degrees(math.atan2(-x, -z)) - self.yaw)
        return turn, math.degrees(math.atan2(y, math.hypot(x, z))) - self._pitch

    def save_state(self) -> Any:
        """Dozens of values change in every step, so they are gathered only when a snapshot is taken."""
        return [self.held.value, self.pressed.value, {name: plain_attributes(each) for name, each in self._pieces()}]

    def load_state(self, state: Any) -> None:
        """The reverse of `save_state`."""
        if state is not None:
            motor, (held, pressed, pieces) = self._motor, state
            motor.held, motor.pressed, motor.events = Button(held), Button(pressed), []
            for name, each in self._pieces():
                if name in pieces:
                    set_attributes(each, pieces[name], motor.physics.world)

    def _pieces(self) -> list[tuple[str, object]]:
        named = [(type(each).__name__, each) for each in (self, self._motor, self._head, *self.moves)]
        return named + [(f"timer {number}", timer) for number, timer in enumerate(self._motor.timers)]

    def _ahead(self) -> Floats:
        yaw = math.radians(self.yaw)
        return np.array([-math.sin(yaw), 0.0, -math.cos(yaw)])

    def _tell_agent(self) -> None:
        if self.agent is not None and self.agent.exists:
            self.agent.position, self.agent.facing = self.feet, self._ahead()
            if self.agent.stance != (stance := self.stance):
                self.agent.stance = stance
