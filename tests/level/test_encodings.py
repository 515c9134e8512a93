"""Text that is not UTF-8. Its encoding is a guess, on which neither geometry nor a user's own text may depend."""

import pytest

from navai import FileError
from navai.files import read_toml, rewrite_toml
from tests.level.gltf_builder import FLOOR
from tests.level.measures import canonical, owners, shape_of

NAMES = {
    "cp1252": ["Café", "Tür", "Señal", "Øst", "Île", "Fußboden", "Città", "90°", "Ação", "l\u2019eau"],
    "cp1250": ["Podłoga"],
    "cp1251": ["Камень", "Дверь"],
    "cp932": ["地表", "ソ", "ドア", "ソファー"],
    "gbk": ["地板", "门"],
    "big5": ["成功"],
    "cp949": ["바닥"],
    "utf-16": ["床"],
    "utf-32": ["床"],
}
EVERY_NAME = [(encoding, name) for encoding, names in NAMES.items() for name in names]
OBJ = "o {0}\nv 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nusemtl {0}\nf 1 2 3\ng {0}\nf 1 3 4\n"
PLY = (
    "ply\nformat ascii 1.0\ncomment {0}\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n0 0 10\n10 0 10\n10 0 0\n4 0 1 2 3\n"
)
FACETS = (f"facet\nouter loop\n{''.join('vertex {} {} {}~'.format(*p) for p in t)}endloop\nendfacet\n" for t in FLOOR)
STL = "solid {0}\n" + "".join(FACETS).replace("~", "\n") + "endsolid {0}\n"


@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "name"), EVERY_NAME)
def test_geometry_does_not_depend_on_the_guess(load, encoding, name):
    for file, text in [("a.obj", OBJ), ("b.obj", OBJ + "vn 0.0 1.0 0.0\n" * 500), ("a.ply", PLY), ("a.stl", STL)]:
        assert shape_of(load(text.format(name).encode(encoding), file)) == canonical(FLOOR)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [*(("cp1252", name) for name in NAMES["cp1252"][:7]), ("cp932", "ソファー"), ("cp1251", "Камень")],
)
def test_names_are_read(load, encoding, name):
    assert set(owners(load(OBJ.format(name).encode(encoding), "a.obj"))) == {name}


@pytest.mark.parametrize("name", ["Ação", "Камень", "→"])
def test_valid_utf_8_is_never_guessed_at(load, tmp_path, name):
    assert set(owners(load(OBJ.format(name).encode(), "a.obj"))) == {name}
    (tmp_path / "a.toml").write_bytes(f'name = "{name}"\n'.encode())
    assert read_toml(tmp_path / "a.toml") == {"name": name}


@pytest.mark.parametrize(("encoding", "name"), EVERY_NAME)
def test_rewriting_keeps_a_users_letters_and_line_endings(tmp_path, encoding, name):
    file, text = tmp_path / "a.toml", f"# {name}\r\nspeed = 1\r\n"
    file.write_bytes(text.encode(encoding))
    rewrite_toml(file, lambda old: old.replace("speed = 1", "speed = 2"))
    assert file.read_bytes() == text.replace("= 1", "= 2").encode("utf-8" if "utf" in encoding else encoding)
    assert read_toml(file) == {"speed": 2}


def test_new_letters_are_not_written_in_a_guessed_encoding(tmp_path):
    file, content = tmp_path / "a.toml", "# Podłoga\n".encode("cp1250")
    file.write_bytes(content)
    with pytest.raises(FileError, match=r"left as it was.*save the file as UTF-8"):
        rewrite_toml(file, lambda old: old + 'name = "Señal"\n')
    assert file.read_bytes() == content
