"""Tools that spawn agents, move the player and make noises."""

import numpy as np
from imgui_bundle import imgui

from navai._arguments import Floats
from navai.inspector._edits import PlacePlayer
from navai.inspector._panels._tools import SceneTool, StrokeTool, body, metres
from navai.inspector._session import Pointer, Session
from navai.inspector._widgets import ACCENT, WARN, choice, row
from navai.scenario import Group, behaviour_classes

_NONE = "(none)"
_MOST_AT_ONCE = 10_000


class SpawnTool(StrokeTool):
    hint = "Click to spawn agents. Drag to say which way they face."

    def __init__(self) -> None:
        self._behaviour, self._count, self._team, self._patrol = "Guard", 1, "npc", _NONE

    def options(self, session: Session) -> None:
        names = [*{**session.stage.behaviours, **behaviour_classes()}, _NONE]
        row("Behaviour", "Those in the scene come first. One of your own is listed once it has been imported.")
        self._behaviour = choice("##spawn behaviour", self._behaviour if self._behaviour in names else names[0], names)
        row("Count")
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
        self._count = imgui.slider_int("##spawn count", self._count, 1, _MOST_AT_ONCE, "%d", flags)[1]
        row("Team", "Agents sense other teams only.")
        self._team = imgui.input_text("##spawn team", self._team)[1]
        routes = [_NONE, "auto", *session.stage.routes]
        row("Patrol", "With auto, each gets a random loop.")
        self._patrol = choice("##spawn patrol", self._patrol if self._patrol in routes else _NONE, routes)

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        session.sketch.ring(start, body(session)[0] * (1 if self._count == 1 else 3 * self._count**0.5), ACCENT)
        session.sketch.line([start, end], ACCENT)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        ahead = (end - start) * (1, 0, 1)
        group = Group(
            behaviour=None if self._behaviour == _NONE else self._behaviour,
            team=self._team,
            count=self._count if self._count > 1 else None,
            at=self._ground(session, start).tolist(),
            facing=(ahead / np.linalg.norm(ahead)).round(2).tolist() if ahead.any() else None,
            patrol=None if self._patrol == _NONE else self._patrol,
        )
        session.selection = session.edits.spawn(session.stage, group)[0]

    @staticmethod
    def _ground(session: Session, point: Floats) -> Floats:
        """A click may land on a hedge or a wall, which the saved scene would warn of whenever it was opened."""
        nearest = session.world.mesh.nearest(point)
        return nearest.point.round(2) if nearest.found else point


class PlayerTool(SceneTool):
    hint = "Click or drag to put the stand-in player somewhere."
    _last: PlacePlayer | None = None

    def hover(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None:
            session.sketch.ring(pointer.point, body(session)[0], ACCENT)

    def press(self, session: Session, pointer: Pointer) -> None:
        self.drag(session, pointer)

    def drag(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None:
            with session.editing():
                edit = PlacePlayer(at=pointer.point.tolist())
                edit.apply(session.stage, session.edits.applied.placed)
                self._last = edit

    def release(self, session: Session, pointer: Pointer) -> None:
        if self._last:  # A whole drag is one edit.
            session.edit(self._last)
        self._last = None


class NoiseTool(StrokeTool):
    hint = "Click to make a noise."

    def __init__(self) -> None:
        self._radius = 15.0

    def options(self, session: Session) -> None:
        self._radius = metres("Carries", self._radius, "How far it is heard, as a walking distance.")

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        session.sketch.dot(end, WARN)
        session.sketch.ring(end, self._radius, WARN)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        count = len(session.world.make_noise(end, self._radius))
        session.say(f"{count:,} agent{'' if count == 1 else 's'} heard it." if count else "Nobody heard it.")
