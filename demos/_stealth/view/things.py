"""Drawing what the heist adds to its level: torches, cameras, police lights, loot and the place to take it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from navai.demos._stealth import light
from navai.demos._stealth.game import Heist
from navai.demos._stealth.layout import Fixture
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.view import models
from navai.demos._stealth.view.symbols import BLUE, POLICE_BLUE
from navai.demos.kit.vectors import UP, Vector, angles_of
from navai.demos.kit.view import Studio
from navai.demos.kit.view.hud import GOLD, GREEN, RED
from navai.inspector.render import Batch, Camera, Prop, transforms

_BEAM_LENGTH, _BEAM_OPACITY = 4.0, 0.11
_BEAM_SECONDS = 0.08  # Between looks for a wall that cuts one short.
_CAMERA_SECONDS = 0.04  # A camera turns a degree in that.
_RIM = [(0.24 * math.cos(angle), 0.24 * math.sin(angle), 1) for angle in np.linspace(0, math.tau, 13)]
_CONE = np.reshape([((0, 0, 0), first, second) for first, second in pairwise(_RIM)], (-1, 3))  # Across, up and along.
_CONE_OPACITY, _ACROSS = _BEAM_OPACITY * (1 - _CONE[:, 2]), np.array([(0, 0, -1), (0, 0, 0), (1, 0, 0)], float)
_LENS = np.array([0, -0.08, -0.28, 1])
_DROOP = -62.0  # The pitch of a camera that is off.
_TORCH_VIEW = 30.0  # Metres beyond which a torch is not drawn.


class Things:
    """Call `submit` in each frame."""

    def __init__(self, game: Heist, studio: Studio) -> None:
        self._game, self._studio, self._renderer, layout = game, studio, studio.renderer, game.layout
        easels = [*(artwork for artwork in layout.artworks if not artwork.in_safe), *layout.exhibits]
        stands: list[tuple[Callable[[], Prop], Sequence[Fixture]]] = [
            (models.easel, easels),
            (models.pole, layout.mounts),
            (models.desk, [layout.console]),
            (models.bench, layout.benches),
            *((partial(models.painting, len(game.loot) + n), [each]) for n, each in enumerate(layout.exhibits)),
        ]
        placed = [(model, [_matrix(each) for each in fixtures if each.node is None]) for model, fixtures in stands]
        self._stands = [(model(), np.array(matrices)) for model, matrices in placed if matrices]
        self._pivots = np.reshape([mount.position for mount in layout.mounts], (-1, 3))
        self._yaws = game.security.camera_yaws(np.zeros(1))[0]
        self._heads, self._lenses, self._aimed_at = np.zeros((0, 4, 4)), np.zeros((0, 9)), -math.inf
        ring = np.linspace(0, math.tau, 49)
        rim = layout.van + layout.van_radius * np.stack([np.cos(ring), 0 * ring, np.sin(ring)], axis=1) + 0.14 * UP
        self._rings = [Batch.lines(list(pairwise(rim)), (*GREEN, opacity), width=3) for opacity in (0.25, 0.85)]
        bags = np.arange(len(game.loot))
        heap = np.stack([0.45 * (bags % 4) - 0.7, 0.15 + 0.27 * (bags // 4), 0 * bags], axis=1)
        self._pile = transforms(layout.van + heap, yaw=80 + 9 * bags)
        self._lamp_places = np.reshape([lamp.position for lamp in layout.lamps], (-1, 3))
        self._lamps: dict[str, Any] = {
            "colour": tuple(tuple(channel ** (1 / 2.2) for channel in lamp.colour) for lamp in layout.lamps),
            "intensity": tuple(lamp.intensity for lamp in layout.lamps),
            "range": tuple(lamp.range for lamp in layout.lamps),
        }
        self._lengths, self._measured_at = np.zeros(0), -math.inf
        models.bag(), models.coin()  # Made now, and not in the middle of play.

    def submit(self, camera: Camera, behind: float) -> None:
        """Add them all, as they were some seconds before the last step."""
        game, renderer = self._game, self._renderer
        for prop, matrices in self._stands:
            renderer.add_props(prop, matrices)
        if len(self._lamp_places):
            renderer.add_lights(self._lamp_places, **self._lamps)
        if game.police.squads:
            self._police_lights(behind)
        self._beams(np.concatenate([self._torches(camera, behind), self._cameras(behind)]), camera)
        for number, loot in enumerate(game.loot):
            self._loot(number, loot)
        if coins := game.purse.thrown:
            renderer.add_props(models.coin(), [coin.matrix for coin in coins], emission=0.6)
        if secured := len(game.secured):
            renderer.add_props(models.bag(), self._pile[:secured], emission=0.05)
        renderer.add_batch(self._rings[isinstance(game.hands.load, Loot)])

    def _police_lights(self, behind: float) -> None:
        """Red and blue by turns where they came in; and a little on each officer, to show him in the dark."""
        game, officers = self._game, self._game.police.officers
        colour = RED if math.sin(8 * game.time) > 0 else POLICE_BLUE
        self._renderer.add_lights(game.layout.gates + 2.2 * UP, colour=colour, intensity=60, range=12)
        if len(standing := officers[officers.alive]):
            ahead = standing.position - behind * standing.velocity + 0.9 * standing.facing + 1.9 * UP
            self._renderer.add_lights(ahead, colour=(0.8, 0.86, 1.0), intensity=2.5, range=4)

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
        security, time = self._game.security, self._game.time - behind
        if abs(time - self._aimed_at) > _CAMERA_SECONDS:
            on, self._aimed_at = security.lenses.alive, time
            self._yaws[on] = security.camera_yaws(np.array([time]))[0, on]
            self._heads = transforms(self._pivots, yaw=self._yaws, pitch=np.where(on, security.lenses.pitch, _DROOP))
            meters, heads = np.minimum(2 * security.lenses.awareness[on, None], 1), self._heads[on, :3]
            self._lenses = np.concatenate([heads @ _LENS, -heads[:, :, 2], (1 - meters) * BLUE + meters * RED], axis=1)
        self._renderer.add_props(models.camera(), self._heads)
        return self._lenses

    def _beams(self, rows: Vector, camera: Camera) -> None:
        """A spot at each lamp that is ahead, too small to hide a face; and a cone of lit air that fades away."""
        if not len(rows := rows[(rows[:, :3] - camera.position) @ camera.forward > -_BEAM_LENGTH]):
            return
        places, ways, colours = rows[:, :3], rows[:, 3:6], rows[:, 6:]
        self._renderer.add_particles(places + 0.1 * ways, 0.09, colours, glow=1.5)
        if len(rows) != len(self._lengths) or abs(self._game.time - self._measured_at) > _BEAM_SECONDS:
            hits = self._game.world.raycasts(places, ways, max_distance=_BEAM_LENGTH, agents=False)
            self._lengths, self._measured_at = np.minimum(hits.distances, _BEAM_LENGTH)[:, None, None], self._game.time
        axes = np.empty((len(rows), 3, 3))
        axes[:, 0], axes[:, 1], axes[:, 2] = ways @ _ACROSS, UP, ways
        corners = places[:, None] + _CONE @ (axes * self._lengths)
        corner_colours = np.empty((*corners.shape[:2], 4))
        corner_colours[..., :3], corner_colours[..., 3] = colours[:, None], _CONE_OPACITY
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
