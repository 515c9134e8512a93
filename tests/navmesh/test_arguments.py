"""Misuse is answered with the name of the argument."""

import math

import pytest

import navai
from navai import AreaFilter, Volume
from tests.scenes import floor, level

LEVEL = level(floor(0, 0, 10, 10))
HERE, LOST = (5, 0, 5), (math.nan, 0, 0)
CRATE = Volume.box(HERE, (1, 1, 1))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("agent_radius", 0),
        ("agent_radius", "wide"),
        ("agent_radius", 10**400),
        ("agent_height", math.nan),
        ("max_climb", -1),
        ("max_climb", 2),
        ("max_slope", 90),
        ("cell_size", 1e-5),
        ("cell_height", 5),
        ("mode", "tile"),
        ("tile_size", -1),
        ("tile_size", 0.5),
        ("min_island_area", -1),
        ("keep_enclosed", "yes"),
        ("reachable_from", (1, 2)),
        ("threads", 0),
        ("progress", True),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_bake_setting_is_named(name, value):
    with pytest.raises(navai.ArgumentError, match=name):
        navai.bake(LEVEL, **{name: value})


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("start", lambda mesh: mesh.find_path((1, 2), HERE)),
        ("start", lambda mesh: mesh.find_path("abc", HERE)),
        ("goal", lambda mesh: mesh.find_path(HERE, LOST)),
        ("goal", lambda mesh: mesh.find_path(HERE, (1e300, 0, 0))),
        ("goal", lambda mesh: mesh.find_path(HERE, None)),
        ("exact", lambda mesh: mesh.find_path(HERE, HERE, exact="yes")),
        ("snap", lambda mesh: mesh.find_path(HERE, HERE, snap=-1)),
        ("areas", lambda mesh: mesh.find_path(HERE, HERE, areas={"mud": 2})),
        ("'grund'.*'ground'", lambda mesh: mesh.find_path(HERE, HERE, areas=AreaFilter(forbid="grund"))),
        ("starts has 2 points and goals has 3", lambda mesh: mesh.find_paths([HERE] * 2, [HERE] * 3)),
        (r"goals\[1, 0\]", lambda mesh: mesh.find_paths(HERE, [HERE, LOST])),
        ("threads", lambda mesh: mesh.find_paths(HERE, HERE, threads=1.5)),
        ("goals", lambda mesh: mesh.find_path_to_nearest(HERE, [])),
        ("max_distance", lambda mesh: mesh.distances(HERE, HERE, max_distance=math.nan)),
        ("point", lambda mesh: mesh.nearest([HERE, HERE])),
        ("goal", lambda mesh: mesh.walk_line(HERE, LOST)),
        ("start", lambda mesh: mesh.slide_point(LOST, HERE)),
        ("count", lambda mesh: mesh.random_points(-1)),
        ("seed", lambda mesh: mesh.random_points(1, seed=0.5)),
        ("radius", lambda mesh: mesh.random_points(1, centre=HERE)),
        ("reachable_from", lambda mesh: mesh.random_points(1, reachable_from=(50, 0, 0))),
        ("no open ground", lambda mesh: mesh.random_points(1, centre=(50, 0, 0), radius=2)),
        ("volume", lambda mesh: mesh.add_obstacle(HERE)),
        ("size", lambda mesh: mesh.add_box_obstacle(HERE, (1, 0, 1))),
        ("cost", lambda mesh: mesh.add_area("mud", CRATE, cost=0)),
        ("name", lambda mesh: mesh.set_area_cost("mud", 2)),
        ("is_open", lambda mesh: mesh.add_door(CRATE, is_open=1)),
        ("name", lambda mesh: mesh.door("Gate")),
        ("end", lambda mesh: mesh.add_link(HERE, LOST)),
        ("duration", lambda mesh: mesh.add_link(HERE, HERE, duration=-1)),
        ("costs", lambda _: AreaFilter({"mud": -1})),
        ("radius", lambda _: Volume.cylinder(HERE, 0, 1)),
        ("points", lambda _: Volume.convex([HERE])),
        ("outline", lambda _: Volume("square", 0, 1)),
        ("must be a file name", lambda _: navai.bake(42)),
        ("cost", lambda mesh: mesh.level.tagged("*", cost="dear")),
        ("'see_through'", lambda mesh: mesh.level.tagged("*", seethrough=True)),
        ("pattern", lambda mesh: mesh.level.tagged("Wall*", ignore=True)),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(words, call):
    mesh = navai.bake(LEVEL)
    with pytest.raises(navai.ArgumentError, match=words):
        call(mesh)
    assert (mesh.obstacles, mesh.doors, mesh.links, mesh.area_costs) == ((), (), (), {"ground": 1})
    assert mesh.find_path(HERE, (2, 0, 2)).complete
