"""Names, columns of agents and objects, overrides, changes of behaviour, pushes and cues."""

import numpy as np
import pytest

import navai
from navai import Agents, EventKind, tree
from navai.behaviours import Civilian, Guard, Shooter, Zombie
from tests.scenes import box
from tests.world.stage import add_player, bake, empty_world, rewinds_and_replays


class Villager(navai.AgentBehaviour):
    class Settings(navai.Settings):
        wage: float = navai.setting(1.0, 0, 100)

    gold, friend, bag = navai.column("float64", 5), navai.agent_column(), navai.object_column(list)

    def update(self, agents, dt):
        agents.gold += self.settings.wage * dt


class Ghost(navai.AgentBehaviour):
    gold, bag, left = navai.column("float64"), navai.object_column(list), navai.column("bool")
    haunting = navai.State(initial=True)

    @haunting.on_exit
    def rest(self, agents):
        agents.world.blackboard["rested"] = agents.id


def test_an_agent_is_found_by_its_name_or_its_id_until_it_goes():
    world = empty_world()
    bob, others = world.spawn((0, 0, 0), name="Bob"), world.spawn_many([(2, 0, 0), (4, 0, 0)])
    others.name = ["Ann", None]
    assert world.agent("Bob") == world.agent(bob.id) == bob
    assert (world.agent("Ann"), world.agents.name.tolist()) == (others[0], ["Bob", "Ann", None])
    with pytest.raises(navai.ArgumentError, match="did you mean 'Bob'"):
        world.agent("Bobb")
    for clash in (lambda: world.spawn((0, 0, 3), name="Bob"), lambda: setattr(others, "name", "Cy")):
        before = world.state_hash()
        with pytest.raises(navai.ArgumentError, match="named"):
            clash()
        assert world.state_hash() == before
    saved = world.snapshot()
    bob.despawn()
    assert ("Bob" in world, bob.id in world) == (False, False)
    assert world.agent(world.spawn((0, 0, 0), name="Bob").id).name == "Bob"
    world.restore(saved)
    assert world.agent("Bob") == bob


def test_a_group_is_made_from_agents_and_groups():
    world = empty_world()
    one, rest = world.spawn((0, 0, 0)), world.spawn_many([(2, 0, 0), (4, 0, 0)])
    assert Agents.of([rest, one]).id.tolist() == [2, 3, 1]
    nobody = Agents.of([])
    nobody.follow(one)
    assert (len(nobody), nobody.position.shape) == (0, (0, 3))
    for wrong in ([one, None], [one, empty_world().spawn((0, 0, 0))], 5):
        with pytest.raises(navai.ArgumentError, match="agents of one world"):
            Agents.of(wrong)


def test_a_column_of_agents_lets_go_of_the_despawned():
    world = empty_world()
    folk = world.spawn_many([(x, 0, 0) for x in range(3)], Villager())
    assert folk[0].friend is None
    folk.friend = folk[[1, 2, 0]]
    assert (folk[0].friend, folk.friend.id.tolist()) == (folk[1], [2, 3, 1])
    folk[1].despawn()
    world.spawn((5, 0, 0))  # It takes the slot.
    assert (folk[0].friend, folk[::2].friend.exists.tolist()) == (None, [False, True])
    folk[::2].friend = [folk[2], None]
    assert folk[::2].friend.id.tolist() == [3, -1]
    with pytest.raises(navai.ArgumentError, match="friend must be an agent"):
        folk[0].friend = 3


def test_each_has_its_own_object_which_takes_only_json():
    world = empty_world()
    bob, ann = folk = world.spawn_many([(0, 0, 0), (1, 0, 0)], Villager())
    before = world.state_hash()
    assert (bob.bag, world.state_hash()) == ([], before)
    bob.bag.append({"apples": 2})
    saved = world.snapshot()
    bob.bag[0]["apples"] += 1
    assert folk.bag.tolist() == [[{"apples": 3}], []]
    for store in (bob.bag.append, lambda value: bob.bag[0].update(x=value), lambda value: setattr(ann, "bag", [value])):
        for wrong in (object(), {1}, float("nan"), ann, {1: 2}):
            with pytest.raises(navai.ArgumentError, match="saved as JSON"):
                store(wrong)
    world.restore(navai.Snapshot.from_bytes(saved.to_bytes()))
    assert folk.bag.tolist() == [[{"apples": 2}], []]
    folk.bag = ["coin"]
    ann.bag.clear()
    assert folk.bag.tolist() == [["coin"], []]


