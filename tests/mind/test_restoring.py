"""Which instances a restore uses, and what it does when their classes have been edited."""

import numpy as np
import pytest

import navai
from navai.behaviours import Zombie
from navai.tree import RUNNING, action, condition, reactive_fallback, sequence, wait
from tests.world.stage import empty_world


@pytest.fixture(params=["in memory", "from its own file", "from another's file"])
def saved_from(request, tmp_path):
    """Gives a snapshot of a world, and a world to restore it into."""

    def save(world):
        if request.param == "in memory":
            return world.snapshot(), world
        return through_file(world, tmp_path), world if "own" in request.param else empty_world()

    return save


def through_file(world, folder):
    world.snapshot().save(folder / "save")
    return navai.Snapshot.load(folder / "save")


def version(**members):
    return type("Ram", (navai.AgentBehaviour,), members)()


def speeds(*behaviours):
    return [each.settings.agent.speed for each in behaviours]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spawned", "given"), [([2], [0, 1, 2]), ([2, 0], [0, 2]), ([0, 1, 2], [2]), ([1, 2], [2, 0, 1])]
)
def test_each_instance_takes_its_own_place(saved_from, spawned, given):
    world, zombies = empty_world(), [Zombie(agent={"speed": speed}) for speed in (1, 2, 3)]
    for index in spawned:
        world.spawn((index, 0, 0), zombies[index])
    saved, world = saved_from(world)
    world.restore(saved, behaviours=[zombies[index] for index in given])
    assert speeds(*zombies) == [1, 2, 3]
    for agent, index in zip(world.agents, spawned, strict=True):
        assert agent.behaviour is zombies[index] or index not in given


def test_instances_that_are_alike_are_taken_in_order(saved_from):
    world, fresh = empty_world(), [Zombie(), Zombie()]
    world.spawn((0, 0, 0), Zombie(agent={"speed": 9}))
    world.spawn((2, 0, 0), Zombie())
    saved, world = saved_from(world)
    world.restore(saved, behaviours=fresh)
    assert [agent.behaviour for agent in world.agents] == fresh


def test_a_file_finds_the_instance_whose_agents_have_gone_since(tmp_path):
    world, slow, fast = empty_world(), Zombie(agent={"speed": 1}), Zombie(agent={"speed": 5})
    runner = world.spawn((0, 0, 0), fast)
    saved = through_file(world, tmp_path)
    runner.despawn()
    world.spawn((0, 0, 0), slow)
    world.restore(saved)
    assert (runner.behaviour, speeds(slow, fast)) == (fast, [1, 5])


def test_settings_that_have_come_to_be_shared_are_parted_again():
    world, first, second = empty_world(), Zombie(agent={"speed": 1}), Zombie(agent={"speed": 5})
    world.spawn((0, 0, 0), first), world.spawn((2, 0, 0), second)
    saved = world.snapshot()
    second.settings = first.settings
    world.restore(saved)
    assert speeds(first, second) == [1, 5]


def test_behaviours_must_be_a_list():
    with pytest.raises(navai.ArgumentError, match="must be a list"):
        empty_world().restore(empty_world().snapshot(), behaviours=Zombie())


def lower_horns(self, agents):
    agents.max_speed = 9


def raise_horns(self, agents):
    agents.max_speed -= 7


def charge(name="charge", on_exit=raise_horns):
    return action(lambda self, agents, dt: RUNNING, on_enter=lower_horns, on_exit=on_exit, name=name)


def charging():
    world = empty_world()
    world.spawn((0, 0, 0), version(tree=charge()))
    world.step(0.2)
    assert world.agents[0].max_speed == 9
    return world


@pytest.mark.parametrize(
    "members",
    [
        lambda: {"tree": sequence(wait(9), charge())},
        lambda: {"tree": sequence(wait(9), charge("renamed"))},
        lambda: {"tree": sequence(wait(9), charge(on_exit=lambda self, agents: raise_horns(self, agents)))},
        lambda: {"calm": navai.State(initial=True), "angry": navai.State(tree=charge())},
    ],
)
def test_an_edited_tree_exits_once_what_the_old_one_was_running(saved_from, members):
    saved, world = saved_from(charging())
    world.restore(saved, behaviours=[version(**members())])
    assert world.agents[0].max_speed == 2
    world.step(0.5)
    world.agents.health = 0
    assert world.agents[0].max_speed == 2


def test_a_tree_that_is_the_same_carries_on(saved_from):
    saved, world = saved_from(charging())
    world.restore(saved, behaviours=[version(tree=charge(), fury=navai.column("i4"))])
    assert world.agents[0].max_speed == 9


def test_an_action_that_has_gone_is_exited_by_the_old_code_or_else_named(tmp_path):
    world = charging()
    saved = through_file(world, tmp_path)
    world.restore(world.snapshot(), behaviours=[version(tree=wait(9))])
    assert world.agents[0].max_speed == 2
    with pytest.warns(navai.NavaiWarning, match="no longer has the 'action charge' that 1 of"):
        empty_world().restore(saved, behaviours=[version(tree=wait(9))])


