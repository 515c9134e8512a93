"""The hands of an autoplayer. It writes the same `Controls` as a person, and can do nothing else."""

import math

import numpy as np

import navai
from navai.demos.kit.charts import chart_of
from navai.demos.kit.game import STEP, Game
from navai.demos.kit.interaction import Usable
from navai.demos.kit.player import Button, Controls
from navai.demos.kit.vectors import UP, Vector, angles_of, direction_of, flat, length, unit

_FASTEST_TURN = 420.0  # Degrees a second.
_TURN_GAIN = 12.0  # The share of the angle that is left to turn in a second, so that a turn eases to its end.
_REPLAN_SECONDS, _DRIFT = 1.0, 0.75
_CORNER = 0.3  # Metres from a corner at which to make for the next.
_STUCK_SECONDS, _STUCK_DISTANCE, _WRIGGLE_SECONDS = 0.8, 0.2, 0.4
_AIM_HEIGHT = 0.8  # Of the target's eye.


class Bot:
    """Override `think`, which is called before every step and says what to do in it. Nothing carries over.

    Attributes:
        areas: The filter for its paths, such as to forbid links that only the enemy can take.
        chart: The navmesh that it plans on. By default that has every door open, and no links.
    """

    areas: navai.AreaFilter | None = None
    _gaze: Vector | None

    def __init__(self, game: Game) -> None:
        self.game, self.player, self.chart = game, game.player, chart_of(game.mesh)
        self.random = np.random.default_rng([game.seed, 1])
        self._corners: list[Vector] = []
        self._goal, self._replan_at = np.full(3, np.inf), 0.0
        self._last_place, self._trying_for = self.player.feet, 0.0
        self._wriggle, self._wriggle_until = np.zeros(3), 0.0
        self._clear()

    def think(self) -> None:
        """Call `go_to`, `move`, `look_at`, `shoot_at`, `use`, `hold` and `tap`."""
        raise NotImplementedError

    def controls(self) -> Controls:
        """The input for the next step."""
        self._clear()
        self.think()
        if self._gaze is None and self._heading.any():
            self._gaze = self.player.eye + self._heading
        turn, tilt = (0.0, 0.0) if self._gaze is None else self._angles_to(self._gaze)
        ease = min(_TURN_GAIN * STEP, _FASTEST_TURN * STEP / max(math.hypot(turn, tilt), 1e-9))
        heading = self._unstuck(self._heading)
        forward, right = (length(heading) * axis for axis in self.player.steer(heading))
        return Controls(forward=forward, right=right, turn=ease * turn, tilt=ease * tilt, held=self._held)

    def hold(self, buttons: Button) -> None:
        """Have buttons down in this step."""
        self._held |= buttons

    def tap(self, button: Button) -> None:
        """Press a button anew. If it was down in the last step, it comes up in this one."""
        if button not in self.player.held:
            self._held |= button

    def move(self, direction: Vector, pace: float = 1.0) -> None:
        """Walk in a direction, at a share of full speed. It faces that way too, unless told where to look."""
        self._heading = pace * unit(flat(direction))

    def go_to(self, goal: Vector, *, within: float = 0.4, pace: float = 1.0) -> bool:
        """Walk the navmesh towards a point. Returns whether it is there, or as near as a path leads."""
        feet = self.player.feet
        if length(flat(goal - feet)) <= within and abs(goal[1] - feet[1]) < 1.5:
            return True
        if self.game.time >= self._replan_at or length(goal - self._goal) > _DRIFT:
            self._plan(goal)
        while self._corners and _reached(feet, self._corners[0]):
            del self._corners[0]
        if self._corners:
            self.move(self._corners[0] - feet, pace)
        return not self._corners

    def look_at(self, point: Vector) -> float:
        """Turn towards a point, as fast as a hand can. Returns how far off the aim is now, in degrees."""
        self._gaze = point
        return math.hypot(*self._angles_to(self._gaze))

    def enemy_in_view(self, reach: float = 30.0) -> navai.Agent | None:
        """The nearest living agent of another team, within so many metres, at which it has a clear shot."""
        game, agents = self.game, self.game.world.agents
        others = agents[agents.alive & ~agents.external & (agents.team != game.agent.team)]
        marks = others.position + _AIM_HEIGHT * (others.eye_position - others.position)
        distances = np.linalg.norm(marks - self.player.eye, axis=1)
        seen = np.flatnonzero(game.in_the_open(marks) & (distances < reach))
        return others[int(seen[distances[seen].argmin()])] if len(seen) else None

    def shoot_at(self, enemy: navai.Agent) -> bool:
        """Aim at an agent, and fire once the sights are on it. Returns whether they are."""
        gun, feet = self.game.arsenal.gun, enemy.position
        mark = feet + _AIM_HEIGHT * (enemy.eye_position[1] - feet[1]) * UP
        lead = (enemy.velocity - self.player.velocity) / _TURN_GAIN  # An eased turn trails by this much.
        self.look_at(mark + flat(lead))
        leeway = math.degrees(math.atan2(0.3, length(mark - self.player.eye)))
        on_target = math.hypot(*self._angles_to(mark)) < leeway
        if on_target and gun is not None:
            if gun.automatic:
                self.hold(Button.FIRE)
            elif self.random.random() < 12 * STEP:  # A finger manages about five clicks a second.
                self.tap(Button.FIRE)
        return on_target

    def use(self, thing: Usable, stand_at: Vector | None = None) -> None:
        """Walk up to a thing, aim at it, and press or hold. Call it until the thing has been used."""
        if self.game.interaction.target is thing:
            (self.hold if thing.hold else self.tap)(Button.INTERACT)
        else:
            self.go_to(thing.position - UP if stand_at is None else stand_at, within=0.3)
        if length(thing.position - self.player.eye) < thing.reach + 1:
            self.look_at(thing.position)

    def _clear(self) -> None:
        self._held, self._heading = Button.NONE, np.zeros(3)
        self._gaze = None

    def _angles_to(self, point: Vector) -> tuple[float, float]:
        turn, tilt = self.player.aim(point)
        return turn, tilt - self.game.arsenal.kick

    def _plan(self, goal: Vector) -> None:
        mesh, feet = self.chart, self.player.feet
        path = mesh.find_path(feet, goal, areas=self.areas)
        self._corners = list(path.points[1:]) if len(path.points) else [mesh.nearest(feet).point]
        self._goal, self._replan_at = np.array(goal), self.game.time + _REPLAN_SECONDS

    def _unstuck(self, heading: Vector) -> Vector:
        """Having got nowhere for a while, step aside and plan again."""
        feet = self.player.feet
        if self.game.time < self._wriggle_until:
            return self._wriggle
        if length(heading) < 0.3 or length(feet - self._last_place) > _STUCK_DISTANCE:
            self._last_place, self._trying_for = feet, 0.0
        self._trying_for += STEP
        if self._trying_for > _STUCK_SECONDS:
            aside = self.random.choice((-1, 1)) * self.random.uniform(50, 120)
            self._wriggle = direction_of(angles_of(heading)[0] + aside)
            self._wriggle_until = self._replan_at = self.game.time + _WRIGGLE_SECONDS
            self._trying_for = 0.0
            if Button.CROUCH not in self._held and self.random.random() < 0.5:
                self.tap(Button.JUMP)
        return heading


def _reached(feet: Vector, corner: Vector) -> bool:
    return length(flat(corner - feet)) < _CORNER and corner[1] - feet[1] < 1.5
