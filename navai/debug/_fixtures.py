"""Drawing what has been placed on a navmesh: areas, obstacles, doors and links."""

import numpy as np

import navai
from navai.debug import _colours
from navai.debug._canvas import Canvas
from navai.debug._colours import Colour

_MANY_LINKS = 30


def draw_fixtures(canvas: Canvas, mesh: navai.NavMesh) -> None:
    """Draw them as they are now."""
    for area in mesh.area_volumes:
        _draw_volume(canvas, area.volume, _colours.AREA, 0.3, "marked area")
    for obstacle in mesh.obstacles:
        _draw_volume(canvas, obstacle.volume, _colours.OBSTACLE, 0.85, "obstacle")
    for door in mesh.doors:
        colour, label = (_colours.OPEN_DOOR, "open door") if door.is_open else (_colours.SHUT_DOOR, "shut door")
        _draw_volume(canvas, door.volume, colour, 1.0, label)
    links = mesh.links
    width = 1.0 if len(links) > _MANY_LINKS else 2.5
    for link in links:
        colour, label = (_colours.LINK, "link") if link.enabled and link.attached else (_colours.DEAD, "unusable link")
        ends = np.array([link.start, link.end])
        canvas.line(ends, colour, width)
        canvas.dots(ends[0 if link.bidirectional else 1 :], 1.8 * width, colour, colour)
        canvas.note("line", colour, label)


def _draw_volume(canvas: Canvas, volume: navai.Volume, colour: Colour, opacity: float, label: str) -> None:
    canvas.polygon(np.insert(volume.outline, 1, volume.bottom, axis=1), colour, opacity, outline=1.5)
    canvas.note("patch", colour, label)
