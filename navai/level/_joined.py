"""Several levels as one. Only what a bake and a ray need is made at once, since a game may join them many times."""

import math
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai import portable
from navai._arguments import Booleans, Floats, Integers, read_only
from navai.level._appearance import Appearance
from navai.level._level import Level
from navai.level._markup import Markup
from navai.level._node import Node
from navai.level._volumes import Volume


@dataclass(frozen=True)
class Pose:
    """A turn of `yaw` degrees about +Y, and then a move."""

    at: tuple[float, float, float] = (0.0, 0.0, 0.0)
    yaw: float = 0.0

    @cached_property
    def matrix(self) -> Floats:
        """Shape (4, 4). Quarter turns are exact, so that chunks meet."""
        cosine, sine = (round(ratio(math.radians(self.yaw % 360)), 14) for ratio in (portable.cos, portable.sin))
        x, y, z = self.at
        return np.array([(cosine, 0, sine, x), (0, 1, 0, y), (-sine, 0, cosine, z), (0, 0, 0, 1)], np.float64)

    def directions(self, directions: Any) -> Floats:
        """Turned. It is written out so that the result does not depend on numpy's library for matrices."""
        given, (cosine, _, sine, _) = np.asarray(directions, np.float64), self.matrix[0]
        x, y, z = given[..., 0], given[..., 1], given[..., 2]
        return np.stack([x * cosine + z * sine, y, z * cosine - x * sine], axis=-1)

    def points(self, points: Any) -> Floats:
        """Turned and moved."""
        return self.directions(points) + self.at

    def volume(self, volume: Volume) -> Volume:
        """Turned and moved."""
        outline = self.points(np.insert(volume.outline, 1, 0, axis=1))[:, ::2]
        return Volume(outline, volume.bottom + self.at[1], volume.top + self.at[1])


def nodes_under(level: Level, names: Container[str]) -> Booleans:
    """The nodes that have some names, and everything under them."""
    flags: list[bool] = []
    for node in level._nodes:
        flags.append(node.name in names or (node.parent >= 0 and flags[node.parent]))
    return np.array(flags, np.bool_)


class Member:
    """A level in its place, without the `removed` nodes. `areas` numbers each of its own areas as the whole does."""

    def __init__(self, level: Level, pose: Pose, removed: frozenset[str], areas: Sequence[int]) -> None:
        self.level, self.pose, markup = level, pose, level._markup
        self.gone = nodes_under(level, removed) if removed else np.zeros(len(level._nodes), np.bool_)
        self.kept = ~self.gone[level.triangle_nodes]
        self.vertices, self.triangles = pose.points(level.vertices), level.triangles[self.kept]
        numbers = np.arange(256, dtype=np.uint8)
        numbers[: len(areas)] = areas
        self.blocks, self.areas = markup.blocks[self.kept], numbers[markup.areas[self.kept]]


class _JoinedMarkup(Markup):
    """Every member's triangles, with the first one's markers."""

    def __init__(self, members: Sequence[Member]) -> None:
        vars(self).update(vars(members[0].level._markup))
        self._members = members

    @property
    def blocks(self) -> NDArray[np.uint8]:
        return np.concatenate([each.blocks for each in self._members])

    @property
    def areas(self) -> NDArray[np.uint8]:
        return np.concatenate([each.areas for each in self._members])

    @property
    def drawn(self) -> Booleans:
        return np.concatenate([each.level._markup.drawn & ~each.gone for each in self._members])


class JoinedLevel(Level):
    """It lies round the first member's origin. A removed node keeps its place in `nodes`, with no triangles."""

    def __init__(self, members: Sequence[Member]) -> None:
        first, self._members = members[0].level, members
        self._source, self._files, self._step_height = first.source, first.files, first.step_height
        self._markup_version, self._read_appearance = first._markup_version, None
        self._origin, self._markup = first._origin, _JoinedMarkup(members)
        self._vertices = read_only(np.concatenate([each.vertices for each in members]))
        starts = self._starts(lambda level: len(level.vertices))
        self._triangles = read_only(np.concatenate([each.triangles + start for each, start in starts]))

    def _starts(self, count: Callable[[Level], int]) -> Iterator[tuple[Member, int]]:
        return zip(self._members, accumulate((count(each.level) for each in self._members), initial=0), strict=False)

    @property
    def _node_starts(self) -> Iterator[tuple[Member, int]]:
        return self._starts(lambda level: len(level._nodes))

    @cached_property
    def _nodes(self) -> tuple[Node, ...]:  # type: ignore[override]
        return tuple(
            Node(
                node.name,
                node.parent + start if node.parent >= 0 else -1,
                node.extras,
                portable.dot(each.pose.matrix[:, None], node.matrix.T),
            )
            for each, start in self._node_starts
            for node in each.level._nodes
        )

    @cached_property
    def _triangle_nodes(self) -> Integers:  # type: ignore[override]
        owners = [each.level.triangle_nodes[each.kept] + start for each, start in self._node_starts]
        return read_only(np.concatenate(owners))

    @cached_property
    def _materials(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(name for each in self._members for name in each.level.materials)

    @cached_property
    def _triangle_materials(self) -> Integers:  # type: ignore[override]
        starts = self._starts(lambda level: len(level.materials))
        own = [(each.level.triangle_materials[each.kept], start) for each, start in starts]
        return read_only(np.concatenate([np.where(numbers < 0, numbers, numbers + start) for numbers, start in own]))

    @cached_property
    def _appearance(self) -> Appearance:
        primitives, lights = [], []
        for each, start in self._node_starts:
            looks, pose = each.level.appearance(), each.pose
            primitives += [
                replace(
                    part,
                    vertices=pose.points(part.vertices),
                    normals=pose.directions(part.normals).astype(np.float32),
                    triangles=part.triangles[kept],
                    triangle_nodes=part.triangle_nodes[kept] + start,
                )
                for part in looks.primitives
                if (kept := ~each.gone[part.triangle_nodes]).any()
            ]
            lights += [
                replace(
                    light,
                    position=pose.points(light.position),
                    direction=pose.directions(light.direction),
                    node=light.node + start,
                )
                for light in looks.lights
                if not each.gone[light.node]
            ]
        return Appearance(tuple(primitives), tuple(lights))

    def _standalone(self) -> Level:
        gone = np.concatenate([each.gone for each in self._members])
        level = Level(
            self._vertices,
            self._triangles,
            nodes=[Node("removed") if lost else node for node, lost in zip(self._nodes, gone, strict=True)],
            triangle_nodes=self._triangle_nodes,
            materials=self._materials,
            triangle_materials=self._triangle_materials,
            source=self._source,
        )
        level._files, level._step_height, level._markup_version = self._files, self._step_height, self._markup_version
        return level

    def __reduce__(self) -> tuple[Any, ...]:
        return JoinedLevel, (self._members,)
