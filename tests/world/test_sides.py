"""Relations, disguises, stimuli and the sight of places."""

import numpy as np
import pytest

import navai
from navai import EventKind
from navai.behaviours import Civilian, Guard, Shooter, Zombie
from tests.scenes import box
from tests.world.stage import Watcher, add_player, bake, empty_world, rewinds_and_replays

RIFLE = navai.WeaponSettings(hitscan=True, spread=0, range=30)


@pytest.mark.parametrize("relation", ["neutral", "friendly"])
@pytest.mark.parametrize("behaviour", [Guard, Shooter, Zombie, Civilian])
def test_stock_behaviours_leave_alone_whoever_is_not_hostile(behaviour, relation):
    world = empty_world()
    world.set_relation("npc", "player", relation)
    agent, player = world.spawn((0, 0, 0), behaviour()), add_player(world, (0, 0, 3))
    assert not len(world.make_noise(player.position, source=player))
    world.step(6)
    assert (player.health, agent.awareness, agent.enemy, agent.nearest_enemy, agent.stimuli) == (100, 0, None, None, ())
    world.set_relation("npc", "player", "hostile")
    world.make_noise(player.position, source=player)
    world.step(6)
    assert agent.state == "fleeing" if behaviour is Civilian else player.health < 100


@pytest.mark.parametrize("behaviour", [Guard, Shooter, Zombie])
def test_a_truce_ends_a_fight(behaviour):
    world = empty_world()
    fighters = navai.Agents.of(
        world.spawn((0, 0, z), behaviour(agent={"health": 1e4}), team=team, facing=(0, 0, -z))
        for team, z in (("red", -2), ("blue", 2))
    )
    world.step(5)
    world.set_relation("red", "blue", "neutral")
    world.step(1)
    assert (fighters.health < 1e4).all()
    assert not len(world.step(10).of(EventKind.FIRED, EventKind.SWUNG))


def test_a_relation_can_be_one_way():
    world = empty_world()
    world.set_relation("sheep", "wolves", "neutral", mutual=False)
    sheep, wolf = world.spawn((0, 0, 0), team="sheep"), world.spawn((0, 0, 5), team="wolves")
    assert (sheep.nearest_enemy, wolf.nearest_enemy) == (None, sheep)
    assert world.relations == {("sheep", "wolves"): "neutral"}
    assert [world.relation(*pair) for pair in (("wolves", "sheep"), ("a", "b"), ("a", "a"))] == ["hostile"] * 2 + [
        "friendly"
    ]


@pytest.mark.parametrize("count", [3, 400])
def test_nearest_enemies_are_those_that_a_plain_search_finds(count):
    world, random, teams = empty_world(), np.random.default_rng(count), list("abcdefg")
    agents = world.spawn_many(world.mesh.random_points(count, seed=1))
    agents.team = random.choice(teams, count, p=[0.5, 0.3, *[0.04] * 5])
    agents.apparent_team = [random.choice([None, None, *teams[:3]]) for _ in range(count)]
    for one in teams:
        for other in set(teams) - {one}:
            world.set_relation(one, other, random.choice(["hostile", "neutral", "friendly"]), mutual=False)
    for agent, found in zip(agents, agents.nearest_enemy.id, strict=True):
        truly, seeming = ({t: world.relation(agent.team, t) for t in teams}.get for _ in range(2))
        foes = [
            truly(a) != "friendly" and seeming(b) == "hostile"
            for a, b in zip(agents.team, agents.apparent_team, strict=True)
        ]
        distances = np.where(foes, agents.distance_to(agent), np.inf)
        assert found == (agents.id[distances.argmin()] if any(foes) else -1)


def test_shots_pass_through_friends_and_hit_neutrals():
    world = empty_world()
    world.set_relation("npc", "ally", "friendly")
    world.set_relation("npc", "town", "neutral")
    shooter, ally, bystander = (world.spawn((0, 0, z), team=team) for z, team in enumerate(("npc", "ally", "town")))
    shooter.shoot((0, 1.5, 9), RIFLE, 10)
    assert (ally.health, bystander.health) == (100, 90)


def test_a_shout_reaches_allies_but_not_about_their_friends():
    world = empty_world()
    for team in ("ally", "kin"):
        world.set_relation("npc", team, "friendly")
    world.set_relation("kin", "player", "friendly")
    world.set_relation("npc", "town", "neutral")
    caller, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 5))
    others = navai.Agents.of(world.spawn((3, 0, -2), Watcher(), team=each) for each in ("ally", "kin", "town"))
    caller.notice(player)
    caller.alert_allies()
    assert others.has_target.tolist() == [True, False, False]
    assert str(others[0].stimuli[-1]) == "0.00 s: told (a shout from agent 1), of agent 2"


def disguised():
    world = empty_world()
    world.set_relation("npc", "town", "neutral")
    guard, player = world.spawn((0, 0, 0), Guard(agent={"damage": 0})), add_player(world, (0, 0, 6))
    player.apparent_team = "town"
    world.step(8)
    assert (guard.state, guard.awareness, player.team, player.apparent_team) == ("idle", 0, "player", "town")
    assert "disguised as 'town'" in str(world.explain_sight(guard, player))
    return world, guard, player


