"""The gallery's public."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, Stance
from navai.behaviours import Civilian

Mask = NDArray[np.bool_]

PAINTING, BENCH = "painting", "bench"  # The names of the stations that they use.

_FOR_GOOD = 86_400.0


def _sight(reach: float) -> navai.StanceVision:
    return navai.StanceVision(horizontal_angle=80, vertical_angle=70, range=reach, radius=0.6)


class Visitor(Civilian):
    """The stock civilian, who also looks at paintings, sits on benches, phones the police and does as a gunman says.

    Its `activity` is "look", "sit", "phone", "cower" or "tied" while it does those. It emits "scream" and "phoned".
    """

    class Settings(Civilian.Settings):
        vision: navai.VisionSettings = navai.VisionSettings(
            crouch=_sight(8), walk=_sight(11), run=_sight(14), near_detection_time=0.7, far_detection_time=4
        )
        agent: navai.AgentSettings = navai.AgentSettings(health=30, speed=1.1, time_gap=0.6, think_interval=0.2)
        alarm: float = navai.setting(0.95, 0, 1, doc="The meter's level past which it runs. No noise gets to 0.95.")
        running_speed: float = navai.setting(3.4, 0, 100, unit="m/s", doc="Its speed when fleeing.")
        phone_after: float = navai.setting(3.0, 0, 600, unit="s", doc="How long it runs before it stops to phone.")
        call_time: float = navai.setting(6.0, 0.1, 600, unit="s", doc="How long a call to the police takes.")
        cower_time: float = navai.setting(20.0, 0, 600, unit="s", doc="How long a shout keeps it down.")

    cowed_until = navai.Timer()
    may_phone = navai.column("bool", True)
    way_out = navai.column("float64", (0, 0, 0))

    phoning = navai.State()
    cowering = navai.State()
    tied = navai.State()
    leaving = navai.State()

    # When it changes state. The game puts it in `cowering` and `tied`.

    def calmed_down(self, agents: Agents) -> Mask:
        return np.zeros(len(agents), np.bool_)

    @(Civilian.calm | Civilian.fleeing | phoning).to(leaving)
    def police_are_coming(self, agents: Agents) -> Mask:
        return ~np.asarray(agents.may_phone, np.bool_)

    @Civilian.fleeing.to(phoning)
    def has_got_clear(self, agents: Agents) -> Mask:
        return agents.time_in_state >= float(self.settings.phone_after)

    @cowering.to(Civilian.fleeing)
    def dares(self, agents: Agents) -> Mask:
        return np.asarray(self.cowed_until.is_up(agents))

    # What it does in each.

    def stroll(self, agents: Agents) -> None:
        agents.stance, agents.max_speed = Stance.WALK, self.settings.agent.speed

    @Civilian.calm.during
    def browse(self, agents: Agents, dt: float) -> None:
        """Go on to any painting or bench that is free, but rather to a near one."""
        world = agents.world
        for visitor in agents[agents.task_done | ((agents.task_name == "wander") & agents.finished_moving)]:
            free = [s for s in world.stations if s.name in (PAINTING, BENCH) and len(s.users) < len(s.places)]
            if not free:
                if visitor.task_done:
                    visitor.wander(self.settings.stroll_radius, centre=visitor.origin)
                continue
            walks = np.linalg.norm([station.places[0] - visitor.position for station in free], axis=1)
            visitor.use(free[int(((walks + 4) * world.random.uniform(0.1, 1, len(free)) + 99 * (walks < 2)).argmin())])

    @Civilian.calm.on_exit
    def scream(self, agents: Agents) -> None:
        agents.stop()
        agents.look_ahead()
        agents.emit("scream")

    @phoning.on_enter
    def dial(self, agents: Agents) -> None:
        agents.stop()
        agents.stance = Stance.WALK
        agents.emit("phone", _FOR_GOOD)

    @phoning.during
    def talk(self, agents: Agents, dt: float) -> None:
        done = agents[agents.time_in_state >= self.settings.call_time]
        done.may_phone = False
        done.emit("phoned")

    @cowering.on_enter
    def get_down(self, agents: Agents) -> None:
        agents.stop()
        agents.stance = Stance.CROUCH
        agents.emit("cower", _FOR_GOOD)

    @(phoning | cowering).on_exit
    def break_off(self, agents: Agents) -> None:
        agents.emit("start")

    @tied.on_enter
    def keep_still(self, agents: Agents) -> None:
        agents.emit("tied", _FOR_GOOD)

    @leaving.on_enter
    def run_out(self, agents: Agents) -> None:
        agents.stance, agents.max_speed = Stance.RUN, self.settings.running_speed
        agents.move_to(agents.way_out)
