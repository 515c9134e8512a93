"""Bloom: what was brighter than white, blurred by halving the picture and doubling it again."""

import itertools

from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import Gpu, use_target
from navai.inspector.render._libraries import moderngl

_HALVINGS = 5


class Bloom:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._size = 0, 0
        self._levels: list[moderngl.Framebuffer] = []

    def draw(self, frame: Frame, picture: moderngl.Framebuffer) -> moderngl.Framebuffer | None:
        """The glow to add to the picture, in linear light."""
        if not frame.preset.bloom:
            return None
        gpu = self._gpu
        if self._size != frame.size:
            width, height = self._size = frame.size
            self._levels = [gpu.target((width >> level, height >> level), "f2") for level in range(1, _HALVINGS + 1)]
        gpu.context.enable_only(moderngl.NOTHING)
        for larger, smaller in itertools.pairwise([picture, *self._levels]):
            use_target(larger)
            smaller.use()
            gpu.fill_screen("bloom.frag", ("EXTRACT",) * (larger is picture))
        gpu.context.enable_only(moderngl.BLEND)
        gpu.context.blend_func = moderngl.ONE, moderngl.ONE
        for smaller, larger in itertools.pairwise(reversed(self._levels)):
            use_target(smaller)
            larger.use()
            gpu.fill_screen("bloom.frag")
        return self._levels[0]
