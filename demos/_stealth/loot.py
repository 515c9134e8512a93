"""Paintings, the bags that they go in, and coins."""

import numpy as np

from navai.demos._stealth.evidence import Evidence
from navai.demos._stealth.hands import Hands, Moving
from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.locks import Lock
from navai.demos._stealth.mask import Mask
from navai.demos.kit import Game, Part, Prompt, kept
from navai.demos.kit.vectors import UP, Vector, length
from navai.integrations.rapier import Body

COINS = 5
BAG_SIZE = (0.7, 0.28, 0.34)
COIN_NOISE, BAG_NOISE = 12.0, 4.0  # Metres that each is heard at, when it lands.

_BAG_THROW, _COIN_THROW = 7.0, 12.0  # Metres a second.
_THUD = 1.5
_OUT_OF_REACH = 1.8
_POCKETED = np.full(3, np.inf)  # Out of any reach.


class Loot(Part, Moving):
    """A painting.

    Attributes:
        place: "wall"; or, once it is in a bag, "carried", "ground" or "van".
        lock: That of the safe that it is in, if it is in one.
    """

    burden, parting = 0.72, "Throw the bag"
    place = kept("wall")
    _bag = kept[int | None](None)

    def __init__(
        self, game: Game, layout: HeistLayout, hands: Hands, mask: Mask, evidence: Evidence, number: int, safe: Lock
    ) -> None:
        super().__init__(game.world, f"loot {number}")
        self._game, self._layout, self._hands, self._mask, self._evidence = game, layout, hands, mask, evidence
        self.artwork, self.tag = layout.artworks[number], f"bag {number}"
        self.lock = safe if self.artwork.in_safe else None
        self._put("wall")

    @property
    def bag(self) -> Body | None:
        """While it is on the ground."""
        return None if self._bag is None else self._game.physics.body(self._bag)

    def where(self) -> Vector:
        if (place := self.place) == "wall":
            return self.artwork.position
        if self.bag is not None:
            return self.bag.position
        return self._game.player.feet if place == "carried" else self._layout.van

    @property
    def ground(self) -> Vector:
        """Where one stands to take it."""
        game = self._game
        if self.place == "wall":
            return self.artwork.ground
        return self._layout.blueprint.nearest(self.position, reachable_from=game.placer.start).point

    @property
    def locked_away(self) -> bool:
        """Whether it is in a safe that is still shut."""
        return self.lock is not None and self.lock.state != "open"

    def restored(self) -> None:
        self._put(self.place)

    def prompt(self) -> Prompt | None:
        if self.place not in ("wall", "ground") or self.locked_away:
            return None
        text = f"Steal {self.artwork.title}" if self.place == "wall" else "Pick up the bag"
        if self._hands.load is not None:
            return Prompt(text, "Your hands are full", allowed=False)
        return self._mask.needed_for(Prompt(text, f"${self.artwork.value:,}"))

    def use(self) -> None:
        self._lift("carried")
        self._hands.carry(self)
        self._game.cue("bag_thud")

    def let_go(self) -> None:
        """Throw it."""
        start, velocity = _toss(self._game, _BAG_THROW, 0.75)
        self._bag = self._game.physics.add_box(start, BAG_SIZE, mass=8, velocity=velocity).id
        self._put("ground")

    def update(self, dt: float) -> None:
        """One step."""
        game = self._game
        if self.place in ("wall", "van"):
            return
        if self.bag is not None:
            self._tumble(self.bag)
        if self._layout.in_van(self.position):
            if self._hands.load is self:
                self._hands.carry(None)
            self._lift("van")
            game.cue("purchase")
            game.cue("notice", text=f"{self.artwork.title} secured: ${self.artwork.value:,}")

    def _tumble(self, bag: Body) -> None:
        game = self._game
        if bag.impact > 2 * _THUD:
            game.cue("bag_thud", bag.position)
            game.world.make_noise(bag.position, BAG_NOISE, reason="a bag")
        if not game.every(6, 5):
            return
        self._evidence.leave(self.tag, bag.position, 0.6, alarming=False)
        # A bag that is thrown where nobody can follow comes back, or the game could not be won.
        if (bag.resting and length(bag.position - self.ground) > _OUT_OF_REACH) or _has_fallen(game, bag):
            bag.position, bag.velocity = self.ground + 0.5 * UP, np.zeros(3)

    def _lift(self, place: str) -> None:
        if self.bag is not None:
            self.bag.remove()
        self._evidence.remove(self.tag)
        self._bag = None
        self._put(place)

    def _put(self, place: str) -> None:
        self.place = place
        self.node, self.hold, self.radius = (self.artwork.node, 1.6, 0.9) if place == "wall" else (None, 0.0, 0.6)


