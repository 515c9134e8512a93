"""A match in a window: the fixed-step loop, the menus and the inspector."""

from typing import Literal

import navai
from navai.demos.kit.playing import Match
from navai.demos.kit.vectors import clamp
from navai.demos.kit.view.devices import Devices
from navai.demos.kit.view.hud import GOLD, MARGIN, RIGHT
from navai.demos.kit.view.menus import draw_title
from navai.demos.kit.view.studio import Studio
from navai.inspector import Inspector
from navai.scenario import Stage

Menu = Literal["title", "pause"]

_ENDING_DELAY, ENDING_SECONDS = 0.5, 1.2
_GO = ("enter", "keypad_enter", "gamepad_face_down")
_PAUSE = ("escape", "gamepad_start")
_AGAIN = ("r", "gamepad_face_up")


class Show:
    """Call `frame` until it returns False; or, with nobody watching, `step` and now and then `still`.

    Attributes:
        menu: The screen that is holding the game up, if any.
    """

    def __init__(self, match: Match, studio: Studio) -> None:
        self._match, self._studio, self._window = match, studio, studio.window
        self._devices = Devices(self._window.input)
        self.menu: Menu | None = None if match.bot or self._window.headless else "title"
        self.screen = match.demo.screen(match.game, studio)
        self._inspector: Inspector | None = None
        self._is_guest = self._leaving = False

    def play_as_guest(self) -> None:
        """Play in another inspector's window, until F1 goes back to that. It is left to show any error."""
        self._is_guest, self.menu = True, None
        while not self._leaving and self.frame():
            pass
        if errors := self._inspecting().errors:
            raise navai.NavaiError(errors[0])

    def frame(self, until: float = float("inf")) -> bool:
        """Read the devices, play the steps that are due, and draw. Returns False once the window is closed."""
        if not self._window.begin_frame():
            return False
        self._obey_menu_keys()
        inspector = self._inspecting()
        playing = not (self.menu or inspector.visible or self._match.bot) and self._match.game.outcome == "running"
        self._window.input.pointer_locked = playing
        if playing:
            self._devices.read(self._window.dt)
        else:
            self._devices.release()
        for _ in inspector.steps(self._window.dt if inspector.visible or not self.menu else 0):
            if self._match.game.time < until:
                self._step(inspector)
        self._draw(inspector.blend)
        return True

    def still(self) -> None:
        """Draw the game as it is."""
        if self._window.begin_frame():
            self._draw(1.0)

    def restart(self, seed: int) -> None:
        """Begin a new game, with whatever has been tuned or placed in the inspector."""
        self._studio.sound.stop_all()
        self._match.restart(seed)
        if self._inspector:
            self._inspector.switch_to(self._stage())
            self._match.game.on_edit()
        self.screen, self.menu = self._match.demo.screen(self._match.game, self._studio), None

    def close(self) -> None:
        """Let go of the present game."""
        self._studio.sound.stop_all()
        if self._inspector:
            self._inspector.close()
        self._inspector = None

    def _inspecting(self) -> Inspector:
        """The inspector keeps the time even while it is hidden. A game's own state cannot be rewound with it."""
        if self._inspector is None:
            self._inspector = Inspector(self._stage(), renderer=self._studio.renderer, memory=0)
            settings = self._match.game.scene.settings
            for name, file in self._match.tuning_files.items():
                self._inspector.watch(settings[name], file)
        return self._inspector

    def _step(self, inspector: Inspector) -> None:
        try:
            self._match.step(self._devices.controls())
            self.screen.stepped()
        except Exception as error:  # An edit can break what the rules count on, as by covering all the ground.
            inspector.report(error)

    def _stage(self) -> Stage:
        return self._match.game.scene.stage

    def _obey_menu_keys(self) -> None:
        game, inspector = self._match.game, self._inspecting()
        if self._is_guest and (self._pressed("f1") or inspector.errors):
            self._leaving = True
        elif self._pressed("f1"):
            inspector.visible, inspector.paused, inspector.speed = not inspector.visible, False, 1
            self.menu = None
        inspector.visible |= inspector.paused  # An error or a breakpoint has stopped the world, and it says which.
        if inspector.visible:
            return
        ended = game.outcome != "running"
        if (self.menu or ended) and self._pressed("q"):
            self._window.closing = True
        elif (self.menu == "pause" or self._ending_shown() >= 1) and self._pressed(*_AGAIN):
            self.restart(game.seed + 1)
        elif self.menu and self._pressed(*_GO, *_PAUSE, "mouse_left"):
            self.menu = None
        elif self._ending_shown() >= 1 and game.may_carry_on and self._pressed(*_GO):
            game.carry_on()
        elif not ended and self._pressed(*_PAUSE):
            self.menu = "pause"
            self._studio.sound.stop_all()

    def _pressed(self, *names: str) -> bool:
        return any(map(self._window.input.pressed, names))

    def _ending_shown(self) -> float:
        game = self._match.game
        waited = game.time - game.ended_at - _ENDING_DELAY if game.outcome != "running" else 0
        return clamp(waited / (ENDING_SECONDS - _ENDING_DELAY - 0.1))

    def _draw(self, blend: float) -> None:
        studio, inspector = self._studio, self._inspector if self._inspector and self._inspector.visible else None
        camera = self.screen.camera(blend, self._devices.turn, self._devices.tilt)
        studio.sound.listen(camera.position, camera.yaw)
        self.screen.submit(camera, blend, first_person=not inspector or inspector.view.camera == "game")
        studio.apply_nodes()
        (self._inspector or studio.renderer).draw(camera)
        if self._inspector and self._inspector.visible:
            self._match.game.on_edit()
        else:
            self._draw_over()
        self._window.end_frame()

    def _draw_over(self) -> None:
        hud, game = self._studio.hud, self._match.game
        hud.begin()
        if self.menu:
            demo = self._match.demo
            draw_title(hud, demo.title, demo.story, demo.controls, paused=self.menu == "pause")
        elif game.outcome != "running":
            self.screen.draw_ending(self._ending_shown())
        else:
            self.screen.draw_hud()
            if self._match.bot and not self._window.headless:
                hud.text((hud.width - MARGIN, 14), "AUTOPLAY", 13, GOLD, RIGHT)
