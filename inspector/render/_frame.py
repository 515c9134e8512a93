"""What the passes are given to draw."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from navai._arguments import Floats
from navai.inspector.render._arrays import Singles
from navai.inspector.render._camera import CameraView
from navai.inspector.render._gpu import UNITS, Defines, Gpu, Mesh
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._materials import Surface
from navai.inspector.render._quality import Preset
from navai.inspector.render._sky import Sky

if TYPE_CHECKING:
    from navai.inspector.render._batches import Batch

NO_CUT = 1e9
_DETAIL_MAPS = ("NORMAL_MAP", "ROUGHNESS_MAP", "OCCLUSION_MAP")


@dataclass(slots=True)
class Draw:
    """One draw call of lit triangles, which serves the shadow pass and the colour passes alike.

    Attributes:
        shader: A vertex shader that ends by calling `emit` of vertex.glsl.
        count: How many indices, from `first`.
        table: A texture for that shader, which knows it as `vertex_table`.
        nearest: No instance is nearer to the camera than this many metres, so nearer shadow maps can skip it.
        arrays: What has drawn it so far, which a draw that is kept need not look for again.
    """

    shader: str
    mesh: Mesh
    surface: Surface
    count: int
    first: int = 0
    instances: int = 1
    defines: Defines = ()
    table: moderngl.Texture | None = None
    two_sided: bool = False
    nearest: float = 0.0
    arrays: dict["Shading", moderngl.VertexArray] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Shading:
    """How a pass colours its draws. Get one from `shading`, which makes each once.

    Attributes:
        lit: Whether materials count, and which side of a triangle is seen. Without it, only their cut-outs do.
    """

    fragment: str
    defines: Defines
    lit: bool
    grid: bool

    def run(self, gpu: Gpu, draws: Iterable[Draw]) -> None:
        """Draw them, and set no state that is set already."""
        surface = table = two_sided = None
        for draw in draws:
            if draw.surface is not surface and (self.lit or surface is None or "MASK" in draw.surface.defines):
                surface = draw.surface
                surface.use()
            if draw.table is not table and draw.table is not None:
                table = draw.table
                table.use(UNITS["vertex_table"])
            if self.lit and two_sided != (two_sided := draw.two_sided or draw.surface.two_sided):
                (gpu.context.disable if two_sided else gpu.context.enable)(moderngl.CULL_FACE)
            if (array := draw.arrays.get(self)) is None:
                program = gpu.program(f"{draw.shader} {self.fragment}", draw.defines + self._defines_for(draw))
                array = draw.arrays[self] = draw.mesh.array(program)
            array.render(moderngl.TRIANGLES, draw.count, draw.first, draw.instances)
            gpu.draw_calls += 1
            gpu.triangles += draw.count // 3 * draw.instances

    def _defines_for(self, draw: Draw) -> Defines:
        own = draw.surface.defines
        if not self.lit:
            return own if "MASK" in own else ()
        # Leaving out what changes nothing lets more materials share a program, and so fewer are compiled.
        if "DETAIL" not in self.defines:
            own = tuple(name for name in own if name not in _DETAIL_MAPS)
        return own + self.defines + ("GRID",) * (self.grid and draw.shader == "level.vert")


@functools.cache
def shading(fragment: str, defines: Defines = (), *, lit: bool = False, grid: bool = False) -> Shading:
    """The one with these values."""
    return Shading(fragment, defines, lit, grid)


@dataclass
class Frame:
    """Everything in one frame. Gatherers fill the lists, and the passes read them.

    Attributes:
        size: Of the 3D view, in the framebuffer's pixels.
        line_scale: Those pixels to each one of a line's width.
        bounds: The box round the level, if there is one.
        level_version: Changes whenever the level's shadows would.
        lighting: The defines that say which kinds of light there are.
        spots: The rows of the lights that get a shadow map.
        footprints: Characters' rows, for the soft patch under each.
    """

    view: CameraView
    size: tuple[int, int]
    preset: Preset
    sky: Sky
    cut_height: float
    line_scale: float
    grid: bool
    bounds: Floats | None = None
    level_version: object = None
    lighting: Defines = ()
    spots: list[Singles] = field(default_factory=list)
    opaque: list[Draw] = field(default_factory=list)
    blended: list[Draw] = field(default_factory=list)
    in_view: list[Draw] = field(default_factory=list)
    level_casters: list[Draw] = field(default_factory=list)
    moving_casters: list[Draw] = field(default_factory=list)
    footprints: list[Singles] = field(default_factory=list)
    particles: list[Singles] = field(default_factory=list)
    kept_batches: list["Batch"] = field(default_factory=list)
    passing_batches: list["Batch"] = field(default_factory=list)

    @functools.cached_property
    def gap(self) -> float:
        """Metres from the camera to the level's box. Shadows and fog are measured from there."""
        if self.bounds is None:
            return 0.0
        sides = zip(*self.bounds.tolist(), self.view.camera.position.tolist(), strict=True)
        return math.hypot(*(max(low - at, at - high, 0) for low, high, at in sides))

    def look_through_camera(self, gpu: Gpu) -> None:
        """Point the CameraView block at the camera."""
        gpu.set_view(self.view.whole_projection, self.view.camera.position.tolist(), self.cut_height)
