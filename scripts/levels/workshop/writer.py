"""Writes a tree of nodes as binary glTF. Each shape, material and image is stored once, however often it is used."""

import io
import math
from collections import defaultdict
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray
from PIL import Image

from scripts.levels.workshop.materials import Material, linear
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.patterns import Array, Pattern
from scripts.levels.workshop.shapes import NORMAL, ORIGIN, POSITION, SHADE, UV, Shape, unit

_LIGHTS, _GLOW = "KHR_lights_punctual", "KHR_materials_emissive_strength"
_COMPONENTS = {"float32": gltf.FLOAT, "uint16": gltf.UNSIGNED_SHORT, "uint8": gltf.UNSIGNED_BYTE}


def to_glb(root: Node) -> bytes:
    return _Writer(root).finish()


def _completed(corners: Array, material: Material) -> Array:
    """Rows of corners, with what the shape left open filled in. Textures are laid flat on a face, upright on walls."""
    points = corners[..., POSITION]
    facing = unit(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]))
    across = np.where(np.abs(facing[:, 1:2]) > 0.999, (1, 0, 0), unit(np.cross((0, 1, 0), facing)))
    projected = points @ np.stack([across, np.cross(across, facing)], axis=-1) / material.size
    corners[..., UV] = np.where(np.isnan(corners[..., UV]), projected, corners[..., UV]) if material.pattern else 0
    smooth = corners[..., NORMAL].any(axis=-1, keepdims=True)
    if smooth.any():
        corners[..., NORMAL] = np.where(smooth, corners[..., NORMAL], facing[:, None])
    return corners.reshape(-1, 9).round(4) + 0.0


def normal_map(relief: Array) -> Array:
    """RGB from 0 to 1, for heights in pixels."""
    down, across = ((np.roll(relief, -1, axis) - np.roll(relief, 1, axis)) / 2 for axis in (0, 1))
    return unit(np.stack([-across, down, np.ones_like(relief)], axis=-1)) / 2 + 0.5


