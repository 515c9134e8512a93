"""The container of navmesh and snapshot files: JSON and plain arrays, versioned and checksummed. Nothing in it runs."""

import hashlib
import json
import math
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._errors import FileError, NavaiError

Arrays: TypeAlias = dict[str, NDArray[Any]]

_PREFIX = struct.Struct("<8sI32sQ")  # Magic, version, SHA-256 of the rest, length of the JSON.
_ALIGNMENT = 16
_PLAIN_NUMBER = re.compile(r"\|[biu]1|<[iuf][248]")  # numpy would take far more, and evaluates some of it.


@dataclass(frozen=True)
class Format:
    """One kind of file."""

    name: str
    magic: bytes
    version: int

    def pack(self, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
        """A file's bytes."""
        stored = {name: np.ascontiguousarray(array, array.dtype.newbyteorder("<")) for name, array in arrays.items()}
        listing = [[name, array.dtype.str, array.shape] for name, array in stored.items()]
        text = json.dumps({"fields": fields, "arrays": listing}, default=str).encode()
        text += b" " * (-(_PREFIX.size + len(text)) % _ALIGNMENT)
        # The arrays are copied only once, since a crowd's snapshot runs to many megabytes.
        parts: list[Any] = [text]
        for array in stored.values():
            parts += [array.reshape(-1).view(np.uint8), bytes(-array.nbytes % _ALIGNMENT)]
        checksum = hashlib.sha256()
        for part in parts:
            checksum.update(part)
        return b"".join([_PREFIX.pack(self.magic, self.version, checksum.digest(), len(text)), *parts])

    def check(self, pieces: Iterable[bytes]) -> int:
        """Raise unless these are a whole file's bytes, and return how many there are. The first holds the prefix."""
        rest = iter(pieces)
        first = next(rest, b"")
        if not first.startswith(self.magic):
            raise FileError(f"it is not a navai {self.name}" if first else "it is empty")
        if len(first) < _PREFIX.size:
            raise FileError("it is cut short")
        _, version, digest, _ = _PREFIX.unpack_from(first)
        if not 1 <= version <= self.version:
            raise FileError(
                f"it has format version {version}, and this navai reads up to {self.version}; upgrade navai"
            )
        checksum, size = hashlib.sha256(memoryview(first)[_PREFIX.size :]), len(first)
        for piece in rest:
            checksum.update(piece)
            size += len(piece)
        if checksum.digest() != digest:
            raise FileError("its checksum does not match, so it is damaged or cut short")
        return size

    def unpack(self, content: bytes) -> tuple[dict[str, Any], Arrays]:
        """The fields and read-only arrays in a file's bytes. Call it inside `reading`."""
        self.check([content])
        *_, text_size = _PREFIX.unpack_from(content)
        offset = _PREFIX.size + text_size
        header = json.loads(content[_PREFIX.size : offset])
        arrays: Arrays = {}
        for name, kind, shape in header["arrays"]:
            if not _PLAIN_NUMBER.fullmatch(kind) or min(shape, default=0) < 0:
                raise FileError(f"its array {name!r} does not hold plain numbers")
            array = arrays[name] = np.frombuffer(content, kind, math.prod(shape), offset).reshape(shape)
            if not array.flags.aligned:  # Another writer may not have padded the JSON.
                arrays[name] = array.copy()
            offset += array.nbytes + -array.nbytes % _ALIGNMENT
        if offset != len(content):
            raise FileError("its arrays do not add up to its size")
        return header["fields"], arrays


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Turns whatever a file's wrong content raises into one error that names the file."""
    try:
        with np.errstate(all="ignore"):  # Damaged numbers may overflow on the way to the checks that refuse them.
            yield
    except NavaiError as error:
        message = str(error)  # A level's reader names the file itself.
        raise FileError(message if message.startswith("cannot load ") else f"cannot load {source}: {message}") from None
    except MemoryError:
        raise FileError(f"cannot load {source}: there is not enough memory") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        detail = str(error).partition("\n")[0] if isinstance(error, ValueError) else "a field is missing or malformed"
        raise FileError(f"cannot load {source}: its content is unsound ({detail})") from error
