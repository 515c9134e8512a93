"""Boarded windows, and zombies' way through them and down from ledges."""

import math
from collections.abc import Iterator

import navai
from navai.demos._zombies.wallet import Wallet
from navai.demos.kit import STEP, Game, Prompt, Usable, facing_of, number_of, with_role
from navai.demos.kit.vectors import UP, Vector, eased, flat, length

_REPAIR_POINTS = 10
_ARMS_LENGTH = 0.62  # From the middle of the wall, in metres.
_WIND_UP, _RECOVERY, _CLIMB_SECONDS = 0.3, 0.6, 1.2
_GRAVITY, _HOP = 14.0, 2.2


class Barricade(Usable):
    """A window's planks. Its link stays open: whoever takes the link tears them down first.

    Attributes:
        plank_nodes: In the order that they are nailed up.
        planks: How many of them are up.
        attacked: Whether a zombie is at it.
        climbed: Whether a zombie is in the opening.
    """

    radius, hold, repeats = 1.0, 0.55, True

    def __init__(self, game: Game, wallet: Wallet, index: int, node: navai.Node) -> None:
        self._game, self._wallet, self.node = game, wallet, index
        self.foot, self.inwards, self.sill = node.position, facing_of(node), number_of(node, "sill", 0.9)
        self.position = self.foot + (self.sill + number_of(node, "height", 1.6) / 2) * UP + 0.2 * self.inwards
        planks = sorted(with_role(game.mesh.level, "plank", index), key=lambda pair: number_of(pair[1], "order", 0))
        self.plank_nodes = [number for number, _ in planks]
        self.planks, self.attacked, self.climbed = len(planks), False, False

    def prompt(self) -> Prompt | None:
        if self.planks == len(self.plank_nodes) or self.climbed:
            return None
        return Prompt("Board it up", f"+{_REPAIR_POINTS}")

    def use(self) -> None:
        self.planks += 1
        self._wallet.earn(_REPAIR_POINTS)
        self._game.cue("plank_repair", self.position)

    def tear(self) -> None:
        """Lose a plank."""
        self.planks -= 1
        self._game.cue("plank_break", self.position, -self.inwards)


class Crossings:
    """Moves each zombie that is on a link. A crossing is a generator that yields once a step.

    Attributes:
        tearing: Those who began to tear at a plank in this step.
    """

    def __init__(self, game: Game, wallet: Wallet) -> None:
        self._game = game
        windows = with_role(game.mesh.level, "window")
        self.barricades = {node.extras.get("link"): Barricade(game, wallet, index, node) for index, node in windows}
        self.tearing: list[navai.Agent] = []
        self._under_way: dict[navai.Agent, tuple[Barricade | None, Iterator[None]]] = {}
        game.interaction.things += self.barricades.values()

    def update(self, dt: float) -> None:
        """One step."""
        self.tearing = []
        for event in self._game.happened(navai.EventKind.LINK_ENTERED):
            if event.link and event.agent.exists and event.agent.animates_links:
                self._begin(event.agent, event.link)
        for zombie, (barricade, steps) in list(self._under_way.items()):
            if not (zombie.exists and zombie.alive and zombie.on_link) or next(steps, False) is False:
                self._end(zombie, barricade)

    def _begin(self, zombie: navai.Agent, link: navai.Link) -> None:
        here = zombie.position
        end = max(link.start, link.end, key=lambda point: length(point - here))
        if barricade := self.barricades.get(link.name):
            steps = self._break_in(zombie, barricade, end)
        elif here[1] - end[1] > 1 and not link.bidirectional:
            steps = _leap(zombie, end)
        else:
            steps = _glide(zombie, end, link.duration or length(end - here) / max(zombie.max_speed, 0.5))
        self._under_way[zombie] = barricade, steps

    def _end(self, zombie: navai.Agent, barricade: Barricade | None) -> None:
        del self._under_way[zombie]
        if barricade:
            barricade.attacked = barricade.climbed = False
        if not zombie.exists:
            return
        zombie.stance = navai.Stance.WALK
        if zombie.alive:
            zombie.finish_link()
        else:
            zombie.teleport(self._game.mesh.nearest(zombie.position).point)

    def _break_in(self, zombie: navai.Agent, barricade: Barricade, end: Vector) -> Iterator[None]:
        barricade.attacked = True
        yield from _glide(zombie, barricade.foot - _ARMS_LENGTH * barricade.inwards, 0.3)
        while barricade.planks:
            zombie.facing = barricade.inwards
            self.tearing.append(zombie)
            yield from _wait(_WIND_UP)
            if barricade.planks:  # Another may have had it, on a link that is not single file.
                barricade.tear()
            yield from _wait(_RECOVERY)
        barricade.climbed, zombie.stance = True, navai.Stance.CROUCH
        yield from _glide(zombie, end, _CLIMB_SECONDS, over=barricade.sill)


def _fractions(seconds: float) -> Iterator[float]:
    count = max(round(seconds / STEP), 1)
    return (number / count for number in range(1, count + 1))


def _wait(seconds: float) -> Iterator[None]:
    return (None for _ in _fractions(seconds))


def _glide(zombie: navai.Agent, end: Vector, seconds: float, over: float = 0.0) -> Iterator[None]:
    start = zombie.position
    if length(flat(end - start)) > 0.01:
        zombie.facing = flat(end - start)
    for done in _fractions(seconds):
        lift = over * min(eased(done / 0.3), eased((1 - done) / 0.3))
        zombie.position = start + eased(done) * (end - start) + lift * UP
        yield


def _leap(zombie: navai.Agent, end: Vector) -> Iterator[None]:
    start = zombie.position
    seconds = (_HOP + math.sqrt(_HOP**2 + 2 * _GRAVITY * (start[1] - end[1]))) / _GRAVITY
    for done in _fractions(seconds):
        time = done * seconds
        zombie.position = start + done * flat(end - start) + (_HOP - _GRAVITY * time / 2) * time * UP
        yield
    zombie.stance = navai.Stance.CROUCH
    yield from _wait(0.25)
