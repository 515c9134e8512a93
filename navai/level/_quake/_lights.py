"""Light entities, by the keys that Quake's light compilers share."""

import math
from collections.abc import Iterator

import numpy as np

from navai._arguments import Floats
from navai.level._appearance import Light
from navai.level._quake._node_assignment import NodeAssignment
from navai.level._quake._syntax import Entity

# Quake's light fades evenly to nothing, where ours fades with the square. This makes them alike part of the way out.
_STRENGTH = 0.15
_FLAME = (1.0, 0.55, 0.22)


def read_lights(assignment: NodeAssignment) -> Iterator[Light]:
    """The map's lights, in its units with Z up."""
    named = {entity.keys.get("targetname"): node for entity, node in assignment.nodes.items()}
    for entity, node in assignment.nodes.items():
        if entity.classname.partition("_")[0] != "light" or (brightness := _brightness(entity)) < 0:
            continue
        position, reach = assignment.tree.position(node).copy(), brightness / max(entity.number("wait") or 1, 0.01)
        target = named.get(entity.keys.get("target", ""))
        aim = _mangle(entity) if target is None else assignment.tree.position(target) - position
        strength, colour = _STRENGTH * brightness * reach, _colour(entity)
        if aim is None or not aim.any():
            yield Light("point", position, np.array([0.0, 0, -1]), colour, strength, reach, node=node)
            continue
        outer = float(np.clip((entity.number("_cone") * 2 or entity.number("angle") or 40) / 2, 1, 90))
        inner = float(np.clip(entity.number("_softangle", 1.5 * outer) / 2, 0, 0.99 * outer))
        yield Light("spot", position, aim / np.linalg.norm(aim), colour, strength, reach, inner, outer, node)


def _brightness(entity: Entity) -> float:
    """Half-Life writes it after the colour."""
    both = entity.numbers("_light", 4)
    return entity.number("light") or (entity.number("_light") if both is None else float(both[3])) or 300


def _mangle(entity: Entity) -> Floats | None:
    if (angles := entity.numbers("mangle", 3)) is None:
        return None
    yaw, pitch, _ = np.radians(angles)
    return np.array([math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), math.sin(pitch)])


def _colour(entity: Entity) -> tuple[float, float, float]:
    """Linear RGB, from sRGB that is written either from 0 to 1 or from 0 to 255."""
    keys = (entity.numbers("_color", 3), entity.numbers("_light", 4), entity.numbers("_light", 3))
    if (written := next((numbers[:3] for numbers in keys if numbers is not None), None)) is None:
        return _FLAME if "torch" in entity.classname or "flame" in entity.classname else (1.0, 1.0, 1.0)
    red, green, blue = (np.clip(written / (255 if written.max() > 1 else 1), 0, 1) ** 2.2).tolist()
    return red, green, blue
