"""Checks of the adapters. Ursina changes Panda3D's axes for a whole process, so `test_adapters` gives each its own.

Each host builds one lopsided yard in its own axes, and what navai should find is written out in navai's.
"""

import gc
import json
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from panda3d.core import (
    CardMaker,
    CollisionBox,
    CollisionCapsule,
    CollisionNode,
    CollisionSphere,
    Loader,
    LODNode,
    LVector3,
    NodePath,
    load_prc_file_data,
)

import navai
from navai.debug import Overlay


class Panda:
    """Z up and Y ahead, unless it is set otherwise."""

    def __init__(self, axes):
        load_prc_file_data("", f"coordinate-system {axes}\nmodel-cache-dir")  # A cached model keeps its old axes.
        self.axes = axes
        from navai.integrations import panda3d

        self.module, self.root = panda3d, NodePath("render")
        self.cube = NodePath(Loader.get_global_ptr().load_sync("models/box"))
        self.cube.set_pos(-sum(self.cube.get_tight_bounds(), LVector3()) / 2)

    def adapter(self, world, **options):
        return self.module.Adapter(world, self.root, **options)

    def at(self, right, up, ahead):
        return {"z-up-right": (right, ahead, up), "y-up-right": (right, up, -ahead), "z-up-left": (right, -ahead, up)}[
            self.axes
        ]

    def node(self, name, parent, place=(0, 0, 0), size=None, left=0, **tags):
        node = parent.attach_new_node(name)
        node.set_pos_hpr(self.at(*place), (left, 0, 0))
        for key, value in tags.items():
            node.set_tag(key, str(value))
        if size:
            node.set_scale(*map(abs, self.at(*size)))
            self.cube.instance_to(node)
        return node


class Ursina:
    """Y up, Z ahead, left-handed."""

    def __init__(self, _):
        import ursina

        from navai.integrations import ursina as module

        with pytest.raises(navai.ArgumentError, match="call Ursina"):
            module.read_level()
        ursina.Ursina(window_type="none")
        self.module, self.root, self.adapter, self.entity = module, ursina.scene, module.Adapter, ursina.Entity

    def at(self, right, up, ahead):
        return right, up, ahead

    def node(self, name, parent, place=(0, 0, 0), size=None, left=0, **tags):
        shape = {"model": "cube", "scale": size, "collider": "box"} if size else {}
        return self.entity(name=name, parent=parent, position=place, rotation_y=-left, **shape, **tags)


def yard(host):
    root = host.node("Yard", host.node("Site", host.root, (100, 0, 0)), (-100, 0, 0))
    host.node("Floor", root, (5, -0.5, 3), (20, 1, 14))
    host.node("Pillar", host.node("Turned", root, (2, 0, 1), left=90), (4, 1.5, 0), (1, 3, 1))  # At 2 right, 5 ahead.
    mirror = host.node("Mirror", root)
    mirror.set_sx(-1)
    host.node("Dais", mirror, (-10, 0.15, 6), (4, 0.3, 4), nav_area="mud", nav_cost=3)
    host.node("Gate [door]", root, (7, 1, -2), (1, 2, 2))
    host.node("Bush", root, (0, 1, -2), (1, 2, 1), nav_ignore=True)
    host.node("Start [spawn=player]", root, (-3, 0, 8), left=90)
    host.node("Stashed", root, (0, 1, 0), (2, 2, 2)).stash()
    return root


def check_the_level(host, root, mesh):
    level = mesh.level
    assert_allclose(level.bounds, [(-5, -1, -10), (15, 3, 4)], atol=1e-4)
    assert_allclose(level.raycast((2, 9, -5), (0, -1, 0)).point, (2, 3, -5), atol=1e-4)
    assert level.raycast((2, 9, 5), (0, -1, 0)).hit is False
    assert_allclose(mesh.nearest((10, 1, -6)).point, (10, 0.3, -6), atol=0.01)  # The mirrored top still faces up.
    assert mesh.nearest((0, 0, 2)).distance < 0.01
    assert mesh.nearest((0, 0, 0)).distance < 0.01
    assert (mesh.area_costs["mud"], mesh.door("Gate").is_open) == (3, False)
    (start,) = level.spawn_points
    assert_allclose([start.position, start.facing], [(-3, 0, -8), (-1, 0, 0)], atol=1e-5)
    assert_allclose(host.module.read_level(root, scale=0.5).bounds, level.bounds / 2)


