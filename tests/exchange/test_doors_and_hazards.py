"""A hazard is numbered as a door is, and a removed door leaves its number in the tiles. Neither is exported as one."""

import pytest

import navai
from navai.debug import Overlay
from tests import scenes


@pytest.mark.parametrize("suffix", [".nav", ".bin", ".glb", ".obj"])
def test_only_the_doors_that_are_there_are_exported_with_their_rules(suffix, tmp_path):
    doors = {
        "Gone [door]": scenes.box((-4.1, 0, -5), (-3.9, 3, 5)),
        "Vault [door key=brass shuts_after=never]": scenes.box((5.9, 0, -5), (6.1, 3, 5)),
    }
    mesh = navai.bake(scenes.level(scenes.floor(-10, -5, 10, 5), **doors), cell_size=0.2)
    navai.World(mesh).add_hazard(navai.Volume.box((0, 1, 0), (2, 2, 12)))
    mesh.door("Gone").remove()
    assert mesh.report().doors == 1
    assert abs(Overlay(mesh).draw()["doors"].lines[..., 0] - 6).max() < 0.5

    file = tmp_path / f"hall{suffix}"
    mesh.save(file) if suffix == ".nav" else mesh.export(file)
    back = navai.NavMesh.load(file)
    assert [(door.name, door.key, door.shuts_after) for door in back.doors] == [("Vault", "brass", None)]
    assert back.find_path((-8, 0, 0), (4, 0, 0)).complete
    assert not back.find_path((-8, 0, 0), (8, 0, 0)).complete
