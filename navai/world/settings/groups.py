"""The groups of settings that the world itself acts on."""

import math
from typing import Self

import numpy as np
from numpy.typing import NDArray

from navai import portable
from navai.world.settings.base import Settings, setting


class StanceVision(Settings):
    """How a target in one stance is seen."""

    horizontal_angle: float = setting(75.0, 0, 179, unit="degrees", doc="The frustum's full width.")
    vertical_angle: float = setting(75.0, 0, 179, unit="degrees", doc="The frustum's full height.")
    range: float = setting(20.0, 0, 1000, unit="m", doc="How far the frustum reaches.")
    radius: float = setting(1.0, 0, 100, unit="m", doc="Within this, a target is noticed from any side.")


class VisionSettings(Settings):
    """Sight and the detection meter. The frustum is chosen by the target's stance."""

    crouch: StanceVision = StanceVision(horizontal_angle=60, vertical_angle=60, range=15, radius=0.5)
    walk: StanceVision = StanceVision()
    run: StanceVision = StanceVision(horizontal_angle=90, vertical_angle=90, range=30, radius=2)
    radius_height: float = setting(2.0, 0, 100, unit="m", doc="How high the radius reaches above the observer's feet.")
    rays_needed: int = setting(1, 1, 3, doc="How many of head, chest and waist must be in clear sight.")
    near_detection_time: float = setting(0.5, 0.01, 600, unit="s", doc="Time to fill the meter at point-blank range.")
    far_detection_time: float = setting(5.0, 0.01, 600, unit="s", doc="Time to fill the meter at full range.")
    drain_time: float = setting(8.0, 0.01, 600, unit="s", doc="Time for a full meter to empty.")

    @classmethod
    def classic(cls) -> Self:
        """A preset in which a crouching target is seen from further off than a walking one."""
        return cls(
            crouch=StanceVision(radius=0.5),
            walk=StanceVision(horizontal_angle=60, vertical_angle=60, range=15),
        )


class HearingSettings(Settings):
    """Noises, alerts and footsteps. Every radius is a walking distance."""

    sensitivity: float = setting(1.0, 0, 100, doc="Multiplies the radius of every sound. At 0 it is deaf.")
    through_door: float = setting(0.5, 0, 1, doc="The share of a sound's radius that is left behind a shut door.")
    noise_suspicion: float = setting(0.6, 0, 1, doc="What one noise adds to the meter.")
    most_suspicion: float = setting(0.9, 0.01, 0.99, doc="How full anything but the sight of an enemy makes a meter.")
    crouch_footsteps: float = setting(0.0, 0, 100, unit="m", doc="How far a crouching enemy's footsteps carry.")
    walk_footsteps: float = setting(1.5, 0, 100, unit="m", doc="How far a walking enemy's footsteps carry.")
    run_footsteps: float = setting(8.0, 0, 100, unit="m", doc="How far a running enemy's footsteps carry.")
    footstep_time: float = setting(1.5, 0.01, 600, unit="s", doc="Footsteps raise a meter at the rate of one in this.")


class AgentSettings(Settings):
    """The body and the memory. Changing one changes it for all the behaviour's agents."""

    health: float = setting(100.0, 1, 1e6, doc="Health on spawning.")
    damage: float = setting(15.0, 0, 1e6, doc="Health that one hit takes.")
    speed: float = setting(2.0, 0, 100, unit="m/s", doc="Top speed.")
    acceleration: float = setting(10.0, 0.01, 1000, unit="m/s2", doc="How quickly it speeds up, slows and corners.")
    turn_rate: float = setting(229.0, 0, 10_000, unit="degrees/s", doc="How quickly it turns to face.")
    time_gap: float = setting(0.0, 0, 10, unit="s", doc="Time kept behind whoever is ahead. At 0 it presses on.")
    replan_interval: float = setting(0.3, 0, 60, unit="s", doc="The least time between routes to a moving goal.")
    think_interval: float = setting(0.1, 0, 60, unit="s", doc="Time between its turns to sense and think.")
    reaction_delay: float = setting(0.5, 0, 60, unit="s", doc="How long the meter holds after sight is lost.")
    tracking_time: float = setting(1.0, 0, 60, unit="s", doc="How long it still knows where a hidden target is.")
    memory_time: float = setting(
        5.0, 0, 600, unit="s", doc="A target unseen this long is forgotten, once its meter is empty."
    )


