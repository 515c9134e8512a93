"""A packed character on one GPU."""

import numpy as np

from navai.inspector.render._arrays import Singles
from navai.inspector.render._characters import ROW_FORMAT, SHADOW_REACH
from navai.inspector.render._frame import Draw, Frame
from navai.inspector.render._geometry import Geometry, Part
from navai.inspector.render._gpu import Binding, Gpu, refill
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._skinned.packing import SKIN_FORMAT, Packed
from navai.inspector.render._skinned.simplifying import CELLS_A_HEIGHT

_REACH = 1.7  # Heights from its feet that any part of a character may be, lying down or swinging a weapon.
_CELL_PIXELS, _CELL_PIXELS_IN_SOFTWARE = 1.5, 3.5  # How large a cell of a coarser mesh may be on the screen.


class _Detail:
    """The copies that are drawn at one level of detail."""

    def __init__(self, gpu: Gpu, geometry: Geometry, skin: Binding, parts: list[Part]) -> None:
        self.rows = gpu.buffer()
        self.mesh = geometry.mesh(skin, (self.rows, *ROW_FORMAT))
        self.parts = [part for part in parts if part.size]


class Uploaded:
    """Draws any number of copies with one call for each material and level of detail."""

    def __init__(self, gpu: Gpu, packed: Packed) -> None:
        geometry = Geometry(gpu, [layers.primitive for layers in packed.layers.values()])
        ordered = [packed.layers[primitive.material] for primitive in geometry.primitives]
        skin = gpu.buffer(np.concatenate([layers.skin for layers in ordered])), *SKIN_FORMAT
        levels = [_split(part, layers.ends) for part, layers in zip(geometry.parts, ordered, strict=True)]
        self._details = [_Detail(gpu, geometry, skin, list(parts)) for parts in zip(*levels, strict=True)]
        self._table = gpu.table((packed.table.shape[1], packed.table.shape[0]))
        self._table.write(packed.table)
        self._table.filter = moderngl.LINEAR, moderngl.LINEAR
        self._defines = ("MORPHS",) * packed.morphs + ("WHOLE_FRAMES",) * gpu.software
        self._cell_pixels = _CELL_PIXELS_IN_SOFTWARE if gpu.software else _CELL_PIXELS

    def gather(self, frame: Frame, rows: Singles) -> None:
        view, heights = frame.view, rows[:, 3]
        located = view.locate(rows[:, :3])
        distances = np.sqrt((located * located).sum(axis=0))
        pixels = heights * (frame.size[1] / 2 / view.half_height) / (1 if view.flat else np.maximum(distances, 0.1))
        details = sum((pixels < cells * self._cell_pixels).view(np.int8) for cells in CELLS_A_HEIGHT)
        unseen = ~view.sees(located, heights * _REACH)
        details, rows = np.where(unseen, -1, details), np.ascontiguousarray(rows)
        frame.footprints.append(rows)
        for level, detail in enumerate(self._details):
            members = seen = np.flatnonzero(details == level)
            if detail is self._details[-1] and frame.preset.moving_shadows:
                # Those who can only cast a shadow into the view come last, so that the colour pass stops before them.
                members = np.concatenate([seen, np.flatnonzero(unseen & (distances < SHADOW_REACH))])
            if len(members):
                refill(detail.rows, rows.take(members, axis=0))
                self._add_draws(frame, detail, len(seen), len(members), float(distances.take(members).min()))

    def _add_draws(self, frame: Frame, detail: _Detail, seen: int, count: int, nearest: float) -> None:
        for part in detail.parts:
            shape = "skinned.vert", detail.mesh, part.surface, part.size, part.first
            if not part.surface.blended:
                frame.moving_casters.append(Draw(*shape, count, self._defines, self._table, nearest=nearest))
            if seen:
                draws = frame.blended if part.surface.blended else frame.opaque
                draws.append(Draw(*shape, seen, self._defines, self._table))


def _split(part: Part, ends: list[int]) -> list[Part]:
    return [
        Part(part.surface, part.first + 3 * start, 3 * (end - start))
        for start, end in zip([0, *ends], ends, strict=False)
    ]
