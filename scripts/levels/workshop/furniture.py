"""What stands in rooms."""

from functools import cache
from itertools import pairwise

import numpy as np

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.lamps import flames
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.shapes import Shape, ball, border, box, card, drum, faces, join, lathe, rod, slab, spread


def _legs(material: Material, width: float, depth: float, height: float, bar: float = 0.07) -> Shape:
    return join(box(material, (bar, height, bar), (width / 2, 0, z)) for z in (-depth / 2, depth / 2)).paired()


def _cushion(material: Material, width: float, height: float, depth: float, y: float, z: float = 0) -> Shape:
    half, cut = depth / 2, min(height, depth) * 0.3
    outline = [
        (-half, 0),
        (half, 0),
        (half, height - cut),
        (half - cut, height),
        (cut - half, height),
        (-half, height - cut),
    ]
    return slab(material, outline, width).moved((0, y, z), 90)


@cache
def table(material: Material, width: float, depth: float) -> Shape:
    top = box(material, (width, 0.05, depth), (0, 0.73, 0)) + box(
        material, (width - 0.2, 0.1, depth - 0.2), (0, 0.63, 0)
    )
    return top + _legs(material, width - 0.22, depth - 0.22, 0.7, 0.09).shaded(0, 0.7)


@cache
def chair() -> Shape:
    seat = _legs(stock.WALNUT, 0.38, 0.38, 0.42, 0.045) + _cushion(stock.VELVET, 0.46, 0.08, 0.46, 0.42)
    back = border(stock.WALNUT, 0.33, 0.45, 0.05, 0.04, (0, 0.55, -0.2))
    return seat + back + box(stock.VELVET, (0.33, 0.45, 0.02), (0, 0.55, -0.2))


@cache
def sofa(material: Material, width: float) -> Shape:
    arms = _cushion(material, 0.9, 0.56, 0.22, 0.1).moved((width / 2 - 0.11, 0, 0), 90).paired()
    body = _cushion(material, width - 0.1, 0.85, 0.24, 0.1, -0.35) + box(material, (width - 0.4, 0.2, 0.8), (0, 0.1, 0))
    places = spread(0.22 - width / 2, width / 2 - 0.22, 0.7)
    seat = _cushion(material, (width - 0.44) / len(places) - 0.02, 0.17, 0.72, 0.3, 0.08)
    seats = join(seat.moved((x, 0, 0)) for x in places)
    return (arms + body + seats + _legs(stock.WALNUT, width - 0.2, 0.7, 0.1)).shaded(0, 0.7)


@cache
def bed() -> Shape:
    """Its head is against the wall."""
    head = slab(
        stock.WALNUT, [(-0.85, 0), (0.85, 0), (0.85, 1.2), (0.4, 1.45), (-0.4, 1.45), (-0.85, 1.2)], 0.08, (0, 0, 0.1)
    )
    frame = box(stock.WALNUT, (1.7, 0.8, 0.08), (0, 0, 2.2)) + box(stock.WALNUT, (1.6, 0.2, 2.1), (0, 0.15, 1.15))
    bedding = _cushion(stock.LINEN, 2, 0.25, 1.55, 0.35).moved((0, 0, 1.15), 90)
    bedding += _cushion(stock.VELVET, 1.4, 0.4, 1.66, 0.25).moved((0, 0, 1.45), 90)
    pillows = _cushion(stock.CHINA, 0.6, 0.14, 0.4, 0.6, 0.42).moved((0.38, 0, 0)).paired()
    return (head + frame + bedding + pillows).shaded(0, 0.6)


