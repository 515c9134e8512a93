import pytest

from tests.render.studio import Studio


@pytest.fixture(scope="package")
def studio():
    """One window for all, since compiling shaders is most of the cost."""
    studio = Studio()
    with studio.window:
        yield studio
