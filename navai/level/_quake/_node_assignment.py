"""Which node each entity and each brush belongs to, and how the brushes treat each other."""

from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats
from navai.level._limits import MAX_MAP_VOLUMES, check_limit
from navai.level._quake._brushes import ABSENT, STRUCTURE, Brushes, Roles
from navai.level._quake._contents import AREA_COSTS, BrushContents, Content
from navai.level._quake._floor_probe import HEIGHT, STEP, FloorProbe
from navai.level._quake._games import Game
from navai.level._quake._groups import editor_holders, layers_of, parents_first
from navai.level._quake._links import add_jump_pad, add_ladder, add_train
from navai.level._quake._markers import add_markers
from navai.level._quake._movers import Mover, add_lift, moves, touching_groups
from navai.level._quake._syntax import Entity, by_targetname
from navai.level._quake._tree import Tree, name_of, yaw_of
from navai.level._scene import Indices

_STRUCTURAL = ("worldspawn", "func_group", "func_detail")
_ONLY_IN_DEATHMATCH = 256 | 512 | 1024  # Not on easy, normal or hard.
_CLIPS, _LIQUIDS, _FIRST_OWN_GROUP = 1, 2, 3
_BODIES = (Content.SOLID, Content.GLASS, Content.CLIP)
_PASSED_DOWN = ("ignore", "see_through", "door", "volume", "clip")


