"""Names repeat wherever a level has copies of a part. Here each copy gets its own name, and each link its own end."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from navai._arguments import Floats
from navai.level._node import Node
from navai.level._tag_syntax import split_name

Tags = Sequence[Mapping[str, Any]]

_NAMED_KINDS = ("door", "link", "route")
_COPY_NUMBER = re.compile(r"\.\d{3,9}$")  # What Blender adds to a duplicate's name.
_SAME_PLACE = 0.01  # In metres.


def distinct_names(names: Sequence[str], tags: Tags) -> list[str]:
    """The names, with repeats among the doors, the links or the routes numbered: "Gate", "Gate.2", "Gate.3"."""
    distinct, taken = list(names), set(names)
    seen: set[tuple[str, str]] = set()
    repeats: Counter[str] = Counter()
    for index, (name, own) in enumerate(zip(names, tags, strict=True)):
        if not own:
            continue
        uses = {(kind, name) for kind in _NAMED_KINDS if own.get(kind)}
        while uses & seen and distinct[index] in taken:
            repeats[name] += 1
            distinct[index] = f"{name}.{repeats[name] + 1}"
        taken.add(distinct[index])
        seen |= uses
    return distinct


def link_ends(nodes: Sequence[Node], names: Sequence[str], tags: Tags) -> dict[int, int | None]:
    """The node at which each link ends; None if it has no such node. `names` are plain, and may repeat."""
    links = [index for index, own in enumerate(tags) if own.get("link")]
    if not links:
        return {}
    children = defaultdict(list)
    for index, node in enumerate(nodes):
        children[node.parent].append(index)
    finder = _LinkEndFinder(nodes, names, distinct_names(names, tags))
    return {
        link: finder.end(link, tags[link]["to"])
        if "to" in tags[link]
        else (children[link][0] if len(children[link]) == 1 else None)
        for link in links
    }


class _LinkEndFinder:
    """Says which node a link's `to` means. Links must be asked about in order."""

    def __init__(self, nodes: Sequence[Node], names: Sequence[str], distinct: Sequence[str]) -> None:
        self._nodes, self._names = nodes, names
        self._positions = np.array([node.position for node in nodes])
        self._named: dict[str, list[int]] = defaultdict(list)
        self._copies: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(names):
            for each in {name, distinct[index]}:
                self._named[each].append(index)
            self._copies[_stem(name)].append(index)
        self._offsets: dict[tuple[str, str], Floats] = {}  # From the first of some copies of a link to its end.
        self._cells: dict[str, dict[tuple[float, ...], int]] = {}
        self._scopes: dict[str, dict[int, list[int]]] = {}

    def end(self, link: int, wanted: str) -> int | None:
        if wanted not in self._named:
            wanted = split_name(wanted).plain
        if wanted not in self._named:
            return None
        matrix, original = self._nodes[link].matrix, (_stem(self._names[link]), wanted)
        relatives = self._closest_relatives(link, wanted)
        if original in self._offsets and (len(relatives) > 1 or self._names[link] != original[0]):
            twin = self._copy_at(_stem(wanted), (matrix @ self._offsets[original])[:3])
            if twin is not None and twin != link:
                return twin
        distances = np.linalg.norm(self._positions[relatives] - self._positions[link], axis=1)
        end = relatives[int(np.where(np.equal(relatives, link), np.inf, distances).argmin())]
        if original not in self._offsets:
            self._offsets[original] = np.linalg.pinv(matrix) @ self._nodes[end].matrix[:, 3]
        return end

    def _closest_relatives(self, link: int, name: str) -> list[int]:
        """The nodes of that name in the smallest branch of the hierarchy that holds the link and any of them."""
        if len(self._named[name]) == 1:
            return self._named[name]
        if name not in self._scopes:
            self._scopes[name] = defaultdict(list)
            for node in self._named[name]:
                for ancestor in self._lineage(node):
                    self._scopes[name][ancestor].append(node)
        scopes = self._scopes[name]
        return next(scopes[branch] for branch in self._lineage(link) if scopes.get(branch, [link]) != [link])

    def _lineage(self, node: int) -> Iterator[int]:
        while node >= 0:
            yield node
            node = self._nodes[node].parent
        yield -1

    def _copy_at(self, stem: str, position: Floats) -> int | None:
        """A duplicate of an end that was moved together with a duplicate of its link."""
        if stem not in self._cells:
            copies = self._copies[stem]
            cells = np.floor(self._positions[copies] / _SAME_PLACE).tolist()
            self._cells[stem] = dict(zip(map(tuple, cells), copies, strict=True))
        nearby = itertools.product(*np.floor(position[:, None] / _SAME_PLACE + (-0.5, 0.5)).tolist())
        return next((self._cells[stem][cell] for cell in nearby if cell in self._cells[stem]), None)


def _stem(name: str) -> str:
    return _COPY_NUMBER.sub("", name)
