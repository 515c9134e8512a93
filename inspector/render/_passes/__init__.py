"""The passes, in order.

Every shader tone-maps its own output into an 8-bit target, and keeps in alpha how far past white it was, for bloom.
So multisampling blends what the eye will see, overlays keep their exact colours, and `LOW` needs no float target.
"""

import functools
import math

import numpy as np

from navai.inspector.render._arrays import GAMMA, Singles
from navai.inspector.render._camera import CameraView
from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import Gpu
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._passes import surfaces
from navai.inspector.render._passes.bloom import Bloom
from navai.inspector.render._passes.occlusion import Occlusion
from navai.inspector.render._passes.overlays import Overlays
from navai.inspector.render._passes.shadows import Shadows
from navai.inspector.render._passes.sprites import Sprites
from navai.inspector.render._passes.target import Target
from navai.inspector.render._sky import Sky


class Passes:
    """Owns what the passes keep between frames."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._shadows, self._target, self._occlusion = Shadows(gpu), Target(gpu), Occlusion(gpu)
        self._sprites, self._overlays, self._bloom = Sprites(gpu), Overlays(gpu), Bloom(gpu)

    def run(self, frame: Frame, canvas: moderngl.Framebuffer, viewport: tuple[int, int, int, int]) -> None:
        gpu = self._gpu
        gpu.set_block("Frame", _frame_block(frame.view, frame.sky, frame.size, frame.line_scale, frame.gap))
        with surfaces.cutting(gpu, frame):
            self._shadows.draw(frame)
            scene = self._target.begin(frame)
            surfaces.draw_depth(gpu, frame, scene)
            surfaces.draw_opaque(gpu, frame)
        surfaces.draw_sky(gpu, frame)
        self._occlusion.draw(frame, scene)
        surfaces.draw_sections(gpu, frame)
        surfaces.draw_in_view(gpu, frame)
        with surfaces.blending(gpu, scene):
            self._sprites.draw_footprints(frame)
            with surfaces.cutting(gpu, frame):
                surfaces.draw_blended(gpu, frame)
                self._overlays.draw(frame)
            self._sprites.draw_particles(frame)
        picture = self._target.resolve()
        self._target.present(canvas, viewport, self._bloom.draw(frame, picture))


@functools.lru_cache(maxsize=1)
def _frame_block(view: CameraView, sky: Sky, size: tuple[int, int], line_scale: float, gap: float) -> Singles:
    """The Frame block of frame.glsl, a row at a time."""
    camera = view.camera
    right, up, back, eye = camera.matrix[:3].T.tolist()
    length = math.hypot(*sky.sun_direction)

    def linear(colour: tuple[float, float, float], scale: float = 1.0) -> list[float]:
        return [channel**GAMMA * scale for channel in colour]

    values = [
        *eye, view.flat,
        *right, view.half_width,
        *up, view.half_height,
        *back, line_scale,
        *size, camera.near, camera.far,
        *(part / length for part in sky.sun_direction), sky.exposure,
        *linear(sky.sun_colour, sky.sun_intensity / math.pi), 0 if view.flat else 1 / sky.fog_distance,
        *linear(sky.zenith), sky.stars,
        *linear(sky.horizon), gap,
        *linear(sky.ground), 0,
        *linear(sky.ambient_colour, sky.ambient_intensity), 0,
        *linear(sky.bounce_colour, sky.ambient_intensity), 0,
    ]  # fmt: skip
    return np.array(values, np.float32)
