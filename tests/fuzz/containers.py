"""Damage that knows a format: each function opens a sound file, changes what is inside, and seals it again.

They are written from the formats' descriptions, and share no code with the readers.
"""

import base64
import hashlib
import json
import math
import re
import struct
import zlib
from itertools import pairwise

import numpy as np

from tests.fuzz.mutations import mutate_bytes, mutate_json, mutate_list, mutate_numbers, mutate_text, mutate_words
from tests.level.gltf_builder import pack_glb

_ARCHIVE = struct.Struct("<12s32sQ")  # Magic and version, SHA-256, the JSON's length.
_FRAME = struct.Struct("<BdQI")  # Kind, time, the payload's length and its CRC-32.
_OBJ_NOTE = re.compile(rb"# navai \|(.*)\|\n")
_DATA_URI = "data:application/octet-stream;base64,"


def _times(chance):
    return range(chance.choice([1, 1, 1, 2, 2, 4]))


def damage_text(content, chance):
    for _ in _times(chance):
        content = mutate_text(content, chance)
    return content


def damage_json(content, chance):
    document = json.loads(content)
    for _ in _times(chance):
        mutate_json(document, chance)
    return json.dumps(document).encode()


def damage_binary_ply(content, chance):
    header, mark, body = content.partition(b"end_header\n")
    if chance.random() < 0.4:
        return damage_text(header, chance) + mark + body
    start = chance.randrange(4)  # A face's one-byte count puts its indices out of line.
    return header + mark + body[:start] + mutate_words(body[start:], chance)


def damage_binary_stl(content, chance):
    triangles = [content[start : start + 50] for start in range(84, len(content), 50)]
    for _ in _times(chance):
        index = chance.randrange(len(triangles))
        triangles[index] = mutate_words(triangles[index], chance)
    triangles = mutate_list(triangles, chance)
    count = struct.pack("<I", len(triangles))
    return content[:80] + (mutate_words(count, chance) if chance.random() < 0.2 else count) + b"".join(triangles)


def damage_glb(content, chance):
    (length,) = struct.unpack_from("<I", content, 12)
    document = json.loads(content[20 : 20 + length])
    return pack_glb(document, _damage_scene(document, content[28 + length :], chance))


def damage_exported_glb(content, chance):
    if chance.random() < 0.5:
        return damage_glb(content, chance)
    (length,) = struct.unpack_from("<I", content, 12)
    document = json.loads(content[20 : 20 + length])
    extras = document["nodes"][-1]["extras"]
    extras["navai"] = damage_json(extras["navai"], chance).decode()
    return pack_glb(document, content[28 + length :])


def damage_exported_obj(content, chance):
    if chance.random() < 0.5:
        return damage_text(content, chance)
    return _OBJ_NOTE.sub(b"", content) + b"# navai |%s|\n" % damage_json(b"".join(_OBJ_NOTE.findall(content)), chance)


def damage_gltf(content, chance):
    if chance.random() < 0.15:
        return damage_text(content, chance)
    document = json.loads(content)
    buffer = document["buffers"][0]
    binary = _damage_scene(document, base64.b64decode(buffer["uri"].removeprefix(_DATA_URI)), chance)
    if str(buffer.get("uri")).startswith(_DATA_URI):
        buffer["uri"] = _DATA_URI + base64.b64encode(binary).decode()
    return json.dumps(document).encode()


def _damage_scene(document, binary, chance):
    for _ in _times(chance):
        if chance.random() < 0.7:
            mutate_json(document, chance)
        else:
            binary = mutate_words(binary, chance)
    return binary


def damage_mset(content, chance):
    """Change the set's header, the list of tiles, or one section of one tile."""
    header, tiles, offset = content[:40], [], 40
    while offset < len(content):
        reference, size = struct.unpack_from("<Ii", content, offset)
        tiles.append((reference, _mset_sections(content[offset + 8 : offset + 8 + size])))
        offset += 8 + size
    way = chance.random()
    if way < 0.1:
        header = header[:12] + mutate_words(header[12:], chance)
    elif way < 0.2:
        tiles = mutate_list(tiles, chance)
    else:
        for _ in _times(chance):
            kind = chance.randrange(len(tiles[0][1]))
            sections = chance.choice([each for _, each in tiles if each[kind]] or [tiles[0][1]])
            sections[kind] = mutate_words(sections[kind], chance)
    parts = [struct.pack("<Ii", reference, sum(map(len, each))) + b"".join(each) for reference, each in tiles]
    return header[:8] + struct.pack("<i", len(tiles)) + header[12:] + b"".join(parts)


