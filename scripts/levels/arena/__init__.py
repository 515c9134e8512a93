"""The arena: a Valve 220 map, with its textures in a folder beside it."""

from pathlib import Path

from scripts.levels.arena import course, rooms
from scripts.levels.arena.brushes import Entity, to_map
from scripts.levels.arena.fittings import Site
from scripts.levels.arena.textures import images

_FOLDER = Path(__file__).parents[3] / "demos/levels"


def build() -> list[Entity]:
    site = Site()
    rooms.build(site)
    course.build(site)
    world = {"classname": "worldspawn", "mapversion": 220, "message": "Arena", "_tb_textures": "textures/arena"}
    return [Entity(world, site.brushes), *site.entities]


def files() -> dict[Path, bytes]:
    """Each file's content, by its path."""
    entities = build()
    brushes = [brush for entity in entities for brush in entity.brushes]
    used = {texture.name: texture for brush in brushes for texture in (brush.texture, brush.top) if texture}
    pictures = {_FOLDER / "textures" / name: content for texture in used.values() for name, content in images(texture)}
    return {_FOLDER / "arena.map": to_map(entities), **pictures}
