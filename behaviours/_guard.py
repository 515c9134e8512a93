"""A guard for stealth games."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, tactics

Mask = NDArray[np.bool_]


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

    leaves_hazards = True
    left_at = navai.column("float64", (0, 0, 0))  # Where it left its route.
    looked_for = navai.column("float64")  # Seconds of looking round, or of searching, for a game to show.
    will_search = navai.column("bool", False)

    idle = navai.State(initial=True)
    investigating = navai.State()
    returning = navai.State()
    in_combat = navai.State()

    # When it changes state.

    @(idle | investigating | returning).to(in_combat)
    def detected(self, agents: Agents) -> Mask:
        return agents.awareness >= 1

    @(idle | returning).to(investigating)
    def suspicious(self, agents: Agents) -> Mask:
        return agents.just_sensed & (agents.awareness > self.settings.suspicion)

    @investigating.to(returning)
    def gave_up(self, agents: Agents) -> Mask:
        return (agents.task_done & ~agents.will_search & ~agents.just_sensed) | _has_other_work(agents)

    @returning.to(idle)
    def back(self, agents: Agents) -> Mask:
        return agents.task_done | _has_other_work(agents)

    # What it does in each.

    @idle.on_enter
    def carry_on(self, agents: Agents) -> None:
        agents.resume_patrol()

    @idle.during
    def watch_the_way(self, agents: Agents, dt: float) -> None:
        agents[~agents.finished_moving].look_ahead()

    @idle.on_exit
    def remember_place(self, agents: Agents) -> None:
        agents.left_at = np.where(agents.has_patrol[:, None], agents.ground_position, agents.origin)

    @investigating.on_enter
    def go_and_look(self, agents: Agents) -> None:
        agents.will_search = False
        agents.investigate(seconds=self.settings.investigation_time)

    @investigating.during
    def investigate(self, agents: Agents, dt: float) -> None:
        settings, alerted = self.settings, agents[agents.just_sensed]
        alerted.investigate(seconds=settings.investigation_time)
        grave = alerted.awareness >= settings.search_suspicion
        alerted.will_search |= grave & (~alerted.sees_target | settings.search_after_sight)
        agents.looked_for = agents.time_looking

    @investigating.during
    def widen_the_search(self, agents: Agents, dt: float) -> None:
        ready = agents[agents.will_search & agents.task_done]
        ready.will_search = False
        tactics.search(ready, radius=self.settings.search_radius, seconds=self.settings.search_time)

    @returning.on_enter
    def walk_back(self, agents: Agents) -> None:
        agents.look_ahead()
        agents.move_to(agents.left_at)

    @returning.on_exit
    def face_the_old_way(self, agents: Agents) -> None:
        posted = agents[~agents.has_patrol & agents.task_done]
        posted.face(posted.origin_facing)

    @in_combat.on_enter
    def shout(self, agents: Agents) -> None:
        agents.alert_allies(self.settings.alert_radius)

    @in_combat.during
    def fight(self, agents: Agents, dt: float) -> None:
        settings = self.settings
        agents.engage(agents.enemy, settings.weapon, settings.agent.damage, distance=settings.holding_distance)

    @(investigating | in_combat).on_exit
    def break_off(self, agents: Agents) -> None:
        task = agents.task_name
        agents[(task == "investigate") | (task == "search") | (task == "engage")].stop()


def _has_other_work(agents: Agents) -> Mask:
    """Whether the game has given it a task that never ends."""
    task = agents.task_name
    return (task == "patrol") | (task == "wander") | (task == "flee")
