"""How a game looks and sounds. It reads the game, and never changes it."""

import math
from collections import Counter
from typing import Generic, TypeVar

import numpy as np

import navai
from navai.demos.kit.cues import Cue
from navai.demos.kit.game import STEP, Game
from navai.demos.kit.markup import number_of
from navai.demos.kit.sound import SOUNDS
from navai.demos.kit.vectors import UP, clamp, eased
from navai.demos.kit.view.effects import Effects
from navai.demos.kit.view.held_gun import HeldGun
from navai.demos.kit.view.hud import GOLD
from navai.demos.kit.view.menus import draw_ending
from navai.demos.kit.view.props import crate
from navai.demos.kit.view.readouts import Readouts
from navai.demos.kit.view.studio import Studio
from navai.inspector import Figures
from navai.inspector.render import Camera, Sky

GameT = TypeVar("GameT", bound=Game)

_SOUNDS_OF = {"hit": "hit_marker", "kill": "hit_marker"}
_MOST_ALIKE = {"hit": 3, "kill": 3, "impact": 9}  # In one step. More would cost time, and look no different.
_COLLAPSE_SECONDS = 0.7
_FLICKER_RATES = 7.3, 12.9, 23.1


class Screen(Generic[GameT]):
    """Extend `on_cue`, `submit` and `draw_hud` with what is your game's own.

    A new one is made whenever the game is rewound or loaded, so it should start from how the game stands.

    Attributes:
        figures: Draws the agents. Override `make_figures` for other colours.
        shake: Degrees that the camera shakes by; add to it, and it dies away.
    """

    def __init__(self, game: GameT, studio: Studio) -> None:
        self.game, self.studio = game, studio
        self.renderer, self.hud, self.sound = studio.renderer, studio.hud, studio.sound
        self.renderer.sky = Sky.night() if studio.level.appearance().lights else Sky.dusk()
        self.effects, self.readouts = Effects(), Readouts(game, studio.hud)
        self.gun, self.figures = HeldGun(game, self.effects), self.make_figures()
        self.shake, self._dead_for = 0.0, 0.0 if game.agent.alive else game.time - game.witnesses.died_at
        lamps = [studio.level.nodes[light.node] for light in studio.level.appearance().lights]
        flickers = [clamp(number_of(lamp, "flicker", 0)) for lamp in lamps]
        self._level_lamps, self._flickering = len(lamps), [each for each in enumerate(flickers) if each[1]]
        self._door_poses: dict[str, tuple[float, list[tuple[int, object]]]] = {}  # By name, with how open.

    def make_figures(self) -> Figures:
        """What draws the agents."""
        return Figures(self.game.world, colour_by="team", character=self.studio.figure)

    def unseen(self, *, first_person: bool) -> navai.Agent | navai.Agents | None:
        """The agents that are not drawn as figures."""
        return self.game.agent if first_person else None

    def stepped(self) -> None:
        """Called after each step, whether or not a frame follows."""
        self.shake *= math.exp(-7 * STEP)
        self._dead_for = 0.0 if self.game.agent.alive else self._dead_for + STEP
        self.effects.update(STEP)
        self.gun.stepped()
        self.readouts.stepped()
        counts: Counter[str] = Counter()
        for cue in self.game.cues:
            counts[cue.kind] += 1
            if counts[cue.kind] <= _MOST_ALIKE.get(cue.kind, math.inf):
                self.on_cue(cue)

    def on_cue(self, cue: Cue) -> None:
        """Play its sound, if it has one, and start its effect."""
        if cue.kind in _SOUNDS_OF:
            self.sound.play(_SOUNDS_OF[cue.kind], pitch=0.75 if cue.kind == "kill" else 1)
        elif cue.kind in SOUNDS:
            self.sound.play(cue.kind, cue.at)
        if cue.kind == "hurt":
            self.shake = min(self.shake + 0.6 + cue.value / 15, 3)
        elif cue.at is None or cue.towards is None:
            return
        elif cue.kind == "tracer":
            self.effects.tracer(self.gun.muzzle(), cue.towards, glow=1.5 * (cue.value == 1))
        elif cue.kind == "impact":
            on_door = any(np.abs(door.centre - cue.at).max() < 1.6 for door in self.game.doors.values())
            self.effects.impact(cue.at, cue.towards, hole=not on_door)
        elif cue.kind in ("hit", "kill"):
            self.effects.wound(cue.at + 0.15 * cue.towards, cue.towards, 1 + (cue.kind == "kill") + cue.value / 2)

    def camera(self, blend: float, turn: float = 0.0, tilt: float = 0.0) -> Camera:
        """The player's view between the last two steps, turned by what the mouse has done since."""
        view, now = self.game.player.view(blend), self.game.time
        fallen = eased(self._dead_for / _COLLAPSE_SECONDS)
        position = view.position - fallen * (view.position[1] - self.game.player.feet[1] - 0.35) * UP
        pitch = clamp(view.pitch + tilt + self.game.arsenal.kick + 0.6 * self.shake * math.sin(43 * now), -89, 89)
        roll = view.roll + self.shake * math.sin(31 * now) + 28 * fallen
        return Camera(position, view.yaw + turn, pitch + fallen * (30 - pitch), roll, view.fov, near=0.08)

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        """Add everything in the world to this frame. The inspector's own cameras are not `first_person`."""
        game = self.game
        self.figures.submit(self.renderer, blend=blend, hide=self.unseen(first_person=first_person))
        self.effects.submit(self.renderer)
        if first_person:
            self.gun.submit(self.renderer, camera, blend)
        if game.crates:
            scales = np.array([[(side, side, side, 1)] for _, side in game.crates])
            self.renderer.add_props(crate(), scales * [body.matrix for body, _ in game.crates])
        for name, door in game.doors.items():
            if (openness := door.openness) != self._door_poses.get(name, (0, []))[0]:
                self._door_poses[name] = openness, [(node, matrix.tolist()) for node, matrix in door.transforms()]
            for node, matrix in self._door_poses[name][1] if openness else ():
                self.studio.set_node(node, transform=matrix)
        if (target := game.interaction.target) is not None and target.node is not None:
            self.studio.set_node(target.node, highlight=(*GOLD, 0.07 + 0.02 * math.sin(5 * game.time)))
        if self._flickering:
            shares = [1.0] * self._level_lamps
            for lamp, flicker in self._flickering:
                waves = sum(math.sin(game.time * rate + 2.4 * lamp) for rate in _FLICKER_RATES)
                shares[lamp] -= flicker * max(0.3 + waves / 6, 0)
            self.renderer.level_lights = shares

    def draw_hud(self) -> None:
        """Called after the world is drawn, while the game is running."""
        self.readouts.draw()

    def draw_ending(self, shown: float) -> None:
        """Called instead once it has ended. `shown` goes from 0 to 1."""
        draw_ending(self.hud, self.game, shown)
