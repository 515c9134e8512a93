"""Guards, cameras and the alarm."""

import math
from collections.abc import Callable

import numpy as np

import navai
from navai.behaviours import Guard
from navai.demos._stealth.layout import HeistLayout, Mount
from navai.demos._stealth.mask import Mask
from navai.demos._stealth.sides import STAFF, teams_of
from navai.demos._stealth.watchers import CAMERA_SIZE, PAUSE, SecurityCamera, Watchman
from navai.demos.kit import Game, Part, Prompt, Usable, kept
from navai.demos.kit.vectors import UP, Vector, angles_of, direction_of
from navai.scenario import Post

RADIO_SECONDS = 3.0

_STEPS_A_SWEEP = 6  # A camera looks no more often than this.
_HEAD_START = 12.0  # Metres from the player within which no patrol begins, if it can begin elsewhere.


class Security(Part):
    """The gallery's own defences.

    Attributes:
        guards: All of them, standing or not.
        cameras: One for each of the layout's mounts, and `lenses` is their group. One that is off is not alive.
        watchers: Both.
        teams: Theirs.
        alarm_at: When the alarm went off, or None; and `cause` is why.
        on_alarm: What is called then.
        suspicions: How many times a guard has left his round to look into something.
    """

    alarm_at = kept[float | None](None)
    cause = kept("")
    suspicions = kept(0)
    _calls = kept(dict[str, tuple[float, str]]())  # By the guard's id.
    _phases = kept(list[float]())  # Of each camera's sweep, in turns.

    def __init__(self, game: Game, layout: HeistLayout) -> None:
        super().__init__(game.world, "security")
        self._game, self._layout, placed = game, layout, game.scene.placed
        self.on_alarm: list[Callable[[], None]] = []
        self.watchman = game.scene.cast("Watchman", Watchman())
        for post in () if placed.has_behaviour(Guard).any() else layout.posts:
            self._post(post)
        self.cameras = list(placed[placed.has_behaviour(SecurityCamera)]) or [
            self._mount(mount, game.scene.cast(f"Camera{n}", SecurityCamera.seeing(mount.range)))
            for n, mount in enumerate(layout.mounts, 1)
        ]
        for camera in (each for each in self.cameras if each.external):
            camera.height = camera.radius = CAMERA_SIZE
        self._sweeps = np.reshape([(angles_of(m.facing)[0], m.sweep, m.period) for m in layout.mounts], (-1, 3)).T
        self._phases = self.world.random.random(len(layout.mounts)).tolist()
        self.take_roll()
        self._hand_out_keys()
        self._sweep(0)

    @property
    def calls(self) -> dict[navai.Agent, tuple[float, str]]:
        """For each guard who is on his radio, when he will have raised the alarm, and why."""
        return {self.world.agent(int(key)): (due, why) for key, (due, why) in self._calls.items()}

    def camera_yaws(self, times: Vector) -> Vector:
        """Which way each camera points at some times, in degrees; shape (times, cameras)."""
        middles, sweeps, periods = self._sweeps
        yaws: Vector = middles + sweeps * np.sin(math.tau * (times[:, None] / periods + self._phases))
        return yaws

    def update(self, dt: float) -> None:
        """One step."""
        game = self._game
        if game.every(_STEPS_A_SWEEP):
            self._sweep(_STEPS_A_SWEEP * dt)
        if self.alarm_at is not None:
            return
        for event in game.happened(navai.EventKind.STATE_CHANGED, navai.EventKind.DETECTED):
            if event.agent in self.cameras:
                self.raise_alarm("A camera saw you")
            elif event.kind == navai.EventKind.STATE_CHANGED and event.agent.exists:
                self._changed_state(event.agent)
        for guard, (due, reason) in self.calls.items():
            if not guard.alive:
                self._calls.pop(str(guard.id), None)
            elif game.time >= due:
                self.raise_alarm(reason)

    def report(self, finder: navai.Agent, reason: str) -> None:
        """Have a guard shout and get on his radio, which takes a while. A camera raises the alarm at once."""
        if finder in self.cameras:
            self.raise_alarm(reason)
        elif self.alarm_at is None and str(finder.id) not in self._calls:
            self._calls[str(finder.id)] = self._game.time + RADIO_SECONDS, reason
            self._game.cue("detection")

    def raise_alarm(self, reason: str) -> None:
        """Set the guards hunting."""
        game = self._game
        if self.alarm_at is not None or game.outcome != "running":
            return
        self.alarm_at, self.cause, self._calls = game.time, reason, {}
        for respond in self.on_alarm:
            respond()
        self.guards.force_state("in_combat")
        game.cue("banner", text=f"ALARM\n{reason}. The police are coming.")

    def take_roll(self) -> None:
        """Count in whoever has come, and out whoever has gone."""
        agents = self.world.agents
        guarding, mounted = agents.has_behaviour(Guard), np.isin(agents.id, [each.id for each in self.cameras])
        self.guards, self.lenses, self.watchers = agents[guarding], agents[mounted], agents[guarding | mounted]
        self.teams = teams_of(self.watchers, STAFF)
        for gone in [key for key in self._calls if int(key) not in self.world]:
            del self._calls[gone]

    def _changed_state(self, agent: navai.Agent) -> None:
        if not isinstance(agent.behaviour, Guard):
            return
        if agent.state == "in_combat":
            self.report(agent, "A guard saw you")
        elif agent.state == "investigating":
            self.suspicions += 1
            self._game.cue("suspicion", agent.eye_position)

    def _post(self, post: Post) -> None:
        """A patrol begins at any point of its route, so that no two games have the same timing."""
        game, at = self._game, post.position
        if post.route is not None:
            away = np.linalg.norm(post.route.points - game.placer.start, axis=1)
            at = self.world.random.choice(post.route.points[away >= min(_HEAD_START, away.max())])
        guard = self.world.spawn(game.mesh.nearest(at).point, self.watchman, team=STAFF, facing=post.facing)
        guard.area_filter = self._layout.no_drops
        if post.route is not None:
            guard.patrol(post.route, pause=PAUSE)
        if post is self._layout.keeper:
            guard.keys = {each.key for each in self._layout.strongrooms}

    def _hand_out_keys(self) -> None:
        """Any that nobody holds go to the guard who has the longest walk to the first lock."""
        rooms = self._layout.strongrooms
        if spare := {room.key for room in rooms}.difference(*self.world.agents.keys):
            walks = self._layout.blueprint.distances(rooms[0].ground, self.guards.position)
            keeper = self.guards[int(np.nan_to_num(walks, posinf=-1).argmax())]
            keeper.keys = keeper.keys | spare

    def _mount(self, mount: Mount, behaviour: SecurityCamera) -> navai.Agent:
        camera = self.world.spawn(
            mount.position - CAMERA_SIZE * UP, behaviour, team=STAFF, facing=mount.facing, external=True
        )
        camera.pitch = -mount.pitch
        return camera

    def _sweep(self, dt: float) -> None:
        if (working := self.lenses.alive).any():
            if (staring := self.lenses.sees_target & working).any():  # A camera that sees something stays on it.
                self._phases = (self._phases - staring * dt / self._sweeps[2]).tolist()
            yaws = self.camera_yaws(np.array([self._game.time]))[0, working]
            self.lenses[working].facing = list(map(direction_of, yaws.tolist()))


class Console(Usable):
    """Turns every camera off."""

    hold, radius = 2.0, 0.8

    def __init__(self, game: Game, layout: HeistLayout, security: Security, mask: Mask) -> None:
        self._game, self._security, self._mask = game, security, mask
        self.position, self.ground = layout.console.position, layout.console.ground

    def prompt(self) -> Prompt | None:
        return self._mask.needed_for(Prompt("Turn the cameras off")) if self._security.lenses.alive.any() else None

    def use(self) -> None:
        self._security.lenses.health = 0
        self._game.cue("purchase")
        self._game.cue("notice", text="The cameras are off")
