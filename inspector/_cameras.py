"""The viewport's cameras."""

import math
from dataclasses import replace

import numpy as np

import navai
from navai._arguments import Floats
from navai.inspector._session import Session
from navai.inspector.render import Camera, FlyCamera, FollowCamera, Input, OrbitCamera, TopDownCamera

_CLOSE_UP = 9.0  # In agents' heights.
_FLYING_SPEED = 4.5  # The least, in agents' heights a second.
_CUT_AFTER, _MEND_AFTER = 0.3, 1.0  # Seconds, so that a passing lamp post cuts nothing.
_MARGIN = 5.0
_SAMPLE = 100
_DEGREES_A_PIXEL = 0.25
_NARROWEST, _WIDEST = 20.0, 120.0


class Cameras:
    """One controller of each kind, so that each is found as it was left.

    Attributes:
        cuts_away: Whether the level is in the follow camera's way, and should be cut off above its agent.
    """

    def __init__(self, world: navai.World) -> None:
        self.frame_all(world)
        self._fly = FlyCamera(self.orbit.camera)
        self._follow = FollowCamera(distance=_CLOSE_UP * world.mesh.settings.agent_height * 0.6)
        self._mode, self.camera, self.cuts_away = "orbit", self.orbit.camera, False
        self._contradicted: float | None = None  # For how many seconds `cuts_away` has been wrong.

    def frame_all(self, world: navai.World) -> None:
        """Look at the part of the level where things happen."""
        bounds = _busy_part(world)
        self.orbit, self._top = OrbitCamera.framing(bounds), TopDownCamera.framing(bounds)

    def look(self, world: navai.World, at: Floats | None, start: Floats | None) -> None:
        """Put the orbit's target and camera at points. Either that is None is chosen to show the busy part."""
        self.frame_all(world)
        if at is not None:
            self.orbit.target, self._top.target = at, at.copy()
        if start is not None:
            if not (distance := float(np.linalg.norm(start - self.orbit.target))):
                raise navai.ArgumentError("the camera cannot look at the very point that it is at")
            camera = Camera.looking_at(start, self.orbit.target)
            self.orbit = OrbitCamera(self.orbit.target, distance, camera.yaw, camera.pitch)
        self.camera = self.orbit.camera

    def close_in(self, point: Floats, size: float) -> None:
        """Look from nearby at something so many metres large."""
        self.orbit.target = self._top.target = np.array(point)
        self.orbit.distance = min(self.orbit.distance, _CLOSE_UP * size)

    def mostly_hidden(self, world: navai.World) -> bool:
        """Whether the level hides most agents from the orbit camera, as it does indoors."""
        agents = world.agents
        if not len(heads := agents[:: len(agents) // _SAMPLE + 1].eye_position):
            return False
        return bool(world.mesh.level.raycasts(heads, self.orbit.camera.position - heads).hit.mean() > 0.5)

    def turn(self, right: float, down: float) -> None:
        """Swing round the target or, in flight, look about, as for a drag of so many pixels."""
        if self._mode in ("orbit", "follow"):
            circling = self.orbit if self._mode == "orbit" else self._follow
            circling.yaw -= right * _DEGREES_A_PIXEL
            circling.pitch = _tilted(circling.pitch, down)
        elif self._mode == "fly":
            camera = self._fly.camera
            self._fly.camera = replace(
                camera, yaw=camera.yaw - right * _DEGREES_A_PIXEL, pitch=_tilted(camera.pitch, down)
            )

    @property
    def focus(self) -> Floats:
        """Roughly where the viewer is looking."""
        target = {"orbit": self.orbit.target, "top": self._top.target}.get(self._mode, self.camera.position)
        return np.asarray(target, np.float64)

    def update(self, session: Session, mode: str, controls: Input, dt: float, game: Camera | None) -> Camera:
        """Move the camera of a mode. One that lacks its agent, or its game, gives way to the orbit."""
        agent = session.selection
        if mode == "fly" and self._mode != "fly":
            speed = max(_FLYING_SPEED * session.world.mesh.settings.agent_height, self.orbit.distance / 5)
            self._fly = FlyCamera(self.orbit.camera if self.camera.extent else self.camera, speed)
        if mode == "follow" and self._mode != "follow" and agent:
            self._follow = FollowCamera(agent.eye_position, self._follow.distance, self.camera.yaw, self._follow.pitch)
            self._contradicted = None
        self._mode, self.cuts_away = mode, self.cuts_away and mode == "follow" and agent is not None
        if mode == "game" and game is not None:
            self.camera = game
        elif mode == "follow" and agent:
            self._follow.target = _lagging(session, agent, agent.eye_position)
            self.camera = self._follow.update(controls, dt)
            self._keep_in_sight(agent, dt)
        elif mode == "eye" and agent:
            self.camera = _through_eyes(session, agent)
        else:
            free = self._fly if mode == "fly" else self._top if mode == "top" else self.orbit
            self.camera = free.update(controls, dt)
        return self.camera

    def _keep_in_sight(self, agent: navai.Agent, dt: float) -> None:
        """Cut the level away once it has hidden the agent for a moment, and until it has not for a while."""
        way = self.camera.position - agent.eye_position
        hit = agent.world.mesh.level.raycast(agent.eye_position, way, max_distance=float(np.linalg.norm(way))).hit
        if self._contradicted is None:
            self.cuts_away, self._contradicted = hit, 0.0
        self._contradicted = self._contradicted + dt if hit != self.cuts_away else 0.0
        if self._contradicted > (_CUT_AFTER if hit else _MEND_AFTER):
            self.cuts_away, self._contradicted = hit, 0.0


def _tilted(pitch: float, down: float) -> float:
    return min(max(pitch - down * _DEGREES_A_PIXEL, -89), 89)


def _lagging(session: Session, agent: navai.Agent, point: Floats) -> Floats:
    """Where a point on an agent is drawn, which is somewhere within its last step."""
    clock = session.timeline.clock
    return point - agent.velocity * (1 - clock.blend(session.paused)) * clock.step_length


def _through_eyes(session: Session, agent: navai.Agent) -> Camera:
    vision = navai.VisionSettings() if agent.behaviour is None else agent.behaviour.settings.vision
    pitch = math.radians(min(max(agent.pitch, -89), 89))
    direction = agent.facing * math.cos(pitch) + (0, math.sin(pitch), 0)
    camera = Camera.facing(_lagging(session, agent, agent.eye_position), direction)
    return replace(camera, fov=min(max(vision.walk.vertical_angle, _NARROWEST), _WIDEST))


def _busy_part(world: navai.World) -> Floats:
    """The navmesh's box, without outliers such as the far corners of a ground plane; shape (2, 3)."""
    mesh = world.mesh
    points = mesh.vertices if len(mesh.vertices) else mesh.level.bounds
    bounds: Floats = np.array([points.min(axis=0), points.max(axis=0)])
    if len(agents := world.agents):
        margin = _MARGIN * mesh.settings.agent_height
        low, high = np.percentile(agents.position, (2, 98), axis=0)
        near = np.array([np.maximum(low - margin, bounds[0]), np.minimum(high + margin, bounds[1])])
        if (near[1] >= near[0]).all() and np.linalg.norm(near[1] - near[0]) < 0.6 * np.linalg.norm(np.ptp(bounds, 0)):
            return near
    return bounds
