"""The guns that the player carries, and what the hands are doing with them."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import navai
from navai.demos.kit.guns import Gun, Wielder
from navai.demos.kit.plain import plain_attributes, set_attributes
from navai.demos.kit.player import Button
from navai.demos.kit.state import Part, kept
from navai.demos.kit.vectors import Vector, clamp, direction_of

DRAW_SECONDS = 0.35
_SLOTS = (Button.GUN_1, Button.GUN_2, Button.GUN_3)
_RECOVERY = 9.0  # Recoil dies away at this rate a second.
_TRIGGER_MEMORY = 0.12  # A click this many seconds too early still fires.


class Arsenal(Part):
    """Fires, reloads and changes guns as the buttons say.

    Attributes:
        gun: The one in hand, or None if there are none.
        reloading: Seconds of a reload that are left.
        drawing: Seconds until a gun that has just been chosen is up.
        kick: Degrees that recoil has raised the aim by.
        lowered: Set it to keep the gun down and silent, as when the hands are full.
    """

    reloading, drawing, kick = kept(0.0), kept(0.0), kept(0.0)
    shots, lowered = kept(0), kept(False)
    _cooling, _trigger = kept(0.0), kept(0.0)

    def __init__(self, wielder: Wielder, guns: Iterable[Gun]) -> None:
        super().__init__(wielder.world, "arsenal")
        self._wielder, self.guns = wielder, list(guns)
        if kinds := [gun.__name__ for gun in self.guns if isinstance(gun, type)]:
            raise navai.ArgumentError(f"a gun is an instance, not a class; write {kinds[0]}()")
        self.gun = self.guns[0] if self.guns else None
        self._ever_carried = list(self.guns)

    @property
    def aim(self) -> Vector:
        """The way that the gun points, which is the middle of the view."""
        player = self._wielder.player
        return direction_of(player.yaw, clamp(player.pitch + self.kick, -89, 89))

    def find(self, kind: type[Gun]) -> Gun | None:
        """The gun of a kind, if it is carried."""
        return next((gun for gun in self.guns if type(gun) is kind), None)

    def take(self, gun: Gun) -> None:
        """Put a gun in hand, adding it if it is new."""
        if gun not in self.guns:
            self.guns.append(gun)
            self._ever_carried.append(gun)
        if gun is not self.gun:
            self.gun, self.drawing, self.reloading, self._cooling = gun, DRAW_SECONDS, 0.0, 0.0

    def resupply(self) -> None:
        """Fill every pocket."""
        for gun in self.guns:
            gun.spare = gun.pocket

    def update(self, dt: float) -> None:
        """One step."""
        self.kick = self.kick * math.exp(-_RECOVERY * dt) if self.kick > 1e-6 else 0.0
        self._cooling, self.drawing = _less(self._cooling, dt), _less(self.drawing, dt)
        self._choose()
        if self.gun is None:
            return
        self._reload(self.gun, dt)
        player = self._wielder.player
        self._trigger = _TRIGGER_MEMORY if Button.FIRE in player.pressed else max(self._trigger - dt, 0.0)
        pulled = self._trigger > 0 or (self.gun.automatic and Button.FIRE in player.held)
        if pulled and not (self._cooling or self.reloading or self.drawing or self.lowered):
            self._shoot(self.gun)

    def save_state(self) -> Any:
        """The guns, which are made with no world and so cannot use `kept`."""
        return [[type(gun).__qualname__, gun is self.gun, plain_attributes(gun)] for gun in self.guns]

    def load_state(self, state: Any) -> None:
        """A gun that this game has never carried is made from its class."""
        super().load_state(state)
        if state is None:
            return
        self.guns, self.gun = [], None
        for name, in_hand, attributes in state:
            spare = (gun for gun in self._ever_carried if type(gun).__qualname__ == name and gun not in self.guns)
            if (gun := next(spare, None)) is None:
                if (kind := next((each for each in _kinds(Gun) if each.__qualname__ == name), None)) is None:
                    raise navai.FileError(f"the player carried a {name}, and there is no such class of gun")
                self._ever_carried.append(gun := kind())
            set_attributes(gun, attributes, self.world)
            self.guns.append(gun)
            self.gun = gun if in_hand else self.gun

    def _choose(self) -> None:
        pressed = self._wielder.player.pressed
        if self.gun is None or not pressed:
            return
        for button, gun in zip(_SLOTS, self.guns, strict=False):
            if button in pressed:
                self.take(gun)
        if Button.NEXT_GUN in pressed:
            self.take(self.guns[(self.guns.index(self.gun) + 1) % len(self.guns)])

    def _reload(self, gun: Gun, dt: float) -> None:
        if self.reloading:
            self.reloading = _less(self.reloading, dt)
            if not self.reloading:
                rounds = int(min(gun.magazine - gun.loaded, gun.spare))
                gun.loaded, gun.spare = gun.loaded + rounds, gun.spare - rounds
            return
        wanted = Button.RELOAD in self._wielder.player.pressed or not (gun.loaded or self._cooling or self.drawing)
        if wanted and gun.spare and gun.loaded < gun.magazine:
            self.reloading = gun.reload_seconds
            self._wielder.cue("reload")

    def _shoot(self, gun: Gun) -> None:
        wielder = self._wielder
        self._trigger, self._cooling = 0.0, gun.interval
        if not gun.loaded:
            self._cooling = max(gun.interval, 0.3)
            wielder.cue("dry_fire")
            return
        gun.loaded -= 1
        self.shots += 1
        wielder.cue(gun.name)
        gun.fire(wielder, self.aim)
        self.kick += gun.recoil
        if gun.noise:
            wielder.world.make_noise(wielder.player.feet, gun.noise, source=wielder.agent)


def _kinds(base: type[Gun]) -> Iterator[type[Gun]]:
    for kind in reversed(base.__subclasses__()):  # The newest first, in case its source has been reloaded.
        yield kind
        yield from _kinds(kind)


def _less(seconds: float, dt: float) -> float:
    """A countdown, a step later. Rounding must not leave it a step more to run."""
    return seconds - dt if seconds > dt + 1e-6 else 0.0
