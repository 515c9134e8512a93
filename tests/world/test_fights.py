"""Blasts, arcs, hazards, sweeping blows, `on_damage`, attack tokens and squads."""

import numpy as np
import pytest

import navai
from navai import Agents, EventKind, Stance, Volume, WeaponSettings, tree
from navai.behaviours import Civilian, Guard, Shooter, Zombie
from tests.scenes import box
from tests.world.stage import STEP, add_player, bake, empty_world, rewinds_and_replays, run

GRENADE = WeaponSettings(gravity=9.8, fuse=2.5, blast_radius=4, range=25, spread=0)


def test_a_blast_falls_off_with_distance_and_walls_shield():
    world = navai.World(bake(box((-1.1, 0, -3), (-1, 3, 3))))
    agents = world.spawn_many([(0, 0, 0), (2.4, 0, 0), (0, 0, 4.4), (6, 0, 0), (-2, 0, 0)])
    hit = world.explode((0, 0, 0), radius=5, damage=80, source=agents[3], push=4)
    assert 100 - agents.health == pytest.approx([80, 48, 16, 0, 0], abs=0.1)
    (event,) = world.step(1).of(EventKind.EXPLODED)
    assert (event.agent, event.point, event.value, hit.id.tolist()) == (agents[3], (0, 0, 0), 5, [1, 2, 3])
    assert agents[1].position[0] - 2.4 == pytest.approx(2.4**2 / 20, abs=0.06)
    assert agents[1].stimuli[-1].reason == "a blast"
    assert not len(world.explode((0, 0, 0), source=agents[3], friendly_fire=False))


def test_a_low_wall_shields_one_who_crouches():
    world = navai.World(bake(box((-3, 0, 2), (3, 1.2, 2.2))))
    standing, crouching = add_player(world, (-0.5, 0, 2.7)), add_player(world, (0.5, 0, 2.7), Stance.CROUCH)
    world.explode((0, 0.5, 0), 6, 90)
    assert (crouching.health, 50 < standing.health < 100) == (100, True)


@pytest.mark.parametrize("distance", [4, 10, 18])
def test_a_grenade_goes_over_a_wall_bounces_and_bursts_on_time(distance):
    world = navai.World(bake(box((-5, 0, distance - 12), (5, 2.2, distance - 11.8))))
    thrower, player = world.spawn((0, 0, -10)), add_player(world, (0, 0, distance - 10))
    assert thrower.fire_at(player, GRENADE, 100) == 1
    (number,) = world.projectile_ids
    events = [(time, event) for time, event in run(world, 3) if event.projectile == number]
    assert [event.kind for _, event in (events[0], events[1], events[-1])] == [
        EventKind.FIRED,
        EventKind.IMPACT,
        EventKind.EXPLODED,
    ]
    assert events[-1][0] == pytest.approx(2.5, abs=1e-6)
    assert player.distance_to(events[-1][1].point) < 2
    assert (player.health < 45, thrower.health, len(world.projectiles)) == (True, 100, 0)


@pytest.mark.parametrize("dt", [1 / 30, 1 / 144])
def test_an_arrow_follows_a_parabola_to_its_mark(dt):
    world, bow = empty_world(), WeaponSettings(gravity=9.8, projectile_speed=20, spread=0, range=40)
    archer, mark = world.spawn((0, 0, -15)), add_player(world, (0, 0, 15))
    archer.shoot(mark, bow, 10)
    start, velocity = world.projectiles[0], world.projectile_velocities[0]
    run(world, 1, dt)
    assert np.linalg.norm(velocity) == pytest.approx(20)
    assert world.projectiles[0] == pytest.approx(start + velocity - (0, 4.9, 0), abs=1e-3)
    run(world, 1, dt)
    assert mark.health == 90


@pytest.mark.parametrize("gravity", [1e-30, 1e-12, 1e-3])
def test_under_slight_gravity_a_shot_goes_straight_up_to_its_mark(gravity):
    world, bow = empty_world(), WeaponSettings(gravity=gravity, projectile_speed=20, spread=0, range=40)
    assert world.spawn((0, 0, -15)).fire_at((0, 12, 5), bow, 10) == 1
    line = (0, 12, 5) - world.projectiles[0]
    assert world.projectile_velocities[0] == pytest.approx(20 * line / np.linalg.norm(line), abs=0.01)


def test_nothing_is_lobbed_where_no_arc_leads():
    world = navai.World(bake(box((-20, 0, 0), (20, 60, 0.2))))
    assert world.spawn((0, 0, -5)).fire_at((0, 0, 5), GRENADE, 100) == 0