class Coin(Part, Moving):
    """Guards hear it land, and it can be picked up again."""

    radius = 0.4
    _body = kept[int | None](None)
    _landed_at = kept[float | None](None)

    def __init__(self, game: Game, number: int) -> None:
        super().__init__(game.world, f"coin {number}")
        self._game = game

    @property
    def body(self) -> Body | None:
        """Once it has been thrown."""
        return None if self._body is None else self._game.physics.body(self._body)

    def where(self) -> Vector:
        return _POCKETED if (body := self.body) is None else body.position

    def prompt(self) -> Prompt | None:
        landed = self.body is not None and self._landed_at is not None and self._landed_at < self._game.time - 0.5
        return Prompt("Pick up the coin") if landed else None

    def use(self) -> None:
        if self.body is not None:
            self.body.remove()
        self._body = self._landed_at = None

    def throw(self) -> None:
        """The way that the thief looks."""
        start, velocity = _toss(self._game, _COIN_THROW, 0.45)
        self._body = self._game.physics.add_ball(start, 0.04, mass=0.05, velocity=velocity, bounce=0.25).id

    def update(self, dt: float) -> None:
        """One step."""
        game, body = self._game, self.body
        if body is None:
            return
        if _has_fallen(game, body):
            self.use()
        elif body.impact > _THUD:
            game.cue("coin", at := body.position)
            if self._landed_at is None and game.world.raycast(at, -UP, max_distance=0.5, agents=False):
                self._landed_at = game.time
                game.world.make_noise(at, COIN_NOISE, reason="a coin")
                body.velocity = 0.25 * body.velocity  # A coin is no ball: it stays near where it is heard.


class Purse:
    """The thief's coins.

    Attributes:
        all: Every one, thrown or not.
    """

    def __init__(self, game: Game) -> None:
        self._game, self.all = game, [Coin(game, number) for number in range(COINS)]

    @property
    def thrown(self) -> list[Body]:
        """Those that lie about."""
        return [coin.body for coin in self.all if coin.body is not None]

    @property
    def coins(self) -> int:
        """How many are left to throw."""
        return COINS - len(self.thrown)

    def throw(self) -> None:
        """One, if there is one."""
        if coin := next((coin for coin in self.all if coin.body is None), None):
            coin.throw()
        else:
            self._game.cue("refusal")

    def update(self, dt: float) -> None:
        """One step."""
        for coin in self.all:
            coin.update(dt)


def _toss(game: Game, speed: float, clearance: float) -> tuple[Vector, Vector]:
    """Where a thrown thing starts, which is never beyond a wall, and its velocity."""
    player = game.player
    wall = game.world.raycast(player.eye, player.forward, max_distance=2 * clearance, agents=False)
    start = player.eye + (wall.distance / 2 if wall else clearance) * player.forward
    return start, speed * (player.forward + 0.2 * UP) + 0.5 * player.velocity


def _has_fallen(game: Game, body: Body) -> bool:
    return bool(body.position[1] < game.mesh.level.bounds[0, 1] - 5)
