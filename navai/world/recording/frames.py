"""The recording file: a heading, then checksummed frames that are only ever appended. docs/formats.md describes it."""

import math
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any

from navai._archive import Arrays, Format
from navai._errors import FileError
from navai.navmesh._storage import NAV

_MAGIC, _VERSION = b"NAVAIrec", 2
HEADING = _MAGIC + struct.pack("<I", _VERSION)
_BODY = Format("recording's frame", b"NAVAIfrm", 1)
_LABEL = struct.Struct("<BdQI")  # Kind, the world's time, the payload's length and its CRC-32.
_CHECK = struct.Struct("<I")  # The label's own CRC-32, without which a damaged length would pass for a cut.
_MOST_INFLATION = 256  # Times a payload's size. At the level that is used, zlib shrinks even zeros by less.
_PIECE = 2**22  # Bytes.


class Kind(IntEnum):
    """What a frame holds."""

    NAVMESH = 1
    KEYFRAME = 2
    STEP = 3
    END = 4


@dataclass(frozen=True)
class Frame:
    """One whole frame, still compressed."""

    kind: Kind
    time: float
    payload: memoryview
    version: int  # The file's.

    def content(self) -> bytes:
        """What was stored. A large frame is checked piece by piece before any memory is set aside for it."""
        try:
            pieces = self._pieces()
            first = next(pieces, b"")
            if len(first) < _PIECE:
                return b"".join([first, *pieces])
            size = (NAV if self.kind == Kind.NAVMESH else _BODY).check(chain([first], pieces))
            return zlib.decompress(self.payload, bufsize=size)
        except zlib.error:
            raise FileError("one of its frames cannot be decompressed") from None

    def _pieces(self) -> Iterator[bytes]:
        inflater, allowed = zlib.decompressobj(), _MOST_INFLATION * len(self.payload)
        # Fed a part at a time, because zlib copies what it has yet to read.
        for start in range(0, len(self.payload), 2 * _PIECE):
            waiting = bytes(self.payload[start : start + 2 * _PIECE])
            while not inflater.eof and (piece := inflater.decompress(waiting, _PIECE)):
                if (allowed := allowed - len(piece)) < 0:
                    raise FileError(f"one of its frames inflates to more than {_MOST_INFLATION} times its size")
                yield piece
                waiting = inflater.unconsumed_tail
        if not inflater.eof:
            raise zlib.error

    def unpack(self) -> tuple[dict[str, Any], Arrays]:
        """What was given to `packed`. Call it inside `reading`."""
        return _BODY.unpack(self.content())


def framed(kind: Kind, time: float, content: bytes) -> bytes:
    """A frame's bytes."""
    payload = zlib.compress(content, 1)
    if len(content) > _MOST_INFLATION * len(payload):  # Another build of zlib may do better than a reader allows.
        packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
        payload = packer.compress(content) + packer.flush()
    label = _LABEL.pack(kind, time, len(payload), zlib.crc32(payload))
    return label + _CHECK.pack(zlib.crc32(label)) + payload


def packed(kind: Kind, time: float, fields: Mapping[str, Any], arrays: Arrays) -> bytes:
    """The bytes of a frame of fields and arrays."""
    return framed(kind, time, _BODY.pack(fields, arrays))


def whole_frames(content: bytes) -> Iterator[Frame]:
    """A file's frames, up to where it was cut if it was. Damage raises."""
    if not content or not _MAGIC.startswith(content[: len(_MAGIC)]):
        raise FileError("it is not a navai recording" if content else "it is empty")
    if len(content) < len(HEADING):
        return
    (version,) = struct.unpack_from("<I", content, len(_MAGIC))
    if not 1 <= version <= _VERSION:
        raise FileError(f"it has format version {version}, and this navai reads up to {_VERSION}; upgrade navai")
    view, offset = memoryview(content), len(HEADING)
    while (start := offset + _LABEL.size + _CHECK.size) <= len(content):
        label = view[offset : offset + _LABEL.size]
        kind, time, length, checksum = _LABEL.unpack(label)
        intact = (zlib.crc32(label),) == _CHECK.unpack_from(content, offset + _LABEL.size)
        if intact and start + length > len(content):
            return
        if not intact or zlib.crc32(payload := view[start : start + length]) != checksum:
            raise FileError(
                f"it is damaged: the checksum of its frame at byte {offset} does not match; "
                "a copy of the bytes before that holds the earlier steps"
            )
        if not 0 <= time < math.inf:
            raise FileError(f"its frame at byte {offset} has the time {time}")
        yield Frame(Kind(kind), time, payload, version)
        offset = start + length
