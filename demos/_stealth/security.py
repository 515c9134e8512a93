"""Guards, cameras and the alarm."""

import math

import numpy as np

import navai
from navai.behaviours import Guard
from navai.demos._stealth.layout import HeistLayout, Mount
from navai.demos._stealth.watchers import PAUSE, SecurityCamera, Watchman
from navai.demos.kit import Game, Prompt, Usable
from navai.demos.kit.vectors import UP, Vector, angles_of, direction_of
from navai.scenario import Post

RADIO_SECONDS = 3.0
FIRST_WAVE_SECONDS, WAVE_SECONDS, WAVES, WAVE_SIZE = 8.0, 25.0, 3, 3

_STEPS_A_SWEEP = 6  # A camera looks no more often than this.
_CAMERA_SIZE = 0.24
_HEAD_START = 12.0  # Metres from the player within which no patrol begins, if it can begin elsewhere.


class Security:
    """Everything that is against the thief.

    Attributes:
        guards: All of them, standing or not.
        cameras: One for each of the layout's mounts. One that is off or broken is not alive.
        alarm_at: When the alarm went off, or None.
        calls: For each guard who is on his radio, when he will have raised the alarm, and why.
        suspicions: How many times a guard has left his round to look into something.
    """

    def __init__(self, game: Game, layout: HeistLayout) -> None:
        self._game, self._layout, self.watchman, mounts = (
            game,
            layout,
            game.scene.cast("Watchman", Watchman()),
            layout.mounts,
        )
        for post in layout.posts:
            self._post(post)
        self.camera_behaviours = [
            game.scene.cast(f"Camera{n}", SecurityCamera.on(each)) for n, each in enumerate(mounts, 1)
        ]
        self.cameras = list(map(self._mount, mounts, self.camera_behaviours))
        rows = [(angles_of(each.facing)[0], each.sweep, each.period, game.random.random()) for each in mounts]
        self._sweeps = np.reshape(rows, (-1, 4)).T
        self.alarm_at: float | None = None
        self.calls: dict[navai.Agent, tuple[float, str]] = {}
        self.suspicions = self.waves = 0
        self.take_roll()
        self._sweep()

    @property
    def next_wave(self) -> float:
        """Seconds until more guards come; infinite if none are on their way."""
        if self.alarm_at is None or self.waves == WAVES:
            return math.inf
        return self.alarm_at + FIRST_WAVE_SECONDS + self.waves * WAVE_SECONDS - self._game.time

    def camera_yaws(self, times: Vector) -> Vector:
        """Which way each camera points at some times, in degrees; shape (times, cameras)."""
        middles, sweeps, periods, phases = self._sweeps
        yaws: Vector = middles + sweeps * np.sin(math.tau * (times[:, None] / periods + phases))
        return yaws

    def update(self, dt: float) -> None:
        """One step."""
        game = self._game
        if game.every(_STEPS_A_SWEEP):
            self._sweep()
        self._sweeps[3] -= self._staring * dt / self._sweeps[2]  # A camera that sees something stays on it.
        for event in game.happened(navai.EventKind.STATE_CHANGED, navai.EventKind.DETECTED):
            if not event.agent.exists:
                continue
            if event.agent in self.cameras:
                self.raise_alarm("A camera saw you")
            elif event.kind == navai.EventKind.STATE_CHANGED:
                self._changed_state(event.agent)
        for guard, (due, reason) in list(self.calls.items()):
            if not guard.alive:
                del self.calls[guard]
            elif game.time >= due:
                self.raise_alarm(reason)
        if self.next_wave <= 0:
            self._reinforce()

    def report(self, finder: navai.Agent, reason: str) -> None:
        """Have a guard shout and get on his radio, which takes a while. A camera raises the alarm at once."""
        if finder in self.cameras:
            self.raise_alarm(reason)
        elif self.alarm_at is None and finder not in self.calls:
            self.calls[finder] = self._game.time + RADIO_SECONDS, reason
            self._game.cue("detection")

    def raise_alarm(self, reason: str) -> None:
        """Open every door, and set every guard hunting."""
        game = self._game
        if self.alarm_at is not None or game.outcome != "running":
            return
        self.alarm_at, self.calls = game.time, {}
        for door in game.doors.values():
            door.wanted = True
        self.guards.force_state("in_combat")
        game.cue("banner", text=f"ALARM\n{reason}. More guards are coming.")

    def _changed_state(self, guard: navai.Agent) -> None:
        if guard.state == "in_combat":
            self.report(guard, "A guard saw you")
        elif guard.state == "investigating":
            self.suspicions += 1
            self._game.cue("suspicion", guard.eye_position)

    def _post(self, post: Post) -> None:
        """A patrol begins at any point of its route, so that no two games have the same timing."""
        game, at = self._game, post.position
        if post.route is not None:
            away = np.linalg.norm(post.route.points - game.placer.start, axis=1)
            at = game.random.choice(post.route.points[away >= min(_HEAD_START, away.max())])
        guard = game.world.spawn(game.mesh.nearest(at).point, self.watchman, facing=post.facing)
        guard.area_filter = self._layout.no_drops
        if post.route is not None:
            guard.patrol(post.route, pause=PAUSE)

    def _mount(self, mount: Mount, behaviour: SecurityCamera) -> navai.Agent:
        camera = self._game.world.spawn(mount.position - _CAMERA_SIZE * UP, behaviour, external=True)
        camera.height, camera.radius, camera.pitch = _CAMERA_SIZE, _CAMERA_SIZE, -mount.pitch
        return camera

    def take_roll(self) -> None:
        """Count in whoever has come, and out whoever has gone."""
        agents = self._game.world.agents
        guarding, mounted = agents.has_behaviour(Guard), np.isin(agents.id, [each.id for each in self.cameras])
        self.guards, self.lenses, self.watchers = agents[guarding], agents[mounted], agents[guarding | mounted]
        self.calls = {guard: call for guard, call in self.calls.items() if guard.exists}

    def _sweep(self) -> None:
        self._staring = self.lenses.sees_target & (working := self.lenses.alive)
        if working.any():
            yaws = self.camera_yaws(np.array([self._game.time]))[0, working]
            self.lenses[working].facing = list(map(direction_of, yaws.tolist()))

    def _reinforce(self) -> None:
        game = self._game
        self.waves += 1
        squad = game.world.spawn_many(game.placer.gather(WAVE_SIZE, [self._layout.gate]), self.watchman)
        squad.area_filter = self._layout.no_drops
        squad.force_state("in_combat")
        self.take_roll()
        game.cue("notice", text="Reinforcements are here")


class Console(Usable):
    """Turns every camera off."""

    hold, radius = 2.0, 0.8

    def __init__(self, game: Game, layout: HeistLayout, security: Security) -> None:
        self._game, self._security = game, security
        self.position, self.ground = layout.console.position, layout.console.ground

    def prompt(self) -> Prompt | None:
        return Prompt("Turn the cameras off") if self._security.lenses.alive.any() else None

    def use(self) -> None:
        self._security.lenses.health = 0
        self._game.cue("purchase")
        self._game.cue("notice", text="The cameras are off")
