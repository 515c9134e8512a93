import navai
from navai.debug import Overlay
from tests.world.stage import bake, empty_world


def test_a_hazard_is_drawn_while_it_lasts_and_not_as_a_door():
    world = navai.World(bake())
    overlay = Overlay(world)
    world.add_hazard(navai.Volume.box((3, 1, 0), (2, 2, 2)), 0.5, name="fire")
    drawn = overlay.draw()
    assert abs(drawn["hazards"].lines - (3, 1, 0)).max() < 1.1
    assert list(drawn["hazards"].labels) == ["fire"]
    assert not drawn["doors"]
    world.step(0.1)
    assert overlay.draw()["hazards"] is drawn["hazards"]
    world.step(1)
    assert not overlay.draw()["hazards"]


def test_stations_show_how_busy_they_are_and_the_nearest_are_drawn():
    world = empty_world()
    for x in range(-10, 10):
        world.add_station("bench", (x, 0, 8))
    world.add_station("counter", [(0, 0, 0), (2, 0, 0)], 60, facing=(0, 0, 1))
    shoppers = world.spawn_many([(x, 0, -4) for x in range(5)])
    shoppers.use("counter")
    world.step(3)
    before = world.state_hash()
    for options in ({"selection": shoppers[0], "focus": (0, 0, 20)}, {"focus": (0, 0, 0)}):
        labels = Overlay(world, **options).draw()["stations"].labels
        assert (len(labels), labels[0]) == (16, "counter 2/2 +3")
    assert world.state_hash() == before
