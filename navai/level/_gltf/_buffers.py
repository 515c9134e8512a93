"""Buffers and buffer views: where a document's bytes come from."""

import base64
import os
import re
import reprlib
import unicodedata
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from navai._errors import LevelError
from navai._files import read_file
from navai.level._gltf._container import MESHOPT
from navai.level._gltf._fields import Fields
from navai.level._limits import MAX_DECODED_BYTES, check_limit

# A scheme has at least two letters, which tells it from a Windows drive. Two slashes start a host's name.
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_MESHOPT_MODES = ("ATTRIBUTES", "TRIANGLES", "INDICES")
_MESHOPT_FILTERS = ("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR")
_MESHOPT_BEST_RATIO = 1024  # Constant data costs two bits for each block of 256 bytes.


class Buffers:
    """A document's binary data. Each buffer is read once, and only if something needs it."""

    def __init__(self, document: Fields, binary: memoryview | None, folder: Path, allow_outside: bool) -> None:
        self._document, self._view_count = document, document.count("bufferViews")
        self._buffers = document.children("buffers")
        self._binary, self._folder, self._allow_outside = binary, folder, allow_outside
        self._files: dict[Path, bytes] = {}
        self._loaded: dict[int, memoryview] = {}
        self._decoded: dict[int, memoryview] = {}
        self._decoded_bytes = 0

    def reserve(self, place: str, size: int) -> None:
        """Count bytes that are about to be decoded. A file can name the same few bytes any number of times."""
        self._decoded_bytes += size
        check_limit(place, self._decoded_bytes, MAX_DECODED_BYTES, "bytes of decoded data")

    def view(self, owner: Fields) -> tuple[memoryview, int]:
        """The bytes of the `bufferView` that an object names, decompressed, and its stride; 0 if packed."""
        index = owner.index("bufferView", self._view_count, "bufferViews")
        view = self._document.entry("bufferViews", index)
        stride = view.integer("byteStride", 0)
        compressed = view.extension(*MESHOPT)
        if compressed is None:
            return self._slice(view), stride
        if index not in self._decoded:
            self._decoded[index] = self._decode_meshopt(compressed)
        return self._decoded[index], stride

    def resource(self, owner: Fields) -> bytes:
        """The bytes at an object's `uri`: a data URI or a local file. Nothing is ever downloaded."""
        uri, place = owner.text("uri"), owner.place_of("uri")
        if uri[:5].lower() == "data:":
            return _decode_data_uri(uri, place)
        file = self._find(uri, place)
        if file not in self._files:
            try:
                self._files[file] = read_file(file, LevelError)
            except LevelError as error:
                raise LevelError(f"{place}: {error}") from None
        return self._files[file]

    def named_files(self) -> list[Path]:
        """The local files that the buffers, the images and the document's extensions name. None is opened."""
        uris, pending = [], [self._document.values.get(key) for key in ("extensions", "images", "buffers")]
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value)
            elif isinstance(value, dict):
                pending += [item for key, item in value.items() if key != "extras"]
                if isinstance(uri := value.get("uri"), str) and not _ADDRESS.match(uri):
                    uris.append(uri)
        names = (name for uri in dict.fromkeys(uris) for name in _spellings(uri) if not _ADDRESS.match(name))
        return [self._folder / name for name in names if os.path.isfile(self._folder / name)]  # noqa: PTH113

    def _find(self, uri: str, place: str) -> Path:
        names = _spellings(uri)
        if any(_ADDRESS.match(name) for name in names):
            raise LevelError(
                f"{place} is the address {uri[:200]!r}, and navai fetches nothing; "
                "put the file beside the level and give its relative path"
            )
        try:
            folder = self._folder.resolve()
            for name in names:
                file = (folder / name).resolve()
                if not self._allow_outside and not file.is_relative_to(folder):
                    raise LevelError(
                        f"{place} is {uri[:200]!r}, which leads outside the level's folder; "
                        "pass allow_outside=True if you trust the level"
                    )
                if file.exists():
                    return file
        except PermissionError as error:
            raise LevelError(f"{place} names {names[0][:200]!r}, which cannot be reached: {error.strerror}") from None
        except (OSError, RuntimeError, ValueError):
            raise LevelError(f"{place} is {reprlib.repr(uri)}, which is not a usable path") from None
        raise LevelError(f"{place} names {names[0][:200]!r}, which is missing; put that file beside the level")

    def _slice(self, view: Fields) -> memoryview:
        index = view.index("buffer", len(self._buffers), "buffers")
        if index not in self._loaded:
            self._loaded[index] = self._load(index)
        content = self._loaded[index]
        start = view.integer("byteOffset", 0)
        end = start + view.integer("byteLength")
        if end > len(content):
            raise LevelError(f"{view.place} ends at byte {end:,}, but buffers[{index}] has only {len(content):,}")
        return content[start:end]

    def _load(self, index: int) -> memoryview:
        buffer = self._buffers[index]
        if buffer.text("uri"):
            content = memoryview(self.resource(buffer))
        elif index == 0 and self._binary is not None:
            content = self._binary
        else:
            raise LevelError(f"{buffer.place} has no uri, and no GLB chunk holds its data")
        length = buffer.integer("byteLength")
        if length > len(content):
            raise LevelError(f"{buffer.place} was cut short: it has {len(content):,} of its {length:,} bytes")
        return content

    def _decode_meshopt(self, view: Fields) -> memoryview:
        import meshopt

        source = self._slice(view)
        count, stride = view.integer("count"), view.integer("byteStride")
        mode, filter_name = view.choice("mode", _MESHOPT_MODES), view.choice("filter", _MESHOPT_FILTERS, "NONE")
        if not 0 < count * stride <= len(source) * _MESHOPT_BEST_RATIO:
            raise LevelError(
                f"{view.place} cannot hold {count:,} elements of {stride:,} bytes in {len(source):,} bytes"
            )
        self.reserve(view.place, count * stride)
        try:
            return memoryview(meshopt.decode_gltf_buffer(bytes(source), count, stride, mode, filter_name).tobytes())
        except (ValueError, RuntimeError) as error:
            raise LevelError(f"{view.place} cannot be decompressed: {error}") from None


def _spellings(uri: str) -> list[str]:
    """Exporters differ on escaping, and macOS and Linux on how an accent is spelt in a file's name."""
    decoded = unquote(uri)
    spellings = (decoded, uri, unicodedata.normalize("NFC", decoded), unicodedata.normalize("NFD", decoded))
    return [spelling.replace("\\", "/") for spelling in dict.fromkeys(spellings)]


def _decode_data_uri(uri: str, place: str) -> bytes:
    header, _, payload = uri.partition(",")
    content = unquote_to_bytes(payload)
    if not header.lower().endswith(";base64"):
        return content
    digits = b"".join(content.split()).rstrip(b"=")
    try:
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raise LevelError(f"{place} holds damaged base64 data") from None
