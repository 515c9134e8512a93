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
OTHER_ISLANDS: Colour = (236, 208, 200)
HEIGHTS: tuple[Colour, ...] = ((200, 226, 242), (176, 222, 208), (178, 176, 226))

OPEN_DOOR: Colour = (46, 160, 87)
SHUT_DOOR: Colour = (176, 58, 46)
LINK: Colour = (142, 68, 200)
OBSTACLE: Colour = (150, 96, 48)
AREA: Colour = (176, 132, 56)
CONE: Colour = (255, 200, 30)
DEAD: Colour = (140, 140, 140)
HEAT: tuple[Colour, ...] = ((252, 226, 110), (250, 164, 56), (226, 78, 56), (156, 30, 100), (56, 14, 84))

LINES: tuple[Colour, ...] = ((214, 40, 110), (24, 90, 200), (226, 110, 20), (20, 130, 120), (110, 60, 170))
# A row for each kind of agent, commonest first, and a colour in it for each of that kind's states.
AGENTS: tuple[tuple[Colour, ...], ...] = (
    ((72, 140, 52), (24, 70, 36), (150, 190, 40), (120, 110, 40)),
    ((24, 90, 200), (120, 64, 184), (0, 170, 200), (232, 120, 16)),
    ((214, 40, 110), (130, 16, 50), (250, 140, 180), (230, 70, 220)),
    ((120, 80, 48), (200, 160, 20), (30, 40, 70), (0, 130, 120)),
)
