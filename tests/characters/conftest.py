import pytest

from navai.inspector.render import Character
from tests.characters.puppet import puppet


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    """A `Character` of the puppet."""
    path = tmp_path_factory.mktemp("characters") / "puppet.glb"
    return lambda options=None, **shape: Character(puppet(**shape).write(path), **options or {})
