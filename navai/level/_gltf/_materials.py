"""Materials and their textures."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._appearance import Material, Texture, Wrap
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._fields import Fields
from navai.level._gltf._images import Images
from navai.level._plain import VERTEX_COLOURED, plain_material

_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_ALPHA_MODES: dict[str, Literal["opaque", "mask", "blend"]] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_REPEAT, _NEAREST = 10497, 9728
_CLEAREST = 0.25  # The alpha of glass that transmits everything, which must still be seen.


class Mapping(NamedTuple):
    """Where one set of a primitive's `uvs` comes from: a TEXCOORD attribute, and a KHR_texture_transform."""

    attribute: int = 0
    offset: tuple[float, ...] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, ...] = (1.0, 1.0)

    def apply(self, uvs: Floats) -> Floats:
        """Transform coordinates of shape (n, 2)."""
        cosine, sine = math.cos(self.rotation), math.sin(self.rotation)
        moved: Floats = uvs * self.scale @ np.array([[cosine, -sine], [sine, cosine]]) + self.offset
        return moved


class Materials:
    """Reads each of a document's materials once. What cannot be read is left out, and noted in `doubts`."""

    def __init__(self, document: Fields, buffers: Buffers) -> None:
        self.doubts: list[str] = []
        self._document, self._images = document, Images(document, buffers)
        self._read: dict[int, tuple[Material, list[Mapping]]] = {-1: (plain_material(""), [Mapping()])}

    def of(self, primitive: Fields) -> tuple[Material, list[Mapping]]:
        """A primitive's material, and the sets of texture coordinates that it needs."""
        if "material" not in primitive and "COLOR_0" in (primitive.child("attributes") or ()):
            return VERTEX_COLOURED, [Mapping()]
        count = self._document.count("materials")
        index = primitive.index("material", count, "materials") if "material" in primitive else -1
        if index not in self._read:
            fields = self._document.entry("materials", index)
            name = fields.text("name") or f"material_{index}"
            mappings: list[Mapping] = []
            try:
                material = _with_transmission(self._material(fields, name, mappings), fields)
            except LevelError as error:
                self.doubts.append(str(error))
                material = plain_material(name)
            self._read[index] = material, mappings or [Mapping()]
        return self._read[index]

    def _material(self, fields: Fields, name: str, mappings: list[Mapping]) -> Material:
        surface = _surface(fields)
        colour_texture = self._texture(surface, "baseColorTexture", mappings)
        metal_texture = self._texture(surface, "metallicRoughnessTexture", mappings)
        emission_texture = self._texture(fields, "emissiveTexture", mappings)
        red, green, blue, alpha = np.clip(surface.numbers("baseColorFactor", (1.0,) * 4), 0, 1).tolist()
        boost = fields.extension("KHR_materials_emissive_strength")
        strength = boost.number("emissiveStrength", 1.0) if boost else 1.0
        glow = np.clip(np.multiply(fields.numbers("emissiveFactor", (0.0,) * 3), strength), 0, 1e6).tolist()
        # Beside a texture the factors are usually 1, which without it would give a white, glowing mirror.
        if "baseColorTexture" in surface and not colour_texture and red == green == blue == 1:
            red, green, blue, _ = plain_material(name).colour
        lost_metal = "metallicRoughnessTexture" in surface and not metal_texture
        lost_glow = "emissiveTexture" in fields and not emission_texture
        return Material(
            name=name,
            colour=(red, green, blue, alpha),
            metallic=0.0 if lost_metal else _share(surface, "metallicFactor", 1.0),
            roughness=_share(surface, "roughnessFactor", 1.0),
            emission=(0.0, 0.0, 0.0) if lost_glow else (glow[0], glow[1], glow[2]),
            alpha_mode=_ALPHA_MODES[fields.choice("alphaMode", _ALPHA_MODES, "OPAQUE")],
            alpha_cutoff=fields.number("alphaCutoff", 0.5),
            double_sided=fields.flag("doubleSided"),
            unlit=fields.extension("KHR_materials_unlit") is not None,
            normal_scale=fields.child("normalTexture").number("scale", 1.0),
            occlusion_strength=_share(fields.child("occlusionTexture"), "strength", 1.0),
            colour_texture=colour_texture,
            metallic_roughness_texture=metal_texture,
            normal_texture=self._texture(fields, "normalTexture", mappings),
            occlusion_texture=self._texture(fields, "occlusionTexture", mappings),
            emission_texture=emission_texture,
        )

    def _texture(self, owner: Fields, key: str, mappings: list[Mapping]) -> Texture | None:
        """The texture under a key, if it can be read. Its mapping is added to `mappings` if it is new."""
        if key not in owner:
            return None
        try:
            use = owner.child(key)
            texture, mapping = self._entry("textures", use, "index"), _mapping(use)
            sampler = self._entry("samplers", texture, "sampler") if "sampler" in texture else Fields({}, "")
            across, down = (_WRAPS[sampler.choice(axis, _WRAPS, _REPEAT)] for axis in ("wrapS", "wrapT"))
            smooth = sampler.integer("magFilter", 0) != _NEAREST
            pixels = self._images.pixels(_image_owner(texture))
        except LevelError as error:
            self.doubts.append(str(error))
            return None
        if mapping not in mappings:
            mappings.append(mapping)
        return Texture(pixels, mappings.index(mapping), (across, down), smooth)

    def _entry(self, section: str, owner: Fields, key: str) -> Fields:
        return self._document.entry(section, owner.index(key, self._document.count(section), section))


def _surface(material: Fields) -> Fields:
    """A material's metallic-roughness part, or the nearest thing to it in the older specular-glossiness form."""
    older = material.extension("KHR_materials_pbrSpecularGlossiness")
    if older is None or "pbrMetallicRoughness" in material:
        return material.child("pbrMetallicRoughness")
    values = {
        "baseColorFactor": older.values.get("diffuseFactor"),
        "baseColorTexture": older.values.get("diffuseTexture"),
        "metallicFactor": 0,
        "roughnessFactor": 1 - _share(older, "glossinessFactor", 1.0),
    }
    return Fields(values, older.place)


def _with_transmission(material: Material, fields: Fields) -> Material:
    """Glass that refracts becomes glass that blends, which is nearer the truth than a wall."""
    extension = fields.extension("KHR_materials_transmission")
    if extension is None or not (clearness := _share(extension, "transmissionFactor", 0.0)):
        return material
    red, green, blue, alpha = material.colour
    return replace(material, colour=(red, green, blue, alpha * (1 - clearness * (1 - _CLEAREST))), alpha_mode="blend")


def _image_owner(texture: Fields) -> Fields:
    if webp := texture.extension("EXT_texture_webp"):
        return webp
    if "source" not in texture and "extensions" in texture:
        raise LevelError(f"{texture.place} has no PNG, JPEG or WebP image; export it without texture compression")
    return texture


def _mapping(use: Fields) -> Mapping:
    attribute = use.integer("texCoord", 0)
    transform = use.extension("KHR_texture_transform")
    if transform is None:
        return Mapping(attribute)
    return Mapping(
        transform.integer("texCoord", attribute),
        transform.numbers("offset", (0.0, 0.0)),
        transform.number("rotation", 0.0),
        transform.numbers("scale", (1.0, 1.0)),
    )


def _share(owner: Fields, key: str, default: float) -> float:
    return min(max(owner.number(key, default), 0.0), 1.0)
