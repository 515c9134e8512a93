"""The rules of the heist."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import navai
from navai.demos._stealth.evidence import Fallen, takedown_victim
from navai.demos._stealth.hands import Hands
from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.light import Lighting, brightness, visibility
from navai.demos._stealth.loot import Coin, Loot, Purse
from navai.demos._stealth.security import Console, Security
from navai.demos.kit import Game, MovingDoor, Pistol, Prompt, Scene, Usable
from navai.demos.kit.arsenal import DRAW_SECONDS
from navai.demos.kit.player import STEALTH, Button, PlayerSettings
from navai.demos.kit.vectors import flat, length

RATINGS = ("Smash and grab", "Bruiser", "Prowler", "Shadow", "Ghost")

_ARMED_SECONDS = 6.0
_STEPS_A_READING = 6  # Of the light, which is as often as a guard looks.


class Heist(Game):
    """Steal every painting, and get the bags to the van.

    Attributes:
        light: How well lit the thief is, from 0 to 1.
    """

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, guns=[Pistol()], settings=PlayerSettings(**STEALTH))
        mesh = self.mesh
        self.layout = HeistLayout(mesh, self.placer, self.random)
        self.lighting = Lighting(self.world, [*mesh.level.appearance().lights, *self.layout.lamps])
        self.hands, self.purse, self.security = Hands(self.player), Purse(), Security(self, self.layout)
        self.console = Console(self, self.layout, self.security)
        self.loot = [Loot(self, self.layout, self.lighting, self.hands, artwork) for artwork in self.layout.artworks]
        self.handles = [Handle(self, door) for door in self.doors.values()]
        self.interaction.things += [*self.loot, self.console, *self.handles]
        self.fallen: list[Fallen] = []
        self.takedowns, self.light = 0, 0.0
        self.add_rules(
            self._holster,
            self._act,
            self._read_light,
            self._move_things,
            self._take_note,
            self.security.update,
        )
        self._armed_until, self.arsenal.lowered = 0.0, True

    @property
    def secured(self) -> list[Loot]:
        """What is in the van."""
        return [loot for loot in self.loot if loot.place == "van"]

    @property
    def stars(self) -> int:
        """From 1 to 5. Only a thief whom nobody suspected, and who hurt nobody, gets all five."""
        if self.security.alarm_at is not None:
            return 1 if self.arsenal.shots else 2
        return 3 if self.fallen else 4 if self.security.suspicions else 5

    def on_edit(self) -> None:
        self.security.take_roll()
        for gone in [each for each in self.fallen if not each.guard.exists]:
            self.hands.carry(None if self.hands.load is gone else self.hands.load)
            self.fallen.remove(gone)
            self.interaction.things.remove(gone)
            gone.evidence.remove()

    def on_death(self) -> None:
        self.finish("lost", "The guards shot you.")

    def figures(self) -> Mapping[str, Any]:
        return {
            "paintings": len(self.secured),
            "haul": sum(loot.artwork.value for loot in self.secured),
            "suspicions": self.security.suspicions,
            "takedowns": self.takedowns,
            "alarm": self.security.alarm_at is not None,
            "rating": RATINGS[self.stars - 1] if self.outcome == "won" else None,
            **super().figures(),
        }

    def _holster(self, dt: float) -> None:
        """Until the alarm the gun stays out of sight, and the first click only draws it."""
        if Button.FIRE in self.player.held:
            self._armed_until = self.time + _ARMED_SECONDS
        lowered = self.hands.load is not None or (self.security.alarm_at is None and self.time > self._armed_until)
        if self.arsenal.lowered and not lowered:
            self.arsenal.drawing = DRAW_SECONDS
        self.arsenal.lowered = lowered

    def _act(self, dt: float) -> None:
        pressed = self.player.pressed
        if Button.MELEE in pressed and (victim := takedown_victim(self, self.security.guards)) is not None:
            victim.take_damage(victim.health, source=self.agent)
            self.takedowns += 1
            self.cue("takedown", victim.position)
        if Button.THROW not in pressed:
            return
        if (load := self.hands.load) is not None:
            self.hands.carry(None)
            load.let_go()
        elif self.purse.coins:
            self.purse.coins -= 1
            self.purse.thrown.append(coin := Coin(self, self.purse))
            self.interaction.things.append(coin)
        else:
            self.cue("refusal")

    def _read_light(self, dt: float) -> None:
        if self.every(_STEPS_A_READING, 2):
            guards, chest = self.security.guards, (self.player.feet + 2 * self.player.eye) / 3
            lux = self.lighting.lux(chest[None], guards[guards.alive])[0]
            self.light, self.agent.visibility = float(brightness(lux)), float(visibility(lux))

    def _move_things(self, dt: float) -> None:
        things: list[Loot | Coin | Fallen] = [*self.loot, *self.purse.thrown, *self.fallen]
        for thing in things:
            thing.update(dt)
        if len(self.secured) == len(self.loot) and self.agent.alive:
            quiet = self.security.alarm_at is None
            self.finish("won", "Nobody will know until morning." if quiet else "It was loud, but you got away.")

    def _take_note(self, dt: float) -> None:
        for event in self.happened(navai.EventKind.DIED, navai.EventKind.CLUE_FOUND):
            if not event.agent.exists:
                continue
            if event.kind == navai.EventKind.CLUE_FOUND:
                if any(fallen.evidence.clue.id == event.value for fallen in self.fallen):
                    self.security.report(event.agent, "A body was found")
                elif self.security.alarm_at is None:
                    event.agent.alert_allies(20)
                    self.cue("notice", text="A bag has been spotted")
            elif event.agent != self.agent and event.agent not in self.security.cameras:
                self.fallen.append(fallen := Fallen(self, self.lighting, self.hands, event.agent))
                self.interaction.things.append(fallen)


class Handle(Usable):
    """Opens and shuts a door, until the alarm locks them all open."""

    radius = 0.9

    def __init__(self, game: Heist, door: MovingDoor) -> None:
        self._game, self.door, self.position = game, door, door.centre

    def prompt(self) -> Prompt | None:
        game, label = self._game, str(self.door.extras.get("label", "door")).lower()
        if not self.door.wanted:
            return Prompt(f"Open the {label}")
        people = np.vstack([game.player.feet, game.security.guards.position])
        in_the_way = any(length(flat(feet - self.position)) < 0.7 for feet in people)
        return None if in_the_way or game.security.alarm_at is not None else Prompt(f"Shut the {label}")

    def use(self) -> None:
        self.door.wanted = not self.door.wanted
