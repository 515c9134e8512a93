"""Whatever a world can reach, it can save and load; and a file can reach no more than arguments can."""

from contextlib import suppress

import numpy as np
import pytest

import navai
from navai.behaviours import Civilian, Guard, Shooter, Zombie
from navai.world.state.columns import BODY
from navai.world.state.layouts import flat_type
from tests.effort import effort
from tests.scenes import box, floor, level
from tests.world.busy import busy_world, courts
from tests.world.stage import empty_world, run_until
from tests.world.test_snapshot_files import rewritten

NUMBERS = [0, 1e-30, 1e-3, 0.01, 0.3, 1, 2, 10, 60, 90, 100, 179, 600, 1000, 1e4, 1e6, 1e12, -90, -100, -1e12]
NUMERIC = ["radius", "height", "max_speed", "acceleration", "turn_rate", "stopping_distance", "priority", "health"]
NUMERIC += ["visibility", "pitch", "stance"]


def reloaded(world, path):
    world.snapshot().save(path)
    other = navai.World(world.mesh, threads=1)
    other.restore(navai.Snapshot.load(path))
    return other


@pytest.mark.slow
def test_a_game_that_has_finished_a_link_by_hand_is_loaded_and_sought(tmp_path):
    world = navai.World(courts(), threads=1)
    with world.record(tmp_path / "run", keyframe_every=5):
        climber = world.spawn((4, 0, 10))
        climber.animates_links = True
        climber.move_to((4, 3, 17))
        run_until(world, lambda: climber.on_link, 3)
        climber.finish_link()
        assert reloaded(world, tmp_path / "save").state_hash() == world.state_hash()
        run_until(world, lambda: climber.finished_moving, 5)
    replay = navai.Replay(tmp_path / "run", threads=1)
    replay.seek(replay.steps)
    assert replay.world.state_hash() == reloaded(world, tmp_path / "save").state_hash() == world.state_hash()


def test_a_world_with_no_ground_left_and_a_free_slot_steps_and_loads(tmp_path):
    world = navai.World(courts(), threads=1)
    world.spawn_many([(x, 0, 3) for x in range(2, 10)])[2].despawn()
    world.mesh.add_box_obstacle((12, 0, 9), (60, 20, 60))
    world.step(0.3)
    assert reloaded(world, tmp_path / "save").state_hash() == world.state_hash()


def do_something_extreme(world, random):
    def pick(choices):
        return choices[random.integers(len(choices))]

    def number():
        return pick(NUMBERS)

    def point():
        near = np.array(pick([(4, 0, 11), (4, 3, 16), (12, 0, 6), (20, 0, 3), (0, 0, 0), other.eye_position]), float)
        return np.where(random.random(3) < 0.2, [number() for _ in range(3)], near)

    def tuned(settings):
        name = pick(list(type(settings).model_fields))
        if isinstance(value := getattr(settings, name), navai.Settings):
            tuned(value)
        else:
            setattr(settings, name, not value if isinstance(value, bool) else number())
        return settings

    agent, other, mesh = pick(world.agents), pick(world.agents), world.mesh
    pick(
        [
            lambda: setattr(agent, pick(NUMERIC), number()),
            lambda: setattr(world.agents, pick(NUMERIC), number()),
            lambda: setattr(world.agents, pick(["animates_links", "squeezes"]), pick([True, False])),
            lambda: setattr(agent, pick(["position", "facing"]), point()),
            lambda: setattr(agent, "area_filter", pick([None, navai.AreaFilter(forbid=["mud"])])),
            lambda: getattr(agent, pick(["move_to", "steer", "teleport", "correct_position", "patrol"]))(point()),
            lambda: getattr(agent, pick(["look_at", "face", "claim"]))(point()),
            lambda: getattr(agent, pick(["follow", "look_at"]))(other),
            lambda: getattr(agent, pick(["finish_link", "stop", "resume_patrol", "forget"]))(),
            lambda: agent.flee(pick([other, point()]), number()),
            lambda: agent.wander(number(), centre=point(), pause=number()),
            lambda: agent.shoot(pick([other, point()]), tuned(navai.WeaponSettings()), number()),
            lambda: agent.fire_at(other, tuned(navai.WeaponSettings(range=1000)), number()),
            lambda: agent.strike(other, number(), reach=number(), wind_up=number(), cooldown=number()),
            lambda: agent.take_damage(number(), source=other),
            lambda: agent.alert_allies(number()),
            lambda: len(world.agents) > 4 and agent.despawn(),
            lambda: world.spawn(point(), pick([Guard, Zombie, Shooter, Civilian])()),
            lambda: world.spawn(point(), team="player", external=True),
            lambda: world.make_noise(point(), number(), source=pick([None, agent])),
            lambda: world.add_clue(point(), noticed_by="law", visibility=number()),
            lambda: world.add_occluder(navai.Volume.box(point(), (number(), 2, number()))),
            lambda: navai.tactics.search(agent, point(), radius=number(), speed=number()),
            lambda: tuned(pick([world, *world.behaviours]).settings),
            lambda: mesh.add_box_obstacle(point(), pick([(1, 2, 1), (60, 9, 60)])),
            lambda: mesh.obstacles and mesh.obstacles[0].remove(),
            lambda: mesh.add_link(point(), point(), duration=pick([None, number()])),
            lambda: mesh.links and pick(mesh.links).remove(),
            lambda: setattr(mesh.door("gate"), "is_open", pick([True, False])),
            *[lambda: world.step(pick([1e-9, 1e-4, 1 / 30, 0.5]))] * 8,
        ]
    )()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(effort(2, 150)))
