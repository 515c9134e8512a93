"""What the thief is carrying."""

from typing import Protocol

from navai.demos.kit.player import Player


class Load(Protocol):
    """A bag or a body.

    Attributes:
        burden: The share of the thief's speed that is left.
        parting: Words for letting it go.
    """

    burden: float
    parting: str

    def let_go(self) -> None: ...


class Hands:
    """The thief's.

    Attributes:
        load: What is in them, or None.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self.load: Load | None = None

    def carry(self, load: Load | None) -> None:
        """Fill them, which slows the thief and puts the gun away; or empty them."""
        self.load = load
        self._player.burden = 1.0 if load is None else load.burden
