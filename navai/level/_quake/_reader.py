"""A map as a scene."""

from collections.abc import Iterator

import numpy as np

from navai._arguments import Booleans
from navai._errors import LevelError
from navai.level._appearance_building import move_light
from navai.level._quake._assembly import exported, put_trains_on_tracks, with_external_maps
from navai.level._quake._brushes import ABSENT, Brushes, BrushPolygons, Roles
from navai.level._quake._contents import AREA_COSTS, Content, sort_contents
from navai.level._quake._folder import Folder
from navai.level._quake._games import game_of
from navai.level._quake._lights import read_lights
from navai.level._quake._looks import face_primitives
from navai.level._quake._node_assignment import NodeAssignment
from navai.level._quake._syntax import parse
from navai.level._quake._textures import Textures, find_textures
from navai.level._quake._tree import UNITS_IN_A_METRE
from navai.level._scene import Looks, Part, Request, Scene, untransformed_scene
from navai.level._text import decode_text

METRES_IN_A_UNIT = 1 / UNITS_IN_A_METRE

_STEP_UNITS = 18  # The same in Quake, its sequels and Half-Life.
_TO_Z_UP = {"z": np.eye(3), "y": np.array([(1.0, 0, 0), (0, 0, -1), (0, 1, 0)])}


def read_map(content: bytes, request: Request) -> Scene:
    """The scene of a .map file."""
    return _Map(content, request).scene()


class _Map:
    """Floors and facings are found with Z up, so a map with Y up is turned on the way in, and back again."""

    def __init__(self, content: bytes, request: Request) -> None:
        self._to_z_up = _TO_Z_UP[request.up]
        self._to_file = np.eye(4)
        self._to_file[:3, :3] = self._to_z_up.T
        self._folder, text = Folder(request.path, request.allow_outside), decode_text(content)
        entities, faces = parse(text)
        game = game_of(text, entities, faces)
        entities, faces = exported(entities, faces)
        self._faces, self._doubts = with_external_maps(entities, faces, self._folder)
        put_trains_on_tracks(entities, self._faces, game)
        self._brushes = Brushes(self._faces, self._to_z_up)
        if self._brushes.doubts and not self._brushes.valid.any():
            raise LevelError(f"none of its brushes is a solid; {self._brushes.doubts[0]}")
        self._contents = sort_contents(entities, self._faces, self._brushes.of_face, game, self._folder)
        self._assignment = NodeAssignment(entities, self._brushes, self._contents, game, self._to_z_up)
        wads = ";".join(entity.keys[key] for entity in entities for key in ("wad", "_wad") if key in entity.keys)
        find_textures(self._folder, self._faces.texture_names, wads)

    def scene(self) -> Scene:
        tree = self._assignment.tree
        matrices, materials = self._to_file @ np.array(tree.matrices), self._faces.texture_names
        return Scene(
            tree.names,
            tree.parents,
            tree.extras,
            matrices,
            materials,
            self._parts,
            self._looks,
            [*self._doubts, *self._contents.doubts, *self._assignment.doubts],
            files=list(self._folder.found),
            step_height=_STEP_UNITS,
        )

    def _surface(self, chosen: Booleans, covers: Booleans) -> tuple[BrushPolygons, Booleans]:
        assignment = self._assignment
        roles = Roles(np.where(chosen, assignment.roles.groups, np.int32(ABSENT)), assignment.roles.fixed, covers)
        return self._brushes.surface(roles, assignment.starts, assignment.markers)

    def _parts(self, wanted: Booleans) -> Iterator[Part]:
        assignment, brushes = self._assignment, self._brushes
        chosen, liquid = wanted[assignment.holders], np.isin(assignment.contents, list(AREA_COSTS))
        surface, covered = self._surface(chosen & ~liquid, assignment.roles.covers)
        owners = brushes.of_face[surface.faces]
        barred = covered | (self._contents.sky[surface.faces] & assignment.roles.fixed[owners])
        nodes = np.where(barred, assignment.no_standing, assignment.holders[owners])
        kept = ~covered | (assignment.contents[owners] == Content.SOLID)
        # A liquid's volume is the hull of its triangles, so it needs them all.
        volumes = brushes.whole.only((chosen & liquid)[brushes.of_face[brushes.whole.faces]])
        polygons = surface.only(kept).joined(volumes)
        nodes = np.concatenate([nodes[kept], assignment.holders[brushes.of_face[volumes.faces]]])
        flat = untransformed_scene(
            polygons.corners @ self._to_z_up,
            polygons.triangles(),
            assignment.tree.names,
            triangle_nodes=nodes.repeat(polygons.sizes - 2),
            triangle_materials=self._faces.textures[polygons.faces].repeat(polygons.sizes - 2),
        )
        yield from flat.parts(np.ones_like(wanted))

    def _looks(self, wanted: Booleans) -> Looks:
        assignment, brushes = self._assignment, self._brushes
        surface, _ = self._surface(wanted[assignment.owners], np.zeros_like(assignment.roles.covers))
        surface = surface.only(self._contents.drawn[surface.faces])
        textures = Textures(self._folder)
        copies = face_primitives(
            surface._replace(corners=surface.corners @ self._to_z_up),
            self._faces,
            brushes.normals @ self._to_z_up,
            assignment.owners[brushes.of_face],
            self._contents.translucent,
            textures,
        )
        lights = [move_light(light, self._to_file) for light in read_lights(assignment) if wanted[light.node]]
        return Looks(copies, lights, textures.doubts)
