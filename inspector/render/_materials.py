"""glTF materials on the GPU."""

from dataclasses import dataclass

import numpy as np

import navai
from navai.inspector.render._gpu import BLOCKS, UNITS, Defines, Gpu
from navai.inspector.render._libraries import moderngl


@dataclass(frozen=True, eq=False)
class Surface:
    """A material that is ready to draw with."""

    block: moderngl.Buffer
    textures: tuple[tuple[int, moderngl.Texture], ...]
    defines: Defines
    two_sided: bool
    blended: bool

    def use(self) -> None:
        self.block.bind_to_uniform_block(BLOCKS["Material"])
        for unit, texture in self.textures:
            texture.use(unit)


def maps_of(material: navai.Material) -> dict[str, navai.Texture | None]:
    """A material's textures by their names in the shaders, in the order of the Material block."""
    return {
        "colour_map": material.colour_texture,
        "emission_map": material.emission_texture,
        "normal_map": material.normal_texture,
        "roughness_map": material.metallic_roughness_texture,
        "occlusion_map": material.occlusion_texture,
    }


def second_uv_set(material: navai.Material) -> int:
    """A vertex carries set 0 of its texture coordinates, and this one."""
    return next((texture.uv_set for texture in maps_of(material).values() if texture and texture.uv_set), 0)


class Surfaces:
    """Uploads materials, and each of their images once."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._textures: dict[object, moderngl.Texture] = {}

    def upload(self, material: navai.Material) -> Surface:
        maps = maps_of(material)
        values = [*material.colour, *material.emission, material.alpha_cutoff, material.metallic, material.roughness]
        values += [material.normal_scale, material.occlusion_strength]
        for texture in maps.values():
            values += _uv_weights(texture) if texture else [0.0] * 4
        defines = [name.upper() for name, texture in maps.items() if texture]
        defines += [material.alpha_mode.upper()] + ["UNLIT"] * material.unlit
        textures = tuple((UNITS[name], self._texture(texture)) for name, texture in maps.items() if texture)
        block = self._gpu.buffer(np.array(values, np.float32))
        return Surface(block, textures, tuple(defines), material.double_sided, material.alpha_mode == "blend")

    def _texture(self, source: navai.Texture) -> moderngl.Texture:
        key = id(source.pixels), source.wrap, source.smooth
        if key not in self._textures:
            pixels = source.pixels
            # moderngl cannot mirror a texture, so the image is doubled, and `_uv_weights` halves the coordinates.
            for axis, wrap in zip((1, 0), source.wrap, strict=True):
                if wrap == "mirror":
                    pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
            texture = self._gpu.context.texture((pixels.shape[1], pixels.shape[0]), 4, np.ascontiguousarray(pixels))
            texture.repeat_x, texture.repeat_y = (wrap != "clamp" for wrap in source.wrap)
            texture.build_mipmaps()
            smaller = moderngl.LINEAR_MIPMAP_NEAREST if self._gpu.software else moderngl.LINEAR_MIPMAP_LINEAR
            texture.filter = smaller, moderngl.LINEAR if source.smooth else moderngl.NEAREST
            if source.smooth and not self._gpu.software:
                texture.anisotropy = 8.0
            self._textures[key] = texture
        return self._textures[key]


def _uv_weights(texture: navai.Texture) -> list[float]:
    scale = [0.5 if wrap == "mirror" else 1.0 for wrap in texture.wrap]
    return [0.0, 0.0, *scale] if texture.uv_set else [*scale, 0.0, 0.0]
