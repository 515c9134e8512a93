"""The bake finds drops and jumps where a body could make them, and nowhere else."""

from itertools import combinations

import numpy as np
import pytest

import navai
from tests.scenes import box, floor, level, quad, stairs

BANKS = floor(-6, -5, -1, 5), floor(1, -5, 6, 5)
TERRACE = floor(-6, -5, 6, 5), box((-6, 0, -5), (0, 2, 5))
WEST, EAST, TOP = (-4, 0, 0), (4, 0, 0), (-4, 2, 0)


def test_none_are_found_unless_asked_for():
    assert not navai.bake(level(*BANKS)).links


def test_a_drop_is_one_way_and_limited_by_its_height():
    mesh = navai.bake(level(*TERRACE), max_drop=2)
    assert mesh.is_reachable(TOP, EAST)
    assert not mesh.is_reachable(EAST, TOP)
    assert {(link.area, link.bidirectional, link.attached) for link in mesh.links} == {("drop", False, True)}
    assert not navai.bake(level(*TERRACE), max_drop=1.9).links


def test_a_jump_is_two_way_and_limited_by_the_gap():
    mesh = navai.bake(level(*BANKS), max_jump=2)
    assert {(link.area, link.bidirectional, link.attached) for link in mesh.links} == {("jump", True, True)}
    assert mesh.is_reachable(EAST, WEST)
    assert not mesh.is_reachable(EAST, WEST, areas=navai.AreaFilter(forbid="jump"))
    assert not navai.bake(level(*BANKS), max_jump=1.85).links


def test_a_jump_to_lower_ground_needs_the_drop_too_and_is_one_way():
    scene = level(floor(-6, -5, -1, 5, 2), BANKS[1])
    assert not navai.bake(scene, max_jump=2.5).links
    mesh = navai.bake(scene, max_jump=2.5, max_drop=2.5)
    assert mesh.is_reachable(TOP, EAST)
    assert not mesh.is_reachable(EAST, TOP)


def test_links_are_spaced_along_the_whole_edge():
    mesh = navai.bake(level(floor(-6, -20, -1, 20), floor(1, -20, 6, 20)), max_jump=2.5)
    along = sorted(link.start[2] for link in mesh.links)
    assert min(abs(a - b) for a, b in combinations(along, 2)) > 2
    assert np.diff([-20, *along, 20]).max() < 7


@pytest.mark.parametrize(
    "barrier",
    [
        {"Wall": box((-0.1, -1, -6), (0.1, 4, 6))},
        {"Glass [see_through]": quad((0, 0, -6), (0, 0, 6), (0, 3, 6), (0, 3, -6))},
        {"Near rail": box((-1.02, 0.6, -5), (-1, 0.61, 5))},
        {"Wire": box((0.13, 1.37, -6), (0.135, 1.375, 6))},
        {"Bars": np.concatenate([box((0, -1, z), (0.01, 4, z + 0.01)) for z in np.arange(-6, 6, 0.5)])},
        {"Low ceiling": box((-6, 1.9, -6), (6, 2, 6))},
        {"Shutter [door]": box((-0.1, 0, -6), (0.1, 3, 6))},
    ],
    ids=lambda barrier: next(iter(barrier)),
)
def test_no_jump_passes_through_anything(barrier):
    assert not navai.bake(level(*BANKS, **barrier), max_jump=3).links


def test_a_railing_leaves_drops_only_at_its_opening():
    rails = box((-0.05, 2.9, -5), (0, 2.95, 1)), box((-0.05, 2.9, 3), (0, 2.95, 5))
    links = navai.bake(level(*TERRACE, *rails), max_drop=3).links
    assert links
    assert all(1.3 < link.start[2] < 2.7 for link in links)


def test_no_drop_falls_through_an_awning():
    scene = level(floor(-6, -5, 6, 5), box((-6, 0, -5), (0, 4, 5)), **{"Awning [unwalkable]": floor(0, -5, 3, 5, 2.5)})
    assert not navai.bake(scene, max_drop=5).links


def test_no_link_duplicates_a_short_walk():
    scene = level(floor(-6, -12, 6, 12), box((-6, 0, -12), (0, 0.6, 12)), stairs(0.6, -1, 0, 1, 0, 0.6, 2))
    walked, linked = navai.bake(scene), navai.bake(scene, max_drop=1)
    assert linked.links
    for link in linked.links:
        assert walked.find_path(link.start, link.end).length > 2 * np.linalg.norm(link.end - link.start)


def test_ground_that_only_a_found_link_reaches_is_kept():
    mesh = navai.bake(level(*BANKS), max_jump=2.5, reachable_from=WEST)
    assert mesh.find_path(WEST, EAST).complete


def test_links_on_cleared_ground_are_cleared_with_it():
    assert not navai.bake(level(*TERRACE), max_drop=3, reachable_from=EAST).links


def test_the_areas_exist_even_if_nothing_is_found():
    assert {"drop", "jump"} <= navai.bake(level(BANKS[0]), max_drop=2, max_jump=2).area_costs.keys()


def test_the_same_links_are_found_on_any_number_of_threads():
    one, two = (navai.bake(level(*TERRACE), max_drop=3, max_jump=3, threads=count).links for count in (1, 2))
    assert [link.start.tolist() for link in one] == [link.start.tolist() for link in two]


@pytest.mark.parametrize("name", ["max_drop", "max_jump"])
def test_a_negative_limit_is_refused(name):
    with pytest.raises(navai.ArgumentError, match=name):
        navai.bake(level(*BANKS), **{name: -1})
