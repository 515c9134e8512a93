"""The task's settings."""

import navai


class SneakSettings(navai.Settings):
    """The keyword arguments of the learning environments. Lengths are for an agent 1.8 m tall, and scale with it."""

    guards: int = navai.setting(4, 0, 1000, doc="How many patrol a level or a navmesh. A scenario has its own.")
    start: tuple[float, float, float] | None = navai.setting(None, doc="By default, where the player starts.")
    goal: tuple[float, float, float] | None = navai.setting(None, doc="By default [spawn=goal], or somewhere far.")
    goal_radius: float = navai.setting(1.0, 0.1, 100, unit="m", doc="How near a walk counts as having arrived.")
    step_time: float = navai.setting(0.2, 0.01, 2, unit="s", doc="Simulated time for each action.")
    time_limit: float = navai.setting(120.0, 0.01, 86_400, unit="s", doc="When an episode is truncated.")
    rays: int = navai.setting(16, 1, 360, doc="How many range rays there are.")
    ray_range: float = navai.setting(10.0, 0.1, 1000, unit="m", doc="How far they reach.")
    guards_observed: int = navai.setting(4, 0, 64, doc="How many of the nearest guards are described.")
    guard_range: float = navai.setting(30.0, 0.1, 1000, unit="m", doc="How far away a guard can be observed.")
    goal_reward: float = navai.setting(1.0, doc="For arriving.")
    detection_reward: float = navai.setting(-1.0, doc="For being detected, or killed.")
    progress_reward: float = navai.setting(1.0, doc="Shared out along the way, and taken back for going backwards.")
    time_reward: float = navai.setting(-0.2, doc="Shared out over the time limit.")
    frame_size: int = navai.setting(480, 100, 4000, unit="pixels", doc="The longer side of a rendered frame.")
