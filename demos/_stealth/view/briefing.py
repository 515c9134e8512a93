"""What the thief should know and do next, in words and places. It is worked out a few times a second."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import navai
from navai.demos._stealth.fallen import PAGER_SECONDS, takedown_victim
from navai.demos._stealth.game import Heist
from navai.demos._stealth.locks import Lock
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.sides import VISITORS
from navai.demos._stealth.view import symbols
from navai.demos._stealth.view.symbols import BLUE, ORANGE
from navai.demos.kit.vectors import UP, Vector, length
from navai.demos.kit.view.hud import GOLD, GREEN, GREY, RED, WHITE, Colour

ANYWHERE, NEAR = math.inf, 11.0  # Metres from which a goal is marked in the view.

_MOST_LISTED = 4
_STIRRING_SECONDS = 8.0
_UNDER_FIRE_SECONDS = 3.0


@dataclass(frozen=True, eq=False)
class Goal:
    """Something that is marked on the minimap, and in the view from within `reach` metres.

    Attributes:
        place: Where it is; or someone whose head it follows.
        share: How much of a ring to draw round it.
        urgent: Whether it is large, and pointed at when it is off the screen.
    """

    place: Vector | navai.Agent
    icon: str
    colour: Colour
    label: str
    reach: float = ANYWHERE
    share: float = 0.0
    urgent: bool = False

    @property
    def position(self) -> Vector:
        """Where its mark is now."""
        return self.place.eye_position + 0.5 * UP if isinstance(self.place, navai.Agent) else self.place


class Row(NamedTuple):
    """A line in the list of objectives."""

    words: str
    icon: str
    icon_colour: Colour
    colour: Colour = WHITE


class Briefing:
    """Call `update` to have it follow the game.

    Attributes:
        task: The next thing to do, and `rows` the whole job.
        status: How much the guards know: a colour and words.
        move: What the takedown button would do; empty if nothing.
        officers: How many police are standing.
    """

    def __init__(self, game: Heist) -> None:
        self._game = game
        self._behind = {loot: lock for lock in game.locks for loot in game.loot if _guards(game, lock, loot)}
        public = [door.volume.centre for door in game.mesh.doors if VISITORS in door.opens_for]
        self._entrance = min(public, key=self._distance_to, default=None)
        self.update()

    def update(self) -> None:
        """Look at the game again."""
        game = self._game
        self._quiet, self._laden = game.security.alarm_at is None, isinstance(game.hands.load, Loot)
        if self._entrance is not None and not self._still_outside(self._entrance):
            self._entrance = None
        self._shut = [lock for lock in game.locks if lock.state != "open"]
        self._cameras_on = self._quiet and bool(game.security.lenses.alive.any())
        self._visitors = _by_state(game.crowd.visitors) if self._quiet else {}
        self._calls = game.crowd.calls if "phoning" in self._visitors else {}
        self.officers = int(game.police.officers.alive.sum())
        self.task, self.rows, self.status, self.move = self._task(), list(self._rows()), self._status(), self._move()
        self.goals = [*self._things(), *self._ways_in(), *self._people()]

    def _distance_to(self, place: Vector) -> float:
        return length(place - self._game.player.eye)

    def _still_outside(self, entrance: Vector) -> bool:
        """Whether an unmasked thief is on the street's side of the public's door, and has not reached it."""
        game = self._game
        if game.mask.on or self._distance_to(entrance) < 2.5:
            return False
        walks = game.layout.blueprint.distances(game.placer.start, [game.player.feet, entrance - UP])
        return bool(walks[0] < walks[1] + 1)

    def _task(self) -> str:
        game = self._game
        if game.pagers.ringing:
            return "ANSWER THE PAGER"
        if self._calls or "fleeing" in self._visitors:
            return "STOP THE WITNESS" if game.mask.on else "MASK UP AND STOP THE WITNESS"
        if self._laden:
            return f"GET THE BAG TO THE {self._van.upper()}"
        if not game.wanted and game.secured:
            return f"WAIT AT THE {self._van.upper()} TO LEAVE"
        for lock in self._shut:
            if lock.has_key:
                return "SWIPE THE KEYCARD"
            if lock.state != "locked":
                return "FIX THE DRILL" if lock.state == "jammed" else "GUARD THE DRILL"
        if self._entrance is not None:
            return "WALK IN AS A VISITOR"
        if self._shut:
            return f"OPEN THE {_name_of(self._shut[0]).upper()}" if game.mask.on else "CASE THE PLACE"
        return "STEAL THE PAINTINGS" if game.mask.on else "MASK UP OUT OF SIGHT"

    @property
    def _van(self) -> str:
        return "van" if self._game.layout.has_van else "green ring"

    def _rows(self) -> Iterator[Row]:
        game = self._game
        yield from map(_lock_row, game.locks[:_MOST_LISTED])
        yield _done("Mask up") if game.mask.on else Row("Mask up where nobody sees you", symbols.MASK, WHITE)
        needed = [loot for loot in game.loot if not loot.artwork.optional]
        for loot in sorted(needed, key=lambda loot: len(needed) > _MOST_LISTED and loot.place == "van")[:_MOST_LISTED]:
            title = loot.artwork.title
            if loot.place == "wall":
                yield Row(f"Steal {title}", symbols.PAINTING, GOLD)
            else:
                yield _done(title) if loot.place == "van" else Row(f"{title}: to the {self._van}", symbols.BAG, GOLD)
        if spare := sum(loot.artwork.optional and loot.place != "van" for loot in game.loot):
            yield Row(f"Optional: {spare} more painting{'s' * (spare > 1)}", symbols.PAINTING, GREY, GREY)
        if self._cameras_on:
            yield Row("Optional: turn the cameras off", symbols.CAMERA, BLUE, GREY)

    def _status(self) -> tuple[Colour, str]:
        game, security = self._game, self._game.security
        if not self._quiet:
            return RED, "ALARM"
        if game.agent.time_unhurt < _UNDER_FIRE_SECONDS:
            return RED, "UNDER ATTACK"
        if calls := security.calls:
            return RED, f"CALLING IT IN: {max(min(due for due, _ in calls.values()) - game.time, 0):.1f}"
        if self._calls:
            return RED, f"PHONING THE POLICE: {min(self._calls.values()):.1f}"
        if game.pagers.ringing:
            return RED, f"PAGER: {math.ceil(min(pager.left for pager in game.pagers.ringing))}"
        if "fleeing" in self._visitors:
            return ORANGE, "A WITNESS IS RUNNING"
        if (security.guards.alive & (security.guards.state == "investigating")).any():
            return ORANGE, "GUARDS ARE SEARCHING"
        if (security.watchers.alive & security.watchers.sees_target).any():
            return GOLD, "BEING WATCHED"
        if game.mask.on:
            return GREY, "UNSEEN"
        return (ORANGE, "TRESPASSING") if game.mask.trespass else (GREEN, "JUST A VISITOR")

    def _move(self) -> str:
        game = self._game
        if not game.mask.on:
            return ""
        if takedown_victim(game, game.security.guards) is not None:
            return "Takedown"
        return "Shout them down" if self._quiet and (game.crowd.in_earshot().state != "cowering").any() else ""

    def _things(self) -> Iterator[Goal]:
        game, laden = self._game, self._laden
        leaving = laden or (not game.wanted and bool(game.secured))
        yield Goal(game.layout.van + 1.2 * UP, symbols.VAN, GREEN, self._van.capitalize(), ANYWHERE if leaving else 0)
        for loot in game.loot:
            if loot.place == "ground":
                yield Goal(loot.position + 0.9 * UP, symbols.BAG, GOLD, "Bag", 0 if laden else ANYWHERE)
            elif loot.place == "wall" and self._behind.get(loot) not in self._shut:
                optional = loot.artwork.optional
                colour, reach = (GREY, NEAR) if optional else (GOLD, ANYWHERE)
                yield Goal(loot.position + UP, symbols.PAINTING, colour, loot.artwork.title, 0 if laden else reach)
        if self._cameras_on:
            yield Goal(game.console.position + 0.7 * UP, symbols.CAMERA, BLUE, "Cameras", 0 if laden else NEAR)

    def _ways_in(self) -> Iterator[Goal]:
        if self._entrance is not None:
            yield Goal(self._entrance + 1.5 * UP, symbols.DOOR, GREEN, "Entrance", urgent=True)
        for lock in self._shut:
            place = lock.fixture.position + 0.55 * UP
            if lock.has_key or lock.state == "locked":
                yield Goal(place, symbols.LOCK, GOLD, _name_of(lock))
            elif lock.state == "jammed":
                yield Goal(place, symbols.WRENCH, RED, "Jammed", share=lock.drilled, urgent=True)
            else:
                yield Goal(place, symbols.DRILL, GOLD, f"{math.ceil(lock.seconds_left)} s", share=lock.drilled)
        keys = {lock.fixture.key for lock in self._shut if not lock.has_key}
        for card in self._game.keycards:
            if not keys.isdisjoint(card.holder.keys) and not self._game.pagers.rings(card.holder):
                worn = card.holder if card.holder.alive else card.position + 0.5 * UP
                yield Goal(worn, symbols.KEYCARD, GREEN, "Keycard")

    def _people(self) -> Iterator[Goal]:
        for pager in self._game.pagers.ringing:
            place, left = pager.position + 0.6 * UP, pager.left
            yield Goal(place, symbols.PAGER, ORANGE, f"{math.ceil(left)} s", share=left / PAGER_SECONDS, urgent=True)
        for caller, left in sorted(self._calls.items(), key=lambda call: call[1]):
            share = left / caller.behaviour.settings.call_time
            yield Goal(caller, symbols.PHONE, RED, f"{math.ceil(left)} s", share=share, urgent=True)
        for runner in self._visitors.get("fleeing", ()):
            yield Goal(runner, symbols.RUNNER, ORANGE, "Witness", urgent=True)
        for cowed in self._visitors.get("cowering", ()):
            left = cowed.cowed_until - self._game.time
            colour, share = ORANGE if left < _STIRRING_SECONDS else WHITE, left / cowed.behaviour.settings.cower_time
            yield Goal(cowed, symbols.WAITING, colour, "Tie, or shout again", 2 * NEAR, share)


def _by_state(agents: navai.Agents) -> dict[str, list[navai.Agent]]:
    """Those who are alive, and neither calm nor tied."""
    groups: dict[str, list[navai.Agent]] = {}
    for index, (state, alive) in enumerate(zip(agents.state.tolist(), agents.alive.tolist(), strict=True)):
        if alive and state not in ("calm", "tied"):
            groups.setdefault(state, []).append(agents[index])
    return groups


def _done(words: str) -> Row:
    return Row(words, symbols.DONE, GREEN, GREY)


def _name_of(lock: Lock) -> str:
    return lock.fixture.name.removesuffix(" door")


def _lock_row(lock: Lock) -> Row:
    name = _name_of(lock).lower()
    if lock.state == "open":
        return _done(f"Open the {name}")
    if lock.has_key:
        return Row(f"Swipe the keycard at the {name}", symbols.KEYCARD, GREEN)
    if lock.state == "drilling":
        return Row(f"Drilling the {name}: {math.ceil(lock.seconds_left)} s", symbols.DRILL, GOLD, GOLD)
    if lock.state == "jammed":
        return Row("The drill has jammed", symbols.WRENCH, RED, RED)
    return Row(f"Lift the keycard, or drill the {name}", symbols.LOCK, GOLD)


def _guards(game: Heist, lock: Lock, loot: Loot) -> bool:
    """Whether a painting is in a safe, or the way to it is through a locked door."""
    if lock.door is None:
        return loot.lock is lock
    inside = lock.fixture.position - lock.fixture.facing - UP
    there, beyond = game.layout.blueprint.distances(loot.artwork.ground, [lock.ground, inside])
    return bool(beyond < there - 1)
