"""The outside of a glTF file: the GLB wrapper, the JSON text, the version and the required extensions."""

import json
import struct
from collections.abc import Iterable
from typing import Any

from navai._errors import LevelError
from navai.level._gltf._fields import Fields
from navai.level._text import decode_text

GLB_MAGIC = b"glTF"
DRACO = "KHR_draco_mesh_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
VISIBILITY = "KHR_node_visibility"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_SUPPORTED = {DRACO, INSTANCING, VISIBILITY, *MESHOPT, "KHR_mesh_quantization"}
# Families that move no triangle, although some attach to nodes, primitives or the document itself.
_HARMLESS_FAMILIES = (
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_audio",
    "KHR_xmp",
    "KHR_animation_pointer",
    "KHR_interactivity",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_gaussian_splatting",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_instance_features",
    "EXT_structural_metadata",
    "MSFT_lod",
    "MSFT_audio_emitter",
    "CESIUM_primitive_outline",
    "GODOT_single_root",
)
_HARMLESS_SECTIONS = {"animations", "asset", "cameras", "images", "materials", "samplers", "textures"}

_GLB_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")


def open_container(content: bytes) -> tuple[Fields, memoryview | None]:
    """The checked document of a .gltf or .glb file, and its binary chunk if it has one."""
    text, binary = _split_glb(memoryview(content)) if content.startswith(GLB_MAGIC) else (content, None)
    try:
        # NaN and Infinity are not JSON, but Python exporters do write them into extras and accessor bounds.
        values = json.loads(decode_text(text), parse_constant=lambda _: None)
    except RecursionError:
        raise LevelError("its JSON is nested too deeply") from None
    except ValueError as error:
        raise LevelError(f"its JSON is damaged, or it is not a glTF file: {error}") from None
    document = Fields(values, "")
    asset = document.child("asset")
    if asset.text("version").partition(".")[0] != "2":
        asset.refuse("version", "'2.0', so export the level as glTF 2.0")
    _check_required_extensions(document)
    return document, binary


def _split_glb(content: memoryview) -> tuple[bytes, memoryview | None]:
    if len(content) < _GLB_HEADER.size:
        raise LevelError("it was cut short inside the GLB header")
    _, version, length = _GLB_HEADER.unpack_from(content)
    if version != 2:
        raise LevelError(f"its GLB header has version {version}; export the level as glTF 2.0")
    if length > len(content):
        raise LevelError(f"it was cut short: its GLB header promises {length:,} bytes, but it has {len(content):,}")
    text = binary = None
    offset = _GLB_HEADER.size
    while offset + _CHUNK_HEADER.size <= length:
        size, kind = _CHUNK_HEADER.unpack_from(content, offset)
        start = offset + _CHUNK_HEADER.size
        if start + size > length:
            raise LevelError(f"the GLB chunk at byte {offset:,} runs past the end of the file")
        offset = start + size
        if kind == b"JSON" and text is None:
            text = bytes(content[start:offset])
        elif kind == b"BIN\0" and binary is None:
            binary = content[start:offset]
    if text is None:
        raise LevelError("it has no JSON chunk after its GLB header")
    return text, binary


def _check_required_extensions(document: Fields) -> None:
    required = document.texts("extensionsRequired")
    unknown = [name for name in required if name not in _SUPPORTED and not name.startswith(_HARMLESS_FAMILIES)]
    if not unknown:
        return
    sections = document.values
    in_looks = _extensions_within(sections.get(key) for key in _HARMLESS_SECTIONS)
    elsewhere = _extensions_within([{key: sections[key] for key in sections.keys() - _HARMLESS_SECTIONS}])
    # An extension that is attached to nothing is refused too: like KHR_mesh_quantization, it may change any rule.
    if refused := [name for name in unknown if name in elsewhere or name not in in_looks]:
        raise LevelError(
            f"extensionsRequired has {', '.join(map(repr, refused))}, which navai cannot read and which may "
            "affect geometry; export the level without it"
        )


def _extensions_within(values: Iterable[Any]) -> set[str]:
    names: set[str] = set()
    pending = list(values)
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            if isinstance(value.get("extensions"), dict):
                names.update(value["extensions"])
            pending += [item for key, item in value.items() if key != "extras"]
    return names
