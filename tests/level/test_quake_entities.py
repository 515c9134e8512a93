"""What a map's entities and special textures mean to agents."""

import pytest

import navai
from tests.level.map_builder import box, box_faces, brush, entity, face, metres, room, world

HALL = room((0, 0, 0), (384, 128, 192))
START = entity("info_player_start", origin="48 64 24", angle=90)
WEST, EAST = metres(48, 64, 0), metres(336, 64, 0)
ACROSS = ((184, 0, 0), (200, 128, 192))


@pytest.fixture
def bake(load):
    return lambda *text, **options: navai.bake(load("".join(text), "level.map", **options), cell_size=0.2)


def heights(mesh):
    return set(mesh.vertices[:, 1].round(1).tolist())


def sees_across(mesh):
    return not navai.World(mesh).raycast(metres(48, 64, 32), (1, 0, 0), max_distance=9, scenery="opaque")


@pytest.mark.parametrize("marks", [START, "", START + entity("light", origin="0 0 900")])
def test_a_sealed_map_has_no_ground_on_its_roof(bake, marks):
    assert heights(bake(world(HALL), marks)) == {0}


def test_a_shelf_just_under_the_ceiling_does_not_lead_on_to_the_roof(bake):
    assert heights(bake(world(HALL, box((128, 0, 160), (384, 128, 184))), START)) == {0}


def test_a_walkway_just_above_the_floor_is_walked_on(bake):
    mesh = bake(world(HALL, box((128, 0, 4), (256, 128, 12))), START)
    assert mesh.find_path(WEST, EAST).complete


def test_an_empty_sealed_pocket_has_no_ground_but_one_with_a_monster_has(bake):
    text = world(HALL, room((0, 0, 400), (128, 128, 500))) + START
    assert heights(bake(text)) == {0}
    assert heights(bake(text, entity("monster_dog", origin="64 64 424"))) == {0, 12.5}


def test_a_map_that_is_open_to_the_void_keeps_its_roofs(bake):
    yard = world(box((0, 0, -16), (384, 128, 0)), box((256, 0, -8), (384, 128, 96)))
    mesh = bake(yard, START)
    assert heights(mesh) == {0, 3}
    assert mesh.nearest(EAST).distance > 2


