"""What every write promises."""

import os
import threading
from pathlib import Path

import pytest

import navai
from navai.files import check_writable, write_file

FLOOR = "v 0 0 0\nv 0 0 12\nv 12 0 12\nv 12 0 0\nf 1 2 3 4\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old").write_text("old")


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
@pytest.mark.posix("file modes")
def test_a_file_keeps_its_permissions(mode):
    Path("old").chmod(mode)
    write_file("old", b"new")
    assert (Path("old").read_text(), Path("old").stat().st_mode & 0o777) == ("new", mode)


@pytest.mark.parametrize("attempt", [check_writable, lambda path: write_file(path, b"new")])
def test_a_read_only_file_is_refused(attempt):
    Path("old").chmod(0o444)
    with pytest.raises(navai.FileError, match="read-only"):
        attempt("old")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old", "old")]


def test_a_file_that_is_open_for_a_moment_is_replaced():
    threading.Timer(0.05, Path("old").open("rb").close).start()  # noqa: SIM115
    write_file("old", b"new")
    assert Path("old").read_text() == "new"


@pytest.mark.parametrize("link", [os.link, pytest.param(os.symlink, marks=pytest.mark.posix("symbolic links"))])
def test_an_input_is_refused_under_any_name(link):
    link("old", "other")
    with pytest.raises(navai.FileError, match="it is the input"):
        write_file("other", b"new", inputs=["missing", "old"])
    assert Path("old").read_text() == "old"


@pytest.mark.parametrize("method", ["save", "export"])
@pytest.mark.parametrize("opened", [navai.bake, navai.NavMesh.load, navai.NavMesh.from_level])
def test_a_navmesh_never_replaces_its_level(opened, method, monkeypatch, tmp_path):
    Path("floor.obj").write_text(FLOOR)
    mesh = opened("floor.obj")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(navai.FileError, match="it is the input"):
        getattr(mesh, method)(tmp_path / "floor.obj")
    assert (tmp_path / "floor.obj").read_text() == FLOOR


def test_a_nav_file_can_be_edited_and_saved_again():
    Path("floor.obj").write_text(FLOOR)
    navai.bake("floor.obj").save("floor.nav")
    mesh = navai.NavMesh.load("floor.nav")
    mesh.add_box_obstacle((5, 1, 5), (1, 2, 1))
    mesh.save("floor.nav")
    assert len(navai.NavMesh.load("floor.nav").obstacles) == 1


def test_nothing_replaces_a_recording_that_is_open():
    Path("floor.obj").write_text(FLOOR)
    world = navai.World(navai.bake("floor.obj"))
    with world.record("run"):
        world.step(0.1)
        with pytest.raises(navai.FileError, match="being recorded to"):
            world.mesh.save("run")
    assert navai.Replay("run").steps == 1
