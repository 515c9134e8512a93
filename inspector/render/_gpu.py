"""Shader programs, meshes and draw calls: the little that every pass shares."""

import functools
import re
from collections.abc import Sequence
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai.inspector.render._libraries import moderngl

# Every shader finds a uniform block or a texture of a given name in the same place, so binding is by name.
BLOCKS = {name: slot for slot, name in enumerate(["View", "Frame", "Shadows", "Lights", "Material"])}
_MATERIAL_MAPS = ["colour_map", "emission_map", "normal_map", "roughness_map", "occlusion_map"]
_OTHER_MAPS = ["shadow_map", "light_masks", "vertex_table", "source", "second_source"]
UNITS = {name: unit for unit, name in enumerate(_MATERIAL_MAPS + _OTHER_MAPS)}

Defines = tuple[str, ...]
# A buffer, its moderngl format, and the names of its attributes with spaces between.
Binding = tuple[moderngl.Buffer, str, str]


@functools.cache
def _source(name: str) -> str:
    text = (resources.files("navai.inspector.render") / "shaders" / name).read_text("utf-8")
    return re.sub(r'^#include "(.+)"$', lambda line: _source(line[1]), text, flags=re.MULTILINE)


class Mesh:
    """Vertex buffers that any program may draw."""

    def __init__(
        self, bindings: Sequence[Binding], indices: moderngl.Buffer | None = None, mode: int = moderngl.TRIANGLES
    ) -> None:
        self._content = [(buffer, layout, *names.split()) for buffer, layout, names in bindings]
        self._indices, self.mode = indices, mode
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def array(self, program: moderngl.Program) -> moderngl.VertexArray:
        if (array := self._arrays.get(program.glo)) is None:
            array = self._arrays[program.glo] = program.ctx.vertex_array(
                program, self._content, self._indices, skip_errors=True, mode=self.mode
            )
        return array


class Gpu:
    """A context, the programs compiled for it so far, and a count of what has been drawn."""

    def __init__(self, context: moderngl.Context, software: bool) -> None:
        self.context, self.software = context, software
        self.draw_calls = self.triangles = 0
        self._programs: dict[tuple[str, Defines], moderngl.Program] = {}
        self._blocks: dict[str, moderngl.Buffer] = {}
        self._block_contents: dict[str, bytes] = {}
        self._screen = Mesh([(self.buffer(np.array([-1, -1, 3, -1, -1, 3], np.float32)), "2f", "corner")])

    def program(self, files: str, defines: Defines = ()) -> moderngl.Program:
        """The program made of some files in `shaders`, named with spaces between. It is compiled on first use."""
        if (program := self._programs.get((files, defines))) is None:
            program = self._programs[files, defines] = self._compile(files, defines)
        return program

    def buffer(self, content: NDArray[Any] | None = None) -> moderngl.Buffer:
        """A buffer with fixed content; or, given none, one for `refill`."""
        if content is None or not content.size:
            return self.context.buffer(reserve=64, dynamic=True)
        return self.context.buffer(np.ascontiguousarray(content))

    def set_block(self, name: str, values: NDArray[np.float32]) -> None:
        """Fill a uniform block."""
        if name not in self._blocks:
            self._blocks[name] = self.buffer()
        if (content := values.tobytes()) != self._block_contents.get(name):
            self._block_contents[name] = content
            refill(self._blocks[name], values)
        self._blocks[name].bind_to_uniform_block(BLOCKS[name])

    def set_view(self, projection: NDArray[np.float64], origin: Sequence[float], cut_height: float) -> None:
        """Fill the View block, which says where vertices land."""
        self.set_block("View", np.array([*projection.T.ravel().tolist(), *origin, cut_height], np.float32))

    def table(self, size: tuple[int, int], dtype: str = "f4", components: int = 4) -> moderngl.Texture:
        """A texture of numbers, for `texelFetch`."""
        texture = self.context.texture(size, components, dtype=dtype)
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture

    def target(self, size: tuple[int, int], dtype: str = "f1", components: int = 4) -> moderngl.Framebuffer:
        """A texture to draw into and then sample, with `use_target`."""
        texture = self.context.texture((max(size[0], 1), max(size[1], 1)), components, dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        return self.context.framebuffer(texture)

    def draw(self, program: moderngl.Program, mesh: Mesh, count: int, first: int = 0, instances: int = 1) -> None:
        """Draw `count` vertices."""
        mesh.array(program).render(mesh.mode, count, first, instances)
        self.draw_calls += 1
        if mesh.mode == moderngl.TRIANGLES:
            self.triangles += count // 3 * instances

    def fill_screen(self, fragment: str, defines: Defines = ()) -> None:
        """Run a fragment shader on every pixel of the viewport."""
        self.draw(self.program(f"screen.vert {fragment}", defines), self._screen, 3)

    def _compile(self, files: str, defines: Defines) -> moderngl.Program:
        header = "#version 330 core\n" + "".join(f"#define {define}\n" for define in defines) + _source("frame.glsl")
        stages = {name.rpartition(".")[2]: header + _source(name) for name in files.split()}
        program = self.context.program(stages["vert"], stages["frag"], stages.get("geom"))
        for name in program:
            member: Any = program[name]
            if name in BLOCKS:
                member.binding = BLOCKS[name]
            elif name in UNITS:
                member.value = UNITS[name]
        return program


def refill(buffer: moderngl.Buffer, content: NDArray[Any]) -> None:
    """Replace a buffer's content, without waiting for draws that still read the old."""
    buffer.orphan(content.nbytes)
    buffer.write(np.ascontiguousarray(content))


def use_target(target: moderngl.Framebuffer, name: str = "source") -> None:
    """Let shaders sample what was drawn into a target."""
    texture: Any = target.color_attachments[0]
    texture.use(UNITS[name])