@pytest.mark.parametrize(("error", "raised"), [(ValueError, navai.BehaviourError), (KeyboardInterrupt,) * 2])
def test_a_restore_whose_exit_raises_changes_nothing(error, raised):
    def fail(self, agents):
        raise error

    world = charging()
    saved, edited = world.snapshot(), version(tree=sequence(wait(9), charge(on_exit=fail)))
    edited.settings.agent.speed = 7
    later = world.spawn((3, 0, 3))
    before = world.state_hash()
    with pytest.raises(raised):
        world.restore(saved, behaviours=[edited])
    assert (world.state_hash(), speeds(edited), later.exists) == (before, [7], True)


def test_a_behaviour_that_has_gained_its_first_states_enters_the_initial_one(saved_from):
    world, calm = empty_world(), navai.State(initial=True)
    world.spawn((0, 0, 0), version())
    saved, world = saved_from(world)
    world.restore(saved, behaviours=[version(calm=calm, settle=calm.on_enter(lambda self, agents: agents.wander()))])
    world.step(0.2)
    assert (world.agents[0].state, world.agents[0].finished_moving) == ("calm", False)


def test_an_agent_that_died_as_it_started_is_saved_and_starts_when_revived(saved_from):
    world = empty_world()
    behaviour = version(calm=navai.State(initial=True), start=lambda self, agents: agents.take_damage(500))
    world.spawn((0, 0, 0), behaviour)
    saved, world = saved_from(world)
    world.restore(saved, behaviours=[behaviour])
    world.agents.health = 5
    world.step(0.2)
    assert world.agents[0].state == "calm"


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        (("i4", 300), ("i1", 0), "holds 300, which does not fit int8"),
        (("f8", 2.5), ("i4", 0), "holds 2.5"),
        (("i4", -1), ("u4", 0), "holds -1"),
        (("f8", 1e300), ("f4", 0), "does not fit float32"),
        (("i4", (1, 2, 3)), ("i4", (0, 0)), "cannot hold its values"),
        (("i4", 100), ("i1", 0), 100),
        (("f8", 0.1), ("f4", 0), pytest.approx(0.1)),
        (("i4", (1, 2)), ("i4", (7, 8, 9)), [1, 2, 9]),
    ],
)
def test_a_column_is_converted_only_if_its_values_fit(old, new, outcome):
    world = empty_world()
    ram = world.spawn((0, 0, 0), version(wool=navai.column(*old)))
    if isinstance(outcome, str):
        with pytest.raises(navai.FileError, match=f"'wool'.*{outcome}"):
            world.restore(world.snapshot(), behaviours=[version(wool=navai.column(*new))])
        outcome = np.array(old[1]).tolist()
    else:
        world.restore(world.snapshot(), behaviours=[version(wool=navai.column(*new))])
    assert np.array(ram.wool).tolist() == outcome


def test_a_renamed_column_is_reported_and_has_its_default_though_another_behaviour_had_that_name():
    class Ewe(navai.AgentBehaviour):
        fleece = navai.column("i4", 1)

    world = empty_world()
    world.spawn((0, 0, 0), version(wool=navai.column("i4", 5))), world.spawn((2, 0, 0), Ewe())
    with pytest.warns(navai.NavaiWarning, match="^Ram no longer has the column 'wool'"):
        world.restore(world.snapshot(), behaviours=[version(fleece=navai.column("i4", 8))])
    assert world.agents.fleece.tolist() == [8, 1]


def test_a_hook_between_steps_cannot_restore_either():
    world = empty_world()
    saved = world.snapshot()
    with pytest.raises(navai.BehaviourError, match="from a hook"):
        world.spawn((0, 0, 0), version(start=lambda self, agents: world.restore(saved)))


def test_a_ctrl_c_in_a_tree_leaves_no_action_that_cannot_be_interrupted():
    presses = [KeyboardInterrupt]

    def work(self, agents, dt):
        if presses:
            raise presses.pop()
        return RUNNING

    hurt = condition(lambda self, agents: agents.health < 50)
    tree = reactive_fallback(sequence(hurt, wait(9)), action(work, on_enter=lower_horns, on_exit=raise_horns))
    world = empty_world()
    ram = world.spawn((0, 0, 0), version(tree=tree))
    with pytest.raises(KeyboardInterrupt):
        world.step(0.2)
    ram.health = 10
    world.step(0.2)
    assert ram.max_speed == 2


def test_a_ctrl_c_in_an_exit_does_not_leave_the_state_to_be_exited_twice():
    calm, angry, exits = navai.State(initial=True), navai.State(), []

    def leave(self, agents):
        exits.append(len(agents))
        raise KeyboardInterrupt

    world = empty_world()
    ram = world.spawn((0, 0, 0), version(calm=calm, angry=angry, leave=calm.on_exit(leave)))
    with pytest.raises(KeyboardInterrupt):
        ram.force_state("angry")
    assert (ram.state, exits) == ("angry", [1])


def test_settings_that_cannot_be_saved_are_refused_in_words():
    class Odd(navai.AgentBehaviour):
        class Settings(navai.Settings):
            rule: object = None

    world = empty_world()
    world.spawn((0, 0, 0), Odd(rule=print))
    with pytest.raises(navai.ArgumentError, match="plain values"):
        world.snapshot()
