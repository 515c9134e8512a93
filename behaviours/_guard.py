"""A guard for stealth games."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, MoveStatus, tactics

Mask = NDArray[np.bool_]

_STARING_DISTANCE = 2.0  # Metres. Any nearer, and someone crouching would drop out of the bottom of its view.


class Guard(navai.AgentBehaviour):
    """Patrols or keeps its post, looks into what it glimpses or hears, and fights what it has detected.

    Give it a route with `agent.patrol(...)`. Until it is in combat, it acts only on what it has sensed.
    """

    class Settings(navai.Settings):
        vision: navai.VisionSettings = navai.VisionSettings()
        hearing: navai.HearingSettings = navai.HearingSettings()
        agent: navai.AgentSettings = navai.AgentSettings()
        weapon: navai.WeaponSettings = navai.WeaponSettings()
        suspicion: float = navai.setting(0.5, 0, 1, doc="The meter's level past which it investigates.")
        investigation_time: float = navai.setting(3.0, 0, 600, unit="s", doc="How long it looks round.")
        search_suspicion: float = navai.setting(0.8, 0, 1, doc="The meter's level from which it also searches.")
        search_after_sight: bool = navai.setting(False, doc="Whether a glimpse of an enemy can lead to a search.")
        search_radius: float = navai.setting(10.0, 0.1, 1000, unit="m", doc="How far a search spreads.")
        search_time: float = navai.setting(20.0, 0, 600, unit="s", doc="The longest that it searches.")
        alert_radius: float = navai.setting(15.0, 0, 1000, unit="m", doc="How far its shout carries as combat begins.")
        holding_distance: float = navai.setting(4.0, 0, 100, unit="m", doc="How close it comes in combat.")

    left_at = navai.column("float64", (0, 0, 0))  # Where it left its route.
    looked_for = navai.column("float64")
    will_search = navai.column("bool", False)

    idle = navai.State(initial=True)
    investigating = navai.State()
    returning = navai.State()
    in_combat = navai.State()

    @idle.to(in_combat)
    @investigating.to(in_combat)
    @returning.to(in_combat)
    def detected(self, agents: Agents) -> Mask:
        return agents.awareness >= 1

    @idle.to(investigating)
    @returning.to(investigating)
    def suspicious(self, agents: Agents) -> Mask:
        # A meter that is still high from what it has just looked into is not fresh suspicion.
        level: float = self.settings.suspicion
        return (agents.awareness > level) & (agents.time_unsensed <= agents.time_in_state)

    @investigating.to(returning)
    def gave_up(self, agents: Agents) -> Mask:
        allowed = self.settings.investigation_time + self.settings.search_time * tactics.is_searching(agents)
        done: Mask = (agents.looked_for >= allowed - 1e-9) & (agents.looked_for > 0)
        return done

    @returning.to(idle)
    def back(self, agents: Agents) -> Mask:
        return _got_there(agents)

    @idle.on_exit
    def remember_place(self, agents: Agents) -> None:
        agents.left_at = np.where(agents.has_patrol[:, None], agents.position, agents.origin)

    @idle.on_enter
    def carry_on(self, agents: Agents) -> None:
        agents.resume_patrol()

    @idle.during
    def watch_the_way(self, agents: Agents, dt: float) -> None:
        agents[~agents.finished_moving].look_ahead()

    @investigating.on_enter
    def go_and_look(self, agents: Agents) -> None:
        agents.will_search = False
        self._follow_up(agents)

    @investigating.during
    def investigate(self, agents: Agents, dt: float) -> None:
        settings = self.settings
        fresh = (agents.time_unseen <= settings.agent.tracking_time) | (agents.time_unsensed <= dt + 1e-9)
        if fresh.any():
            self._follow_up(agents[fresh])
            agents = agents[~fresh]
        watching, searching, there = agents.ally_is_nearer, tactics.is_searching(agents), _got_there(agents)
        agents[there | searching].looked_for += dt
        agents[~there].look_ahead()
        if len(looking := agents[there & ~watching & ~searching]):
            # One whole turn in the time that it has.
            angle = min(2 * np.pi * dt / max(settings.investigation_time, dt), 1.5)
            x, y, z = looking.facing.T
            looking.face(np.stack([x * np.cos(angle) + z * np.sin(angle), y, z * np.cos(angle) - x * np.sin(angle)], 1))
        if len(ready := agents[agents.will_search & (agents.looked_for >= settings.investigation_time - 1e-9)]):
            ready.will_search = False
            tactics.search(ready, _lead(ready), radius=settings.search_radius)

    def _follow_up(self, agents: Agents) -> None:
        settings, places, watching = self.settings, _lead(agents), agents.ally_is_nearer
        grave = agents.awareness >= settings.search_suspicion
        glimpsed = agents.has_target & (agents.time_unseen <= agents.time_unsensed)
        agents.will_search |= grave & (~glimpsed | settings.search_after_sight)
        agents.look_at(places)
        agents.looked_for = 0
        agents[~watching].move_to(places[~watching])
        if (staring := agents.sees_target & (agents.distance_to(places) <= _STARING_DISTANCE)).any():
            agents[staring].stop()
        if len(watchers := agents[watching]):
            # They keep watch until the one who went has had time to get there, too.
            watchers.stop()
            watchers.looked_for = -watchers.distance_to(places[watching]) / max(settings.agent.speed, 1)

    @returning.on_enter
    def walk_back(self, agents: Agents) -> None:
        agents.look_ahead()
        agents.move_to(agents.left_at)

    @returning.on_exit
    def face_the_old_way(self, agents: Agents) -> None:
        posted = agents[~agents.has_patrol & _got_there(agents)]
        posted.face(posted.origin_facing)

    @in_combat.on_enter
    def shout(self, agents: Agents) -> None:
        agents.alert_allies(self.settings.alert_radius)

    @in_combat.during
    def fight(self, agents: Agents, dt: float) -> None:
        if not (known := agents.has_target).all():
            # The alarm is up, so one that has lost track of its enemy is told where the nearest is.
            lost, enemies = agents[~known], agents[~known].nearest_enemy
            lost[~enemies.exists].stop()
            self._engage(lost[enemies.exists], enemies[enemies.exists])
        fighters = agents[known]
        self._engage(fighters, fighters.target)

    def _engage(self, agents: Agents, enemies: Agents) -> None:
        if not len(agents):
            return
        settings = self.settings
        seeing = agents.sees_target
        holding = seeing & (agents.distance_to(enemies) <= settings.holding_distance)
        if holding.any():
            holding[holding] = agents[holding].can_shoot(enemies[holding])
            agents[holding].stop()
        agents.look_at(enemies)
        agents[~holding].follow(enemies[~holding])
        agents[seeing].fire_at(enemies[seeing], settings.weapon, settings.agent.damage)


def _lead(agents: Agents) -> NDArray[np.float64]:
    """The place to look into. One that was forced to investigate, having sensed nothing, looks where it stands."""
    places = agents.last_known_position
    return np.where(np.isnan(places), agents.position, places)


def _got_there(agents: Agents) -> Mask:
    """Whether each has got as far as it will."""
    return agents.finished_moving | np.equal(agents.move_status, MoveStatus.STUCK)
