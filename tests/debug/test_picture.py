import numpy as np
import pytest

import navai
from navai.behaviours import Guard, Zombie
from navai.debug import Picture, _colours, main_floor
from tests import scenes

SQUARE = {"size": 300, "bounds": ((-15, 0, -15), (15, 0, 15))}  # Ten pixels to the metre.
FLOOR = scenes.floor(-12, -12, 12, 12)


def colour_at(image, x, z):
    """The middle colour of a few pixels, so that a thin line does not count."""
    row, column = round((z + 15) * 10), round((x + 15) * 10)
    return np.median(np.asarray(image)[row - 2 : row + 2, column - 2 : column + 2], axis=(0, 1))


def on_plan(colour):
    return _colours.rgb8(_colours.darkened(colour))


def shows(image, x, z, colour):
    return np.abs(colour_at(image, x, z) - colour).max() < 14


def count(image, colour, width=300, tolerance=8):
    return np.count_nonzero(np.abs(np.asarray(image, int)[:, :width] - colour).max(axis=2) < tolerance)


@pytest.fixture
def mesh():
    return navai.bake(scenes.level(FLOOR, **{"Wall [unwalkable]": scenes.box((2, 0, -8), (4, 3, 0))}))


def test_floor_solid_and_void_are_where_the_level_has_them(mesh):
    image = Picture(mesh, **SQUARE).render()
    assert shows(image, 3, -4, _colours.SOLID)
    assert shows(image, 3, 4, _colours.HEIGHTS[0])
    assert shows(image, -3, -4, _colours.HEIGHTS[0])
    assert shows(image, 13.5, 0, _colours.VOID)


def test_a_roof_hides_neither_the_floor_nor_the_pillar_under_it():
    room, pillar = scenes.flipped(scenes.box((-8, 0, -8), (8, 3, 8))), scenes.box((2, 0, 2), (4, 3, 4))
    mesh = navai.bake(scenes.level(room, pillar, scenes.floor(-12, -12, 12, 12, 3.2)))
    assert main_floor(mesh)[1] == pytest.approx(0, abs=0.1)
    image = Picture(mesh, **SQUARE).render()
    assert shows(image, -4, 0, _colours.HEIGHTS[0])
    assert shows(image, -10.5, 0, _colours.OTHER_ISLANDS)

    picture = Picture(mesh, **SQUARE)
    picture.add_agents(navai.World(mesh).spawn((0, 0, 0)))
    assert shows(picture.render(), 3, 3, _colours.SOLID)


def test_a_wall_with_no_thickness_is_drawn():
    mesh = navai.bake(scenes.level(FLOOR, scenes.quad((5, 0, -8), (5, 0, 8), (5, 3, 8), (5, 3, -8))))
    darkness = np.asarray(Picture(mesh, **SQUARE).render())[150, 100:250].sum(axis=1)
    assert 100 + darkness.argmin() == pytest.approx(200, abs=1)
    assert darkness.min() < 300


def test_an_upper_storey_has_its_own_colour_and_agents_beneath_it_are_rings():
    mesh = navai.bake(scenes.level(FLOOR, scenes.ramp(-8, -3, 0, 3, 0, 3), scenes.floor(0, -6, 10, 6, 3)))
    picture = Picture(mesh, **SQUARE)
    picture.add_agents(navai.World(mesh).spawn_many([(5, 3, -3), (5, 0, 3)]))
    image = picture.render()
    assert shows(image, 8, 0, _colours.HEIGHTS[-1])
    assert shows(image, 5, -3, on_plan(_colours.AGENTS[0][0]))
    assert shows(image, 5, 3, on_plan(_colours.WHITE))


def test_loose_pieces_far_from_the_level_are_cropped_away():
    mesh = navai.bake(scenes.level(FLOOR, scenes.floor(200, 0, 204, 4)))
    assert count(Picture(mesh, size=300).render(), _colours.HEIGHTS[0]) > 0.6 * 300**2


