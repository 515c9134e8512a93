"""An export spares a level even when the navmesh no longer knows its path."""

import pickle

import pytest

import navai

FLOOR = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n"


@pytest.fixture
def art(tmp_path):
    (tmp_path / "art.obj").write_text(FLOOR)
    navai.bake(tmp_path / "art.obj").save(tmp_path / "art.nav")
    return tmp_path / "art.obj"


def test_a_loaded_or_copied_navmesh_spares_its_level(art):
    for mesh in (navai.NavMesh.load(art.with_suffix(".nav")), pickle.loads(pickle.dumps(navai.bake(art)))):
        with pytest.raises(navai.FileError, match="choose another name"):
            mesh.export(art)
    assert art.read_text() == FLOOR


def test_a_buffer_is_spared(art):
    art.with_suffix(".bin").write_bytes(bytes(range(48)))
    with pytest.raises(navai.FileError, match="glTF level's buffer"):
        navai.NavMesh.load(art.with_suffix(".nav")).export(art.with_suffix(".bin"))
    assert art.with_suffix(".bin").read_bytes() == bytes(range(48))


@pytest.mark.parametrize("suffix", [".obj", ".glb", ".bin"])
def test_an_earlier_export_of_that_name_is_replaced(art, suffix):
    mesh, file = navai.NavMesh.load(art.with_suffix(".nav")), art.parent / "out" / f"art{suffix}"
    file.parent.mkdir()
    mesh.export(file)
    mesh.add_box_obstacle((4, 0, 4), (2, 2, 2))
    mesh.export(file)
    assert navai.NavMesh.load(file).area == pytest.approx(mesh.area, abs=0.1)
