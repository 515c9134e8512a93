"""glTF materials, textures and images."""

import base64
import struct
import zlib

import numpy as np
import pytest

import navai
from navai.level._gltf import _images
from tests.level.gltf_builder import QUAD, picture, shaded_primitive

PIXELS = np.random.default_rng(1).integers(0, 256, (2, 3, 4), np.uint8)
UVS = QUAD[:, ::2] / 10


@pytest.fixture
def drawn(gltf, load):
    """The floor's primitive, with a material of these fields."""

    def drawn(*, name="level.glb", options=None, **fields):
        attributes = {"NORMAL": [[0, 1, 0]] * 4, "TEXCOORD_0": UVS, "TEXCOORD_1": UVS + 5}
        gltf.node(mesh=gltf.mesh(shaded_primitive(gltf, attributes, material=gltf.add("materials", **fields))))
        return load(gltf, name, **options or {}).appearance().primitives[0]

    return drawn


def texture(gltf, content=None, **image):
    image = image or {"bufferView": gltf.view(content or picture(PIXELS))}
    return {"index": gltf.add("textures", source=gltf.add("images", **image))}


def coloured(use):
    return {"pbrMetallicRoughness": {"baseColorTexture": use}}


def test_factors_and_modes_are_read(drawn):
    material = drawn(
        pbrMetallicRoughness={"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "roughnessFactor": 0.25},
        emissiveFactor=[1, 0.5, 0],
        alphaMode="MASK",
        alphaCutoff=0.7,
        doubleSided=True,
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}},
    ).material
    assert (material.colour, material.emission) == ((0.1, 0.2, 0.3, 0.4), (4, 2, 0))
    assert (material.metallic, material.roughness, material.alpha_mode, material.alpha_cutoff) == (1, 0.25, "mask", 0.7)
    assert (material.double_sided, material.unlit, material.colour_texture) == (True, True, None)


def test_older_and_newer_kinds_of_material_are_approximated(drawn):
    older = {"diffuseFactor": [0, 1, 0, 1], "glossinessFactor": 0.75}
    extensions = {"KHR_materials_pbrSpecularGlossiness": older, "KHR_materials_transmission": {"transmissionFactor": 1}}
    material = drawn(extensions=extensions).material
    assert (material.colour, material.metallic, material.roughness) == ((0, 1, 0, 0.25), 0, 0.25)
    assert material.alpha_mode == "blend"


def test_each_texture_has_its_own_coordinates_and_they_share_an_image(gltf, drawn):
    use = texture(gltf)
    gltf.document["textures"][0]["sampler"] = gltf.add("samplers", wrapS=33071, wrapT=33648, magFilter=9728)
    turned = {"KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.25]}}
    primitive = drawn(
        pbrMetallicRoughness={"baseColorTexture": use | {"extensions": turned}, "metallicRoughnessTexture": use},
        normalTexture=use | {"scale": 2},
        occlusionTexture=use | {"texCoord": 1, "strength": 0.5},
        emissiveTexture=use,
    )
    material = primitive.material
    assert material.colour_texture.pixels is material.emission_texture.pixels
    assert material.colour_texture.pixels.tolist() == PIXELS.tolist()
    assert (material.normal_texture.wrap, material.normal_texture.smooth) == (("clamp", "mirror"), False)
    assert (material.normal_scale, material.occlusion_strength) == (2, 0.5)
    # A quarter turn takes u to -v, and v to u: from the lower left corner, the image is then read upwards.
    assert primitive.uvs[:, 0] == pytest.approx(np.array([[0, 1], [0.25, 1], [0.25, 0.5], [0, 0.5]]), abs=1e-6)
    assert primitive.uvs[:, material.metallic_roughness_texture.uv_set] == pytest.approx(UVS)
    assert primitive.uvs[:, material.occlusion_texture.uv_set] == pytest.approx(UVS + 5)
    assert primitive.uvs.shape == (4, 3, 2)


@pytest.mark.parametrize("kind", ["file", "data", "webp"])
def test_an_image_may_be_a_file_a_data_uri_or_webp(gltf, drawn, tmp_path, kind):
    (tmp_path / "my wall.png").write_bytes(picture(PIXELS))
    data = "data:image/png;base64," + base64.b64encode(picture(PIXELS)).decode()
    use = texture(gltf, uri=data if kind == "data" else "my%20wall.png")
    if kind == "webp":
        image = gltf.add("images", bufferView=gltf.view(picture(PIXELS, "WEBP")))
        gltf.document["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": image}}}
    assert drawn(**coloured(use)).material.colour_texture.pixels.tolist() == PIXELS.tolist()


