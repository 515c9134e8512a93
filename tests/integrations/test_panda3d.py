"""What is particular to Panda3D's scene graph, in its usual axes. `hosted.py` has what Ursina shares."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import navai
from tests import scenes

gltf = pytest.importorskip("gltf")

from panda3d import bullet, core  # noqa: E402
from panda3d.core import CullFaceAttrib, NodePath  # noqa: E402

from navai.integrations.panda3d import Adapter, read_level  # noqa: E402

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")


def card(parent, pitch=-90, side=1):
    """A square that faces up; or down, with a pitch of 90."""
    (maker := core.CardMaker("card")).set_frame(0, side, 0, side)
    (path := parent.attach_new_node(maker.generate())).set_p(pitch)
    return path


def rises(level):
    """Each triangle's area as seen from above; negative if it faces down."""
    first, second, third = level.vertices[level.triangles].transpose(1, 0, 2)
    return np.cross(second - first, third - first)[:, 1] / 2


def opened(file):
    return NodePath(gltf.load_model(core.Filename.from_os_specific(str(file))))


def write_gltf(folder, nodes, roots, mesh_name="Plane"):
    """A file whose one mesh is a triangle that faces up."""
    (folder / "a.bin").write_bytes(np.array([(0, 0, 0), (0, 0, 1), (2, 0, 0)], np.float32).tobytes())
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": [{"name": mesh_name, "primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}],
    }
    (folder / "a.gltf").write_text(json.dumps(document))
    return folder / "a.gltf"


@pytest.mark.parametrize("through", ["gltf", "bam"])
def test_a_gltf_gives_the_level_that_load_level_does(tmp_path, through):
    physics = {"BLENDER_physics": {"collisionShapes": [{"shapeType": "BOX", "boundingBox": (9, 9, 9)}]}}
    nodes = [
        {"name": "Mirror", "scale": (-1, 1, 1), "mesh": 0, "children": [1]},
        {"name": "Mirrored twice", "scale": (1, 1, -2), "mesh": 0},
        {"name": "Ceiling", "rotation": (1, 0, 0, 0), "translation": (0, 3, 0), "mesh": 0},
        {"name": "With physics", "translation": (5, 0, 0), "mesh": 0, "extensions": physics},
        {"name": "Ladder [link]", "mesh": 0, "children": [5]},
        {"name": "Top", "translation": (0, 3, 0)},
        {"name": "Round", "extras": {"nav_route": True}, "mesh": 0, "children": [7, 8]},
        {"name": "A", "translation": (1, 0, 0), "extras": {"nav_stop": True}},
        {"name": "B [spawn=guards]", "translation": (2, 0, 0), "rotation": (0, 0.6, 0, 0.8)},
        {"name": "Start [spawn=player]"},
    ]
    file = write_gltf(tmp_path, nodes, [0, 2, 3, 4, 6, 9])
    model = opened(file)
    if through == "bam":
        model.write_bam_file(bam := core.Filename.from_os_specific(str(tmp_path / "a.bam")))
        model = NodePath(core.Loader.get_global_ptr().load_sync(bam))
    hosted, loaded = read_level(model), navai.load_level(file)
    assert [node.name for node in hosted.nodes[1:]] == [node.name for node in loaded.nodes]
    assert_allclose([node.matrix for node in hosted.nodes[1:]], [node.matrix for node in loaded.nodes], atol=1e-6)
    assert_allclose(
        np.bincount(hosted.triangle_nodes, rises(hosted))[1:],
        np.bincount(loaded.triangle_nodes, rises(loaded)),
        atol=1e-5,
    )
    assert_allclose(hosted.routes["Round"].points, [(1, 0, 0), (2, 0, 0)], atol=1e-6)
    assert_allclose(read_level(model.find("Round")).spawn_points[0].facing, (0.96, 0, 0.28), atol=1e-6)

    model.attach_new_node("Made in code [spawn]").set_pos(1, 2, 3)
    assert_allclose(read_level(model).spawn_points[-1].facing, (0, 0, -1), atol=1e-6)


def test_a_mesh_that_is_named_as_its_node_is_no_second_marker(tmp_path):
    file = write_gltf(tmp_path, [{"name": "Pad [spawn]", "mesh": 0}], [0], mesh_name="Pad [spawn]")
    assert len(read_level(opened(file)).spawn_points) == 1


def test_a_marker_in_an_egg_faces_the_host_s_forward():
    model = NodePath(core.Loader.get_global_ptr().load_sync("models/box"))
    model.attach_new_node("Start [spawn]")
    assert_allclose(read_level(model).spawn_points[0].facing, (0, 0, -1))


REVERSE, BACKS = CullFaceAttrib.make_reverse(), CullFaceAttrib.make(CullFaceAttrib.M_cull_counter_clockwise)
BOTH = CullFaceAttrib.make(CullFaceAttrib.M_cull_none)


