"""Writes small glTF files straight from the specification, sharing no code with the reader."""

import base64
import copy
import io
import json
import struct

import numpy as np

# A 10 m floor that faces up, with one corner at the origin.
QUAD = np.array([[0, 0, 0], [0, 0, 10], [10, 0, 10], [10, 0, 0]], np.float32)
QUAD_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]], np.uint16)
FLOOR = QUAD[QUAD_TRIANGLES]

COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class GltfBuilder:
    """`document` may be edited freely. Unless it is given scenes, it is written with one that holds every root."""

    def __init__(self):
        self.document = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, section, **fields):
        self.document.setdefault(section, []).append(fields)
        return len(self.document[section]) - 1

    def store(self, content):
        self.binary += bytes(-len(self.binary) % 4)
        place = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(content)}
        self.binary += content
        return place

    def view(self, content, **fields):
        return self.add("bufferViews", **self.store(content), **fields)

    def describe(self, array, **fields):
        """An accessor shaped like `array`, whose data is wherever `fields` says."""
        kind = TYPES[array.shape[1] if array.ndim == 2 else 1]
        return self.add(
            "accessors", componentType=COMPONENT_TYPES[array.dtype.name], count=len(array), type=kind, **fields
        )

    def accessor(self, values, dtype=np.float32, **fields):
        array = np.asarray(values, dtype)
        return self.describe(array, bufferView=self.view(array.tobytes()), **fields)

    def primitive(self, vertices=QUAD, indices=QUAD_TRIANGLES, index_type=np.uint16, **fields):
        """`vertices` is an array, or the index of an accessor."""
        if indices is not None:
            fields["indices"] = self.accessor(np.ravel(indices), index_type)
        return {
            "attributes": {"POSITION": vertices if isinstance(vertices, int) else self.accessor(vertices)},
            **fields,
        }

    def mesh(self, *primitives, **fields):
        return self.add("meshes", primitives=list(primitives) or [self.primitive()], **fields)

    def node(self, **fields):
        return self.add("nodes", **fields)

    def instancing(self, **attributes):
        """A node's `extensions`, from arrays named TRANSLATION, ROTATION and SCALE."""
        return {
            "EXT_mesh_gpu_instancing": {"attributes": {key: self.accessor(rows) for key, rows in attributes.items()}}
        }

    def finished(self, uri=None):
        document = copy.deepcopy(self.document)
        nodes = document.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", [])}
        document.setdefault("scenes", [{"nodes": [index for index in range(len(nodes)) if index not in children]}])
        document["buffers"] = [
            {"byteLength": len(self.binary), **({"uri": uri} if uri else {})},
            *document.get("buffers", []),
        ]
        return document

    def glb(self):
        return pack_glb(self.finished(), self.binary)

    def write(self, path, uri=None):
        """A GLB, or a .gltf whose buffer is embedded unless a `uri` is given."""
        if path.suffix.lower() == ".glb":
            path.write_bytes(self.glb())
        else:
            uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
            path.write_text(json.dumps(self.finished(uri), indent=1, ensure_ascii=False), encoding="utf-8")
        return path


