"""Entities that mark places: starts, teleporters and patrols."""

from collections.abc import Mapping

from navai.level._quake._floor_probe import FloorProbe
from navai.level._quake._syntax import Entity, by_targetname
from navai.level._quake._tree import Tree

_SPAWN_GROUPS = {
    "info_player_start": "player",
    "info_player_coop": "coop",
    "info_player_deathmatch": "deathmatch",
    "info_player_intermission": "",  # A camera.
    "info_player_": "other",
    "team_ctf_redplayer": "red",
    "team_ctf_redspawn": "red",
    "team_ctf_blueplayer": "blue",
    "team_ctf_bluespawn": "blue",
    "monster_": "monsters",
}
_TELEPORTERS = ("trigger_teleport", "misc_teleporter")


def add_markers(tree: Tree, nodes: Mapping[Entity, int], ground: FloorProbe) -> list[str]:
    """Tags the entities' nodes, and puts those that agents stand at on the floor. Returns doubts, in words."""
    targets = by_targetname(nodes)
    doubts, standing = [], set()
    for entity, node in nodes.items():
        classname = entity.classname
        groups = (group for start, group in _SPAWN_GROUPS.items() if classname.startswith(start))
        if group := next(groups, None):
            tree.tag(node, spawn=group)
        target = targets.get(entity.keys.get("target", ""))
        teleports = entity.classname in _TELEPORTERS
        if target and target.classname == "target_teleporter" and entity.classname.startswith("trigger_"):
            teleports, target = True, targets.get(target.keys.get("target", ""))
        if teleports and target:
            tree.tag(node, link=True, one_way=True, area="teleport", cost=1, duration=0)
        elif teleports:
            doubts.append(f"line {entity.line}: the teleporter's target is no entity's targetname")
        tags = tree.tags(node)
        if tags.get("link") and target:
            tree.tag(node, to=tree.plain_name(nodes[target]))
            standing.add(nodes[target])
        solid = entity.brushes and not teleports
        marks_a_place = tags.get("link") or tags.get("spawn") is not None or "station" in tags
        if not solid and (marks_a_place or entity.classname == "path_corner"):
            standing.add(node)
    for node in standing:
        if (floor := ground.under(tree.position(node))) is not None:
            tree.position(node)[:] = floor
    _add_routes(tree, nodes, targets)
    return doubts


def _add_routes(tree: Tree, nodes: Mapping[Entity, int], targets: Mapping[str, Entity]) -> None:
    """A route for each chain of corners that no train runs on. A chain that is no loop starts at its head."""
    corners = [entity for entity in nodes if entity.classname == "path_corner"]
    unvisited = set(corners)

    def follow(entity: Entity | None) -> list[Entity]:
        chain = []
        while entity in unvisited:
            unvisited.remove(entity)
            chain.append(entity)
            entity = targets.get(entity.keys.get("target", ""))
        return chain

    for train in nodes:
        if train.classname == "func_train":
            follow(targets.get(train.keys.get("target", "")))
    led_to = {targets.get(corner.keys.get("target", "")) for corner in corners}
    for head in sorted(corners, key=lambda corner: corner in led_to):
        if len(chain := follow(head)) > 1:
            route = tree.add_under(nodes[head], "route", route=True)
            for number, corner in enumerate(chain, 1):
                tree.add_under(route, str(number), tree.position(nodes[corner]), stop=corner.number("wait") > 0)