def test_doors_obstacles_and_links_are_drawn_as_they_are_now(mesh):
    picture = Picture(mesh, **SQUARE)
    door = mesh.add_door(navai.Volume.box((-6, 1, -6), (3, 2, 1)))
    mesh.add_link((-8, 0, 0), (8, 0, 4))
    crate = mesh.add_box_obstacle((-6, 1, 6), (2, 2, 2))
    before = picture.render()
    door.is_open = True
    crate.remove()
    after = picture.render()
    assert shows(before, -6, -6, on_plan(_colours.BLOCKED))
    assert shows(after, -6, -6, on_plan(_colours.OPEN))
    assert count(after, on_plan(_colours.LINK), tolerance=24) > 160
    assert shows(after, -6, 6, _colours.HEIGHTS[0])
    assert not shows(before, -6, 6, _colours.HEIGHTS[0])


def test_a_path_runs_from_a_ring_to_a_dot(mesh):
    picture = Picture(mesh, **SQUARE)
    picture.add_path(mesh.find_path((-8, 0, 5), (8, 0, 5)))
    image = picture.render()
    assert shows(image, -8, 5, on_plan(_colours.WHITE))
    assert shows(image, 8, 5, on_plan(_colours.MARKS[0]))
    assert count(image, on_plan(_colours.MARKS[0])) > 2 * 150


def test_a_vision_cone_lies_ahead_and_stops_at_a_wall(mesh):
    picture = Picture(mesh, **SQUARE)
    picture.add_agents(navai.World(mesh).spawn((-5, 0, -4), Guard(), facing=(1, 0, 0)))
    image = picture.render()
    red, _, blue = colour_at(image, 0, -4)
    assert red > blue
    assert all(shows(image, x, z, _colours.HEIGHTS[0]) for x, z in ((-9, -4), (8, -4), (-4, 2)))


@pytest.mark.slow
@pytest.mark.parametrize(("colour_by", "colours"), [("team", 2), ("behaviour", 3), ("state", 3)])
def test_agents_are_coloured_by_their_group_and_stay_where_they_were_added(mesh, colour_by, colours):
    world, picture = navai.World(mesh), Picture(mesh, **SQUARE)
    world.spawn((-8, 0, 8), Zombie())
    world.spawn((0, 0, 8), Guard())
    world.spawn((8, 0, 8), team="player")
    picture.add_agents(world.agents, colour_by=colour_by, cones=False)
    world.agents.despawn()
    image = picture.render()
    assert len({tuple(colour_at(image, x, 8)) for x in (-8, 0, 8)}) == colours


def test_a_navmesh_with_no_ground_left_is_still_drawn(mesh):
    mesh.add_box_obstacle((0, 2, 0), (40, 10, 40))
    assert Picture(mesh, size=100).render().width > 100
    with pytest.raises(navai.ArgumentError, match="no open ground"):
        main_floor(mesh)


def test_a_failed_save_leaves_the_old_picture_and_nothing_else(mesh, tmp_path, monkeypatch):
    picture, file = Picture(mesh, size=100), tmp_path / "plan.png"
    picture.save(file)
    old = file.read_bytes()

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_the_disk)
    with pytest.raises(navai.FileError, match="No space"):
        picture.save(file)
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (old, [file])


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda mesh: Picture(mesh.level), "mesh must"),
        (lambda mesh: Picture(mesh, size=5), "size must"),
        (lambda mesh: Picture(mesh, bounds=((0, 0, 0), (0, 1, 1))), "bounds must"),
        (lambda mesh: Picture(mesh).add_trail([(0, 0)]), "points must"),
        (lambda mesh: Picture(mesh).add_points((0, np.nan, 0)), "points.* must be finite"),
        (lambda mesh: Picture(mesh).add_agents(navai.World(mesh)), "world.agents"),
        (lambda mesh: Picture(mesh).add_agents(navai.World(mesh).agents, colour_by="mood"), "colour_by cannot be"),
        (lambda mesh: Picture(mesh).save("plan.jpg"), r"\.png"),
    ],
)
def test_misuse_names_the_argument(mesh, misuse, words):
    with pytest.raises(navai.ArgumentError, match=words):
        misuse(mesh)
