"""The rules of the heist.

Besides the kit's cues, it gives "mask", "trespass" (`text` is the room), "shout" (`value` is how many it reached),
"scream", "phone", "tie", "takedown", "pager", "keycard", "drill_start", "drill_jam", "drill_done" and "squad".
"""

from collections.abc import Mapping
from typing import Any

import navai
from navai.behaviours import Civilian, Guard
from navai.demos._stealth.crowd import Crowd
from navai.demos._stealth.evidence import Evidence
from navai.demos._stealth.fallen import Fallen, Pagers, takedown_victim
from navai.demos._stealth.hands import Hands, Load
from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.light import Lighting, brightness, visibility
from navai.demos._stealth.locks import Handle, Keycard, Lock
from navai.demos._stealth.loot import Loot, Purse
from navai.demos._stealth.mask import Mask
from navai.demos._stealth.police import Officer, Police
from navai.demos._stealth.security import Console, Security
from navai.demos._stealth.sides import take_sides
from navai.demos.kit import FULL_HEALTH, Game, Pistol, Rifle, Scene, kept
from navai.demos.kit.player import STEALTH, Button, PlayerSettings

RATINGS = ("Smash and grab", "Bruiser", "Prowler", "Shadow", "Ghost")
LEAVING_SECONDS = 4.0

_STEPS_A_READING = 6  # Of the light, which is as often as a guard looks.
_STEPS_A_RENEWAL = 240
_RESPITE, _RECOVERY = 3.0, 14.0  # Seconds unhurt before health comes back, and how much does in a second.
_FINDS = {"body": "A body was found", "hostage": "A hostage was found", "drill": "The drill was found"}


