"""The stories of the two whole games, with no window. `test_examples.py` plays them in one."""

import importlib
from pathlib import Path

import numpy as np
import pytest

import navai
from navai import EventKind

pytestmark = pytest.mark.slow


def example(name, needs):
    pytest.importorskip(needs)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "examples")
        return importlib.import_module(name)


@pytest.fixture
def village():
    return example("pygame_village", "pygame")


@pytest.fixture
def escort():
    return example("panda3d_escort", "panda3d")


def test_the_thief_robs_the_store_and_gossip_puts_him_in_the_stocks(village):
    world = village.make_village()
    thief, watch = world.agent("Stranger"), village.watch_of(world)
    openers, activities, reasons, queue, spreads, gold = set(), set(), set(), 0, [], set()
    while thief.activity != "repent" and world.time < 16 * village.HOUR:
        openers |= {agent.name for agent in world.step(0.5).of(EventKind.DOOR_OPENED).agents}
        activities |= set(world.agents.activity)
        reasons |= {stimulus.reason for guard in watch for stimulus in guard.stimuli}
        queue = max(queue, *(len(station.waiting) for station in world.stations))
        gold.add(world.blackboard["gold"])
        if not reasons:
            assert (thief.apparent_team, watch.awareness.max()) == ("town", 0)
            spreads.append(np.ptp(watch.position, axis=0).max())

    assert (thief.activity, thief.apparent_team, world.agent("Reeve").keys) == ("repent", "thieves", {"store"})
    assert (gold, world.blackboard["gold"]) == ({0, 100}, 100)
    assert "Stranger" in openers <= {"Stranger", "Reeve"}
    assert {"draw water", "hoe", "buy bread", "rummage", "talk"} <= activities
    assert queue >= 3
    assert np.median(spreads) < 3
    assert any(reason.startswith("told by") for reason in reasons)
    story = world.blackboard["story"]
    assert any(" tells " in line and "Constable" not in line and "Sergeant" not in line for line in story)
    firsts = [[word in line for line in story].index(True) for word in ("lifts", "sees", "tells", "stocks")]
    assert firsts == sorted(firsts)
    assert set(watch.state) == {"marching"}


def test_the_watch_looks_at_a_place_that_it_is_told_of_and_marches_on(village):
    world = village.make_village()
    watch, place = village.watch_of(world), village.tiles("4")[0] + (0, 0, -6)
    world.step(0.5)
    watch.notice(at=place, reason="told by you")
    nearest = []
    for _ in range(20):
        world.step(0.5)
        nearest.append(watch.distance_to(place).min())
    assert min(nearest) < 1.5
    assert (set(watch.state), nearest[-1] > 2) == ({"marching"}, True)


def test_the_village_rewinds_from_after_the_arrest_to_before_the_gossip(village):
    world = village.make_village()
    world.step(3 * village.HOUR)
    saved, endings = world.snapshot(), []
    for _ in range(2):
        world.restore(saved)
        assert len(world.blackboard["story"]) == 1
        while not world.blackboard["caught"] and world.time < 16 * village.HOUR:
            world.step(1)
        endings.append((world.blackboard["caught"], list(world.blackboard["story"]), world.state_hash()))
    assert endings[0] == endings[1]
    assert endings[0][0]


def play(escort, game):
    """A tenth of a second of a player who fights whoever is nearest, the warden last, and else runs for the exit."""
    world, player = game.world, game.player
    foes = escort.squad_of(world)
    if not len(foes):
        foes = world.agents[(world.agents.team == "raiders") & world.agents.alive]
    if len(foes):
        foe = foes[int(np.argmin(foes.distance_to(player)))]
        player.engage(foe, escort.RIFLE, damage=14, distance=2 if foe.name == "Warden" else 12)
    else:
        player.move_to((0, 0, -escort.EXIT - 2))
    return game.adapter.step(0.1)


def figures(game):
    return game.root.find_all_matches("**/+Character").get_num_paths()


