"""A scene graph becomes a level."""

import re
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from panda3d.core import (
    Character,
    CollisionNode,
    CullFaceAttrib,
    Geom,
    GeomNode,
    LensNode,
    Light,
    LODNode,
    ModelRoot,
    NodePath,
    RenderState,
    SequenceNode,
    ShaderTerrainMesh,
    SwitchNode,
)

import navai
from navai._arguments import Floats, as_number
from navai.integrations._scene_graph._shapes import Shape, collision_shapes, geom_shape, is_collider, terrain_shape
from navai.integrations._scene_graph._space import affine, as_node, host_axes

OVERLAY = "navai overlay"
_MOST_NODES, _MOST_TRIANGLES = 1_000_000, 20_000_000
_CLIP = {"nav_clip": True}
_TERRAIN_BLOCK = re.compile(r"gmm\d+x\d+")  # What GeoMipTerrain calls each.


def read_level(root: NodePath, *, scale: float = 1.0) -> navai.Level:
    """The triangles at and under a node, where they stand in the world, with a level's node for each of the host's.

    Names and tags are markup: `Gate [door]`, or `node.set_tag("nav_area", "mud")`. Hidden nodes count, and so does a
    collision shape that stands for nothing drawn. Stashed nodes and all but the finest level of detail do not.

    Args:
        root: The scenery. Keep characters out of it, or tag them `nav_ignore`.
        scale: Metres in one of the host's units.
    """
    return Reader(scale).read(root)


def is_markup(key: object) -> bool:
    """Whether a tag's or an attribute's name is one of navai's."""
    return isinstance(key, str) and key.lower().startswith("nav_")


class _Inherited(NamedTuple):
    """What a node has from those above it."""

    owner: int  # The nearest of the level's nodes.
    matrix: Floats
    state: RenderState
    in_gltf: bool
    merged: bool = False
    is_owner: bool = False  # Whether the parent is that node, and not just a part of it.


