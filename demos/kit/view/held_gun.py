"""The gun in view: its sway, bob, recoil, reload and flash."""

import math

import numpy as np

from navai.demos.kit.arsenal import DRAW_SECONDS
from navai.demos.kit.game import STEP, Game
from navai.demos.kit.guns import Gun
from navai.demos.kit.player import Button
from navai.demos.kit.vectors import UP, Vector, approach, clamp, eased, wrapped
from navai.demos.kit.view.effects import WARM, Effects
from navai.demos.kit.view.gun_models import GunModel, gun_model
from navai.inspector.render import Camera, Renderer, transforms

_FLASH_SECONDS = 0.05
_LAG = 11.0  # The gun catches up with the view at this rate a second.


class HeldGun:
    """Follows the arsenal, and draws whichever gun is in hand."""

    def __init__(self, game: Game, effects: Effects) -> None:
        self._game, self._effects = game, effects
        self._fired_at, self._angles = -math.inf, (game.player.yaw, game.player.pitch)
        # Degrees of sway across and up, the stride, how far it is lowered, and how hard it bobs.
        self._before = self._state = [0.0, 0.0, 0.0, float(game.arsenal.lowered), 0.0]

    def stepped(self) -> None:
        """Ease towards what the player is doing."""
        game, player = self._game, self._game.player
        turned = wrapped(player.yaw - self._angles[0]), player.pitch - self._angles[1]
        self._angles, self._before = (player.yaw, player.pitch), self._state
        if game.arsenal.gun and any(cue.kind == game.arsenal.gun.name for cue in game.cues):
            self._fired_at = game.time
            self._throw_case()
        elif game.arsenal.drawing:
            self._fired_at = -math.inf
        lag = math.exp(-_LAG * STEP)
        sway = [clamp((self._state[axis] - 0.16 * turned[axis]) * lag, -5, 5) for axis in (0, 1)]
        running = Button.SPRINT in player.held and player.speed > 3 and game.time - self._fired_at > 0.5
        lowered = approach(self._state[3], 1.0 if game.arsenal.lowered else 0.25 * running, 4 * STEP)
        bob = approach(self._state[4], clamp(player.speed / 5, 0, 1.5) * player.grounded, 5 * STEP)
        self._state = [*sway, player.stride, lowered, bob]

    def muzzle(self) -> Vector:
        """Where the barrel ends, in the world."""
        game = self._game
        if game.arsenal.gun is None:
            return game.player.eye
        model = gun_model(game.arsenal.gun.name)
        return self._in_world(np.add(model.hold, model.muzzle))

    def submit(self, renderer: Renderer, camera: Camera, blend: float) -> None:
        """Add the gun, the hands and any flash to this frame."""
        game, gun = self._game, self._game.arsenal.gun
        if gun is None or not game.agent.alive or self._state[3] == 1:
            return
        model, since = gun_model(gun.name), max(game.time - (1 - blend) * STEP - self._fired_at, 0.0)
        reloaded = 1 - game.arsenal.reloading / gun.reload_seconds
        body = self._pose(gun, model, blend, since, reloaded)
        worked = _pulse(since, 0.2, 0.55) if model.pumped else _pulse(since, -0.04, 0.1)
        back = model.travel * max(worked, _pulse(reloaded, 0.78, 0.95))
        out = min(1.6 * _pulse(reloaded, 0.12, 0.72), 1.0)
        x, y, z = -0.03 * out, -0.26 * out, 0.08 * out
        offsets = {
            model.action: (0, 0, back),
            model.magazine: (x, y, z),
            model.left_hand: (x, y, z + back * model.pumped),
        }
        renderer.add_props(model.body, body, in_view=True)
        for prop, offset in offsets.items():
            matrix = body
            if max(map(abs, offset)) > 1e-6:
                matrix = body.copy()
                matrix[:, 3] = body @ (*offset, 1)
            renderer.add_props(prop, matrix, in_view=True)
        # A faint lamp at the shoulder keeps the gun from being a black shape in the dark.
        renderer.add_lights((camera.matrix @ (-0.15, 0.2, -0.1, 1))[:3], intensity=0.22, range=1.1)
        if since < _FLASH_SECONDS:
            self._flash(renderer, camera, (camera.matrix @ body @ (*model.muzzle, 1))[:3], 0.7 + 0.15 * gun.recoil)

    def _pose(self, gun: Gun, model: GunModel, blend: float, since: float, reloaded: float) -> Vector:
        across, up, stride, lowered, bob = (a + blend * (b - a) for a, b in zip(self._before, self._state, strict=True))
        lowered = max(eased(lowered), eased(self._game.arsenal.drawing / DRAW_SECONDS))
        kick = math.sqrt(gun.recoil) * math.exp(-since * 13) * clamp(0.4 + since / 0.03)
        tipped = min(eased(reloaded / 0.15), eased((1 - reloaded) / 0.15))
        jolt = _pulse(reloaded, 0.66, 0.76)
        x = 0.009 * bob * math.sin(math.pi * stride) - 0.003 * across - 0.03 * tipped
        y = 0.0012 * math.sin(1.7 * self._game.time) - 0.007 * bob * abs(math.cos(math.pi * stride)) + 0.003 * up
        place = np.add(model.hold, (x, y - 0.16 * lowered + 0.02 * tipped + 0.012 * jolt, 0.035 * kick))
        yaw, pitch = 4 + across + 22 * lowered + 14 * tipped, 1.5 + up + 6 * kick - 32 * lowered + 17 * tipped
        matrix: Vector = transforms(place, yaw=yaw, pitch=pitch, roll=0.8 * across - 24 * tipped)[0]
        return matrix

    def _flash(self, renderer: Renderer, camera: Camera, muzzle: Vector, size: float) -> None:
        angles = self._fired_at * 977 + np.arange(7)[:, None] * 2.4
        petals = (0.05 + 0.025 * np.sin(5 * angles)) * (
            np.cos(angles) * camera.right + np.sin(angles) * camera.up
        ) + 0.05 * camera.forward
        stretch = size * np.vstack([petals, 0.25 * camera.forward, np.zeros((2, 3))])
        sizes = size * np.array([0.02] * 7 + [0.05, 0.075, 0.24])
        places = np.tile(muzzle + 0.03 * camera.forward, (10, 1))
        renderer.add_particles(places, sizes, WARM, glow=[1.6] * 8 + [7, 0.5], stretch=stretch)
        renderer.add_lights(muzzle + 0.5 * camera.forward + 0.15 * UP, colour=WARM, intensity=4 * size, range=9)

    def _throw_case(self) -> None:
        eye, emit = self._game.player.eye, self._effects.particles.emit
        carried = self._game.player.velocity
        velocity = carried + self._effects.spray(1, self._in_world(np.array([1.0, 0.9, -0.3])) - eye, 2.4, 0.15)
        port = self._in_world(np.array([0.15, -0.08, -0.42]))
        emit(port, velocity, life=0.5, size=0.012, colour=(0.9, 0.65, 0.2), glow=0.8, gravity=9, trail=0.006)
        smoke = carried + self._effects.spray(2, UP, 0.4)
        emit(self.muzzle(), smoke, life=0.5, size=0.04, colour=(0.8, 0.8, 0.8, 0.12), growth=0.25)

    def _in_world(self, place: Vector) -> Vector:
        player = self._game.player
        return (Camera(player.eye, player.yaw, player.pitch).matrix @ (*place, 1))[:3]


def _pulse(time: float, start: float, end: float) -> float:
    """Up from 0 to 1 and down again, between two times."""
    return math.sin(math.pi * clamp((time - start) / (end - start))) ** 2