@pytest.mark.parametrize(
    ("pitch", "mirror", "outer", "inner", "up"),
    [
        (90, 1, None, None, False),
        (90, 1, REVERSE, None, True),
        (90, 1, None, BACKS, True),
        (90, 1, BACKS, REVERSE, False),
        (-90, -1, None, None, True),
        (-90, -1, REVERSE, None, True),
        (90, 1, BOTH, None, True),
        (-90, 1, None, BOTH, True),
    ],
)
def test_a_face_s_front_is_the_side_that_is_drawn(pitch, mirror, outer, inner, up):
    top = NodePath("top")
    square = card(root := top.attach_new_node("root"), pitch)
    root.set_sx(mirror)
    if outer:
        top.set_attrib(outer)
    if inner:
        square.node().set_geom_state(0, core.RenderState.make(inner))
    assert_allclose(rises(read_level(root)), 0.5 if up else -0.5, atol=1e-6)


def test_a_two_sided_box_keeps_its_underside():
    (box := NodePath(core.Loader.get_global_ptr().load_sync("models/box"))).set_two_sided(True)
    assert rises(read_level(box)).sum() == pytest.approx(0, abs=1e-6)


def slope_image(size, channels=1, whitest=65535):
    """Rises by a half from left to right, and by a quarter from the bottom row to the top."""
    image = core.PNMImage(size, size, channels, whitest)
    for x in range(size):
        for y in range(size):
            height = (x + 0.5) / size / 2 + (size - y - 0.5) / size / 4
            image.set_gray(x, y, height) if channels == 1 else image.set_xel(x, y, height, 0, 1)
    return image


@pytest.mark.parametrize(("channels", "whitest"), [(1, 65535), (1, 255), (3, 255)])
def test_a_shader_terrain_is_read_from_its_heightfield(channels, whitest):
    terrain = core.ShaderTerrainMesh()
    terrain.heightfield, terrain.chunk_size = core.Texture(), 8
    terrain.heightfield.load(slope_image(32, channels, whitest))
    assert terrain.generate()
    NodePath(terrain).set_scale(40, 20, 4)
    level = read_level(NodePath(terrain))
    assert rises(level).sum() == pytest.approx(800)
    for x, y in (5, 3), (31, 4), (11, 17):
        assert level.raycast((x, 9, -y), (0, -1, 0)).point[1] == pytest.approx(2 * x / 40 + y / 20, abs=0.02)

    terrain.heightfield.clear_ram_image()
    with pytest.raises(navai.LevelError, match="keep_ram_image"):
        read_level(NodePath(terrain))
    terrain.heightfield.setup_2d_texture(4096, 4096, core.Texture.T_unsigned_short, core.Texture.F_r16)
    with pytest.raises(navai.LevelError, match="2048"):
        read_level(NodePath(terrain))


def test_a_geomip_terrain_that_has_lost_detail_is_reported():
    terrain = core.GeoMipTerrain("hills")
    terrain.set_heightfield(slope_image(65))
    terrain.set_near_far(8, 40)
    terrain.generate()
    with pytest.warns(navai.NavaiWarning, match="set_bruteforce") as said:
        read_level(terrain.get_root())
    assert len(said) == 1
    terrain.set_bruteforce(True)
    terrain.generate()
    assert_allclose(rises(read_level(terrain.get_root())), [0.5] * 2 * 64 * 64)


def test_collision_solids_count_where_nothing_is_drawn_or_they_are_marked():
    root, collider = NodePath("root"), core.CollisionNode("floor")
    collider.add_solid(core.CollisionPolygon((0, 0, 0), (3, 0, 0), (3, 2, 0), (0, 2, 0)))
    collider.add_solid(trigger := core.CollisionSphere(0, 0, 0, 5))
    collider.add_solid(core.CollisionRay(0, 0, 0, 0, 0, -1))
    collider.modify_solid(1).tangible = trigger.tangible = False
    path = root.attach_new_node(collider)
    assert navai.bake(read_level(root)).nearest((1.5, 1, -1)).point == pytest.approx((1.5, 0, -1), abs=0.01)
    assert rises(read_level(root)).sum() == pytest.approx(6)
    card(root)
    assert rises(read_level(root)).sum() == pytest.approx(1)
    path.set_python_tag("nav_clip", True)
    assert rises(read_level(root)).sum() == pytest.approx(7)
    collider.add_solid(core.CollisionPlane(core.LPlane()))
    with pytest.warns(navai.NavaiWarning, match="'floor' has a CollisionPlane"):
        read_level(root)


def test_a_marker_s_collider_is_not_its_child():
    ladder = NodePath("Ladder [link]")
    ladder.attach_new_node(core.CollisionNode("rungs")).node().add_solid(core.CollisionBox((0, 0, 1), 1, 1, 1))
    ladder.attach_new_node("Top").set_z(3)
    level = read_level(ladder)
    assert ([node.name for node in level.nodes], int(level.solid.sum())) == (["Ladder [link]", "Top"], 12)


def test_a_morphed_model_is_read_as_it_is_posed(tmp_path):
    document = json.loads((file := write_gltf(tmp_path, [{"mesh": 0}], [0])).read_text())
    document["meshes"][0]["weights"] = [0.5]
    document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": 1}]
    document["bufferViews"] *= 2
    document["accessors"].append(document["accessors"][0] | {"bufferView": 1})
    file.write_text(json.dumps(document))
    assert_allclose(read_level(opened(file)).bounds, [(0, 0, 0), (3, 0, 1.5)], atol=1e-5)


