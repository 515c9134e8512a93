"""A level knows the files that it names, and the system's refusals are navai's errors."""

import pygltflib
import pytest
import trimesh

import navai
from tests.level.gltf_builder import one_floor
from tests.level.test_mesh_formats import OBJ, PLY


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("precious")
    return {folder / name for name in names}


@pytest.mark.parametrize("opened", [str, pygltflib.GLTF2.load])
def test_a_gltf_file_names_its_buffers_and_images(tmp_path, opened):
    gltf = one_floor()
    for uri in ("old%20brick.png", "maps\\moss.png", "missing.png", "data:,"):
        gltf.add("images", uri=uri)
    files = touch(tmp_path, "old brick.png", "maps/moss.png", "a.bin", "a.gltf")
    (tmp_path / "a.bin").write_bytes(gltf.binary)
    assert set(navai.load_level(opened(gltf.write(tmp_path / "a.gltf", "a.bin"))).files) == files


def test_an_obj_file_names_its_materials_and_their_textures(tmp_path, load):
    files = touch(tmp_path, "my house.mtl", "a.mtl", "b.mtl", "maps/old brick.png", "bump.png", "a.obj")
    (tmp_path / "my house.mtl").write_text("newmtl A\n\tmap_Kd -s 2 2 1 maps\\old brick.png\n", "utf-16")
    (tmp_path / "b.mtl").write_text("BUMP -bm 0.5 C:\\Work\\bump.png\r\nmap_d gone.png")
    level = load(f"mtllib my house.mtl\nmtllib a.mtl b.mtl gone.mtl\n{OBJ}", "a.obj")
    assert set(level.files) == files
    with pytest.raises(navai.FileError, match="a file that the input uses"):
        navai.bake(level, cell_size=0.5).save(tmp_path / "bump.png")


def test_a_ply_file_names_its_texture_and_a_trimesh_its_file(tmp_path, load):
    files = touch(tmp_path, "a b.png", "a.ply")
    assert set(load(PLY.replace("comment a", "comment TextureFile a b.png\ncomment"), "a.ply").files) == files
    (tmp_path / "a.obj").write_text(OBJ)
    assert navai.load_level(trimesh.load(tmp_path / "a.obj")).files == (tmp_path / "a.obj",)


@pytest.mark.parametrize("read", [navai.load_level, navai.load_model])
def test_a_lack_of_memory_is_said(tmp_path, monkeypatch, read):
    def refuse(*_, **__):
        raise MemoryError

    path = one_floor().write(tmp_path / "a.glb")
    monkeypatch.setattr("json.loads", refuse)
    with pytest.raises(navai.OutOfMemoryError, match="not enough memory to load"):
        read(path)
