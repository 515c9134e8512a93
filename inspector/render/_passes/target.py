"""The picture that the scene is drawn into, and its way to the window."""

from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import Gpu, use_target
from navai.inspector.render._libraries import moderngl


class Target:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._shape = (0, 0), 0

    def begin(self, frame: Frame) -> moderngl.Framebuffer:
        """Start a picture, seen through the camera, with its colour masked."""
        context = self._gpu.context
        samples = min(frame.preset.samples, context.max_samples)
        if self._shape != (frame.size, samples):
            self._shape = frame.size, samples
            self._picture = self._gpu.target(frame.size)
            colour = (
                context.renderbuffer(frame.size, samples=samples) if samples else self._picture.color_attachments[0]
            )
            self._scene = context.framebuffer(colour, context.depth_texture(frame.size, samples=samples))
        # The sky fills whatever the scene leaves, so only depth is cleared. It is `draw_depth` that lets colour in.
        self._scene.color_mask = False, False, False, False
        self._scene.use()
        self._scene.clear()
        frame.look_through_camera(self._gpu)
        return self._scene

    def resolve(self) -> moderngl.Framebuffer:
        """The picture with one sample to a pixel."""
        if self._shape[1]:
            self._gpu.context.copy_framebuffer(self._picture, self._scene)
        return self._picture

    def present(
        self, canvas: moderngl.Framebuffer, viewport: tuple[int, int, int, int], bloom: moderngl.Framebuffer | None
    ) -> None:
        """Copy it to the window, with its bloom, smoothing edges that neither multisampling nor stretching has."""
        self._gpu.context.enable_only(moderngl.NOTHING)
        canvas.viewport = viewport
        canvas.use()
        use_target(self._picture)
        if bloom:
            use_target(bloom, "second_source")
        stretched = self._picture.size != viewport[2:]
        method = "STRETCH" if stretched else "COPY" if self._shape[1] else "SMOOTH_EDGES"
        self._gpu.fill_screen("present.frag", (method, "BLOOM") if bloom else (method,))
        canvas.viewport = (0, 0, *canvas.size)
