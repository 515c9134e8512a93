"""Handing overlays, sketches and doors to the renderer."""

import numpy as np

import navai
from navai.debug import LAYERS, Drawing, Overlay
from navai.inspector._kinds import CROWD, CROWD_INTERVAL
from navai.inspector._session import Session
from navai.inspector._sketch import Floats
from navai.inspector._view import View
from navai.inspector._widgets import TEXT
from navai.inspector.render import Batch, Renderer

_BEHIND_WALLS = {"paths": 0.25, "routes": 0.2, "sight": 0.3, "links": 0.3, "memory": 0.4, "noises": 0.3}
_SKETCH_BEHIND_WALLS = 0.5
_GOLDEN_RATIO = 0.618034


class Painter:
    """Paints for one world. A layer that has not changed stays on the graphics card."""

    def __init__(self, world: navai.World, renderer: Renderer) -> None:
        self.world, self._renderer, self._overlay = world, renderer, Overlay(world)
        self._kept: dict[str, tuple[Drawing, list[Batch]]] = {}
        self._revision: object = None
        self._seen: tuple[float, frozenset[str], navai.Agent | None] = (0.0, frozenset(), None)
        self._trial: tuple[navai.NavMesh, Overlay] | None = None

    def paint_overlays(self, session: Session, view: View, focus: Floats) -> None:
        """The layers that are on."""
        overlay, player = self._overlay, session.stage.player
        overlay.layers, overlay.colour_by = self._due(session, view), view.navmesh_colours
        overlay.selection, overlay.focus = session.selection, focus
        if player is not None and player.exists:
            overlay.stance = player.stance
        for name, drawing in (overlay.draw() | self._trial_layers(session.trial_mesh, view)).items():
            if name not in self._kept or self._kept[name][0] is not drawing:
                self._kept[name] = drawing, _batches(drawing, _BEHIND_WALLS.get(name, 0.0))
        for drawing, batches in (self._kept[name] for name in LAYERS if name in view.layers):
            for batch in batches:
                self._renderer.add_batch(batch)
            if drawing.labels:
                self._renderer.add_labels(drawing.label_points, drawing.labels, TEXT)

    def paint_sketch(self, session: Session) -> None:
        """What panels and tools have drawn for this frame."""
        renderer, sketch = self._renderer, session.sketch
        for points, colour, width in sketch.lines:
            segments = np.stack([points[:-1], points[1:]], axis=1)
            renderer.add_lines(segments, colour, width=width, xray=_SKETCH_BEHIND_WALLS)
        for point, colour, size in sketch.dots:
            renderer.add_points([point], colour, size=2 * size, xray=_SKETCH_BEHIND_WALLS)
        for point, colour, text in sketch.labels:
            renderer.add_labels([point], [text], colour)

    def paint_doors(self) -> None:
        """Take open doors out of the level, and put shut ones back."""
        mesh = self.world.mesh
        if self._revision != mesh.revision:
            self._revision, names = mesh.revision, {node.name for node in mesh.level.nodes}
            for door in mesh.doors:
                if door.name in names:
                    self._renderer.set_node(door.name, visible=not door.is_open)

    def _due(self, session: Session, view: View) -> frozenset[str]:
        """In a running crowd the layers take turns. Its agents sense no more often than that."""
        before, self._seen = self._seen, (self.world.time / CROWD_INTERVAL, view.layers, session.selection)
        if session.paused or before[1:] != self._seen[1:] or len(self.world.agents) <= CROWD:
            return view.layers
        turns = ((name, number * _GOLDEN_RATIO) for number, name in enumerate(LAYERS) if name in view.layers)
        return frozenset(name for name, lag in turns if int(before[0] + lag) != int(self._seen[0] + lag))

    def _trial_layers(self, mesh: navai.NavMesh | None, view: View) -> dict[str, Drawing]:
        if mesh is None:
            self._trial = None
            return {}
        if self._trial is None or self._trial[0] is not mesh:
            self._trial = mesh, Overlay(mesh)
        overlay = self._trial[1]
        overlay.layers, overlay.colour_by = view.layers & {"navmesh", "links"}, view.navmesh_colours
        return overlay.draw()


def _batches(drawing: Drawing, xray: float) -> list[Batch]:
    batches = []
    if len(drawing.triangles):
        batches.append(Batch.triangles(drawing.triangles, drawing.triangle_colours))
    if len(drawing.lines):
        batches.append(Batch.lines(drawing.lines, drawing.line_colours, width=drawing.line_widths, xray=xray))
    if len(drawing.points):
        batches.append(Batch.points(drawing.points, drawing.point_colours, size=drawing.point_sizes, xray=xray))
    return batches