@pytest.mark.parametrize("gravity", [0, 9.8])
@pytest.mark.parametrize("lead", [True, False])
def test_a_slow_shot_hits_a_runner_only_if_it_leads(lead, gravity):
    world, gun = empty_world(), WeaponSettings(projectile_speed=18, spread=0, range=30, lead=lead, gravity=gravity)
    shooter, runner = world.spawn((0, 0, -8)), world.spawn((-9, 0, 8), team="other")
    runner.max_speed = 4
    runner.move_to((19, 0, 8))
    world.step(1)
    shooter.fire_at(runner, gun, 10)
    assert (len(world.step(20).of(EventKind.MISSED)), runner.health) == ((0, 90) if lead else (1, 100))


def test_suppressing_a_place_keeps_the_rate_and_each_impact_has_its_point_and_normal():
    world, gun = navai.World(bake(box((-5, 0, 5), (5, 3, 6)))), WeaponSettings(rate=5, range=20, spread=0)
    shooter, impacts = world.spawn((0, 0, 0)), []
    for _ in range(60):
        shooter.fire_at((0, 1, 9), gun, 1)
        impacts += world.step(STEP).of(EventKind.IMPACT)
    assert [each.projectile for each in impacts] == list(range(1, 11))
    assert (impacts[0].point[2], impacts[0].normal, impacts[0].other) == (pytest.approx(5), (0, 0, -1), None)
    assert shooter.fire_at((0, 1, -21), gun, 1) == 0


def test_a_wound_and_a_death_have_their_places():
    world = empty_world()
    shooter, victim = world.spawn((0, 0, 0)), add_player(world, (0, 0, 5))
    shooter.shoot((0, 1.65, 9), WeaponSettings(hitscan=True, spread=0), 999)
    events = world.step(STEP).of(EventKind.IMPACT, EventKind.DAMAGED, EventKind.DIED)
    assert events.points == pytest.approx(np.array([(0, 1.65, 4.6), (0, 1.65, 4.6), (0, 0, 5)]), abs=1e-3)
    assert events.others.id.tolist() == [victim.id, shooter.id, shooter.id]


@pytest.mark.parametrize(("arc", "healths"), [(0, [90, 100, 100]), (100, [100, 90, 100])])
def test_a_blow_with_an_arc_can_be_side_stepped_and_sweeps_up_others(arc, healths):
    world = empty_world()
    ogre, players = (
        world.spawn((0, 0, 0)),
        world.spawn_many([(0, 0, 1.5), (-1, 0, 1.5), (0, 0, -1.5)], team="p", external=True),
    )
    ogre.strike(players[0], 10, reach=1.2, wind_up=0.5, arc=arc)
    players[0].position = (1.5, 0, 0.2)
    misses = world.step(1).of(EventKind.MISSED)
    assert (players.health.tolist(), len(misses)) == (healths, arc > 0)


def test_a_cancelled_blow_never_lands():
    world = empty_world()
    ogre, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 1))
    ogre.strike(player, 10, wind_up=0.5)
    ogre.cancel_strike()
    world.step(1)
    assert (player.health, ogre.winding_up) == (100, False)


class Boss(navai.AgentBehaviour):
    shielded = navai.column("bool")

    def on_damage(self, agents, amounts, sources):
        self.sources = sources.id.tolist()
        taken = np.where(agents.shielded, 0, np.minimum(amounts, agents.health - 50))
        agents.shielded |= taken >= agents.health - 50
        return taken


def test_a_boss_reaches_its_shield_phase_however_many_hits_come_at_once():
    world = empty_world()
    boss, shooters = world.spawn((0, 0, 5), Boss()), world.spawn_many([(x, 0, 0) for x in range(5)], team="p")
    shooters.shoot(boss, WeaponSettings(hitscan=True, spread=0, range=20), 30)
    assert (boss.health, boss.shielded, boss.behaviour.sources) == (50, True, [shooters.id[-1]])
    assert world.step(STEP).of(EventKind.DAMAGED).values.tolist() == [30, 20, 0, 0, 0]


def test_a_wrong_answer_from_on_damage_is_reported_and_the_hit_stands():
    class Odd(navai.AgentBehaviour):
        def on_damage(self, agents, amounts, sources):
            return "none"

    world = empty_world()
    agent = world.spawn((0, 0, 0), Odd())
    agent.take_damage(10)
    with pytest.raises(navai.BehaviourError, match=r"Odd.on_damage must return"):
        world.step(STEP)
    assert agent.health == 90


FIRE = Volume.cylinder((0, 1, 0), radius=3, height=2)


def test_routes_go_round_a_hazard_until_it_burns_out():
    world = navai.World(bake())
    polygons, walker = len(world.mesh.triangles), world.spawn((-9, 0, 0))
    walker.move_to((9, 0, 0))
    world.step(1)
    fire = world.add_hazard(FIRE, seconds=12, damage=10)
    for _ in range(115):
        world.step(0.1)
        assert not walker.in_hazard
    assert (walker.distance_to((9, 0, 0)) < 0.1, fire.time_left, world.mesh.doors) == (True, pytest.approx(0.5), ())
    world.step(0.6)
    assert (fire.exists, world.hazards, len(world.mesh.triangles)) == (False, (), polygons)


