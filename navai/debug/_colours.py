"""The palette. Scenery is pale and cool, so that whatever is added stands out."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
INK: Colour = (33, 39, 51)
FAINT_INK: Colour = (104, 112, 126)
PAPER: Colour = (250, 249, 246)
VOID: Colour = (236, 234, 229)
GROUND: Colour = (214, 211, 203)
SOLID: Colour = (96, 104, 120)
WALL: Colour = (52, 58, 72)
OTHER_ISLANDS: Colour = (203, 198, 220)
HEIGHTS: tuple[Colour, ...] = ((150, 198, 224), (178, 222, 208), (244, 236, 178))

OPEN_DOOR: Colour = (46, 160, 87)
SHUT_DOOR: Colour = (176, 58, 46)
LINK: Colour = (142, 68, 200)
OBSTACLE: Colour = (150, 96, 48)
AREA: Colour = (176, 132, 56)
CONE: Colour = (255, 196, 40)
DEAD: Colour = (140, 140, 140)

LINES: tuple[Colour, ...] = ((214, 40, 110), (24, 90, 200), (226, 110, 20), (20, 130, 120), (110, 60, 170))
AGENTS: tuple[Colour, ...] = (
    (72, 140, 52),
    (24, 90, 200),
    (232, 120, 16),
    (214, 40, 110),
    (120, 64, 184),
    (0, 160, 176),
    (200, 36, 36),
    (226, 190, 20),
    (120, 80, 48),
    (30, 40, 70),
)
