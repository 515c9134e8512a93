import pickle
from pathlib import Path

import numpy as np
import pytest

import navai
from tests.exchange.yard import EAST, IN_CRATE, IN_MUD, ROOF, TERRACE, WEST, random_trips, reopened, yard

# `yard().save(...)` when the format was at version 1. Users have such files, so it must never be made again.
VERSION_1 = Path(__file__).parents[1] / "data" / "yard-version-1.nav"


def test_a_version_1_file_still_opens_whole():
    mesh = navai.NavMesh.load(VERSION_1)
    assert (mesh.settings.agent_radius, len(mesh.level.nodes), len(mesh.level.triangles)) == (0.4, 6, 88)
    assert mesh.area_costs == {"ground": 1, "rungs": 1, "mud": 3}
    assert mesh.nearest(IN_MUD, areas=navai.AreaFilter(forbid=["mud"])).distance > 1.5
    assert [link.name for link in mesh.links] == ["ladder"]
    assert mesh.are_reachable([WEST, ROOF, EAST, WEST], [ROOF, WEST, TERRACE, EAST]).tolist() == [1, 0, 1, 0]
    assert mesh.nearest(IN_CRATE).distance > 1.3
    mesh.door("gate").is_open = True
    mesh.obstacles[0].remove()
    assert mesh.find_path(WEST, EAST).length == pytest.approx(20)


def test_a_saved_or_pickled_mesh_answers_to_the_bit(tmp_path):
    mesh = yard()
    trips = random_trips(mesh)
    for copy in (reopened(mesh, tmp_path / "mesh.nav"), pickle.loads(pickle.dumps(mesh))):
        np.testing.assert_array_equal(copy.vertices, mesh.vertices)
        np.testing.assert_array_equal(copy.find_paths(*trips).lengths, mesh.find_paths(*trips).lengths)


def test_a_file_is_known_by_its_content_and_not_its_name(tmp_path):
    yard().save(tmp_path / "ours.obj")
    yard().export(tmp_path / "theirs.bin")
    assert len(navai.NavMesh.load(tmp_path / "ours.obj").doors) == 1
    assert len(navai.NavMesh.load((tmp_path / "theirs.bin").rename(tmp_path / "theirs.nav")).links) == 1


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    content, file = VERSION_1.read_bytes(), tmp_path / "mesh.nav"
    file.write_bytes(content[:8] + b"\x63" + content[9:])
    with pytest.raises(navai.FileError, match=r"version 99.*upgrade"):
        navai.NavMesh.load(file)


def test_a_nav_file_takes_no_other_level():
    with pytest.raises(navai.ArgumentError, match="holds its own"):
        navai.NavMesh.load(VERSION_1, level=yard().level)
