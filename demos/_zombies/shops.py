"""What points buy: guns, ammunition and doors."""

import navai
from navai.demos._zombies.graves import Graves
from navai.demos._zombies.wallet import Wallet
from navai.demos.kit import Game, Gun, MovingDoor, Prompt, Usable, number_of, with_role
from navai.demos.kit.guns import GUNS
from navai.demos.kit.markup import facing_of
from navai.demos.kit.vectors import UP, Vector

_GUN_PRICES = {"pistol": 250, "shotgun": 750, "rifle": 1200}
_DOOR_PRICE = 750
_RACKS_WITHIN = 12.0  # Metres from the start, on a level that marks none.


class Shop(Usable):
    """Something with a price."""

    def __init__(self, game: Game, wallet: Wallet, position: Vector, price: float) -> None:
        self._game, self._wallet, self.position, self._price = game, wallet, position, round(price)

    @property
    def price(self) -> int:
        """In points."""
        return self._price

    def _offer(self, text: str) -> Prompt:
        return Prompt(text, f"{self.price:,}", self._wallet.points >= self.price)

    def _pay(self) -> None:
        self._wallet.points -= self.price
        self._game.cue("purchase")


class GunRack(Shop):
    """Sells a gun, and then its ammunition at half the price.

    Attributes:
        facing: The way out of its wall, or None if it stands free.
    """

    radius = 0.8

    def __init__(
        self, game: Game, wallet: Wallet, kind: type[Gun], position: Vector, price: float, facing: Vector | None = None
    ) -> None:
        super().__init__(game, wallet, position, price)
        self.kind, self.facing = kind, facing

    @property
    def owned(self) -> Gun | None:
        """The player's gun of this kind."""
        return self._game.arsenal.find(self.kind)

    @property
    def price(self) -> int:
        return self._price // 2 if self.owned else self._price

    def prompt(self) -> Prompt | None:
        if (gun := self.owned) is None:
            return self._offer(f"Buy the {self.kind.name}")
        return self._offer(f"Buy {gun.name} ammunition") if gun.spare < gun.pocket else None

    def use(self) -> None:
        self._pay()
        gun = self.owned or self.kind()
        gun.spare = gun.pocket
        self._game.arsenal.take(gun)


class Toll(Shop):
    """A door that opens for good, and wakes the spawn points of the zones that it `unlocks`."""

    radius, reach = 1.1, 2.8

    def __init__(self, game: Game, wallet: Wallet, graves: Graves, door: MovingDoor) -> None:
        price = _DOOR_PRICE if door.node is None else number_of(game.mesh.level.nodes[door.node], "price", _DOOR_PRICE)
        super().__init__(game, wallet, door.centre, price)
        self._graves, self.door, self.node = graves, door, door.node
        self.zones = {zone.strip() for zone in str(door.extras.get("unlocks", "")).split(",")} - {""}

    def prompt(self) -> Prompt | None:
        label = self.door.extras.get("label")
        return None if self.door.wanted else self._offer(f"Unlock: {label}" if label else "Unlock the door")

    def use(self) -> None:
        self._pay()
        self.door.wanted = True
        self._graves.locked -= self.zones


def gun_racks(game: Game, wallet: Wallet) -> list[GunRack]:
    """Those that the level marks, or else one for each gun near the start."""
    if marks := with_role(game.mesh.level, "wall_gun"):
        return [_marked_rack(game, wallet, node) for _, node in marks]
    start = game.placer.start
    near = game.mesh.random_points(len(GUNS), seed=game.seed, reachable_from=start, centre=start, radius=_RACKS_WITHIN)
    return [
        GunRack(game, wallet, GUNS[name], at + 1.2 * UP, _GUN_PRICES[name]) for name, at in zip(GUNS, near, strict=True)
    ]


def _marked_rack(game: Game, wallet: Wallet, node: navai.Node) -> GunRack:
    if (name := str(node.extras.get("gun"))) not in GUNS:
        raise navai.LevelError(f"node {node.name!r}: its property gun must be one of {', '.join(GUNS)}, not {name!r}")
    return GunRack(
        game, wallet, GUNS[name], node.position, number_of(node, "price", _GUN_PRICES[name]), facing_of(node)
    )
