"""Tools that spawn agents, move the player and make noises."""

import numpy as np
from imgui_bundle import imgui

from navai._arguments import Floats
from navai.debug._colours import WHITE
from navai.inspector._commands import change
from navai.inspector._edits import Edit
from navai.inspector._panels._forms import NONE, behaviour_names, names_in
from navai.inspector._panels._tools import StrokeTool, body, metres
from navai.inspector._session import Session
from navai.inspector._things import Cast, StandInPlayer, stand_in
from navai.inspector._things.base import grounded
from navai.inspector._widgets import WARN, choice, row
from navai.scenario import Group, Player, Scenario, StandIn

_MOST_AT_ONCE = 10_000
_STILL = {"moves": "still"}


class SpawnTool(StrokeTool):
    hint = "Click to spawn agents. Drag to say which way they face."

    def __init__(self) -> None:
        self._behaviour, self._count, self._team, self._patrol = "", 1, "npc", NONE
        self._size, self._keys = "default", ""

    def options(self, session: Session) -> None:
        names = behaviour_names(session)
        usual = "Guard" if "Guard" in session.stage.behaviours else names[0]
        row("Behaviour", "Those in the scene come first. One of your own is listed once it has been imported.")
        self._behaviour = choice("##spawn behaviour", self._behaviour if self._behaviour in names else usual, names)
        row("Count")
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
        self._count = imgui.slider_int("##spawn count", self._count, 1, _MOST_AT_ONCE, "%d", flags)[1]
        row("Team", "Agents sense other teams only.")
        self._team = imgui.input_text("##spawn team", self._team)[1]
        sizes = list(session.world.mesh.sizes)
        self._size = self._size if self._size in sizes else sizes[0]
        if len(sizes) > 1:
            row("Size", "One of those that the navmesh was baked for.")
            self._size = choice("##spawn size", self._size, sizes)
        row("Keys", "The keys that they carry, with commas between.")
        self._keys = imgui.input_text("##spawn keys", self._keys)[1]
        routes = [NONE, "auto", *session.stage.routes]
        row("Patrol", "With auto, each gets a random loop.")
        self._patrol = choice("##spawn patrol", self._patrol if self._patrol in routes else NONE, routes)

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        size = session.world.mesh.sizes.get(self._size, session.world.mesh.settings)
        ahead = (end - start) * (1, 0, 1)
        facing = ahead / np.linalg.norm(ahead) if ahead.any() else (0, 0, 1)
        shape = size.agent_radius, size.agent_height
        Cast().but(points=[self._ground(session, start)], facings=[facing], body=shape).outline(session.sketch, WHITE)
        if self._count > 1:
            session.sketch.ring(start, size.agent_radius * 3 * self._count**0.5, WHITE)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        ahead = (end - start) * (1, 0, 1)
        group = Group(
            behaviour=None if self._behaviour == NONE else self._behaviour,
            team=self._team,
            count=self._count if self._count > 1 else None,
            at=self._ground(session, start).tolist(),
            facing=(ahead / np.linalg.norm(ahead)).round(2).tolist() if ahead.any() else None,
            patrol=None if self._patrol == NONE else self._patrol,
            size_name=self._size,
            values={"keys": sorted(keys)} if (keys := names_in(self._keys)) else {},
        )
        # The stage saves the group as it is written. The log has each agent's place, so that none is chosen twice.
        if len(agents := session.stage.add(group)):
            edits = [Edit.of(None, cast) for cast in Cast.many(session.stage, agents)]
            session.edit(*edits, words=f"adding {len(agents):,} agents" if len(edits) > 1 else "", applied=True)

    def _ground(self, session: Session, point: Floats) -> Floats:
        """A click may land on a hedge or a wall, which the saved scene would warn of whenever it was opened."""
        mesh = session.world.mesh
        nearest = (mesh.of_size(self._size) if self._size in mesh.sizes else mesh).nearest(point)
        return nearest.point.round(2) if nearest.found else point


class PlayerTool(StrokeTool):
    hint = "Click or drag to put the stand-in player somewhere."

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        Cast(points=grounded(session.world.mesh, [end]), body=body(session)).outline(session.sketch, WHITE)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        stage, mesh = session.stage, session.world.mesh
        points = grounded(mesh, [end])
        if player := stand_in(stage):
            old = Cast.one(stage, player)
            change(session, old, old.but(points=points, settings=player.behaviour.settings.model_dump() | _STILL))
            return
        scaled = Scenario().populated(mesh, guards=0).player or Player()
        settings = scaled.model_dump(include=set(StandIn.Settings.model_fields)) | _STILL
        change(session, None, StandInPlayer(points=points, settings=settings))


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
