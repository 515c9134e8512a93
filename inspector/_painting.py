"""Handing overlays, sketches and doors to the renderer."""

from itertools import compress
from typing import NamedTuple

import numpy as np

import navai
from navai._arguments import Floats
from navai.debug import LAYERS, Drawing, Overlay
from navai.inspector._kinds import CROWD, CROWD_INTERVAL
from navai.inspector._session import Session
from navai.inspector._view_settings import ViewSettings
from navai.inspector._widgets import TEXT
from navai.inspector.render import Batch, Renderer

_SHOWN_BEHIND_WALLS = {"paths", "routes", "sight", "links", "memory", "noises"}
_LASTING = {name for name, layer in LAYERS.items() if layer.static} | {"routes", "occluders"}
_BEHIND_WALLS = 0.28
_SKETCH_BEHIND_WALLS = 0.5


class _Group(NamedTuple):
    layers: list[Drawing]
    whole: Drawing
    batches: list[Batch]


class Painter:
    """Paints for one world. Layers go in a few groups, and a group that has not changed stays on the GPU."""

    def __init__(self, world: navai.World, renderer: Renderer) -> None:
        self.world, self._renderer, self._overlay = world, renderer, Overlay(world)
        self._kept: dict[tuple[bool, bool], _Group] = {}
        self._revision: object = None
        self._drawn_for: tuple[object, ...] = ()
        self._other: tuple[navai.NavMesh, Overlay] | None = None

    def paint_overlays(self, session: Session, view: ViewSettings, focus: Floats, eye: Floats | None) -> None:
        """The layers that are on. Given an `eye`, labels are left out where walls hide what they name."""
        interval, time = CROWD_INTERVAL if len(self.world.agents) > CROWD else 0, self.world.time
        turn = time // (interval / 2) if interval else time  # The overlay's costly layers take two turns.
        wanted = turn, view.layers, view.navmesh_colours, view.navmesh_size, session.selection, session.trial_mesh
        # A fast display has frames with no step between them, which would look to the overlay like a paused world.
        if session.paused or self._drawn_for != wanted:
            self._drawn_for, self._overlay.interval = wanted, interval
            self._draw_layers(session, view, focus)
        for (_, through_walls), (_, drawing, batches) in self._kept.items():
            for batch in batches:
                self._renderer.add_batch(batch)
            points, labels = drawing.label_points, drawing.labels
            if labels and eye is not None and not through_walls:
                seen = ~self.world.mesh.level.raycasts(eye, points - eye, np.linalg.norm(points - eye, axis=1)).hit
                points, labels = points[seen], tuple(compress(labels, seen))
            if labels:
                self._renderer.add_labels(points, labels, TEXT)

    def paint_sketch(self, session: Session) -> None:
        """What panels and tools have drawn for this frame."""
        renderer, sketch = self._renderer, session.sketch
        for corners, colour in sketch.faces:
            renderer.add_triangles(corners, colour)
        for points, colour, width in sketch.lines:
            segments = points.repeat(2, axis=0)[1:-1].reshape(-1, 2, 3)
            renderer.add_lines(segments, colour, width=width, xray=_SKETCH_BEHIND_WALLS)
        for point, colour, size in sketch.dots:
            renderer.add_points([point], colour, size=2 * size, xray=_SKETCH_BEHIND_WALLS)
        for point, colour, text in sketch.labels:
            renderer.add_labels([point], [text], colour)

    def paint_doors(self) -> None:
        """Take open doors out of the level, and put shut ones back."""
        mesh = self.world.mesh
        if self._revision != mesh.revision:
            self._revision, names = mesh.revision, {node.plain_name for node in mesh.level.nodes}
            for door in mesh.doors:
                if door.name in names:
                    self._renderer.set_node(door.name, visible=not door.is_open)

    def _draw_layers(self, session: Session, view: ViewSettings, focus: Floats) -> None:
        overlay, player, kept = self._overlay, session.stage.player, self._kept
        overlay.layers, overlay.colour_by = view.layers, view.navmesh_colours
        overlay.selection, overlay.focus = session.selection, focus
        if player is not None and player.exists:
            overlay.stance = player.stance
        groups: dict[tuple[bool, bool], list[Drawing]] = {}
        other = self._other_layers(view.ground(session.trial_mesh or self.world.mesh), view)
        for name, drawing in (overlay.draw() | other).items():
            if drawing:
                groups.setdefault((name in _LASTING, name in _SHOWN_BEHIND_WALLS), []).append(drawing)
        self._kept = {
            key: kept[key] if key in kept and kept[key].layers == layers else _join(layers, _BEHIND_WALLS * key[1])
            for key, layers in groups.items()
        }

    def _other_layers(self, mesh: navai.NavMesh, view: ViewSettings) -> dict[str, Drawing]:
        """Those of a trial, or of another size, in place of the world's."""
        if mesh is self.world.mesh:
            self._other = None
            return {}
        if self._other is None or self._other[0] is not mesh:
            self._other = mesh, Overlay(mesh)
        overlay = self._other[1]
        overlay.layers, overlay.colour_by = view.layers & {"navmesh", "links"}, view.navmesh_colours
        return overlay.draw()


def _join(layers: list[Drawing], xray: float) -> _Group:
    whole, batches = Drawing.join(layers), []
    if len(whole.triangles):
        batches.append(Batch.triangles(whole.triangles, whole.triangle_colours))
    if len(whole.lines):
        batches.append(Batch.lines(whole.lines, whole.line_colours, width=whole.line_widths, xray=xray))
    if len(whole.points):
        batches.append(Batch.points(whole.points, whole.point_colours, size=whole.point_sizes, xray=xray))
    return _Group(layers, whole, batches)