@pytest.mark.parametrize("behaviour", [Guard, Shooter, Zombie, Civilian])
def test_stock_behaviours_get_out_of_a_hazard_and_stay_out(behaviour):
    world = navai.World(bake())
    agents, plain = world.spawn_many([(0.5, 0, 0), (-1, 0, 1), (0, 0, -2)], behaviour()), world.spawn((1, 0, 2))
    add_player(world, (0, 0, 0)).health = 1e6
    world.add_hazard(FIRE, damage=4)
    assert agents.in_hazard.all()
    world.step(3)
    for _ in range(50):
        world.step(0.1)
        assert not agents.in_hazard.any()
    assert (plain.in_hazard, plain.health) == (True, pytest.approx(100 - 4 * 8))


def test_one_that_leaves_hazards_waits_for_a_fire_across_its_only_way():
    world = navai.World(bake())
    wary, rash = agents = world.spawn_many([(-5, 0, -3), (-5, 0, 3)])
    wary.leaves_hazards = True
    world.add_hazard(Volume.box((0, 1, 0), (2, 2, 50)), 6, name="Fire")
    agents.move_to([(5, 0, -3), (5, 0, 3)])
    world.step(5.5)
    assert (wary.position[0] < -1, rash.position[0] > 4) == (True, True)
    assert str(world.explain_movement(wary)) == "Waiting for the hazard `Fire` to go."
    world.step(5)
    assert wary.position[0] > 4.9


class Brawler(navai.AgentBehaviour):
    senses = False
    attacking, turns = navai.column("bool"), navai.column("int32")

    def begin(self, agents):
        agents.attacking, agents.turns = True, agents.turns + 1

    def end(self, agents):
        agents.attacking = False

    tree = tree.limit(
        2, tree.parallel(tree.action(lambda *_: tree.RUNNING, on_enter=begin, on_exit=end), tree.wait(1), needs="any")
    )


def test_two_at_a_time_attack_each_target_in_turns_and_the_dead_give_up_their_tokens():
    world = empty_world()
    for x in (-15, 15):
        add_player(world, (x, 0, 0))
    sides = [world.spawn_many([(x, 0, z) for z in range(2, 8)], Brawler()) for x in (-15, 15)]
    for _ in range(66):
        world.step(0.1)
        assert max(side.attacking.sum() for side in sides) <= 2
    assert all(side.turns.min() >= 1 and np.ptp(side.turns) <= 1 for side in sides)
    world.step(0.4)
    sides[0][sides[0].attacking].take_damage(999)
    world.step(0.15)
    assert [side.attacking[side.alive].sum() for side in sides] == [2, 2]


def test_a_wrong_kind_of_token_is_refused():
    with pytest.raises(navai.BehaviourError, match="did you mean 'team'"):
        tree.limit(1, tree.wait(1), per="teams")


def dug_in(**settings):
    world = navai.World(bake(box((-6, 0, 12), (6, 1.3, 12.5))))
    player = add_player(world, (0, 0, 13.1), Stance.CROUCH)
    player.health = 1e6
    return world, player, world.spawn_many([(x, 0, -12) for x in (-3, -1, 1, 3)], Shooter(**settings))


def test_half_of_a_squad_pins_a_hidden_enemy_while_the_other_half_advances():
    world, _, squad = dug_in(suppress=True)
    world.step(0.5)
    covering, before = squad.suppressing, squad.position
    fired = world.step(2.3).of(EventKind.FIRED)
    moved = np.linalg.norm(squad.position - before, axis=1)
    assert (covering.sum(), set(fired.agents.id)) == (2, set(squad.id[covering]))
    assert (moved[covering].max() < 0.3, moved[~covering].min() > 4) == (True, True)
    world.step(0.5)
    assert (squad.suppressing == ~covering).all()


def test_one_who_stays_in_cover_gets_one_grenade_at_a_time():
    world, player, squad = dug_in(grenade_after=3)
    squad.teleport(squad.position + np.array([0, 0, 10]))
    squad.holds_position = True
    throws = [time for time, event in run(world, 12) if event.name == "throw"]
    assert throws == pytest.approx([3.1, 8.6], abs=0.3)
    assert player.health < 1e6 - 50


def test_it_all_rewinds_and_replays(tmp_path):
    world, player, squad = dug_in(suppress=True, grenade_after=0.5)
    squad.teleport(squad.position + np.array([0, 0, 8]))
    world.add_hazard(FIRE, 2.5, damage=1)
    world.step(1)

    def play():
        world.explode((3, 0, -3), source=player, push=5)
        Agents.of([squad[0]]).fire_at((0, 0, 9), GRENADE, 5)
        world.step(1)
        world.add_hazard(Volume.box((4, 1, 4), (2, 2, 2)), 1)
        world.step(2)

    rewinds_and_replays(world, play, tmp_path)