def test_sixteen_bit_greys_are_scaled(gltf, drawn):
    use = texture(gltf, picture(np.array([[0, 0x8000, 0xFFFF]], np.uint16)))
    assert drawn(**coloured(use)).material.colour_texture.pixels[0, :, 0].tolist() == [0, 128, 255]


def vast_png():
    header = b"IHDR" + struct.pack(">II", 10_000, 10_000) + picture(PIXELS)[24:29]
    return picture(PIXELS)[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture(PIXELS)[33:]


@pytest.mark.parametrize(
    ("image", "words"),
    [
        ({"uri": "gone.png"}, "'gone.png', which is missing"),
        ({"uri": "../outside.png"}, "outside the level's folder"),
        ({"uri": "scheme:wall.png"}, "fetches nothing"),
        ({"content": b"not a picture"}, "is not a PNG, JPEG or WebP"),
        ({"content": picture(PIXELS)[:50]}, "cannot be decoded"),
        ({"content": vast_png()}, "100,000,000 pixels; the limit"),
    ],
    ids=["missing", "outside", "address", "unknown", "cut short", "vast"],
)
def test_a_texture_that_cannot_be_read_gives_a_warning_and_a_plain_colour(gltf, drawn, image, words):
    use = texture(gltf, **image)
    surface = {"baseColorTexture": use, "metallicRoughnessTexture": use}
    with pytest.warns(navai.NavaiWarning, match=rf"parts of level.glb will look plain: images\[0\].*{words}") as caught:
        material = drawn(pbrMetallicRoughness=surface, emissiveTexture=use, emissiveFactor=[1, 1, 1]).material
    assert len(caught) == 1
    assert (material.colour_texture, material.metallic, material.emission) == (None, 0, (0, 0, 0))
    assert max(material.colour[:3]) < 0.8


def test_allow_outside_covers_images(gltf, drawn, tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "wall.png").write_bytes(picture(PIXELS))
    use = texture(gltf, uri="../wall.png")
    assert drawn(name="levels/a.glb", options={"allow_outside": True}, **coloured(use)).material.colour_texture


def test_a_damaged_material_or_attribute_costs_only_itself(gltf, load):
    good, bad = (gltf.add("materials", emissiveFactor=glow) for glow in ([1, 0, 0], "bright"))
    broken = shaded_primitive(gltf, {"NORMAL": [[np.nan, 0, 0]] * 4}, material=good)
    gltf.node(mesh=gltf.mesh(broken, gltf.primitive(material=bad)))
    with pytest.warns(navai.NavaiWarning, match=r"must be finite; materials\[1\].emissiveFactor is 'bright'"):
        first, second = load(gltf).appearance().primitives
    assert (first.material.emission, second.material.emission) == ((1, 0, 0), (0, 0, 0))
    assert first.normals.tolist() == [[0, 1, 0]] * 6


def test_a_long_image_is_reduced_and_keeps_its_colour_where_it_is_clear(gltf, drawn):
    use = texture(gltf, picture(np.full((4, 10_000, 4), (200, 100, 50, 0), np.uint8)))
    assert drawn(**coloured(use)).material.colour_texture.pixels.tolist() == [[[200, 100, 50, 0]] * 2500]


def test_images_share_a_budget(gltf, drawn, monkeypatch):
    monkeypatch.setattr(_images, "MAX_TEXTURE_BYTES", 2 * 16 * 16 * 4)
    first, second = (texture(gltf, picture(np.zeros((64, 64), np.uint8))) for _ in range(2))
    material = drawn(normalTexture=first, emissiveTexture=second).material
    assert material.normal_texture.pixels.shape == material.emission_texture.pixels.shape == (16, 16, 4)
