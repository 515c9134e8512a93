"""How a level or a model looks, as plain arrays and numbers that any renderer can use."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, Integers, read_only

Singles: TypeAlias = NDArray[np.float32]
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]


class LockedArrays:
    """A dataclass whose arrays cannot be changed, since one cached copy serves every caller."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)


@dataclass(frozen=True, eq=False)
class Texture(LockedArrays):
    """An image, and how it is laid on a surface.

    Attributes:
        pixels: RGBA, shape (height, width, 4), with v = 0 in the first row. Textures of one image share this array.
        uv_set: Which of a primitive's `uvs` it follows.
        wrap: What lies beyond 0 to 1, in u and in v.
        smooth: Whether to blend between pixels when magnified.
    """

    pixels: NDArray[np.uint8] = field(repr=False)
    uv_set: int = 0
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Material:
    """A metallic-roughness material, as in glTF. Colours are linear, and each texture multiplies its factor.

    Attributes:
        emission: The light that it gives off, which may be above 1.
        alpha_mode: "mask" cuts away whatever has an alpha below `alpha_cutoff`.
        unlit: Whether to show `colour` as it is, whatever the light.
        colour_texture: sRGB, with linear alpha.
        metallic_roughness_texture: Roughness in green and metalness in blue.
        normal_texture: In tangent space: red is towards greater u, and green towards lesser v.
        occlusion_texture: In red.
        emission_texture: sRGB.
    """

    name: str = ""
    colour: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 0.0
    roughness: float = 0.9
    emission: tuple[float, float, float] = (0.0, 0.0, 0.0)
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    colour_texture: Texture | None = None
    metallic_roughness_texture: Texture | None = None
    normal_texture: Texture | None = None
    occlusion_texture: Texture | None = None
    emission_texture: Texture | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Primitive(LockedArrays):
    """Triangles of one material.

    Attributes:
        vertices: In metres, shape (n, 3). None is shared by two nodes.
        normals: Of unit length, shape (n, 3).
        colours: Linear RGBA that multiplies the material's colour, shape (n, 4).
        uvs: Shape (n, sets, 2), with texture transforms applied. There is always a set 0, the colour texture's.
        triangles: Indices into `vertices`, shape (m, 3), counter-clockwise when seen from the front.
        triangle_nodes: Each triangle's index in the level's or the model's `nodes`, shape (m,).
    """

    vertices: Floats
    normals: Singles
    colours: Singles
    uvs: Singles
    triangles: Integers
    triangle_nodes: Integers
    material: Material

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.triangles):,} triangles of {self.material.name!r}>"


@dataclass(frozen=True, eq=False)
class Light(LockedArrays):
    """A light, as in glTF's KHR_lights_punctual.

    Attributes:
        position: In metres, shape (3,).
        direction: The way that it shines, of unit length; shape (3,).
        colour: Linear RGB.
        intensity: In candela, or in lux if it is directional.
        range: How far it reaches, in metres; infinite if it only fades with the square of the distance.
        inner_angle: Degrees from a spot light's axis at which it starts to fade.
        outer_angle: Degrees from that axis at which it has faded out.
        node: Its index in the level's or the model's `nodes`.
    """

    kind: Literal["point", "spot", "directional"]
    position: Floats
    direction: Floats
    colour: tuple[float, float, float] = (1.0, 1.0, 1.0)
    intensity: float = 1.0
    range: float = math.inf
    inner_angle: float = 0.0
    outer_angle: float = 45.0
    node: int = 0


@dataclass(frozen=True, eq=False)
class Appearance:
    """What there is to draw: one primitive for each material in use, and the lights."""

    primitives: tuple[Primitive, ...]
    lights: tuple[Light, ...] = ()