def test_such_columns_can_be_renamed():
    class Renamed(navai.AgentBehaviour):
        gold, pal, sack = navai.column("float64"), navai.agent_column(), navai.object_column(list)

    world, villager, names = empty_world(), Villager(), {"friend": "pal", "bag": "sack"}
    bob, ann = world.spawn_many([(0, 0, 0), (1, 0, 0)], villager)
    bob.friend, bob.bag = ann, ["key"]
    saved, other = world.snapshot().to_bytes(), empty_world()
    assert not world.replace_behaviour(villager, Renamed(), renamed=names)
    other.restore(navai.Snapshot.from_bytes(saved), behaviours=[Renamed()], renamed=names | {"Villager": "Renamed"})
    for each in (world, other):
        assert (each.agent(1).pal, each.agent(1).sack) == (each.agent(2), ["key"])


def test_overrides_reach_senses_bodies_and_hooks_and_spare_the_rest():
    world, villager = empty_world(), Villager()
    bob, ann = folk = world.spawn_many([(0, 0, 0), (1, 0, 0)], villager)
    player = add_player(world, (0, 0, 10))
    bob.override({"vision.walk.range": 6, "wage": 10})
    bob.override({"agent": {"speed": 5}})
    world.step(1)
    assert (folk.can_see(player).tolist(), (folk.awareness > 0).tolist()) == ([False, True], [False, True])
    assert folk.gold - 5 == pytest.approx([10, 1], rel=0.11)
    villager.settings.agent.speed, villager.settings.agent.turn_rate = 3, 90
    world.step(0.1)
    assert (folk.max_speed.tolist(), folk.turn_rate.tolist()) == ([5, 3], [90, 90])
    assert (world.behaviours, bob.behaviour, villager.settings.wage) == ((villager,), villager, 1)
    assert (bob.overrides, ann.overrides) == ({"agent.speed": 5, "vision.walk.range": 6, "wage": 10}, {})
    bob.override(None)
    assert (bob.max_speed, bob.can_see(player)) == (3, True)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"vision.walk.rang": 6}, "did you mean 'vision.walk.range'"),
        ({"wage": -1}, "wage cannot be -1"),
        ({"agent.think_interval": 1}, "another instance"),
        ("wage", "must be a dictionary"),
    ],
)
def test_a_wrong_override_changes_nothing(values, words):
    world = empty_world()
    bob, before = world.spawn((0, 0, 0), Villager()), world.state_hash()
    with pytest.raises(navai.ArgumentError, match=words):
        bob.override(values)
    assert world.state_hash() == before


def test_a_change_of_behaviour_exits_the_old_starts_the_new_and_keeps_what_they_share():
    world = empty_world()
    bob, player = world.spawn((0, 0, 0), Villager(), name="Bob"), add_player(world, (0, 0, 4))
    bob.gold, bob.bag, bob.health, bob.friend = 9, ["key"], 40, player
    bob.behaviour = Ghost()
    assert (bob.gold, bob.bag, bob.health, bob.name, bob.state, bob.friend) == (9, ["key"], 40, "Bob", "haunting", None)
    bob.behaviour = Zombie(agent={"speed": 4})
    changes = [event.transition for event in world.step(0.1).of(EventKind.STATE_CHANGED)]
    assert [(each.source, each.destination, each.reason) for each in changes] == [
        ("", "haunting", "Ghost"),
        ("haunting", "chasing", "Zombie"),
    ]
    world.step(3)
    assert (world.blackboard, bob.max_speed, player.health < 100) == ({"rested": [1]}, 4, True)
    bob.behaviour = None
    assert not len(world.step(3).of(EventKind.SWUNG))


def test_a_hook_can_change_its_own_agents_behaviour():
    zombie = Zombie()

    class Victim(Civilian):
        def on_death(self, agents):
            agents.behaviour, agents.team, agents.health = zombie, "dead", 50

    class Turncoat(Shooter):
        tree = tree.sequence(tree.do(lambda self, agents: setattr(agents, "behaviour", zombie)), tree.wait(1))

    world = empty_world()
    folk = Agents.of([world.spawn((0, 0, 0), Victim()), world.spawn((9, 0, 0), Turncoat())])
    folk[0].take_damage(999)
    events = world.step(0.3)
    assert (folk.has_behaviour(zombie).all(), folk.alive.all(), folk.state.tolist()) == (True, True, ["chasing"] * 2)
    assert events.of(EventKind.REVIVED).agents.id.tolist() == [1]


