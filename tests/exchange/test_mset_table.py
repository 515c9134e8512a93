import json
import struct

import pytest

import navai
from benchmarks.baseline import DetourMesh
from tests.exchange.yard import EAST, ROOF, WEST, described, yard

pytestmark = pytest.mark.filterwarnings("error::navai.NavaiWarning")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mesh.bin"


@pytest.fixture
def table(tmp_path):
    return tmp_path / "mesh.bin.json"


def set_polygon_flags(file, references, flags):
    """What `dtNavMesh::setPolyFlags` does, done to the file."""
    content, places, start = bytearray(file.read_bytes()), {}, 40
    while start < len(content):
        reference, size = struct.unpack_from("<Ii", content, start)
        polygons, vertices = struct.unpack_from("<2i", content, start + 8 + 24)
        places |= {reference | index: start + 8 + 100 + 12 * vertices + 32 * index for index in range(polygons)}
        start += 8 + size
    for reference in references:
        struct.pack_into("<H", content, places[reference] + 28, flags)
    file.write_bytes(content)


def everything_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.posix("building the baseline")
def test_a_detour_program_opens_a_door_and_enables_a_link_by_the_table(file, table):
    def reached():
        return DetourMesh.load(file).find_paths([WEST, WEST], [EAST, ROOF]).complete.tolist()

    mesh = yard()
    mesh.links[0].enabled = False
    mesh.export(file)
    listed = json.loads(table.read_text())
    assert [(area["id"], area["name"], area["cost"]) for area in listed["areas"]][2] == (2, "mud", 3)
    ((door,), (link,)) = listed["doors"], listed["links"]
    assert (door["name"], link["id"], link["name"], link["duration"]) == ("gate", 0, "ladder", 2.5)
    assert reached() == [False, False]
    set_polygon_flags(file, door["polygons"], 0x05)
    assert reached() == [True, False]
    set_polygon_flags(file, link["polygons"], 0x08)
    assert reached() == [True, True]


def test_the_table_of_another_file_is_not_used(file, table):
    yard().export(file)
    stale = table.read_bytes()
    yard(tile_size=8).export(file)
    table.write_bytes(stale)
    with pytest.warns(navai.NavaiWarning, match="written with another MSET file"):
        assert navai.NavMesh.load(file).doors == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_that_an_editor_saved_is_read_and_renewed(file, table, encoding):
    mesh = yard()
    mesh.export(file)
    table.write_text(table.read_text().replace('"cost": 3.0', '"cost": 5'), encoding, newline="\r\n")
    assert navai.NavMesh.load(file).area_costs["mud"] == 5
    mesh.export(file)
    assert described(navai.NavMesh.load(file)) == described(mesh)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"cost": 3.0', '"cost": 0', "area's cost"),
        ('"duration": 2.5', '"duration": -1', "duration"),
        ('"version": 1', '"version": 2', "upgrade navai"),
        ('"polygons": [', '"polygons": [1, ', "not in the MSET file"),
        ('"id": 2', '"id": 9', "area with the id 2"),
        ("]\n}", "", "not sound JSON"),
    ],
)
def test_a_fault_in_the_table_is_named(file, table, old, new, cause):
    yard().export(file)
    table.write_text(table.read_text().replace(old, new))
    with pytest.raises(navai.FileError, match=rf"mesh\.bin\.json.*{cause}"):
        navai.NavMesh.load(file)


def test_an_unrelated_file_of_the_tables_name_is_neither_read_nor_replaced(file, table, tmp_path):
    yard().export(file)
    table.write_text('{"spawn": [1, 2, 3]}')
    before = everything_in(tmp_path)
    assert navai.NavMesh.load(file).doors == ()
    with pytest.raises(navai.FileError, match="in the way"):
        yard(tile_size=8).export(file)
    assert everything_in(tmp_path) == before


@pytest.mark.posix("symbolic links")
def test_a_table_that_was_read_is_an_input(file, table, tmp_path):
    yard().export(file)
    (tmp_path / "other.bin.json").symlink_to(table)
    before = everything_in(tmp_path)
    with pytest.raises(navai.FileError, match="input"):
        navai.NavMesh.load(file).export(tmp_path / "other.bin")
    assert everything_in(tmp_path) == before


@pytest.mark.parametrize("name", ["mesh.bin", "mesh.bin.json"])
@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_if_either_file_cannot_be_written_neither_changes(file, tmp_path, monkeypatch, name, again, fault):
    def replace(draft, target):
        if target.name == name:
            raise fault
        return real(draft, target)

    if again:
        yard().export(file)
    before, real = everything_in(tmp_path), type(file).replace
    monkeypatch.setattr(type(file), "replace", replace)
    with pytest.raises((navai.FileError, KeyboardInterrupt)):
        yard(tile_size=8).export(file)
    assert everything_in(tmp_path) == before
