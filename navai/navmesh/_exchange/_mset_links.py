"""An MSET file's off-mesh connections: where Detour attaches each, and which are hops of one long link."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from navai._arguments import Booleans, Floats
from navai.navmesh._exchange._indexing import Indices, firsts, points_in_boxes
from navai.navmesh._exchange._mset_parsing import Connection, MsetTile

# The tile in which a connection ends, by its `side`.
_SIDES = {0: (1, 0), 1: (1, 1), 2: (0, 1), 3: (-1, 1), 4: (-1, 0), 5: (-1, -1), 6: (0, -1), 7: (1, -1), 0xFF: (0, 0)}
_ROUNDING = 1e-6  # Metres.


@dataclass(frozen=True)
class Attached:
    """A connection with its ends moved onto the ground, and the polygon at each, counted over all tiles; or -1."""

    connection: Connection
    polygons: tuple[int, int]


def attach(tiles: list[MsetTile]) -> list[Attached]:
    """As `dtNavMesh::addTile` does: each end to the nearest polygon of one tile, within the connection's own radius."""
    connections = [connection for tile in tiles for connection in tile.connections]
    ends = np.array([connection.ends for connection in connections]).reshape(-1, 3)
    radii = np.repeat([connection.radius for connection in connections], 2)
    starting, landing = defaultdict(list), defaultdict(list)
    homes = (index for index, tile in enumerate(tiles) for _ in tile.connections)
    for number, (connection, home) in enumerate(zip(connections, homes, strict=True)):
        starting[home].append(2 * number)
        if connection.side in _SIDES:
            (x, z), (right, down) = tiles[home].place, _SIDES[connection.side]
            landing[x + right, z + down].append(2 * number + 1)  # In any layer there.

    points, polygons, scores, first = ends.copy(), np.full(len(ends), -1), np.full(len(ends), np.inf), 0
    for index, tile in enumerate(tiles):
        wanted = np.array(starting[index] + landing[tile.place], np.intp)
        magnitudes = np.frexp(np.maximum(radii[wanted], 1))[1]  # So that one wide radius does not slow all the rest.
        for group in (wanted[magnitudes == magnitude] for magnitude in np.unique(magnitudes)):
            for end, polygon, point, score in _candidates(tile, ends[group], radii[group]):
                order = np.argsort(-score, kind="stable")  # The best is assigned last.
                order = order[score[order] < scores[group[end[order]]]]
                chosen = group[end[order]]
                points[chosen], polygons[chosen], scores[chosen] = point[order], first + polygon[order], score[order]
        first += len(tile.counts)
    pairs = zip(connections, points.reshape(-1, 2, 3), polygons.reshape(-1, 2).tolist(), strict=True)
    return [Attached(replace(connection, ends=moved), tuple(found)) for connection, moved, found in pairs]


def join_chains(links: list[Attached], small_and_lone: Booleans) -> tuple[list[Attached], list[int]]:
    """Makes one link of each chain of hops. Also returns the stepping stones, which are then no part of the ground."""
    leaving, arriving = defaultdict(list), defaultdict(list)
    for link in links:
        leaving[link.polygons[0]].append(link)
        arriving[link.polygons[1]].append(link)
    onward = {
        polygon: hops[0]
        for polygon, hops in leaving.items()
        if polygon >= 0
        and small_and_lone[polygon]
        and len(hops) == len(arriving[polygon]) == 1
        and _traits(hops[0]) == _traits(arriving[polygon][0])
    }
    joined = []
    for first in (link for link in links if link.polygons[0] not in onward):
        last = first
        while last.polygons[1] in onward:
            last = onward[last.polygons[1]]
        whole = replace(first.connection, ends=np.array([first.connection.ends[0], last.connection.ends[1]]))
        joined.append(Attached(whole, (first.polygons[0], last.polygons[1])))
    return joined, list(onward)


def _traits(link: Attached) -> object:
    connection = link.connection
    return connection.user_id, connection.two_way, connection.area, connection.flags


def _candidates(tile: MsetTile, ends: Floats, radii: Floats) -> Iterator[tuple[Indices, Indices, Floats, Floats]]:
    """Batches of an end, a polygon in its reach, the point of that which is nearest in plan, and Detour's score."""
    if not len(tile.counts):
        return
    plan, heights, reach = tile.triangles[:, :, ::2], tile.triangles[:, :, 1], radii.max() + _ROUNDING
    owners, starts = np.repeat(np.arange(len(tile.counts)), tile.triangle_counts), firsts(tile.triangle_counts)
    lowest, highest = np.minimum.reduceat(heights.min(1), starts), np.maximum.reduceat(heights.max(1), starts)
    climb = tile.agent[2]
    below, above = ends[:, 1] - climb, ends[:, 1] + climb
    if tile.box_step:
        # Detour's tree of boxes counts whole steps from the tile's base, and a query is rounded out to pairs of them.
        base, top = tile.heights
        lowest, highest = (np.floor((each - base) / tile.box_step) for each in (lowest, highest))
        below, above = (np.floor((np.clip(each, base, top) - base) / tile.box_step) for each in (below, above))
        below, above = below // 2 * 2, (above + 1) // 2 * 2 + 1
    for triangle, end in points_in_boxes(ends[:, ::2], plan.min(axis=1) - reach, plan.max(axis=1) + reach):
        level = (lowest[owners[triangle]] <= above[end]) & (below[end] <= highest[owners[triangle]])
        triangle, end = triangle[level], end[level]
        point = _nearest_in_plan(tile.triangles[triangle], ends[end])
        x, y, z = (point - ends[end]).T
        apart = np.hypot(x, z)
        # Of two floors that are both within the climb, the nearer wins.
        score = np.where(apart <= _ROUNDING, np.maximum(abs(y) - climb, 1e-3 * abs(y)), np.hypot(apart, y))
        near = apart <= radii[end] + _ROUNDING
        yield end[near], owners[triangle[near]], point[near], score[near]


def _nearest_in_plan(triangles: Floats, points: Floats) -> Floats:
    """The point of each triangle, shape (n, 3, 3), that is over, under or nearest beside its own point."""
    sides, offsets = np.roll(triangles, -1, axis=1) - triangles, points[:, None] - triangles
    lengths = np.maximum((sides * sides)[:, :, ::2].sum(axis=2), 1e-30)
    on_sides = triangles + np.clip((sides * offsets)[:, :, ::2].sum(axis=2) / lengths, 0, 1)[:, :, None] * sides
    gaps = np.square(on_sides - points[:, None])[:, :, ::2].sum(axis=2)
    nearest: Floats = on_sides[np.arange(len(points)), gaps.argmin(axis=1)]
    # A side's weight is that of the corner opposite.
    weights = sides[:, :, 0] * offsets[:, :, 2] - sides[:, :, 2] * offsets[:, :, 0]
    inside = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
    heights = (weights * np.roll(triangles[:, :, 1], 1, axis=1))[inside].sum(axis=1) / weights[inside].sum(axis=1)
    nearest[inside] = np.column_stack([points[inside, 0], heights, points[inside, 2]])
    return nearest
