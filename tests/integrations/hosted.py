"""Checks of the adapters. Ursina changes Panda3D's axes for a whole process, so `test_adapters` gives each its own.

Each host builds one lopsided yard in its own axes, and what navai should find is written out in navai's.
"""

import sys
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from panda3d.core import CardMaker, CollisionBox, CollisionNode, Loader, LODNode, LVector3, NodePath

import navai
from navai.debug import Overlay


class Panda:
    """Z up, Y ahead."""

    def __init__(self):
        from navai.integrations import panda3d

        self.module, self.root = panda3d, NodePath("render")
        self.cube = NodePath(Loader.get_global_ptr().load_sync("models/box"))
        self.cube.set_pos(-0.5)

    def adapter(self, world, **options):
        return self.module.Adapter(world, self.root, **options)

    def at(self, right, up, ahead):
        return right, ahead, up

    def node(self, name, parent, place=(0, 0, 0), size=None, left=0, **tags):
        node = parent.attach_new_node(name)
        node.set_pos_hpr(self.at(*place), (left, 0, 0))
        for key, value in tags.items():
            node.set_tag(key, str(value))
        if size:
            node.set_scale(*self.at(*size))
            self.cube.instance_to(node)
        return node


class Ursina:
    """Y up, Z ahead, left-handed."""

    def __init__(self):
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
        [host.at(6.5, 0, -3), host.at(7.5, 2, -1)],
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


if __name__ == "__main__":
    host = {"panda3d": Panda, "ursina": Ursina}[sys.argv[1]]()
    root = yard(host)
    mesh = navai.bake(host.module.read_level(root))
    if isinstance(host, Ursina):
        assert mesh.level.raycast((2, 9, -5), (0, -1, 0)).node == "Pillar"
    for name, check in list(globals().items()):
        if name.startswith("check_"):
            check(host, root, mesh)
            print("passed", name)
