"""A packed character on one GPU."""

import numpy as np

from navai.inspector.render._arguments import Singles
from navai.inspector.render._characters import ROW_FORMAT, SHADOW_REACH
from navai.inspector.render._frame import Draw, Frame
from navai.inspector.render._geometry import Geometry, Part
from navai.inspector.render._gpu import Gpu, refill
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._skinned.packing import SKIN_FORMAT, Packed

_REACH = 1.7  # Heights from its feet that any part of a character may be, lying down or swinging a weapon.


class Uploaded:
    """Draws any number of copies with one call for each material."""

    def __init__(self, gpu: Gpu, packed: Packed) -> None:
        self._geometry, self._rows = Geometry(gpu, packed.primitives), gpu.buffer()
        skins = np.concatenate([packed.skins[primitive.material] for primitive in self._geometry.primitives])
        self._mesh = self._geometry.mesh((gpu.buffer(skins), *SKIN_FORMAT), (self._rows, *ROW_FORMAT))
        self._table = gpu.table((packed.table.shape[1], packed.table.shape[0]))
        self._table.write(packed.table)
        self._table.filter = moderngl.LINEAR, moderngl.LINEAR
        self._defines = ("MORPHS",) * packed.morphs

    def gather(self, frame: Frame, rows: Singles) -> None:
        """Those in view come first in the buffer, and then those who can only cast a shadow into it."""
        located = frame.view.locate(rows[:, :3])
        distances = np.sqrt((located * located).sum(axis=0))
        seen = frame.view.sees(located, rows[:, 3] * _REACH)
        shading = ~seen & (distances < SHADOW_REACH) & frame.preset.moving_shadows
        members = np.concatenate([np.flatnonzero(seen), np.flatnonzero(shading)])
        if not len(members):
            return
        refill(self._rows, rows.take(members, axis=0))
        nearest = float(distances.take(members).min())

        def draw(part: Part, count: int) -> Draw:
            shape = self._mesh, part.surface, part.size, part.first, count
            return Draw("skinned.vert", *shape, self._defines, self._table, nearest=nearest)

        frame.moving_casters += [draw(part, len(members)) for part in self._geometry.casters]
        if count := int(np.count_nonzero(seen)):
            for part in self._geometry.parts:
                (frame.blended if part.surface.blended else frame.opaque).append(draw(part, count))