def check_nodes_follow_agents_and_external_agents_follow_nodes(host, root, mesh):
    world = navai.World(mesh)
    adapter = host.adapter(world, scale=0.5)
    assert_allclose(adapter.to_navai(host.at(2, 4, 6)), (1, 2, -3))
    assert_allclose(adapter.to_host([(1, 2, -3)]), [host.at(2, 4, 6)])
    carrier = host.node("Carrier", host.root, (6, 0, 2), left=-90)
    figure, hero = host.node("Figure", carrier, (0, 2, -6)), host.node("Hero", carrier, left=180)
    figure.set_scale(1, 2, 3)
    walker, player = adapter.spawn(figure, lift=2), adapter.spawn(hero, team="player", external=True)
    assert_allclose([walker.position, walker.facing], [(0, 0, -1), (1, 0, 0)], atol=1e-4)
    walker.move_to((-3, 0, -5))
    carrier.set_pos(*host.at(8, 0, 4))
    for _ in range(16):
        adapter.step(0.25)
    assert_allclose([player.position, player.facing], [(4, 0, -2), (-1, 0, 0)], atol=1e-4)
    assert_allclose(figure.get_pos(host.root), host.at(-6, 2, 10), atol=0.2)
    assert_allclose(
        host.root.get_relative_vector(figure, LVector3.forward()).normalized(), host.at(-0.6, 0, 0.8), atol=0.02
    )
    assert_allclose(figure.get_scale(), (1, 2, 3), atol=1e-3)

    saved, crowd = world.snapshot(), world.spawn_many([(12, 0, 1), (13, 0, -3)])
    nodes = [host.node("Extra", host.root) for _ in crowd]
    adapter.bind(crowd, nodes)
    walker.despawn()
    nodes[0].remove_node()
    adapter.step(0.01)
    assert_allclose(nodes[1].get_pos(), host.at(26, 0, 6), atol=0.01)
    world.restore(saved)
    walker.teleport((1, 0, 1))
    adapter.write_nodes()
    adapter.unbind(walker)
    adapter.step(1)
    assert_allclose(figure.get_pos(host.root), host.at(2, 2, -2), atol=0.01)


def check_overlays(host, root, mesh):
    adapter, overlay = host.adapter(navai.World(mesh)), Overlay(mesh, layers=["navmesh", "doors"])
    drawn = adapter.draw(overlay)
    ground, door = drawn.find("navmesh"), drawn.find("doors")
    assert_allclose(
        [*map(tuple, door.find("shapes").get_tight_bounds(host.root))],
        np.sort([host.at(6.5, 0, -3), host.at(7.5, 2, -1)], axis=0),
        atol=0.2,
    )
    mesh.door("Gate").is_open = True
    assert adapter.draw(overlay).find("doors") != door
    ground = drawn.find("navmesh")
    assert adapter.draw(overlay).find("navmesh") == ground
    assert len(host.module.read_level(host.root).triangles) == len(mesh.level.triangles)
    with warnings.catch_warnings(action="ignore"):
        mesh.add_link((0, 0, -4), (8, 20, -4))
    overlay.layers.add("links")
    label = adapter.draw(overlay).find("links/label")
    assert label.node().text == "not attached"
    assert_allclose(label.get_pos(host.root), host.at(4, 10, 4), atol=0.2)
    assert adapter.draw(None).get_num_children() == 0


