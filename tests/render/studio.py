"""A tiny headless window with a plan view, in which a point's pixel is simple arithmetic."""

import math
from dataclasses import replace

import numpy as np

import navai
from navai.inspector.render import Camera, Prop, Renderer, Sky, Window

SIDE = 96
PLAN = Camera((0, 20, 0), pitch=-90, extent=12)
WHITE = (1, 1, 1)
BLACK = (0, 0, 0)
DARK = Sky(sun_intensity=0, ambient_intensity=0, zenith=BLACK, horizon=BLACK, ground=BLACK, fog_distance=math.inf)
EVEN = replace(DARK, ambient_colour=WHITE, bounce_colour=WHITE, ambient_intensity=0.5, sun_direction=(0, 1, 0))
# From the east, 45 degrees up: a shadow falls as far west as its caster is high.
SUNNY = replace(DARK, sun_direction=(1, 1, 0), sun_colour=WHITE, sun_intensity=3)


class Studio:
    def __init__(self):
        self.window = Window(size=(SIDE, SIDE), headless=True)
        self.renderer = Renderer(self.window)

    def reset(self, level=None, sky=EVEN, quality="low"):
        renderer = self.renderer
        renderer.level = None
        renderer.level, renderer.sky, renderer.quality = level, sky, quality
        renderer.grid, renderer.cut_height, renderer.resolution, renderer.level_lights = False, None, 1, 1
        return renderer

    def shoot(self, camera=PLAN, viewport=None):
        self.window.begin_frame()
        try:
            self.renderer.draw(camera, viewport)
        finally:
            self.window.end_frame()
        return self.window.pixels().astype(int)


def at(picture, x, z):
    """The colour of a point in the plan view."""
    return picture[int(SIDE / 2 + z * 8), int(SIDE / 2 + x * 8)]


def light_of(colour):
    """Linear light from a pixel; true below the tone mapping's knee."""
    return (np.asarray(colour) / 255) ** 2.2


def tile(material, repeats=1):
    """A prop 8 m square that faces up, with the top of its texture to the north."""
    corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0)], np.float32)
    primitive = navai.Primitive(
        vertices=np.insert(corners * 8.0 - 4, 1, 0, axis=1),
        normals=np.tile(np.float32([0, 1, 0]), (4, 1)),
        colours=np.ones((4, 4), np.float32),
        uvs=corners[:, None] * repeats,
        triangles=np.int32([(0, 1, 2), (0, 2, 3)]),
        triangle_nodes=np.zeros(2, np.int32),
        material=material,
    )
    return Prop(navai.Appearance((primitive,)))
