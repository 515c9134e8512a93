"""A drawing of navai.debug becomes nodes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    AntialiasAttrib,
    ColorAttrib,
    Geom,
    GeomLines,
    GeomNode,
    GeomPoints,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    NodePath,
    TextNode,
    TransparencyAttrib,
)

from navai._arguments import Floats
from navai.debug import Drawing
from navai.integrations._scene_graph._reading import OVERLAY
from navai.integrations._scene_graph._space import WORLD

_LABEL_HEIGHT = 0.4  # Metres.
_FORMAT = GeomVertexFormat.register_format(
    GeomVertexArrayFormat("vertex", 3, Geom.NT_float32, Geom.C_point, "color", 4, Geom.NT_float32, Geom.C_color)
)


class Layers:
    """A node for each layer, which is made again only when its drawing changes."""

    def __init__(self, parent: NodePath, to_host: Floats) -> None:
        self._to_host, self._shown = to_host, dict[str, tuple[Drawing, NodePath]]()
        self.root = root = parent.attach_new_node(OVERLAY)
        root.set_texture_off()
        for switch_off in (root.set_light_off, root.set_shader_off, root.set_fog_off):
            switch_off(1)
        root.set_color_scale_off()
        root.set_attrib(ColorAttrib.make_vertex())
        root.set_transparency(TransparencyAttrib.M_alpha)
        root.set_antialias(AntialiasAttrib.M_point)
        root.set_two_sided(True)
        root.set_depth_write(False)

    def show(self, drawings: dict[str, Drawing]) -> None:
        """Draw these, in order, and no others."""
        self.root.clear_transform(WORLD)
        for name, (drawing, node) in list(self._shown.items()):
            if drawings.get(name) is not drawing:
                node.remove_node()
                del self._shown[name]
        for order, (name, drawing) in enumerate(drawings.items()):
            if name not in self._shown:
                self._shown[name] = drawing, self._build(name, drawing)
            self._shown[name][1].set_bin("fixed", order)

    def _build(self, name: str, drawing: Drawing) -> NodePath:
        layer = self.root.attach_new_node(name)
        if len(drawing.triangles):
            layer.attach_new_node(self._shapes(GeomTriangles, drawing.triangles, drawing.triangle_colours))
        for kind, corners, colours, sizes in (
            (GeomLines, drawing.lines, drawing.line_colours, drawing.line_widths),
            (GeomPoints, drawing.points, drawing.point_colours, drawing.point_sizes),
        ):
            pixels = np.ceil(sizes)  # A node has one thickness, so this keeps them few.
            for size in np.unique(pixels).tolist():
                shapes = self._shapes(kind, corners[pixels == size], colours[pixels == size])
                layer.attach_new_node(shapes).set_render_mode_thickness(size)
        for words, point in zip(drawing.labels, drawing.label_points @ self._to_host, strict=True):
            text = TextNode("label")
            text.text, text.align = words, TextNode.A_center
            label = layer.attach_new_node(text)
            label.set_pos(*point)
            label.set_scale(_LABEL_HEIGHT * float(np.abs(self._to_host).max()))
            label.set_billboard_point_eye()
        return layer

    def _shapes(self, kind: Any, corners: NDArray[Any], colours: NDArray[Any]) -> GeomNode:
        rows = np.hstack([corners.reshape(-1, 3) @ self._to_host, colours.reshape(-1, 4)], dtype=np.float32)
        table = GeomVertexData("overlay", _FORMAT, Geom.UH_stream)
        table.modify_array_handle(0).copy_data_from(rows.tobytes())
        primitive, geom, node = kind(Geom.UH_stream), Geom(table), GeomNode("shapes")
        primitive.set_nonindexed_vertices(0, len(rows))
        geom.add_primitive(primitive)
        node.add_geom(geom)
        return node
