"""A small navmesh with one of everything, and ways to compare navmeshes."""

import numpy as np

import navai
from tests.scenes import box, floor, level, stairs

WEST, EAST, ROOF, TERRACE = (2, 0, 6), (22, 0, 6), (4, 3, 16), (21, 1, 10.5)
IN_MUD, IN_CRATE = (16, 0, 2), (6, 0, 6)


def yard(**settings):
    """Two courts with a shut gate between them. West are a crate and a ladder to a roof; east, mud and steps."""
    parts = floor(0, 0, 24, 12), box((11.8, 0, 0), (12.2, 3, 4.5)), box((11.8, 0, 7.5), (12.2, 3, 12))
    raised = floor(1, 14, 7, 18, 3), stairs(16, 9, 19, 12, 0, 1, 4), box((19, 0, 9), (24, 1, 12))
    mesh = navai.bake(level(*parts, *raised), **{"tile_size": 6.4} | settings)
    mesh.add_door(navai.Volume.box((12, 1.5, 6), (0.4, 3, 3)), name="gate")
    mesh.add_link((4, 0, 11), (4, 3, 15), bidirectional=False, name="ladder", area="rungs", duration=2.5)
    mesh.add_area("mud", navai.Volume.box(IN_MUD, (4, 1, 4)), cost=3)
    mesh.add_box_obstacle((6, 0.5, 6), (2, 1, 2))
    return mesh


def reopened(mesh, path, **options):
    """A navmesh after a trip through a file."""
    (mesh.save if path.suffix == ".nav" else mesh.export)(path)
    return navai.NavMesh.load(path, **options)


def without_table(file):
    """An MSET file as another program would have written it."""
    file.with_name(file.name + ".json").unlink()
    return file


def described(mesh):
    """All that has been placed on a navmesh, and its agent's size, as plain values."""
    traits = ("name", "bidirectional", "cost", "duration", "area", "single_file", "enabled", "attached")
    return {
        "agent": (mesh.settings.agent_radius, mesh.settings.agent_height, mesh.settings.max_climb),
        "areas": list(mesh.area_costs.items()),
        "doors": [(each.name, each.is_open, each.see_through, each.volume.bounds.tolist()) for each in mesh.doors],
        "links": [
            (*(getattr(each, trait) for trait in traits), each.start.round(9).tolist(), each.end.round(9).tolist())
            for each in mesh.links
        ],
    }


def random_trips(mesh, count=200):
    return mesh.random_points(count, seed=1), mesh.random_points(count, seed=2)


def assert_same_routes(mesh, other):
    trips = random_trips(mesh)
    ours, theirs = (
        each.find_paths(*trips, exact=True, areas=navai.AreaFilter(costs=dict.fromkeys(each.area_costs, 1)))
        for each in (mesh, other)
    )
    np.testing.assert_array_equal(theirs.complete, ours.complete)
    np.testing.assert_allclose(theirs.lengths[ours.complete], ours.lengths[ours.complete], rtol=0.02, atol=0.05)


def assert_detour_agrees(mesh, detour):
    """Detour's search is not exact, so its routes may be somewhat longer; they cannot be shorter."""
    trips = random_trips(mesh)
    ours = mesh.find_paths(*trips, exact=True, areas=navai.AreaFilter(costs=dict.fromkeys(mesh.area_costs, 1)))
    theirs = detour.find_paths(*trips)
    np.testing.assert_array_equal(theirs.complete, ours.complete)
    assert (theirs.lengths > 0.97 * ours.lengths - 0.1)[ours.complete].all()
    assert theirs.lengths[ours.complete].sum() < 1.05 * ours.lengths[ours.complete].sum()