def test_a_world_that_is_given_extreme_arguments_still_loads_and_replays(seed, tmp_path):
    mesh, random = courts(), np.random.default_rng(seed)
    mesh.add_area("mud", navai.Volume.box((6, 0, 6), (4, 2, 4)))
    world = busy_world(mesh, zombies=3, threads=1)
    world.step(0.5)
    with world.record(tmp_path / "run", keyframe_every=7):
        for turn in range(1, 201):
            with suppress(navai.ArgumentError):
                do_something_extreme(world, random)
            if turn % 10 == 0:
                before = world.state_hash()
                assert reloaded(world, tmp_path / "save").state_hash() == before
    assert navai.Replay(tmp_path / "run", threads=1).first_divergence() is None


@pytest.mark.parametrize(
    ("store", "name", "value"),
    [
        ("body", "radius", 1e-9),
        ("body", "radius", 1e9),
        ("body", "height", 1e5),
        ("body", "acceleration", 1e9),
        ("body", "turn_rate", 1e9),
        ("body", "stopping_distance", -1),
        ("body", "replan_interval", -1),
        ("body", "priority", 127),
        ("body", "facing", 1e6),
        ("body", "planning", 9),
        ("health", "health", 0),
        ("blows", "blow_reach", -1),
        ("task", "task", 99),
    ],
)
def test_a_file_meets_the_ranges_that_arguments_do(store, name, value, tmp_path):
    def change(fields, arrays):
        key = "store " + store
        arrays[key] = arrays[key].copy()
        arrays[key].view(flat_type(fields["layouts"][key]))[name] = value

    world = empty_world()
    world.spawn((0, 0, 0))
    world.snapshot().save(tmp_path / "save")
    with pytest.raises(navai.FileError, match=name):
        world.restore(rewritten(tmp_path / "save", change))


def test_a_small_file_cannot_ask_for_millions_of_rows(tmp_path):
    def change(fields, arrays):
        fields["used"] = 100_000
        for key in [key for key in arrays if key.startswith("store ")]:
            fields["layouts"][key] = {"size": 1, "fields": [["value", "|u1", [], 0]]}
            arrays[key] = np.zeros(100_000, np.uint8)

    empty_world().snapshot().save(tmp_path / "save")
    with pytest.raises(navai.FileError, match="lack most of their fields"):
        empty_world().restore(rewritten(tmp_path / "save", change))


@pytest.mark.parametrize("offset", [BODY.itemsize - 1, 2**31 - 1, 2**63 - 1, -1])
def test_a_field_outside_its_row_is_refused(offset, tmp_path):
    def change(fields, arrays):
        fields["layouts"]["store body"]["fields"][0][3] = offset

    world = empty_world()
    world.spawn((0, 0, 0))
    world.snapshot().save(tmp_path / "save")
    with pytest.raises(navai.FileError, match=r"offset|past the end"):
        world.restore(rewritten(tmp_path / "save", change))


def world_on(*parts):
    return navai.World(navai.bake(level(*parts), threads=1), threads=1)


def test_a_snapshot_of_a_level_that_has_moved_is_refused(tmp_path):
    world, moved = world_on(floor(0, 0, 8, 8)), world_on(floor(64, 0, 72, 8, 4))
    world.spawn((4, 0, 4))
    world.snapshot().save(tmp_path / "save")
    with pytest.raises(navai.ArgumentError, match="lies elsewhere"):
        moved.restore(world.snapshot())
    as_first_released = rewritten(tmp_path / "save", lambda fields, _: fields.pop("level"))
    with pytest.raises(navai.FileError, match="has moved"):
        moved.restore(as_first_released)
    world.restore(as_first_released)
    assert (len(world.agents), len(moved.agents)) == (1, 0)


def test_other_walls_are_refused_but_the_same_in_another_order_are_not():
    ground, tower = floor(0, 0, 12, 12), box((1, 0, 1), (1.3, 9, 1.3))
    low, high = (box((5, 0, 3), (5.2, top, 9)) for top in (2, 3))
    saved, reordered = world_on(ground, tower, low).snapshot(), world_on(low, tower, ground)
    with pytest.raises(navai.ArgumentError, match="other walls"):
        world_on(ground, tower, high).restore(saved)
    reordered.restore(saved)
    assert reordered.state_hash() == world_on(ground, tower, low).state_hash()
