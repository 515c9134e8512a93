"""Paintings, the bags that they go in, and coins."""

import math
from typing import Literal

import numpy as np

from navai.demos._stealth.evidence import Evidence
from navai.demos._stealth.hands import Hands
from navai.demos._stealth.layout import Artwork, HeistLayout
from navai.demos._stealth.light import Lighting
from navai.demos.kit import Game, Prompt, Usable
from navai.demos.kit.vectors import UP, Vector, flat, length
from navai.integrations.rapier import Body

COINS = 5
BAG_SIZE = (0.7, 0.28, 0.34)
COIN_NOISE, BAG_NOISE = 12.0, 4.0  # Metres that each is heard at, when it lands.

_BAG_THROW, _COIN_THROW = 7.0, 12.0  # Metres a second.
_THUD = 1.5
_OUT_OF_REACH = 1.8


class Loot(Usable):
    """A painting: on its wall, in a bag on the thief's back, in a bag on the ground, or in the van."""

    burden, parting = 0.72, "Throw the bag"

    def __init__(self, game: Game, layout: HeistLayout, lighting: Lighting, hands: Hands, artwork: Artwork) -> None:
        self._game, self._layout, self._lighting, self._hands, self.artwork = game, layout, lighting, hands, artwork
        self.place: Literal["wall", "carried", "ground", "van"] = "wall"
        self.position, self.ground = artwork.position, artwork.ground
        self.node, self.hold, self.radius = artwork.node, 1.6, 0.9
        self.bag: Body | None = None
        self._evidence: Evidence | None = None

    def prompt(self) -> Prompt | None:
        if self.place not in ("wall", "ground"):
            return None
        text = f"Steal {self.artwork.title}" if self.place == "wall" else "Pick up the bag"
        if self._hands.load is not None:
            return Prompt(text, "Your hands are full", allowed=False)
        return Prompt(text, f"${self.artwork.value:,}")

    def use(self) -> None:
        self._lift("carried")
        self.node, self.hold, self.radius = None, 0.0, 0.6
        self._hands.carry(self)
        self._game.cue("bag_thud")

    def let_go(self) -> None:
        """Throw it."""
        start, velocity = _toss(self._game, _BAG_THROW, 0.75)
        self.place, self.position = "ground", start
        self.bag = self._game.physics.add_box(start, BAG_SIZE, mass=8, velocity=velocity)
        self._evidence = Evidence(self._game.world, self._lighting, start, 0.6)

    def update(self, dt: float) -> None:
        """One step."""
        game, layout = self._game, self._layout
        if self.place == "carried":
            self.position = game.player.feet
        elif self.bag is not None:
            self._tumble(self.bag)
        else:
            return
        if length(flat(self.position - layout.van)) < layout.van_radius and abs(self.position[1] - layout.van[1]) < 2:
            if self._hands.load is self:
                self._hands.carry(None)
            self._lift("van")
            game.cue("purchase")
            game.cue("notice", text=f"{self.artwork.title} secured: ${self.artwork.value:,}")

    def _tumble(self, bag: Body) -> None:
        game = self._game
        if bag.impact > 2 * _THUD:
            game.cue("bag_thud", bag.position)
            game.world.make_noise(bag.position, BAG_NOISE)
        if length(bag.position - self.position) > 1e-4:
            self.ground = self._layout.blueprint.nearest(bag.position, reachable_from=game.placer.start).point
        self.position = bag.position
        if self._evidence:
            self._evidence.move_to(self.position)
        # A bag that is thrown where nobody can follow comes back, or the game could not be won.
        if (bag.resting and length(self.position - self.ground) > _OUT_OF_REACH) or _has_fallen(game, bag):
            bag.position, bag.velocity = self.ground + 0.5 * UP, np.zeros(3)

    def _lift(self, place: Literal["carried", "van"]) -> None:
        if self.bag is not None and self._evidence is not None:
            self.bag.remove()
            self._evidence.remove()
        self.place, self.bag, self._evidence = place, None, None


class Coin(Usable):
    """One that has been thrown. Guards hear it land, and it can be picked up again."""

    radius = 0.4

    def __init__(self, game: Game, purse: "Purse") -> None:
        self._game, self._purse = game, purse
        self.position, velocity = _toss(game, _COIN_THROW, 0.45)
        self.body = game.physics.add_ball(self.position, 0.04, mass=0.05, velocity=velocity, bounce=0.25)
        self.landed_at = math.inf

    def prompt(self) -> Prompt | None:
        return Prompt("Pick up the coin") if self.landed_at < self._game.time - 0.5 else None

    def use(self) -> None:
        self._purse.coins += 1
        self._remove()

    def update(self, dt: float) -> None:
        """One step."""
        game, self.position = self._game, self.body.position
        if _has_fallen(game, self.body):
            self._remove()
        elif self.body.impact > _THUD:
            game.cue("coin", self.position)
            if math.isinf(self.landed_at) and game.world.raycast(self.position, -UP, max_distance=0.5, agents=False):
                self.landed_at = game.time
                game.world.make_noise(self.position, COIN_NOISE)
                self.body.velocity = 0.25 * self.body.velocity  # A coin is no ball: it stays near where it is heard.

    def _remove(self) -> None:
        self.body.remove()
        self._purse.thrown.remove(self)
        self._game.interaction.things.remove(self)


class Purse:
    """The thief's coins.

    Attributes:
        coins: How many are left to throw; `thrown` holds the others.
    """

    def __init__(self) -> None:
        self.coins = COINS
        self.thrown: list[Coin] = []


def _toss(game: Game, speed: float, clearance: float) -> tuple[Vector, Vector]:
    """Where a thrown thing starts, which is never beyond a wall, and its velocity."""
    player = game.player
    wall = game.world.raycast(player.eye, player.forward, max_distance=2 * clearance, agents=False)
    start = player.eye + (wall.distance / 2 if wall else clearance) * player.forward
    return start, speed * (player.forward + 0.2 * UP) + 0.5 * player.velocity


def _has_fallen(game: Game, body: Body) -> bool:
    return bool(body.position[1] < game.mesh.level.bounds[0, 1] - 5)
