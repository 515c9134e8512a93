"""A picture of each storey for the minimap: shaded by its light, red where private, and dotted with rounds."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.light import brightness
from navai.demos.kit.vectors import Vector

_PIXELS_A_METRE, _MOST_PIXELS, _BORDER = 8.0, 720, 30.0
_LIGHT_GRAIN = 5  # Pixels to each reading of the light.
_STOREY, _MOST_STOREYS, _DOT_GAP = 2.5, 6, 1.3
_DARK, _LIT, _EDGE = np.array([24, 32, 50]), np.array([104, 118, 142]), (150, 166, 190, 255)
_PRIVATE = 62, 6, 0


@dataclass(frozen=True, eq=False)
class Chart:
    """One storey. `corners` are the picture's, clockwise from its top left; shape (4, 3)."""

    height: float
    corners: Vector
    pixels: NDArray[np.uint8]


@functools.lru_cache(maxsize=1)  # A screen is made anew at each rewind.
def draw_charts(game: Heist) -> list[Chart]:
    """The storeys round the job, the largest first."""
    layout, mesh = game.layout, game.layout.blueprint
    places = np.array([layout.van, layout.console.ground, *(artwork.ground for artwork in layout.artworks)])[:, ::2]
    corner, size = places.min(axis=0) - _BORDER, np.ptp(places, axis=0) + 2 * _BORDER
    corners = mesh.vertices[mesh.triangles]
    inside = ((corners[:, :, ::2].max(axis=1) > corner) & (corners[:, :, ::2].min(axis=1) < corner + size)).all(axis=1)
    corners = corners[inside & mesh.are_reachable(game.placer.start, corners.mean(axis=1))]
    heights = corners[:, :, 1].mean(axis=1)
    charts: list[Chart] = []
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    frame = np.insert(corner + size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), 1, 0, axis=1)
    rounds = np.concatenate([np.zeros((0, 3)), *(_dots(mesh, route) for route in game.world.patrols)])
    left = np.ones(len(corners), np.bool_)
    while len(charts) < _MOST_STOREYS and areas[left].sum() > 0.03 * areas.sum():
        levels, which = np.unique(np.round(heights[left]), return_inverse=True)
        height = float(levels[np.bincount(which, areas[left]).argmax()])
        near = (corners[:, :, 1].min(axis=1) < height + _STOREY) & (corners[:, :, 1].max(axis=1) > height - _STOREY)
        dots = rounds[np.abs(rounds[:, 1] - height) < _STOREY]
        charts.append(Chart(height, frame, _paint(game, corners[near], dots, corner, size)))
        left &= np.abs(heights - height) > _STOREY
    return charts


def _dots(mesh: navai.NavMesh, route: navai.Route) -> Vector:
    paths = mesh.find_paths(np.roll(route.points, 1, axis=0), route.points)
    corners = np.concatenate([route.points[-1:], *(paths[leg].points for leg in range(len(route.points)))])
    reached = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
    gone = np.arange(0, reached[-1], _DOT_GAP)
    return np.stack([np.interp(gone, reached, corners[:, axis]) for axis in range(3)], axis=1)


def _paint(game: Heist, triangles: Vector, dots: Vector, corner: Vector, size: Vector) -> NDArray[np.uint8]:
    scale = min(_PIXELS_A_METRE, _MOST_PIXELS / size.max())
    shape = tuple(np.ceil(size * scale).astype(int).tolist())
    ground = Image.new("F", shape, -np.inf)
    pen = ImageDraw.Draw(ground)
    for triangle in triangles[np.argsort(triangles[:, :, 1].mean(axis=1))]:
        pen.polygon(((triangle[:, ::2] - corner) * scale - 0.5).ravel().tolist(), float(triangle[:, 1].mean()))
    heights = np.asarray(ground)
    # The navmesh stops short of every wall, so it is grown back to meet them.
    floor = Image.fromarray(np.isfinite(heights).astype(np.uint8) * 255).filter(ImageFilter.MaxFilter(3))
    picture = Image.new("RGBA", shape, (*_EDGE[:3], 0))
    picture.paste(_EDGE, mask=floor.filter(ImageFilter.MaxFilter(3)))
    picture.paste(_shading(game, heights, corner, scale).resize(shape, Image.Resampling.BICUBIC), mask=floor)
    pen = ImageDraw.Draw(picture)
    for x, z in ((dots[:, ::2] - corner) * scale).tolist():
        pen.rectangle((x - 1, z - 1, x, z), _EDGE)
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(0.5)))


def _shading(game: Heist, heights: NDArray[np.float32], corner: Vector, scale: float) -> Image.Image:
    coarse = heights[_LIGHT_GRAIN // 2 :: _LIGHT_GRAIN, _LIGHT_GRAIN // 2 :: _LIGHT_GRAIN]
    rows, columns = np.nonzero(np.isfinite(coarse))
    x, z = (corner + (np.stack([columns, rows], axis=1) + 0.5) * _LIGHT_GRAIN / scale).T
    lit = np.zeros((*coarse.shape, 1))
    lit[rows, columns, 0] = brightness(game.lighting.lux(np.stack([x, coarse[rows, columns] + 1, z], axis=1)))
    private = np.zeros(coarse.shape, np.bool_)
    if len(rows):
        private[rows, columns] = game.layout.is_private(np.stack([x, coarse[rows, columns], z], axis=1))
    # The tint runs on to the walls, which the navmesh stops short of.
    private |= np.isinf(coarse) & (
        np.asarray(Image.fromarray(private.view(np.uint8)).filter(ImageFilter.MaxFilter(3))) > 0
    )
    colours = _DARK + lit * (_LIT - _DARK)
    colours[private] = colours[private] * 0.6 + _PRIVATE
    return Image.fromarray(colours.astype(np.uint8))
