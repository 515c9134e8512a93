"""The three-dimensional view in the middle of the panels."""

import math

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._cameras import Cameras
from navai.inspector._dock_layout import Rectangle
from navai.inspector._figures import Figures
from navai.inspector._hud import draw_camera_buttons, draw_captions
from navai.inspector._kinds import behaviour_name
from navai.inspector._painting import Painter
from navai.inspector._panels._time import take_step
from navai.inspector._session import Pointer, Session, Tool
from navai.inspector._view_settings import ViewSettings, height_to_cut
from navai.inspector._widgets import TEXT
from navai.inspector.render import Camera, Character, Renderer, Window


class Selecting(Tool):
    """What the left button does when there is no other tool: a click selects, and a drag turns the camera."""

    def __init__(self, cameras: Cameras) -> None:
        self._cameras, self._dragged = cameras, False
        self._agent: navai.Agent | None = None

    def press(self, session: Session, pointer: Pointer) -> None:
        self._agent = pointer.agent  # It may have walked on by the time that the button comes up.

    def drag(self, session: Session, pointer: Pointer) -> None:
        if imgui.is_mouse_dragging(imgui.MouseButton_.left):
            self._dragged = True
            self._cameras.turn(*imgui.get_io().mouse_delta)

    def release(self, session: Session, pointer: Pointer) -> None:
        if not self._dragged:
            session.selection = self._agent


class Viewport:
    """Over a game, which draws the level and the characters itself, it adds only overlays, cameras and picking."""

    def __init__(
        self, session: Session, window: Window, renderer: Renderer, *, over_game: bool, figure: Character | None
    ) -> None:
        self._window, self._renderer, self._over_game, self._figure = window, renderer, over_game, figure
        self._figures: Figures | None = None
        self._holding: Tool | None = None
        self.legend_left = math.inf
        self._meet(session.world)
        self.cameras = Cameras(session.world)
        if not over_game and self.cameras.mostly_hidden(session.world):
            session.state(ViewSettings).cut_height = height_to_cut(session.world, None)

    def listen(self, session: Session) -> None:
        """Act on the keys, and on the left button."""
        controls, agent = self._window.input, session.selection
        if not controls.typing:
            if controls.pressed("space"):
                session.paused = not session.paused
            if controls.pressed("period"):
                take_step(session)
            if controls.pressed("escape"):
                session.tool, session.selection = None, agent if session.tool else None
            if controls.pressed("f") and agent:
                self.cameras.close_in(agent)
            elif controls.pressed("f"):
                self.cameras.frame_all(session.world)
        if self._holding:
            tool, self._holding = self._holding, self._holding if controls.down("mouse_left") else None
            (tool.drag if self._holding else tool.release)(session, self._pointer(session))
        elif controls.pressed("mouse_left") and not controls.over_panel:
            self._holding = session.tool or Selecting(self.cameras)
            self._holding.press(session, self._pointer(session))
        elif session.tool and not controls.over_panel:
            session.tool.hover(session, self._pointer(session))

    def compose(self, session: Session, area: Rectangle, game: Camera | None) -> Camera:
        """Give the renderer all that is to be seen, and return the camera to draw it with."""
        if self._painter.world is not session.world:
            level = self._painter.world.mesh.level
            self._meet(session.world)
            if not np.allclose(level.bounds, session.world.mesh.level.bounds):
                self.cameras = Cameras(session.world)
        view, agent = session.state(ViewSettings), session.selection
        camera = self.cameras.update(session, view.camera, self._window.input, self._window.dt, game)
        inside = agent if view.camera == "eye" else None
        self._renderer.cut_height = None if inside else view.cut_height
        if self.cameras.cuts_away and view.cut_height is None:
            self._renderer.cut_height = height_to_cut(session.world, agent)
        if self._figures:
            self._renderer.level = session.world.mesh.level  # It is another once geometry has come or gone.
            self._figures.colour_by = view.agent_colours
            self._figures.submit(self._renderer, blend=session.timeline.clock.blend(session.paused), hide=inside)
            self._painter.paint_doors()
        if agent and not inside:
            (x, y, z), height = agent.position.tolist(), agent.height
            session.sketch.ring((x, y + 0.03 * height, z), 1.4 * agent.radius, TEXT)
            session.sketch.label((x, y + 1.15 * height, z), f"{agent.name or behaviour_name(agent)} {agent.id}", TEXT)
        self._painter.paint_overlays(session, view, self.cameras.focus)
        self._painter.paint_sketch(session)
        draw_camera_buttons(session, view, area, over_game=self._over_game)
        self.legend_left = draw_captions(session, area, self._figures.legend if self._figures else ())
        return camera

    def close(self) -> None:
        """Stop following the world."""
        if self._figures:
            self._figures.close()

    def _meet(self, world: navai.World) -> None:
        self.close()
        self._painter = Painter(world, self._renderer)
        if not self._over_game:
            self._figures = Figures(world, character=self._figure)
            self._renderer.level = world.mesh.level

    def _pointer(self, session: Session) -> Pointer:
        controls, world = self._window.input, session.world
        shift = controls.down("left_shift") or controls.down("right_shift")
        picked = self._renderer.pick(controls.pointer)
        if picked is None:
            return Pointer(None, None, shift)
        agents = world.agents
        for agent in agents[agents.id == picked.id]:
            if math.dist(agent.position, picked.point) < 2 * agent.height:  # A game's props may use ids too.
                behind = world.mesh.level.raycast(picked.point, self._renderer.ray(controls.pointer)[1])
                return Pointer(np.array(behind.point if behind.hit else agent.position), agent, shift)
        return Pointer(picked.point, None, shift)
