"""The rules of Zombies."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

import navai
from navai.demos._zombies.barricades import Crossings
from navai.demos._zombies.graves import Graves, living_zombies
from navai.demos._zombies.rounds import Rounds
from navai.demos._zombies.shops import Toll, gun_racks
from navai.demos._zombies.siege import Siege
from navai.demos._zombies.wallet import Wallet
from navai.demos.kit import FULL_HEALTH, Game, Gun, Pistol, Scene, kept

_HIT_POINTS, _KILL_POINTS, _HEADSHOT_POINTS = 10, 60, 100
_HEALS_AFTER, _HEALING = 4.0, 14.0  # Seconds, and health a second.
_BURIAL_INTERVAL = 0.5
_PISTOL_POCKET = 120


class Survival(Game):
    """What the rounds and the horde share."""

    corpse_seconds = 8.0
    kills, headshots, _hurt_at = kept(0), kept(0), kept(0.0)
    _corpses = kept(list[Any]())  # When some are to be buried, and their ids.

    def __init__(self, scene: Scene, guns: Iterable[Gun]) -> None:
        super().__init__(scene, guns=guns)
        self.wallet, self.graves = Wallet(self), Graves(self)
        self.siege, self.crossings = Siege(self, self.graves), Crossings(self, self.wallet)
        self.racks = gun_racks(self, self.wallet)
        self.tolls = [Toll(self, self.wallet, self.graves, door) for door in self.doors.values()]
        self.interaction.things += [*self.racks, *self.tolls]
        self.graves.locked = frozenset(zone for toll in self.tolls if not toll.door.wanted for zone in toll.zones)
        self.add_rules(self._bury, self._reward, self._heal, self.crossings.update, self.siege.update)

    @property
    def zombies(self) -> navai.Agents:
        """Those that are alive."""
        return living_zombies(self.world)

    def figures(self) -> Mapping[str, Any]:
        return {"kills": self.kills, "headshots": self.headshots, "score": self.wallet.score, **super().figures()}

    def _bury(self, dt: float) -> None:
        if len(self.events) and len(dead := self.events.of(navai.EventKind.DIED).agents):
            dead = dead[dead.exists]
            self._corpses.append((self.time + self.corpse_seconds, dead[~dead.external].id))
        # Despawning makes every handle and figure look itself up again, so it is done for several at once.
        if self._corpses and self._corpses[0][0] + _BURIAL_INTERVAL < self.time:
            agents, due = self.world.agents, []
            while self._corpses and self._corpses[0][0] < self.time:
                due += self._corpses.pop(0)[1]
            agents[np.isin(agents.id, due) & ~agents.alive].despawn()

    def _reward(self, dt: float) -> None:
        kills = [cue for cue in self.cues if cue.kind == "kill"]
        headshots = sum(cue.value > 0 for cue in kills)
        self.kills, self.headshots = self.kills + len(kills), self.headshots + headshots
        if kills:
            self.wallet.earn(_HEADSHOT_POINTS * headshots + _KILL_POINTS * (len(kills) - headshots))
        elif any(cue.kind == "hit" for cue in self.cues):
            self.wallet.earn(_HIT_POINTS)

    def _heal(self, dt: float) -> None:
        if any(cue.kind == "hurt" for cue in self.cues):
            self._hurt_at = self.time
        if self.time > self._hurt_at + _HEALS_AFTER and 0 < self.agent.health < FULL_HEALTH:
            self.agent.health = min(self.agent.health + _HEALING * dt, FULL_HEALTH)


class Zombies(Survival):
    """Survive the rounds."""

    def __init__(self, scene: Scene) -> None:
        self._pistol = Pistol()
        self._pistol.spare = self._pistol.pocket = _PISTOL_POCKET
        super().__init__(scene, [self._pistol])
        self.rounds = Rounds(self, self.wallet, self.graves)
        self.add_rules(self.rounds.update, self._scrounge)

    def on_death(self) -> None:
        self.finish("lost", f"The horde took you in round {max(self.rounds.number, 1)}.")

    def figures(self) -> Mapping[str, Any]:
        opened = sum(toll.door.wanted for toll in self.tolls)
        return {"round": self.rounds.number, **super().figures(), "doors_open": opened, "zombies": len(self.zombies)}

    def _scrounge(self, dt: float) -> None:
        """With no ammunition and no points, the game would be over in all but name."""
        if not any(gun.loaded or gun.spare for gun in self.arsenal.guns):
            self._pistol.spare = self._pistol.magazine
            self.arsenal.take(self._pistol)
            self.cue("notice", text="You find a few loose rounds. Buy more at a gun on the wall.")
