"""What the passes are given to draw."""

import math
from dataclasses import dataclass, field
from functools import cached_property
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


@dataclass(slots=True)
class Draw:
    """One draw call of lit triangles, which serves the shadow pass and the colour passes alike.

    Attributes:
        shader: A vertex shader that ends by calling `emit` of vertex.glsl.
        count: How many indices, from `first`.
        table: A texture for that shader, which knows it as `vertex_table`.
        nearest: No instance is nearer to the camera than this many metres, so nearer shadow maps can skip it.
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

    def run(self, gpu: Gpu, fragment: str, defines: Defines) -> None:
        self.surface.use()
        if self.table is not None:
            self.table.use(UNITS["vertex_table"])
        program = gpu.program(f"{self.shader} {fragment}", self.defines + defines)
        gpu.draw(program, self.mesh, self.count, self.first, self.instances)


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

    @cached_property
    def gap(self) -> float:
        """Metres from the camera to the level's box. Shadows and fog are measured from there."""
        if self.bounds is None:
            return 0.0
        sides = zip(*self.bounds.tolist(), self.view.camera.position.tolist(), strict=True)
        return math.hypot(*(max(low - at, at - high, 0) for low, high, at in sides))

    def look_through_camera(self, gpu: Gpu) -> None:
        """Point the CameraView block at the camera."""
        gpu.set_view(self.view.whole_projection, self.view.camera.position.tolist(), self.cut_height)
