"""What the thief is carrying."""

from typing import Protocol

from navai.demos.kit import Game, Part, Usable, kept
from navai.demos.kit.vectors import Vector


class Moving(Usable):
    """Something to use whose place is read from the world, so that it is right after a rewind.

    Attributes:
        furtive: Whether guards mind seeing it used, even by one who passes for a visitor.
    """

    furtive = False

    @property
    def position(self) -> Vector:  # type: ignore[override]
        return self.where()

    def where(self) -> Vector:
        """Its middle."""
        raise NotImplementedError


class Load(Protocol):
    """A bag, a body or a hostage.

    Attributes:
        tag: Its name, which no other has.
        burden: The share of the thief's speed that is left.
        parting: Words for letting it go.
    """

    tag: str
    burden: float
    parting: str

    def let_go(self) -> None: ...


class Hands(Part):
    """The thief's.

    Attributes:
        loads: All that could be carried, by tag.
    """

    _tag = kept("")

    def __init__(self, game: Game) -> None:
        super().__init__(game.world, "hands")
        self._player = game.player
        self.loads: dict[str, Load] = {}

    @property
    def load(self) -> Load | None:
        """What is in them."""
        return self.loads.get(self._tag)

    def carry(self, load: Load | None) -> None:
        """Fill them, which slows the thief and puts the gun away; or empty them."""
        self._tag, self._player.burden = ("", 1.0) if load is None else (load.tag, load.burden)