def pack_glb(document, binary):
    text = json.dumps(document).encode()
    text, binary = text + b" " * (-len(text) % 4), binary + bytes(-len(binary) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def one_floor():
    gltf = GltfBuilder()
    gltf.node(name="Floor", mesh=gltf.mesh())
    return gltf


def sparse_primitive(gltf, base=None):
    """The floor, with its last three corners given as sparse values over `base`, or over zeros."""
    sparse = {
        "count": 3,
        "indices": {"bufferView": gltf.view(bytes([1, 2, 3])), "componentType": 5121},
        "values": {"bufferView": gltf.view(QUAD[1:].tobytes())},
    }
    return gltf.primitive(gltf.describe(QUAD, sparse=sparse) if base is None else gltf.accessor(base, sparse=sparse))


def draco_primitive(gltf, **options):
    import DracoPy

    content = DracoPy.encode(QUAD, QUAD_TRIANGLES.astype(np.uint32), quantization_bits=20, **options)
    position = next(entry for entry in DracoPy.decode(content).attributes if entry["attribute_type"] == 0)
    extension = {"bufferView": gltf.view(content), "attributes": {"POSITION": position["unique_id"]}}
    return {
        "attributes": {"POSITION": gltf.describe(QUAD)},
        "indices": gltf.describe(QUAD_TRIANGLES.ravel()),
        "extensions": {"KHR_draco_mesh_compression": extension},
    }


def meshopt_primitive(gltf, extension="EXT_meshopt_compression"):
    import meshopt

    fallback = 1 + gltf.add("buffers", byteLength=48, extensions={extension: {"fallback": True}})

    def accessor(array, mode):
        packed = gltf.store(meshopt.encode_gltf_buffer(array, mode))
        packed |= {"byteStride": array[0].nbytes, "count": len(array), "mode": mode}
        view = gltf.add("bufferViews", buffer=fallback, byteLength=array.nbytes, extensions={extension: packed})
        return gltf.describe(array, bufferView=view)

    positions, indices = accessor(QUAD, "ATTRIBUTES"), accessor(QUAD_TRIANGLES.ravel().astype(np.uint32), "TRIANGLES")
    return {"attributes": {"POSITION": positions}, "indices": indices}


def skinned_primitive(gltf, weights):
    """The floor, with each corner held by joints 0 and 1 with these two weights."""
    primitive = gltf.primitive()
    primitive["attributes"]["JOINTS_0"] = gltf.accessor([[0, 1, 0, 0]] * 4, np.uint8)
    primitive["attributes"]["WEIGHTS_0"] = gltf.accessor([[*pair, 0, 0] for pair in weights])
    return primitive


def every_feature():
    """A level that passes through every part of the reader."""
    gltf = GltfBuilder()
    material = gltf.add("materials", name="Stone", extensions={"VENDOR_shine": {}})
    gltf.document |= {"extensionsRequired": ["VENDOR_shine"], "scene": 0}
    morphed = gltf.primitive(targets=[{"POSITION": gltf.accessor(QUAD)}], material=material)
    strip = gltf.primitive(gltf.accessor(QUAD, np.int16, normalized=True), None, mode=5)
    mesh = gltf.mesh(
        morphed, strip, sparse_primitive(gltf), draco_primitive(gltf), meshopt_primitive(gltf), weights=[1]
    )
    copies = gltf.instancing(TRANSLATION=QUAD, ROTATION=[[0, 1, 0, 0]] * 4)
    child = gltf.node(name="Child", mesh=mesh, extensions=copies, matrix=np.diag([2.0, 2, 2, 1]).ravel().tolist())
    root = gltf.node(children=[child], translation=[1, 2, 3], rotation=[0, 0, 0, 1], scale=[-1, 1, 1], extras={"a": 1})
    skin = gltf.add("skins", joints=[root, child], inverseBindMatrices=gltf.accessor([np.eye(4).ravel()] * 2))
    gltf.node(mesh=gltf.mesh(skinned_primitive(gltf, [(0.5, 0.5)] * 4)), skin=skin)
    return gltf


def shaded_primitive(gltf, attributes, **fields):
    """The floor, with more attributes: arrays by name."""
    primitive = gltf.primitive(**fields)
    primitive["attributes"] |= {name: gltf.accessor(rows) for name, rows in attributes.items()}
    return primitive


def picture(pixels, kind="PNG"):
    """An image file's bytes."""
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, kind, lossless=True, exact=True)
    return stream.getvalue()


def add_clip(gltf, name, node, path, times, values, interpolation="LINEAR"):
    sampler = {"input": gltf.accessor(times), "output": gltf.accessor(values), "interpolation": interpolation}
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    gltf.add("animations", name=name, samplers=[sampler], channels=[channel])


def every_look():
    """`every_feature`, with all that only drawing and animation read."""
    gltf = every_feature()
    image = gltf.add("images", bufferView=gltf.view(picture(np.zeros((2, 2, 3), np.uint8))))
    texture = gltf.add("textures", source=image, sampler=gltf.add("samplers", wrapS=33071, magFilter=9728))
    use = {"index": texture, "extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2], "texCoord": 0}}}
    material = gltf.add(
        "materials",
        pbrMetallicRoughness={"baseColorTexture": use, "baseColorFactor": [1, 1, 1, 1], "metallicFactor": 0},
        normalTexture={"index": texture, "scale": 2},
        emissiveFactor=[1, 1, 1],
        alphaMode="MASK",
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}},
    )
    attributes = {"NORMAL": [[0, 1, 0]] * 4, "TEXCOORD_0": QUAD[:, ::2], "COLOR_0": QUAD / 10}
    light = {"type": "spot", "range": 5, "color": [1, 1, 1], "spot": {"outerConeAngle": 1}}
    gltf.document["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
    mesh = gltf.mesh(shaded_primitive(gltf, attributes, material=material))
    gltf.node(mesh=mesh, extensions={"KHR_lights_punctual": {"light": 0}})
    add_clip(gltf, "Turn", 1, "rotation", [0, 1], [[0, 0, 0, 1]] * 6, "CUBICSPLINE")
    add_clip(gltf, "Swell", 0, "weights", [0, 1], [0, 1])
    return gltf
