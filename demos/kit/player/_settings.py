"""The figures that decide how the player feels."""

import navai
from navai import setting


class PlayerSettings(navai.Settings):
    """How the player moves and sees. All can be changed during play."""

    walk_speed: float = setting(5.0, 0.1, 20, unit="m/s", doc="Speed upright.")
    crouch_speed: float = setting(2.0, 0.1, 20, unit="m/s", doc="Speed crouched.")
    sprint_speed: float = setting(7.5, 0.1, 20, unit="m/s", doc="Speed sprinting, which is only forwards.")
    acceleration: float = setting(40.0, 1, 500, unit="m/s²", doc="How quickly speed is gained on the ground.")
    braking: float = setting(65.0, 1, 500, unit="m/s²", doc="How quickly it is lost.")
    air_control: float = setting(14.0, 0, 500, unit="m/s²", doc="How strongly a jump can be steered.")
    air_drag: float = setting(2.0, 0, 100, unit="m/s²", doc="How quickly speed beyond a sprint is lost in the air.")

    gravity: float = setting(20.0, 1, 100, unit="m/s²", doc="Twice the Earth's, or jumps seem to float.")
    fall_speed: float = setting(40.0, 1, 200, unit="m/s", doc="The fastest fall.")
    jump_height: float = setting(1.0, 0, 5, unit="m", doc="How high the feet rise if the button is held.")
    jump_cut: float = setting(0.5, 0, 1, doc="The share of upward speed kept if the button is let go early.")
    ledge_grace: float = setting(0.1, 0, 1, unit="s", doc="How long after leaving the ground a jump still fires.")
    jump_memory: float = setting(0.08, 0, 1, unit="s", doc="How long before landing a jump is remembered.")

    height: float = setting(1.75, 0.7, 3, unit="m", doc="Of the capsule, upright.")
    crouch_height: float = setting(1.05, 0.7, 3, unit="m", doc="Of the capsule, crouched.")
    brow: float = setting(0.1, 0.05, 0.5, unit="m", doc="From the eye to the top of the capsule.")
    crouch_time: float = setting(0.2, 0.01, 2, unit="s", doc="Time to crouch or to stand.")

    fov: float = setting(68.0, 30, 120, unit="degrees", doc="The view's angle from top to bottom.")
    sprint_fov: float = setting(7.0, 0, 30, unit="degrees", doc="How much wider it is at a sprint.")
    stride: float = setting(1.9, 0.2, 5, unit="m", doc="From one footstep to the next, at a walk.")
    bob: float = setting(0.035, 0, 0.2, unit="m", doc="How far the head drops at each footstep.")
    landing_dip: float = setting(0.02, 0, 0.1, unit="s", doc="Metres that it dips for each m/s of a landing.")


STEALTH = {"walk_speed": 3.0, "crouch_speed": 1.6, "sprint_speed": 5.2, "jump_height": 0.8, "stride": 1.4}
"""Slower figures, for `PlayerSettings(**STEALTH)`."""
