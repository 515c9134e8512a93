"""Who comes after the alarm."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents
from navai.behaviours import Shooter
from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.sides import POLICE
from navai.demos.kit import Game, Part, kept

FIRST_SQUAD_SECONDS, SQUAD_SECONDS, SQUAD_SIZE, MOST_SQUADS = 12.0, 18.0, 3, 2

_MOST_DEAD = 6
_TOO_NEAR = 14.0  # Metres from the thief within which no squad arrives, if it can elsewhere.
_ROUNDS_DROPPED = 15


class Officer(Shooter):
    """The stock shooter, set to suppress and to flank, who makes for cover under fire without waiting to be hit."""

    class Settings(Shooter.Settings):
        agent: navai.AgentSettings = navai.AgentSettings(
            health=100, damage=5, speed=3.6, replan_interval=0.8, think_interval=0.2
        )
        weapon: navai.WeaponSettings = navai.WeaponSettings(hitscan=True, rate=1.6, spread=7, range=30)
        engage_distance: float = navai.setting(
            500.0, 0, 1000, unit="m", doc="It is idle while enemies are beyond this."
        )
        holding_distance: float = navai.setting(9.0, 0.1, 1000, unit="m", doc="The range that it fights at.")
        flank_chance: float = navai.setting(0.6, 0, 1, doc="How often it goes round the side of a hidden enemy.")
        suppress: bool = navai.setting(True, doc="Whether half of a squad pins a hidden enemy while the rest advance.")
        cover_distance: float = navai.setting(14.0, 0, 1000, unit="m", doc="Within this it fights from cover.")

    def hurt(self, agents: Agents) -> NDArray[np.bool_]:
        """Whether it has been hit and is not left behind, or is in a firefight at close quarters."""
        near = agents.distance_to(self.enemies(agents)) < self.settings.cover_distance
        wary: NDArray[np.bool_] = (near & agents.had_line) | (super().hurt(agents) & (agents.time_unhurt < 8))
        return wary


class Police(Part):
    """Squads, which come by each of the layout's gates in turn for as long as the thief stays.

    Args:
        changed: Called when one has come.

    Attributes:
        officers: All of them, standing or not.
        squads: How many have come; `downed` counts the officers who have fallen.
    """

    squads = kept(0)
    downed = kept(0)
    _due = kept[float | None](None)

    def __init__(self, game: Game, layout: HeistLayout, changed: Callable[[], None]) -> None:
        super().__init__(game.world, "police")
        self._game, first = game, game.scene.cast("Officer", Officer())
        self._layout, self._changed = layout, changed
        # Those who share an instance cover each other, and each instance thinks on a step of its own.
        self._behaviours = [
            first,
            *(game.scene.cast(f"Officer{n + 1}", Officer(first.settings)) for n in range(1, MOST_SQUADS)),
        ]
        self.take_roll()

    @property
    def next_squad(self) -> float:
        """Seconds until another is due; infinite before the alarm. It waits at 0 while too many are standing."""
        return math.inf if self._due is None else max(self._due - self._game.time, 0)

    def call(self) -> None:
        """Send for them."""
        self._due = self._game.time + FIRST_SQUAD_SECONDS

    def take_roll(self) -> None:
        """Count in whoever has come, and out whoever has gone."""
        agents = self.world.agents
        self.officers: navai.Agents = agents[agents.has_behaviour(Officer)]

    def fell(self) -> None:
        """Count one who has, and pick up his rounds."""
        self.downed += 1
        for gun in self._game.arsenal.guns:
            gun.spare = min(gun.spare + _ROUNDS_DROPPED, gun.pocket)

    def update(self, dt: float) -> None:
        """One step."""
        if self._game.every(30, 11) and not self.next_squad and self._game.outcome == "running":
            standing = self.officers[self.officers.alive]
            if len(standing) <= (MOST_SQUADS - 1) * SQUAD_SIZE:
                self._send(min(self._behaviours, key=lambda behaviour: standing.has_behaviour(behaviour).sum()))

    def _send(self, behaviour: Officer) -> None:
        game, gates = self._game, self._layout.gates
        away = np.linalg.norm(gates - game.player.feet, axis=1)
        gates = gates[away >= min(_TOO_NEAR, away.max())]
        gate = gates[self.squads % len(gates)]
        self.officers[~self.officers.alive][:-_MOST_DEAD].despawn()
        huddle = self._layout.huddle(gate, SQUAD_SIZE)
        self.world.spawn_many(huddle, behaviour, team=POLICE).area_filter = self._layout.no_drops
        self.squads, self._due = self.squads + 1, game.time + SQUAD_SECONDS
        self._changed()
        game.cue("squad", gate)
        game.cue("notice", text="A police squad is here")
