"""Which node each entity and each brush belongs to, and how the brushes treat each other."""

from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats
from navai._errors import LevelError
from navai.level._limits import MAX_MAP_VOLUMES, check_limit
from navai.level._quake._brushes import ABSENT, STRUCTURE, Brushes, Roles
from navai.level._quake._contents import LIQUID_COSTS, Content
from navai.level._quake._ground import Ground
from navai.level._quake._markers import add_markers
from navai.level._quake._movers import Mover, add_lift, moves, touching_groups
from navai.level._quake._syntax import Entity
from navai.level._quake._tree import Tree, name_of, yaw_of
from navai.level._scene import Indices

_STRUCTURAL = ("worldspawn", "func_group", "func_detail")
_ONLY_IN_DEATHMATCH = 256 | 512 | 1024  # Not on easy, normal or hard.
_CLIPS, _LIQUIDS, _FIRST_OWN_GROUP = 1, 2, 3
_BODIES = (Content.SOLID, Content.GLASS, Content.CLIP)
_PASSED_DOWN = ("ignore", "see_through", "door", "volume", "clip")


class Layout:
    """A map as nodes.

    Attributes:
        nodes: The node of each entity that takes part.
        owners: For each brush, its entity's node, which it is drawn under.
        holders: For each brush, the node that holds its triangles, which may be a tagged child of the owner.
        starts: Where players start, shape (n, 3).
        markers: Where the point entities are.
        no_standing: The node for sky, and for floor that has another solid on it or just above it.
    """

    def __init__(self, entities: list[Entity], brushes: Brushes, contents: Indices, to_z_up: Floats) -> None:
        self._brushes, self._to_z_up = brushes, to_z_up
        self.tree, self.doubts = Tree(), list(brushes.doubts)
        self.nodes: dict[Entity, int] = {}
        self._holder_of = _editor_holders(entities)
        ordered = _parents_first(entities, self._holder_of)
        active = self._taking_part(ordered)
        self.contents = np.where(brushes.sound, contents, Content.NOTHING)
        self.contents[[brush for entity in entities if entity not in active for brush in entity.brushes]] = 0
        count = len(contents)
        self.owners, self.holders = np.zeros(count, np.int32), np.zeros(count, np.int32)
        self.roles = Roles(np.full(count, ABSENT, np.int32), np.zeros(count, np.bool_), np.zeros(count, np.bool_))
        self._passed_down: dict[int, set[str]] = {-1: set()}

        movers = self._find_movers(ordered)
        self._doors = {leaf.entity: leaves for leaves in touching_groups(self._doors_of(movers)) for leaf in leaves}
        self._door_nodes: dict[Entity, int] = {}
        for entity in ordered:
            self._add(entity, entity in active)
        self.nodes = {entity: node for entity, node in self.nodes.items() if entity in active}
        points = [(entity, self.tree.position(node)) for entity, node in self.nodes.items() if not entity.brushes]
        self.starts = np.array([at for each, at in points if each.classname.startswith("info_player_")]).reshape(-1, 3)
        self.markers = np.array([at for each, at in points if "origin" in each.keys]).reshape(-1, 3)
        self.no_standing = self.tree.add("unwalkable faces", -1, {"nav_unwalkable": True}, np.zeros(3))
        self._link_up([mover for mover in movers if mover.entity not in self._doors])

    def _taking_part(self, ordered: list[Entity]) -> set[Entity]:
        active: set[Entity] = set()
        for entity in ordered:
            omitted = entity.has_flags(_ONLY_IN_DEATHMATCH) or entity.number("_tb_layer_omit_from_export")
            if not omitted and (entity not in self._holder_of or self._holder_of[entity] in active):
                active.add(entity)
        return active

    def _find_movers(self, entities: list[Entity]) -> list[Mover]:
        whole = self._brushes.whole
        owners = self._brushes.of_face[whole.faces].repeat(whole.sizes)
        bodily = np.isin(self.contents, _BODIES)[owners]
        corners, owners = whole.corners[bodily], owners[bodily]
        movers = [
            Mover(entity, corners[slice(*np.searchsorted(owners, (entity.brushes[0], entity.brushes[-1] + 1)))])
            for entity in entities
            if entity.brushes and moves(entity)
        ]
        liquids = int(np.isin(self.contents, list(LIQUID_COSTS)).sum())
        check_limit("the file", len(movers) + liquids, MAX_MAP_VOLUMES, "moving entities and liquid brushes")
        return [mover for mover in movers if len(mover.corners)]

    @staticmethod
    def _doors_of(movers: list[Mover]) -> list[Mover]:
        """A mapper's own nav_door is left to act as it does on any node."""
        return [mover for mover in movers if "nav_door" not in mover.entity.keys and mover.is_door]

    def _add(self, entity: Entity, active: bool) -> None:
        parent = self.nodes[self._holder_of[entity]] if entity in self._holder_of else -1
        leaves = self._doors.get(entity, [])
        keys = {key: value for key, value in entity.keys.items() if active or not key.startswith("nav_")}
        if len(leaves) > 1:
            parent = self._whole_door(leaves, parent)
            keys = {key: value for key, value in keys.items() if not key.startswith("nav_")}
        bounds = self._brushes.bounds[entity.brushes][self._brushes.sound[entity.brushes]]
        box = np.array([bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)]) if len(bounds) else None
        position = self._origin(entity) if box is None else box.mean(axis=0)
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

    def _origin(self, entity: Entity) -> Floats:
        origin = entity.numbers("origin", 3)
        if origin is None and entity.keys.get("origin", "").strip():
            raise LevelError(
                f"line {entity.line}: the origin must be three numbers, not {entity.keys['origin'][:80]!r}"
            )
        return np.zeros(3) if origin is None else self._to_z_up @ origin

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
            elif content in LIQUID_COSTS:
                self._add_liquid(node, rows, content)
                group = _LIQUIDS
            if content not in (Content.NOTHING, Content.SOLID) and group >= _FIRST_OWN_GROUP:
                group = _FIRST_OWN_GROUP + self.holders[rows[0]]
            self.roles.groups[rows] = ABSENT if content == Content.NOTHING else group
            self.roles.fixed[rows] = fixed
            self.roles.covers[rows] = blocks and content in _BODIES

    def _add_liquid(self, node: int, rows: Indices, content: Content) -> None:
        name, tags = content.name.lower(), self.tree.tags(node)
        area = {"area": tags["area"]} if "area" in tags else {"area": name, "cost": LIQUID_COSTS[content]}
        for brush in rows:
            middle = self._brushes.bounds[brush].mean(axis=0)
            self.holders[brush] = self.tree.add_under(node, name, middle, volume=True, **area)

    def _link_up(self, platforms: list[Mover]) -> None:
        brushes = self._brushes

        def ground_of(chosen: Booleans) -> Ground:
            return Ground(brushes.whole.only(chosen[brushes.of_face[brushes.whole.faces]]), brushes.normals)

        solid = self.roles.covers
        self.doubts += add_markers(self.tree, self.nodes, ground_of(solid))
        if lifts := [platform for platform in platforms if platform.travel]:
            ground = ground_of(solid & self.roles.fixed)
            for lift in lifts:
                add_lift(self.tree, self.nodes[lift.entity], lift, ground)


def _editor_holders(entities: list[Entity]) -> dict[Entity, Entity]:
    """The TrenchBroom group or layer that each entity is in, if any."""
    by_id = {(each.keys.get("_tb_type"), each.keys["_tb_id"]): each for each in entities if "_tb_id" in each.keys}
    return {
        entity: by_id[kind, entity.keys[kind]]
        for entity in entities
        for kind in ("_tb_layer", "_tb_group")
        if (kind, entity.keys.get(kind)) in by_id
    }


def _parents_first(entities: list[Entity], holders: dict[Entity, Entity]) -> list[Entity]:
    ordered: dict[Entity, None] = {}
    for entity in entities:
        chain: dict[Entity, None] = {}
        member: Entity | None = entity
        while member is not None and member not in ordered:
            if member in chain:
                raise LevelError(f"line {member.line}: the group is inside itself")
            chain[member] = None
            member = holders.get(member)
        ordered |= dict.fromkeys(reversed(chain))
    return list(ordered)
