"""Drawing what the heist adds to its level: torches, cameras, loot and the place to take it."""

import math
from itertools import pairwise

import numpy as np

from navai.demos._stealth import light
from navai.demos._stealth.game import Heist
from navai.demos._stealth.layout import Fixture
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.view import models
from navai.demos._stealth.view.signs import BLUE
from navai.demos.kit.vectors import UP, Vector, angles_of
from navai.demos.kit.view import Studio
from navai.demos.kit.view.hud import GOLD, GREEN, RED
from navai.inspector.render import Batch, Camera, transforms

_BEAM_LENGTH, _BEAM_OPACITY = 4.0, 0.11
_RIM = [(0.24 * math.cos(angle), 0.24 * math.sin(angle), 1) for angle in np.linspace(0, math.tau, 13)]
_CONE = np.array([((0, 0, 0), first, second) for first, second in pairwise(_RIM)])  # Across, up and along.
_LENS = np.array([0, -0.08, -0.28, 1])
_DROOP = -62.0  # The pitch of a camera that is off.
_TORCH_VIEW = 30.0  # Metres beyond which a torch is not drawn.


class Things:
    """Call `submit` in each frame."""

    def __init__(self, game: Heist, studio: Studio) -> None:
        self._game, self._studio, self._renderer, layout = game, studio, studio.renderer, game.layout
        stands = ((models.easel, layout.artworks), (models.pole, layout.mounts), (models.desk, [layout.console]))
        placed = [(model, [_matrix(each) for each in fixtures if each.node is None]) for model, fixtures in stands]
        self._stands = [(model(), np.array(matrices)) for model, matrices in placed if matrices]
        self._pivots = np.reshape([mount.position for mount in layout.mounts], (-1, 3))
        self._yaws = game.security.camera_yaws(np.zeros(1))[0]
        self._heads, self._any_were_on = np.zeros((0, 4, 4)), True
        ring = np.linspace(0, math.tau, 49)
        rim = layout.van + layout.van_radius * np.stack([np.cos(ring), 0 * ring, np.sin(ring)], axis=1) + 0.14 * UP
        self._rings = [Batch.lines(list(pairwise(rim)), (*GREEN, opacity), width=3) for opacity in (0.25, 0.85)]
        bags = np.arange(len(game.loot))
        heap = np.stack([0.45 * (bags % 4) - 0.7, 0.15 + 0.27 * (bags // 4), 0 * bags], axis=1)
        self._pile = transforms(layout.van + heap, yaw=80 + 9 * bags)
        models.bag(), models.coin()  # Made now, and not in the middle of play.

    def submit(self, camera: Camera, behind: float) -> None:
        """Add them all, as they were some seconds before the last step."""
        game, renderer = self._game, self._renderer
        for prop, matrices in self._stands:
            renderer.add_props(prop, matrices)
        for lamp in game.layout.lamps:
            colour = np.power(lamp.colour, 1 / 2.2)
            renderer.add_lights(lamp.position, colour=colour, intensity=lamp.intensity, range=lamp.range)
        self._beams(np.concatenate([self._torches(camera, behind), self._cameras(behind)]), camera)
        for number, loot in enumerate(game.loot):
            self._loot(number, loot)
        if game.purse.thrown:
            renderer.add_props(models.coin(), [coin.matrix for coin in game.purse.thrown], emission=0.6)
        if secured := len(game.secured):
            renderer.add_props(models.bag(), self._pile[:secured], emission=0.05)
        renderer.add_batch(self._rings[isinstance(game.hands.load, Loot)])

    def _torches(self, camera: Camera, behind: float) -> Vector:
        """Light them. Returns a row for each: its place, its direction and its colour."""
        guards = self._game.security.guards
        feet = guards.position - behind * guards.velocity
        near = guards.alive & (np.abs(feet - camera.position).max(axis=1) < _TORCH_VIEW)
        places, ways = light.torches(feet[near], guards.facing[near])
        shine = {"intensity": light.TORCH_CANDELAS, "range": light.TORCH_RANGE, "cone": light.TORCH_CONE}
        self._renderer.add_lights(places, direction=ways, colour=light.TORCH_COLOUR, shadows=True, **shine)
        return np.concatenate([places, ways, np.full_like(places, light.TORCH_COLOUR)], axis=1)

    def _cameras(self, behind: float) -> Vector:
        """Draw their heads. Returns a row for each that is on, as `_torches` does."""
        security = self._game.security
        if (on := security.lenses.alive).any() or self._any_were_on:
            self._yaws[on] = security.camera_yaws(np.array([self._game.time - behind]))[0, on]
            self._heads = transforms(self._pivots, yaw=self._yaws, pitch=np.where(on, security.lenses.pitch, _DROOP))
        self._renderer.add_props(models.camera(), self._heads)
        self._any_were_on = bool(on.any())
        meters, heads = np.minimum(2 * security.lenses.awareness[on, None], 1), self._heads[on, :3]
        return np.concatenate([heads @ _LENS, -heads[:, :, 2], (1 - meters) * BLUE + meters * RED], axis=1)

    def _beams(self, rows: Vector, camera: Camera) -> None:
        """A glare at each lamp that is ahead, and a cone of lit air that fades to nothing at its wide end."""
        if not len(rows := rows[(rows[:, :3] - camera.position) @ camera.forward > -_BEAM_LENGTH]):
            return
        places, ways, colours, towards = rows[:, :3], rows[:, 3:6], rows[:, 6:], camera.position - rows[:, :3]
        glare = np.maximum((towards * ways).sum(axis=1) / np.sqrt((towards * towards).sum(axis=1) + 1e-6), 0) ** 6
        self._renderer.add_particles(places + 0.1 * ways, 0.06 + 0.05 * glare, colours, glow=1.2 + 0.6 * glare)
        lengths = self._game.world.raycasts(places, ways, max_distance=_BEAM_LENGTH, agents=False).distances
        spokes = (
            ways[:, None, None] + _CONE[..., :1] * (ways[:, ::-1] * (1, 0, -1))[:, None, None] + _CONE[..., 1:2] * UP
        )
        corners = (
            places[:, None, None] + np.minimum(lengths, _BEAM_LENGTH)[:, None, None, None] * _CONE[..., 2:] * spokes
        )
        corner_colours = np.empty((*corners.shape[:3], 4))
        corner_colours[..., :3], corner_colours[..., 3] = colours[:, None, None], _BEAM_OPACITY * (1 - _CONE[..., 2])
        self._renderer.add_triangles(corners.reshape(-1, 3, 3), corner_colours.reshape(-1, 3, 4))

    def _loot(self, number: int, loot: Loot) -> None:
        node = loot.artwork.node
        if node is not None and loot.place != "wall":
            self._studio.set_node(node, visible=False)
        elif node is None and loot.place == "wall":
            self._renderer.add_props(models.painting(number), _matrix(loot.artwork))
        if loot.bag is not None:
            aimed_at = self._game.interaction.target is loot
            self._renderer.add_props(
                models.bag(), loot.bag.matrix, colour=GOLD if aimed_at else (1, 1, 1), emission=0.15
            )


def _matrix(fixture: Fixture) -> Vector:
    matrix: Vector = transforms(fixture.position, yaw=angles_of(fixture.facing)[0])[0]
    return matrix
