"""Boarded windows, and zombies' way through them and down from ledges."""

import math
from typing import TypedDict

import numpy as np

import navai
from navai.demos._zombies.wallet import Wallet
from navai.demos.kit import STEP, Game, Part, Prompt, Usable, kept, number_of, with_role
from navai.demos.kit.markup import facing_of
from navai.demos.kit.vectors import UP, eased, flat, length

_REPAIR_POINTS = 10
_ARMS_LENGTH = 0.62  # From the middle of the wall, in metres.
_SECONDS = {"approach": 0.3, "wind up": 0.3, "recover": 0.6, "climb": 1.2, "land": 0.25}
_GRAVITY, _HOP = 14.0, 2.2


class Barricade(Usable, Part):
    """A window's planks. Its link stays open: whoever takes the link tears them down first.

    Attributes:
        plank_nodes: In the order that they are nailed up.
        planks: How many of them are up.
        attacked: Whether a zombie is at it.
        climbed: Whether a zombie is in the opening.
    """

    radius, hold, repeats = 1.0, 0.55, True
    planks, attacked, climbed = kept(0), kept(False), kept(False)

    def __init__(self, game: Game, wallet: Wallet, index: int, node: navai.Node) -> None:
        super().__init__(game.world, f"window {index}")
        self._game, self._wallet, self.node = game, wallet, index
        self.foot, self.inwards, self.sill = node.position, facing_of(node), number_of(node, "sill", 0.9)
        self.position = self.foot + (self.sill + number_of(node, "height", 1.6) / 2) * UP + 0.2 * self.inwards
        planks = sorted(with_role(game.mesh.level, "plank", index), key=lambda pair: number_of(pair[1], "order", 0))
        self.plank_nodes = [number for number, _ in planks]
        self.planks = len(planks)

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


class _Move(TypedDict):
    """What a zombie is doing on a link: one of `_SECONDS`, "leap" or "glide"."""

    link: str
    name: str
    step: int
    steps: int
    start: list[float]
    end: list[float]  # Of the link.


class Crossings(Part):
    """Takes each zombie that is on a link through the moves that get it across.

    Attributes:
        tearing: Those who began to tear at a plank in this step.
    """

    _moves = kept(dict[str, _Move]())  # By the zombie's id.

    def __init__(self, game: Game, wallet: Wallet) -> None:
        super().__init__(game.world, "crossings")
        self._game = game
        windows = with_role(game.mesh.level, "window")
        self.barricades = {node.extras.get("link"): Barricade(game, wallet, index, node) for index, node in windows}
        self.tearing: list[navai.Agent] = []
        game.interaction.things += self.barricades.values()

    def update(self, dt: float) -> None:
        """One step."""
        self.tearing = []
        for event in self._game.happened(navai.EventKind.LINK_ENTERED):
            if event.link and event.agent.exists and event.agent.animates_links:
                self._begin(event.agent, event.link)
        for key, move in list(self._moves.items()):
            zombie = self.world.agent(int(key)) if int(key) in self.world else None
            if zombie is not None and zombie.alive and zombie.on_link and self._goes_on(zombie, move):
                move["step"] += 1
                self._pose(zombie, move)
            else:
                self._end(zombie, self._moves.pop(key))

    def _begin(self, zombie: navai.Agent, link: navai.Link) -> None:
        here = zombie.position
        end = max(link.start, link.end, key=lambda point: length(point - here))
        self._moves[key := str(zombie.id)] = _Move(link=link.name, name="", step=0, steps=0, start=[], end=end.tolist())
        if barricade := self.barricades.get(link.name):
            barricade.attacked = True
            _start(zombie, self._moves[key], "approach")
        elif here[1] - end[1] > 1 and not link.bidirectional:
            fall = (_HOP + math.sqrt(_HOP**2 + 2 * _GRAVITY * (here[1] - end[1]))) / _GRAVITY
            _start(zombie, self._moves[key], "leap", fall)
        else:
            _start(zombie, self._moves[key], "glide", link.duration or length(end - here) / max(zombie.max_speed, 0.5))

    def _goes_on(self, zombie: navai.Agent, move: _Move) -> bool:
        """Start its next move if this one is over. Returns False if there is none."""
        if move["step"] < move["steps"]:
            return True
        name, barricade = move["name"], self.barricades.get(move["link"])
        if name == "leap":
            zombie.stance = navai.Stance.CROUCH
            _start(zombie, move, "land")
        elif barricade is None or name == "climb":
            return False
        elif name == "wind up":
            if barricade.planks:  # Another may have had it, on a link that is not single file.
                barricade.tear()
            _start(zombie, move, "recover")
        elif barricade.planks:
            zombie.facing = barricade.inwards
            self.tearing.append(zombie)
            _start(zombie, move, "wind up")
        else:
            barricade.climbed, zombie.stance = True, navai.Stance.CROUCH
            _start(zombie, move, "climb")
        return True

    def _pose(self, zombie: navai.Agent, move: _Move) -> None:
        name, done, barricade = move["name"], move["step"] / move["steps"], self.barricades.get(move["link"])
        start, end = np.array(move["start"]), np.array(move["end"])
        if name == "leap":
            time = move["step"] * STEP
            zombie.position = start + done * flat(end - start) + (_HOP - _GRAVITY * time / 2) * time * UP
        elif name in ("approach", "climb", "glide"):
            if barricade and name == "approach":
                end = barricade.foot - _ARMS_LENGTH * barricade.inwards
            if move["step"] == 1 and length(flat(end - start)) > 0.01:
                zombie.facing = flat(end - start)
            sill = barricade.sill if barricade and name == "climb" else 0.0
            lift = sill * min(eased(done / 0.3), eased((1 - done) / 0.3))
            zombie.position = start + eased(done) * (end - start) + lift * UP

    def _end(self, zombie: navai.Agent | None, move: _Move) -> None:
        if barricade := self.barricades.get(move["link"]):
            barricade.attacked = barricade.climbed = False
        if zombie is None:
            return
        zombie.stance = navai.Stance.WALK
        if zombie.alive:
            zombie.finish_link()
        else:
            zombie.teleport(self._game.mesh.nearest(zombie.position).point)


def _start(zombie: navai.Agent, move: _Move, name: str, seconds: float | None = None) -> None:
    steps = max(round((_SECONDS[name] if seconds is None else seconds) / STEP), 1)
    move.update({"name": name, "step": 0, "steps": steps, "start": zombie.position.tolist()})