@cache
def cabinet(material: Material, width: float, height: float, top: Material | None = None) -> Shape:
    """A sideboard, a counter or a wardrobe, against a wall."""
    places = spread(-width / 2, width / 2, 0.6)
    front = border(material, width / len(places) - 0.2, height - 0.4, 0.07, 0.03, (0, 0.2, 0.56))
    front += box(stock.BRASS, (0.03, 0.1, 0.05), (width / len(places) / 2 - 0.07, min(1, height * 0.6), 0.58))
    body = box(material, (width, height - 0.05, 0.55), (0, 0, 0.275)).shaded(0, height, 0.5)
    lid = box(top or material, (width + 0.08, 0.05, 0.62), (0, height - 0.05, 0.31))
    return body.backless() + lid + join(front.moved((x, 0, 0)) for x in places)


@cache
def bookcase() -> Shape:
    frame = border(stock.WALNUT, 1.8, 2, 0.08, 0.4, (0, 0.5, 0.2)) + box(stock.WALNUT, (1.96, 0.42, 0.46), (0, 0, 0.23))
    shelves = join(box(stock.WALNUT, (1.8, 0.04, 0.38), (0, y - 0.02, 0.19)) for y in (1, 1.5, 2))
    back = box(stock.WALNUT, (1.8, 2, 0.02), (0, 0.5, 0.02)) + box(stock.WALNUT, (2.04, 0.08, 0.5), (0, 2.58, 0.25))
    return frame + shelves + back + card(stock.BOOKS, 1.8, 2, (0, 1.5, 0.32))


@cache
def fireplace() -> Shape:
    jambs = box(stock.MARBLE, (0.35, 1.1, 0.5), (0.8, 0, 0.25)).paired()
    mantel = box(stock.MARBLE, (1.95, 0.25, 0.5), (0, 1.1, 0.25)) + box(stock.MARBLE, (2.2, 0.07, 0.6), (0, 1.35, 0.3))
    hearth = box(stock.SOOT, (1.25, 1.1, 0.06), (0, 0, 0.03)) + box(stock.SOOT, (1.25, 0.04, 0.5), (0, 0, 0.25))
    logs = join(rod(stock.BARK, (-0.4, 0.1, z), (0.4, 0.12, 0.6 - z), 0.07, sides=5) for z in (0.2, 0.42))
    return jambs + mantel + hearth + logs + flames().moved((0, 0.14, 0.28), scale=(1.4, 1, 0.7))


@cache
def stove() -> Shape:
    body = box(stock.IRON, (1.5, 0.9, 0.75), (0, 0, 0.38)) + drum(stock.IRON, 0.11, 2.4, (0.45, 0.9, 0.2), 8)
    grate = join(box(stock.FLAME, (0.04, 0.2, 0.01), (x, 0.4, 0.76)) for x in spread(-0.6, -0.1, 0.1))
    pot = lathe(stock.BRASS, [(0.16, 0), (0.2, 0.24), (0, 0.3)], 8, (-0.3, 0.9, 0.4))
    return body + grate + pot + border(stock.STEEL, 0.5, 0.45, 0.03, 0.03, (0.35, 0.22, 0.76))


@cache
def clock() -> Shape:
    case = box(stock.WALNUT, (0.42, 1.7, 0.3), (0, 0, 0.15))
    case += join(box(stock.WALNUT, (0.56, 0.55, 0.38), (0, y, 0.19)) for y in (0, 1.7))
    dials = ((stock.CHINA, 0.2, (0, 1.97, 0.38)), (stock.BRASS, 0.09, (0, 0.85, 0.3)))
    case += join(drum(material, radius, 0.01, sides=12).moved(at, pitch=90) for material, radius, at in dials)
    return case + join(rod(stock.SOOT, (0, 1.97, 0.395), (x, y, 0.395), 0.01) for x, y in ((0.01, 2.13), (-0.05, 2.07)))


@cache
def piano() -> Shape:
    body = box(stock.WALNUT, (1.5, 1.3, 0.4), (0, 0, 0.2)) + box(stock.WALNUT, (1.5, 0.12, 0.3), (0, 0.62, 0.55))
    sharps = (x for index, x in enumerate(spread(-0.66, 0.66, 0.047)) if index % 7 not in (2, 6))
    keys = join(card(stock.SOOT, 0.025, 0.12).moved((x, 0.765, 0.5), pitch=-90) for x in sharps)
    return body + keys + box(stock.CHINA, (1.38, 0.02, 0.22), (0, 0.74, 0.55))


