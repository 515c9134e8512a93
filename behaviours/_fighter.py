"""The leaves that a gunfighter's tree is made from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, Stance, tactics
from navai.behaviours._squad import can_pin, covering, peeking_places
from navai.tree import FAILURE, RUNNING, Status

Mask = NDArray[np.bool_]
Statuses = NDArray[np.integer]

_RETRY = 2.0  # Seconds before it looks for cover again, when there was none or no way to shoot from it.
_ROUSED_FOR = 10.0  # Seconds for which pain keeps it fighting an enemy beyond `engage_distance`.
_PATIENCE = 5.0  # Seconds for which it fights on without a shot, as when it ducks, at one that it cannot walk to.
_FLUSHED_FOR = 5.0  # Seconds for which it stands and fights, once it has been made to leave its cover.
_THROWING = 0.6  # Seconds.
_STEP_BACK = 1.0  # Metres that it looks behind it, before it backs off.
_SEEKING_SHARE = 1 / 6  # Of a group, who may look for cover, or for a flank, on one turn.


def _sight() -> navai.StanceVision:
    return navai.StanceVision(horizontal_angle=90, vertical_angle=150, range=30, radius=2)


def _among(chosen: Mask, rule: Callable[[Agents, Agents], Mask], agents: Agents, enemies: Agents) -> Mask:
    """Those of the chosen for whom a rule holds. The rest are not asked."""
    holds = np.zeros(len(agents), np.bool_)
    holds[chosen] = rule(agents[chosen], enemies[chosen])
    return holds


def _on_its_claim(agents: Agents) -> Mask:
    return np.linalg.norm(agents.claimed_point - agents.ground_position, axis=1) < agents.radius / 4


def _by_size(agents: Agents, query: Callable[..., NDArray[Any]], goals: NDArray[np.float64]) -> NDArray[Any]:
    """Ask the navmesh about the way from each agent to a goal, on the ground for its size."""
    starts, sizes = agents.ground_position, agents.world.mesh.sizes
    answers = np.array(query(starts, goals, size=None))
    for size in list(sizes)[1:]:
        own = agents.size_name == size
        answers[own] = query(starts[own], goals[own], size=size)
    return answers


def _can_walk_to(agents: Agents, enemies: Agents) -> Mask:
    return _by_size(agents, agents.world.mesh.are_reachable, enemies.ground_position)


def _is_barred(agents: Agents, enemies: Agents) -> Mask:
    """Whether it cannot walk straight to its enemy."""
    mesh = agents.world.mesh
    return ~_by_size(agents, lambda *ends, size: mesh.walk_lines(*ends, size=size).clear, enemies.ground_position)


def _is_pinned(agents: Agents, enemies: Agents) -> Mask:
    """Whether a step back would be into a wall, or out of sight of its enemy."""
    if not len(agents):
        return np.zeros(0, np.bool_)
    world, here, away = agents.world, agents.ground_position, (agents.position - enemies.position) * (1, 0, 1)
    away *= _STEP_BACK / np.linalg.norm(away, axis=1, keepdims=True).clip(1e-6)
    step = np.nan_to_num(_by_size(agents, world.mesh.slide_points, here + away) - here)  # On a link there is no ground.
    eyes = np.repeat(agents.eye_position + step, 3, axis=0)
    lines = enemies.sight_points.reshape(-1, 3) - eyes
    lines[~lines.any(axis=1), 1] = 1e-6  # A ray needs a direction.
    hidden = world.raycasts(eyes, lines, np.linalg.norm(lines, axis=1), agents=False).hit.reshape(-1, 3).any(axis=1)
    return hidden | ((step * away).sum(axis=1) < _STEP_BACK * _STEP_BACK / 4)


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
        suppress: bool = navai.setting(False, doc="Whether half of a squad pins a hidden enemy while the rest advance.")
        bound_time: float = navai.setting(3.0, 0.1, 600, unit="s", doc="Time until those two halves swap.")
        grenade_after: float = navai.setting(
            0.0, 0, 600, unit="s", doc="How long an enemy hides in one place before it gets a grenade. Zero is never."
        )
        grenade_damage: float = navai.setting(60.0, 0, 1e6, doc="Health that a grenade takes at its centre.")
        grenade: navai.WeaponSettings = navai.WeaponSettings(
            gravity=9.8, fuse=2.5, blast_radius=5, projectile_speed=20, range=25, rate=1, spread=4
        )

    senses = False
    leaves_hazards = True
    replan_at = navai.Timer()
    planned_for = navai.column("float64", (0, 0, 0))  # Where its enemy was then.
    seek_cover_at = navai.Timer()
    flank_at = navai.Timer()
    had_shot_at = navai.Timer()
    had_line = navai.column("bool")
    suppressing = navai.column("bool")
    enemy_hid_at = navai.Timer()
    enemy_hid_in = navai.column("float64", (np.inf, 0, 0))

    def enemies(self, agents: Agents) -> Agents:
        """Whom each one fights. Override it to choose otherwise."""
        return agents.enemy

    # Conditions.

    def has_enemy(self, agents: Agents) -> Mask:
        """Whether it has one at all, however far away."""
        return self.enemies(agents).exists

    def engaged(self, agents: Agents) -> Mask:
        """Whether it has just been hurt; or its enemy is near, and it hides, can walk there or lately had a shot."""
        enemies, limit = self.enemies(agents), self.settings.engage_distance

        def is_near(ours: Agents, theirs: Agents) -> Mask:
            return ours.distance_to(theirs) <= limit

        engaged = enemies.exists & (agents.time_unhurt <= _ROUSED_FOR)
        near = _among(enemies.exists & ~engaged, is_near, agents, enemies)
        shooting = _among(near, Agents.can_shoot, agents, enemies)
        self.had_shot_at.start(agents[shooting])
        hiding = (agents.stance == Stance.CROUCH) & agents.has_claim
        engaged |= near & (hiding | (self.had_shot_at.since(agents) <= _PATIENCE))
        engaged |= _among(near & ~engaged, _can_walk_to, agents, enemies)
        if (far := enemies.exists & ~engaged & ~near).any():  # One that is a longer walk away may still be near.
            others = agents.nearest_enemy
            engaged |= _among(_among(far & others.exists, is_near, agents, others), _can_walk_to, agents, others)
        return engaged

    def has_line(self, agents: Agents) -> Mask:
        """Whether it sees its enemy, and has a clear shot."""
        enemies = self.enemies(agents)
        return agents.can_shoot(enemies) & agents.can_see(enemies)

    def on_target(self, agents: Agents) -> Mask:
        """Whether it had a line at its last `aim_and_fire`. Unlike `has_line`, it casts no rays."""
        return agents.had_line

    def hurt(self, agents: Agents) -> Mask:
        """Whether its health is under `hurt_below`."""
        return agents.health < self.settings.hurt_below * self.settings.agent.health

    def found_cover(self, agents: Agents) -> Mask:
        """Claim a spot out of its enemy's line of fire. Of several that are hurt at once, some wait a turn or two."""
        seeking = self.seek_cover_at.take_turns(agents, _SEEKING_SHARE) & ~agents.holds_position
        found = _among(seeking, tactics.find_cover, agents, self.enemies(agents))
        self.seek_cover_at.start(agents[seeking & ~found], _RETRY)
        return found

    def found_peek(self, agents: Agents) -> Mask:
        """Claim the nearest spot to shoot from."""
        found = tactics.find_firing_position(agents, self.enemies(agents))
        self.seek_cover_at.start(agents[~found], _RETRY)
        return found

    def found_flank(self, agents: Agents) -> Mask:
        """Now and then, claim a spot to its enemy's side."""
        settings, going = self.settings, self.flank_at.take_turns(agents, _SEEKING_SHARE)
        going &= ~agents.holds_position & ~agents.suppressing
        self.flank_at.start(agents[going], settings.flank_interval)
        going[going] = agents.world.random.random(going.sum()) < settings.flank_chance
        find = partial(tactics.find_flank, distance=settings.holding_distance)
        return _among(going, find, agents, self.enemies(agents))

    # Deeds, for `do`, `on_enter` and `on_exit`.

    def aim_and_fire(self, agents: Agents) -> None:
        """Turn to its enemy, and shoot if it has a line. With none it may be set to throw a grenade or suppress."""
        enemies = self.enemies(agents)
        agents.look_at(enemies)
        agents.had_line = firing = self.has_line(agents)
        if self.settings.grenade_after:
            self._flush_out(agents, enemies)
        agents.suppressing = False
        if self.settings.suppress:
            self._pin_down(agents, enemies)
        firing = firing & agents.exists & enemies.exists  # A hook may have despawned whoever those hit.
        agents[firing].fire_at(enemies[firing], self.settings.weapon, self.settings.agent.damage)

    def _flush_out(self, agents: Agents, enemies: Agents) -> None:
        """One of those who share an enemy throws, and then all wait afresh."""
        settings = self.settings
        moved = np.linalg.norm(enemies.position - agents.enemy_hid_in, axis=1) > settings.replan_distance
        seen = moved | np.isin(enemies.id, enemies.id[agents.had_line])
        agents[seen].enemy_hid_in = enemies[seen].position
        self.enemy_hid_at.start(agents[seen])
        ready = (self.enemy_hid_at.since(agents) >= settings.grenade_after) & (agents.stance != Stance.CROUCH)
        served = set()
        for agent, enemy in zip(agents[ready], enemies[ready], strict=True):
            if enemy.id not in served and agent.fire_at(enemy, settings.grenade, settings.grenade_damage):
                served.add(enemy.id)
                agent.emit("throw", _THROWING)
        self.enemy_hid_at.start(agents[np.isin(enemies.id, list(served))], settings.grenade.fuse)

    def _pin_down(self, agents: Agents, enemies: Agents) -> None:
        settings = self.settings
        chosen = covering(agents, enemies, int(agents.world.time / settings.bound_time))
        chosen &= ~agents.had_line & (agents.stance != Stance.CROUCH)
        agents.suppressing = pinning = _among(chosen, partial(can_pin, within=settings.weapon.range), agents, enemies)
        agents[pinning].fire_at(peeking_places(enemies[pinning]), settings.weapon, settings.agent.damage)

    def stand_down(self, agents: Agents) -> None:
        """Stop, and give up its spot. It does not hide again at once, or it would bob as enemies fall and come."""
        self.seek_cover_at.start(agents[agents.has_claim], _FLUSHED_FOR)
        agents.stop()
        agents.look_ahead()
        agents.release_claim()
        agents.suppressing = False

    def crouch(self, agents: Agents) -> None:
        """Get down."""
        agents.stance = Stance.CROUCH

    def stand_up(self, agents: Agents) -> None:
        """Get up."""
        agents.stance = Stance.WALK

    # Actions.

    def hold_range(self, agents: Agents, dt: float) -> Status:
        """Advance, back off or stand, to stay at `holding_distance`. It never finishes."""
        distance, slack = self.settings.holding_distance, self.settings.holding_slack
        enemies = self.enemies(agents)
        # The way to an enemy can lead out of sight of it, and then it would turn back for a shot, again and again.
        barred = _among(agents.distance_to(enemies) > distance + slack, _is_barred, agents, enemies)
        if barred.any():
            self.reposition(agents[barred], dt)
            agents, enemies = agents[~barred], enemies[~barred]
        nearest = max(distance - slack, 0)
        pinned = _among(agents.distance_to(enemies) < nearest, _is_pinned, agents, enemies)
        agents[~pinned].engage(enemies[~pinned], None, distance=(nearest, distance + slack))
        agents[pinned].engage(enemies[pinned], None, distance=distance + slack)
        agents[~agents.finished_moving].release_claim()
        settling = agents[agents.finished_moving & ~_on_its_claim(agents)]
        settling.claim(settling.ground_position)  # So that others choose somewhere else.
        return RUNNING

    def reposition(self, agents: Agents, dt: float) -> Status:
        """Make for a spot with a clear shot, or for the enemy if none is near. It never finishes."""
        if (staying := agents.holds_position | agents.suppressing).any():
            agents[staying].stop()
            agents = agents[~staying]
        enemies, settings, interval = self.enemies(agents), self.settings, self.settings.agent.replan_interval
        moved = enemies.distance_to(agents.planned_for) >= settings.replan_distance
        due = self.replan_at.take_turns(agents, dt / max(interval, dt), also=moved)
        # The way to a spot can lead away from it, so far that it would not be found again.
        due &= moved | agents.task_done | (agents.goal != agents.claimed_point).any(axis=1)
        agents, enemies = agents[due], enemies[due]
        self.replan_at.start(agents, interval)
        agents.planned_for = enemies.position
        found = tactics.find_firing_position(agents, enemies, distance=settings.holding_distance)
        agents[found].move_to(agents[found].claimed_point)
        agents[~found].release_claim()
        agents[~found].follow(enemies[~found])
        return RUNNING

    def go_to_claim(self, agents: Agents, dt: float) -> Statuses:
        """Walk to the spot that it has claimed. It fails if there is none, or it cannot get there."""
        going = agents[agents.has_claim]
        going.move_to(going.claimed_point)
        return np.where(agents.has_claim, agents.task_status, FAILURE)

    def stay_hidden(self, agents: Agents, dt: float) -> Statuses:
        """Wait, and fail as soon as its enemy has a shot at it."""
        exposed = self.enemies(agents).can_shoot(agents)
        self.seek_cover_at.start(agents[exposed], _FLUSHED_FOR)
        return np.where(exposed, FAILURE, RUNNING)

    # Durations, for `wait`.

    def hide_time(self, agents: Agents) -> float:
        """Seconds in cover."""
        return float(self.settings.hide_time)

    def peek_time(self, agents: Agents) -> float:
        """Seconds out of it."""
        return float(self.settings.peek_time)