def test_a_fixed_bullet_body_with_no_model_is_read_or_reported():
    root, body = NodePath("root"), bullet.BulletRigidBodyNode("wall")
    body.add_shape(bullet.BulletBoxShape((1, 2, 3)), core.TransformState.make_pos((4, 0, 0)))
    root.attach_new_node(body).set_pos_hpr_scale((0, 0, 10), (0, 0, 0), (2, 2, 2))
    physics = bullet.BulletWorld()
    physics.attach(body)
    level = read_level(root)
    assert_allclose(level.bounds, [(6, 4, -4), (10, 16, 4)], atol=1e-4)
    assert physics.ray_test_closest((0, 0, 10), (20, 0, 10)).hit_pos.x == pytest.approx(6, abs=0.01)
    body.add_shape(bullet.BulletConeShape(1, 2))
    with pytest.warns(navai.NavaiWarning, match="BulletConeShape"):
        read_level(root)
    body.mass = 5
    assert not len(read_level(root).triangles)


def test_a_switch_and_a_sequence_give_the_child_that_shows():
    switch, sequence = core.SwitchNode("switch"), core.SequenceNode("sequence")
    for node in switch, sequence:
        for side in 1, 2, 3:
            card(NodePath(node), side=side)
    switch.visible_child = 1
    sequence.pose(2)
    assert [rises(read_level(NodePath(node))).sum() for node in (switch, sequence)] == pytest.approx([4, 9])


@pytest.fixture(scope="module")
def ledges():
    mesh = navai.bake(scenes.level(scenes.floor(0, 0, 10, 6), scenes.floor(12, 0, 22, 6, 4)))
    mesh.add_link((9, 0, 3), (13, 4, 3))
    return mesh


def test_a_long_frame_is_cut_short(ledges):
    world = navai.World(ledges)
    Adapter(world, NodePath("render")).step(3600)
    Adapter(world, NodePath("render"), longest_step=0.25).step(5)
    assert world.time == pytest.approx(10.25)


def test_the_host_carries_a_node_over_a_link_that_it_animates(ledges):
    adapter = Adapter(navai.World(ledges), root := NodePath("render"))
    (node := root.attach_new_node("climber")).set_pos(7, -3, 0)
    agent = adapter.spawn(node)
    agent.animates_links = True
    agent.move_to((20, 4, 3))
    for _ in range(100):
        if not agent.on_link:
            adapter.step(0.05)
    assert_allclose(adapter.to_navai(node.get_pos()), agent.position, atol=1e-4)
    node.set_pos(11, -3, 6)
    adapter.step(0.05)
    assert_allclose([adapter.to_navai(node.get_pos()), agent.position], [(11, 6, 3)] * 2, atol=1e-4)
    agent.finish_link()
    adapter.step(6)
    assert_allclose(node.get_pos(), (20, -3, 4), atol=0.3)


def test_a_node_that_is_used_again_follows_its_latest_agent(ledges):
    world = navai.World(ledges)
    adapter, node = Adapter(world, NodePath("render")), NodePath("figure")
    second, first = world.spawn_many([(2, 0, 2), (5, 0, 2)])
    adapter.bind(first, node)
    saved = world.snapshot()
    adapter.bind(second, node)
    adapter.write_nodes()
    assert node.get_x() == pytest.approx(2)
    first.despawn()
    adapter.unbind(second)
    world.restore(saved)
    assert node.get_x() == pytest.approx(5)


def test_a_node_never_follows_a_stranger_who_takes_its_agent_s_id(ledges):
    world = navai.World(ledges)
    adapter, old, new = Adapter(world, NodePath("render")), NodePath("old"), NodePath("new")
    before = world.snapshot()
    adapter.bind(world.spawn((2, 0, 2)), old)
    after = world.snapshot()
    world.restore(before)
    stranger = world.spawn((8, 0, 2))
    adapter.step(0.1)
    assert old.get_x() != pytest.approx(8)
    adapter.bind(stranger, new)
    adapter.step(0.1)
    world.restore(after)
    adapter.step(0.1)
    assert (old.get_x(), new.get_x()) == pytest.approx((2, 8))


def test_a_game_that_is_set_up_again_keeps_its_nodes_when_it_loads_a_save(ledges, tmp_path):
    def set_up():
        adapter, node = Adapter(world := navai.World(ledges), NodePath("render")), NodePath("player")
        adapter.spawn(node, team="player", external=True)
        return world, adapter, node

    world, adapter, node = set_up()
    node.set_pos(7, -3, 0)
    adapter.step(0.1)
    world.snapshot().save(tmp_path / "game.snapshot")
    world, adapter, node = set_up()
    world.restore(navai.Snapshot.load(tmp_path / "game.snapshot"))
    assert_allclose(node.get_pos(), (7, -3, 0), atol=1e-5)
