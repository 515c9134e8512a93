import struct

import numpy as np
import pytest

import navai
from benchmarks.baseline import DetourMesh
from navai.navmesh._contents import Contents
from navai.navmesh._exchange._assembly import AgentSize, Relief, assemble
from navai.navmesh._exchange._faces import Faces
from tests.exchange.yard import (
    EAST,
    IN_CRATE,
    IN_MUD,
    ROOF,
    WEST,
    assert_detour_agrees,
    assert_same_routes,
    reopened,
    without_table,
    yard,
)
from tests.scenes import box, floor, level

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")

GRID_AT, FIRST_TILE_AT = 12, 48  # In bytes: the grid's origin, and the first tile's own header.


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mesh.BIN"


def in_detour(mesh, file):
    mesh.export(file)
    return DetourMesh.load(file)


def tile_starts(content):
    start = FIRST_TILE_AT
    while start < len(content):
        yield start
        start += struct.unpack_from("<i", content, start - 4)[0] + 8


@pytest.mark.slow
@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("settings", [{}, {"mode": "solo", "tile_size": None}])
@pytest.mark.posix("building the baseline")
def test_plain_detour_finds_the_same_routes(file, settings, is_open):
    mesh = yard(**settings)
    mesh.door("gate").is_open = is_open
    detour = in_detour(mesh, file)
    assert detour.find_paths([WEST, WEST, ROOF], [EAST, ROOF, WEST]).complete.tolist() == [is_open, True, False]
    assert detour.find_paths([WEST], [(10, 0, 6)]).lengths[0] > 8.4  # Round the crate.
    assert_detour_agrees(mesh, detour)


@pytest.mark.posix("building the baseline")
def test_a_disabled_link_is_closed_to_detour_and_comes_back_disabled(file):
    mesh = yard()
    mesh.links[0].enabled = False
    assert not in_detour(mesh, file).find_paths([WEST], [ROOF]).complete[0]
    assert [link.enabled for link in navai.NavMesh.load(without_table(file)).links] == [False]


def test_the_file_alone_keeps_routes_areas_links_and_holes(file):
    mesh = yard()
    mesh.export(file)
    copy = navai.NavMesh.load(without_table(file))
    assert_same_routes(mesh, copy)
    (link,) = copy.links
    assert (link.bidirectional, link.area, link.attached) == (False, "area_1", True)
    assert copy.nearest(IN_MUD, areas=navai.AreaFilter(forbid=["area_2"])).distance > 1.5
    assert copy.nearest(IN_CRATE).distance > 1.3
    assert (copy.settings.agent_radius, copy.settings.agent_height, copy.settings.max_climb) == (0.4, 1.8, 0.4)
    points = mesh.random_points(300, seed=3)
    assert copy.nearest_points(points).distances.max() < 0.3  # Within a step of the true ground.


@pytest.mark.posix("building the baseline")
def test_a_side_with_more_neighbours_than_detour_joins_is_split(file):
    """An open hall's tile is put beside one with ten corridors, so that a single side meets them all."""
    walls = [box((18, 0, z), (30, 2, z + 0.2)) for z in range(2, 20, 2)]
    halves = []
    for parts in ([], walls):
        navai.bake(level(floor(0, 0, 30, 20), *parts), tile_size=21.2).export(file)
        halves.append((file.read_bytes(), list(tile_starts(file.read_bytes()))[1] - 8))
    (hall, hall_ends), (corridors, corridors_start) = halves
    file.write_bytes(hall[:hall_ends] + corridors[corridors_start:])
    ends = [(2, 0, 10)] * 10, [(28, 0, z + 1) for z in range(0, 20, 2)]
    assert not DetourMesh.load(file).find_paths(*ends).complete.all()

    mesh, file = navai.NavMesh.load(without_table(file)), file.with_name("again.bin")
    assert mesh.are_reachable(*ends).all()
    detour = in_detour(mesh, file)
    assert detour.find_paths(*ends).complete.all()
    assert_detour_agrees(mesh, detour)
    assert navai.NavMesh.load(file).area == pytest.approx(mesh.area)


