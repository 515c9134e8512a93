"""A node that marks something, such as a door, marks one for each of its GPU instances."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from navai._arguments import Booleans
from navai.level._gltf._container import INSTANCING
from navai.level._gltf._hierarchy import count_instances, instance_matrices
from navai.level._gltf._reader import Reader
from navai.level._limits import MAX_EXTRAS, MAX_NODES, check_limit
from navai.level._scene import Copies, Looks, Part, Scene
from navai.level._tags import valid_tags

_Placed = TypeVar("_Placed", Part, Copies)


def split_marked_instances(reader: Reader, scene: Scene) -> Scene:
    """Such a node becomes its first instance, and each other instance a sibling at the end of the scene."""
    copies: dict[int, list[int]] = {}
    origins = list(range(len(scene.names)))
    extras = 0
    for number, node in enumerate(reader.nodes):
        if "mesh" in node and node.extension(INSTANCING) and _is_marker(scene, number):
            others = max(count_instances(node, reader.accessors) - 1, 0)
            extras += others * len(scene.extras[number])
            check_limit(node.place, len(origins) + others, MAX_NODES, "nodes")
            check_limit(node.place, extras, MAX_EXTRAS, "extras")
            copies[number] = [number, *range(len(origins), len(origins) + others)]
            origins += [number] * others
    if not copies:
        return scene
    matrices = scene.matrices[origins]
    for number, nodes in copies.items():
        if (instances := instance_matrices(reader.nodes[number], reader.accessors)) is not None and len(instances):
            matrices[nodes] = scene.matrices[number] @ instances

    def asked(wanted: Booleans) -> Booleans:
        return np.bincount(origins, wanted)[: len(scene.names)] > 0

    def shared_out(placed: _Placed, wanted: Booleans) -> _Placed:
        nodes = np.array(placed.nodes)
        for start in np.flatnonzero(np.diff(nodes, prepend=-1)).tolist():
            if own := copies.get(placed.nodes[start]):
                nodes[start : start + len(own)] = own
        return placed._replace(nodes=nodes[wanted[nodes]].tolist(), matrices=placed.matrices[wanted[nodes]])

    def parts(wanted: Booleans) -> Iterator[Part]:
        return (shared_out(part, wanted) for part in scene.parts(asked(wanted)))

    def looks(wanted: Booleans) -> Looks:
        assert scene.looks
        whole = scene.looks(asked(wanted))
        return whole._replace(copies=[shared_out(each, wanted) for each in whole.copies])

    return replace(
        scene,
        names=[scene.names[origin] for origin in origins],
        parents=[scene.parents[origin] for origin in origins],
        extras=[scene.extras[origin] for origin in origins],
        matrices=matrices,
        parts=parts,
        looks=looks,
    )


def _is_marker(scene: Scene, number: int) -> bool:
    """A node's children are not instanced, so a link that ends at its child stays one link."""
    tags = valid_tags(scene.names[number], scene.extras[number])[1]
    is_link = tags.get("link") and "to" in tags
    return bool(tags.get("door") or tags.get("volume") or tags.get("spawn") is not None or "station" in tags or is_link)