class WeaponSettings(Settings):
    """A gun."""

    hitscan: bool = setting(False, doc="Whether a shot lands at once, within `range`, instead of flying.")
    friendly_fire: bool = setting(False, doc="Whether shots hit the shooter's friends, instead of passing through.")
    projectile_size: float = setting(0.1, 0, 10, unit="m", doc="A projectile's diameter.")
    projectile_speed: float = setting(100.0, 0.1, 10_000, unit="m/s", doc="A projectile's speed.")
    rate: float = setting(2.0, 0.01, 100, unit="1/s", doc="Shots a second.")
    spread: float = setting(1.0, 0, 90, unit="degrees", doc="The full angle of the cone that shots fall in.")
    range: float = setting(6.0, 0, 1000, unit="m", doc="It fires at targets within this.")
    noise: float = setting(0.0, 0, 1000, unit="m", doc="How far enemies hear a shot. Zero is silent.")
    lead: bool = setting(False, doc="Whether it aims where a moving target will be.")
    gravity: float = setting(0.0, 0, 1000, unit="m/s2", doc="Above zero, a projectile flies in an arc, over cover.")
    fuse: float = setting(0.0, 0, 600, unit="s", doc="Above zero, a projectile bounces until this time is up.")
    bounce: float = setting(0.3, 0, 1, doc="The share of its speed into a surface that it leaves with.")
    blast_radius: float = setting(0.0, 0, 1000, unit="m", doc="Above zero, a shot does its damage by exploding.")


class MeleeSettings(Settings):
    """A blow."""

    reach: float = setting(0.4, 0, 10, unit="m", doc="How far past its own body a blow lands.")
    wind_up: float = setting(0.4, 0, 10, unit="s", doc="Time from contact to the blow.")
    cooldown: float = setting(1.0, 0, 60, unit="s", doc="Time from a blow to the next wind-up.")
    arc: float = setting(0.0, 0, 360, unit="degrees", doc="Above zero, it sweeps this angle, and can be side-stepped.")


class CrowdSettings(Settings):
    """How a world's agents plan and get past each other."""

    decision_interval: float = setting(0.1, 0, 1, unit="s", doc="Time between an agent's choices of heading.")
    replan_after: float = setting(2.0, 0.1, 600, unit="s", doc="Time without progress before an agent plans again.")
    squeeze_after: float = setting(4.0, 0, 600, unit="s", doc="Time without progress before it squeezes past others.")
    stuck_after: float = setting(7.0, 0.1, 600, unit="s", doc="Time without progress before it reports being stuck.")
    planning_rate: int = setting(
        200_000, 1000, 10**10, unit="edges/s", doc="Route searching allowed, however few agents there are."
    )
    planning_rate_per_agent: int = setting(
        80, 0, 10**6, unit="edges/s", doc="What each agent adds to that. Beyond 10,000, each adds an eighth as much."
    )


def pack_vision(vision: VisionSettings, agent: AgentSettings) -> NDArray[np.float32]:
    """The core's `Vision` structure."""
    values: list[float] = []
    for stance in (vision.crouch, vision.walk, vision.run):
        halves = (portable.tan(math.radians(angle) / 2) for angle in (stance.horizontal_angle, stance.vertical_angle))
        values += [*halves, stance.range, stance.radius]
    values += [vision.radius_height, vision.rays_needed, vision.near_detection_time, vision.far_detection_time]
    values += [vision.drain_time, agent.reaction_delay, agent.tracking_time, agent.memory_time]
    return np.array(values, np.float32)


def pack_hearing(hearing: HearingSettings) -> NDArray[np.float32]:
    """The core's `Hearing` structure."""
    footsteps = hearing.crouch_footsteps, hearing.walk_footsteps, hearing.run_footsteps
    radii = (radius * hearing.sensitivity for radius in footsteps)
    return np.array([*radii, hearing.footstep_time, hearing.through_door, hearing.most_suspicion], np.float32)
