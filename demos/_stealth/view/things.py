"""Drawing what the heist adds to its level: torches, cameras, loot and the place to take it."""

import math

import numpy as np

from navai.demos._kit.vectors import UP, Vector, angles_of
from navai.demos._kit.view import Studio
from navai.demos._kit.view.hud import GOLD, GREEN, RED
from navai.demos._stealth import light
from navai.demos._stealth.game import Heist
from navai.demos._stealth.layout import Fixture
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.view import models
from navai.inspector.render import Camera, transforms

_RIM = np.linspace(0, math.tau, 13)
_BEAM_LENGTH, _BEAM_SPREAD = 4.5, 0.24
_DROOP = -62.0  # The pitch of a camera that is off.
_TORCH_VIEW = 30.0  # Metres beyond which a torch is not drawn.


class Things:
    """Call `submit` in each frame."""

    def __init__(self, game: Heist, studio: Studio) -> None:
        self._game, self._studio, self._renderer, layout = game, studio, studio.renderer, game.layout
        stands = [(models.easel, layout.artworks), (models.pole, layout.mounts), (models.desk, [layout.console])]
        placed = [(model, [_matrix(each) for each in fixtures if each.node is None]) for model, fixtures in stands]
        self._stands = [(model(), np.array(matrices)) for model, matrices in placed if matrices]
        self._pivots = np.reshape([mount.position for mount in layout.mounts], (-1, 3))
        self._yaws = game.security.camera_yaws(np.zeros(1))[0]
        ring = np.linspace(0, math.tau, 49)
        rim = layout.van + layout.van_radius * np.stack([np.cos(ring), 0 * ring, np.sin(ring)], axis=1) + 0.14 * UP
        self._ring = np.stack([rim[:-1], rim[1:]], axis=1)
        models.bag(), models.coin()  # Made now, and not in the middle of play.

    def submit(self, camera: Camera, behind: float) -> None:
        """Add them all, as they were some seconds before the last step."""
        game, renderer = self._game, self._renderer
        for prop, matrices in self._stands:
            renderer.add_props(prop, matrices)
        for lamp in game.layout.lamps:
            colour = np.power(lamp.colour, 1 / 2.2)
            renderer.add_lights(lamp.position, colour=colour, intensity=lamp.intensity, range=lamp.range)
        self._torches(camera, behind)
        self._cameras(behind)
        for number, loot in enumerate(game.loot):
            self._loot(number, loot)
        if game.thrown:
            renderer.add_props(models.coin(), [coin.body.matrix for coin in game.thrown], emission=0.6)
        wanted = isinstance(game.load, Loot)
        renderer.add_lines(self._ring, (*GREEN, 0.65 + 0.25 * math.sin(4 * game.time) if wanted else 0.25), width=3)

    def _torches(self, camera: Camera, behind: float) -> None:
        game, guards = self._game, self._game.security.guards
        guards = guards[guards.alive & (guards.distance_to(camera.position) < _TORCH_VIEW)]
        if not len(guards):
            return
        places, ways = light.torches(guards.position - behind * guards.velocity, guards.facing)
        shine = {"intensity": light.TORCH_CANDELAS, "range": light.TORCH_RANGE, "cone": light.TORCH_CONE}
        self._renderer.add_lights(places, direction=ways, colour=light.TORCH_COLOUR, shadows=True, **shine)
        towards = camera.position - places
        glare = np.maximum((towards * ways).sum(axis=1) / (np.linalg.norm(towards, axis=1) + 1e-6), 0) ** 6
        self._renderer.add_particles(places + 0.1 * ways, 0.09 + 0.3 * glare, light.TORCH_COLOUR, glow=1.5 + 2 * glare)
        lengths = game.world.raycasts(places, ways, max_distance=_BEAM_LENGTH, agents=False).distances
        self._beams(places, ways, np.minimum(lengths, _BEAM_LENGTH), np.array([*light.TORCH_COLOUR, 0.11]))

    def _beams(self, places: Vector, ways: Vector, lengths: Vector, colours: Vector) -> None:
        """Cones of lit air, which fade to nothing at their wide ends."""
        sides = ways[:, ::-1] * (1, 0, -1)
        rim = np.cos(_RIM)[:, None] * sides[:, None] + np.sin(_RIM)[:, None] * UP
        ends = places[:, None] + lengths[:, None, None] * (ways[:, None] + _BEAM_SPREAD * rim)
        corners = np.stack([np.broadcast_to(places[:, None], ends[:, 1:].shape), ends[:, :-1], ends[:, 1:]], axis=2)
        inks = np.array(np.broadcast_to(colours.reshape(-1, 1, 1, 4), (*corners.shape[:3], 4)))
        inks[:, :, 1:, 3] = 0
        self._renderer.add_triangles(corners.reshape(-1, 3, 3), inks.reshape(-1, 3, 4))

    def _cameras(self, behind: float) -> None:
        lenses = self._game.security.lenses
        if not len(lenses):
            return
        on, yaws = lenses.alive, self._game.security.camera_yaws(np.array([self._game.time - behind]))[0]
        self._yaws[on] = yaws[on]
        heads = transforms(self._pivots, yaw=self._yaws, pitch=np.where(on, lenses.pitch, _DROOP))
        self._renderer.add_props(models.camera(), heads)
        if on.any():
            meters = np.minimum(2 * lenses.awareness[on], 1)[:, None]
            colours = (1 - meters) * np.array([0.35, 0.75, 1.0]) + meters * np.array(RED)
            eyes = (heads[on] @ (0, -0.08, -0.34, 1))[:, :3]
            self._renderer.add_particles(eyes, 0.16, colours, glow=4)
            self._beams(eyes, -heads[on, :3, 2], np.full(len(eyes), 3.0), np.insert(colours, 3, 0.1, axis=1))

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
        elif loot.place == "van":
            place = np.add(self._game.layout.van, (0.45 * (number % 4) - 0.7, 0.15 + 0.27 * (number // 4), 0))
            self._renderer.add_props(models.bag(), transforms(place, yaw=80 + 9 * number), emission=0.05)


def _matrix(fixture: Fixture) -> Vector:
    matrix: Vector = transforms(fixture.position, yaw=angles_of(fixture.facing)[0])[0]
    return matrix