def test_a_push_slides_an_agent_until_it_stops_or_meets_a_wall_and_it_then_carries_on():
    world = navai.World(bake(box((2, 0, 5), (2.1, 3, 15))))
    free, _, walker = agents = world.spawn_many([(0, 0, 0), (0, 0, 10), (0, 0, -10)])
    walker.move_to((-9, 0, -10))
    agents.push([(6, 0, 0), (90, 0, 0), (6, 9, 0)])
    world.step(0.3)
    assert (free.activity, world.explain_movement(free).reason) == ("stagger", "knocked_back")
    world.step(0.35)
    assert agents.position[:, 0] == pytest.approx([6**2 / 20, 1.55, 6**2 / 20], abs=0.15)
    world.step(8)
    assert agents.position[:, 0] == pytest.approx([1.8, 1.55, -9], abs=0.15)


def test_one_who_holds_its_position_is_walked_round_and_comes_back_after_a_push():
    world = empty_world()
    keeper = world.spawn((0, 0, 0))
    keeper.holds_position = True
    crowd = world.spawn_many([(-3 - i // 5, 0, i % 5 - 2.0) for i in range(40)])
    crowd.priority = 50
    crowd.move_to((12, 0, 0))
    for _ in range(200):
        world.step(0.1)
        assert keeper.distance_to((0, 0, 0)) < 1e-6
        assert crowd.distance_to(keeper).min() > 0.6
    assert crowd.position[:, 0].min() > 5
    keeper.push((0, 0, 6))
    world.step(0.6)
    assert keeper.position[2] > 1.5
    world.step(4)
    assert keeper.distance_to((0, 0, 0)) < 0.15


@pytest.mark.parametrize("behaviour", [Guard(weapon={"range": 20}), Shooter()])
def test_one_who_holds_its_position_fights_from_there(behaviour):
    world = empty_world()
    sentry, player = world.spawn((0, 0, -8), behaviour), add_player(world, (0, 0, 9))
    sentry.holds_position, player.health = True, 1e4
    sentry.notice(player, awareness=1)
    sentry.take_damage(1)
    world.step(6)
    assert (sentry.distance_to((0, 0, -8)) < 1e-3, player.health < 1e4) == (True, True)


def test_activity_follows_what_an_agent_does_and_a_cue_comes_first():
    world = empty_world()
    bob, other = world.spawn((0, 0, 0)), add_player(world, (0, 0, 1))
    shown = [bob.activity]
    for act in (
        lambda: bob.strike(other, 1, wind_up=0.25),
        lambda: bob.shoot(other, navai.WeaponSettings(), 0),
        lambda: bob.move_to((19, 0, 0)),
        lambda: bob.emit("throw", duration=0.3),
        lambda: setattr(bob, "stance", navai.Stance.CROUCH),
        lambda: bob.stop(),
        lambda: (bob.emit("cheer", 9), bob.take_damage(999)),
    ):
        act()
        events = world.step(0.2)
        shown.append(bob.activity)
        if shown[-1] == "throw":
            assert [(each.name, each.value) for each in events.of(EventKind.CUE)] == [("throw", 0.3)]
        world.step(0.1)
    assert shown == ["idle", "strike", "shoot", "walk", "throw", "sneak", "crouch", "dead"]
    assert world.agents.activity.tolist() == ["dead", "idle"]


def test_events_keep_their_names_however_many_come_after():
    world = empty_world()
    bob, kept = world.spawn((0, 0, 0)), []
    for number in range(400):
        bob.emit(f"line {number}", 1)
        kept.append(world.step(0.01).of(EventKind.CUE))
    assert [event.name for events in kept for event in events] == [f"line {number}" for number in range(400)]
    assert (bob.activity, world.snapshot().size < 16_000) == ("line 399", True)


def test_each_change_of_state_in_a_step_has_its_own_two_states():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard())
    guard.force_state("investigating")
    changes = [event.transition for event in world.step(8).of(EventKind.STATE_CHANGED)]
    assert [each.destination for each in changes] == ["investigating", "returning", "idle"]
    assert tuple(changes) == guard.transitions


def test_it_all_rewinds_and_replays(tmp_path):
    world = empty_world()
    folk = world.spawn_many(np.arange(12.0).reshape(4, 3) * (1, 0, 1), Villager())

    def play():
        folk[:2].override({"wage": 3, "agent.speed": 1})
        folk[0].name, folk[1].friend = "Bob", folk[0]
        folk[2].bag.append("key")
        folk.push((2, 0, 0))
        world.step(0.2)
        folk[3].behaviour = Ghost()
        folk.emit("wave", 2)
        world.step(0.5)

    rewinds_and_replays(world, play, tmp_path)


def test_an_agent_column_of_one_agent_takes_a_group_of_one():
    folk = empty_world().spawn_many([(0, 0, 0), (1, 0, 0)], Villager())
    folk[0].friend = folk[1:]
    assert folk[0].friend == folk[1]