@cache
def crate() -> Shape:
    """A metre each way."""
    side = border(stock.DEAL, 0.8, 0.8, 0.09, 0.04, (0, 0.1, 0.48)) + rod(
        stock.DEAL, (-0.42, 0.08, 0.46), (0.42, 0.92, 0.46), 0.05
    )
    return (box(stock.BOARDS, (0.94, 1, 0.94)) + side.ring(4)).shaded(0, 1, 0.7)


@cache
def barrel() -> Shape:
    staves = lathe(stock.OAK, [(0.3, 0), (0.38, 0.3), (0.38, 0.65), (0.3, 0.95), (0.27, 0.9), (0, 0.9)])
    return staves.shaded(0, 0.6) + join(lathe(stock.IRON, [(0.39, y), (0.39, y + 0.05)]) for y in (0.27, 0.63))


@cache
def shelving() -> Shape:
    """A rack 2 m wide, full of boxes."""
    random = np.random.default_rng(3)
    rack = _legs(stock.STEEL, 2, 0.6, 2.3, 0.05)
    for y in (0.15, 0.85, 1.55):
        rack += box(stock.STEEL, (2, 0.04, 0.6), (0, y, 0))
        for x in (-0.65, 0, 0.65):
            rack += box(stock.DEAL, (random.uniform(0.4, 0.6), random.uniform(0.3, 0.6), 0.5), (x, y + 0.04, 0))
    return rack.moved((0, 0, 0.35))


@cache
def rug(width: float, depth: float) -> Shape:
    return card(stock.CARPET, width, depth).moved((0, 0.012, 0), pitch=-90)


@cache
def curtains(width: float, height: float) -> Shape:
    """They hang from y = `height`, either side of a window."""
    folds = [(width / 2 - 0.05 + index * 0.07, 0.14 + 0.07 * (index % 2)) for index in range(8)]
    pleats = [
        [(a + 0.1, 0.1, b), (c + 0.1, 0.1, d), (c, height, d), (a, height, b)] for (a, b), (c, d) in pairwise(folds)
    ]
    pelmet = box(stock.VELVET, (width + 1, 0.25, 0.26), (0, height - 0.1, 0.13))
    return faces(stock.VELVET, pleats).shaded(0, height, 0.6).paired() + pelmet


@cache
def candlestick() -> Shape:
    stick = lathe(stock.BRASS, [(0.07, 0), (0.015, 0.04), (0.015, 0.18), (0.04, 0.2)], 5)
    return stick + rod(stock.CHINA, (0, 0.2, 0), (0, 0.38, 0), 0.018) + ball(stock.BULB, 0.02, (0, 0.4, 0), 4)


@cache
def vase(material: Material) -> Shape:
    return lathe(material, [(0.09, 0), (0.08, 0.04), (0.19, 0.26), (0.17, 0.38), (0.07, 0.48), (0.11, 0.58), (0, 0.5)])


@cache
def plate() -> Shape:
    return lathe(stock.CHINA, [(0.08, 0), (0.14, 0.025), (0, 0.01)], 8)


@cache
def stain() -> Shape:
    """On the floor, about a metre across."""
    return card(stock.BLOOD, 1.6, 1.6).moved((0, 0.018, 0), pitch=-90)


@cache
def papers() -> Shape:
    """Strewn over about 2 m of floor."""
    places = np.random.default_rng(4).uniform(-1, 1, (7, 2))
    page = card(stock.LINEN, 0.21, 0.3)
    return join(page.moved((x, 0.02 + 0.001 * index, z), 400 * x, -90) for index, (x, z) in enumerate(places))
