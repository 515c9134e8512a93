"""Cars and a van. They face +Z."""

from functools import cache

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.shapes import Outline, Shape, box, card, drum, join, lathe, slab


def _body(material: Material, side: Outline, width: float) -> Shape:
    """A side view in Z and Y, made solid."""
    return slab(material, side, width).moved(yaw=-90)


def _wheels(track: float, *axles: float) -> Shape:
    wheel = lathe(stock.SOOT, [(0, 0), (0.36, 0), (0.36, 0.2), (0.3, 0.25), (0, 0.25)], 10)
    wheel += lathe(stock.STEEL, [(0.2, 0.255), (0, 0.29)], 10)
    return join(wheel.moved((track / 2 - 0.22, 0.35, z), roll=-90) for z in axles).paired()


def _nose(width: float, y: float, z: float, lamp: Material) -> Shape:
    lamps = drum(lamp, 0.11, 0.06, sides=8).moved((width / 2 - 0.25, y, z - 0.03), pitch=90).paired()
    grille = box(stock.SOOT, (width - 0.9, 0.22, 0.06), (0, y - 0.11, z - 0.01))
    return lamps + grille + box(stock.STEEL, (width + 0.06, 0.13, 0.2), (0, 0.32, z))


@cache
def car(colour: str, lit: bool = False) -> Shape:
    paint = Material(f"car paint {colour}", colour, roughness=0.3, metallic=0.2)
    side = [(0, 0.28), (2.15, 0.28), (2.15, 0.8), (1.9, 0.9), (0.9, 0.97), (-1.4, 0.97), (-2.15, 0.86), (-2.15, 0.28)]
    cabin = _body(stock.DARK_GLASS, [(-1.5, 0.95), (0.95, 0.95), (0.4, 1.44), (-1, 1.44)], 1.56)
    cabin += _body(paint, [(-1.06, 1.42), (0.46, 1.42), (0.25, 1.51), (-0.85, 1.51)], 1.62)
    for foot, head in ((-1.46, -0.98), (-0.3, -0.3), (0.92, 0.38)):
        pillar = [(foot - 0.06, 0.95), (foot + 0.06, 0.95), (head + 0.06, 1.44), (head - 0.06, 1.44)]
        cabin += _body(paint, pillar, 0.07).moved((0.77, 0, 0)).paired()
    tail = box(stock.RED_LAMP if lit else stock.VELVET, (0.3, 0.12, 0.04), (0.65, 0.66, -2.15)).paired()
    tail += box(stock.STEEL, (1.84, 0.13, 0.2), (0, 0.32, -2.15)) + box(stock.STEEL, (1.8, 0.025, 4), (0, 0.74, 0))
    nose = _nose(1.78, 0.65, 2.15, stock.BULB if lit else stock.CHINA)
    return _body(paint, side, 1.78).shaded(0.2, 0.8) + cabin + tail + nose + _wheels(1.8, -1.3, 1.35)


@cache
def van() -> Shape:
    """5 m long, with its back doors open."""
    paint = Material("van paint", "#d5d7d2", roughness=0.35)
    cab = [(0.5, 0.35), (2.5, 0.35), (2.5, 1.1), (1.95, 1.35), (1.45, 2.2), (1.1, 2.35), (0.5, 2.35)]
    hold = box(paint, (0.06, 2, 3), (0.97, 0.35, -1)).paired() + box(paint, (1.88, 0.06, 3), (0, 2.29, -1))
    hold += (
        box(stock.BOARDS, (1.88, 0.25, 3), (0, 0.35, -1))
        + box(paint, (0.25, 0.3, 0.9), (0.82, 0.5, -1.5)).paired()
        + box(stock.TUBE, (0.3, 0.03, 0.1), (0, 2.26, -1.8))
    )
    windows = _body(stock.DARK_GLASS, [(0.7, 1.4), (1.78, 1.4), (1.38, 2.1), (0.7, 2.1)], 2.02)
    windows += _body(stock.DARK_GLASS, [(1.8, 1.43), (1.93, 1.43), (1.5, 2.15), (1.4, 2.15)], 1.75)
    doors = box(paint, (0.05, 1.75, 0.95), (0, 0.55, -0.475)).moved((1, 0, -2.5), -15).paired()
    name = card(stock.sign("NIGHT OWL LAUNDRY", "#f2efe4", "#27507c", aspect=5), 2.75, 0.55, (0, 1.6, 1.01))
    names = join(name.moved((0, 0, -1), yaw) for yaw in (90, -90))
    body = (_body(paint, cab, 2) + hold).shaded(0.3, 1.2, 0.6)
    return body + windows + doors + names + _nose(2, 0.85, 2.5, stock.CHINA) + _wheels(2.04, -1.5, 1.55)
