"""Materials from the images in the `textures` folder beside a map."""

from dataclasses import replace
from pathlib import Path

from navai._errors import LevelError
from navai._files import read_file
from navai.level._appearance import Material, Texture
from navai.level._gltf._images import decode_image
from navai.level._limits import MAX_TEXTURE_BYTES
from navai.level._plain import plain_material

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_LIQUID_ALPHA = 0.65


class Textures:
    """Makes each material once.

    Attributes:
        doubts: The images that are there but cannot be used, in words. A missing one is no fault: most maps keep
            theirs in a WAD.
    """

    def __init__(self, folder: Path, allow_outside: bool) -> None:
        self._folder, self._allow_outside = folder.resolve(), allow_outside
        # A game keeps maps/ and textures/ side by side.
        self._places = [self._folder / "textures"] + [self._folder.parent / "textures"] * allow_outside
        self._materials: dict[tuple[str, bool], Material] = {}
        self._bytes_left = MAX_TEXTURE_BYTES
        self.doubts: list[str] = []

    def material(self, name: str, translucent: bool) -> Material:
        """The material of a texture's name."""
        if (name, translucent) not in self._materials:
            if translucent:
                opaque = self.material(name, False)
                made = replace(opaque, colour=(*opaque.colour[:3], _LIQUID_ALPHA), alpha_mode="blend", roughness=0.2)
            else:
                made = self._read(name)
            self._materials[name, translucent] = made
        return self._materials[name, translucent]

    def _read(self, name: str) -> Material:
        colour = self._texture(name)
        if colour is None:
            return plain_material(name)
        surface, glow = self._texture(f"{name}_metallic_roughness"), self._texture(f"{name}_emission")
        return Material(
            name,
            metallic=1.0 if surface else 0.0,
            roughness=1.0 if surface else 0.9,
            emission=(1.0, 1.0, 1.0) if glow else (0.0, 0.0, 0.0),
            alpha_mode="mask" if colour.pixels[..., 3].min() < 128 else "opaque",
            colour_texture=colour,
            metallic_roughness_texture=surface,
            normal_texture=self._texture(f"{name}_normal"),
            emission_texture=glow,
        )

    def _texture(self, name: str) -> Texture | None:
        try:
            if (file := self._find(name)) is None:
                return None
            # No image takes more than an eighth of what is left, so there is always some for the next.
            pixels = decode_image(read_file(file, LevelError), f"the texture {name!r}", self._bytes_left // 32)
        except LevelError as error:
            self.doubts.append(str(error))
            return None
        self._bytes_left -= pixels.nbytes
        return Texture(pixels)

    def _find(self, name: str) -> Path | None:
        # Windows allows no star in a file's name, so tools write a liquid's as a hash.
        path = name.replace("\\", "/").replace("*", "#")
        stems = dict.fromkeys((path, path.lower()))
        try:
            for file in (place / (stem + end) for place in self._places for stem in stems for end in _SUFFIXES):
                if not self._allow_outside and (
                    path.startswith("/") or not file.resolve().is_relative_to(self._folder)
                ):
                    raise LevelError(
                        f"the texture {name[:200]!r} leads outside the level's folder; "
                        "pass allow_outside=True if you trust the level"
                    )
                if file.exists():
                    return file
        except (OSError, RuntimeError, ValueError):
            return None  # No file can have such a name.
        return None
