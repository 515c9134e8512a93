"""What `include`, `exclude` and `bounds` leave out leaves no trace in a level, and so none in a .nav file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats
from navai.level._names import link_ends
from navai.level._node import Node
from navai.level._scene import Indices
from navai.level._tag_syntax import DOOR_RULES, property_key
from navai.level._tags import INHERITED, as_extras, valid_tags

_LINK = ("link", "to", "one_way", "single_file", "duration", "cost")
_STATION = ("station", "duration", "activity")
_FOR_CHILDREN = (*INHERITED, "cost", "door", "open", "volume", "route", *DOOR_RULES, "hazard", "damage", *_STATION)
_MARGIN = 1e-4  # In metres. A marker on a face of the box is inside, however its position was rounded.


def prune_nodes(
    nodes: Sequence[Node], wanted: Booleans, box: Floats | None, before: Indices, after: Indices
) -> dict[int, Node]:
    """The nodes that stay, by their old indices. Their parents have the new ones.

    Args:
        nodes: The whole scene.
        wanted: Which of them the patterns select.
        box: The bounds, if any.
        before: Each triangle's node, before the level was cut to the box.
        after: The same, after.
    """
    if not nodes:
        return {}
    names, tags = zip(*(valid_tags(node.name, node.extras) for node in nodes), strict=True)
    had, has = (np.bincount(owners, minlength=len(nodes)) > 0 for owners in (before, after))
    present = wanted.copy()  # Whether a node's own position is part of the level.
    if box is not None:
        positions = np.array([node.position for node in nodes])
        present &= ((box[0] - _MARGIN <= positions) & (positions <= box[1] + _MARGIN)).all(axis=1)
    ends = {link: end for link, end in link_ends(nodes, names, tags).items() if end is not None}
    broken = {link for link, end in ends.items() if not (present[link] and present[end])}
    needed = {end for link, end in ends.items() if link not in broken}
    parents = {node.parent for node in nodes}

    kept: dict[int, Node] = {}
    holders: set[int] = set()
    for index in reversed(range(len(nodes))):
        node, own = nodes[index], tags[index]
        marks_a_place = (
            index in needed
            or (own.get("link") and index not in broken)
            or own.get("spawn") is not None
            or ("station" in own and index not in parents)
            or (node.parent >= 0 and (tags[node.parent].get("route") or "station" in tags[node.parent]))
        )
        # A group's origin says nothing of where its members are, so it stays or goes with them.
        alone = not had[index] and index not in broken and (box is None or index not in parents)
        alone &= not ((own.get("route") or "station" in own) and index in parents)
        stays = has[index] or (present[index] and (marks_a_place or alone))
        if not stays and index not in holders:
            continue
        holders.add(node.parent)
        unused: tuple[str, ...] = _LINK if index in broken else ()
        if marks_a_place and not present[index]:
            unused = (*_LINK, *_STATION, "spawn", "stop")
        if own.get("route") and not (wanted[index] and (index in holders or index not in parents)):
            unused = (*unused, "route")
        if "station" in own and not (wanted[index] and (index in holders or index not in parents)):
            unused = (*unused, *_STATION)
        if not stays and (had[index] or not wanted[index]):
            unused = (*unused, *(key for key in own if key not in _FOR_CHILDREN))
            node = replace(node, extras={})
        if not own.get("link"):  # Then the cost is its area's.
            unused = tuple(key for key in unused if key != "cost")
        if unused or node is not nodes[index]:
            node = _retagged(node, names[index], {key: value for key, value in own.items() if key not in unused})
        elif index in ends and "to" in own and names[ends[index]] != own["to"]:
            node = _retagged(node, names[index], {**own, "to": names[ends[index]]})
        kept[index] = node
    numbers = {-1: -1} | {index: number for number, index in enumerate(sorted(kept))}
    return {index: replace(kept[index], parent=numbers[kept[index].parent]) for index in sorted(kept)}


def prune_materials(names: Sequence[str], of_triangles: Indices) -> tuple[list[str], Indices]:
    """The materials that some triangle has, and the triangles' indices among those."""
    used = np.zeros(len(names) + 1, np.bool_)  # The last stands for -1.
    used[of_triangles] = True
    if used[:-1].all():
        return list(names), of_triangles
    numbers = np.append(np.cumsum(used[:-1]) - 1, -1)
    return [name for name, flag in zip(names, used, strict=False) if flag], numbers[of_triangles]


def _retagged(node: Node, plain_name: str, tags: Mapping[str, Any]) -> Node:
    others = {key: value for key, value in node.extras.items() if property_key(key) is None}
    written = as_extras({key: False if value is None else value for key, value in tags.items()})
    return replace(node, name=plain_name, extras=others | written)