def check_misuse(host, root, mesh):
    world = navai.World(mesh)
    adapter, pair = host.adapter(world), world.spawn_many([(0, 0, 0), (1, 0, 1)])
    for words, call in {
        "root must be a NodePath": lambda: host.module.read_level("level.glb"),
        "found nothing": lambda: host.module.read_level(root.find("Nothing")),
        "scale must be": lambda: host.module.read_level(root, scale=0),
        "world must be": lambda: host.adapter(mesh),
        "one for each of 2": lambda: adapter.bind(pair, root),
        "of this world": lambda: adapter.bind(navai.World(mesh).spawn((0, 0, 0)), root),
        "lift must be": lambda: adapter.spawn(root, lift=np.nan),
        "longest_step must be": lambda: host.adapter(world, longest_step=0),
        "dt must be": lambda: adapter.step(np.inf),
        "vectors must": lambda: adapter.to_host((1, 2)),
        "overlay must be": lambda: adapter.draw(world),
    }.items():
        with pytest.raises(navai.ArgumentError, match=words):
            call()


def check_strips_levels_of_detail_and_collision_solids(host, root, mesh):
    detail = NodePath(LODNode("Statue"))
    for near, side in (10, 1), (0, 2):
        card = CardMaker("card")
        card.set_frame(0, side, 0, 3)
        detail.attach_new_node(card.generate())
        detail.node().add_switch(near + 10, near)
    detail.get_child(1).attach_new_node(CollisionNode("solid")).node().add_solid(CollisionBox(0, 9, 9, 9))
    level = host.module.read_level(detail)
    first, second, third = level.vertices[level.triangles].transpose(1, 0, 2)
    assert_allclose(np.cross(second - first, third - first), [(0, 0, 6)] * 2)  # A card faces the viewer.


def volume_within(level):
    """Positive if its triangles face outwards."""
    return np.linalg.det(level.vertices[level.triangles]).sum() / 6


def pose(host, node):
    return tuple(node.get_pos(host.root)), tuple(host.root.get_relative_vector(node, LVector3.forward()).normalized())


def check_a_collider_that_stands_for_nothing_drawn_is_an_invisible_wall(host, root, mesh):
    for solid, volume in (
        (CollisionBox((0, 0, 0), 1, 2, 3), 48),
        (CollisionSphere((1, 0, 0), 2), 4 / 3 * np.pi * 8),
        (CollisionCapsule((0, 0, 0), (0, 3, 4), 1), 4 / 3 * np.pi + 5 * np.pi),
    ):
        holder = host.node("Holder", host.root, (3, 0, 1))
        holder.attach_new_node(CollisionNode("fence")).node().add_solid(solid)
        level = host.module.read_level(holder)
        assert volume_within(level) == pytest.approx(volume, rel=0.07)
        assert level.solid.all()
        assert not level.raycast((3, 20, -1), (0, -1, 0)).hit
        holder.remove_node()