def test_the_medic_is_brought_past_two_ambushes_and_each_phase_of_the_warden(escort):
    game = escort.Game(escort.NodePath("root"))
    world, phases, kinds, cues, gaps, fires, shield = game.world, [], set(), set(), [], 0, set()

    @world.add_system
    def squads_come_unseen(world, dt):
        for agent in escort.squad_of(world):
            if agent.id not in known:
                known.add(agent.id)
                assert not game.player.has_line_of_sight(agent)

    known = set()
    while not world.blackboard["outcome"] and world.time < 120:
        for event in play(escort, game):
            kinds.add(event.kind)
            cues.add(event.name)
            if event.kind == EventKind.STATE_CHANGED:
                phases.append(event.transition.destination)
            if event.kind == EventKind.DAMAGED and event.agent == game.medic:
                assert event.other != game.player
        if phases == ["shielded"]:
            world.agent("Warden").take_damage(50)
            shield.add(world.agent("Warden").health)
        gaps.append(game.medic.distance_to(game.player))
        fires += len(world.hazards)
        assert figures(game) == len(world.agents)

    assert (world.blackboard["outcome"], world.blackboard["kills"], len(known)) == ("The medic is through", 13, 12)
    assert (phases, shield) == (["shielded", "raging"], {300})
    assert {EventKind.SWUNG, EventKind.DESPAWNED} <= kinds
    assert "roar" in cues
    assert fires
    assert 1.5 < np.median(gaps) < 5


def test_a_squad_suppresses_a_player_who_hides_and_then_throws_a_grenade(escort):
    game = escort.Game(escort.NodePath("root"))
    game.player.teleport((-3, 0, -6.9))
    game.player.stance, game.player.health = navai.Stance.CROUCH, 1000
    game.medic.teleport((0, 0, 7))
    game.medic.behaviour, game.medic.team = None, "raiders"
    blind_shots, blasts = 0, []
    while not blasts and game.world.time < 30:
        events = game.adapter.step(0.1)
        blind_shots += sum(not agent.can_shoot(game.player) for agent in events.of(EventKind.FIRED).agents)
        blasts += events.of(EventKind.EXPLODED)
    assert blind_shots > 1
    assert blasts[0].agent.team == "raiders"
    assert game.player.distance_to(blasts[0].point) < 5


def test_the_players_grenades_hurt_raiders_and_run_out(escort):
    game = escort.Game(escort.NodePath("root"))
    raider = game.world.spawn((1, 0, -9), team="raiders")
    for _ in range(6):
        game.throw(raider.position)
    assert len(game.world.step(2).of(EventKind.EXPLODED)) == 4
    assert (raider.alive, game.world.blackboard["grenades"], game.medic.health) == (False, 0, 200)


def test_a_quick_load_with_a_grenade_in_the_air_plays_on_to_the_same_end(escort):
    game = escort.Game(escort.NodePath("root"))
    for _ in range(30):
        play(escort, game)
    game.throw(escort.squad_of(game.world).position[0])
    game.save()
    endings = []
    for _ in range(2):
        while not game.world.blackboard["outcome"] and game.world.time < 120:
            play(escort, game)
        endings.append((game.world.blackboard["kills"], game.world.state_hash()))
        game.load()
        assert (figures(game), len(game.world.projectiles), "Warden" in game.world) == (6, 1, False)
    assert endings[0] == endings[1]
    assert endings[0][0] == 13


def test_a_save_from_before_the_second_ambush_plays_on_the_same_in_a_new_game(escort):
    old, new = escort.Game(escort.NodePath("root")), escort.Game(escort.NodePath("root"), seed=2)
    for _ in range(30):
        play(escort, old)
    new.saved = navai.Snapshot.from_bytes(old.world.snapshot().to_bytes())
    new.load()
    for game in (old, new):
        while "Warden" not in game.world and game.world.time < 60:
            play(escort, game)
    assert (new.world.blackboard["ambushes"], new.world.state_hash()) == (2, old.world.state_hash())
