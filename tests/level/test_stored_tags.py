"""A .nav file's tags go on meaning what they did when it was baked."""

from pathlib import Path

import pytest

import navai

# Two floors, "Floor [area:mud]" and "Bog_[area=mud_cost=3]", with two of "Gate [door]", a crate that is tagged
# spawn, and two each of "Hop [link to=Top]" and "Top". Version 1 read each of these otherwise than today.
VERSION_1 = Path(__file__).parents[1] / "data" / "tags-version-1.nav"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rebaked", [False, True])
def test_a_version_1_file_keeps_its_doors_links_and_areas(tmp_path, rebaked):
    mesh = navai.NavMesh.load(VERSION_1)
    (navai.bake(mesh.level, cell_size=0.25) if rebaked else mesh).save(tmp_path / "again.nav")
    for each in (mesh, navai.NavMesh.load(tmp_path / "again.nav")):
        assert each.area_costs == {"ground": 1, "mud_cost=3": 1}
        assert [door.name for door in each.doors] == [node.plain_name for node in each.level.nodes[2:4]] == ["Gate"] * 2
        assert [(link.name, link.end[0], link.baked) for link in each.links] == [("Hop", 3, True)] * 2
        assert each.level.raycast((5, 1, 7.5), (1, 0, 0)).node == "Start [spawn]"