@pytest.mark.slow
def test_a_tile_keeps_the_heights_of_over_65535_samples(file):
    """10,000 separate triangles, each at its own height and with 7 more samples along one side."""
    places = np.array([(2 * (index % 100), index / 1000, 2 * (index // 100)) for index in range(10_000)])
    fan = np.array([[(0, 0, 0), (step / 8, 0, 1), ((step + 1) / 8, 0, 1)] for step in range(8)])
    triangles, samples = places[:, None] + [(0, 0, 0), (0, 0, 1), (1, 0, 1)], places[:, None, None] + fan
    relief, areas = Relief(samples.reshape(-1, 3, 3), np.full(len(places), 8)), np.zeros(len(places), np.intp)
    options = {"agent": AgentSize(), "level": level(triangles), "contents": Contents(), "threads": 1}
    live = assemble(Faces.of_triangles(triangles), areas, [()] * len(places), relief, None, **options)
    points = places + np.array([0.4, 0, 0.9])
    assert reopened(navai.NavMesh(live), file).nearest_points(points).distances.max() < 1e-3


def test_a_loose_link_is_named_in_a_warning(file):
    mesh = yard()
    mesh.add_link(WEST, (2, 50, 6), name="rope")
    with pytest.warns(navai.NavaiWarning, match="'rope'.*did not attach"):
        mesh.export(file)


@pytest.mark.posix("building the baseline")
def test_a_far_mesh_is_written_in_world_space_then_with_a_warning_then_not_at_all(file):
    def at(x):
        return navai.bake(level(floor(x, 0, x + 20, 20)), tile_size=6.4)

    assert_detour_agrees(at(5000), in_detour(at(5000), file))
    with pytest.warns(navai.NavaiWarning, match="float32"):
        at(200_000).export(file)
    before = file.read_bytes()
    with pytest.raises(navai.FileError, match="nearer to the origin"):
        at(5_000_000).export(file)
    assert file.read_bytes() == before


def test_a_mesh_that_needs_more_than_22_bits_is_refused(file):
    mesh = navai.bake(level(floor(0, 0, 106, 106)), cell_size=0.2, tile_size=3.2)
    for _ in range(2100):
        mesh.add_link((1, 0, 1), (2, 0, 2))
    with pytest.raises(navai.FileError, match=r"23 bits.*tile_size"):
        mesh.export(file)
    assert not file.exists()


def test_an_unknown_suffix_is_answered_with_the_known_ones(tmp_path):
    with pytest.raises(navai.ArgumentError, match=r"'\.bin', '\.glb', '\.obj'"):
        yard().export(tmp_path / "mesh.fbx")


def test_an_import_saves_takes_links_and_refuses_obstacles(file, tmp_path):
    mesh = reopened(yard(), file)
    mesh.add_link(WEST, EAST)
    copy = reopened(mesh, tmp_path / "mesh.nav")
    assert copy.find_path(WEST, EAST).complete
    assert str(copy.report()) == str(mesh.report())
    with pytest.raises(navai.ArgumentError, match="imported"):
        copy.add_box_obstacle(WEST, (1, 1, 1))


def test_an_import_has_walls_only_if_it_is_given_its_level(file, tmp_path):
    mesh = yard()
    assert not reopened(mesh, file).level.raycast((10, 2, 2), (1, 0, 0)).hit
    copy = reopened(navai.NavMesh.load(file, level=mesh.level), tmp_path / "mesh.nav")
    assert copy.level.raycast((10, 2, 2), (1, 0, 0)).distance == pytest.approx(1.8)
    assert_same_routes(mesh, copy)


def test_tiles_that_are_not_square_are_sewn_together(file):
    """Every tile is moved to row 0 of a grid whose rows are deep enough, which also makes them layers."""
    mesh = yard()
    mesh.links[0].remove()
    mesh.export(file)
    content = bytearray(file.read_bytes())
    struct.pack_into("<f", content, GRID_AT + 16, 64.0)
    for layer, start in enumerate(tile_starts(content)):
        struct.pack_into("<ii", content, start + 12, 0, layer)
    file.write_bytes(content)
    assert_same_routes(mesh, navai.NavMesh.load(without_table(file)))


@pytest.mark.parametrize(
    ("start", "value", "cause"),
    [
        (0, b"MSET", "big-endian"),
        (4, b"\2", "version 2"),
        (8, b"\x7f", "cut short"),
        (FIRST_TILE_AT + 4, b"\6", "tile 1 of .* version 6"),
        (FIRST_TILE_AT + 32, b"\xff", "do not add up"),
        (FIRST_TILE_AT + 100, b"\xff\xff\xff\x7f", "not usable"),
    ],
)
def test_a_fault_is_named(file, start, value, cause):
    yard().export(file)
    content = file.read_bytes()
    file.write_bytes(content[:start] + value + content[start + len(value) :])
    with pytest.raises(navai.FileError, match=cause):
        navai.NavMesh.load(file)


@pytest.mark.posix("building the baseline")
def test_recastdemos_file_gives_the_routes_that_detour_finds_in_it(corpus):
    file = corpus / "levels/reference/dungeon_all_tiles_navmesh_32bit.bin"
    mesh, detour = navai.NavMesh.load(file), DetourMesh.load(file)
    assert mesh.report().polygons == detour.polygon_count
    assert_detour_agrees(mesh, detour)


@pytest.mark.posix("building the baseline")
def test_a_file_with_64_bit_references_opens_and_converts(corpus, file):
    mesh = navai.NavMesh.load(corpus / "levels/reference/all_tiles_navmesh.bin")
    assert (mesh.report().tiles, mesh.report().polygons) == (66, 271)
    ground = navai.load_level(corpus / "levels/nav_test.obj")
    drops = ground.raycasts(mesh.random_points(200, seed=1) + np.array([0, 1, 0]), (0, -1, 0)).distances
    assert np.median(np.abs(drops - 1)) < 0.3
    assert_detour_agrees(mesh, in_detour(mesh, file))
