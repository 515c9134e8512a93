"""The leaves that a gunfighter's tree is made from."""

import math

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, MoveStatus, Stance, tactics
from navai.tree import FAILURE, RUNNING, SUCCESS, Status

Mask = NDArray[np.bool_]
Statuses = NDArray[np.integer]

_RETRY = 2.0  # Seconds before it looks for cover again, when there was none or no way to shoot from it.
_DRIFT = 0.1  # Metres from its claim at which one that stands claims afresh.
_SEEKING_SHARE = 6  # One in this many may look for cover, or for a flank, on a turn.


def _sight() -> navai.StanceVision:
    return navai.StanceVision(horizontal_angle=90, vertical_angle=150, range=30, radius=2)


def _earliest(wanted: Mask, times: NDArray[np.float64], count: int) -> Mask:
    """Up to `count` of those that are wanted, by their times."""
    if len(rows := wanted.nonzero()[0]) <= count:
        return wanted.copy()
    chosen = np.zeros(len(wanted), np.bool_)
    chosen[rows[np.argsort(times[rows], kind="stable")[:count]]] = True
    return chosen


class Fighter(navai.AgentBehaviour):
    """Leaves for behaviour trees, with the settings and columns that they use. Subclass it, and give it a `tree`.

    Every leaf but `has_enemy`, `engaged` and `stand_down` is for agents that have an enemy, so put it under `engaged`.
    """

    class Settings(navai.Settings):
        vision: navai.VisionSettings = navai.VisionSettings(crouch=_sight(), walk=_sight(), run=_sight(), rays_needed=3)
        agent: navai.AgentSettings = navai.AgentSettings(health=50, damage=6, speed=3, replan_interval=0.4)
        weapon: navai.WeaponSettings = navai.WeaponSettings(hitscan=True, rate=1 / 1.4, spread=3.4, range=30, noise=30)
        engage_distance: float = navai.setting(30.0, 0, 1000, unit="m", doc="It is idle while enemies are beyond this.")
        holding_distance: float = navai.setting(11.0, 0.1, 1000, unit="m", doc="The range that it fights at.")
        holding_slack: float = navai.setting(1.5, 0, 100, unit="m", doc="How far from that range it will stand.")
        replan_distance: float = navai.setting(
            2.5, 0, 100, unit="m", doc="It replans if a hidden enemy moves this far."
        )
        flank_chance: float = navai.setting(0.3, 0, 1, doc="How often it goes round the side of a hidden enemy.")
        flank_interval: float = navai.setting(6.0, 0, 600, unit="s", doc="The least time between chances to flank.")
        hurt_below: float = navai.setting(1.0, 0, 1, doc="It takes cover with less than this share of its health.")
        hide_time: float = navai.setting(1.5, 0, 600, unit="s", doc="How long it stays in cover.")
        peek_time: float = navai.setting(1.5, 0, 600, unit="s", doc="How long it stays out to shoot.")

    senses = False
    replan_at = navai.column("float64")
    planned_for = navai.column("float64", (0, 0, 0))  # Where its enemy was then.
    seek_cover_at = navai.column("float64")
    flank_at = navai.column("float64")
    had_line = navai.column("bool")

    def enemies(self, agents: Agents) -> Agents:
        """Whom each one fights. Override it to choose otherwise."""
        return agents.nearest_enemy

    # Conditions.

    def has_enemy(self, agents: Agents) -> Mask:
        """Whether it has one at all, however far away."""
        return self.enemies(agents).exists

    def engaged(self, agents: Agents) -> Mask:
        """Whether its enemy is near, and can be shot at or walked to."""
        enemies = self.enemies(agents)
        if not (engaged := enemies.exists).all():
            engaged = np.array(engaged)
            engaged[engaged.copy()] = self.engaged(agents[engaged]) if engaged.any() else False
            return engaged
        near: Mask = agents.distance_to(enemies) <= self.settings.engage_distance
        if not near.any() or (clear := agents.can_shoot(enemies))[near].all():
            return near
        within_reach: Mask = clear | agents.world.mesh.are_reachable(agents.position, enemies.position)
        return near & within_reach

    def has_line(self, agents: Agents) -> Mask:
        """Whether it sees its enemy, and has a clear shot."""
        enemies = self.enemies(agents)
        clear: Mask = agents.can_shoot(enemies)
        return clear & agents.can_see(enemies) if clear.any() else clear

    def on_target(self, agents: Agents) -> Mask:
        """Whether it had a line at its last `aim_and_fire`. Unlike `has_line`, it casts no rays."""
        had: Mask = agents.had_line
        return had

    def hurt(self, agents: Agents) -> Mask:
        """Whether its health is under `hurt_below`."""
        low: Mask = agents.health < self.settings.hurt_below * self.settings.agent.health
        return low

    def found_cover(self, agents: Agents) -> Mask:
        """Claim a spot out of its enemy's line of fire. Of several that are hurt at once, some wait a turn or two."""
        due = agents.seek_cover_at
        found = _earliest(due <= agents.world.time, due, math.ceil(len(agents) / _SEEKING_SHARE))
        if found.any():
            seeking = agents[found]
            found[found.copy()] = luck = tactics.find_cover(seeking, self.enemies(seeking))
            seeking[~luck].seek_cover_at = agents.world.time + _RETRY
        return found

    def found_peek(self, agents: Agents) -> Mask:
        """Claim the nearest spot to shoot from."""
        found: Mask = tactics.find_firing_position(agents, self.enemies(agents))
        agents[~found].seek_cover_at = agents.world.time + _RETRY
        return found

    def found_flank(self, agents: Agents) -> Mask:
        """Now and then, claim a spot to its enemy's side."""
        world, settings = agents.world, self.settings
        found = _earliest(agents.flank_at <= world.time, agents.flank_at, math.ceil(len(agents) / _SEEKING_SHARE))
        if not found.any():
            return found
        agents[found].flank_at = world.time + settings.flank_interval
        found[found.copy()] = world.random.random(found.sum()) < settings.flank_chance
        if len(going := agents[found]):
            found[found.copy()] = tactics.find_flank(going, self.enemies(going), distance=settings.holding_distance)
        return found

    # Deeds, for `do`, `on_enter` and `on_exit`.

    def aim_and_fire(self, agents: Agents) -> None:
        """Turn to its enemy, and shoot if it has a line."""
        enemies = self.enemies(agents)
        agents.look_at(enemies)
        agents.had_line = firing = self.has_line(agents)
        if firing.any():
            agents[firing].fire_at(enemies[firing], self.settings.weapon, self.settings.agent.damage)

    def stand_down(self, agents: Agents) -> None:
        """Stop, and give up its spot."""
        agents.stop()
        agents.look_ahead()
        agents.release_claim()

    def crouch(self, agents: Agents) -> None:
        """Get down."""
        agents.stance = Stance.CROUCH

    def stand_up(self, agents: Agents) -> None:
        """Get up."""
        agents.stance = Stance.WALK

    # Actions.

    def hold_range(self, agents: Agents, dt: float) -> Status:
        """Advance, back off or stand, to stay at `holding_distance`. It never finishes."""
        enemies, settings = self.enemies(agents), self.settings
        distances = agents.distance_to(enemies)
        far = distances > settings.holding_distance + settings.holding_slack
        near = distances < settings.holding_distance - settings.holding_slack
        moved = ~(np.square(agents.claimed_point - agents.position).sum(axis=1) < _DRIFT**2)  # Or it has no claim.
        agents[far | near | moved].release_claim()
        if (standing := ~far & ~near).any():
            agents[standing].stop()
        if len(claiming := agents[standing & moved]):
            claiming.claim(claiming.position)  # So that others choose somewhere else.
        if far.any():
            agents[far].follow(enemies[far])
        if len(backing := agents[near]):
            backing.steer(-backing.facing * backing.max_speed[:, None])
        return RUNNING

    def reposition(self, agents: Agents, dt: float) -> Status:
        """Make for a spot with a clear shot, or for the enemy if none is near. It never finishes."""
        enemies, settings, now = self.enemies(agents), self.settings, agents.world.time
        due = (agents.replan_at <= now + 1e-9) | (enemies.distance_to(agents.planned_for) >= settings.replan_distance)
        if due.any():
            # No more than must on each turn for all to keep their interval, so that they do not all plan on one.
            turns = max(settings.agent.replan_interval / max(dt, 1e-3), 1)
            due = _earliest(due, agents.replan_at, math.ceil(len(agents) / turns - 1e-6))
            agents, enemies = agents[due], enemies[due]
            agents.replan_at, agents.planned_for = now + settings.agent.replan_interval, enemies.position
            found = tactics.find_firing_position(agents, enemies, distance=settings.holding_distance)
            agents[found].move_to(agents[found].claimed_point)
            if len(chasing := agents[~found]):
                chasing.release_claim()
                chasing.follow(enemies[~found])
        return RUNNING

    def go_to_claim(self, agents: Agents, dt: float) -> Statuses:
        """Walk to the spot that it has claimed. It fails if there is none, or it cannot get there."""
        claimed = agents.has_claim
        going = agents[claimed]
        going.move_to(going.claimed_point)
        status = agents.move_status
        failed = ~claimed | (status == MoveStatus.STUCK.value) | (status == MoveStatus.UNREACHABLE.value)
        return np.where(failed, FAILURE, np.where(agents.finished_moving, SUCCESS, RUNNING))

    def stay_hidden(self, agents: Agents, dt: float) -> Statuses:
        """Wait, and fail as soon as its enemy has a shot at it."""
        return np.where(self.enemies(agents).can_shoot(agents), FAILURE, RUNNING)

    # Durations, for `wait`.

    def hide_time(self, agents: Agents) -> float:
        """Seconds in cover."""
        return float(self.settings.hide_time)

    def peek_time(self, agents: Agents) -> float:
        """Seconds out of it."""
        return float(self.settings.peek_time)
