import numpy as np

from navai.inspector.render import Camera
from tests import scenes
from tests.render.studio import Studio


def test_occlusion_shades_the_foot_of_a_wall_but_not_open_ground_or_a_cut_section():
    level = scenes.level(scenes.floor(-6, -6, 6, 6), block=scenes.box((-2, 0.01, -2), (2, 4, 2)))
    studio = Studio()
    with studio.window:
        renderer = studio.reset(level, quality="high")
        renderer.cut_height = 0.6
        picture = studio.shoot(Camera.looking_at((5, 9, 5), (0, 0, 0), extent=12))
        pixels, _ = renderer.project([(2.15, 0, 0), (4.5, 0, 0), (-1.6, 0.05, 0), (0, 0.05, 0)])
    foot, open_ground, inner_corner, middle = (picture[y, x] for x, y in pixels.astype(int))
    assert (foot < open_ground - 4).all()
    assert np.array_equal(inner_corner, middle)