class _Writer:
    def __init__(self, root: Node) -> None:
        self._document = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[0])], asset=gltf.Asset(generator="navai"))
        self._content = bytearray()
        self._meshes: dict[Shape, int] = {}
        self._materials: dict[Material, int] = {}
        self._textures: dict[Pattern, tuple[int, int | None]] = {}
        self._lights: dict[Light, int] = {}
        self._node(root)

    def finish(self) -> bytes:
        document = self._document
        if self._lights:
            document.extensions[_LIGHTS] = {"lights": [self._light(light) for light in self._lights]}
            document.extensionsUsed.append(_LIGHTS)
        if any(material.glow for material in self._materials):
            document.extensionsUsed.append(_GLOW)
        document.buffers.append(gltf.Buffer(byteLength=len(self._content)))
        document.set_binary_blob(bytes(self._content))
        return b"".join(document.save_to_bytes())

    def _node(self, node: Node) -> int:
        written, index = gltf.Node(name=node.name, extras=node.extras), len(self._document.nodes)
        self._document.nodes.append(written)
        if node.at != ORIGIN:
            written.translation = [round(float(part), 4) for part in node.at]
        if node.yaw or node.pitch:
            (cy, sy), (cp, sp) = ((math.cos(a / 2), math.sin(a / 2)) for a in map(math.radians, (node.yaw, node.pitch)))
            written.rotation = [round(part, 7) for part in (cy * sp, sy * cp, -sy * sp, cy * cp)]
        if node.scale != (1, 1, 1):
            written.scale = [round(float(part), 4) for part in node.scale]
        if node.shape:
            written.mesh = self._mesh(node.shape)
        if node.light:
            written.extensions = {_LIGHTS: {"light": self._lights.setdefault(node.light, len(self._lights))}}
        written.children = [self._node(child) for child in node.children]
        return index

    @staticmethod
    def _light(light: Light) -> dict[str, Any]:
        common = {"color": linear(light.colour), "intensity": light.intensity, "range": light.reach}
        if light.cone is None:
            return {"type": "point", **common}
        outer = round(math.radians(light.cone), 4)
        return {"type": "spot", "spot": {"innerConeAngle": outer / 2, "outerConeAngle": outer}, **common}

    def _mesh(self, shape: Shape) -> int:
        if shape not in self._meshes:
            grouped = defaultdict(list)
            for material, corners in shape.parts:
                grouped[material].append(corners)
            primitives = [self._primitive(material, np.concatenate(parts)) for material, parts in grouped.items()]
            self._meshes[shape] = len(self._document.meshes)
            self._document.meshes.append(gltf.Mesh(primitives=primitives))
        return self._meshes[shape]

    def _primitive(self, material: Material, corners: Array) -> Any:
        rows, indices = np.unique(_completed(corners, material).astype("<f4"), axis=0, return_inverse=True)
        attributes = gltf.Attributes(POSITION=self._accessor(rows[:, POSITION], gltf.VEC3))
        positions = self._document.accessors[-1]
        positions.min, positions.max = rows[:, POSITION].min(axis=0).tolist(), rows[:, POSITION].max(axis=0).tolist()
        if rows[:, NORMAL].any():
            attributes.NORMAL = self._accessor(rows[:, NORMAL], gltf.VEC3)
        if material.pattern:
            attributes.TEXCOORD_0 = self._accessor(rows[:, UV], gltf.VEC2)
        if (rows[:, SHADE] < 1).any():
            colours = np.where([True, True, True, False], rows[:, SHADE, None], 1)
            attributes.COLOR_0 = self._accessor((colours * 255).round().astype("u1"), gltf.VEC4)
            self._document.accessors[-1].normalized = True
        order = self._accessor(indices.ravel().astype("<u2"), gltf.SCALAR)
        return gltf.Primitive(attributes=attributes, indices=order, material=self._material(material))

    def _view(self, content: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self._content), byteLength=len(content), target=target)
        self._document.bufferViews.append(view)
        self._content += content + bytes(-len(content) % 4)
        return len(self._document.bufferViews) - 1

    def _accessor(self, values: NDArray[Any], kind: str) -> int:
        view = self._view(values.tobytes(), gltf.ELEMENT_ARRAY_BUFFER if kind == gltf.SCALAR else gltf.ARRAY_BUFFER)
        accessor = gltf.Accessor(bufferView=view, componentType=_COMPONENTS[values.dtype.name], count=len(values))
        accessor.type, accessor.byteOffset, accessor.normalized = kind, None, None
        self._document.accessors.append(accessor)
        return len(self._document.accessors) - 1

    def _material(self, material: Material) -> int:
        if material in self._materials:
            return self._materials[material]
        colour = linear(material.colour)
        surface = gltf.PbrMetallicRoughness(
            baseColorFactor=[*colour, material.opacity],
            metallicFactor=material.metallic,
            roughnessFactor=material.roughness,
        )
        written = gltf.Material(name=material.name, pbrMetallicRoughness=surface)
        if material.opacity < 1:
            written.alphaMode = gltf.BLEND
        if material.pattern:
            pattern = material.pattern()
            tones, bumps = self._pattern(pattern)
            surface.baseColorTexture = gltf.TextureInfo(index=tones)
            written.normalTexture = None if bumps is None else gltf.NormalMaterialTexture(index=bumps)
            if pattern.pixels.shape[2:] == (4,):
                written.alphaMode = gltf.MASK
        if material.glow:
            written.emissiveFactor, written.emissiveTexture = colour, surface.baseColorTexture
            written.extensions = {_GLOW: {"emissiveStrength": material.glow}}
        self._document.materials.append(written)
        return self._materials.setdefault(material, len(self._materials))

    def _pattern(self, pattern: Pattern) -> tuple[int, int | None]:
        if pattern not in self._textures:
            bumps = None if pattern.relief is None else self._texture(normal_map(pattern.relief))
            self._textures[pattern] = self._texture(pattern.pixels), bumps
        return self._textures[pattern]

    def _texture(self, pixels: Array) -> int:
        image, file = Image.fromarray((pixels.clip(0, 1) * 255).round().astype("u1")), io.BytesIO()
        kind = "png" if image.mode == "RGBA" else "jpeg"
        image.save(file, kind, quality=80, optimize=True, subsampling=0)
        self._document.images.append(gltf.Image(bufferView=self._view(file.getvalue()), mimeType=f"image/{kind}"))
        self._document.textures.append(gltf.Texture(source=len(self._document.images) - 1))
        return len(self._document.textures) - 1