class NodeAssignment:
    """A map as nodes.

    Attributes:
        nodes: The node of each entity that takes part.
        owners: For each brush, its entity's node, which it is drawn under.
        holders: For each brush, the node that holds its triangles, which may be a tagged child of the owner.
        starts: Where players start, shape (n, 3).
        markers: Where the point entities are.
        no_standing: The node for sky, and for floor that has another solid on it or just above it.
    """

    def __init__(
        self, entities: list[Entity], brushes: Brushes, contents: BrushContents, game: Game, to_z_up: Floats
    ) -> None:
        self._brushes, self._game, self._to_z_up = brushes, game, to_z_up
        self.tree, self.doubts = Tree(), list(brushes.doubts)
        self.nodes: dict[Entity, int] = {}
        self._holder_of = editor_holders(entities)
        ordered = parents_first(entities, self._holder_of)
        active = self._taking_part(ordered)
        self.contents = np.where(brushes.valid, contents.of_brush, Content.NOTHING)
        self.contents[[brush for entity in entities if entity not in active for brush in entity.brushes]] = 0
        count = len(self.contents)
        self.owners, self.holders = np.zeros(count, np.int32), np.zeros(count, np.int32)
        self.roles = Roles(np.full(count, ABSENT, np.int32), np.zeros(count, np.bool_), np.zeros(count, np.bool_))
        self._passed_down: dict[int, set[str]] = {-1: set()}

        movers = self._find_movers(ordered)
        self._doors = {leaf.entity: leaves for leaves in self._doors_of(movers, ordered) for leaf in leaves}
        self._door_nodes: dict[Entity, int] = {}
        for entity in ordered:
            self._add(entity, entity in active)
        self.nodes = {entity: node for entity, node in self.nodes.items() if entity in active}
        points = [(entity, self.tree.position(node)) for entity, node in self.nodes.items() if not entity.brushes]
        self.starts = np.array([at for each, at in points if each.classname.startswith("info_player_")]).reshape(-1, 3)
        self.markers = np.array([at for each, at in points if "origin" in each.keys]).reshape(-1, 3)
        self.no_standing = self.tree.add("unwalkable faces", -1, {"nav_unwalkable": True}, np.zeros(3))
        self._link_up([mover for mover in movers if mover.entity not in self._doors], contents.ladders)

    def _taking_part(self, ordered: list[Entity]) -> set[Entity]:
        active: set[Entity] = set()
        for entity in ordered:
            omitted = self._game not in (Game.QUAKE_3, Game.HALF_LIFE) and entity.has_flags(_ONLY_IN_DEATHMATCH)
            if not omitted and (entity not in self._holder_of or self._holder_of[entity] in active):
                active.add(entity)
        return active

    def _find_movers(self, entities: list[Entity]) -> list[Mover]:
        movers = self._with_corners([each for each in entities if moves(each)], np.isin(self.contents, _BODIES))
        liquids = int(np.isin(self.contents, list(AREA_COSTS)).sum())
        check_limit("the file", len(movers) + liquids, MAX_MAP_VOLUMES, "moving entities and liquid brushes")
        return movers

    def _with_corners(self, entities: list[Entity], chosen: Booleans) -> list[Mover]:
        """Those of the entities that have any of the chosen brushes."""
        theirs = np.zeros_like(chosen)
        theirs[[brush for entity in entities for brush in entity.brushes]] = True
        corners, owners = self._brushes.corners_of(chosen & theirs)
        spans = [
            (each, np.searchsorted(owners, (each.brushes[0], each.brushes[-1] + 1)))
            for each in entities
            if each.brushes
        ]
        return [Mover(entity, corners[first:end], self._game) for entity, (first, end) in spans if end > first]

    def _doors_of(self, movers: list[Mover], ordered: list[Entity]) -> list[list[Mover]]:
        """Each door's leaves. They share a layer, so that leaving one layer out takes nothing from another."""
        layers, by_layer = layers_of(ordered, self._holder_of), dict[Entity | None, list[Mover]]()
        for mover in movers:
            # A mapper's own nav_door is left to act as it does on any node.
            if "nav_door" not in mover.entity.keys and mover.is_door:
                by_layer.setdefault(layers[mover.entity], []).append(mover)
        return [leaves for doors in by_layer.values() for leaves in touching_groups(doors)]

    def _add(self, entity: Entity, active: bool) -> None:
        parent = self.nodes[self._holder_of[entity]] if entity in self._holder_of else -1
        leaves = self._doors.get(entity, [])
        keys = {key: value for key, value in entity.keys.items() if active or not key.startswith("nav_")}
        if len(leaves) > 1:
            parent = self._whole_door(leaves, parent)
            keys = {key: value for key, value in keys.items() if not key.startswith("nav_")}
        bounds = self._brushes.bounds[entity.brushes][self._brushes.valid[entity.brushes]]
        box = np.array([bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)]) if len(bounds) else None
        position = self._to_z_up @ entity.origin if box is None else box.mean(axis=0)
        node = self.nodes[entity] = self.tree.add(name_of(entity), parent, keys, position, yaw_of(entity))
        if box is not None and entity.classname.startswith("trigger_"):
            self.tree.matrices[node][:3, :3] = np.diag(box[1] - box[0]) @ [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
        if len(leaves) == 1:
            self.tree.tag(node, door=True, open=leaves[0].starts_open)
        self._note_tags(node)
        if entity.brushes:
            self._share_out(entity, node)

    def _whole_door(self, leaves: list[Mover], parent: int) -> int:
        first = leaves[0].entity
        if first not in self._door_nodes:
            keys: dict[str, Any] = {key: value for leaf in leaves[::-1] for key, value in leaf.entity.keys.items()}
            corners = np.vstack([leaf.bounds for leaf in leaves])
            middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
            node = self._door_nodes[first] = self.tree.add(name_of(first), parent, keys, middle, yaw_of(first))
            self.tree.tag(node, door=True, open=all(leaf.starts_open for leaf in leaves))
            self._note_tags(node)
        return self._door_nodes[first]

    def _note_tags(self, node: int) -> None:
        tags, inherited = self.tree.tags(node), self._passed_down[self.tree.parents[node]]
        self._passed_down[node] = {key for key in _PASSED_DOWN if tags.get(key, key in inherited)}

    def _share_out(self, entity: Entity, node: int) -> None:
        own, tags, tree = np.array(entity.brushes), self._passed_down[node], self.tree
        self.owners[own] = self.holders[own] = node
        fixed = not moves(entity) and not tags & {"door", "volume"}
        blocks = not tags & {"door", "volume", "ignore"}
        for content in map(Content, np.unique(self.contents[own])):
            rows, group = own[self.contents[own] == content], _FIRST_OWN_GROUP + node
            if content == Content.SOLID and entity.classname in _STRUCTURAL and not tags:
                group = STRUCTURE
            elif content == Content.GLASS:
                self.holders[rows] = tree.add_under(node, "glass", see_through=True)
            elif content == Content.CLIP:
                self.holders[rows], group = tree.add_under(node, "clip", clip=True), _CLIPS if fixed else group
            elif content == Content.MIST:
                self.holders[rows] = tree.add_under(node, "scenery", ignore=True)
            elif content in AREA_COSTS:
                self._add_liquid(node, rows, content)
                group = _LIQUIDS
            if content not in (Content.NOTHING, Content.SOLID) and group >= _FIRST_OWN_GROUP:
                group = _FIRST_OWN_GROUP + self.holders[rows[0]]
            self.roles.groups[rows] = ABSENT if content == Content.NOTHING else group
            self.roles.fixed[rows] = fixed
            self.roles.covers[rows] = blocks and content in _BODIES

    def _add_liquid(self, node: int, rows: Indices, content: Content) -> None:
        name, tags = content.name.lower(), self.tree.tags(node)
        area = {"area": tags["area"]} if "area" in tags else {"area": name, "cost": AREA_COSTS[content]}
        for brush in rows:
            middle = self._brushes.bounds[brush].mean(axis=0)
            self.holders[brush] = self.tree.add_under(node, name, middle, volume=True, **area)

    def _link_up(self, platforms: list[Mover], ladders: Booleans) -> None:
        brushes = self._brushes

        def ground_of(chosen: Booleans) -> FloorProbe:
            return FloorProbe(brushes.whole.only(chosen[brushes.of_face[brushes.whole.faces]]), brushes.normals)

        solid = self.roles.covers
        self.doubts += add_markers(self.tree, self.nodes, ground_of(solid))
        pushes = self._with_corners([each for each in self.nodes if each.classname == "trigger_push"], brushes.valid)
        rungs = [
            Mover(entity, brushes.bounds[brush], self._game)
            for entity in (self.nodes if ladders.any() else ())
            for brush in entity.brushes
            if ladders[brush] and brushes.valid[brush]
        ]
        check_limit("the file", len(pushes) + len(rungs), MAX_MAP_VOLUMES, "jump pads and ladder brushes")
        platforms = [each for each in platforms if each.travel or each.entity.classname == "func_train"]
        if not (platforms or pushes or rungs):
            return
        ground, targets = ground_of(solid & self.roles.fixed & ~ladders), by_targetname(self.nodes)
        for platform in platforms:
            if platform.travel:
                add_lift(self.tree, self.nodes[platform.entity], platform, ground)
            else:
                add_train(self.tree, self.nodes[platform.entity], platform, targets, self._to_z_up, ground)
        for pad in pushes:
            target = targets.get(pad.entity.keys.get("target", ""))
            apex = None if target is None else self._to_z_up @ target.origin
            add_jump_pad(self.tree, self.nodes[pad.entity], pad, apex, ground)
        for ladder in touching_groups(rungs, STEP):
            entity, bounds = (
                ladder[0].entity,
                ladder[0]._replace(corners=np.vstack([each.corners for each in ladder])).bounds,
            )
            if not add_ladder(self.tree, self.nodes[entity], bounds, ground) and np.ptp(bounds[:, 2]) > HEIGHT:
                at = " ".join(f"{value:g}" for value in bounds.mean(axis=0) @ self._to_z_up)
                self.doubts.append(f"the ladder at ({at}) has no floor beside one of its ends, so it is no link")
