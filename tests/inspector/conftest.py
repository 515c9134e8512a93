import pytest

from navai.behaviours import Guard
from tests.inspector.driver import Driver
from tests.world.stage import add_player, empty_world


@pytest.fixture(autouse=True)
def _in_every_test(state_folder):
    """Any session may keep a copy of its unsaved work."""


@pytest.fixture
def drive(state_folder):
    """Makes a `Driver`, and closes it after the test."""
    made = []

    def make(world, **options):
        made.append(Driver(world, **options))
        return made[-1]

    yield make
    for driver in made:
        driver.close()


@pytest.fixture
def watch():
    """A guard, agent 1, looks straight at a player 12 m away."""
    world = empty_world(seed=3)
    return world, world.spawn((0, 0, -6), Guard(), facing=(0, 0, 1)), add_player(world, (0, 0, 6))
