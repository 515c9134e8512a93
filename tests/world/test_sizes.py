"""A rat, a person and an ogre in one world."""

import pickle

import numpy as np
import pytest

import navai
from navai import EventKind, MoveStatus
from navai.behaviours import Guard, Shooter, Zombie
from tests.scenes import box, floor, level
from tests.world.stage import rewinds_and_replays

SIZES = {"ogre": {"agent_radius": 1.1, "agent_height": 3.2}, "rat": {"agent_radius": 0.15, "agent_height": 0.3}}
START, GOAL = (4, 0, 4), (4, 0, 16)
WAYS = {"rat": 4, "default": 12, "ogre": 24}  # Where each crosses the wall.


def yard():
    """A wall along z = 10, with a 0.5 m gap beneath it, a 1.4 m door and a 4 m gate."""
    spans = (0, 2, 0), (2, 6, 0.5), (6, 11.3, 0), (12.7, 22, 0), (26, 30, 0)
    return level(floor(0, 0, 30, 20), *(box((a, y, 9.9), (b, 5, 10.1)) for a, b, y in spans))


@pytest.fixture(scope="module")
def baked():
    return pickle.dumps(navai.bake(yard(), sizes=SIZES))


@pytest.fixture
def mesh(baked):
    return pickle.loads(baked)


def crossing(points):
    return np.interp(10, points[:, 2], points[:, 0])


@pytest.mark.parametrize("size", WAYS)
def test_each_size_has_the_ground_that_a_bake_of_its_own_gives(mesh, size):
    own = mesh.sizes[size]
    names = "agent_radius", "agent_height", "max_climb", "cell_size"
    alone = navai.bake(yard(), **{name: getattr(own, name) for name in names})
    assert mesh.of_size(size).area == pytest.approx(alone.area, rel=0.01)
    path = mesh.find_path(START, GOAL, size=size)
    assert path.length == pytest.approx(alone.find_path(START, GOAL).length, rel=0.01)
    assert crossing(path.points) == pytest.approx(WAYS[size], abs=1.2)


def test_three_sizes_take_their_own_ways_and_repeat(mesh, tmp_path):
    world = navai.World(mesh)
    agents = navai.Agents.of([world.spawn((3 + 2 * i, 0, 4), size=size) for i, size in enumerate(WAYS)])
    assert agents.size_name.tolist() == list(WAYS)
    assert agents.radius == pytest.approx([0.15, 0.4, 1.1])
    agents.max_speed, track = 5, []

    def play():
        agents.move_to([(3, 0, 16), (6, 0, 16), (10, 0, 16)])
        for tick in range(30):
            world.step(0.5)
            track.append(agents.position)
            if tick == 2:
                mesh.add_box_obstacle((17, 1, 14), (1, 2, 1))

    rewinds_and_replays(world, play, tmp_path)
    assert (agents.move_status == MoveStatus.ARRIVED).all()
    assert [crossing(each) for each in np.swapaxes(track[:30], 0, 1)] == pytest.approx(list(WAYS.values()), abs=1.5)


def test_what_is_placed_once_holds_for_every_size(mesh):
    gate = mesh.add_door(navai.Volume.box((24, 2, 10), (4, 4, 0.3)), name="Gate")
    assert [mesh.is_reachable(START, GOAL, size=size) for size in WAYS] == [True, True, False]
    assert str(mesh.explain_path(START, GOAL, size="ogre")).startswith("For the size `ogre`: ")
    link = mesh.add_link((4, 0, 7), (4, 0, 13), area="ladder")
    assert list(mesh.find_path(START, GOAL, size="ogre").links.values()) == [link]
    link.remove()
    gate.is_open = True
    crate = mesh.of_size("rat").add_box_obstacle((4, 0.5, 10), (5, 1, 1))
    assert mesh.obstacles == (crate,)
    assert crossing(mesh.find_path(START, GOAL, size="rat").points) == pytest.approx(12, abs=0.7)
    assert mesh.nearest((4, 0, 9), size="ogre").point[2] == pytest.approx(9.5 - 1.1, abs=0.1)


