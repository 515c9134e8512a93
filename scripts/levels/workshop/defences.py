"""What the zombies game looks for: barricades, guns for sale and spawn points."""

from functools import cache

import numpy as np

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.markup import link
from scripts.levels.workshop.nodes import Node
from scripts.levels.workshop.shapes import Shape, Vector, border, box, card, rotation

WIDTH, SILL, HEIGHT = 1.5, 0.9, 1.6
_SLANTS = (5, -8, 3, -6, 9)


@cache
def _plank(slant: float) -> Shape:
    nails = box(stock.IRON, (0.025, 0.025, 0.05), (WIDTH / 2 + 0.06, -0.012, 0)).paired()
    return (box(stock.DEAL, (WIDTH + 0.4, 0.18, 0.035), (0, -0.09, 0)) + nails).moved(roll=slant)


def barricade(parent: Node, at: Vector, inwards: float, zone: str, spawn_distance: float = 9) -> Node:
    """Planks over an opening, a link in through it, and a spawn point out in the dark.

    `inwards` is a yaw. The opening needs a clip, to keep the player in.
    """
    window = parent.add("Window #", at=at, yaw=inwards)
    way_in = link(window, f"{window.name} link", (0, 0, -1), (0, 0, 1), "window", 1.2).mark(nav_single_file=True)
    window.mark(role="window", zone=zone, link=way_in.name, width=WIDTH, sill=SILL, height=HEIGHT)
    for index, slant in enumerate(_SLANTS):
        place = (0, SILL + HEIGHT * (index + 0.5) / len(_SLANTS), 0.23 + 0.036 * (index % 2))
        plank = window.add(f"{window.name} plank {index + 1}", _plank(slant), place)
        plank.mark(role="plank", order=index + 1, nav_ignore=True)
    x, y, z = np.add(at, rotation(inwards) @ (0, 0, -spawn_distance))
    zombie_spawn(parent, (x, y, z), inwards, zone).mark(window=window.name)
    return window


def zombie_spawn(parent: Node, at: Vector, yaw: float, zone: str) -> Node:
    return parent.add("Zombie spawn #", at=at, yaw=yaw).mark(role="spawn", nav_spawn="zombies", zone=zone)


@cache
def _board(label: str) -> Shape:
    slate = card(stock.Material("blackboard", "#27302e", glow=0.5), 1.4, 0.85, (0, -0.08, 0.045))
    words = card(stock.sign(label, "#f3eed8", "#27302e", 0.5, 6), 1.2, 0.2, (0, -0.38, 0.05))
    return slate + words + border(stock.DEAL, 1.4, 0.85, 0.05, 0.07, (0, -0.505, 0.035))


def wall_gun(parent: Node, place: tuple[Vector, float], gun: str, price: int, zone: str) -> None:
    """A board with a price on it. The game hangs the gun there."""
    (x, y, z), yaw = place
    board = parent.decorate("Gun board", _board(f"{gun.upper()}  {price}"), (x, y + 1.5, z), yaw)
    board.add("Wall gun #", at=(0, 0, 0.1)).mark(role="wall_gun", gun=gun, price=price, zone=zone)
