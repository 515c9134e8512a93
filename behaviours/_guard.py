"""A guard for stealth games."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, MoveStatus

Mask = NDArray[np.bool_]


class Guard(navai.AgentBehaviour):
    """Patrols or keeps its post, looks into what it glimpses, and fights what it has detected.

    Give it a route with `agent.patrol(...)`. Until it is in combat, it acts only on what it has sensed.
    """

    class Settings(navai.Settings):
        vision: navai.VisionSettings = navai.VisionSettings()
        agent: navai.AgentSettings = navai.AgentSettings()
        weapon: navai.WeaponSettings = navai.WeaponSettings()
        suspicion: float = navai.setting(0.5, 0, 1, doc="The meter's level past which it investigates.")
        investigation_time: float = navai.setting(3.0, 0, 600, unit="s", doc="How long it looks round.")
        holding_distance: float = navai.setting(4.0, 0, 100, unit="m", doc="How close it comes in combat.")

    left_at = navai.column("float64", (0, 0, 0))  # Where it left its route.
    looked_for = navai.column("float64")
    next_shot_at = navai.column("float64")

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
        return (agents.awareness > level) & (agents.time_unseen <= agents.time_in_state)

    @investigating.to(returning)
    def gave_up(self, agents: Agents) -> Mask:
        done: Mask = (agents.looked_for >= self.settings.investigation_time - 1e-9) & (agents.looked_for > 0)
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
        agents.looked_for = 0
        agents.move_to(agents.last_known_position)

    @investigating.during
    def search(self, agents: Agents, dt: float) -> None:
        tracking = agents.time_unseen <= self.settings.agent.tracking_time
        if len(chasing := agents[tracking]):
            self.go_and_look(chasing)
            chasing.look_at(chasing.last_known_position)
        there = _got_there(agents) & ~tracking
        agents[~there & ~tracking].look_ahead()
        if len(looking := agents[there]):
            looking.looked_for += dt
            # One whole turn in the time that it has.
            angle = min(2 * np.pi * dt / max(self.settings.investigation_time, dt), 1.5)
            x, y, z = looking.facing.T
            looking.face(np.stack([x * np.cos(angle) + z * np.sin(angle), y, z * np.cos(angle) - x * np.sin(angle)], 1))

    @returning.on_enter
    def walk_back(self, agents: Agents) -> None:
        agents.look_ahead()
        agents.move_to(agents.left_at)

    @returning.on_exit
    def face_the_old_way(self, agents: Agents) -> None:
        posted = agents[~agents.has_patrol & _got_there(agents)]
        posted.face(posted.origin_facing)

    @in_combat.during
    def fight(self, agents: Agents, dt: float) -> None:
        if not (known := agents.has_target).all():
            # The alarm is up, so one that has lost track of its enemy is told where the nearest is.
            lost, enemies = agents[~known], agents[~known].nearest_enemy
            lost[~enemies.exists].stop()
            self._engage(lost[enemies.exists], enemies[enemies.exists], dt)
        fighters = agents[known]
        self._engage(fighters, fighters.target, dt)

    def _engage(self, agents: Agents, enemies: Agents, dt: float) -> None:
        if not len(agents):
            return
        settings = self.settings
        clear, distance = agents.sees_target & agents.can_shoot(enemies), agents.distance_to(enemies)
        holding = clear & (distance <= settings.holding_distance)
        agents.look_at(enemies)
        agents[holding].stop()
        agents[~holding].follow(enemies[~holding])
        aiming = clear & (distance <= settings.weapon.range)
        self._fire(agents[aiming], enemies[aiming], dt)

    def _fire(self, agents: Agents, enemies: Agents, dt: float) -> None:
        # Shots fall on turns. Counting from when each was due keeps the rate, even one of several shots a turn.
        weapon, now = self.settings.weapon, agents.world.time
        agents[agents.next_shot_at < now - dt].next_shot_at = now
        while (due := agents.next_shot_at <= now + 1e-9).any():
            agents[due].shoot(enemies[due], weapon, self.settings.agent.damage)
            agents[due].next_shot_at += 1 / weapon.rate


def _got_there(agents: Agents) -> Mask:
    """Whether each has got as far as it will."""
    return agents.finished_moving | np.equal(agents.move_status, MoveStatus.STUCK)
