"""Lit triangles, and the sky behind them."""

import contextlib
from collections.abc import Iterator

from navai.inspector.render._frame import NO_CUT, Draw, Frame, shading
from navai.inspector.render._gpu import Defines, Gpu
from navai.inspector.render._libraries import moderngl

_CLIP_DISTANCE = 0x3000
# Colours are premultiplied. What covers a glow dims it, and adds none.
_OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE_MINUS_SRC_ALPHA
_IN_VIEW_DEPTH = 0.02


@contextlib.contextmanager
def cutting(gpu: Gpu, frame: Frame) -> Iterator[None]:
    """Clip away what is above the cut, if there is one."""
    if frame.cut_height != NO_CUT:
        gpu.context.enable_direct(_CLIP_DISTANCE)
    try:
        yield
    finally:
        gpu.context.disable_direct(_CLIP_DISTANCE)


@contextlib.contextmanager
def blending(gpu: Gpu, scene: moderngl.Framebuffer) -> Iterator[None]:
    """Test depth without writing it, and lay colours over what is there."""
    gpu.context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
    gpu.context.blend_func = _OVER  # type: ignore[assignment]
    scene.depth_mask = False
    try:
        yield
    finally:
        scene.depth_mask = True


def draw_depth(gpu: Gpu, frame: Frame, scene: moderngl.Framebuffer) -> None:
    """The level's depth alone, in one call, so that nothing behind a wall is ever shaded."""
    gpu.context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    gpu.context.depth_func = "<="
    shading("depth.frag").run(gpu, _solid_level(frame))
    scene.color_mask = True, True, True, True
    scene.use()  # moderngl applies a colour mask only here.


def draw_opaque(gpu: Gpu, frame: Frame) -> None:
    _draw(gpu, frame, frame.opaque)


def draw_sky(gpu: Gpu, frame: Frame) -> None:
    """It comes after the level, so that only the pixels left over are shaded."""
    gpu.fill_screen("sky.frag", ("STARS",) * (frame.sky.stars > 0))


def draw_sections(gpu: Gpu, frame: Frame) -> None:
    """The insides that the cut lays open are painted flat, after occlusion, so that a wall looks solid."""
    if frame.cut_height == NO_CUT:
        return
    context = gpu.context
    context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    context.cull_face, context.polygon_offset = "front", (0.0, -4.0)
    with cutting(gpu, frame):
        shading("section.frag").run(gpu, _solid_level(frame))
    context.cull_face, context.polygon_offset = "back", (0.0, 0.0)


def draw_in_view(gpu: Gpu, frame: Frame) -> None:
    """What the player holds, squeezed into the nearest sliver of depth, where no wall can be."""
    if frame.in_view:
        projection = frame.view.projection(0.01, 20.0)
        projection[2] = projection[2] * _IN_VIEW_DEPTH - projection[3] * (1 - _IN_VIEW_DEPTH)
        gpu.set_view(projection, frame.view.camera.position.tolist(), NO_CUT)
        gpu.context.enable_only(moderngl.DEPTH_TEST)
        _draw(gpu, frame, frame.in_view)
        frame.look_through_camera(gpu)


def draw_blended(gpu: Gpu, frame: Frame) -> None:
    _draw(gpu, frame, frame.blended, ("TRANSLUCENT",))


def _solid_level(frame: Frame) -> list[Draw]:
    return [draw for draw in frame.level_casters[:1] if "OPAQUE" in draw.surface.defines]


def _draw(gpu: Gpu, frame: Frame, draws: list[Draw], extra: Defines = ()) -> None:
    shared = frame.lighting + ("DETAIL",) * frame.preset.detail + extra
    shading("surface.frag", shared, lit=True, grid=frame.grid).run(gpu, draws)
    gpu.context.disable(moderngl.CULL_FACE)