class Heist(Game):
    """Steal the paintings, and get the bags to the van.

    Attributes:
        fallen: Bodies and hostages.
        keycards: One for each agent but the thief who holds any keys.
        locks: The vault's, or a safe's.
        light: How well lit the thief is, from 0 to 1.
        leaving: From 0 to 1, while the thief waits at the van with enough in it.
    """

    light, leaving, takedowns = kept(0.0), kept(0.0), kept(0)
    _told_to_go = kept(False)

    sided = kept("")  # The teams for which sides were last taken.

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, guns=[Pistol(), Rifle()], settings=PlayerSettings(**STEALTH))
        self.layout = layout = HeistLayout(scene)
        self.lighting = Lighting(self.world, [*self.mesh.level.appearance().lights, *layout.lamps])
        self.evidence, self.hands = evidence, hands = Evidence(self.world, self.lighting), Hands(self)
        self.mask, self.security = mask, security = Mask(self, layout, hands), Security(self, layout)
        self.crowd = Crowd(self, layout, security, self.lay_out_the_fallen)
        self.police, self.pagers = Police(self, layout, self.take_roll), Pagers(self, security, self.take_roll)
        self.console, self.purse = Console(self, layout, security, mask), Purse(self)
        self.locks = [Lock(self, mask, evidence, number, room) for number, room in enumerate(layout.strongrooms)]
        self.handles = [Handle(self, security, door, self.locks) for door in self.doors.values()]
        self.loot = [Loot(self, layout, hands, mask, evidence, n, self.locks[0]) for n in range(len(layout.artworks))]
        security.on_alarm += [mask.put_on, self._open_doors, self.crowd.clear_out, self.police.call]
        self.fallen: list[Fallen] = []
        self.keycards: list[Keycard] = []
        self.on_edit()
        self.add_rules(self.mask.update, self._act, self._read_light, self._move_things, self._take_note)
        self.add_rules(self.security.update, self.pagers.update, self.crowd.update, self.police.update)
        self.add_rules(self._recover, self._get_away)

    @property
    def secured(self) -> list[Loot]:
        """What is in the van."""
        return [loot for loot in self.loot if loot.place == "van"]

    @property
    def wanted(self) -> list[Loot]:
        """What must still be got there. The rest is a bonus."""
        return [loot for loot in self.loot if not loot.artwork.optional and loot.place != "van"]

    @property
    def stars(self) -> int:
        """From 1 to 5. Only a thief whom nobody suspected, and who laid a hand on nobody, gets all five."""
        if self.crowd.killed or self.security.alarm_at is not None:
            return 1 if self.crowd.killed or self.arsenal.shots else 2
        return 3 if self.fallen else 4 if self.security.suspicions else 5

    def take_roll(self) -> None:
        """Work out the lists of people and of things to use. Call it whenever one of them should change."""
        for part in (self.security, self.crowd, self.police, self.pagers):
            part.take_roll()
        self.evidence.staff, self.evidence.public = self.security.teams, self.crowd.teams
        agents, known = self.world.agents, {(each.agent, each.tied): each for each in self.fallen}
        bodies = agents[~agents.alive & (agents.has_behaviour(Guard) | agents.has_behaviour(Civilian))]
        down = [*bodies, *self.crowd.in_state("tied")]
        self.fallen = [
            known.get((agent, agent.alive)) or Fallen(self, self.hands, self.mask, self.evidence, self.pagers, agent)
            for agent in down
        ]
        cards = {card.holder: card for card in self.keycards}
        self.keycards = [
            cards.get(each) or Keycard(self, self.pagers, each, self.take_roll)
            for each in agents
            if each.keys and each != self.agent
        ]
        loads: list[Load] = [*self.loot, *self.fallen]
        self.hands.loads = {load.tag: load for load in loads}
        fixed = [*self.loot, self.console, *self.locks, *self.handles]
        people = [*self.pagers.ringing, *self.keycards, *self.crowd.ties, *self.fallen]
        self.interaction.things[:] = [*fixed, *people, *self.purse.all]

    def restored(self) -> None:
        super().restored()
        self.take_roll()

    def on_edit(self) -> None:
        self.take_roll()
        if (teams := repr((self.security.teams, self.crowd.teams))) != self.sided:  # Or it would undo a set relation.
            take_sides(self.world, self.security.teams, self.crowd.teams)
            self.sided = teams
        self.lay_out_the_fallen()

    def lay_out_the_fallen(self) -> None:
        """Call the roll, and have a clue for each body and hostage and for no others."""
        self.take_roll()
        self.evidence.keep_only(("body", "hostage"), [each.tag for each in self.fallen])
        for each in self.fallen:
            each.show()
        if self.hands.load is None:
            self.hands.carry(None)

    def on_death(self) -> None:
        self.finish("lost", "The police shot you." if self.police.squads else "The guards shot you.")

    def figures(self) -> Mapping[str, Any]:
        return {
            "paintings": len(self.secured),
            "haul": sum(loot.artwork.value for loot in self.secured),
            "suspicions": self.security.suspicions,
            "takedowns": self.takedowns,
            "hostages": sum(each.tied for each in self.fallen),
            "alarm": self.security.alarm_at is not None,
            "police_down": self.police.downed,
            "rating": RATINGS[self.stars - 1] if self.outcome == "won" else None,
            **super().figures(),
        }

    def _open_doors(self) -> None:
        for handle in (each for each in self.handles if not each.locked):
            handle.door.wanted = True

    def _act(self, dt: float) -> None:
        pressed = self.player.pressed
        if Button.MELEE in pressed:
            self._lay_hands()
        if Button.THROW not in pressed:
            return
        if (load := self.hands.load) is not None:
            self.hands.carry(None)
            load.let_go()
        else:
            self.purse.throw()

    def _lay_hands(self) -> None:
        if not self.mask.on:
            self.cue("refusal")
            self.cue("notice", text="Mask up first: hold the fire button")
        elif (victim := takedown_victim(self, self.security.guards)) is not None:
            victim.take_damage(victim.health, source=self.agent)
            self.takedowns += 1
            self.cue("takedown", victim.position)
        else:
            self.crowd.shout()

    def _read_light(self, dt: float) -> None:
        if self.every(_STEPS_A_READING, 2):
            guards, chest = self.security.guards, (self.player.feet + 2 * self.player.eye) / 3
            lux = self.lighting.lux(chest[None], guards[guards.alive])[0]
            self.light, self.agent.visibility = float(brightness(lux)), float(visibility(lux))

    def _move_things(self, dt: float) -> None:
        things: list[Loot | Lock | Purse] = [*self.loot, *self.locks, self.purse]
        for thing in things:
            thing.update(dt)
        if isinstance(load := self.hands.load, Fallen):
            load.trail()

    def _take_note(self, dt: float) -> None:
        for event in self.happened(navai.EventKind.DIED, navai.EventKind.CLUE_FOUND):
            if event.agent.exists and event.kind == navai.EventKind.DIED:
                self._died(event.agent)
            elif event.agent.exists and self.security.alarm_at is None:
                self._found(event.agent, self.evidence.kind_of(event.value))
        if self.every(_STEPS_A_RENEWAL, 9) and self.security.alarm_at is None:
            self.evidence.renew()

    def _died(self, agent: navai.Agent) -> None:
        if isinstance(agent.behaviour, Officer):
            self.police.fell()
        elif isinstance(agent.behaviour, Civilian):
            self.crowd.killed += 1
            self.cue("notice", text="You have killed a visitor")
        elif isinstance(agent.behaviour, Guard) and self.security.alarm_at is None:
            self.pagers.start(agent)
        self.lay_out_the_fallen()

    def _found(self, finder: navai.Agent, kind: str) -> None:
        if isinstance(finder.behaviour, Civilian):
            if kind in _FINDS:
                self.crowd.frighten(navai.Agents.of([finder]), finder.position + finder.facing)
        elif kind in _FINDS:
            self.security.report(finder, _FINDS[kind])
        elif kind == "bag":
            finder.alert_allies(20)
            self.cue("notice", text="A bag has been spotted")

    def _recover(self, dt: float) -> None:
        agent = self.agent
        if 0 < agent.health < FULL_HEALTH and agent.time_unhurt > _RESPITE:
            agent.health = min(agent.health + _RECOVERY * dt, FULL_HEALTH)

    def _get_away(self, dt: float) -> None:
        if not self.agent.alive or self.wanted or not self.secured:
            return
        if not self._told_to_go and len(self.secured) < len(self.loot):
            self._told_to_go = True
            self.cue("notice", text="Wait at the van to leave, or go back for more")
        self.leaving = min(self.leaving + dt / LEAVING_SECONDS, 1) * self.layout.in_van(self.player.feet)
        if self.leaving >= 1 or len(self.secured) == len(self.loot):
            quiet = self.security.alarm_at is None
            self.finish("won", "Nobody will know until morning." if quiet else "It was loud, but you got away.")
