"""Levels, models and volumes that come from a program, with no file."""

import numpy as np
import pytest
import trimesh
from scipy.spatial import Delaunay

import navai
from tests import scenes


def painted(how):
    box = trimesh.creation.box()
    if how == "material":
        box.visual = trimesh.visual.TextureVisuals(
            material=trimesh.visual.material.PBRMaterial(baseColorFactor=(255, 51, 0, 255))
        )
    else:
        setattr(box.visual, how, (255, 51, 0, 255))
    return box


def colours_of(appearance):
    return np.vstack([part.colours * part.material.colour for part in appearance.primitives])


@pytest.mark.parametrize("how", ["vertex_colors", "face_colors", "material"])
def test_a_trimesh_keeps_its_colours_as_a_level_and_as_a_model(how):
    for load in (navai.load_level, navai.load_model):
        assert np.allclose(colours_of(load(painted(how)).appearance()), (1, 0.2, 0, 1), atol=1e-3)


def test_a_scene_draws_its_painted_and_plain_parts_where_they_stand_and_leaves_out_markup():
    scene = trimesh.Scene({"Plain": trimesh.creation.box(), "Pond [volume area=water]": painted("face_colors")})
    scene.add_geometry(
        painted("vertex_colors"), "Moved", transform=trimesh.transformations.translation_matrix((5, 0, 0))
    )
    level = navai.load_level(scene)
    drawn = {level.nodes[part.triangle_nodes[0]].name: part for part in level.appearance().primitives}
    assert {name: round(part.vertices[:, 0].max(), 3) for name, part in drawn.items()} == {"Plain": 0.5, "Moved": 5.5}
    assert {node.plain_name for node in level.nodes} == {"Plain", "Pond", "Moved"}
    with pytest.raises(navai.LevelError, match="no triangles"):
        navai.load_model(trimesh.Scene())


def test_a_volume_contains_what_its_hull_does():
    volume = navai.Volume.box((1, 1, 2), (5, 2, 1), yaw=30)
    corners = [(x, y, z) for x, z in volume.outline for y in (0, 2)]
    points = np.random.default_rng(1).uniform(-2, 4, (500, 3))
    assert np.array_equal(volume.contains(points), Delaunay(corners).find_simplex(points) >= 0)
    assert volume.contains(corners[0]) is True


def test_a_misspelt_attribute_of_a_placed_thing_raises():
    mesh, volume = navai.bake(scenes.level(scenes.floor(0, 0, 9, 9))), navai.Volume.box((4, 1, 4), (1, 2, 1))
    world = navai.World(mesh)
    with pytest.raises(AttributeError, match="did you mean 'is_open'"):
        mesh.add_door(volume).open = True
    for thing in (mesh.add_link((1, 0, 1), (8, 0, 8)), world.add_occluder(volume), world.add_clue((1, 0, 1))):
        with pytest.raises(AttributeError, match="has no 'active'"):
            thing.active = False
