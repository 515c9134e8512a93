"""Plants, and what stands in gardens and streets."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.shapes import (
    NORMAL,
    POSITION,
    Shape,
    Vector,
    ball,
    box,
    card,
    drum,
    join,
    lathe,
    rod,
    slab,
    spread,
    unit,
)


def leaves(material: Material, centre: Vector, radii: Vector, count: int, size: float) -> Shape:
    """Bunches of leaves over an ellipsoid, lit as if they were its surface."""
    random, bunches = np.random.default_rng(count), []
    for index in range(count):
        up, around = 1 - 1.75 * (index + 0.5) / count, index * 2.4
        out = np.array([math.sqrt(1 - up * up) * math.sin(around), up, math.sqrt(1 - up * up) * math.cos(around)])
        yaw, pitch, roll = random.uniform(-1, 1, 3) * (40, 40, 180) + np.degrees((around, -math.asin(up), 0))
        bunches.append(card(material, size, size).moved(out * radii * random.uniform(0.8, 1.05), yaw, pitch, roll))
    fronts = np.concatenate([bunch.parts[0][1] for bunch in bunches])
    fronts[..., NORMAL] = unit(unit(fronts[..., POSITION]) + np.array([0, 0.5, 0]))
    return Shape(((material, np.concatenate([fronts, fronts[:, ::-1]])),)).shaded(-radii[1], radii[1] / 2).moved(centre)


@cache
def bush() -> Shape:
    """About 2 m across."""
    heart = ball(stock.HEDGE, 0.72, (0, 0.6, 0), 6).shaded(0, 2, 0.3)
    return heart + leaves(stock.LEAVES, (0, 0.65, 0), (0.8, 0.7, 0.8), 26, 1.1)


@cache
def crown() -> Shape:
    """The top of a tree, about 5 m across, centred 2 m above the origin."""
    heart = ball(stock.HEDGE, 1.6, (0, 2, 0)).shaded(0.5, 4.5, 0.3)
    return heart + leaves(stock.LEAVES, (0, 2, 0), (2.05, 1.75, 2.05), 90, 1.7)


@cache
def trunk() -> Shape:
    boughs = rod(stock.BARK, (0, 2.2, 0), (1.1, 4, 0.2), 0.17, 0.07, 5).ring(3)
    return lathe(stock.BARK, [(0.42, 0), (0.28, 0.4), (0.22, 2.6), (0.1, 4)], 7) + boughs


@cache
def dead_tree() -> Shape:
    random = np.random.default_rng(5)

    def branch(start: ArrayLike, way: ArrayLike, radius: float, forks: int) -> Shape:
        end = np.add(start, way)
        ways = [
            0.7 * np.asarray(way) + random.uniform(-1, 1, 3) * (1, 0.3, 1) * 0.4 * forks for _ in range(forks and 3)
        ]
        limb = rod(stock.BARK, start, end, radius, 0.55 * radius * bool(forks), 3 + forks)
        return limb + join(branch(end, onward, 0.5 * radius, forks - 1) for onward in ways)

    return branch((0, -0.1, 0), (0.15, 2.6, 0), 0.36, 3)


@cache
def conifer() -> Shape:
    """About 10 m high."""
    tiers = ((1.2, 2.8), (2.8, 2.4), (4.4, 1.9), (5.8, 1.4), (7.2, 0.9))
    cones = join(
        lathe(stock.HEDGE, [(radius, y), (0, y + 3.2)], 7).moved(yaw=40 * y).shaded(y, y + 2, 0.6)
        for y, radius in tiers
    )
    return cones.shaded(1, 12, 0.3) + rod(stock.BARK, (0, 0, 0), (0, 3, 0), 0.3)


@cache
def cypress() -> Shape:
    heart = lathe(stock.HEDGE, [(0.2, 0), (0.65, 1.2), (0.55, 3.4), (0, 5.8)], 7).shaded(0, 6, 0.35)
    return heart + leaves(stock.LEAVES.dyed("dark leaves", "#4f7d3e"), (0, 2.6, 0), (0.55, 2.6, 0.55), 50, 0.95)


@cache
def pot_plant() -> Shape:
    pot = lathe(stock.TERRACOTTA, [(0.2, 0), (0.3, 0.45), (0.34, 0.46), (0.34, 0.54), (0.27, 0.54), (0, 0.45)], 8)
    return pot + leaves(stock.LEAVES, (0, 0.9, 0), (0.28, 0.36, 0.28), 16, 0.6)


@cache
def bench() -> Shape:
    """2 m long."""
    slats = join(box(stock.OAK, (2, 0.04, 0.12), (0, 0.44, z)) for z in (-0.14, 0.02, 0.18))
    slats += join(box(stock.OAK, (2, 0.12, 0.04), (0, y, -0.25)) for y in (0.58, 0.76))
    end = box(stock.IRON, (0.06, 0.9, 0.05), (0.85, 0, -0.29)) + box(stock.IRON, (0.06, 0.44, 0.05), (0.85, 0, 0.2))
    return slats + (end + box(stock.IRON, (0.05, 0.05, 0.5), (0.85, 0.39, -0.04))).paired()


@cache
def gravestone(kind: int) -> Shape:
    foot = box(stock.STONE, (0.8, 0.14, 0.35))
    if kind == 0:
        return (foot + box(stock.STONE, (0.18, 1.4, 0.14)) + box(stock.STONE, (0.7, 0.18, 0.13), (0, 0.9, 0))).shaded(
            0, 1
        )
    top = [(0.32 * math.cos(a), 0.55 + 0.15 * kind + 0.3 * math.sin(a)) for a in np.linspace(0, math.pi, 9 - 3 * kind)]
    return (foot + slab(stock.STONE, [(-0.32, 0), (0.32, 0), *top], 0.14)).moved(roll=9 - 7 * kind).shaded(0, 1)


@cache
def well() -> Shape:
    wall = lathe(stock.COBBLES, [(1.1, 0), (1.1, 0.8)], 12) + drum(stock.SOOT, 0.9, 0.5)
    wall += lathe(stock.STONE, [(1.1, 0.8), (1.18, 0.8), (1.18, 0.92), (0.85, 0.92), (0.85, 0.5)], 12)
    frame = box(stock.BARK, (0.14, 1.7, 0.14), (1, 0.9, 0)).paired() + rod(
        stock.BARK, (-1, 1.7, 0), (1, 1.7, 0), 0.08, sides=6
    )
    roof = slab(stock.SLATE, [(-1, 0), (1, 0), (0, 0.7)], 2.5).moved((0, 2.4, 0), 90)
    return wall + frame + roof + rod(stock.DEAL, (0, 0.5, 0), (0, 1.7, 0), 0.015)


@cache
def fountain(fall: float = 1.45) -> Shape:
    """Two bowls on a stem. Water drops from the lower one, `fall` metres to the basin."""
    bowl = [(0.72, 0), (0.72, 0.8), (0.36, 1), (0.3, 1.5), (1.25, 1.9), (1.3, 2.05), (1.15, 2.05), (1.1, 1.95)]
    stem = [(0.25, 1.95), (0.14, 2.6), (0.6, 2.85), (0.6, 2.95), (0.12, 2.9), (0.16, 3.2), (0, 3.45)]
    water = drum(stock.WATER, 1.14, 0.05, (0, 1.95, 0), 14)
    arc = [(1.2 + 0.6 * t, 2.05 + 0.3 * t - (fall + 0.3) * t * t, 0) for t in np.linspace(0, 1, 5)]
    foam = Material("foam", "#e4f6fb", roughness=0.2, opacity=0.7)
    jet = join(rod(foam, a, b, 0.035) for a, b in pairwise(arc)) + drum(foam, 0.2, 0.03, (1.8, 2.05 - fall, 0), 7)
    return lathe(stock.MARBLE, bowl, 14) + lathe(stock.MARBLE, stem) + water + jet.ring(8)


@cache
def basin() -> Shape:
    """5 m across and 0.7 m high, with water in it."""
    rim = [(2.56, 0), (2.56, 0.55), (2.66, 0.6), (2.66, 0.76), (2.25, 0.76), (2.25, 0.5)]
    return lathe(stock.MARBLE, rim, 20).shaded(0, 0.6, 0.7) + drum(stock.WATER, 2.3, 0.6, sides=20)


@cache
def railings(length: float) -> Shape:
    """A fence along X: spiked bars on a low wall, 2.6 m high in all."""
    bars = join(
        rod(stock.IRON, (x, 0.7, 0), (x, 2.6, 0), 0.024, 0.008, 3) for x in spread(-length / 2, length / 2, 0.24)
    )
    rails = join(box(stock.IRON, (length, 0.04, 0.03), (0, y, 0)) for y in (0.95, 2.2))
    return (
        bars
        + rails
        + box(stock.BRICK, (length, 0.62, 0.36)).shaded(0, 0.6)
        + box(stock.STONE, (length, 0.08, 0.44), (0, 0.62, 0))
    )


@cache
def pier() -> Shape:
    cap = box(stock.STONE, (0.76, 0.12, 0.76), (0, 2.7, 0)) + ball(stock.STONE, 0.22, (0, 3, 0), 6)
    return box(stock.BRICK, (0.6, 2.7, 0.6)).shaded(0, 2.7, 0.6) + cap


@cache
def stall(cloth: Material) -> Shape:
    """A market stall, with boxes of fruit."""
    posts = join(box(stock.OAK, (0.08, 2.3, 0.08), (1.4, 0, z)) for z in (-0.7, 0.7)).paired()
    roof = slab(cloth, [(-1.1, 0), (1.1, 0), (1.1, 0.2), (0, 0.7), (-1.1, 0.2)], 3.2).moved((0, 2.2, 0), 90)
    heaps = zip((-0.9, 0, 0.9), (stock.VELVET, stock.HEDGE, stock.TERRACOTTA), strict=True)
    wares = join(
        box(stock.DEAL, (0.8, 0.15, 1), (x, 0.85, 0)) + box(fruit, (0.7, 0.22, 0.9), (x, 0.85, 0)) for x, fruit in heaps
    )
    return box(stock.BOARDS, (2.8, 0.85, 1.3)).shaded(0, 0.85) + posts + roof + wares


@cache
def skip() -> Shape:
    """A big wheeled bin."""
    paint = stock.STONE.dyed("bin", "#3f6b55")
    body = slab(paint, [(-0.45, 0.15), (0.45, 0.15), (0.55, 1.15), (-0.55, 1.3)], 1.9).moved(yaw=-90)
    lid = box(stock.IRON, (2, 0.07, 1.2)).moved((0, 1.23, 0), pitch=8)
    return body + lid + join(drum(stock.SOOT, 0.08, 0.15, (0.8, 0, z), 5) for z in (-0.35, 0.35)).paired()