@pytest.mark.parametrize("blunder", ["unmasks", "attacks", "is named"])
def test_a_disguise_holds_until_its_wearer_gives_itself_away(blunder):
    world, guard, player = disguised()
    if blunder == "unmasks":
        player.apparent_team = None
    elif blunder == "attacks":
        guard.take_damage(1, source=player)
    else:
        guard.notice(player, reason="told by Ann")
    world.step(3)
    assert (guard.state, guard.enemy) == ("in_combat", player)
    player.apparent_team = "town"  # It is too late.
    assert len(world.step(3).of(EventKind.FIRED)) >= 4


def test_one_with_no_senses_turns_on_a_disguised_attacker():
    world, _, player = disguised()
    shooter = world.spawn((9, 0, 0), Shooter(hurt_below=0))
    world.step(2)
    assert player.health == 100
    shooter.take_damage(1, source=player)
    world.step(4)
    assert player.health < 100


def test_a_guard_goes_where_it_is_told_that_a_neutral_thief_is():
    world = navai.World(bake(box((-8, 0, 9), (8, 3, 10))))
    world.set_relation("npc", "town", "neutral")
    guard, thief = world.spawn((0, 0, -9), Guard()), world.spawn((0, 0, 15), team="town")
    guard.notice(thief, at=(9, 0, -9), awareness=0.7, reason="told by Ann")
    assert guard.stimuli == (navai.Stimulus(0, "told", thief, "told by Ann", (9, 0, -9)),)
    world.step(4.5)
    assert (guard.state, guard.target) == ("investigating", thief)
    assert guard.distance_to((9, 0, -9)) < 1
    guard.notice(thief, awareness=1)
    assert world.step(0.2).of(EventKind.DETECTED).others.id.tolist() == [thief.id]


def test_the_log_has_each_sense_and_keeps_the_last_eight():
    world = empty_world()
    watcher, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, -5), navai.Stance.RUN)
    for step in range(12):
        player.position = (step / 10, 0, -5)
        world.step(1 / 30)
    player.position = (0, 0, 9)
    world.step(1)
    world.make_noise((3, 0, 0), reason="a bottle")
    player.shoot(watcher, RIFLE, 5)
    assert [(each.kind, each.reason, each.source) for each in watcher.stimuli] == [
        ("heard", "footsteps", player),
        ("seen", "in plain view", player),
        ("heard", "a bottle", None),
        ("hurt", "a shot", player),
    ]
    for number in range(3000):
        watcher.notice(at=(1, 0, 1), reason=f"rumour {number}")
        if number % 100 == 0:
            world.step(0.01)
    assert [each.reason for each in watcher.stimuli] == [f"rumour {number}" for number in range(2992, 3000)]
    assert world.snapshot().size < 120_000


def test_a_place_is_seen_just_when_somebody_who_stood_there_would_be():
    world = navai.World(bake(box((-3, 0, 4), (1, 3, 5)), box((3, 0, 4), (6, 1.2, 5))))
    player, places = add_player(world, (0, 0, -5)), world.mesh.random_points(300, seed=1)
    seen = player.can_see(places)
    crowd = world.spawn_many(places)
    assert seen.tolist() == [player.can_see(each) for each in crowd]
    assert 20 < seen.sum() < 200
    assert player.can_see(places[seen][0]) is True
    assert crowd.has_line_of_sight((0, 0, -5)).tolist() == crowd.has_line_of_sight(player).tolist()


def test_it_all_rewinds_and_replays(tmp_path):
    world, guard, player = disguised()

    def play():
        world.set_relation("npc", "crew", "friendly", mutual=False)
        guard.notice(player, reason="told by Ann")
        world.step(1)
        player.apparent_team = "crew"
        world.step(1)

    rewinds_and_replays(world, play, tmp_path)


def test_wrong_words_are_refused_with_the_right_ones():
    world = empty_world()
    with pytest.raises(navai.ArgumentError, match="did you mean 'friendly'"):
        world.set_relation("a", "b", "freindly")
    with pytest.raises(navai.ArgumentError, match="always friendly to itself"):
        world.set_relation("a", "a", "hostile")
    with pytest.raises(navai.ArgumentError, match="needs a target, or a place"):
        world.spawn((0, 0, 0)).notice()


def test_among_many_teams_each_observer_senses_only_its_own_enemies():
    world, teams = empty_world(), [f"team {number}" for number in range(20)]
    watchers = world.spawn_many([(x - 10, 0, 0) for x in range(20)], navai.AgentBehaviour())
    watchers.team, thief = teams, world.spawn((0, 0, 15), team="thieves")
    for team in teams:
        for other in {*teams, "thieves"} - {team}:
            world.set_relation(team, other, "neutral")
    world.set_relation("team 7", "thieves", "hostile")
    world.step(0.5)
    assert watchers[watchers.sees_target].id.tolist() == watchers[watchers.nearest_enemy.exists].id.tolist() == [8]
    assert (thief in world, thief in empty_world()) == (True, False)