def test_a_size_outlasts_filters_and_keys_and_says_why_it_cannot_pass(mesh):
    gate = mesh.add_door(navai.Volume.box((24, 2, 10), (4, 4, 0.3)), name="Gate")
    mesh.add_area("mud", navai.Volume.box((28, 0, 2), (2, 2, 2)))
    world = navai.World(mesh)
    ogre, careful = world.spawn((20, 0, 5), size="ogre"), navai.AreaFilter(forbid="mud")
    ogre.area_filter = careful
    ogre.move_to((20, 0, 15))
    world.step(1)
    assert (ogre.move_status, ogre.area_filter) == (MoveStatus.UNREACHABLE, careful)
    assert "Gate" in str(world.explain_movement(ogre))
    gate.key, ogre.keys = "gate", {"gate"}
    assert len(world.step(15).of(EventKind.DOOR_OPENED)) == 1
    assert (ogre.move_status, ogre.size_name, ogre.area_filter) == (MoveStatus.ARRIVED, "ogre", careful)


def test_sizes_keep_apart_as_they_cross(mesh):
    world = navai.World(mesh)
    starts = np.array([(3, 0, 5), (27, 0, 5), (26, 0, 5.2), (25, 0, 4.9)])
    agents = navai.Agents.of(map(lambda at, size: world.spawn(at, size=size), starts, ["ogre", None, "rat", "rat"]))
    agents.move_to(starts * (-1, 1, 1) + (30, 0, 0))
    for _ in range(200):
        world.step(0.1)
        assert (agents[1:].distance_to(agents[0]) > 0.9 * (1.1 + agents[1:].radius)).all()
    assert (agents.move_status == MoveStatus.ARRIVED).all()


@pytest.mark.parametrize("kind", [Guard, Zombie, Shooter])
@pytest.mark.parametrize(("size", "other"), [("ogre", "rat"), ("rat", "ogre")])
def test_sizes_see_and_fight_each_other(mesh, kind, size, other):
    world = navai.World(mesh)
    world.spawn((5, 0, 5), kind(), size=size, facing=(1, 0, 0))
    victim = world.spawn((13, 0, 5), team="other", size=other)
    world.step(12)
    assert victim.health < 100


def test_a_file_keeps_every_size(mesh, tmp_path):
    mesh.of_size("rat").save(tmp_path / "yard.nav")
    loaded = navai.NavMesh.load(tmp_path / "yard.nav")
    assert loaded.sizes == mesh.sizes
    assert all(np.array_equal(loaded.of_size(size).vertices, mesh.of_size(size).vertices) for size in WAYS)


def test_a_save_needs_its_sizes(mesh):
    world = navai.World(mesh)
    world.spawn(START, size="ogre")
    with pytest.raises(navai.FileError, match="size 'ogre', which this navmesh lacks"):
        navai.World(navai.bake(yard())).restore(world.snapshot(), adapt=True)
    other = navai.World(navai.bake(yard(), sizes={"ogre": {"agent_radius": 1.2}}))
    other.restore(world.snapshot(), adapt=True)
    assert other.agents.size_name.tolist() == ["ogre"]


def test_a_wrong_size_is_refused_by_name(mesh):
    world = navai.World(mesh)
    before = world.state_hash()
    with pytest.raises(navai.ArgumentError, match="did you mean 'ogre'"):
        world.spawn(START, size="orge")
    with pytest.raises(navai.ArgumentError, match="off the navmesh for the size 'rat'"):
        world.spawn((-1, 0, 4), size="rat")
    assert world.state_hash() == before


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ({"ogre": 1.1}, "must be a dictionary"),
        ({"ogre": {"radius": 1}}, "for the size 'ogre'.*did you mean 'agent_radius'"),
        ({"default": {}}, "the bake's own"),
        ({"giant": {"agent_radius": 40}}, "for the size 'giant'"),
        ({str(number): {} for number in range(16)}, "the limit is 15"),
    ],
)
def test_bad_sizes_are_refused(sizes, words):
    with pytest.raises(navai.NavaiError, match=words):
        navai.bake(yard(), sizes=sizes)


def test_a_formation_leaves_room_for_its_widest(mesh):
    ogres = navai.World(mesh).spawn_many([(3, 0, 3), (6, 0, 3), (3, 0, 6)], size="ogre")
    ogres.move_in_formation((22, 0, 5), "column")
    ogres.world.step(30)
    assert ogres.task_status.tolist() == [navai.tree.SUCCESS] * 3
