"""How large a level may be. A small file can describe a vast level, so sizes are counted before allocating."""

from navai._errors import LevelError

MAX_TRIANGLES = 20_000_000
MAX_INSTANCES = 2_000_000
MAX_NODES = 1_000_000
MAX_PRIMITIVES = 1_000_000
MAX_EXTRAS = 10_000_000
MAX_DEPTH = 1_000
MAX_DECODED_BYTES = 2_000_000_000
MAX_UNSTORED_ELEMENTS = 5_000_000
MAX_CONCAVE_CORNERS = 20_000
MAX_FLAT_CORNERS = 2_000
MAX_IMAGE_PIXELS = 8192 * 8192
MAX_TEXTURE_SIDE = 4096
MAX_TEXTURE_BYTES = 2**30
MAX_MODEL_PRIMITIVES = 10_000
MAX_POSED_MATRICES = 2_000_000
MAX_MAP_FACES = 600_000
MAX_MAP_ENTITIES = 50_000
MAX_MAP_VOLUMES = 2_000
MAX_MAP_COORDINATE = 1_000_000
MAX_BRUSH_FACES = 256
MAX_BRUSH_WORK = 300_000_000
BRUSH_WORK_PER_FACE = 3_000


def check_limit(place: str, count: int, limit: int, things: str) -> None:
    """Refuse a count that is past its limit; `place` is the part of the file that took it there."""
    if count > limit:
        raise LevelError(f"{place} makes {count:,} {things}; the limit is {limit:,}")
