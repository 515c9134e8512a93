"""A match in a window: the fixed-step loop, the menus and the inspector."""

from typing import Literal

import navai
from navai.demos.kit.game import STEP
from navai.demos.kit.playing import Match
from navai.demos.kit.saves import Save, quick_save_path
from navai.demos.kit.vectors import clamp
from navai.demos.kit.view.devices import Devices
from navai.demos.kit.view.hud import GOLD, MARGIN, RIGHT
from navai.demos.kit.view.look_back import LookBack
from navai.demos.kit.view.menus import LOOK_BACK, draw_choices, draw_notice, draw_title
from navai.demos.kit.view.studio import Studio
from navai.inspector import Inspector
from navai.scenario import Stage

Menu = Literal["title", "pause", "look back"]

_ENDING_DELAY, ENDING_SECONDS = 0.5, 1.2
_GO = ("enter", "keypad_enter", "gamepad_face_down")
_PAUSE = ("escape", "gamepad_start")
_AGAIN = ("r", "gamepad_face_up")
_BACK = ("backspace", "gamepad_back")
_LINGER = 30.0  # Seconds for which the world goes on after a defeat. Any longer, and the death would leave the past.
_NOTICE_SECONDS, _ERROR_SECONDS = 2.0, 8.0


class Show:
    """Call `frame` until it returns False; or, with nobody watching, `step` and now and then `still`.

    Attributes:
        menu: The screen that is holding the game up, if any.
    """

    def __init__(self, match: Match, studio: Studio) -> None:
        self._match, self._studio, self._window = match, studio, studio.window
        self._devices = Devices(self._window.input)
        self.menu: Menu | None = None if match.bot or self._window.headless else "title"
        self._make_screen()
        self._look_back: LookBack | None = None
        self._notice, self._notice_left = "", 0.0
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
        game = self._match.game
        held = not inspector.visible and (self.menu or (game.outcome == "lost" and game.time > game.ended_at + _LINGER))
        self._catch_up()
        for _ in inspector.steps(0 if held else self._window.dt):
            if game.time < until:
                self._step(inspector)
        self._notice_left -= min(self._window.dt, 0.1)
        self._draw(1.0 if self.menu == "look back" else inspector.blend)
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
        self._make_screen()
        self.menu = self._look_back = None

    def save(self) -> None:
        """Write the quick save, and say how that went."""
        game, title = self._match.game, self._match.demo.title
        if game.outcome != "running" or not game.agent.alive:
            self._say("Not saved: there would be nothing to play on from")
            return
        try:
            Save(game.seed, self._inspecting().snapshot()).write(quick_save_path(title, game), title, game)
        except navai.FileError as error:
            self._say(f"Not saved: {error}", _ERROR_SECONDS)
        else:
            self._say("Saved")

    def load(self) -> None:
        """Play on from the quick save, or say why not."""
        game, title = self._match.game, self._match.demo.title
        if not (path := quick_save_path(title, game)).exists():
            self._say(f"{title} has not been saved on this level. F5 saves it")
            return
        try:
            save = Save.read(path, title, game)
            if save.seed != game.seed:
                self.restart(save.seed)
            adapted = self._inspecting().restore(save.snapshot)
        except navai.NavaiError as error:
            self._say(f"Not loaded: {error}", _ERROR_SECONDS)
            return
        self.menu = self._look_back = None
        self._say("Loaded, and fitted to what has changed since" if adapted else "Loaded")

    def look_back(self) -> None:
        """Go to ten seconds before the player's death, and hold the game there to show who saw them."""
        self.menu, self._look_back = "look back", LookBack(self._match.game, self._inspecting().earliest)
        self._go_to(self._look_back, at_sighting=False)

    def close(self) -> None:
        """Let go of the present game."""
        self._studio.sound.stop_all()
        if self._inspector:
            self._inspector.close()
        self._inspector = None

    def _inspecting(self) -> Inspector:
        """The inspector keeps the time and the past, even while it is hidden."""
        if self._inspector is None:
            self._inspector = Inspector(self._stage(), renderer=self._studio.renderer)
            settings = self._match.game.scene.settings
            for name, file in self._match.tuning_files.items():
                self._inspector.watch(settings[name], file)
            for name, file in self._match.new_tuning_files().items():
                self._inspector.suggest_file(settings[name], file)
            if scene := self._match.new_scene_file():
                self._inspector.suggest_scene_file(scene)
        return self._inspector

    def _make_screen(self) -> None:
        game = self._match.game
        self.screen, self._screen_made_at = self._match.demo.screen(game, self._studio), game.restores

    def _catch_up(self) -> None:
        """After the game has been rewound or loaded, nothing that was on the screen or sounding is true."""
        if self._screen_made_at != self._match.game.restores:
            self._studio.sound.stop_all()
            self.screen.figures.close()
            self._make_screen()

    def _go_to(self, look_back: LookBack, *, at_sighting: bool) -> None:
        inspector, look_back.at_sighting = self._inspecting(), at_sighting
        if at_sighting and look_back.sighting:
            inspector.go_to(look_back.sighting.time - STEP / 2, later=True)
        else:
            inspector.go_to(look_back.goal)
        inspector.paused = False

    def _say(self, words: str, seconds: float = _NOTICE_SECONDS) -> None:
        self._notice, self._notice_left = words, seconds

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
        if self._pressed("f9"):
            self.load()
            return
        if self._pressed("f5") and self.menu in (None, "pause"):
            self.save()
        if inspector.visible:
            self._look_back = None
            return
        ended = game.outcome != "running"
        if (self.menu or ended) and self._pressed("q"):
            self._window.closing = True
        elif (self.menu in ("pause", "look back") or self._ending_shown() >= 1) and self._pressed(*_AGAIN):
            self.restart(game.seed + 1)
        elif self.menu == "look back" and (look_back := self._look_back):
            if self._pressed(*_GO, *_PAUSE, "mouse_left"):
                self._go_to(look_back, at_sighting=False)
                self.menu = None
            elif look_back.can_show_sighting and self._pressed("tab", "gamepad_face_left"):
                self._go_to(look_back, at_sighting=not look_back.at_sighting)
        elif (game.outcome == "lost" or not game.agent.alive) and self._pressed(*_BACK):
            self.look_back()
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
        if self._look_back and not self.menu and self._match.game.time > self._look_back.ended_at:
            self._look_back = None
        watching = self._look_back if self.menu == "look back" else None
        camera = watching.camera() if watching else self.screen.camera(blend, self._devices.turn, self._devices.tilt)
        studio.sound.listen(camera.position, camera.yaw)
        self.screen.submit(camera, blend, first_person=inspector.view.camera == "game" if inspector else not watching)
        if self._look_back:
            self._look_back.submit(studio.renderer)
        studio.apply_nodes()
        (self._inspector or studio.renderer).draw(camera)
        if self._inspector and self._inspector.visible:
            self._match.game.on_edit()
        else:
            self._draw_over()
        if self._notice_left > 0:
            studio.hud.begin()
            draw_notice(studio.hud, self._notice, clamp(3 * self._notice_left))
        self._window.end_frame()

    def _draw_over(self) -> None:
        hud, game = self._studio.hud, self._match.game
        hud.begin()
        if self.menu == "look back" and self._look_back:
            self._look_back.draw(hud)
        elif self.menu:
            demo = self._match.demo
            draw_title(hud, demo, paused=self.menu == "pause")
        elif game.outcome != "running":
            self.screen.draw_ending(self._ending_shown())
        else:
            self.screen.draw_hud()
            if self._look_back:
                self._look_back.label(hud, first_person=True)
            if not game.agent.alive:
                draw_choices(hud, None, hud.middle[1] + 84, LOOK_BACK)
            if self._match.bot and not self._window.headless:
                hud.text((hud.width - MARGIN, 14), "AUTOPLAY", 13, GOLD, RIGHT)
