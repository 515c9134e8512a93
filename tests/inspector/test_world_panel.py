import navai
from navai.behaviours import Guard
from tests.world.stage import add_player, bake, empty_world


class Pedlar(Guard):
    partner = navai.agent_column()
    bag = navai.object_column(list)


def test_the_selection_shows_who_it_is_and_what_it_has_been_told(drive):
    world = empty_world()
    ann, bob = world.spawn((0, 0, 0), Pedlar(), name="Ann"), world.spawn((3, 0, 0), name="Bob")
    ann.partner, ann.bag, ann.keys, ann.apparent_team = bob, ["100%s", {"é": 1}], {"vault"}, "town"
    ann.override({"vision.walk.range": 6})
    ann.notice(at=(5, 0, 5), awareness=0.2, reason="told by Bob")
    world.add_station("counter", (0, 0, 4))
    ann.use("counter")
    driver = drive(world)
    driver.panels.selection = ann
    texts = driver.texts()
    for words in ("Agent 1 (Ann)", "as town", "vault", "counter, ", "told: told by Bob", "vision.walk.range\n6.0"):
        assert words in texts
    assert 'bag\n["100%s", {"é": 1}]' in texts
    assert "partner\nagent 2 (Bob)" in texts
    driver.type("filter", "bob")
    assert [label for label in driver.boxes if label.endswith("##agent")] == ["2##agent"]


def test_a_relation_is_set_outlasts_a_rewind_and_is_saved(drive):
    world = navai.World(bake())
    guard, player = world.spawn((0, 0, -6), Guard()), add_player(world, (0, 0, 6))
    world.blackboard["gold"] = 7
    world.add_hazard(navai.Volume.box((9, 1, 9), (1, 2, 1)), damage=4, name="fire")
    world.mesh.add_door(navai.Volume.box((-9, 1, 9), (1, 2, 1)), name="Vault").key = "brass"
    driver = drive(world)
    driver.play(1)
    driver.show("World")
    driver.type("value gold", "8")
    assert "fire\n4 damage a second" in driver.texts()
    driver.choose("npc and player", 1)
    driver.click("Set each way apart")
    driver.choose("player to npc", 2)
    driver.session.timeline.go_to(0)
    assert (world.time < 0.5, world.blackboard) == (True, {"gold": 8})
    assert [world.relation(guard.team, player.team), world.relation(player.team, guard.team)] == ["neutral", "friendly"]
    assert driver.session.stage.capture().relations == {"npc": {"player": "neutral"}, "player": {"npc": "friendly"}}
    driver.show("Scene")
    assert "Vault (key brass)" in driver.boxes
