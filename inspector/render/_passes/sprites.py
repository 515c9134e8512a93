"""Points that become quads: the patch of shade under each character, and particles."""

import numpy as np

from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import Gpu, Mesh, refill
from navai.inspector.render._libraries import moderngl


class Sprites:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._feet, self._particles = gpu.buffer(), gpu.buffer()
        self._feet_mesh = Mesh([(self._feet, "4f 48x", "place")], mode=moderngl.POINTS)
        self._particle_mesh = Mesh([(self._particles, "4f 4f 4f", "place colour streak")], mode=moderngl.POINTS)

    def draw_footprints(self, frame: Frame) -> None:
        """They ground a character where no light casts its shadow: indoors, at night, and on `LOW`."""
        for rows in filter(len, frame.footprints):
            refill(self._feet, rows)
            program = self._gpu.program("footprint.vert footprint.geom footprint.frag")
            self._gpu.draw(program, self._feet_mesh, len(rows))

    def draw_particles(self, frame: Frame) -> None:
        """Smoke from far to near, and then what glows, whose order does not matter."""
        if not frame.particles or not len(rows := np.concatenate(frame.particles)):
            return
        glows = rows[:, 11] > 0
        lit = len(rows) - int(glows.sum())
        if lit:
            rows = rows.take(np.argsort(np.where(glows, np.inf, -frame.view.locate(rows[:, :3])[2])), axis=0)
        refill(self._particles, rows)
        program = self._gpu.program(
            "particle.vert particle.geom particle.frag", ("LIGHTS",) * ("LIGHTS" in frame.lighting)
        )
        if lit:
            self._gpu.draw(program, self._particle_mesh, lit)
        if lit < len(rows):
            self._gpu.context.blend_func = moderngl.ONE, moderngl.ONE
            self._gpu.draw(program, self._particle_mesh, len(rows) - lit, lit)
