"""Materials from the images in the `textures` folder beside a map."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from navai._errors import LevelError
from navai._files import read_file
from navai.level._appearance import Material, Texture
from navai.level._gltf._images import decode_image
from navai.level._limits import MAX_TEXTURE_BYTES
from navai.level._plain import plain_material
from navai.level._quake._folder import Folder

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_LAYERS = ("", "_metallic_roughness", "_emission", "_normal")
_ENDINGS = (*(layer + suffix for layer in _LAYERS for suffix in IMAGE_SUFFIXES), ".tga", ".wal")
_LIQUID_ALPHA = 0.65


def find_textures(folder: Folder, names: Iterable[str], wads: str) -> None:
    """Adds to `folder.found` the files of these textures, and the WADs in a worldspawn's list."""
    for name in names if folder.has_textures() else ():
        with suppress(LevelError):
            list(folder.texture_files(name, _ENDINGS))
    for wad in filter(None, map(str.strip, wads.split(";"))):
        # The path is often that on the mapper's own machine, and compilers then look for the bare name.
        for path in (wad, wad.replace("\\", "/").rpartition("/")[2]):
            with suppress(LevelError):
                folder.find(path)


class Textures:
    """Makes each material once.

    Attributes:
        doubts: The images that are there but cannot be used, in words. A missing one is no fault: most maps keep
            theirs in a WAD.
    """

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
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
            if (file := self._folder.texture(name, IMAGE_SUFFIXES)) is None:
                return None
            # No image takes more than an eighth of what is left, so there is always some for the next.
            pixels = decode_image(read_file(file, LevelError), f"the texture {name!r}", self._bytes_left // 32)
        except LevelError as error:
            self.doubts.append(str(error))
            return None
        self._bytes_left -= pixels.nbytes
        return Texture(pixels)
