"""Images become arrays of pixels, of a bounded size."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray

from navai._errors import LevelError
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._fields import Fields
from navai.level._limits import MAX_IMAGE_PIXELS, MAX_TEXTURE_BYTES, MAX_TEXTURE_SIDE, check_limit

_FORMATS = ("PNG", "JPEG", "WEBP")


class Images:
    """Decodes each of a document's images once, when it is first asked for."""

    def __init__(self, document: Fields, buffers: Buffers) -> None:
        self._images, self._buffers = document.children("images"), buffers
        self._decoded: dict[int, NDArray[np.uint8] | LevelError] = {}
        self._bytes_left = MAX_TEXTURE_BYTES

    def pixels(self, owner: Fields) -> NDArray[np.uint8]:
        """The image that an object names as its `source`: RGBA, shape (height, width, 4)."""
        index = owner.index("source", len(self._images), "images")
        if index not in self._decoded:
            try:
                self._decoded[index] = self._read(self._images[index])
            except LevelError as error:
                self._decoded[index] = error
        if isinstance(found := self._decoded[index], LevelError):
            raise found
        return found

    def _read(self, image: Fields) -> NDArray[np.uint8]:
        content = self._buffers.view(image)[0] if "bufferView" in image else self._buffers.resource(image)
        # Each image may take an even share of what is left, so that the last is no worse off than the first.
        share = self._bytes_left // (len(self._images) - len(self._decoded))
        pixels = decode_image(bytes(content), image.place, share // 4)
        self._bytes_left -= pixels.nbytes
        return pixels


def decode_image(content: bytes, place: str, most_pixels: int) -> NDArray[np.uint8]:
    """RGBA pixels, halved until there are at most `most_pixels`; `place` names the image in an error."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
        check_limit(place, image.width * image.height, MAX_IMAGE_PIXELS, "pixels")
        if image.mode.startswith("I"):  # Pillow would clip 16-bit greys, and not scale them.
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image, factor = image.convert("RGBA"), 1
    except UnidentifiedImageError:
        raise LevelError(f"{place} is not a PNG, JPEG or WebP image") from None
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise LevelError(f"{place} cannot be decoded: {error}") from None
    while max(image.size) > MAX_TEXTURE_SIDE * factor or image.width * image.height > max(most_pixels, 1) * factor**2:
        factor *= 2
    if factor > 1:
        # Band by band, since Pillow would weight colours by an alpha that an opaque material ignores.
        image = Image.merge("RGBA", [band.reduce(factor) for band in image.split()])
    return np.asarray(image)