def check_a_gltf_spawn_point_faces_as_the_file_says(host, root, mesh):
    import gltf

    marker = {"name": "Start [spawn]", "translation": (1, 2, 3), "rotation": (0, 0.6, 0, 0.8)}
    Path("a.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [marker]}))
    holder = host.node("Holder", host.root)
    holder.attach_new_node(gltf.load_model("a.gltf"))
    (start,) = host.module.read_level(holder).spawn_points
    assert_allclose([start.position, start.facing], [(1, 2, 3), (0.96, 0, 0.28)], atol=1e-5)
    holder.remove_node()


def check_an_entity_s_class_holds_markup(host, root, mesh):
    if isinstance(host, Ursina):

        class Bush(host.entity):
            nav_ignore = True

            def nav_to(self, goal): ...

        class Hedge(Bush):
            nav_ignore = None
            nav_see_through = property(lambda self: True)

        garden = host.entity()
        Bush(parent=garden, model="cube"), Hedge(parent=garden, model="cube", x=2)
        Bush(parent=garden, model="cube", x=4, nav_ignore=False)
        (
            host.entity(parent=garden, collider="box", x=6),
            host.entity(parent=garden, collider="box", x=8, collision=False),
        )
        host.entity(parent=host.entity(parent=garden, enabled=False), model="cube", x=10)
        with warnings.catch_warnings(action="error"):
            level = host.module.read_level(garden)
        centres = level.vertices[level.triangles[level.solid]].reshape(-1, 36, 3).mean(axis=1)
        assert_allclose(centres[:, 0], [2, 4, 6], atol=0.1)
        garden.remove_node()


def check_a_restore_puts_nodes_back_at_once(host, root, mesh):
    world = navai.World(mesh)
    adapter, hero, figure = (
        host.adapter(world),
        host.node("Hero", host.root, (1, 1, 1), left=90),
        host.node("Figure", host.root),
    )
    player, walker = adapter.spawn(hero, team="player", external=True, lift=1), adapter.spawn(figure)
    saved, poses = world.snapshot(), [pose(host, hero), pose(host, figure)]
    walker.move_to((-3, 0, -5))
    adapter.step(1)
    hero.set_pos_hpr(host.at(9, 1, 9), (10, 0, 0))  # Not yet read, when the game is loaded.
    world.restore(saved)
    assert_allclose([pose(host, hero), pose(host, figure)], poses, atol=1e-4)
    hero.set_x(hero.get_x() + 0.5)
    adapter.step(0.1)
    assert_allclose(player.position, (1.5, 0, -1), atol=1e-4)

    del adapter
    gc.collect()
    world.restore(saved)
    assert hero.get_x() == pytest.approx(1.5)


def check_an_external_agent_and_its_node_each_follow_the_other(host, root, mesh):
    class Panning(navai.AgentBehaviour):
        def update(self, agents, dt):
            agents.facing = (1, 0, 0)

    adapter, van = host.adapter(navai.World(mesh)), host.node("Van", host.root)
    lens = host.node("Lens", van, (0, 3, 0))
    lens.set_p(-30)
    camera = adapter.spawn(lens, Panning(), external=True)
    camera.facing = (-1, 0, 0)
    adapter.step(0)
    assert_allclose(pose(host, lens)[1], host.at(-np.sqrt(0.75), -0.5, 0), atol=1e-4)
    for step in range(1, 6):
        van.set_x(step)
        adapter.step(0.1)
    assert_allclose([camera.position, camera.facing], [(5, 3, 0), (1, 0, 0)], atol=1e-4)
    assert_allclose(pose(host, lens), [host.at(5, 3, 0), host.at(np.sqrt(0.75), -0.5, 0)], atol=1e-4)
    camera.position = (2, 4, -1)
    adapter.step(0.1)
    assert_allclose(pose(host, lens)[0], host.at(2, 4, 1), atol=1e-4)
    lens.set_x(host.root, 7)
    adapter.write_nodes()
    adapter.step(0.1)
    assert_allclose(camera.position, (7, 4, -1), atol=1e-4)


def check_a_mirrored_node_faces_as_its_agent_does(host, root, mesh):
    adapter, stand = host.adapter(navai.World(mesh)), host.node("Stand", host.root, (1, 0, 1), left=30)
    stand.set_scale(2)
    figure = host.node("Figure", stand)
    figure.set_sx(-1)
    agent = adapter.spawn(figure)
    for x, z in (1, 0), (0, 1), (-0.6, -0.8):
        agent.facing = (x, 0, z)
        adapter.write_nodes()
        assert_allclose(pose(host, figure)[1], host.at(x, 0, -z), atol=1e-3)
        assert_allclose(host.root.get_relative_vector(figure, LVector3.up()), host.at(0, 2, 0), atol=1e-3)
        assert_allclose(figure.get_scale(), (-1, 1, 1), atol=1e-3)


def check_a_refused_step_moves_nobody(host, root, mesh):
    adapter, node = host.adapter(navai.World(mesh), longest_step=np.inf), host.node("Player", host.root)
    agent = adapter.spawn(node, external=True)
    node.set_x(3)
    for dt in (-1, np.nan, np.inf, 1e6, True, "1", None):
        with pytest.raises(navai.ArgumentError, match="dt must be"):
            adapter.step(dt)
        assert_allclose(agent.position, (0, 0, 0))
    adapter.step(0)
    assert_allclose(agent.position, (3, 0, 0))


if __name__ == "__main__":
    host = {"panda3d": Panda, "ursina": Ursina}[sys.argv[1]](sys.argv[2])
    root = yard(host)
    mesh = navai.bake(host.module.read_level(root))
    if isinstance(host, Ursina):
        assert mesh.level.raycast((2, 9, -5), (0, -1, 0)).node == "Pillar"
    for name, check in list(globals().items()):
        if name.startswith("check_"):
            check(host, root, mesh)
            print("passed", name)
