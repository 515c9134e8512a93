"""Ambient occlusion: found from depth at half size, then blurred while it darkens the scene."""

from typing import Any

from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import UNITS, Gpu, use_target
from navai.inspector.render._libraries import moderngl


class Occlusion:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._size = 0, 0

    def draw(self, frame: Frame, scene: moderngl.Framebuffer) -> None:
        depth: Any = scene.depth_attachment
        if not frame.preset.occlusion or not depth.samples:
            return
        gpu, context = self._gpu, self._gpu.context
        if self._size != frame.size:
            self._size = frame.size
            self._shade = gpu.target(((frame.size[0] + 1) // 2, (frame.size[1] + 1) // 2), "f2", 2)
            self._colour: moderngl.Framebuffer | None = None
        if self._colour is None or self._colour.color_attachments != scene.color_attachments:
            # The depth cannot be read while it is attached to what is being drawn.
            self._colour = context.framebuffer(scene.color_attachments)
        context.enable_only(moderngl.NOTHING)
        depth.use(UNITS["source"])
        self._shade.use()
        gpu.fill_screen("occlusion.frag")
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ZERO, moderngl.SRC_COLOR
        use_target(self._shade, "second_source")
        self._colour.use()
        gpu.fill_screen("occlusion.frag", ("APPLY",))
        scene.use()
