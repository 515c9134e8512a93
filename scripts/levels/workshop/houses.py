"""Town houses, which are solid, with their windows painted on."""

from functools import cache, partial

import numpy as np

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop import pictures
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.shapes import Shape, box, card, slab, spread

STOREY = 3.2
_DARK = Material("dark window", pattern=partial(pictures.casement, False), roughness=0.3)
_LIT = Material("lit window", pattern=partial(pictures.casement, True), glow=1.0)
# The walls, the roof, the storeys, and the shop on the ground floor with its colour.
_KINDS = (
    (stock.BRICK, stock.SLATE, 3, None),
    (stock.PLASTER.dyed("ochre plaster", "#dcb070"), stock.ROOF_TILES, 2, ("BAKERY", "#8c3028")),
    (stock.ASHLAR, stock.SLATE, 3, ("BOOKS", "#27507c")),
    (stock.PLASTER.dyed("rose plaster", "#d09a88"), stock.ROOF_TILES, 3, None),
    (stock.PLASTER.dyed("sage plaster", "#a3b39c"), stock.SLATE, 2, None),
    (stock.BRICK, stock.ROOF_TILES, 2, ("GROCER", "#2f6046")),
)
KINDS = len(_KINDS)


def _shop(name: str, colour: str, width: float) -> Shape:
    front = card(stock.WALNUT, width - 1, 3, (0, 1.5, 0.04)) + card(_DARK, 1.2, 2.3, (0, 1.2, 0.06))
    front += card(_LIT, width / 2 - 1.8, 1.7, (width / 4 + 0.05, 1.55, 0.06)).paired()
    awning = slab(
        stock.CANVAS.dyed(f"{name} awning", colour), [(0, 0), (1.2, -0.15), (1.2, 0.05), (0, 0.55)], width - 1
    )
    board = card(stock.sign(name, "#f2e6c4", colour, 0.3, 6), 3.6, 0.6, (0, 3.5, 0.11))
    return front + awning.moved((0, 2.6, 0), -90) + board


@cache
def house(kind: int, width: float = 10, depth: float = 10) -> Shape:
    """One of `KINDS` kinds, centred on the origin, with its front to +Z and its ridge along X."""
    walls, roof, storeys, shop = _KINDS[kind]
    random, height = np.random.default_rng(kind), storeys * STOREY + 0.4
    shape = box(walls, (width, height, depth)).shaded(0, height, 0.6)
    shape += slab(walls, [(-depth / 2, 0), (depth / 2, 0), (0, 3)], width).moved((0, height, 0), 90)
    eave = depth / 2 + 0.4
    slope = slab(roof, [(0, 3), (eave, -0.25), (eave, -0.05), (0, 3.2)], width + 0.02 * kind + 0.02)
    shape += slope.paired().moved((0, height, 0), 90) + box(stock.BRICK, (0.8, 2.4, 1.2), (width / 3, height + 1.6, -1))
    shape += box(stock.STONE, (width + 0.02, 0.2, depth + 0.16), (0, STOREY, 0))
    for yaw, span, out in ((0, width, depth), (180, width, depth), (90, depth, width), (-90, depth, width)):
        places = [(x, y) for x in spread(-span / 2, span / 2, 5 if yaw % 180 else 3.2) for y in range(storeys)]
        side = Shape()
        for x, y in places:
            if yaw == 0 and y == 0 and (shop or abs(x) < 1):
                continue
            side += card(_LIT if random.random() < 0.25 else _DARK, 1.3, 1.8, (x, y * STOREY + 1.8, 0.03))
        if yaw == 0:
            porch = card(stock.PANELLING, 1.1, 2.2, (0, 1.1, 0.06)) + card(stock.PAINT, 1.5, 2.45, (0, 1.225, 0.03))
            side += _shop(*shop, width) if shop else porch
        shape += side.moved((0, 0, out / 2)).moved(yaw=yaw)
    return shape