class Reader:
    """Reads one level. A host that is built on Panda3D overrides the three questions."""

    def __init__(self, scale: float) -> None:
        axes = host_axes()
        self._to_navai = affine(axes * as_number("scale", scale, above=0))
        # A level's node faces its own +Z, as a glTF's does. That is the host's back, and other nodes face its forward.
        self._from_gltf, self._from_marker = affine(axes.T), affine(axes.T * (-1, 1, -1))
        self._shapes: dict[int, tuple[Geom, Shape]] = {}
        self._draws: dict[NodePath, bool] = {}
        self._doubts: dict[str, str] = {}  # Each with the first node that it is about.
        self._nodes: list[navai.Node] = []
        self._vertices, self._triangles, self._owners = [np.zeros((0, 3))], [np.zeros((0, 3), np.int32)], [0]
        self._vertex_count = self._triangle_count = 0

    def leaves_out(self, path: NodePath) -> bool:
        """Whether a node, and all under it, is no part of a level."""
        return bool(path.get_name() == OVERLAY)

    def belongs_to_parent(self, path: NodePath) -> bool:
        """Whether a node, and all under it, is only the shape of its parent."""
        return False

    def extras(self, path: NodePath) -> dict[str, Any]:
        """A node's custom properties."""
        objects = {key: path.get_python_tag(key) for key in path.get_python_tag_keys() if is_markup(key)}
        return {key: path.get_tag(key) for key in path.get_tag_keys()} | objects

    def is_marked(self, path: NodePath) -> bool:
        """Whether a node has markup of its own."""
        return "[" in path.get_name() or any(map(is_markup, self.extras(path)))

    def read(self, root: NodePath) -> navai.Level:
        """See `read_level`."""
        above = as_node("root", root).get_parent()
        matrix = self._to_navai @ np.array(above.get_net_transform().get_mat()).T
        model = next((path.node() for path in root.get_ancestors() if isinstance(path.node(), ModelRoot)), None)
        pending = [(root, _Inherited(-1, matrix, above.get_net_state(), model is not None and _is_gltf(model)))]
        visited = 0
        while pending:
            path, inherited = pending.pop()
            _check_limit(visited := visited + 1, _MOST_NODES, "nodes")
            inherited = self._visit(path, inherited)
            pending += [(child, inherited) for child in reversed(_shown_children(path)) if not self.leaves_out(child)]
        for doubt, name in self._doubts.items():
            warnings.warn(f"node {name!r} {doubt}", navai.NavaiWarning, stacklevel=3)
        return navai.Level(
            np.concatenate(self._vertices),
            np.concatenate(self._triangles),
            nodes=self._nodes,
            triangle_nodes=np.repeat(self._owners, [len(triangles) for triangles in self._triangles]),
        )

    def _visit(self, path: NodePath, above: _Inherited) -> _Inherited:
        """Take in one node, and return what its children inherit."""
        node, owner = path.node(), above.owner
        matrix, state = above.matrix @ np.array(path.get_mat()).T, above.state.compose(path.get_state())
        in_gltf = _is_gltf(node) if isinstance(node, ModelRoot) else above.in_gltf
        barriers = self._barriers(path) if is_collider(node) else []
        merged = above.merged or (owner >= 0 and self.belongs_to_parent(path))
        if barriers and above.is_owner and self._is_attachment(path, in_gltf):
            # Nothing is drawn under the parent, so all of it can be clip.
            self._nodes[owner] = replace(self._nodes[owner], extras={**_CLIP, **self._nodes[owner].extras})
        elif barriers or owner < 0 or not (merged or self._is_attachment(path, in_gltf)):
            extras = (_CLIP if barriers else {}) | self.extras(path)
            # panda3d-gltf gives every transform as a matrix, so one that is given by its parts was set in code.
            transform = path.get_transform()
            from_file = above.in_gltf and (transform.is_identity() or not transform.components_given())
            turn = self._from_gltf if from_file and not path.has_python_tag("Entity") else self._from_marker
            self._nodes.append(navai.Node(path.get_name(), owner, extras, matrix @ turn))
            owner = len(self._nodes) - 1
        here = _Inherited(owner, matrix, state, in_gltf, merged, owner != above.owner)
        for shape in barriers:
            self._place(shape, here)
        if isinstance(node, Character):
            node.force_update()  # Joints and morphs otherwise wait for a frame in which they are seen.
        elif isinstance(node, GeomNode):
            for geom, geom_state in zip(node.get_geoms(), node.get_geom_states(), strict=True):
                if geom.get_primitive_type() == Geom.PT_polygons:
                    self._place(self._decoded(geom, node.name), here, state.compose(geom_state))
        elif isinstance(node, ShaderTerrainMesh) and node.heightfield is not None:
            if 2 * node.heightfield.get_x_size() ** 2 > _MOST_TRIANGLES:
                raise navai.LevelError(
                    f"terrain {node.name!r} has more than {_MOST_TRIANGLES:,} triangles; read it with a heightfield of "
                    "at most 2048 by 2048"
                )
            self._place(terrain_shape(node), here)
        return here

    def _is_attachment(self, path: NodePath, in_gltf: bool) -> bool:
        """Whether a node only gives its parent a collider or, in a glTF, a mesh, a light or a camera.

        As a node of the level it would be taken for a point of a route, or for the end of a link.
        """
        node, parent = path.node(), path.get_parent()
        if not in_gltf or isinstance(parent.node(), ModelRoot):
            return isinstance(node, CollisionNode) and not self.is_marked(path)
        if self.extras(path) or ("[" in node.name and node.name != parent.get_name()):
            return False
        if isinstance(node, GeomNode):
            return bool(path.get_transform().is_identity())
        return isinstance(node, Light | LensNode) or is_collider(node) or node.name == "ReverseCulling"

    def _barriers(self, path: NodePath) -> list[Shape]:
        """A collider's shapes, unless it stands for something that is drawn, which is read in its place."""
        parent = path.get_parent()
        if self._is_drawn(path) or (not parent.is_empty() and self._is_drawn(parent) and not self.is_marked(path)):
            return []
        found = list(collision_shapes(path.node()))
        for kind in (each for each in found if isinstance(each, str)):
            remedy = "put a hidden model of the same shape under it"
            self._doubts.setdefault(f"has a {kind}, which cannot be read as triangles; {remedy}", path.get_name())
        return [each for each in found if isinstance(each, Shape)]

    def _is_drawn(self, path: NodePath) -> bool:
        if path not in self._draws:
            self._draws[path] = any(
                isinstance(path.node(), kind) or not path.find(f"**/+{kind.__name__}").is_empty()
                for kind in (GeomNode, ShaderTerrainMesh)
            )
        return self._draws[path]

    def _decoded(self, geom: Geom, name: str) -> Shape:
        if geom.this not in self._shapes:  # Instances and copies share a geom, which is decoded once.
            self._shapes[geom.this] = geom, (shape := geom_shape(geom))
            # At its finest, a block has a vertex at every whole x.
            if _TERRAIN_BLOCK.fullmatch(name) and (np.diff(np.unique(shape.vertices[:, 0])) > 1.5).any():
                remedy = "call its set_bruteforce(True) and generate() before reading the level"
                self._doubts.setdefault(f"is a block of a GeoMipTerrain at less than its full detail; {remedy}", name)
        return self._shapes[geom.this][1]

    def _place(self, shape: Shape, at: _Inherited, state: RenderState | None = None) -> None:
        self._triangle_count += len(shape.triangles)
        _check_limit(self._triangle_count, _MOST_TRIANGLES, "triangles")
        vertices, triangles = shape.vertices @ at.matrix[:3, :3].T + at.matrix[:3, 3], shape.triangles
        attribute = None if state is None else state.get_attrib(CullFaceAttrib)
        culling = CullFaceAttrib.M_cull_clockwise if attribute is None else attribute.get_effective_mode()
        # A mirroring transform would leave floors facing down. A change of handedness is no mirror. Reversed culling
        # is how Panda3D is told to make up for a mirror, so the two together turn a face over only once.
        mirrored = np.linalg.det(at.matrix) * np.linalg.det(self._to_navai) < 0
        if mirrored or culling == CullFaceAttrib.M_cull_counter_clockwise:
            triangles = triangles[:, ::-1]
        # Blender makes every glTF material two-sided, ceilings' too, so there it says nothing.
        if culling == CullFaceAttrib.M_cull_none and not at.in_gltf and _faces_only_down(vertices[triangles]):
            triangles = triangles[:, ::-1]
        self._vertices.append(vertices)
        self._triangles.append(triangles + self._vertex_count)
        self._owners.append(at.owner)
        self._vertex_count += len(vertices)


def _is_gltf(model: ModelRoot) -> bool:
    """Whether a model has glTF's conventions. Nothing marks one that has, but an egg's name lasts even in a bam."""
    return ".egg" not in f"{model.name} {model.fullpath.get_basename()}".lower()


def _shown_children(path: NodePath) -> list[NodePath]:
    node, children = path.node(), list(path.get_children())
    if isinstance(node, LODNode) and node.get_num_switches():
        return children[node.get_highest_switch() :][:1]
    if isinstance(node, SwitchNode):
        return children[node.visible_child :][:1]
    if isinstance(node, SequenceNode):
        return children[node.get_frame() :][:1]
    return children


def _faces_only_down(corners: Floats) -> bool:
    """Whether triangles, shape (m, 3, 3), are a sheet with its back to the sky."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    rises, least = normals[:, 1], 1e-3 * np.linalg.norm(normals, axis=1)
    return bool((rises < -least).any() and not (rises > least).any())


def _check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise navai.LevelError(f"root holds more than {limit:,} {things}, counting instances; read a part of it")
