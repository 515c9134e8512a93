"""What `include`, `exclude` and `bounds` leave out is in neither the level nor its .nav file."""

import pytest

import navai

pytestmark = pytest.mark.filterwarnings("error")

OPTIONS = [{"exclude": "Secret wing"}, {"include": "Hall"}, {"bounds": ((-1, -1, -1), (11, 5, 11))}]


@pytest.fixture
def house(gltf):
    def room(name, x, **fields):
        material = gltf.add("materials", name=f"{name} tiles")
        return gltf.node(name=name, mesh=gltf.mesh(gltf.primitive(material=material)), translation=[x, 0, 0], **fields)

    def panel(name, x):
        mesh = gltf.mesh(gltf.primitive([[0, 0, 0], [0, 0, 2], [0, 2, 2]], None))
        return gltf.node(name=name, mesh=mesh, translation=[x, 0, 1])

    def marker(name, x, **fields):
        return gltf.node(name=name, translation=[x, 0, 5], **fields)

    wing = [
        room("Secret room", 20, extras={"note": "Secret"}),
        panel("Secret gate [door]", 25),
        marker("Secret boss [spawn=Secret]", 25),
        marker("Secret pad", 22),
        marker("Secret way back [link to=Start]", 23),
        gltf.node(name="Secret round [route]", children=[marker("Secret stop", 24)]),
    ]
    hall = [
        room("Floor", 0, extras={"echo": 2}),
        panel("Gate [door]", 5),
        panel('Ladder [link to="Secret pad" see_through]', 8),
        marker("Start [spawn]", 2),
        marker("Secret warp [link]", 3, extras={"nav_to": "Secret pad"}),
        marker("Hop [link]", 4, children=[gltf.node(name="Landing", translation=[3, 0, 0])]),
    ]
    parts = [
        gltf.node(name="Secret wing", children=wing, extras={"a": "Secret"}),
        gltf.node(name="Hall", children=hall),
    ]
    gltf.node(name="House [area=indoors cost=2]", children=parts)
    return gltf


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: next(iter(options)))
def test_no_trace_is_left(house, load, tmp_path, options):
    level = load(house, **options)
    navai.bake(level, cell_size=0.5, threads=1).save(tmp_path / "a.nav")
    assert b"Secret" not in (tmp_path / "a.nav").read_bytes()
    mesh = navai.NavMesh.load(tmp_path / "a.nav")
    assert [[each.name for each in kind] for kind in (mesh.doors, mesh.links, level.spawn_points)] == [
        ["Gate"],
        ["Hop"],
        ["Start"],
    ]
    assert (level.routes, level.materials, mesh.area_costs) == ({}, ("Floor tiles",), {"ground": 1, "indoors": 2})
    parents = {node.plain_name: level.nodes[node.parent].plain_name for node in level.nodes[1:]}
    assert parents == dict.fromkeys(["Floor", "Gate", "Ladder", "Start", "Hop"], "Hall") | {
        "Hall": "House",
        "Landing": "Hop",
    }
    assert level.nodes[2].extras == {"echo": 2}
    drawn = {level.nodes[node].plain_name for each in level.appearance().primitives for node in each.triangle_nodes}
    assert drawn == {level.nodes[node].plain_name for node in level.triangle_nodes} == {"Floor", "Gate", "Ladder"}


def test_a_node_that_stays_only_as_a_parent_keeps_just_what_its_children_need(gltf, load):
    child = gltf.node(name="Floor", mesh=gltf.mesh())
    gltf.node(name="Wing [spawn area=mud]", children=[child], extras={"note": "Secret", "nav_cost": 4})
    level = load(gltf, include="Floor")
    assert (level.nodes[0].name, level.nodes[0].extras) == ("Wing", {"nav_area": "mud", "nav_cost": 4})
    assert not level.spawn_points


@pytest.mark.parametrize("marker", [{}, {"mesh": 0}])
def test_a_route_keeps_its_points_within_the_bounds(gltf, load, marker):
    gltf.node(mesh=gltf.mesh())
    gltf.node(name="Away [route]", children=[gltf.node(translation=[30, 0, 0])], **marker)
    points = [gltf.node(name=str(x), translation=[x - 50, 0, 5]) for x in (2, 4, 20)]
    gltf.node(name="Round [route]", translation=[50, 0, 0], children=points, **marker)
    routes = load(gltf, **OPTIONS[2]).routes
    assert {name: route.points[:, 0].tolist() for name, route in routes.items()} == {"Round": [2, 4]}


def test_a_mistake_in_what_is_left_out_does_not_matter(gltf, load):
    gltf.node(mesh=gltf.mesh())
    gltf.node(name="Draft", children=[gltf.node(name="A [link to=Nowhere cost=dear opne]")])
    assert not navai.bake(load(gltf, exclude="Draft"), cell_size=0.5).links
