"""Whatever doors, areas and obstacles are placed, the navmesh stays sound, and only what they stand on changes."""

import numpy as np
import pytest

import navai
from benchmarks.scenes import town
from navai import Volume
from tests.effort import LONG, effort
from tests.navmesh.oracles import every_leg_is_walkable
from tests.navmesh.places import hills, obstacle_field, two_storeys
from tests.navmesh.test_corpus import LEVELS
from tests.scenes import level

PLACES = {
    "storeys": lambda **mode: navai.bake(two_storeys(), **mode),
    "hills": lambda **mode: navai.bake(level(hills()), **mode),
    "walls": lambda **mode: obstacle_field(5, count=30, **mode),
    "town": lambda **mode: navai.bake(town(effort(40, 80)), **mode),
}
MODES = ["solo", "tiled"]


def random_volume(random, mesh, near):
    """Turned or square, thin, tiny or huge; often with a side on a tile's border or on an edge of the navmesh."""
    settings, grid = mesh.settings, mesh._live.grid
    radius, height = settings.agent_radius, settings.agent_height
    centre = near + random.normal(0, (3 * radius, height / 2, 3 * radius))
    size = random.choice([1e-4, 0.05, 1, 3, 8, 25, 1e4], 2, p=[0.05, 0.15, 0.3, 0.3, 0.14, 0.05, 0.01])
    width, depth = size * radius * random.uniform(0.5, 1.5, 2)
    tall = height * random.choice([1e-3, 0.5, 1, 4])
    match random.integers(6):
        case 0:
            return Volume.cylinder(centre, min(width, depth), tall)
        case 1:
            return Volume.convex(centre + random.normal(0, (width, tall, depth), (random.integers(3, 40), 3)))
        case 2:
            start = grid.origin[0] + grid.corner[0]
            border = start + np.round((centre[0] - start) / settings.tile_size) * settings.tile_size
            centre[0] = border + width / 2 + random.choice([0, radius + settings.cell_size / 2])
            return Volume.box(centre, (width, tall, depth), random.choice([0, 0, 0.01, 0.3]))
        case 3:
            corner = mesh.vertices[np.linalg.norm(mesh.vertices - near, axis=1).argmin()]
            return Volume.box(corner + np.array([width / 2, 0, depth / 2]), (width, tall, depth))
    return Volume.box(centre, (width, tall, depth), random.uniform(0, 360))


def gaps_to(volume, points):
    """Each point's distance from an outline, seen from above: negative inside."""
    starts = volume.outline
    sides = np.roll(starts, -1, axis=0) - starts
    offsets = points[:, None, ::2] - starts
    shares = ((offsets * sides).sum(axis=2) / (sides**2).sum(axis=1)).clip(0, 1)
    gaps = np.linalg.norm(offsets - shares[..., None] * sides, axis=2).min(axis=1)
    inside = (sides[:, 0] * offsets[..., 1] >= sides[:, 1] * offsets[..., 0]).all(axis=1)
    return np.where(inside, -gaps, gaps)


def islands(mesh, points):
    """For each point, the first of the points that share its island."""
    _, firsts, kinds = np.unique(mesh.islands_at(points), return_index=True, return_inverse=True)
    return firsts[kinds]


def wall_length(mesh):
    polygons = mesh.polygons()
    ends = polygons.edges.ends[polygons.is_wall]
    return np.linalg.norm((ends[:, 1] - ends[:, 0])[:, ::2], axis=1).sum()


def check_blocked(mesh, solids, points):
    """Ground is gone where an agent would touch one of the solids, and nowhere else."""
    settings = mesh.settings
    radius, height, cell = settings.agent_radius, settings.agent_height, settings.cell_size
    surely, maybe = np.zeros((2, len(points)), bool)
    for volume in solids:
        gaps = gaps_to(volume, points)
        within = np.minimum(points[:, 1] - (volume.bottom - height), volume.top - points[:, 1])
        surely |= (gaps < radius) & (within > height / 3)
        maybe |= (gaps < 1.1 * radius + 1.5 * cell) & (within > -height / 2)
    found = mesh.nearest_points(points, max_distance=height / 8)
    stands = found.found & (np.linalg.norm((found.points - points)[:, ::2], axis=1) < cell / 20)
    assert not (stands & surely).any()
    assert (stands | maybe).all()


def check_sound(mesh, points, path):
    mesh.save(path)
    assert np.array_equal(navai.NavMesh.load(path).vertices, mesh.vertices)
    points = points[mesh.nearest_points(points, max_distance=mesh.settings.cell_size / 100).found][:60]
    starts, goals = points[:-1], points[1:]
    for exact in (False, True):
        paths = mesh.find_paths(starts, goals, exact=exact)
        assert np.array_equal(paths.complete, mesh.are_reachable(starts, goals))
        assert every_leg_is_walkable(mesh, paths)


def try_edits(mesh, seed, path):
    random = np.random.default_rng(seed)
    first = mesh.vertices
    spots = mesh.random_points(3, seed=seed)
    radius = mesh.settings.agent_radius
    nearby = [mesh.random_points(300, seed=seed, centre=spot, radius=12 * radius) for spot in spots]
    points = random.permutation(np.concatenate([mesh.random_points(300, seed=seed), *nearby]))
    points = points[mesh.nearest_points(points).distances < 1e-3]

    def volumes(most):
        return [random_volume(random, mesh, random.choice(spots)) for _ in range(random.integers(most + 1))]

    obstacles = [mesh.add_obstacle(volume) for volume in volumes(8 * (seed % 2))]
    if not mesh.area:
        return
    check_blocked(mesh, [each.volume for each in obstacles], points)
    standing = points[mesh.nearest_points(points).distances < 1e-3]
    before, walls, count = islands(mesh, standing), wall_length(mesh), len(mesh.report().island_areas)

    areas = [mesh.add_area(f"area {random.integers(3)}", volume, cost=3) for volume in volumes(14)]
    doors = [mesh.add_door(volume, is_open=True) for volume in volumes(8)]
    assert np.array_equal(islands(mesh, standing), before)
    assert len(mesh.report().island_areas) == count
    assert wall_length(mesh) == pytest.approx(walls, abs=radius / 20)
    check_sound(mesh, standing, path)

    for door in doors[::2]:
        door.is_open = False
    check_blocked(mesh, [each.volume for each in obstacles + doors[::2]], points)
    check_sound(mesh, standing, path)

    for each in obstacles + areas:
        each.remove()
    check_blocked(mesh, [each.volume for each in doors[::2]], points)
    if not doors:
        assert np.array_equal(mesh.vertices, first)


def try_many(mesh, rounds, folder):
    mesh.save(folder / "first.nav")
    for seed in range(rounds):
        print("seed", seed)
        try_edits(navai.NavMesh.load(folder / "first.nav", threads=1), seed, folder / "edited.nav")


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("place", PLACES)
def test_on_made_up_levels(place, mode, tmp_path):
    try_many(PLACES[place](mode=mode), effort(4, 100), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", LEVELS if LONG else ["nav_test.obj", "undulating.obj"])
@pytest.mark.filterwarnings("ignore::navai.NavaiWarning")
def test_on_other_peoples_levels(corpus, name, mode, tmp_path):
    loading, baking, _ = LEVELS[name]
    mesh = navai.bake(navai.load_level(corpus / "levels" / name, **loading), mode=mode, **baking)
    try_many(mesh, effort(2, 20), tmp_path)