def _mset_sections(tile):
    polygons, vertices, links, parts, samples, triangles, boxes, connections = struct.unpack_from("<8i", tile, 24)
    sizes = [100, 12 * vertices, 32 * polygons, 12 * links, 12 * parts, 12 * samples, 4 * triangles, 16 * boxes]
    ends = np.cumsum([0, *sizes, 36 * connections]).tolist()
    return [tile[start:end] for start, end in pairwise(ends)]


def damage_archive(content, chance):
    """A .nav file, a snapshot or a recording's frame, with a checksum that matches."""
    heading, _, length = _ARCHIVE.unpack_from(content)
    offset = _ARCHIVE.size + length
    header, arrays = json.loads(content[_ARCHIVE.size : offset]), {}
    for name, kind, shape in header["arrays"]:
        arrays[name] = np.frombuffer(content, kind, math.prod(shape), offset).reshape(shape).copy()
        offset += arrays[name].nbytes + -arrays[name].nbytes % 16
    columns = _columns(header["fields"], arrays)
    for _ in _times(chance):
        way = chance.random()
        if way < 0.4 or not arrays:
            mutate_json(header["fields"], chance)
        elif way < 0.85:
            mutate_numbers(chance.choice(chance.choice([columns or [*arrays.values()], [*arrays.values()]])), chance)
        else:
            _reshape(arrays, chance)
    header["arrays"] = [[name, array.dtype.str, list(array.shape)] for name, array in arrays.items()]
    if chance.random() < 0.05:
        mutate_json(header, chance)
    text = json.dumps(header).encode()
    text += b" " * (-(_ARCHIVE.size + len(text)) % 16)
    body = text + b"".join(array.tobytes() + bytes(-array.nbytes % 16) for array in arrays.values())
    return _ARCHIVE.pack(heading, hashlib.sha256(body).digest(), len(text)) + body


def _columns(fields, arrays):
    """A view of each field in a snapshot's arrays of rows."""
    views = []
    for name, layout in fields.get("layouts", {}).items():
        if name in arrays and arrays[name].size:
            rows = arrays[name].reshape(-1).view(np.uint8).reshape(-1, layout["size"])
            for _, kind, shape, offset in layout["fields"]:
                views.append(rows[:, offset : offset + np.dtype(kind).itemsize * math.prod(shape)].view(kind))
    return views


def _reshape(arrays, chance):
    name = chance.choice(list(arrays))
    array = np.atleast_1d(arrays.pop(name))
    with np.errstate(all="ignore"):
        converted = array.astype(chance.choice(["u1", "<i4", "<i8", "<f4", "<f8", "?"]))
    rows = array[mutate_list(list(range(len(array))), chance)]
    if chance.random() < 0.9:
        arrays[name] = chance.choice([rows, rows, converted, array[:0], array.ravel(), array[None], array.T])


def damage_recording(content, chance):
    """Change one frame's content, kind or time, or the list of frames."""
    frames, offset = [], 12
    while offset < len(content):
        kind, time, length, _ = _FRAME.unpack_from(content, offset)
        offset += _FRAME.size + 4 + length
        frames.append([kind, time, content[offset - length : offset]])
    frame, way = chance.choice([each for each in frames if each[2] and each[0] != 4]), chance.random()
    if way < 0.1:
        frames = mutate_list(frames, chance)
    elif way < 0.15:
        frame[chance.randrange(2)] = chance.randrange(6)
    elif way < 0.2:
        frame[1] = chance.choice([math.nan, math.inf, -1.0, 1e300])
    elif way < 0.25:
        frame[2] = mutate_bytes(frame[2], chance)
    else:
        frame[2] = zlib.compress(damage_archive(zlib.decompress(frame[2]), chance), 1)
    parts = [content[:12]]
    for kind, time, payload in frames:
        label = _FRAME.pack(kind, time, len(payload), zlib.crc32(payload))
        parts += [label, struct.pack("<I", zlib.crc32(label)), payload]
    return b"".join(parts)
