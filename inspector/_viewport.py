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
from navai.inspector._lens import Lens
from navai.inspector._painting import Painter
from navai.inspector._panels._time import take_step
from navai.inspector._selecting import Selecting, mark_selection
from navai.inspector._session import Session, Tool
from navai.inspector._view_settings import ViewSettings, height_to_cut
from navai.inspector._widgets import TEXT
from navai.inspector.render import Camera, Character, Renderer, Window


class Viewport:
    """Over a game, which draws the level and the characters itself, it adds only overlays, cameras and picking."""

    def __init__(
        self, session: Session, window: Window, renderer: Renderer, *, over_game: bool, figure: Character | None
    ) -> None:
        self._window, self._renderer, self._over_game, self._figure = window, renderer, over_game, figure
        self._figures: Figures | None = None
        self._holding: Tool | None = None
        self._lens = Lens(window, renderer)
        self._selecting = Selecting(self._lens, lambda *motion: self.cameras.turn(*motion))
        self.legend_left = math.inf
        self._meet(session.world)
        self.cameras = Cameras(session.world)
        if not over_game and self.cameras.mostly_hidden(session.world):
            session.state(ViewSettings).cut_height = height_to_cut(session.world, None)

    @property
    def busy(self) -> bool:
        """Whether the left button is down, and a tool has it."""
        return self._holding is not None

    def let_go(self) -> None:
        """Give up a drag, and leave things as they were."""
        self._holding = None

    def listen(self, session: Session) -> None:
        """Act on the keys, and on the left button."""
        controls = self._window.input
        if not controls.typing:
            self._obey_keys(session)
        tool = session.tool or self._selecting
        if self._holding:
            tool, self._holding = self._holding, self._holding if controls.down("mouse_left") else None
            (tool.drag if self._holding else tool.release)(session, self._lens.pointer(session))
        elif controls.pressed("mouse_left") and not controls.over_panel:
            self._holding = tool
            tool.press(session, self._lens.pointer(session))
        elif not (controls.over_panel or imgui.is_any_mouse_down()) and imgui.is_mouse_pos_valid():
            tool.hover(session, self._lens.pointer(session))

    def _obey_keys(self, session: Session) -> None:
        controls = self._window.input
        if controls.pressed("space"):
            session.paused = not session.paused
        if controls.pressed("period"):
            take_step(session)
        if controls.pressed("escape"):
            if self._holding:
                self.let_go()
            elif session.tool:
                session.tool = None
            else:
                session.selection = None
        if controls.pressed("f"):
            if agent := session.selection:
                self.cameras.close_in(agent.position, agent.height)
            elif thing := session.chosen:
                self.cameras.close_in(thing.foot, max(thing.reach / 2, session.world.mesh.settings.agent_height))
            else:
                self.cameras.frame_all(session.world)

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
            session.sketch.label((x, y + 1.15 * height, z), f"{agent.name or behaviour_name(agent)} {agent.id}", TEXT)
        if not inside:
            mark_selection(session)
        walled = self._renderer.cut_height is None and not camera.extent
        self._painter.paint_overlays(session, view, self.cameras.focus, np.asarray(camera.position) if walled else None)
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
