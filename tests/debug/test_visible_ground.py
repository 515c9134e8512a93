"""The ground that is drawn as visible, against `can_see`."""

from functools import cache

import numpy as np
import pytest

import navai
from navai import Stance
from navai.debug import main_floor
from tests.scenes import box, floor, ramp, stairs
from tests.world.stage import Watcher, bake, plain


@cache
def yard():
    return bake(
        box((-6, 0, 4), (-2, 3, 4.3)),
        box((1, 0, 6), (1.8, 3, 6.8)),
        box((-1, 0, -6), (4, 1.2, -5.5)),
        box((-16, 0, -4), (-12, 3, 4)),
        ramp(8, 2, 18, 8, 0, 3),
        stairs(8, -8, 14, -3, 0, 3, 15),
    )


def seen_at(observer, points, stance=Stance.WALK):
    """Whether a target that stood at each point would be seen."""
    world = observer.world
    targets = world.spawn_many(points, team="player", external=True)
    targets.stance = stance
    seen = world.agents[world.agents.id == observer.id][np.zeros(len(points), int)].can_see(targets)
    targets.despawn()
    return seen


def sizes_of(triangles):
    return np.abs(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 1]) / 2


def points_in(triangles, count=1500):
    random, sizes = np.random.default_rng(1), sizes_of(triangles)
    chosen = triangles[random.choice(len(triangles), count, p=sizes / sizes.sum())]
    return np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), count), chosen)


def covered(triangles, points):
    """Whether each point is in a triangle, seen from above."""
    corners = triangles[None, :, :, ::2] - points[:, None, None, ::2]
    following = np.roll(corners, 1, axis=2)
    turns = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    return ((turns > 0).all(axis=2) | (turns < 0).all(axis=2)).any(axis=1)


def test_on_open_ground_it_is_the_sector_that_the_settings_give():
    guard = navai.World(plain()).spawn((0, 0, -15), Watcher())
    for stance, angle, reach, radius in ((Stance.WALK, 75, 20, 1), (Stance.CROUCH, 60, 15, 0.5)):
        seen = guard.visible_ground(stance)
        assert sizes_of(seen.triangles).sum() == pytest.approx(np.radians(angle) / 2 * reach**2, rel=0.02)
        assert (seen.ranges[0], seen.radii[0]) == (reach, radius)
    outline = guard.visible_ground().outline.ends
    assert np.linalg.norm(outline[:, 1] - outline[:, 0], axis=1).sum() == pytest.approx(40 + np.radians(75) * 20, 0.01)


@pytest.mark.slow
@pytest.mark.parametrize("stance", [Stance.WALK, Stance.CROUCH])
@pytest.mark.parametrize(
    ("at", "facing", "pitch"),
    [
        pytest.param((0, 0, -2), (-0.2, 0, 1), 0, id="wall and pillar"),
        pytest.param((1, 0, 0), (0, 0, -1), 0, id="low cover"),
        pytest.param((3, 0, 5), (1, 0, 0), 0, id="ramp"),
        pytest.param((5, 0, -5.5), (1, 0, 0), 0, id="stairs"),
        pytest.param((-13, 3, 0), (1, 0, 0), 0, id="from a roof"),
        pytest.param((-11, 4, 0), (1, 0, 0.3), -35, id="a camera"),
    ],
)
def test_what_is_drawn_is_seen_and_what_is_seen_is_drawn(at, facing, pitch, stance):
    guard = navai.World(yard()).spawn(at, Watcher(), facing=facing, external=True)
    guard.pitch = pitch
    triangles = guard.visible_ground(stance).triangles
    drawn = points_in(triangles)
    assert seen_at(guard, drawn, stance).mean() > 0.98
    assert (yard().level.raycasts(drawn + np.array([0, 0.25, 0]), (0, -1, 0)).distances < 0.5).mean() > 0.99
    ground = yard().random_points(1500, seed=2, reachable_from=(0, 0, 0), centre=at, radius=20)
    assert covered(triangles, ground[seen_at(guard, ground, stance)]).mean() > 0.93


def test_shut_doors_obstacles_and_occluders_cut_it_but_glass_and_open_doors_do_not():
    mesh = bake(**{"Pane [see_through]": box((-3, 0, 3), (3, 3, 3.1))})
    world, volume = navai.World(mesh), navai.Volume.box((0, 1.5, 6), (3, 3, 0.3))
    guard = world.spawn((0, 0, 0), Watcher())

    def reaches_behind():
        return covered(guard.visible_ground().triangles, np.array([(0.1, 0, 9)]))[0]

    assert reaches_behind()
    for add in (mesh.add_obstacle, world.add_occluder):
        thing = add(volume)
        assert not reaches_behind()
        thing.remove()
    door = mesh.add_door(volume)
    assert not reaches_behind()
    door.is_open = True
    assert reaches_behind()


def test_it_keeps_to_its_own_storey_and_each_agent_has_its_own_settings():
    world, short = navai.World(bake(floor(-20, -20, 20, 20, 3))), Watcher()
    short.settings.vision.walk.range = 5
    world.spawn((0, 0, 0), Watcher())
    world.spawn((0, 3, 0), short)
    seen = world.agents.visible_ground()
    assert np.allclose(seen.triangles[..., 1], 3 * seen.owners[:, None], atol=1e-3)
    assert [seen.triangles[seen.owners == row, :, 2].max() for row in (0, 1)] == pytest.approx([20, 5], abs=0.1)
    assert len(world.agents[:0].visible_ground().triangles) == 0


@pytest.mark.parametrize("values", [{"range": 0}, {"horizontal_angle": 0}, {"range": 1000, "horizontal_angle": 179}])
def test_extreme_settings_give_finite_ground(values):
    watcher = Watcher()
    for name, value in values.items():
        setattr(watcher.settings.vision.walk, name, value)
    triangles = navai.World(plain()).spawn((0, 0, 0), watcher).visible_ground().triangles
    assert sizes_of(triangles).sum() == pytest.approx(0 if 0 in values.values() else 800, rel=0.1)


@pytest.mark.slow
def test_on_a_real_level_what_is_drawn_is_seen(corpus):
    mesh = navai.bake(next(corpus.rglob("proto_level.glb")))
    world, shares = navai.World(mesh), []
    for guard in world.spawn_many(mesh.random_points(8, reachable_from=main_floor(mesh)), Watcher()):
        shares.append(seen_at(guard, points_in(guard.visible_ground().triangles, 300)).mean())
    assert np.mean(shares) > 0.97