@pytest.mark.parametrize(
    ("brushes", "others", "walks", "sees"),
    [
        (box(*ACROSS), "", False, False),
        (box(*ACROSS, "clip"), "", False, True),
        (box(*ACROSS, "base/wall", "0 0 0 1 1 131072 128 0"), "", False, True),
        (box(*ACROSS, "pane", "0 0 0 1 1 0 16 0"), "", False, True),
        (box(*ACROSS, "{fence"), "", False, True),
        *((box(*ACROSS, name), "", True, True) for name in ("trigger", "HINT", "common/origin")),
        (box(*ACROSS, "wall", "0 0 0 1 1 0 256 0"), "", True, True),
        ("", entity("trigger_once", box(*ACROSS)), True, True),
        ("", entity("func_illusionary", box(*ACROSS)), True, True),
        ("", entity("func_detail", box(*ACROSS)), False, False),
        ("", entity("func_wall", box(*ACROSS)), False, False),
        ("", entity("func_wall", box(*ACROSS), spawnflags=1792), True, True),
        ("", entity("func_group", box(*ACROSS), nav_ignore=1), True, True),
        ("", entity("func_wall", box(*ACROSS), rendermode=2, renderamt=90), False, True),
        ("", entity("func_wall", box(*ACROSS), rendermode=4, renderamt=255), False, False),
        ("", entity("func_wall", box(*ACROSS), nav_see_through=1), False, True),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_what_stops_walking_and_what_stops_sight(bake, brushes, others, walks, sees):
    mesh = bake(world(HALL, brushes), START, others)
    assert (mesh.find_path(WEST, EAST).complete, sees_across(mesh)) == (walks, sees)


def test_nobody_stands_inside_a_wide_clip_brush_and_shots_cross_it(bake):
    mesh = bake(world(HALL, box((128, 0, 0), (256, 128, 192), "clip")), START)
    assert mesh.nearest(metres(192, 64, 0)).distance > 2
    assert mesh.level.raycast(metres(48, 64, 32), (1, 0, 0)).distance == pytest.approx(336 / 32)
    assert mesh.level.raycast(metres(192, 64, 32), (0, -1, 0)).distance == pytest.approx(1)


def test_stairs_are_climbed_and_a_clip_ramp_smooths_them(bake):
    steps = [box((128 + 32 * step, 0, 0), (384, 128, 16 * step + 16)) for step in range(3)]
    ramp = brush(*box_faces((96, 0, 0), (192, 128, 48), "clip"), face((-1, 0, 2), -96, "clip"))
    top = metres(336, 64, 48)
    assert bake(world(HALL, *steps), START).find_path(WEST, top).complete
    assert bake(world(HALL, *steps, ramp), START).find_path(WEST, top).length == pytest.approx(9.3, abs=0.3)


@pytest.mark.parametrize(
    ("texture", "flags", "area"), [("*water1", "", "water"), ("*LAVA", "", "lava"), ("goo", " 16 0 0", "slime")]
)
def test_a_liquid_is_an_area(bake, texture, flags, area):
    mesh = bake(world(HALL, box((128, 0, 0), (256, 128, 24), texture, "0 0 0 1 1" + flags)), START)
    assert heights(mesh) == {0}
    assert mesh.find_path(WEST, EAST).complete
    assert not mesh.find_path(WEST, EAST, areas=navai.AreaFilter(forbid=[area])).complete


def test_two_leaves_are_one_door(bake):
    left = entity("func_door", box((184, 0, 0), (200, 64, 192)), targetname="gate", angle=270)
    right = entity("func_door", box((184, 64, 0), (200, 128, 192)), targetname="gate", angle=90)
    mesh = bake(world(HALL), START, left, right)
    assert [door.name for door in mesh.doors] == ["gate"]
    assert (mesh.find_path(WEST, EAST).complete, sees_across(mesh)) == (False, False)
    mesh.door("gate").is_open = True
    assert (mesh.find_path(WEST, EAST).complete, sees_across(mesh)) == (True, True)
    assert bake(world(HALL), START, entity("func_door", box(*ACROSS), spawnflags=1)).door("func_door").is_open


def test_a_hatch_is_a_floor(bake):
    banks = box((0, 0, -16), (128, 128, 0)), box((256, 0, -16), (384, 128, 0))
    mesh = bake(world(*banks), START, entity("func_door", box((128, 0, -24), (256, 128, 0)), angle=90))
    assert not mesh.doors
    assert mesh.find_path(WEST, EAST).complete


@pytest.mark.parametrize(("classname", "keys"), [("func_plat", {"height": 96}), ("func_door", {"angle": -2})])
def test_a_lift_is_a_link(bake, classname, keys):
    lift = entity(classname, box((192, 0, -8), (288, 128, 96)), speed=48, **keys)
    mesh = bake(world(HALL, box((288, 0, 0), (384, 128, 96))), START, lift)
    (link,), upstairs = mesh.links, metres(336, 64, 96)
    assert (link.name, link.duration) == (f"{classname}.lift", 2)
    assert mesh.find_paths([WEST, upstairs], [upstairs, WEST]).complete.all()


def test_a_teleporter_is_a_one_way_link(bake):
    pad = entity("trigger_teleport", box((96, 32, 0), (128, 96, 96), "trigger"), target="far")
    end = entity("info_teleport_destination", origin="300 64 40", targetname="far")
    mesh = bake(world(HALL, box(*ACROSS)), START, pad, end)
    assert mesh.find_paths([WEST, EAST], [EAST, WEST]).complete.tolist() == [True, False]
    with pytest.warns(navai.NavaiWarning, match="the teleporter's target"):
        bake(world(HALL), START, pad)


def test_point_entities_are_markers(load):
    corners = [
        entity("path_corner", origin=f"{x} 64 16", targetname=name, target=to, wait=wait)
        for x, name, to, wait in ((200, "a", "m", 2), (300, "m", "", 0), (100, "z", "a", 0))
    ]
    others = entity("item_health", origin="64 32 8", angle=180, amount=25), entity("trigger_once", box(*ACROSS))
    own = entity("info_null", origin="64 64 64", nav_spawn="guards")
    level = load("".join([world(HALL), START, *corners, *others, own]), "level.map")
    player, guard = level.spawn_points
    assert (player.group, player.position.tolist(), player.facing.tolist()) == ("player", WEST.tolist(), [0, 0, -1])
    assert (guard.group, guard.position.tolist()) == ("guards", [2, 0, -2])
    nodes = {node.name: node for node in level.nodes}
    assert nodes["item_health"].extras["amount"] == "25"
    assert nodes["item_health"].matrix[:3].tolist() == [[0, 0, -1, 2], [0, 1, 0, 0.25], [1, 0, 0, -1]]
    assert nodes["trigger_once"].matrix[:3].tolist() == [[0.5, 0, 0, 6], [0, 6, 0, 3], [0, 0, 4, -2]]
    (route,) = level.routes.values()
    assert (route.points[:, 0] * 32).tolist() == [100, 200, 300]
    assert route.stops.tolist() == [False, True, False]


def test_layers_and_groups_are_parents_and_leave_no_hole_when_excluded(bake):
    group = entity("func_group", box(*ACROSS), _tb_type="_tb_group", _tb_name="Wall", _tb_id=2, _tb_layer=1)
    layer = entity("func_group", _tb_type="_tb_layer", _tb_name="Extras", _tb_id=1)
    assert not bake(world(HALL), START, group, layer).find_path(WEST, EAST).complete
    assert bake(world(HALL), START, group, layer, exclude="Extras").find_path(WEST, EAST).complete
    omitted = layer.replace("}", '"_tb_layer_omit_from_export" "1"\n}')
    assert bake(world(HALL), START, group, omitted).find_path(WEST, EAST).complete


def test_an_excluded_layer_takes_only_its_own_leaf_of_a_door(bake):
    layer = entity("func_group", _tb_type="_tb_layer", _tb_name="Extras", _tb_id=1)
    left = entity("func_door", box((184, 0, 0), (200, 64, 192)), targetname="left", _tb_layer=1)
    right = entity("func_door", box((184, 64, 0), (200, 128, 192)), targetname="right")
    mesh = bake(world(HALL), START, layer, left, right, exclude="Extras")
    assert [door.name for door in mesh.doors] == ["right"]
    assert mesh.find_path(WEST, EAST).complete


@pytest.mark.parametrize(("name", "starts"), [("qodot_standard", 0), ("bevy_quake2_valve", 1)])
def test_other_peoples_maps_bake(corpus, name, starts):
    mesh = navai.bake(corpus / "levels" / f"{name}.map")
    assert mesh.area > 10
    assert [mesh.nearest(spawn.position).distance < 0.05 for spawn in mesh.level.spawn_points] == [True] * starts


@pytest.mark.slow
def test_a_whole_quake_level_can_be_crossed_as_advised(corpus):
    level = navai.load_level(corpus / "levels" / "lq_e1m1.map")
    player = {"agent_radius": 0.5, "agent_height": 1.75}
    mesh = navai.bake(level, **player)
    starts = [spawn for spawn in level.spawn_points if spawn.group != "monsters"]
    assert [mesh.nearest(spawn.position).distance < 0.05 for spawn in starts] == [True] * 12
    start = next(spawn.position for spawn in starts if spawn.group == "player")
    goal = next(node.position for node in level.nodes if node.name == "trigger_changelevel")
    why = mesh.explain_path(start, goal)
    assert "needs a jump" in why.text
    mesh = navai.bake(level, **player | why.advice)
    for door in mesh.doors:
        door.is_open = True
    assert mesh.find_path(start, goal).complete
