from types import SimpleNamespace

import numpy as np
import pytest
import trimesh

import navai
from navai.behaviours import Guard, Zombie
from navai.inspector import Figures
from navai.inspector.render import Action, Character, Gesture, Look
from tests.world.stage import STEP, add_player, empty_world, run_until


class Catcher:
    """Stands where a renderer would, and keeps what it is given."""

    def add_characters(self, positions, **values):
        self.values = {"position": positions, **{name: np.copy(value) for name, value in values.items()}}


def drawn(figures, **options):
    figures.submit(catcher := Catcher(), **options)
    return catcher.values


def test_agents_stand_walk_run_and_fall_as_they_do_in_the_world():
    world = empty_world()
    figures, agents = Figures(world), world.spawn_many([(-15, 0, z) for z in (0, 3, 6, 9)])
    agents.max_speed = [1, 1.3, 6, 1]
    agents[1:3].move_to([(15, 0, 3), (15, 0, 6)])
    agents[3].health, agents[0].stance = 0, navai.Stance.CROUCH
    for _ in range(30):
        world.step(STEP)
        values = drawn(figures)
    assert values["action"].tolist() == [Action.IDLE, Action.WALK, Action.RUN, Action.FALL]
    assert values["crouch"].tolist() == [1, 0, 0, 0]
    assert np.array_equal(drawn(figures)["phase"], values["phase"])  # No time has passed.
    assert figures.legend == [("no behaviour", pytest.approx(values["colour"][0].tolist()), 3)]


def test_a_blow_shows_as_an_attack_and_a_flash_that_fades():
    world = empty_world()
    figures, player = Figures(world, colour_by="team", colours={"npc": (0, 1, 0)}), add_player(world, (0, 0, 1))
    zombie = world.spawn((0, 0, 0), Zombie())
    run_until(world, lambda: zombie.winding_up, 2)
    values = drawn(figures)
    assert (values["action"][1], values["look"][1], values["colour"][1].tolist()) == (
        Action.ATTACK,
        Look.ZOMBIE,
        [0, 1, 0],
    )
    run_until(world, lambda: player.health < 100, 2)
    assert drawn(figures)["flash"].tolist() == [1, 0]
    world.step(0.3)
    assert drawn(figures, hide=zombie)["flash"].tolist() == [0]


def test_they_are_drawn_between_steps_through_spawning_but_not_across_a_teleport_or_a_restore():
    world = empty_world()
    figures, (gone, walker, jumper) = Figures(world), world.spawn_many([(0, 0, 0), (3, 0, 0), (6, 0, 0)])
    walker.move_to((3, 0, 15))
    saved = world.snapshot()
    world.step(1)
    before = walker.position
    gone.despawn()
    jumper.teleport((-9, 0, 0))
    newcomer = world.spawn((9, 0, 9), Guard())
    world.step(STEP)
    values = drawn(figures, blend=0.25)
    places = dict(zip(values["ids"].tolist(), values["position"], strict=True))
    assert places[walker.id] == pytest.approx(0.75 * before + 0.25 * walker.position)
    assert (places[jumper.id] == jumper.position).all()
    assert (places[newcomer.id] == newcomer.position).all()
    world.restore(saved)
    assert np.array_equal(drawn(figures, blend=0.25)["position"], world.agents.position)


def test_a_crowds_colours_follow_its_states_a_moment_later():
    world = empty_world()
    figures, guards = Figures(world), world.spawn_many(world.mesh.random_points(300, seed=1), Guard())
    drawn(figures)
    guards[:100].force_state("in_combat")
    world.step(0.11)
    colours = drawn(figures, blend=0.5)["colour"]
    assert [(name, count) for name, _, count in figures.legend] == [("idle", 200), ("in_combat", 100)]
    assert ((colours[:, 0] > colours[:, 2]) == (np.arange(300) < 100)).all()  # Red, and then blue.


def test_an_empty_world_and_wrong_arguments():
    figures = Figures(empty_world())
    assert not len(drawn(figures, blend=0.5)["position"])
    with pytest.raises(navai.ArgumentError, match="blend"):
        drawn(figures, blend=2)
    with pytest.raises(navai.ArgumentError, match="colour_by"):
        drawn(Figures(empty_world(), colour_by="mood"))


def test_teams_and_behaviours_can_each_have_a_character_of_their_own():
    world, calls = empty_world(), []
    wolf, sheep = (Character(navai.load_model(trimesh.creation.box())) for _ in range(2))
    agents = [world.spawn((0, 0, 0), Zombie()), world.spawn((3, 0, 0), team="flock"), world.spawn((6, 0, 0), Guard())]
    hidden = world.spawn((9, 0, 0), team="flock")
    renderer = SimpleNamespace(add_characters=lambda character, ids, **_: calls.append((character, ids.tolist())))
    Figures(world, looks={Zombie: wolf, "flock": sheep}).submit(renderer, hide=hidden)
    assert dict(calls) == {figure: [agent.id] for figure, agent in zip((wolf, sheep, None), agents, strict=True)}
    with pytest.raises(navai.ArgumentError, match="looks must give"):
        Figures(world, looks={"flock": "sheep.glb"})


def test_a_gesture_eases_in_and_ends_before_the_next_unless_both_kneel():
    world, wanted = empty_world(), [Gesture.NONE]
    world.spawn((0, 0, 0))
    figures = Figures(world, gesture_by=lambda agents: wanted)

    def story(gesture):
        wanted[0], frames = gesture, []
        for _ in range(round(1.2 / STEP)):
            world.step(STEP)
            frames.append(drawn(figures))
        assert (frames[-1]["gesture"], frames[-1]["gesturing"]) == (gesture, 1)
        return min(frame["gesturing"][0] for frame in frames)

    story(Gesture.NONE)
    assert story(Gesture.PHONE) < 0.2
    assert story(Gesture.COWER) < 0.2
    assert story(Gesture.BOUND) == 1
