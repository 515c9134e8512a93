"""Levels made by other people bake to meshes that can be walked."""

import numpy as np
import pytest

import navai
from tests.navmesh.oracles import every_leg_is_walkable, flat_length

RECAST_DEMO = {"agent_radius": 0.6, "agent_height": 2, "max_climb": 0.9}
MINIATURE = {"agent_radius": 0.1, "agent_height": 0.5, "max_climb": 0.15}

# How to load it, how to bake it, and the least share of the mesh that its main island has.
LEVELS = {
    "nav_test.obj": ({}, RECAST_DEMO, 0.25),
    "dungeon.obj": ({}, RECAST_DEMO, 0.8),
    "undulating.obj": ({}, RECAST_DEMO, 0.99),
    "bridge.obj": ({}, {}, 0.99),
    "redeclipse_auster.obj": ({"scale": 0.125}, {"agent_radius": 0.5, "agent_height": 2, "max_climb": 0.52}, 0.5),
    "proto_level.glb": ({}, {}, 0.8),
    "bridges.glb": ({}, MINIATURE | {"agent_radius": 0.15}, 0),
    "tower_meshopt.glb": ({}, MINIATURE, 0.95),
    "dive_arena.glb": ({}, {}, 0.99),
    "zdm2.glb": ({}, {}, 0.25),
    "truck_town/town_model.gltf": ({"exclude": "OuterGround*"}, {}, 0.9),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.filterwarnings("ignore:bridges.glb may be the wrong way up")  # Its sea does face down.
def test_a_level_bakes_to_a_mesh_that_lies_on_it_and_can_be_walked(corpus, name):
    loading, baking, main_share = LEVELS[name]
    level = navai.load_level(corpus / "levels" / name, **loading)
    mesh = navai.bake(level, **baking)
    assert mesh.report().island_areas[0] >= main_share * mesh.area

    points = mesh.random_points(2000)
    knee = mesh.settings.agent_height / 4
    errors = np.abs(level.raycasts(points + np.array([0, knee, 0]), (0, -1, 0)).distances - knee)
    # The bridges' planks have cracks between them, and some are inside out.
    assert (errors < 0.05).mean() > (0.9 if name == "bridges.glb" else 0.995)
    assert mesh.nearest_points(points).distances.max() < 1e-3

    points = points[np.argsort(mesh.islands_at(points), kind="stable")]
    paths, shortest = (mesh.find_paths(points[::4], points[1::4], exact=exact) for exact in (False, True))
    assert paths.complete.mean() > 0.9
    assert every_leg_is_walkable(mesh, [*paths, *shortest])
    ratios = np.array([flat_length(a) / flat_length(b) for a, b in zip(paths, shortest, strict=True) if a.complete])
    assert ratios.min() > 1 - 1e-4
    assert ratios.mean() < 1.005
