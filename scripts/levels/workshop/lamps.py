"""Light fittings, each with its light."""

from functools import cache

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import clip
from scripts.levels.workshop.nodes import Light, Node
from scripts.levels.workshop.shapes import Shape, Vector, ball, box, drum, join, lathe, rod, wire

WARM, COLD, FIRE = "#ffc88c", "#c4e2ff", "#ff8c3c"


@cache
def _chandelier(drop: float) -> Shape:
    arm = wire(stock.BRASS, [(0, 0, 0), (0.3, -0.14, 0), (0.55, -0.06, 0), (0.6, 0.08, 0)], 0.018)
    arm += lathe(stock.BULB, [(0, 0), (0.04, 0.05), (0, 0.2)], 5, (0.6, 0.08, 0))
    stem = lathe(
        stock.BRASS, [(0, -0.25), (0.1, -0.05), (0.03, 0.15), (0.012, 0.3), (0.012, drop - 0.06), (0.14, drop)], 6
    )
    return (arm.ring(8) + stem).moved((0, -drop, 0))


def chandelier(parent: Node, ceiling: Vector, drop: float, light: Light, flicker: float = 0) -> None:
    parent.decorate("Chandelier", _chandelier(drop), ceiling).shine(light, (0, -drop - 0.4, 0), flicker=flicker)


@cache
def _pendant() -> Shape:
    shade = lathe(stock.IRON, [(0, -0.52), (0.3, -0.62), (0.08, -0.45), (0.012, -0.4), (0.012, 0)], 8)
    return shade + ball(stock.BULB, 0.07, (0, -0.62, 0), 6)


def pendant(parent: Node, ceiling: Vector, light: Light, flicker: float = 0) -> None:
    parent.decorate("Pendant", _pendant(), ceiling).shine(light, (0, -0.85, 0), flicker=flicker)


@cache
def sconce() -> Shape:
    arm = box(stock.BRASS, (0.1, 0.22, 0.03), (0, -0.25, 0.015))
    arm += wire(stock.BRASS, [(0, -0.15, 0), (0, -0.2, 0.18), (0, 0, 0.2)], 0.014)
    return arm + lathe(stock.LAMPSHADE, [(0, 0), (0.13, 0), (0.07, 0.2), (0, 0.2)], 8, (0, 0, 0.2))


@cache
def _standard_lamp() -> Shape:
    stand = lathe(stock.BRASS, [(0.18, 0), (0.02, 0.07), (0.02, 1.45)], 6)
    return stand + lathe(stock.LAMPSHADE, [(0, 1.45), (0.27, 1.42), (0.15, 1.76), (0, 1.76)])


def standard_lamp(parent: Node, at: Vector, light: Light) -> None:
    parent.decorate("Standard lamp", _standard_lamp(), at).shine(light, (0, 1.6, 0))


@cache
def lantern() -> Shape:
    bars = rod(stock.IRON, (0.1, 0, 0.1), (0.155, 0.42, 0.155), 0.016).ring(4)
    cap = lathe(stock.IRON, [(0, 0.42), (0.28, 0.42), (0.06, 0.6), (0, 0.74)], 4)
    return lathe(stock.BULB, [(0, 0), (0.13, 0), (0.2, 0.42)], 4) + bars + cap


@cache
def wall_lantern() -> Shape:
    bracket = wire(stock.IRON, [(0, -0.4, 0), (0, -0.25, 0.3), (0, 0, 0.35)], 0.025)
    return bracket + box(stock.IRON, (0.12, 0.4, 0.03), (0, -0.55, 0.015)) + lantern().moved((0, 0, 0.35))


@cache
def post() -> Shape:
    profile = [(0.17, 0), (0.15, 0.7), (0.07, 0.9), (0.045, 3.1), (0.12, 3.2), (0, 3.2)]
    return lathe(stock.IRON, profile, 6) + lantern().moved((0, 3.2, 0), scale=1.2)


def lamp_post(parent: Node, at: Vector, light: Light | None, flicker: float = 0) -> Node:
    node = parent.add("Lamp post [unwalkable see_through]", post(), at)
    clip(node, (0.25, 9, 0.25), (0, 0, 0))
    if light:
        node.shine(light, (0, 3.45, 0), flicker=flicker)
    return node


@cache
def _strip_light() -> Shape:
    return box(stock.STEEL, (1.3, 0.06, 0.2), (0, -0.06, 0)) + box(stock.TUBE, (1.2, 0.04, 0.1), (0, -0.1, 0))


def strip_light(parent: Node, ceiling: Vector, light: Light, flicker: float = 0) -> None:
    parent.decorate("Strip light", _strip_light(), ceiling).shine(light, (0, -0.5, 0), flicker=flicker)


@cache
def _spot(down: float) -> Shape:
    can = drum(stock.IRON, 0.09, 0.24, (0, -0.12, 0), 8) + drum(stock.BULB, 0.07, 0.01, (0, 0.12, 0), 8)
    return can.moved((0, -0.35, 0), pitch=90 + down) + rod(stock.IRON, (0, 0, 0), (0, -0.35, 0), 0.02)


def spotlight(parent: Node, ceiling: Vector, light: Light, yaw: float = 0, down: float = 90) -> None:
    parent.decorate("Spotlight", _spot(down), ceiling, yaw).shine(light, (0, -0.55, 0), down)


@cache
def flames() -> Shape:
    tongues = ((0, 0, 0.5), (0.16, 0.05, 0.34), (-0.15, 0.06, 0.38), (0.04, -0.13, 0.3), (-0.05, 0.15, 0.24))
    return join(
        lathe(stock.FLAME, [(0.05, 0), (0.1, h / 4), (0.04, h * 0.6), (0, h)], 5, (x, 0, z)) for x, z, h in tongues
    )
